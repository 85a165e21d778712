"""Striking one person's address and names out of text, stored records and raw mail."""

import email
import html
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass, replace
from email.errors import MessageError
from email.header import Header
from email.message import Message
from enum import Enum
from typing import Any

from mailgm.post.reading.charsets import decode
from mailgm.post.reading.fields import readable
from mailgm.rules import records
from mailgm.rules.adjudication import Adjudication, Event
from mailgm.rules.dice import Throw
from mailgm.rules.orders import Order, Override
from mailgm.rules.position import Ending, Position
from mailgm.rules.reasons import Reason
from mailgm.rules.sheet import OrderSheet
from mailgm.store.columns import versioned_json

REPLACEMENT = "[forgotten]"

_GAME_DATA = (Position, Adjudication, OrderSheet, Order, Override, Reason, Event, Ending, Throw)
"""The records that the rules work with. Names are not struck out of these, nor out of anything that they hold.

Their strings are the codes and names of powers, provinces and seasons. A person may share such a name, and a game in
which it had been struck out could no longer be played. A rule part's own records either extend one of these types or
are kept inside one, as its facts are in a position.
"""
_PROSE_FIELDS = ("because", "text")
"""The fields of game data that do hold someone's words: a GM's reason, and sealed orders."""

_AT_SIGN = "(?:@|%40|&#0?64;|&#x40;)"
_SPACE_IN_NAME = r"(?:\s|&nbsp;)[\s>]*"
"""A name may be wrapped over two lines, and the second may begin with the marks of a quotation."""
_NOTHING = "(?!)"
_STORED_RECORD = re.compile(rb'\{"format":\d+,"value":\{"\$":"(?:issue-to-typeset|map-to-draw)"')


