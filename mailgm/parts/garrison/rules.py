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
class GarrisonState:
    """Keeps what is true of the garrison between one step of play and the next."""

    manned: bool = True
    permitted: tuple[str, ...] = ()
    """The powers that may enter. Permission lasts from a season of moves to the end of its retreats."""
    at_war: tuple[str, ...] = ()
    """The powers between which and the garrison's own a war was declared in the phase being played."""


@record("proclamation")
class Proclamation(Order):
    """Says something in public about another power. It belongs to no unit."""

    by: str
    about: str

    @property
    def power(self) -> str:
        """Give the power whose order it is."""
        return self.by

    @property
    def slot(self) -> str:
        """File the order under the other power, so that a later word about it replaces an earlier one."""
        return f"toward {self.about}"


@record("permit")
class Permit(Proclamation):
    """Lets another power's unit into the city for one season."""

    granted: bool = True
    """False takes back a permission that is on file."""


@record("declare-war")
class DeclareWar(Proclamation):
    """Declares war, which ends the garrison if one side owns it and the other is its guest."""

    @property
    def slot(self) -> str:
        """Name the place in the power's file of orders that this order takes."""
        return f"war on {self.about}"


@record("not-the-steward")
class NotYourGarrison(Illegal):
    """Only the garrison's own power gives permission to enter."""

    garrison: Unit


@record("no-garrison")
class NoGarrison(Illegal):
    """The garrison is gone, so no permission is needed."""

    province: str


@record("not-foreign")
class NotForeign(Illegal):
    """A power neither permits itself nor makes war on itself."""


class LossCause(StrEnum):
    """Says how a garrison came to an end."""

    STORMED = "stormed"
    OVERSTAYED = "overstayed"
    WAR = "war"


@record("garrison-lost")
class GarrisonLost(Event):
    """The garrison is gone for good. `to` is the power whose unit is in the city."""

    province: str
    to: str
    how: LossCause


class CityGarrison(Part):
    """Defends `province` for `power` with a garrison of `strength`, until a foreign unit is there without leave."""

    name = "garrison"
    order_types = (Permit, DeclareWar)

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        power = read_power(variant, settings, "power")
        province = read_province(variant, settings, "province")
        strength = settings.get("strength", int, 1)
        self.unit = Unit(power, UnitKind.ARMY, province, strength=strength)

    def state(self, position: Position) -> GarrisonState:
        """Look up the garrison's state. A position that says nothing has it manned and closed to all."""
        return position.fact(self.name, GarrisonState) or GarrisonState()

    def foreign_occupier(self, position: Position) -> str | None:
        """Find the foreign power whose unit is in the city, with permission or without."""
        unit = position.occupant.get(self.unit.province)
        if unit is None or unit.power == self.unit.power:
            return None
        return unit.power

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Read the keys `garrison` and `permitted`."""
        manned = data.get("garrison")
        if manned is None:
            manned = True
        if not isinstance(manned, bool):
            raise ValueError("garrison must be true or false")
        # A foreign unit that is in the city during the retreats must have been let in during the moves.
        implied = []
        occupier = self.foreign_occupier(position)
        if occupier and position.phase.kind is PhaseKind.RETREATS:
            implied.append(occupier)
        permitted = powers_in_json(self.variant, "permitted", data.get("permitted", implied))
        if not manned:
            permitted = ()
        return position.with_fact(self.name, GarrisonState(manned, permitted))

    def write_json(self, position: Position) -> dict[str, Any]:
        """Write the keys `garrison` and `permitted`."""
        state = self.state(position)
        data: dict[str, Any] = {"garrison": state.manned}
        if state.permitted:
            data["permitted"] = list(state.permitted)
        return data

    def check(self, position: Position, order: Order) -> Illegal | None:
        """Say why a permission or a declaration of war is void."""
        if isinstance(order, Proclamation) and order.about == order.by:
            return NotForeign()
        if not isinstance(order, Permit):
            return None
        if order.by != self.unit.power:
            return NotYourGarrison(self.unit)
        if not self.state(position).manned:
            return NoGarrison(self.unit.province)
        if position.phase.kind is not PhaseKind.MOVES:
            return WrongPhase()
        return None

    def possible_orders(self, position: Position, power: str) -> Iterable[Order]:
        """Propose a permission for each other power, and a declaration of war on each."""
        for other in self.variant.played_powers:
            yield Permit(power, other)
            yield DeclareWar(power, other)

    def begin(self, played: Adjudication, orders: Sequence[Order]) -> tuple[Adjudication, Sequence[Order]]:
        """Put the permissions and the declarations of war into effect before any unit moves."""
        position = played.position
        latest = {(order.power, order.slot): order for order in orders if isinstance(order, Proclamation)}
        results = [Result(order, self.check(position, order) or Done()) for order in latest.values()]
        valid = [result.order for result in results if result.ok]

        state = replace(self.state(position), at_war=self._enemies(valid))
        if position.phase.kind is PhaseKind.MOVES:
            permitted = tuple(order.about for order in valid if isinstance(order, Permit) and order.granted)
            state = replace(state, permitted=permitted)
        played = replace(played, position=position.with_fact(self.name, state), results=(*played.results, *results))
        if state.manned and self.foreign_occupier(position) in state.at_war:
            played = self._lose(played, LossCause.WAR)
        return played, [order for order in orders if not isinstance(order, Proclamation)]

    def garrisons(self, position: Position) -> Iterable[Garrison]:
        """Give the resolver the garrison to fight with, while it is manned."""
        state = self.state(position)
        if not state.manned:
            return ()
        return (Garrison(self.unit, state.permitted),)

    def may_capture(self, position: Position, unit: Unit) -> bool:
        """Keep a guest from taking the city's centre."""
        if unit.province != self.unit.province:
            return True
        state = self.state(position)
        is_guest = unit.power in state.permitted and unit.power not in state.at_war
        return not is_guest

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """End the garrison if an unwelcome unit is in the city, and otherwise let this phase's orders lapse."""
        state = self.state(played.position)
        occupier = self.foreign_occupier(played.position)
        in_moves = played.phase.kind is PhaseKind.MOVES
        if state.manned and occupier:
            if occupier in state.at_war:
                return self._lose(played, LossCause.WAR)
            if in_moves and occupier not in state.permitted:
                if occupier == self.foreign_occupier(before):
                    return self._lose(played, LossCause.OVERSTAYED)
                return self._lose(played, LossCause.STORMED)
        # Permission outlasts the moves, so that a guest may also retreat into the city.
        permitted = state.permitted if in_moves else ()
        return played.then(played.position.with_fact(self.name, GarrisonState(state.manned, permitted)))

    def _enemies(self, orders: Sequence[Order]) -> tuple[str, ...]:
        """List the powers that declare war on the garrison's owner, or on which it declares war."""
        owner = self.unit.power
        enemies = []
        for order in orders:
            if not isinstance(order, DeclareWar):
                continue
            if order.by == owner:
                enemies.append(order.about)
            elif order.about == owner:
                enemies.append(order.by)
        return tuple(enemies)

    def _lose(self, played: Adjudication, cause: LossCause) -> Adjudication:
        intruder = played.position.occupant[self.unit.province]
        after = played.position.with_fact(self.name, GarrisonState(manned=False))
        return played.then(after, GarrisonLost(intruder.province, intruder.power, cause))
