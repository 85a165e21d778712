"""What a newcomer is told, and what is answered with no proof of who is asking.

The From address of an unproved letter may be forged, so nothing here repeats the letter's own words.
"""

from collections.abc import Sequence

from mailgm.club.commands import first_commands, script
from mailgm.club.commands.authenticate import Envelope, Proof
from mailgm.club.commands.obey import obey
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import IntendedPhase, Request, Selection
from mailgm.club.commands.script import Item
from mailgm.club.commands.table import COMMANDS
from mailgm.club.context import Transaction
from mailgm.club.games import setup
from mailgm.reports.receipts import listing
from mailgm.store.games import Game
from mailgm.store.people import Person

_MOST_ANSWERS = 3
_MOST_OPENINGS = 10
_NOT_FOUND = "I don't know the command or the variant that you asked about. HELP ALL lists the one, and LIST the other."


def is_stranger(transaction: Transaction, address: str) -> bool:
    """Say whether the judge has never had a proved letter from this address, nor been given it by a GM."""
    return transaction.known(address) is None and address not in transaction.config.judge.gamemasters


def is_in_no_game(request: Request) -> bool:
    """Say whether the sender is an outsider, whose letter is about no game either."""
    transaction = request.transaction
    if request.selection.game or transaction.is_editor(request.person):
        return False
    return not transaction.games_of(request.person)


def introduction(transaction: Transaction) -> str:
    """Say what the judge is."""
    return (
        f"Welcome to {transaction.config.judge.title}! I am its judge, a program that runs games of Diplomacy by "
        "email. You send me your orders in plain words, and I send everyone the results, with a map."
    )


def how_to_begin(transaction: Transaction, already_said: Sequence[str] = ()) -> list[str]:
    """Say which games need players and what to reply, leaving out what has been said."""
    openings = setup.openings(transaction)
    paragraphs = []
    if not any(setup.NO_OPENINGS in said or said.startswith("Openings:") for said in already_said):
        paragraphs.append(listing("Games that need players:", openings[:_MOST_OPENINGS]) or setup.NO_OPENINGS)
    advice = first_commands.in_words(transaction)
    if advice not in already_said:
        paragraphs.append(advice)
    return paragraphs


def only_asks(items: Sequence[Item]) -> bool:
    """Say whether the letter has commands, and all of them are answered with no proof."""
    commands = script.commands_in(items)
    return bool(commands) and all(item.spec.needs_no_proof for item in commands)


def enters_a_game(items: Sequence[Item]) -> bool:
    """Say whether the letter joins a game or starts a practice game."""
    return any(item.spec.enters_a_game and not item.offered for item in script.commands_in(items))


def without_needless_yes(items: Sequence[Item]) -> Sequence[Item]:
    """Drop the "Yes!" that opens a reply which goes on to enter a game, since that is all that it agrees to."""
    if not enters_a_game(items):
        return items
    yeses = [item for item in script.commands_in(items) if item.command.name == "yes"]
    return [item for item in items if item not in yeses]


def answer_unproved(transaction: Transaction, envelope: Envelope, game: Game | None, items: Sequence[Item]) -> Reply:
    """Answer the first few commands that need no proof. They change nothing, and a stranger is not recorded."""
    request = Request(
        transaction=transaction,
        commands=COMMANDS,
        person=transaction.known(envelope.sender) or Person(address=envelope.sender),
        proof=Proof(),
        letter_id=envelope.letter.id,
        arrived=envelope.letter.arrived,
        intended_phase=IntendedPhase(),
        confirmed=False,
        turns_when_held={},
        selection=Selection(game),
    )
    reply = Reply()
    questions = [item for item in script.commands_in(items) if item.spec.needs_no_proof]
    for item in questions[:_MOST_ANSWERS]:
        obey(request, reply, item)
    # A refusal quotes its line.
    if reply.refusals:
        reply.say(_NOT_FOUND)
    return Reply(paragraphs=list(dict.fromkeys(reply.paragraphs)), enclosures=reply.enclosures)
