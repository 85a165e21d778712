"""Where everything on a board is drawn, and reading that from a variant's drawing.json."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

from mailgm.reports.maps.geometry import Box, Outline, Point, box_at, inside, shifted
from mailgm.reports.maps.lettering import two_lines, width_of
from mailgm.rules.board import Board, Place, Province, Terrain
from mailgm.rules.tables import Table, VariantError

NAME_SIZE = 14
CENTRE_RADIUS = 8
_LARGER_NAMES = (20, 18, 16)
_SIDES = range(200, 4001)
_BARRIERS = ("land", "mountains", "lake")
_FEATURES = ("mountains", "forest", "marsh", "river", "line", "island", "lake", "canal")


@dataclass(frozen=True)
class Label:
    lines: tuple[str, ...]
    at: Point
    size: float = NAME_SIZE
    angle: float = 0

    @cached_property
    def box(self) -> Box:
        width, height = max(width_of(line, self.size) for line in self.lines), len(self.lines) * self.size
        return box_at(self.at, width, height) if abs(self.angle) < 45 else box_at(self.at, height, width)


@dataclass(frozen=True)
class Region:
    """A province as it is drawn. `surface` is `sea`, `open` for land that can be entered, or a kind of barrier."""

    surface: str
    shapes: tuple[Outline, ...]
    unit: Point
    label: Label | None = None
    center: Point | None = None
    coasts: Mapping[str, Point] = field(default_factory=dict)


@dataclass(frozen=True)
class Feature:
    kind: str
    points: Outline
    name: str = ""


@dataclass(frozen=True, eq=False)
class Drawing:
    width: int
    height: int
    regions: Mapping[str, Region]
    features: tuple[Feature, ...] = ()
    colors: Mapping[str, str] = field(default_factory=dict)
    schematic: bool = False
    """Provinces are boxes joined by lines, and not shapes that touch."""

    def spot(self, place: Place) -> Point:
        """Where a unit stands."""
        region = self.regions[place.province]
        return region.coasts.get(place.coast or "", region.unit)


def read_drawing(data: Mapping[str, Any], board: Board) -> Drawing:
    """Raises VariantError, naming the key, if the data is faulty or leaves out a province that can be entered."""
    table = Table(data, "drawing")
    width, height = map(round, _point(table, "size"))
    if width not in _SIDES or height not in _SIDES:
        raise table.error("size", f"each side must be from {_SIDES[0]} to {_SIDES[-1]}")
    entries = table.table("provinces").tables()
    regions = {code: _region(entry, board.provinces.get(code)) for code, entry in entries}
    for code, province in board.provinces.items():
        if code not in regions and province.terrain is not Terrain.IMPASSABLE:
            raise VariantError("drawing.provinces", f"{code} is not drawn")
    features = tuple(_feature(row) for row in table.rows("features"))
    return Drawing(width, height, regions, features, _colors(table.table("colors")))


def _region(table: Table, province: Province | None) -> Region:
    shapes = tuple(_points(table, "shapes", ring) for ring in table.get("shapes", list))
    if not shapes:
        raise table.error("shapes", "needs at least one outline")
    label = _label(table, province) if province and "label" in table.data else None
    if province is None or province.terrain is Terrain.IMPASSABLE:
        return Region(_one_of(table, "terrain", _BARRIERS), shapes, label.at if label else shapes[0][0], label)
    unit, coasts = _point(table, "unit"), table.table("coasts")
    center = _point(table, "center") if "center" in table.data else shifted(unit, (-27, 0))
    region = Region(
        surface="sea" if province.terrain is Terrain.SEA else "open",
        shapes=shapes,
        unit=unit,
        label=label,
        center=center if province.center else None,
        coasts={coast: _point(coasts, coast) for coast in coasts.data},
    )
    return replace(region, label=label and _enlarged(label, region))


def _enlarged(label: Label, region: Region) -> Label:
    """A name is set larger where there is room, for the sake of small screens."""
    marks = [box_at(spot, 40, 32) for spot in (region.unit, *region.coasts.values())]
    marks += [box_at(region.center, 2 * CENTRE_RADIUS, 2 * CENTRE_RADIUS)] if region.center else []
    for size in () if label.angle else _LARGER_NAMES:
        growth = (size / label.size - 1) / 2
        aside = math.copysign((label.box.right - label.box.left) * growth, label.at[0] - region.unit[0])
        away = math.copysign((label.box.bottom - label.box.top) * growth, label.at[1] - region.unit[1])
        for drift in ((0, 0), (0, away), (aside, 0), (aside, away)):
            larger = replace(label, size=size, at=shifted(label.at, drift))
            box = larger.box
            rim = product((box.left - 2, box.right + 2, larger.at[0]), (box.top, box.bottom))
            if not any(box.overlap(mark) for mark in marks) and all(inside(point, region.shapes) for point in rim):
                return larger
    return label


def _label(table: Table, province: Province) -> Label:
    # Lines that were set for another name are passed over, since a variant may rename its base's provinces.
    lines = table.texts("lines")
    if re.sub(r"\W", "", "".join(lines)) != re.sub(r"\W", "", province.name):
        lines = two_lines(province.name)
    return Label(lines, _point(table, "label"), angle=_number(table, "angle", table.data.get("angle", 0)))


def _feature(row: Table) -> Feature:
    points = _points(row, "points", row.get("points", list))
    return Feature(_one_of(row, "kind", _FEATURES), points, row.get("name", str, ""))


def _colors(table: Table) -> dict[str, str]:
    for power in table.data:
        if not re.fullmatch(r"#[0-9a-fA-F]{6}", table.get(power, str)):
            raise table.error(power, "a colour is written like #1a2b3c")
    return dict(table.data)


def _one_of(table: Table, key: str, options: tuple[str, ...]) -> str:
    if (chosen := table.get(key, str, options[0])) not in options:
        raise table.error(key, f"{chosen!r} is not one of {', '.join(options)}")
    return chosen


def _point(table: Table, key: str) -> Point:
    return _pair(table, key, table.get(key, list))


def _points(table: Table, key: str, value: object) -> Outline:
    if not isinstance(value, list) or len(value) < 2:
        raise table.error(key, "needs a list of two or more points")
    return tuple(_pair(table, key, pair) for pair in value)


def _pair(table: Table, key: str, value: object) -> Point:
    if not isinstance(value, list) or len(value) != 2:
        raise table.error(key, "a point is written [x, y]")
    return _number(table, key, value[0]), _number(table, key, value[1])


def _number(table: Table, key: str, value: object) -> float:
    if not isinstance(value, int | float) or not -400 <= value <= _SIDES[-1]:
        raise table.error(key, f"{value!r} is not a number from -400 to {_SIDES[-1]}")
    return value
