"""Games, their seats, and the people round them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import field
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, false
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from mailgm.parts import is_by_hand, load_variant
from mailgm.rules import sides
from mailgm.rules.orders import Override
from mailgm.rules.position import Position
from mailgm.rules.records import record
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.variant import Variant
from mailgm.store.base import Base
from mailgm.store.columns import Recorded, versioned_json
from mailgm.store.people import Person
from mailgm.store.settings import Disorder, Settings

_MOST_VARIANTS_KEPT = 64
_variants_by_digest: dict[str, Variant] = {}
"""A variant is slow to build and large, so all the games that have the same data share one."""


class Ruleset(Base):
    """Keeps a copy of a variant's data, so that no edited file or upgrade changes a game's board."""

    __tablename__ = "rulesets"

    digest: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[str] = mapped_column(deferred=True)

    @property
    def variant(self) -> Variant:
        """Give the variant that the data describes."""
        variant = _variants_by_digest.get(self.digest)
        if variant is None:
            variant = load_variant(json.loads(self.data)["value"])
            if len(_variants_by_digest) >= _MOST_VARIANTS_KEPT:
                _variants_by_digest.clear()
            _variants_by_digest[self.digest] = variant
        return variant


class GameState(StrEnum):
    """Says what stage a game has reached."""

    FORMING = "forming"
    RUNNING = "running"
    PAUSED = "paused"
    ENDED = "ended"
    """Over, and waiting for the players' statements."""
    CLOSED = "closed"


class TurnHold(StrEnum):
    """Says why a game's turn is held for its GM."""

    REVIEW = "review"
    ROLLBACK = "rollback"


class Verdict(StrEnum):
    """Says how a game ended."""

    WON = "won"
    DRAWN = "drawn"
    CONCEDED = "conceded"
    ABANDONED = "abandoned"


@record("outcome")
class Outcome:
    """Records how a game ended, and which powers share the result."""

    verdict: Verdict
    powers: tuple[str, ...] = ()
    because: str = ""
    """The GM's reason, if it was he who declared the result."""
    last_year: int | None = None
    """The game's last year, if it ended by reaching that."""
    by_the_rules: bool = False
    """It is a draw that came of an adjudication, and not of anyone's choice."""

    @property
    def can_be_protested(self) -> bool:
        """Say whether a mistake in a turn could have brought it about, so that it may yet be rolled back."""
        return self.verdict is Verdict.WON or self.by_the_rules


@record("motion")
class Motion:
    """Records a poll or a proposal, and the votes on it so far."""

    number: int = 0
    """What a vote calls it. A proposal has 0 until it is printed."""
    question: str = ""
    """A poll's question. A proposal has none."""
    powers: tuple[str, ...] = ()
    """Those among whom a proposal would end the game. With none, it is all that survive."""
    ballots: Mapping[str, bool] = field(default_factory=dict)

    @property
    def is_proposal(self) -> bool:
        """Say whether it would end the game, and isn't just the GM's question."""
        return not self.question


@record("earlier-sheet")
class EarlierSheet:
    """Records a seat's orders as they were before the last letter that changed them, for UNDO."""

    sheet: OrderSheet
    turn: int
    holder: int | None
    """The player or standby whose orders they were. No one who takes their place may bring them back."""


@record("standing-orders")
class StandingOrders:
    """Records what a player wants done whenever they send no orders."""

    text: str
    times_used: int = 0
    """For how many seasons of moves in a row they have been used."""


@record("arrangements")
class Arrangements:
    """Records what a player has arranged under the house rules, apart from the orders on file."""

    wants_separation: bool = False
    days_absent: int = 0
    standing_orders: StandingOrders | None = None
    proxies: Mapping[str, str] | None = None


