"""Letters that the judge fails on. Each is kept for the host to try again, and those concerned are told."""

import logging
import traceback
from contextlib import suppress
from datetime import datetime

from mailgm.club import outbox
from mailgm.club.commands import authenticate
from mailgm.club.context import Services, Transaction
from mailgm.club.outbox import Draft
from mailgm.post.reading import read_heading
from mailgm.store.database import is_temporary
from mailgm.store.mail import Letter, LetterState, MailKind
from mailgm.store.people import Person

log = logging.getLogger(__name__)

_SUBJECT_FOR_GMS = "A letter was set aside"
_FOR_THE_SENDER = (
    "Nothing in your letter has been done yet, because of a fault in the judge. The letter is kept, "
    "the GM has been told, and you won't miss a move because of it."
)


def set_aside(services: Services, now: datetime, letter_id: int, signed: bool, error: Exception) -> None:
    """Take a letter out of the queue after this error, whose own transaction has been rolled back."""
    # An exception's own text may quote the letter, so only its type and its place are recorded.
    frames = traceback.extract_tb(error.__traceback__)
    why = f"{type(error).__name__} in {frames[-1].name}, line {frames[-1].lineno}"
    log.error("Letter %d is set aside: %s\n%s", letter_id, why, "".join(traceback.format_list(frames)))
    try:
        with services.transaction(now, alone=True) as transaction:
            letter = _mark(transaction, letter_id, why)
            if letter:
                _tell_gms_and_sender(transaction, letter, signed)
    except Exception as second_error:
        if is_temporary(second_error):
            raise
        # The same fault can lie in the way of finding the sender's games, so this try does as little as it can.
        with services.transaction(now, alone=True) as transaction:
            letter = _mark(transaction, letter_id, why)
            if letter:
                _tell_editors(transaction, letter)


def _mark(transaction: Transaction, letter_id: int, why: str) -> Letter | None:
    """Mark the letter as set aside and return it, unless another process has dealt with it."""
    letter = transaction.session.get_one(Letter, letter_id)
    if letter.state is not LetterState.WAITING:
        return None
    letter.state = LetterState.SET_ASIDE
    letter.why = why
    return letter


def _tell_gms_and_sender(transaction: Transaction, letter: Letter, signed: bool) -> None:
    heading = read_heading(letter.raw)
    letter.sender = heading.sender
    person = transaction.known(heading.sender) if heading.sender else None
    _tell_gms(transaction, letter, person)
    if person is None or heading.automatic:
        return
    envelope = authenticate.open_envelope(transaction, letter, heading, person.address, signed)
    if authenticate.prove(transaction, envelope, person):
        draft = Draft(MailKind.RECEIPT, "Your letter was set aside", _FOR_THE_SENDER, thread=envelope.thread)
        outbox.send(transaction, person, draft)


def _tell_gms(transaction: Transaction, letter: Letter, sender: Person | None) -> None:
    """Tell the GMs of the games that the sender plays in, or if there are none, the zine's."""
    games = []
    if sender:
        games = [game for game in transaction.games_of(sender) if game.in_play and game.seat_of(sender)]
    gms: list[Person] = []
    for game in games:
        gms.extend(transaction.referees(game))
    text = _what_happened(letter)
    if games:
        names = ", ".join(game.name for game in games)
        text += f" No deadline will run in {names} until then, unless you say PROCESS."
    outbox.notify(transaction, gms or transaction.editors(), None, _SUBJECT_FOR_GMS, text)


def _tell_editors(transaction: Transaction, letter: Letter) -> None:
    with suppress(Exception):
        letter.sender = read_heading(letter.raw).sender
    outbox.notify(transaction, transaction.editors(), None, _SUBJECT_FOR_GMS, _what_happened(letter))


def _what_happened(letter: Letter) -> str:
    return (
        f"The judge failed on letter {letter.id}, from {letter.sender or 'an unknown sender'}: {letter.why}. "
        f"The letter is kept, and the host can try it again with `mailgm letters retry {letter.id}`."
    )
