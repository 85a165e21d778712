"""Lark's compiled grammar is kept in the user's own cache folder, and nothing depends on its being there."""

import pytest

from mailgm.language.orders.parser_cache import compile_grammar


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "mailgm" / "grammars"


def reads(word):
    parser = compile_grammar(f'start: HOLD\nHOLD: "{word}"', parser="lalr")
    return parser.parse(word).children == [word]


def test_a_grammar_is_compiled_once(folder):
    assert reads("holds")
    (kept,) = folder.iterdir()
    written = kept.stat().st_mtime_ns
    assert reads("holds")
    assert list(folder.iterdir()) == [kept]
    assert kept.stat().st_mtime_ns == written


def test_an_edited_grammar_is_compiled_afresh(folder):
    assert reads("holds")
    assert reads("tarries")
    assert len(list(folder.iterdir())) == 2


def test_a_damaged_file_is_replaced(folder):
    assert reads("holds")
    (kept,) = folder.iterdir()
    kept.write_bytes(b"torn")
    assert reads("holds")
    assert kept.read_bytes() != b"torn"


def test_no_cache_is_needed(folder):
    folder.parent.write_text("a file, where the folder should go")
    assert reads("holds")


def test_a_folder_that_others_can_write_to_is_not_used(folder):
    folder.mkdir(parents=True)
    folder.chmod(0o777)
    assert reads("holds")
    assert list(folder.iterdir()) == []
