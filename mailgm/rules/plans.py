"""Turning a power's plans into orders when their phase opens."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mailgm.rules import play, sides
from mailgm.rules.adjudication import Adjudication, Duty
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic import muster
from mailgm.rules.classic.landings import Disembark
from mailgm.rules.conditions import Evidence, Mention
from mailgm.rules.orders import Adjustment, Build, Disband, Order, Remove, Retreat, UnitOrder, Waive
from mailgm.rules.position import NOBODY, Position, Unit, UnitKind
from mailgm.rules.sheet import Alternatives, OrderSheet, PlanStep
from mailgm.rules.variant import Variant


@dataclass(frozen=True)
class Followed:
    """A power's orders as a phase opens, once its plans have been followed."""

    sheet: OrderSheet
    covered: bool
    """The power has nothing to order in this phase, or its orders say what to do."""
    lost: tuple[Order, ...] = ()
    """The orders that were wanted and are dropped, because they have proved impossible."""


def follow(
    variant: Variant, power: str, sheet: OrderSheet, position: Position, recent: Sequence[Adjudication]
) -> Followed:
    """Make a side's sheet for a phase that has just opened. The position and the adjudications are its own view."""
    steps: list[PlanStep] = []
    for plan in sheet.plans:
        if plan.phase == position.phase:
            steps += plan.steps
    orders: tuple[Order, ...] = ()
    if steps:
        for each in variant.side_of(power, position):
            orders += _orders_from(steps, Evidence(variant, each, position, recent))
    to_come = tuple(plan for plan in sheet.plans if plan.phase > position.phase)
    duty = sides.duty(variant, position, power, orders)
    lost = _lost(steps, Evidence(variant, power, position, recent), duty)
    return Followed(OrderSheet(orders, to_come), covered=not duty, lost=lost)


def with_units(order: Order, change: Callable[[Unit], Unit]) -> Order:
    """Give the same order with each unit that it names changed."""
    fields: Any = order
    units = {name: change(value) for name, value in vars(order).items() if isinstance(value, Unit)}
    changed: Order = replace(fields, **units)
    return changed


def _orders_from(steps: Sequence[PlanStep], evidence: Evidence) -> tuple[Order, ...]:
    """Turn a phase's steps into orders. Adjustments come last, since another order may change where one can build."""
    adjustments: list[Order] = []
    others: list[Alternatives] = []
    for alternatives in _in_taken_branches(steps, evidence):
        adjustments += [order for order in alternatives.orders if isinstance(order, Adjustment)]
        if not isinstance(alternatives.orders[0], Adjustment):
            others.append(alternatives)
    orders = _first_that_apply(others, evidence)
    if evidence.variant.has_sides:
        orders = tuple(order for order in orders if order.power == evidence.power)
        adjustments = [order for order in adjustments if _adjusting_power(order, evidence) == evidence.power]
    foreseen = evidence.position
    for part in evidence.variant.parts:
        foreseen = part.foresee(foreseen, evidence.power, orders)
    return (*orders, *_needed_adjustments(adjustments, replace(evidence, position=foreseen)))


def _lost(steps: Sequence[PlanStep], evidence: Evidence, duty: Duty) -> tuple[Order, ...]:
    """Find the planned moves that have no unit, and the retreats and builds that are impossible and leave a gap.

    A retreat or a build that simply wasn't needed is no loss.
    """
    side = evidence.variant.side_of(evidence.power, evidence.position)
    unordered = {unit.province for unit in duty.units}
    lost = []
    for alternatives in _in_taken_branches(steps, evidence):
        for order in alternatives.orders:
            if evidence.position.phase.kind is PhaseKind.MOVES:
                is_lost = not any(_with_real_units(order, replace(evidence, power=power)) for power in side)
            elif isinstance(order, Build):
                is_lost = bool(duty.builds and play.check(evidence.variant, evidence.position, order))
            else:
                is_lost = isinstance(order, Retreat) and order.unit.province in unordered
            if is_lost:
                lost.append(order)
    return tuple(lost)


def _adjusting_power(order: Order, evidence: Evidence) -> str:
    """Find which power of a side an adjustment is for. A removal may name a place that a unit has only now reached."""
    if isinstance(order, Remove):
        for power in (order.power, *evidence.variant.side_of(evidence.power, evidence.position)):
            if _traced(order.unit, replace(evidence, power=power)):
                return power
    return order.power


def _in_taken_branches(steps: Iterable[PlanStep], evidence: Evidence) -> Iterator[Alternatives]:
    for step in steps:
        if isinstance(step, Alternatives):
            yield step
            continue
        for branch in step.branches:
            if branch.condition is None or branch.condition.holds(evidence):
                yield from _in_taken_branches(branch.steps, evidence)
                break


def _first_that_apply(wanted: Sequence[Alternatives], evidence: Evidence) -> tuple[Order, ...]:
    """Take the first legal order from each list of alternatives.

    An order that turns out not to apply is dropped, since the results would publish it. It stands if it is a move, like
    any illegal move, or if it is secret.
    """
    chosen: list[Order] = []
    for alternatives in _last_for_each_slot([_slotted(each, evidence) for each in wanted]):
        bound = (_with_real_units(order, evidence) for order in alternatives.orders)
        orders = list(filter(None, bound))
        legal = [order for order in orders if play.check(evidence.variant, evidence.position, order) is None]
        if evidence.variant.shares_provinces and evidence.position.phase.kind is PhaseKind.RETREATS:
            legal.sort(key=lambda order: _is_taken(order, chosen))
        stands_anyway = evidence.position.phase.kind is PhaseKind.MOVES or alternatives.orders[0].secret
        if legal:
            chosen.append(legal[0])
        elif orders and stands_anyway:
            chosen.append(orders[0])
    return tuple(chosen)


