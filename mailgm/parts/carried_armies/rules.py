"""The Expeditionary Order: a fleet takes an army of its own power aboard, carries it, and lands it."""

from dataclasses import replace

from mailgm.rules.classic.landings import Disembark
from mailgm.rules.orders import Convoy, Move, Order, Support
from mailgm.rules.part import Part
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record


@record("army-aboard")
class ArmyAboard(Illegal):
    """An army inside a fleet can do nothing but disembark."""


class CarriedArmies(Part):
    """A landing is an attack like any other, so the part leaves its order for the resolver to play."""

    name = "carried-armies"
    order_types = (Disembark,)

    def check(self, position: Position, order: Order) -> Illegal | None:
        return self.variant.resolver.check(position, order)

    def objection(self, position: Position, order: Order) -> Illegal | None:
        if isinstance(order, Move | Support | Convoy) and order.unit.kind is UnitKind.ARMY:
            return ArmyAboard() if position.occupant[order.unit.province].cargo else None
        return None

    def joined(self, arriving: Unit, waiting: Unit) -> Unit | None:
        by_kind = {unit.kind: unit for unit in (arriving, waiting)}
        army, fleet = by_kind.get(UnitKind.ARMY), by_kind.get(UnitKind.FLEET)
        return replace(fleet, cargo=army) if army and fleet and not fleet.cargo else None
