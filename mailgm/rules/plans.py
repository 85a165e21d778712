"""Turning a power's plans into orders when their phase opens."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mailgm.rules import play
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic.landings import Disembark
from mailgm.rules.conditions import Evidence, Mention
from mailgm.rules.orders import Adjustment, Disband, Order, Remove, Retreat, UnitOrder, Waive
from mailgm.rules.position import NOBODY, Position, Unit, UnitKind
from mailgm.rules.sheet import Alternatives, OrderSheet, Step
from mailgm.rules.variant import Variant


@dataclass(frozen=True)
class Followed:
    sheet: OrderSheet
    covered: bool
    """The power has nothing to order in this phase, or its orders say what to do."""


def follow(
    variant: Variant, power: str, sheet: OrderSheet, position: Position, recent: Sequence[Adjudication]
) -> Followed:
    """The sheet for a phase that has just opened. The position and the adjudications are the power's own view."""
    orders: tuple[Order, ...] = ()
    if steps := [step for plan in sheet.plans if plan.phase == position.phase for step in plan.steps]:
        evidence = Evidence(variant, power, position, recent)
        wishes = list(_chosen(steps, evidence))
        listed = [order for wish in wishes for order in wish.orders if isinstance(order, Adjustment)]
        others = [wish for wish in wishes if not isinstance(wish.orders[0], Adjustment)]
        orders, foreseen = tuple(_granted(others, evidence)), position
        for part in variant.parts:
            foreseen = part.foresee(foreseen, power, orders)
        orders += tuple(_adjustments(listed, Evidence(variant, power, foreseen, recent)))
    to_come = tuple(plan for plan in sheet.plans if plan.phase > position.phase)
    return Followed(OrderSheet(orders, to_come), not variant.resolver.duty(position, power, orders))


def with_units(order: Order, change: Callable[[Unit], Unit]) -> Order:
    """The order with each unit that it names changed."""
    fields: Any = order
    units = {name: change(value) for name, value in vars(order).items() if isinstance(value, Unit)}
    changed: Order = replace(fields, **units)
    return changed


def _chosen(steps: Iterable[Step], evidence: Evidence) -> Iterator[Alternatives]:
    for step in steps:
        if isinstance(step, Alternatives):
            yield step
        elif taken := next((b for b in step.branches if b.condition is None or b.condition.holds(evidence)), None):
            yield from _chosen(taken.steps, evidence)


def _granted(wishes: Sequence[Alternatives], evidence: Evidence) -> Iterator[Order]:
    """Orders that turn out not to apply are dropped, since the results would publish them, unless they are secret."""
    latest: dict[object, Alternatives] = {}
    for number, wish in enumerate(wishes):
        key = number if wish.orders[0].shares_slot else wish.orders[0].slot
        if key not in latest or not latest[key].orders[0].implies(wish.orders[0]):
            latest[key] = wish
    for wish in latest.values():
        orders = [order for each in wish.orders if (order := _bound(each, evidence))]
        legal = [order for order in orders if play.check(evidence.variant, evidence.position, order) is None]
        stands = evidence.position.phase.kind is PhaseKind.MOVES or wish.orders[0].secret
        yield from (legal or (orders if stands else []))[:1]


def _bound(order: Order, evidence: Evidence) -> Order | None:
    """The order with the units that are really there, or None if the power has none to give it to."""
    position = evidence.position
    present = [*(each.unit for each in position.dislodged if each.unit.power == evidence.power), *position.units]

    def actual(named: Unit) -> Unit:
        there = [unit for unit in present if unit.province == named.province]
        there += [unit.cargo for unit in there if unit.cargo]
        best = min(there, key=lambda unit: (unit.power != named.power, unit.kind != named.kind), default=None)
        return best or replace(named, power=NOBODY)

    if position.phase.kind is not PhaseKind.MOVES and not isinstance(order, Retreat | Disband):
        order = with_units(order, lambda named: _traced(named, evidence) or named)
    bound = with_units(order, actual)
    return None if isinstance(bound, UnitOrder) and bound.power != evidence.power else bound


def _adjustments(listed: Sequence[Order], evidence: Evidence) -> list[Order]:
    """Those that are legal and needed, in order of preference. A last WAIVE gives up every build that is left."""
    resolver, position, power = evidence.variant.resolver, evidence.position, evidence.power
    if (chosen := resolver.needed(listed, evidence)) is not None:
        return chosen
    duty = resolver.duty(position, power)
    builds = [order for order in listed if not isinstance(order, Remove)]
    waived = builds[-1:] * len(position.centers) if builds and isinstance(builds[-1], Waive) else []
    orders: list[Order] = []
    for wanted in (*listed, *waived):
        order = _removal(wanted, evidence) if isinstance(wanted, Remove) else wanted
        if order is None or not duty or play.check(evidence.variant, position, order):
            continue
        left = resolver.duty(position, power, [*orders, order])
        # With more centres than empty homes, a waived build leaves the duty as it was.
        if left != duty or (isinstance(order, Waive) and duty.builds):
            orders.append(order)
            duty = left
    return orders


def _removal(order: Remove, evidence: Evidence) -> Remove | None:
    unit = _traced(order.unit, evidence)
    return replace(order, unit=unit) if unit else None


def _traced(named: Unit, evidence: Evidence) -> Unit | None:
    """The power's unit that began the turn there, or failing that stands there, as it now is."""
    journey = evidence.journey(Mention(named.province, evidence.power))
    if journey is None or journey.end is None:
        return None
    landed = journey.result and journey.result.ok and isinstance(journey.result.order, Disembark)
    stayed = landed and named.kind is UnitKind.FLEET
    unit = evidence.standing(Mention(named.province if stayed else journey.end, evidence.power))
    return unit.cargo if unit and unit.cargo and named.kind is UnitKind.ARMY else unit
