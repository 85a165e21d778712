"""The trees of grammar/parts/garrison.lark as orders, and those orders as text."""

from collections.abc import Iterator, Sequence

from lark import Token

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Reader
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, token
from mailgm.language.orders.write import print_order, write_order
from mailgm.parts.garrison.rules import CityGarrison, DeclareWar, Permit
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Support
from mailgm.rules.position import Unit
from mailgm.rules.variant import Variant

reader = Reader(CityGarrison.name)


@reader.rule("permit")
def _permit(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    city = _garrison(children(tree, PlaceName), context).province
    phase = context.phase
    if phase != context.position.phase:
        # A permission that is sent ahead waits for the next moves.
        phase = context.next(PhaseKind.MOVES)
    granted = not token(tree, "FORBID", "REFUSE", "KEEP_OUT", "CLOSE_CITY")
    for guest in _powers(tree):
        yield Candidates([Permit(context.sender(city), guest, granted)], phase)


@reader.rule("war")
def _war(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    for enemy in _powers(tree):
        yield Candidates([DeclareWar(context.sender(), enemy)])


@reader.rule("garrison_aid")
def _garrison_aid(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    garrison = _garrison([*children(tree, PlaceName), *children(tree, UnitName)], context)
    if token(tree, "CONVOY"):
        raise UnreadableError("The garrison never moves.")
    supporters = children(tree, Node)[0].children
    for named in supporters:
        yield Candidates([Support(unit, garrison) for unit in context.own(named)])


def _powers(tree: Node) -> list[str]:
    return [child.value for child in children(tree, Token) if child.type in ("POWER", "NATION")]


def _garrison(named: Sequence[PlaceName | UnitName], context: OrderContext) -> Unit:
    """Give the garrison, having checked that every place in the order is its city."""
    rule = context.variant.part(CityGarrison)
    assert rule, "the part brought this grammar"
    if any(rule.unit.province not in each.name.provinces for each in named):
        raise UnreadableError(f"Only {context.variant.board.name(rule.unit.province)} has a garrison.")
    return rule.unit


@write_order.register
def _write_permit(order: Permit, variant: Variant) -> str:
    verb = "PERMIT" if order.granted else "DO NOT PERMIT"
    return f"{verb} {order.about}"


@print_order.register
def _print_permit(order: Permit, variant: Variant) -> str:
    rule = variant.part(CityGarrison)
    verb = "Permit" if order.granted else "Do not permit"
    text = f"{verb} {variant.powers[order.about].name}"
    if rule:
        text += f" to enter {variant.board.name(rule.unit.province)}"
    return text


@write_order.register
def _write_war(order: DeclareWar, variant: Variant) -> str:
    return f"DECLARE WAR ON {order.about}"


@print_order.register
def _print_war(order: DeclareWar, variant: Variant) -> str:
    return f"Declare war on {variant.powers[order.about].name}"
