"""Gathering the rows of a pasted report into a position, its players and its past, with every problem in it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from mailgm.language.commands import read_address
from mailgm.language.positions import read_position
from mailgm.language.powers import read_power
from mailgm.language.setup import lists
from mailgm.language.setup.rows import Row, Subject, phases_in, rows_in, years_in
from mailgm.rules import play
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.position import NOBODY, Position, Unit
from mailgm.rules.variant import Variant

_ADDRESS = re.compile(r"[^\s,;()<>\[\]]+@[^\s,;()<>\[\]]*[^\s,;()<>\[\].]")
_COUNTS = re.compile(r"(?:(?:\d+|[-–—])(?:[ ,]+|$))+")
_IS_PLAYED = re.compile(r"(?i)\b(?:results?|report|adjudications?|after|end of)\b")
_QUOTED_LENGTH = 80


@dataclass(frozen=True)
class Player:
    """Names who plays a power. A report may give a name with no address."""

    name: str = ""
    address: str = ""


@dataclass
class Setup:
    """Holds what a pasted report says. Its position is None if there is any problem."""

    position: Position | None = None
    players: dict[str, Player] = field(default_factory=dict)
    earlier_players: dict[str, tuple[str, ...]] = field(default_factory=dict)
    earlier_centres: dict[str, dict[str, int]] = field(default_factory=dict)
    """Under the name of each year, every power's number of centres."""
    problems: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)


