"""The tree of grammar/parts/conversion.lark as an order, and that order as text."""

from collections.abc import Iterator

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Reader
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, UnitName, children
from mailgm.language.orders.write import print_order, print_unit, write_order, write_unit
from mailgm.parts.conversion.rules import Conversion, Convert
from mailgm.rules.position import UnitKind
from mailgm.rules.variant import Variant

reader = Reader(Conversion.name)


@reader.rule("conversion")
def _conversion(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    said = {child.type: child.value for child in tree.children[1:]}
    wanted = said["TYPE"].kind if "TYPE" in said else next((k for k in UnitKind if k.name in said), None)
    units = [unit for unit in context.own(children(tree, UnitName)[0]) if unit.kind is not wanted]
    if not units:
        raise UnreadableError(f"That unit is {'an' if wanted is UnitKind.ARMY else 'a'} {wanted} already.")
    coast = said["COAST"].lstrip("/")[0].upper() + "C" if "COAST" in said else None
    yield Candidates([Convert(unit, coast) for unit in units])


@write_order.register
def _write(order: Convert, variant: Variant) -> str:
    return f"{write_unit(order.unit, variant)} CONVERTS" + (f" {order.coast}" if order.coast else "")


@print_order.register
def _print(order: Convert, variant: Variant) -> str:
    return f"{print_unit(order.unit, variant)} converts" + (f" ({order.coast.lower()})" if order.coast else "")
