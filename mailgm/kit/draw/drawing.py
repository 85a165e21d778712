"""Making the data of drawing.json from a plan, and saying what could not be drawn."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from PIL import Image, ImageFilter

from mailgm.kit.draw.borders import outlines
from mailgm.kit.draw.coastline import coastline_image, heights, read_coastline
from mailgm.kit.draw.grid import Floats, Grid, rippled
from mailgm.kit.draw.ground import LAKE, WASTE, Ground, lay_ground
from mailgm.kit.draw.growth import Growth, Pair, grow, nearest_places
from mailgm.kit.draw.marks import MarkPlacer
from mailgm.kit.draw.points import Area, DrawingPlan, Marks
from mailgm.kit.draw.projection import Projection
from mailgm.kit.draw.remarks import missing_border, notes
from mailgm.kit.draw.scenery import scenery_features
from mailgm.reports.maps.boxes import box_round_exits
from mailgm.reports.maps.geometry import Box, Point, box_at
from mailgm.rules.board import Board, Province
from mailgm.rules.tables import VariantError

DrawingEntry = dict[str, Any]
"""An entry of `provinces` or `features` in drawing.json."""


@dataclass(frozen=True)
class MadeDrawing:
    """Holds the data of a drawing.json, with what its maker should know. It is true to the board even with faults."""

    data: dict[str, Any]
    faults: list[str]
    """Each border that could not be drawn."""
    notes: list[str]


def make_drawing(plan: DrawingPlan, board: Board, coastline: Path | None) -> MadeDrawing:
    """Grow the provinces from their points, and place their marks. Raises VariantError."""
    grid = Grid(*plan.size)
    projection = Projection(plan)
    boxes = {code: box_round_exits(board, code, at, plan.size) for code, at in plan.boxes.items()}
    owners = {area.code: owner for owner, area in enumerate(plan.areas) if not area.barrier}
    neighbours = _pairs(_borders_of(owners, board), owners)
    crossed = _pairs(plan.crossings, owners)
    if coastline:
        land = coastline_image(plan, projection, read_coastline(coastline))
    elif plan.land:
        land = coastline_image(plan, projection, [])
    else:
        land = _made_up_land(grid, plan, projection, neighbours - crossed)
    ground = lay_ground(grid, plan, projection, heights(grid, plan, projection, land), boxes.values())
    growth = grow(ground, neighbours, crossed)
    shapes = outlines(grid, growth.owner, growth.borders, ground.height)

    provinces = {area.code: _unmarked(area, shapes.get(owner, [])) for owner, area in enumerate(plan.areas)}
    for code in owners:
        if not provinces[code]["shapes"]:
            raise VariantError(f"points.{code}", "has no room at all. Move the points that are nearest to it")
    provinces["(land)"] = {"shapes": shapes.get(WASTE)}
    provinces["(water)"] = {"shapes": shapes.get(LAKE), "terrain": "lake"}
    crossings = [_crossing(ground, growth, pair) for pair in sorted(growth.straits | growth.missing)]
    _place_marks(provinces, plan, board, projection, boxes, crossings)
    provinces |= {code: _box_entry(board[code], box) for code, box in boxes.items()}
    data = {
        "whole": True,
        "size": plan.size,
        "colors": plan.colors,
        "provinces": {code: entry for code, entry in sorted(provinces.items()) if entry["shapes"]},
        "features": [*scenery_features(plan, projection, board, provinces), *crossings],
    }
    faults = [missing_border(ground, growth, projection, pair) for pair in sorted(growth.missing)]
    return MadeDrawing(data, faults, list(notes(ground, growth, projection, board)))


def _made_up_land(grid: Grid, plan: DrawingPlan, projection: Projection, neighbours: set[Pair]) -> Image.Image:
    """Make up shores. The seas are grown as if they were land, and the page is then crumpled to make bays and capes."""
    is_land = np.array([not area.is_water or bool(area.course) for area in plan.areas])
    owner = np.zeros(grid.count, dtype=int)
    if not is_land.all():
        dry_plan = replace(plan, areas=tuple(replace(area, is_water=False) for area in plan.areas))
        dry_ground = lay_ground(grid, dry_plan, projection, np.full(grid.count, 0.5), boxes=())
        owner = grow(dry_ground, neighbours, crossings=()).owner
    is_cell_land = (owner < 0) | is_land[owner.clip(min=0)]
    width, height = plan.size[0] + 1, plan.size[1] + 1
    y, x = np.indices((height // 2, width // 2)) * 2.0
    crumpled = rippled(rippled(np.column_stack([x.ravel(), y.ravel()]), 0.6), 0.3)
    pixels = is_cell_land[grid.cells_at(crumpled)].reshape(x.shape) * np.uint8(255)
    return Image.fromarray(pixels).resize((width, height)).filter(ImageFilter.GaussianBlur(2))


def _borders_of(codes: Iterable[str], board: Board) -> Iterator[tuple[str, str]]:
    for code in codes:
        for other in board[code].borders:
            yield code, other


def _pairs(borders: Iterable[tuple[str, str]], owners: dict[str, int]) -> set[Pair]:
    """Turn borders into pairs of owners, leaving out those of the boxes."""
    numbered = [(owners[one], owners[other]) for one, other in borders if one in owners and other in owners]
    return {(max(pair), min(pair)) for pair in numbered}


def _unmarked(area: Area, shapes: list[Any]) -> DrawingEntry:
    if area.barrier:
        return {"shapes": shapes, "terrain": area.barrier.value}
    return {"shapes": shapes}


def _box_entry(province: Province, box: Box) -> DrawingEntry:
    left, top, right, bottom = box
    middle = (left + right) / 2
    return {
        "shapes": [[(left, top), (right, top), (right, bottom), (left, bottom)]],
        "box": True,
        "label": (middle, top + 15),
        "lines": [province.name],
        "unit": (middle, top + 44),
        "center": (middle - 36, top + 44),
    }


def _crossing(ground: Ground, growth: Growth, pair: Pair) -> DrawingEntry:
    """Join two provinces that don't touch by a line, which runs a little way into each."""
    start, end = nearest_places(ground, growth, pair)
    onward = (end - start) / np.hypot(*(end - start)) * 5
    points = np.array([start - onward, end + onward]).round(1).tolist()
    return {"kind": "crossing", "points": points, "joins": sorted(ground.areas[owner].code for owner in pair)}


