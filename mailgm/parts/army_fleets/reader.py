"""The trees of grammar/parts/army-fleets.lark as orders, and those orders as text.

A landing seldom says which fleet it is from, or from which sea. So it is read last, beside the power's other orders.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from lark import Token

from mailgm.language.orders import choose
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.grammar import LOADED_FLEETS
from mailgm.language.orders.reader import Candidates, Deferred, Foremost, OtherOrders, Reader
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.regular import moves, supports
from mailgm.language.orders.regular.units import listed_units
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, token, token_value
from mailgm.parts.army_fleets.rules.orders import GoAboard, GoAshore, StayAboard, SupportLanding
from mailgm.parts.army_fleets.rules.part import ArmyFleets
from mailgm.rules.board import Place
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Convoy, Hold, Move, Order, Support
from mailgm.rules.position import NOBODY, Unit, UnitKind

reader = Reader(ArmyFleets.name)

_NO_CARRIER = "I find no fleet of yours that has this army aboard, or takes it aboard. Please name the fleet's sea."
_NO_PROVINCE = "I can't tell which unit this is for. Please name the province that it is in."
_WHICH_LANDING = "I can't tell which landing this supports. Please name its sea and its coast."
_GOES_ON = "it goes on with that fleet's voyage"


@reader.rule("boarding")
def _boarding(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    """Read "A Mar boards F GoL" and "F GoL picks up A Mar"."""
    army_name, fleet_name = children(tree, UnitName)
    if _is_at_sea(army_name, context) and not _is_at_sea(fleet_name, context):
        army_name, fleet_name = fleet_name, army_name
    pairs = product(context.own(army_name), context.other(fleet_name))
    yield Candidates([GoAboard(army, fleet) for army, fleet in pairs])


@reader.rule("bare_boarding")
def _bare_boarding(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    (named,) = children(tree, UnitName)
    boardings = [GoAboard(army, fleet) for army, fleet in product(context.own(named), context.position.units)]
    possible = [order for order in boardings if choose.makes_sense(order, context.phase, context)]
    if not possible or not context.is_current(context.phase):
        raise UnreadableError("This doesn't say which fleet the army boards. Please add it.")
    yield Candidates(possible, remark="it can board no other fleet")


@reader.rule("landing")
def _landing(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    """Read "A disembarks Alg", with or without a name for the army, its fleet or the sea that it lands from."""
    names = children(tree, UnitName)
    (shore,) = children(tree, PlaceName)
    yield Foremost(partial(_read_landing, names[0] if names else None, _sea_named(tree), shore, context))


def _read_landing(
    named: UnitName | None, sea: PlaceName | None, shore: PlaceName, context: OrderContext, others: OtherOrders
) -> Iterator[Candidates]:
    landings = _landings(named, sea, shore, context, others)
    if not landings:
        raise UnreadableError(_NO_CARRIER)
    yield Candidates(landings)


def _landings(
    named: UnitName | None, sea: PlaceName | None, shore: PlaceName, context: OrderContext, others: OtherOrders
) -> list[GoAshore]:
    """List the landings that may be meant. If the order just before is for a fleet that can make one, it is that."""
    landings = []
    for fleet in _fleets_meant(named, context, others):
        for to in shore.name.provinces:
            seas = sea.name.provinces if sea else [_landing_sea(fleet, named, to, context, others)]
            landings += [GoAshore(fleet, each, to) for each in seas]
    possible = [order for order in landings if choose.makes_sense(order, context.phase, context)] or landings
    just_ordered = {_sea_of(order) for order in others.preceding}
    return [order for order in possible if order.unit.province in just_ordered] or possible


def _fleets_meant(named: UnitName | None, context: OrderContext, others: OtherOrders) -> list[Unit]:
    """Find the fleets whose army may go by this name: the sea that it is in or sails to, or the coast that it left."""
    carriers = _carriers(context, others)
    if named is None:
        return carriers
    provinces = set(named.name.provinces)
    boarded = {_sea_of(order) for order in others.orders if isinstance(order, GoAboard) and order.slot in provinces}
    starting = [fleet for fleet in carriers if fleet.province in provinces | boarded]
    arriving = [fleet for fleet in carriers if _next_sea(fleet, context, others.orders) in provinces]
    just_arrived = [fleet for fleet in arriving if _next_sea(fleet, context, others.preceding)]
    found = just_arrived or starting or arriving
    if found or not _is_at_sea(named, context):
        return found
    return [_fleet(unit, context) for unit in context.own(named)]


def _carriers(context: OrderContext, others: OtherOrders) -> list[Unit]:
    """List the sender's fleets that have an army or are to take one. In a later phase, any that is ordered may."""
    fleets = [order.fleet for order in others.orders if isinstance(order, GoAboard)]
    if context.is_current(context.phase):
        fleets += [unit for unit in context.position.units if unit.cargo]
        return [fleet for fleet in dict.fromkeys(fleets) if context.may_order(fleet)]
    by_sea = {}
    for order in others.orders:
        sea = _sea_of(order)
        if sea in context.variant.board.seas:
            by_sea[sea] = Unit(order.power, UnitKind.FLEET, sea)
    return list(by_sea.values())


