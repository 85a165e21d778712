"""One letter while it is being obeyed: who wrote it, which game it speaks of, and its answer so far."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from mailgm.club.commands.authenticate import Proof
from mailgm.club.context import Transaction
from mailgm.language.orders.read import Reading
from mailgm.language.phases import phases_named
from mailgm.reports.times import write_moment
from mailgm.rules.calendar import Phase
from mailgm.rules.records import record
from mailgm.rules.sheet import OrderSheet
from mailgm.store.games import Game, Seat
from mailgm.store.mail import Enclosure
from mailgm.store.people import Person, Role

NO_SEAT = "NOBODY"
"""The power of a decoy who makes believe that he doesn't play."""

_MAY_BE_LATE = timedelta(days=1)


class RefusalError(Exception):
    """The command can't be obeyed. It must be raised before anything has been changed."""


class NeedsYesError(Exception):
    """The rest of the letter waits for the sender's YES. It must be raised before anything has been changed."""


@record("circumstances")
class IntendedPhase:
    """What the letter's headers say about the phase that it was written for."""

    subject: str = ""
    """Empty when it only repeats the subject of an earlier mail."""
    answers: tuple[int, int] | None = None
    """The game and turn of the judge's mail that it replies to."""


@dataclass
class Account:
    """What the letter's orders for one seat came to."""

    game: Game
    seat: Seat
    turn: int
    shadow: bool
    by_gm: bool = False
    readings: list[Reading] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    said: list[str] = field(default_factory=list)
    """The answers to the commands that the GM gave as this power."""


@dataclass
class Sitting:
    transaction: Transaction
    person: Person
    proof: Proof
    letter_id: int
    arrived: datetime
    circumstances: IntendedPhase
    selected: Game | None
    confirmed: bool = False
    """The sender has said YES to this letter."""
    turns: dict[str, int] = field(default_factory=dict)
    """For a released letter, the turn that each game was in when it was held."""
    became: str | None = None
    decoy: Seat | None = None
    """A make-believe seat that is never stored, in an anonymous game."""
    names_phase: bool = False
    """A heading has named the game's present phase."""
    lost: str | None = None
    """Why the lines that follow belong to no game or power, after a GAME or BECOME that failed."""
    role: Role | None = None
    """The role in which the last command was given, for the receipt's key."""
    fresh: set[int] = field(default_factory=set)
    """The games whose present phase this very letter opened."""
    entered: set[tuple[int, Role]] = field(default_factory=set)
    """The games that this letter created or joined, for which its sender can have had no key."""
    line: str = ""
    """The command being obeyed, as a refusal will quote it."""
    press_sent: int = 0
    winners: tuple[str, ...] = ()
    """Those whom the GM has named in a game judged by hand."""
    edits: dict[int, list[str]] = field(default_factory=dict)
    """What the GM has changed in each game's position, for one notice to tell."""
    paragraphs: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    accounts: dict[tuple[int, Seat, int], Account] = field(default_factory=dict)
    enclosures: list[Enclosure] = field(default_factory=list)

    def say(self, *paragraphs: str) -> None:
        self.paragraphs += filter(None, paragraphs)

    def when(self, moment: datetime) -> str:
        return write_moment(moment, self.transaction.zone(self.person))

    def select(self, game: Game) -> None:
        if game is not self.selected:
            self.names_phase, self.role, self.decoy = False, None, None
        self.selected, self.became, self.lost = game, None, None

    def pose_as(self, power: str) -> None:
        self.decoy = Seat(power=power, sheet=OrderSheet(), misses=0, used_grace=False, waits=False)

    def choose(self, name: str | None) -> Game:
        """The game that a command names, or else the letter's. Anyone may ask about any game."""
        if name is None:
            return self.game
        if game := self.transaction.game_named(name):
            return game
        raise RefusalError(f"There is no game called {name}. LIST shows the games.")

    @property
    def game(self) -> Game:
        if self.lost:
            raise RefusalError(self.lost)
        if self.selected is None:
            names = ", ".join(game.name for game in self.transaction.games_of(self.person)[:20])
            yours = f"Yours are: {names}." if names else "LIST shows the games."
            raise RefusalError(f"Which game is this for? Send it again with a first line of GAME and the name. {yours}")
        return self.selected

    def own_seat(self) -> Seat | None:
        """The seat whose orders the letter deals with: the sender's, one that they shadow, or one they speak for."""
        game = self.game
        if self.became:
            return game.seat(self.became)
        if self.decoy:
            return None if self.decoy.power == NO_SEAT else self.decoy
        return game.seat_of(self.person) or game.shadowed_by(self.person)

    @property
    def seat(self) -> Seat:
        """The seat that the letter speaks for. A standby doesn't speak for one yet."""
        game, seat = self.game, self.own_seat()
        if seat is None or seat.standby is self.person:
            hint = " To write for a power, put BECOME and its name first." if self.is_gm(game) else ""
            raise RefusalError(f"You don't play in {game.name}.{hint}")
        if not self.became:
            self.act_as(game, Role.PLAYER)
        return seat

    def is_gm(self, game: Game) -> bool:
        return self.person in self.transaction.gamemasters(game)

    def act_as(self, game: Game, role: Role) -> None:
        if (game.id, role) not in self.entered and not self.proof.covers(game.id, role):
            raise NeedsYesError("It came to a reply address that is for another game, or another role in this one.")
        self.role = role

    def approach(self, game: Game | None) -> None:
        """Coming to a game from outside takes a key for that game, or one that is for no game."""
        if not (self.proof.covers(None, None) or (game and self.proof.covers(game.id, None))):
            self.confirm("It came to a reply address that is for another game.")

    def confirm(self, why: str) -> None:
        if not self.confirmed:
            raise NeedsYesError(why)

    def check_phase_open(self, game: Game) -> None:
        """Refuse what arrived before the phase that is now open."""
        if game.id in self.fresh:
            return
        held_in = self.turns.get(game.name, game.turn)
        too_early = game.turn > 1 and game.opened and self.arrived < game.opened
        # Whatever a wrong clock says, a reply came after the mail that it answers.
        if (held_in and held_in != game.turn) or (too_early and self.circumstances.answers != (game.id, game.turn)):
            raise RefusalError(f"It was written for a phase that has since run. The game is now in {game.phase_title}.")

    def check_not_late(self, game: Game, names_phase: bool) -> None:
        """A letter that follows hard on a run may have been meant for the phase before."""
        self.check_phase_open(game)
        if names_phase or self.names_phase or game.id in self.fresh:
            return
        current = game.position.phase
        named = self._phases_in_subject(game)
        if named and max(named) < current:
            title = game.variant.calendar.title(max(named))
            raise RefusalError(
                f"Your subject says {title}, which has already run. The game is now in {game.phase_title}."
            )
        recent = game.last_run is not None and self.arrived < game.last_run + _MAY_BE_LATE
        if recent and not named and self.circumstances.answers != (game.id, game.turn):
            self.confirm(
                f"It came soon after the last turn of {game.name} was run, so it may have been meant for that one. "
                f"Say YES only if it is for {game.phase_title}."
            )

    def _phases_in_subject(self, game: Game) -> tuple[Phase, ...]:
        subject = self.circumstances.subject.lower().replace(game.name, " ")
        return phases_named(subject, game.variant, game.position.phase) if subject.strip() else ()

    def account(self, seat: Seat) -> Account:
        """The receipt will show the seat's orders on file."""
        game, shadow = self.game, seat.standby is self.person
        return self.accounts.setdefault((game.id, seat, game.turn), Account(game, seat, game.turn, shadow))
