"""Handling the stored letters, each exactly once.

On SQLite they are handled one at a time, in order of arrival. On PostgreSQL several processes can work side by side,
and a letter waits only for earlier ones within its `reach`: those from its sender, or for one of its games. That order
follows from which letters are still waiting, so it holds even if a process dies in the middle of one.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from sqlalchemy import bindparam, select
from sqlalchemy.exc import IntegrityError

from mailgm import budget
from mailgm.club.commands import authenticate
from mailgm.club.context import Services, Transaction
from mailgm.club.letters import handle, unsubscribe
from mailgm.club.letters.reach import MustBeAloneError, Reach, reach_of
from mailgm.club.letters.set_aside import set_aside
from mailgm.club.outbox import bounces, keys
from mailgm.club.zine import bans
from mailgm.post.reading import Heading, read_bounce, read_bounce_reason, read_heading
from mailgm.store.database import is_temporary
from mailgm.store.mail import Letter, LetterState

_LETTERS_LOOKED_AT = 20
"""How far down the queue a process looks for a letter that it can handle beside those that others are handling."""

_Reaches = dict[int, Reach | None]

_IS_WAITING = Letter.state == LetterState.WAITING
_OLDEST = select(Letter).where(_IS_WAITING).order_by(Letter.arrived, Letter.id).limit(1)
_STILL_WAITING = select(Letter).where(Letter.id == bindparam("letter"), _IS_WAITING)
_COPIES = select(Letter.id).where(Letter.fingerprint == bindparam("fingerprint"), Letter.id != bindparam("own"))
_FIRST_IN_LINE = select(Letter.id).where(_IS_WAITING).order_by(Letter.arrived, Letter.id).limit(_LETTERS_LOOKED_AT)


def handle_waiting(services: Services, clock: Callable[[], datetime]) -> Iterator[None]:
    """Handle the waiting letters until there are none, and yield after each.

    Trouble that will pass, such as a full disk, is raised and leaves the letter waiting. Any other sets it aside.
    """
    if services.database.has_one_writer:
        while _handle_oldest(services, clock):
            yield
    else:
        reaches: _Reaches = {}
        while _handle_first_free(services, clock, reaches):
            yield


def _handle_oldest(services: Services, clock: Callable[[], datetime]) -> bool:
    """Handle the oldest waiting letter. Return False if there is none."""
    with services.database.reading() as session:
        letter = session.scalar(_OLDEST)
    if letter is None:
        return False
    _handle_one(services, clock(), letter, None)
    return True


def _handle_first_free(services: Services, clock: Callable[[], datetime], reaches: _Reaches) -> bool:
    """Handle the first letter that no other process has, and that needn't wait for an earlier one.

    If there is no such letter, wait for the oldest to be done. Return False if no letter is waiting.
    """
    with services.database.reading() as session:
        in_line = session.scalars(_FIRST_IN_LINE).all()
    if not in_line:
        return False
    for finished in set(reaches).difference(in_line):
        del reaches[finished]
    for letter_id in _free_letters(services, in_line, reaches):
        if _claim_and_handle(services, clock, letter_id, reaches[letter_id], wait=False):
            return True
    oldest = in_line[0]
    _claim_and_handle(services, clock, oldest, reaches[oldest], wait=True)
    return True


def _free_letters(services: Services, in_line: Sequence[int], reaches: _Reaches) -> Iterator[int]:
    """Yield the letters that share no sender and no game with any before them in the line."""
    earlier: list[Reach] = []
    for letter_id in in_line:
        if letter_id not in reaches:
            reaches[letter_id] = _read_reach(services, letter_id)
        reach = reaches[letter_id]
        if reach is None:
            # A letter that may touch anything waits for all before it, and all after it wait for it.
            if not earlier:
                yield letter_id
            return
        if not any(reach.overlaps(other) for other in earlier):
            yield letter_id
        earlier.append(reach)


def _read_reach(services: Services, letter_id: int) -> Reach | None:
    try:
        with services.database.reading() as session:
            return reach_of(session, session.get_one(Letter, letter_id), services.config.limits)
    except Exception as error:
        if is_temporary(error):
            raise
        return None  # Whatever is wrong with the letter will be met again when it is handled, and reported then.


def _claim_and_handle(
    services: Services, clock: Callable[[], datetime], letter_id: int, reach: Reach | None, wait: bool
) -> bool:
    """Handle a letter if it is still waiting. Return False if another process has it and we aren't to wait."""
    with services.database.reading() as session:
        if not services.database.claim(session, f"letter {letter_id}", wait):
            return False
        letter = session.scalar(_STILL_WAITING, {"letter": letter_id})
        if letter:
            _handle_one(services, clock(), letter, reach)
    return True


