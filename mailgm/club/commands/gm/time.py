"""The GM's commands about deadlines and a game's other settings."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.table import IN_PLAY, NOT_OVER, Who, admit, command, understood, units
from mailgm.club.context import Job
from mailgm.club.games import deadlines, history, settings, setup
from mailgm.language.dates import END_OF_DAY, Schedule, read_moment, read_span
from mailgm.reports.times import write_span
from mailgm.rules.rulebook import RULEBOOKS
from mailgm.rules.spelling import fold, suggestion
from mailgm.rules.tables import VariantError
from mailgm.store.games import Game, GameState, Standing

_NJUDGE_SETTINGS = {
    "Use SET SCHEDULE for moves, and SET SHORT DEADLINE for retreats and builds.": "move moves retreat adjust start",
    "Use SET PRESS WHITE, GREY or BLACK.": "white grey gray nowhite nogrey fake nofake partial nopartial",
    "Use SET GRACE. A late power's units hold when it ends.": "nmr nonmr",
    "Use SET DRAW with the powers that would share it.": "dias nodias concessions noconcessions",
    "Use SET ENTRY APPROVAL.": "access dedication level private public",
    "Choose the variant in CREATE. LIST shows the variants.": "variant gunboat",
    "Use COMMENT ... END, or HOUSE RULES ... END.": "comment comments",
    "Every game here has a GM. PROMOTE gives it a guest.": "moderate unmoderate",
    "There are no proxies. Each power orders its own units.": "proxy noproxy",
    "RATINGS counts every finished game.": "rated unrated",
    "Use OBSERVE or WITHDRAW, and the game's name.": "watch nowatch observer",
    "Use NUMBER and the game's name.": "bn mn",
}


def _move_deadline(sitting: Sitting, game: Game, deadline: datetime) -> None:
    transaction = sitting.transaction
    if deadline <= transaction.now:
        raise RefusalError(f"That is {sitting.when(deadline)}, which is already past. PROCESS runs a phase now.")
    deadlines.set_deadline(transaction, game, deadline)
    for seat in game.seats:
        seat.used_grace = False
    if game.state is GameState.PAUSED:
        sitting.say(f"The game is paused. RESUME will give the players {write_span(game.paused_with or 0)}.")
        return
    sitting.say(f"The deadline for {game.phase_title} is {sitting.when(deadline)}.")
    if game.in_play and not transaction.is_deferred(Job.ANNOUNCE_START, game):
        transaction.defer(
            Job.ANNOUNCE_DEADLINE,
            game,
            lambda: deadlines.announce(transaction, game, "a new deadline", "The GM has moved the deadline."),
        )


@command("SET DEADLINE <date>", Who.GM, NOT_OVER)
def set_deadline(sitting: Sitting, text: str) -> None:
    """Sets this phase's deadline, in your own time zone: Friday at 18:00, or 15 January 2027 6pm. With no time of day
    it is the schedule's, or else 23:59."""
    game, zone = sitting.game, sitting.transaction.zone(sitting.person)
    schedule = game.settings.schedule
    usual = END_OF_DAY
    if schedule.minute_of_day is not None and schedule.zone == zone:
        usual = usual.replace(*divmod(schedule.minute_of_day, 60))
    with understood():
        deadline = read_moment(text, sitting.arrived, zone, usual)
    _move_deadline(sitting, game, deadline)


@command("EXTEND <time>", Who.GM, IN_PLAY)
def extend(sitting: Sitting, text: str) -> None:
    """Puts the deadline off by that long, such as 3 days. If that would still be in the past, it counts from now.
    EXTEND TO and a date works too."""
    game, now = sitting.game, sitting.transaction.now
    if until := re.match(r"(?i)(?:to|until|till) ", text):
        set_deadline(sitting, text[until.end() :])
        return
    with understood():
        seconds = read_span(text)
    if not seconds:
        raise RefusalError("Say by how long, such as 3 days.")
    in_days = re.search(r"(?i)(?<![a-z])[dw]|fortnight", text)  # Days keep the hour on the wall, and hours are exact.
    deadline = Schedule(seconds, game.settings.schedule.zone if in_days else "UTC")
    later = deadline.after(game.deadline or now + timedelta(seconds=game.paused_with or 0))
    _move_deadline(sitting, game, later if later > now else deadline.after(now.replace(microsecond=0)))


@command("PAUSE", Who.GM, (GameState.RUNNING,))
def pause(sitting: Sitting) -> None:
    """Stops the clock. Orders and press are still taken."""
    transaction, game = sitting.transaction, sitting.game
    cancellation = deadlines.cancel_calendar_entry(transaction, game)
    deadline, game.state = game.deadline or transaction.now, GameState.PAUSED
    deadlines.set_deadline(transaction, game, deadline)
    transaction.cancel_deferred(Job.ANNOUNCE_DEADLINE, game)
    news = "The GM has paused the game. You can still send orders and press."
    deadlines.announce(transaction, game, "the game is paused", news, cancellation=cancellation)
    sitting.say(f"The game {game.name} is paused, with {write_span(max(game.paused_with or 0, 0))} left.")


