"""The trees of grammar/parts/boarding.lark as orders, and a landing as text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Deferred, OtherOrders, Reader
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.regular.adjustments import builds_of
from mailgm.language.orders.regular.moves import moves_to
from mailgm.language.orders.regular.units import listed_units, loose_type
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, token, token_value
from mailgm.language.orders.write import print_order, print_unit, write_order, write_unit
from mailgm.parts.shared_provinces.rules.orders import BoardInPort, LandInPort
from mailgm.parts.shared_provinces.rules.parts import Boarding, is_aboard
from mailgm.rules.board import Place
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.conditions import destination
from mailgm.rules.orders import Hold, Move, Order, UnitOrder
from mailgm.rules.position import Unit, UnitKind, UnitType
from mailgm.rules.variant import Variant

reader = Reader(Boarding.name)

Answers = Iterator[Candidates | Deferred]

_ARMY = UnitType(UnitKind.ARMY)
_FLEET = UnitType(UnitKind.FLEET)


@reader.rule("boarding")
def _boarding(tree: Node, context: OrderContext) -> Answers:
    """Read "A Lon boards F Lon", "A Lon B" and "F Nth picks up A Yor". Among builds, "A Lon B" is a build."""
    partner = _partner(tree)
    is_among_builds = context.phase.kind is not PhaseKind.MOVES or context.section == "BUILDS"
    for named in listed_units(tree):
        if is_among_builds and token(tree, "LETTER_B") and not children(partner, UnitName):
            yield builds_of(replace(named, type=named.type or loose_type(partner)), context)
        else:
            yield from _either_first(named, None, partner, context)


@reader.rule("loading")
def _loading(tree: Node, context: OrderContext) -> Answers:
    (named,) = children(tree, UnitName)
    return _either_first(named, None, _partner(tree), context)


@reader.rule("move_and_board")
def _move_and_board(tree: Node, context: OrderContext) -> Answers:
    """Read "A Yor-Lon B" and "F Nth-Yor B"."""
    (move,) = tree.subtrees("move")
    (named,) = children(move, UnitName)
    (place,) = children(move, PlaceName)
    return _either_first(named, place, _partner(tree), context)


def _partner(tree: Node) -> Node:
    """Give what is said of the other unit, which may be nothing."""
    return next(iter(tree.subtrees("partner")), Node("partner", []))


def _either_first(named: UnitName, place: PlaceName | None, partner: Node, context: OrderContext) -> Answers:
    """Read a boarding that begins with either unit. `place` is where that one moves, if it is said to."""
    other = next(iter(children(partner, UnitName)), None)
    other_place = next(iter(children(partner, PlaceName)), None)
    if other:
        owner = other.power
    else:
        owner = token_value(partner, "POWER") or token_value(partner, "OWNER")
    if context.is_foreign(owner):
        raise UnreadableError("An army boards only a fleet of its own power.")
    is_fleet = _is_the_fleet(named, other, context)
    own_type = _FLEET if is_fleet else _ARMY
    if other and other.type == own_type:
        raise UnreadableError("Boarding takes an army and a fleet. Please name one of each.")
    if is_fleet:
        if other_place:
            raise UnreadableError("Please give the army's move as an order of its own, followed by “boards”.")
        yield from _fleet_first(_one(replace(named, type=_FLEET), context), place, other, context)
    else:
        yield from _army_first(_one(replace(named, type=_ARMY), context), place, other, other_place, context)


def _is_the_fleet(named: UnitName, other: UnitName | None, context: OrderContext) -> bool:
    """Tell whether a boarding begins with its fleet: by the type that is written for either unit, or by the board."""
    kinds = {unit.kind for unit in context.own(named)}
    if named.type:
        return named.type == _FLEET
    if other and other.type:
        return other.type == _ARMY
    return kinds == {UnitKind.FLEET}


def _one(named: UnitName, context: OrderContext) -> Unit:
    """Find the sender's one unit of this name. If there is none of that kind, it is imagined."""
    assert named.type, "the kind has been settled"
    units = [unit for unit in context.own(named) if unit.kind is named.type.kind]
    provinces = list(dict.fromkeys(unit.province for unit in units)) or list(named.name.provinces)
    if named.name.exact in provinces:
        provinces = [named.name.exact]
    if len(provinces) > 1:
        names = " or ".join(context.variant.board.name(code) for code in provinces)
        raise UnreadableError(f"“{named.name.text}” may be {names}. Please write the name in full.")
    there = [unit for unit in units if unit.province == provinces[0]]
    return there[0] if there else context.imagined(named, provinces[0], context.sender(provinces[0]))


