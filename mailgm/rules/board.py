"""Provinces, their borders, and the ways across them."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import TypeVar

from mailgm.rules.records import record
from mailgm.rules.spelling import fold, suggestion
from mailgm.rules.tables import Table, VariantError

Vertex = TypeVar("Vertex", bound=Hashable)

COAST_NAMES = {"NC": "north coast", "SC": "south coast", "EC": "east coast", "WC": "west coast"}


class Terrain(StrEnum):
    """Says which units can stand in a province."""

    LAND = "land"
    COAST = "coast"
    SEA = "sea"
    IMPASSABLE = "impassable"


@record("place")
class Place:
    """A province by its code, with the coast where it has several."""

    province: str
    coast: str | None = None

    def __str__(self) -> str:
        return f"{self.province}/{self.coast}" if self.coast else self.province


@dataclass(frozen=True)
class Province:
    """One space of the board, with its borders."""

    code: str
    name: str
    terrain: Terrain
    center: bool
    aliases: tuple[str, ...]
    tags: tuple[str, ...]
    army: frozenset[str]
    fleet: Mapping[str | None, frozenset[Place]]
    """Where a fleet can go from each coast. A sea or a single coast has the one key None."""
    one_way: frozenset[str] = frozenset()
    """The neighbours from which, on purpose, there is no way back."""
    port: bool = False
    """A coast in which a fleet may convoy, as if at sea."""

    @cached_property
    def coasts(self) -> tuple[str, ...]:
        """List its named coasts. Most provinces have none."""
        return tuple(coast for coast in self.fleet if coast)

    @cached_property
    def fleet_borders(self) -> Mapping[str | None, frozenset[str]]:
        """Give the provinces that a fleet can reach from each coast."""
        return {coast: frozenset(place.province for place in places) for coast, places in self.fleet.items()}

    @cached_property
    def borders(self) -> frozenset[str]:
        """Give its neighbours, for armies and fleets together."""
        return self.army | {place.province for places in self.fleet.values() for place in places}

    def cut_off_from(self, codes: frozenset[str]) -> "Province":
        """Copy the province without its borders with these others."""
        fleet = {}
        for coast, places in self.fleet.items():
            fleet[coast] = frozenset(place for place in places if place.province not in codes)
        return replace(self, army=self.army - codes, fleet=fleet, one_way=self.one_way - codes)


class Board:
    """Holds a variant's provinces, and finds them by code or by name."""

    def __init__(self, provinces: Iterable[Province]) -> None:
        self.provinces = {province.code: province for province in provinces}
        """Every province by its code, the impassable ones too."""
        self.centers = frozenset(code for code, province in self.provinces.items() if province.center)
        self.seas = frozenset(code for code, province in self.provinces.items() if province.terrain is Terrain.SEA)
        self.waters = self.seas | {code for code, province in self.provinces.items() if province.port}
        """Where a fleet may convoy."""

    def __getitem__(self, code: str) -> Province:
        return self.provinces[code]

    @cached_property
    def _codes(self) -> dict[str, str]:
        """Index the provinces by every spelling. A name or a code wins over another province's alias."""
        codes = {}
        for province in self.provinces.values():
            for alias in province.aliases:
                codes[fold(alias)] = province.code
        for province in self.provinces.values():
            codes[fold(province.name)] = province.code
            codes[fold(province.code)] = province.code
        return codes

    def find(self, name: str) -> str | None:
        """Find the code of the province that has exactly this name, code or alias."""
        return self._codes.get(fold(name))

    def place(self, text: str) -> Place:
        """Read `Spain` or `SPA/NC`, as data files and JSON write them."""
        name, _, coast = text.partition("/")
        code = self.find(name)
        coast = coast.strip().upper()
        if code is None:
            names = (province.name for province in self.provinces.values())
            raise ValueError(f"there is no province {name.strip()!r}." + suggestion(name, names))
        if coast and coast not in self[code].coasts:
            raise ValueError(f"{self[code].name} has no coast {coast!r}")
        return Place(code, coast or None)

    def name(self, place: Place | str) -> str:
        """Give the full name of a place, or of a province's code."""
        if isinstance(place, str):
            return self[place].name
        name = self[place.province].name
        if place.coast:
            return f"{name} ({COAST_NAMES[place.coast]})"
        return name

    def fleet_moves(self, place: Place) -> frozenset[Place]:
        """Give the places to which a fleet can move from this one."""
        return self[place.province].fleet.get(place.coast, frozenset())

    def closing(self, codes: frozenset[str]) -> "Board":
        """Give the board on which these provinces are impassable."""
        if not codes:
            return self
        provinces = []
        for province in self.provinces.values():
            if province.code in codes:
                provinces.append(replace(province, terrain=Terrain.IMPASSABLE, army=frozenset(), fleet={}))
            else:
                provinces.append(province.cut_off_from(codes))
        return Board(provinces)

    def distances(self, origins: Iterable[str]) -> dict[str, int]:
        """Count the moves from the nearest origin to each province, over land and sea."""
        return spread(origins, lambda code: self[code].borders)


def spread(origins: Iterable[Vertex], neighbours: Callable[[Vertex], Iterable[Vertex]]) -> dict[Vertex, int]:
    """Count the steps from the nearest origin to everything that can be reached."""
    steps = dict.fromkeys(origins, 0)
    queue = list(steps)
    for node in queue:
        for neighbour in neighbours(node):
            if neighbour not in steps:
                steps[neighbour] = steps[node] + 1
                queue.append(neighbour)
    return steps


def read_board(table: Table) -> Board:
    """Read the `provinces` of a variant's data. Raises `VariantError`."""
    board = Board(read_province(code, entry) for code, entry in table.tables())
    for province in board.provinces.values():
        unknown = sorted(province.borders - board.provinces.keys())
        if unknown:
            raise VariantError(f"provinces.{province.code}", f"borders {unknown[0]}, which is not a province's code")
    return board


def read_province(code: str, table: Table) -> Province:
    """Read one province, without checking that its neighbours exist. Raises `VariantError`."""
    terrain = table.choice("kind", Terrain)
    fleet = _read_fleet_borders(table)
    province = Province(
        code=code,
        name=table.get("name", str),
        terrain=terrain,
        center=table.get("center", bool, False),
        aliases=table.texts("aliases"),
        tags=table.texts("tags"),
        army=frozenset(table.texts("army")),
        fleet=fleet,
        port=table.get("port", bool, False),
        one_way=frozenset(table.texts("one_way")),
    )
    table.finish()
    _check_spellable(table, "name", province.name)
    for alias in province.aliases:
        _check_spellable(table, "aliases", alias)
    return province


def _read_fleet_borders(table: Table) -> dict[str | None, frozenset[Place]]:
    coasts = table.table("coasts")
    unknown = sorted(coasts.data.keys() - COAST_NAMES.keys())
    if unknown:
        raise coasts.error(unknown[0], f"a coast is one of {', '.join(COAST_NAMES)}")
    borders: dict[str | None, frozenset[Place]] = {}
    for coast in coasts.data:
        borders[coast] = _places(coasts.texts(coast))
    from_only_coast = table.texts("fleet")
    if from_only_coast:
        borders[None] = _places(from_only_coast)
    return borders


def _check_spellable(table: Table, key: str, name: str) -> None:
    if not fold(name):
        raise table.error(key, f"{name!r} needs a letter or a digit")


def _places(texts: Iterable[str]) -> frozenset[Place]:
    places = set()
    for text in texts:
        code, _, coast = text.partition("/")
        places.add(Place(code, coast or None))
    return frozenset(places)
