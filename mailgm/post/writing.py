"""Preparing header values and text for the `email` package to write, so that whatever a person wrote stays text.

We use that package's `compat32` policy. Its modern one decodes anything in a value that looks like an encoded word,
which would let a subject smuggle in a line end, and its folding corrupts long identifiers.
"""

import base64
import binascii
import re
import urllib.parse
from email.charset import BASE64, Charset
from email.generator import Generator
from email.header import Header
from email.message import Message
from email.policy import compat32
from email.utils import quote
from functools import lru_cache
from io import StringIO
from itertools import groupby, repeat

from mailgm.addresses import ascii_domain

BOUNDARY_MARK = "=_"  # Neither base64 nor quoted-printable can produce it.
TOKEN = r"[A-Za-z0-9][A-Za-z0-9.+_-]{0,99}"

_LONGEST_LINE = 998  # RFC 5322 2.1.1
_LONGEST_ENCODED_LINE = 76  # RFC 2047 2
_LONGEST_ENCODED_WORD = 64
_LONGEST_WORD = 880  # Leaves room on the line for a header's name.
_LONGEST_VALUE = 4000
_LONGEST_ADDRESS = 320
_FILES_KEPT = 24

_POLICY = compat32.clone(linesep="\r\n")
_UTF8 = Charset("utf-8")
_UTF8.header_encoding = BASE64

