"""Setting a game's deadlines, and telling people of them.

`Game.deadline` is the time that players are told. `Game.wake` is when `turns.due` next looks at the game, which may be
for a reminder, for the deadline, for the end of grace, or at once.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from mailgm.club import outbox
from mailgm.club.context import Job, Transaction
from mailgm.club.games import cycle, seasons
from mailgm.club.outbox import Draft, join_paragraphs, notices
from mailgm.parts import is_by_hand
from mailgm.post.compose import Attachment
from mailgm.reports.times import Method, calendar_entry, write_moment
from mailgm.store.games import Game, GameState, MemberKind, TurnHold
from mailgm.store.mail import Enclosure, MailKind
from mailgm.store.people import Person

PRACTICE_KEPT_FOR = timedelta(days=30)
_WORTH_A_REMINDER = timedelta(hours=2)


def open_phase(transaction: Transaction, game: Game, deadline: datetime | None = None) -> None:
    """Open the position's phase for orders. The orders already on file for it stay."""
    game.turn += 1
    game.opened = transaction.now
    game.overrides = ()
    game.lock = None
    for seat in game.seats:
        seat.stamps = None
        seat.shadow = None
        seat.vote = None
        seat.proxies = None
        seat.waits = False
        seat.used_grace = False
    if game.practice:
        put_off_deletion(transaction, game)
    else:
        set_deadline(transaction, game, deadline or usual(transaction, game))


def put_off_deletion(transaction: Transaction, game: Game) -> None:
    """Start afresh the time for which a practice game may lie idle. It wakes only to be deleted."""
    game.wake = transaction.now + PRACTICE_KEPT_FOR


def set_deadline(transaction: Transaction, game: Game, deadline: datetime) -> None:
    """Set the open phase's deadline, and start its reminders afresh.

    A paused game has no deadline, so there this sets how much time RESUME will give.
    """
    notices.forget_all(game)
    if game.lock is TurnHold.REVIEW:
        game.lock = None
    if game.state is GameState.PAUSED:
        game.paused_with = round((deadline - transaction.now).total_seconds())
        game.deadline = None
        game.wake = None
        return
    game.deadline = deadline
    game.deadline_set = transaction.now
    game.deadline_count += 1
    if game.state is GameState.FORMING:
        game.wake = None
    else:
        game.wake = min([deadline, *reminder_times(game)])
    wake_if_it_may_run(transaction, game)


def settings_changed(transaction: Transaction, game: Game) -> None:
    """Have the game looked at again now, since its reminders, its grace or its review may fall otherwise."""
    if game.state is not GameState.RUNNING:
        return
    game.wake = transaction.now
    if game.lock is TurnHold.REVIEW and not (game.settings.review or is_by_hand(game.variant)):
        game.lock = None


def wake_if_it_may_run(transaction: Transaction, game: Game) -> None:
    """Have the game looked at now if a change, such as new orders, could let it run: early, or in its grace period."""
    if game.state is not GameState.RUNNING or game.deadline is None:
        return
    if game.settings.early_runs or transaction.now >= game.deadline:
        game.wake = transaction.now


def reminder_times(game: Game) -> list[datetime]:
    """Return when reminders of the deadline go out, earliest first.

    When the deadline was set too late for every reminder, one reminder goes halfway to it.
    """
    if game.state is not GameState.RUNNING or not game.settings.reminders:
        return []
    if game.deadline is None or game.deadline_set is None:
        return []
    wanted = [game.deadline - timedelta(seconds=lead) for lead in game.settings.reminders]
    possible = sorted(time for time in wanted if time > game.deadline_set)
    time_allowed = game.deadline - game.deadline_set
    if not possible and time_allowed >= _WORTH_A_REMINDER:
        return [game.deadline - time_allowed / 2]
    return possible


def in_words(transaction: Transaction, game: Game, reader: Person) -> str:
    """Give the deadline as a sentence, in the reader's own zone. It is empty if the game isn't in play."""
    if transaction.is_deferred(Job.RUN_PRACTICE, game):
        return f"{game.phase_title} runs now, and its results follow in another mail."
    if game.practice and game.in_play:
        return f"There is no deadline: {game.phase_title} runs as soon as all your orders are in."
    if game.state is GameState.PAUSED:
        return "The game is paused, so there is no deadline."
    if game.deadline is None or game.state is not GameState.RUNNING:
        return ""
    verb = "is" if game.deadline >= transaction.now else "was"
    when = write_moment(game.deadline, transaction.zone(reader))
    return f"The deadline for {seasons.title_of_deadline(game)} {verb} {when}."


def as_calendar_entry(transaction: Transaction, game: Game, method: Method = "PUBLISH") -> list[Enclosure]:
    """Return the deadline as a list of one iCalendar attachment, or of none if there is no deadline.

    All of a game's entries share one UID, so that each replaces the last in the reader's calendar.
    """
    if game.deadline is None or game.state is not GameState.RUNNING:
        return []
    judge = transaction.config.judge
    uid = f"{game.name}.deadline@{judge.domain}"
    summary = f"{game.label}: orders due for {seasons.title_of_deadline(game)}"
    changed = game.deadline_set or transaction.now
    entry = calendar_entry(uid, game.deadline_count, summary, game.deadline, changed, judge.address, method)
    attachment = Attachment("deadline.ics", "text/calendar", entry, parameters={"method": method})
    return [outbox.enclose(transaction, attachment)]


def cancel_calendar_entry(transaction: Transaction, game: Game) -> list[Enclosure]:
    """Return the attachment that takes the deadline out of a calendar. Call it while the deadline still stands."""
    game.deadline_set = transaction.now
    game.deadline_count += 1
    return as_calendar_entry(transaction, game, "CANCEL")


def audience(transaction: Transaction, game: Game) -> list[Person]:
    """Return everyone who is told what happens in the game: players, called standbys, observers and GMs."""
    standbys = [seat.standby for seat in game.seats if seat.standby]
    seated = [*game.players, *standbys]
    if game.settings.anonymous:
        # If the mail went in the order of the seats, its times of arrival would show who has which.
        seated.sort(key=lambda person: person.address)
    everyone = [*seated, *game.people(MemberKind.OBSERVER), *transaction.gamemasters(game)]
    return list(dict.fromkeys(everyone))


def announce(
    transaction: Transaction,
    game: Game,
    subject: str,
    text: str,
    people: Iterable[Person] | None = None,
    cancellation: Sequence[Enclosure] = (),
) -> None:
    """Send a notice that ends with the deadline, in each reader's own zone. By default the whole audience gets it."""
    enclosures = cancellation or as_calendar_entry(transaction, game)
    if people is None:
        people = audience(transaction, game)
    for person in people:
        body = join_paragraphs(text, in_words(transaction, game, person))
        outbox.send(transaction, person, Draft(MailKind.NOTICE, f"{game.label}: {subject}", body, game, enclosures))


def usual(transaction: Transaction, game: Game) -> datetime:
    """Work out the open phase's deadline from the game's schedule and its players' absences."""
    return cycle.allow_for_absences(transaction, game, cycle.next_deadline(transaction, game))
