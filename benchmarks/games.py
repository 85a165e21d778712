"""Playing whole seeded games between automatic players."""

from collections.abc import Callable, Mapping

from mailgm.rules import play
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant

Player = Callable[[Variant, Position, str, str], list[Order]]
"""Gives a power's orders, from the variant, the power's view, its code and the game's seed."""


def play_game(variant: Variant, players: Mapping[str, Player], seed: str, turns: int) -> Position:
    """Play until the game ends, or until this many seasons of moves and the phases that follow them are over."""
    position = play.opening(variant, seed)
    while not position.ending:
        if position.phase.kind is PhaseKind.MOVES:
            if turns == 0:
                break
            turns -= 1
        orders: list[Order] = []
        for power, player in players.items():
            if position.phase.kind is PhaseKind.MOVES or variant.resolver.duty(position, power):
                orders += player(variant, play.view(variant, position, power), power, seed)
        position = play.play(variant, position, orders).position
    return position


def leader(variant: Variant, position: Position) -> str | None:
    """Name the winner, or in an unfinished game the one power with most centres. A tie has no leader."""
    if position.ending:
        return position.ending.winner
    counts = {power: len(position.centers_of(power)) for power in variant.played_powers}
    leaders = [power for power, count in counts.items() if count == max(counts.values())]
    if len(leaders) > 1:
        return None
    return leaders[0]
