"""Winning by having enough units on the board after an adjustment."""

from collections import Counter

from mailgm.parts.victory.rules.centres import sole_leader
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.part import Part
from mailgm.rules.position import Ending
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("won-by-units")
class WonByUnits(Ending):
    units: int


class UnitVictory(Part):
    """`units` is the number that wins. A tie for the lead wins nothing."""

    name = "unit-victory"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.needed, centers = settings.get("units", int), len(variant.board.centers)
        if not 1 <= self.needed <= centers:
            raise settings.error("units", f"must be from 1 to {centers}, the number of centres")

    def ending(self, played: Adjudication) -> Ending | None:
        counts = Counter(unit.power for unit in played.position.units if unit.power in self.variant.played_powers)
        leader = sole_leader(counts, self.needed)
        return WonByUnits(*leader) if leader and played.phase.kind is PhaseKind.ADJUSTMENTS else None
