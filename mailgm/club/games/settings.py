"""The settings that a GM gives with SET: how each is read, and how it is said."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from mailgm.language.dates import WEEK, Schedule, read_schedule, read_span
from mailgm.parts import NamedTurns, is_by_hand
from mailgm.reports.times import write_schedule, write_span
from mailgm.reports.words import counted, listed
from mailgm.rules.spelling import fold
from mailgm.rules.tables import VariantError
from mailgm.rules.variant import Variant
from mailgm.store.games import Game
from mailgm.store.settings import Disorder, PressColour, Seasons, Settings, Silence

_MOST_REMINDERS = 5
_NOT_FOR_GAMES_BY_HAND = (
    "disorder",
    "seasons",
    "short_deadline",
    "review",
    "last_year",
    "separation_requests",
    "combines_first_winter",
    "standing_orders",
    "proxies",
)
_ALL_AT_ONCE = "Sequence: off, so everyone moves at once."
_SET_ONLY_BY_VARIANTS = ("named_countries", "anonymous")
_SEASONS = {
    Seasons.AUTO: "retreats and builds run at once if everyone's conditional orders cover them",
    Seasons.POSTAL: "retreats and builds always run at once, so send them with your moves",
    Seasons.SEPARATE: "retreats and builds have deadlines of their own",
    Seasons.COMBINED: "retreats and builds are due with the next moves, which may depend on them",
}
_DISORDER = {
    Disorder.HOLD: "a power with no player holds",
    Disorder.AUTO: "the automatic player plays a power with no player, until a standby comes",
}
_COLOURS = {
    PressColour.NONE: "none, except to and from the GM (gunboat)",
    PressColour.WHITE: "white only",
    PressColour.GREY: "white, or grey (unsigned)",
    PressColour.BLACK: "white, grey or black (forged)",
}


@dataclass(frozen=True)
class Setting:
    """One thing that SET can change."""

    field: str
    """Its field in the stored `Settings`."""
    names: tuple[str, ...]
    """The first is the one that help gives. A name may be two words."""
    values: str
    """The values, or an example of one, as help gives them."""
    read: Callable[[str, str], Any]
    """Takes the text and the writer's zone, and raises ValueError."""
    say: Callable[[Any], str]


def _choice_of(options: dict[str, Any]) -> Callable[[str, str], Any]:
    def read(text: str, zone: str) -> Any:
        if fold(text) not in options:
            words = [word.upper() for word in options if word]
            raise ValueError(f"Say {listed(words, 'or')}.")
        return options[fold(text)]

    return read


_read_on_off = _choice_of({"on": True, "off": False, "yes": True, "no": False, "": True})
_read_seasons = _choice_of({seasons.value: seasons for seasons in Seasons})
_read_silence = _choice_of({silence.value: silence for silence in Silence})
_read_disorder = _choice_of({disorder.value: disorder for disorder in Disorder})
_read_first_winter = _choice_of({"separate": False, "combined": True})
_read_addresses = _choice_of({"open": True, "closed": False, "private": False})
_read_entry = _choice_of({"open": False, "approval": True})


def _read_colour(text: str, zone: str) -> PressColour:
    """Return the darkest colour of press that the text names."""
    words = set(re.findall(r"[a-z]+", text.lower().replace("gray", "grey")))
    words -= {"and", "only"}
    if words and words <= {"none", "off", "no", "gunboat"}:
        return PressColour.NONE
    if not words or not words <= set(PressColour) - {PressColour.NONE}:
        raise ValueError("Say WHITE, GREY or BLACK. Each allows those before it. NONE makes a gunboat game.")
    named = [colour for colour in PressColour if colour in words]
    return named[-1]


def _read_reminders(text: str, zone: str) -> tuple[int, ...]:
    # Any length of time may have its own "before", or "before the deadline".
    spans = re.sub(r"(?i)\s+before\b.*?(?=,| and |$)", "", text)
    leads = {read_span(span) for span in re.split(r",| and ", spans) if span.strip()}
    if not leads or len(leads) > _MOST_REMINDERS:
        raise ValueError(f"Give up to {_MOST_REMINDERS} lengths of time, such as 3 days, 12 hours. Or say OFF.")
    return tuple(sorted(leads - {0}, reverse=True))


