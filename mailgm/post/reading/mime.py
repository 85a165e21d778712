"""Reading a letter's tree of MIME parts with the standard `email` package, which is stopped at our limits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.errors import InvalidBase64CharactersDefect, InvalidBase64LengthDefect
from email.message import Message
from email.parser import BytesFeedParser
from email.policy import Policy
from functools import cached_property, partial
from itertools import count
from typing import Any

from mailgm.limits import Limits
from mailgm.post.reading.charsets import decode
from mailgm.post.reading.fields import MOST_FIELDS, TEXT_POLICY, Fields, readable
from mailgm.post.reading.passages import Unreadable

_LONGEST_BOUNDARY = 250
_SHORTEST_BASE64_LINE = 60
_META_CHARSET = re.compile(rb"charset=[\"']?([\w-]{1,40})", re.I)
_BASE64_DAMAGE = (InvalidBase64CharactersDefect, InvalidBase64LengthDefect)


@dataclass(frozen=True)
class MimePart:
    """A letter, or one of its parts. Its content is decoded only if it is asked for."""

    fields: Fields
    media_type: str
    children: tuple["MimePart", ...] = ()

    def leaves(self) -> Iterator["MimePart"]:
        """Yield the parts that have content of their own, in the order of the letter."""
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()

    @cached_property
    def filename(self) -> str:
        """The part's file name in lower case, or "" if it has none."""
        name = self.fields.parameters("content-disposition").get("filename")
        if not name:
            name = self.fields.type_parameters.get("name", "")
        return readable(name, 1000).lower()

    @cached_property
    def content(self) -> bytes:
        """The part's bytes, with base64 or quoted-printable undone."""
        content = self.fields.message.get_payload(decode=True)
        return content if isinstance(content, bytes) else b""

    def is_attachment(self) -> bool:
        """Say whether the part is a file sent with the letter, rather than the letter's own text."""
        return self.fields.keyword("content-disposition") == "attachment" or bool(self.filename)

    def has_damaged_base64(self) -> bool:
        """Say whether some of the content may have been lost in decoding. Ask only after reading `content`."""
        return any(isinstance(defect, _BASE64_DAMAGE) for defect in self.fields.message.defects)

    def text(self, most_bytes: int | None = None) -> str:
        """Decode the content, or the start of it, by the charset that the part names."""
        label = self.fields.content_option("charset")
        if not label and self.media_type == "text/html":
            meta = _META_CHARSET.search(self.content, 0, 2000)
            if meta:
                label = meta[1].decode()
        return decode(self.content[:most_bytes], label)


def read_parts(raw: bytes, limits: Limits) -> MimePart:
    """Parse a letter into its parts. Raises `Unreadable` as soon as it proves to be past a limit.

    An attached letter is a leaf: nothing inside it is looked at.
    """
    # The parser spends time on every line. Attachments' lines don't count as text, so there is room for them too.
    lines = raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n")
    if lines > limits.message_lines + limits.message_bytes // _SHORTEST_BASE64_LINE:
        raise too_many_lines(limits)
    parser = BytesFeedParser(partial(_LimitedMessage, limits, count(1)), policy=TEXT_POLICY)
    parser.feed(raw)  # Fed in pieces, the parser would copy a very long line again for each piece.
    letter = parser.close()
    assert isinstance(letter, _LimitedMessage)
    return _as_part(letter)


def too_many_lines(limits: Limits) -> Unreadable:
    """Make the refusal of a letter that is past `message_lines`."""
    return Unreadable(
        f"Your letter has more than the limit of {limits.message_lines:,} lines, counting blank and quoted ones."
    )


class _LimitedMessage(Message):
    """A part as the parser builds it. The parser attaches each part before reading it, so we can refuse it then."""

    def __init__(self, limits: Limits, part_numbers: Iterator[int], policy: "Policy[Any]" = TEXT_POLICY) -> None:
        super().__init__(policy)
        self._limits = limits
        self._part_numbers = part_numbers
        self.depth = 0
        self.children: list[_LimitedMessage] = []

    def attach(self, payload: Any) -> None:
        limits = self._limits
        payload.depth = self.depth + 1
        if payload.depth > limits.mime_depth:
            raise Unreadable(f"Your letter's parts are nested past the limit of {limits.mime_depth} levels.")
        if next(self._part_numbers) > limits.mime_parts:
            raise Unreadable(f"Your letter has more parts and attachments than the limit of {limits.mime_parts}.")
        self.children.append(payload)
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        if len(self) >= MOST_FIELDS:
            raise Unreadable(f"Your letter has more header fields than the limit of {MOST_FIELDS:,}.")
        super().set_raw(name, value)

    def declared_type(self) -> str:
        media_type = Fields(self).keyword("content-type")
        if "/" not in media_type:
            return self.get_default_type()
        return media_type

    def get_content_type(self) -> str:
        media_type = self.declared_type()
        if media_type.startswith("message/"):
            return "application/octet-stream"  # This stops the parser from looking inside an attached letter.
        return media_type

    def get_boundary(self, failobj: Any = None) -> Any:
        boundary = Fields(self).type_parameters.get("boundary", "").rstrip()
        if not 0 < len(boundary) <= _LONGEST_BOUNDARY:
            return failobj
        return boundary.encode().decode("ascii", "surrogateescape")  # The parser holds raw bytes in this form.


def _as_part(message: _LimitedMessage) -> MimePart:
    children = tuple(_as_part(child) for child in message.children)
    media_type = message.declared_type()
    if media_type.startswith("multipart/") and not children:
        media_type = "text/plain"  # Its boundary is missing or wrong, but it may still hold orders.
    return MimePart(Fields(message), media_type, children)
