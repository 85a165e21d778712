"""Two limits on fleets: how many may be built, and that none convoys."""

from collections.abc import Mapping, Sequence
from typing import Any

from mailgm.rules.classic import legality, muster
from mailgm.rules.orders import Build, Convoy, Move, Order
from mailgm.rules.part import Part
from mailgm.rules.part_settings import known_power, powers_in_json, read_powers
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("fleet-limit")
class FleetLimit(Illegal):
    """The power has built all the fleets that it may."""

    power: str
    allowed: int


class FleetLimits(Part):
    """Limits the fleets that each power may build in the whole game.

    The setting `builds` gives the numbers. A power that isn't named there builds none, unless it is `unlimited`.
    """

    name = "fleet-limits"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.unlimited = read_powers(variant, settings, "unlimited")
        builds = settings.table("builds")
        self.allowed: dict[str, int] = {}
        for power in builds.data:
            known_power(variant, builds, power, power)
            self.allowed[power] = builds.get(power, int)

    def objection(self, position: Position, order: Order) -> Illegal | None:
        """Forbid the build of a fleet beyond the power's limit."""
        if not isinstance(order, Build) or order.unit.kind is not UnitKind.FLEET or order.power in self.unlimited:
            return None
        allowed = self.allowed.get(order.power, 0)
        built = self._builders(position).count(order.power)
        if built >= allowed:
            return FleetLimit(order.power, allowed)
        return None

    def built(self, position: Position, unit: Unit) -> Position:
        """Count a new fleet against its power's limit."""
        if unit.kind is not UnitKind.FLEET or unit.power in self.unlimited:
            return position
        return position.with_fact(self.name, (*self._builders(position), unit.power))

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Read the key `fleets_built`, or infer it from the board if it is missing."""
        if data.get("fleets_built") is None:
            builders = self._infer_builders(position)
        else:
            builders = powers_in_json(self.variant, "fleets_built", data["fleets_built"])
        if not builders:
            return position
        return position.with_fact(self.name, builders)

    def write_json(self, position: Position) -> dict[str, Any]:
        """Write the key `fleets_built`, once any fleet has been built."""
        builders = self._builders(position)
        if not builders:
            return {}
        return {"fleets_built": list(builders)}

    def _builders(self, position: Position) -> tuple[str, ...]:
        """List a power's code once for each fleet that it has built."""
        return position.fact(self.name, tuple) or ()

    def _infer_builders(self, position: Position) -> tuple[str, ...]:
        """Take it that a power with more fleets than it began with has built the difference."""
        builders = []
        for power in self.allowed:
            if power not in self.variant.powers:
                continue  # A deal has left it out of this game.
            now = _count_fleets(position.units_of(power))
            at_start = _count_fleets(self.variant.powers[power].units)
            builders += [power] * (now - at_start)
        return tuple(builders)


def _count_fleets(units: Sequence[Unit]) -> int:
    return sum(unit.kind is UnitKind.FLEET for unit in units)


@record("no-convoys")
class ConvoysForbidden(Illegal):
    """The variant has no convoys."""


class NoConvoys(Part):
    """Takes convoys out of the game."""

    name = "no-convoys"

    def objection(self, position: Position, order: Order) -> Illegal | None:
        """Forbid a convoy, and any move that would need one."""
        if isinstance(order, Convoy):
            return ConvoysForbidden()
        if isinstance(order, Move):
            unit = muster.unit_ordered(self.variant, position, order.unit)
            return legality.check_step(self.variant.board, unit, order.to)
        return None
