"""Winning by having enough units on the board after an adjustment."""

from collections import Counter

from mailgm.parts.victory.rules.centres import count_by_side, leaders
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.part import Part
from mailgm.rules.position import Draw, Ending, Position
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("won-by-units")
class WonByUnits(Ending):
    """The winner has enough units on the board."""

    units: int


def count_units(variant: Variant, position: Position, with_armies_aboard: bool) -> Counter[str]:
    """Count the units of each side that is played."""
    units = list(position.units)
    if with_armies_aboard:
        units += [unit.cargo for unit in position.units if unit.cargo]
    owners = [unit.power for unit in units if unit.power in variant.played_powers]
    return count_by_side(variant, position, owners)


class UnitVictory(Part):
    """Gives the game to the power that has enough units. A tie for the lead wins nothing, but may draw.

    The setting `units` is a number, or "majority" for more than half of those that the played powers have.
    """

    name = "unit-victory"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.needed = _read_needed(settings, len(variant.board.centers))
        """None stands for a majority."""
        self.counts_aboard = settings.get("count_aboard", bool, False)
        self.tie_draws = settings.get("tie_draws", bool, False)

    def ending(self, played: Adjudication) -> Ending | None:
        """Look for a winner after the builds and removals."""
        if played.phase.kind is not PhaseKind.ADJUSTMENTS:
            return None
        counts = count_units(self.variant, played.position, self.counts_aboard)
        best = leaders(counts)
        needed = self.needed or counts.total() // 2 + 1
        if not best or counts[best[0]] < needed:
            return None
        if len(best) == 1:
            return WonByUnits(best[0], counts[best[0]])
        if self.tie_draws:
            return Draw(None, best)
        return None


def _read_needed(settings: Table, centers: int) -> int | None:
    if settings.data.get("units") == "majority":
        settings.get("units", str)
        return None
    needed = settings.get("units", int)
    if not 1 <= needed <= centers:
        raise settings.error("units", f'must be from 1 to {centers}, the number of centres, or "majority"')
    return needed
