"""Spreading a graph over the page, so that neighbours are near, no nodes overlap and few edges cross.

Nodes are numbered from 0, and `at[node]` is where one stands, as a complex number. Dividing a point by an edge gives
it in that edge's terms: the real part is the share of the way along the edge, and the imaginary part is how far it
is to one side.
"""

import cmath
import heapq
import math
from itertools import combinations, product
from random import Random

Graph = tuple[tuple[int, ...], ...]
"""Each node's neighbours."""
Edge = tuple[int, int]
Spacing = tuple[int, int, float]
"""Two nodes, and how far apart they should be."""

_DESCENT_ROUNDS = 20
_MOST_PAIRS = 12_000
"""The pairs of nodes that all attempts at a layout may have between them. A large graph gets fewer attempts."""
_MOST_ATTEMPTS = 4
_MOST_CROSSING_TESTS = 600_000
_MOST_NEIGHBOURS = 20
_HOPS = [0j, *(cmath.rect(far, (sixth + far) * math.pi / 3) for far, sixth in product((0.7, 1.4, 2.4), range(6)))]
"""The moves that are tried for a node whose edges cross others: none, and six directions at three distances."""
_CLEARANCE = 0.62
"""How far a node tries to keep from an edge that isn't its own."""


def lay_out(graph: Graph) -> tuple[complex, ...]:
    """Find a point for each node, with no two less than 1 apart. The same graph always gets the same points."""
    if len(graph) < 2:
        return (0j,) * len(graph)
    spacings = _spacings(graph)
    # No flat board has more than three edges to a node, and tidying far more would be slow and of no use.
    edges = _edges(graph)[: 4 * len(graph)]

    attempts = []
    for seed in range(max(1, min(_MOST_ATTEMPTS, _MOST_PAIRS // len(spacings)))):
        at = _rough_layout(len(graph), spacings, Random(seed))
        _untangle(at, edges)
        attempts.append(at)
    best = min(attempts, key=lambda attempt: _count_crossings(attempt, edges))

    at = _upright(best)
    _settle(at, edges)
    return tuple(_without_overlaps(at))


def _edges(graph: Graph) -> list[Edge]:
    edges: list[Edge] = []
    for node, neighbours in enumerate(graph):
        edges.extend((node, other) for other in neighbours if node < other)
    return edges


def _spacings(graph: Graph) -> list[Spacing]:
    """Work out how far apart every two nodes should be. Those with no way between them are kept moderately apart."""
    steps = []
    for node, neighbours in enumerate(graph):
        steps.append([(_edge_length(graph, node, other), other) for other in neighbours[:_MOST_NEIGHBOURS]])
    distances = [_distances_from(node, steps) for node in range(len(graph))]
    unconnected = math.sqrt(len(graph)) * 0.7
    return [(a, b, distances[a].get(b, unconnected)) for a, b in combinations(range(len(graph)), 2)]


def _edge_length(graph: Graph, a: int, b: int) -> float:
    """Choose an edge's length. A node with many neighbours holds them farther off."""
    degrees = len(graph[a]), len(graph[b])
    length = max(1.2, 0.5 + min(sum(degrees), 30) / 14)
    # An edge with a triangle on only one side is on the board's rim. It is made long, or it would fold the rim inwards.
    shared_neighbours = set(graph[a]) & set(graph[b])
    if len(shared_neighbours) == 1 and min(degrees) > 3:
        return length * 2.1
    return length


def _distances_from(origin: int, steps: list[list[tuple[float, int]]]) -> dict[int, float]:
    """Find the shortest way to each node, by Dijkstra's method."""
    found: dict[int, float] = {}
    queue = [(0.0, origin)]
    while queue:
        distance, node = heapq.heappop(queue)
        if node in found:
            continue
        found[node] = distance
        for length, other in steps[node]:
            if other not in found:
                heapq.heappush(queue, (distance + length, other))
    return found


def _rough_layout(node_count: int, spacings: list[Spacing], chance: Random) -> list[complex]:
    """Scatter the nodes, and then move each pair towards its spacing, by smaller steps in each round.

    This is stress minimised by stochastic gradient descent (Zheng, Pawar and Goodman, 2018).
    """
    at = [complex(chance.random(), chance.random()) for _ in range(node_count)]
    shuffled = chance.sample(spacings, len(spacings))
    first_rate = max(apart for _, _, apart in spacings) ** 2
    for rounds_done in range(_DESCENT_ROUNDS):
        rate = first_rate * (0.1 / first_rate) ** (rounds_done / (_DESCENT_ROUNDS - 1))
        for a, b, apart in shuffled:
            gap = at[a] - at[b]
            excess = gap * (1 - apart / (abs(gap) or 1))
            share = min(rate / (apart * apart), 1)
            pull = excess * (share / 2)
            at[a] -= pull
            at[b] += pull
    return at


def _untangle(at: list[complex], edges: list[Edge]) -> None:
    """Move each node whose edges cross others to a point nearby where fewer do."""
    tests_left = _MOST_CROSSING_TESTS
    for node in list(range(len(at))) * 4:
        own = [edge for edge in edges if node in edge]
        reach = max((abs(at[a] - at[b]) for a, b in own), default=0) + 1.5
        near = [(a, b) for a, b in edges if node not in (a, b) and abs((at[a] + at[b]) / 2 - at[node]) < reach]
        tests_left -= len(own) * len(near)
        if tests_left <= 0:
            return
        if any(_crosses(at, edge, other) for edge, other in product(own, near)):
            tests_left -= len(own) * len(near) * len(_HOPS)
            _hop(at, node, own, near)


def _hop(at: list[complex], node: int, own: list[Edge], near: list[Edge]) -> None:
    """Try a node at each of the hops, and leave it at the best."""
    start = at[node]
    costs = []
    for hop in _HOPS:
        at[node] = start + hop
        crossings = sum(_crosses(at, edge, other) for edge, other in product(own, near))
        crowding = sum(max(0, 1 - abs(at[node] - point)) for point in at)
        length = sum(abs(at[a] - at[b]) for a, b in own)
        costs.append(crossings + 2 * crowding + length / 4)
    at[node] = start + _HOPS[costs.index(min(costs))]


def _count_crossings(at: list[complex], edges: list[Edge]) -> int:
    return sum(_crosses(at, edge, other) for edge, other in combinations(edges, 2))


def _crosses(at: list[complex], edge: Edge, other: Edge) -> bool:
    start = at[edge[0]]
    span = (at[edge[1]] - start) or 1
    a = (at[other[0]] - start) / span
    b = (at[other[1]] - start) / span
    on_opposite_sides = a.imag * b.imag < -1e-9
    if not on_opposite_sides:
        return False
    meets_at = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
    return 0 < meets_at < 1


def _upright(at: list[complex]) -> list[complex]:
    """Centre the layout, and turn it so that the long side runs down the page, which suits a phone."""
    middle = sum(at) / len(at)
    long_axis = cmath.phase(sum((point - middle) ** 2 for point in at)) / 2
    rotation = cmath.rect(1, math.pi / 2 - long_axis)
    return [(point - middle) * rotation for point in at]


def _settle(at: list[complex], edges: list[Edge]) -> None:
    """Let nodes push off each other and off the edges that pass close by, while their own edges hold them."""
    for _ in range(8):
        # Finding what is close is the slow part, so each search serves for several rounds of pushing.
        close_pairs = _pairs_within(at, 2)
        passing: list[tuple[int, int, int]] = []
        for a, b in edges:
            passing.extend((a, b, node) for node in _nodes_beside(at, a, b))
        for _ in range(8):
            for a, b in edges:
                pull = (at[a] - at[b]) * 0.012
                at[a] -= pull
                at[b] += pull
            for a, b, node in passing:
                _push_off_edge(at, a, b, node)
            for a, b in close_pairs:
                _push_apart(at, a, b, least=1.14, share=0.35)


def _without_overlaps(at: list[complex]) -> list[complex]:
    """Push nodes apart until none overlap. Each round swells the whole a little, so that any graph comes apart."""
    while crowded := _pairs_within(at, 1):
        for a, b in crowded * 3:
            _push_apart(at, a, b, least=1.03, share=0.5)
        at = [point * 1.005 for point in at]
    return at


def _pairs_within(at: list[complex], distance: float) -> list[tuple[int, int]]:
    return [(a, b) for a, b in combinations(range(len(at)), 2) if abs(at[a] - at[b]) < distance]


def _nodes_beside(at: list[complex], a: int, b: int) -> list[int]:
    middle = (at[a] + at[b]) / 2
    reach = abs(at[a] - at[b]) / 2 + 0.4
    return [node for node, point in enumerate(at) if abs(point - middle) < reach and node not in (a, b)]


def _push_off_edge(at: list[complex], a: int, b: int, node: int) -> None:
    span = (at[b] - at[a]) or 1
    relative = (at[node] - at[a]) / span
    shortfall = _CLEARANCE - abs(relative.imag * span)
    if 0 < relative.real < 1 and shortfall > 0:
        sideways = span / abs(span) * 1j
        push = sideways * math.copysign(shortfall * 0.25, relative.imag)
        at[node] += push
        at[a] -= push * (1 - relative.real)
        at[b] -= push * relative.real


def _push_apart(at: list[complex], a: int, b: int, least: float, share: float) -> None:
    # Two nodes on the very same point have no direction between them, so they are given one.
    gap = (at[a] - at[b]) or cmath.rect(0.01, a)
    if abs(gap) < least:
        push = gap * (least / abs(gap) - 1) * share
        at[a] += push
        at[b] -= push
