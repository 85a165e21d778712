"""Where everything on a board is drawn, and reading that from a variant's drawing.json."""

import base64
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from io import BytesIO
from itertools import product
from typing import Any

from PIL import PngImagePlugin

from mailgm.reports.maps.boxes import exit_lines
from mailgm.reports.maps.geometry import Box, Outline, Point, box_at, inside, shifted
from mailgm.reports.maps.lettering import two_lines, width_of
from mailgm.rules.board import Board, Place, Province, Terrain
from mailgm.rules.tables import Table, VariantError

NAME_SIZE = 14
CENTRE_RADIUS = 8
LARGEST_PICTURE = 400_000
_LARGER_NAME_SIZES = (20, 18, 16)
_WITH_TAILS = "gjpqyQ,()"
SHORTEST_SIDE = 200
LONGEST_SIDE = 4000
_LEAST_COORDINATE = -400
_GREATEST_COORDINATE = 4400
_BARRIERS = ("land", "mountains", "lake")
LINE_KINDS = ("river", "line", "canal", "crossing")
FEATURE_KINDS = ("mountains", "forest", "marsh", "island", "lake", *LINE_KINDS)


@dataclass(frozen=True)
class Label:
    """Holds a province's name as it is set, centred on `at`."""

    lines: tuple[str, ...]
    at: Point
    size: float = NAME_SIZE
    angle: float = 0

    @cached_property
    def box(self) -> Box:
        """Measure the room that the name takes. A slanted name counts as level or upright, whichever is nearer."""
        width = max(width_of(line, self.size) for line in self.lines)
        height = len(self.lines) * self.size
        if abs(self.angle) < 45:
            return box_at(self.at, width, height)
        return box_at(self.at, height, width)

    @cached_property
    def pieces(self) -> list[Box]:
        """Cover the letters more closely than `box` does: a box for each line, or squares along a slanted one."""
        cosine = math.cos(math.radians(self.angle))
        sine = math.sin(math.radians(self.angle))
        pieces = []
        for number, line in enumerate(self.lines):
            width = width_of(line, self.size)
            down = (number - (len(self.lines) - 1) / 2) * self.size
            height = self.size
            if not self.angle:
                # Capitals stand 0.4 of the size above and below the middle, and only some letters have tails.
                tail = 0.2 * self.size if any(letter in _WITH_TAILS for letter in line) else 0
                height = 0.8 * self.size + tail
                down += tail / 2
            count = math.ceil(width / self.size) if self.angle else 1
            for place in range(count):
                across = (place + 0.5) * width / count - width / 2
                middle = shifted(self.at, (across * cosine - down * sine, across * sine + down * cosine))
                pieces.append(box_at(middle, width / count, height))
        return pieces


@dataclass(frozen=True)
class Region:
    """Holds a province as it is drawn."""

    surface: str
    """`sea`, `open` for land that can be entered, or a kind of barrier."""
    shapes: tuple[Outline, ...]
    unit: Point
    label: Label | None = None
    center: Point | None = None
    coasts: Mapping[str, Point] = field(default_factory=dict)
    """Where a fleet stands on each named coast."""
    exits: tuple[str, ...] = ()
    """The lines in which an off-board box lists its neighbours. Any other province has none."""


@dataclass(frozen=True)
class MapFeature:
    """Holds something that is drawn but is no province: a river, a forest, or a border's line in a diagram."""

    kind: str
    points: Outline
    name: str = ""
    joins: tuple[str, ...] = ()
    """The two provinces that a crossing joins."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """Says where everything on a board is drawn. It is hashed by identity, so it is a cheap key for a cache."""

    width: int
    height: int
    regions: Mapping[str, Region]
    features: tuple[MapFeature, ...] = ()
    colors: Mapping[str, str] = field(default_factory=dict)
    schematic: bool = False
    """Provinces are boxes joined by lines, and not shapes that touch."""
    picture: str = ""
    """A scanned map, as a PNG in base 64. It takes the place of the provinces' shapes."""

    @property
    def name_boxes(self) -> list[Box]:
        """List the room that the provinces' names take."""
        return [region.label.box for region in self.regions.values() if region.label]

    def spot(self, place: Place) -> Point:
        """Find where a unit in this place stands."""
        region = self.regions[place.province]
        return region.coasts.get(place.coast or "", region.unit)


def read_drawing(data: Mapping[str, Any], board: Board) -> Drawing:
    """Read the data of a drawing.json.

    Raises VariantError, naming the key, if the data is faulty or leaves out a province that can be entered.
    """
    table = Table(data, "drawing")
    width, height = map(round, _read_point(table, "size"))
    if min(width, height) < SHORTEST_SIDE or max(width, height) > LONGEST_SIDE:
        raise table.error("size", f"each side must be from {SHORTEST_SIDE} to {LONGEST_SIDE}")
    entries = table.table("provinces").tables()
    regions = {code: _read_region(entry, board.provinces.get(code)) for code, entry in entries}
    for code, entry in table.table("provinces").tables():
        if entry.get("box", bool, False) and code in board.provinces and board[code].borders:
            regions[code] = replace(regions[code], exits=exit_lines(board, code))
    for code, province in board.provinces.items():
        if code not in regions and province.terrain is not Terrain.IMPASSABLE:
            raise VariantError("drawing.provinces", f"{code} is not drawn")
    features = tuple(_read_feature(row) for key in ("features", "extra_features") for row in table.rows(key))
    return Drawing(width, height, regions, features, read_colors(table.table("colors")), picture=_read_picture(table))


