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
    """An issue waits a little for any game whose deadline has come, so that it prints that turn too."""
    games_are_due = select(Game.id).where(Game.wake <= now).exists()
    ready = ~games_are_due | (Timetable.due <= now - _WAIT_FOR_GAMES)
    return select(Timetable.id).where(Timetable.due <= now, ready).exists()


def current(transaction: Transaction) -> Timetable | None:
    return transaction.session.get(Timetable, 1)


def set_schedule(transaction: Transaction, schedule: Schedule) -> datetime:
    """Returns when the first issue is due: at the next such day or hour, if the schedule names one."""
    due = schedule.after(transaction.now.replace(microsecond=0))
    if schedule.minute_of_day is not None:
        step = replace(schedule, every=DAY if schedule.weekday is None else WEEK, months=0)
        if schedule.day_of_month:
            step = replace(schedule, every=30 * DAY, months=1)
        due = step.after(transaction.now - timedelta(seconds=step.every))
        due = due if due > transaction.now else step.after(due)
    transaction.session.merge(Timetable(id=1, schedule=schedule, due=due))
    return due


def advance(transaction: Transaction) -> None:
    """A judge that was down for a long time makes up for it with one issue."""
    row = transaction.session.get_one(Timetable, 1)
    due = row.schedule.after(row.due)
    row.due = due if due > transaction.now else row.schedule.after(transaction.now)
