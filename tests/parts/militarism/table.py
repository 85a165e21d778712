"""A game of Militarism for tests. Powers go by their initials, and orders are in the notation of the rules."""

from mailgm.language.orders.read import read_orders
from mailgm.language.positions import read_position
from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.holdings import state_of
from mailgm.reports.words import explain
from mailgm.rules import play
from mailgm.rules.orders import Override
from mailgm.variant_library import VariantLibrary

VARIANT = VariantLibrary().by_id("militarism")
OPENING = play.opening(VARIANT, "")


class Table:
    """`centers` changes the owners of the centres that it names, and leaves the others as the game opens."""

    def __init__(self, phase="S1901M", centers=None, **units):
        owners = OPENING.centers | {c: VARIANT.find_power(p) for c, p in (centers or {}).items()}
        data = {
            "phase": phase,
            "units": {power: entries.split(", ") for power, entries in units.items()},
            "centers": {power: [c for c in owners if owners[c] == power] for power in VARIANT.powers},
        }
        self.position, self.played = read_position(data, VARIANT, ""), None

    def read(self, power, text):
        return read_orders(text.splitlines(), VARIANT, self.position, VARIANT.find_power(power))

    def orders(self, power, text):
        reading = self.read(power, text)
        assert not (reading.errors or reading.questions or reading.chat or reading.sheet.plans), reading
        return reading.sheet.orders

    def play(self, rulings=(), **letters):
        """Each ruling is a power, one of its orders, and whether it succeeds."""
        orders = [order for power, text in letters.items() for order in self.orders(power, text)]
        overrides = [Override(self.orders(power, text)[0], ok, "a ruling") for power, text, ok in rulings]
        self.played = play.play(VARIANT, self.position, orders, overrides)
        self.position = self.played.position
        return self

    @property
    def units(self):
        return _listed(self.position.units)

    @property
    def dislodged(self):
        return _listed([each.unit for each in self.played.dislodged])

    @property
    def charges(self):
        return {power[0]: points for power, points in state_of(self.position).charges.items()}

    @property
    def passengers(self):
        return [unit.cargo.power[0] for unit in self.position.units if forces.is_shared(unit)]

    def owner(self, center):
        return self.position.centers.get(center, "")[:1] or None

    def said(self, power):
        return [explain(result.reason, VARIANT) for result in self.played.results if result.order.power[0] == power]

    def accounts(self, power):
        return next(e for e in self.played.events if isinstance(e, outcomes.SupplyAccounts) and e.power[0] == power)


def _listed(units):
    powers = {unit.power for unit in units}
    return {p[0]: ", ".join(VARIANT.resolver.write_units(u for u in units if u.power == p)) for p in powers}
