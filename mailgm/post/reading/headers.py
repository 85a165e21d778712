"""Who a letter is from and to, what it answers, and how to know a second copy of it."""

import hashlib
import re
from dataclasses import dataclass

from mailgm.post.reading.address_fields import MALFORMED, NamedAddress, addresses, named_addresses
from mailgm.post.reading.automatic import is_bounce, why_automatic
from mailgm.post.reading.fields import Fields, as_sent, read_header, readable

LONGEST_SUBJECT = 250

_RECIPIENT_FIELDS = ("to", "cc", "delivered-to", "x-original-to", "envelope-to")
_MOST_FIELDS_OF_A_KIND = 10
_MOST_RECIPIENTS = 200
_MOST_RECIPIENT_TEXT = 64_000  # For all the fields of one name.
_MOST_REFERENCES = 20
_LONGEST_NAME = 100
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")


@dataclass(frozen=True)
class Heading:
    """What a letter's header says. Nothing in it is proved."""

    sender: str | None
    """None unless the letter has exactly one well-formed From address."""
    name: str
    recipients: tuple[str, ...]
    subject: str
    message_id: str | None
    in_reply_to: str | None
    references: tuple[str, ...]
    automatic: str | None
    """Why the letter is taken to come from a program and not a person, if it is."""
    is_bounce: bool
    fingerprint: str
    """The same for every copy of one letter, by whatever route each came."""
    to: tuple[str, ...] = ()
    cc: tuple[str, ...] = ()


def read_heading(raw: bytes) -> Heading:
    """Read a letter's header. Any bytes are read without raising, and the body is not parsed."""
    raw = as_sent(raw)
    letter = read_header(raw)
    fields = letter.fields
    author = _sole_author(fields)
    subject = readable(fields.first("subject"), LONGEST_SUBJECT)
    message_id = _first_id(fields.first("message-id"))

    bounced = is_bounce(fields, author.address, subject)
    automatic = "a delivery report" if bounced else why_automatic(fields, author.address, subject, raw)

    identity = [author.address or ""]
    if message_id:
        identity.append(message_id)
    else:
        identity += [subject, fields.first("date"), fields.first("to"), fields.first("in-reply-to")]

    return Heading(
        sender=author.address,
        name=readable(author.name, _LONGEST_NAME),
        recipients=_recipients(fields, _RECIPIENT_FIELDS),
        to=_recipients(fields, ("to",)),
        cc=_recipients(fields, ("cc",)),
        subject=subject,
        message_id=message_id,
        in_reply_to=_first_id(fields.first("in-reply-to")),
        references=_references(fields),
        automatic=automatic,
        is_bounce=bounced,
        fingerprint=_fingerprint(identity, letter.body),
    )


def message_ids(value: str) -> list[str]:
    """List the message identifiers in a field, leaving out any that could be taken for an encoded word."""
    return [found for found in _MESSAGE_ID.findall(value) if "=?" not in found]


def _sole_author(fields: Fields) -> NamedAddress:
    values = fields.all("from")
    if len(values) != 1 or fields.is_overlong:
        return MALFORMED
    authors = named_addresses(values[0])
    if len(authors) != 1:
        return MALFORMED
    return authors[0]


def _recipients(fields: Fields, names: tuple[str, ...]) -> tuple[str, ...]:
    found = []
    for name in names:
        text_read = 0
        for value in fields.all(name)[:_MOST_FIELDS_OF_A_KIND]:
            text_read += len(value)
            if text_read <= _MOST_RECIPIENT_TEXT:
                found += addresses([value])
    distinct = tuple(dict.fromkeys(found))
    return distinct[:_MOST_RECIPIENTS]


def _references(fields: Fields) -> tuple[str, ...]:
    references = message_ids(fields.first("references"))
    # A thread is known by its first message and its latest ones, so a long list loses its middle.
    del references[1 : -(_MOST_REFERENCES - 1)]
    return tuple(references)


def _first_id(value: str) -> str | None:
    if "@" in value and "<" not in value:
        value = f"<{value}>"  # Some programs leave the brackets off.
    return next(iter(message_ids(value)), None)


def _fingerprint(identity: list[str], body: bytes) -> str:
    # Copies may differ in their line ends, and in the ">" that an mbox file puts before a line starting "From ".
    body = b"\n" + body.replace(b"\r", b"")
    body = body.replace(b"\n>From ", b"\nFrom ").rstrip()
    digest = hashlib.sha256("\n".join(identity).encode() + b"\n\n")
    digest.update(body)
    return digest.hexdigest()
