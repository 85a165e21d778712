"""Which game a letter is about."""

import re
from collections.abc import Sequence

from sqlalchemy import select

from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.script import Item, LinesItem
from mailgm.club.context import Transaction
from mailgm.store.games import Game
from mailgm.store.people import Person

_SUBJECT_WORDS = 30


def opening_game(
    transaction: Transaction, envelope: Envelope, person: Person | None, items: Sequence[Item]
) -> Game | None:
    """Choose the game for the letter's first lines.

    A GAME line speaks for the lines before it too, unless the letter was addressed to another game and goes on after
    that line. With no GAME line, the address decides, then the subject, and then the sender's only game.
    """
    addressed = addressed_game(transaction, envelope)
    for number, item in enumerate(items):
        named = named_game(transaction, item)
        if named is None:
            continue
        in_the_middle = 0 < number < len(items) - 1
        if addressed and in_the_middle:
            return addressed
        return named
    return addressed or _likely_game(transaction, envelope, person)


def addressed_game(transaction: Transaction, envelope: Envelope) -> Game | None:
    """Find the game named by the letter's address, or else by the mail that it answers."""
    for label in envelope.labels:
        game = transaction.game_named(label.game) if label.game else None
        if game:
            return game
    answered = envelope.answered.mail
    if answered and answered.game_id:
        return transaction.game(answered.game_id)
    return None


def named_game(transaction: Transaction, item: Item) -> Game | None:
    """Find the game that the item names, if it is a command such as GAME or SIGNON."""
    if isinstance(item, LinesItem) or item.spec.game_names is None:
        return None
    for name in item.spec.game_names(item.command):
        game = transaction.game_named(name)
        if game:
            return game
    return None


def _likely_game(transaction: Transaction, envelope: Envelope, person: Person | None) -> Game | None:
    """Find the one game that the subject names, or else the sender's only game. The sender's own games come first."""
    subject_words = re.findall(r"\w[\w-]*", envelope.heading.subject)[:_SUBJECT_WORDS]
    words = {word.lower() for word in subject_words}
    own_games = transaction.games_of(person) if person else []
    names = [game.name for game in own_games if game.name in words]
    if not names:
        names = list(transaction.session.scalars(select(Game.name).where(Game.name.in_(words))))
    if len(names) == 1:
        return transaction.game_named(names[0])
    if not names and len(own_games) == 1:
        return own_games[0]
    return None
