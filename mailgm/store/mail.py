"""Letters that came in, and the outbox."""

from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import BigInteger, ForeignKey, Index, false
from sqlalchemy.orm import Mapped, mapped_column

from mailgm.rules.records import record
from mailgm.store.base import Base
from mailgm.store.columns import Recorded
from mailgm.store.press import PressRoute


class Via(StrEnum):
    """Says how a letter reached the judge."""

    IMAP = "imap"
    LISTENER = "listener"
    FILE = "file"
    SHELL = "shell"
    """The host gave its commands with `mailgm gm`, which is all the proof that it needs."""


class LetterState(StrEnum):
    """Says what has been done with a letter."""

    WAITING = "waiting"
    HANDLED = "handled"
    HELD = "held"
    IGNORED = "ignored"
    SET_ASIDE = "set aside"
    EXPIRED = "expired"
    """It was never proved or acted on, and its contents have been dropped."""


class Letter(Base):
    """Records a letter that came in. It is stored before anything is done about it."""

    __tablename__ = "letters"
    __table_args__ = (Index(None, "state", "arrived", "id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    arrived: Mapped[datetime]
    via: Mapped[Via]
    source: Mapped[str | None] = mapped_column(unique=True)
    """The mailbox, UIDVALIDITY and UID that it was fetched from."""
    recipients: Mapped[tuple[str, ...]] = mapped_column(Recorded, default=())
    """Those of the envelope, when it is known."""
    oversize: Mapped[bool] = mapped_column(default=False)
    """Only its headers were taken."""
    state: Mapped[LetterState] = mapped_column(default=LetterState.WAITING)
    why: Mapped[str] = mapped_column(default="")
    """Why it was held, ignored or set aside."""
    sender: Mapped[str | None] = mapped_column(index=True)
    fingerprint: Mapped[str | None] = mapped_column(index=True)
    game_id: Mapped[int | None] = mapped_column(ForeignKey("games.id"))
    held: Mapped[Any] = mapped_column(Recorded, nullable=True)
    """What a YES will release."""
    press_mails: Mapped[int] = mapped_column(default=0, server_default="0")
    """How many mails its press made, which count towards its sender's daily limit."""
    is_press_reply: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Its words were passed on as a reply to press."""
    raw: Mapped[bytes]


class Mailbox(Base):
    """Records how far an IMAP folder has been read."""

    __tablename__ = "mailboxes"

    name: Mapped[str] = mapped_column(primary_key=True)
    uidvalidity: Mapped[int] = mapped_column(BigInteger)
    uid: Mapped[int] = mapped_column(BigInteger)
    arrived: Mapped[datetime]


class MailKind(StrEnum):
    """Says what a mail from the judge is for. These are the values of X-MailGM-Kind."""

    RECEIPT = "receipt"
    CONFIRM = "confirm"
    NOTICE = "notice"
    REMINDER = "reminder"
    RESULTS = "results"
    PRESS = "press"
    ISSUE = "issue"


class MailState(StrEnum):
    """Says what has become of a mail in the outbox."""

    QUEUED = "queued"
    SENT = "sent"
    REFUSED = "refused"
    BOUNCED = "bounced"
    DEFERRED = "deferred"
    """A receipt past the day's limit, which goes out as part of the next."""
    MERGED = "merged"
    DROPPED = "dropped"
    """The host gave up on it, or it answers a stranger and found no room in time."""


@record("enclosure")
class Enclosure:
    """Describes an attachment, whose bytes are the blob with this digest."""

    digest: str
    filename: str
    media_type: str
    content_id: str | None = None
    parameters: tuple[tuple[str, str], ...] = ()
    is_map_to_draw: bool = False
    """The blob isn't the picture itself, but says what to draw."""
    is_issue_to_typeset: bool = False
    """The blob isn't the PDF itself, but says what to typeset."""


@record("shared-body")
class SharedBody:
    """Holds the digests of the text and the HTML that many mails begin with. Each mail's own follow them."""

    text: str
    html: str | None = None


class Blob(Base):
    """Keeps one copy of bytes that many mails share."""

    __tablename__ = "blobs"

    digest: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[bytes]


class Outgoing(Base):
    """Records one mail to one recipient. The row stays after it is sent, so that a reply can be matched to it."""

    __tablename__ = "outbox"
    __table_args__ = (
        Index(None, "state", "priority", "id"),
        Index(None, "recipient", "written"),
        Index(None, "game_id", "turn", "kind"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    message_id: Mapped[str] = mapped_column(unique=True)
    recipient: Mapped[str]
    kind: Mapped[MailKind]
    game_id: Mapped[int | None] = mapped_column(ForeignKey("games.id"))
    game_name: Mapped[str | None]
    turn: Mapped[int | None]
    """The game's turn when the mail was written."""
    key: Mapped[str | None] = mapped_column(default=None)
    """The token of the key that a reply proves itself with."""
    confirms: Mapped[int | None] = mapped_column(ForeignKey("letters.id"))
    """The held letter that a YES to this mail releases."""
    token: Mapped[str | None] = mapped_column(unique=True)
    """What stands for that letter in the Reply-To address."""
    offers: Mapped[tuple[int, ...] | None] = mapped_column(Recorded)
    """The offers that it asks about, in the order in which it numbers them."""
    to_stranger: Mapped[bool] = mapped_column(default=False)
    """It answers a letter that wasn't proved."""
    reply_to: Mapped[str]
    thread: Mapped[tuple[str, ...]] = mapped_column(Recorded, default=())
    """Its References, of which the last is the letter that it answers."""
    headers: Mapped[Mapping[str, str] | None] = mapped_column(Recorded)
    enclosures: Mapped[tuple[Enclosure, ...]] = mapped_column(Recorded, default=())
    written: Mapped[datetime]
    priority: Mapped[int]
    state: Mapped[MailState] = mapped_column(default=MailState.QUEUED)
    tries: Mapped[int] = mapped_column(default=0)
    next_try: Mapped[datetime | None]
    sent: Mapped[datetime | None] = mapped_column(index=True)
    trouble: Mapped[str] = mapped_column(default="")
    """What the server, or a bounce, last said against it."""
    tried: Mapped[datetime | None]
    """When the server last took or refused it."""
    recipient_at_fault: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Its trouble has been shown to lie with its recipient, and not with the judge."""
    returns: Mapped[int] = mapped_column(default=0, server_default="0")
    """How often a bounce about the judge's own account has put it back in the queue."""
    first_returned: Mapped[datetime | None]
    shared: Mapped[SharedBody | None] = mapped_column(Recorded)
    html: Mapped[str | None]
    text_only: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Its reader wants no HTML part made from its text."""
    orders_link: Mapped[str | None]
    """The mailto link that it offers for writing orders."""
    sender_name: Mapped[str | None]
    """The name to show beside the judge's address, if it isn't the zine's title."""
    press_route: Mapped[PressRoute | None] = mapped_column(Recorded)
    """Where a reply in words goes. With none, as in the press that 0.1.0 sent, it is for the judge."""
    subject: Mapped[str]
    text: Mapped[str]


class PauseCause(StrEnum):
    """Says why sending is paused."""

    SERVER = "server"
    """The server can't be reached or is busy, or the Maildir can't be written."""
    LOGIN = "login"
    SENDER = "sender"
    """The server refuses the judge's own address."""
    REFUSALS = "refusals"
    """The server refuses one mail after another."""
    BOUNCE = "bounce"
    """A bounce was about the judge's own account."""


class SendingPause(Base):
    """Records that mail isn't leaving, by a fault of the judge's. There is at most one row, until a mail leaves."""

    __tablename__ = "sending_pause"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    cause: Mapped[PauseCause]
    why: Mapped[str]
    since: Mapped[datetime]
    until: Mapped[datetime]
    """When sending is next tried."""
    failures: Mapped[int]
    """How many tries in a row have failed from this cause."""
