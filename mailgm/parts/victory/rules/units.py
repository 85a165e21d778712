"""Winning by having enough units on the board after an adjustment."""

from mailgm.parts.victory.rules.centres import count_by_side, sole_leader
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.part import Part
from mailgm.rules.position import Ending
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("won-by-units")
class WonByUnits(Ending):
    """The winner has enough units on the board."""

    units: int


class UnitVictory(Part):
    """Gives the game to the power that has `units` units. A tie for the lead wins nothing."""

    name = "unit-victory"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.needed = settings.get("units", int)
        centers = len(variant.board.centers)
        if not 1 <= self.needed <= centers:
            raise settings.error("units", f"must be from 1 to {centers}, the number of centres")

    def ending(self, played: Adjudication) -> Ending | None:
        """Look for a winner after the builds and removals."""
        if played.phase.kind is not PhaseKind.ADJUSTMENTS:
            return None
        owners = [unit.power for unit in played.position.units if unit.power in self.variant.played_powers]
        counts = count_by_side(self.variant, played.position, owners)
        winner = sole_leader(counts, self.needed)
        if winner is None:
            return None
        return WonByUnits(winner, counts[winner])
