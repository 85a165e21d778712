"""Reading a header's fields with the standard `email` package.

That package's modern policy raises on malformed fields, and is very slow on long ones. So we use its older `compat32`
policy, which leaves each field as text, and cut every value to a length that its helpers can take in good time.
"""

import codecs
import re
from dataclasses import dataclass
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.parser import BytesFeedParser
from email.policy import Compat32
from functools import cached_property

from mailgm.post.reading.charsets import clean, decode

MOST_FIELDS = 2000

_MOST_HEADER_LINES = 50_000
_LONGEST_VALUE = 32_000
_LONGEST_CONTENT_VALUE = 2000  # Finding a field's parameters takes time in the square of its length.
_LONGEST_MENDED_HEADER = 256_000

_BLANK_LINE = re.compile(rb"\n\r?\n")
_SPACE_BEFORE_COLON = re.compile(rb"^([!-9;-~]{1,200})[ \t]{1,20}:", re.M)
_BARE_CR = re.compile(rb"\r(?!\n)")
# Up to three lines that are neither a field nor its continuation, and then a field that every letter has.
_STRAY_LINES = re.compile(
    rb"(?<=\n)(?:(?![!-9;-~]{1,200}:|[ \t])[^\n]{1,1000}\n){1,3}"
    rb"(?=(?:from|to|date|subject|message-id|mime-version|content-[a-z-]{1,30}):)",
    re.I,
)
_MBOX_LINE = re.compile(rb"\AFrom (?![ \t]*:)[^\n]*\n")
_ENCODED_WORD = r"=\?[!->@-~]{1,60}\?[bqBQ]\?[ ->@-~]*\?="
_RUN_OF_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:[ \t\r\n]*{_ENCODED_WORD})*")


class _TextPolicy(Compat32):
    """Gives each field's value as one line of bounded length, with any raw bytes in it read as UTF-8."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        longest = _LONGEST_VALUE
        if name.lower().startswith("content-"):
            longest = _LONGEST_CONTENT_VALUE
        unfolded = value[:longest].replace("\r", "").replace("\n", "")
        return decode(unfolded.encode("ascii", "surrogateescape")).strip()


TEXT_POLICY = _TextPolicy()


@dataclass(frozen=True)
class Fields:
    """The header of a letter or of one of its MIME parts. Names are given in lower case."""

    message: Message

    def __contains__(self, name: str) -> bool:
        return name in self.message

    @property
    def is_overlong(self) -> bool:
        """Whether the header has far more fields than any real letter's."""
        return len(self.message) >= MOST_FIELDS

    def all(self, name: str) -> list[str]:
        """Return the value of every field of this name, from the top down."""
        return self.message.get_all(name, [])

    def first(self, name: str) -> str:
        """Return the value of the topmost field of this name, or "" if there is none."""
        return self.message.get(name, "")

    def keyword(self, name: str) -> str:
        """Return the field's value before any parameter or comment, such as `text/plain`, in lower case."""
        return _first_word(self.first(name))

    @cached_property
    def type_parameters(self) -> dict[str, str]:
        """The parameters of `content-type`, which are asked for often."""
        return self.parameters("content-type")

    def parameters(self, name: str) -> dict[str, str]:
        """Return a field's parameters, such as the `filename` of `content-disposition`."""
        try:
            pairs = self.message.get_params([], header=name)
        except (TypeError, ValueError):  # The library fails on an RFC 2231 value whose sections are misnumbered.
            return {}
        found: dict[str, str] = {}
        for key, value in pairs[1:]:  # The first is the field's keyword.
            found.setdefault(key.lower(), _parameter_text(value))
        return found

    def content_option(self, key: str) -> str:
        """Return a one-word parameter of `content-type`, such as `format`, in lower case."""
        return _first_word(self.type_parameters.get(key, ""))


