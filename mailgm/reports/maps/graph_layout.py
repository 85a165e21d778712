"""Spreading a graph over the page, so that neighbours are near, no nodes overlap and few lines cross.

Places are complex numbers, and no two nodes end up less than 1 apart.
"""

import cmath
import heapq
import math
from itertools import combinations
from random import Random

Graph = tuple[tuple[int, ...], ...]
"""Each node's neighbours."""
Line = tuple[int, int]
Pair = tuple[int, int, float]

_ROUNDS = 20
_WORK = 12_000
"""The pairs of nodes that all attempts at a layout may have between them."""
_MOST_ATTEMPTS = 4
_MOST_NEIGHBOURS = 20
_HOPS = [0j, *(cmath.rect(far, (turn + far) * math.pi / 3) for far in (0.7, 1.4, 2.4) for turn in range(6))]
_CLEARANCE = 0.62
"""How far a node tries to keep from a line that isn't its own."""


def lay_out(graph: Graph) -> tuple[complex, ...]:
    if len(graph) < 2:
        return (0j,) * len(graph)
    pairs = _distances(graph)
    # No flat board has more than three lines to a node, and tidying far more would be slow and of no use.
    lines = [(a, b) for a, neighbours in enumerate(graph) for b in neighbours if a < b][: 4 * len(graph)]
    seeds = range(max(1, min(_MOST_ATTEMPTS, _WORK // len(pairs))))
    attempts = (_untangled(_relaxed(len(graph), pairs, Random(seed)), lines) for seed in seeds)
    best = min(attempts, key=lambda at: sum(_crosses(at, *two) for two in combinations(lines, 2)))
    return tuple(_parted(_settled(_upright(best), lines)))


def _distances(graph: Graph) -> list[Pair]:
    """How far apart every two nodes should be. Those with no way between them are kept moderately far apart."""
    steps = [[(_length(graph, a, b), b) for b in neighbours[:_MOST_NEIGHBOURS]] for a, neighbours in enumerate(graph)]
    reach = [_reach(steps, node) for node in range(len(graph))]
    unconnected = math.sqrt(len(graph)) * 0.7
    return [(a, b, reach[a].get(b, unconnected)) for a, b in combinations(range(len(graph)), 2)]


def _length(graph: Graph, a: int, b: int) -> float:
    """A busy node holds its neighbours farther off. Lines round the rim are long, or they would fold it inwards."""
    length = max(1.2, 0.5 + min(len(graph[a]) + len(graph[b]), 30) / 14)
    on_rim = len(set(graph[a]) & set(graph[b])) == 1 and min(len(graph[a]), len(graph[b])) > 3
    return length * (2.1 if on_rim else 1)


def _reach(steps: list[list[tuple[float, int]]], origin: int) -> dict[int, float]:
    """Dijkstra's distances."""
    found: dict[int, float] = {}
    queue = [(0.0, origin)]
    while queue:
        distance, node = heapq.heappop(queue)
        if node not in found:
            found[node] = distance
            for length, other in steps[node]:
                if other not in found:
                    heapq.heappush(queue, (distance + length, other))
    return found


def _relaxed(nodes: int, pairs: list[Pair], chance: Random) -> list[complex]:
    """Stress minimised by stochastic gradient descent (Zheng, Pawar and Goodman, 2018)."""
    at = [complex(chance.random(), chance.random()) for _ in range(nodes)]
    pairs = chance.sample(pairs, len(pairs))
    first = max(apart for _, _, apart in pairs) ** 2
    for done in range(_ROUNDS):
        rate = first * (0.1 / first) ** (done / (_ROUNDS - 1))
        for a, b, apart in pairs:
            gap = at[a] - at[b]
            share = rate / (apart * apart)
            pull = gap * (1 - apart / (abs(gap) or 1)) * (share / 2 if share < 1 else 0.5)
            at[a] -= pull
            at[b] += pull
    return at


def _untangled(at: list[complex], lines: list[Line]) -> list[complex]:
    """Move each node whose lines cross others to a place nearby where fewer do."""
    work = _WORK * 50
    for node in [*range(len(at))] * 4:
        own = [line for line in lines if node in line]
        reach = max((abs(at[a] - at[b]) for a, b in own), default=0) + 1.5
        near = [(a, b) for a, b in lines if node not in (a, b) and abs((at[a] + at[b]) / 2 - at[node]) < reach]
        work -= len(own) * len(near)
        if work > 0 and any(_crosses(at, line, other) for line in own for other in near):
            work -= len(own) * len(near) * len(_HOPS)
            start, costs = at[node], []
            for hop in _HOPS:
                at[node] = start + hop
                crossings = sum(_crosses(at, line, other) for line in own for other in near)
                crowding = sum(max(0, 1 - abs(at[node] - place)) for place in at)
                costs.append(crossings + 2 * crowding + sum(abs(at[a] - at[b]) for a, b in own) / 4)
            at[node] = start + _HOPS[costs.index(min(costs))]
    return at


def _crosses(at: list[complex], line: Line, other: Line) -> bool:
    start = at[line[0]]
    span = (at[line[1]] - start) or 1
    a, b = (at[other[0]] - start) / span, (at[other[1]] - start) / span
    return a.imag * b.imag < -1e-9 and 0 < a.real + (b.real - a.real) * a.imag / (a.imag - b.imag) < 1


def _upright(at: list[complex]) -> list[complex]:
    """Centred, and turned so that the long side runs down the page, which suits a phone."""
    middle = sum(at) / len(at)
    axis = cmath.phase(sum((place - middle) ** 2 for place in at)) / 2
    return [(place - middle) * cmath.rect(1, math.pi / 2 - axis) for place in at]


def _settled(at: list[complex], lines: list[Line]) -> list[complex]:
    """Let nodes push off each other and off the lines that pass close by, while their own lines hold them."""
    for _ in range(8):
        close = [(a, b) for a, b in combinations(range(len(at)), 2) if abs(at[a] - at[b]) < 2]
        passing = [(a, b, node) for a, b in lines for node in _beside(at, a, b)]
        for _ in range(8):
            for a, b in lines:
                pull = (at[a] - at[b]) * 0.012
                at[a], at[b] = at[a] - pull, at[b] + pull
            for a, b, node in passing:
                _push_off_line(at, a, b, node)
            for a, b in close:
                _push_apart(at, a, b, 1.14, 0.35)
    return at


def _beside(at: list[complex], a: int, b: int) -> list[int]:
    middle, reach = (at[a] + at[b]) / 2, abs(at[a] - at[b]) / 2 + 0.4
    return [node for node, place in enumerate(at) if abs(place - middle) < reach and node not in (a, b)]


def _push_off_line(at: list[complex], a: int, b: int, node: int) -> None:
    line = (at[b] - at[a]) or 1
    seen = (at[node] - at[a]) / line
    lacking = _CLEARANCE - abs(seen.imag * line)
    if 0 < seen.real < 1 and lacking > 0:
        push = line / abs(line) * 1j * math.copysign(lacking * 0.25, seen.imag)
        at[node] += push
        at[a] -= push * (1 - seen.real)
        at[b] -= push * seen.real


def _push_apart(at: list[complex], a: int, b: int, least: float, share: float) -> None:
    gap = (at[a] - at[b]) or cmath.rect(0.01, a)
    if abs(gap) < least:
        push = gap * (least / abs(gap) - 1) * share
        at[a], at[b] = at[a] + push, at[b] - push


def _parted(at: list[complex]) -> list[complex]:
    """Each round also swells the whole a little, so that even the most crowded graph comes apart."""
    while crowded := [(a, b) for a, b in combinations(range(len(at)), 2) if abs(at[a] - at[b]) < 1]:
        for a, b in crowded * 3:
            _push_apart(at, a, b, 1.03, 0.5)
        at = [place * 1.005 for place in at]
    return at
