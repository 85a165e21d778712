"""Giving each entrant a power, so that the preference lists are met as well as they can be overall."""

import math
from collections.abc import Sequence
from random import Random

_LOT = 10**6


def allot(preferences: Sequence[Sequence[str]], powers: Sequence[str], seed: str) -> list[str]:
    """A power for each list, with the least sum of ranks. A power that isn't on a list ranks last. Ties go by lot."""
    lots = Random(f"{seed}/seats")
    unit = _LOT * len(powers)

    def cost(wishes: Sequence[str], power: str) -> int:
        last = max(len(powers) - 1, len(wishes)) if wishes else 0
        rank = wishes.index(power) if power in wishes else last
        return rank * unit + lots.randrange(_LOT)

    costs = [[cost(wishes, power) for power in powers] for wishes in preferences]
    holders = _cheapest_assignment(costs, len(powers))
    return [powers[holders.index(row)] for row in range(len(costs))]


def _cheapest_assignment(costs: Sequence[Sequence[int]], width: int) -> list[int | None]:
    """The row that gets each column, by the Hungarian method. Column `width` is where each new row starts from."""
    holder: list[int | None] = [None] * (width + 1)
    row_price, column_price = [0.0] * len(costs), [0.0] * (width + 1)
    for new in range(len(costs)):
        holder[width], column = new, width
        slack, came_from, visited = [math.inf] * width, [width] * width, set()
        while (row := holder[column]) is not None:
            visited.add(column)
            free = [each for each in range(width) if each not in visited]
            for each in free:
                if (reduced := costs[row][each] - row_price[row] - column_price[each]) < slack[each]:
                    slack[each], came_from[each] = reduced, column
            column = min(free, key=slack.__getitem__)
            step = slack[column]
            for each in visited:
                row_price[holder[each] or 0] += step
                column_price[each] -= step
            for each in free:
                slack[each] -= step
        while column != width:
            holder[column], column = holder[came_from[column]], came_from[column]
    return holder[:width]
