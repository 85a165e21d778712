"""A base for a rule part whose order is what one unit does in a season of moves."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic import legality, stand_in_holds
from mailgm.rules.orders import Order, UnitOrder
from mailgm.rules.part import Part
from mailgm.rules.position import Position
from mailgm.rules.reasons import Done, Illegal, WrongPhase


class InPlaceOfMove(Part, ABC):
    """Has the unit hold, and then carries its order out unless it was dislodged. Each order is a `UnitOrder`."""

    @abstractmethod
    def carry_out(self, position: Position, order: UnitOrder) -> Position:
        """Give the position after a legal order. The other units have moved already."""

    def fault(self, position: Position, order: UnitOrder) -> Illegal | None:
        """Say why the order can't work, given that the power has the unit and that it is a season of moves."""
        return None

    def check(self, position: Position, order: Order) -> Illegal | None:
        """Say why the order can't work, whatever else is ordered."""
        if not isinstance(order, UnitOrder) or position.phase.kind is not PhaseKind.MOVES:
            return WrongPhase()
        fault = legality.check_ownership(position, order) or self.variant.objection(position, order)
        return fault or self.fault(position, order)

    def begin(self, played: Adjudication, orders: Sequence[Order]) -> tuple[Adjudication, Sequence[Order]]:
        """Give the resolver a hold in place of each of the part's orders."""
        if played.phase.kind is PhaseKind.MOVES:
            for kind in self._kinds():
                orders = stand_in_holds.as_holds(orders, kind)
        return played, orders

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Carry out the orders of the units that held, and report each in place of its hold."""
        if played.phase.kind is not PhaseKind.MOVES:
            return played
        for kind in self._kinds():
            for order in stand_in_holds.in_force(orders, kind):
                hold = stand_in_holds.result_of_hold(played, order)
                reason = self.check(before, order) or hold.reason
                if reason.ok:
                    reason = Done()
                    played = played.then(self.carry_out(played.position, order))
                played = stand_in_holds.replace_result(played, hold, Result(order, reason))
        return played

    def _kinds(self) -> list[type[UnitOrder]]:
        return [kind for kind in self.order_types if issubclass(kind, UnitOrder)]
