"""Recording when the judge was listening, and so when letters to it may have been turned away.

What counts as an outage depends on how the judge is hosted:

- An IMAP mailbox takes letters while the judge is down, so it has no outages. It only has to be read.
- A listener takes letters only while `serve` runs. Any break is an outage, however short, because a sender that was
  turned away for a second may not try again for many minutes.
- A pipe to `deliver` works whenever the machine does. A break in the heartbeat, or in ticks that had been coming
  steadily, shows that the machine was down. Ticks that were always far apart show nothing.
- A letter that the listener or `deliver` failed to store was turned away too.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from mailgm.config import Config
from mailgm.store.games import Game, GameState
from mailgm.store.listening import ListeningPeriod

LONGEST_BETWEEN_HEARTBEATS = timedelta(minutes=2)
LONGEST_BETWEEN_TICKS = timedelta(minutes=20)
_STEADY_AFTER = timedelta(hours=1)
_FIRST_RETRY = timedelta(minutes=15)
"""How long a mail server may take to try a letter for the second time."""


@dataclass(frozen=True)
class Heartbeat:
    """What `serve` or `tick` knows at a moment when it is listening."""

    at: datetime
    serving: bool
    listener_was_closed: bool = False
    """This process has just opened the listener, and no other was serving."""
    turned_away: datetime | None = None
    """When a letter first failed to be stored, if any has since the last heartbeat."""
    mailbox_trouble: str = ""


@dataclass(frozen=True)
class Outage:
    """A time in which letters were turned away, and so stayed queued on their senders' servers."""

    began: datetime
    ended: datetime
    retried_by: datetime
    """When those servers should all have tried again."""


def record(session: Session, config: Config, heartbeat: Heartbeat) -> None:
    """Lengthen the latest period of listening to this heartbeat, or begin a new one after a break."""
    period = latest_period(session)
    outage_began = _start_of_outage(session, config, period, heartbeat)
    if period is None or outage_began or not _is_unbroken(period, heartbeat):
        # A period that followed no outage is of no more use, so ticks that are far apart don't fill the table.
        if period and not period.outage_began:
            session.delete(period)
        period = ListeningPeriod(
            began=heartbeat.at, ended=heartbeat.at, serving=heartbeat.serving, outage_began=outage_began
        )
        session.add(period)
    period.ended = max(period.ended, heartbeat.at)
    period.mailbox_trouble = heartbeat.mailbox_trouble


def latest_period(session: Session) -> ListeningPeriod | None:
    """Return the period that was recorded last, or None if the judge has never served or ticked."""
    return session.scalar(select(ListeningPeriod).order_by(ListeningPeriod.id.desc()).limit(1))


def is_steady(period: ListeningPeriod) -> bool:
    """Say whether the period shows that the judge is meant to be running all the time."""
    return period.serving or period.ended - period.began >= _STEADY_AFTER


def outages_since(session: Session, config: Config, time: datetime) -> list[Outage]:
    """Return the outages that ended after this time, earliest first."""
    longest_wait = timedelta(minutes=config.judge.redelivery_minutes)
    periods = select(ListeningPeriod.outage_began, ListeningPeriod.began).where(ListeningPeriod.began > time)
    outages = []
    for began, ended in session.execute(periods.order_by(ListeningPeriod.began)):
        if began:
            # Mail servers back off, so the wait for the next try is about as long as a letter has been queued.
            wait = min(ended - began + _FIRST_RETRY, longest_wait)
            outages.append(Outage(began, ended, ended + wait))
    return outages


def _is_unbroken(period: ListeningPeriod, heartbeat: Heartbeat) -> bool:
    if period.serving != heartbeat.serving:
        return False
    longest_gap = LONGEST_BETWEEN_HEARTBEATS if period.serving else LONGEST_BETWEEN_TICKS
    return abs(heartbeat.at - period.ended) <= longest_gap


def _start_of_outage(
    session: Session, config: Config, period: ListeningPeriod | None, heartbeat: Heartbeat
) -> datetime | None:
    """Return since when letters may have been turned away, if this heartbeat ends an outage."""
    starts = [heartbeat.turned_away]
    if period and _break_is_an_outage(config, period, heartbeat):
        starts.append(period.ended)
    if period is None and heartbeat.listener_was_closed:
        # Nothing says when the listener was last open, but a deadline that has passed was passed without it.
        starts.append(session.scalar(select(func.min(Game.deadline)).where(Game.state == GameState.RUNNING)))
    return min((start for start in starts if start and start <= heartbeat.at), default=None)


def _break_is_an_outage(config: Config, period: ListeningPeriod, heartbeat: Heartbeat) -> bool:
    if heartbeat.listener_was_closed:
        return True
    if _is_unbroken(period, heartbeat):
        return False
    if config.listen:
        return period.serving
    if config.imap:
        return False
    return period.serving == heartbeat.serving and is_steady(period)