@record("past")
class Past:
    """Records what happened in a game before it was moved onto this judge."""

    centres: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """Under the name of each year, oldest first, every power's number of centres at its end."""
    players: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each seat, those who held it before its first player here."""


class Seat(Base):
    """Records one power, or one side under its first power, in one game: who plays it, and their orders and votes."""

    __tablename__ = "seats"

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    power: Mapped[str] = mapped_column(primary_key=True)
    player_id: Mapped[int | None] = mapped_column(ForeignKey("people.id"), index=True)
    standby_id: Mapped[int | None] = mapped_column(ForeignKey("people.id"), index=True)
    """Who has been asked for shadow orders."""
    automatic: Mapped[bool] = mapped_column(default=False, server_default=false())
    """It has been given to the automatic player, and so has no person."""
    misses: Mapped[int] = mapped_column(default=0)
    sheet: Mapped[OrderSheet] = mapped_column(Recorded)
    shadow: Mapped[OrderSheet | None] = mapped_column(Recorded)
    stamps: Mapped[Mapping[str, tuple[int, int]] | None] = mapped_column(Recorded)
    """For each slot, the arrival (in microseconds) and number of the last letter that ordered it."""
    earlier_sheet: Mapped[EarlierSheet | None] = mapped_column(Recorded, deferred=True)
    earlier_shadow: Mapped[EarlierSheet | None] = mapped_column(Recorded, deferred=True)
    """Only UNDO needs these two, so they aren't loaded with the rest."""
    used_grace: Mapped[bool] = mapped_column(default=False)
    waits: Mapped[bool] = mapped_column(default=False)
    vote: Mapped[tuple[str, ...] | None] = mapped_column(Recorded)
    """The powers among which this player would end the game."""
    wants_separation: Mapped[bool] = mapped_column(default=False, server_default=false())
    days_absent: Mapped[int] = mapped_column(default=0, server_default="0")
    """How far this player's absences have put off the game's deadlines, in all."""
    standing_orders: Mapped[StandingOrders | None] = mapped_column(Recorded)
    proxies: Mapped[Mapping[str, str] | None] = mapped_column(Recorded)
    """For this season of moves, the power that may order the unit in each of these provinces."""

    player: Mapped[Person | None] = relationship(foreign_keys=[player_id], lazy="joined")
    standby: Mapped[Person | None] = relationship(foreign_keys=[standby_id])

    @property
    def is_free(self) -> bool:
        """Say whether the seat has been given neither to a person nor to the automatic player."""
        return self.player is None and not self.automatic

    @property
    def arrangements(self) -> Arrangements:
        """Give the columns of the house rules as one value, for the log or an export."""
        return Arrangements(self.wants_separation, self.days_absent, self.standing_orders, self.proxies)

    def arrange(self, arrangements: Arrangements) -> None:
        """Set all the columns of the house rules."""
        self.wants_separation = arrangements.wants_separation
        self.days_absent = arrangements.days_absent
        self.standing_orders = arrangements.standing_orders
        self.proxies = arrangements.proxies


class MemberKind(StrEnum):
    """Says what a member is to a game."""

    APPLICANT = "applicant"
    ENTRANT = "entrant"
    INVITED = "invited"
    OBSERVER = "observer"
    STANDBY = "standby"
    PLAYED = "played"
    """Holds a seat in the game, or once did."""
    SAW_SECRETS = "saw secrets"
    """Has been shown the game's secrets as its GM, and so can never play in it."""


