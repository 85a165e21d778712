"""Sharing out the mail that the judge may send, so that no one sender can use up what the players need.

Each mail gets a priority when it is written. That decides both its place in the queue and how much of the day's quota
may be spent before it has to wait. The last part of the quota is a reserve, for the first two priorities alone.
"""

from datetime import datetime, timedelta
from enum import IntEnum

from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, select, update

from mailgm.club.context import Services, Transaction
from mailgm.config import Config
from mailgm.store.mail import Letter, LetterState, MailKind, MailState, Outgoing
from mailgm.store.people import Person, Role


class Priority(IntEnum):
    """The order in which mail is sent, lowest first. The numbers are stored."""

    FIRST = 0
    """Results and reminders."""
    RESERVED = 1
    """The first few receipts, confirms and notices of the day to each player or GM."""
    ORDINARY = 2
    STRANGER = 3
    """The answer to an unproved letter that holds a command, from someone who is in no game."""
    PRESS = 4
    BULK = 5
    LIKELY_SPAM = 6
    """The answer to any other letter of a stranger's."""
    PRACTICE = 7
    """Any mail of a practice game."""


TO_A_STRANGER = Outgoing.priority.in_((Priority.STRANGER, Priority.LIKELY_SPAM))

_HOUR = timedelta(hours=1)
_DAY = timedelta(days=1)
_USUAL_PRIORITIES = {
    MailKind.RESULTS: Priority.FIRST,
    MailKind.REMINDER: Priority.FIRST,
    MailKind.PRESS: Priority.PRESS,
    MailKind.ISSUE: Priority.BULK,
}
_RESERVED_PER_DAY = 10
"""How many mails of each kind one person may have from the reserve in a day."""
_STRANGERS_WAIT = timedelta(days=3)
_WAS_WANTED = exists().where(Letter.id == Outgoing.confirms, Letter.state == LetterState.HANDLED)
"""The condition for a `confirm` that got its YES. It counts towards no limit on answers to unproved letters."""


_STALE = select(Outgoing.id).where(
    Outgoing.state == MailState.QUEUED,
    TO_A_STRANGER,
    Outgoing.written < bindparam("before"),
    Outgoing.trouble == "",
)
_FIRST_STALE = _STALE.limit(1)


def usual_priority(kind: MailKind) -> Priority:
    """Return the priority of this kind of mail, when nothing is known of its recipient."""
    return _USUAL_PRIORITIES.get(kind, Priority.ORDINARY)


def priority_for(transaction: Transaction, person: Person, kind: MailKind, role: Role) -> Priority:
    """Return the priority of a mail to this person, who gets it in this role."""
    priority = usual_priority(kind)
    if role is Role.READER:
        return max(priority, Priority.ORDINARY)
    if priority is not Priority.ORDINARY:
        return priority
    return _reserved_if_not_used_up(transaction, person, kind)


def mark_unproved(transaction: Transaction, mail: Outgoing, asks_something: bool) -> None:
    """Mark a mail as the answer to an unproved letter, and give it its priority.

    Someone who is in a game is no stranger, so spam from other addresses can't crowd out their answer. A letter with
    an order or a command in it `asks_something`, and is answered ahead of any spam that is forged in their name.
    """
    mail.to_stranger = True
    person = transaction.known(mail.recipient)
    is_practice = mail.priority == Priority.PRACTICE
    if person is None or is_practice or not (transaction.is_editor(person) or transaction.games_of(person)):
        mail.priority = Priority.STRANGER if asks_something else Priority.LIKELY_SPAM
    elif asks_something:
        mail.priority = _reserved_if_not_used_up(transaction, person, mail.kind)


def _reserved_if_not_used_up(transaction: Transaction, person: Person, kind: MailKind) -> Priority:
    if not transaction.config.outgoing.per_day:
        return Priority.RESERVED
    reserved_today = select(func.count()).where(
        Outgoing.recipient == person.address,
        Outgoing.written > transaction.now - _DAY,
        Outgoing.kind == kind,
        Outgoing.priority == Priority.RESERVED,
    )
    if transaction.session.scalars(reserved_today).one() < _RESERVED_PER_DAY:
        return Priority.RESERVED
    return Priority.ORDINARY


