"""A city's garrison: whom it lets in, and how it comes to an end. The resolver does its fighting."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Any

from mailgm.rules.adjudication import Adjudication, Event, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.part import Part
from mailgm.rules.part_settings import powers_in_json, read_power, read_province
from mailgm.rules.position import Garrison, Position, Unit, UnitKind
from mailgm.rules.reasons import Done, Illegal, WrongPhase
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("gates")
class Gates:
    manned: bool = True
    permitted: tuple[str, ...] = ()
    """From the moves in which permission is given to the end of their retreats."""
    at_war: tuple[str, ...] = ()
    """The powers between which and the garrison's own a war was declared in the phase being played."""


@record("proclamation")
class Proclamation(Order):
    by: str
    about: str

    @property
    def power(self) -> str:
        return self.by

    @property
    def slot(self) -> str:
        """A power's later word about another replaces its earlier one."""
        return f"toward {self.about}"


@record("permit")
class Permit(Proclamation):
    granted: bool = True
    """False takes back a permission that is on file."""


@record("declare-war")
class DeclareWar(Proclamation):
    @property
    def slot(self) -> str:
        return f"war on {self.about}"


@record("not-the-steward")
class NotTheSteward(Illegal):
    garrison: Unit


@record("no-garrison")
class NoGarrison(Illegal):
    province: str


@record("not-foreign")
class NotForeign(Illegal):
    """A power neither permits itself nor makes war on itself."""


class Downfall(StrEnum):
    STORMED = "stormed"
    OVERSTAYED = "overstayed"
    WAR = "war"


@record("garrison-lost")
class GarrisonLost(Event):
    province: str
    to: str
    how: Downfall


class CityGarrison(Part):
    """`province` is defended for `power` by a garrison of `strength`, until a foreign unit is there unbidden."""

    name = "garrison"
    order_types = (Permit, DeclareWar)

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        power, province = read_power(variant, settings, "power"), read_province(variant, settings, "province")
        self.unit = Unit(power, UnitKind.ARMY, province, strength=settings.get("strength", int, 1))

    def gates(self, position: Position) -> Gates:
        return position.fact(self.name, Gates) or Gates()

    def guest(self, position: Position) -> str | None:
        """The foreign power whose unit is in the city."""
        unit = position.occupant.get(self.unit.province)
        return unit.power if unit and unit.power != self.unit.power else None

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        manned = True if data.get("garrison") is None else data["garrison"]
        if not isinstance(manned, bool):
            raise ValueError("garrison must be true or false")
        guest = self.guest(position)
        implied = [guest] if guest and position.phase.kind is PhaseKind.RETREATS else []
        permitted = powers_in_json(self.variant, "permitted", data.get("permitted", implied))
        return position.with_fact(self.name, Gates(manned, permitted if manned else ()))

    def write_json(self, position: Position) -> dict[str, Any]:
        gates = self.gates(position)
        return {"garrison": gates.manned} | ({"permitted": list(gates.permitted)} if gates.permitted else {})

    def check(self, position: Position, order: Order) -> Illegal | None:
        if isinstance(order, Proclamation) and order.about == order.by:
            return NotForeign()
        if not isinstance(order, Permit):
            return None
        if order.by != self.unit.power:
            return NotTheSteward(self.unit)
        if not self.gates(position).manned:
            return NoGarrison(self.unit.province)
        return None if position.phase.kind is PhaseKind.MOVES else WrongPhase()

    def begin(self, played: Adjudication, orders: Sequence[Order]) -> tuple[Adjudication, Sequence[Order]]:
        position, gates = played.position, self.gates(played.position)
        latest = {(order.power, order.slot): order for order in orders if isinstance(order, Proclamation)}.values()
        results = tuple(Result(order, self.check(position, order) or Done()) for order in latest)
        made = [order for order, result in zip(latest, results, strict=True) if result.ok]
        if position.phase.kind is PhaseKind.MOVES:
            gates = replace(gates, permitted=tuple(o.about for o in made if isinstance(o, Permit) and o.granted))
        sides = ({order.by, order.about} for order in made if isinstance(order, DeclareWar))
        enemies = (power for pair in sides if self.unit.power in pair for power in pair - {self.unit.power})
        gates = replace(gates, at_war=tuple(enemies))
        played = replace(played, position=position.with_fact(self.name, gates), results=played.results + results)
        if gates.manned and self.guest(position) in gates.at_war:
            played = self._lose(played, Downfall.WAR)
        return played, [order for order in orders if not isinstance(order, Proclamation)]

    def garrisons(self, position: Position) -> Iterable[Garrison]:
        gates = self.gates(position)
        return (Garrison(self.unit, gates.permitted),) if gates.manned else ()

    def may_capture(self, position: Position, unit: Unit) -> bool:
        gates = self.gates(position)
        is_guest = unit.power in gates.permitted and unit.power not in gates.at_war
        return not (unit.province == self.unit.province and is_guest)

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        gates, guest = self.gates(played.position), self.guest(played.position)
        moved = played.phase.kind is PhaseKind.MOVES
        if gates.manned and guest in gates.at_war:
            return self._lose(played, Downfall.WAR)
        if gates.manned and moved and guest and guest not in gates.permitted:
            return self._lose(played, Downfall.OVERSTAYED if guest == self.guest(before) else Downfall.STORMED)
        return played.then(played.position.with_fact(self.name, Gates(gates.manned, gates.permitted if moved else ())))

    def _lose(self, played: Adjudication, how: Downfall) -> Adjudication:
        intruder = played.position.occupant[self.unit.province]
        after = played.position.with_fact(self.name, Gates(manned=False))
        return played.then(after, GarrisonLost(intruder.province, intruder.power, how))
