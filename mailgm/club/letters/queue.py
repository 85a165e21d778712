"""Handling the stored letters, one at a time and in order of arrival."""

import logging
import re
from collections.abc import Callable, Iterator
from datetime import datetime

from sqlalchemy import select

from mailgm.club.commands import authenticate
from mailgm.club.context import Services, Transaction
from mailgm.club.letters import handle, unsubscribe
from mailgm.club.letters.set_aside import set_aside
from mailgm.club.outbox import bounces, keys
from mailgm.post.reading import Heading, read_bounce, read_bounce_reason, read_heading
from mailgm.store.database import is_temporary
from mailgm.store.mail import Letter, LetterState

log = logging.getLogger(__name__)


def handle_waiting(services: Services, clock: Callable[[], datetime]) -> Iterator[None]:
    """Handle the waiting letters, oldest first, and yield after each.

    Trouble that will pass, such as a full disk, is raised and leaves the letter waiting. Any other sets it aside.
    """
    waiting = select(Letter).where(Letter.state == LetterState.WAITING)
    oldest = waiting.order_by(Letter.arrived, Letter.id).limit(1)
    while True:
        with services.database.reading() as session:
            letter = session.scalar(oldest)
        if letter is None:
            return
        _handle_one(services, clock(), letter)
        yield


def _handle_one(services: Services, now: datetime, unlocked_copy: Letter) -> None:
    signed = False
    try:
        # These may be slow, and the second may ask the DNS, so they are done before the write lock is taken.
        heading = read_heading(unlocked_copy.raw)
        signed = authenticate.is_signed(services, unlocked_copy, heading)
        with services.transaction(now, alone=True) as transaction:
            letter = transaction.session.get(Letter, unlocked_copy.id)
            # Another process may have got to it in the meantime.
            if letter and letter.state is LetterState.WAITING:
                _handle(transaction, letter, heading, signed)
    except Exception as error:
        if is_temporary(error):
            raise
        set_aside(services, now, unlocked_copy.id, signed, error)


def _handle(transaction: Transaction, letter: Letter, heading: Heading, signed: bool) -> None:
    if _is_second_copy(transaction, letter, heading):
        _ignore(letter, "it is a second copy")
        # Only its headers are kept. The first copy has the text, from which any password has been struck.
        letter.raw = re.split(rb"\r?\n\r?\n", letter.raw, maxsplit=1)[0]
    else:
        _answer_or_ignore(transaction, letter, heading, signed)
    letter.sender = heading.sender
    letter.fingerprint = heading.fingerprint
    if letter.state is LetterState.WAITING:
        letter.state = LetterState.HANDLED
    why = f": {letter.why}" if letter.why else ""
    log.info("Letter %d is %s%s", letter.id, letter.state, why)


def _is_second_copy(transaction: Transaction, letter: Letter, heading: Heading) -> bool:
    copies = select(Letter.id).where(Letter.fingerprint == heading.fingerprint, Letter.id != letter.id)
    return transaction.session.scalar(copies.limit(1)) is not None


def _answer_or_ignore(transaction: Transaction, letter: Letter, heading: Heading, signed: bool) -> None:
    if heading.is_bounce:
        _ignore(letter, "it is a bounce")
        bounces.record_bounce(transaction, read_bounce(letter.raw), read_bounce_reason(letter.raw))
        return
    if not heading.sender:
        _ignore(letter, heading.automatic or "it has no one sender")
        return
    envelope = authenticate.open_envelope(transaction, letter, heading, heading.sender, signed)
    # This comes before the test for automatic mail, since a mail program's own request may well be marked so.
    leaver = unsubscribe.who_is_leaving(transaction, envelope)
    if leaver:
        unsubscribe.unsubscribe(transaction, envelope, leaver)
        letter.why = "it unsubscribes"
    elif keys.read_label(transaction.config.judge.address, heading.sender):
        _ignore(letter, "it is from the judge")
    elif heading.automatic:
        _ignore(letter, heading.automatic)
    else:
        handle.answer(transaction, envelope)


def _ignore(letter: Letter, why: str) -> None:
    letter.state = LetterState.IGNORED
    letter.why = why
