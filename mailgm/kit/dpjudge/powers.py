"""A map's powers, with their centres and units, as its lines declare and alter them."""

import re
from dataclasses import dataclass, field

from mailgm.kit.dpjudge.lines import ImportMessages, MapError, MapLine
from mailgm.kit.dpjudge.places import province_of
from mailgm.rules.spelling import fold

_POWER_LINE = re.compile(
    r"(?:(?P<old>\S+) -> )?"  # The name that it had before
    r"(?P<name>[^\s(]+) ?"
    r"(?:\((?P<adjective>[^:()]*)(?::(?P<initial>[^\s()]*))?\))?"  # As in (FRENCH:F)
    r"(?P<homes>.*)"
)
_HOME = re.compile(r"(?P<signs>[-+*~@]*)(?P<code>[^(]*)(?:\(.*\))?")
_UNSUPPORTED_SIGNS = {
    "*": "a partisan site can't open and close as homes are lost. It is left out.",
    "@": "an alternative home is taken as an ordinary home centre.",
    "~": "builds can't be hidden. It is an ordinary home centre.",
}

Entries = dict[str, MapLine]
"""Codes of provinces, or units such as `F STP/SC`, each with the line that gave it."""


@dataclass
class MapPower:
    """Holds what the map says of one power."""

    name: str
    """As it is written in the map, such as `NEW+YORK`."""
    line: MapLine
    adjective: str = ""
    initial: str = ""
    played: bool = True
    homes: Entries = field(default_factory=dict)
    factories: Entries = field(default_factory=dict)
    owned: Entries | None = None
    """None when it owns its homes."""
    units: Entries = field(default_factory=dict)
    homes_from_directive: bool = False
    """Its homes were last set by INHABITS or HOMES, and not on the line that names it."""

    @property
    def code(self) -> str:
        """Give the code that it has in the variant."""
        return _power_code(self.name)

    def clear_homes(self) -> None:
        """Take away its homes and factories."""
        self.homes = {}
        self.factories = {}


