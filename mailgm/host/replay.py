"""Playing a game again from its log, and comparing that with what is stored."""

from dataclasses import dataclass, field, fields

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
from mailgm.store.log import Entry, Topic

_REPLAYED = (Topic.START, Topic.STEP, Topic.EDIT, Topic.ROLLBACK)


@dataclass
class Replay:
    """Phases that were rolled back are played too. After a fault it goes on from what is stored, to find the next."""

    phases: int = 0
    faults: list[str] = field(default_factory=list)
    _position: Position | None = None
    _before: dict[int, Position] = field(default_factory=dict)
    _rulebooks: dict[str, Variant] = field(default_factory=dict)

    def follow(self, game: Game, entry: Entry) -> str | None:
        """What is wrong with the entry, if anything."""
        if entry.topic is Topic.STEP:
            return self._play(game, entry.id, entry.data)
        if entry.topic is Topic.ROLLBACK:
            if entry.undoes not in self._before:
                return "it rolls back a phase that isn't in the log"
            self._position = self._before[entry.undoes]
        else:
            self._position = entry.data if entry.topic is Topic.START else entry.data.position
        return None

    def finish(self, game: Game) -> str | None:
        if self._position is None:
            return "the log doesn't say how the game began" if game.turn else None
        differing = _differences(self._position, game.position)
        return differing and f"it is not where the log ends, in its {differing}"

    def _play(self, game: Game, number: int, step: Step) -> str | None:
        reached, self._position, self._before[number] = self._position, step.played.position, step.before
        self.phases += 1
        if reached is None:
            return "no start of the game comes before it"
        if differing := _differences(reached, step.before):
            return f"it doesn't begin where the log had got to, in its {differing}"
        played, _ = play_with(self._variant(game, step.rulebook), reached, step.sheets, step.overrides)
        differing = _differences(decode(encode(played)), step.played)
        return differing and f"its orders now give another outcome, in its {differing}"

    def _variant(self, game: Game, rulebook: str) -> Variant:
        if rulebook == game.variant.rulebook.name:
            return game.variant
        if rulebook not in self._rulebooks:
            self._rulebooks[rulebook] = load_variant({**game.variant.data, "rulebook": rulebook})
        return self._rulebooks[rulebook]


def replay(session: Session, game_id: int) -> Replay:
    """Damaged data can fail in any way, and that is a finding too."""
    replayed, place = Replay(), "The game"
    index = select(Entry.id, Entry.phase).where(Entry.game_id == game_id, Entry.topic.in_(_REPLAYED))
    try:
        game = session.get_one(Game, game_id)
        if is_by_hand(game.variant):
            return replayed
        for number, phase in session.execute(index.order_by(Entry.id)).all():
            place = f"Log entry {number}, {phase}"
            if fault := replayed.follow(game, session.get_one(Entry, number)):
                replayed.faults.append(f"{place}: {fault}.")
        place = "The current position"
        if fault := replayed.finish(game):
            replayed.faults.append(f"{place}: {fault}.")
    except Exception as error:
        replayed.faults.append(f"{place}: it can't be read or played ({type(error).__name__}).")
    return replayed


def _differences(ours: Position | Adjudication, stored: object) -> str | None:
    names = (each.name for each in fields(ours))
    return " and ".join(name for name in names if getattr(ours, name) != getattr(stored, name)) or None
