"""Finding every fault in a variant's data. `board_checks` holds the checks of its provinces and drawing."""

import copy
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from mailgm.club.games.settings import defaults
from mailgm.kit.board_checks import check_board, check_drawing, check_names
from mailgm.kit.drawing_checks import compare_drawing
from mailgm.kit.faults import Fault, read_past_faults
from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import print_order, write_order
from mailgm.parts import CentreVictory, load_variant, plugins
from mailgm.reports.words import MissingWordsError, reasons_without_words
from mailgm.rules import play
from mailgm.rules.board import Board, Province
from mailgm.rules.calendar import Calendar, PhaseKind
from mailgm.rules.classic.resolver import ClassicResolver
from mailgm.rules.part import Part
from mailgm.rules.position import Position, Unit
from mailgm.rules.spelling import fold, suggestion
from mailgm.rules.tables import VariantError
from mailgm.rules.variant import Power, Variant

_STAND_INS = {"name": "?", "calendar.year": 1901, "calendar.seasons": [{"name": "Spring", "kind": "moves"}]}
"""What takes the place of a required key that is faulty, so that the rest can be checked."""
_ORDERS_TRIED = 20
_POWER_LISTS = ("homes", "centers", "units")


def check_data(data: Mapping[str, Any]) -> list[Fault]:
    """List every fault in a variant's data.

    The board is checked first. The rest is then read against a board from which the faults have been left out, so that
    one mistake hides no other. Only a variant with nothing else to stop it has its opening position set up.
    """
    faults: list[Fault] = []
    provinces: dict[str, Province] = {}
    if isinstance(data.get("provinces"), dict):
        provinces = check_board(data["provinces"], faults)
    if isinstance(data.get("drawing"), dict):
        faults += check_drawing(data["drawing"], provinces)
        if not any(fault.prevents_play for fault in faults):
            faults += compare_drawing(data["drawing"], Board(provinces.values()))
    try:
        variant = read_past_faults(load_variant, _simplified(data, provinces), _STAND_INS, faults)
        if variant:
            faults += [*_check_settings(variant), *_check_powers(variant, data), *_check_rules(variant, faults)]
        if not any(fault.prevents_play for fault in faults):
            faults += _check_opening(load_variant(data))
    except VariantError as error:
        faults.append(Fault(error.where, error.problem))
    except Exception as error:  # A package's part may raise anything.
        faults.append(Fault("parts", f"a part failed while setting up the game: {type(error).__name__}: {error}"))
    return [*faults, *_check_packages(data)]


def _simplified(data: Mapping[str, Any], provinces: Mapping[str, Province]) -> dict[str, Any]:
    """Copy the data with a board that can be read, and without what is checked apart: drawing, centres and units."""
    simplified = dict(data)
    if isinstance(data.get("drawing"), dict):
        del simplified["drawing"]
    if provinces:
        simplified["provinces"] = {code: _readable_entry(province, provinces) for code, province in provinces.items()}
    if isinstance(data.get("powers"), dict):
        simplified["powers"] = {code: _with_empty_lists(entry) for code, entry in data["powers"].items()}
    return simplified


def _with_empty_lists(power_entry: object) -> object:
    if not isinstance(power_entry, dict):
        return power_entry
    return power_entry | {key: [] for key in _POWER_LISTS if _strings(power_entry, key)}


def _readable_entry(province: Province, known: Mapping[str, Province]) -> dict[str, Any]:
    """Write a province as data again, without its borders with provinces that don't exist."""
    fleet = []
    coasts = {}
    for coast, places in province.fleet.items():
        neighbours = [str(place) for place in places if place.province in known]
        if coast is None:
            # A shore that leads nowhere is given a border with itself, so that a fleet may still stand there.
            fleet = neighbours or [province.code]
        elif coast:
            coasts[coast] = neighbours
    return {
        "name": province.name,
        "kind": province.terrain.value,
        "center": province.center,
        "aliases": list(province.aliases),
        "tags": list(province.tags),
        "army": [code for code in province.army if code in known],
        "fleet": fleet,
        "coasts": coasts,
    }


