"""Working out when a phase's deadline falls: by the game's cycle, the zine's, and the players' absences.

`Game.cycle` is the last full deadline that has run. The next is counted from that and not from the present, so that
grace and the short deadlines in between don't move the game off its cycle.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import history, seasons
from mailgm.language.dates import DAY, WEEK, Schedule
from mailgm.rules import sides
from mailgm.rules.calendar import PhaseKind
from mailgm.store.games import Game, Seat, TurnHold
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
    if not _is_full_deadline(game):
        game.cycle = game.cycle or _last_moves_run(transaction, game)
        return
    if game.lock is TurnHold.ROLLBACK and game.cycle:
        return  # The same turn is only being put right, so the next is due when it was before.
    now = transaction.now.replace(microsecond=0)
    timetable = _timetable_followed(transaction, game)
    if game.deadline is None:
        game.cycle = now
    elif timetable:
        # However many turns run early, the next deadline is never beyond the zine's next but one.
        game.cycle = min(game.deadline, max(timetable.due, now))
    else:
        game.cycle = min(game.deadline, now)


def go_back(transaction: Transaction, game: Game) -> None:
    """Forget a deadline that ran before its time, when its phase is opened again, so that it can be used twice."""
    if game.cycle:
        game.cycle = min(game.cycle, transaction.now.replace(microsecond=0))


def next_deadline(transaction: Transaction, game: Game) -> datetime:
    """Work out the open phase's deadline, before any absence is allowed for."""
    schedule = game.settings.schedule
    if not _is_full_deadline(game):
        return _counted_from_now(transaction, game, _short_schedule(game))
    timetable = _timetable_followed(transaction, game)
    if timetable:
        deadline = timetable.due
        while game.cycle and deadline <= game.cycle:
            deadline = schedule.after(deadline)
    elif game.cycle and _keeps_a_cycle(schedule):
        deadline = schedule.after(game.cycle)
    else:
        return _counted_from_now(transaction, game, schedule)
    # If too little of this cycle is left for orders, the game sits it out and keeps its day.
    while deadline - transaction.now < _least_time(game):
        deadline = schedule.after(deadline)
    return deadline


def after_pause(transaction: Transaction, game: Game, time_left: timedelta) -> datetime:
    """Work out the deadline of a game that was paused with this much time left.

    A game that follows the zine goes on to the zine's first deadline that leaves a fair part of that time.
    """
    now = transaction.now.replace(microsecond=0)
    timetable = _timetable_followed(transaction, game)
    if timetable is None or not _is_full_deadline(game):
        return now + time_left
    deadline = timetable.due
    while deadline - now < min(time_left / 2, _least_time(game)) or (game.cycle and deadline <= game.cycle):
        deadline = timetable.schedule.after(deadline)
    return deadline


def _timetable_followed(transaction: Transaction, game: Game) -> Timetable | None:
    if not game.follows_zine:
        return None
    return zine_timetable(transaction)


def _is_full_deadline(game: Game) -> bool:
    """Say whether the open phase has a whole cycle. Moves do, and so does whatever a new game begins with."""
    return seasons.wants_moves(game) or (game.turn == 1 and game.cycle is None)


def _last_moves_run(transaction: Transaction, game: Game) -> datetime | None:
    """Find when the last moves were played, which stands in for the cycle of a game that has none stored."""
    for entry in history.last_turn(transaction.session, game):
        if entry.data.played.phase.kind is PhaseKind.MOVES:
            return entry.at.replace(second=0, microsecond=0)
    return None


def _least_time(game: Game) -> timedelta:
    return timedelta(seconds=min(game.settings.short_deadline, game.settings.schedule.every / 4))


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
        f"The absences of {seat.player.address} have now put off {game.label} by {MOST_DAYS_ABSENT} days, which is the "
        "limit. They will move no later deadline. The GM can still EXTEND one."
    )
    outbox.notify(transaction, [seat.player, *transaction.referees(game)], game, "an absence is at its limit", text)
