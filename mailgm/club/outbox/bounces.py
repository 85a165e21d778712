"""Mail of ours that came back, and whose fault that is.

A bounce is about the judge's own account if it says so, or if most of the mail sent at that time has bounced too. Its
mail then never really left, so it is queued again and sending pauses. Any other bounce counts against the recipient.

Anyone can forge a bounce. So one counts only if it returns a mail that the judge sent, and mail that keeps coming back
while other people's doesn't is put down to its recipient, whatever the bounces say.
"""

import logging
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, select

from mailgm.club.context import Transaction
from mailgm.club.outbox import blame, notices, pause
from mailgm.club.outbox.write import tell_gm
from mailgm.post.reading import Bounce, BounceReason
from mailgm.store.games import Game, Seat
from mailgm.store.mail import MailState, Outgoing, PauseCause

log = logging.getLogger(__name__)

SUSPENDED_AFTER = 3
"""A reader gets no more issues after this many bounces, until they write again."""

_DAY = timedelta(days=1)
_SAME_BATCH = timedelta(hours=1)
_TIME_TO_BOUNCE = timedelta(minutes=10)
"""A mail that has been out for this long without a bounce is taken to have got past the judge's own provider."""
_RETURNS_BELIEVED = 2
_MANY_RECIPIENTS = 3
_MANY_BAD_ADDRESSES = 5


def record_bounce(transaction: Transaction, bounce: Bounce, reason: BounceReason) -> None:
    """Queue again the mail that a bounce returns if the fault is the judge's, or else count it against its recipient.

    Where the bounce names no Message-ID of ours, the last mail to each failed address is taken to be the one.
    """
    # A notice about the account may name no failed address. One that names a delayed address is only a warning.
    is_account_notice = reason.names_sender and not bounce.recipients
    if not (bounce.permanent or is_account_notice):
        return
    our_ending = f"@{transaction.config.judge.domain}>"
    our_ids = [message_id for message_id in bounce.message_ids if message_id.endswith(our_ending)]
    if our_ids:
        conditions = [Outgoing.message_id.in_(our_ids)]
    else:
        conditions = [Outgoing.recipient.in_([recipient]) for recipient in bounce.recipients]
    for condition in conditions:
        sent = select(Outgoing).where(Outgoing.state == MailState.SENT, condition)
        mail = transaction.session.scalar(sent.order_by(Outgoing.id.desc()).limit(1))
        if mail:
            _judge_bounce(transaction, mail, reason, is_named=bool(our_ids))


def _judge_bounce(transaction: Transaction, mail: Outgoing, reason: BounceReason, is_named: bool) -> None:
    """Deal with one returned mail. `is_named` means that the bounce gave its Message-ID, which can't be guessed."""
    if mail.sent is None:
        return
    may_be_ours = mail.returns < _RETURNS_BELIEVED or (is_named and not _others_get_through(transaction, mail))
    if not is_named:
        may_be_ours = may_be_ours and transaction.now - mail.sent < _DAY
    mail.trouble = reason.words
    if may_be_ours:
        if reason.names_sender or (mail.returns and not reason.names_recipient):
            _queue_again(transaction, mail)
            return
        bounced_with_it = _many_bounced_with(transaction, mail, mail.sent, reason)
        if bounced_with_it is not None:
            for other in bounced_with_it:
                _uncount(transaction, other)
                _queue_again(transaction, other)
            _queue_again(transaction, mail)
            return
    mail.state = MailState.BOUNCED
    mail.recipient_at_fault = True
    count_undelivered(transaction, mail)