@command("RESUME", Who.GM, (GameState.PAUSED,))
def resume(sitting: Sitting) -> None:
    """Starts the clock again with the time that was left, or with the short deadline if none was."""
    transaction, game = sitting.transaction, sitting.game
    left = game.paused_with if game.paused_with and game.paused_with > 0 else game.settings.short_deadline
    game.state, game.paused_with = GameState.RUNNING, None
    deadlines.set_deadline(transaction, game, transaction.now.replace(microsecond=0) + timedelta(seconds=left))
    transaction.defer(
        Job.ANNOUNCE_DEADLINE,
        game,
        lambda: deadlines.announce(transaction, game, "the game goes on", "The GM has resumed the game."),
    )
    sitting.say(f"The game {game.name} goes on. {deadlines.in_words(transaction, game, sitting.person)}")


@command("SET <setting> <value>", Who.GM, NOT_OVER, admits_itself=True)
def set_(sitting: Sitting, name: str, value: str | None) -> None:
    """Changes how the game is run. SET RULEBOOK takes 1971 or 2023. A variant's own options are set before it
    starts."""
    words = f"{name} {value or ''}".strip()
    if found := settings.find(words):
        admit(sitting, "set")
        _change_setting(sitting, *found)
    elif fold(name) == "rulebook":
        admit(sitting, "set")
        _change_rulebook(sitting, (value or "").strip("."))
    elif option := sitting.selected and _find_option(sitting.selected, words):
        admit(sitting, "set")
        _change_option(sitting, *option)
    else:
        _unknown(sitting, name)


def _changed(sitting: Sitting, line: str) -> None:
    sitting.say(line)
    if sitting.game.in_play and not sitting.transaction.is_deferred(Job.ANNOUNCE_START, sitting.game):
        history.add_news(sitting.transaction, sitting.game, f"The GM has changed a setting. {line}")


def _change_setting(sitting: Sitting, setting: settings.Setting, text: str) -> None:
    transaction, game = sitting.transaction, sitting.game
    with understood():
        game.settings = replace(game.settings, **{setting.field: setting.read(text, transaction.zone(sitting.person))})
    deadlines.settings_changed(transaction, game)
    _changed(sitting, settings.line(setting, game.settings))
    if setting.field == "schedule" and game.in_play:
        _follow_schedule(sitting, game)


def _follow_schedule(sitting: Sitting, game: Game) -> None:
    """Only a first deadline that no one has chosen moves, since a game may start before its GM can set a schedule."""
    if game.deadline_count == 1 and game.deadline and sitting.transaction.now < game.deadline:
        _move_deadline(sitting, game, deadlines.usual(sitting.transaction, game))
    else:
        sitting.say("That is for later deadlines. SET DEADLINE moves the present one.")


def _change_rulebook(sitting: Sitting, name: str) -> None:
    if name not in RULEBOOKS:
        raise RefusalError(f"The rulebooks are {' and '.join(RULEBOOKS)}.")
    setup.change_rules(sitting.transaction, sitting.game, {**sitting.game.variant.data, "rulebook": name})
    _changed(sitting, f"Rulebook: {name}.")


def _find_option(game: Game, words: str) -> tuple[int, str, str] | None:
    """The number of the rule part whose option the words begin with, the option, and the value."""
    spoken = words.replace("_", " ").replace("-", " ").lower().split()
    for number, part in enumerate(game.variant.parts):
        for option in part.options:
            wanted = option.replace("-", "_").split("_")
            if spoken[: len(wanted)] == wanted:
                return number, option, " ".join(spoken[len(wanted) :]).strip(".")
    return None


def _change_option(sitting: Sitting, number: int, option: str, text: str) -> None:
    game = sitting.game
    if game.state is not GameState.FORMING:
        raise RefusalError("A variant's options can be set only before the game starts.")
    data, problem = game.variant.data, ""
    plain = int(text) if text.isdecimal() and len(text) < 7 else {"on": True, "off": False}.get(text, text)
    for value in dict.fromkeys([plain, text.replace(" ", "-"), text.replace(" ", "_")]):
        parts = [{**row, option: value} if n == number else row for n, row in enumerate(data["parts"])]
        try:
            setup.change_rules(sitting.transaction, game, {**data, "parts": parts})
        except VariantError as error:
            problem = problem or f"It {error.problem}"
        else:
            _changed(sitting, settings.option_line(option, value))
            if game.people(Standing.ENTRANT):
                setup.start_if_full(sitting.transaction, game)
            return
    raise RefusalError(problem)


def _unknown(sitting: Sitting, name: str) -> None:
    """ "Set sail for Brest" is chat. The value isn't echoed, since the name may be a mistyped PASSWORD."""
    personal = [unit.keywords.split()[1] for unit in units().values() if unit.keywords.startswith("SET ")]
    hint = suggestion(name, [*personal, "RULEBOOK", *(setting.names[0].upper() for setting in settings.SETTINGS)])
    advice = next((advice for advice, names in _NJUDGE_SETTINGS.items() if name.lower() in names.split()), None)
    if advice or hint or sitting.line.startswith("SET"):
        sitting.line = f"SET {name}"
        raise RefusalError(advice or f"There is no such setting.{hint} HELP SET lists them.")
