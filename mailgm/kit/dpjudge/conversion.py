"""Turning a whole map into a variant's data."""

import re
from pathlib import Path
from typing import Any

from mailgm.kit.checking import check_data
from mailgm.kit.dpjudge.flow import read_calendar
from mailgm.kit.dpjudge.lines import ImportMessages, MapError, MapLine
from mailgm.kit.dpjudge.postscript import read_points
from mailgm.kit.dpjudge.powers import MapPower
from mailgm.kit.dpjudge.provinces import ProvinceBuilder, check_places
from mailgm.kit.dpjudge.reading import MapFile
from mailgm.kit.draw.drawing import make_drawing
from mailgm.kit.draw.points import POINTS_FILE, read_plan
from mailgm.kit.faults import Fault
from mailgm.rules.board import read_board
from mailgm.rules.spelling import fold
from mailgm.rules.tables import Table, VariantError
from mailgm.rules.variant import Variant

_BUILD_RULES: dict[str, dict[str, Any]] = {
    "BUILD_ANY": {},
    "REMOTE_BUILDS": {"needs_home": True},
    "HOME_BUILDS": {"only_homes": True},
}
"""The RULEs that can be honoured, each as settings of the part `build-anywhere`."""


def convert(file: Path, regular: Variant, messages: ImportMessages) -> dict[str, Any] | None:
    """Read a map file as a variant's data, or return None if `messages` has been given a fault.

    The regular game lends its seasons, and its drawing if the board is the same. Any other board is drawn from the
    points in the map's PostScript file, which are returned under `points`.
    """
    source = MapFile(file, messages)
    if messages.faults:
        return None
    check_places(source.places, messages)
    _check_powers(source)
    if messages.faults:
        return None
    data = _variant_data(source, regular)
    if messages.faults:
        return None
    _check_variant(data, source)
    if messages.faults:
        return None
    if _board_shape(data["provinces"]) == _board_shape(regular.data["provinces"]):
        data["drawing"] = regular.drawing
    else:
        data |= _drawn_from_postscript(data, source)
    return data


def _drawn_from_postscript(data: dict[str, Any], source: MapFile) -> dict[str, Any]:
    """Make the variant's `points` and `drawing`, if the map has a PostScript file."""
    board = read_board(Table(data["provinces"]))
    points = read_points([source.file, *source.files_read], board, source.messages)
    if points is None:
        return {}
    try:
        made = make_drawing(read_plan(points, board), board, coastline=None)
    except VariantError as error:
        source.messages.warn(source.file, f"the map is a diagram until {POINTS_FILE} is mended and drawn: {error}")
        return {"points": points}
    for fault in made.faults:
        source.messages.warn(source.file, f"in {POINTS_FILE}, {fault}")
    return {"points": points, "drawing": made.data}


def _check_powers(source: MapFile) -> None:
    places = source.places.by_code
    powers = source.powers.by_code.values()
    messages = source.messages
    if not places or len(powers) < 2:
        lack = "fewer than two powers" if places else "no places"
        messages.refuse(source.file, f"the map has {lack}. Import the .map file that uses all of its parts.")
        return
    for code, line in source.powers.centers().items():
        if code not in places or "/" in code:
            problem = f"{line.words[0]} has the centre {code}, which is not a province of the map."
            if any(line == power.line for power in powers):
                problem += f" If {line.words[0]} is a directive, it is an unknown one."
            messages.refuse(line, problem)
    for power in powers:
        for code, line in power.factories.items():
            if code not in places or "/" in code or places[code].terrain in ("WATER", "SHUT"):
                messages.refuse(line, f"+{code}: a factory must be in a land province of the map")
        if not (power.homes or power.owned or power.units):
            problem = f"{power.name} is neither a known directive nor a power with a centre or a unit"
            messages.refuse(power.line, problem)


def _variant_data(source: MapFile, regular: Variant) -> dict[str, Any]:
    provinces = ProvinceBuilder(source.places, source.messages).build(source.powers.centers())
    powers = _power_entries(source)
    center_count = sum("center" in province for province in provinces.values())
    return {
        "name": _title(source.file.stem),
        "summary": f"{len(powers)} powers and {center_count} centres, imported from DPjudge's {source.file.name}.",
        "calendar": _calendar(source, regular),
        "parts": [_victory_part(source), *_build_parts(source)],
        "powers": powers,
        "provinces": provinces,
    }


def _check_variant(data: dict[str, Any], source: MapFile) -> None:
    """Check the result as any variant is checked, and report each fault at the map's line."""
    for fault in check_data({"id": source.file.stem, **data}):
        line = _line_of_fault(source, fault)
        problem = f"{fault.where}: {fault.problem}"
        if fault.prevents_play:
            source.messages.refuse(line, problem)
        else:
            source.messages.warn(line, problem)


def _power_entries(source: MapFile) -> dict[str, dict[str, Any]]:
    """Make the variant's `[powers]`, in DPjudge's order, in which a leading underscore sends a power to the end."""
    powers = sorted(source.powers.by_code.values(), key=lambda power: power.name.upper())
    initials = _share_out_initials(powers, source.messages)
    return {power.code: _power_entry(power, initials.get(power.code)) for power in powers}