def _landing_sea(fleet: Unit, named: UnitName | None, to: str, context: OrderContext, others: OtherOrders) -> str:
    """Decide whether the army lands before its fleet's move or after it.

    A shore that only one of the two seas touches settles it. So does a sea that the order names. Otherwise the steps
    come in the order in which they were written.
    """
    here = fleet.province
    there = _next_sea(fleet, context, others.orders)
    if there is None:
        return here
    borders = context.variant.board[to].borders
    if (here in borders) != (there in borders):
        return here if here in borders else there
    for sea in (here, there):
        if named and sea in named.name.provinces:
            return sea
    return here if _next_sea(fleet, context, others.later) else there


def _next_sea(fleet: Unit, context: OrderContext, orders: Sequence[Order]) -> str | None:
    """Find the sea to which these orders send the fleet."""
    for order in reversed(orders):
        if isinstance(order, Move) and order.slot == fleet.province and order.to.province in context.variant.board.seas:
            return order.to.province
    return None


def _sea_of(order: Order) -> str:
    """Give the province of the unit that an order is for, or of the fleet that it boards."""
    if isinstance(order, GoAboard):
        return order.fleet.province
    return order.unit_slot


def _sea_named(tree: Node) -> PlaceName | None:
    for subtree in tree.subtrees("from_sea"):
        return children(subtree, PlaceName)[0]
    return None


