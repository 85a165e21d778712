"""Which fleet, sea and shore the words of a voyage mean, judged by the board and by the sender's other orders."""

from collections.abc import Sequence

from lark import Token

from mailgm.language.orders import choose
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.grammar import LOADED_FLEETS
from mailgm.language.orders.reader import OtherOrders
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, token_value
from mailgm.parts.army_fleets.rules.orders import GoAboard, GoAshore
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Move, Order
from mailgm.rules.position import Unit, UnitKind

NO_PROVINCE = "I can't tell which unit this is for. Please name the province that it is in."
GOES_ON = "it goes on with that fleet's voyage"


def landings_meant(
    named: UnitName | None, sea: PlaceName | None, shore: PlaceName, context: OrderContext, others: OtherOrders
) -> list[GoAshore]:
    """List the landings that may be meant. If the order just before is for a fleet that can make one, it is that."""
    landings = []
    for fleet in fleets_meant(named, context, others):
        for to in shore.name.provinces:
            if sea:
                landings += [GoAshore(fleet, each, to) for each in sea.name.provinces]
            else:
                landings.append(GoAshore(fleet, _landing_sea(fleet, named, to, context, others), to))
    possible = [order for order in landings if choose.makes_sense(order, context.phase, context)] or landings
    just_ordered = {sea_of(order) for order in others.preceding}
    return [order for order in possible if order.unit.province in just_ordered] or possible


def fleets_meant(named: UnitName | None, context: OrderContext, others: OtherOrders) -> list[Unit]:
    """Find the fleets whose army may go by this name: the sea that it is in or sails to, or the coast that it left."""
    carriers = carriers_of_sender(context, others)
    if named is None:
        return carriers
    provinces = set(named.name.provinces)
    boarded = {sea_of(order) for order in others.orders if isinstance(order, GoAboard) and order.slot in provinces}
    starting = [fleet for fleet in carriers if fleet.province in provinces | boarded]
    arriving = [fleet for fleet in carriers if next_sea(fleet, context, others.orders) in provinces]
    just_arrived = [fleet for fleet in arriving if next_sea(fleet, context, others.preceding)]
    found = just_arrived or starting or arriving
    if found or not is_at_sea(named, context):
        return found
    return [carrier_of(unit, context) for unit in context.own(named)]


def carriers_of_sender(context: OrderContext, others: OtherOrders) -> list[Unit]:
    """List the sender's fleets that have an army or are to take one. In a later phase, any that is ordered may."""
    fleets = [order.fleet for order in others.orders if isinstance(order, GoAboard)]
    if context.is_current(context.phase):
        fleets += [unit for unit in context.position.units if unit.cargo]
        return [fleet for fleet in dict.fromkeys(fleets) if context.may_order(fleet)]
    by_sea = {}
    for order in others.orders:
        sea = sea_of(order)
        if sea in context.variant.board.seas:
            by_sea[sea] = Unit(order.power, UnitKind.FLEET, sea)
    return list(by_sea.values())


def _landing_sea(fleet: Unit, named: UnitName | None, to: str, context: OrderContext, others: OtherOrders) -> str:
    """Decide whether the army lands before its fleet's move or after it.

    A shore that only one of the two seas touches settles it. So does a sea that the order names. Otherwise the steps
    come in the order in which they were written.
    """
    here = fleet.province
    there = next_sea(fleet, context, others.orders)
    if there is None:
        return here
    borders = context.variant.board[to].borders
    if (here in borders) != (there in borders):
        return here if here in borders else there
    for sea in (here, there):
        if named and sea in named.name.provinces:
            return sea
    return here if next_sea(fleet, context, others.later) else there


def next_sea(fleet: Unit, context: OrderContext, orders: Sequence[Order]) -> str | None:
    """Find the sea to which these orders send the fleet."""
    for order in reversed(orders):
        if isinstance(order, Move) and order.slot == fleet.province and order.to.province in context.variant.board.seas:
            return order.to.province
    return None


def sea_of(order: Order) -> str:
    """Give the province of the unit that an order is for, or of the fleet that it boards."""
    if isinstance(order, GoAboard):
        return order.fleet.province
    return order.unit_slot


def sea_named(tree: Node) -> PlaceName | None:
    """Find the sea that an order says the army lands from."""
    for subtree in tree.subtrees("from_sea"):
        return children(subtree, PlaceName)[0]
    return None


def fleets_under_way(tree: Node, context: OrderContext, others: OtherOrders) -> list[Unit]:
    """Find the fleet whose voyage the order before is a step of. Failing that, "A/F" is any fleet with an army."""
    carriers = carriers_of_sender(context, others)
    just_ordered = {sea_of(order) for order in others.preceding}
    fleets = [fleet for fleet in carriers if fleet.province in just_ordered]
    if not fleets and token_value(tree, "FLEET") in LOADED_FLEETS:
        return carriers
    return fleets


def first_kind(tree: Node) -> UnitKind | None:
    """Give the kind of unit that an order opens with. "F+A" is a fleet, and the word "unit" is of no kind."""
    first = children(tree, Token)[0]
    if first.type == "TYPE":
        kind: UnitKind = first.value.kind
        return kind
    return {"ARMY": UnitKind.ARMY, "FLEET": UnitKind.FLEET}.get(first.type)


def is_landing(named: UnitName, shore: PlaceName, context: OrderContext) -> bool:
    """Say whether the names are those of an army at sea and of land, in a season of moves."""
    seas = context.variant.board.seas
    is_army = named.type is not None and named.type.kind is UnitKind.ARMY
    is_afloat = seas.issuperset(named.name.provinces) or named.name.exact in seas
    goes_ashore = not is_at_sea(shore, context)
    return is_army and is_afloat and goes_ashore and context.phase.kind is PhaseKind.MOVES


def is_at_sea(named: UnitName | PlaceName, context: OrderContext) -> bool:
    """Say whether a name can only mean a sea."""
    seas = context.variant.board.seas
    if named.name.exact:
        return named.name.exact in seas
    return seas.issuperset(named.name.provinces)


def carrier_of(unit: Unit, context: OrderContext) -> Unit:
    """Give the fleet that carries this unit, if it is an army at sea, and otherwise the unit itself."""
    if unit.kind is not UnitKind.ARMY or unit.province not in context.variant.board.seas:
        return unit
    occupant = context.position.occupant.get(unit.province)
    if context.is_current(context.phase) and occupant and occupant.cargo == unit:
        return occupant
    return Unit(unit.power, UnitKind.FLEET, unit.province)
