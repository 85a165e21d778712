"""The board itself: land and sea, and who owns each centre."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, groupby, pairwise

from mailgm.reports.maps import symbols
from mailgm.reports.maps.boxes import EXIT_SIZE
from mailgm.reports.maps.colours import PowerStyle
from mailgm.reports.maps.contents import MapContents
from mailgm.reports.maps.drawing import Drawing, Region
from mailgm.reports.maps.geometry import Box, Outline, Point, box_round
from mailgm.reports.maps.lettering import text
from mailgm.reports.maps.picture import INK, PAPER, Layer, area_path, layer, line_path, stamp
from mailgm.reports.maps.scenery import LAKE, feature_svg, peaks

SEA = "#cfe1ee"
LAND = "#f6eed8"
_LAND_BORDER = "#6f6250"
_SEA_BORDER = "#6d9bb8"
_UNTINTED_FEATURES = ("line", "lake", "canal", "crossing")
_BARRIER_COLORS = {"land": "#d5cfc0", "mountains": "#c9bca4", "lake": LAKE}


@lru_cache(maxsize=8)
def ground_layer(drawing: Drawing) -> Layer:
    """Draw the land, the sea and the scenery, which lie under all else."""
    features = [feature_svg(each, drawing) for each in drawing.features if each.kind not in _UNTINTED_FEATURES]
    land = _areas(drawing, "open", LAND, _LAND_BORDER)
    if drawing.picture:
        source = f"data:image/png;base64,{drawing.picture}"
        shapes = [f'<image width="{drawing.width}" height="{drawing.height}" href="{source}"/>', *features]
    elif drawing.schematic:
        seas = _areas(drawing, "sea", SEA, _SEA_BORDER)
        shapes = [_background(drawing, PAPER), *features, seas, land]
    else:
        barriers = [_areas(drawing, surface, color, _LAND_BORDER) for surface, color in _BARRIER_COLORS.items()]
        ranges = [peaks(region) for region in drawing.regions.values() if region.surface == "mountains"]
        shapes = [_background(drawing, SEA), _sea_borders(drawing), land, *barriers, *features, *ranges]
        shapes += [_box(region) for region in drawing.regions.values() if region.exits]
    return layer("".join(shapes), Box(0, 0, drawing.width, drawing.height), reusable=True)


def ownership_layers(contents: MapContents) -> Iterator[Layer]:
    """Tint each province whose centre has an owner. A scanned map has no outlines to tint."""
    if contents.drawing.picture:
        return
    for code, owner in sorted(contents.position.centers.items()):
        yield _tint_layer(contents.drawing, code, contents.styles[owner])


@lru_cache(maxsize=8)
def untinted_layers(drawing: Drawing) -> tuple[Layer, ...]:
    """Draw the features that lie over the owners' tints."""
    layers = []
    for feature in drawing.features:
        if feature.kind in _UNTINTED_FEATURES:
            layers.append(layer(feature_svg(feature, drawing), box_round(feature.points, 3), reusable=True))
    return tuple(layers)


def centre_layers(contents: MapContents) -> Iterator[Layer]:
    """Draw each supply centre, with its owner's tag."""
    for code, region in contents.drawing.regions.items():
        if region.center:
            owner = contents.position.centers.get(code, "")
            symbol = symbols.centre(contents.styles.get(owner))
            yield stamp(symbol, region.center, 12, reusable=True)


def rule_layers(width: int, height: int) -> list[Layer]:
    """Draw the rules above and below a board of this size."""
    rule = f'<rect width="{width}" height="2" fill="{INK}"/>'
    return [layer(rule, Box(0, 0, width, 2), (0, y)) for y in (0, height - 2)]


def _background(drawing: Drawing, color: str) -> str:
    return f'<rect width="{drawing.width}" height="{drawing.height}" fill="{color}"/>'


def _box(region: Region) -> str:
    """Draw an off-board box, with its neighbours at its foot."""
    left, _, right, bottom = box_round(region.shapes[0])
    fill = SEA if region.surface == "sea" else LAND
    path = area_path(region.shapes)
    svg = f'<path d="{path}" stroke="{PAPER}" stroke-width="7"/>'
    svg += f'<path d="{path}" fill="{fill}" stroke="{INK}" stroke-width="2"/>'
    for number, line in enumerate(reversed(region.exits)):
        svg += text(line, ((left + right) / 2, bottom - 11 - number * (EXIT_SIZE + 1)), EXIT_SIZE, INK)
    return svg


def _sea_borders(drawing: Drawing) -> str:
    """Draw the borders between seas. The coasts, which would be most of the work, are drawn with the land."""
    sea_outlines: list[Outline] = []
    land_edges: set[frozenset[Point]] = set()
    for region in drawing.regions.values():
        if region.surface == "sea":
            sea_outlines.extend(region.shapes)
        else:
            for outline in region.shapes:
                land_edges.update(frozenset(edge) for edge in _edges(outline))

    paths = []
    for outline in sea_outlines:
        for is_coast, run in groupby(_edges(outline), key=lambda edge: frozenset(edge) in land_edges):
            if not is_coast:
                starts, ends = zip(*run, strict=True)
                paths.append(f'<path d="{line_path([starts[0], *ends])}"/>')
    return f'<g fill="none" stroke="{_SEA_BORDER}" stroke-width="1.3">{"".join(paths)}</g>'


def _edges(outline: Outline) -> Iterator[tuple[Point, Point]]:
    return pairwise((*outline, outline[0]))


def _areas(drawing: Drawing, surface: str, fill: str, border: str) -> str:
    regions = [region for region in drawing.regions.values() if region.surface == surface]
    paths = "".join(f'<path d="{area_path(region.shapes)}"/>' for region in regions)
    return f'<g fill="{fill}" fill-rule="evenodd" stroke="{border}" stroke-width="1.3">{paths}</g>'


@lru_cache(maxsize=300)
def _tint_layer(drawing: Drawing, code: str, style: PowerStyle) -> Layer:
    shapes = drawing.regions[code].shapes
    path = area_path(shapes)
    border = f'<path d="{path}" fill="none" stroke="{_LAND_BORDER}" stroke-width="1.3"/>'
    box = box_round(chain.from_iterable(shapes), 2)
    return layer(style.tint(path) + border, box, reusable=True)
