"""The builds and removals that a power sent ahead, as orders for the Winter that has opened."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mailgm.parts.militarism.rules import conditions, forces, outcomes, winter
from mailgm.parts.militarism.rules.forces import ForceType, force_type
from mailgm.parts.militarism.rules.orders import StackOrder, StackRemove
from mailgm.parts.militarism.rules.supply import kept_by
from mailgm.rules.adjudication import Result
from mailgm.rules.board import Place
from mailgm.rules.conditions import Evidence, Journey
from mailgm.rules.orders import Order, Waive
from mailgm.rules.position import Unit


def needed(listed: Sequence[Order], evidence: Evidence) -> list[Order]:
    """The list is tried whole, since a plane may depend on the units after it. What fails is dropped."""
    variant, position, power = evidence.variant, evidence.position, evidence.power
    if not winter.duty(variant, position, power, ()):
        return []
    tracer = _Tracer(evidence)
    orders = [each for order in listed for each in (tracer.trace(order) if isinstance(order, StackRemove) else [order])]
    results = winter.Books(variant, position, power, orders).results
    kept = [_as_obeyed(result) for result in results if result.given and result.ok]
    deeds = [order for order in kept if not isinstance(order, Waive)]
    return kept if winter.duty(variant, position, power, deeds).builds else deeds


def _as_obeyed(result: Result) -> Order:
    order, reason = result.order, result.reason
    if isinstance(order, StackOrder) and isinstance(reason, outcomes.InPart):
        return replace(order, units=forces.without(order.units, reason.left))
    return order


class _Tracer:
    """Finds the units that began the turn in a space, or failing that stand there. It finds none twice."""

    def __init__(self, evidence: Evidence) -> None:
        own = (journey for journey in conditions.journeys(evidence) if journey.unit.power == evidence.power)
        self._journeys = sorted(own, key=lambda journey: journey.end != journey.unit.province)
        self._free = [half for unit in kept_by(evidence.power, evidence.position.units) for half in forces.halves(unit)]
        self._followed = Counter[tuple[Journey, ForceType]]()

    def trace(self, order: StackRemove) -> Iterator[StackRemove]:
        by_space = defaultdict(list)
        for unit in filter(None, map(self._find, order.units)):
            by_space[unit.province].append(unit)
        return (StackRemove(tuple(units)) for units in by_space.values())

    def _find(self, named: Unit) -> Unit | None:
        began = [
            journey
            for journey in self._journeys
            if journey.unit.province == named.province
            and force_type(named) in map(force_type, (journey.unit, *forces.halves(journey.unit)))
        ]
        for journey in began:
            unfollowed = self._followed[journey, force_type(named)] < began.count(journey)
            if unfollowed and journey.end and (unit := self._claim(named, journey.end)):
                self._followed[journey, force_type(named)] += 1
                return unit
        return None if began else self._claim(named, named.province)

    def _claim(self, named: Unit, space: str) -> Unit | None:
        there = [unit for unit in self._free if unit.province == space]
        there.sort(key=lambda unit: unit.coast != named.coast)
        halves = [next((unit for unit in there if unit.kind is half.kind), None) for half in forces.halves(named)]
        if len(found := list(filter(None, halves))) < len(halves):
            return None
        for half in found:
            self._free.remove(half)
        return forces.make(named.power, force_type(named), Place(space, found[0].coast))