def _strings(entry: object, key: str) -> list[str]:
    """Get the list of strings under a key, or an empty list if the entry has anything else there."""
    if not isinstance(entry, dict):
        return []
    value = entry.get(key)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return value
    return []


def _check_settings(variant: Variant) -> Iterator[Fault]:
    """Try each of the variant's game settings alone, since they too are read only as far as the first fault."""
    for name, value in variant.settings.items():
        with_one_setting = copy.copy(variant)
        with_one_setting.settings = {name: value}
        try:
            defaults(with_one_setting, "UTC")
        except VariantError as error:
            yield Fault(error.where, error.problem)
        if name in ("named_countries", "anonymous") and not isinstance(value, bool):
            yield Fault(f"settings.{name}", f"must be true or false, not {value!r}")


def _check_powers(variant: Variant, data: Mapping[str, Any]) -> Iterator[Fault]:
    yield from check_names("powers", {code: _power_names(power) for code, power in variant.powers.items()})
    power_entries = {code: data["powers"][code] for code in variant.powers}
    yield from _check_centers(variant, power_entries)
    yield from _check_units(variant, power_entries)


def _power_names(power: Power) -> list[tuple[str, str]]:
    """List each name that a power goes by, after the key that gives it."""
    names = [("name", power.name)]
    if power.adjective != power.name:
        names.append(("adjective", power.adjective))
    if power.initial:
        names.append(("initial", power.initial))
    return names + [("aliases", alias) for alias in power.aliases]


def _check_centers(variant: Variant, power_entries: Mapping[str, Any]) -> Iterator[Fault]:
    board = variant.board
    owners: dict[str, str] = {}
    for power, entry in power_entries.items():
        for key in ("homes", "centers"):
            where = f"powers.{power}.{key}"
            # A power owns its homes at the start, unless it has a list of centres too.
            is_owned = key == "centers" or "centers" not in entry
            for code in _strings(entry, key):
                if code not in board.provinces:
                    yield Fault(where, f"{code} is not the code of a province.{suggestion(code, board.centers)}", code)
                elif code not in board.centers:
                    yield Fault(where, f"{code} is not a supply centre", code)
                elif is_owned and owners.setdefault(code, power) != power:
                    yield Fault(where, f"{code} can't belong to both {owners[code]} and {power}", code)


def _check_units(variant: Variant, power_entries: Mapping[str, Any]) -> Iterator[Fault]:
    units_by_province: dict[str, list[Unit]] = {}
    for power, entry in power_entries.items():
        for text in _strings(entry, "units"):
            try:
                for unit in variant.resolver.read_units(power, [text]):
                    occupants = units_by_province.setdefault(unit.province, [])
                    occupants.append(unit)
                    if variant.resolver.crowded(occupants):
                        raise ValueError(f"there is no room for {text!r}: {unit.province} is already occupied")
            except ValueError as error:
                yield Fault(f"powers.{power}.units", str(error), text)


def _check_rules(variant: Variant, earlier_faults: list[Fault]) -> Iterator[Fault]:
    """Check the calendar and the endings.

    A section that lost a key on the way in is no longer what the designer wrote, so no more is said of it.
    """
    for section, check in (("calendar", _check_calendar), ("parts", _check_endings)):
        if not any(fault.where.startswith(section) for fault in earlier_faults):
            yield from check(variant)


def _check_calendar(variant: Variant) -> Iterator[Fault]:
    problems = list(_season_name_problems(variant.calendar))
    if isinstance(variant.resolver, ClassicResolver):
        problems += _season_order_problems(variant.calendar)
    for problem in problems:
        yield Fault("calendar.seasons", problem)


