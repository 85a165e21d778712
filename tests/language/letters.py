"""What the tests of the order language share: a few positions, and a letter read against one."""

from functools import cache

from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import write_order
from mailgm.language.positions import read_position
from mailgm.variant_library import VariantLibrary

SHELF = VariantLibrary()
STANDARD = SHELF.by_id("standard")

_UNITS = {
    "FRANCE": ["A PAR", "A MAR", "F BRE", "A BUR", "F ENG", "A PIC", "F MAO", "F SPA/SC", "F NTH", "A LON", "F STP/SC"],
    "GERMANY": ["A MUN", "A RUH", "F KIE"],
}
_POSITIONS = {
    "moves": {"phase": "F1901M", "units": _UNITS},
    "retreats": {
        "phase": "F1901R",
        "units": {"FRANCE": ["A MAR"], "GERMANY": ["A BUR", "F NTH"]},
        "dislodged": {"FRANCE": ["A BUR", "F NTH"]},
    },
    "builds": {"phase": "W1901A", "units": {"FRANCE": ["A BUR"]}},
    "removals": {"phase": "W1901A", "units": _UNITS},
}


@cache
def position(name="moves"):
    return read_position(_POSITIONS[name], STANDARD, "seed")


def read(text, phase="moves", power="FRANCE", **more):
    """⏎ stands for a line's end."""
    return read_orders(text.split("⏎"), STANDARD, position(phase), power, **more)


def written(orders, variant=STANDARD):
    return "; ".join(write_order(order, variant) for order in orders)
