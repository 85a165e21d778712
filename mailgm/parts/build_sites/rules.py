"""Building somewhere other than in all of one's homes. Both parts work by changing the position's homes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mailgm.rules.adjudication import Adjudication
from mailgm.rules.board import Place, Terrain
from mailgm.rules.orders import Build, Order
from mailgm.rules.part import Part
from mailgm.rules.part_settings import known_power, known_province
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant

_KINDS = {"A": UnitKind.ARMY, "F": UnitKind.FLEET}


@record("wrong-site")
class WrongSite(Illegal):
    """The site builds only the other kind of unit."""

    province: str
    builds: UnitKind


@record("wrong-coast")
class WrongCoast(Illegal):
    """The site builds fleets only on this coast."""

    place: Place


class BuildSites(Part):
    """Fixes the places where each power builds.

    The setting `sites` lists them, as "PAR", or as "F BRE" for one kind of unit only, or as "F STP/SC" for
    one coast.
    """

    name = "build-sites"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        table = settings.table("sites")
        if not table.data:
            raise settings.error("sites", 'must list the sites of a power, as in sites.FRANCE = ["A PAR", "F BRE"]')
        self.sites: dict[str, dict[str, UnitKind | None]] = {}
        """Each power's sites, with the only kind of unit that each builds. None stands for either kind."""
        self.coasts: dict[tuple[str, str], str] = {}
        """The only coast on which a site builds fleets, by power and province."""
        for power in table.data:
            known_power(variant, table, power, power)
            self.sites[power] = self._read_sites(table, power)

    def open(self, position: Position, seed: str) -> Position:
        """Make each power's sites its homes."""
        homes = dict(position.homes)
        for power, sites in self.sites.items():
            homes[power] = tuple(sites)
        return replace(position, homes=homes)

    def objection(self, position: Position, order: Order) -> Illegal | None:
        """Forbid a build of the wrong kind for its site."""
        if not isinstance(order, Build):
            return None
        only_kind = self.sites.get(order.power, {}).get(order.unit.province)
        if only_kind and only_kind != order.unit.kind:
            return WrongSite(order.unit.province, only_kind)
        only_coast = self.coasts.get((order.power, order.unit.province))
        if only_coast and order.unit.coast not in (None, only_coast):
            return WrongCoast(Place(order.unit.province, only_coast))
        return None

    def suits(self, position: Position, unit: Unit) -> bool:
        """Say whether the unit's place is a site for its kind. A power with no sites listed has no such limit."""
        return unit.power not in self.sites or self._is_listed(unit)

    def could_ever_suit(self, unit: Unit) -> bool:
        """Say whether the unit's place is a site for its kind in any position."""
        return self._is_listed(unit)

    def fleet_sites(self, power: str) -> list[Place]:
        """List the places where the power builds fleets."""
        codes = [code for code, kind in self.sites[power].items() if kind is not UnitKind.ARMY]
        return [Place(code, self.coasts.get((power, code))) for code in codes if self.variant.board[code].fleet]

    def _is_listed(self, unit: Unit) -> bool:
        sites = self.sites.get(unit.power, {})
        if unit.province not in sites or sites[unit.province] not in (None, unit.kind):
            return False
        return unit.coast is None or self.coasts.get((unit.power, unit.province), unit.coast) == unit.coast

    def _read_sites(self, table: Table, power: str) -> dict[str, UnitKind | None]:
        sites: dict[str, UnitKind | None] = {}
        for text in table.texts(power):
            symbol, _, place = text.strip().rpartition(" ")
            code, _, coast = place.partition("/")
            known_province(self.variant, table, power, code)
            if coast and (symbol == "A" or coast not in self.variant.board[code].coasts):
                raise table.error(power, f"{text!r} names no coast that a fleet can be built on")
            if coast:
                self.coasts[power, code] = coast
            terrain = self.variant.board[code].terrain
            if terrain not in (Terrain.LAND, Terrain.COAST):
                raise table.error(power, f"nothing can be built in {code}, which is {terrain}")
            kind = _KINDS.get(symbol)
            unknown_symbol = symbol and kind is None
            fleet_inland = kind is UnitKind.FLEET and terrain is Terrain.LAND
            if unknown_symbol or fleet_inland:
                raise table.error(power, f"{text!r} can't be built. A site is like PAR, A PAR or F BRE")
            if code in sites and sites[code] is not kind:
                kind = None  # A site that is listed for both kinds builds either.
            sites[code] = kind
        return sites


class BuildAnywhere(Part):
    """Lets a power build in any centre that it owns.

    With `needs_home`, it may do so only while it owns one of its original homes. With `only_homes`, it may build only
    in the original homes of some power.
    """

    name = "build-anywhere"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.needs_home = settings.get("needs_home", bool, False)
        self.only_homes = settings.get("only_homes", bool, False)

    def open(self, position: Position, seed: str) -> Position:
        """Widen the homes of the opening position."""
        return self._widen_homes(position)

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Widen the homes of a position that was read."""
        return self._widen_homes(position)

    def begin(self, played: Adjudication, orders: Sequence[Order]) -> tuple[Adjudication, Sequence[Order]]:
        """Give a power that owes removals its original homes back for this phase.

        Under the 1971 rules, a removal by default counts its distance from them.
        """
        position = self._widen_homes(played.position)
        homes = dict(position.homes)
        for code, power in self.variant.powers.items():
            centers = position.centers_of(code)
            if len(position.forces_of(code)) > self.variant.supply(position, code):
                homes[code] = power.homes or centers
        return played.then(replace(position, homes=homes)), orders

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Widen the homes again, now that centres may have changed hands."""
        return played.then(self._widen_homes(played.position))

    def _widen_homes(self, position: Position) -> Position:
        """Make every allowed site a home of every power. The resolver still asks that the builder owns it."""
        sites = self._sites()
        homes: dict[str, tuple[str, ...]] = {}
        for code, power in self.variant.powers.items():
            owns_a_home = any(position.centers.get(home) == code for home in power.homes)
            if self.needs_home and not owns_a_home:
                homes[code] = ()
            else:
                homes[code] = sites
        return replace(position, homes=homes)

    def _sites(self) -> tuple[str, ...]:
        if not self.only_homes:
            return tuple(sorted(self.variant.board.centers))
        original_homes: set[str] = set()
        for power in self.variant.powers.values():
            original_homes.update(power.homes)
        return tuple(sorted(original_homes))
