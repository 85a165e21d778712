"""Reading points.toml, which says where each province is."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from mailgm.reports.maps.drawing import FEATURE_KINDS, LONGEST_SIDE, SHORTEST_SIDE, read_colors
from mailgm.reports.maps.geometry import Outline, Point
from mailgm.rules.board import Board, Terrain
from mailgm.rules.tables import Table, VariantError

POINTS_FILE = "points.toml"
_MARGIN = 70
_KEYS_WITH_PICTURE = ("picture", "size", "points", "marks", "colors")
_RIVER_WIDTH = 16


class PointUnits(StrEnum):
    """Says how the file's points are measured."""

    PIXELS = "pixels"
    DEGREES = "degrees"


class Globe(StrEnum):
    """Says how degrees are flattened onto the page."""

    REGION = "region"
    WORLD = "world"


class Barrier(StrEnum):
    """Says how impassable ground is drawn."""

    LAND = "land"
    MOUNTAINS = "mountains"
    LAKE = "lake"


@dataclass(frozen=True)
class Area:
    """Holds a province, or a piece of impassable ground, before it has a shape."""

    code: str
    is_water: bool
    points: Outline = ()
    course: Outline = ()
    """The line of a river, or of a ridge."""
    barrier: Barrier | None = None


@dataclass(frozen=True)
class Lens:
    """Enlarges a crowded part of the map."""

    at: Point
    radius: float
    times: float


@dataclass(frozen=True)
class Scenery:
    """Holds a forest, a river or another feature that is no province."""

    kind: str
    points: Outline
    name: str
    enclosed: frozenset[str]
    """In place of points, it runs along the borders that part these provinces from the other land."""


@dataclass(frozen=True)
class Marks:
    """Holds those of a province's marks that are placed by hand."""

    spots: Mapping[str, Point]
    """The places of `unit`, `label` and `center`, and of a fleet on each coast, such as `NC`."""
    angle: int = 0


@dataclass(frozen=True)
class DrawingPlan:
    """Holds all that points.toml says. Boxes are in pixels, and every other point is in the file's own units."""

    size: tuple[int, int]
    units: PointUnits
    globe: Globe
    margins: tuple[float, ...]
    coastline: str
    picture: str
    river_width: float
    areas: tuple[Area, ...]
    boxes: Mapping[str, Point]
    crossings: tuple[tuple[str, str], ...]
    land: tuple[Outline, ...]
    water: tuple[Outline, ...]
    lenses: tuple[Lens, ...]
    scenery: tuple[Scenery, ...]
    marks: Mapping[str, Marks]
    colors: Mapping[str, str]


def read_plan(data: Mapping[str, Any], board: Board) -> DrawingPlan:
    """Read the data of a points.toml. Raises VariantError, naming the key."""
    table = Table(data)
    units = table.choice("units", PointUnits, PointUnits.PIXELS)
    boxes = table.table("boxes")
    plan = DrawingPlan(
        size=_read_size(table),
        units=units,
        globe=table.choice("projection", Globe, Globe.REGION),
        margins=_read_margins(table),
        coastline=table.get("coastline", str, ""),
        picture=table.get("picture", str, ""),
        river_width=_read_river_width(table),
        areas=_read_areas(table, board),
        boxes={_code(boxes, key, board): _as_point(boxes, key, boxes.data[key]) for key in boxes.data},
        crossings=tuple(_read_crossing(table, text, board) for text in table.texts("crossings")),
        land=_read_outlines(table.table("land")),
        water=_read_outlines(table.table("water")),
        lenses=tuple(_read_lens(row) for row in table.rows("enlarge")),
        scenery=tuple(_read_scenery(row, board) for row in table.rows("features")),
        marks=_read_marks(table.table("marks"), board),
        colors=read_colors(table.table("colors")),
    )
    table.finish()
    _check_each_is_placed_once(plan, board)
    if plan.picture:
        _check_keys_for_picture(table)
    if units is PointUnits.DEGREES:
        _check_degrees(plan)
    elif plan.coastline or plan.lenses:
        raise table.error("units", 'must be "degrees" for a map with `coastline` or `enlarge`')
    return plan


def _check_each_is_placed_once(plan: DrawingPlan, board: Board) -> None:
    codes = [*(area.code for area in plan.areas), *plan.boxes]
    for code in codes:
        if codes.count(code) > 1:
            raise VariantError("points", f"{code} is placed twice")
    entered = [code for code, province in board.provinces.items() if province.terrain is not Terrain.IMPASSABLE]
    unplaced = [code for code in entered if code not in codes]
    if unplaced:
        raise VariantError("points", f"there is no point for {', '.join(unplaced)}")
    if not plan.areas:
        raise VariantError("points", "needs at least one province that is not a box")


def _check_keys_for_picture(table: Table) -> None:
    for key in table.data:
        if key not in _KEYS_WITH_PICTURE:
            raise table.error(key, f"can't be used with a picture. The keys are {', '.join(_KEYS_WITH_PICTURE)}")


def _check_degrees(plan: DrawingPlan) -> None:
    for area in plan.areas:
        for longitude, latitude in (*area.points, *area.course):
            if abs(longitude) > 360 or abs(latitude) > 89:
                raise VariantError(f"points.{area.code}", f"[{longitude}, {latitude}] is not [longitude, latitude]")


