"""Ice, which stops fleets and shelters whatever stands in it."""

from mailgm.parts.army_fleets.rules.orders import GoAboard, GoAshore
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.orders import Convoy, Move, Order, Retreat, Support
from mailgm.rules.part import Part
from mailgm.rules.part_settings import known_province
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("frozen")
class Frozen(Illegal):
    """The order needs open water in a province that is frozen."""

    province: str


@record("sheltered-by-ice")
class ShelteredByIce(Illegal):
    """An army enters a frozen province only if it is empty."""

    province: str


class Ice(Part):
    """Freezes `provinces` in each of its `seasons`, and in the retreats that follow one."""

    name = "ice"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.provinces = [known_province(variant, settings, "provinces", code) for code in settings.texts("provinces")]
        if not self.provinces:
            raise settings.error("provinces", "must list the provinces that freeze")
        calendar = variant.calendar
        self.seasons: set[int] = set()
        for name in settings.texts("seasons"):
            phase = calendar.find(name, calendar.first)
            if phase is None:
                raise settings.error("seasons", f"{name!r} is not one of the calendar's seasons")
            self.seasons.add(phase.season)
            if calendar.after(phase).kind is PhaseKind.RETREATS:
                self.seasons.add(calendar.after(phase).season)
        if not self.seasons:
            raise settings.error("seasons", "must list the seasons of ice")

    def is_frozen(self, phase: Phase) -> bool:
        """Say whether there is ice in this phase."""
        return phase.season in self.seasons

    def objection(self, position: Position, order: Order) -> Illegal | None:
        """Forbid a fleet to act in or on the ice, and an army to attack a unit there or to leave it by sea."""
        if not self.is_frozen(position.phase):
            return None
        if isinstance(order, GoAboard):
            return self._needs_water(order.slot, order.fleet.province)
        if isinstance(order, GoAshore):
            return self._needs_water(order.unit.province, order.sea) or self._entry(position, order.to)
        if not isinstance(order, Move | Support | Convoy):
            return None
        unit = position.occupant[order.slot]
        if isinstance(order, Convoy):
            return self._needs_water(unit.province, order.army.province) or self._entry(position, order.to)
        target = order.target if isinstance(order, Support) else order.to.province
        if unit.kind is UnitKind.FLEET:
            return self._needs_water(unit.province, target)
        if isinstance(order, Move):
            return self._army_move(position, unit, target)
        return None

    def retreat_objection(self, position: Position, order: Order) -> Illegal | None:
        """Forbid a fleet to retreat into the ice."""
        if self.is_frozen(position.phase) and isinstance(order, Retreat) and order.unit.kind is UnitKind.FLEET:
            return self._needs_water(order.to.province)
        return None

    def _army_move(self, position: Position, army: Unit, to: str) -> Illegal | None:
        if not army.reaches(self.variant.board, to) and self.variant.board[to].fleet:
            return self._needs_water(army.province) or self._entry(position, to)
        return self._entry(position, to)

    def _needs_water(self, *provinces: str) -> Illegal | None:
        for code in provinces:
            if code in self.provinces:
                return Frozen(code)
        return None

    def _entry(self, position: Position, province: str) -> Illegal | None:
        """Say why no army may enter a province: it is a frozen island, or it is frozen and someone is there."""
        if province not in self.provinces:
            return None
        if not self.variant.board[province].army:
            return Frozen(province)
        if province in position.occupant:
            return ShelteredByIce(province)
        return None