def _many_bounced_with(
    transaction: Transaction, mail: Outgoing, sent: datetime, reason: BounceReason
) -> list[Outgoing] | None:
    """Return the other bounced mails of this one's time, or None if they may be their recipients' fault.

    Answers to unproved letters are left out, since spam comes from addresses that bounce.
    """
    if mail.to_stranger:
        return None
    same_time = Outgoing.sent.between(sent - _SAME_BATCH, sent + _SAME_BATCH) & ~Outgoing.to_stranger
    # A mail that has been found to be its recipient's fault even after being sent again is settled.
    bounced = select(Outgoing).where(same_time, Outgoing.state == MailState.BOUNCED, Outgoing.returns == 0)
    others = list(transaction.session.scalars(bounced))
    queued_again = (Outgoing.state == MailState.QUEUED) & (Outgoing.returns > 0) & ~Outgoing.to_stranger
    failed = {mail.recipient} | {other.recipient for other in others} | _recipients(transaction, queued_again)
    many = _MANY_BAD_ADDRESSES if reason.names_recipient else _MANY_RECIPIENTS
    if len(failed) < many:
        return None
    # What left before the first of them may have left before the trouble began.
    first_sent = min(each.sent or sent for each in (mail, *others))
    stayed_out = (Outgoing.state == MailState.SENT) & (Outgoing.sent >= first_sent)
    passed = _recipients(transaction, same_time, stayed_out) - failed
    if len(passed) >= len(failed):
        return None
    return others


def _others_get_through(transaction: Transaction, mail: Outgoing) -> bool:
    """Say whether other people's mail has been getting through since this one first came back."""
    now = transaction.now
    since = mail.first_returned or now
    failed = {mail.recipient} | _recipients(transaction, Outgoing.returns > 0, Outgoing.tried > now - _DAY)
    stayed_out = (Outgoing.state == MailState.SENT) & Outgoing.sent.between(since, now - _TIME_TO_BOUNCE)
    comparable = blame.is_fair_comparison(transaction.config, mail.recipient)
    if len(_recipients(transaction, stayed_out, comparable) - failed) >= len(failed):
        return True
    # In a quiet game the only other mail may be the GM's. That shows less, so it takes a day to count.
    if len(failed) > blame.FEW or now - since < _DAY:
        return False
    return bool(_recipients(transaction, stayed_out) - failed)


def _recipients(transaction: Transaction, *conditions: ColumnElement[bool]) -> set[str]:
    return set(transaction.session.scalars(select(Outgoing.recipient).where(*conditions).distinct()))


def _queue_again(transaction: Transaction, mail: Outgoing) -> None:
    """Put the mail back as one that has never left, and pause sending."""
    mail.state = MailState.QUEUED
    mail.sent = None
    mail.next_try = None
    mail.tries = 0
    mail.recipient_at_fault = False
    mail.returns += 1
    mail.first_returned = mail.first_returned or transaction.now
    why = f"Mail has bounced because of the judge's own account: {mail.trouble}"
    until = pause.begin(transaction.session, PauseCause.BOUNCE, why, transaction.now)
    log.warning("Mail %d bounced by a fault of the judge's. Sending is paused until %s", mail.id, until)


def _uncount(transaction: Transaction, mail: Outgoing) -> None:
    person = transaction.known(mail.recipient)
    if person and person.bounces:
        person.bounces -= 1


def count_undelivered(transaction: Transaction, mail: Outgoing) -> None:
    """Count a bounced or refused mail against its recipient. The GM hears of a player's first one in each turn."""
    person = transaction.known(mail.recipient)
    if person is None or mail.to_stranger:
        return
    person.bounces += 1
    if mail.game_id:
        games = [transaction.game(mail.game_id)]
    else:
        games = [game for game in transaction.games_of(person) if game.in_play]
    for game in games:
        seat = game.seat_of(person) or game.shadowed_by(person)
        if seat and notices.record(game, notices.bounce(seat.power)):
            _warn_gm(transaction, game, seat, mail)


def _warn_gm(transaction: Transaction, game: Game, seat: Seat, mail: Outgoing) -> None:
    why = f"\n\nThe server said: {mail.trouble}" if mail.trouble else ""
    text = (
        f"Mail to {mail.recipient}, who plays {game.power_name(seat.power)}, has bounced. "
        f"They may not have seen this: {mail.subject}{why}\n\n"
        "If you know a better address, SEAT gives the seat to it. EXTEND gives everyone more time."
    )
    tell_gm(transaction, game, "a player's mail has bounced", text)