def _slotted(alternatives: Alternatives, evidence: Evidence) -> Alternatives:
    """Give the orders the slots that suit the position, now that it is known which units share a province."""
    orders = [muster.slotted(evidence.variant, evidence.position, order) for order in alternatives.orders]
    return Alternatives(tuple(orders))


def _is_taken(order: Order, chosen: Sequence[Order]) -> bool:
    """Say whether this is a retreat to where another unit of its pile is going already."""
    if not isinstance(order, Retreat):
        return False
    from_pile = [other for other in chosen if isinstance(other, Retreat) and other.unit.province == order.unit.province]
    return any(other.to.province == order.to.province for other in from_pile)


def _last_for_each_slot(wanted: Sequence[Alternatives]) -> list[Alternatives]:
    """Let a later order replace an earlier one for the same unit, unless it only repeats a part of it."""
    latest: dict[object, Alternatives] = {}
    for number, alternatives in enumerate(wanted):
        first = alternatives.orders[0]
        key = number if first.shares_slot else first.slot
        if key not in latest or not latest[key].orders[0].implies(first):
            latest[key] = alternatives
    return list(latest.values())


def _with_real_units(order: Order, evidence: Evidence) -> Order | None:
    """Put the units that are really there into the order. Returns None if the power has none to give it to."""
    if evidence.position.phase.kind is not PhaseKind.MOVES and not isinstance(order, Retreat | Disband):
        order = with_units(order, lambda named: _traced(named, evidence) or named)
    bound = with_units(order, lambda named: _real_unit(named, evidence))
    if isinstance(bound, UnitOrder) and bound.power != evidence.power:
        return None
    return bound


def _real_unit(named: Unit, evidence: Evidence) -> Unit:
    """Find the unit in the named one's province that is most like it, among those standing, carried or retreating."""
    position = evidence.position
    retreating = [each.unit for each in position.dislodged if each.unit.power == evidence.power]
    there = [unit for unit in (*retreating, *position.units) if unit.province == named.province]
    there += [unit.cargo for unit in there if unit.cargo]
    if not there:
        return replace(named, power=NOBODY)
    # A side's plan was written before it was known which of its powers would be there.
    power = named.power
    if power in evidence.variant.side_of(evidence.power, position):
        power = evidence.power
    return min(there, key=lambda unit: (unit.power != power, unit.kind != named.kind, unit != named))


def _needed_adjustments(listed: Sequence[Order], evidence: Evidence) -> list[Order]:
    """Take the builds and removals that are legal and needed, in order of preference."""
    resolver = evidence.variant.resolver
    position = evidence.position
    chosen = resolver.needed(listed, evidence)
    if chosen is not None:
        return chosen
    duty = resolver.duty(position, evidence.power)
    orders: list[Order] = []
    for wanted in _with_waive_repeated(listed, len(position.centers)):
        order = _removal(wanted, evidence) if isinstance(wanted, Remove) else wanted
        if order is None or not duty or play.check(evidence.variant, position, order):
            continue
        left = resolver.duty(position, evidence.power, [*orders, order])
        # With more centres than empty homes, a waived build leaves the duty as it was.
        if left != duty or (isinstance(order, Waive) and duty.builds):
            orders.append(order)
            duty = left
    return orders


def _with_waive_repeated(listed: Sequence[Order], times: int) -> list[Order]:
    """Repeat a WAIVE that ends the builds, since it gives up every build that is left."""
    builds = [order for order in listed if not isinstance(order, Remove)]
    if builds and isinstance(builds[-1], Waive):
        return [*listed, *[builds[-1]] * times]
    return list(listed)


def _removal(order: Remove, evidence: Evidence) -> Remove | None:
    unit = _traced(order.unit, evidence)
    if unit is None:
        return None
    return replace(order, unit=unit)


def _traced(named: Unit, evidence: Evidence) -> Unit | None:
    """Find the power's unit that began the turn there, or failing that stands there, as it now is."""
    if evidence.variant.shares_provinces:
        return _traced_from_pile(named, evidence)
    journey = evidence.journey(Mention(named.province, evidence.power))
    if journey is None or journey.end is None:
        return None
    province = journey.end
    landed = journey.result and journey.result.ok and isinstance(journey.result.order, Disembark)
    if landed and named.kind is UnitKind.FLEET:
        province = named.province  # It was the army that went ashore, and the fleet stayed.
    unit = evidence.standing(Mention(province, evidence.power))
    if unit and unit.cargo and named.kind is UnitKind.ARMY:
        return unit.cargo
    return unit


def _traced_from_pile(named: Unit, evidence: Evidence) -> Unit | None:
    """Trace a unit where several may have begun the turn together. One that is still there comes first."""
    of_kind = evidence.journeys_of(Mention(named.province, evidence.power, named.kind))
    journeys = of_kind or evidence.journeys_of(Mention(named.province, evidence.power))
    ends = [journey.end for journey in journeys if journey.end]
    for province in sorted(ends, key=lambda end: end != named.province):
        there = [unit for unit in evidence.position.forces_of(evidence.power) if unit.province == province]
        if there:
            return muster.most_like(named, there)
    return None
