"""The rule that decides how long a phase waits once it is due.

A player is marked NMR only if the judge could hear them and they could hear the judge.

- They could hear the judge if its mail to them really left, and left them time to answer. Until then the phase waits.
  Mail that failed by the recipient's own fault counts as heard, so that a dead address can't stall a game.
- The judge could hear them if it has handled every letter that came, and if letters that an outage turned away have had
  time to be sent again.

Nothing is changed here. `due` acts on the answers, and `lateness` takes orders for as long as the phase waits.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import defer

from mailgm.club.context import Transaction
from mailgm.club.games import deadlines
from mailgm.club.outbox import is_held_up_by_us, notices, pause
from mailgm.club.turns import listening
from mailgm.store.games import Game, Seat
from mailgm.store.mail import Letter, LetterState, MailKind, Outgoing

_PROMPT = timedelta(minutes=5)
"""An answer that leaves within this time has not been delayed."""
_TIME_TO_ANSWER = timedelta(hours=12)
_REMINDER_MISSED_AFTER = timedelta(hours=1)
"""A judge that is ticked by the hour may first look at a game this long after its deadline."""


@dataclass(frozen=True)
class Wait:
    """How long a phase must wait."""

    until: datetime | None
    """None while it waits for a fault to be mended."""
    fault: str = ""
    """The fault of ours that is the cause, worded to follow "it waits because". Ordinary grace has none."""

    def is_over(self, time: datetime) -> bool:
        """Say whether the wait has ended by this time."""
        return self.until is not None and self.until <= time


def standing_fault(transaction: Transaction, game: Game, deadline: datetime, cannot_hear: str | None) -> str | None:
    """Name a fault that keeps the deadline from being met at all, so that not even grace can begin.

    `cannot_hear` says why letters aren't reaching the judge now, if they aren't.
    """
    if cannot_hear:
        return cannot_hear
    addresses = [player.address for player in game.players]
    results = _mail_of_this_turn(transaction, game, MailKind.RESULTS, addresses)
    unsent = [mail for mail in results if is_held_up_by_us(mail)]
    if unsent:
        troubles = [mail.trouble for mail in unsent if mail.trouble]
        said = f" ({troubles[0]})" if troubles else ""
        return f"the last results have not been sent to every player{said}"
    set_aside = select(Letter.id, Letter.sender).where(
        Letter.state == LetterState.SET_ASIDE,
        Letter.arrived >= game.opened,
        Letter.sender.in_(_addresses_that_may_order(game)),
    )
    letter = transaction.session.execute(set_aside.limit(1)).first()
    if letter:
        writer = "player" if letter.sender in addresses else "standby"
        return f"a {writer}'s letter, number {letter.id}, has been set aside"
    return pause.why_deadline_waits(transaction.session, deadline, transaction.now)


def deadline_for_late_results(
    transaction: Transaction, game: Game, silent: Sequence[Seat], deadline: datetime
) -> datetime | None:
    """Return a deadline that gives the whole time again, if a silent player's results left after half of it."""
    results = _mail_of_this_turn(transaction, game, MailKind.RESULTS, _addresses(silent))
    sent = max((mail.sent for mail in results if mail.sent), default=None)
    time_allowed = deadline - (game.opened or deadline)
    if sent is None or sent <= deadline - time_allowed / 2:
        return None
    return max(sent, transaction.now).replace(microsecond=0) + time_allowed


def missed_the_reminder(transaction: Transaction, game: Game, silent: Sequence[Seat], deadline: datetime) -> bool:
    """Say whether a fault of ours kept the last reminder from reaching a silent player before the deadline."""
    times = deadlines.reminder_times(game)
    if game.lock or not times:
        return False
    if not notices.is_recorded(game, notices.reminder(times[-1])):
        was_down = transaction.now > deadline + _REMINDER_MISSED_AFTER
        return was_down or notices.is_recorded(game, notices.WAITING)
    for mail in _mail_of_this_turn(transaction, game, MailKind.REMINDER, _addresses(silent)):
        left_too_late = mail.sent is not None and mail.sent > max(deadline - _TIME_TO_ANSWER, mail.written + _PROMPT)
        if mail.written >= times[-1] and (left_too_late or is_held_up_by_us(mail)):
            return True
    return False


def length_of_grace(game: Game) -> timedelta:
    """Return how long grace lasts. There is none while orders are locked."""
    if game.lock:
        return timedelta()
    if notices.is_recorded(game, notices.MISSED_REMINDER):
        return _time_to_answer(game)
    return timedelta(seconds=game.settings.grace)


def time_owed(transaction: Transaction, game: Game, silent: Sequence[Seat], due: datetime) -> Wait:
    """Work out how long the phase must wait, when it fell due at this time and these seats have sent nothing."""
    at_deadline = after_outages(transaction, game, Wait(due))
    after_grace = after_outages(transaction, game, _grace(transaction, game, silent, due))
    waits = [at_deadline, after_grace]
    if at_deadline.until is None or after_grace.until is None:
        return _longest(waits)

    # A letter that came in time may have needed a second one: a YES, or orders in place of some that were refused.
    silent_addresses = _addresses(silent)
    for arrived, confirm in _confirms_of_held_letters(transaction, game):
        closed = after_grace.until if confirm.recipient in silent_addresses else at_deadline.until
        if arrived <= closed:
            fault = "a player's letter came in time, and the mail that asks them to confirm it was delayed"
            waits.append(_for_reply(transaction, game, confirm, arrived, due, fault))
    for receipt in _mail_of_this_turn(transaction, game, MailKind.RECEIPT, silent_addresses):
        if receipt.written <= after_grace.until and not game.lock:
            fault = "the answer to a player who has no orders on file was delayed"
            waits.append(_for_reply(transaction, game, receipt, receipt.written, after_grace.until, fault))
    return _longest(waits)