def _share_out_initials(powers: list[MapPower], messages: ImportMessages) -> dict[str, str]:
    """Give each power an initial of its own, as far as they go round."""

    def priority(power: MapPower) -> tuple[bool, bool, int]:
        # Those whose initial the map gives choose first, then those that are played, then those with least choice.
        return not power.initial, not power.played, len(_possible_initials(power))

    initials: dict[str, str] = {}
    for power in sorted(powers, key=priority):
        possible = _possible_initials(power)
        free = [letter for letter in possible if letter.isalnum() and letter not in initials.values()]
        if free:
            initials[power.code] = free[0]
        else:
            messages.warn(power.line, f"{power.code} has no initial: {possible[0]} isn't free for it.")
    return initials


def _possible_initials(power: MapPower) -> list[str]:
    """List the initials that a power might have, the best first."""
    words = [power.initial] if power.initial else [power.adjective, power.code]
    return list(dict.fromkeys(word[0].upper() for word in words if word))


def _power_entry(power: MapPower, initial: str | None) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": _title(power.name)}
    adjective = _title(power.adjective)
    if adjective:
        entry["adjective"] = adjective
    if initial:
        entry["initial"] = initial
    if not power.played:
        entry["played"] = False
    entry["homes"] = sorted(power.homes)
    if power.owned is not None:
        entry["centers"] = sorted(power.owned)
    entry["units"] = sorted(power.units, key=lambda unit: unit.partition(" ")[2])
    return entry


def _title(written: str) -> str:
    """Spell a name as people do: `NEW+YORK` is New York, and `U+S+A` is USA."""
    words = [word for word in re.split(r"[+_\s]", written) if word]
    if all(len(word) == 1 for word in words):
        return "".join(words).upper()
    return " ".join(word.title() if word.isupper() or word.islower() else word for word in words)


def _calendar(source: MapFile, regular: Variant) -> dict[str, Any]:
    try:
        return read_calendar(source.flow, source.begin, regular.data["calendar"]["seasons"], source.messages)
    except MapError as error:
        if source.begin and "BEGIN" in str(error):
            source.messages.refuse(source.begin, str(error))
        else:
            source.messages.refuse(_calendar_line(source), str(error))
        return {}


def _calendar_line(source: MapFile) -> MapLine | Path:
    if source.flow:
        _, first_line = source.flow[0]
        return first_line
    return source.begin or source.file


def _victory_part(source: MapFile) -> dict[str, Any]:
    part: dict[str, Any] = {"use": "centre-victory", "centers": "majority"}
    line = source.victory
    if line is None:
        return part
    if not re.fullmatch(r"\S+( [1-9][0-9]{0,5})+", line.text):
        source.messages.refuse(line, "it must read like this: VICTORY 18")
        return part
    needed = line.arguments[-1]
    if len(set(line.arguments)) > 1:
        source.messages.warn(line, f"VICTORY can't change from year to year. It always takes {needed} centres.")
    part["centers"] = int(needed)
    return part


def _build_parts(source: MapFile) -> list[dict[str, Any]]:
    """Make the part that says where powers build, unless that is only in their homes."""
    build_rules = _build_rules_in_force(source)
    with_factories = [power for power in source.powers.by_code.values() if power.factories]
    if build_rules:
        for power in with_factories:
            for code, line in power.factories.items():
                source.messages.warn(line, f"+{code}: a factory is left out where powers build outside their homes.")
        part: dict[str, Any] = {"use": "build-anywhere"}
        for rule in build_rules:
            part |= _BUILD_RULES[rule]
        return [part]
    if with_factories:
        sites = {power.code: sorted(power.homes | power.factories) for power in with_factories}
        return [{"use": "build-sites", "sites": sites}]
    return []


def _build_rules_in_force(source: MapFile) -> list[str]:
    """List the map's rules about building, and warn of its other rules. `!RULE` turns one off, wherever it stands."""
    turned_off = {rule[1:] for rule, _ in source.rules if rule.startswith("!")}
    in_force = {rule: line for rule, line in source.rules if rule not in turned_off}
    for rule, line in in_force.items():
        if rule.lstrip("!") not in _BUILD_RULES:
            source.messages.warn(line, f"RULE {rule} is ignored: the regular rules and the GM's settings apply.")
    return [rule for rule in _BUILD_RULES if rule in in_force]


def _line_of_fault(source: MapFile, fault: Fault) -> MapLine | Path:
    """Find the line of the map that a fault in the variant comes from."""
    section, _, rest = fault.where.partition(".")
    code, _, rest = rest.partition(".")
    key, _, _ = rest.partition(".")
    if section == "provinces" and code in source.places.by_code:
        if key in ("name", "aliases") and code in source.places.names:
            return source.places.names[code].line
        return source.places.by_code[code].line
    if section == "powers" and code in source.powers.by_code:
        power = source.powers.by_code[code]
        lines = power.homes | (power.owned or {}) | power.units
        return lines.get(fault.item, power.line)
    if section == "calendar":
        return _calendar_line(source)
    return source.victory or source.file


def _board_shape(provinces: dict[str, Any]) -> dict[str, object]:
    """Reduce a board to what a drawing depends on: each province's kind, borders and coasts."""
    shape: dict[str, object] = {}
    for code, entry in provinces.items():
        if entry["kind"] != "impassable":
            borders = [set(entry.get(key, ())) for key in ("army", "fleet", "coasts")]
            shape[fold(code)] = (entry["kind"], borders)
    return shape
