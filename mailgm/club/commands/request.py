"""A letter that is being obeyed: who wrote it and when, and the little that changes from one line to the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from mailgm.club.commands.authenticate import Proof
from mailgm.club.commands.refusal import NeedsYesError, RefusalError
from mailgm.club.commands.spec import CommandSpec
from mailgm.club.context import Transaction
from mailgm.reports.times import write_moment
from mailgm.rules.records import record
from mailgm.rules.sheet import OrderSheet
from mailgm.store.games import Game, Seat
from mailgm.store.people import Person, Role

NO_SEAT = "NOBODY"
"""The power of a decoy who pretends not to play."""

_GAMES_SUGGESTED = 20


@record("circumstances")
class IntendedPhase:
    """What the letter's headers say about the phase that it was written for."""

    subject: str = ""
    """This is empty when it only repeats the subject of an earlier mail."""
    answers: tuple[int, int] | None = None
    """The game and turn of the judge's mail that it replies to."""


@dataclass
class Selection:
    """The game and power that the letter's next line is about. GAME, BECOME and DECOY change it."""

    game: Game | None
    became: str | None = None
    """The power that the GM is writing as."""
    decoy: Seat | None = None
    """A make-believe seat that is never stored, in an anonymous game."""
    failure: str | None = None
    """Why the lines that follow belong to no game or power, after a GAME or BECOME that failed."""
    names_phase: bool = False
    """A heading among the orders has named the game's present phase."""
    role: Role | None = None
    """The role in which the last command was given. The receipt carries the key for that role."""

    def select(self, game: Game) -> None:
        """Make the following lines the sender's own, about this game."""
        if game is not self.game:
            self.names_phase = False
            self.role = None
            self.decoy = None
        self.game = game
        self.became = None
        self.failure = None

    def pose_as(self, power: str) -> None:
        """Answer the following lines as if the sender played this power."""
        self.decoy = Seat(power=power, sheet=OrderSheet(), misses=0, used_grace=False, waits=False)


@dataclass
class Progress:
    """What the letter's earlier lines have done, where its later lines need to know."""

    positions_refused: set[int] = field(default_factory=set)
    """The games for which it gave a POSITION that was refused, and which it therefore can't start."""
    phases_opened: set[int] = field(default_factory=set)
    """The games whose present phase this very letter opened, so that it can't be late for them."""
    roles_taken: set[tuple[int, Role]] = field(default_factory=set)
    """The games that this letter created or joined, for which its sender can have had no key."""
    asked_about_subject: bool = False
    """The receipt has a question or an error that accounts for the letter's subject."""
    press_sent: int = 0
    has_filed_copy: bool = False
    """An editorial or an article has taken the pictures that none of the letter's pieces names."""
    winners: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """Those whom the GM has named, in each game that is judged by hand."""
    edits: dict[int, list[str]] = field(default_factory=dict)
    """What the GM has changed in each game's position, for one notice to tell."""


@dataclass(frozen=True)
class Request:
    """Who is asking, with what proof, and when. Only `selection` and `progress` change as the letter is obeyed."""

    transaction: Transaction
    commands: Mapping[str, CommandSpec]
    """The table of commands, for those such as HELP that speak of the others."""
    person: Person
    proof: Proof
    letter_id: int
    arrived: datetime
    intended_phase: IntendedPhase
    confirmed: bool
    """The letter was held, and its sender has said YES to it."""
    turns_when_held: Mapping[str, int]
    """For a confirmed letter, the turn that each of its games was in when it was held."""
    selection: Selection
    offers_only: bool = False
    """The letter is written to someone else, so its orders are offered and not filed."""
    progress: Progress = field(default_factory=Progress)
    line: str = ""
    """The line of the command being obeyed. Each command gets a copy of the request with its own line."""

    def zone(self) -> str:
        """Return the sender's time zone."""
        return self.transaction.zone(self.person)

    def local_time(self, moment: datetime) -> str:
        """Write a time in the sender's zone."""
        return write_moment(moment, self.zone())

    def require_game(self, name: str | None = None) -> Game:
        """Return the game of that name, or with no name the selected game. Refuse if there is none."""
        if name is not None:
            game = self.transaction.game_named(name)
            if game is None:
                raise RefusalError(f"There is no game called {name}. LIST shows the games.")
            return game
        if self.selection.failure:
            raise RefusalError(self.selection.failure)
        if self.selection.game is None:
            raise RefusalError(self._which_game())
        return self.selection.game

    def _which_game(self) -> str:
        question = "Which game is this for? Send it again with a first line of GAME and the name."
        games = self.transaction.games_of(self.person)[:_GAMES_SUGGESTED]
        if not games:
            return f"{question} LIST shows the games."
        names = ", ".join(game.name for game in games)
        return f"{question} Yours are: {names}."

    def seat_in(self, game: Game) -> Seat | None:
        """Find the seat whose orders the letter deals with, in the selected game.

        It is the one named by BECOME or DECOY, or else the one that the sender plays or shadows as a standby. This
        grants nothing: a command that acts for the seat calls `permissions.require_seat`.
        """
        if self.selection.became:
            return game.seat(self.selection.became)
        decoy = self.selection.decoy
        if decoy is None:
            return game.seat_of(self.person) or game.shadowed_by(self.person)
        if decoy.power == NO_SEAT:
            return None
        return decoy

    def require_yes(self, why: str) -> None:
        """Hold the rest of the letter for this reason, unless its sender has already said YES to it."""
        if not self.confirmed:
            raise NeedsYesError(why)