def _read_short_deadline(text: str, zone: str) -> int:
    seconds = read_span(text)
    if not seconds:
        raise ValueError("For no deadline at all, use SET SEASONS POSTAL.")
    return seconds


def _read_grace(text: str, zone: str) -> int:
    return read_span(text)


def _read_last_year(text: str, zone: str) -> int | None:
    """Read a year as a phase counts it, in which 1 BC is 0."""
    if fold(text) in ("off", "none", "no"):
        return None
    found = re.fullmatch(r"(\d{1,6})(bce?)?(?:ad)?", fold(text))
    if not found:
        raise ValueError("Give a year, such as 1912. Or say OFF.")
    return 1 - int(found[1]) if found[2] else int(found[1])


def _read_requests(text: str, zone: str) -> int:
    found = re.fullmatch(r"([1-9][0-9]?)(?:requests?)?", fold(text))
    if not found:
        raise ValueError("Give the number of requests that it takes, such as 2.")
    return int(found[1])


def _say_requests(count: int) -> str:
    return f"combined seasons are split on {counted(count, 'request')}"


def _say_first_winter(is_combined: bool) -> str:
    return "combined like any other" if is_combined else "separate, even where seasons are combined"


def _say_addresses(are_open: bool) -> str:
    return "the players can see each other's" if are_open else "private"


def _say_last_year(year: int | None) -> str:
    if year is None:
        return "none"
    name = str(year) if year > 0 else f"{1 - year} BC"
    return f"{name}, after which the survivors draw"


def _say_dias(all_survivors: bool) -> str:
    return "a draw includes all survivors" if all_survivors else "a draw may leave survivors out"


def _say_silence(silence: Silence) -> str:
    if silence is Silence.ABSTAIN:
        return "a player who doesn't vote on a proposal isn't counted"
    return f"a player who doesn't vote on a proposal is counted as {silence}"


def _say_on_off(value: bool) -> str:
    return "on" if value else "off"


def _say_reminders(leads: tuple[int, ...]) -> str:
    if not leads:
        return "off"
    return f"{listed(map(write_span, leads))} before the deadline"


def _say_entry(approval: bool) -> str:
    return "by the GM's approval" if approval else "open"


def _as_written(value: object) -> str:
    """Write a value from a variant's file as a GM would."""
    return _say_on_off(value) if isinstance(value, bool) else str(value)


SETTINGS = (
    Setting("schedule", ("schedule",), "every 2 weeks on Friday at 18:00", read_schedule, write_schedule),
    Setting("seasons", ("seasons",), "AUTO|POSTAL|SEPARATE|COMBINED", _read_seasons, _SEASONS.__getitem__),
    Setting("short_deadline", ("short deadline", "retreats", "short"), "2 days", _read_short_deadline, write_span),
    Setting("grace", ("grace", "grace period"), "24 hours", _read_grace, write_span),
    Setting("reminders", ("reminders", "reminder"), "3 days, 12 hours", _read_reminders, _say_reminders),
    Setting(
        "press", ("press", "press colours", "press colors"), "NONE|WHITE|GREY|BLACK", _read_colour, _COLOURS.__getitem__
    ),
    Setting("early_runs", ("early runs", "early", "earlyruns", "early run"), "ON|OFF", _read_on_off, _say_on_off),
    Setting("review", ("review",), "ON|OFF", _read_on_off, _say_on_off),
    Setting("disorder", ("disorder", "civil disorder"), "HOLD|AUTO", _read_disorder, _DISORDER.__getitem__),
    Setting("approval", ("entry",), "OPEN|APPROVAL", _read_entry, _say_entry),
    Setting("dias", ("DIAS",), "ON|OFF", _read_on_off, _say_dias),
    Setting("silence", ("silence", "silence counts as", "nvr"), "NO|YES|ABSTAIN", _read_silence, _say_silence),
    Setting("last_year", ("last year", "final year", "end year"), "1912", _read_last_year, _say_last_year),
    Setting(
        "separation_requests", ("separation", "separations", "separation requests"), "2", _read_requests, _say_requests
    ),
    Setting("combines_first_winter", ("first Winter",), "SEPARATE|COMBINED", _read_first_winter, _say_first_winter),
    Setting("standing_orders", ("standing orders", "standing"), "ON|OFF", _read_on_off, _say_on_off),
    Setting("proxies", ("proxy", "proxies"), "ON|OFF", _read_on_off, _say_on_off),
    Setting("open_addresses", ("addresses",), "OPEN|CLOSED", _read_addresses, _say_addresses),
)


