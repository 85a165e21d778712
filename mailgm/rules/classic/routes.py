"""Chains of seas between two shores."""

from collections.abc import Iterator, Set

from mailgm.rules.board import Board, Terrain, spread


def linked(board: Board, origin: str, destination: str, seas: Set[str]) -> bool:
    """Say whether some chain of these seas joins the two shores."""
    if origin == destination or board[destination].terrain is not Terrain.COAST:
        return False
    seas = seas - {origin, destination}
    reached = spread(board[origin].borders & seas, lambda sea: board[sea].borders & seas)
    return not board[destination].borders.isdisjoint(reached)


def on_a_route(board: Board, origin: str, destination: str, seas: Set[str], sea: str) -> bool:
    """Say whether the sea is part of a chain that has no link to spare (DATC 6.G.19)."""
    if not linked(board, origin, destination, seas):
        return False
    seas = seas - {origin, destination}
    first_seas = board[origin].borders & seas
    for start in first_seas:
        for route in _routes(board, (start,), destination, seas - first_seas, sea):
            if sea in route:
                return True
    return False


def _routes(
    board: Board, chain: tuple[str, ...], destination: str, free: Set[str], wanted: str
) -> Iterator[tuple[str, ...]]:
    """Yield the ways to carry a chain on to the destination, giving up on those that can't include the `wanted` sea.

    `free` holds the seas that touch no earlier link, since any other would make a link spare.
    """
    borders = board[chain[-1]].borders
    if destination in borders:
        yield chain
    elif wanted in chain or wanted in free:
        for sea in borders & free:
            yield from _routes(board, (*chain, sea), destination, free - borders, wanted)
