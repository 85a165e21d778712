"""An order to board a fleet, as text. Two parts have one, and though their rules differ it is written alike."""

from mailgm.language.orders.write import print_order, print_other, print_unit, write_order, write_unit
from mailgm.parts.army_fleets.rules.orders import GoAboard
from mailgm.parts.shared_provinces.rules.orders import BoardInPort
from mailgm.rules.variant import Variant


@write_order.register
def _write(order: GoAboard | BoardInPort, variant: Variant) -> str:
    return f"{write_unit(order.unit, variant)} BOARDS {write_unit(order.fleet, variant)}"


@print_order.register
def _print(order: GoAboard | BoardInPort, variant: Variant) -> str:
    return f"{print_unit(order.unit, variant)} boards {print_other(order.fleet, order.power, variant)}"
