"""What a delivery report says: whose mail failed, which mail it was, and whether for good."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from email import message_from_bytes

from flufl.bounce import all_failures

from mailgm.limits import Limits
from mailgm.post.reading.address_fields import addresses
from mailgm.post.reading.delivery_status import RecipientStatus, read_statuses
from mailgm.post.reading.fields import Fields, as_sent, read_header, readable
from mailgm.post.reading.headers import LONGEST_SUBJECT, message_ids
from mailgm.post.reading.mime import MimePart, read_parts
from mailgm.post.reading.passages import Unreadable

# A report's findings come before the returned mail, though perhaps after a long web page with pictures.
_MOST_BYTES = 1_000_000
# The library's patterns are slow on long texts and long lines.
_MOST_BYTES_SEARCHED = 64_000
_LONGEST_LINE = 400
_MOST_IDS = 50
_RETURNED_ID = re.compile(rb"message-id:\s{0,20}(<[^<>\s]{1,900}>)", re.I)
_DELAY_SUBJECT = re.compile(r"[^:]*?\bdelay|warning\b", re.I)
_FAILURE_SUBJECT = re.compile(r"[^:]*?(?:fail|undeliver|returned|not be delivered|unzustellbar|non remis)", re.I)


@dataclass(frozen=True)
class Bounce:
    """A delivery report's findings. `permanent` is false if the mail has only been delayed."""

    recipients: tuple[str, ...]
    message_ids: tuple[str, ...]
    permanent: bool


def read_bounce(raw: bytes) -> Bounce:
    """Read a delivery report.

    Use it only on mail known to be one, since the library finds failures in ordinary replies too.
    """
    raw = as_sent(raw)[:_MOST_BYTES]
    report = read_header(raw)
    try:
        parts = list(read_parts(raw, Limits()).leaves())
    except Unreadable:
        parts = []
    returned_ids = _returned_ids([part.content for part in parts] or [report.body], report.fields)
    named_in_header = addresses(report.fields.all("x-failed-recipients"))

    statuses = _statuses(parts, report.body)
    failures = [status for status in statuses if status.has_failed]
    if failures:
        failed = [status.recipient for status in failures if status.recipient]
        return Bounce(_distinct(failed + named_in_header), returned_ids, permanent=True)
    if statuses:
        delayed = [status.recipient for status in statuses if status.recipient and status.is_delayed]
        return Bounce(_distinct(delayed), returned_ids, permanent=False)

    # The report is only in prose. It may state a failure in words from which no address can be picked out.
    delayed, failed = _delayed_and_failed(raw)
    failed += named_in_header
    subject = readable(report.fields.first("subject"), LONGEST_SUBJECT)
    states_failure = bool(failed) or (not delayed and bool(_FAILURE_SUBJECT.match(subject)))
    permanent = states_failure and not _DELAY_SUBJECT.match(subject)
    return Bounce(_distinct(failed or delayed), returned_ids, permanent)


def _distinct(recipients: list[str]) -> tuple[str, ...]:
    return tuple(sorted(set(recipients)))


def _statuses(parts: list[MimePart], body: bytes) -> list[RecipientStatus]:
    """Read the part of the report that is meant for programs. Some servers put its fields in their plain text."""
    contents = [part.content for part in parts if part.media_type.endswith("delivery-status")]
    if not contents:
        # What follows a returned Message-ID is the returned mail, in which a player may have written anything.
        first_content = parts[0].content if parts else body
        contents = _RETURNED_ID.split(first_content, maxsplit=1)[:1]
    statuses = []
    for content in contents:
        statuses += read_statuses(content[:_MOST_BYTES_SEARCHED].decode("utf-8", "replace"))
    return statuses


def _delayed_and_failed(raw: bytes) -> tuple[list[str], list[str]]:
    shortened = b"\n".join(line[:_LONGEST_LINE] for line in raw[:_MOST_BYTES_SEARCHED].splitlines())
    try:
        delayed, failed = all_failures(message_from_bytes(shortened))
    except Exception:  # The library passes on whatever a malformed report makes its detectors raise.
        return [], []
    return _well_formed(delayed), _well_formed(failed)


def _well_formed(findings: Iterable[bytes | str | None]) -> list[str]:
    texts = []
    for finding in findings:
        if isinstance(finding, bytes):
            texts.append(finding.decode("ascii", "replace"))
        elif finding:
            texts.append(finding)
    return addresses(texts)


def _returned_ids(contents: list[bytes], fields: Fields) -> tuple[str, ...]:
    found = []
    for content in contents:
        for returned_id in _RETURNED_ID.findall(content[:_MOST_BYTES_SEARCHED]):
            found += message_ids(returned_id.decode("ascii", "replace"))
    found += message_ids(fields.first("in-reply-to"))
    distinct = tuple(dict.fromkeys(found))
    return distinct[:_MOST_IDS]
