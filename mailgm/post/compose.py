"""An outgoing mail, and its making into the bytes that are sent: which headers it has, and which parts."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from email.message import Message
from email.utils import format_datetime

from mailgm.config import Config
from mailgm.post import writing
from mailgm.post.signing import Signer

_MOST_REFERENCES = 100
# Any well-formed name but those that the composer writes itself, or that could redirect the mail.
_EXTRA_HEADER_NAME = re.compile(
    r"(?!(from|sender|to|cc|bcc|reply-to|subject|date|message-id|in-reply-to|references|mime-version|auto-submitted"
    r"|x-auto-response-suppress|x-mailgm-kind|x-mailgm-game|return-path|dkim-signature|content-(?!language).*"
    r"|resent-.*)$)[a-z][a-z0-9-]{0,75}",
    re.IGNORECASE | re.ASCII,
)
# RFC 2046 5: message and multipart types may not be sent in base64.
_MEDIA_TYPE = re.compile(rf"(?!message/|multipart/){writing.TOKEN}/{writing.TOKEN}")


@dataclass(frozen=True)
class Attachment:
    """A file sent with a mail. With a `content_id` it is a picture that the HTML shows as `cid:...`."""

    filename: str
    media_type: str
    content: bytes
    content_id: str | None = None
    parameters: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Mail:
    """One mail to one person. `headers` adds headers, and can't replace those that the other fields make."""

    to: str
    subject: str
    text: str
    kind: str
    message_id: str
    date: datetime
    game: str | None = None
    reply_to: str | None = None
    in_reply_to: str | None = None
    references: tuple[str, ...] = ()
    html: str | None = None
    attachments: tuple[Attachment, ...] = ()
    headers: Mapping[str, str] = field(default_factory=dict)
    sender_name: str | None = None
    """The name to show beside the judge's address, if it isn't the zine's title."""


class Composer:
    """Makes mail from the judge's address, signed if the configuration has a DKIM key."""

    def __init__(self, config: Config) -> None:
        """Prepare to compose. Raises ConfigError if the DKIM key can't sign."""
        self._address = config.judge.address
        self._title = config.judge.title
        self._domain = config.judge.domain
        self._signer = Signer(config.dkim) if config.dkim else None

    def compose(self, mail: Mail) -> bytes:
        """Write a mail as 7-bit bytes with CRLF line ends."""
        message = _body(mail)
        content_headers = message.items()
        for name, _ in content_headers:
            del message[name]  # They are put back last, where people expect to see them.
        for name, value in [*self._headers(mail), *content_headers]:
            message[name] = value
        raw = writing.as_bytes(message)
        if self._signer is None:
            return raw
        return self._signer.sign(raw, message.keys())

    def _headers(self, mail: Mail) -> Iterator[tuple[str, str]]:
        yield "From", writing.address_value("From", self._address, mail.sender_name or self._title)
        yield "To", writing.address_value("To", mail.to)
        if mail.reply_to:
            yield "Reply-To", writing.address_value("Reply-To", mail.reply_to)
        yield _text_header("Subject", mail.subject)
        yield "Date", format_datetime(mail.date)
        yield "Message-ID", self._message_id(mail)
        yield from _thread_headers(mail)
        yield "Auto-Submitted", "auto-generated" if mail.in_reply_to is None else "auto-replied"  # RFC 3834 5
        yield "X-Auto-Response-Suppress", "OOF, AutoReply, DR, RN, NRN"  # "All" would silence bounces too.
        yield _text_header("X-MailGM-Kind", mail.kind)
        if mail.game:
            yield _text_header("X-MailGM-Game", mail.game)
        for name, text in mail.headers.items():
            if _EXTRA_HEADER_NAME.fullmatch(name):
                yield _text_header(name, text)
        yield "MIME-Version", "1.0"

    def _message_id(self, mail: Mail) -> str:
        """Return the mail's identifier, or one derived from it if no header can carry it."""
        message_id = writing.identifier(mail.message_id)
        if message_id:
            return message_id
        digest = hashlib.sha256(ascii(mail.message_id).encode()).hexdigest()
        return f"<{digest[:32]}@{self._domain}>"


def _text_header(name: str, text: str) -> tuple[str, str]:
    return name, writing.text_value(name, text)


def _thread_headers(mail: Mail) -> Iterator[tuple[str, str]]:
    thread = [found for found in map(writing.identifier, mail.references) if found]
    parent = writing.identifier(mail.in_reply_to or "")
    if parent:
        yield "In-Reply-To", parent
        if parent not in thread:
            thread.append(parent)
    # A thread is known by its first message and its latest ones, so a long list loses its middle.
    del thread[1 : -(_MOST_REFERENCES - 1)]
    if thread:
        yield "References", " ".join(thread)


def _body(mail: Mail) -> Message:
    body = _text_part("plain", mail.text)
    files = list(mail.attachments)
    if mail.html is not None:
        pictures = [_file_part(file, "inline") for file in files if file.content_id]
        files = [file for file in files if not file.content_id]
        page = _multipart("related", [_text_part("html", mail.html), *pictures], type="text/html")
        body = _multipart("alternative", [body, page])
    attached = [_file_part(file, "attachment") for file in files]
    return _multipart("mixed", [body, *attached])


def _text_part(subtype: str, text: str) -> Message:
    transfer_encoding, content = writing.encode_text(text)
    part = Message()
    part["Content-Type"] = f"text/{subtype}; charset=utf-8"
    part["Content-Transfer-Encoding"] = transfer_encoding
    part.set_payload(content)
    return part


def _file_part(file: Attachment, disposition: str) -> Message:
    media_type = file.media_type.lower()
    if not _MEDIA_TYPE.fullmatch(media_type):
        media_type = "application/octet-stream"
    parameters = dict(file.parameters)
    if media_type.startswith("text/"):
        parameters = {"charset": "utf-8", **parameters}

    part = Message()
    _add_header(part, "Content-Type", media_type, parameters)
    _add_header(part, "Content-Disposition", disposition, {"filename": file.filename})
    content_id = writing.identifier(file.content_id or "")
    if content_id:
        part["Content-ID"] = content_id
    part["Content-Transfer-Encoding"] = "base64"
    part.set_payload(writing.encode_file(file.content))
    return part


def _add_header(part: Message, name: str, value: str, parameters: Mapping[str, str]) -> None:
    usable = {}
    for key, text in parameters.items():
        parameter = writing.parameter_value(text)
        if parameter and re.fullmatch(writing.TOKEN, key):
            usable[key] = parameter
    part.add_header(name, value, **usable)


def _multipart(subtype: str, parts: list[Message], **parameters: str) -> Message:
    """Group the parts, unless there is only one."""
    if len(parts) == 1:
        return parts[0]
    group = Message()
    boundary = f"{writing.BOUNDARY_MARK}mailgm_{subtype}"
    group.add_header("Content-Type", f"multipart/{subtype}", boundary=boundary, **parameters)
    for part in parts:
        group.attach(part)
    return group
