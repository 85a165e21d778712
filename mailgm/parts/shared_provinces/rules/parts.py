"""The two rule parts that put several units in a province."""

from collections import Counter
from collections.abc import Iterable, Sequence

from mailgm.parts.build_sites.rules import BuildSites
from mailgm.parts.shared_provinces.rules import orders as own
from mailgm.parts.shared_provinces.rules import season
from mailgm.parts.variant_data import parts_used
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic import legality, muster
from mailgm.rules.classic.possible_orders import by_province
from mailgm.rules.orders import Move, Order, Override, Support
from mailgm.rules.part import Part
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant

_OTHER_WAYS_TO_CARRY = ("carried-armies", "army-fleets")


class _SharingPart(Part):
    """Has the season of moves played in a way that allows for several units in a province."""

    shares_provinces = True

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        if variant.resolver.name != "classic":
            raise settings.error("use", f"{self.name} needs the classic resolver")
        for other in parts_used(variant):
            if other in _OTHER_WAYS_TO_CARRY:
                raise settings.error("use", f"{self.name} can't be used together with {other}")

    def resolve_moves(self, position: Position, orders: Sequence[Order], overrides: Sequence[Override]) -> Adjudication:
        """Play the season, with an order for each unit."""
        return season.resolve(self.variant, position, orders, overrides)


class Piles(_SharingPart):
    """Lets a power have any number of units of a kind in a place where it may build that kind."""

    name = "piles"

    def may_pile(self, position: Position, unit: Unit) -> bool:
        """Allow a pile in a building site that the power owns."""
        is_centre = unit.province in self.variant.board.centers
        if is_centre and position.centers.get(unit.province) != unit.power:
            return False
        sites = self.variant.part(BuildSites)
        if sites and not sites.suits(position, unit):
            return False
        return unit.province in position.homes.get(unit.power, ())

    def may_share(self, units: Sequence[Unit]) -> bool:
        """Allow one power's pile in one of its sites, with one unit at most that can't pile up there."""
        if len({unit.power for unit in units}) > 1:
            return False
        sites = self.variant.part(BuildSites)
        if sites is None or units[0].power not in sites.sites:
            return True
        others = Counter(unit.kind for unit in units if not sites.could_ever_suit(unit))
        return others.total() <= 1


class Boarding(_SharingPart):
    """Lets an army board a fleet of its own power in a coastal province, sail with it, and land in another."""

    name = "boarding"
    order_types = (own.BoardInPort, own.LandInPort)

    def check(self, position: Position, order: Order) -> Illegal | None:
        """Say why an order to board or to land can't work."""
        assert isinstance(order, own.BoardInPort | own.LandInPort), "a part checks only its own orders"
        if position.phase.kind is not PhaseKind.MOVES:
            return reasons.WrongPhase()
        fault = legality.check_ownership(position, order) or self.variant.objection(position, order)
        if fault:
            return fault
        if isinstance(order, own.BoardInPort):
            return self._check_boarding(position, order)
        return self._check_landing(position, order)

    def objection(self, position: Position, order: Order) -> Illegal | None:
        """Forbid an army that is aboard to support, or at sea to move."""
        if not isinstance(order, Move | Support) or not is_aboard(position, order.unit):
            return None
        if isinstance(order, Support):
            return own.NoSupportFromAboard()
        if order.unit.province in self.variant.board.seas:
            return own.NotInPort(order.unit.province)
        return None

    def possible_orders(self, position: Position, power: str) -> Iterable[Order]:
        """Propose that each army ashore boards each fleet near it, and that each army aboard lands."""
        if position.phase.kind is not PhaseKind.MOVES:
            return
        board = self.variant.board
        units = by_province(position.units_of(power))
        for unit in units:
            if unit.cargo:
                yield own.LandInPort(unit.cargo)
                for place in sorted(unit.cargo.moves(board), key=str):
                    yield own.LandInPort(unit.cargo, place)
            elif unit.kind is UnitKind.ARMY:
                fleets = [other for other in units if other.kind is UnitKind.FLEET and other.cargo is None]
                yield from (own.BoardInPort(unit, fleet) for fleet in fleets)

    def _check_boarding(self, position: Position, order: own.BoardInPort) -> Illegal | None:
        board = self.variant.board
        army = muster.unit_ordered(self.variant, position, order.unit)
        if army.kind is not UnitKind.ARMY:
            return own.NoArmyToBoard(army.province)
        if army.province in board.seas:
            return own.NotInPort(army.province)
        there = position.units_in(order.fleet.province)
        fleets = [unit for unit in there if (unit.power, unit.kind, unit.cargo) == (army.power, UnitKind.FLEET, None)]
        if not fleets:
            return own.NoFleetToBoard(order.fleet.province)
        if army.province == order.fleet.province:
            return own.NoArmyToBoard(army.province) if is_aboard(position, army) else None
        if army.reaches(board, order.fleet.province) or any(fleet.reaches(board, army.province) for fleet in fleets):
            return None
        return own.CannotMeet(army, fleets[0])

    def _check_landing(self, position: Position, order: own.LandInPort) -> Illegal | None:
        armies = [unit.cargo for unit in position.units_in(order.unit.province) if unit.cargo]
        if not armies:
            return own.NoArmyToLand(order.unit.province)
        if order.unit.province in self.variant.board.seas:
            return own.NotInPort(order.unit.province)
        if order.to:
            return legality.check_step(self.variant.board, armies[0], order.to)
        return None


def is_aboard(position: Position, named: Unit) -> bool:
    """Say whether a name is that of an army, and the only armies in its province are aboard fleets."""
    there = position.units_in(named.province)
    is_ashore = any(unit.kind is UnitKind.ARMY for unit in there)
    return named.kind is UnitKind.ARMY and not is_ashore and any(unit.cargo for unit in there)
