"""A map's places as its lines name, join, amend, rename and drop them. Each coast of a province is a place too."""

import re
from dataclasses import dataclass, field, replace

from mailgm.kit.dpjudge.lines import ImportMessages, MapError, MapLine
from mailgm.rules.board import COAST_NAMES

TERRAINS = ("LAND", "COAST", "WATER", "PORT", "SHUT")

_BORDER = re.compile(
    r"""
    (?:(?P<powers>[^:]*):)?          # The powers that may cross. With a colon and no powers, none may.
    (?P<before>[~*]*)                # Marks that weaken a move or a support across the border
    (?P<to>\w(?:[\w/'.&-]*\w)?)
    (?P<after>[~*]*)
    (?P<needs>\(.*\))?               # The centres that a power must own to cross
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class MapBorder:
    """Holds one entry after ABUTS: a neighbouring place, and which kinds of unit may move there."""

    to: str
    army: bool
    fleet: bool
    line: MapLine
    barred: bool = False
    """It is written as `:SKA`, to make the border one-way on purpose."""

    @property
    def province(self) -> str:
        """Give the neighbour's code without its coast."""
        return province_of(self.to)


@dataclass
class MapPlace:
    """Holds the terrain and the borders of a province, or of one of its coasts."""

    terrain: str
    takes_fleets: bool
    """False when its code is written in lower case, which means that fleets stand only on its coasts."""
    line: MapLine
    borders: list[MapBorder] = field(default_factory=list)


@dataclass(frozen=True)
class NameLine:
    """Holds what a line such as `North Sea = nth norsea` calls a place."""

    name: str
    aliases: tuple[str, ...]
    line: MapLine


def province_of(place: str) -> str:
    """Take the coast off a place's code: STP/SC is in STP."""
    return place.partition("/")[0]


def coast_of(place: str) -> str:
    """Take the coast from a place's code, or return an empty string if it has none."""
    return place.partition("/")[2]


class MapPlaces:
    """Holds a map's places, and applies the lines that alter them."""

    def __init__(self, messages: ImportMessages) -> None:
        self.by_code: dict[str, MapPlace] = {}
        self.names: dict[str, NameLine] = {}
        self._messages = messages

    def read_name(self, line: MapLine) -> tuple[str, str] | None:
        """Apply `[OLD ->] Name = CODE aliases`. If that renames a place, return its old code and its new one."""
        left, _, right = line.text.partition("=")
        old_code, _, name = left.rpartition("->")
        old_code = old_code.strip().upper()
        name = name.strip()
        if not name or not right.split() or "=" in right:
            raise MapError("a place is named like this: North Sea = nth norsea")
        code, *aliases = right.split()
        code = code.upper()

        coast = coast_of(code)
        if "/" in old_code and coast and coast not in COAST_NAMES:
            code = f"{province_of(code)}/{coast_of(old_code)}"
            self._messages.warn(line, f"a coast's letters can't be translated to {coast}. It is called {code}.")

        if old_code:
            self._rename(old_code, code)
        elif code in self.names:
            first = self.names[code]
            self._messages.warn(line, f"{code} is already the code of {first.name}, which becomes an alias of {name}.")
            aliases += first.aliases
            if "/" not in code:
                aliases.append(first.name)
        self.names[code] = NameLine(name, tuple(aliases), line)
        return (old_code, code) if old_code else None

    def read_terrain(self, line: MapLine) -> None:
        """Apply a line that gives a place's terrain and borders, or an AMEND line, which only edits its borders."""
        words = line.words
        has_borders = len(words) > 2
        if len(words) < 2 or (has_borders and words[2].upper() != "ABUTS"):
            raise MapError(f"it must read like this: {line.keyword} PAR ABUTS BRE BUR")
        code = words[1].upper()
        takes_fleets = not words[1].islower()
        if line.keyword == "AMEND" and code not in self.by_code:
            raise MapError(f"there is no {code} to amend")

        place = self.by_code.setdefault(code, MapPlace(line.keyword, takes_fleets, line))
        if takes_fleets and not place.takes_fleets:
            self._join_coasts(code)
        place.takes_fleets = takes_fleets
        if line.keyword != "AMEND":
            place.terrain = line.keyword
            place.line = line
            if has_borders:
                place.borders = []
        for word in words[3:]:
            if word.startswith("-"):
                removed = word[1:].upper()
                place.borders = [border for border in place.borders if removed not in (border.to, border.province)]
            else:
                place.borders.append(self._read_border(code, word, line))

    def drop(self, code: str) -> None:
        """Remove a place, with its coasts and every border that leads to it."""
        dropped = {place for place in (*self.by_code, *self.names) if code in (place, province_of(place))}
        if not dropped:
            raise MapError(f"there is no {code} to drop")
        self._delete(dropped)
        for place in self.by_code.values():
            place.borders = [border for border in place.borders if border.to not in dropped]

    def _delete(self, codes: set[str]) -> None:
        for code in codes:
            self.by_code.pop(code, None)
            self.names.pop(code, None)

    def _read_border(self, code: str, word: str, line: MapLine) -> MapBorder:
        found = _BORDER.fullmatch(word)
        if not found:
            raise MapError(f"{word!r} is not a place's code")
        entry = f"{code} ABUTS {word}"
        if found["powers"] or found["needs"]:
            self._messages.warn(line, f"{entry}: a border can't be kept for some powers. It is open to all.")
        if found["before"] or found["after"]:
            self._messages.warn(line, f"{entry}: a crossing can't be weakened. It is an ordinary border.")

        # The case of the code says who may cross: any unit for BUR, armies only for bur, and fleets only for Bur.
        to = found["to"]
        barred = found["powers"] == ""
        armies_only = to[0].islower()
        fleets_only = to[0].isupper() and not to.isupper()
        army = not (barred or fleets_only)
        fleet = not (barred or armies_only)
        return MapBorder(to.upper(), army, fleet, line, barred)

    def _rename(self, old_code: str, new_code: str) -> None:
        if old_code not in self.names:
            raise MapError(f"there is no {old_code} to rename")
        if new_code != old_code and new_code in self.names:
            raise MapError(f"{new_code} is already the code of {self.names[new_code].name}")
        del self.names[old_code]
        if old_code in self.by_code:
            self.by_code[new_code] = self.by_code.pop(old_code)
        self._redirect_borders({old_code}, new_code)

    def _join_coasts(self, code: str) -> None:
        """Give a province a single coast, which is what writing it in capitals again means."""
        coasts = {place for place in self.by_code if place.startswith(f"{code}/")}
        self._delete(coasts)
        self._redirect_borders(coasts, code)

    def _redirect_borders(self, old_codes: set[str], new_code: str) -> None:
        for place in self.by_code.values():
            for index, border in enumerate(place.borders):
                if border.to in old_codes:
                    place.borders[index] = replace(border, to=new_code)
