"""What the judge has offered to do, if the person who wrote to it will say that it is what they meant."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from mailgm.rules.records import record
from mailgm.rules.sheet import OrderSheet
from mailgm.store.base import Base
from mailgm.store.columns import Recorded
from mailgm.store.people import Person


class OfferState(StrEnum):
    """Says how an offer has been answered. One that was never answered stays open here, even after it has lapsed."""

    OPEN = "open"
    TAKEN = "taken"
    DECLINED = "declined"


class Voice(StrEnum):
    """Says in whose name the letter that drew an offer was speaking."""

    OWN = "own"
    SHADOW = "shadow"
    BECOME = "become"
    DECOY = "decoy"


@record("offer-orders")
class OrdersOption:
    """Describes a change to the orders on file that an answer can choose."""

    sheet: OrderSheet
    """What it files."""
    drops: OrderSheet
    """What it takes off the file."""


@record("offer-items")
class ItemsOption:
    """Describes a command, or a whole letter's items, that an answer can choose to have obeyed."""

    text: str
    items: tuple[Any, ...]
    game: str | None = None
    """The game that the items are about, if it isn't the offer's."""


Option = OrdersOption | ItemsOption


@record("offer-terms")
class Terms:
    """Holds an offer's question and its options, of which an answer may choose one."""

    options: tuple[Option, ...]
    quote: str = ""
    """The words that are asked about."""
    message: str = ""
    intended_phase: Any = None
    """What the letter's headers said about its phase."""
    decoy_sheet: OrderSheet | None = None
    """The made-up orders that a decoy's receipt showed, from which the receipt for the answer must go on."""


class Offer(Base):
    """Records one question to one person. It is as secret as their orders."""

    __tablename__ = "offers"
    __table_args__ = (Index(None, "game_id", "turn"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"))
    letter_id: Mapped[int] = mapped_column(ForeignKey("letters.id"))
    arrived: Mapped[datetime]
    """When that letter arrived. What is taken counts from then."""
    game_id: Mapped[int | None] = mapped_column(ForeignKey("games.id"))
    turn: Mapped[int | None]
    power: Mapped[str | None]
    voice: Mapped[Voice]
    state: Mapped[OfferState] = mapped_column(default=OfferState.OPEN)
    terms: Mapped[Terms] = mapped_column(Recorded)
    overtaken: Mapped[tuple[str, ...]] = mapped_column(Recorded, default=())
    """The slots that later letters have ordered, which the offer may no longer touch."""

    person: Mapped[Person] = relationship()
