"""The site's folder, which may hold other people's files too. Only a file that is on our list is changed or deleted."""

import fcntl
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from mailgm.files import write_atomically

_LIST = ".mailgm-files"
_LOCK = ".mailgm-lock"


class Folder:
    """The files that mailgm has written under `top`. Paths are relative to that, and use forward slashes."""

    def __init__(self, top: Path) -> None:
        self.top = top
        self.written = 0
        """How many of the site's own files have been made or changed."""
        self._list = top / _LIST
        self._ours: set[str] = set()
        if self._list.exists():
            listed = self._list.read_text("utf-8", "replace").splitlines()
            self._ours = {path for path in listed if _is_inside(path)}

    def has(self, path: str) -> bool:
        """Say whether this file is ours, and is there."""
        return path in self._ours and (self.top / path).is_file()

    def write(self, path: str, content: bytes) -> None:
        """Write a file, unless it has this content already. Raises FileExistsError if someone else's is in the way."""
        file = self.top / path
        if path not in self._ours:
            if file.exists() or file.is_symlink():
                raise FileExistsError(f"{file} wasn't written by mailgm, so it is left alone. Move it away.")
            # It is listed before it is written, so that a crash can't leave a file of ours looking like someone else's.
            with self._list.open("a", encoding="utf-8") as listing:
                listing.write(f"{path}\n")
            self._ours.add(path)
        if file.is_file() and file.read_bytes() == content:
            return
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, content)
        if not file.name.startswith("."):
            self.written += 1

    def keep_only(self, wanted: Collection[str]) -> None:
        """Delete our other files, and any folder that this leaves empty."""
        unwanted = self._ours.difference(wanted)
        if not unwanted:
            return
        for path in unwanted:
            file = self.top / path
            file.unlink(missing_ok=True)
            with suppress(OSError):
                file.parent.rmdir()
        self._ours -= unwanted
        listing = "".join(f"{path}\n" for path in sorted(self._ours))
        write_atomically(self._list, listing.encode())


@contextmanager
def opened(top: Path, wait: bool) -> Iterator[Folder]:
    """Lock the folder, so that one process writes at a time. Unless it may wait, it raises BlockingIOError if busy."""
    top.mkdir(parents=True, exist_ok=True)
    with (top / _LOCK).open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield Folder(top)


def _is_inside(path: str) -> bool:
    """Say whether a path on the list stays within the folder, so that a damaged list can delete nothing outside it."""
    parts = PurePosixPath(path).parts
    if not parts or parts[0] == "/" or ".." in parts:
        return False
    return not any(mark in path for mark in "\\:\0")
