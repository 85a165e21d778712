"""Reading a coastline, and working out from it which cells of the page are land."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFilter

from mailgm.kit.draw.grid import Floats, Grid, rippled
from mailgm.kit.draw.points import DrawingPlan
from mailgm.kit.draw.projection import Projection
from mailgm.reports.maps.geometry import Outline, rounded
from mailgm.rules.tables import VariantError

Rings = list[Floats]
"""A polygon in degrees: its shore, and then its lakes."""

_LINE_WIDTH = 9
_BLUR = 1.3
_LAND_BIAS = 0.1
"""The land is made a little fatter, so that an isthmus or a spit doesn't break."""


def read_coastline(file: Path) -> list[Rings]:
    """Read the polygons of a TopoJSON or GeoJSON file. Raises VariantError."""
    try:
        data = json.loads(file.read_bytes())
        if data["type"] == "Topology":
            polygons = list(_topojson_polygons(data))
        else:
            polygons = [[np.array(ring, dtype=float)[:, :2] for ring in rings] for rings in _polygons(data)]
    except OSError as error:
        problem = f"{file} can't be read: {error.strerror}. Put it there, or name it with --coastline"
        raise VariantError("coastline", problem) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise VariantError("coastline", f"{file} is neither TopoJSON nor GeoJSON") from None
    if not polygons:
        raise VariantError("coastline", f"{file} has no polygons. It must hold the land, and not only lines")
    return polygons


def coastline_image(plan: DrawingPlan, projection: Projection, polygons: list[Rings]) -> Image.Image:
    """Paint the land white on a black page."""
    image = Image.new("L", (plan.size[0] + 1, plan.size[1] + 1))
    pen = ImageDraw.Draw(image)
    for shore, *lakes in polygons:
        for ring, fill in ((shore, 255), *((lake, 0) for lake in lakes)):
            for piece in _within(ring, projection.window):
                pen.polygon(projection.to_page(piece).ravel().tolist(), fill=fill)
    return image


def heights(grid: Grid, plan: DrawingPlan, projection: Projection, image: Image.Image) -> Floats:
    """Give each cell a height: above 0 on land, below it at sea, and close to it near the shore.

    The plan's own outlines of land and water are first painted onto the image of the land.
    """
    pen = ImageDraw.Draw(image)
    for outlines, fill in ((plan.land, 255), (plan.water, 0)):
        for outline in outlines:
            _draw_by_hand(pen, outline, projection, fill)
    levels = np.asarray(image.filter(ImageFilter.GaussianBlur(_BLUR))) / 255
    x, y = np.rint(grid.places.clip(0, plan.size)).astype(int).T
    height: Floats = levels[y, x] - 0.5 + _LAND_BIAS
    return height


def natural(points: Floats, is_closed: bool) -> Floats:
    """Make a few points into a line or an outline that looks natural."""
    corners = [(x, y) for x, y in points]
    if is_closed:
        start = tuple((points[0] + points[-1]) / 2)
        corners = [start, *corners, start]
    line = shapely.LineString(rounded(corners)).segmentize(4)
    return rippled(rippled(shapely.get_coordinates(line), 0.7), 0.25)


def _draw_by_hand(pen: ImageDraw.ImageDraw, outline: Outline, projection: Projection, fill: int) -> None:
    """Draw an outline. Two points make a line, which is a strait or a causeway."""
    points = projection.to_page(outline)
    if len(points) == 2:
        pen.line(points.ravel().tolist(), fill=fill, width=_LINE_WIDTH)
    else:
        # The rounding cuts each corner by a share of its sides, so long sides are divided first.
        corners = shapely.get_coordinates(shapely.LinearRing(points).segmentize(80))[:-1]
        pen.polygon(natural(corners, is_closed=True).ravel().tolist(), fill=fill)


def _within(ring: Floats, window: tuple[float, float, float, float]) -> Iterator[Floats]:
    """Cut out the parts of a ring that are in a window. Either of them may lie across the date line."""
    if len(ring) < 4:
        return
    whole = np.column_stack([np.unwrap(ring[:, 0], period=360), ring[:, 1]])
    west, _, east, _ = window
    for turn in (-360, 0, 360):
        turned = whole + np.array([turn, 0])
        if turned[:, 0].max() > west and turned[:, 0].min() < east:
            cut = shapely.Polygon(turned).buffer(0).intersection(shapely.box(*window))
            for part in shapely.get_parts(cut.segmentize(1)):
                if isinstance(part, shapely.Polygon) and not part.is_empty:
                    yield shapely.get_coordinates(part.exterior)


def _polygons(geometry: dict[str, Any], key: str = "coordinates") -> Iterator[Any]:
    """Find the polygons in a GeoJSON object, or with the key `arcs` in a TopoJSON one."""
    if geometry.get("type") == "Polygon":
        yield geometry[key]
    elif geometry.get("type") == "MultiPolygon":
        yield from geometry[key]
    for inner in (*geometry.get("features", ()), *geometry.get("geometries", ()), geometry.get("geometry")):
        if inner:
            yield from _polygons(inner, key)


def _topojson_polygons(topology: dict[str, Any]) -> Iterator[Rings]:
    """Decode TopoJSON. An arc is a list of steps on a grid, and a ring names its arcs, by complement if reversed."""
    arcs = [np.array(arc, dtype=float)[:, :2] for arc in topology["arcs"]]
    if transform := topology.get("transform"):
        arcs = [arc.cumsum(axis=0) * transform["scale"] + transform["translate"] for arc in arcs]
    arcs += [arc[::-1] for arc in reversed(arcs)]
    objects = topology["objects"]
    land = objects.get("land") or {"geometries": list(objects.values())}
    for polygon in _polygons(land, "arcs"):
        yield [np.concatenate([arcs[number] for number in ring]) for ring in polygon]
