"""The board itself: land and sea, the names, and who owns each centre."""

import cmath
import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise

from mailgm.reports.maps.colours import PowerStyle
from mailgm.reports.maps.contents import MapContents
from mailgm.reports.maps.drawing import Drawing, Label, Region
from mailgm.reports.maps.geometry import Box, box_round
from mailgm.reports.maps.lettering import text, width_of
from mailgm.reports.maps.picture import INK, PAPER, Layer, area_path, layer, line_path, stamp
from mailgm.reports.maps.scenery import LAKE, feature_svg, peaks
from mailgm.reports.maps.symbols import centre

SEA = "#cfe1ee"
LAND = "#f6eed8"
_BORDER = "#6f6250"
_SEA_BORDER = "#6d9bb8"
_SEA_INK = "#1f4e70"
_UNTINTED = ("line", "lake", "canal")
_BARRIERS = {"land": "#d5cfc0", "mountains": "#c9bca4", "lake": LAKE}


@lru_cache(maxsize=8)
def ground_layer(drawing: Drawing) -> Layer:
    backdrop = PAPER if drawing.schematic else SEA
    sheet = f'<rect width="{drawing.width}" height="{drawing.height}" fill="{backdrop}"/>'
    features = "".join(feature_svg(feature, drawing) for feature in drawing.features if feature.kind not in _UNTINTED)
    if drawing.schematic:
        svg = sheet + features + _areas(drawing, "sea", SEA, _SEA_BORDER) + _areas(drawing, "open", LAND, _BORDER)
    else:
        barriers = "".join(_areas(drawing, surface, color, _BORDER) for surface, color in _BARRIERS.items())
        ranges = "".join(peaks(region) for region in drawing.regions.values() if region.surface == "mountains")
        svg = sheet + _sea_borders(drawing) + _areas(drawing, "open", LAND, _BORDER) + barriers + features + ranges
    return layer(svg, Box(0, 0, drawing.width, drawing.height), reusable=True)


def _sea_borders(drawing: Drawing) -> str:
    """Without the coasts, which the land draws, and which are most of the work."""
    rings = [(region.surface == "sea", ring) for region in drawing.regions.values() for ring in region.shapes]
    coasts = {frozenset(edge) for wet, ring in rings if not wet for edge in pairwise((*ring, ring[0]))}
    paths = []
    for ring in (ring for wet, ring in rings if wet):
        for ashore, run in groupby(pairwise((*ring, ring[0])), key=lambda edge: frozenset(edge) in coasts):
            if not ashore:
                edges = list(run)
                paths.append(f'<path d="{line_path([edges[0][0], *(end for _, end in edges)])}"/>')
    return f'<g fill="none" stroke="{_SEA_BORDER}" stroke-width="1.3">{"".join(paths)}</g>'


def _areas(drawing: Drawing, surface: str, fill: str, edge: str) -> str:
    shapes = (region.shapes for region in drawing.regions.values() if region.surface == surface)
    paths = "".join(f'<path d="{area_path(rings)}"/>' for rings in shapes)
    return f'<g fill="{fill}" fill-rule="evenodd" stroke="{edge}" stroke-width="1.3">{paths}</g>'


@lru_cache(maxsize=8)
def untinted_layers(drawing: Drawing) -> tuple[Layer, ...]:
    return tuple(
        layer(feature_svg(feature, drawing), box_round(feature.points, 3), reusable=True)
        for feature in drawing.features
        if feature.kind in _UNTINTED
    )


@lru_cache(maxsize=8)
def name_layers(drawing: Drawing) -> tuple[Layer, ...]:
    """Each name is a layer, since a page that is mostly clear is slow to draw."""
    names = (_name(region, region.label) for region in drawing.regions.values() if region.label)
    rule = f'<rect width="{drawing.width}" height="2" fill="{INK}"/>'
    frame = (layer(rule, Box(0, 0, drawing.width, 2), (0, y)) for y in (0, drawing.height - 2))
    return (*names, *frame)


def _name(region: Region, label: Label) -> Layer:
    wet = region.surface in ("sea", "lake")
    ink, halo = (_SEA_INK, SEA) if wet else (INK, LAND) if region.surface == "open" else ("#463d31", "#d5cfc0")
    style = "regular" if region.surface == "open" else "italic"
    top = -(len(label.lines) - 1) * label.size / 2
    lines = "".join(text(line, (0, top + n * label.size), label.size, ink, style) for n, line in enumerate(label.lines))
    svg = (
        f'<g transform="rotate({label.angle:g})" stroke="{halo}" stroke-width="3" stroke-opacity=".75" '
        f'paint-order="stroke">{lines}</g>'
    )
    across, down = max(width_of(line, label.size, style) for line in label.lines) / 2, len(label.lines) * label.size / 2
    turn = cmath.rect(1, math.radians(label.angle))
    corners = (complex(x, y) * turn for x in (-across, across) for y in (-down, down))
    return layer(svg, box_round(((each.real, each.imag) for each in corners), 6), label.at, reusable=True)


def ownership_layers(contents: MapContents) -> Iterator[Layer]:
    return (
        _tint(contents.drawing, code, contents.styles[owner])
        for code, owner in sorted(contents.position.centers.items())
    )


@lru_cache(maxsize=300)
def _tint(drawing: Drawing, code: str, style: PowerStyle) -> Layer:
    shapes = drawing.regions[code].shapes
    path = area_path(shapes)
    outline = f'<path d="{path}" fill="none" stroke="{_BORDER}" stroke-width="1.3"/>'
    return layer(style.wash(path) + outline, box_round((point for ring in shapes for point in ring), 2), reusable=True)


def centre_layers(contents: MapContents) -> Iterator[Layer]:
    for code, region in contents.drawing.regions.items():
        if region.center:
            yield stamp(
                centre(contents.styles.get(contents.position.centers.get(code, ""))), region.center, 12, reusable=True
            )
