import pytest

from mailgm.files import write_atomically


def test_a_file_is_replaced_whole_with_the_permissions_asked_for(tmp_path):
    path = tmp_path / "token"
    path.write_bytes(b"old and longer")
    write_atomically(path, b"new", mode=0o600)
    assert path.read_bytes() == b"new"
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(tmp_path.iterdir()) == [path]


def test_by_default_the_file_has_the_permissions_of_any_new_file(tmp_path):
    (tmp_path / "ordinary").touch()
    write_atomically(tmp_path / "page", b"text")
    assert (tmp_path / "page").stat().st_mode == (tmp_path / "ordinary").stat().st_mode


def test_a_failure_leaves_no_draft_behind(tmp_path):
    folder = tmp_path / "taken"
    folder.mkdir()
    with pytest.raises(IsADirectoryError):
        write_atomically(folder, b"text")
    assert list(tmp_path.iterdir()) == [folder]
