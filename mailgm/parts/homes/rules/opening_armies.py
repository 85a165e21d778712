"""A game that opens with builds, in which a build that isn't ordered is an army."""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Build, Order, Waive
from mailgm.rules.part import Part
from mailgm.rules.position import Position, Unit, UnitKind


class OpeningArmies(Part):
    name = "opening-armies"

    def applies(self, position: Position) -> bool:
        return position.phase == self.variant.calendar.first and position.phase.kind is PhaseKind.ADJUSTMENTS

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        if not self.applies(before):
            return played
        armies = [army for power in self.variant.played_powers for army in self._armies(played, power)]
        results = (Result(Build(army), reasons.ByDefault(), given=False) for army in armies)
        position = replace(played.position, units=(*played.position.units, *armies))
        return replace(played, position=position, results=(*played.results, *results))

    def _armies(self, played: Adjudication, power: str) -> list[Unit]:
        """A waived build stays waived, and the armies go to the empty homes by the alphabet."""
        position, owned = played.position, played.position.centers_of(power)
        waived = sum(result.ok and result.order == Waive(power) for result in played.results)
        due = len(owned) - len(position.forces_of(power)) - waived
        empty = [code for code in owned if code in position.homes.get(power, ()) and code not in position.occupant]
        return [Unit(power, UnitKind.ARMY, code) for code in sorted(empty, key=self.variant.board.name)[: max(due, 0)]]
