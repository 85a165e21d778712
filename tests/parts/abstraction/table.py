"""Abstraction's cases, written as the JSON of `mailgm adjudicate` has them."""

from mailgm.cli._steps import CaseGame
from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import write_order
from mailgm.language.positions import read_position
from mailgm.variant_library import VariantLibrary

VARIANT = VariantLibrary().by_id("abstraction")
POWERS = {code[0]: code for code in VARIANT.powers}


def by_power(text):
    """Turn "F: A MAR, F GOL | I: F TYS" into lists by power."""
    parts = [part.split(":") for part in text.split("|") if part.strip()]
    return {POWERS[initial.strip()]: [each.strip() for each in rest.split(",")] for initial, rest in parts}


def position(units, phase="July 1914", variant=VARIANT, **more):
    return read_position({"phase": phase, "units": by_power(units), **more}, variant, "1")


def read(units, text, **more):
    return read_orders(text.splitlines(), VARIANT, position(units, **more), "FRANCE")


def filed(units, text):
    reading = read(units, text)
    assert not (reading.errors or reading.questions or reading.chat)
    return sorted(write_order(order, VARIANT) for order in reading.sheet.orders)


class Game:
    def __init__(self, units, phase="July 1914", variant=VARIANT, **more):
        self.case = CaseGame(variant, position(units, phase, variant, **more))

    def play(self, orders="", phase=None):
        self.step = self.case.play_step({"orders": by_power(orders), "phase": phase})
        return self

    def has(self, units, dislodged=""):
        for key, wanted in (("units", units), ("dislodged", dislodged)):
            assert self.step[key] == {power: sorted(each) for power, each in by_power(wanted).items()}, self.step
        return self

    @property
    def reasons(self):
        return "\n".join(f"{result['order']}: {result['reason']}" for result in self.step["results"])

    @property
    def retreats(self):
        (dislodged,) = self.case.position.dislodged
        return " ".join(str(place) for place in dislodged.retreats)
