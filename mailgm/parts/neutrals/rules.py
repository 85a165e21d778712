"""Neutral units, which stand where they are and fight harder against some powers."""

from mailgm.parts.ring.rules.state import permanent_power
from mailgm.rules.orders import Hold, Order
from mailgm.rules.part import Part
from mailgm.rules.part_settings import read_power, read_powers
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("stands-fast")
class StandsFast(Illegal):
    """A neutral unit neither moves nor supports."""


class NeutralUnits(Part):
    """Makes the units of `power` stand fast.

    They count `strength` against the `foes`, and against the power of a permanent Ring-wearer.
    """

    name = "neutral-units"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.power = read_power(variant, settings, "power")
        self.foes = read_powers(variant, settings, "foes")
        self.strength_against_foes = settings.get("strength", int, 2)

    def objection(self, position: Position, order: Order) -> Illegal | None:
        """Forbid a neutral unit every order but a hold."""
        if order.power == self.power and not isinstance(order, Hold):
            return StandsFast()
        return None

    def strength(self, position: Position, unit: Unit, against: Unit, so_far: int) -> int:
        """Raise a neutral unit's strength against a foe."""
        if unit.power != self.power:
            return so_far
        if against.power in self.foes or against.power == permanent_power(position):
            return max(so_far, self.strength_against_foes)
        return so_far
