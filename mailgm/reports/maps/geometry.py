"""Points, boxes and lines on the page. The origin is at the top left, and y runs down."""

import math
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

Point = tuple[float, float]
Outline = tuple[Point, ...]


class Box(NamedTuple):
    """Holds an upright rectangle."""

    left: float
    top: float
    right: float
    bottom: float

    def overlap(self, other: "Box") -> float:
        """Measure the area that the two boxes share."""
        if self.right <= other.left or other.right <= self.left:
            return 0
        if self.bottom <= other.top or other.bottom <= self.top:
            return 0
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return width * height

    def holds(self, other: "Box") -> bool:
        """Tell whether the other box lies wholly within this one."""
        fits_across = self.left <= other.left and other.right <= self.right
        return fits_across and self.top <= other.top and other.bottom <= self.bottom

    def moved(self, by: Point) -> "Box":
        """Move the box so far across and so far down."""
        across, down = by
        return Box(self.left + across, self.top + down, self.right + across, self.bottom + down)


def touching(boxes: Iterable[Box], area: Box) -> list[Box]:
    """Pick out the boxes that overlap an area."""
    left, top, right, bottom = area
    return [box for box in boxes if box.right > left and box.left < right and box.bottom > top and box.top < bottom]


def box_at(middle: Point, width: float, height: float) -> Box:
    """Make a box that is centred on a point."""
    x, y = middle
    return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def box_round(points: Iterable[Point], margin: float = 0) -> Box:
    """Make the smallest box that holds the points, with a margin on each side."""
    xs, ys = zip(*points, strict=True)
    return Box(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)


def joined(boxes: Iterable[Box], margin: float = 0) -> Box:
    """Make the smallest box that holds these boxes, with a margin on each side."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts) - margin, min(tops) - margin, max(rights) + margin, max(bottoms) + margin)


def shifted(point: Point, by: Point) -> Point:
    """Move a point so far across and so far down."""
    return point[0] + by[0], point[1] + by[1]


def between(start: Point, end: Point, share: float) -> Point:
    """Find the point that is this share of the way from the start to the end."""
    x = start[0] + (end[0] - start[0]) * share
    y = start[1] + (end[1] - start[1]) * share
    return x, y


def toward(start: Point, end: Point, ahead: float, aside: float = 0) -> Point:
    """Find the point so far from the start in the direction of the end, and so far to the right of that line."""
    length = math.dist(start, end) or 1
    across = (end[0] - start[0]) / length
    down = (end[1] - start[1]) / length
    x = start[0] + across * ahead - down * aside
    y = start[1] + down * ahead + across * aside
    return x, y


def length_of(line: Sequence[Point]) -> float:
    """Measure a line through these points."""
    return sum(map(math.dist, line, line[1:]))


def stretch(line: Sequence[Point], start: float, end: float, step: float = 7) -> list[Point]:
    """List evenly spaced points on the line, between two distances from its beginning."""
    steps = max(1, round((end - start) / step))
    distances = [0.0, *accumulate(map(math.dist, line, line[1:]))]
    points = []
    for number in range(steps + 1):
        distance = min(start + (end - start) * number / steps, distances[-1])
        after = bisect(distances, distance, 1, len(line) - 1)
        before = after - 1
        leg_length = distances[after] - distances[before] or 1
        share = (distance - distances[before]) / leg_length
        points.append(between(line[before], line[after], share))
    return points


def along(line: Sequence[Point], distance: float) -> Point:
    """Find the point on the line at this distance from its beginning."""
    return stretch(line, distance, distance)[0]


def simplified(line: Sequence[Point], tolerance: float = 0.25) -> list[Point]:
    """Drop the points that hardly bend a line, by the method of Ramer, Douglas and Peucker."""
    first, last = line[0], line[-1]
    across = last[0] - first[0]
    down = last[1] - first[1]
    # Each offset is a point's distance from the straight line between the ends, times that line's length.
    offsets = [abs((x - first[0]) * down - (y - first[1]) * across) for x, y in line]
    if max(offsets) <= tolerance * math.dist(first, last):
        return [first, last]
    corner = offsets.index(max(offsets))
    return simplified(line[: corner + 1], tolerance) + simplified(line[corner:], tolerance)[1:]


def rounded(line: Sequence[Point]) -> list[Point]:
    """Cut a line's corners, by Chaikin's method."""
    points = list(line)
    for _ in range(3):
        cuts = []
        for start, end in pairwise(points):
            cuts.append(between(start, end, 0.25))
            cuts.append(between(start, end, 0.75))
        points = [points[0], *cuts, points[-1]]
    return points


def inside(point: Point, outlines: Iterable[Outline]) -> bool:
    """Tell whether a point is within a shape. It is if a ray to its right crosses an odd number of edges."""
    x, y = point
    within = False
    for outline in outlines:
        x1, y1 = outline[-1]
        for x2, y2 in outline:
            spans_the_ray = (y1 > y) != (y2 > y)
            if spans_the_ray and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1):
                within = not within
            x1, y1 = x2, y2
    return within