def find(words: str) -> tuple[Setting, str] | None:
    """Return the setting that the words begin with, and the rest of them. The longest name that fits is taken."""
    by_name: dict[str, Setting] = {}
    for setting in SETTINGS:
        by_name |= dict.fromkeys(setting.names, setting)
    for name in sorted(by_name, key=len, reverse=True):
        spellings = name.replace(" ", "[ _-]")
        found = re.match(rf"(?i){spellings}\b[\s:=]*(?:to )?", words)
        if found:
            return by_name[name], words[found.end() :]
    return None


def line(setting: Setting, chosen: Settings) -> str:
    """Give one setting's name and its value in a game."""
    name = setting.names[0]
    value = getattr(chosen, setting.field)
    return f"{name[0].upper()}{name[1:]}: {setting.say(value)}."


def option_line(option: str, value: object) -> str:
    """Give the name and value of an option of a rule part."""
    name = option.replace("_", " ").capitalize()
    return f"{name}: {_as_written(value)}."


def sequence_line(variant: Variant) -> str:
    """Say in what order the seats of a game judged by hand move."""
    turns = variant.part(NamedTurns)
    if turns is None or not turns.sequence:
        return _ALL_AT_ONCE
    names = ", ".join(variant.powers[power].name for power in turns.sequence)
    return f"Sequence: {names}. Each move is published before the next is due."


def in_words(game: Game) -> list[str]:
    """Describe how the game is run, with a line for its rulebook, for each option and for each setting."""
    variant = game.variant
    if is_by_hand(variant):
        settings = [setting for setting in SETTINGS if setting.field not in _NOT_FOR_GAMES_BY_HAND]
        return [sequence_line(variant), *(line(setting, game.settings) for setting in settings)]
    if game.practice:
        return [*_rules_in_words(variant), "It is a practice game, with no deadlines."]
    return [*_rules_in_words(variant), *(line(setting, game.settings) for setting in SETTINGS)]


def unusual_in_words(game: Game, original: Variant | None) -> list[str]:
    """Describe how the game is run, leaving out what is at its default. `original` is its variant, as the GM found it.

    A setting in which the variant itself is unusual is kept, since postal seasons can cost a newcomer a build.
    """
    zone = game.settings.schedule.zone
    plain = Settings(Schedule(WEEK, zone))
    variants_own = defaults(game.variant, zone)
    usual = _rules_in_words(original) if original else []
    usual.append(_ALL_AT_ONCE)
    for setting in SETTINGS:
        if line(setting, plain) == line(setting, variants_own):
            usual.append(line(setting, plain))
    return [each for each in in_words(game) if each not in usual]


def _rules_in_words(variant: Variant) -> list[str]:
    lines = [f"Rulebook: {variant.rulebook.name}."]
    for part, row in zip(variant.parts, variant.data.get("parts", ()), strict=True):
        lines += [option_line(option, row[option]) for option in part.options if option in row]
    return lines


def defaults(variant: Variant, zone: str) -> Settings:
    """Return the settings that a new game of this variant has. Raises VariantError.

    A variant's `[settings]` are written as a GM would write them, and `named_countries` and `anonymous` as true.
    """
    chosen = Settings(Schedule(WEEK, zone))
    for name, value in variant.settings.items():
        try:
            change = _read_default(name, value, zone)
        except ValueError as error:
            raise VariantError(f"settings.{name}", str(error)) from None
        chosen = replace(chosen, **change)
    return chosen


def _read_default(name: str, value: object, zone: str) -> dict[str, Any]:
    if name in _SET_ONLY_BY_VARIANTS:
        return {name: value is True}
    found = find(name)
    if found is None:
        raise ValueError("There is no such setting.")
    setting, _ = found
    return {setting.field: setting.read(_as_written(value), zone)}
