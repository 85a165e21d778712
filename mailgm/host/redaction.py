"""Striking one person's address and names out of text, stored records and raw mail."""

import email
import html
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

MARK = "[forgotten]"
_PROSE = ("because", "text")
"""In the rules' own records, the fields that hold someone's words: a GM's reason, and sealed orders."""


class Redactor:
    def __init__(self, address: str, names: Iterable[str], others: Iterable[str]) -> None:
        """`others` are addresses to leave alone, such as joann@ when ann@ is struck out."""
        longer = sorted((each for each in others if address in each and each != address), key=len, reverse=True)
        kept = "|".join(map(re.escape, longer)) or "(?!)"
        spelt = re.escape(address).replace("@", "(?:@|%40|&#0?64;|&#x40;)")
        self._address = re.compile(f"({kept})|{spelt}", re.IGNORECASE)
        forms = sorted({form for name in names for form in _forms(name)}, key=len, reverse=True)
        wrapped = "|".join(r"(?:\s|&nbsp;)[\s>]*".join(map(re.escape, form.split())) for form in forms) or "(?!)"
        self._name = re.compile(rf"(?<![\w@])(?:{wrapped})(?![\w@])")

    def text(self, text: str) -> str:
        """Text with no space in it is a code or a key, in which a name would be a coincidence."""
        text = self._without_address(text)
        return self._name.sub(MARK, text) if re.search(r"\s", text) else text

    def value(self, value: Any, of_the_rules: bool = False) -> Any:
        if isinstance(value, Enum):
            return value
        if isinstance(value, str):
            return self._without_address(value) if of_the_rules else self.text(value)
        if isinstance(value, bytes):
            return self.text(value.decode()).encode() if _is_text(value) else value
        if isinstance(value, tuple):
            return tuple(self.value(item, of_the_rules) for item in value)
        if isinstance(value, Mapping):
            return {key: self.value(item, of_the_rules) for key, item in value.items()}
        if is_dataclass(value) and not isinstance(value, type):
            ruled = type(value).__module__.startswith(("mailgm.rules.", "mailgm.parts."))
            old = {each.name: getattr(value, each.name) for each in fields(value)}
            new = {name: self.value(item, ruled and name not in _PROSE) for name, item in old.items()}
            return value if new == old else replace(value, **new)
        return value

    def letter(self, raw: bytes) -> bytes:
        """Encoded headers and parts are decoded to be searched. A letter that says nothing of them is unchanged."""
        try:
            message = email.message_from_bytes(raw)
            changes = [self._headers(part) | self._body(part) for part in message.walk()]
            raw = message.as_bytes(policy=message.policy.clone(linesep="\r\n")) if any(changes) else raw
        except (MessageError, RecursionError, ValueError, LookupError):
            return self.text(raw.decode("utf-8", "surrogateescape")).encode("utf-8", "surrogateescape")
        return self._without_address(raw.decode("utf-8", "surrogateescape")).encode("utf-8", "surrogateescape")

    def _without_address(self, text: str) -> str:
        return self._address.sub(lambda found: found[1] or MARK, text)

    def _headers(self, part: Message) -> bool:
        headers, changed = [], False
        for name, value in part.raw_items():
            words = readable(value.encode("utf-8", "surrogateescape").decode("utf-8", "replace"), len(value))
            struck = self.text(f" {words}")[1:]
            changed |= struck != words
            headers.append((name, value if struck == words else _as_header(struck)))
        for name, _ in headers if changed else ():
            del part[name]
        for name, value in headers if changed else ():
            part.set_raw(name, value)
        return changed

    def _body(self, part: Message) -> bool:
        content = part.get_payload(decode=True)
        if not isinstance(content, bytes) or not (part.get_content_maintype() == "text" or _is_text(content)):
            return False
        text = decode(content, part.get_content_charset(""))
        if (struck := self.text(text)) == text:
            return False
        del part["Content-Transfer-Encoding"]
        part.set_param("charset", "utf-8")
        part.set_payload(struck, "utf-8")
        return True


def _is_text(content: bytes) -> bool:
    """A short name turns up by chance in a picture's bytes."""
    return content.decode(errors="ignore").encode() == content


def _forms(name: str) -> set[str]:
    escaped = html.escape(name)
    return {name, name.upper(), escaped, escaped.replace("&#x27;", "&#39;").replace("&quot;", "&#34;")}


def _as_header(words: str) -> str:
    """Only the words that need it are encoded, so that an address stays one."""
    return " ".join(word if word.isascii() else Header(word, "utf-8").encode() for word in words.split())
