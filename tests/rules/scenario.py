"""Small positions written as their orders: each unit stands where its order finds it."""

from functools import cache

from mailgm.language.orders.read import read_orders
from mailgm.language.positions import read_position
from mailgm.parts import load_variant
from mailgm.reports.words import explain
from mailgm.rules.orders import Override
from mailgm.rules.play import play
from mailgm.variant_library import VariantLibrary


@cache
def standard(rulebook="2023"):
    return load_variant({**VariantLibrary().by_id("standard").data, "rulebook": rulebook})


class Turn:
    """`Turn(FRANCE="A PAR - BUR; A MAR H")`. `force` maps an order to the outcome that the GM rules."""

    def __init__(self, rulebook="2023", position=None, force=None, **orders):
        self.variant = standard(rulebook)
        lines = {power: [line.strip() for line in text.split(";")] for power, text in orders.items()}
        units = {power: [" ".join(line.split()[:2]) for line in mine] for power, mine in lines.items()}
        if not hasattr(position, "units"):
            position = read_position({"units": units} | (position or {}), self.variant, "1")
        self.before = position
        self.orders = {
            line: order
            for power, mine in lines.items()
            for line in mine
            for order in read_orders([line], self.variant, position, power).sheet.orders
        }
        overrides = [Override(self.orders[line], outcome, "so ruled") for line, outcome in (force or {}).items()]
        self.played = play(self.variant, position, list(self.orders.values()), overrides)

    def then(self, force=None, **orders):
        return Turn(self.variant.rulebook.name, self.played.position, force, **orders)

    def why(self, line):
        return next(explain(r.reason, self.variant) for r in self.played.results if r.order == self.orders[line])

    @property
    def failed(self):
        outcome = {result.order: result.ok for result in self.played.results}
        return {line for line, order in self.orders.items() if not outcome[order]}

    @property
    def units(self):
        return set(self.variant.resolver.write_units(self.played.position.units))

    @property
    def dislodged(self):
        return {each.unit.province: {str(place) for place in each.retreats} for each in self.played.dislodged}
