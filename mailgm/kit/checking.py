"""Every fault in a variant's data."""

import copy
from collections.abc import Iterator, Mapping
from typing import Any

from mailgm.club.games.settings import defaults
from mailgm.kit.faults import Fault, read_past_faults
from mailgm.kit.geography import check_board, check_drawing, clashes
from mailgm.parts import CentreVictory, load_variant, plugins
from mailgm.rules import play
from mailgm.rules.board import Province
from mailgm.rules.calendar import Calendar, PhaseKind
from mailgm.rules.classic.resolver import ClassicResolver
from mailgm.rules.part import Part
from mailgm.rules.position import Unit
from mailgm.rules.spelling import fold, suggestion
from mailgm.rules.tables import VariantError
from mailgm.rules.variant import Power, Variant

_STAND_INS = {"name": "?", "calendar.year": 1901, "calendar.seasons": [{"name": "Spring", "kind": "moves"}]}
_LISTS = ("homes", "centers", "units")


def check_data(data: Mapping[str, Any]) -> list[Fault]:
    faults: list[Fault] = []
    entries = data.get("provinces", {})
    provinces = check_board(entries, faults) if isinstance(entries, dict) else {}
    if isinstance(data.get("drawing"), dict):
        faults += check_drawing(data["drawing"], provinces)
    try:
        variant = read_past_faults(load_variant, _outline(data, provinces), _STAND_INS, faults)
        if variant:
            faults += [*_settings(variant), *_powers(variant, data), *_rules(variant, faults)]
        if not any(fault.grave and not fault.playable for fault in faults):
            faults += _opening(load_variant(data))
    except VariantError as error:
        faults.append(Fault(error.where, error.problem))
    except Exception as error:  # A package's part may raise anything.
        faults.append(Fault("parts", f"a part failed while setting up the game: {type(error).__name__}: {error}"))
    return [*faults, *_refused_packages(data)]


def _outline(data: Mapping[str, Any], provinces: Mapping[str, Province]) -> dict[str, Any]:
    """The data with a board that can be read, and without the powers' lists, whose entries are checked singly."""
    outline = dict(data)
    if isinstance(data.get("drawing"), dict):
        del outline["drawing"]
    if provinces:
        outline["provinces"] = {code: _readable(province, provinces) for code, province in provinces.items()}
    if isinstance(data.get("powers"), dict):
        outline["powers"] = {
            code: entry | {key: [] for key in _LISTS if _texts(entry, key)} if isinstance(entry, dict) else entry
            for code, entry in data["powers"].items()
        }
    return outline


def _readable(province: Province, known: Mapping[str, Province]) -> dict[str, Any]:
    """A coast that leads nowhere is given a border with itself, so that a fleet may still stand there."""
    fleet = {coast: [str(to) for to in places if to.province in known] for coast, places in province.fleet.items()}
    return {
        "name": province.name,
        "kind": province.terrain.value,
        "center": province.center,
        "aliases": list(province.aliases),
        "tags": list(province.tags),
        "army": [code for code in province.army if code in known],
        "fleet": (fleet[None] or [province.code]) if None in fleet else [],
        "coasts": {coast: places for coast, places in fleet.items() if coast},
    }


def _texts(entry: object, key: str) -> list[str]:
    value = entry.get(key) if isinstance(entry, dict) else None
    return value if isinstance(value, list) and all(isinstance(item, str) for item in value) else []


def _settings(variant: Variant) -> Iterator[Fault]:
    for name, value in variant.settings.items():
        alone = copy.copy(variant)
        alone.settings = {name: value}
        try:
            defaults(alone, "UTC")
        except VariantError as error:
            yield Fault(error.where, error.problem)
        if name in ("named_countries", "anonymous") and not isinstance(value, bool):
            yield Fault(f"settings.{name}", f"must be true or false, not {value!r}")


def _powers(variant: Variant, data: Mapping[str, Any]) -> Iterator[Fault]:
    yield from clashes("powers", {code: list(_names(power)) for code, power in variant.powers.items()})
    entries = {code: data["powers"][code] for code in variant.powers}
    yield from _centers(variant, entries)
    yield from _units(variant, entries)


def _names(power: Power) -> Iterator[tuple[str, str]]:
    yield "name", power.name
    if power.adjective != power.name:
        yield "adjective", power.adjective
    if power.initial:
        yield "initial", power.initial
    yield from (("aliases", alias) for alias in power.aliases)


