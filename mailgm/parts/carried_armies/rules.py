"""The Expeditionary Order: a fleet takes an army of its own power aboard, carries it, and lands it."""

from collections.abc import Iterable
from dataclasses import replace

from mailgm.rules.classic.landings import Disembark
from mailgm.rules.classic.possible_orders import by_province
from mailgm.rules.orders import Convoy, Move, Order, Support
from mailgm.rules.part import Part
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record


@record("army-aboard")
class ArmyAboard(Illegal):
    """An army inside a fleet can do nothing but disembark."""


class CarriedArmies(Part):
    """Lets a fleet carry an army.

    A landing is an attack like any other, so the part leaves its order for the resolver to play.
    """

    name = "carried-armies"
    order_types = (Disembark,)

    def check(self, position: Position, order: Order) -> Illegal | None:
        """Ask the resolver why a landing can't work."""
        return self.variant.resolver.check(position, order)

    def possible_orders(self, position: Position, power: str) -> Iterable[Order]:
        """Propose a landing on each neighbour of a loaded fleet. Boarding is an ordinary move."""
        for fleet in by_province(position.units_of(power)):
            if fleet.cargo:
                for shore in sorted(self.variant.board[fleet.province].borders):
                    yield Disembark(fleet, shore)

    def objection(self, position: Position, order: Order) -> Illegal | None:
        """Forbid a move, a support or a convoy by an army that is aboard a fleet."""
        if not isinstance(order, Move | Support | Convoy) or order.unit.kind is not UnitKind.ARMY:
            return None
        if position.occupant[order.unit.province].cargo:
            return ArmyAboard()
        return None

    def joined(self, arriving: Unit, waiting: Unit) -> Unit | None:
        """Put an army aboard an empty fleet, whichever of the two arrives."""
        by_kind = {arriving.kind: arriving, waiting.kind: waiting}
        army = by_kind.get(UnitKind.ARMY)
        fleet = by_kind.get(UnitKind.FLEET)
        if army is None or fleet is None or fleet.cargo:
            return None
        return replace(fleet, cargo=army)
