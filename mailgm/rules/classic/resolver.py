"""Sends each kind of phase to the module that knows it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Duty, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic import adjustments, legality, moves, muster, possible_orders, retreats
from mailgm.rules.orders import Order, Override
from mailgm.rules.part import Resolver
from mailgm.rules.position import Position, Unit, UnitKind, UnitType
from mailgm.rules.reasons import Illegal


class ClassicResolver(Resolver):
    """Resolves the phases of regular Diplomacy."""

    name = "classic"
    unit_types = {"A": UnitType(UnitKind.ARMY), "F": UnitType(UnitKind.FLEET)}  # noqa: RUF012

    def check(self, position: Position, order: Order) -> Illegal | None:
        """Say why the order can't work in this phase, whatever else is ordered."""
        match position.phase.kind:
            case PhaseKind.MOVES:
                return legality.check(self.variant, position, order)
            case PhaseKind.RETREATS:
                return retreats.check(self.variant, position, order)
            case PhaseKind.ADJUSTMENTS:
                return adjustments.check(self.variant, position, order)
        return reasons.WrongPhase()

    def possible_orders(self, position: Position, power: str) -> Iterable[Order]:
        """Propose the regular orders that suit this phase."""
        return possible_orders.propose(self.variant, position, power)

    def duty(self, position: Position, power: str, orders: Sequence[Order] = ()) -> Duty:
        """Say what the power still has to order, after these orders of its own."""
        match position.phase.kind:
            case PhaseKind.MOVES:
                units = position.units_of(power)
            case PhaseKind.RETREATS:
                units = tuple(each.unit for each in position.dislodged if each.unit.power == power)
            case PhaseKind.ADJUSTMENTS:
                return adjustments.duty(self.variant, position, power, orders)
            case PhaseKind.INTERLUDE:
                units = ()
        if self.variant.shares_provinces:
            return Duty(muster.call(units, orders).unordered)
        ordered = {order.unit_slot for order in orders}
        return Duty(tuple(unit for unit in units if unit.province not in ordered))

    def crowded(self, units: Iterable[Unit]) -> str | None:
        """Find a province with several units that no part lets stand together."""
        by_province = defaultdict(list)
        for unit in units:
            by_province[unit.province].append(unit)
        for province, there in by_province.items():
            if len(there) > 1 and not any(part.may_share(there) for part in self.variant.parts):
                return province
        return None

    def resolve(self, position: Position, orders: Sequence[Order], overrides: Sequence[Override]) -> Adjudication:
        """Play the phase. No order belongs in an interlude."""
        match position.phase.kind:
            case PhaseKind.MOVES:
                return self._resolve_moves(position, orders, overrides)
            case PhaseKind.RETREATS:
                return retreats.resolve(self.variant, position, orders, overrides)
            case PhaseKind.ADJUSTMENTS:
                return adjustments.resolve(self.variant, position, orders, overrides)
        refused = tuple(Result(order, reasons.WrongPhase()) for order in orders)
        return Adjudication(position.phase, position, refused)

    def _resolve_moves(
        self, position: Position, orders: Sequence[Order], overrides: Sequence[Override]
    ) -> Adjudication:
        for part in self.variant.parts:
            played = part.resolve_moves(position, orders, overrides)
            if played:
                return played
        return moves.MoveSeason(self.variant, position).resolve(orders, overrides)
