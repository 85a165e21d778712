"""The projection, and the land as it lies on the page."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import shapely
from shapely import LineString, Polygon

from mailgm.kit.draw.coastline import read_coastline
from mailgm.reports.maps.geometry import Point, rounded

SIZE = (1200, 1120)
PAGE = shapely.box(0, 0, *SIZE)

_MIDDLE = (11.0, 49.0)
_MIDDLE_ON_PAGE = (535, 668)
_PIXELS_PER_RADIAN = 1960
_FLAT = 0.25
"""Farther than this from the middle, in radians, the scale shrinks, since the provinces there are large."""
_LENSES = (((-2.5, 54.0), 140, 0.36), ((13.5, 42.0), 120, 0.22))
"""Britain and Italy are magnified to make room for their units: where, how widely in pixels, and by how much."""


def project(longitude: float, latitude: float) -> Point:
    x, y = _unmagnified(longitude, latitude)
    for place, reach, gain in _LENSES:
        lens_x, lens_y = _unmagnified(*place)
        swell = gain * math.exp(-((math.dist((x, y), (lens_x, lens_y)) / reach) ** 2))
        x, y = x + (x - lens_x) * swell, y + (y - lens_y) * swell
    return x, y


def _unmagnified(longitude: float, latitude: float) -> Point:
    """The stereographic projection, squeezed towards the edges."""
    east, north, middle = map(math.radians, (longitude - _MIDDLE[0], latitude, _MIDDLE[1]))
    scale = 2 / (1 + math.sin(middle) * math.sin(north) + math.cos(middle) * math.cos(north) * math.cos(east))
    x = scale * math.cos(north) * math.sin(east)
    y = scale * (math.cos(middle) * math.sin(north) - math.sin(middle) * math.cos(north) * math.cos(east))
    across, up = (_PIXELS_PER_RADIAN * _FLAT * math.asinh(each / _FLAT) for each in (x, y))
    return _MIDDLE_ON_PAGE[0] + across, _MIDDLE_ON_PAGE[1] - up


def course(line: str) -> LineString:
    """A line of geography.toml, smoothed, on the page."""
    points = [project(*map(float, pair.split(","))) for pair in line.split()]
    return LineString(rounded(points)).simplify(0.2)


def coastline(atlas: Path, geography: Mapping[str, Any]) -> shapely.Geometry:
    """All the land, without the fjords and spits that are too fine to see."""
    causeways = [course(line).buffer(4.5) for line in geography["causeways"].values()]
    straits = shapely.union_all([course(line).buffer(3.5) for line in geography["straits"].values()])
    land = shapely.union_all([*_lands(atlas), *causeways]).buffer(1.3) - straits
    return (land.buffer(-1.7).buffer(0.9).simplify(0.45) & PAGE).normalize()


def _lands(atlas: Path) -> Iterator[shapely.Geometry]:
    for shell, *holes in read_coastline(atlas):
        # Eurasia crosses the date line, so its far end is put back in the east.
        whole = Polygon([(x + 360 if x < -165 else x, y) for x, y in shell], holes) if len(shell) > 3 else Polygon()
        near = (whole.buffer(0) & shapely.box(-60, 20, 100, 84)).segmentize(1)
        if not near.is_empty:
            yield shapely.set_coordinates(near, [project(*each) for each in shapely.get_coordinates(near)]).buffer(0)
