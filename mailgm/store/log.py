"""A game's log, which is only ever added to, and the copy that people write for printing."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from mailgm.store.base import Base
from mailgm.store.columns import Recorded


class Topic(StrEnum):
    """Says what an entry of the log is about."""

    START = "start"
    STEP = "step"
    REPORT = "report"
    SEAT = "seat"
    """A change of player that someone asked for. No rollback undoes it."""
    SUCCESSION = "succession"
    """A change of player that came of missed moves."""
    EDIT = "edit"
    OVERRIDE = "override"
    ROLLBACK = "rollback"
    ROLL = "roll"
    END = "end"


class LogEntry(Base):
    """Records one thing that happened in a game."""

    __tablename__ = "log"
    __table_args__ = (Index(None, "game_id", "id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"))
    at: Mapped[datetime]
    topic: Mapped[Topic]
    phase: Mapped[str]
    """The code of the phase that it belongs to."""
    undoes: Mapped[int | None]
    """For a rollback, the first of the entries that it puts out of force."""
    data: Mapped[Any] = mapped_column(Recorded, nullable=True)


class CopyKind(StrEnum):
    """Says what kind of copy a text is, and so where it is printed."""

    PRESS = "press"
    STATEMENT = "statement"
    RULING = "ruling"
    COMMENT = "comment"
    NEWS = "news"
    """The judge's own account of an edit, an override, a poll or a change of seat."""
    NOTE = "note"
    """From the GM to the one power in its heading. It is never printed."""
    SECRET = "secret"
    """News that must wait for the end of the game."""


class GameCopy(Base):
    """Records a text that goes with a game's reports, such as press or a ruling."""

    __tablename__ = "copy"
    __table_args__ = (Index(None, "game_id", "report_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"))
    column: Mapped[CopyKind] = mapped_column("section")
    written: Mapped[datetime]
    heading: Mapped[str] = mapped_column(default="")
    """As it prints. Who really wrote the copy is kept only in the letter."""
    rank: Mapped[str] = mapped_column(default="")
    """Its place in the order of printing."""
    report_id: Mapped[int | None] = mapped_column(ForeignKey("log.id"))
    """The report that printed it."""
    text: Mapped[str]


class JudgeRow(Base):
    """Holds the one row about the judge as a whole. Whoever locks it does the zine's next piece of work."""

    __tablename__ = "zine"

    id: Mapped[int] = mapped_column(primary_key=True)
    house_rules: Mapped[str] = mapped_column(default="")
    next_issue: Mapped[int | None]
    """The number that the editor has given the next issue. It counts until an issue has had it."""
