"""Laying out the land and the water, and planting each area's points in them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import shapely

from mailgm.kit.draw.coastline import natural
from mailgm.kit.draw.grid import STEP, Cells, Flags, Floats, Grid, lengths, rippled
from mailgm.kit.draw.points import Area, DrawingPlan
from mailgm.kit.draw.projection import Projection
from mailgm.reports.maps.geometry import Box
from mailgm.rules.tables import VariantError

NOBODY = -1
BOX = -2
WASTE = -3
"""Owns the land that no area reaches."""
LAKE = -4
"""Owns the water that no area reaches."""
OFF_PAGE = -5
"""It is the lowest, since a border is followed from its higher owner's side."""

_NEAR_RINGS = 4
"""A point that misses its land or its water by no more than this many cells is moved there."""
_ISLAND_RADIUS = 22
_RIDGE_RADIUS = 14
_LEAST_ISLAND = 4
_LEAST_LAKE = 14


@dataclass(frozen=True)
class Ground:
    """Holds what the areas grow on. An owner is an index of `areas`, or one of the constants above."""

    grid: Grid
    areas: tuple[Area, ...]
    height: Floats
    """Above 0 on land. Straits are cut, and causeways raised, by changing it."""
    seeds: Cells
    """The owner of each cell in which a point is planted."""
    fixed: Cells
    """The owner of each cell that is out of play: under a box or a ridge, or off the page."""

    @property
    def is_water(self) -> Flags:
        """Say of each cell whether it is water."""
        return self.height < 0

    def reshape(self, cells: Cells, is_water: bool) -> None:
        """Make these cells water, or land."""
        changed = cells[(self.height[cells] < 0) != is_water]
        self.height[changed] = -0.5 if is_water else 0.5


def lay_ground(grid: Grid, plan: DrawingPlan, projection: Projection, height: Floats, boxes: Iterable[Box]) -> Ground:
    """Plant the plan's points, and lay its rivers and ridges."""
    fixed = np.where(grid.inside, NOBODY, OFF_PAGE)
    x, y = grid.places.T
    for left, top, right, bottom in boxes:
        fixed[(x > left + STEP) & (x < right - STEP) & (y > top + STEP) & (y < bottom - STEP) & grid.inside] = BOX
    points = [projection.to_page(area.points) for area in plan.areas]
    for area, own_points in zip(plan.areas, points, strict=True):
        if not area.barrier and ((own_points < 0) | (own_points > grid.size)).any():
            raise VariantError(f"points.{area.code}", "is off the page")

    ground = Ground(grid, plan.areas, height, np.full(grid.count, NOBODY), fixed)
    for owner, area in enumerate(plan.areas):
        if area.course:
            _lay_course(ground, owner, natural(projection.to_page(area.course), is_closed=False), plan.river_width)
    for owner, own_points in enumerate(points):
        for cell in grid.cells_at(own_points):
            _plant(ground, owner, cell)
    _remove_specks(ground)
    return ground


def _lay_course(ground: Ground, owner: int, line: Floats, river_width: float) -> None:
    """Dig a river that is a province, or raise a ridge."""
    area = ground.areas[owner]
    radius = _RIDGE_RADIUS if area.barrier else river_width / 2
    course = shapely.LineString(line)
    cells = _cells_near(ground, course, radius)
    ground.reshape(cells, area.is_water)
    if area.barrier:
        ground.fixed[cells] = owner
    else:
        # Its ends are left bare, so that two rivers can end at the same point.
        middle = shapely.line_interpolate_point(course, np.linspace(0.12, 0.88, 9), normalized=True)
        ground.seeds[ground.grid.cells_at(shapely.get_coordinates(middle))] = owner


def _plant(ground: Ground, owner: int, cell: int) -> None:
    """Plant one point. Far out at sea, a land's point raises an island, and far inland a sea's point digs a lake."""
    grid = ground.grid
    area = ground.areas[owner]
    if ground.seeds[cell] not in (NOBODY, owner) and not ground.areas[ground.seeds[cell]].course:
        raise VariantError(f"points.{area.code}", f"is at the same place as {ground.areas[ground.seeds[cell]].code}")
    near = grid.around(np.array([cell]), _NEAR_RINGS)
    near = near[(ground.fixed[near] == NOBODY) & np.isin(ground.seeds[near], (NOBODY, owner))]
    if not near.size and area.barrier:
        return
    if not near.size:
        raise VariantError(f"points.{area.code}", "lies under a box or a ridge. Move one or the other")
    suitable = near[(ground.height[near] < 0) == area.is_water]
    if not suitable.size:
        disc = shapely.Point(grid.places[cell]).buffer(_ISLAND_RADIUS)
        island = shapely.Polygon(rippled(shapely.get_coordinates(disc), 0.6)).buffer(0)
        cells = _cells_near(ground, island, 0)
        ground.reshape(cells[ground.seeds[cells] == NOBODY], area.is_water)
        ground.reshape(near, area.is_water)
        suitable = near
    nearest = suitable[lengths(grid.places[suitable] - grid.places[cell]).argmin()]
    ground.seeds[nearest] = owner


def _cells_near(ground: Ground, shape: shapely.Geometry, distance: float) -> Cells:
    is_near = shapely.contains_xy(shape.buffer(distance), *ground.grid.places.T)
    return np.flatnonzero(is_near & (ground.fixed == NOBODY))


def _remove_specks(ground: Ground) -> None:
    """Fill the ponds and sink the rocks that are too small to see."""
    for is_water, least in ((True, _LEAST_LAKE), (False, _LEAST_ISLAND)):
        for patch in ground.grid.patches(ground.is_water == is_water):
            if len(patch) < least and (ground.seeds[patch] == NOBODY).all():
                ground.reshape(patch, not is_water)
