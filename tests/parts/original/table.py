"""Small games of 1958 Diplomacy, played as the public JSON plays them."""

from functools import cache

from mailgm.cli._steps import CaseGame
from mailgm.language.orders.read import read_orders
from mailgm.language.positions import read_position
from mailgm.reports.receipts import receipt
from mailgm.variant_library import VariantLibrary

POWERS = {"A": "AUSTRIA", "E": "ENGLAND", "F": "FRANCE", "G": "GERMANY", "I": "ITALY", "R": "RUSSIA", "T": "TURKEY"}


@cache
def variant():
    return VariantLibrary().by_id("1958")


def lists(text):
    """Turn "F: A PAR, A PAR | G: A BUR" into each power's sorted list."""
    entries = [part.split(":") for part in text.split("|") if part]
    return {POWERS[power.strip()]: sorted(item.strip() for item in items.split(",")) for power, items in entries}


class Game:
    def __init__(self, units, phase="S1901M", centers=None, rules=None, **keys):
        self.variant = rules or variant()
        data = {"phase": phase, "units": lists(units), "centers": centers and lists(centers), **keys}
        self.case = CaseGame(self.variant, read_position(data, self.variant, "1"))

    @property
    def position(self):
        return self.case.position

    def play(self, **orders):
        """Play the next phase. Each power's lines are parted by semicolons."""
        lines = {POWERS[power]: text.split("; ") for power, text in orders.items()}
        self.answer = self.case.play_step({"orders": lines})
        return self

    def shows(self, units, dislodged=""):
        assert (self.answer["units"], self.answer["dislodged"]) == (lists(units), lists(dislodged)), self.failures
        return self

    @property
    def failures(self):
        return [f"{each['order']}: {each['reason']}" for each in self.answer["results"] if not each["ok"]]

    def read(self, power, text):
        return read_orders(text.split("\n"), self.variant, self.position, POWERS[power])

    def receipt(self, power, text):
        reading = self.read(power, text)
        return "\n".join(receipt(self.variant, self.position, POWERS[power], reading.sheet, [reading]))
