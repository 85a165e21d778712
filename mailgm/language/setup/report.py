"""Gathering the rows of a pasted report into a position, its players and its past, with every problem in it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from mailgm.language.commands import read_address
from mailgm.language.positions import read_position
from mailgm.language.powers import read_power
from mailgm.language.setup import lists
from mailgm.language.setup.phases import NamedPhases
from mailgm.language.setup.rows import ADDRESS, Row, Subject, rows_in, years_in
from mailgm.rules import play
from mailgm.rules.position import NOBODY, Position, Unit
from mailgm.rules.variant import Variant

_COUNTS = re.compile(r"(?:(?:\d+|[-–—])(?:[ ,]+|$))+")
_STANDBY = re.compile(r"(?i)\bstand-?bys?\b.*")
_NOT_A_PLAYER = re.compile(r"(?i)(?:gm|games?master|editor|publisher)$|.*\bstand-?bys?\b")
_NOT_A_NAME = re.compile(r"(?i)nmr|cd|(?:in )?(?:civil disorder|anarchy)|out|vacant")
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
        self._columns: tuple[str, ...] = ()
        self._phases = NamedPhases(variant.calendar)
        self._orders: list[Row] = []
        """The rows of orders that no list of their power's units has followed yet."""
        self._changes: list[Row] = []
        """The rows that give only gains and losses of centres."""
        self._centres_of: dict[str, set[str]] = {}
        self._units: list[Unit] | None = None
        self._dislodged: list[Unit] = []

    def read(self, text: str, seed: str) -> Setup:
        """Read the whole text."""
        rows = list(rows_in(text, self._variant))
        for row in rows:
            try:
                problems = self._read_other_line(row) if row.power is None else self._read_row(row, row.power)
            except ValueError as error:
                problems = [str(error)]
            self._note_problems(row, problems)
        self._check_nothing_depends_on_rows_passed_over()
        self._setup.problems += self._phases.problems()
        self._setup.problems += self._crowded_provinces()
        if len(self._setup.unused) == len(rows):
            self._setup.problems.append("It has no phase, no units, no centres and no players.")
        if not self._setup.problems:
            try:
                self._setup.position = self._position(seed)
            except ValueError as error:
                self._setup.problems.append(str(error))
        return self._setup

    def _note_problems(self, row: Row, problems: list[str]) -> None:
        self._setup.problems += [f"In the line “{row.line[:_QUOTED_LENGTH]}”: {each}" for each in problems]

    def _check_nothing_depends_on_rows_passed_over(self) -> None:
        """Pass over orders and changes of owner only where the report also says what came of them."""
        for row in self._orders:
            problems = lists.read_units(row.items, row.power or NOBODY, self._variant).problems
            self._note_problems(row, problems or ["That is an order. Below it, give the place where each unit stands."])
        for row in self._changes:
            if row.power not in self._centres_of:
                self._note_problems(row, ["That gives only changes. Name all of the power's centres."])

    def _read_other_line(self, row: Row) -> list[str]:
        """Take a heading, a phase or a chart's years. Other text is left unused, unless it may matter."""
        calendar = self._variant.calendar
        label, _, items = row.line.partition(":")
        if row.subject is Subject.PRESS or _NOT_A_PLAYER.match(label.strip()):
            self._setup.unused.append(row.line)
            return []
        if row.columns:
            self._columns = row.columns
            return []
        of_one_year = re.fullmatch(r"'?(\d{2,4}):? (.+)", row.line)
        if self._columns and of_one_year and _COUNTS.fullmatch(of_one_year[2]):
            return self._read_year(calendar.year_meant(of_one_year[1], None, calendar.first), of_one_year[2])
        years = years_in(row.line)
        if years:
            self._years = [calendar.year_meant(year, None, calendar.first) for year in years]
            return []
        if self._names_a_province(items) or ADDRESS.search(items):
            read_power(label, self._variant)
        names_phase = self._phases.read(row.line)
        if row.subject or (names_phase and self._heading is Subject.ORDERS):
            self._heading = row.subject
        if names_phase or row.subject:
            return []
        if self._names_a_province(row.line) or ADDRESS.search(row.line):
            return ["It must begin with a power, as in “France: A Par”."]
        is_no_phase = not calendar.find(row.line, calendar.first) and not re.match(r"(?i)issue|no\b|page", row.line)
        if is_no_phase and re.fullmatch(r"\w+ \d{3,4}", row.line):
            return [f"That is no phase. Write one as in “{calendar.title(calendar.first)}”."]
        self._setup.unused.append(row.line)
        return []

    def _names_a_province(self, text: str) -> bool:
        return any(self._variant.board.find(word) for word in re.findall(r"\w{3,}", text))

    def _read_row(self, row: Row, power: str) -> list[str]:
        if _STANDBY.match(row.aside.lstrip("( ")) and not row.aside.endswith(")"):
            self._setup.unused.append(row.line)
            return []
        subject = row.subject or self._subject_of(row)
        if power == NOBODY:
            neutral = lists.read_centres(row.items, power, self._variant)
            return neutral.problems + self._give_centres(power, neutral.owned)
        if subject is Subject.EARLIER_PLAYERS:
            names = re.split(r"(?:[,;]| then )(?![^()]*\))", ADDRESS.sub("", row.items))
            self._setup.earlier_players[power] = tuple(filter(None, map(_plain_name, names)))
            return []
        if subject is Subject.PLAYERS:
            self._read_player(power, f"{row.aside} {row.items}")
            return []
        total = re.search(r"(?<![\w.@])\d+(?![\w.@])", row.aside)
        self._read_player(power, row.aside.replace(total[0], "") if total else row.aside)
        if _COUNTS.fullmatch(row.items):
            return self._read_counts(power, row.items)
        if lists.is_out(row.items):
            if subject is not Subject.ORDERS:
                self._note_units_listed(power)
            return []
        if lists.gives_only_changes(row.items):
            self._changes.append(row)
            self._setup.unused.append(row.line)
            return []
        if subject is Subject.CENTRES:
            return self._read_centres(power, row.items, int(total[0]) if total else None)
        return self._read_units(row, power, subject)

    def _subject_of(self, row: Row) -> Subject:
        """Tell what a row lists from its items, or where they could be anything, from the heading above it."""
        if lists.begins_with_unit(row.items, self._variant):
            if self._heading is Subject.DISLODGED or self._heading is Subject.ORDERS:
                return self._heading
            return Subject.UNITS
        centres = lists.read_centres(row.items, row.power or NOBODY, self._variant)
        if centres.owned and not centres.problems:
            return Subject.CENTRES
        if self._heading is Subject.EARLIER_PLAYERS and not _COUNTS.fullmatch(row.items):
            return Subject.EARLIER_PLAYERS
        if ADDRESS.search(row.items) or (not row.items and ADDRESS.search(row.aside)):
            return Subject.PLAYERS
        if self._heading is Subject.ORDERS and row.items:
            return Subject.ORDERS
        if self._heading is Subject.PLAYERS and not _COUNTS.fullmatch(row.items):
            return Subject.PLAYERS
        if centres.owned or self._heading is Subject.CENTRES:
            return Subject.CENTRES
        return Subject.UNITS

    def _read_player(self, power: str, text: str) -> None:
        standby = _STANDBY.search(text)
        if standby:
            self._setup.unused.append(standby[0].strip(" )"))
            text = text[: standby.start()]
        addresses = {read_address(address) for address in ADDRESS.findall(text)}
        known = self._setup.players.get(power, Player())
        if len(addresses | {known.address} - {""}) > 1:
            raise ValueError("This power has two addresses.")
        # A postal address may follow the name.
        name = _plain_name(re.sub(r"[()]", " ", ADDRESS.sub("", text)).strip(" ,").partition(",")[0])
        if _NOT_A_NAME.fullmatch(name):
            name = ""
        if name or addresses:
            self._setup.players[power] = Player(name or known.name, addresses.pop() if addresses else known.address)

    def _read_year(self, year: int, text: str) -> list[str]:
        counts = _counts_in(text)
        if len(counts) != len(self._columns):
            return [f"It has {len(counts)} numbers, and the chart has {len(self._columns)} powers."]
        year_name = self._variant.calendar.year_name(year)
        self._setup.earlier_centres[year_name] = dict(zip(self._columns, counts, strict=True))
        return []

    def _read_counts(self, power: str, text: str) -> list[str]:
        counts = _counts_in(text)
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
        return problems + self._give_centres(power, centres.owned)

    def _give_centres(self, power: str, centres: list[str]) -> list[str]:
        """Note that these centres are a power's, or neutral, and name any that another row disagrees about."""
        problems = []
        earlier = self._centres_of.setdefault(power, set())
        if earlier & set(centres) and earlier != set(centres):
            problems.append("Another line gives this power other centres. Keep only the latest chart.")
        for owner, owned in self._centres_of.items():
            whose = "neutral" if owner == NOBODY else f"{self._variant.powers[owner].name}'s"
            shared = [centre for centre in centres if centre in owned and owner != power]
            problems += [f"{self._variant.board.name(centre)} is {whose} too." for centre in shared]
        earlier.update(centres)
        return problems

    def _read_units(self, row: Row, power: str, subject: Subject) -> list[str]:
        units = lists.read_units(row.items, power, self._variant)
        if subject is Subject.ORDERS or units.has_orders:
            self._phases.note_orders()
            self._orders.append(row)
            self._setup.unused.append(row.line)
            return []
        self._dislodged += units.dislodged
        if subject is Subject.DISLODGED:
            self._dislodged += units.standing
        elif row.items:
            self._units = [*(self._units or ()), *units.standing]
            self._note_units_listed(power)
        return units.problems

    def _note_units_listed(self, power: str) -> None:
        self._orders = [row for row in self._orders if row.power != power]

    def _crowded_provinces(self) -> list[str]:
        problems = []
        for province in Counter(unit.province for unit in self._units or ()):
            if self._variant.resolver.crowded([unit for unit in self._units or () if unit.province == province]):
                problems.append(f"There are too many units in {self._variant.board.name(province)}.")
        return problems

    def _position(self, seed: str) -> Position:
        """Make the position, in the phase that has been reached, or the first after it that needs orders."""
        calendar = self._variant.calendar
        data: dict[str, Any] = {}
        if self._units is not None:
            data["units"] = self._listed(self._units)
        owned = {power: sorted(centres) for power, centres in self._centres_of.items() if power != NOBODY}
        if owned:
            data["centers"] = owned
        if self._dislodged:
            data["dislodged"] = self._listed(self._dislodged)
        phase = self._phases.reached(has_dislodged=bool(self._dislodged))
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


def _counts_in(text: str) -> list[int]:
    """Read a chart's numbers, in which a dash stands for none."""
    return [int(count) if count.isdigit() else 0 for count in re.findall(r"\d+|[-–—]", text)]


def _plain_name(text: str) -> str:
    return " ".join(re.sub(r"[<>\[\]\"]", " ", text).split()).strip(" ,;:-–—")
