"""The orders of army/fleets as text, in codes and in full. A boarding is in `parts/boarding_text.py`."""

from mailgm.language.orders.write import print_order, print_unit, write_order, write_unit
from mailgm.parts.army_fleets.rules.orders import GoAshore, StayAboard
from mailgm.rules.variant import Variant


@write_order.register
def _write_landing(order: GoAshore, variant: Variant) -> str:
    origin = f" FROM {order.sea}" if order.sails_first else ""
    return f"{write_unit(order.unit, variant)} DISEMBARKS{origin} TO {order.to}"


@print_order.register
def _print_landing(order: GoAshore, variant: Variant) -> str:
    name = variant.board.name
    origin = f" from {name(order.sea)}" if order.sails_first else ""
    return f"{print_unit(order.unit, variant)} lands its army{origin} in {name(order.to)}"


@write_order.register
def _write_stay(order: StayAboard, variant: Variant) -> str:
    return f"A {order.unit.province} STAYS ABOARD"


@print_order.register
def _print_stay(order: StayAboard, variant: Variant) -> str:
    return f"{print_unit(order.unit, variant)} keeps its army aboard"
