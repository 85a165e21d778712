"""Building somewhere other than in all of one's homes. Both parts work by changing the position's homes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mailgm.rules.adjudication import Adjudication
from mailgm.rules.board import Terrain
from mailgm.rules.orders import Build, Order
from mailgm.rules.part import Part
from mailgm.rules.part_settings import known_power, known_province
from mailgm.rules.position import Position, UnitKind
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant

_KINDS = {"A": UnitKind.ARMY, "F": UnitKind.FLEET}


@record("wrong-site")
class WrongSite(Illegal):
    province: str
    builds: UnitKind


class BuildSites(Part):
    """`sites` lists the places where each power builds, as "PAR", or as "F BRE" for one kind of unit only."""

    name = "build-sites"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        table = settings.table("sites")
        if not table.data:
            raise settings.error("sites", 'must list the sites of a power, as in sites.FRANCE = ["A PAR", "F BRE"]')
        self.sites = {known_power(variant, table, power, power): self._read(table, power) for power in table.data}

    def open(self, position: Position, seed: str) -> Position:
        return replace(position, homes={**position.homes, **{p: tuple(sites) for p, sites in self.sites.items()}})

    def objection(self, position: Position, order: Order) -> Illegal | None:
        only = self.sites.get(order.power, {}).get(order.unit.province) if isinstance(order, Build) else None
        if isinstance(order, Build) and only not in (None, order.unit.kind):
            return WrongSite(order.unit.province, only)
        return None

    def _read(self, table: Table, power: str) -> dict[str, UnitKind | None]:
        sites: dict[str, UnitKind | None] = {}
        for text in table.texts(power):
            symbol, _, code = text.strip().rpartition(" ")
            province, kind = self.variant.board[known_province(self.variant, table, power, code)], _KINDS.get(symbol)
            if province.terrain not in (Terrain.LAND, Terrain.COAST):
                raise table.error(power, f"nothing can be built in {code}, which is {province.terrain}")
            if (symbol and not kind) or (kind is UnitKind.FLEET and province.terrain is Terrain.LAND):
                raise table.error(power, f"{text!r} can't be built. A site is like PAR, A PAR or F BRE")
            sites[code] = kind if sites.get(code, kind) is kind else None
        return sites


class BuildAnywhere(Part):
    """With `needs_home`, only while the power owns a first home. With `only_homes`, only in someone's first home."""

    name = "build-anywhere"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.needs_home = settings.get("needs_home", bool, False)
        self.only_homes = settings.get("only_homes", bool, False)

    def open(self, position: Position, seed: str) -> Position:
        return self._widened(position)

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        return self._widened(position)

    def begin(self, played: Adjudication, orders: Sequence[Order]) -> tuple[Adjudication, Sequence[Order]]:
        """Under the 1971 rules, a removal by default still counts its distance from the first homes."""
        position = self._widened(played.position)
        first = {
            code: power.homes or position.centers_of(code)
            for code, power in self.variant.powers.items()
            if len(position.forces_of(code)) > len(position.centers_of(code))
        }
        return played.then(replace(position, homes={**position.homes, **first})), orders

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        return played.then(self._widened(played.position))

    def _widened(self, position: Position) -> Position:
        """Every centre counts as a home, since a build needs the centre to be owned as well."""
        powers = self.variant.powers
        homes = {home for power in powers.values() for home in power.homes}
        sites = tuple(sorted(homes if self.only_homes else self.variant.board.centers))
        settled = {code for code, power in powers.items() if code in map(position.centers.get, power.homes)}
        return replace(
            position, homes={code: sites if code in settled or not self.needs_home else () for code in powers}
        )
