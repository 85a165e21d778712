"""Words that the judge passes from one person to another."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from mailgm.store.base import Base
from mailgm.store.mail import Outgoing
from mailgm.store.people import Person


class Remark(Base):
    """Records what one letter said for a GM to read. It is kept until the day's digest, and counts towards limits."""

    __tablename__ = "remarks"

    id: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"))
    game_id: Mapped[int | None] = mapped_column(ForeignKey("games.id"))
    written: Mapped[datetime]
    waits: Mapped[bool]
    """It is for the digest. Otherwise it was sent at once."""
    text: Mapped[str]

    person: Mapped[Person] = relationship()


class RouteKind(StrEnum):
    """Says how a reply to a mail is passed on."""

    TO_WRITER = "to writer"
    """It is a GM's answer. All its new text is passed on, and none is obeyed."""
    TO_GM = "to gm"
    """It answers a GM. It is obeyed like any letter, and what is left goes to the GM at once."""


class ReplyRoute(Base):
    """Records that a reply to a mail is passed on to this person. A digest has a route for each of its writers."""

    __tablename__ = "reply_routes"

    id: Mapped[int] = mapped_column(primary_key=True)
    mail_id: Mapped[int] = mapped_column(ForeignKey("outbox.id"), index=True)
    number: Mapped[int]
    """The number by which a reply chooses among the mail's routes."""
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"))
    game_id: Mapped[int | None] = mapped_column(ForeignKey("games.id"))
    kind: Mapped[RouteKind]
    known_as: Mapped[str]
    """What the mail called that person. The one who replies is told no more than this."""

    mail: Mapped[Outgoing] = relationship()
    person: Mapped[Person] = relationship()