def _place_marks(
    provinces: dict[str, DrawingEntry],
    plan: DrawingPlan,
    board: Board,
    projection: Projection,
    boxes: dict[str, Box],
    crossings: list[DrawingEntry],
) -> None:
    """Add each province's marks to its entry. The smallest go first, since they have the least choice."""
    placer = MarkPlacer(plan.size, [provinces[area.code]["shapes"] for area in plan.areas if area.is_water])
    for box in boxes.values():
        placer.take(box)
    for crossing in crossings:
        start, end = crossing["points"]
        for x, y in np.linspace(start, end, 6):
            placer.take(box_at((x, y), 6, 6))
    drawn = [area for area in plan.areas if area.code in board.provinces and provinces[area.code]["shapes"]]
    for area in sorted(drawn, key=lambda area: (bool(area.barrier), _size(provinces[area.code]), area.code)):
        province = board[area.code]
        entry = provinces[area.code]
        by_hand = plan.marks.get(area.code, Marks({}))
        given = {name: _on_page(projection, spot) for name, spot in by_hand.spots.items()}
        point = _on_page(projection, area.points[0] if area.points else area.course[len(area.course) // 2])
        if area.barrier:
            entry["label"] = given.get("label") or placer.place_name(province.name, entry["shapes"], point)
            entry["angle"] = by_hand.angle
            continue
        for coast in province.coasts:
            shore = _shore(provinces, province, coast, board)
            if coast in given or shore.size:
                entry.setdefault("coasts", {})[coast] = given.get(coast) or placer.place_fleet(entry["shapes"], shore)
        entry |= placer.place(province, entry["shapes"], point, given, by_hand.angle)


def _shore(provinces: dict[str, DrawingEntry], province: Province, coast: str, board: Board) -> Floats:
    """List the points of one coast: those that the province shares with the seas that only this coast is on."""
    seas = province.fleet_borders[coast] & board.seas
    others = [province.fleet_borders[other] for other in province.coasts if other != coast]
    own = _corners(provinces[province.code])
    only_its_seas = seas.difference(*others)
    only_its_neighbours = province.fleet_borders[coast].difference(*others)
    # A coast that has no sea to itself is known by its neighbours on land, or at worst by the seas that it shares.
    for beside in (only_its_seas, only_its_neighbours, seas):
        shared: list[Point] = []
        for code in sorted(beside & provinces.keys()):
            shared += sorted(own & _corners(provinces[code]))
        if shared:
            return np.array(shared)
    return np.empty((0, 2))


def _corners(entry: DrawingEntry) -> set[Point]:
    return {(x, y) for outline in entry["shapes"] for x, y in outline}


def _size(entry: DrawingEntry) -> float:
    return max(float(shapely.Polygon(outline).area) for outline in entry["shapes"])


def _on_page(projection: Projection, point: Point) -> Point:
    x, y = projection.to_page(point)[0]
    return round(x), round(y)
