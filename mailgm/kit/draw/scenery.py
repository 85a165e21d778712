"""Putting a plan's forests, rivers and lines on the page."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import shapely

from mailgm.kit.draw.coastline import natural
from mailgm.kit.draw.grid import Floats
from mailgm.kit.draw.points import DrawingPlan
from mailgm.kit.draw.projection import Projection
from mailgm.reports.maps.drawing import LINE_KINDS
from mailgm.rules.board import Board, Terrain

_OVERHANG = 50


def scenery_features(
    plan: DrawingPlan, projection: Projection, board: Board, entries: Mapping[str, Any]
) -> Iterator[dict[str, Any]]:
    """Make the `features` of drawing.json. `entries` are its provinces."""
    for scenery in plan.scenery:
        if scenery.enclosed:
            lines = _line_round(scenery.enclosed, board, entries)
        else:
            lines = [_natural_course(projection.to_page(scenery.points), scenery.kind)]
        for line in lines:
            on_page = line.clip(-_OVERHANG, np.array(plan.size) + _OVERHANG).round(1)
            yield {"kind": scenery.kind, "name": scenery.name, "points": on_page.tolist()}


def _natural_course(points: Floats, kind: str) -> Floats:
    """Round and ripple a line or an outline. Two points stay a straight line."""
    if len(points) == 2:
        return points
    line = shapely.LineString(natural(points, is_closed=kind not in LINE_KINDS))
    course: Floats = shapely.get_coordinates(line.simplify(0.4))
    return course


def _line_round(enclosed: frozenset[str], board: Board, entries: Mapping[str, Any]) -> list[Floats]:
    """Follow the borders between some provinces and the other lands, or any range between them."""
    lines = {code: _outlines(entry["shapes"]) for code, entry in entries.items() if code in board.provinces}
    others = [code for code in lines if code not in enclosed and board[code].terrain is not Terrain.SEA]
    beyond = shapely.union_all([lines[code] for code in others if board[code].terrain is not Terrain.IMPASSABLE])
    walls = [lines[code] for code in others if lines[code].intersects(beyond)]
    inner = shapely.union_all([lines[code] for code in lines if code in enclosed])
    border = inner.intersection(shapely.union_all(walls))
    return [shapely.get_coordinates(part) for part in shapely.get_parts(shapely.line_merge(border))]


def _outlines(shapes: Iterable[Any]) -> shapely.MultiLineString:
    return shapely.MultiLineString([[*outline, outline[0]] for outline in shapes])
