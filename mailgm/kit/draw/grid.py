"""The page as a honeycomb of small cells, and spreading across it.

Cells are hexagons because only three of them meet at a corner. Two provinces then either share an edge or don't touch.
A cell is a number, and whatever is known of the cells is an array.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Cells = NDArray[np.int64]
Flags = NDArray[np.bool_]

STEP = 3
"""The pixels from one cell to the next."""
_ROW_HEIGHT = STEP * math.sqrt(3) / 2
_MARGIN = 5 * STEP
_WAVES = (
    (4.0, 173, 0.4),
    (3.0, 113, 2.1),
    (1.7, 67, 1.2),
    (1.3, 47, 2.8),
    (0.7, 29, 0.1),
)
"""The height, length and direction of each wave of a ripple. Together they are too gentle to fold the map."""


class Grid:
    """Holds the cells of a page. They run a little past its edges, and a rim of cells that are not `inside` follows."""

    def __init__(self, width: int, height: int) -> None:
        self.size = width, height
        columns = (width + 2 * _MARGIN) // STEP
        rows = math.ceil((height + 2 * _MARGIN) / _ROW_HEIGHT) + 1
        # A row is half a cell longer than a whole number. That staggers the rows, and gives all cells the same steps.
        self._row_length = columns + 0.5
        self.count = int(rows * self._row_length)
        row, column = np.divmod(np.arange(self.count), self._row_length)
        self.places: Floats = np.column_stack([column * STEP, row * _ROW_HEIGHT]) - _MARGIN
        self.steps: Cells = np.array([1, columns + 1, columns, -1, -columns - 1, -columns])
        """What to add to a cell to get each of its neighbours, clockwise from the east."""
        from_middle = np.abs(self.places - (width / 2, height / 2))
        self.inside: Flags = (from_middle < (width / 2 + STEP, height / 2 + STEP)).all(axis=1)

    def cells_at(self, points: ArrayLike) -> Cells:
        """Find the cell at each point, or the nearest on the page."""
        x, y = (np.array(points, dtype=float).reshape(-1, 2).clip(0, self.size) + _MARGIN).T
        cells: Cells = np.rint(np.rint(y / _ROW_HEIGHT) * self._row_length + x / STEP).astype(np.int64)
        return cells

    def around(self, cells: Cells, rings: int) -> Cells:
        """List these cells, and those that are within so many steps of them."""
        for _ in range(rings):
            cells = np.union1d(cells, cells[:, None] + self.steps)
            cells = cells[self.inside[cells]]
        return cells

    def patches(self, flags: Flags) -> Iterator[Cells]:
        """Split the flagged cells into groups that hang together."""
        left = flags & self.inside
        for first in np.flatnonzero(left):
            if not left[first]:
                continue
            rings = [np.array([first])]
            while rings[-1].size:
                left[rings[-1]] = False
                beside = (rings[-1][:, None] + self.steps).ravel()
                rings.append(np.unique(beside[left[beside]]))
            yield np.concatenate(rings)


@dataclass(frozen=True)
class Flood:
    """Holds how each cell was reached. One that wasn't has an infinite cost."""

    cost: Floats
    source: Cells
    """The starting cell from which it was reached."""
    previous: Cells
    """The cell before it on the way. A starting cell has itself."""

    def way_to(self, cell: int) -> Cells:
        """List the cells from the start to this one."""
        way = [cell]
        while self.previous[way[-1]] != way[-1]:
            way.append(int(self.previous[way[-1]]))
        return np.array(way[::-1])


StepCost = Callable[[Flood, Cells, Cells], Floats]
"""Gives the whole cost of reaching each cell of the second array from the same one of the first. It may be infinite."""


def flood(grid: Grid, starts: Cells, start_costs: Floats, step_cost: StepCost, limit: float = math.inf) -> Flood:
    """Reach every cell that can be reached, the cheapest first.

    This is Dijkstra's method, but all the cells that are nearly the cheapest are settled at once, for speed.
    """
    reached = Flood(np.full(grid.count, np.inf), np.arange(grid.count), np.arange(grid.count))
    reached.cost[starts] = start_costs
    is_open = grid.inside.copy()
    is_open[starts] = False
    waiting = np.unique(starts)
    while waiting.size:
        costs = reached.cost[waiting]
        is_due = costs <= costs.min() + STEP
        due = waiting[is_due]
        is_open[due] = False
        origins = due.repeat(6)
        targets = (due[:, None] + grid.steps).ravel()
        origins, targets = origins[is_open[targets]], targets[is_open[targets]]
        offers = step_cost(reached, origins, targets)
        better = np.flatnonzero(offers < reached.cost[targets].clip(max=limit))
        better = better[np.argsort(offers[better], kind="stable")]
        targets, firsts = np.unique(targets[better], return_index=True)
        best = better[firsts]
        is_new = np.isinf(reached.cost[targets])
        reached.cost[targets] = offers[best]
        reached.previous[targets] = origins[best]
        reached.source[targets] = reached.source[origins[best]]
        waiting = np.concatenate([waiting[~is_due], targets[is_new]])
    return reached


def lengths(steps: Floats) -> Floats:
    """Measure each of these steps, which are rows of x and y."""
    measured: Floats = np.hypot(steps[:, 0], steps[:, 1])
    return measured


def rippled(points: Floats, scale: float = 1) -> Floats:
    """Bend the plane a little, so that straight lines look natural. A small scale makes small, close bends."""
    x, y = points.T / scale
    shift = np.zeros_like(points)
    for height, length, direction in _WAVES:
        cosine, sine = math.cos(direction), math.sin(direction)
        shift[:, 0] += height * np.sin(math.tau * (x * cosine + y * sine) / length)
        shift[:, 1] += height * np.sin(math.tau * ((y + 300) * cosine - x * sine) / length)
    return points + shift * scale
