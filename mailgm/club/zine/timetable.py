"""When regular issues come out."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from mailgm.club.context import Transaction
from mailgm.language.dates import DAY, WEEK, Schedule
from mailgm.store.games import Game, GameState
from mailgm.store.zine import Timetable

_WAIT_FOR_GAMES = timedelta(minutes=10)
_WAIT_FOR_FOLLOWERS = timedelta(days=4)
_NEXT_ISSUE = select(Timetable.due)


def is_due(session: Session, now: datetime) -> bool:
    """Say whether a regular issue is due.

    An issue waits a little for any game whose deadline has come, so that it prints that turn too. On the zine's own
    schedule it waits out the grace and the review of the games that follow it, but not one that has stalled.
    """
    due = session.scalar(_NEXT_ISSUE)
    if due is None or due > now:
        return False
    games_are_due = select(Game.id).where(Game.wake <= now).exists()
    has_waited_enough = Timetable.due <= now - _WAIT_FOR_GAMES
    yet_to_run = select(Game.id).where(
        Game.follows_zine, Game.state == GameState.RUNNING, Game.deadline <= Timetable.due
    )
    followers_have_run = ~Timetable.for_games | ~yet_to_run.exists() | (Timetable.due <= now - _WAIT_FOR_FOLLOWERS)
    is_ready = (~games_are_due | has_waited_enough) & followers_have_run
    return session.scalar(select(Timetable.id).where(is_ready)) is not None


def current(transaction: Transaction) -> Timetable | None:
    """Return the timetable, or None if issues come out only when the editor says."""
    return transaction.session.get(Timetable, 1)


def set_schedule(transaction: Transaction, schedule: Schedule, for_games: bool = False) -> Timetable:
    """Have issues come out on this schedule. With `for_games`, it also gives deadlines to the games that follow it."""
    due = _first_due(schedule, transaction.now)
    return transaction.session.merge(Timetable(id=1, schedule=schedule, due=due, for_games=for_games))


def advance(transaction: Transaction) -> None:
    """Move on to the next issue's time. A judge that was down for a long while makes up for it with one issue."""
    timetable = transaction.session.get_one(Timetable, 1)
    due = timetable.schedule.after(timetable.due)
    while timetable.for_games and due <= transaction.now:
        due = timetable.schedule.after(due)
    if due <= transaction.now:
        due = timetable.schedule.after(transaction.now)
    timetable.due = due


def _first_due(schedule: Schedule, now: datetime) -> datetime:
    """Return the next such day or hour if the schedule names one, or else the time one whole interval from now."""
    if schedule.minute_of_day is None:
        return schedule.after(now.replace(microsecond=0))
    # "Every 4 weeks on Friday" begins next Friday, so the first time is found with the shortest step that fits.
    if schedule.day_of_month:
        step = replace(schedule, every=30 * DAY, months=1)
    elif schedule.weekday is not None:
        step = replace(schedule, every=WEEK, months=0)
    else:
        step = replace(schedule, every=DAY, months=0)
    due = step.after(now - timedelta(seconds=step.every))
    if due <= now:
        due = step.after(due)
    return due
