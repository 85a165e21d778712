"""When regular issues come out."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import bindparam, select

from mailgm.club.context import Transaction
from mailgm.language.dates import DAY, WEEK, Schedule
from mailgm.store.games import Game, GameState
from mailgm.store.zine import Timetable

_WAIT_FOR_GAMES = timedelta(minutes=10)
_WAIT_FOR_FOLLOWERS = timedelta(days=4)

_GAMES_ARE_DUE = select(Game.id).where(Game.wake <= bindparam("now")).exists()
_FOLLOWERS_ARE_TO_RUN = (
    select(Game.id).where(Game.follows_zine, Game.state == GameState.RUNNING, Game.deadline <= Timetable.due).exists()
)
_WAITS_FOR_GAMES = _GAMES_ARE_DUE & (Timetable.due > bindparam("games_waited_since"))
_WAITS_FOR_FOLLOWERS = (
    Timetable.for_games & _FOLLOWERS_ARE_TO_RUN & (Timetable.due > bindparam("followers_waited_since"))
)
IS_DUE = (
    select(Timetable.id).where(Timetable.due <= bindparam("now"), ~_WAITS_FOR_GAMES, ~_WAITS_FOR_FOLLOWERS).exists()
)
"""The SQL condition that a regular issue is due. Its values come from `times_at`.

An issue waits a little for any game whose deadline has come, so that it prints that turn too. On the zine's own
schedule it waits out the grace and the review of the games that follow it, but not one that has stalled.
"""


def times_at(now: datetime) -> dict[str, datetime]:
    """Give the values with which `IS_DUE` is asked at this time."""
    return {
        "now": now,
        "games_waited_since": now - _WAIT_FOR_GAMES,
        "followers_waited_since": now - _WAIT_FOR_FOLLOWERS,
    }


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
