"""Putting the points of points.toml on the page."""

import numpy as np
from numpy.typing import ArrayLike

from mailgm.kit.draw.grid import Floats, lengths
from mailgm.kit.draw.points import DrawingPlan, Globe, PointUnits
from mailgm.reports.maps.geometry import Point
from mailgm.rules.tables import VariantError

_REACH = 60
"""Land that is more than this many degrees beyond the outermost points is left out."""


class Projection:
    """Turns a plan's points into pixels. Degrees are flattened, enlarged by each lens, and fitted to the page."""

    def __init__(self, plan: DrawingPlan) -> None:
        self._plan = plan
        points = np.array([point for area in plan.areas for point in (*area.points, *area.course)], dtype=float)
        self._middle = (points.min(axis=0) + points.max(axis=0)) / 2
        west, south = points.min(axis=0) - _REACH
        east, north = points.max(axis=0) + _REACH
        longitude = self._middle[0]
        self.window = max(west, longitude - 175), max(south, -85), min(east, longitude + 175), min(north, 89)
        """The west, south, east and north edges of all that may be on the page, in degrees."""

        self._lenses: list[tuple[Floats, float, float]] = []
        for lens in plan.lenses:
            middle, rim = self._enlarged(np.array([lens.at, (lens.at[0], lens.at[1] - lens.radius)]))
            self._lenses.append((middle, float(np.hypot(*(rim - middle))), lens.times))

        left, top, right, bottom = plan.margins
        room = np.array(plan.size) - (left + right, top + bottom)
        if plan.units is PointUnits.DEGREES and room.min() <= 0:
            raise VariantError("margins", "they leave no room for the map")
        flat = self._enlarged(points)
        self._scale = (room / np.ptp(flat, axis=0).clip(min=1e-3)).min()
        self._shift = (left, top) + room / 2 - self._scale * (flat.min(axis=0) + flat.max(axis=0)) / 2

    def to_page(self, points: ArrayLike) -> Floats:
        """Find where each of these points is on the page."""
        given = np.array(points, dtype=float).reshape(-1, 2)
        if self._plan.units is PointUnits.PIXELS:
            return given
        on_page: Floats = self._enlarged(given) * self._scale + self._shift
        return on_page

    def written(self, pixel: Point) -> str:
        """Write a place on the page as points.toml would. Degrees are found by closer and closer search."""
        if self._plan.units is PointUnits.PIXELS:
            return f"[{pixel[0]:.0f}, {pixel[1]:.0f}]"
        west, south, east, north = self.window
        for _ in range(4):
            longitudes, latitudes = np.meshgrid(np.linspace(west, east, 60), np.linspace(south, north, 60))
            tried = np.column_stack([longitudes.ravel(), latitudes.ravel()])
            best = tried[lengths(self.to_page(tried) - pixel).argmin()]
            reach = np.array([east - west, north - south]) / 15
            west, south = best - reach
            east, north = best + reach
        return f"[{best[0]:.1f}, {best[1]:.1f}]"

    def _enlarged(self, points: Floats) -> Floats:
        """Apply the lenses. Each pushes all else outwards, and never folds the map, since tanh only rises."""
        flat = self._flattened(points)
        for middle, radius, times in self._lenses:
            distance = lengths(flat - middle).clip(min=1e-9) / radius
            swell = (times - 1) * np.tanh(distance) / distance
            flat = flat + (flat - middle) * swell[:, None]
        return flat

    def _flattened(self, points: Floats) -> Floats:
        """Use Miller's projection for the world, and the stereographic for a region."""
        east = np.radians(points[:, 0] - self._middle[0])
        north = np.radians(points[:, 1].clip(-89.9, 89.9))
        if self._plan.globe is Globe.WORLD:
            return np.column_stack([east, -1.25 * np.arcsinh(np.tan(0.8 * north))])
        middle = np.radians(self._middle[1])
        nearness = 1 + np.sin(middle) * np.sin(north) + np.cos(middle) * np.cos(north) * np.cos(east)
        across = np.cos(north) * np.sin(east)
        up = np.cos(middle) * np.sin(north) - np.sin(middle) * np.cos(north) * np.cos(east)
        flat: Floats = np.column_stack([across, -up]) * 2 / nearness.clip(min=1e-3)[:, None]
        return flat