def _season_name_problems(calendar: Calendar) -> Iterator[str]:
    season_by_name: dict[str, int] = {}
    for index, season in enumerate(calendar.seasons):
        names = [name.replace("{year}", "") for name in (season.title, season.code, *season.aliases)]
        for name in dict.fromkeys(names):
            if any(character.isdigit() for character in name):
                yield f"{name.strip()!r} can't hold a digit, which would be read as the year"
            elif season_by_name.setdefault(fold(name), index) != index:
                yield f"clashing names: {name.strip()!r} would mean two seasons"
        if "{year}" not in season.code:
            yield f"the code {season.code!r} needs {{year}}"


def _season_order_problems(calendar: Calendar) -> Iterator[str]:
    seasons = calendar.seasons
    for season, following in zip(seasons, seasons[1:] + seasons[:1], strict=True):
        if season.kind is not PhaseKind.MOVES:
            continue
        name = season.title.replace("{year}", "").strip()
        if following.kind is not PhaseKind.RETREATS:
            yield f"{name} must be followed by a season of retreats"
        elif season.captures and not following.captures:
            yield f"{name} has `captures`, so the retreats after it need `captures` too"
    if not any(season.captures for season in seasons):
        yield "no season has `captures = true`, so centres would never change hands"


def _check_endings(variant: Variant) -> Iterator[Fault]:
    total = len(variant.board.centers)
    for number, part in enumerate(variant.parts, start=1):
        if isinstance(part, CentreVictory) and not 0 < part.needed <= total:
            yield Fault(f"parts[{number}].centers", f"no one can win with {part.needed} of the {total} centres")
    can_end = any(type(part).ending is not Part.ending for part in variant.parts)
    if variant.board.provinces and not can_end:
        problem = "no part ends the game, so only a vote or the GM can. A variant's parts replace those of its base"
        yield Fault("parts", problem, is_warning=True)


def _check_opening(variant: Variant) -> Iterator[Fault]:
    position = play.opening(variant, "0")
    if not variant.board.provinces:
        if not isinstance(variant.resolver, ClassicResolver):
            return  # A game that the GM judges by hand needs no board, and is given its powers later.
        yield Fault("provinces", "is missing: the variant has no board")
    if len(variant.played_powers) < 2:
        yield Fault("powers", "a game needs at least two played powers")
    for power in variant.played_powers:
        if not position.survives(power):
            yield Fault(f"powers.{power}", f"{power} starts with no centre and no unit")
    for number, part in enumerate(variant.parts, start=1):
        if part.name in plugins().parts:
            for problem in islice(_unreadable_orders(part, position), 1):
                yield Fault(f"parts[{number}].use", problem)


def _unreadable_orders(part: Part, position: Position) -> Iterator[str]:
    """Find those of a package's legal orders which, sent back as the judge prints them, wouldn't be the same order."""
    variant = part.variant
    for power in variant.played_powers:
        view = play.view(variant, position, power)
        legal = (order for order in part.possible_orders(view, power) if part.check(view, order) is None)
        for order in islice(legal, _ORDERS_TRIED):
            for text in (write_order(order, variant), print_order(order, variant)):
                if read_orders([text], variant, view, power).sheet.orders != (order,):
                    yield f"{part.name} writes an order as {text!r}, but doesn't read that back"


def _check_packages(data: Mapping[str, Any]) -> Iterator[Fault]:
    """Report each part that the variant takes from an installed package, if that package is faulty."""
    rows = data.get("parts")
    if not isinstance(rows, list):
        return
    for number, row in enumerate(rows, start=1):
        if isinstance(row, dict):
            for problem in _package_problems(str(row.get("use"))):
                yield Fault(f"parts[{number}].use", problem)


def _package_problems(part_name: str) -> Iterator[str]:
    installed = plugins()
    if part_name in installed.refused:
        yield installed.refused[part_name]
    elif part_name in installed.parts:
        package, _, _ = installed.parts[part_name].__module__.partition(".")
        for reason in reasons_without_words(package):
            yield str(MissingWordsError(reason))