def _army_first(
    army: Unit, place: PlaceName | None, named: UnitName | None, bound_for: PlaceName | None, context: OrderContext
) -> Answers:
    """Read a boarding that begins with the army. `named` is the fleet, and `bound_for` is where that sails."""
    name = named or UnitName.of((army.province,))
    if place:
        in_reach = [code for code in place.name.provinces if army.reaches(context.variant.board, code)]
        name = UnitName(replace(place.name, provinces=tuple(in_reach) or place.name.provinces))
    fleet = _one(replace(name, type=_FLEET, loaded=False), context)
    if place and named and fleet.province not in named.name.provinces:
        raise UnreadableError("The army moves to one province and the fleet is in another. They must meet in one.")
    if place and not _stands(fleet, context):
        yield Candidates(moves_to(place, [army], False, context), remark="you have no empty fleet there to board")
        return
    is_plain = named or place or context.is_current(context.phase)
    if is_plain and _stands(army, context) and _stands(fleet, context):
        yield Candidates([BoardInPort(army, fleet)])
    else:
        yield partial(_boarding_by_moves, army, fleet, named is None, context)
    if bound_for:
        sailing = fleet
        if fleet.province == army.province:
            sailing = replace(fleet, cargo=army)
        yield Candidates(moves_to(bound_for, [sailing], False, context))


def _stands(unit: Unit, context: OrderContext) -> bool:
    """Say whether there is such a unit, and it is empty. In a later phase there may always be."""
    if not context.is_current(context.phase):
        return True
    return unit.cargo is None and unit in context.units_in(unit.province)


def _boarding_by_moves(
    army: Unit, fleet: Unit, may_walk: bool, context: OrderContext, others: OtherOrders
) -> Iterator[Candidates]:
    """Finish a boarding that names a unit by where it is going, or leaves the fleet out."""
    moves = [order for order in others.orders if isinstance(order, Move) and order.power == army.power]
    coming = [move.unit for move in moves if move.to.province == army.province == fleet.province]
    fleets = [unit for unit in coming if unit.kind is UnitKind.FLEET]
    armies = [unit for unit in coming if unit.kind is UnitKind.ARMY]
    walks = [move.to for move in moves if move.unit == army]
    if fleets:
        taken = [order.fleet for order in others.letter if isinstance(order, BoardInPort)]
        free = [each for each in fleets if each not in taken]
        if free:
            yield Candidates([BoardInPort(army, each) for each in free])
    elif armies and not _stands(army, context):
        yield Candidates([BoardInPort(each, fleet) for each in armies])
    elif walks and may_walk:
        yield Candidates([BoardInPort(army, Unit(army.power, UnitKind.FLEET, to.province)) for to in walks])
    else:
        yield Candidates([BoardInPort(army, fleet)])


def _fleet_first(fleet: Unit, place: PlaceName | None, named: UnitName | None, context: OrderContext) -> Answers:
    """Read a boarding that begins with the fleet. The army is the one named, or one where the fleet goes or is."""
    moves = []
    if place:
        moves = moves_to(place, [fleet], False, context)
    if named:
        names = [named]
    else:
        provinces = [*(move.to.province for move in moves), fleet.province]
        names = [UnitName.of((code,)) for code in provinces]
    army = _likeliest_army(names, context)
    if moves and army.province == fleet.province and _stands(army, context):
        moves = [replace(move, unit=replace(fleet, cargo=army)) for move in moves]
    if moves:
        yield Candidates(moves)
    else:
        yield partial(_fleets_own_order, fleet, army, context)
    yield partial(_order_aboard, fleet, army, context)


def _likeliest_army(names: Sequence[UnitName], context: OrderContext) -> Unit:
    """Find the first army of these names that is really there. Failing that, one is imagined, on land if possible."""
    seas = context.variant.board.seas
    ashore = [name for name in names if not seas.issuperset(name.name.provinces)]
    armies = [_one(replace(name, type=_ARMY), context) for name in ashore or names]
    standing = [army for army in armies if _stands(army, context)]
    return (standing or armies)[0]


