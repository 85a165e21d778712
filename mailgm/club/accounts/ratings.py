"""Each player's results and reliability. An anonymous game counts for nothing until it is over.

A `PlayerResult` is the stored summary of how one person did in one game. The ratings are added up from those, so that
they never have to read the games' logs.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from mailgm.club.accounts.tenures import tenures
from mailgm.club.context import Transaction
from mailgm.club.games import history
from mailgm.club.games.history import Step
from mailgm.rules import sides
from mailgm.rules.calendar import PhaseKind
from mailgm.store.accounts import Fate, PlayerResult
from mailgm.store.games import Game
from mailgm.store.log import LogEntry, Topic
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
    """One person's row in a table of ratings."""

    person: int
    name: str
    points: Fraction = Fraction(0)
    fates: Counter[Fate] = field(default_factory=Counter)
    moves: int = 0
    missed: int = 0

    @property
    def finished(self) -> int:
        """Count the games in which the person has a result."""
        return sum(self.fates[fate] for fate in _RESULTS)

    @property
    def cells(self) -> tuple[str, ...]:
        """Write the figures that go under `COLUMNS`."""
        hundredths = int(self.points * 100 + Fraction(1, 2))
        points = f"{hundredths // 100}.{hundredths % 100:02}"
        results = [str(self.fates[fate]) for fate in _RESULTS]
        return (points, str(self.finished), *results, self._reliability())

    def _reliability(self) -> str:
        if not self.moves:
            return "no moves yet"
        # It is rounded down, so that only a clean record shows 100%.
        percent = 100 * (self.moves - self.missed) // self.moves
        return f"{percent}% of {self.moves}"


@dataclass(frozen=True)
class RatingTable:
    """The ratings for one variant, or for all games, with the best player first."""

    variant_id: str | None
    """None for all games together."""
    title: str
    ratings: list[Rating]


def tables(session: Session) -> list[RatingTable]:
    """Return the table for all games, and then one for each variant that has been played."""
    is_forgotten = Person.address.endswith(FORGOTTEN)
    public = (
        select(PlayerResult, Person.name)
        .join(Person)
        .where(~PlayerResult.secret, ~is_forgotten)
        .order_by(PlayerResult.game_id)
    )
    rows = [(showing, name) for showing, name in session.execute(public)]
    if not rows:
        return []
    by_variant: dict[str, list[tuple[PlayerResult, str]]] = {}
    for showing, name in rows:
        by_variant.setdefault(showing.variant_id, []).append((showing, name))
    found = [RatingTable(None, "All games", _ranked(rows))]
    for variant_id in sorted(by_variant):
        latest, _ = by_variant[variant_id][-1]
        found.append(RatingTable(variant_id, latest.variant_name, _ranked(by_variant[variant_id])))
    return found


def _ranked(rows: Iterable[tuple[PlayerResult, str]]) -> list[Rating]:
    ratings: dict[int, Rating] = {}
    for showing, name in rows:
        rating = ratings.setdefault(showing.person_id, Rating(showing.person_id, name or _NO_NAME))
        rating.fates[showing.fate] += 1
        rating.moves += showing.moves
        rating.missed += showing.missed
        if showing.fate in (Fate.WON, Fate.DREW):
            rating.points += Fraction(1, showing.sharers)
    return sorted(ratings.values(), key=_best_first)


def _best_first(rating: Rating) -> tuple[Fraction, Fraction, int, bool, str]:
    share_missed = Fraction(rating.missed, rating.moves or 1)
    return -rating.points, share_missed, -rating.moves, rating.name == _NO_NAME, rating.name.casefold()


def update_showings(transaction: Transaction, game: Game) -> None:
    """Bring each player's showing in this game up to date with its log.

    Only the phases since the last count are read, unless there has been a rollback since.
    """
    session = transaction.session
    stored = session.scalars(select(PlayerResult).where(PlayerResult.game_id == game.id))
    showings = {showing.person_id: showing for showing in stored}
    counted_through = max((showing.through for showing in showings.values()), default=0)
    if any(number > counted_through for number in history.numbers_in_force(session, game, Topic.ROLLBACK)):
        counted_through = 0
    uncounted = [number for number in history.numbers_in_force(session, game, Topic.STEP) if number > counted_through]
    moves, missed = _count_moves(game, (entry.data for entry in history.load(session, uncounted)))
    last_entry = session.scalars(select(func.max(LogEntry.id)).where(LogEntry.game_id == game.id)).one()

    # Someone who has had more than one tenure is judged by the last.
    fates = {tenure.person: tenure.fate for tenure in tenures(session, game)}
    for person_id, fate in fates.items():
        showing = showings.pop(person_id, None) or PlayerResult(game_id=game.id, person_id=person_id, moves=0, missed=0)
        if not counted_through:
            showing.moves = 0
            showing.missed = 0
        showing.moves += moves[person_id]
        showing.missed += missed[person_id]
        showing.fate = fate
        showing.sharers = len(game.outcome.powers) if game.outcome else 0
        showing.variant_id = game.variant.id
        showing.variant_name = game.variant.name
        showing.secret = game.seats_are_secret
        showing.through = last_entry
        session.add(showing)
    # What is left belongs to people whose seating a rollback has undone.
    for showing in showings.values():
        session.delete(showing)


def _count_moves(game: Game, steps: Iterable[Step]) -> tuple[Counter[int], Counter[int]]:
    """Count, for each person, the seasons of moves that they had to order, and those that they missed."""
    moves: Counter[int] = Counter()
    missed: Counter[int] = Counter()
    for step in steps:
        if step.played.phase.kind is not PhaseKind.MOVES:
            continue
        for power, seat in step.seats.items():
            if seat.player is None:
                continue
            side = game.variant.side_of(power, step.before)
            has_units = any(step.before.units_of(each) for each in side)
            # A game judged by hand has no units, and asks for a letter of orders instead.
            if seat.missed or has_units or sides.duty(game.variant, step.before, power):
                moves[seat.player] += 1
            if seat.missed:
                missed[seat.player] += 1
    return moves, missed
