"""A game that stops after a set phase, and goes to whoever then leads."""

from enum import StrEnum

from mailgm.parts.victory.rules.centres import count_by_side, leaders
from mailgm.parts.victory.rules.units import count_units
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.part import Part
from mailgm.rules.position import Draw, Ending
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


class Measure(StrEnum):
    """Says what is counted at the end."""

    UNITS = "units"
    CENTERS = "centers"


@record("won-at-last-turn")
class WonAtLastTurn(Ending):
    """The winner had the most when play stopped."""

    count: int
    measure: Measure


@record("drawn-at-last-turn")
class DrawnAtLastTurn(Draw):
    """These powers had the most, and as many as each other, when play stopped."""

    count: int
    measure: Measure


class LastTurn(Part):
    """Ends the game after `phase` and any retreats from it. The leader wins, and those tied for the lead draw."""

    name = "last-turn"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        name = settings.get("phase", str)
        phase = variant.calendar.find(name)
        if phase is None or phase < variant.calendar.first:
            example = variant.calendar.title(variant.calendar.first)
            raise settings.error("phase", f"must be a phase of the game with its year, such as {example!r}")
        self.phase = phase
        self.measure = settings.choice("count", Measure, Measure.CENTERS)

    def ending(self, played: Adjudication) -> Ending | None:
        """Count up, once the last phase is over."""
        position = played.position
        awaits_retreats = played.phase.kind is PhaseKind.MOVES and position.dislodged
        if played.phase < self.phase or awaits_retreats:
            return None
        if self.measure is Measure.UNITS:
            counts = count_units(self.variant, position, with_armies_aboard=True)
        else:
            owners = [power for power in position.centers.values() if power in self.variant.played_powers]
            counts = count_by_side(self.variant, position, owners)
        best = leaders(counts)
        if not best:
            return Ending(None)
        if len(best) == 1:
            return WonAtLastTurn(best[0], counts[best[0]], self.measure)
        return DrawnAtLastTurn(None, best, counts[best[0]], self.measure)