def _handle_one(services: Services, now: datetime, unlocked_copy: Letter, reach: Reach | None) -> None:
    signed = False
    try:
        # These may be slow, and the second may ask the DNS, so they are done before any game is locked.
        heading = read_heading(unlocked_copy.raw)
        signed = authenticate.is_signed(services, unlocked_copy, heading)
        if reach and _handle_beside_others(services, now, unlocked_copy.id, heading, signed, reach):
            return
        with services.transaction(now, alone=True, reads_first=True) as transaction:
            _handle(transaction, unlocked_copy.id, heading, signed)
    except Exception as error:
        if is_temporary(error):
            raise
        set_aside(services, now, unlocked_copy.id, signed, error)


def _handle_beside_others(
    services: Services, now: datetime, letter_id: int, heading: Heading, signed: bool, reach: Reach
) -> bool:
    """Handle a letter with only its own games locked. Return False, with nothing done, if it must be handled alone."""
    try:
        with services.transaction(now) as transaction:
            transaction.lock_games(reach.games)
            _handle(transaction, letter_id, heading, signed)
    except (MustBeAloneError, IntegrityError):  # The second is when another process has just added the same row.
        return False
    return True


def _handle(transaction: Transaction, letter_id: int, heading: Heading, signed: bool) -> None:
    letter = transaction.session.scalar(_STILL_WAITING, {"letter": letter_id})
    if letter is None:
        return  # Another process has got to it in the meantime.
    if _is_second_copy(transaction, letter, heading):
        _ignore(letter, "it is a second copy")
        # Only its headers are kept. The first copy has the text, from which any password has been struck.
        letter.raw = re.split(rb"\r?\n\r?\n", letter.raw, maxsplit=1)[0]
    else:
        with budget.of(transaction.config.limits.work_steps):
            _answer_or_ignore(transaction, letter, heading, signed)
    letter.sender = heading.sender
    letter.fingerprint = heading.fingerprint
    if letter.state is LetterState.WAITING:
        letter.state = LetterState.HANDLED
    why = f": {letter.why}" if letter.why else ""
    transaction.log_heading = f"Letter {letter.id} is {letter.state}{why}"


def _is_second_copy(transaction: Transaction, letter: Letter, heading: Heading) -> bool:
    return transaction.session.scalar(_COPIES, {"fingerprint": heading.fingerprint, "own": letter.id}) is not None


def _answer_or_ignore(transaction: Transaction, letter: Letter, heading: Heading, signed: bool) -> None:
    if heading.is_bounce:
        bounce = read_bounce(letter.raw)
        reason = read_bounce_reason(letter.raw)
        _ignore(letter, "it is a bounce")
        # This takes SQLite's write lock, so that the outbox can't change the rows that are about to be read.
        transaction.session.flush()
        bounces.record_bounce(transaction, bounce, reason)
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
    elif bans.ignores_letters_from(transaction, heading.sender):
        _ignore(letter, "its sender is banned")
    elif heading.automatic:
        _ignore(letter, heading.automatic)
    else:
        handle.answer(transaction, envelope)


def _ignore(letter: Letter, why: str) -> None:
    letter.state = LetterState.IGNORED
    letter.why = why
