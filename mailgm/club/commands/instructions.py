"""Telling a line that asks for something from chat, without reading it in full."""

from collections.abc import Sequence

from mailgm.club.context import Transaction
from mailgm.language.commands import read_command
from mailgm.language.orders.read import looks_like_order
from mailgm.limits import Limits
from mailgm.parts import is_by_hand
from mailgm.rules.variant import Variant
from mailgm.store.games import Game
from mailgm.store.people import Person

_VARIANTS_TRIED = 5


def likely_variants(transaction: Transaction, person: Person | None, game: Game | None = None) -> list[Variant]:
    """List the variants whose orders a letter might hold: its game's, or else those of its sender's games."""
    if game and not is_by_hand(game.variant):
        return [game.variant]
    games = transaction.games_of(person) if person else []
    variants = dict.fromkeys(each.variant for each in games if not is_by_hand(each.variant))
    if not variants:
        return [transaction.services.library.by_id("standard")]
    return list(variants)[:_VARIANTS_TRIED]


def is_order(line: str, variants: Sequence[Variant], limits: Limits) -> bool:
    """Say whether the line looks like an order in any of these variants."""
    if len(line) > limits.line_length:
        return False
    return any(looks_like_order(line, variant) for variant in variants)


def is_instruction(line: str, variants: Sequence[Variant], limits: Limits) -> bool:
    """Say whether the line is a command, or looks like an order in any of these variants."""
    if len(line) > limits.line_length:
        return False
    return read_command(line) is not None or is_order(line, variants, limits)
