"""Handling the stored letters, one at a time and in order of arrival."""

import logging
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime

from sqlalchemy import exists, select

from mailgm.club import outbox
from mailgm.club.commands import authenticate
from mailgm.club.context import Services, Transaction
from mailgm.club.letters import handle, unsubscribe
from mailgm.club.outbox import Draft, bounces, keys
from mailgm.post.reading import Heading, read_bounce, read_heading
from mailgm.store.database import will_pass
from mailgm.store.mail import Kind, Letter, LetterState

log = logging.getLogger(__name__)

_WAITING = Letter.state == LetterState.WAITING
_NEXT = select(Letter).where(_WAITING).order_by(Letter.arrived, Letter.id).limit(1)


def handle_waiting(services: Services, clock: Callable[[], datetime]) -> Iterator[None]:
    """Handle the letters, oldest first, yielding after each. Trouble that will pass leaves one waiting, and raises."""
    more = True
    while more:
        with services.database.reading() as session:
            letter = session.scalar(_NEXT)
        if letter is None:
            return
        more = _handle_one(services, clock(), letter)
        yield


def _handle_one(services: Services, now: datetime, letter: Letter) -> bool:
    """Returns whether another letter may be waiting."""
    letter_id, signed = letter.id, False
    try:
        heading = read_heading(letter.raw)
        signed = authenticate.is_signed(services, letter, heading)
        with services.transaction(now, alone=True) as transaction:
            is_own = Letter.id == letter_id
            survey = select(
                exists().where(is_own, _WAITING).label("still_waiting"),
                exists().where(~is_own, _WAITING).label("others_waiting"),
                exists().where(~is_own, Letter.fingerprint == heading.fingerprint).label("is_copy"),
            )
            found = transaction.session.execute(survey).one()
            if found.still_waiting:  # Or else another process has got there first.
                transaction.session.add(letter)
                _handle(transaction, letter, heading, signed, found.is_copy)
            return bool(found.others_waiting)
    except Exception as error:
        if will_pass(error):
            raise
        _give_up(services, now, letter_id, signed, error)
    return True


def _give_up(services: Services, now: datetime, letter_id: int, signed: bool, error: Exception) -> None:
    """An exception's own text may quote the letter, so only its type and its place are logged."""
    frames = traceback.extract_tb(error.__traceback__)
    why = f"{type(error).__name__} in {frames[-1].name}, line {frames[-1].lineno}"
    log.error("Letter %d is set aside: %s\n%s", letter_id, why, "".join(traceback.format_list(frames)))

    def if_still_waiting(work: Callable[[Transaction, Letter], None]) -> None:
        with services.transaction(now, alone=True) as transaction:
            if (letter := transaction.session.get_one(Letter, letter_id)).state is LetterState.WAITING:
                work(transaction, letter)

    try:
        if_still_waiting(lambda transaction, letter: _set_aside(transaction, letter, signed, why))
    except Exception as second:  # The same fault can lie in the way of finding the sender's games.
        if will_pass(second):
            raise
        if_still_waiting(lambda transaction, letter: _set_aside_unanswered(transaction, letter, why))


def _handle(transaction: Transaction, letter: Letter, heading: Heading, signed: bool, is_copy: bool) -> None:
    why = "it is a second copy" if is_copy else _not_to_answer(transaction, heading)
    envelope = (
        authenticate.open_envelope(transaction, letter, heading, heading.sender, signed) if heading.sender else None
    )
    if envelope and unsubscribe.unsubscribes(
        transaction, envelope
    ):  # A mail program's own request may well be marked automatic.
        letter.why = "it unsubscribes"
    elif envelope and not why:
        handle.answer(transaction, envelope)
    else:
        letter.state, letter.why = LetterState.IGNORED, why or "it has no one sender"
        if heading.is_bounce and not is_copy:
            bounces.record_bounce(transaction, read_bounce(letter.raw))
    if is_copy:  # The first copy has the text, from which any password has been struck.
        letter.raw = re.split(rb"\r?\n\r?\n", letter.raw, maxsplit=1)[0]
    # The letter is marked last, so that its row is written once.
    letter.sender, letter.fingerprint = heading.sender, heading.fingerprint
    if letter.state is LetterState.WAITING:
        letter.state = LetterState.HANDLED
    log.info("Letter %d is %s%s", letter.id, letter.state, f": {letter.why}" if letter.why else "")


def _not_to_answer(transaction: Transaction, heading: Heading) -> str | None:
    if heading.is_bounce:
        return "it is a bounce"
    if heading.sender and keys.read_label(transaction.config.judge.address, heading.sender):
        return "it is from the judge"
    return heading.automatic


def _set_aside_unanswered(transaction: Transaction, letter: Letter, why: str) -> None:
    letter.state, letter.why = LetterState.SET_ASIDE, why
    with suppress(Exception):
        letter.sender = read_heading(letter.raw).sender
    outbox.notify(transaction, transaction.editors(), None, "A letter was set aside", _account_of(letter))


def _account_of(letter: Letter) -> str:
    return (
        f"The judge failed on letter {letter.id}, from {letter.sender or 'an unknown sender'}: {letter.why}. "
        f"The letter is kept, and the host can try it again with `mailgm letters retry {letter.id}`."
    )


def _set_aside(transaction: Transaction, letter: Letter, signed: bool, why: str) -> None:
    heading = read_heading(letter.raw)
    letter.state, letter.sender, letter.why = LetterState.SET_ASIDE, heading.sender, why
    person = transaction.known(heading.sender) if heading.sender else None
    games = [game for game in transaction.games_of(person) if game.in_play and game.seat_of(person)] if person else []
    waiting = f" No deadline will run in {', '.join(game.name for game in games)} until then, unless you say PROCESS."
    outbox.notify(
        transaction,
        [gm for game in games for gm in transaction.referees(game)] or transaction.editors(),
        None,
        "A letter was set aside",
        _account_of(letter) + (waiting if games else ""),
    )
    if person and not heading.automatic:
        envelope = authenticate.open_envelope(transaction, letter, heading, person.address, signed)
        if authenticate.prove(transaction, envelope, person, ()):
            text = (
                "Nothing in your letter has been done yet, because of a fault in the judge. The letter is kept, "
                "the GM has been told, and you won't miss a move because of it."
            )
            draft = Draft(Kind.RECEIPT, "Your letter was set aside", text, thread=envelope.thread)
            outbox.send(transaction, person, draft)
