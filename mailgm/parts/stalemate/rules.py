"""Ending the game in a draw after some years in which no centre has changed hands."""

from collections.abc import Mapping, Sequence
from typing import Any

from mailgm.rules.adjudication import Adjudication, CentreTaken, Event
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.part import Part
from mailgm.rules.position import Draw, Ending, Position
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("stillness")
class Stillness:
    """Counts the years in a row that have ended with no centre changing hands."""

    years: int = 0
    taken_this_year: bool = False
    """A centre has changed hands in this year, and another season of captures is still to come."""


@record("still-year")
class StillYear(Event):
    """Another year has passed with no centre changing hands, and `to_go` more would end the game."""

    to_go: int


@record("drawn-by-stalemate")
class DrawnByStalemate(Draw):
    """The survivors draw, because no centre has changed hands for so many years."""

    years: int


class StalemateDraw(Part):
    """Draws the game among the survivors once no centre has changed hands for `years` years in a row."""

    name = "stalemate-draw"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.years = settings.get("years", int, 3)
        if self.years < 1:
            raise settings.error("years", "must be at least 1")

    def stillness(self, position: Position) -> Stillness:
        """Give the count as it stands in this position."""
        return position.fact(self.name, Stillness) or Stillness()

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Count the year, once its last captures are made."""
        so_far = self.stillness(before)
        taken = so_far.taken_this_year or any(isinstance(event, CentreTaken) for event in played.events)
        position = played.position
        if not self._ends_the_year(before, played):
            if taken:
                return played.then(position.with_fact(self.name, Stillness(0, taken_this_year=True)))
            return played
        if taken:
            return played.then(position.with_fact(self.name, Stillness()))
        years = so_far.years + 1
        return played.then(position.with_fact(self.name, Stillness(years)), StillYear(self.years - years))

    def ending(self, played: Adjudication) -> Ending | None:
        """Draw the game when the last still year has been counted."""
        if not any(isinstance(event, StillYear) and event.to_go <= 0 for event in played.events):
            return None
        survivors = tuple(sorted(filter(played.position.survives, self.variant.played_powers)))
        return DrawnByStalemate(None, survivors, self.years)

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Read `still_years` and `taken_this_year`."""
        years = data.get("still_years")
        if years is None:
            years = 0
        if type(years) is not int or years < 0:
            raise ValueError("still_years must be a whole number, from 0 up")
        taken = data.get("taken_this_year") or False
        if not isinstance(taken, bool):
            raise ValueError("taken_this_year must be true or false")
        return position.with_fact(self.name, Stillness(years, taken))

    def write_json(self, position: Position) -> dict[str, Any]:
        """Write `still_years`, and `taken_this_year` where it is true."""
        stillness = self.stillness(position)
        written: dict[str, Any] = {"still_years": stillness.years}
        if stillness.taken_this_year:
            written["taken_this_year"] = True
        return written

    def _ends_the_year(self, before: Position, played: Adjudication) -> bool:
        """Say whether this phase made the last captures of its year."""
        calendar = self.variant.calendar
        if not calendar.season(played.phase).captures or played.position.dislodged:
            return False
        if played.phase.kind is PhaseKind.RETREATS and not before.dislodged:
            return False  # With no retreat to wait for, the captures were made after the moves.
        later = calendar.seasons[played.phase.season + 1 :]
        return not any(season.captures and season.kind is not PhaseKind.RETREATS for season in later)