class Member(Base):
    """Records a person's tie to a game. A standby with no game will stand by for any."""

    __tablename__ = "members"

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int | None] = mapped_column(ForeignKey("games.id"), index=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"), index=True)
    standing: Mapped[MemberKind]
    preferences: Mapped[tuple[str, ...]] = mapped_column(Recorded, default=())
    country: Mapped[str] = mapped_column(default="")
    """The name chosen for a country not yet dealt."""
    number: Mapped[int | None]
    """In an anonymous game, which of the opening notices is the real one."""

    person: Mapped[Person] = relationship(lazy="joined")


class Game(Base):
    """Records a game as it stands now. Its past is in the log."""

    __tablename__ = "games"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    """This is in lower case, and goes in commands and reply addresses."""
    typed_name: Mapped[str | None]
    """The name with its capitals, as the GM wrote it."""
    title: Mapped[str | None]
    earlier_history: Mapped[Past | None] = mapped_column(Recorded)
    created: Mapped[datetime]
    ruleset_digest: Mapped[str] = mapped_column(ForeignKey("rulesets.digest"))
    state: Mapped[GameState] = mapped_column(default=GameState.FORMING)
    practice: Mapped[bool] = mapped_column(default=False, server_default=false())
    """It is one person's private game against automatic players. `gm` is that person, who has no GM's rights."""
    seed: Mapped[str]
    gm_id: Mapped[int] = mapped_column(ForeignKey("people.id"), index=True)
    guest_id: Mapped[int | None] = mapped_column(ForeignKey("people.id"), index=True)
    settings: Mapped[Settings] = mapped_column(Recorded)
    position: Mapped[Position] = mapped_column(Recorded)
    overrides: Mapped[tuple[Override, ...]] = mapped_column(Recorded, default=())
    turn: Mapped[int] = mapped_column(default=0)
    """Goes up whenever a phase opens for orders, after a rollback too."""
    opened: Mapped[datetime | None]
    last_run: Mapped[datetime | None]
    deadline: Mapped[datetime | None]
    cycle: Mapped[datetime | None]
    """The last full deadline that has run, from which the next is counted."""
    follows_zine: Mapped[bool] = mapped_column(default=False, server_default=false())
    deadline_set: Mapped[datetime | None]
    deadline_count: Mapped[int] = mapped_column(default=0)
    """How many deadlines there have been, which numbers the calendar entries."""
    paused_with: Mapped[int | None]
    """The seconds that were left when the game was paused."""
    lock: Mapped[TurnHold | None]
    told: Mapped[tuple[str, ...]] = mapped_column(Recorded, default=())
    """The reminders and warnings already sent about this deadline."""
    wake: Mapped[datetime | None] = mapped_column(index=True)
    """When the judge must next look at the game."""
    motions: Mapped[tuple[Motion, ...]] = mapped_column(Recorded, default=())
    outcome: Mapped[Outcome | None] = mapped_column(Recorded)

    ruleset: Mapped[Ruleset] = relationship()
    gm: Mapped[Person] = relationship(foreign_keys=[gm_id])
    guest: Mapped[Person | None] = relationship(foreign_keys=[guest_id])
    seats: Mapped[list[Seat]] = relationship(order_by=Seat.power, cascade="all, delete-orphan")
    members: Mapped[list[Member]] = relationship(order_by=Member.id, cascade="all, delete-orphan")

    @property
    def variant(self) -> Variant:
        """Give the variant that the game's own copy of the data describes."""
        return _variants_by_digest.get(self.ruleset_digest) or self.ruleset.variant

    @property
    def label(self) -> str:
        """Give the name as it is printed, with its capitals."""
        return self.typed_name or self.name

    @property
    def heading(self) -> str:
        """Give the title with the name, as in "Dire Straits (1969A)", or else the name alone."""
        return f"{self.title} ({self.label})" if self.title else self.label

    @property
    def past(self) -> Past:
        """Give what happened before the game moved in, which is nothing if it began here."""
        return self.earlier_history or Past()

    def play_by(self, session: Session, data: Mapping[str, Any]) -> None:
        """Keep this copy of a variant's data as the game's own."""
        text = versioned_json(data)
        digest = hashlib.sha256(text.encode()).hexdigest()
        # A new game isn't complete until it has a ruleset, so the look-up must not write it out.
        with session.no_autoflush:
            self.ruleset = session.get(Ruleset, digest) or Ruleset(digest=digest, data=text)
        self.ruleset_digest = digest

    def seat(self, power: str) -> Seat:
        """Find a power's seat."""
        return next(seat for seat in self.seats if seat.power == power)

    def is_automatic(self, seat: Seat) -> bool:
        """Say whether the automatic player has the seat: because it was given it, or because it is abandoned."""
        if seat.player:
            return False
        return seat.automatic or (self.state is not GameState.FORMING and self.automates_disorder)

    @property
    def automates_disorder(self) -> bool:
        """Say whether the automatic player takes any power that loses its player."""
        return self.settings.disorder is Disorder.AUTO and not is_by_hand(self.variant)

    def note_secrets_shown(self, person: Person) -> None:
        """Record that a GM has seen what no player may know. Before the start there is nothing to see."""
        if self.turn and not self.member(person, MemberKind.SAW_SECRETS):
            self.members.append(Member(person=person, standing=MemberKind.SAW_SECRETS))

    @property
    def result_is_final(self) -> bool:
        """Say whether the game is over for good. A win can be rolled back until the final report."""
        if self.state is GameState.ENDED:
            return self.outcome is None or not self.outcome.can_be_protested
        return self.state is GameState.CLOSED

    @property
    def seats_are_secret(self) -> bool:
        """Say whether it is still a secret who sits where, and so who has left or lost."""
        return self.settings.anonymous and bool(self.turn) and not self.result_is_final

    def seat_of(self, person: Person) -> Seat | None:
        """Find the seat that a person plays, if any."""
        return next((seat for seat in self.seats if seat.player is person), None)

    def shadowed_by(self, person: Person) -> Seat | None:
        """Find the seat for which a person has been asked to stand by, if any."""
        return next((seat for seat in self.seats if seat.standby is person), None)

    def member(self, person: Person, *standings: MemberKind) -> Member | None:
        """Find a person's membership of the game, if it has one of these standings."""
        for member in self.members:
            if member.person is person and member.standing in standings:
                return member
        return None

    def people(self, *standings: MemberKind) -> list[Person]:
        """List the members who have one of these standings."""
        return [member.person for member in self.members if member.standing in standings]

    @property
    def players(self) -> list[Person]:
        """List those who hold a seat now."""
        return [seat.player for seat in self.seats if seat.player]

    @property
    def in_play(self) -> bool:
        """Tell whether the game has started and is not over."""
        return self.state in (GameState.RUNNING, GameState.PAUSED)

    @property
    def phase_title(self) -> str:
        """Name the current phase, as in "Spring 1901"."""
        return self.variant.calendar.title(self.position.phase)

    def power_name(self, power: str) -> str:
        """Name a power as a seat in the game: with the rest of its side, where a person plays several."""
        return self.variant.side_name(self.side_of(power))

    def country_name(self, power: str) -> str:
        """Name one power alone, as the owner of a unit or a centre."""
        return self.variant.powers[power].name

    def side_of(self, power: str) -> tuple[str, ...]:
        """Give the powers that this one's player has now. The first is the one that their seat is known by."""
        return self.variant.side_of(power, self.position)

    def survives(self, power: str) -> bool:
        """Say whether this power, or any other of its side, is still in the game."""
        return sides.survives(self.variant, self.position, power)
