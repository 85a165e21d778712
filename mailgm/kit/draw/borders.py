"""Following the borders between cells that have different owners, and making outlines of them."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import shapely

from mailgm.kit.draw.grid import Cells, Floats, Grid
from mailgm.reports.maps.geometry import rounded

_LAND_SMOOTHING = 2
_SEA_SMOOTHING = 50


@dataclass(frozen=True)
class Border:
    """Holds one unbroken stretch of border. The same two owners may have several."""

    owners: tuple[int, int]
    cells: Cells
    """For each step along it, the first owner's cell and the second's."""
    corners: tuple[int, ...]
    """The third cell at each end. A border that is a closed ring has none."""


def find_borders(grid: Grid, owner: Cells) -> list[Border]:
    """Follow every border from one corner, where three owners meet, to the next."""
    steps = grid.steps.tolist()
    # Two cells that touch have two neighbours in common. This is the step to the one on the right.
    turn = dict(zip(steps, steps[1:] + steps[:1], strict=True))
    owners = owner.tolist()

    def follow(left: int, right: int) -> tuple[list[tuple[int, int]], int | None]:
        pairs = [(left, right)]
        while True:
            ahead = left + turn[right - left]
            if owners[ahead] == owners[left]:
                left = ahead
            elif owners[ahead] == owners[right]:
                right = ahead
            else:
                return pairs, ahead
            if (left, right) == pairs[0]:
                return pairs, None
            pairs.append((left, right))

    borders = []
    followed: set[tuple[int, int]] = set()
    cells = np.flatnonzero(grid.inside)
    for step in steps:
        for cell in cells[owner[cells] > owner[cells + step]].tolist():
            if (cell, cell + step) in followed:
                continue
            pairs, end = follow(cell, cell + step)
            corners: tuple[int, ...] = ()
            if end is not None:
                backwards, start = follow(cell + step, cell)
                pairs = [(left, right) for right, left in backwards[:0:-1]] + pairs
                corners = (start or 0, end)
            followed.update(pairs)
            borders.append(Border((owners[cell], owners[cell + step]), np.array(pairs), corners))
    return borders


def outlines(grid: Grid, owner: Cells, borders: list[Border], height: Floats) -> dict[int, list[list[list[float]]]]:
    """Make each owner's outlines. A border is smoothed once for both sides, so neighbours share their points."""
    lines = defaultdict(list)
    for border in borders:
        line = _smooth_line(grid, owner, border, height)
        for side in border.owners:
            lines[side].append(line)
    shapes = {}
    for side, own_lines in lines.items():
        rings = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(own_lines)))
        shapes[side] = [shapely.get_coordinates(ring)[:-1].tolist() for ring in rings if len(ring.coords) > 3]
    return shapes


def _smooth_line(grid: Grid, owner: Cells, border: Border, height: Floats) -> shapely.LineString:
    """Run a line between the pairs of cells. A shore passes nearer to the cell whose height is nearer to 0."""
    left, right = border.cells.T
    is_shore = height[left] * height[right] < 0
    depths = np.abs(height[border.cells]).clip(min=0.05)
    share = np.where(is_shore, depths[:, 0] / depths.sum(axis=1), 0.5)[:, None]
    points = grid.places[left] * (1 - share) + grid.places[right] * share
    if border.corners:
        start = grid.places[sorted([*border.cells[0], border.corners[0]])].mean(axis=0)
        end = grid.places[sorted([*border.cells[-1], border.corners[1]])].mean(axis=0)
        points = np.vstack([start, points, end])
    else:
        points = np.vstack([points, points[0]])

    points = points.clip(0, grid.size)

    if is_shore.any() or not grid.inside[right[0]]:
        points[1:-1] = _averaged(points)
    else:
        points = _smoothed(grid, owner, border, points, _SEA_SMOOTHING if height[left[0]] < 0 else _LAND_SMOOTHING)
    line = shapely.LineString(points).simplify(0.3)
    return shapely.LineString(shapely.get_coordinates(line).round(1))


def _smoothed(grid: Grid, owner: Cells, border: Border, points: Floats, rounds: int) -> Floats:
    """Smooth a border, without letting it stray into a third owner's cells."""
    points[1:-1] = _averaged(points)
    if len(points) > 12:
        points = np.vstack([points[:-2:3], points[-1]])
    for _ in range(rounds if border.corners else 1):
        moved = _averaged(points)
        near = owner[grid.cells_at(moved)[:, None] + grid.steps]
        is_clear = ((near == border.owners[0]) | (near == border.owners[1])).all(axis=1)
        points[1:-1][is_clear] = moved[is_clear]
    return np.array(rounded([(x, y) for x, y in points]))


def _averaged(points: Floats) -> Floats:
    """Move each point but the first and the last towards its neighbours."""
    return (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
