"""The builds and removals that a power sent ahead, as orders for the Winter that has opened."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from mailgm.parts.militarism.rules import conditions, forces, outcomes, winter
from mailgm.parts.militarism.rules.forces import ForceType, force_type
from mailgm.parts.militarism.rules.orders import StackOrder, StackRemove
from mailgm.parts.militarism.rules.supply import paid_for_by
from mailgm.rules.adjudication import Result
from mailgm.rules.board import Place
from mailgm.rules.conditions import Evidence, Journey
from mailgm.rules.orders import Order, Waive
from mailgm.rules.position import Unit


def needed(listed: Sequence[Order], evidence: Evidence) -> list[Order]:
    """Pick from a power's list the orders that work in this Winter.

    The list is tried whole, since the right to build a plane may depend on the units after it.
    """
    variant, position, power = evidence.variant, evidence.position, evidence.power
    if not winter.duty(variant, position, power, ()):
        return []
    finder = _UnitFinder(evidence)
    orders: list[Order] = []
    for order in listed:
        if isinstance(order, StackRemove):
            orders += finder.follow(order)
        else:
            orders.append(order)

    results = winter.PowerAdjustment(variant, position, power, orders).results
    obeyed = [_as_obeyed(result) for result in results if result.given and result.ok]
    without_waivers = [order for order in obeyed if not isinstance(order, Waive)]
    if winter.duty(variant, position, power, without_waivers).builds:
        return obeyed
    return without_waivers


def _as_obeyed(result: Result) -> Order:
    order, reason = result.order, result.reason
    if isinstance(order, StackOrder) and isinstance(reason, outcomes.InPart):
        return replace(order, units=forces.without(order.units, reason.left))
    return order


class _UnitFinder:
    """Finds the units that began the turn in a space, or failing that stand there. It finds none twice."""

    def __init__(self, evidence: Evidence) -> None:
        own = [journey for journey in conditions.journeys(evidence) if journey.unit.power == evidence.power]
        # Of a stack that split, the units that stayed are removed first.
        self._journeys = sorted(own, key=lambda journey: journey.end != journey.unit.province)
        self._unclaimed = forces.all_halves(paid_for_by(evidence.power, evidence.position.units))
        self._times_followed: Counter[tuple[Journey, ForceType]] = Counter()

    def follow(self, order: StackRemove) -> list[StackRemove]:
        """Rewrite a removal as one for each space in which its units now stand."""
        found = [self._find(named) for named in order.units]
        by_space = forces.by_space(unit for unit in found if unit)
        return [StackRemove(tuple(units)) for units in by_space.values()]

    def _find(self, named: Unit) -> Unit | None:
        began_there = [journey for journey in self._journeys if _began_as(journey, named)]
        if not began_there:
            return self._claim(named, named.province)
        for journey in began_there:
            # Units that are alike and did the same have equal journeys, so those are counted.
            key = journey, force_type(named)
            if journey.end and self._times_followed[key] < began_there.count(journey):
                unit = self._claim(named, journey.end)
                if unit:
                    self._times_followed[key] += 1
                    return unit
        return None

    def _claim(self, named: Unit, space: str) -> Unit | None:
        """Take a unit like the one named from those in the space. A C/T needs both its halves."""
        there = forces.in_space(space, self._unclaimed)
        there.sort(key=lambda unit: unit.coast != named.coast)
        found = []
        for half in forces.halves(named):
            alike = [unit for unit in there if unit.kind is half.kind]
            if not alike:
                return None
            found.append(alike[0])
        for half in found:
            self._unclaimed.remove(half)
        return forces.make(named.power, force_type(named), Place(space, found[0].coast))


def _began_as(journey: Journey, named: Unit) -> bool:
    """Say whether the journey is that of such a unit in that space, or of a C/T with such a half."""
    kinds = forces.force_types([journey.unit, *forces.halves(journey.unit)])
    return journey.unit.province == named.province and force_type(named) in kinds
