"""Whose fault it is that a mail hasn't left.

A server's words don't settle it: "Relay access denied" may be about one address or about the judge's whole account. So
a refusal is the judge's own fault until the same server is seen to treat someone else differently, in one of two ways.

- It refused the recipient, and straight afterwards accepts an address to which it has carried mail before.
- It refused the mail, then took a mail to someone else, and then refused the first again, all within moments.

Mail that went through earlier shows nothing by itself, because a block has to begin with some mail. And mail to a GM
or to the judge's own domain shows little, because a blocked account can often still reach those.
"""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, distinct, func, select, true

from mailgm.club.outbox.quota import Priority
from mailgm.config import Config
from mailgm.post.sending import BAD_ADDRESS, Refused, Stage
from mailgm.store.mail import MailKind, MailState, Outgoing

HELD_UP_BY_US = (Outgoing.state == MailState.QUEUED) & ~Outgoing.recipient_at_fault
"""The condition for the rows of which `is_held_up_by_us` is true."""
IN_DOUBT = HELD_UP_BY_US & (Outgoing.tries > 0)
"""The condition for mail that has been refused, with no recipient to blame so far."""

FEW = 2
"""So many recipients can fail at once by chance."""
_ADDRESSES_COMPARED = 2
_RECENT_MAILS_READ = 20


def is_held_up_by_us(mail: Outgoing) -> bool:
    """Say whether the mail is still to leave, for any reason but one that has been shown to be its recipient's."""
    return mail.state is MailState.QUEUED and not mail.recipient_at_fault


def is_fair_comparison(config: Config, recipient: str) -> ColumnElement[bool]:
    """Return the condition for mail to other people who are no easier for the judge to reach than this recipient."""
    condition = Outgoing.recipient != recipient
    if recipient not in config.judge.gamemasters:
        condition &= Outgoing.recipient.not_in(config.judge.gamemasters)
    our_ending = f"@{config.judge.domain}"
    if not recipient.endswith(our_ending):
        condition &= ~Outgoing.recipient.endswith(our_ending, autoescape=True)
    return condition


def addresses_to_compare(connection: Connection, config: Config, mail: Row[Any], refusal: Refused) -> list[str]:
    """Choose addresses that the server has accepted before. If it still does, this recipient is at fault."""
    comparable = is_fair_comparison(config, mail.recipient)
    if BAD_ADDRESS.search(str(refusal)):
        comparable = Outgoing.recipient != mail.recipient  # The server itself says that the address is wrong.
    sent = select(Outgoing.recipient).where(Outgoing.sent.is_not(None), Outgoing.state == MailState.SENT, comparable)
    latest = connection.scalars(sent.order_by(Outgoing.sent.desc()).limit(_RECENT_MAILS_READ))
    return list(dict.fromkeys(latest))[:_ADDRESSES_COMPARED]


def is_shown_by(connection: Connection, config: Config, mail: Row[Any], refusal: Refused, overtaker: Row[Any]) -> bool:
    """Say whether the recipient is at fault, given that the server took `overtaker` between two refusals of `mail`."""
    if overtaker.recipient == mail.recipient:
        return False
    comparable = is_fair_comparison(config, mail.recipient)
    if refusal.stage is Stage.RECIPIENT:
        return _any_sent(connection, comparable, Outgoing.id == overtaker.id)
    if not _any_sent(connection, comparable):
        return False  # The server has never been seen to take mail for an ordinary address.
    if _count_recipients_waiting(connection) <= FEW:
        return True
    # With many waiting, the server may object to what the judge wrote, so a mail of the same sort must have gone.
    same_game: ColumnElement[bool] = true()
    if mail.kind is MailKind.RESULTS:
        same_game = (Outgoing.game_id == mail.game_id) & (Outgoing.turn == mail.turn)
    same_sort = (Outgoing.kind == mail.kind) & same_game & (Outgoing.sent >= mail.written)
    overtaker_is_comparable = _any_sent(connection, comparable, Outgoing.id == overtaker.id)
    return overtaker_is_comparable and _any_sent(connection, comparable, same_sort)


def _any_sent(connection: Connection, *conditions: ColumnElement[bool]) -> bool:
    sent = select(Outgoing.id).where(Outgoing.state == MailState.SENT, *conditions)
    return connection.scalar(sent.limit(1)) is not None


def _count_recipients_waiting(connection: Connection) -> int:
    """Count the people with mail that has been refused, or that has yet to be tried and isn't low in the queue."""
    may_be_refused = IN_DOUBT | (HELD_UP_BY_US & (Outgoing.priority <= Priority.ORDINARY))
    return connection.scalars(select(func.count(distinct(Outgoing.recipient))).where(may_be_refused)).one()