class MapPowers:
    """Holds a map's powers and neutral centres, and applies the lines that alter them."""

    def __init__(self, messages: ImportMessages) -> None:
        self.by_code: dict[str, MapPower] = {}
        self.unowned: Entries = {}
        self.current: MapPower | None = None
        """The power that was named last, which most directives apply to."""
        self._messages = messages

    def read_power(self, line: MapLine) -> None:
        """Apply a line that names or renames a power. Any line that is no directive is taken for one."""
        found = _POWER_LINE.fullmatch(line.text)
        if not found or len(_power_code(found["name"])) < 2 or "ABUTS" in line.text.upper().split():
            raise MapError(f"{line.words[0]} is neither a directive nor a power's name")
        name = found["name"]
        if found["old"]:
            self._rename_power(found["old"], name)
        power = self.by_code.setdefault(_power_code(name), MapPower(name, line))
        self.current = power
        power.adjective = found["adjective"] or power.adjective
        power.initial = found["initial"] or power.initial
        if power.homes_from_directive and found["homes"]:
            power.clear_homes()
            power.homes_from_directive = False
        for word in found["homes"].split():
            self._read_home(power, word, line)

    def read_unowned(self, line: MapLine) -> None:
        """Apply UNOWNED or NEUTRAL, which list the centres that no power owns."""
        self.current = None
        for word in line.arguments:
            if word.startswith("-"):
                self.unowned.pop(word[1:], None)
            else:
                self.unowned[word] = line

    def read_owned(self, line: MapLine) -> None:
        """Apply OWNS, which adds to the current power's centres, or CENTERS, which replaces them."""
        if line.keyword == "CENTERS" and self.current is None:
            self.read_unowned(line)
            return
        power = self._require_current(line)
        if power.owned is None or line.keyword != "OWNS":
            power.owned = {}
        for word in line.arguments:
            if word in ("SC!", "SC?"):
                self._messages.warn(line, f"{word}: a power builds only in centres that it owns. It is left out.")
            else:
                power.owned[word] = line

    def read_homes(self, line: MapLine) -> None:
        """Apply HOMES or INHABITS. Each replaces the current power's homes, but a further INHABITS adds to them."""
        power = self._require_current(line)
        if line.keyword != "INHABITS" or not power.homes_from_directive:
            power.clear_homes()
        power.homes_from_directive = True
        for word in line.words[1:]:
            self._read_home(power, word, line)

    def read_unit(self, line: MapLine) -> None:
        """Apply a line such as `F STP/SC`, whose unit takes the place of any other in that province."""
        power = self._require_current(line)
        if len(line.words) != 2:
            raise MapError("a unit is written like this: F STP/SC")
        self._remove_units_in(province_of(line.arguments[0]))
        power.units[line.text.upper()] = line

    def clear_units(self, line: MapLine) -> None:
        """Apply UNITS, which takes away the current power's units."""
        if line.arguments:
            raise MapError("UNITS stands alone on its line")
        self._require_current(line).units = {}

    def make_dummies(self, line: MapLine) -> None:
        """Apply DUMMY, which keeps powers on the board with no one to play them."""
        for power in self._powers_meant(line):
            power.played = False
        if line.arguments:
            self.current = None

    def remove_powers(self, line: MapLine) -> None:
        """Apply UNPLAYED, which takes powers out of the game."""
        for power in self._powers_meant(line):
            self.by_code.pop(power.code, None)
        self.current = None

    def drop_place(self, place: str) -> None:
        """Remove any unit, centre or factory in a place that the map drops."""
        self._remove_units_in(place)
        for entries in self._place_lists():
            entries.pop(place, None)

    def rename_place(self, old_code: str, new_code: str) -> None:
        """Move any unit, centre or factory in a place to its new code."""
        for power in self.by_code.values():
            for kind in "AF":
                _rename_entry(power.units, f"{kind} {old_code}", f"{kind} {new_code}")
        for entries in self._place_lists():
            _rename_entry(entries, old_code, new_code)

    def centers(self) -> Entries:
        """Gather every supply centre, owned or not."""
        centers: Entries = {}
        for entries in self._center_lists():
            centers |= entries
        return centers

    def _center_lists(self) -> list[Entries]:
        lists = [self.unowned]
        for power in self.by_code.values():
            lists += [power.homes, power.owned or {}]
        return lists

    def _place_lists(self) -> list[Entries]:
        return self._center_lists() + [power.factories for power in self.by_code.values()]

    def _rename_power(self, old_name: str, new_name: str) -> None:
        power = self.by_code.pop(self._named(old_name).code)
        new_code = _power_code(new_name)
        if new_code in self.by_code:
            raise MapError(f"there is already a power {new_code}")
        power.name = new_name
        power.adjective = ""
        power.initial = ""
        self.by_code[new_code] = power

    def _remove_units_in(self, place: str) -> None:
        for power in self.by_code.values():
            for unit in list(power.units):
                unit_place = unit[2:]
                if place in (unit_place, province_of(unit_place)):
                    del power.units[unit]

    def _read_home(self, power: MapPower, word: str, line: MapLine) -> None:
        """Apply one entry of a list of homes. With `-` it is taken away, and with `+` it is a factory."""
        found = _HOME.fullmatch(word.upper())
        if not found:
            raise MapError(f"{word!r} is not a centre's code")
        signs = found["signs"]
        code = found["code"]
        if "-" in signs:
            if power.homes.pop(code, None):
                self.unowned[code] = line
            power.factories.pop(code, None)
            return
        for sign in signs.replace("+", ""):
            self._messages.warn(line, f"{word}: {_UNSUPPORTED_SIGNS[sign]}")
        if code == "&SC":
            self._messages.warn(line, "&SC: a power can't claim new home centres. It is left out.")
        elif "*" in signs:
            return
        elif "+" in signs:
            power.factories[code] = line
        else:
            power.homes[code] = line

    def _powers_meant(self, line: MapLine) -> list[MapPower]:
        match line.arguments:
            case []:
                return [self._require_current(line)]
            case ["ALL"]:
                return list(self.by_code.values())
            case ["ALL", "EXCEPT", *names]:
                excepted = {self._named(name).code for name in names}
                return [power for code, power in self.by_code.items() if code not in excepted]
        return [self._named(name) for name in line.words[1:]]

    def _named(self, name: str) -> MapPower:
        power = self.by_code.get(_power_code(name))
        if power is None:
            raise MapError(f"there is no power {name}")
        return power

    def _require_current(self, line: MapLine) -> MapPower:
        if self.current is None:
            raise MapError(f"{line.text[:40]!r} must come after a power's name")
        return self.current


def _power_code(name: str) -> str:
    return fold(name).upper()


def _rename_entry(entries: Entries, old: str, new: str) -> None:
    if old in entries:
        entries[new] = entries.pop(old)
