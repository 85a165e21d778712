"""Finding a way across the map for each line, clear of names, centres, units and the lines before it.

Several routes are tried, and the cheapest is taken. A cost is counted in square pixels of things that a route covers.
"""

import math
from collections.abc import Sequence
from itertools import chain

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
"""A line that is longer than this bends no farther than one of this length."""
_BENDING_COST = 330
"""The cost of bending by a line's whole length."""
_LENGTH_COST = 2
"""The cost of each pixel of a convoyed army's route."""
_FLEET_CLEARANCE = 56
"""How far from its fleet a convoyed army passes."""
_BORDER_MISS = 35
"""A move whose straight line would miss the border by this much goes round by it."""
_NEAR_EDGE = 130
_EDGE_INSET = 9
_RIGHT = 1
_LEFT = -1


class Router:
    """Chooses the routes of one map's lines, and marks the room that each takes."""

    def __init__(self, contents: MapContents) -> None:
        self._drawing = contents.drawing
        self._taken = contents.taken
        self._moves: dict[tuple[Place, Place, tuple[str, ...]], list[Point]] = {}
        spots = dict.fromkeys(self._drawing.spot(unit.place) for unit in contents.position.units)
        self._units = [box_at(spot, 2 * UNIT_RADIUS, 2 * UNIT_RADIUS) for spot in spots]

    def move(self, origin: Place, to: Place, seas: Sequence[str] = ()) -> list[Point]:
        """Route a move. It keeps the route that it is first given, so that its supports and convoys can meet it."""
        key = origin, to, tuple(seas)
        if key not in self._moves:
            self._moves[key] = self._new_move(origin, to, seas)
        return self._moves[key]

    def bowed(self, start: Point, end: Point) -> list[Point]:
        """Route a line as a single curve, which bends only as far as it must to keep clear."""
        length = math.dist(start, end)
        if self._joins_far_boxes(start, end):
            return _round_the_edge(start, end, self._drawing.width, self._drawing.height)
        surroundings = box_round((start, end), _LONGEST_BOW / 3)
        obstacles = touching([*self._taken, *self._units], surroundings)
        best = [start, end]
        least_cost = math.inf
        for bow in _BOWS:
            bending_cost = abs(bow) * _BENDING_COST
            if bending_cost >= least_cost:
                break
            apex = toward(start, end, length / 2, bow * min(length, _LONGEST_BOW))
            route = rounded([start, apex, end])
            cost = _area_covered(route, obstacles) + bending_cost
            if cost < least_cost:
                best = route
                least_cost = cost
        self._take_room(best)
        return best

    def _joins_far_boxes(self, start: Point, end: Point) -> bool:
        """Tell whether a line from an off-board box would have to cross much of the board to reach the far edge."""
        drawing = self._drawing
        if math.dist(start, end) < drawing.width / 3:
            return False
        is_from_box = any(region.exits and region.unit == start for region in drawing.regions.values())
        from_edge = min(*end, drawing.width - end[0], drawing.height - end[1])
        return is_from_box and from_edge < _NEAR_EDGE

    def _new_move(self, origin: Place, to: Place, seas: Sequence[str]) -> list[Point]:
        start = self._drawing.spot(origin)
        end = self._drawing.spot(to)
        if seas:
            fleets = [self._drawing.spot(Place(sea)) for sea in seas]
            corners = self._corners_by_fleets(start, fleets, end)
        else:
            corners = self._corners_by_border(origin, to)
        if not corners:
            return self.bowed(start, end)
        route = rounded([start, *corners, end])
        self._take_room(route)
        return route

    def _take_room(self, route: Sequence[Point]) -> None:
        points = _points_between_units(route)
        self._taken.extend(box_at(point, 7, 7) for point in points)
        head = box_at(points[-1], 22, 22)
        self._taken.append(head)

    def _corners_by_fleets(self, start: Point, fleets: Sequence[Point], end: Point) -> list[Point]:
        """Choose the side on which a convoyed army passes each fleet."""
        # A line that ran under a fleet would seem to be the fleet's own move, so the fleets count three times over.
        fleet_boxes = [box_at(fleet, 3.5 * UNIT_RADIUS, 3.5 * UNIT_RADIUS) for fleet in fleets]
        obstacles = [*self._taken, *self._units, *fleet_boxes * 3]

        def cost(sides: Sequence[int]) -> float:
            route = rounded([start, *_corners_beside(start, fleets, end, sides), end])
            return _area_covered(route, obstacles) + length_of(route) * _LENGTH_COST

        # Start with all the fleets on one side, and then try each on the other.
        sides = min([_RIGHT] * len(fleets), [_LEFT] * len(fleets), key=cost)
        if len(fleets) > 1:
            for number in range(len(fleets)):
                changed = list(sides)
                changed[number] = -sides[number]
                sides = min(sides, changed, key=cost)
        return _corners_beside(start, fleets, end, sides)

    def _corners_by_border(self, origin: Place, to: Place) -> list[Point]:
        """Find a corner that takes a move over the border that it crosses, unless a straight line comes near enough."""
        start = self._drawing.spot(origin)
        end = self._drawing.spot(to)
        border = sorted(self._outline_points(origin) & self._outline_points(to))
        crossing = min(border, key=lambda point: math.dist(start, point) + math.dist(point, end), default=start)
        if length_of([start, crossing, end]) < math.hypot(math.dist(start, end), 2 * _BORDER_MISS):
            return []
        # A rounded corner is cut by a quarter, so it is put that much beyond the border.
        halfway = between(start, end, 0.5)
        return [between(halfway, crossing, 4 / 3)]

    def _outline_points(self, place: Place) -> set[Point]:
        return set(chain.from_iterable(self._drawing.regions[place.province].shapes))


