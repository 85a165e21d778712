"""Sealed orders have no grammar. They are written back as they came."""

from mailgm.language.orders.write import print_order, write_order
from mailgm.parts.by_hand.rules import Sealed
from mailgm.rules.variant import Variant


@write_order.register
@print_order.register
def _as_written(order: Sealed, variant: Variant) -> str:
    return order.text
