"""The automatic player's part in a game: its orders, and saying which powers it plays."""

from collections.abc import Collection, Mapping

from mailgm import budget
from mailgm.autoplay import suggest
from mailgm.reports.words import listed
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.variant import Variant
from mailgm.store.games import Game

NAME = "the automatic player"

_STEPS_PER_UNIT = 30
"""What choosing one power's orders costs of a letter's budget, for each unit on the board."""


def powers(game: Game) -> list[str]:
    """Return the powers that the automatic player has now."""
    return [seat.power for seat in game.seats if game.is_automatic(seat)]


def with_its_orders(
    game: Game, position: Position, sheets: Mapping[str, OrderSheet], its_powers: Collection[str]
) -> dict[str, OrderSheet]:
    """Return the sheets, with the automatic player's orders for these powers in the position's phase.

    Orders that are already on file stand. They are the GM's, or its own that a rollback has brought back.
    """
    filled = dict(sheets)
    for power in its_powers:
        if not sheets[power].orders:
            filled[power] = OrderSheet(orders_for_seat(game.variant, position, power, game.seed))
    return filled


def orders_for_seat(variant: Variant, position: Position, power: str, seed: str) -> tuple[Order, ...]:
    """Choose the orders of a seat, whose powers work together if it has several."""
    side = variant.side_of(power, position)
    orders: list[Order] = []
    for each in side:
        budget.spend(_STEPS_PER_UNIT * len(position.units))
        orders += suggest(variant, position, each, seed, allies=side)
    return tuple(orders)


def in_words(game: Game, its_powers: Collection[str]) -> str:
    """Say that the automatic player plays these powers. The sentence is empty if there are none."""
    if not its_powers:
        return ""
    return f"The automatic player plays {listed(game.power_name(power) for power in its_powers)}."


def answer_to_press(game: Game, power: str) -> str:
    """Write the answer that press to one of its powers gets."""
    return (
        f"{game.power_name(power)} is played by the automatic player, which answers: Thank you for your letter. "
        "I'm sorry, but I can't read press or make deals, and I play by the board alone. I accept any draw."
    )
