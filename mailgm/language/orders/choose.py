"""Choosing among the things that an order might mean, and saying how it was read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mailgm.language.orders.context import OrderContext, unit_or_cargo
from mailgm.language.orders.loose_matches import Misspelt
from mailgm.language.orders.statements import Statement
from mailgm.language.orders.tree import PlaceName, UnitName
from mailgm.rules import play, reasons
from mailgm.rules.board import COAST_NAMES, Place
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.orders import Build, Move, Order, Support, UnitOrder
from mailgm.rules.plans import with_units
from mailgm.rules.position import NOBODY, Dislodgement, Position, Unit, UnitKind

_HAS_PROVINCE = (Unit, Place)


def narrowed(candidates: Sequence[Order], statement: Statement, phase: Phase, context: OrderContext) -> list[Order]:
    """Keep the candidates that make sense, or the likeliest of them if none does."""
    if len(candidates) == 1:
        return list(candidates)
    sensible = [order for order in candidates if makes_sense(order, phase, context)]
    left = sensible or list(candidates)
    rivals = _rivals_of_codes(statement, any_sensible=bool(sensible))
    left = [order for order in left if rivals.isdisjoint(provinces_of(order))] or left
    if context.is_current(phase) or isinstance(left[0], Build):
        return list(dict.fromkeys(left))
    # In a later season, whatever unit stands there will be ordered. So candidates that differ only in their units'
    # types are one order, and the first stands for them all.
    alike = {with_units(order, _any_unit): order for order in reversed(left)}
    return list(reversed(alike.values()))


def makes_sense(order: Order, phase: Phase, context: OrderContext) -> bool:
    """Say whether an order is legal, or in a later phase could be."""
    is_current = context.is_current(phase)
    position = context.position if is_current else _best_position_for(order, phase, context)
    fault = play.check(context.variant, position, order)
    if fault:
        return not is_current and isinstance(fault, reasons.Circumstantial)
    if isinstance(order, Support) and order.to and order.supported.power != NOBODY:
        fault = play.check(context.variant, position, Move(order.supported, order.to))
        return not isinstance(fault, reasons.OutOfReach | reasons.NoConvoyPossible)
    return True


def provinces_of(order: Order) -> set[object]:
    """Gather the provinces that an order names. The values of its other fields come along, and match no province."""
    return {field.province if isinstance(field, _HAS_PROVINCE) else field for field in _fields(order)}


def liberties(order: Order, statement: Statement, context: OrderContext) -> Iterator[str]:
    """Put into words each way in which the order isn't just what was typed."""
    fields = _fields(order)
    for named in statement.mentions:
        name = named.name
        for field in fields:
            code = field.province if isinstance(field, _HAS_PROVINCE) else field
            if not isinstance(code, str) or code not in name.provinces:
                continue
            if code != name.exact and name.text:
                yield f"“{name.text}” is taken for {context.variant.board.name(code)}"
            if isinstance(named, UnitName) and isinstance(field, Unit) and not _names_another(named, field, fields):
                yield from _corrections(named, unit_or_cargo(named, field), context)
                if named.type is None and isinstance(order, Build):
                    yield "no other kind of unit can be built there"
            elif isinstance(named, PlaceName) and isinstance(field, Place) and field.coast and not named.coast:
                yield f"the {COAST_NAMES[field.coast]} is the only one that it can reach"
    if statement.cost:
        for _, word in statement.tokens:
            if isinstance(word, Misspelt):
                yield f"“{word.typed}” is taken for “{word}”"
        if statement.lacks_dash:
            yield "there was no dash"


def _names_another(named: UnitName, unit: Unit, fields: list[object]) -> bool:
    """Say whether the name is that of another of the order's units, which shares this one's province."""
    if named.type is None or named.type.kind is unit.kind:
        return False
    beside = [other for other in fields if isinstance(other, Unit) and other.province == unit.province]
    return any(other.kind is named.type.kind for other in beside)


def _rivals_of_codes(statement: Statement, any_sensible: bool) -> set[str]:
    """Find the provinces that lose to a code which begins their names, as the Tyrrhenian Sea loses to Tyr.

    A unit that is named by the code alone may as well be the other one, so long as some reading makes sense.
    """
    rivals: set[str] = set()
    exact = set()
    for named in statement.mentions:
        if named.name.exact and (isinstance(named, PlaceName) or named.type or not any_sensible):
            rivals.update(named.name.provinces)
            exact.add(named.name.exact)
    return rivals - exact


def _any_unit(unit: Unit) -> Unit:
    return Unit(NOBODY, UnitKind.ARMY, unit.province)


def _best_position_for(order: Order, phase: Phase, context: OrderContext) -> Position:
    """Imagine a later position in which everything is as the order would have it."""
    board = context.variant.board
    empty = replace(context.position, phase=phase, units=(), dislodged=())
    if isinstance(order, Build):
        return replace(empty, centers=dict.fromkeys(board.centers, order.power))
    units = [field for field in _fields(order) if isinstance(field, Unit)]
    if phase.kind is PhaseKind.RETREATS and units:
        retreating = [order.unit] if isinstance(order, UnitOrder) else units
        dislodged = []
        for unit in retreating:
            ways_ashore = unit.cargo.moves(board) if unit.cargo else ()
            dislodged.append(Dislodgement(unit, (*unit.moves(board), *ways_ashore)))
        return replace(empty, dislodged=tuple(dislodged), units=tuple(retreating))
    free_seas = board.seas - {unit.province for unit in units}
    convoying_fleets = [Unit(NOBODY, UnitKind.FLEET, sea) for sea in free_seas]
    return replace(empty, units=(*convoying_fleets, *units))


def _fields(order: Order) -> list[object]:
    """List the values of an order's fields, with the items of a tuple one by one."""
    values: list[object] = []
    for name in order.__match_args__:  # type: ignore[attr-defined]
        value = getattr(order, name)
        if isinstance(value, tuple):
            values += value
        else:
            values.append(value)
    return values


def _corrections(named: UnitName, unit: Unit, context: OrderContext) -> Iterator[str]:
    """Say where the unit differs from what was written of it."""
    variant = context.variant
    is_mistyped = named.type and (named.type.kind is not unit.kind or named.type.strength not in (1, unit.strength))
    is_named_by_its_fleet = unit.kind is UnitKind.ARMY and unit.province in variant.board.seas
    if is_mistyped and named.type and not (is_named_by_its_fleet and named.type.kind is UnitKind.FLEET):
        article = "an" if unit.kind is UnitKind.ARMY else "a"
        size = f" ({variant.symbol(unit)})" if named.type.kind is unit.kind else ""
        yield f"the unit in {variant.board.name(unit.province)} is {article} {unit.kind}{size}"
    if named.coast and unit.coast and named.coast != unit.coast:
        yield f"the fleet is on the {COAST_NAMES[unit.coast]}"
    if named.power and unit.power in variant.powers and named.power != unit.power:
        yield f"the unit in {variant.board.name(unit.province)} is {variant.powers[unit.power].adjective}"
