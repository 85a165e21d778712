"""The drawing of a board that has none: a box for each province and a line for each border."""

import cmath
import math
from collections.abc import Iterable

from mailgm.reports.maps.drawing import NAME_SIZE, Drawing, Feature, Label, Region
from mailgm.reports.maps.geometry import Outline, Point, box_round, shifted
from mailgm.reports.maps.graph_layout import lay_out
from mailgm.reports.maps.lettering import fitted, two_lines
from mailgm.rules.board import Board, Province, Terrain

_WIDTH, _HEIGHT = 76, 66
_CELL = 100
_BERTH = 49
"""Lines keep this far from the middle of a box that they pass: beyond its corners, and short of the next box."""
_MARGIN = 62
_LEAST_WIDTH = 800


def diagram_of(board: Board) -> Drawing:
    codes = sorted(code for code, province in board.provinces.items() if province.terrain is not Terrain.IMPASSABLE)
    numbers = {code: number for number, code in enumerate(codes)}
    borders = sorted({(min(a, b), max(a, b)) for a in codes for b in board[a].borders if b in numbers and a != b})
    graph: list[list[int]] = [[] for _ in codes]
    for a, b in borders:
        graph[numbers[a]].append(numbers[b])
        graph[numbers[b]].append(numbers[a])
    places = [(place.real * _CELL, place.imag * _CELL) for place in lay_out(tuple(map(tuple, graph)))]
    left, top, right, bottom = box_round(places or [(0, 0)], _MARGIN)
    width = max(round(right - left), _LEAST_WIDTH)
    at = {code: shifted(places[number], ((width - left - right) / 2, -top)) for code, number in numbers.items()}
    return Drawing(
        width=width,
        height=round(bottom - top),
        regions={code: _region(board[code], at[code]) for code in codes},
        features=tuple(Feature(_crossing(board[a], board[b]), _route(at[a], at[b], at.values())) for a, b in borders),
        schematic=True,
    )


def _route(start: Point, end: Point, boxes: Iterable[Point]) -> Outline:
    """A line that swerves round the boxes in its way, since one that went behind a box would seem to end there."""
    origin, length = complex(*start), math.dist(start, end)
    heading = (complex(*end) - origin) / length
    seen = ((complex(*box) - origin) / heading for box in boxes if box not in (start, end))
    in_the_way = [box for box in seen if 0 < box.real < length and abs(box.imag) < _BERTH]
    points = [0j]
    for box in sorted(in_the_way, key=lambda box: box.real):
        side, half = -math.copysign(1, box.imag), math.acos(abs(box.imag) / _BERTH)
        points += [box + cmath.rect(_BERTH, side * (math.pi / 2 - half * step / 4)) for step in range(-4, 5)]
    on_page = (origin + point * heading for point in points)
    return (*((point.real, point.imag) for point in on_page), end)


def _crossing(one: Province, other: Province) -> str:
    by_land = other.code in one.army or one.code in other.army
    by_sea = any(p.province == b.code for a, b in ((one, other), (other, one)) for ps in a.fleet.values() for p in ps)
    return "both" if by_land and by_sea else "army" if by_land else "fleet"


def _region(province: Province, at: Point) -> Region:
    sea = province.terrain is Terrain.SEA
    lines, sizes = zip(*(fitted(line, _WIDTH - 8, NAME_SIZE) for line in two_lines(province.name)), strict=True)
    return Region(
        surface="sea" if sea else "open",
        shapes=(_outline(at, corner=19 if sea else 10),),
        unit=shifted(at, (10 if province.center else 0, 14)),
        label=Label(lines, shifted(at, (0, -16)), min(sizes)),
        center=shifted(at, (-23, 14)) if province.center else None,
    )


def _outline(at: Point, corner: float) -> Outline:
    points = []
    for quarter, (across, down) in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1))):
        pivot = shifted(at, (across * (_WIDTH / 2 - corner), down * (_HEIGHT / 2 - corner)))
        turns = (math.radians(90 * quarter + degrees) for degrees in range(0, 91, 15))
        points += [shifted(pivot, (corner * math.cos(turn), corner * math.sin(turn))) for turn in turns]
    return tuple(points)
