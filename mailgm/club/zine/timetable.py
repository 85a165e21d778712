"""When regular issues come out."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import Exists, select

from mailgm.club.context import Transaction
from mailgm.language.dates import DAY, WEEK, Schedule
from mailgm.store.games import Game
from mailgm.store.zine import Timetable

_WAIT_FOR_GAMES = timedelta(minutes=10)


def is_due(now: datetime) -> Exists:
    """Return the SQL condition that a regular issue is due.

    An issue waits a little for any game whose deadline has come, so that it prints that turn too.
    """
    games_are_due = select(Game.id).where(Game.wake <= now).exists()
    has_waited_enough = Timetable.due <= now - _WAIT_FOR_GAMES
    return select(Timetable.id).where(Timetable.due <= now, ~games_are_due | has_waited_enough).exists()


def current(transaction: Transaction) -> Timetable | None:
    """Return the timetable, or None if issues come out only when the editor says."""
    return transaction.session.get(Timetable, 1)


def set_schedule(transaction: Transaction, schedule: Schedule) -> datetime:
    """Have issues come out on this schedule, and return when the first is due."""
    due = _first_due(schedule, transaction.now)
    transaction.session.merge(Timetable(id=1, schedule=schedule, due=due))
    return due


def advance(transaction: Transaction) -> None:
    """Move on to the next issue's time. A judge that was down for a long while makes up for it with one issue."""
    timetable = transaction.session.get_one(Timetable, 1)
    due = timetable.schedule.after(timetable.due)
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