def _read_size(table: Table) -> tuple[int, int]:
    width, height = _as_point(table, "size", table.get("size", list))
    if min(width, height) < SHORTEST_SIDE or max(width, height) > LONGEST_SIDE:
        raise table.error("size", f"each side must be from {SHORTEST_SIDE} to {LONGEST_SIDE}")
    return round(width), round(height)


def _read_margins(table: Table) -> tuple[float, ...]:
    margins = table.get("margins", list, [_MARGIN] * 4)
    if len(margins) != 4:
        raise table.error("margins", "is written [left, top, right, bottom]")
    return tuple(_as_number(table, "margins", margin) for margin in margins)


def _read_river_width(table: Table) -> int:
    width = table.get("river_width", int, _RIVER_WIDTH)
    if not 12 <= width <= 80:
        raise table.error("river_width", "must be from 12 to 80 pixels")
    return width


def _read_areas(table: Table, board: Board) -> tuple[Area, ...]:
    areas = []
    points = table.table("points")
    for key in points.data:
        province = board[_code(points, key, board)]
        barrier = Barrier.LAND if province.terrain is Terrain.IMPASSABLE else None
        areas.append(Area(province.code, province.terrain is Terrain.SEA, _read_points(points, key), barrier=barrier))
    rivers = table.table("rivers")
    for key in rivers.data:
        code = _code(rivers, key, board)
        if code not in board.seas:
            raise rivers.error(key, "is not a sea. A river that is only scenery goes under [[features]]")
        areas.append(Area(code, is_water=True, course=_read_points(rivers, key, least=2)))
    for key, entry in table.table("impassable").tables():
        areas.append(_read_impassable(key, entry, board))
    return tuple(areas)


def _read_impassable(key: str, entry: Table, board: Board) -> Area:
    code = board.find(key) or key
    if code in board.provinces and board[code].terrain is not Terrain.IMPASSABLE:
        raise VariantError(entry.where, f"{board[code].name} can be entered, so it goes under [points]")
    if "ridge" in entry.data:
        barrier = entry.choice("terrain", Barrier, Barrier.MOUNTAINS)
        area = Area(code, barrier is Barrier.LAKE, course=_read_points(entry, "ridge", least=2), barrier=barrier)
    else:
        barrier = entry.choice("terrain", Barrier, Barrier.LAND)
        area = Area(code, barrier is Barrier.LAKE, _read_points(entry, "points"), barrier=barrier)
    entry.finish()
    return area


def _read_crossing(table: Table, text: str, board: Board) -> tuple[str, str]:
    first, _, second = text.partition("-")
    one = board.find(first)
    other = board.find(second)
    if not one or not other:
        raise table.error("crossings", f'{text!r} must be two provinces\' codes, like "DEN-SWE"')
    if other not in board[one].borders and one not in board[other].borders:
        raise table.error("crossings", f"{one} and {other} have no border on the board")
    return one, other


def _read_outlines(table: Table) -> tuple[Outline, ...]:
    return tuple(_read_points(table, key, least=2) for key in table.data)


def _read_lens(row: Table) -> Lens:
    lens = Lens(_read_points(row, "at")[0], _read_number(row, "radius"), _read_number(row, "times"))
    row.finish()
    if not 0 < lens.radius <= 90:
        raise row.error("radius", "must be more than 0 degrees, and at most 90")
    if not 0.2 <= lens.times <= 8:
        raise row.error("times", "must be from 0.2 to 8")
    return lens


def _read_scenery(row: Table, board: Board) -> Scenery:
    enclosed = frozenset(_code(row, name, board) for name in row.texts("round"))
    points = () if enclosed else _read_points(row, "points", least=2)
    scenery = Scenery(row.get("kind", str), points, row.get("name", str, ""), enclosed)
    row.finish()
    if scenery.kind not in FEATURE_KINDS:
        raise row.error("kind", f"{scenery.kind!r} is not one of {', '.join(FEATURE_KINDS)}")
    return scenery


def _read_marks(table: Table, board: Board) -> dict[str, Marks]:
    marks = {}
    for key, entry in table.tables():
        province = board[_code(table, key, board)]
        names = [name for name in ("unit", "label", "center", *province.coasts) if entry.optional(name, list)]
        spots = {name: _as_point(entry, name, entry.data[name]) for name in names}
        marks[province.code] = Marks(spots, entry.get("angle", int, 0))
        entry.finish()
    return marks


def _code(table: Table, key: str, board: Board) -> str:
    try:
        return board.place(key).province
    except ValueError as error:
        raise table.error(key, str(error)) from None


def _read_points(table: Table, key: str, least: int = 1) -> Outline:
    """Read one point, or a list of points."""
    values = table.get(key, list)
    if values and not isinstance(values[0], list):
        values = [values]
    if len(values) < least:
        raise table.error(key, "needs more points, each written [x, y]")
    return tuple(_as_point(table, key, value) for value in values)


def _read_number(table: Table, key: str) -> float:
    if isinstance(table.data.get(key), float):
        return _as_number(table, key, table.get(key, float))
    return table.get(key, int)


def _as_point(table: Table, key: str, value: object) -> Point:
    if not isinstance(value, list) or len(value) != 2:
        raise table.error(key, "a point is written [x, y]")
    return _as_number(table, key, value[0]), _as_number(table, key, value[1])


def _as_number(table: Table, key: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= 2 * LONGEST_SIDE:
        raise table.error(key, f"{value!r} is not a number from -{2 * LONGEST_SIDE} to {2 * LONGEST_SIDE}")
    return value
