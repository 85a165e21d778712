"""The trees of grammar/parts/carried-armies.lark as orders, and a landing as text."""

from collections.abc import Iterator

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
    """The army goes to the fleet, unless that is at sea."""
    first, second = (context.own(named) for named in children(tree, UnitName))
    pairs = [(a, b) if b.kind is UnitKind.FLEET else (b, a) for a in first for b in second if a.kind is not b.kind]
    if not pairs:
        raise UnreadableError("Embarking takes an army and a fleet. Please write it as the move of one to the other.")
    seas = context.variant.board.seas
    yield Candidates(
        [Move(f, Place(a.province)) if f.province in seas else Move(a, Place(f.province)) for a, f in pairs]
    )


@reader.rule("landing")
def _landing(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    (named, *army), (place,) = children(tree, UnitName), children(tree, PlaceName)
    if army and set(army[0].name.provinces).isdisjoint(named.name.provinces):
        raise UnreadableError("An army disembarks from its fleet's own sea. Please name just the fleet and the coast.")
    yield Candidates(
        [Disembark(_carrier(unit, context), to.province) for unit in context.own(named) for to in context.places(place)]
    )


@reader.rule("printed_landing")
def _printed_landing(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read as one order, so that with no army aboard the fleet isn't sent to the coast instead."""
    (fleet, army), (place,) = children(tree, UnitName), children(tree, PlaceName)
    if not set(army.name.provinces).isdisjoint(fleet.name.provinces):
        yield from _landing(tree, context)
        return
    yield from regular.reader.rules["move"](Node("move", [army, place]), context)
    yield from _unloading(tree, context)


@reader.rule("bare_unloading")
def _unloading(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    """The army's own move says it all, so this only makes sure that there is one."""
    seas = children(tree, UnitName)[0].name.provinces

    def completed(company: OtherOrders) -> list[Candidates]:
        if not any(isinstance(order, Disembark) and order.slot in seas for order in company.orders):
            raise UnreadableError("This doesn't say where the army lands. Please add a dash and the coast.")
        return []

    yield completed


@reader.refine
def _ashore(order: Order, context: OrderContext) -> Order:
    """An army's move from a sea, or from inside a fleet, is a landing. A move to a sea can only be the fleet's."""
    if not isinstance(order, Move) or order.unit.kind is not UnitKind.ARMY:
        return order
    seas, carrier = context.variant.board.seas, _carrier(order.unit, context)
    if carrier.cargo is None and order.unit.province not in seas:
        return order
    return Move(carrier, order.to) if order.to.province in seas else Disembark(carrier, order.to.province)


def _carrier(unit: Unit, context: OrderContext) -> Unit:
    there = context.position.occupant.get(unit.province)
    if context.phase == context.position.phase:
        return there if there and there.cargo == unit else unit
    afloat = unit.kind is UnitKind.ARMY and unit.province in context.variant.board.seas
    return Unit(unit.power, UnitKind.FLEET, unit.province, cargo=unit) if afloat else unit


@destination.register
def _destination(order: Disembark) -> str:
    return order.to


@write_order.register
def _write(order: Disembark, variant: Variant) -> str:
    return f"{write_unit(order.unit, variant)} DISEMBARKS TO {order.to}"


@print_order.register
def _print(order: Disembark, variant: Variant) -> str:
    return f"{print_unit(order.unit, variant)} disembarks to {variant.board.name(order.to)}"
