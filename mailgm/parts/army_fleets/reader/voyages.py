"""The steps of a voyage: boarding, sailing, landing and staying aboard."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from lark import Token

from mailgm.language.orders import choose
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Deferred, Foremost, OtherOrders
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.regular import moves
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, token_value
from mailgm.parts.army_fleets.reader.matching import (
    GOES_ON,
    NO_PROVINCE,
    carrier_of,
    carriers_of_sender,
    first_kind,
    fleets_meant,
    fleets_under_way,
    is_at_sea,
    is_landing,
    landings_meant,
    sea_named,
    sea_of,
)
from mailgm.parts.army_fleets.reader.registry import reader
from mailgm.parts.army_fleets.rules.orders import GoAboard, GoAshore, StayAboard, SupportLanding
from mailgm.rules.board import Place
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Convoy, Hold, Move, Order, Support
from mailgm.rules.position import NOBODY, Unit, UnitKind

_NO_CARRIER = "I find no fleet of yours that has this army aboard, or takes it aboard. Please name the fleet's sea."


@reader.rule("boarding")
def _boarding(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    """Read "A Mar boards F GoL" and "F GoL picks up A Mar"."""
    army_name, fleet_name = children(tree, UnitName)
    if is_at_sea(army_name, context) and not is_at_sea(fleet_name, context):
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
    (shore,) = children(tree, PlaceName)
    yield Foremost(partial(_read_landing, _unit_named(tree), sea_named(tree), shore, context))


def _read_landing(
    named: UnitName | None, sea: PlaceName | None, shore: PlaceName, context: OrderContext, others: OtherOrders
) -> Iterator[Candidates]:
    landings = landings_meant(named, sea, shore, context, others)
    if not landings:
        raise UnreadableError(_NO_CARRIER)
    yield Candidates(landings)


def _unit_named(tree: Node) -> UnitName | None:
    return next(iter(children(tree, UnitName)), None)


@reader.rule("stays_aboard")
def _stays_aboard(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    named = _unit_named(tree)

    def complete(others: OtherOrders) -> Iterator[Candidates]:
        fleets = fleets_meant(named, context, others)
        if not fleets:
            raise UnreadableError(_NO_CARRIER)
        just_ordered = {sea_of(order) for order in others.preceding}
        likeliest = [fleet for fleet in fleets if fleet.province in just_ordered]
        yield Candidates([StayAboard(fleet) for fleet in likeliest or fleets])

    yield complete


@reader.rule("next_step")
def _next_step(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    """Read "F-WMS", "A-Alg" and "A/F holds" as the next step of the voyage that is being ordered."""
    places = children(tree, PlaceName)

    def complete(others: OtherOrders) -> Iterator[Candidates]:
        steps: list[Order] = []
        for fleet in fleets_under_way(tree, context, others):
            if first_kind(tree) is UnitKind.FLEET:
                if places:
                    steps += moves.moves_to(places[0], [fleet], False, context)
                else:
                    steps.append(Hold(fleet))
            elif places:
                landings = landings_meant(None, None, places[0], context, others)
                steps += [landing for landing in landings if landing.unit == fleet]
            else:
                steps.append(StayAboard(fleet))
        possible = [step for step in steps if choose.makes_sense(step, context.phase, context)]
        if not possible:
            raise UnreadableError(NO_PROVINCE)
        yield Candidates(possible, remark=GOES_ON)

    yield Foremost(complete)


@reader.rule("move")
@reader.rule("shipment")
def _move(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read "A WMS-Alg" as a landing, if the sender has an army to land from that sea."""
    (named,) = children(tree, UnitName)
    (shore,) = children(tree, PlaceName)
    is_retreat = context.section == "RETREATS" or context.beaten in named.name.provinces
    seas_passed = [each for each in children(tree, Token) if each.type == "SEA"]
    if len(seas_passed) == 1 and is_at_sea(named, context) and not (is_retreat or is_at_sea(shore, context)):
        yield Foremost(partial(_sail_and_land, tree, context))
        return
    if is_retreat or seas_passed or not is_landing(named, shore, context):
        yield from moves.read_move(tree, context)
        return

    def complete(others: OtherOrders) -> Iterator[Candidates]:
        landings = landings_meant(named, None, shore, context, others)
        carriers = carriers_of_sender(context, others)
        if not context.is_current(context.phase) or any(order.unit in carriers for order in landings):
            yield Candidates(landings)
        else:
            yield from moves.read_move(tree, context)

    yield Foremost(complete)


def _sail_and_land(tree: Node, context: OrderContext, others: OtherOrders) -> Iterator[Candidates]:
    """Read "A/F GoL-WMS-Alg" as two steps, if that fleet has an army."""
    (named,) = children(tree, UnitName)
    (shore,) = children(tree, PlaceName)
    fleets = [fleet for fleet in carriers_of_sender(context, others) if fleet.province in named.name.provinces]
    if not fleets:
        yield from moves.read_move(tree, context)
        return
    voyages = list(product(fleets, token_value(tree, "SEA").provinces))
    yield Candidates([Move(fleet, Place(sea)) for fleet, sea in voyages])
    yield Candidates([GoAshore(fleet, sea, to) for (fleet, sea), to in product(voyages, shore.name.provinces)])


@reader.refine
def _as_voyage(order: Order, context: OrderContext) -> Order:
    """Turn the regular orders that only make sense as steps of a voyage into those steps."""
    if context.phase.kind is not PhaseKind.MOVES or not isinstance(order, Move | Hold | Support | Convoy):
        return order
    seas = context.variant.board.seas
    fleet = carrier_of(order.unit, context)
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