def is_after_grace(transaction: Transaction, game: Game, silent: Sequence[Seat], arrived: datetime) -> bool:
    """Say whether a letter that arrived at this time is too late even for these seats, which had sent nothing."""
    if game.deadline is None or game.turn == 1 or notices.is_recorded(game, notices.WAITING):
        return False
    if arrived <= game.deadline + length_of_grace(game):
        return False
    has_had_grace = notices.is_recorded(game, notices.GRACE)
    if not has_had_grace and missed_the_reminder(transaction, game, silent, game.deadline):
        return False
    until = time_owed(transaction, game, silent, game.deadline).until
    return until is not None and arrived > until


def _grace(transaction: Transaction, game: Game, silent: Sequence[Seat], deadline: datetime) -> Wait:
    """Count grace from when the last of the silent players' mails about it left."""
    length = length_of_grace(game)
    if not silent or not length:
        return Wait(deadline)
    if not notices.is_recorded(game, notices.GRACE):
        return Wait(None, "grace has not begun")
    # A silent player may have changed address since, so only the mail to those who have ordered is left out.
    have_ordered = _addresses([seat for seat in game.seats if seat not in silent])
    began = deadline
    for mail in _mail_of_this_turn(transaction, game, MailKind.REMINDER):
        if mail.written < deadline or mail.recipient in have_ordered:
            continue
        if is_held_up_by_us(mail) and transaction.now >= mail.written + length:
            return Wait(None, "the mail that tells a player of their grace period has not been sent")
        began = max(began, mail.sent or mail.written)
    return Wait(began + length)


def _for_reply(
    transaction: Transaction, game: Game, answer: Outgoing, asked: datetime, closed: datetime, fault: str
) -> Wait:
    """Give time to reply to an answer of ours, if it was delayed or left only after orders had closed."""
    if is_held_up_by_us(answer):
        return Wait(None, fault)
    if answer.sent is None:
        return Wait(closed)
    was_delayed = answer.sent > asked + _PROMPT
    crossed_the_close = asked <= closed < answer.sent
    if not (was_delayed or crossed_the_close):
        return Wait(closed)
    return after_outages(transaction, game, Wait(answer.sent + _time_to_answer(game), fault))


def after_outages(transaction: Transaction, game: Game, wait: Wait) -> Wait:
    """Lengthen a wait until letters that were sent before its end, and turned away, have been tried again.

    A second outage may turn them away once more, and then lengthens it further.
    """
    if wait.until is None or game.deadline_set is None:
        return wait
    until = wait.until
    fault = wait.fault
    for outage in listening.outages_since(transaction.session, transaction.config, game.deadline_set):
        if outage.began <= until < outage.retried_by and outage.ended < outage.retried_by:
            until = outage.retried_by
            span = f"from {outage.began:%Y-%m-%d %H:%M} to {outage.ended:%Y-%m-%d %H:%M} UTC"
            fault = f"letters may still be queued on their senders' servers after an outage of the judge ({span})"
    return Wait(until, fault)


def _longest(waits: Sequence[Wait]) -> Wait:
    ends: dict[datetime, Wait] = {}
    for wait in waits:
        if wait.until is None:
            return wait
        ends.setdefault(wait.until, wait)
    return ends[max(ends)]


def _time_to_answer(game: Game) -> timedelta:
    """Return the time that a player gets for a mail that we delayed: the grace period, unless that is very short."""
    least = min(_TIME_TO_ANSWER, timedelta(seconds=game.settings.schedule.every) / 4)
    return max(least, timedelta(seconds=game.settings.grace))


def _addresses(seats: Sequence[Seat]) -> list[str]:
    return [seat.player.address for seat in seats if seat.player]


def _addresses_that_may_order(game: Game) -> list[str]:
    """List the addresses of the players, and of the standbys who have been asked for shadow orders."""
    standbys = [seat.standby.address for seat in game.seats if seat.standby]
    return [*_addresses(game.seats), *standbys]


def _mail_of_this_turn(
    transaction: Transaction, game: Game, kind: MailKind, recipients: Sequence[str] | None = None
) -> Sequence[Outgoing]:
    if recipients is not None and not recipients:
        return []
    query = select(Outgoing).where(Outgoing.game_id == game.id, Outgoing.turn == game.turn, Outgoing.kind == kind)
    if recipients:
        query = query.where(Outgoing.recipient.in_(recipients))
    return transaction.session.scalars(query.order_by(Outgoing.id).options(defer(Outgoing.text))).all()


def _confirms_of_held_letters(transaction: Transaction, game: Game) -> list[tuple[datetime, Outgoing]]:
    """Return when each of the players' held letters for this turn arrived, with the mail that asks for its YES."""
    query = select(Letter.arrived, Letter.held, Outgoing).where(
        Outgoing.confirms == Letter.id,
        Outgoing.recipient.in_(_addresses_that_may_order(game)),
        Outgoing.written >= game.opened,
        Letter.state == LetterState.HELD,
    )
    rows = transaction.session.execute(query.options(defer(Outgoing.text)))
    return [(arrived, confirm) for arrived, held, confirm in rows if held and (game.name, game.turn) in held.turns]
