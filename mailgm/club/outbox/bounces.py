"""Mail of ours that came back."""

from sqlalchemy import select

from mailgm.club.context import Transaction
from mailgm.club.outbox import notices
from mailgm.club.outbox.write import tell_gm
from mailgm.post.reading import Bounce
from mailgm.store.games import Game, Seat
from mailgm.store.mail import MailState, Outgoing

SUSPENDED_AFTER = 3
"""A reader gets no more issues after this many bounces, until they write again."""


def record_bounce(transaction: Transaction, bounce: Bounce) -> None:
    """Mark the mail that a permanent bounce returns, and count it against its recipient.

    Anyone can forge a bounce, so it counts only if it returns a mail that the judge sent. Where the bounce names no
    Message-ID of ours, the last mail to the failed address is taken to be the one.
    """
    if not bounce.permanent:
        return
    our_ending = f"@{transaction.config.judge.domain}>"
    our_ids = [message_id for message_id in bounce.message_ids if message_id.endswith(our_ending)]
    sent = select(Outgoing).where(Outgoing.state == MailState.SENT)
    if our_ids:
        candidates = sent.where(Outgoing.message_id.in_(our_ids))
    else:
        candidates = sent.where(Outgoing.recipient.in_(bounce.recipients))
    mail = transaction.session.scalar(candidates.order_by(Outgoing.id.desc()).limit(1))
    if mail:
        mail.state = MailState.BOUNCED
        count_undelivered(transaction, mail)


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
