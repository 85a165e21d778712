"""Writing a file so that no reader, and no crash, ever finds it half written."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def write_atomically(path: Path, content: bytes, *, mode: int | None = None) -> None:
    """Create or replace a file, which then holds either all of `content` or what it held before.

    The file gets the permissions in `mode`, or else those of any new file. Its folder must exist.
    """
    with atomic_draft(path, mode=mode) as draft:
        draft.write_bytes(content)


@contextmanager
def atomic_draft(path: Path, *, mode: int | None = None) -> Iterator[Path]:
    """Give an empty file to fill, which takes the place of `path` if the block ends without an error.

    This is `write_atomically` for content that is too large for memory, or that a library writes by name.
    """
    # The draft is made beside the file because a rename is atomic only within one file system. Only we can enter
    # the draft's folder, so a secret is never readable by others, even before its permissions are set.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".draft-") as folder:
        draft = Path(folder, "draft")
        draft.touch()
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if mode is not None:
            draft.chmod(mode)
        draft.replace(path)