def press_allowance(config: Config) -> int:
    """Return how many mails one sender's press may make in a day."""
    allowance = config.limits.press_mails_per_day
    if config.outgoing.per_day:
        return min(allowance, max(1, config.outgoing.per_day // 4))
    return allowance


def has_room(connection: Connection, config: Config, priority: int, now: datetime) -> bool:
    """Say whether a mail of this priority may be sent now."""
    outgoing = config.outgoing
    if outgoing.per_minute and _count_sent(connection, timedelta(minutes=1), now) >= outgoing.per_minute:
        return False
    if priority in (Priority.STRANGER, Priority.LIKELY_SPAM):
        to_strangers = _count_sent(connection, _DAY, now, TO_A_STRANGER, ~_WAS_WANTED)
        if to_strangers >= _strangers_allowance(config, priority):
            return False
    if not outgoing.per_day:
        return True
    share = outgoing.per_day * _percent_of_the_day(outgoing.reserve_percent, priority) // 100
    return _count_sent(connection, _DAY, now) < max(1, share)


def end_of_hourly_limit(connection: Connection, config: Config, address: str, now: datetime) -> datetime | None:
    """Return when the next answer to an unproved letter may go to this address, or None if it may go now.

    The limit stops a forger from using the judge to flood someone.
    """
    limit = config.limits.unproved_answers_per_hour
    unwanted = select(Outgoing.sent).where(
        Outgoing.recipient == address, _is_sent_within(_HOUR, now), Outgoing.to_stranger, ~_WAS_WANTED
    )
    earliest_counted = connection.scalar(unwanted.order_by(Outgoing.sent.desc()).offset(limit - 1).limit(1))
    if earliest_counted is None:
        return None
    return min(earliest_counted, now) + _HOUR


def drop_stale_answers(services: Services, now: datetime) -> None:
    """Give up on answers to strangers that have found no room for days, so that a flood of spam leaves no backlog."""
    before = {"before": now - _STRANGERS_WAIT}
    with services.database.reading() as session:
        if session.scalar(_FIRST_STALE, before) is None:
            return
        # Mail that has waited only because the judge couldn't send is kept.
        sent_to_strangers = _count_sent(session.connection(), _STRANGERS_WAIT, now, TO_A_STRANGER)
    if sent_to_strangers < _strangers_allowance(services.config, Priority.LIKELY_SPAM):
        return
    with services.database.transaction() as session:
        dropping = update(Outgoing).where(Outgoing.id.in_(_STALE.with_for_update(skip_locked=True)))
        session.execute(
            dropping.values(state=MailState.DROPPED, trouble="There were too many answers to strangers"), before
        )


def _percent_of_the_day(reserve_percent: int, priority: int) -> int:
    if priority == Priority.FIRST:
        return 100
    if priority == Priority.RESERVED:
        return 100 - reserve_percent // 3
    return 100 - reserve_percent


def _strangers_allowance(config: Config, priority: int) -> int:
    """Return the most answers to strangers in a day. Spam can use only half, which leaves room for newcomers."""
    allowance = config.limits.stranger_answers_per_day
    if config.outgoing.per_day:
        allowance = min(allowance, config.outgoing.per_day // 4)
    if priority == Priority.LIKELY_SPAM:
        allowance //= 2
    return max(1, allowance)


def _is_sent_within(span: timedelta, now: datetime) -> ColumnElement[bool]:
    """Return the condition for mail sent this close to now. Some is dated later if the clock has been put back."""
    return (Outgoing.sent > now - span) & (Outgoing.sent < now + span)


def _count_sent(connection: Connection, span: timedelta, now: datetime, *conditions: ColumnElement[bool]) -> int:
    recent = select(func.count(Outgoing.id)).where(_is_sent_within(span, now), *conditions)
    return connection.scalars(recent).one()
