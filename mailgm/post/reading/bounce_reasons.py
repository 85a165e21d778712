"""Why a delivery report says that a mail failed, and whether that is about the account that sent it."""

import re
from dataclasses import dataclass

from mailgm.limits import Limits
from mailgm.post.reading.fields import as_sent
from mailgm.post.reading.mime import read_parts
from mailgm.post.reading.passages import Unreadable

_MOST_BYTES = 1_000_000
_MOST_BYTES_OF_A_PART = 64_000
_LONGEST_REASON = 300
_RETURNED_MAIL_TYPES = ("message/rfc822", "message/global", "text/rfc822-headers", "message/global-headers")
_RETURNED_HEADER = re.compile(r"^[> ]*(?:received|return-path|message-id|dkim-signature|x-mailgm-\w+):", re.I | re.M)
_DIAGNOSTIC = re.compile(r"^diagnostic-code:(?: ?[\w-]+;)?(.*(?:\n[ \t].*)*)", re.I | re.M)
_STATUS = re.compile(r"^.{0,200}?(?<![\d.])5\.\d\.\d{1,3}(?!\.?\d).*", re.M)
_ABOUT_THE_SENDER = re.compile(
    # These are Microsoft's codes for a sender who is blocked or past a limit, and the usual one for a daily limit.
    r"(?<![\d.])5\.(?:1\.(?:8|90)|4\.5|7\.(?:23[236]|50[1-3]|7[0-4]\d|750))(?!\.?\d)"
    r"|reached\s+(?:a|the|your)\s+(?:\w+\s+)?limit\s+for\s+sending|sending\s+(?:limit|quota)",
    re.I,
)
_ABOUT_THE_RECIPIENT = re.compile(r"(?<![\d.])5\.(?:1\.(?:[1236]|10)|2\.[12])(?!\.?\d)")


@dataclass(frozen=True)
class BounceReason:
    """What a report gives as the cause. If it names neither side, only other reports can show whose fault it is."""

    words: str
    names_sender: bool
    names_recipient: bool
    """It says that the mailbox doesn't exist, is closed or is full."""


def read_bounce_reason(raw: bytes) -> BounceReason:
    """Read the reason in a delivery report's own words. The mail that it returns may say anything, and is left out."""
    text = _own_text(raw)
    about_sender = _ABOUT_THE_SENDER.search(text)
    diagnostic = _DIAGNOSTIC.search(text)
    status = _STATUS.search(text)
    if diagnostic:
        words = diagnostic[1]
    elif status:
        words = status[0]
    else:
        words = text
    on_one_line = " ".join(words.split())[:_LONGEST_REASON]
    return BounceReason(on_one_line, bool(about_sender), bool(_ABOUT_THE_RECIPIENT.search(text)))


def _own_text(raw: bytes) -> str:
    try:
        parts = list(read_parts(as_sent(raw)[:_MOST_BYTES], Limits()).leaves())
    except Unreadable:
        return ""
    texts = []
    for part in parts:
        if part.media_type in _RETURNED_MAIL_TYPES:
            break
        if part.media_type == "text/plain" or part.media_type.endswith("delivery-status"):
            before_returned_mail = _RETURNED_HEADER.split(part.text(_MOST_BYTES_OF_A_PART), maxsplit=1)[0]
            texts.append(before_returned_mail.replace("\r\n", "\n"))
    return "\n".join(texts)
