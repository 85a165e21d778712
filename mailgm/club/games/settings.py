"""The settings that a GM gives with SET: how each is read, and how it is said."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from mailgm.language.dates import WEEK, Schedule, read_schedule, read_span
from mailgm.parts import is_by_hand
from mailgm.reports.times import write_schedule, write_span
from mailgm.reports.words import listed
from mailgm.rules.spelling import fold
from mailgm.rules.tables import VariantError
from mailgm.rules.variant import Variant
from mailgm.store.games import Game
from mailgm.store.settings import Colour, Seasons, Settings

_MOST_REMINDERS = 5
_NEED_RULES = ("seasons", "short_deadline", "review")
_SEASONS = {
    Seasons.AUTO: "retreats and builds run at once if everyone's conditional orders cover them",
    Seasons.POSTAL: "retreats and builds always run at once, so send them with your moves",
    Seasons.SEPARATE: "retreats and builds have deadlines of their own",
}
_COLOURS = {
    Colour.WHITE: "white only",
    Colour.GREY: "white, or grey (unsigned)",
    Colour.BLACK: "white, grey or black (forged)",
}


@dataclass(frozen=True)
class Setting:
    field: str
    names: tuple[str, ...]
    """The first is the one that help gives. A name may be two words."""
    values: str
    read: Callable[[str, str], Any]
    """Takes the text and the writer's zone, and raises ValueError."""
    say: Callable[[Any], str]


def _choice(options: dict[str, Any]) -> Callable[[str, str], Any]:
    def read(text: str, zone: str) -> Any:
        if fold(text) not in options:
            raise ValueError(f"Say {listed((name.upper() for name in options if name), 'or')}.")
        return options[fold(text)]

    return read


def _colour(text: str, zone: str) -> Colour:
    words = set(re.findall(r"[a-z]+", text.lower().replace("gray", "grey"))) - {"and", "only"}
    if not words or not words <= set(Colour):
        raise ValueError("Say WHITE, GREY or BLACK. Each allows those before it.")
    return [colour for colour in Colour if colour in words][-1]


def _reminders(text: str, zone: str) -> tuple[int, ...]:
    leads = {read_span(part) for part in re.split(r",| and ", re.sub(r"(?i)\s+before\b.*", "", text)) if part.strip()}
    if not leads or len(leads) > _MOST_REMINDERS:
        raise ValueError(f"Give up to {_MOST_REMINDERS} lengths of time, such as 3 days, 12 hours. Or say OFF.")
    return tuple(sorted(leads - {0}, reverse=True))


def _short_deadline(text: str, zone: str) -> int:
    if not (seconds := read_span(text)):
        raise ValueError("For no deadline at all, use SET SEASONS POSTAL.")
    return seconds


_ON_OFF = _choice({"on": True, "off": False, "yes": True, "no": False, "": True})


def _on_off(value: bool) -> str:
    return "on" if value else "off"


SETTINGS = (
    Setting("schedule", ("schedule",), "every 2 weeks on Friday at 18:00", read_schedule, write_schedule),
    Setting(
        "seasons", ("seasons",), "AUTO|POSTAL|SEPARATE", _choice({s.value: s for s in Seasons}), _SEASONS.__getitem__
    ),
    Setting("short_deadline", ("short deadline", "retreats", "short"), "2 days", _short_deadline, write_span),
    Setting("grace", ("grace", "grace period"), "24 hours", lambda text, zone: read_span(text), write_span),
    Setting(
        "reminders",
        ("reminders", "reminder"),
        "3 days, 12 hours",
        _reminders,
        lambda leads: f"{listed(map(write_span, leads))} before the deadline" if leads else "off",
    ),
    Setting("press", ("press", "press colours", "press colors"), "WHITE|GREY|BLACK", _colour, _COLOURS.__getitem__),
    Setting("early_runs", ("early runs", "early", "earlyruns", "early run"), "ON|OFF", _ON_OFF, _on_off),
    Setting("review", ("review",), "ON|OFF", _ON_OFF, _on_off),
    Setting(
        "approval",
        ("entry",),
        "OPEN|APPROVAL",
        _choice({"open": False, "approval": True}),
        lambda approval: "by the GM's approval" if approval else "open",
    ),
)


def find(words: str) -> tuple[Setting, str] | None:
    """The setting that the words begin with, and the rest of them."""
    named = sorted(((name, setting) for setting in SETTINGS for name in setting.names), key=lambda pair: -len(pair[0]))
    for name, setting in named:
        if found := re.match(rf"(?i){name.replace(' ', '[ _-]')}\b[\s:=]*(?:to )?", words):
            return setting, words[found.end() :]
    return None


def line(setting: Setting, chosen: Settings) -> str:
    return f"{setting.names[0].capitalize()}: {setting.say(getattr(chosen, setting.field))}."


def option_line(option: str, value: object) -> str:
    return f"{option.replace('_', ' ').capitalize()}: {_on_off(value) if isinstance(value, bool) else value}."


def in_words(game: Game) -> list[str]:
    if is_by_hand(game.variant):
        return [line(setting, game.settings) for setting in SETTINGS if setting.field not in _NEED_RULES]
    rows = zip(game.variant.parts, game.variant.data.get("parts", ()), strict=True)
    options = [option_line(option, row[option]) for part, row in rows for option in part.options if option in row]
    return [
        f"Rulebook: {game.variant.rulebook.name}.",
        *options,
        *(line(setting, game.settings) for setting in SETTINGS),
    ]


def defaults(variant: Variant, zone: str) -> Settings:
    """A variant's `[settings]` are written as a GM would write them, and `named_countries` and `anonymous` as true."""
    chosen = Settings(Schedule(WEEK, zone))
    for name, value in variant.settings.items():
        found = find(name)
        try:
            if name in ("named_countries", "anonymous"):
                change: dict[str, Any] = {name: value is True}
            elif found:
                change = {
                    found[0].field: found[0].read(_on_off(value) if isinstance(value, bool) else str(value), zone)
                }
            else:
                raise ValueError("There is no such setting.")
        except ValueError as error:
            raise VariantError(f"settings.{name}", str(error)) from None
        chosen = replace(chosen, **change)
    return chosen
