"""Setting the provinces' names. They are set last, and each steps aside from whatever would lie under it.

Several places are tried, and the cheapest is taken. A cost is counted as pixels of distance from the name's own place.
"""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

from PIL import Image

from mailgm.reports.maps.arrows import OrderLine
from mailgm.reports.maps.drawing import NAME_SIZE, Drawing, Label, Region
from mailgm.reports.maps.geometry import (
    Box,
    Point,
    box_at,
    box_round,
    inside,
    joined,
    length_of,
    shifted,
    stretch,
    touching,
)
from mailgm.reports.maps.ground import LAND, SEA
from mailgm.reports.maps.lettering import text, width_of
from mailgm.reports.maps.picture import INK, Layer, layer
from mailgm.reports.maps.pixels import image_of

_FARTHEST = 64
_FINE_STEPS = range(-8, 9, 2)
_COARSE_STEPS = range(-_FARTHEST, _FARTHEST + 1, 4)
_STEPS: list[Point] = sorted(
    {*product(_FINE_STEPS, _FINE_STEPS), *product(_COARSE_STEPS, _COARSE_STEPS)},
    key=lambda step: (math.hypot(*step), step),
)
"""The ways in which a name may move, from the shortest to the longest."""
_MARK_COST = 200
"""The cost of touching a mark or another name. Each square pixel of overlap adds 1."""
_LINE_COST = 36
"""The cost of touching a line, which runs on behind the name. Each further piece of line adds a little."""
_FURTHER_LINE_COST = 3
_OUTSIDE_COST = 45
"""The cost of a name's middle leaving its province."""
_SMALLER_COST = 9
_LINE_WIDTH = 7
_PALE = 235
"""A mark's white edge is lighter than this. A name's own edge may share it."""


def place_names(drawing: Drawing, marks: Iterable[Layer], lines: Iterable[OrderLine]) -> dict[str, Label]:
    """Find where each province's name is set on a map that has these marks and lines."""
    mark_boxes = [painted_box(mark) for mark in marks]
    line_boxes: list[Box] = []
    for line in lines:
        line_boxes += boxes_along(line)
    labels = {code: region.label for code, region in drawing.regions.items() if region.label}
    page = Box(0, 0, drawing.width, drawing.height)
    for code, label in labels.items():
        if not any(touching([*mark_boxes, *line_boxes], piece) for piece in label.pieces):
            continue
        solid = list(mark_boxes)
        for other in labels.values():
            if other is not label:
                solid += other.pieces
        near = joined(label.pieces, margin=_FARTHEST)
        region = drawing.regions[code]
        labels[code] = _clearest(label, region, touching(solid, near), touching(line_boxes, near), page)
    return labels


def name_layers(drawing: Drawing, labels: dict[str, Label]) -> Iterator[Layer]:
    """Draw the names. Each is a layer of its own, since one large layer that is mostly clear is slow to paste."""
    for code, label in labels.items():
        at_origin = _name_layer(label.lines, label.size, label.angle, drawing.regions[code].surface)
        yield Layer(at_origin.svg, at_origin.box, round(label.at[0]), round(label.at[1]), reusable=True)


def painted_box(mark: Layer) -> Box:
    """Measure the room that a mark takes. Its own pixels are measured, so a rule part's marks need say nothing."""
    left, top, right, bottom = _painted_at_origin(mark.svg, mark.box, mark.reusable)
    return Box(mark.x + left, mark.y + top, mark.x + right, mark.y + bottom)


def boxes_along(line: OrderLine) -> list[Box]:
    """Cover a line with small squares."""
    points = stretch(line.points, 0, length_of(line.points), step=_LINE_WIDTH)
    return [box_at(point, _LINE_WIDTH, _LINE_WIDTH) for point in points]


@lru_cache(maxsize=1000)
def _painted_at_origin(svg: str, box: tuple[int, int, int, int], reusable: bool) -> Box:
    image = image_of(Layer(svg, box, reusable=reusable)).convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    painted = on_white.convert("L").point(lambda level: level < _PALE).getbbox()
    return Box(*painted or (0, 0, 0, 0)).moved(box[:2])


def _clearest(label: Label, region: Region, solid: Sequence[Box], lines: Sequence[Box], page: Box) -> Label:
    """Choose the cheapest place for a name. One that was enlarged may go back to the usual size."""
    sizes = [(label, 0)]
    if label.size > NAME_SIZE:
        sizes.append((replace(label, size=NAME_SIZE), _SMALLER_COST))
    began_inside = inside(label.at, region.shapes)
    best = label
    least_cost = math.inf
    for step in _STEPS:
        distance = math.hypot(*step)
        if distance >= least_cost:
            break
        for sized, size_cost in sizes:
            cost = distance + size_cost
            for piece in sized.pieces:
                if cost < least_cost:
                    cost += _cost_of_covering(piece.moved(step), solid, lines, page)
            at = shifted(label.at, step)
            if cost < least_cost and began_inside and not inside(at, region.shapes):
                cost += _OUTSIDE_COST
            if cost < least_cost:
                best = replace(sized, at=at)
                least_cost = cost
    return best


def _cost_of_covering(piece: Box, solid: Sequence[Box], lines: Sequence[Box], page: Box) -> float:
    if not page.holds(piece):
        return 10 * _MARK_COST
    covered = touching(solid, piece)
    if covered:
        return _MARK_COST + sum(piece.overlap(box) for box in covered)
    crossed = touching(lines, piece)
    if crossed:
        return _LINE_COST + _FURTHER_LINE_COST * (len(crossed) - 1)
    return 0


@lru_cache(maxsize=1000)
def _name_layer(lines: tuple[str, ...], size: float, angle: float, surface: str) -> Layer:
    if surface == "open":
        color, halo, face = INK, LAND, "regular"
    elif surface in ("sea", "lake"):
        color, halo, face = "#1f4e70", SEA, "italic"
    else:
        color, halo, face = "#463d31", "#d5cfc0", "italic"
    top = -(len(lines) - 1) * size / 2
    lettering = ""
    for number, line in enumerate(lines):
        lettering += text(line, (0, top + number * size), size, color, face)
    svg = (
        f'<g transform="rotate({angle:g})" stroke="{halo}" stroke-width="3.5" stroke-opacity=".9" '
        f'paint-order="stroke">{lettering}</g>'
    )
    return layer(svg, _box_round_turned_name(lines, size, angle, face), reusable=True)


def _box_round_turned_name(lines: tuple[str, ...], size: float, angle: float, face: str) -> Box:
    half_width = max(width_of(line, size, face) for line in lines) / 2
    half_height = len(lines) * size / 2
    rotation = cmath.rect(1, math.radians(angle))
    corners = []
    for x, y in product((-half_width, half_width), (-half_height, half_height)):
        corner = complex(x, y) * rotation
        corners.append((corner.real, corner.imag))
    return box_round(corners, 6)
