"""Choosing among the things that an order might mean, and saying how it was read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.lexicon import Misspelt
from mailgm.language.orders.statements import Statement
from mailgm.language.orders.tree import Node, PlaceName, UnitName, mentions
from mailgm.rules import play, reasons
from mailgm.rules.board import COAST_NAMES, Place
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.orders import Build, Move, Order, Support, UnitOrder
from mailgm.rules.plans import with_units
from mailgm.rules.position import NOBODY, Dislodgement, Position, Unit, UnitKind

_PLACED = Unit | Place


def narrowed(candidates: Sequence[Order], tree: Node, phase: Phase, context: OrderContext) -> list[Order]:
    """The candidates that make sense, or the likeliest of them if none does."""
    if len(candidates) == 1:
        return list(candidates)
    sensible = [order for order in candidates if makes_sense(order, phase, context)]
    named = [each for each in mentions(tree) if each.name.exact]
    # A unit named by a code alone, such as Tyr, may as well be the other one. Anywhere else the code wins.
    named = [each for each in named if isinstance(each, PlaceName) or each.type or not sensible]
    rivals = {code for each in named for code in each.name.provinces} - {each.name.exact for each in named}
    left = sensible or list(candidates)
    left = [order for order in left if rivals.isdisjoint(provinces_of(order))] or left
    if phase == context.position.phase or isinstance(left[0], Build):
        return list(dict.fromkeys(left))
    # In a later season, whatever unit stands there will be ordered.
    alike = {with_units(order, lambda u: Unit(NOBODY, UnitKind.ARMY, u.province)): order for order in left[::-1]}
    return list(alike.values())[::-1]


def makes_sense(order: Order, phase: Phase, context: OrderContext) -> bool:
    """Whether it is legal, or in a later phase could be."""
    variant = context.variant
    position = context.position if phase == context.position.phase else _kindest(order, phase, context)
    if fault := play.check(variant, position, order):
        return phase != context.position.phase and isinstance(fault, reasons.Circumstantial)
    if isinstance(order, Support) and order.to and order.supported.power != NOBODY:
        fault = play.check(variant, position, Move(order.supported, order.to))
        return not isinstance(fault, reasons.OutOfReach | reasons.NoConvoyPossible)
    return True


def _kindest(order: Order, phase: Phase, context: OrderContext) -> Position:
    """A later position in which everything is as the order would have it."""
    board, units = context.variant.board, [unit for unit in _details(order) if isinstance(unit, Unit)]
    position = replace(context.position, phase=phase, units=(), dislodged=())
    if isinstance(order, Build):
        return replace(position, centers=dict.fromkeys(board.centers, order.power))
    if phase.kind is PhaseKind.RETREATS and units:
        own = [order.unit] if isinstance(order, UnitOrder) else units
        ways = ((u, (*u.moves(board), *(u.cargo.moves(board) if u.cargo else ()))) for u in own)
        return replace(position, dislodged=tuple(Dislodgement(*way) for way in ways), units=tuple(own))
    fleets = (Unit(NOBODY, UnitKind.FLEET, sea) for sea in board.seas - {unit.province for unit in units})
    return replace(position, units=(*fleets, *units))


def _details(order: Order) -> list[object]:
    values = [getattr(order, name) for name in order.__match_args__]  # type: ignore[attr-defined]
    return [each for value in values for each in (value if isinstance(value, tuple) else (value,))]


def provinces_of(order: Order) -> set[object]:
    return {detail.province if isinstance(detail, _PLACED) else detail for detail in _details(order)}


def liberties(order: Order, piece: Statement, context: OrderContext) -> Iterator[str]:
    """Each way in which the order isn't just what was typed."""
    details = [(each, each.province if isinstance(each, _PLACED) else each) for each in _details(order)]
    for named in piece.mentions:
        name = named.name
        for detail, code in details:
            if isinstance(code, str) and code in name.provinces:
                if code != name.exact and name.text:
                    yield f"“{name.text}” is taken for {context.variant.board.name(code)}"
                if isinstance(named, UnitName) and isinstance(detail, Unit):
                    yield from _corrections(named, detail, isinstance(order, Build), context)
                elif isinstance(named, PlaceName) and isinstance(detail, Place) and detail.coast and not named.coast:
                    yield f"the {COAST_NAMES[detail.coast]} is the only one that it can reach"
    if piece.cost:
        yield from (f"“{word.typed}” is taken for “{word}”" for _, word in piece.tokens if isinstance(word, Misspelt))
        if piece.value("_GAP") is not None:
            yield "there was no dash"


def _corrections(named: UnitName, unit: Unit, is_new: bool, context: OrderContext) -> Iterator[str]:
    variant = context.variant
    unit = unit.cargo if unit.cargo and named.type and named.type.kind is unit.cargo.kind else unit
    if named.type and (named.type.kind is not unit.kind or named.type.strength not in (1, unit.strength)):
        size = f" ({variant.symbol(unit)})" if named.type.kind is unit.kind else ""
        article = "an" if unit.kind is UnitKind.ARMY else "a"
        yield f"the unit in {variant.board.name(unit.province)} is {article} {unit.kind}{size}"
    if named.coast and unit.coast and named.coast != unit.coast:
        yield f"the fleet is on the {COAST_NAMES[unit.coast]}"
    if named.power and unit.power in variant.powers and named.power != unit.power:
        yield f"the unit in {variant.board.name(unit.province)} is {variant.powers[unit.power].adjective}"
    if is_new and named.type is None:
        yield "no other kind of unit can be built there"