def _read_picture(table: Table) -> str:
    """Read a scanned map. It goes into SVG and is rendered, so it must be a whole PNG of a modest size."""
    picture = table.get("picture", str, "")
    if not picture:
        return ""
    try:
        png = base64.b64decode(picture, validate=True)
        image = PngImagePlugin.PngImageFile(BytesIO(png))
        image.verify()
    except (OSError, SyntaxError, ValueError, IndexError):
        raise table.error("picture", "must be a PNG in base 64, as `mailgm variant draw` writes it") from None
    if len(png) > LARGEST_PICTURE or max(image.size) > LONGEST_SIDE:
        raise table.error("picture", f"may have at most {LARGEST_PICTURE:,} bytes, and {LONGEST_SIDE} pixels each way")
    return picture


def _read_region(table: Table, province: Province | None) -> Region:
    """Read one entry of `provinces`. An entry for which the board has no province is drawn as a barrier."""
    shapes = tuple(_as_points(table, "shapes", outline) for outline in table.get("shapes", list))
    if not shapes:
        raise table.error("shapes", "needs at least one outline")
    label = None
    if province and "label" in table.data:
        label = _read_label(table, province)
    if province is None or province.terrain is Terrain.IMPASSABLE:
        spot = label.at if label else shapes[0][0]
        return Region(_read_choice(table, "terrain", _BARRIERS), shapes, spot, label)

    unit = _read_point(table, "unit")
    coasts = table.table("coasts")
    center = shifted(unit, (-27, 0))
    if "center" in table.data:
        center = _read_point(table, "center")
    region = Region(
        surface="sea" if province.terrain is Terrain.SEA else "open",
        shapes=shapes,
        unit=unit,
        label=label,
        center=center if province.center else None,
        coasts={coast: _read_point(coasts, coast) for coast in coasts.data},
    )
    if label and not label.angle:
        return replace(region, label=_enlarged(label, region))
    return region


def _enlarged(label: Label, region: Region) -> Label:
    """Set a name larger where there is room, for the sake of small screens. It may shift away from the unit."""
    width = label.box.right - label.box.left
    height = label.box.bottom - label.box.top
    for size in _LARGER_NAME_SIZES:
        growth = (size / label.size - 1) / 2
        across = math.copysign(width * growth, label.at[0] - region.unit[0])
        down = math.copysign(height * growth, label.at[1] - region.unit[1])
        for shift in ((0, 0), (0, down), (across, 0), (across, down)):
            larger = replace(label, size=size, at=shifted(label.at, shift))
            if _fits(larger, region):
                return larger
    return label


def _fits(label: Label, region: Region) -> bool:
    """Tell whether a name lies within its province, clear of the units and the centre."""
    marks = [box_at(spot, 40, 32) for spot in (region.unit, *region.coasts.values())]
    if region.center:
        marks.append(box_at(region.center, 2 * CENTRE_RADIUS, 2 * CENTRE_RADIUS))
    box = label.box
    if any(box.overlap(mark) for mark in marks):
        return False
    edge_points = product((box.left - 2, box.right + 2, label.at[0]), (box.top, box.bottom))
    return all(inside(point, region.shapes) for point in edge_points)


def _read_label(table: Table, province: Province) -> Label:
    # Lines that were set for another name are passed over, since a variant may rename its base's provinces.
    lines = table.texts("lines")
    if re.sub(r"\W", "", "".join(lines)) != re.sub(r"\W", "", province.name):
        lines = two_lines(province.name)
    at = _read_point(table, "label")
    angle = _as_number(table, "angle", table.data.get("angle", 0))
    return Label(lines, at, angle=angle)


def _read_feature(row: Table) -> MapFeature:
    points = _as_points(row, "points", row.get("points", list))
    return MapFeature(_read_choice(row, "kind", FEATURE_KINDS), points, row.get("name", str, ""), row.texts("joins"))


def read_colors(table: Table) -> dict[str, str]:
    """Read the powers' own colours."""
    for power in table.data:
        if not re.fullmatch(r"#[0-9a-fA-F]{6}", table.get(power, str)):
            raise table.error(power, "a colour is written like #1a2b3c")
    return dict(table.data)


def _read_choice(table: Table, key: str, options: tuple[str, ...]) -> str:
    """Read one of the options. The first is the default."""
    chosen = table.get(key, str, options[0])
    if chosen not in options:
        raise table.error(key, f"{chosen!r} is not one of {', '.join(options)}")
    return chosen


def _read_point(table: Table, key: str) -> Point:
    return _as_point(table, key, table.get(key, list))


def _as_points(table: Table, key: str, value: object) -> Outline:
    if not isinstance(value, list) or len(value) < 2:
        raise table.error(key, "needs a list of two or more points")
    return tuple(_as_point(table, key, pair) for pair in value)


def _as_point(table: Table, key: str, value: object) -> Point:
    if not isinstance(value, list) or len(value) != 2:
        raise table.error(key, "a point is written [x, y]")
    return _as_number(table, key, value[0]), _as_number(table, key, value[1])


def _as_number(table: Table, key: str, value: object) -> float:
    if not isinstance(value, int | float) or not _LEAST_COORDINATE <= value <= _GREATEST_COORDINATE:
        raise table.error(key, f"{value!r} is not a number from {_LEAST_COORDINATE} to {_GREATEST_COORDINATE}")
    return value
