"""When a letter reached the host's own mail server, which may be long before that server could hand it to the judge.

Each server puts a `Received` field on top of a letter. So if the letter certainly came from the host's server, the
topmost field is that server's, and no sender can have forged it. The fields below it are never read.
"""

import ipaddress
import re
import socket
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime

from mailgm.config import Config
from mailgm.post.reading.fields import as_sent, read_header

_LONGEST_QUEUED = timedelta(days=14)
_LONGEST_FIELD = 2000
_SERVER = re.compile(r"(?:^|\s)by\s+([^\s;()]+)", re.IGNORECASE)


@dataclass(frozen=True)
class _Received:
    server: str
    time: datetime


def time_behind_listener(config: Config, raw: bytes) -> datetime | None:
    """Return when the host's server took a letter that came to the listener, or None if nothing trusted says.

    Only a server speaks LMTP. Anyone may speak SMTP, so there the host must vouch for the server by naming it.
    """
    listen = config.listen
    if listen is None or not _is_closed_to_the_world(listen.host, listen.protocol):
        return None
    received = _topmost(raw)
    if received is None:
        return None
    named = config.judge.mail_server
    if received.server == named or (named is None and listen.protocol == "lmtp"):
        return received.time
    return None


def time_behind_pipe(config: Config, raw: bytes) -> datetime | None:
    """Return when the host's server took a letter that was piped to `deliver`, or None if nothing trusted says.

    Unless the host has named the server, it must bear the name of this machine, or be in the judge's domain.
    """
    received = _topmost(raw)
    if received is None:
        return None
    if config.judge.mail_server:
        is_trusted = received.server == config.judge.mail_server
    else:
        is_in_domain = f".{received.server}".endswith(f".{config.judge.domain}")
        is_trusted = is_in_domain or received.server == socket.gethostname().lower()
    return received.time if is_trusted else None


def arrival(received: datetime | None, now: datetime) -> datetime:
    """Return the time by which a letter counts. One in the future, or older than any queue, is a wrong clock's."""
    if received and now - _LONGEST_QUEUED <= received <= now:
        return received
    return now


def _is_closed_to_the_world(host: str, protocol: str) -> bool:
    if host == "localhost":
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    # A public SMTP port is often forwarded to a private address, and an LMTP port never is.
    return address.is_loopback or (protocol == "lmtp" and address.is_private and not address.is_unspecified)


def _topmost(raw: bytes) -> _Received | None:
    field = read_header(as_sent(raw)).fields.first("received")
    route, _, date = field.rpartition(";")
    # The sender chooses the words that follow "from", so the server's own name is the one after the last "by".
    servers = _SERVER.findall(route[-_LONGEST_FIELD:].partition(" for <")[0])
    try:
        time = parsedate_to_datetime(date[:_LONGEST_FIELD])
    except (ValueError, OverflowError):
        return None
    if not servers or time.tzinfo is None:
        return None
    return _Received(servers[-1].lower().rstrip("."), time)
