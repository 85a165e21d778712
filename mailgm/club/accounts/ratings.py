"""Each player's results and reliability. An anonymous game counts for nothing until it is over."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from mailgm.club.accounts.tenures import is_secret, spells
from mailgm.club.context import Transaction
from mailgm.club.games import history
from mailgm.club.games.history import Step
from mailgm.rules.calendar import PhaseKind
from mailgm.store.accounts import Fate, Showing
from mailgm.store.games import Game
from mailgm.store.log import Entry, Topic
from mailgm.store.people import FORGOTTEN, Person

HOW = (
    "A win is worth one point, and a draw shares the point. Reliability is the share of seasons of moves for which "
    "a player sent orders. An anonymous game counts once it is over."
)
COLUMNS = ("Points", "Finished", "Won", "Drew", "Survived", "Eliminated", "Quit", "Reliability")
_RESULTS = (Fate.WON, Fate.DREW, Fate.SURVIVED, Fate.ELIMINATED, Fate.QUIT)
_NO_NAME = "(no name given)"


@dataclass
class Rating:
    person: int
    name: str
    points: Fraction = Fraction(0)
    fates: Counter[Fate] = field(default_factory=Counter)
    moves: int = 0
    missed: int = 0

    @property
    def finished(self) -> int:
        return sum(self.fates[fate] for fate in _RESULTS)

    @property
    def cells(self) -> tuple[str, ...]:
        """Under COLUMNS. Reliability is rounded down, so that only a clean record shows 100%."""
        hundredths, sent = int(self.points * 100 + Fraction(1, 2)), self.moves - self.missed
        return (
            f"{hundredths // 100}.{hundredths % 100:02}",
            str(self.finished),
            *(str(self.fates[fate]) for fate in _RESULTS),
            f"{100 * sent // self.moves}% of {self.moves}" if self.moves else "no moves yet",
        )


@dataclass(frozen=True)
class RatingTable:
    variant_id: str | None
    """None for all games together."""
    title: str
    ratings: list[Rating]


def tables(session: Session) -> list[RatingTable]:
    """All games first, and then each variant that has been played. The best player is first in each."""
    remembered = ~Person.address.endswith(FORGOTTEN)
    shown = select(Showing, Person.name).join(Person).where(~Showing.secret, remembered).order_by(Showing.game_id)
    rows = [(showing, name) for showing, name in session.execute(shown)]
    by_variant: dict[str, list[tuple[Showing, str]]] = {}
    for row in rows:
        by_variant.setdefault(row[0].variant_id, []).append(row)
    variants = [RatingTable(code, own[-1][0].variant_name, _ranked(own)) for code, own in sorted(by_variant.items())]
    return [RatingTable(None, "All games", _ranked(rows)), *variants] if rows else []


def _ranked(rows: Iterable[tuple[Showing, str]]) -> list[Rating]:
    ratings: dict[int, Rating] = {}
    for showing, name in rows:
        rating = ratings.setdefault(showing.person_id, Rating(showing.person_id, name or _NO_NAME))
        rating.fates[showing.fate] += 1
        rating.moves += showing.moves
        rating.missed += showing.missed
        if showing.fate in (Fate.WON, Fate.DREW):
            rating.points += Fraction(1, showing.sharers)
    return sorted(
        ratings.values(),
        key=lambda each: (
            -each.points,
            Fraction(each.missed, each.moves or 1),
            -each.moves,
            each.name == _NO_NAME,
            each.name.casefold(),
        ),
    )


def update_showings(transaction: Transaction, game: Game) -> None:
    """Only the phases since the last count are read, unless there has been a rollback."""
    session = transaction.session
    showings = {each.person_id: each for each in session.scalars(select(Showing).where(Showing.game_id == game.id))}
    through = max((each.through for each in showings.values()), default=0)
    if any(number > through for number, _ in history.index(session, game, Topic.ROLLBACK)):
        through = 0
    fresh = history.load(
        session, [number for number, _ in history.index(session, game, Topic.STEP) if number > through]
    )
    moves, missed = _attendance(entry.data for entry in fresh)
    last = session.scalars(select(func.max(Entry.id)).where(Entry.game_id == game.id)).one()
    for person, fate in {spell.person: spell.fate for spell in spells(session, game)}.items():
        showing = showings.pop(person, None) or Showing(game_id=game.id, person_id=person, moves=0, missed=0)
        showing.moves = moves[person] + (showing.moves if through else 0)
        showing.missed = missed[person] + (showing.missed if through else 0)
        showing.fate, showing.sharers = fate, len(game.outcome.powers) if game.outcome else 0
        showing.variant_id, showing.variant_name = game.variant.id, game.variant.name
        showing.secret, showing.through = is_secret(game), last
        session.add(showing)
    for undone in showings.values():
        session.delete(undone)


def _attendance(steps: Iterable[Step]) -> tuple[Counter[int], Counter[int]]:
    """For each person, the seasons of moves that they had to order, and those that they missed."""
    seats = [
        (seat.player, seat.missed)
        for step in steps
        if step.played.phase.kind is PhaseKind.MOVES
        for power, seat in step.seats.items()
        if seat.player and (seat.missed or step.before.units_of(power))
    ]
    return Counter(player for player, _ in seats), Counter(player for player, missed in seats if missed)
