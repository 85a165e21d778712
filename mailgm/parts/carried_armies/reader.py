"""The trees of grammar/parts/carried-armies.lark as orders, and a landing as text."""

from collections.abc import Iterator
from itertools import product

from mailgm.language.orders import regular
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Deferred, OtherOrders, Reader
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children
from mailgm.language.orders.write import print_order, print_unit, write_order, write_unit
from mailgm.parts.carried_armies.rules import CarriedArmies
from mailgm.rules.board import Place
from mailgm.rules.classic.landings import Disembark
from mailgm.rules.conditions import destination
from mailgm.rules.orders import Move, Order
from mailgm.rules.position import Unit, UnitKind
from mailgm.rules.variant import Variant

reader = Reader(CarriedArmies.name)


@reader.rule("boarding")
def _boarding(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    """Read an embarkation that names an army and a fleet, in either order, as the move of one to the other."""
    first_name, second_name = children(tree, UnitName)
    pairs = product(context.own(first_name), context.own(second_name))
    moves = [_move_to_meet(first, second, context) for first, second in pairs if first.kind is not second.kind]
    if not moves:
        raise UnreadableError("Embarking takes an army and a fleet. Please write it as the move of one to the other.")
    remark = ""
    if all(move.unit.province not in first_name.name.provinces for move in moves):
        remark = "it is the army that moves to a fleet on the coast"
        if moves[0].unit.kind is UnitKind.FLEET:
            remark = "an army can't go to sea, so it is the fleet that moves, to fetch it"
    yield Candidates(moves, remark=remark)


def _move_to_meet(first: Unit, second: Unit, context: OrderContext) -> Move:
    """Send the army to the fleet. A fleet at sea comes to the army instead."""
    if second.kind is UnitKind.FLEET:
        army, fleet = first, second
    else:
        army, fleet = second, first
    if fleet.province in context.variant.board.seas:
        return Move(fleet, Place(army.province))
    return Move(army, Place(fleet.province))


@reader.rule("landing")
def _landing(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    named, *army = children(tree, UnitName)
    (shore,) = children(tree, PlaceName)
    if army and not _in_same_province(named, army[0]):
        raise UnreadableError("An army disembarks from its fleet's own sea. Please name just the fleet and the coast.")
    landings = []
    for unit in context.own(named):
        fleet = _carrier(unit, context)
        landings += [Disembark(fleet, to.province) for to in context.places(shore)]
    yield Candidates(landings)


@reader.rule("printed_landing")
def _printed_landing(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read both halves of "F Ice Bay(D)SA; SA Ice Bay-Arnor" as one order.

    Read apart, with no army aboard, the second half would send the fleet itself to the coast.
    """
    fleet, army = children(tree, UnitName)
    (shore,) = children(tree, PlaceName)
    if _in_same_province(fleet, army):
        yield from _landing(tree, context)
        return
    # The second half is some other army's move, so the first half stands alone.
    yield from regular.reader.rules["move"](Node("move", [army, shore]), context)
    yield from _unloading(tree, context)


@reader.rule("bare_unloading")
def _unloading(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    """Read a landing that names no shore. The army's own move says it all, so this only checks that there is one."""
    seas = children(tree, UnitName)[0].name.provinces

    def require_landing(others: OtherOrders) -> list[Candidates]:
        if not any(isinstance(order, Disembark) and order.slot in seas for order in others.orders):
            raise UnreadableError("This doesn't say where the army lands. Please add a dash and the coast.")
        return []

    yield require_landing


@reader.refine
def _move_as_landing(order: Order, context: OrderContext) -> Order:
    """Turn an army's move from a sea, or from inside a fleet, into a landing. A move to a sea is the fleet's."""
    if not isinstance(order, Move) or order.unit.kind is not UnitKind.ARMY:
        return order
    seas = context.variant.board.seas
    carrier = _carrier(order.unit, context)
    if carrier.cargo is None and order.unit.province not in seas:
        return order
    if order.to.province in seas:
        return Move(carrier, order.to)
    return Disembark(carrier, order.to.province)


def _in_same_province(first: UnitName, second: UnitName) -> bool:
    return not set(first.name.provinces).isdisjoint(second.name.provinces)


def _carrier(unit: Unit, context: OrderContext) -> Unit:
    """Give the fleet that carries this unit, or the unit itself if none does."""
    if context.phase == context.position.phase:
        occupant = context.position.occupant.get(unit.province)
        if occupant and occupant.cargo == unit:
            return occupant
        return unit
    # In a later phase the board isn't known, but an army at sea can only be aboard a fleet.
    if unit.kind is UnitKind.ARMY and unit.province in context.variant.board.seas:
        return Unit(unit.power, UnitKind.FLEET, unit.province, cargo=unit)
    return unit


@destination.register
def _destination(order: Disembark) -> str:
    return order.to


@write_order.register
def _write(order: Disembark, variant: Variant) -> str:
    return f"{write_unit(order.unit, variant)} DISEMBARKS TO {order.to}"


@print_order.register
def _print(order: Disembark, variant: Variant) -> str:
    return f"{print_unit(order.unit, variant)} disembarks to {variant.board.name(order.to)}"
