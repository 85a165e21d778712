"""Mail of ours that came back."""

from sqlalchemy import select

from mailgm.club.context import Transaction
from mailgm.club.outbox import notices, write
from mailgm.post.reading import Bounce
from mailgm.store.games import Game, Seat
from mailgm.store.mail import MailState, Outgoing

SUSPENDED_AFTER = 3
"""A reader gets no more issues after this many bounces, until they write again."""


def record_bounce(transaction: Transaction, bounce: Bounce) -> None:
    """Anyone can forge a bounce, so it counts only if it returns a mail that the judge sent.

    Where the bounce names no Message-ID, the last mail to the failed address is taken to be the one.
    """
    if not bounce.permanent:
        return
    sent = select(Outgoing).where(Outgoing.state == MailState.SENT).order_by(Outgoing.id.desc()).limit(1)
    ours = [each for each in bounce.message_ids if each.endswith(f"@{transaction.config.judge.domain}>")]
    which = Outgoing.message_id.in_(ours) if ours else Outgoing.recipient.in_(bounce.recipients)
    if mail := transaction.session.scalar(sent.where(which)):
        mail.state = MailState.BOUNCED
        came_back(transaction, mail)


def came_back(transaction: Transaction, mail: Outgoing) -> None:
    """The GM hears of a player's first bounce in each turn."""
    person = transaction.known(mail.recipient)
    if person is None or mail.to_stranger:
        return
    person.bounces += 1
    for game in [transaction.game(mail.game_id)] if mail.game_id else transaction.games_of(person):
        if seat := game.seat_of(person) or game.shadowed_by(person):
            _tell_gm(transaction, game, seat, mail)


def _tell_gm(transaction: Transaction, game: Game, seat: Seat, mail: Outgoing) -> None:
    if not (mail.game_id or game.in_play):
        return
    if not notices.record(game, notices.bounce(seat.power)):
        return
    why = f"\n\nThe server said: {mail.trouble}" if mail.trouble else ""
    text = (
        f"Mail to {mail.recipient}, who plays {game.power_name(seat.power)}, has bounced. "
        f"They may not have seen this: {mail.subject}{why}\n\n"
        "If you know a better address, SEAT gives the seat to it. EXTEND gives everyone more time."
    )
    write.tell_gm(transaction, game, "a player's mail has bounced", text)
