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
    """The units of `power` count `strength` against the `foes`, and against the power of a permanent Ring-wearer."""

    name = "neutral-units"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.power = read_power(variant, settings, "power")
        self.foes = read_powers(variant, settings, "foes")
        self.roused = settings.get("strength", int, 2)

    def objection(self, position: Position, order: Order) -> Illegal | None:
        return StandsFast() if order.power == self.power and not isinstance(order, Hold) else None

    def strength(self, position: Position, unit: Unit, against: Unit, so_far: int) -> int:
        if unit.power == self.power and against.power in (*self.foes, permanent_power(position)):
            return max(so_far, self.roused)
        return so_far
