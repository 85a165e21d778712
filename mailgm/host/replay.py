"""Playing a game again from its log, and comparing that with what is stored."""

from dataclasses import dataclass, fields

from sqlalchemy import select
from sqlalchemy.orm import Session

from mailgm.club.games.compute import play_with
from mailgm.club.games.history import Step
from mailgm.parts import is_by_hand, load_variant
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.position import Position
from mailgm.rules.records import decode, encode
from mailgm.rules.variant import Variant
from mailgm.store.games import Game
from mailgm.store.log import LogEntry, Topic

_TOPICS_THAT_CHANGE_THE_POSITION = (Topic.START, Topic.STEP, Topic.EDIT, Topic.ROLLBACK)


@dataclass
class ReplayResult:
    """Holds how many phases of a game were played again, and each way in which they differ from its log."""

    phases: int
    faults: list[str]


def replay(session: Session, game_id: int) -> ReplayResult:
    """Play every phase in a game's log again, even those that were rolled back, and compare.

    After a difference it goes on from what is stored, so as to find the next one too.
    """
    follower = _LogFollower()
    faults = []
    where = "The game"
    try:
        game = session.get_one(Game, game_id)
        if is_by_hand(game.variant):
            return ReplayResult(phases=0, faults=[])
        for entry_id, phase in _entries_to_follow(session, game_id):
            where = f"Log entry {entry_id}, {phase}"
            fault = follower.follow(game, session.get_one(LogEntry, entry_id))
            if fault:
                faults.append(f"{where}: {fault}.")
        where = "The current position"
        fault = follower.compare_with_current(game)
        if fault:
            faults.append(f"{where}: {fault}.")
    except Exception as error:  # Damaged data can fail in any way, and that is worth reporting too.
        faults.append(f"{where}: it can't be read or played ({type(error).__name__}).")
    return ReplayResult(follower.phases_played, faults)


def _entries_to_follow(session: Session, game_id: int) -> list[tuple[int, str | None]]:
    """List the entries by number and phase. Their data is loaded one at a time, so that damage can be placed."""
    entries = select(LogEntry.id, LogEntry.phase).where(
        LogEntry.game_id == game_id, LogEntry.topic.in_(_TOPICS_THAT_CHANGE_THE_POSITION)
    )
    return [(entry_id, phase) for entry_id, phase in session.execute(entries.order_by(LogEntry.id))]


class _LogFollower:
    """Keeps track of the position that a game's log has reached."""

    def __init__(self) -> None:
        self.phases_played = 0
        self._position: Position | None = None
        self._position_before: dict[int, Position] = {}
        """The position before each phase, by its entry's number, for a rollback to return to."""
        self._variant_by_rulebook: dict[str, Variant] = {}

    def follow(self, game: Game, entry: LogEntry) -> str | None:
        """Move on by one entry, and say what is wrong with it, if anything."""
        if entry.topic is Topic.STEP:
            return self._play_again(game, entry.id, entry.data)
        if entry.topic is Topic.START:
            self._position = entry.data
        elif entry.topic is Topic.EDIT:
            self._position = entry.data.position
        elif entry.undoes in self._position_before:
            self._position = self._position_before[entry.undoes]
        else:
            return "it rolls back a phase that isn't in the log"
        return None

    def compare_with_current(self, game: Game) -> str | None:
        """Say how the game's current position differs from the one that the log ends in, if it does."""
        if self._position is None:
            return "the log doesn't say how the game began" if game.turn else None
        differing = _differing_fields(self._position, game.position)
        if differing:
            return f"it is not where the log ends, in its {differing}"
        return None

    def _play_again(self, game: Game, entry_id: int, step: Step) -> str | None:
        reached = self._position
        self._position = step.played.position
        self._position_before[entry_id] = step.before
        self.phases_played += 1
        if reached is None:
            return "no start of the game comes before it"
        differing = _differing_fields(reached, step.before)
        if differing:
            return f"it doesn't begin where the log had got to, in its {differing}"

        played, _ = play_with(self._variant(game, step.rulebook), reached, step.sheets, step.overrides)
        as_if_stored = decode(encode(played))
        differing = _differing_fields(as_if_stored, step.played)
        if differing:
            return f"its orders now give another outcome, in its {differing}"
        return None

    def _variant(self, game: Game, rulebook: str) -> Variant:
        """Get the game's variant under the rulebook that a phase was played by, which the GM may since have changed."""
        if rulebook == game.variant.rulebook.name:
            return game.variant
        if rulebook not in self._variant_by_rulebook:
            self._variant_by_rulebook[rulebook] = load_variant({**game.variant.data, "rulebook": rulebook})
        return self._variant_by_rulebook[rulebook]


def _differing_fields(ours: Position | Adjudication, stored: object) -> str:
    names = [field.name for field in fields(ours)]
    return " and ".join(name for name in names if getattr(ours, name) != getattr(stored, name))
