"""Setting a game's deadlines, and telling people of them."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import chain

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.outbox import Draft, notices
from mailgm.language.dates import DAY, Schedule
from mailgm.parts import is_by_hand
from mailgm.post.compose import Attachment
from mailgm.reports.times import Method, calendar_entry, write_moment
from mailgm.rules.calendar import PhaseKind
from mailgm.store.games import Game, GameState, Lock, Standing
from mailgm.store.mail import Enclosure, Kind
from mailgm.store.people import Person

LONGEST_ABSENCE = timedelta(days=21)
_WORTH_A_REMINDER = timedelta(hours=2)


def open_phase(transaction: Transaction, game: Game, deadline: datetime | None = None) -> None:
    """Open the position's phase for orders. The orders already on file for it stay."""
    game.turn, game.opened, game.overrides, game.lock = game.turn + 1, transaction.now, (), None
    for seat in game.seats:
        seat.stamps, seat.shadow, seat.vote, seat.waits, seat.used_grace = None, None, None, False, False
    set_deadline(transaction, game, deadline or usual(transaction, game))


def set_deadline(transaction: Transaction, game: Game, deadline: datetime) -> None:
    """In a paused game, this sets the time that RESUME will give."""
    notices.forget_all(game)
    if game.lock is Lock.REVIEW:
        game.lock = None
    if game.state is GameState.PAUSED:
        game.paused_with, game.deadline, game.wake = round((deadline - transaction.now).total_seconds()), None, None
        return
    game.deadline, game.deadline_set, game.deadline_count = deadline, transaction.now, game.deadline_count + 1
    game.wake = None if game.state is GameState.FORMING else min([deadline, *reminder_times(game)])
    wake_if_it_may_run(transaction, game)


def settings_changed(transaction: Transaction, game: Game) -> None:
    """The clock looks at the game again, since its reminders, its grace or its review may now fall otherwise."""
    if game.state is GameState.RUNNING:
        game.wake = transaction.now
        game.lock = (
            None if game.lock is Lock.REVIEW and not (game.settings.review or is_by_hand(game.variant)) else game.lock
        )


def wake_if_it_may_run(transaction: Transaction, game: Game) -> None:
    """Something has changed that may let the game run now."""
    if (
        game.state is GameState.RUNNING
        and game.deadline
        and (game.settings.early_runs or transaction.now >= game.deadline)
    ):
        game.wake = transaction.now


def reminder_times(game: Game) -> list[datetime]:
    """When a deadline is nearer than every reminder, one reminder goes halfway to it."""
    if not (game.deadline and game.deadline_set and game.settings.reminders and game.state is GameState.RUNNING):
        return []
    times = [game.deadline - timedelta(seconds=lead) for lead in game.settings.reminders]
    span = game.deadline - game.deadline_set
    halfway = [game.deadline - span / 2] if span >= _WORTH_A_REMINDER else []
    return sorted(time for time in times if time > game.deadline_set) or halfway


def end_of_grace(game: Game, deadline: datetime) -> datetime:
    return deadline if game.lock else deadline + timedelta(seconds=game.settings.grace)


def in_words(transaction: Transaction, game: Game, reader: Person) -> str:
    if game.state is GameState.PAUSED:
        return "The game is paused, so there is no deadline."
    if game.deadline is None or game.state is not GameState.RUNNING:
        return ""
    verb = "is" if game.deadline >= transaction.now else "was"
    return f"The deadline for {game.phase_title} {verb} {write_moment(game.deadline, transaction.zone(reader))}."


def as_calendar_entry(transaction: Transaction, game: Game, method: Method = "PUBLISH") -> list[Enclosure]:
    if game.deadline is None or game.state is not GameState.RUNNING:
        return []
    judge, summary = transaction.config.judge.address, f"{game.name}: orders due for {game.phase_title}"
    uid = f"{game.name}.deadline@{judge.rpartition('@')[2]}"
    entry = calendar_entry(
        uid, game.deadline_count, summary, game.deadline, game.deadline_set or transaction.now, judge, method
    )
    return [
        outbox.enclose(transaction, Attachment("deadline.ics", "text/calendar", entry, parameters={"method": method}))
    ]


def cancel_calendar_entry(transaction: Transaction, game: Game) -> list[Enclosure]:
    """Call it while the deadline still stands."""
    game.deadline_set, game.deadline_count = transaction.now, game.deadline_count + 1
    return as_calendar_entry(transaction, game, "CANCEL")


def audience(transaction: Transaction, game: Game) -> list[Person]:
    """Everyone who is told what happens in the game."""
    seated = [*game.players, *(seat.standby for seat in game.seats if seat.standby)]
    if game.settings.anonymous:
        # In the seats' order, the times at which the mail arrives would tell them.
        seated.sort(key=lambda person: person.address)
    return list(dict.fromkeys([*seated, *game.people(Standing.OBSERVER), *transaction.gamemasters(game)]))


def announce(
    transaction: Transaction,
    game: Game,
    subject: str,
    text: str,
    people: Iterable[Person] | None = None,
    cancellation: Sequence[Enclosure] = (),
) -> None:
    """A notice to the table that ends with the deadline, in each reader's own zone."""
    entry = cancellation or as_calendar_entry(transaction, game)
    for person in audience(transaction, game) if people is None else people:
        body = "\n\n".join(filter(None, [text, in_words(transaction, game, person)]))
        outbox.send(transaction, person, Draft(Kind.NOTICE, f"{game.name}: {subject}", body, game, entry))


def usual(transaction: Transaction, game: Game) -> datetime:
    """The open phase's deadline. It counts from the last one if that was lately, so that the hour doesn't drift."""
    settings, last = game.settings, game.deadline
    moves = game.position.phase.kind is PhaseKind.MOVES or game.turn == 1
    span = timedelta(
        seconds=settings.schedule.every if moves else min(settings.short_deadline, settings.schedule.every)
    )
    start = (
        last if last and timedelta() <= transaction.now - last <= span / 4 else transaction.now.replace(microsecond=0)
    )
    if span >= timedelta(hours=1):
        start = start.replace(second=0)
    schedule = settings.schedule if moves else Schedule(round(span.total_seconds()), settings.schedule.zone)
    return _allowing_for_absence(game, schedule.after(start))


def _allowing_for_absence(game: Game, deadline: datetime) -> datetime:
    """Put the deadline off, a day at a time, until no one who has to order is away. Anonymity counts all."""
    duty, everyone = game.variant.resolver.duty, game.settings.anonymous
    ordering = (seat.player for seat in game.seats if everyone or duty(game.position, seat.power))
    away = [tuple(map(datetime.fromisoformat, spell)) for player in ordering if player for spell in player.absences]
    days = (Schedule(n * DAY, game.settings.schedule.zone).after(deadline) for n in range(1, LONGEST_ABSENCE.days + 1))
    for moved in chain([deadline], days):
        if not any(start <= moved <= end for start, end in away):
            break
    return min(moved, deadline + LONGEST_ABSENCE)
