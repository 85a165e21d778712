"""Armies that turn into fleets, and back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mailgm.parts.strengths.rules import Strengths
from mailgm.parts.variant_data import parts_used
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.board import Terrain
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic import legality, stand_in_holds
from mailgm.rules.classic.possible_orders import by_province
from mailgm.rules.orders import Order, UnitOrder
from mailgm.rules.part import Part
from mailgm.rules.part_settings import read_powers
from mailgm.rules.position import Position, Unit, UnitKind, UnitType
from mailgm.rules.reasons import CoastNeeded, Failure, Held, Illegal, Reason, Success, WrongPhase
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("convert")
class Convert(UnitOrder):
    """Orders an army to become a fleet, or a fleet to become an army."""

    coast: str | None = None
    """Where the new fleet is to stand, in a province with several coasts."""


@record("converted")
class Converted(Success):
    """The unit has changed its kind."""

    into: Unit


@record("conversion-attacked")
class ConversionAttacked(Failure):
    """A foreign attack stopped the conversion, though it didn't dislodge the unit."""

    by: tuple[Unit, ...]


@record("not-on-a-coast")
class NotOnACoast(Illegal):
    """A unit converts only where both kinds can stand."""

    unit: Unit


@record("laden")
class FleetIsLoaded(Illegal):
    """A fleet can't convert with an army aboard."""

    fleet: Unit


@record("conversion-barred")
class ConversionBarred(Illegal):
    """None of this power's units can convert."""

    power: str


class Conversion(Part):
    """Lets an army on a coast become a fleet of its strength, or the reverse, as its move. An attack stops it.

    With `strong_fleets = false` it adds no symbols, so that in a game of plain armies a fleet is a plain `F`.
    """

    name = "conversion"
    unit_types = {  # noqa: RUF012
        "SF": UnitType(UnitKind.FLEET, 1),
        "DF": UnitType(UnitKind.FLEET, 2),
        "TF": UnitType(UnitKind.FLEET, 3),
        "QF": UnitType(UnitKind.FLEET, 4),
    }
    order_types = (Convert,)

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.barred = read_powers(variant, settings, "barred")
        """The powers whose units can't convert."""
        if settings.get("strong_fleets", bool, True):
            return
        if Strengths.name in parts_used(variant):
            raise settings.error("strong_fleets", "can't be false with the part `strengths`, whose armies need them")
        self.unit_types = {}

    def check(self, position: Position, order: Order) -> Illegal | None:
        """Say why the unit can't convert, whatever else is ordered."""
        if not isinstance(order, Convert) or position.phase.kind is not PhaseKind.MOVES:
            return WrongPhase()
        fault = legality.check_ownership(position, order) or self.variant.objection(position, order)
        if fault:
            return fault
        if order.power in self.barred:
            return ConversionBarred(order.power)
        unit = position.occupant[order.unit.province]
        if self.variant.board[unit.province].terrain is not Terrain.COAST:
            return NotOnACoast(unit)
        if unit.cargo:
            return FleetIsLoaded(unit)
        if not self.variant.can_stand(self._converted(unit, order)):
            return CoastNeeded(unit.province)
        return None

    def possible_orders(self, position: Position, power: str) -> Iterable[Order]:
        """Propose each unit's conversion. An army has one for each named coast of its province."""
        for unit in by_province(position.units_of(power)):
            coasts = self.variant.board[unit.province].coasts
            if coasts and unit.kind is UnitKind.ARMY:
                yield from (Convert(unit, coast) for coast in coasts)
            else:
                yield Convert(unit)

    def begin(self, played: Adjudication, orders: Sequence[Order]) -> tuple[Adjudication, Sequence[Order]]:
        """Give the resolver a hold in place of each conversion."""
        if played.phase.kind is not PhaseKind.MOVES:
            return played, orders  # The resolver refuses the order as it stands.
        return played, stand_in_holds.as_holds(orders, Convert)

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Convert the units that held unattacked, and report each conversion in place of its hold."""
        if played.phase.kind is not PhaseKind.MOVES:
            return played
        for order in stand_in_holds.in_force(orders, Convert):
            hold = stand_in_holds.result_of_hold(played, order)
            reason = self.check(before, order) or self._outcome(before, order, hold.reason)
            played = stand_in_holds.replace_result(played, hold, Result(order, reason))
            if isinstance(reason, Converted):
                played = played.then(_with_unit_replaced(played.position, reason.into))
        return played

    def _outcome(self, before: Position, order: Convert, hold_reason: Reason) -> Reason:
        if not isinstance(hold_reason, Held):
            return hold_reason
        attackers = tuple(unit for unit in hold_reason.against if unit.power != order.power)
        if attackers:
            return ConversionAttacked(attackers)
        unit = before.occupant[order.unit.province]
        return Converted(self._converted(unit, order))

    def _converted(self, unit: Unit, order: Convert) -> Unit:
        if unit.kind is UnitKind.FLEET:
            return replace(unit, kind=UnitKind.ARMY, coast=None)
        if self.variant.board[unit.province].coasts:
            return replace(unit, kind=UnitKind.FLEET, coast=order.coast)
        return replace(unit, kind=UnitKind.FLEET, coast=None)


def _with_unit_replaced(position: Position, new: Unit) -> Position:
    """Put a unit in place of the one that stands in its province."""
    units = tuple(new if unit.province == new.province else unit for unit in position.units)
    return replace(position, units=units)
