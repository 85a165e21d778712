"""Turning a letter's bytes into text, and that text into lines free of invisible characters."""

import re
from email.charset import ALIASES

import webencodings

_LINE_ENDS = ("\r\n", "\r", "\u2028", "\u2029", "\x85")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffc]"
)
_ODD_SPACE = re.compile(r"[^\S \t]")


def decode(data: bytes, label: str = "") -> str:
    """Decode text as a browser would: by its byte order mark, or else its charset's label, or else as UTF-8.

    A byte that doesn't fit the charset becomes U+FFFD. NULs are dropped, because PostgreSQL can't store them.
    """
    label = ALIASES.get(label.lower(), label)  # Mail has a few spellings, such as "latin-1", that the web lacks.
    text: str
    text, _ = webencodings.decode(data, webencodings.lookup(label) or webencodings.UTF8)
    return text.replace("\0", "")


def split_lines(text: str) -> list[str]:
    """Split text at every kind of line end."""
    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    return text.removesuffix("\n").split("\n")


def count_lines(text: str) -> int:
    """Count the line ends in the text, without the cost of splitting it."""
    single_characters = sum(text.count(character) for character in "\n\r\u2028\u2029\x85")
    return single_characters - text.count("\r\n")


def clean(line: str) -> str:
    """Return the line as it looks: with plain spaces, no invisible characters and no margins."""
    if line.isprintable() and line.isascii():
        return line.strip()
    visible = _INVISIBLE.sub("", line)
    return _ODD_SPACE.sub(" ", visible).strip()
