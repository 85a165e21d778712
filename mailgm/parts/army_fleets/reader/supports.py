"""Supports for a landing, and those given by a fleet whose voyage is being ordered."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Deferred, OtherOrders
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.regular import supports as regular_supports
from mailgm.language.orders.regular.units import listed_units
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, token
from mailgm.parts.army_fleets.reader.matching import (
    GOES_ON,
    NO_PROVINCE,
    first_kind,
    fleets_under_way,
    is_landing,
    landings_meant,
    next_sea,
    sea_named,
)
from mailgm.parts.army_fleets.reader.registry import reader
from mailgm.parts.army_fleets.rules.orders import GoAshore, SupportLanding
from mailgm.rules.board import Place
from mailgm.rules.orders import Order
from mailgm.rules.position import NOBODY, Unit, UnitKind

_WHICH_LANDING = "I can't tell which landing this supports. Please name its sea and its coast."


@reader.rule("next_support")
def _next_support(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    """Read "F S A" and "F S A GoL-Tus" as support from the fleet whose voyage is being ordered."""

    def complete(others: OtherOrders) -> Iterator[Candidates]:
        fleets = fleets_under_way(tree, context, others)
        if not fleets or token(tree, "CONVOY") or first_kind(tree) is not UnitKind.FLEET:
            raise UnreadableError(NO_PROVINCE)
        if any(next_sea(fleet, context, others.letter) for fleet in fleets):
            raise UnreadableError("A fleet that sails can't also give support. Please give it just one order.")
        aided = tree.subtrees("aided")
        if aided:
            possible = _supports_as_written(fleets, aided[0], context)
        else:
            possible = _supports_for(fleets, _landings_ordered(children(tree, PlaceName), others), context)
        if not possible:
            raise UnreadableError(_WHICH_LANDING)
        yield Candidates(possible, remark=GOES_ON)

    yield complete


def _supports_as_written(helpers: list[Unit], aided: Node, context: OrderContext) -> list[Order]:
    """List the supports for a unit that is named, whether it lands, moves or holds."""
    (named,) = children(aided, UnitName)
    places = children(aided, PlaceName)
    if places and is_landing(named, places[0], context):
        return _supports(helpers, _armies_named(named, context), places[0])
    targets = regular_supports.targets_of(places, context)
    return regular_supports.aids(helpers, context.other(named), targets, convoys=False)


@reader.rule("aid")
def _aid(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read "A Tun S A WMS-Alg" as support for a landing, whatever is in that sea now."""
    (aided,) = tree.subtrees("aided")
    (named,) = children(aided, UnitName)
    shores = children(aided, PlaceName)
    if token(tree, "CONVOY") or not shores or not is_landing(named, shores[0], context):
        yield from regular_supports.read_aid(tree, context)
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
    sea = sea_named(tree)
    if sea:
        names = [UnitName(sea.name)]

    def complete(helpers: list[Unit], others: OtherOrders) -> Iterator[Candidates]:
        landings = _landings_ordered(shores, others)
        if shores and not landings:
            landings = landings_meant(None, None, shores[0], context, others)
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
    regular = regular_supports.read_aid_into(tree, context)
    for helper, answer in zip(listed_units(tree), regular, strict=True):
        yield _landing_or(answer, tree, context.own(helper), context)


@reader.rule("bare_aid")
def _bare_aid(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read "A Tun supports it" as support for the landing just before it, if there is one."""
    regular = regular_supports.read_bare_aid(tree, context)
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
