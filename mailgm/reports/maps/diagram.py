"""The drawing of a board that has none: a box for each province and a line for each border."""

import cmath
import math
from collections.abc import Iterable, Sequence

from mailgm.reports.maps.drawing import NAME_SIZE, Drawing, Label, MapFeature, Region
from mailgm.reports.maps.geometry import Outline, Point, box_round, shifted
from mailgm.reports.maps.graph_layout import Graph, lay_out
from mailgm.reports.maps.lettering import fitted, two_lines
from mailgm.rules.board import Board, Province, Terrain

_BOX_WIDTH = 76
_BOX_HEIGHT = 66
_SCALE = 100
"""The pixels in one unit of the graph's layout, which is the least distance between two boxes' middles."""
_CLEARANCE = 49
"""Lines keep this far from the middle of a box that they pass: beyond its corners, and short of the next box."""
_MARGIN = 62
_LEAST_PAGE_WIDTH = 800


def diagram_of(board: Board) -> Drawing:
    """Make a drawing from nothing but the board's borders."""
    codes = sorted(code for code, province in board.provinces.items() if province.terrain is not Terrain.IMPASSABLE)
    borders = _borders(board, codes)
    points = [(node.real * _SCALE, node.imag * _SCALE) for node in lay_out(_graph(codes, borders))]

    left, top, right, bottom = box_round(points or [(0, 0)], _MARGIN)
    width = max(round(right - left), _LEAST_PAGE_WIDTH)
    onto_page = (width - left - right) / 2, -top
    middles = {code: shifted(point, onto_page) for code, point in zip(codes, points, strict=True)}

    lines = []
    for one, other in borders:
        route = _route(middles[one], middles[other], middles.values())
        lines.append(MapFeature(_who_crosses(board[one], board[other]), route))
    return Drawing(
        width=width,
        height=round(bottom - top),
        regions={code: _region(board[code], middles[code]) for code in codes},
        features=tuple(lines),
        schematic=True,
    )


def _borders(board: Board, codes: Sequence[str]) -> list[tuple[str, str]]:
    """List each border between two of these provinces once."""
    borders = set()
    for code in codes:
        for neighbour in board[code].borders:
            if neighbour != code and neighbour in codes:
                borders.add((min(code, neighbour), max(code, neighbour)))
    return sorted(borders)


def _graph(codes: Sequence[str], borders: Iterable[tuple[str, str]]) -> Graph:
    numbers = {code: number for number, code in enumerate(codes)}
    neighbours: dict[str, list[int]] = {code: [] for code in codes}
    for one, other in borders:
        neighbours[one].append(numbers[other])
        neighbours[other].append(numbers[one])
    return tuple(tuple(neighbours[code]) for code in codes)


def _route(start: Point, end: Point, middles: Iterable[Point]) -> Outline:
    """Find a line that swerves round the boxes in its way, since one that went behind a box would seem to end there."""
    # Points are complex numbers here. Dividing by the heading turns the page so that the line runs along the real
    # axis. A box's real part is then how far along the line it is, and its imaginary part how far to one side.
    origin = complex(*start)
    length = math.dist(start, end)
    heading = (complex(*end) - origin) / length
    boxes = [(complex(*middle) - origin) / heading for middle in middles if middle not in (start, end)]
    in_the_way = [box for box in boxes if 0 < box.real < length and abs(box.imag) < _CLEARANCE]

    points = [0j]
    for box in sorted(in_the_way, key=lambda box: box.real):
        side = -math.copysign(1, box.imag)
        half_arc = math.acos(abs(box.imag) / _CLEARANCE)
        for step in range(-4, 5):
            angle = side * (math.pi / 2 - half_arc * step / 4)
            points.append(box + cmath.rect(_CLEARANCE, angle))
    on_page = [origin + point * heading for point in points]
    return (*((point.real, point.imag) for point in on_page), end)


def _who_crosses(one: Province, other: Province) -> str:
    if other.code not in one.army and one.code not in other.army:
        return "fleet"
    if _fleet_can_move(one, other) or _fleet_can_move(other, one):
        return "both"
    return "army"


def _fleet_can_move(origin: Province, to: Province) -> bool:
    return any(place.province == to.code for places in origin.fleet.values() for place in places)


def _region(province: Province, middle: Point) -> Region:
    if province.terrain is Terrain.SEA:
        surface, corner_radius = "sea", 19
    else:
        surface, corner_radius = "open", 10
    if province.center:
        unit, center = shifted(middle, (10, 14)), shifted(middle, (-23, 14))
    else:
        unit, center = shifted(middle, (0, 14)), None
    fitted_lines = [fitted(line, _BOX_WIDTH - 8, NAME_SIZE) for line in two_lines(province.name)]
    lines, sizes = zip(*fitted_lines, strict=True)
    label = Label(lines, shifted(middle, (0, -16)), min(sizes))
    return Region(surface, (_rounded_box(middle, corner_radius),), unit, label, center)


def _rounded_box(middle: Point, radius: float) -> Outline:
    points = []
    for quarter, (across, down) in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1))):
        pivot = shifted(middle, (across * (_BOX_WIDTH / 2 - radius), down * (_BOX_HEIGHT / 2 - radius)))
        for degrees in range(0, 91, 15):
            angle = math.radians(90 * quarter + degrees)
            points.append(shifted(pivot, (radius * math.cos(angle), radius * math.sin(angle))))
    return tuple(points)
