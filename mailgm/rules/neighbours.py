"""Working out the army and fleet borders from a board's lists of `neighbours`."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from mailgm.rules import borders
from mailgm.rules.board import Place, Province, Terrain, read_province
from mailgm.rules.borders import BadBorder
from mailgm.rules.spelling import suggestion
from mailgm.rules.tables import Table, VariantError

KEYS = ("neighbours", "neighbors")


def forget_inherited(base: Mapping[str, Any], entries: Mapping[str, Any]) -> None:
    """Close every border of each province in the base for which `entries` has a new list of neighbours."""
    for code, entry in entries.items():
        if _key(entry) and isinstance(base.get(code), dict):
            borders.cut_off(base, code)
            for key in ("army", "fleet", "coasts", "one_way"):
                base[code].pop(key, None)


def work_out(entries: Mapping[str, Any]) -> list[BadBorder]:
    """Replace each list of `neighbours` in the provinces' data with the borders that it means, and list the faults."""
    return _Borders(entries).work_out()


def _key(entry: object) -> str | None:
    """Give the key under which a province's entry lists its neighbours, if it does."""
    if isinstance(entry, dict):
        for key in KEYS:
            if key in entry:
                return key
    return None


class _Borders:
    """Opens the borders between the provinces that touch."""

    def __init__(self, entries: Mapping[str, Any]) -> None:
        self.entries = entries
        self.faults: list[BadBorder] = []

    def work_out(self) -> list[BadBorder]:
        """Open every border, from both sides."""
        touching = list(self._take_lists())
        # Whether a fleet can follow a shore depends on the seas of both provinces, so the seas go first. A border that
        # names a coast settles which coast is meant, so it goes before any that doesn't.
        touching.sort(key=lambda pair: (not self._has_sea(*pair[1:]), -(pair[1] + pair[2]).count("/")))
        for where, here, there in touching:
            try:
                self._open(here, there)
            except ValueError as error:
                self.faults.append(BadBorder(where, there, str(error)))
        return self.faults

    def _take_lists(self) -> Iterator[tuple[str, str, str]]:
        """Take the lists out of the data, and give each pair of places that touch, after the key that says so."""
        for code, entry in self.entries.items():
            key = _key(entry)
            if key is None:
                continue
            table = Table(entry, f"provinces.{code}")
            try:
                for other_key in ("army", "fleet"):
                    if other_key in entry:
                        raise table.error(other_key, f"is worked out from `{key}`. Put an exception in [borders]")
                for there in table.texts(key):
                    yield f"{table.where}.{key}", code, there
                coasts = table.table("coasts")
                for coast in coasts.data:
                    for there in coasts.texts(coast):
                        yield f"{coasts.where}.{coast}", f"{code}/{coast}", there
                    entry["coasts"][coast] = []
            except VariantError as error:
                self.faults.append(BadBorder(error.where, "", error.problem))
            del entry[key]

    def _has_sea(self, *places: str) -> bool:
        return any(self._is_sea(place.partition("/")[0]) for place in places)

    def _is_sea(self, code: str) -> bool:
        entry = self.entries.get(code)
        return isinstance(entry, dict) and entry.get("kind") == Terrain.SEA

    def _open(self, here: str, there: str) -> None:
        """Open the border between two places to each kind of unit that can cross it. Raises ValueError."""
        one, other = self._province(here), self._province(there)
        if one is None or other is None:
            return
        terrains = {one.terrain, other.terrain}
        if one.code == other.code:
            raise ValueError(f"{one.code} borders itself")
        if Terrain.IMPASSABLE in terrains:
            return
        if terrains == {Terrain.LAND, Terrain.SEA}:
            raise ValueError(f'{one.code} is {one.terrain} and {other.code} is {other.terrain}: make the land "coast"')
        if Terrain.LAND in terrains and "/" in here + there:
            raise ValueError(f"no fleet can go between {here} and {there}, so name no coast")
        if Terrain.SEA not in terrains:
            borders.edit(self.entries, "army", f"{one.code} - {other.code}")
        if Terrain.LAND not in terrains:
            self._open_to_fleets(one, here, other, there)

    def _open_to_fleets(self, one: Province, here: str, other: Province, there: str) -> None:
        """Open a border to fleets if they can cross it, working out any coast that isn't named. Raises ValueError."""
        ways = list(product(_shores(one, here), _shores(other, there)))
        for start, end in ways:
            if end in one.fleet.get(start.coast, ()) and start in other.fleet.get(end.coast, ()):
                return
        if not self._has_sea(here, there):
            # Two shores meet if they share a sea. Where the designer names a coast, they meet even if they share none.
            along_a_sea = [(start, end) for start, end in ways if self._seas(one, start) & self._seas(other, end)]
            if along_a_sea or "/" not in here + there:
                ways = along_a_sea
        if len(ways) > 1:
            choices = " or ".join(f"{start}-{end}" for start, end in ways)
            raise ValueError(f"a fleet could go {choices}. Name the coast, or each coast, that has this border")
        for start, end in ways:
            borders.edit(self.entries, "fleet", f"{start} - {end}")

    def _seas(self, province: Province, shore: Place) -> set[str]:
        return {code for code in province.fleet_borders.get(shore.coast, ()) if self._is_sea(code)}

    def _province(self, place: str) -> Province | None:
        """Read a province as it stands so far. One that is faulty is None, and is reported when the board is read."""
        code = place.partition("/")[0]
        if code not in self.entries:
            raise ValueError(f"{code} is not the code of a province.{suggestion(code, self.entries)}")
        entry = self.entries[code]
        if not isinstance(entry, dict):
            return None
        about_borders = {key: entry[key] for key in ("kind", "fleet", "coasts") if key in entry}
        try:
            return read_province(code, Table({"name": "any"} | about_borders))
        except VariantError:
            return None


def _shores(province: Province, place: str) -> list[Place]:
    """List the places for a fleet that `SPA` or `SPA/NC` could mean. Raises ValueError."""
    coast = place.partition("/")[2]
    if coast and coast not in province.coasts:
        raise ValueError(f"{province.code} has no coast {coast}. List its coasts under `coasts`")
    if coast:
        return [Place(province.code, coast)]
    return [Place(province.code, each) for each in province.coasts or (None,)]
