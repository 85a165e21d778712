"""Turning a map's places into the provinces of a board."""

import re
from collections.abc import Collection
from typing import Any

from mailgm.kit.dpjudge.lines import ImportMessages, MapLine
from mailgm.kit.dpjudge.places import MapBorder, MapPlace, MapPlaces, coast_of, province_of
from mailgm.rules.board import COAST_NAMES
from mailgm.rules.spelling import fold, suggestion

_KINDS = {"LAND": "land", "COAST": "coast", "PORT": "coast", "WATER": "sea", "SHUT": "impassable"}
_MOST_SUGGESTIONS = 20
"""Looking for a likely spelling is slow, so a map with very many faults gets one only for the first of them."""

_Moves = dict[str, dict[str, MapLine]]
"""From each place that a kind of unit can stand in, where it can go and the line that says so."""


def check_places(places: MapPlaces, messages: ImportMessages) -> None:
    """Refuse places that name what isn't on the map, and borders that only one side lists.

    `ProvinceBuilder` relies on there being none of either.
    """
    _check_codes(places.by_code, messages)
    _check_both_sides(places.by_code, messages)


def _check_codes(places: dict[str, MapPlace], messages: ImportMessages) -> None:
    for code, place in places.items():
        province, _, coast = code.partition("/")
        if coast and coast not in COAST_NAMES:
            messages.refuse(place.line, f"{code}: a coast is one of {', '.join(COAST_NAMES)}")
        if province not in places:
            messages.refuse(place.line, f"{code} is a coast of {province}, which is not on the map")
        for border in place.borders:
            if border.to not in places:
                hint = suggestion(border.to, places) if len(messages.faults) < _MOST_SUGGESTIONS else ""
                messages.refuse(border.line, f"{code} abuts {border.to}, which is not on the map.{hint}")


def _check_both_sides(places: dict[str, MapPlace], messages: ImportMessages) -> None:
    listed_pairs: set[tuple[str, str]] = set()
    for code, place in places.items():
        listed_pairs.update((province_of(code), border.province) for border in place.borders)
    for code, place in places.items():
        for border in place.borders:
            neighbour = places.get(border.to)
            if neighbour is None or border.barred or "SHUT" in (place.terrain, neighbour.terrain):
                continue
            if (border.province, province_of(code)) not in listed_pairs:
                problem = f"{code} abuts {border.to}, but {border.to} doesn't abut {code}, at {neighbour.line}"
                messages.refuse(border.line, f"one-way border: {problem}")


