"""The automatic player's retreats, builds and removals."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from mailgm.autoplay.outlook import Outlook
from mailgm.rules.legal_orders import legal_orders
from mailgm.rules.orders import Build, Disband, Order, Remove, Retreat, Waive
from mailgm.rules.position import Position, Unit, UnitKind

_NEARBY = 3
"""How many moves from a power's centres the board is looked at, to judge how much of its war will be at sea."""
_FLEETS_FOR_EACH_SHARE_OF_SEA = 1.6
_MOST_FLEETS = 0.7
_WEIGHT_OF_BALANCE = 2.0
_WHIM = 0.1


def retreats(outlook: Outlook, view: Position, power: str, given: Sequence[Order]) -> list[Order]:
    """Send each dislodged unit to the best place that no other unit of the side is making for, or disband it."""
    variant = outlook.variant
    unordered = variant.resolver.duty(view, power, given).units
    if not unordered:
        return []
    options: list[Retreat] = []
    for ally in sorted(outlook.side):
        options += [order for order in legal_orders(variant, view, ally) if isinstance(order, Retreat)]

    def rank(retreat: Retreat) -> tuple[bool, float]:
        has_choice = sum(other.unit == retreat.unit for other in options) > 1
        worth = outlook.worth(retreat.unit.at(retreat.to), retreat.unit.province)
        return has_choice, -worth - outlook.guarding(retreat.to.province, 1)

    in_pile = Counter(each.unit for each in view.dislodged)
    chosen: dict[Unit, list[Retreat]] = defaultdict(list)
    taken = set()
    for retreat in sorted(options, key=rank):
        if retreat.to.province not in taken and len(chosen[retreat.unit]) < max(in_pile[retreat.unit], 1):
            chosen[retreat.unit].append(retreat)
            taken.add(retreat.to.province)
    orders: list[Order] = []
    for unit in sorted(unordered, key=lambda unit: unit.province):
        orders.append(chosen[unit].pop(0) if chosen[unit] else Disband(unit))
    return orders


def builds_and_removals(
    outlook: Outlook, view: Position, power: str, given: Sequence[Order], dice: Random
) -> list[Order]:
    """Order all the builds or removals that are due after the orders already given."""
    duty = outlook.variant.resolver.duty(view, power, given)
    if duty.removals:
        return _removals(outlook, view, power, duty.removals)
    if duty.builds:
        return _builds(outlook, view, power, given, dice)
    return []


def build_value(outlook: Outlook, unit: Unit, forces: Sequence[Unit]) -> float:
    """Say how useful a new unit would be to a power that has these forces. The kind that it is short of counts more."""
    fleets = sum(other.kind is UnitKind.FLEET for other in forces)
    shortage = _fleet_share_wanted(outlook, unit.power) - (fleets + 0.5) / (len(forces) + 1)
    if unit.kind is not UnitKind.FLEET:
        shortage = -shortage
    balance = max(1 + _WEIGHT_OF_BALANCE * shortage, 0.1)
    if outlook.is_stranded(unit):
        # It would have to wait for a fleet, behind the armies that are waiting already.
        balance /= 1 + sum(outlook.is_stranded(other) for other in forces)
    return outlook.worth(unit) * balance + outlook.guarding(unit.province, 1)


def keeping_value(outlook: Outlook, unit: Unit) -> float:
    """Say how much the power would miss a unit."""
    return (1 + outlook.worth(unit) + outlook.guarding(unit.province, 1)) * unit.strength**2


def _fleet_share_wanted(outlook: Outlook, power: str) -> float:
    distances = outlook.distances_from(power)
    nearby = [code for code, distance in distances.items() if distance <= _NEARBY]
    share_of_sea = len(outlook.board.seas.intersection(nearby)) / max(len(nearby), 1)
    return min(share_of_sea * _FLEETS_FOR_EACH_SHARE_OF_SEA, _MOST_FLEETS)


def _removals(outlook: Outlook, view: Position, power: str, due: int) -> list[Order]:
    """Remove the least useful units. A loaded fleet comes after its army, so that each order removes one unit."""
    options = [order for order in legal_orders(outlook.variant, view, power) if isinstance(order, Remove)]
    if outlook.variant.shares_provinces:
        # Like units in a pile have one order between them in that list.
        in_pile = Counter(view.forces_of(power))
        for_each_unit: list[Remove] = []
        for order in options:
            for_each_unit += [order] * in_pile[order.unit]
        options = for_each_unit
    options.sort(key=lambda order: (order.unit.cargo is not None, keeping_value(outlook, order.unit)))
    return list(options[:due])


def _builds(outlook: Outlook, view: Position, power: str, given: Sequence[Order], dice: Random) -> list[Order]:
    """Choose the builds one at a time, since each changes what is legal and what is needed."""
    variant = outlook.variant
    position = view
    for part in variant.parts:
        position = part.foresee(position, power, given)
    orders: list[Order] = []
    while True:
        forces = position.forces_of(power)
        values = {}
        for order in legal_orders(variant, position, power):
            if isinstance(order, Build):
                values[order] = build_value(outlook, order.unit, forces) * dice.uniform(1 - _WHIM, 1 + _WHIM)
        if not values:
            break
        best = max(values, key=values.__getitem__)
        orders.append(best)
        for part in variant.parts:
            position = part.built(position, best.unit)
        position = position.standing((*position.units, best.unit))
    # A site may be free and yet take no unit that the power is allowed.
    while variant.resolver.duty(view, power, [*given, *orders]).builds:
        orders.append(Waive(power))
    return orders
