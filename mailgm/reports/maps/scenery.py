"""Mountains, forests, rivers and the other features that are drawn on the ground."""

from collections.abc import Iterator
from random import Random

from mailgm.reports.maps.drawing import Drawing, Feature, Region
from mailgm.reports.maps.geometry import Outline, Point, box_at, box_round, inside, touching
from mailgm.reports.maps.picture import area_path, line_path

LAKE = "#bcd7e9"
STROKES = {
    "river": 'stroke="#7fb2d4" stroke-width="2"',
    "canal": 'stroke="#3f7fae" stroke-width="3"',
    "line": 'stroke="#a86b00" stroke-width="3.5" stroke-dasharray="1 7"',
    "army": 'stroke="#a08c6c" stroke-width="2"',
    "fleet": 'stroke="#4f8fbd" stroke-width="2" stroke-dasharray="6 5"',
    "both": 'stroke="#6f6250" stroke-width="3.5"',
}
"""The last three join the provinces of a diagram."""
_PATCHES = {"island": 'fill="#d5cfc0" stroke="#8f8572"', "lake": f'fill="{LAKE}" stroke="#6d9bb8"'}
_SYMBOLS = {
    "mountains": ("m-8 5l8-12 8 12m-8-12l2 8", 'fill="#e2d7bd" stroke="#a8987a"', 17),
    "forest": ("m0 7v-4h-5l5-10 5 10h-5", 'fill="#bfd0a0" stroke="#8fa872"', 14),
    "marsh": ("m-6 2h12m-6 0v-6m-2 6l-2-4m6 4l2-4", 'fill="none" stroke="#86a898"', 16),
}


def feature_svg(feature: Feature, drawing: Drawing) -> str:
    if feature.kind in STROKES:
        return f'<path d="{line_path(feature.points)}" fill="none" {STROKES[feature.kind]}/>'
    if feature.kind in _PATCHES:
        return f'<path d="{area_path([feature.points])}" {_PATCHES[feature.kind]}/>'
    symbol, paint, spacing = _SYMBOLS[feature.kind]
    names = [region.label.box for region in drawing.regions.values() if region.label]
    spots = _scattered((feature.points,), spacing)
    clear = (spot for spot in spots if not touching(names, box_at(spot, 12, 12)))
    return f"<g {paint}>" + "".join(f'<path d="M{x:.0f} {y:.0f}{symbol}"/>' for x, y in clear) + "</g>"


def peaks(region: Region) -> str:
    """A range that can't be crossed is darker than the hills that can."""
    name = region.label.box if region.label else box_at((0, 0), 0, 0)
    spots = (spot for spot in _scattered(region.shapes, 14) if not box_at(spot, 8, 10).overlap(name))
    symbols = "".join(f'<path d="M{x:.0f} {y:.0f}m-7 4l7-12 7 12m-7-12l2 9"/>' for x, y in spots)
    return f'<g fill="#b3a488" stroke="#5d5140">{symbols}</g>'


def _scattered(shapes: tuple[Outline, ...], spacing: int) -> Iterator[Point]:
    """Staggered rows, a little uneven, from the back to the front."""
    chance = Random(0)
    left, top, right, bottom = map(round, box_round(point for ring in shapes for point in ring))
    for row, y in enumerate(range(top, bottom, spacing * 4 // 5)):
        for x in range(left + row % 2 * spacing // 2, right, spacing):
            spot = x + chance.uniform(-2, 2), y + chance.uniform(-2, 2)
            if inside(spot, shapes):
                yield spot
