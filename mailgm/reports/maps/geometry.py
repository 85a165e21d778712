"""Points, boxes and lines on the page."""

import math
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

Point = tuple[float, float]
Outline = tuple[Point, ...]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlap(self, other: "Box") -> float:
        if self.right <= other.left or other.right <= self.left or self.bottom <= other.top or other.bottom <= self.top:
            return 0
        across = min(self.right, other.right) - max(self.left, other.left)
        return across * (min(self.bottom, other.bottom) - max(self.top, other.top))


def touching(boxes: Iterable[Box], box: Box) -> list[Box]:
    left, top, right, bottom = box
    return [each for each in boxes if each[2] > left and each[0] < right and each[3] > top and each[1] < bottom]


def box_at(middle: Point, width: float, height: float) -> Box:
    x, y = middle
    return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def box_round(points: Iterable[Point], margin: float = 0) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)


def shifted(point: Point, by: Point) -> Point:
    return point[0] + by[0], point[1] + by[1]


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def toward(start: Point, end: Point, ahead: float, aside: float = 0) -> Point:
    """The point so far from the start in the direction of the end, and so far to the right of that line."""
    length = math.dist(start, end) or 1
    across, down = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    return start[0] + across * ahead - down * aside, start[1] + down * ahead + across * aside


def length_of(line: Sequence[Point]) -> float:
    return sum(map(math.dist, line, line[1:]))


def stretch(line: Sequence[Point], start: float, end: float, step: float = 7) -> list[Point]:
    """Evenly spaced points on the line, between two distances from its beginning."""
    steps = max(1, round((end - start) / step))
    reached = [0.0, *accumulate(map(math.dist, line, line[1:]))]
    points = []
    for n in range(steps + 1):
        distance = min(start + (end - start) * n / steps, reached[-1])
        leg = bisect(reached, distance, 1, len(line) - 1)
        points.append(
            between(line[leg - 1], line[leg], (distance - reached[leg - 1]) / (reached[leg] - reached[leg - 1] or 1))
        )
    return points


def simplified(line: Sequence[Point], slack: float = 0.25) -> list[Point]:
    """The line without the points that hardly bend it, by the method of Ramer, Douglas and Peucker."""
    (left, top), (right, bottom) = line[0], line[-1]
    strays = [abs((x - left) * (bottom - top) - (y - top) * (right - left)) for x, y in line]
    if max(strays) <= slack * math.dist(line[0], line[-1]):
        return [line[0], line[-1]]
    corner = strays.index(max(strays))
    return simplified(line[: corner + 1], slack) + simplified(line[corner:], slack)[1:]


def along(line: Sequence[Point], distance: float) -> Point:
    return stretch(line, distance, distance)[0]


def rounded(line: Sequence[Point]) -> list[Point]:
    """The line with its corners cut, by Chaikin's method."""
    points = list(line)
    for _ in range(3):
        legs = pairwise(points)
        cuts = [(x + (x2 - x) * share, y + (y2 - y) * share) for (x, y), (x2, y2) in legs for share in (0.25, 0.75)]
        points = [points[0], *cuts, points[-1]]
    return points


def inside(point: Point, rings: Iterable[Outline]) -> bool:
    x, y = point
    within = False
    for ring in rings:
        x1, y1 = ring[-1]
        for x2, y2 in ring:
            if (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1):
                within = not within
            x1, y1 = x2, y2
    return within