@reader.rule("stays_aboard")
def _stays_aboard(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    names = children(tree, UnitName)

    def complete(others: OtherOrders) -> Iterator[Candidates]:
        fleets = _fleets_meant(names[0] if names else None, context, others)
        if not fleets:
            raise UnreadableError(_NO_CARRIER)
        just_ordered = {_sea_of(order) for order in others.preceding}
        likeliest = [fleet for fleet in fleets if fleet.province in just_ordered]
        yield Candidates([StayAboard(fleet) for fleet in likeliest or fleets])

    yield complete


@reader.rule("next_step")
def _next_step(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    """Read "F-WMS", "A-Alg" and "A/F holds" as the next step of the voyage that is being ordered."""
    places = children(tree, PlaceName)

    def complete(others: OtherOrders) -> Iterator[Candidates]:
        steps: list[Order] = []
        for fleet in _fleets_under_way(tree, context, others):
            if _first_kind(tree) is UnitKind.FLEET:
                steps += moves.moves_to(places[0], [fleet], False, context) if places else [Hold(fleet)]
            elif places:
                landings = _landings(None, None, places[0], context, others)
                steps += [landing for landing in landings if landing.unit == fleet]
            else:
                steps.append(StayAboard(fleet))
        possible = [step for step in steps if choose.makes_sense(step, context.phase, context)]
        if not possible:
            raise UnreadableError(_NO_PROVINCE)
        yield Candidates(possible, remark=_GOES_ON)

    yield Foremost(complete)


@reader.rule("next_support")
def _next_support(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    """Read "F S A" and "F S A GoL-Tus" as support from the fleet whose voyage is being ordered."""

    def complete(others: OtherOrders) -> Iterator[Candidates]:
        fleets = _fleets_under_way(tree, context, others)
        if not fleets or token(tree, "CONVOY") or _first_kind(tree) is not UnitKind.FLEET:
            raise UnreadableError(_NO_PROVINCE)
        if any(_next_sea(fleet, context, others.letter) for fleet in fleets):
            raise UnreadableError("A fleet that sails can't also give support. Please give it just one order.")
        aided = tree.subtrees("aided")
        if aided:
            possible = _supports_as_written(fleets, aided[0], context)
        else:
            possible = _supports_for(fleets, _landings_ordered(children(tree, PlaceName), others), context)
        if not possible:
            raise UnreadableError(_WHICH_LANDING)
        yield Candidates(possible, remark=_GOES_ON)

    yield complete


def _supports_as_written(helpers: list[Unit], aided: Node, context: OrderContext) -> list[Order]:
    """List the supports for a unit that is named, whether it lands, moves or holds."""
    (named,) = children(aided, UnitName)
    places = children(aided, PlaceName)
    if places and _is_landing(named, places[0], context):
        return _supports(helpers, _armies_named(named, context), places[0])
    return supports.aids(helpers, context.other(named), supports.targets_of(places, context), convoys=False)


def _fleets_under_way(tree: Node, context: OrderContext, others: OtherOrders) -> list[Unit]:
    """Find the fleet whose voyage the order before is a step of. Failing that, "A/F" is any fleet with an army."""
    carriers = _carriers(context, others)
    just_ordered = {_sea_of(order) for order in others.preceding}
    fleets = [fleet for fleet in carriers if fleet.province in just_ordered]
    if not fleets and token_value(tree, "FLEET") in LOADED_FLEETS:
        return carriers
    return fleets


def _first_kind(tree: Node) -> UnitKind | None:
    """Give the kind of unit that an order opens with. "F+A" is a fleet, and the word "unit" is of no kind."""
    first = children(tree, Token)[0]
    if first.type == "TYPE":
        kind: UnitKind = first.value.kind
        return kind
    return {"ARMY": UnitKind.ARMY, "FLEET": UnitKind.FLEET}.get(first.type)


@reader.rule("move")
def _move(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read "A WMS-Alg" as a landing, if the sender has an army to land from that sea."""
    (named,) = children(tree, UnitName)
    (shore,) = children(tree, PlaceName)
    is_retreat = context.section == "RETREATS" or context.beaten in named.name.provinces
    seas_passed = [each for each in children(tree, Token) if each.type == "SEA"]
    if len(seas_passed) == 1 and _is_at_sea(named, context) and not (is_retreat or _is_at_sea(shore, context)):
        yield Foremost(partial(_sail_and_land, tree, context))
        return
    if is_retreat or seas_passed or not _is_landing(named, shore, context):
        yield from moves.read_move(tree, context)
        return

    def complete(others: OtherOrders) -> Iterator[Candidates]:
        landings = _landings(named, None, shore, context, others)
        carriers = _carriers(context, others)
        if not context.is_current(context.phase) or any(order.unit in carriers for order in landings):
            yield Candidates(landings)
        else:
            yield from moves.read_move(tree, context)

    yield Foremost(complete)


def _sail_and_land(tree: Node, context: OrderContext, others: OtherOrders) -> Iterator[Candidates]:
    """Read "A/F GoL-WMS-Alg" as two steps, if that fleet has an army."""
    (named,) = children(tree, UnitName)
    (shore,) = children(tree, PlaceName)
    fleets = [fleet for fleet in _carriers(context, others) if fleet.province in named.name.provinces]
    if not fleets:
        yield from moves.read_move(tree, context)
        return
    voyages = list(product(fleets, token_value(tree, "SEA").provinces))
    yield Candidates([Move(fleet, Place(sea)) for fleet, sea in voyages])
    yield Candidates([GoAshore(fleet, sea, to) for (fleet, sea), to in product(voyages, shore.name.provinces)])


def _is_landing(named: UnitName, shore: PlaceName, context: OrderContext) -> bool:
    """Say whether the names are those of an army at sea and of land, in a season of moves."""
    seas = context.variant.board.seas
    is_army = named.type is not None and named.type.kind is UnitKind.ARMY
    is_afloat = seas.issuperset(named.name.provinces) or named.name.exact in seas
    goes_ashore = not _is_at_sea(shore, context)
    return is_army and is_afloat and goes_ashore and context.phase.kind is PhaseKind.MOVES


def _is_at_sea(named: UnitName | PlaceName, context: OrderContext) -> bool:
    seas = context.variant.board.seas
    if named.name.exact:
        return named.name.exact in seas
    return seas.issuperset(named.name.provinces)


@reader.rule("aid")
def _aid(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read "A Tun S A WMS-Alg" as support for a landing, whatever is in that sea now."""
    (aided,) = tree.subtrees("aided")
    (named,) = children(aided, UnitName)
    shores = children(aided, PlaceName)
    if token(tree, "CONVOY") or not shores or not _is_landing(named, shores[0], context):
        yield from supports.read_aid(tree, context)
        return
    for helper in listed_units(tree):
        yield Candidates(_supports(context.own(helper), _armies_named(named, context), shores[0]))


@reader.rule("landing_support")
def _landing_support(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read "A Tun S A WMS disembarks Alg", and "F GoL supports the landing", which is for one of the sender's own."""
    if token(tree, "CONVOY"):
        raise UnreadableError("A landing needs no convoy. If you mean a support, please write S.")
    shores = children(tree, PlaceName)
    names = children(tree, UnitName)
    sea = _sea_named(tree)
    if sea:
        names = [UnitName(sea.name)]

    def complete(helpers: list[Unit], others: OtherOrders) -> Iterator[Candidates]:
        landings = _landings_ordered(shores, others)
        if shores and not landings:
            landings = _landings(None, None, shores[0], context, others)
        possible = _supports_for(helpers, landings, context)
        if not possible:
            raise UnreadableError(_WHICH_LANDING)
        yield Candidates(possible)

    for helper in listed_units(tree):
        if names:
            yield Candidates(_supports(context.own(helper), _armies_named(names[0], context), shores[0]))
        else:
            yield partial(complete, context.own(helper))


@reader.rule("aid_into")
def _aid_into(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read "F GoL S A-Sar" as support for the sender's landing there, if there is one."""
    regular = supports.read_aid_into(tree, context)
    for helper, answer in zip(listed_units(tree), regular, strict=True):
        yield _landing_or(answer, tree, context.own(helper), context)


@reader.rule("bare_aid")
def _bare_aid(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read "A Tun supports it" as support for the landing just before it, if there is one."""
    regular = supports.read_bare_aid(tree, context)
    for helper, answer in zip(listed_units(tree), regular, strict=True):
        yield _landing_or(answer, tree, context.own(helper), context)


def _landing_or(
    regular: Candidates | Deferred, tree: Node, helpers: list[Unit], context: OrderContext
) -> Candidates | Deferred:
    """Let an unfinished support be for a landing, before it is read in the regular way."""
    if isinstance(regular, Candidates) or token(tree, "CONVOY"):
        return regular
    shores = children(tree, PlaceName)

    def complete(others: OtherOrders) -> Iterator[Candidates]:
        landings = [order for order in others.preceding if isinstance(order, GoAshore)]
        if shores:
            landings = _landings_ordered(shores, others)
        possible = _supports_for(helpers, landings, context)
        if possible:
            yield Candidates(possible, remark="it can support that landing")
        else:
            yield from regular(others)

    return complete


def _landings_ordered(shores: list[PlaceName], others: OtherOrders) -> list[GoAshore]:
    """List the sender's landings on the shore that is named. With none named, the one just before comes first."""
    landings = [order for order in others.orders if isinstance(order, GoAshore)]
    if shores:
        return [order for order in landings if order.to in shores[0].name.provinces]
    return [order for order in landings if order in others.preceding] or landings


def _supports_for(helpers: list[Unit], landings: list[GoAshore], context: OrderContext) -> list[Order]:
    possible: list[Order] = []
    for helper, landing in product(helpers, landings):
        if helper.reaches(context.variant.board, landing.to):
            army = Unit(landing.power, UnitKind.ARMY, landing.unit.province)
            possible.append(SupportLanding(helper, army, Place(landing.to)))
    return possible


def _supports(helpers: list[Unit], armies: list[Unit], shore: PlaceName) -> list[Order]:
    choices = product(helpers, armies, shore.name.provinces)
    return [SupportLanding(helper, army, Place(to)) for helper, army, to in choices]


def _armies_named(named: UnitName, context: OrderContext) -> list[Unit]:
    """List the armies that a support for a landing may be for. One that isn't there yet belongs to NOBODY."""
    armies = []
    for unit in context.other(named):
        if unit.kind is UnitKind.FLEET:
            unit = unit.cargo or Unit(NOBODY, UnitKind.ARMY, unit.province)
        armies.append(unit)
    return armies


@reader.refine
def _as_voyage(order: Order, context: OrderContext) -> Order:
    """Turn the regular orders that only make sense as steps of a voyage into those steps."""
    if context.phase.kind is not PhaseKind.MOVES or not isinstance(order, Move | Hold | Support | Convoy):
        return order
    seas = context.variant.board.seas
    fleet = _fleet(order.unit, context)
    is_passenger = fleet != order.unit
    if isinstance(order, Move):
        waiting = context.position.occupant.get(order.to.province)
        if is_passenger and order.to.province not in seas:
            return GoAshore(fleet, fleet.province, order.to.province)
        goes_to_sea = order.unit.kind is UnitKind.ARMY and not is_passenger and order.to.province in seas
        if goes_to_sea and waiting and waiting.power == order.power:
            return GoAboard(order.unit, waiting)
    if isinstance(order, Hold) and is_passenger:
        return StayAboard(fleet)
    if type(order) is Support and order.to and order.to.province not in seas and _names_a_landing(order, context):
        army = order.supported.cargo or Unit(NOBODY, UnitKind.ARMY, order.supported.province)
        order = SupportLanding(order.unit, army, Place(order.to.province))
    return replace(order, unit=fleet)


def _names_a_landing(support: Support, context: OrderContext) -> bool:
    """Say whether a support from sea to land can't be for a fleet: the sea is the supporter's own, or is empty."""
    sea = support.supported.province
    is_empty = context.is_current(context.phase) and sea not in context.position.occupant
    return sea in context.variant.board.seas and (is_empty or sea == support.slot)


def _fleet(unit: Unit, context: OrderContext) -> Unit:
    """Give the fleet that carries this unit, if it is an army at sea, and otherwise the unit itself."""
    if unit.kind is not UnitKind.ARMY or unit.province not in context.variant.board.seas:
        return unit
    occupant = context.position.occupant.get(unit.province)
    if context.is_current(context.phase) and occupant and occupant.cargo == unit:
        return occupant
    return Unit(unit.power, UnitKind.FLEET, unit.province)
