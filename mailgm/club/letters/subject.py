"""A letter's subject as one more of its lines.

It may hold orders, a command or words for a person, or name another game than the address does. What it asks for is
only offered, because a mail program copies a subject into every later letter of the thread.
"""

import re
from collections.abc import Callable, Sequence

from sqlalchemy import select

from mailgm.club.commands import choose_game, instructions, offering, own_words, script
from mailgm.club.commands.answered import REPLY_MARK
from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.script import CommandItem, Item
from mailgm.club.context import Transaction
from mailgm.club.letters import relay
from mailgm.language.commands import read_command
from mailgm.language.passwords import STRUCK
from mailgm.language.phases import whole_words
from mailgm.language.subject_labels import is_label
from mailgm.store.games import Game
from mailgm.store.mail import Outgoing
from mailgm.store.offers import ItemsOption, Terms
from mailgm.store.people import Person

_REPLY_MARKS = re.compile(f"^{REPLY_MARK}+")
_LONGEST_SUBJECT = 500
_LINES_COMPARED = 50
_SUBJECTS_COMPARED = 100

NOT_PASSED_ON = "Your words in the subject were not passed on. If they matter, send them as the text of a reply."


def new_text(envelope: Envelope) -> str:
    """Return the part of the subject that wasn't copied from the judge's mail that the letter answers."""
    answered = envelope.answered.mail
    if answered is None:
        return envelope.heading.subject
    return _without_copy(envelope.heading.subject, answered.subject)


def _without_copy(subject: str, ours: str) -> str:
    copy = whole_words(ours).search(subject)
    if copy:
        before = _REPLY_MARKS.sub("", subject[: copy.start()])
        return f"{before} {subject[copy.end() :]}".strip(" -:,;")
    # A mail program may have cut our subject short, and a game's name at its head may pass for a reply mark.
    unmarked = _REPLY_MARKS.sub("", subject)
    if unmarked != subject and re.search(rf"(?<!\w){re.escape(unmarked)}", ours):
        return ""
    return subject


def looks_like_reply(subject: str) -> bool:
    """Say whether a subject has a reply mark and then a game's name with its colon, as "Re: vienna: results" has."""
    return bool(_REPLY_MARKS.match(subject) and re.search(r"[:：].*\w: ", subject))


def message(transaction: Transaction, envelope: Envelope, game: Game | None, items: Sequence[Item]) -> str:
    """Return what the subject newly says, with passwords and keys struck out. A mere label says nothing."""
    text = new_text(envelope)[:_LONGEST_SUBJECT]
    if text == envelope.heading.subject:
        text = _without_earlier_copy(transaction, envelope.sender, text)
    if not text:
        return ""
    lines = [*(item.command.line for item in script.commands_in(items)), *script.lines_in(items)]
    lines = [line[:_LONGEST_SUBJECT] for line in lines[:_LINES_COMPARED]]
    text = relay.without_secrets([text])
    if any(whole_words(text).search(line) for line in lines):
        return ""
    person = transaction.known(envelope.sender)
    known = [transaction.config.judge.title, envelope.heading.name, *lines]
    if game:
        known.append(game.label)
    if person:
        known.append(person.name or "")
        known += [each.label for each in transaction.games_of(person)]
    if is_label(text, instructions.likely_variants(transaction, person, game), known):
        return ""
    return text


def _without_earlier_copy(transaction: Transaction, sender: str, subject: str) -> str:
    """Take out the subject of any recent mail to the sender, since a thread may keep that of its first mail."""
    if not _REPLY_MARKS.match(subject):
        return subject
    latest = select(Outgoing.subject).where(Outgoing.recipient == sender).order_by(Outgoing.id.desc())
    subjects = transaction.session.scalars(latest.limit(_SUBJECTS_COMPARED))
    shortest = min((_without_copy(subject, ours) for ours in subjects), key=len, default=subject)
    if shortest == subject and looks_like_reply(subject):
        return ""
    return shortest


def commands(transaction: Transaction, sender: str, game: Game | None, text: str) -> list[CommandItem]:
    """Read what a subject says as commands that are to be offered. The list is empty if it says anything else."""
    if STRUCK in text:
        return []
    passages = own_words.reword_subject(transaction, sender, game, text)
    found = filter(None, (read_command(passage.line) for passage in passages))
    return [CommandItem(command, offered=True) for command in found]


def possible_orders(envelope: Envelope, game: Game | None) -> str:
    """Return what the subject has that might be orders: its new text, without the game's name or a secret."""
    text = new_text(envelope)
    if game is None or not text or read_command(text):
        return ""
    text = relay.without_secrets([text]).replace(STRUCK, "")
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
