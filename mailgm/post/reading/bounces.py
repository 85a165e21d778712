"""What a delivery report says: whose mail failed, which mail it was, and whether for good."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from email import message_from_bytes

from flufl.bounce import all_failures

from mailgm.limits import Limits
from mailgm.post.reading.address_fields import addresses
from mailgm.post.reading.fields import Fields, SplitLetter, as_sent, read_header, readable
from mailgm.post.reading.headers import LONGEST_SUBJECT, message_ids
from mailgm.post.reading.mime import read_parts
from mailgm.post.reading.passages import Unreadable

# A report leads with its findings. The rest is the returned mail, and the library's patterns are slow on long lines.
_MOST_BYTES = 64_000
_LONGEST_LINE = 400
_MOST_IDS = 50
_RETURNED_ID = re.compile(rb"message-id:\s{0,20}(<[^<>\s]{1,900}>)", re.I)
_DELAY_SUBJECT = re.compile(r"[^:]*?\bdelay|warning\b", re.I)
_ACTION = re.compile(rb"^action: ?(\w+)", re.I | re.M)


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
    delayed, failed = _delayed_and_failed(raw)
    failed += addresses(report.fields.all("x-failed-recipients"))
    return Bounce(
        recipients=tuple(sorted(set(failed or delayed))),
        message_ids=_returned_ids(raw, report),
        permanent=bool(failed) and _is_final(raw, report.fields),
    )


def _delayed_and_failed(raw: bytes) -> tuple[list[str], list[str]]:
    shortened = b"\n".join(line[:_LONGEST_LINE] for line in raw.splitlines())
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


def _is_final(raw: bytes, fields: Fields) -> bool:
    actions = {action.lower() for action in _ACTION.findall(raw)}
    if actions:
        return b"failed" in actions
    subject = readable(fields.first("subject"), LONGEST_SUBJECT)
    return not _DELAY_SUBJECT.match(subject)


def _returned_ids(raw: bytes, report: SplitLetter) -> tuple[str, ...]:
    try:
        contents = [part.content for part in read_parts(raw, Limits()).leaves()]
    except Unreadable:
        contents = [report.body]
    found = []
    for content in contents:
        for returned_id in _RETURNED_ID.findall(content):
            found += message_ids(returned_id.decode("ascii", "replace"))
    found += message_ids(report.fields.first("in-reply-to"))
    distinct = tuple(dict.fromkeys(found))
    return distinct[:_MOST_IDS]
