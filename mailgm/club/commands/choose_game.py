"""Which game a letter is about."""

import re
from collections.abc import Sequence

from sqlalchemy import select

from mailgm.club.commands import instructions, script
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.script import Item, LinesItem
from mailgm.club.context import Transaction
from mailgm.club.games import practice
from mailgm.store.games import Game, GameState
from mailgm.store.people import Person

_SUBJECT_WORDS = 30
_LINES_TRIED = 40


def opening_game(
    transaction: Transaction, envelope: Envelope, person: Person | None, items: Sequence[Item]
) -> Game | None:
    """Choose the game for the letter's first lines.

    A GAME line speaks for the lines before it too, unless the letter was addressed to another game and goes on after
    that line. With no GAME line, the address decides, then the subject, and then the sender's only game. A practice
    game is never a rival to a real one.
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
    if addressed:
        return addressed
    if _was_for_practice(envelope):
        # That game is gone, and orders that were meant for it mustn't be filed in a real one.
        return None
    likely = _likely_game(transaction, envelope, person)
    if likely and likely.state is not GameState.CLOSED:
        return likely
    return _practice_game(transaction, envelope, person, items) or likely


def addressed_game(transaction: Transaction, envelope: Envelope) -> Game | None:
    """Find the game named by the letter's address, or else by the mail that it answers."""
    for label in envelope.labels:
        game = transaction.game_named(label.game) if label.game else None
        if game:
            return game
    answered = envelope.answered.mail
    if answered and answered.game_id:
        game = transaction.game(answered.game_id)
        if not transaction.is_hidden(game):
            return game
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


def _was_for_practice(envelope: Envelope) -> bool:
    """Say whether the letter's address, or the mail that it answers, names a practice game."""
    names = [label.game for label in envelope.labels]
    if envelope.answered.mail:
        names.append(envelope.answered.mail.game_name)
    return any(practice.is_its_kind_of_name(name) for name in names)


def _practice_game(
    transaction: Transaction, envelope: Envelope, person: Person | None, items: Sequence[Item]
) -> Game | None:
    """Find the practice game of a sender who has no other, if the letter holds anything that needs a game.

    A letter that doesn't, such as a question for the editor, is then treated as anyone else's would be.
    """
    game = transaction.practice_game_of(person)
    if game is None or person is None:
        return None
    if any(each.state is not GameState.CLOSED for each in transaction.games_of(person)):
        return None
    for item in script.commands_in(items):
        if item.spec.when is not None or item.spec.about_a_game:
            return game
    lines = [envelope.heading.subject, *script.lines_in(items)][:_LINES_TRIED]
    if any(instructions.is_order(line, [game.variant], transaction.config.limits) for line in lines):
        return game
    return None


def _likely_game(transaction: Transaction, envelope: Envelope, person: Person | None) -> Game | None:
    """Find the one game that the subject names, or else the sender's only game. The sender's own games come first."""
    subject_words = re.findall(r"\w[\w-]*", envelope.heading.subject)[:_SUBJECT_WORDS]
    words = {word.lower() for word in subject_words}
    own_games = transaction.games_of(person) if person else []
    names = [game.name for game in own_games if game.name in words]
    if not names:
        named = transaction.session.scalars(select(Game).where(Game.name.in_(words)))
        names = [game.name for game in named if not transaction.is_hidden(game)]
    if len(names) == 1:
        return transaction.game_named(names[0])
    if not names and len(own_games) == 1 and not any(practice.is_its_kind_of_name(word) for word in words):
        return own_games[0]
    return None