class Redactor:
    """Replaces one address, and some names, with `REPLACEMENT` wherever they are written."""

    def __init__(self, address: str, names: Iterable[str], other_addresses: Iterable[str]) -> None:
        """Prepare the search. `other_addresses` are left alone, such as joann@ when ann@ is struck out."""
        self._address = _address_pattern(address, other_addresses)
        self._name = _name_pattern(names)

    def text(self, text: str) -> str:
        """Strike the address and the names out of text.

        Text with no space in it is a code or a key, in which a name would be a coincidence, and so keeps its names.
        """
        text = self._without_address(text)
        if not re.search(r"\s", text):
            return text
        return self._name.sub(REPLACEMENT, text)

    def value(self, value: Any, in_game_data: bool = False) -> Any:
        """Strike the address and the names out of the value of a column, and out of all that it holds."""
        if isinstance(value, Enum):
            return value
        if isinstance(value, str):
            return self._without_address(value) if in_game_data else self.text(value)
        if isinstance(value, bytes) and _STORED_RECORD.match(value):
            return self._stored_record(value)
        if isinstance(value, bytes) and _is_utf8(value):
            return self.text(value.decode()).encode()
        if isinstance(value, tuple):
            return tuple(self.value(item, in_game_data) for item in value)
        if isinstance(value, Mapping):
            return {key: self.value(item, in_game_data) for key, item in value.items()}
        if is_dataclass(value) and not isinstance(value, type):
            return self._record(value, in_game_data or isinstance(value, _GAME_DATA))
        return value

    def letter(self, raw: bytes) -> bytes:
        """Strike the address and the names out of a raw letter, decoding its headers and parts to search them.

        A letter that mentions none of them keeps its exact bytes. One that can't be parsed is searched as plain text.
        """
        try:
            raw = self._rewritten_letter(raw)
            strike = self._without_address
        except (MessageError, RecursionError, ValueError, LookupError):
            strike = self.text
        return strike(raw.decode("utf-8", "surrogateescape")).encode("utf-8", "surrogateescape")

    def _without_address(self, text: str) -> str:
        return self._address.sub(lambda found: found["other"] or REPLACEMENT, text)

    def _stored_record(self, stored: bytes) -> bytes:
        """Redact a blob that says what to draw or typeset. Its JSON is read first, since escapes could hide a name."""
        old = records.decode(json.loads(stored)["value"])
        new = self.value(old)
        if new == old:
            return stored
        return versioned_json(records.encode(new)).encode()

    def _record(self, record: Any, is_game_data: bool) -> Any:
        changes = {}
        for field in fields(record):
            old = getattr(record, field.name)
            new = self.value(old, is_game_data and field.name not in _PROSE_FIELDS)
            if new != old:
                changes[field.name] = new
        return replace(record, **changes) if changes else record

    def _rewritten_letter(self, raw: bytes) -> bytes:
        message = email.message_from_bytes(raw)
        changed = False
        for part in message.walk():
            changed |= self._redact_headers(part)
            changed |= self._redact_content(part)
        if not changed:
            return raw
        return message.as_bytes(policy=message.policy.clone(linesep="\r\n"))

    def _redact_headers(self, part: Message) -> bool:
        """Edit a part's headers in place, and say whether any changed."""
        old_headers = list(part.raw_items())
        new_headers = [(name, self._header_value(value)) for name, value in old_headers]
        if new_headers == old_headers:
            return False
        # All of them are set again, which is the only way to keep their order when one name comes several times.
        for name, _ in old_headers:
            del part[name]
        for name, value in new_headers:
            part.set_raw(name, value)
        return True

    def _header_value(self, raw_value: str) -> str:
        as_utf8 = raw_value.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
        words = readable(as_utf8, len(raw_value))
        # The added space makes a header of a single word count as prose.
        redacted = self.text(f" {words}")[1:]
        if redacted == words:
            return raw_value
        return _encode_header(redacted)

    def _redact_content(self, part: Message) -> bool:
        """Edit a part's text in place, and say whether it changed."""
        content = part.get_payload(decode=True)
        if not isinstance(content, bytes):
            return False
        if part.get_content_maintype() != "text" and not _is_utf8(content):
            return False
        text = decode(content, part.get_content_charset(""))
        redacted = self.text(text)
        if redacted == text:
            return False
        del part["Content-Transfer-Encoding"]
        part.set_param("charset", "utf-8")
        part.set_payload(redacted, "utf-8")
        return True


def _address_pattern(address: str, other_addresses: Iterable[str]) -> re.Pattern[str]:
    """Match the address, or else, in the group `other`, a longer address that contains it and is to be kept."""
    longer = [other for other in other_addresses if address in other and other != address]
    longer.sort(key=len, reverse=True)
    kept = "|".join(re.escape(other) for other in longer) or _NOTHING
    struck = re.escape(address).replace("@", _AT_SIGN)
    return re.compile(f"(?P<other>{kept})|{struck}", re.IGNORECASE)


def _name_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Match any of the names as whole words, but not as part of an address."""
    spellings: set[str] = set()
    for name in names:
        spellings |= _spellings(name)
    alternatives = []
    for spelling in sorted(spellings, key=len, reverse=True):
        alternatives.append(_SPACE_IN_NAME.join(re.escape(word) for word in spelling.split()))
    any_name = "|".join(alternatives) or _NOTHING
    return re.compile(rf"(?<![\w@])(?:{any_name})(?![\w@])")


def _spellings(name: str) -> set[str]:
    """Spell a name as it is, in capitals, and in HTML as Python and as Jinja escape it."""
    python_html = html.escape(name)
    jinja_html = python_html.replace("&#x27;", "&#39;").replace("&quot;", "&#34;")
    return {name, name.upper(), python_html, jinja_html}


def _is_utf8(content: bytes) -> bool:
    """Tell text from a picture, in whose bytes a short name would turn up by chance."""
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True


def _encode_header(text: str) -> str:
    """Encode only the words of a header that need it, so that an address stays one."""
    return " ".join(word if word.isascii() else Header(word, "utf-8").encode() for word in text.split())
