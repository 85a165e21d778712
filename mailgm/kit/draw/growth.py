"""Growing the areas until their borders are the board's.

Each area first takes the ground that is nearest to its points, which gets most borders right. It is then given a
skeleton: a spine from its point to each border that it ought to have, where the neighbour's spine meets it. A missing
border gets its spines by a search for a way between the other skeletons. When the areas are grown again, this time from
their skeletons, every such border is sure to be there. The spines also fence in the areas that ought not to meet.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import shapely

from mailgm.kit.draw.borders import Border, find_borders
from mailgm.kit.draw.grid import STEP, Cells, Flags, Floats, Flood, flood, lengths, rippled
from mailgm.kit.draw.ground import LAKE, NOBODY, WASTE, Ground

Pair = tuple[int, int]
"""Two owners, with the higher first."""

_ROUNDS = 5
_HANDICAP = 0.7
"""A spine's cell is held back by this much for each pixel along the spine, so that an area stays round its point."""
_EASY_REACH = 22
"""The handicap counts for little within this many pixels, so that even a long spine has some flesh."""
_WRONG_GROUND_COST = 9
"""How many times dearer it is to cut a strait, or raise a causeway, than to keep to an area's own ground."""
_CROWDING_COSTS = (12, 6, 3.5, 2, 1.2, 0.6, 0.3)
"""The extra cost of passing each number of cells from a spine. It keeps a new spine in the middle of its gap."""
_CORNER_CLEARANCE = 14
"""A spine keeps this many steps from the ends of its border, or else goes to its middle."""
_DEAREST_WAY = 1500
_STRAIT = 2
"""Two lands whose way has this many cells of water are joined by a crossing, and not by a causeway."""
_LONGEST_CUT = 14


@dataclass(frozen=True)
class Growth:
    """Holds the grown areas, and what had to be done to make their borders true."""

    owner: Cells
    borders: list[Border]
    straits: set[Pair]
    """The neighbours that have water between them."""
    missing: set[Pair]
    """The neighbours that could not be made to meet."""
    parted: list[Border]
    """The borders that the board doesn't have, and that are now covered by a strip of impassable ground."""
    cuts: dict[Pair, int]
    """The neighbours for which the coast was much changed, and a cell where that was done."""


def grow(ground: Ground, neighbours: Collection[Pair], crossings: Collection[Pair]) -> Growth:
    """Grow the areas so that exactly these neighbours meet. Those that have a crossing need not."""
    skeleton = _Skeleton(ground, neighbours)
    straits = set(crossings)
    owner, reached = skeleton.spread()
    borders = find_borders(ground.grid, owner)
    skeleton.keep(borders, reached)
    for pair in sorted(_unmet(neighbours, borders) - straits, key=skeleton.distance_apart):
        if skeleton.join(pair):
            straits.add(pair)
    for _ in range(_ROUNDS):
        owner, _ = skeleton.spread()
        borders = find_borders(ground.grid, owner)
        mended = [skeleton.part(border, owner) for border in borders if skeleton.is_false(border)]
        if not any(mended):
            break

    parted = [border for border in borders if skeleton.is_false(border)]
    for border in parted:
        _cover(ground, owner, border, skeleton.owner)
    borders = find_borders(ground.grid, owner)
    unmet = _unmet(neighbours, borders)
    return Growth(owner, borders, straits & unmet, unmet - straits, parted, skeleton.cuts)


def nearest_places(ground: Ground, growth: Growth, pair: Pair) -> tuple[Floats, Floats]:
    """Find the places at which two areas are closest."""
    edges = []
    for owner in pair:
        cells = [border.cells[:, border.owners.index(owner)] for border in growth.borders if owner in border.owners]
        cells.append(np.flatnonzero(ground.seeds == owner))
        edges.append(shapely.multipoints(ground.grid.places[np.concatenate(cells)]))
    start, end = shapely.get_coordinates(shapely.shortest_line(*edges))
    return start, end


def _unmet(neighbours: Collection[Pair], borders: list[Border]) -> set[Pair]:
    return set(neighbours) - {border.owners for border in borders if len(border.cells) > 1}


def _cover(ground: Ground, owner: Cells, border: Border, spines: Cells) -> None:
    """Lay a strip of impassable land along a false border."""
    line = np.unique(border.cells)
    strip = ground.grid.around(line, 1)
    strip = strip[np.isin(owner[strip], border.owners) & (spines[strip] == NOBODY)]
    strip = np.union1d(strip, line)
    owner[strip] = WASTE
    ground.reshape(strip, is_water=False)


