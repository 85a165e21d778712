"""Finding a way across the map for each line, clear of names, centres, units and the lines before it."""

import math
from collections.abc import Sequence

from mailgm.reports.maps.contents import MapContents
from mailgm.reports.maps.geometry import (
    Box,
    Point,
    between,
    box_at,
    box_round,
    length_of,
    rounded,
    shifted,
    stretch,
    touching,
    toward,
)
from mailgm.reports.maps.symbols import UNIT_RADIUS
from mailgm.rules.board import Place

_BOWS = (0.1, -0.1, 0.28, -0.28, 0.5, -0.5)
"""How far a line may bend to its right, as a share of its length, from the best to the worst."""
_LONGEST_BOW = 170
_BENDING = 330
"""The square pixels of overlap that are as bad as bending by a line's whole length."""
_LENGTH = 2
"""The square pixels of overlap that are as bad as a convoy's being one pixel longer."""
_BERTH = 56
"""How far from its fleet a convoyed army passes."""
_DETOUR = 35
"""A move whose straight line would miss the border by this much goes round by it."""


class Router:
    """A move keeps the course that it is first given, so that its supports and convoys can meet it."""

    def __init__(self, contents: MapContents) -> None:
        self.contents = contents
        self._moves: dict[tuple[Place, Place, tuple[str, ...]], list[Point]] = {}
        spots = (contents.drawing.spot(unit.place) for unit in contents.position.units)
        self._units = [box_at(spot, 2 * UNIT_RADIUS, 2 * UNIT_RADIUS) for spot in dict.fromkeys(spots)]

    def move(self, origin: Place, to: Place, seas: Sequence[str] = ()) -> list[Point]:
        key = origin, to, tuple(seas)
        if key not in self._moves:
            start, end = self.contents.drawing.spot(origin), self.contents.drawing.spot(to)
            fleets = [self.contents.drawing.spot(Place(sea)) for sea in seas]
            turns = self._by_fleets(start, fleets, end) if fleets else self._by_border(origin, to)
            self._moves[key] = self._take(rounded([start, *turns, end])) if turns else self.bowed(start, end)
        return self._moves[key]

    def bowed(self, start: Point, end: Point) -> list[Point]:
        length = math.dist(start, end)
        near = touching([*self.contents.taken, *self._units], box_round((start, end), _LONGEST_BOW / 3))
        best, least = [start, end], math.inf
        for bow in _BOWS:
            if abs(bow) * _BENDING >= least:
                break
            line = rounded([start, toward(start, end, length / 2, bow * min(length, _LONGEST_BOW)), end])
            if (cost := _crowding(line, near) + abs(bow) * _BENDING) < least:
                best, least = line, cost
        return self._take(best)

    def _take(self, line: list[Point]) -> list[Point]:
        points = _between_units(line)
        self.contents.taken.extend([*(box_at(point, 7, 7) for point in points), box_at(points[-1], 22, 22)])
        return line

    def _by_fleets(self, start: Point, fleets: Sequence[Point], end: Point) -> list[Point]:
        """A line that ran under a fleet would seem to be the fleet's own move."""
        hulls = [box_at(fleet, 3.5 * UNIT_RADIUS, 3.5 * UNIT_RADIUS) for fleet in fleets]
        boxes = [*self.contents.taken, *self._units, *hulls * 3]

        def cost(sides: Sequence[int]) -> float:
            line = rounded([start, *_past(start, fleets, end, sides), end])
            return _crowding(line, boxes) + length_of(line) * _LENGTH

        sides = min(([side] * len(fleets) for side in (1, -1)), key=cost)
        for number in range(len(fleets)) if len(fleets) > 1 else ():
            sides = min(sides, [*sides[:number], -sides[number], *sides[number + 1 :]], key=cost)
        return _past(start, fleets, end, sides)

    def _by_border(self, origin: Place, to: Place) -> list[Point]:
        drawing = self.contents.drawing
        start, end = drawing.spot(origin), drawing.spot(to)
        here, there = ({p for ring in drawing.regions[each.province].shapes for p in ring} for each in (origin, to))
        gate = min(sorted(here & there), key=lambda p: math.dist(start, p) + math.dist(p, end), default=start)
        if length_of([start, gate, end]) < math.hypot(math.dist(start, end), 2 * _DETOUR):
            return []
        # A rounded corner is cut by a quarter, so it is put that much beyond the border.
        return [between(between(start, end, 0.5), gate, 4 / 3)]


def _between_units(line: Sequence[Point]) -> list[Point]:
    length = length_of(line)
    return stretch(line, min(UNIT_RADIUS + 4, length / 2), max(length - UNIT_RADIUS - 4, length / 2), step=9)


def _crowding(line: Sequence[Point], boxes: Sequence[Box]) -> float:
    """The end of a line counts double, since that is where its head is."""
    points = _between_units(line)
    dabs = [(x - 4.5, y - 4.5, x + 4.5, y + 4.5) for x, y in (*points, *points[-2:])]
    return sum(
        (min(right, x2) - max(left, x)) * (min(bottom, y2) - max(top, y))
        for left, top, right, bottom in touching(boxes, box_round(points, 5))
        for x, y, x2, y2 in dabs
        if x2 > left and x < right and y2 > top and y < bottom
    )


def _past(start: Point, fleets: Sequence[Point], end: Point, sides: Sequence[int]) -> list[Point]:
    """A turning point to the right of each fleet, or with a side of -1 to its left."""
    stops, turns = [start, *fleets, end], []
    for before, fleet, after, side in zip(stops, fleets, stops[2:], sides, strict=False):
        ahead = shifted(fleet, (after[0] - before[0], after[1] - before[1]))
        turns.append(toward(fleet, ahead, 0, side * _BERTH))
    return turns