_BLANKS = re.compile("[\0-\x20\x7f-\x9f\u2028\u2029]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ENCODED_WORD = re.compile(r"=\?[^?]*\?[bq]\?", re.IGNORECASE)
_DOT_ATOM = re.compile(r"[\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*", re.ASCII)
_QUOTED = re.compile(r'"([ !#-\[\]-~]|\\[ -~])*"')
_DOMAIN = re.compile(r"[\w-]+(\.[\w-]+)*|\[[\w:.]+\]", re.ASCII)
_IDENTIFIER = re.compile(r"<[ -;=?-~]{1,995}>")
_PLAIN_BYTES = b"\t\n" + bytes(range(32, 127))


class _Generator(Generator):
    """Changes a part's line ends in one pass. The library's own loop over a map's lines takes most of a mail's time."""

    def _write_lines(self, lines: str) -> None:
        self.write(lines.replace("\r\n", "\n").replace("\r", "\n").replace("\n", _POLICY.linesep))


def as_bytes(message: Message) -> bytes:
    """Write out a message whose headers and parts were prepared here, and so are all in ASCII."""
    written = StringIO()
    _Generator(written, mangle_from_=False, maxheaderlen=_LONGEST_LINE, policy=_POLICY).flatten(message)
    return written.getvalue().encode("ascii")


def text_value(name: str, text: str) -> str:
    """Make the value of a header of free text, such as Subject. Only the words that need it are encoded."""
    words = _one_line(text, _LONGEST_VALUE).split(" ")
    if name.lower().startswith("list-"):
        words = _split_long_urls(words)
    if all(_is_plain(word) for word in words):
        return " ".join(words)
    written: list[str] = []
    for is_plain, run in groupby(words, _is_plain):
        if is_plain:
            written += run
        else:
            written += _encoded_words(" ".join(run))
    return _fold_encoded(name, written)


def address_value(name: str, address: str, title: str = "") -> str:
    """Make the value of a header that holds one address, with `title` as its display name."""
    spelling = ascii_address(address)
    if spelling is None:
        # RFC 6857 3.1.8: an address with no ASCII form is shown as the name of an empty group.
        shown = _one_line(address, _LONGEST_ADDRESS) or "?"
        return _fold_encoded(name, [*_encoded_words(shown), ":;"])
    title = _one_line(title, 200)
    if not title:
        return spelling
    if _is_plain(title):
        return f'"{quote(title)}" <{spelling}>'
    return _fold_encoded(name, [*_encoded_words(title), f"<{spelling}>"])


def ascii_address(address: str) -> str | None:
    """Spell an address as SMTP and headers do. Returns None if it can't be one address in ASCII."""
    local_part, _, domain = address.rpartition("@")
    if len(address) > _LONGEST_ADDRESS:
        return None
    if not re.fullmatch("[ -~]+", local_part) or _ENCODED_WORD.search(local_part):
        return None
    try:
        domain = ascii_domain(domain)
    except UnicodeError:
        return None
    if not _DOMAIN.fullmatch(domain):
        return None
    if not _DOT_ATOM.fullmatch(local_part) and not _QUOTED.fullmatch(local_part):
        local_part = f'"{quote(local_part)}"'
    return f"{local_part}@{domain}"


def identifier(text: str) -> str | None:
    """Return a Message-ID unchanged and in its brackets, or None if no header can carry it."""
    found = _IDENTIFIER.search(text)
    if "<" not in text:
        found = _IDENTIFIER.fullmatch(f"<{text.strip()}>")
    if found is None or _ENCODED_WORD.search(found[0]):
        return None
    return found[0]


def parameter_value(text: str) -> str | tuple[str, str, str]:
    """Make a parameter's value, such as a file name, in the form that `Message.add_header` takes."""
    text = _one_line(text, 255)
    if _is_plain(text) and not re.search(r'["\\]', text):
        return text
    # The library can't split an encoded value over lines. One that won't fit keeps its end, where the extension is.
    while len(urllib.parse.quote(text, safe="")) > _LONGEST_WORD:
        text = text[1:]
    return ("utf-8", "", text)


def encode_text(text: str) -> tuple[str, str]:
    """Encode a text part in 7 bits so that it reads back exactly. Returns the transfer encoding and the content."""
    data = _SURROGATE.sub("\ufffd", text).encode()
    *lines, unended_line = data.split(b"\n")
    is_plain = not data.translate(None, delete=_PLAIN_BYTES) and BOUNDARY_MARK not in text
    fits = all(len(line) < _LONGEST_LINE for line in lines)
    if is_plain and fits and not unended_line:
        return "7bit", text

    # Each line is encoded as binary data, so that a stray CR is kept and doesn't become a line end.
    encoded = [binascii.b2a_qp(line, istext=False) for line in lines]
    if unended_line:
        # SMTP would add a line end, so we finish with a soft break. Encoding an extra NUL, as "=00", and dropping its
        # digits leaves an "=" that is sure to fit on the line.
        encoded.append(binascii.b2a_qp(unended_line + b"\0", istext=False).removesuffix(b"00"))
    return "quoted-printable", b"\n".join(encoded).decode("ascii") + "\n"


@lru_cache(maxsize=_FILES_KEPT)
def encode_file(content: bytes) -> str:
    """Encode an attachment in base64. The latest are remembered, since a run of mails has the same ones."""
    return base64.encodebytes(content).decode("ascii")


def _one_line(text: str, longest: int) -> str:
    text = _SURROGATE.sub("\ufffd", text[:longest])
    return _BLANKS.sub(" ", text).strip(" ")


def _split_long_urls(words: list[str]) -> list[str]:
    # RFC 2369 2: white space inside the brackets is ignored, whereas an encoded word would spoil the address.
    pieces = []
    for word in words:
        if word.startswith("<"):
            pieces += [word[start : start + _LONGEST_WORD] for start in range(0, len(word), _LONGEST_WORD)]
        else:
            pieces.append(word)
    return pieces


def _is_plain(word: str) -> bool:
    return word.isascii() and len(word) <= _LONGEST_WORD and "=?" not in word


def _encoded_words(text: str) -> list[str]:
    lines = _UTF8.header_encode_lines(text, repeat(_LONGEST_ENCODED_WORD))
    return [line for line in lines if line]


def _fold_encoded(name: str, words: list[str]) -> str:
    return Header(" ".join(words), header_name=name).encode(maxlinelen=_LONGEST_ENCODED_LINE)
