import random

import pytest

from mailgm.plaintext import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_reads_back_however_little_it_looks_like_prose(encoding):
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices(["{", '":', "=", "#", " ", "\n", "Par", "7", "Narië ", " – ", "£"], k=12))
        assert decode(text.encode(encoding)) == text


def test_line_ends_become_newlines():
    assert decode(b"a\r\nb\rc\n") == "a\nb\nc\n"


def test_any_bytes_are_read():
    assert decode(b"") == ""
    assert decode(b"Par \x81 Bur").split()[::2] == ["Par", "Bur"]
