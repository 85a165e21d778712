"""The ledger, which is only ever added to, people's memberships, and how each player did in each game."""

from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from sqlalchemy import BigInteger, Dialect, ForeignKey, TypeDecorator
from sqlalchemy.orm import Mapped, mapped_column

from mailgm.store.base import Base


class Money(TypeDecorator[Decimal]):
    """Stores an amount as whole hundredths, since SQLite would keep a decimal as a float."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: Decimal | None, dialect: Dialect) -> int | None:
        """Turn an amount into hundredths. One that would have to be rounded is refused."""
        if value is None:
            return None
        if not isinstance(value, Decimal) or value * 100 % 1:
            raise ValueError("a stored amount is a Decimal, in whole hundredths")
        return int(value * 100)

    def process_result_value(self, value: int | None, dialect: Dialect) -> Decimal | None:
        """Turn hundredths back into an amount."""
        if value is None:
            return None
        return Decimal(value).scaleb(-2)


class LedgerItem(StrEnum):
    """Says what a line of the ledger is for."""

    CREDIT = "credit"
    ISSUES = "issues"
    FIRST_GAME = "first game"
    GAME = "game"
    DEPOSIT = "deposit"
    REFUND = "refund"
    FORFEIT = "forfeit"


class LedgerLine(Base):
    """Records one line of a person's account. A mistake is put right by another line."""

    __tablename__ = "ledger"

    id: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"), index=True)
    at: Mapped[datetime]
    item: Mapped[LedgerItem]
    amount: Mapped[Decimal] = mapped_column(Money)
    """What it adds to the balance. A charge is negative."""
    note: Mapped[str]
    game_id: Mapped[int | None] = mapped_column(ForeignKey("games.id"), index=True)
    seating_id: Mapped[int | None] = mapped_column(ForeignKey("log.id"))
    """For a fee or a deposit, the entry that gave the person their seat."""
    issue: Mapped[int | None]
    copies: Mapped[int] = mapped_column(default=0)
    """What it adds to the issues that are paid for and still to come."""
    until: Mapped[datetime | None]
    """The end of the year that it pays for."""


class Affiliation(Base):
    """Records the class of membership that sets a person's game fees."""

    __tablename__ = "affiliations"

    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"), primary_key=True)
    name: Mapped[str]


class Fate(StrEnum):
    """Says how a game turned out for one player."""

    PLAYING = "playing"
    WON = "won"
    DREW = "drew"
    SURVIVED = "survived"
    ELIMINATED = "eliminated"
    QUIT = "quit"
    """Resigned, or was dropped."""
    NO_RESULT = "no result"
    """The GM took the seat away, or ended the game."""


class PlayerResult(Base):
    """Records how one person did in one game. It is worked out from the log, so ratings needn't read every game."""

    __tablename__ = "showings"

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"), primary_key=True)
    variant_id: Mapped[str]
    variant_name: Mapped[str]
    secret: Mapped[bool]
    """The game is anonymous, and isn't over."""
    fate: Mapped[Fate]
    sharers: Mapped[int]
    """How many powers shared the game's result."""
    moves: Mapped[int]
    missed: Mapped[int]
    through: Mapped[int]
    """The last entry of the log that `moves` and `missed` take in."""
