"""IMAP's spellings, which aioimaplib leaves to its caller: names, dates, and the replies to LIST, SELECT and FETCH.

A reply is a list of lines, in which a literal is a bytearray.
"""

import base64
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime

Lines = Sequence[bytes | bytearray]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_QUOTED = rb'"(?:[^"\\]|\\.)*"'
_LIST_LINE = re.compile(rb"\(([^)]*)\) (NIL|%b) (%b|\S+)" % (_QUOTED, _QUOTED), re.IGNORECASE)
_INTERNAL_DATE = re.compile(rb'INTERNALDATE " ?(\d+)-(\w+)-(\d+) ([^"]+)"', re.IGNORECASE)
_QUOTED_BODY = re.compile(rb"BODY\[\w*\](?:<0>)? (%b)" % _QUOTED, re.IGNORECASE)


@dataclass(frozen=True)
class ListedFolder:
    """A folder as LIST gives it. Its flags are in lower case."""

    name: str
    delimiter: str
    flags: frozenset[str]


@dataclass(frozen=True)
class FolderState:
    """A folder's state as SELECT gives it. It differs from an earlier one whenever mail has come."""

    uidvalidity: int
    uidnext: int | None
    exists: int | None


@dataclass(frozen=True)
class MessageSummary:
    """What is known of a message before it is fetched. `arrived` is by the server's clock."""

    uid: int
    size: int
    arrived: datetime


def quoted(text: str) -> str:
    """Write text as a quoted string."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'


def folder_name(name: str) -> str:
    """Spell a folder's name as the server does, in modified UTF-7 (RFC 3501 5.1.3)."""
    if name.upper() == "INBOX":
        return "INBOX"
    return re.sub("[^ -~]+", _in_modified_base64, name.replace("&", "&-"))


def search_date(day: date) -> str:
    """Write a date as SEARCH takes it."""
    month = _MONTHS[day.month - 1].title()
    return f"{day.day}-{month}-{day.year}"


def read_folders(lines: Lines) -> Iterator[ListedFolder]:
    """Read the reply to LIST."""
    for line, next_line in zip(lines, [*lines[1:], b""], strict=True):
        found = _LIST_LINE.match(line)
        if found is None:
            continue
        flags, delimiter, name = found.groups()
        is_literal = isinstance(next_line, bytearray)
        name = bytes(next_line) if is_literal else _unquoted(name)
        yield ListedFolder(
            name=name.decode(errors="replace"),
            delimiter=_unquoted(delimiter).decode(errors="replace"),
            flags=frozenset(flags.decode(errors="replace").lower().split()),
        )


def read_folder_state(lines: Lines) -> FolderState:
    """Read the reply to SELECT. Raises ValueError if it has no UIDVALIDITY."""
    text = b"\n".join(lines)
    uidvalidity = _number(rb"\[UIDVALIDITY (\d+)", text)
    if uidvalidity is None:
        raise ValueError("it gave no UIDVALIDITY")
    uidnext = _number(rb"\[UIDNEXT (\d+)", text)
    exists = _number(rb"(?m)^(\d+) EXISTS", text)
    return FolderState(uidvalidity, uidnext, exists)


def read_uids(lines: Lines) -> list[int]:
    """Read the reply to SEARCH."""
    words = b" ".join(lines[:-1]).split()
    return sorted({int(word) for word in words if word.isdigit()})


def read_summaries(lines: Lines) -> Iterator[MessageSummary]:
    """Read the reply to a FETCH of sizes and dates. Lines that lack either are the server's news of changed flags."""
    for line in lines:
        uid = _number(rb"\bUID (\d+)", line)
        size = _number(rb"RFC822\.SIZE (\d+)", line)
        stamp = _INTERNAL_DATE.search(line)
        if uid is not None and size is not None and stamp:
            yield MessageSummary(uid, size, _read_time(stamp))


def read_content(lines: Lines) -> bytes | None:
    """Read the reply to a FETCH of one message, or return None if the message is not in it."""
    for line in lines:
        if isinstance(line, bytearray):
            return bytes(line)
        found = _QUOTED_BODY.search(line)
        if found:
            return _unquoted(found[1])
    return None


def _in_modified_base64(run: re.Match[str]) -> str:
    encoded = base64.b64encode(run[0].encode("utf-16-be"), altchars=b"+,")
    return f"&{encoded.decode().rstrip('=')}-"


def _read_time(stamp: re.Match[bytes]) -> datetime:
    day, month_name, year, time = (part.decode() for part in stamp.groups())
    month = _MONTHS.index(month_name.lower()) + 1  # strptime's own month names follow the locale.
    return datetime.strptime(f"{year} {month} {day} {time}", "%Y %m %d %H:%M:%S %z").astimezone(UTC)


def _number(pattern: bytes, text: bytes | bytearray) -> int | None:
    found = re.search(pattern, text, re.IGNORECASE)
    if found is None:
        return None
    return int(found[1])


def _unquoted(word: bytes) -> bytes:
    if not word.startswith(b'"'):
        return word
    return re.sub(rb"\\(.)", rb"\1", word[1:-1])
