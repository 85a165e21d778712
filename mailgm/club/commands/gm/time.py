"""The GM's commands about a game's deadline."""

import re
from datetime import UTC, datetime, timedelta

from mailgm.club.commands import permissions
from mailgm.club.commands.refusal import NeedsConsentError, RefusalError, refusing_bad_values
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import IN_PLAY, NOT_OVER, Argument, Example, Situation, Who, command
from mailgm.club.context import Job, Transaction
from mailgm.club.games import cycle, deadlines, seasons
from mailgm.language.dates import END_OF_DAY, Schedule, read_moment, read_span
from mailgm.reports.times import write_span
from mailgm.store.games import Game, GameState


@command("SET DEADLINE <date>", Who.GM, NOT_OVER)
def set_deadline(request: Request, reply: Reply, text: str) -> None:
    """Sets this phase's deadline, in your own time zone: Friday at 18:00, or 15 January 2027 6pm. With no time of day
    it is the schedule's, or else 23:59."""
    game = request.require_game()
    _require_no_report_waiting(request, game)
    zone = request.zone()
    schedule = game.settings.schedule
    usual_time = END_OF_DAY
    if schedule.minute_of_day is not None and schedule.zone == zone:
        hour, minute = divmod(schedule.minute_of_day, 60)
        usual_time = usual_time.replace(hour, minute)
    with refusing_bad_values():
        deadline = read_moment(text, request.arrived, zone, usual_time)
    move_deadline(request, reply, game, deadline)


@command(
    "EXTEND <time>",
    Who.GM,
    IN_PLAY,
    never_chat=True,
    example=Example("EXTEND 2 days", Situation.RUNNING_A_GAME, rank=1),
    argument=Argument.ANY_WORDS,
)
def extend(request: Request, reply: Reply, text: str) -> None:
    """Puts the deadline off by that long, such as 3 days. If that would still be in the past, it counts from now.
    EXTEND TO and a date works too."""
    game = request.require_game()
    _require_no_report_waiting(request, game)
    until = re.match(r"(?i)(?:to|until|till) ", text)
    if until:
        set_deadline.act(request, reply, text[until.end() :])
        return
    with refusing_bad_values():
        seconds = read_span(text)
    if not seconds:
        raise RefusalError("Say by how long, such as 3 days.")
    # Across a change of the clocks, days and weeks keep the local time of day, while hours are exact.
    in_days = re.search(r"(?i)(?<![a-z])[dw]|fortnight", text)
    extension = Schedule(seconds, game.settings.schedule.zone if in_days else "UTC")
    now = request.transaction.now
    present = game.deadline or now + timedelta(seconds=game.paused_with or 0)
    deadline = extension.after(present)
    if deadline <= now:
        deadline = extension.after(now.replace(microsecond=0))
    move_deadline(request, reply, game, deadline)


def _require_no_report_waiting(request: Request, game: Game) -> None:
    """Refuse below a REPORT, where it would move the deadline of the turn that is closing, and so come to nothing."""
    if request.transaction.is_deferred(Job.PUBLISH_REPORT, game):
        raise RefusalError("The next turn opens only when this letter is done, so move its deadline in another letter.")


def move_deadline(request: Request, reply: Reply, game: Game, deadline: datetime) -> None:
    """Give the open phase this deadline, and have the players told."""
    transaction = request.transaction
    if deadline <= transaction.now:
        raise RefusalError(f"That is {request.local_time(deadline)}, which is already past. PROCESS runs a phase now.")
    present = game.deadline
    if game.state is GameState.PAUSED:
        present = transaction.now + timedelta(seconds=game.paused_with or 0)
    is_sooner = present is not None and deadline < present
    if is_sooner and players_know_of_start(transaction, game) and permissions.needs_guests_consent(request, game):
        line = f"SET DEADLINE {deadline.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
        raise NeedsConsentError(line, "bring the deadline forward")
    deadlines.set_deadline(transaction, game, deadline)
    for seat in game.seats:
        seat.used_grace = False
    if game.state is GameState.PAUSED:
        time_left = write_span(game.paused_with or 0)
        if game.follows_zine and seasons.wants_moves(game):
            time_left = "until the zine's next deadline, which you can then move"
        reply.say(f"The game is paused. RESUME will give the players {time_left}.")
        return
    reply.say(f"The deadline for {seasons.title_of_deadline(game)} is {request.local_time(deadline)}.")
    if players_know_of_start(transaction, game):
        announce_deadline(transaction, game, "a new deadline", "The GM has moved the deadline.")


def players_know_of_start(transaction: Transaction, game: Game) -> bool:
    """Say whether a change needs telling. If this same letter started the game, its first notice will show it."""
    return game.in_play and not transaction.is_deferred(Job.ANNOUNCE_START, game)


def announce_deadline(transaction: Transaction, game: Game, subject: str, news: str) -> None:
    """Tell everyone once, when the whole letter has been obeyed, what the deadline has come to."""
    transaction.defer(Job.ANNOUNCE_DEADLINE, game, lambda: deadlines.announce(transaction, game, subject, news))


@command("PAUSE", Who.GM, (GameState.RUNNING,), example=Example("PAUSE", Situation.RUNNING_A_GAME, rank=2))
def pause(request: Request, reply: Reply) -> None:
    """Stops the clock. Orders and press are still taken."""
    transaction = request.transaction
    game = request.require_game()
    cancellation = deadlines.cancel_calendar_entry(transaction, game)
    game.state = GameState.PAUSED
    # In a paused game, this turns the deadline into the time that is left.
    deadlines.set_deadline(transaction, game, game.deadline or transaction.now)
    transaction.cancel_deferred(Job.ANNOUNCE_DEADLINE, game)
    news = "The GM has paused the game. You can still send orders and press."
    deadlines.announce(transaction, game, "the game is paused", news, cancellation=cancellation)
    seconds_left = max(game.paused_with or 0, 0)
    reply.say(f"The game {game.label} is paused, with {write_span(seconds_left)} left.")


@command("RESUME", Who.GM, (GameState.PAUSED,), example=Example("RESUME", Situation.RUNNING_A_GAME, rank=1))
def resume(request: Request, reply: Reply) -> None:
    """Starts the clock again with the time that was left, or with the short deadline if none was. A game that
    follows the zine goes on to the zine's next deadline."""
    transaction = request.transaction
    game = request.require_game()
    seconds_left = game.paused_with or 0
    if seconds_left <= 0:
        seconds_left = game.settings.short_deadline
    game.state = GameState.RUNNING
    game.paused_with = None
    deadline = cycle.after_pause(transaction, game, timedelta(seconds=seconds_left))
    deadlines.set_deadline(transaction, game, deadline)
    announce_deadline(transaction, game, "the game goes on", "The GM has resumed the game.")
    reply.say(f"The game {game.label} goes on. {deadlines.in_words(transaction, game, request.person)}")
