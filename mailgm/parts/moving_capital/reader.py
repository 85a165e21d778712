"""The tree of grammar/parts/moving-capital.lark as an order, and that order as text."""

from collections.abc import Iterator

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Reader
from mailgm.language.orders.tree import Node, mentions
from mailgm.language.orders.write import print_order, write_order
from mailgm.parts.moving_capital.rules import MovingCapital, NameCapital
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.variant import Variant

reader = Reader(MovingCapital.name)


@reader.rule("capital")
def _capital(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    """Read the naming of a capital. From a power that still has one, it is kept for the next builds."""
    (named,) = mentions(tree)
    orders = [NameCapital(context.sender(code), code) for code in named.name.provinces]
    part = context.variant.part(MovingCapital)
    phase = context.phase
    has_capital = part and part.capital(context.position, orders[0].power)
    if has_capital and (context.is_current(phase) or phase.kind is PhaseKind.RETREATS):
        phase = context.next(PhaseKind.ADJUSTMENTS)
    yield Candidates(orders, phase)


@write_order.register
def _write(order: NameCapital, variant: Variant) -> str:
    return f"CAPITAL {order.province}"


@print_order.register
def _print(order: NameCapital, variant: Variant) -> str:
    return f"Capital: {variant.board.name(order.province)}"
