"""Mountains, forests, rivers and the other features that are drawn on the ground."""

from collections.abc import Iterator
from itertools import chain
from random import Random

from mailgm.reports.maps.drawing import Drawing, MapFeature, Region
from mailgm.reports.maps.geometry import Outline, Point, box_at, box_round, inside, touching
from mailgm.reports.maps.picture import area_path, line_path

LAKE = "#bcd7e9"
STROKES = {
    "river": 'stroke="#7fb2d4" stroke-width="2"',
    "canal": 'stroke="#3f7fae" stroke-width="3"',
    "line": 'stroke="#a86b00" stroke-width="3.5" stroke-dasharray="1 7"',
    "crossing": 'stroke="#8a2f1d" stroke-width="3.5" stroke-dasharray="5 3" stroke-linecap="butt"',
    "army": 'stroke="#a08c6c" stroke-width="2"',
    "fleet": 'stroke="#4f8fbd" stroke-width="2" stroke-dasharray="6 5"',
    "both": 'stroke="#6f6250" stroke-width="3.5"',
}
"""The features that are lines. The last three join the provinces of a diagram."""
_FILLS = {"island": 'fill="#d5cfc0" stroke="#8f8572"', "lake": f'fill="{LAKE}" stroke="#6d9bb8"'}
"""The features that are filled areas."""
_SCATTERED = {
    "mountains": ("m-8 5l8-12 8 12m-8-12l2 8", 'fill="#e2d7bd" stroke="#a8987a"', 17),
    "forest": ("m0 7v-4h-5l5-10 5 10h-5", 'fill="#bfd0a0" stroke="#8fa872"', 14),
    "marsh": ("m-6 2h12m-6 0v-6m-2 6l-2-4m6 4l2-4", 'fill="none" stroke="#86a898"', 16),
}
"""The features that are one symbol repeated over an area: its path, its paint and its spacing."""


def feature_svg(feature: MapFeature, drawing: Drawing) -> str:
    """Draw a feature. Scattered symbols keep clear of the provinces' names."""
    if feature.kind in STROKES:
        return f'<path d="{line_path(feature.points)}" fill="none" {STROKES[feature.kind]}/>'
    if feature.kind in _FILLS:
        return f'<path d="{area_path([feature.points])}" {_FILLS[feature.kind]}/>'
    symbol, paint, spacing = _SCATTERED[feature.kind]
    names = drawing.name_boxes
    paths = ""
    for x, y in _scatter((feature.points,), spacing):
        if not touching(names, box_at((x, y), 12, 12)):
            paths += f'<path d="M{x:.0f} {y:.0f}{symbol}"/>'
    return f"<g {paint}>{paths}</g>"


def peaks(region: Region) -> str:
    """Draw a range of mountains that can't be crossed. It is darker than the hills that can."""
    paths = ""
    for x, y in _scatter(region.shapes, 14):
        covers_name = region.label and box_at((x, y), 8, 10).overlap(region.label.box)
        if not covers_name:
            paths += f'<path d="M{x:.0f} {y:.0f}m-7 4l7-12 7 12m-7-12l2 9"/>'
    return f'<g fill="#b3a488" stroke="#5d5140">{paths}</g>'


def _scatter(shapes: tuple[Outline, ...], spacing: int) -> Iterator[Point]:
    """Fill shapes with staggered rows of points, a little uneven, from the back to the front."""
    chance = Random(0)
    left, top, right, bottom = map(round, box_round(chain.from_iterable(shapes)))
    for row, y in enumerate(range(top, bottom, spacing * 4 // 5)):
        stagger = row % 2 * spacing // 2
        for x in range(left + stagger, right, spacing):
            point = x + chance.uniform(-2, 2), y + chance.uniform(-2, 2)
            if inside(point, shapes):
                yield point
