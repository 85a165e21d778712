"""Finding the faults in a variant's board and its drawing."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from mailgm.kit.faults import MOST_FAULTS, Fault, read_past_faults
from mailgm.reports.maps.drawing import read_drawing
from mailgm.rules.board import Board, Place, Province, Terrain, read_province, spread
from mailgm.rules.borders import bad_borders
from mailgm.rules.spelling import fold
from mailgm.rules.tables import Table, VariantError

_BORDER_KEYS = ("kind", "army", "fleet", "coasts")


def check_board(entries: Mapping[str, Any], faults: list[Fault]) -> dict[str, Province]:
    """Add the board's faults to `faults`, and return every province as far as it could be read."""
    provinces = {}
    borders_unknown = set()
    for code, entry in entries.items():
        provinces[code], own_faults = _read_entry(code, entry)
        for fault in own_faults:
            faults.append(replace(fault, where=f"provinces.{code}.{fault.where}".rstrip(".")))
            if not fault.where or fault.where.startswith(_BORDER_KEYS):
                borders_unknown.add(code)

    # A province whose borders couldn't be read is left out, or each of its neighbours would seem to be at fault.
    readable = {code: province for code, province in provinces.items() if code not in borders_unknown}
    for border in islice(bad_borders(readable, borders_unknown), MOST_FAULTS + 1):
        faults.append(Fault(border.where, border.problem, border.to))
    for province in readable.values():
        faults += _check_province(province)
    faults += check_names("provinces", {code: _province_names(province) for code, province in provinces.items()})
    if not borders_unknown:
        faults += _check_reachable(provinces)
        faults += _check_coasts_reach_sea(provinces)
    return provinces


def check_names(section: str, names_by_code: Mapping[str, Iterable[tuple[str, str]]]) -> Iterator[Fault]:
    """Find the codes and names in a section that are badly formed, or would mean two things.

    Each code comes with its other names, each after the key that gives it.
    """
    # The codes go first, so that where a name clashes with a code it is the name that gets the blame.
    spellings = [(code, "", code) for code in names_by_code]
    for code, names in names_by_code.items():
        spellings += [(code, key, name) for key, name in names]

    code_by_name: dict[str, str] = {}
    for code, key, name in spellings:
        where = f"{section}.{code}.{key}".rstrip(".")
        if not fold(name):
            yield Fault(where, f"{name!r} needs a letter or a digit", name)
            continue
        first_meaning = code_by_name.setdefault(fold(name), code)
        if first_meaning != code:
            yield Fault(where, f"clashing names: {name!r} would mean both {first_meaning} and {code}", name)
        elif not key and (code != code.upper() or "/" in code or len(code.split()) > 1):
            yield Fault(where, "a code is one word in capitals, with no slash")


def check_drawing(drawing: Mapping[str, Any], provinces: Mapping[str, Province]) -> Iterator[Fault]:
    """Find the faults in a drawing. Each province is read as a drawing of its own, so that one fault hides no other."""
    regions = drawing.get("provinces", {})
    if not isinstance(regions, dict):
        yield from _first_drawing_fault(drawing, [])
        return
    yield from _first_drawing_fault({**drawing, "provinces": {}}, [])
    for code, region in regions.items():
        one_region = {"size": [1000, 1000], "provinces": {code: region}}
        yield from _first_drawing_fault(one_region, [provinces[code]] if code in provinces else [])
    not_drawn = [code for code in _passable(provinces) if code not in regions]
    if not_drawn:
        remedy = 'For a diagram instead, delete the file or, if it is inherited, say remove = ["drawing"]'
        yield Fault("drawing.provinces", f"not drawn: {', '.join(not_drawn)}. {remedy}")


def _read_entry(code: str, entry: object) -> tuple[Province, list[Fault]]:
    """Read as much of a province as can be read. The faults' paths begin inside its entry."""
    stand_ins = {"name": f"unnamed {code}", "kind": "coast"}
    faults: list[Fault] = []
    if not isinstance(entry, dict):
        faults.append(Fault("", f"must be a table, not {entry!r}"))
        entry = stand_ins
    province = read_past_faults(lambda data: read_province(code, Table(data)), entry, stand_ins, faults)
    return province or read_province(code, Table(stand_ins)), faults


def _province_names(province: Province) -> list[tuple[str, str]]:
    return [("name", province.name)] + [("aliases", alias) for alias in province.aliases]


def _passable(provinces: Mapping[str, Province]) -> list[str]:
    return [code for code, province in provinces.items() if province.terrain is not Terrain.IMPASSABLE]


def _check_province(province: Province) -> Iterator[Fault]:
    """Find what contradicts itself in one province's entry."""
    code = province.code
    where = f"provinces.{code}"
    if province.coasts and province.terrain is not Terrain.COAST:
        yield Fault(f"{where}.coasts", f"impossible coast: {code} is {province.terrain}")
    elif province.coasts and None in province.fleet:
        yield Fault(f"{where}.fleet", f"impossible coast: {code} has `coasts`, so each fleet border belongs to one")
    elif province.terrain is Terrain.COAST and not province.fleet:
        yield Fault(f"{where}.kind", f'impossible coast: {code} has no border for fleets. Add one, or make it "land"')
    for coast in province.coasts:
        if not province.fleet[coast]:
            yield Fault(f"{where}.coasts.{coast}", f"impossible coast: {code}/{coast} borders nothing")
    if province.center and province.terrain is Terrain.IMPASSABLE:
        yield Fault(f"{where}.center", f"{code} is impassable, so no one could take its centre", playable=True)
    for other in sorted(province.one_way - province.borders):
        yield Fault(f"{where}.one_way", f"{code} has no border with {other}", other)


def _check_reachable(provinces: Mapping[str, Province]) -> Iterator[Fault]:
    """Find the provinces that are cut off from the main board, which is the most that any one province leads to."""
    neighbours = {code: provinces[code].borders for code in _passable(provinces)}
    seen: set[str] = set()
    main_board: set[str] = set()
    for start in neighbours:
        if start not in seen:
            reached = set(spread([start], lambda code: neighbours[code] & neighbours.keys()))
            seen |= reached
            main_board = max(main_board, reached, key=len)

    # With one-way borders, the province that the search began in may lead everywhere and still have no way in.
    can_be_entered: set[str] = set()
    for code in main_board:
        can_be_entered |= neighbours[code] & main_board
    for code in neighbours:
        if code not in can_be_entered:
            yield Fault(f"provinces.{code}", f"{code} is unreachable from the rest of the board", playable=True)


def _check_coasts_reach_sea(provinces: Mapping[str, Province]) -> Iterator[Fault]:
    neighbours = {}
    for code, province in provinces.items():
        for coast, places in province.fleet.items():
            neighbours[Place(code, coast)] = places
    seas = [place for place in neighbours if provinces[place.province].terrain is Terrain.SEA]
    reached_from_sea = spread(seas, lambda place: neighbours.get(place, ()))

    for place, places in neighbours.items():
        if provinces[place.province].terrain is not Terrain.COAST or not places:
            continue
        if place not in reached_from_sea and places.isdisjoint(reached_from_sea):
            key = f"coasts.{place.coast}" if place.coast else "fleet"
            problem = f"impossible coast: no fleet can sail between {place} and a sea"
            yield Fault(f"provinces.{place.province}.{key}", problem, playable=True)


def _first_drawing_fault(drawing: Mapping[str, Any], provinces: list[Province]) -> Iterator[Fault]:
    try:
        read_drawing(drawing, Board(provinces))
    except VariantError as error:
        yield Fault(error.where, error.problem)
