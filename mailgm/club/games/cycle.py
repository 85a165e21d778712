"""Working out when a phase's deadline falls: by the game's cycle, the zine's, and the players' absences.

`Game.cycle` is the last full deadline that has run. The next is counted from that and not from the present, so that
grace and the short deadlines in between don't move the game off its cycle.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import seasons
from mailgm.language.dates import DAY, WEEK, Schedule
from mailgm.rules import sides
from mailgm.store.games import Game, Seat
from mailgm.store.zine import Timetable

MOST_DAYS_ABSENT = 21
"""How far one player's absences may put off one game's deadlines, in all."""


def zine_timetable(transaction: Transaction) -> Timetable | None:
    """Return the timetable that games may follow, if the zine has one."""
    timetable = transaction.session.get(Timetable, 1)
    return timetable if timetable and timetable.for_games else None


def follow_zine(game: Game, timetable: Timetable) -> None:
    """Put the game's later deadlines on the zine's schedule."""
    game.follows_zine = True
    game.settings = replace(game.settings, schedule=timetable.schedule)


def note_deadline_run(transaction: Transaction, game: Game) -> None:
    """Count the cycle from the open deadline, if it is a full one. Call this as the phase runs."""
    if not (seasons.wants_moves(game) or game.turn == 1):
        return
    ran_early = game.deadline is None or transaction.now < game.deadline
    if ran_early and not (game.follows_zine and game.deadline):
        game.cycle = transaction.now.replace(microsecond=0)
    else:
        game.cycle = game.deadline


def next_deadline(transaction: Transaction, game: Game) -> datetime:
    """Work out the open phase's deadline, before any absence is allowed for."""
    schedule = game.settings.schedule
    if not (seasons.wants_moves(game) or game.turn == 1):
        return _counted_from_now(transaction, game, _short_schedule(game))
    timetable = zine_timetable(transaction) if game.follows_zine else None
    if timetable:
        deadline = timetable.due
        while game.cycle and deadline <= game.cycle:
            deadline = schedule.after(deadline)
    elif game.cycle and _keeps_a_cycle(schedule):
        deadline = schedule.after(game.cycle)
    else:
        return _counted_from_now(transaction, game, schedule)
    # If too little of this cycle is left for orders, the game sits it out and keeps its day.
    least_time = timedelta(seconds=min(game.settings.short_deadline, schedule.every / 4))
    while deadline - transaction.now < least_time:
        deadline = schedule.after(deadline)
    return deadline


def _keeps_a_cycle(schedule: Schedule) -> bool:
    """Say whether deadlines have fixed days. A week or less, with no day named, is simply the time allowed."""
    return schedule.every > WEEK or schedule.weekday is not None


def _short_schedule(game: Game) -> Schedule:
    """Give the time for retreats or builds, ending at the game's usual hour."""
    schedule = game.settings.schedule
    minute_of_day = schedule.minute_of_day
    if minute_of_day is None and game.cycle:
        local = game.cycle.astimezone(ZoneInfo(schedule.zone))
        minute_of_day = local.hour * 60 + local.minute
    return Schedule(min(game.settings.short_deadline, schedule.every), schedule.zone, minute_of_day=minute_of_day)


def _counted_from_now(transaction: Transaction, game: Game, schedule: Schedule) -> datetime:
    time_allowed = timedelta(seconds=schedule.every)
    # A turn runs a little after its deadline. Counting from the deadline keeps the hour from drifting later each turn.
    start = transaction.now.replace(microsecond=0)
    if game.deadline and timedelta() <= transaction.now - game.deadline <= time_allowed / 4:
        start = game.deadline
    if time_allowed >= timedelta(hours=1):
        start = start.replace(second=0)
    return schedule.after(start)


def allow_for_absences(transaction: Transaction, game: Game, deadline: datetime) -> datetime:
    """Put the deadline off, a day at a time, until no one who has to order is away. Each day counts against them."""
    moved = deadline
    for days in range(1, MOST_DAYS_ABSENT + 1):
        away = [seat for seat in _who_must_order(game) if seat.days_absent < MOST_DAYS_ABSENT and _is_away(seat, moved)]
        if not away:
            break
        moved = Schedule(days * DAY, game.settings.schedule.zone).after(deadline)
        for seat in away:
            seat.days_absent += 1
            if seat.days_absent == MOST_DAYS_ABSENT:
                _tell_of_limit(transaction, game, seat)
    return moved


def _who_must_order(game: Game) -> list[Seat]:
    # In an anonymous game everyone counts, or a deadline that moved would show which country is away.
    if game.settings.anonymous or seasons.moves_due_too(game):
        return game.seats
    return [seat for seat in game.seats if sides.duty(game.variant, game.position, seat.power)]


def _is_away(seat: Seat, moment: datetime) -> bool:
    absences = seat.player.absences if seat.player else ()
    return any(datetime.fromisoformat(start) <= moment <= datetime.fromisoformat(end) for start, end in absences)


def _tell_of_limit(transaction: Transaction, game: Game, seat: Seat) -> None:
    assert seat.player is not None
    text = (
        f"The absences of {seat.player.address} have now put off {game.name} by {MOST_DAYS_ABSENT} days, which is the "
        "limit. They will move no later deadline. The GM can still EXTEND one."
    )
    outbox.notify(transaction, [seat.player, *transaction.referees(game)], game, "an absence is at its limit", text)