def _centers(variant: Variant, powers: Mapping[str, Any]) -> Iterator[Fault]:
    owners: dict[str, str] = {}
    for power, entry in powers.items():
        for key, code in ((each, code) for each in ("homes", "centers") for code in _texts(entry, each)):
            where, owns = f"powers.{power}.{key}", key == "centers" or "centers" not in entry
            if code not in variant.board.provinces:
                hint = suggestion(code, variant.board.centers)
                yield Fault(where, f"{code} is not the code of a province.{hint}", code)
            elif code not in variant.board.centers:
                yield Fault(where, f"{code} is not a supply centre", code)
            elif owns and owners.setdefault(code, power) != power:
                yield Fault(where, f"{code} can't belong to both {owners[code]} and {power}", code)


def _units(variant: Variant, powers: Mapping[str, Any]) -> Iterator[Fault]:
    standing: dict[str, list[Unit]] = {}
    for power, text in ((power, text) for power, entry in powers.items() for text in _texts(entry, "units")):
        try:
            for unit in variant.resolver.read_units(power, [text]):
                standing.setdefault(unit.province, []).append(unit)
                if variant.resolver.crowded(standing[unit.province]):
                    raise ValueError(f"there is no room for {text!r}: {unit.province} is already occupied")
        except ValueError as error:
            yield Fault(f"powers.{power}.units", str(error), text)


def _rules(variant: Variant, faults: list[Fault]) -> list[Fault]:
    """A section that lost a key on the way in is no longer what the designer wrote, so no more is said of it."""
    checks = {"calendar": _calendar, "parts": _endings}
    whole = [check for key, check in checks.items() if not any(fault.where.startswith(key) for fault in faults)]
    return [fault for check in whole for fault in check(variant)]


def _calendar(variant: Variant) -> Iterator[Fault]:
    seasons, meanings = variant.calendar.seasons, dict[str, int]()
    for number, season in enumerate(seasons):
        for name in dict.fromkeys(name.replace("{year}", "") for name in (season.title, season.code, *season.aliases)):
            if any(char.isdigit() for char in name):
                yield Fault("calendar.seasons", f"{name.strip()!r} can't hold a digit, which would be read as the year")
            elif meanings.setdefault(fold(name), number) != number:
                yield Fault("calendar.seasons", f"clashing names: {name.strip()!r} would mean two seasons")
        if "{year}" not in season.code:
            yield Fault("calendar.seasons", f"the code {season.code!r} needs {{year}}")
    if isinstance(variant.resolver, ClassicResolver):
        yield from (Fault("calendar.seasons", problem) for problem in _gaps(variant.calendar))


def _gaps(calendar: Calendar) -> Iterator[str]:
    seasons = calendar.seasons
    for season, following in zip(seasons, seasons[1:] + seasons[:1], strict=True):
        name = season.title.replace("{year}", "").strip()
        if season.kind is PhaseKind.MOVES and following.kind is not PhaseKind.RETREATS:
            yield f"{name} must be followed by a season of retreats"
        elif season.kind is PhaseKind.MOVES and season.captures and not following.captures:
            yield f"{name} has `captures`, so the retreats after it need `captures` too"
    if not any(season.captures for season in seasons):
        yield "no season has `captures = true`, so centres would never change hands"


def _endings(variant: Variant) -> Iterator[Fault]:
    total = len(variant.board.centers)
    for number, part in enumerate(variant.parts, 1):
        if isinstance(part, CentreVictory) and not 0 < part.needed <= total:
            yield Fault(f"parts[{number}].centers", f"no one can win with {part.needed} of the {total} centres")
    if variant.board.provinces and all(type(part).ending is Part.ending for part in variant.parts):
        problem = "no part ends the game, so only a vote or the GM can. A variant's parts replace those of its base"
        yield Fault("parts", problem, grave=False)


def _opening(variant: Variant) -> Iterator[Fault]:
    position = play.opening(variant, "0")
    if not isinstance(variant.resolver, ClassicResolver) and not variant.board.provinces:
        return
    if not variant.board.provinces:
        yield Fault("provinces", "is missing: the variant has no board")
    if len(variant.played_powers) < 2:
        yield Fault("powers", "a game needs at least two played powers")
    for power in (power for power in variant.played_powers if not position.survives(power)):
        yield Fault(f"powers.{power}", f"{power} starts with no centre and no unit")


def _refused_packages(data: Mapping[str, Any]) -> Iterator[Fault]:
    for number, row in enumerate(data["parts"] if isinstance(data.get("parts"), list) else [], 1):
        if isinstance(row, dict) and (problem := plugins().refused.get(str(row.get("use")))):
            yield Fault(f"parts[{number}].use", problem)
