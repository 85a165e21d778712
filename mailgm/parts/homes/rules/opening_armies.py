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
    """Builds an army for each opening build that a power doesn't order."""

    name = "opening-armies"

    def applies(self, position: Position) -> bool:
        """Say whether the phase to be played is the opening builds."""
        return position.phase == self.variant.calendar.first and position.phase.kind is PhaseKind.ADJUSTMENTS

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Add the armies that weren't ordered, and report each as a build by default."""
        if not self.applies(before):
            return played
        armies = []
        for power in self.variant.played_powers:
            armies += self._default_armies(played, power)
        results = [Result(Build(army), reasons.ByDefault(), given=False) for army in armies]
        position = replace(played.position, units=(*played.position.units, *armies))
        return replace(played, position=position, results=(*played.results, *results))

    def _default_armies(self, played: Adjudication, power: str) -> list[Unit]:
        """Fill the power's empty homes, by the alphabet. A waived build stays waived."""
        position = played.position
        owned = position.centers_of(power)
        waived = sum(result.ok and result.order == Waive(power) for result in played.results)
        due = max(len(owned) - len(position.forces_of(power)) - waived, 0)
        homes = position.homes.get(power, ())
        empty_homes = [code for code in owned if code in homes and code not in position.occupant]
        empty_homes.sort(key=self.variant.board.name)
        return [Unit(power, UnitKind.ARMY, code) for code in empty_homes[:due]]
