"""Comparing the borders that a drawing shows with those that its board has."""

from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

import shapely

from mailgm.kit.faults import Fault
from mailgm.reports.maps.drawing import Drawing, Region, read_drawing
from mailgm.rules.board import Board, Terrain
from mailgm.rules.tables import VariantError

Border = tuple[str, ...]
"""Two codes, in order."""

_TOLERANCE = 0.75
"""Outlines that were traced by hand needn't meet exactly. Each is grown by this many pixels."""
_LEAST_OVERLAP = 5
"""Two grown outlines that share fewer square pixels meet only at a corner."""
_MOST_LISTED = 30


def compare_drawing(data: Mapping[str, Any], board: Board) -> Iterator[Fault]:
    """Warn of each border that only the drawing has, or only the board. The board decides, so a game can be played."""
    try:
        drawing = read_drawing(data, board)
    except VariantError:
        return  # This fault has been reported already.
    if drawing.picture:
        return
    entered = {code for code, province in board.provinces.items() if province.terrain is not Terrain.IMPASSABLE}
    # A box lists its own neighbours, whatever they are.
    codes = sorted(code for code in entered if not drawing.regions[code].exits)
    on_board = {tuple(sorted((code, other))) for code in codes for other in board[code].borders.intersection(codes)}
    drawn = drawn_borders(drawing, codes)
    remedy = "Mend the drawing, or make a new one with `mailgm variant draw`"
    for borders, problem in (
        (on_board - drawn, "the map doesn't show these borders of the board"),
        (drawn - on_board, "the map shows borders that the board doesn't have"),
    ):
        if borders:
            yield Fault("drawing.provinces", f"{problem}: {_listed(borders)}. {remedy}", is_warning=True)


def drawn_borders(drawing: Drawing, codes: list[str]) -> set[Border]:
    """Find which of these provinces touch in a drawing, or are joined by a crossing."""
    borders = {tuple(sorted(feature.joins)) for feature in drawing.features if feature.joins}
    borders = {border for border in borders if set(border) <= set(codes)}
    if not codes:
        return borders
    shapes = [_area_of(drawing.regions[code]).buffer(_TOLERANCE, quad_segs=1) for code in codes]
    for first, second in shapely.STRtree(shapes).query(shapes, "intersects").T:
        if first < second and shapes[first].intersection(shapes[second]).area >= _LEAST_OVERLAP:
            borders.add(tuple(sorted((codes[first], codes[second]))))
    return borders


def _area_of(region: Region) -> shapely.Geometry:
    """Join a province's outlines. One inside another is a hole."""
    parts = [shapely.make_valid(shapely.Polygon(outline)).buffer(0) for outline in region.shapes if len(outline) > 2]
    return reduce(shapely.symmetric_difference, parts, shapely.Polygon())


def _listed(borders: set[Border]) -> str:
    names = ["-".join(border) for border in sorted(borders)]
    if len(names) > _MOST_LISTED:
        return f"{', '.join(names[:_MOST_LISTED])} and {len(names) - _MOST_LISTED} more"
    return ", ".join(names)
