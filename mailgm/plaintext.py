"""Reading a text file however an editor saved it."""

from pathlib import Path

import charset_normalizer

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]  # Any bytes at all fit the last.


def read_text(file: Path) -> str:
    """Read a text file. Its line ends become newlines."""
    return decode(file.read_bytes())


def decode(content: bytes) -> str:
    """Decode text by its byte order mark, or else as UTF-8, or else as Windows-1252. Line ends become newlines."""
    # The library would also judge each reading by how much it looks like prose, and then sometimes takes good UTF-8
    # for Windows-1252. Shown a sample of only one byte, it goes by which encodings fit.
    matches = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=100, preemptive_behaviour=False
    )
    return with_plain_line_ends(str(matches.best()))


def with_plain_line_ends(text: str) -> str:
    """Turn every line end into a newline, and drop any byte order mark that is left at the start."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