class _Skeleton:
    """Holds the cells from which the areas grow, and adds spines to them."""

    def __init__(self, ground: Ground, neighbours: Collection[Pair]) -> None:
        self._ground = ground
        self._grid = ground.grid
        self._neighbours = neighbours
        self.owner = ground.seeds.copy()
        self._length = np.zeros(self._grid.count)
        """How far each of its cells is from the area's point, along the spine."""
        self._crowding = np.zeros(self._grid.count)
        self._bent_places = rippled(self._grid.places)
        self.cuts: dict[Pair, int] = {}

    def spread(self) -> tuple[Cells, Flood]:
        """Give each cell to the nearest skeleton that can reach it without crossing a shore."""
        ground = self._ground
        is_water = ground.is_water
        kind = np.where(ground.fixed == NOBODY, is_water, -1)
        # Borders on land wander, and those at sea run straight.
        x, y = np.where(is_water[:, None], self._grid.places, self._bent_places).T.copy()
        handicaps = self._length * _HANDICAP

        def cost(reached: Flood, origins: Cells, targets: Cells) -> Floats:
            sources = reached.source[origins]
            distance = np.hypot(x[targets] - x[sources], y[targets] - y[sources])
            direct = distance + handicaps[sources] * distance / (distance + _EASY_REACH)
            round_a_corner = reached.cost[origins] + STEP / 3
            return np.where(kind[origins] == kind[targets], np.maximum(direct, round_a_corner), np.inf)

        starts = np.flatnonzero(self.owner != NOBODY)
        reached = flood(self._grid, starts, np.zeros(len(starts)), cost)
        owner = np.where(np.isinf(reached.cost), np.where(is_water, LAKE, WASTE), self.owner[reached.source])
        return np.where(ground.fixed == NOBODY, owner, ground.fixed), reached

    def keep(self, borders: list[Border], reached: Flood) -> None:
        """Run spines to the nearest part of each true border, and between the points of one area."""
        for border in _longest_of_each(borders, self._neighbours):
            clearance = min((len(border.cells) - 1) // 2, _CORNER_CLEARANCE)
            middle = border.cells[clearance : len(border.cells) - clearance]
            for cell in middle[reached.cost[middle].sum(axis=1).argmin()]:
                self._add(self._straightened(reached, cell))
        is_reached = np.isfinite(reached.cost)
        patches = np.where(is_reached, reached.source, NOBODY)
        if np.bincount(self._ground.seeds[self._ground.seeds >= 0]).max() > 1:
            for border in find_borders(self._grid, patches):
                first, second = border.owners
                if second >= 0 and self.owner[first] == self.owner[second]:
                    for cell in border.cells[reached.cost[border.cells[:, 0]].argmin()]:
                        self._add(self._straightened(reached, cell), stretch=0.5)
        self._crowd(np.flatnonzero(self.owner != NOBODY))

    def distance_apart(self, pair: Pair) -> tuple[float, Pair]:
        """Measure between the nearest points of two areas. The pair itself settles a tie."""
        first, second = (self._grid.places[self._ground.seeds == owner] for owner in pair)
        return float(np.linalg.norm(first[:, None] - second, axis=2).min()), pair

    def is_false(self, border: Border) -> bool:
        """Tell whether a border joins two provinces that the board keeps apart."""
        return not self._may_meet(*border.owners)

    def join(self, pair: Pair) -> bool:
        """Run spines between two neighbours, if there is a way. Returns True if they need a crossing instead."""
        ways = self._ways_to_meet(pair, self._grid.inside)
        if not ways:
            return False
        is_water = self._ground.is_water
        kinds = [self._ground.areas[owner].is_water for owner in pair]
        changed = np.concatenate([way[is_water[way] != kind] for way, kind in zip(ways, kinds, strict=True)])
        if not any(kinds) and len(changed) >= _STRAIT:
            return True
        if len(changed) > _LONGEST_CUT:
            self.cuts[pair] = int(changed[len(changed) // 2])
        self._add_ways(ways)
        return False

    def part(self, border: Border, grown: Cells) -> bool:
        """Part two provinces, by running the areas at the ends of their border along it. Returns whether it could."""
        if not border.corners:
            return False
        corners = list(border.corners)
        ends = np.where(self._ground.fixed[corners] == NOBODY, grown[corners], NOBODY).tolist()
        able = [end for end in ends if end >= 0]
        if not able or not self._may_meet(*ends):
            return False
        on_border = np.zeros(self._grid.count, dtype=bool)
        if len(set(able)) == 2:
            on_border[border.cells] = True
            ways = self._ways_to_meet((able[0], able[1]), on_border)
        else:
            far_end = border.cells[-1] if ends[0] >= 0 else border.cells[0]
            reached = self._search(able[0])
            goal = int(far_end[reached.cost[far_end].argmin()])
            ways = [reached.way_to(goal)] if math.isfinite(reached.cost[goal]) else []
        for way in ways:
            is_changed = self._ground.is_water[way] != self._ground.areas[self.owner[way[0]]].is_water
            if is_changed.sum() > _LONGEST_CUT:
                return False
        self._add_ways(ways)
        return any(len(way) > 1 for way in ways)

    def _may_meet(self, one: int, other: int) -> bool:
        if one == other or min(one, other) < 0:
            return True
        if self._ground.areas[one].barrier or self._ground.areas[other].barrier:
            return True
        return (max(one, other), min(one, other)) in self._neighbours

    def _ways_to_meet(self, pair: Pair, allowed: Flags) -> list[Cells]:
        """Find the cheapest ways from two skeletons to one of the allowed cells. There may be none."""
        first, second = (self._search(owner) for owner in pair)
        both = np.flatnonzero(np.isfinite(first.cost) & np.isfinite(second.cost) & allowed)
        if not both.size:
            return []
        # Every cell on the best way has the same total, and the one that is halfway is wanted.
        unevenness = np.abs(first.cost[both] - second.cost[both])
        meeting = int(both[(first.cost[both] + second.cost[both] + unevenness / 8).argmin()])
        ways = [first.way_to(meeting), second.way_to(meeting)]
        ways[1] = ways[1][: np.isin(ways[1], ways[0]).argmax()]
        return ways

    def _search(self, owner: int) -> Flood:
        """Find the cheapest way from an area's skeleton to each cell, without crossing another skeleton."""
        ground = self._ground
        is_wrong_ground = ground.is_water != ground.areas[owner].is_water
        prices = STEP * (1 + self._crowding + _WRONG_GROUND_COST * is_wrong_ground)
        prices[(self.owner != NOBODY) | (ground.fixed != NOBODY)] = np.inf

        def cost(reached: Flood, origins: Cells, targets: Cells) -> Floats:
            total: Floats = reached.cost[origins] + prices[targets]
            return total

        starts = np.flatnonzero(self.owner == owner)
        return flood(self._grid, starts, self._length[starts], cost, _DEAREST_WAY)

    def _straightened(self, reached: Flood, cell: int) -> Cells:
        """Find a way from an area's point to one of its cells: a straight line, if that keeps within the area."""
        way = reached.way_to(cell)
        start, end = self._grid.places[[way[0], cell]]
        samples = self._grid.cells_at(np.linspace(start, end, 4 * len(way)))
        line: Cells = samples[np.diff(samples, prepend=-1) != 0]
        is_unbroken = np.isin(np.diff(line), self._grid.steps).all() and line[0] == way[0] and line[-1] == cell
        if is_unbroken and (reached.source[line] == way[0]).all():
            return line
        return way

    def _add_ways(self, ways: list[Cells]) -> None:
        """Add spines that a search has found, and cut a strait or raise a causeway wherever they need one."""
        for way in ways:
            self._add(way)
        for way in ways:
            is_water = self._ground.areas[self.owner[way[0]]].is_water
            widened = self._grid.around(way[self._ground.is_water[way] != is_water], 2 if is_water else 1)
            is_free = (self.owner[widened] == NOBODY) & (self._ground.fixed[widened] == NOBODY)
            self._ground.reshape(np.union1d(widened[is_free], way), is_water)
            self._crowd(way)

    def _add(self, way: Cells, stretch: float = 1) -> None:
        """Add a spine, whose first cell is already in a skeleton."""
        moves = np.hypot(*np.diff(self._grid.places[way], axis=0, prepend=self._grid.places[way[:1]]).T)
        direct = lengths(self._grid.places[way] - self._grid.places[way[0]])
        along = self._length[way[0]] + stretch * np.maximum(direct, 0.8 * moves.cumsum())
        is_new = self.owner[way] == NOBODY
        self._length[way[is_new]] = along[is_new]
        self.owner[way[is_new]] = self.owner[way[0]]

    def _crowd(self, cells: Cells) -> None:
        for cost in _CROWDING_COSTS:
            cells = self._grid.around(cells, 1)
            self._crowding[cells] = self._crowding[cells].clip(min=cost)


def _longest_of_each(borders: list[Border], neighbours: Collection[Pair]) -> list[Border]:
    """Choose the longest border of each pair of neighbours."""
    longest: dict[Pair, Border] = {}
    for border in sorted(borders, key=lambda border: -len(border.cells)):
        if border.owners in neighbours:
            longest.setdefault(border.owners, border)
    return list(longest.values())