@dataclass(frozen=True)
class SplitLetter:
    """A letter with its header read and its body untouched."""

    fields: Fields
    body: bytes
    header_size: int
    has_blank_line: bool
    """False if the header ran into text that is no field, which was then taken as the start of the body."""


def split_header(raw: bytes) -> tuple[bytes, bytes]:
    """Cut a raw letter at its first blank line, into its header and its body. Neither includes that line."""
    blank_line = _BLANK_LINE.search(raw)
    if blank_line is None:
        return raw, b""
    header = raw[: blank_line.start()].removesuffix(b"\r")
    return header, raw[blank_line.end() :]


def as_sent(raw: bytes) -> bytes:
    """Return the letter without what saving it to a file may have added, and with slips in its header mended.

    Every reader of a letter starts with this, so that a signature is checked against the very bytes that are obeyed.
    """
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raw = decode(raw).encode()
    if b"\n" not in raw:
        raw = raw.replace(b"\r", b"\n")
    raw = raw.removeprefix(codecs.BOM_UTF8).lstrip(b"\r\n")
    raw = _MBOX_LINE.sub(b"", raw, count=1)
    header, _ = split_header(raw)
    if len(header) > _LONGEST_MENDED_HEADER or not header:
        return raw
    return _mend_header(header) + raw[len(header) :]


def _mend_header(header: bytes) -> bytes:
    """Remove what would make the library end the header early, or find a field that a mail server would not."""
    header = _BARE_CR.sub(b"", header)
    header = _SPACE_BEFORE_COLON.sub(rb"\1:", header)
    return _STRAY_LINES.sub(b"", header)


def read_header(raw: bytes) -> SplitLetter:
    """Read the header of a letter that has been through `as_sent`. Any bytes are read without raising."""
    header, body = split_header(raw)
    lines = header.replace(b"\r", b"").split(b"\n", _MOST_HEADER_LINES)[:_MOST_HEADER_LINES]
    parser = BytesFeedParser(_HeaderOnlyMessage, policy=TEXT_POLICY)
    parser.feed(b"\n".join(lines))
    message = parser.close()
    assert isinstance(message, _HeaderOnlyMessage)
    if message.leftover:
        body = message.leftover + b"\n\n" + body
    return SplitLetter(Fields(message), body, len(header), has_blank_line=not message.leftover)


class _HeaderOnlyMessage(Message):
    """Takes fields up to the limit, and keeps unparsed whatever the parser finds after them."""

    leftover = b""

    def get_content_type(self) -> str:
        return "text/plain"  # The parser looks for parts only in other types.

    def set_raw(self, name: str, value: str) -> None:
        if len(self) < MOST_FIELDS:
            super().set_raw(name, value)

    def set_payload(self, payload: object, charset: object = None) -> None:
        self.leftover = str(payload).encode("ascii", "surrogateescape")


def readable(value: str, longest: int) -> str:
    """Turn a field's value into one line of plain text, with its encoded words (RFC 2047) decoded."""
    decoded = _RUN_OF_ENCODED_WORDS.sub(_decode_words, value)
    one_line = " ".join(clean(decoded).split())
    return one_line[:longest].rstrip()


def _decode_words(run: re.Match[str]) -> str:
    # Neighbouring words are decoded together, since some programs split a character between two of them.
    try:
        pieces = decode_header(run[0])
    except HeaderParseError:
        return run[0]
    texts = []
    for data, charset in pieces:
        label, _, _language = (charset or "").partition("*")
        texts.append(decode(data, label))
    return "".join(texts)


def _parameter_text(value: str | tuple[str | None, str | None, str]) -> str:
    if isinstance(value, str):
        return value
    charset, _language, text = value  # RFC 2231. The library gives each byte as one character.
    return decode(text.encode("latin-1", "replace"), charset or "")


def _first_word(value: str) -> str:
    word = re.split(r"[;(\s]", value, maxsplit=1)[0]
    return word.strip('"').lower()
