"""The zine: its issues, the copy that waits for one, its readers, and the register of game numbers."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint, false, literal_column
from sqlalchemy.orm import Mapped, mapped_column, relationship

from mailgm.language.dates import Schedule
from mailgm.store.base import Base
from mailgm.store.columns import Recorded
from mailgm.store.games import Game
from mailgm.store.mail import Enclosure, SharedBody
from mailgm.store.people import Person


class Issue(Base):
    """Records an issue that has been published, and how far its mailing has got."""

    __tablename__ = "issues"

    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    volume: Mapped[int]
    published: Mapped[datetime]
    layout: Mapped[Any] = mapped_column(Recorded, deferred=True)
    """A `reports.issue.Layout` that anyone may see: any address that a person wrote in their copy is struck out."""
    subject: Mapped[str]
    body: Mapped[SharedBody] = mapped_column(Recorded)
    """As it is mailed."""
    pictures: Mapped[tuple[Enclosure, ...]] = mapped_column(Recorded, default=())
    reported: Mapped[tuple[int, ...]] = mapped_column(Recorded, default=())
    """The games that it reports."""
    addressed_to: Mapped[int | None] = mapped_column(index=True)
    """The last person whose copy has been written, 0 at first. None once everyone's has."""
    copies: Mapped[int] = mapped_column(default=0)
    is_free: Mapped[bool] = mapped_column(default=False, server_default=false())
    """It has nothing new in it, so no one is charged for it."""
    paper: Mapped[Enclosure | None] = mapped_column(Recorded)
    """The PDF, as it is mailed. An issue that was published before there were PDFs has none."""


class SubscriptionKind(StrEnum):
    """Says on what terms a reader gets the zine."""

    SUBSCRIBER = "subscriber"
    TRADE = "trade"
    SAMPLE = "sample"


class Subscription(Base):
    """Records that a person gets the zine."""

    __tablename__ = "subscriptions"

    id: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"), index=True)
    game_id: Mapped[int | None] = mapped_column(ForeignKey("games.id"))
    """With a game, it is for only the issues that report that game."""
    basis: Mapped[SubscriptionKind] = mapped_column(default=SubscriptionKind.SUBSCRIBER)
    started: Mapped[datetime]
    active: Mapped[bool] = mapped_column(default=True)

    person: Mapped[Person] = relationship()
    game: Mapped[Game | None] = relationship()


class OptOut(Base):
    """Records that a person has unsubscribed. They get no issue, even as a player, until they subscribe again."""

    __tablename__ = "refusals"

    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"), primary_key=True)
    at: Mapped[datetime]


class Ban(Base):
    """Records that the editor has banned a person. Their letters are ignored, and they get no issue."""

    __tablename__ = "bans"

    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"), primary_key=True)
    at: Mapped[datetime]


class Department(StrEnum):
    """Says what kind of contribution a text is."""

    EDITORIAL = "editorial"
    ARTICLE = "article"
    LETTER = "letter"
    LISTING = "listing"


class Contribution(Base):
    """Records a text that someone wrote for an issue."""

    __tablename__ = "pieces"
    __table_args__ = (Index(None, "issue_number", "accepted"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    department: Mapped[Department]
    author_id: Mapped[int] = mapped_column(ForeignKey("people.id"), index=True)
    written: Mapped[datetime]
    number: Mapped[int | None] = mapped_column(unique=True)
    """What the GM calls a letter, to accept it."""
    accepted: Mapped[bool | None]
    """None while a letter waits for the GM's word."""
    issue_number: Mapped[int | None] = mapped_column(ForeignKey("issues.number"))
    """The issue that printed it."""
    title: Mapped[str] = mapped_column(default="")
    text: Mapped[str]
    is_markdown: Mapped[bool] = mapped_column(default=False, server_default=false())
    byline: Mapped[str] = mapped_column(default="", server_default=literal_column("''"))
    """The guest who wrote it, if its sender didn't."""
    answer: Mapped[str] = mapped_column(default="", server_default=literal_column("''"))
    """What the editor prints under a reader's letter."""
    pictures: Mapped[tuple[Enclosure, ...] | None] = mapped_column(Recorded)

    author: Mapped[Person] = relationship(lazy="joined")


class Timetable(Base):
    """Records when issues come out. There is one row while they are regular, and otherwise none."""

    __tablename__ = "timetable"

    id: Mapped[int] = mapped_column(primary_key=True)
    schedule: Mapped[Schedule] = mapped_column(Recorded)
    due: Mapped[datetime]
    for_games: Mapped[bool] = mapped_column(default=False, server_default=false())
    """It is also the deadline of the games that follow the zine, and an issue waits for those to run."""


class GameNumber(Base):
    """Records a game's numbers, for the register."""

    __tablename__ = "designations"
    __table_args__ = (UniqueConstraint("year", "regular", "serial"),)

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    year: Mapped[int | None]
    regular: Mapped[bool | None]
    """Regular games and variants are lettered apart."""
    serial: Mapped[int | None]
    own: Mapped[str] = mapped_column(default="")
    """The zine's own number, given when the game starts."""
    official: Mapped[str] = mapped_column(default="")
    printed_to: Mapped[int] = mapped_column(default=0)
    """The last entry of the game's log that an issue has covered."""
