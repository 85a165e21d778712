"""The pause in sending after a failure that is the judge's own. It is stored, so that every process keeps to it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, bindparam, delete, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from mailgm.store.mail import MailState, Outgoing, PauseCause, SendingPause

_ONLY_ROW = 1
_LONGEST_PAUSE = timedelta(minutes=30)
_IS_IN_FORCE = (SendingPause.until > bindparam("now")) & (SendingPause.until <= bindparam("latest"))
_CAUSE_IN_FORCE = select(SendingPause.cause).where(_IS_IN_FORCE)
_ANY = select(SendingPause.id)


@dataclass(frozen=True)
class _Backoff:
    first_wait: timedelta
    """Each later wait is four times as long, up to `_LONGEST_PAUSE`."""
    eager_failures: int
    """Until there have been more failures than this, `mailgm tick` tries again without waiting."""


_BACKOFFS = {
    # A try at a server that is down harms no one, so the serving loop's own short wait is enough.
    PauseCause.SERVER: _Backoff(timedelta(0), eager_failures=0),
    PauseCause.LOGIN: _Backoff(timedelta(seconds=15), eager_failures=2),
    PauseCause.SENDER: _Backoff(timedelta(seconds=2), eager_failures=4),
    PauseCause.REFUSALS: _Backoff(timedelta(seconds=2), eager_failures=4),
    PauseCause.BOUNCE: _Backoff(_LONGEST_PAUSE, eager_failures=0),
}


def current(session: Session) -> SendingPause | None:
    """Return the record of the latest pause, unless a mail has left since. Its wait may be over."""
    return session.get(SendingPause, _ONLY_ROW)


def is_recorded(connection: Connection) -> bool:
    """Say whether there has been a pause since a mail last left."""
    return connection.scalar(_ANY) is not None


def cause_in_force(connection: Connection, now: datetime) -> PauseCause | None:
    """Return why sending is paused at this moment, or None if it isn't."""
    return connection.scalar(_CAUSE_IN_FORCE, _times_in_force(now))


def why_deadline_waits(session: Session, deadline: datetime, now: datetime) -> str | None:
    """Say why a deadline must wait, if a bounce about the judge's account has paused sending.

    Other mail may be about to come back too, so this holds every game. But bounces can be forged, so after a day a game
    waits only for mail of its own.
    """
    if now > deadline + timedelta(days=1):
        return None
    after_bounce = select(SendingPause.why).where(SendingPause.cause == PauseCause.BOUNCE, _IS_IN_FORCE)
    why = session.scalar(after_bounce, _times_in_force(now))
    if why is None:
        return None
    return f"sending is paused ({why})"


def begin(session: Session, cause: PauseCause, why: str, now: datetime) -> datetime:
    """Pause sending, for longer than last time if the cause is the same, and return when the pause ends.

    A pause for a bounce is never made longer. So however many bounces come, mail is tried every half hour.
    """
    pause = _lock_or_create(session, cause, now)
    if pause.cause is PauseCause.BOUNCE and cause_in_force(session.connection(), now):
        return pause.until
    if pause.cause is not cause:
        pause.failures = 0
    wait: timedelta = _BACKOFFS[cause].first_wait * 4 ** min(pause.failures, 10)
    pause.cause = cause
    pause.why = why
    pause.until = now + min(wait, _LONGEST_PAUSE)
    pause.failures += 1
    return pause.until


def end(session: Session, now: datetime) -> None:
    """Forget the pause, now that a mail has left. One for a bounce that came in the meantime stands."""
    stands = (SendingPause.cause == PauseCause.BOUNCE) & _IS_IN_FORCE
    session.execute(delete(SendingPause).where(~stands), _times_in_force(now))


def cut_short(session: Session, now: datetime) -> None:
    """Let sending be tried at once."""
    session.execute(update(SendingPause).values(until=now))


def cut_short_if_new(session: Session, now: datetime) -> None:
    """Let sending be tried at once, if it has failed only a few times."""
    pause = current(session)
    if pause and pause.failures <= _BACKOFFS[pause.cause].eager_failures:
        cut_short(session, now)


def cut_short_unless_bounced(session: Session, now: datetime) -> None:
    """Let sending be tried at once, if that will show at once whether the trouble is over."""
    pause = current(session)
    if pause and pause.cause is not PauseCause.BOUNCE:
        cut_short(session, now)


def release(session: Session, condition: ColumnElement[bool]) -> None:
    """End the waits of the queued mails that meet the condition."""
    put_off = select(Outgoing.id).where(Outgoing.state == MailState.QUEUED, Outgoing.next_try.is_not(None), condition)
    unclaimed = put_off.with_for_update(skip_locked=True)
    session.execute(update(Outgoing).where(Outgoing.id.in_(unclaimed)).values(next_try=None))


def _times_in_force(now: datetime) -> dict[str, datetime]:
    # A pause that ends much later than the longest was begun before the clock was put back.
    return {"now": now, "latest": now + 2 * _LONGEST_PAUSE}


def _lock_or_create(session: Session, cause: PauseCause, now: datetime) -> SendingPause:
    pause = session.get(SendingPause, _ONLY_ROW, with_for_update=True)
    if pause:
        return pause
    pause = SendingPause(id=_ONLY_ROW, cause=cause, why="", since=now, until=now, failures=0)
    try:
        with session.begin_nested():
            session.add(pause)
    except IntegrityError:  # Another process added the row first.
        return session.get_one(SendingPause, _ONLY_ROW, with_for_update=True)
    return pause
