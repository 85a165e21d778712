"""Reading the configuration and its secrets. Unlike other text, they are never read by guesswork."""

from pathlib import Path

import webencodings

from mailgm.plaintext import with_plain_line_ends


def read_text(path: Path) -> str:
    """Read a file that is in UTF-8, or in UTF-16 with a byte order mark. Its line ends become newlines.

    Raises ValueError with the cause, and none of the content.
    """
    try:
        data = path.read_bytes()
    except OSError as error:
        raise ValueError(f"can't be read: {error.strerror}") from None
    try:
        text, _ = webencodings.decode(data, webencodings.UTF8, errors="strict")
    except UnicodeDecodeError as error:
        raise _not_utf8(line=error.object.count(b"\n", 0, error.start) + 1) from None
    if "\0" in text:  # No editor saves this character in a file that is really in one of those encodings.
        raise _not_utf8(line=text.count("\n", 0, text.index("\0")) + 1)
    return with_plain_line_ends(text)


def _not_utf8(line: int) -> ValueError:
    return ValueError(f"has a character on line {line} that is not in UTF-8. Save the file as UTF-8")