def _fleets_own_order(fleet: Unit, army: Unit, context: OrderContext, others: OtherOrders) -> Iterator[Candidates]:
    """Have a fleet that has no other order wait for its army, or go to fetch it."""
    if not _lacks_order(fleet, others.orders, context):
        return
    comes = any(_is_for(order, army) and _walks_to(order, fleet) for order in others.orders)
    if army.province == fleet.province or comes:
        yield Candidates([Hold(fleet)])
    else:
        place = PlaceName(UnitName.of((army.province,)).name)
        yield Candidates(moves_to(place, [fleet], False, context), remark="the fleet goes to fetch the army")


def _order_aboard(fleet: Unit, army: Unit, context: OrderContext, others: OtherOrders) -> Iterator[Candidates]:
    """Give the army its order to board, unless the letter does."""
    if any(isinstance(order, BoardInPort) and order.fleet.province == fleet.province for order in others.letter):
        return
    if not _stands(army, context):
        coming = [order for order in others.orders if isinstance(order, Move) and _walks_to(order, fleet)]
        army = next((move.unit for move in coming if move.unit.kind is UnitKind.ARMY), army)
    boarding = BoardInPort(army, fleet)
    if not _lacks_order(army, [order for order in others.letter if not boarding.implies(order)], context):
        raise UnreadableError("The army has another order, so it can't board. Please give it just one.")
    yield Candidates([boarding])


def _lacks_order(unit: Unit, orders: Sequence[Order], context: OrderContext) -> bool:
    """Say whether there are fewer orders for such a unit than there are such units."""
    alike = [other for other in context.units_in(unit.province) if other.kind is unit.kind]
    return sum(_is_for(order, unit) for order in orders) < max(len(alike), 1)


def _is_for(order: Order, unit: Unit) -> bool:
    return isinstance(order, UnitOrder) and (order.unit.kind, order.unit.province) == (unit.kind, unit.province)


def _walks_to(order: Order, fleet: Unit) -> bool:
    return destination(order) == fleet.province


@reader.rule("going_ashore")
def _going_ashore(tree: Node, context: OrderContext) -> Answers:
    """Read "A Bel lands" and "A Bel lands in Hol". The fleet may be named in place of its army."""
    for named in listed_units(tree) or children(tree, UnitName):
        army = _one(replace(named, type=_ARMY, loaded=False), context)
        yield Candidates(_landings(army, tree, context))


@reader.rule("any_going_ashore")
def _any_going_ashore(tree: Node, context: OrderContext) -> Answers:
    """Read "A lands", for the army of the fleet whose order comes before it, or else for any army in port."""

    def complete(others: OtherOrders) -> Iterator[Candidates]:
        before = [order.unit for order in others.preceding if isinstance(order, UnitOrder)]
        fleets = [unit for unit in before if unit.cargo]
        if not fleets and context.is_current(context.phase):
            fleets = [unit for unit in context.position.units if unit.cargo and context.may_order(unit)]
        landings: list[LandInPort] = []
        for fleet in fleets:
            if fleet.cargo:
                landings += _landings(fleet.cargo, tree, context)
        if not landings:
            raise UnreadableError("I can't tell which army is to land. Please name the province where its fleet is.")
        yield Candidates(landings)

    yield complete


def _landings(army: Unit, tree: Node, context: OrderContext) -> list[LandInPort]:
    places = children(tree, PlaceName)
    if not places or army.province in places[0].name.provinces:
        return [LandInPort(army)]
    return [LandInPort(army, Place(code)) for code in places[0].name.provinces]


@reader.refine
def _move_as_landing(order: Order, context: OrderContext) -> Order:
    """Turn the move of an army that is aboard into a landing, so that the receipt says what it is."""
    if isinstance(order, Move) and context.is_current(context.phase) and is_aboard(context.position, order.unit):
        return LandInPort(order.unit, order.to)
    return order


@destination.register
def _landing_place(order: LandInPort) -> str | None:
    return order.to.province if order.to else None


@destination.register
def _boarding_place(order: BoardInPort) -> str | None:
    """Give the fleet's province, if the army may have to walk there."""
    return None if order.fleet.province == order.unit.province else order.fleet.province


@write_order.register
def _write_landing(order: LandInPort, variant: Variant) -> str:
    where = f" - {order.to}" if order.to else ""
    return f"{write_unit(order.unit, variant)} LANDS{where}"


@print_order.register
def _print_landing(order: LandInPort, variant: Variant) -> str:
    where = f" in {variant.board.name(order.to)}" if order.to else ""
    return f"{print_unit(order.unit, variant)} lands{where}"
