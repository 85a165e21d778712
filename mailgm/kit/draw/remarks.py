"""Telling a map's maker what could not be drawn, and what had to be done, with the place of each."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from mailgm.kit.draw.borders import Border
from mailgm.kit.draw.ground import Ground
from mailgm.kit.draw.growth import Growth, Pair, nearest_places
from mailgm.kit.draw.projection import Projection
from mailgm.rules.board import Board

_SHORT_BORDER = 4
"""A border of fewer steps than this is under six pixels long."""
_CRAMPED = 900
"""A province with fewer square pixels than this can't hold a unit."""


def missing_border(ground: Ground, growth: Growth, projection: Projection, pair: Pair) -> str:
    """Say that two neighbours could not be made to meet, and where a point would help."""
    start, end = nearest_places(ground, growth, pair)
    on_the_way = growth.owner[ground.grid.cells_at(np.linspace(start, end, 50))].tolist()
    between = [ground.areas[owner].code for owner in dict.fromkeys(on_the_way) if owner >= 0 and owner not in pair]
    one, other = sorted(ground.areas[owner].code for owner in pair)
    x, y = (start + end) / 2
    obstacle = f", past {' and '.join(between)}" if between else ""
    return (
        f"{one}-{other}: they can't be made to meet{obstacle}. Give one of them a point near "
        f'{projection.written((x, y))}, move what is in the way, or add "{one}-{other}" to crossings.'
    )


def notes(ground: Ground, growth: Growth, projection: Projection, board: Board) -> Iterator[str]:
    """List what is true to the board, but may not be what was meant."""

    def named(pair: Pair) -> str:
        return "-".join(sorted(ground.areas[owner].code for owner in pair))

    def near(cell: int) -> str:
        x, y = ground.grid.places[cell]
        return projection.written((x, y))

    for border in growth.parted:
        middle = near(border.cells[len(border.cells) // 2, 0])
        yield f"{named(border.owners)}: no such border, so impassable ground parts them near {middle}."
    for pair, cell in growth.cuts.items():
        yield f"{named(pair)}: the coast is changed near {near(cell)}, so that they meet."
    for pair, stretches in _stretches_between_provinces(ground, growth).items():
        longest = max(stretches, key=lambda border: len(border.cells))
        middle = longest.cells[len(longest.cells) // 2, 0]
        if len(longest.cells) < _SHORT_BORDER and pair not in growth.straits | growth.missing:
            yield f"{named(pair)}: their border is hard to see, near {near(middle)}."
        if _lacks_shore(ground, stretches, board):
            yield f"{named(pair)}: fleets can pass, but their border, near {near(middle)}, doesn't reach the water."
    for pair in sorted(growth.straits):
        yield f"{named(pair)}: drawn as a crossing."
    cell_area = ground.grid.size[0] * ground.grid.size[1] / ground.grid.inside.sum()
    sizes = np.bincount(growth.owner[growth.owner >= 0], minlength=len(ground.areas)) * cell_area
    cramped = [
        area.code for area, size in zip(ground.areas, sizes, strict=True) if size < _CRAMPED and not area.barrier
    ]
    if cramped:
        yield f"Smaller than a unit: {', '.join(sorted(cramped))}."


def _stretches_between_provinces(ground: Ground, growth: Growth) -> dict[Pair, list[Border]]:
    stretches = defaultdict(list)
    for border in growth.borders:
        if all(owner >= 0 and not ground.areas[owner].barrier for owner in border.owners):
            stretches[border.owners].append(border)
    return stretches


def _lacks_shore(ground: Ground, stretches: list[Border], board: Board) -> bool:
    """Tell whether fleets may pass between two lands, although no end of their border is on the water."""
    one, other = (ground.areas[owner] for owner in stretches[0].owners)
    if one.is_water or other.is_water:
        return False
    if not any(other.code in reached for reached in board[one.code].fleet_borders.values()):
        return False
    return not any(ground.height[corner] < 0 for border in stretches for corner in border.corners)
