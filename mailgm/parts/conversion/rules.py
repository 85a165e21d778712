"""Armies that turn into fleets, and back."""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.board import Terrain
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic import legality, stays
from mailgm.rules.orders import Order, UnitOrder
from mailgm.rules.part import Part
from mailgm.rules.position import Position, Unit, UnitKind, UnitType
from mailgm.rules.reasons import CoastNeeded, Failure, Held, Illegal, Reason, Success, WrongPhase
from mailgm.rules.records import record


@record("convert")
class Convert(UnitOrder):
    coast: str | None = None
    """Where the new fleet is to stand, in a province with several coasts."""


@record("converted")
class Converted(Success):
    into: Unit


@record("conversion-attacked")
class ConversionAttacked(Failure):
    by: tuple[Unit, ...]


@record("not-on-a-coast")
class NotOnACoast(Illegal):
    unit: Unit


@record("laden")
class Laden(Illegal):
    fleet: Unit


class Conversion(Part):
    """As its move, an army on a coast becomes a fleet of its strength, or the reverse. An attack stops it."""

    name = "conversion"
    unit_types = {f"{size}F": UnitType(UnitKind.FLEET, strength) for strength, size in enumerate("SDTQ", 1)}  # noqa: RUF012
    order_types = (Convert,)

    def check(self, position: Position, order: Order) -> Illegal | None:
        if not isinstance(order, Convert) or position.phase.kind is not PhaseKind.MOVES:
            return WrongPhase()
        if fault := legality.check_ownership(position, order) or self.variant.objection(position, order):
            return fault
        unit = position.occupant[order.unit.province]
        if self.variant.board[unit.province].terrain is not Terrain.COAST:
            return NotOnACoast(unit)
        if unit.cargo:
            return Laden(unit)
        return None if self.variant.can_stand(self._converted(unit, order)) else CoastNeeded(unit.province)

    def begin(self, played: Adjudication, orders: Sequence[Order]) -> tuple[Adjudication, Sequence[Order]]:
        """In any other season the resolver refuses the order as it stands."""
        return played, stays.as_holds(orders, Convert) if played.phase.kind is PhaseKind.MOVES else orders

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        if played.phase.kind is not PhaseKind.MOVES:
            return played
        for order in stays.in_force(orders, Convert):
            hold = stays.hold_of(played, order)
            reason = self.check(before, order) or self._outcome(before, order, hold.reason)
            played = stays.retold(played, hold, Result(order, reason))
            if isinstance(reason, Converted):
                units = (reason.into if u.province == reason.into.province else u for u in played.position.units)
                played = played.then(replace(played.position, units=tuple(units)))
        return played

    def _outcome(self, before: Position, order: Convert, held: Reason) -> Reason:
        if not isinstance(held, Held):
            return held
        if attackers := tuple(unit for unit in held.against if unit.power != order.power):
            return ConversionAttacked(attackers)
        return Converted(self._converted(before.occupant[order.unit.province], order))

    def _converted(self, unit: Unit, order: Convert) -> Unit:
        if unit.kind is UnitKind.FLEET:
            return replace(unit, kind=UnitKind.ARMY, coast=None)
        return replace(
            unit, kind=UnitKind.FLEET, coast=order.coast if self.variant.board[unit.province].coasts else None
        )