def _round_the_edge(start: Point, end: Point, width: int, height: int) -> list[Point]:
    """Route a line along the edge of the page, by the shorter way."""
    left = top = _EDGE_INSET
    right = width - _EDGE_INSET
    bottom = height - _EDGE_INSET
    frame = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    stops = stretch(frame, 0, length_of(frame), step=50)[:-1]
    first = min(range(len(stops)), key=lambda number: math.dist(stops[number], start))
    clockwise = stops[first:] + stops[:first]
    last = min(range(len(stops)), key=lambda number: math.dist(clockwise[number], end))
    way = min(clockwise[: last + 1], [clockwise[0], *reversed(clockwise[last:])], key=len)
    return rounded([start, *way, end])


def _points_between_units(route: Sequence[Point]) -> list[Point]:
    """List points along a route, leaving out its ends, which lie under units."""
    length = length_of(route)
    start = min(UNIT_RADIUS + 4, length / 2)
    end = max(length - UNIT_RADIUS - 4, length / 2)
    return stretch(route, start, end, step=9)


def _area_covered(route: Sequence[Point], obstacles: Sequence[Box]) -> float:
    """Measure what a route covers, by a small square at each step. Its end counts double, since its head is there."""
    points = _points_between_units(route)
    squares = [box_at(point, 9, 9) for point in (*points, *points[-2:])]
    area: float = 0
    for obstacle in touching(obstacles, box_round(points, 5)):
        for square in touching(squares, obstacle):
            area += obstacle.overlap(square)
    return area


def _corners_beside(start: Point, fleets: Sequence[Point], end: Point, sides: Sequence[int]) -> list[Point]:
    """Put a corner beside each fleet, on the side that is given for it."""
    stops = [start, *fleets, end]
    corners = []
    for before, fleet, after, side in zip(stops, fleets, stops[2:], sides, strict=False):
        direction = after[0] - before[0], after[1] - before[1]
        corners.append(toward(fleet, shifted(fleet, direction), ahead=0, aside=side * _FLEET_CLEARANCE))
    return corners
