"""What goes in a game's log, and reading back the part of it that no rollback has undone."""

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
from mailgm.store.games import Game
from mailgm.store.log import Column, Entry, GameCopy, Topic
from mailgm.store.mail import Enclosure

_BATCH = 500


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


@record("step")
class Step:
    """One phase. `play(variant, before, orders, overrides)` gives `played` again."""

    before: Position
    played: Adjudication
    sheets: Mapping[str, OrderSheet]
    """The orders that were used, by power."""
    seats: Mapping[str, Attendee]
    rulebook: str
    overrides: tuple[Override, ...] = ()

    @property
    def eventful(self) -> bool:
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


@record("edit")
class Edit:
    what: str
    position: Position


def write(transaction: Transaction, game: Game, topic: Topic, data: object, undoes: int | None = None) -> Entry:
    phase = data.played.phase if isinstance(data, Step) else game.position.phase
    entry = Entry(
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


def add_news(transaction: Transaction, game: Game, text: str, column: Column = Column.NEWS, heading: str = "") -> None:
    """For printing with the next results."""
    transaction.session.add(
        GameCopy(game_id=game.id, column=column, written=transaction.now, heading=heading, text=text)
    )


def index(session: Session, game: Game, *topics: Topic) -> list[tuple[int, str]]:
    """The number and phase of each entry in force, oldest first, without reading any entry's data."""
    wanted = Entry.game_id == game.id, Entry.topic.in_((*topics, Topic.ROLLBACK))
    rows = session.execute(
        select(Entry.id, Entry.phase, Entry.topic, Entry.undoes).where(*wanted).order_by(Entry.id.desc())
    )
    kept, undone_from = [], None
    for number, phase, topic, undoes in rows:
        if topic in topics and (undone_from is None or number < undone_from or topic in (Topic.SEAT, Topic.ROLLBACK)):
            kept.append((number, phase))
        if undoes is not None:
            undone_from = min(undoes, undone_from or undoes)
    return kept[::-1]


def load(session: Session, numbers: Sequence[int]) -> list[Entry]:
    batches = (numbers[start : start + _BATCH] for start in range(0, len(numbers), _BATCH))
    return [
        e for batch in batches for e in session.scalars(select(Entry).where(Entry.id.in_(batch)).order_by(Entry.id))
    ]


def entries(session: Session, game: Game, *topics: Topic) -> list[Entry]:
    return load(session, [number for number, _ in index(session, game, *topics)])


def steps(session: Session, game: Game) -> list[Step]:
    return [entry.data for entry in entries(session, game, Topic.STEP)]


def last_turn(session: Session, game: Game) -> list[Entry]:
    """The steps from the last season of moves onward."""
    calendar, numbers = game.variant.calendar, []
    for number, code in reversed(index(session, game, Topic.STEP)):
        numbers.append(number)
        if (phase := calendar.find(code)) and phase.kind is PhaseKind.MOVES:
            break
    return load(session, numbers)


def opening(session: Session, game: Game) -> Position:
    started = entries(session, game, Topic.START)
    position: Position = started[0].data if started else game.position
    return position