class ReportReader:
    """Reads one report. It carries on past each problem, so that one answer can list them all."""

    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self._setup = Setup()
        self._heading: Subject | None = None
        self._years: list[int] = []
        self._phases: list[Phase] = []
        self._units: list[Unit] | None = None
        self._dislodged: list[Unit] = []
        self._owners: dict[str, str] | None = None

    def read(self, text: str, seed: str) -> Setup:
        """Read the whole text."""
        rows = list(rows_in(text, self._variant))
        for row in rows:
            try:
                problems = self._read_other_line(row) if row.power is None else self._read_row(row, row.power)
            except ValueError as error:
                problems = [str(error)]
            self._setup.problems += [f"In the line “{row.line[:_QUOTED_LENGTH]}”: {each}" for each in problems]
        self._setup.problems += self._crowded_provinces()
        if len(self._setup.unused) == len(rows):
            self._setup.problems.append("It has no phase, no units, no centres and no players.")
        if not self._setup.problems:
            try:
                self._setup.position = self._position(seed)
            except ValueError as error:
                self._setup.problems.append(str(error))
        return self._setup

    def _read_other_line(self, row: Row) -> list[str]:
        """Take a heading, a phase or a chart's years. Other text is left unused, unless it may matter."""
        calendar = self._variant.calendar
        years = years_in(row.line)
        if years:
            self._years = [calendar.year_meant(year, None, calendar.first) for year in years]
            return []
        label, _, items = row.line.partition(":")
        if self._names_a_province(items) or _ADDRESS.search(items):
            if label.strip().lower() in ("gm", "gamesmaster", "gamemaster", "editor"):
                self._setup.unused.append(row.line)
                return []
            read_power(label, self._variant)
        phases = phases_in(row.line, self._variant)
        if phases and _IS_PLAYED.search(row.line):
            phases[0] = self._after(phases[0])
        self._phases += phases
        self._heading = row.subject or self._heading
        if phases or row.subject:
            return []
        if self._names_a_province(row.line) or _ADDRESS.search(row.line):
            return ["It must begin with a power, as in “France: A Par”."]
        if re.fullmatch(r"\w+ \d{3,4}", row.line):
            return [f"That is no phase. Write one as in “{calendar.title(calendar.first)}”."]
        self._setup.unused.append(row.line)
        return []

    def _after(self, reported: Phase) -> Phase:
        """Give the phase after the one that a report is of. A report lists its units after any retreats."""
        phase = self._variant.calendar.after(reported)
        while phase.kind in (PhaseKind.RETREATS, PhaseKind.INTERLUDE):
            phase = self._variant.calendar.after(phase)
        return phase

    def _names_a_province(self, text: str) -> bool:
        return any(self._variant.board.find(word) for word in re.findall(r"\w{3,}", text))

    def _read_row(self, row: Row, power: str) -> list[str]:
        subject = row.subject or self._subject_of(row)
        if power == NOBODY:
            return lists.read_centres(row.items, power, self._variant).problems
        if subject is Subject.EARLIER_PLAYERS:
            names = re.split(r"(?:[,;]| then )(?![^()]*\))", _ADDRESS.sub("", row.items))
            self._setup.earlier_players[power] = tuple(filter(None, map(_plain_name, names)))
            return []
        if subject is Subject.PLAYERS:
            self._read_player(power, f"{row.aside} {row.items}")
            return []
        total = re.search(r"(?<![\w.@])\d+(?![\w.@])", row.aside)
        self._read_player(power, row.aside.replace(total[0], "") if total else row.aside)
        if _COUNTS.fullmatch(row.items):
            return self._read_counts(power, row.items)
        if subject is Subject.CENTRES:
            return self._read_centres(power, row.items, int(total[0]) if total else None)
        return self._read_units(power, row.items, subject)

    def _subject_of(self, row: Row) -> Subject:
        """Tell what a row lists from its items, or where they could be anything, from the heading above it."""
        if lists.begins_with_unit(row.items, self._variant):
            return Subject.DISLODGED if self._heading is Subject.DISLODGED else Subject.UNITS
        if self._heading is Subject.EARLIER_PLAYERS and not _COUNTS.fullmatch(row.items):
            return Subject.EARLIER_PLAYERS
        if _ADDRESS.search(row.items) or (not row.items and _ADDRESS.search(row.aside)):
            return Subject.PLAYERS
        centres = lists.read_centres(row.items, row.power or NOBODY, self._variant)
        if centres.owned and not centres.problems:
            return Subject.CENTRES
        if self._heading is Subject.PLAYERS and not _COUNTS.fullmatch(row.items):
            return Subject.PLAYERS
        if centres.owned or self._heading is Subject.CENTRES:
            return Subject.CENTRES
        return Subject.UNITS

    def _read_player(self, power: str, text: str) -> None:
        addresses = {read_address(address) for address in _ADDRESS.findall(text)}
        known = self._setup.players.get(power, Player())
        if len(addresses | {known.address} - {""}) > 1:
            raise ValueError("This power has two addresses.")
        # A postal address may follow the name.
        name = _plain_name(re.sub(r"[()]", " ", _ADDRESS.sub("", text)).strip(" ,").partition(",")[0])
        if name or addresses:
            self._setup.players[power] = Player(name or known.name, addresses.pop() if addresses else known.address)

    def _read_counts(self, power: str, text: str) -> list[str]:
        counts = [int(count) if count.isdigit() else 0 for count in re.findall(r"\d+|[-–—]", text)]
        first_year = self._variant.calendar.first.year
        years = self._years or list(range(first_year, first_year + len(counts)))
        if not self._years and len(counts) == 1:
            return ["One number says too little. Name the centres, or put the year above it."]
        if len(counts) > len(years):
            return [f"It has {len(counts)} numbers, and the chart has {len(years)} years."]
        for year, count in zip(years, counts, strict=False):
            self._setup.earlier_centres.setdefault(self._variant.calendar.year_name(year), {})[power] = count
        return []

    def _read_centres(self, power: str, text: str, total: int | None) -> list[str]:
        centres = lists.read_centres(text, power, self._variant)
        total = centres.total if total is None else total
        problems = centres.problems
        if total is not None and total != len(centres.owned) and not problems:
            problems.append(f"It says {total}, and names {len(centres.owned)}.")
        self._owners = self._owners or {}
        for centre in centres.owned:
            owner = self._owners.setdefault(centre, power)
            if owner != power:
                problems.append(f"{self._variant.board.name(centre)} is {self._variant.powers[owner].name}'s too.")
        return problems

    def _read_units(self, power: str, text: str, subject: Subject) -> list[str]:
        units = lists.read_units(text, power, self._variant)
        self._dislodged += units.dislodged
        if subject is Subject.DISLODGED:
            self._dislodged += units.standing
        else:
            self._units = [*(self._units or ()), *units.standing]
        return units.problems

    def _crowded_provinces(self) -> list[str]:
        problems = []
        for province in Counter(unit.province for unit in self._units or ()):
            if self._variant.resolver.crowded([unit for unit in self._units or () if unit.province == province]):
                problems.append(f"There are too many units in {self._variant.board.name(province)}.")
        return problems

    def _position(self, seed: str) -> Position:
        """Make the position, in the latest phase that was named, or the first after it that needs orders."""
        calendar = self._variant.calendar
        data: dict[str, Any] = {}
        if self._units is not None:
            data["units"] = self._listed(self._units)
        if self._owners is not None:
            data["centers"] = {power: [] for power in self._owners.values()}
            for centre, power in self._owners.items():
                data["centers"][power].append(centre)
        phase = max(self._phases, default=calendar.first)
        if self._dislodged:
            data["dislodged"] = self._listed(self._dislodged)
            phase = min(self._phases, default=phase, key=lambda named: named.kind is not PhaseKind.RETREATS)
        while True:
            position = read_position({**data, "phase": calendar.code(phase)}, self._variant, seed)
            if not play.is_idle(self._variant, position):
                return position
            phase = calendar.after(phase)

    def _listed(self, units: list[Unit]) -> dict[str, list[str]]:
        listed = {}
        for power in dict.fromkeys(unit.power for unit in units):
            listed[power] = self._variant.resolver.write_units(unit for unit in units if unit.power == power)
        return listed


def _plain_name(text: str) -> str:
    return " ".join(re.sub(r"[<>\[\]\"]", " ", text).split()).strip(" ,;:-–—")
