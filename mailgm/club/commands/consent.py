"""Asking a game's guest GM to agree to what its playing GM may not do alone."""

from mailgm.club import outbox
from mailgm.club.commands.request import IntendedPhase, Request
from mailgm.club.commands.script import CommandItem
from mailgm.club.outbox import Draft
from mailgm.language.commands import read_command
from mailgm.store.mail import MailKind
from mailgm.store.offers import ItemsOption, Offer, Terms, Voice


def ask_guest(request: Request, line: str, what: str) -> None:
    """Offer the guest GM a command, which his YES then gives in his own name. `what` says what it would do."""
    transaction = request.transaction
    game = request.require_game()
    command = read_command(line)
    assert command is not None and game.guest is not None
    terms = Terms((ItemsOption(line, (CommandItem(command),)),), intended_phase=IntendedPhase("", (game.id, game.turn)))
    offer = Offer(
        person=game.guest,
        letter_id=request.letter_id,
        arrived=request.arrived,
        game_id=game.id,
        turn=game.turn,
        voice=Voice.OWN,
        terms=terms,
    )
    transaction.session.add(offer)
    transaction.session.flush()
    text = (
        f"The GM who has played in {game.label} asks to {what}. That needs your consent, as its guest GM.\n\n"
        f"Reply YES to give the command {line}. If you don't agree, do nothing."
    )
    draft = Draft(MailKind.NOTICE, f"{game.label}: your consent is asked", text, game)
    outbox.send(transaction, game.guest, draft).offers = (offer.id,)
