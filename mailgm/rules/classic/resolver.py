"""Sends each kind of phase to the module that knows it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Duty, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic import adjustments, legality, moves, retreats
from mailgm.rules.orders import Order, Override
from mailgm.rules.part import Resolver
from mailgm.rules.position import Position, Unit, UnitKind, UnitType
from mailgm.rules.reasons import Illegal
from mailgm.rules.variant import Variant


class ClassicResolver(Resolver):
    name = "classic"
    unit_types = {"A": UnitType(UnitKind.ARMY), "F": UnitType(UnitKind.FLEET)}  # noqa: RUF012

    def __init__(self, variant: Variant) -> None:
        super().__init__(variant)
        self._listed = lru_cache(maxsize=4096)(lambda unit: f"{variant.symbol(unit)} {unit.place}")

    def write_units(self, units: Iterable[Unit]) -> list[str]:
        return sorted(map(self._listed, units))

    def check(self, position: Position, order: Order) -> Illegal | None:
        match position.phase.kind:
            case PhaseKind.MOVES:
                return legality.check(self.variant, position, order)
            case PhaseKind.RETREATS:
                return retreats.check(self.variant, position, order)
            case PhaseKind.ADJUSTMENTS:
                return adjustments.check(self.variant, position, order)
        return reasons.WrongPhase()

    def duty(self, position: Position, power: str, orders: Sequence[Order] = ()) -> Duty:
        match position.phase.kind:
            case PhaseKind.MOVES:
                units = position.units_of(power)
            case PhaseKind.RETREATS:
                units = tuple(each.unit for each in position.dislodged if each.unit.power == power)
            case PhaseKind.ADJUSTMENTS:
                return adjustments.duty(self.variant, position, power, orders)
            case PhaseKind.INTERLUDE:
                units = ()
        ordered = {order.slot for order in orders}
        return Duty(tuple(unit for unit in units if unit.province not in ordered))

    def resolve(self, position: Position, orders: Sequence[Order], overrides: Sequence[Override]) -> Adjudication:
        match position.phase.kind:
            case PhaseKind.MOVES:
                return moves.resolve(self.variant, position, orders, overrides)
            case PhaseKind.RETREATS:
                return retreats.resolve(self.variant, position, orders, overrides)
            case PhaseKind.ADJUSTMENTS:
                return adjustments.resolve(self.variant, position, orders, overrides)
        return Adjudication(position.phase, position, tuple(Result(order, reasons.WrongPhase()) for order in orders))
