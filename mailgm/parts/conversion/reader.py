"""The tree of grammar/parts/conversion.lark as an order, and that order as text."""

from collections.abc import Iterator

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Reader
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, UnitName, children, token, token_value
from mailgm.language.orders.write import print_order, print_unit, write_order, write_unit
from mailgm.parts.conversion.rules import Conversion, Convert
from mailgm.rules.position import UnitKind, UnitType
from mailgm.rules.variant import Variant

reader = Reader(Conversion.name)


@reader.rule("conversion")
def _conversion(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    wanted = _wanted_kind(tree)
    named = children(tree, UnitName)[0]
    units = [unit for unit in context.own(named) if unit.kind is not wanted]
    if not units:
        article = "an" if wanted is UnitKind.ARMY else "a"
        raise UnreadableError(f"That unit is {article} {wanted} already.")
    coast = _coast(tree)
    yield Candidates([Convert(unit, coast) for unit in units])


def _wanted_kind(tree: Node) -> UnitKind | None:
    """Find what the unit is to become, if the order says."""
    unit_type: UnitType | None = token_value(tree, "TYPE")
    if unit_type:
        return unit_type.kind
    if token(tree, "ARMY"):
        return UnitKind.ARMY
    if token(tree, "FLEET"):
        return UnitKind.FLEET
    return None


def _coast(tree: Node) -> str | None:
    """Turn a coast as it was written, such as "/nc" or "north coast", into its code."""
    written: str | None = token_value(tree, "COAST")
    if written is None:
        return None
    direction = written.lstrip("/")[0]
    return f"{direction.upper()}C"


@write_order.register
def _write(order: Convert, variant: Variant) -> str:
    text = f"{write_unit(order.unit, variant)} CONVERTS"
    if order.coast:
        text += f" {order.coast}"
    return text


@print_order.register
def _print(order: Convert, variant: Variant) -> str:
    text = f"{print_unit(order.unit, variant)} converts"
    if order.coast:
        text += f" ({order.coast.lower()})"
    return text
