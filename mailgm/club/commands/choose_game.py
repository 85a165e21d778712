"""Which game a letter is about."""

import re
from collections.abc import Sequence

from sqlalchemy import select

from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.script import Item, LinesItem
from mailgm.club.context import Transaction
from mailgm.parts import is_by_hand
from mailgm.rules.variant import Variant
from mailgm.store.games import Game
from mailgm.store.people import Person

_SUBJECT_WORDS = 30


def variants_of(transaction: Transaction, person: Person | None) -> list[Variant]:
    """The variants whose orders a letter might hold, when its game isn't known."""
    games = transaction.games_of(person) if person else []
    variants = list(dict.fromkeys(game.variant for game in games if not is_by_hand(game.variant)))
    return variants[:5] or [transaction.services.library.by_id("standard")]


def addressed_game(transaction: Transaction, envelope: Envelope) -> Game | None:
    """The game named by the address, or else by the mail being answered."""
    for label in envelope.labels:
        if label.game and (game := transaction.game_named(label.game)):
            return game
    answered = envelope.answered
    return transaction.game(answered.game_id) if answered and answered.game_id else None


def likely_game(transaction: Transaction, envelope: Envelope, person: Person | None) -> Game | None:
    """The one game that the subject names, or else the sender's only game. The sender's own games come first."""
    words = {word.lower() for word in re.findall(r"\w[\w-]*", envelope.heading.subject)[:_SUBJECT_WORDS]}
    own = transaction.games_of(person) if person else []
    named = [game.name for game in own if game.name in words]
    named = named or list(transaction.session.scalars(select(Game.name).where(Game.name.in_(words))))
    if named:
        return transaction.game_named(named[0]) if len(named) == 1 else None
    return own[0] if len(own) == 1 else None


def named_in(item: Item) -> list[str]:
    """The names that a GAME or SIGNON line could mean. SIGNON puts a power's initial before the name."""
    if isinstance(item, LinesItem) or item.command.name not in ("game", "signon"):
        return []
    name = item.command.arguments[0] or ""
    return [name] if item.command.name == "game" else [name[1:], name]


def named_game(transaction: Transaction, item: Item) -> Game | None:
    return next(filter(None, map(transaction.game_named, named_in(item))), None)


def opening_game(
    transaction: Transaction, envelope: Envelope, person: Person | None, items: Sequence[Item]
) -> Game | None:
    """The game for the letter's first lines.

    A GAME line speaks for the lines before it too, unless the letter was addressed to another game and goes on after
    it.
    """
    addressed = addressed_game(transaction, envelope)
    for number, item in enumerate(items):
        if game := named_game(transaction, item):
            return addressed if addressed and 0 < number < len(items) - 1 else game
    return addressed or likely_game(transaction, envelope, person)
