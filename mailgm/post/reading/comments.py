"""Telling a field's comments and quoted strings from its bare text (RFC 5322 3.2).

The `email` package has no public way to do this, and proof depends on it: the sender can choose what they hold.
"""

import re
from dataclasses import dataclass
from enum import Enum

_TOKEN = re.compile(r'\\.?|["()]|[^"()\\]+', re.S)


class FieldEnclosure(Enum):
    """What a piece of a field is inside. Each value is the character that opens it."""

    NONE = ""
    QUOTED_STRING = '"'
    COMMENT = "("


@dataclass(frozen=True)
class FieldPiece:
    """A piece of a field's value, without the marks that enclose it."""

    enclosure: FieldEnclosure
    text: str


def split_comments(value: str) -> list[FieldPiece] | None:
    """Cut a value into bare text, quoted strings and comments. Returns None if one is never closed."""
    pieces = []
    enclosure = FieldEnclosure.NONE
    enclosed: list[str] = []
    depth = 0
    for token in _TOKEN.findall(value):
        if enclosure is FieldEnclosure.NONE:
            if token in ('"', "("):
                enclosure = FieldEnclosure(token)
                enclosed = []
                depth = 1
            else:
                pieces.append(FieldPiece(enclosure, token))
            continue
        depth += _change_in_depth(enclosure, token)
        if depth:
            enclosed.append(token.removeprefix("\\"))
        else:
            pieces.append(FieldPiece(enclosure, "".join(enclosed)))
            enclosure = FieldEnclosure.NONE
    if enclosure is not FieldEnclosure.NONE:
        return None
    return pieces


def _change_in_depth(enclosure: FieldEnclosure, token: str) -> int:
    if enclosure is FieldEnclosure.COMMENT:
        return {"(": 1, ")": -1}.get(token, 0)
    return -1 if token == '"' else 0
