"""A letter's subject as one more of its lines. It may hold orders, or name another game than the address does."""

import re
from collections.abc import Callable, Sequence

from mailgm.club.commands import choose_game, offering, script
from mailgm.club.commands.answered import REPLY_MARK
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.script import Item
from mailgm.club.context import Transaction
from mailgm.language.commands import read_command
from mailgm.language.phases import whole_words
from mailgm.store.games import Game
from mailgm.store.offers import ItemsOption, Terms
from mailgm.store.people import Person

_REPLY_MARKS = re.compile(f"^{REPLY_MARK}+")
_PASSWORD_ONWARDS = re.compile(r"\b(?:pass ?word|sign ?on)\b.*", re.I)


def new_text(envelope: Envelope) -> str:
    """Return the part of the subject that wasn't copied from the judge's mail that the letter answers."""
    subject = envelope.heading.subject
    answered = envelope.answered.mail
    if answered is None:
        return subject
    copy = whole_words(answered.subject).search(subject)
    if copy:
        before = _REPLY_MARKS.sub("", subject[: copy.start()])
        return f"{before} {subject[copy.end() :]}".strip(" -:,;")
    # A mail program may have cut our subject short, and a game's name at its head may pass for a reply mark.
    unmarked = _REPLY_MARKS.sub("", subject)
    if unmarked != subject and re.search(rf"(?<!\w){re.escape(unmarked)}", answered.subject):
        return ""
    return subject


def possible_orders(envelope: Envelope, game: Game | None) -> str:
    """Return what the subject has that might be orders: its new text, without the game's name or a password."""
    text = _PASSWORD_ONWARDS.sub("", new_text(envelope))
    if game is None or read_command(text):
        return ""
    if not game.variant.board.find(game.name):
        text = whole_words(game.name).sub(" ", text, count=1)
    return _REPLY_MARKS.sub("", text).strip(" -:,;")


def rival_games(
    transaction: Transaction,
    envelope: Envelope,
    person: Person | None,
    items: Sequence[Item],
    is_instruction: Callable[[str], bool],
) -> tuple[str, ...]:
    """Name the sender's other games that the subject names, if that leaves in doubt which game the letter is for."""
    addressed = choose_game.addressed_game(transaction, envelope)
    if addressed is None or person is None or any(choose_game.named_game(transaction, item) for item in items):
        return ()
    text = new_text(envelope)
    if not text:
        return ()
    named = [game for game in transaction.games_of(person) if whole_words(game.name).search(text)]
    if not named or addressed in named:
        return ()
    # "Vienna" is no game's name in a subject such as "A Vienna-Galicia".
    rivals = [game for game in named if not (addressed.variant.board.find(game.name) and is_instruction(text))]
    needs_game = any(item.spec.when is not None for item in script.commands_in(items))
    if needs_game or any(is_instruction(line) for line in script.lines_in(items)):
        return tuple(game.name for game in rivals)
    return ()


def ask_which_game(request: Request, reply: Reply, items: Sequence[Item], rivals: Sequence[str]) -> None:
    """Offer to obey the whole letter for the game of its address, or for one that its subject names."""
    addressed = request.require_game().name
    options = tuple(ItemsOption(f"the game {name}", tuple(items), name) for name in (addressed, *rivals))
    message = (
        f"Your letter came to the address for {addressed}, but its subject names {' and '.join(rivals)}. "
        "Nothing in it has been done yet."
    )
    offering.make_offer(request, reply, Terms(options, message=message))
