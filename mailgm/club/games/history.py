"""What goes in a game's log, and reading it back.

The log is only ever added to. A rollback is one more entry, which names the first entry that it undoes. An entry that
no rollback has undone is "in force", and those are the ones that this module reads back.
"""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from sqlalchemy import select
from sqlalchemy.orm import Session

from mailgm.club.context import Transaction
from mailgm.reports.results import Section
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Override
from mailgm.rules.position import Position
from mailgm.rules.records import record
from mailgm.rules.sheet import OrderSheet
from mailgm.store.games import Arrangements, Game
from mailgm.store.log import CopyKind, GameCopy, LogEntry, Topic
from mailgm.store.mail import Enclosure

_BATCH = 500
"""How many entries one query asks for, since a database limits a query's parameters."""
_NEVER_UNDONE = (Topic.SEAT, Topic.ROLLBACK)
"""A resignation, or the GM's change of a player, outlasts a rollback. A drop for missed moves does not."""


@record("attendee")
class Attendee:
    """A seat as it was when a phase was played, which is what a rollback restores."""

    player: int | None
    standby: int | None = None
    misses: int = 0
    sheet: OrderSheet | None = None
    shadow: OrderSheet | None = None
    missed: bool = False
    late: bool = False
    automatic: bool = False
    standing: bool = False
    """The player sent nothing, and `sheet` has their standing orders."""
    arrangements: Arrangements | None = None
    """None for the retreats and builds that follow the moves in one run, which leave them as they are."""
    filed: OrderSheet | None = None
    """What the player had on file, if standing orders or a proxy have made `sheet` differ from it."""

    @property
    def by_proxy(self) -> bool:
        """Say whether the player gave another power the proxy of some units."""
        return bool(self.arrangements and self.arrangements.proxies)

    @property
    def own_sheet(self) -> OrderSheet:
        """Give the orders that the player sent."""
        if self.filed is not None:
            return self.filed
        return self.sheet or OrderSheet()


@record("step")
class Step:
    """One phase that has been played. `play(variant, before, orders, overrides)` gives `played` again."""

    before: Position
    played: Adjudication
    sheets: Mapping[str, OrderSheet]
    """The orders that were used, by power."""
    seats: Mapping[str, Attendee]
    rulebook: str
    overrides: tuple[Override, ...] = ()

    @property
    def eventful(self) -> bool:
        """Say whether the phase is worth listing. Retreats or builds in which nothing happened are not."""
        return self.played.phase.kind is PhaseKind.MOVES or bool(self.played.results or self.played.events)


@record("report")
class Report:
    """The public part of a results mail."""

    title: str
    sections: tuple[Section, ...]
    steps: tuple[int, ...] = ()
    """The log entries of the phases that it reports."""
    picture: Enclosure | None = None
    """The GM's own, in a game judged by hand."""


class SeatChange(StrEnum):
    """Why a seat changed hands.

    The values are stored in `Seating.why`, and fees and ratings depend on them, so none may change without a migration.
    Those that are announced finish the sentence "The player of France has ...".
    """

    STARTED = "started"
    DROPPED = "dropped"
    DROPPED_FROM_ZINE = "been dropped from the zine"
    LEFT = "left"
    RESIGNED = "resigned"
    REPLACED = "been replaced by the GM"
    REMOVED = "been removed by the GM"


@record("seating")
class Seating:
    """A seat being given to a person, or to no one. `why` is the value of a `SeatChange`."""

    power: str
    person: int | None
    why: str
    automatic: bool = False
    """It goes to the automatic player."""


@record("edit")
class Edit:
    """A change that the GM made to the position by hand."""

    what: str
    position: Position


def write(transaction: Transaction, game: Game, topic: Topic, data: object, undoes: int | None = None) -> LogEntry:
    """Add an entry to the game's log. For a rollback, `undoes` is the number of the first entry that it undoes."""
    phase = data.played.phase if isinstance(data, Step) else game.position.phase
    entry = LogEntry(
        game_id=game.id,
        at=transaction.now,
        topic=topic,
        phase=game.variant.calendar.code(phase),
        data=data,
        undoes=undoes,
    )
    transaction.session.add(entry)
    if topic is not Topic.OVERRIDE:
        transaction.mark_changed(game)
    return entry


def add_news(
    transaction: Transaction, game: Game, text: str, column: CopyKind = CopyKind.NEWS, heading: str = ""
) -> None:
    """Keep an item for printing with the game's next results."""
    item = GameCopy(game_id=game.id, column=column, written=transaction.now, heading=heading, text=text)
    transaction.session.add(item)


def index(session: Session, game: Game, *topics: Topic) -> list[tuple[int, str]]:
    """Return the number and phase of each entry in force on these topics, oldest first, without reading its data."""
    newest_first = (
        select(LogEntry.id, LogEntry.phase, LogEntry.topic, LogEntry.undoes)
        .where(LogEntry.game_id == game.id, LogEntry.topic.in_((*topics, Topic.ROLLBACK)))
        .order_by(LogEntry.id.desc())
    )
    in_force = []
    undone_from: int | None = None  # The earliest entry that any later rollback undoes.
    for number, phase, topic, undoes in session.execute(newest_first):
        is_undone = undone_from is not None and number >= undone_from and topic not in _NEVER_UNDONE
        if topic in topics and not is_undone:
            in_force.append((number, phase))
        if undoes is not None:
            undone_from = min(undoes, undone_from or undoes)
    return in_force[::-1]


def numbers_in_force(session: Session, game: Game, *topics: Topic) -> list[int]:
    """Return the numbers of the entries in force on these topics, oldest first."""
    return [number for number, _ in index(session, game, *topics)]


def load(session: Session, numbers: Sequence[int]) -> list[LogEntry]:
    """Read the entries that have these numbers."""
    loaded: list[LogEntry] = []
    for start in range(0, len(numbers), _BATCH):
        batch = numbers[start : start + _BATCH]
        loaded += session.scalars(select(LogEntry).where(LogEntry.id.in_(batch)).order_by(LogEntry.id))
    return loaded


def entries(session: Session, game: Game, *topics: Topic) -> list[LogEntry]:
    """Read the entries in force on these topics, oldest first."""
    return load(session, numbers_in_force(session, game, *topics))


def steps(session: Session, game: Game) -> list[Step]:
    """Read every played phase that is in force, oldest first."""
    return [entry.data for entry in entries(session, game, Topic.STEP)]


def edits_since_last_phase(session: Session, game: Game) -> list[str]:
    """Read the sentences that say how the GM has changed the position since a phase was last played."""
    last_step = max(numbers_in_force(session, game, Topic.STEP), default=0)
    numbers = [number for number in numbers_in_force(session, game, Topic.EDIT) if number > last_step]
    return [entry.data.what for entry in load(session, numbers)]


def last_turn(session: Session, game: Game) -> list[LogEntry]:
    """Read the steps from the last season of moves onward."""
    numbers = []
    for number, code in reversed(index(session, game, Topic.STEP)):
        numbers.append(number)
        phase = game.variant.calendar.find(code)
        if phase and phase.kind is PhaseKind.MOVES:
            break
    return load(session, numbers)


def opening(session: Session, game: Game) -> Position:
    """Return the position that the game started from, or will start from."""
    started = entries(session, game, Topic.START)
    if not started:
        return game.position
    position: Position = started[0].data
    return position