class ProvinceBuilder:
    """Builds the variant's table of provinces, and warns of whatever it has to change or leave out."""

    def __init__(self, places: MapPlaces, messages: ImportMessages) -> None:
        self._places = places.by_code
        self._names = places.names
        self._messages = messages
        self._codes = sorted(code for code in self._places if "/" not in code)
        self._army_moves = {code: self._army_moves_from(code) for code in self._codes if self._holds_army(code)}
        self._fleet_moves = {place: self._fleet_moves_from(place) for place in self._places if self._holds_fleet(place)}
        # Each spelling may mean only one province. Codes get the first choice, then names, and aliases what is left.
        self._code_by_spelling = {fold(code): code for code in self._codes}
        for code in self._codes:
            self._code_by_spelling.setdefault(fold(self._name(code)), code)

    def build(self, centers: Collection[str]) -> dict[str, dict[str, Any]]:
        """Build the entry of every province, by its code."""
        for place, place_name in self._names.items():
            if place not in self._places:
                self._messages.warn(place_name.line, f"{place} has a name but no terrain. It is left out.")
        return {code: self._entry(code, code in centers) for code in self._codes}

    def _entry(self, code: str, is_center: bool) -> dict[str, Any]:
        place = self._places[code]
        if code not in self._names:
            self._messages.warn(place.line, f"{code} has no name, so it is called {self._name(code)}.")
        if any(border.province == code for border in place.borders):
            self._messages.warn(place.line, f"{code} abuts itself. That is left out.")
        coasts = [coast for coast in self._coasts(code) if coast in self._fleet_moves]
        entry = {
            "name": self._name(code),
            "kind": self._kind(code),
            "center": is_center,
            "port": place.terrain == "PORT",
            "aliases": self._aliases(code),
            "army": sorted(self._army_moves.get(code, ())),
            "fleet": sorted(self._fleet_moves.get(code, ())),
            "coasts": {coast_of(coast): sorted(self._fleet_moves[coast]) for coast in coasts},
        }
        one_way = self._one_way_neighbours(code, self._army_moves, "an army")
        one_way |= self._one_way_neighbours(code, self._fleet_moves, "a fleet")
        entry["one_way"] = sorted(one_way)
        return {key: value for key, value in entry.items() if value}

    def _kind(self, code: str) -> str:
        place = self._places[code]
        kind = _KINDS[place.terrain]
        fleet_can_leave = any(self._fleet_moves.get(each) for each in (code, *self._coasts(code)))
        if kind == "coast" and not fleet_can_leave:
            self._messages.warn(place.line, f"{place.terrain} {code} is taken as land, since no fleet could leave it.")
            return "land"
        return kind

    def _coasts(self, code: str) -> list[str]:
        """List the places that are this province's named coasts, such as STP/NC."""
        return [f"{code}/{coast}" for coast in COAST_NAMES if f"{code}/{coast}" in self._places]

    def _holds_army(self, code: str) -> bool:
        return _KINDS[self._places[code].terrain] in ("land", "coast")

    def _holds_fleet(self, code: str) -> bool:
        place = self._places[code]
        province = self._places[province_of(code)]
        if any(_KINDS[each.terrain] not in ("sea", "coast") for each in (place, province)):
            return False
        return (place.takes_fleets or place.terrain == "WATER") and not self._coasts(code)

    def _army_moves_from(self, code: str) -> dict[str, MapLine]:
        moves = {}
        for border in self._places[code].borders:
            if border.army and border.province != code and self._holds_army(border.province):
                moves[border.province] = border.line
        return moves

    def _fleet_moves_from(self, place: str) -> dict[str, MapLine]:
        moves = {}
        for border in self._places[place].borders:
            if not border.fleet or border.province == province_of(place):
                continue
            for destination in self._coasts_facing(place, border) or [border.to]:
                if self._holds_fleet(destination):
                    moves[destination] = border.line
        return moves

    def _coasts_facing(self, place: str, border: MapBorder) -> list[str]:
        """Find which coasts a border means when it leaves the coast unsaid, from the coasts' own lines."""
        facing = [coast for coast in self._coasts(border.to) if _has_fleet_border(self._places[coast], place)]
        if facing:
            taken_as = " and ".join(facing)
            self._messages.warn(border.line, f"{place} abuts {border.to} with no coast: taken as {taken_as}.")
        return facing

    def _one_way_neighbours(self, code: str, moves: _Moves, unit: str) -> set[str]:
        """Find the provinces that a kind of unit can go to from this one, but not come back from.

        Such a border is kept as it stands, which is how DPjudge plays it.
        """
        neighbours = set()
        for place in (code, *self._coasts(code)):
            for to, line in moves.get(place, {}).items():
                if place in moves[to]:
                    continue
                neighbours.add(province_of(to))
                is_deliberate = any(border.barred and border.province == code for border in self._places[to].borders)
                if not is_deliberate:
                    self._messages.warn(line, f"{unit} can move from {place} to {to}, but not back. That is kept.")
        return neighbours

    def _name(self, code: str) -> str:
        name = code
        if code in self._names:
            name = " ".join(self._names[code].name.replace("+", "").split())
        if name.isupper() or name.islower():
            return name.title()
        return name

    def _aliases(self, code: str) -> list[str]:
        """Claim for a province those of its aliases, and of its coasts', that don't already mean something."""
        kept = []
        for place in (code, *self._coasts(code)):
            place_name = self._names.get(place)
            if place_name is None:
                continue
            for written in place_name.aliases:
                alias, coast = _split_coast(written.replace("+", " "))
                claimed_by = self._code_by_spelling.get(fold(alias))
                problem = _alias_problem(written, place, coast, claimed_by)
                if problem:
                    self._messages.warn(place_name.line, f"the alias {written} of {place} is left out: {problem}.")
                elif claimed_by is None and fold(alias):
                    self._code_by_spelling[fold(alias)] = code
                    kept.append(alias.title())
        return kept


def _has_fleet_border(place: MapPlace, to: str) -> bool:
    return any(border.fleet and border.to in (to, province_of(to)) for border in place.borders)


def _split_coast(alias: str) -> tuple[str, str]:
    """Split an alias from the coast that it ends with, if any.

    Orders may give a coast after any of a province's names, so a coast needs no aliases of its own.
    """
    found = re.fullmatch(r"(?P<name>.+?) ?[/(](?P<compass>[nsew])(?:c|\w+ coast)\)?", alias, re.IGNORECASE)
    if not found:
        return alias, ""
    return found["name"], f"{found['compass'].upper()}C"


def _alias_problem(written: str, place: str, coast: str, claimed_by: str | None) -> str | None:
    if written.endswith("?"):
        return "it is marked as ambiguous"
    if coast != coast_of(place):
        return "a coast goes only by its own point of the compass"
    if claimed_by not in (None, province_of(place)):
        return f"it already means {claimed_by}"
    return None
