"""Two limits on fleets: how many may be built, and that none convoys."""

from collections.abc import Mapping, Sequence
from typing import Any

from mailgm.rules.classic import legality
from mailgm.rules.orders import Build, Convoy, Move, Order
from mailgm.rules.part import Part
from mailgm.rules.part_settings import known_power, powers_in_json
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("fleet-limit")
class FleetLimit(Illegal):
    power: str
    allowed: int


class FleetLimits(Part):
    """`builds` says how many fleets each power may build in the whole game. One that isn't named builds none."""

    name = "fleet-limits"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        builds = settings.table("builds")
        self.allowed = {known_power(variant, builds, power, power): builds.get(power, int) for power in builds.data}

    def left(self, position: Position, power: str) -> int:
        return max(self.allowed.get(power, 0) - self._builders(position).count(power), 0)

    def objection(self, position: Position, order: Order) -> Illegal | None:
        if isinstance(order, Build) and order.unit.kind is UnitKind.FLEET and not self.left(position, order.power):
            return FleetLimit(order.power, self.allowed.get(order.power, 0))
        return None

    def built(self, position: Position, unit: Unit) -> Position:
        if unit.kind is not UnitKind.FLEET:
            return position
        return position.with_fact(self.name, (*self._builders(position), unit.power))

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Without the key, a power with more fleets than it began with has built them."""
        if data.get("fleets_built") is not None:
            builders = powers_in_json(self.variant, "fleets_built", data["fleets_built"])
        else:
            gained = {p: _fleets(position.units_of(p)) - _fleets(self.variant.powers[p].units) for p in self.allowed}
            builders = tuple(power for power, count in gained.items() for _ in range(count))
        return position.with_fact(self.name, builders) if builders else position

    def write_json(self, position: Position) -> dict[str, Any]:
        builders = self._builders(position)
        return {"fleets_built": list(builders)} if builders else {}

    def _builders(self, position: Position) -> tuple[str, ...]:
        """A power's code for each fleet that it has built."""
        return position.fact(self.name, tuple) or ()


def _fleets(units: Sequence[Unit]) -> int:
    return sum(unit.kind is UnitKind.FLEET for unit in units)


@record("no-convoys")
class ConvoysForbidden(Illegal):
    pass


class NoConvoys(Part):
    name = "no-convoys"

    def objection(self, position: Position, order: Order) -> Illegal | None:
        if isinstance(order, Move):
            return legality.check_step(self.variant.board, position.occupant[order.unit.province], order.to)
        return ConvoysForbidden() if isinstance(order, Convoy) else None
