"""Giving each entrant a power, so that the preference lists are met as well as they can be overall."""

import math
from collections.abc import Sequence
from random import Random

_LOT_RANGE = 10**6


def allot(preferences: Sequence[Sequence[str]], powers: Sequence[str], seed: str) -> list[str]:
    """Choose a power for each preference list, so that the sum of their ranks is least.

    A power that isn't on a list ranks last. Ties go by lot.
    """
    lots = Random(f"{seed}/seats")
    # One rank costs more than all of the lots together, so the lots can only break ties.
    cost_of_a_rank = _LOT_RANGE * len(powers)
    costs = []
    for wishes in preferences:
        ranks = [_rank(power, wishes, len(powers)) for power in powers]
        costs.append([rank * cost_of_a_rank + lots.randrange(_LOT_RANGE) for rank in ranks])
    holders = _cheapest_assignment(costs, len(powers))
    return [powers[holders.index(row)] for row in range(len(costs))]


def _rank(power: str, wishes: Sequence[str], power_count: int) -> int:
    if not wishes:
        return 0
    if power in wishes:
        return wishes.index(power)
    return max(power_count - 1, len(wishes))


def _cheapest_assignment(costs: Sequence[Sequence[int]], width: int) -> list[int | None]:
    """Return the row that gets each column, by the Hungarian method.

    Rows are added one at a time. Each new row starts in an extra column, and the search finds the cheapest chain of
    rows that can each move along until one reaches an empty column. The prices keep every cost that the search sees
    at zero or more, so it can always take the nearest column next.
    """
    start = width
    holder: list[int | None] = [None] * (width + 1)
    row_price = [0.0] * len(costs)
    column_price = [0.0] * (width + 1)
    for new_row in range(len(costs)):
        holder[start] = new_row
        column = start
        slack = [math.inf] * width
        came_from = [start] * width
        visited = set()
        while (row := holder[column]) is not None:
            visited.add(column)
            unvisited = [other for other in range(width) if other not in visited]
            for other in unvisited:
                reduced_cost = costs[row][other] - row_price[row] - column_price[other]
                if reduced_cost < slack[other]:
                    slack[other] = reduced_cost
                    came_from[other] = column
            column = min(unvisited, key=slack.__getitem__)
            step = slack[column]
            for other in visited:
                row_price[holder[other] or 0] += step
                column_price[other] -= step
            for other in unvisited:
                slack[other] -= step
        # The search has reached an empty column. Each row on the way to it moves up one place.
        while column != start:
            holder[column] = holder[came_from[column]]
            column = came_from[column]
    return holder[:width]
