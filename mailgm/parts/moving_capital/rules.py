"""Building sites of which one, the capital, moves to another home centre while it is lost."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from mailgm.parts.build_sites.rules import BuildSites
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Event, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Build, Order
from mailgm.rules.part_settings import power_in_json
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("name-capital")
class NameCapital(Order):
    """A power that has lost its capital names another home centre in its place."""

    by: str
    province: str

    @property
    def power(self) -> str:
        """Give the power that names it."""
        return self.by

    @property
    def slot(self) -> str:
        """Give the one slot that a power has for its capital."""
        return f"capital {self.by}"


@record("has-capital")
class HasCapital(Illegal):
    """The power still holds a capital."""

    province: str


@record("outside-capital")
class OutsideCapital(Illegal):
    """Armies are built only in the capital."""

    capital: str | None


@record("outside-base")
class OutsideBase(Illegal):
    """Fleets are built only in a naval base."""

    power: str


@record("capital-moved")
class CapitalMoved(Event):
    """A power has a new capital, or with None has lost the one that it had."""

    power: str
    province: str | None


class MovingCapital(BuildSites):
    """Fixes each power's sites as `build-sites` does. The one site that builds armies is its capital."""

    name = "moving-capital"
    order_types = (NameCapital,)

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.first_capitals: dict[str, str] = {}
        for power, sites in self.sites.items():
            for_armies = [code for code, kind in sites.items() if kind is not UnitKind.FLEET]
            if len(for_armies) != 1 or for_armies[0] not in variant.board.centers:
                raise settings.error("sites", f"{power} needs just one site that builds armies, and a centre for it")
            self.first_capitals[power] = for_armies[0]

    def capital(self, position: Position, power: str) -> str | None:
        """Give the power's capital: its first if it owns that, or else the one that it named if it owns that."""
        for province in (self.first_capitals.get(power), self._named(position).get(power)):
            if province and position.centers.get(province) == power:
                return province
        return None

    def choices(self, position: Position, power: str) -> list[str]:
        """List the home centres that the power may now name. There are none while it has a capital."""
        if power not in self.first_capitals or self.capital(position, power):
            return []
        return sorted(home for home in self.variant.powers[power].homes if position.centers.get(home) == power)

    def open(self, position: Position, seed: str) -> Position:
        """Add each power's sites to its homes, any of which may one day be its capital."""
        homes = dict(position.homes)
        for power, sites in self.sites.items():
            homes[power] = tuple(dict.fromkeys((*homes.get(power, ()), *sites)))
        return replace(position, homes=homes)

    def suits(self, position: Position, unit: Unit) -> bool:
        """Say whether such a unit may be built there. A power with no capital names one by building an army."""
        if unit.kind is not UnitKind.ARMY or unit.power not in self.sites:
            return super().suits(position, unit)
        if position.phase.kind is PhaseKind.ADJUSTMENTS and unit.province in self.choices(position, unit.power):
            return True
        return unit.province == self.capital(position, unit.power)

    def could_ever_suit(self, unit: Unit) -> bool:
        """Count any home centre as a place for armies, since it may have been the capital."""
        is_at_home = unit.province in self.variant.powers[unit.power].homes
        return super().could_ever_suit(unit) or (unit.kind is UnitKind.ARMY and is_at_home)

    def objection(self, position: Position, order: Order) -> Illegal | None:
        """Forbid an army's build outside the capital, and a fleet's outside a naval base."""
        if not isinstance(order, Build) or self.suits(position, order.unit):
            return None
        if order.unit.kind is UnitKind.ARMY:
            return OutsideCapital(self.capital(position, order.power))
        return OutsideBase(order.power)

    def check(self, position: Position, order: Order) -> Illegal | None:
        """Say why the power can't name this capital."""
        assert isinstance(order, NameCapital), "a part checks only its own orders"
        capital = self.capital(position, order.power)
        if capital:
            return HasCapital(capital)
        if order.power not in self.sites or order.province not in self.variant.powers[order.power].homes:
            return reasons.NotAHome(order.province)
        if position.centers.get(order.province) != order.power:
            return reasons.NotOwned(order.province)
        return None

    def possible_orders(self, position: Position, power: str) -> Iterable[Order]:
        """Propose each home centre as the new capital, if the power needs one."""
        return [NameCapital(power, home) for home in self.choices(position, power)]

    def foresee(self, position: Position, power: str, orders: Sequence[Order]) -> Position:
        """Move the capital as the orders would."""
        played, _ = self.begin(Adjudication(position.phase, position), orders)
        return played.position

    def begin(self, played: Adjudication, orders: Sequence[Order]) -> tuple[Adjudication, Sequence[Order]]:
        """Move each capital that is named, before any unit moves or is built."""
        position = played.position
        results = []
        for order in orders:
            if isinstance(order, NameCapital):
                fault = self.check(position, order)
                results.append(Result(order, fault or reasons.Done()))
                if fault is None:
                    position = self._with_named(position, self._named(position) | {order.power: order.province})
        others = [order for order in orders if not isinstance(order, NameCapital)]
        return replace(played, position=position, results=(*played.results, *results)), others

    def built(self, position: Position, unit: Unit) -> Position:
        """Take an army's build as the naming of a capital, if its power has none."""
        if unit.kind is UnitKind.ARMY and unit.province in self.choices(position, unit.power):
            return self._with_named(position, self._named(position) | {unit.power: unit.province})
        return position

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Forget each named capital that is lost or no longer needed, and announce every change."""
        after = played.position
        events = []
        for power in self.variant.powers:
            capital = self.capital(after, power)
            if capital != self.capital(before, power) and (capital or self.choices(after, power)):
                events.append(CapitalMoved(power, capital))
        named = {power: code for power, code in self._named(after).items() if code == self.capital(after, power)}
        return played.then(self._with_named(after, named), *events)

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Read the key `capitals`. Without it, a power that has no capital has named the home where its armies pile."""
        if data.get("capitals") is None:
            return self._with_named(position, self._shown_by_piles(position))
        if not isinstance(data["capitals"], Mapping):
            raise ValueError("capitals must be an object with a province for each power")
        named = {}
        for name, place in data["capitals"].items():
            power = power_in_json(self.variant, "capitals", name)
            province = self.variant.board.place(str(place)).province
            if province in self.choices(position, power):
                named[power] = province
            elif province != self.capital(position, power):
                raise ValueError(f"capitals: {self.variant.board.name(province)} can't now be the capital of {power}")
        return self._with_named(position, named)

    def write_json(self, position: Position) -> dict[str, Any]:
        """Write the key `capitals` while any power is without its first one."""
        if all(self.capital(position, power) == first for power, first in self.first_capitals.items()):
            return {}
        capitals = {power: self.capital(position, power) for power in sorted(self.first_capitals)}
        return {"capitals": {power: capital for power, capital in capitals.items() if capital}}

    def _shown_by_piles(self, position: Position) -> dict[str, str]:
        named = {}
        for province, pile in position.piles.items():
            armies = [unit for unit in pile if unit.kind is UnitKind.ARMY]
            if len(armies) > 1 and province in self.choices(position, armies[0].power):
                named[armies[0].power] = province
        return named

    def _named(self, position: Position) -> dict[str, str]:
        return position.fact(self.name, dict) or {}

    def _with_named(self, position: Position, named: dict[str, str]) -> Position:
        if named == self._named(position):
            return position
        return position.with_fact(self.name, named)
