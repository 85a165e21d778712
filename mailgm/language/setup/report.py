"""Gathering the rows of a pasted report into a position, its players and its past, with every problem in it."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from mailgm.language.positions import read_position
from mailgm.language.powers import read_power
from mailgm.language.setup import lists
from mailgm.language.setup.charts import NEUTRAL, OwnershipChart, YearlyChart, is_counts
from mailgm.language.setup.phases import NamedPhases
from mailgm.language.setup.players import STANDBY, Player, read_earlier_players, read_player
from mailgm.language.setup.rows import ADDRESS, Row, Subject, rows_in
from mailgm.rules import play
from mailgm.rules.position import NOBODY, Position, Unit
from mailgm.rules.variant import Variant

_NOT_A_PLAYER = re.compile(r"(?i)(?:gm|games?master|editor|publisher)$|.*\bstand-?bys?\b")
_QUOTED_LENGTH = 80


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
        self._ownership = OwnershipChart(variant)
        self._past_years = YearlyChart(variant.calendar)
        self._phases = NamedPhases(variant.calendar)
        self._orders: list[Row] = []
        """The rows of orders that no list of their power's units has followed yet."""
        self._changes: list[Row] = []
        """The rows that give only gains and losses of centres."""
        self._units: list[Unit] | None = None
        self._dislodged: list[Unit] = []

    def read(self, text: str, seed: str) -> Setup:
        """Read the whole text."""
        rows = list(rows_in(text, self._variant))
        for row in rows:
            try:
                if row.power is None:
                    problems = self._read_other_line(row)
                else:
                    problems = self._read_row(row, row.power)
            except ValueError as error:
                problems = [str(error)]
            self._note_problems(row, problems)
        self._setup.earlier_centres = self._past_years.counts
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
            if row.power not in self._ownership.owned:
                self._note_problems(row, ["That gives only changes. Name all of the power's centres."])

    def _read_other_line(self, row: Row) -> list[str]:
        """Take a heading, a phase or a chart's years. Other text is left unused, unless it may matter."""
        calendar = self._variant.calendar
        label, _, items = row.line.partition(":")
        if row.subject is Subject.PRESS or _NOT_A_PLAYER.match(label.strip()):
            self._setup.unused.append(row.line)
            return []
        if self._past_years.read_other_line(row):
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
        """Take a row that begins with a power, and list its problems."""
        if STANDBY.match(row.aside.lstrip("( ")) and not row.aside.endswith(")"):
            self._setup.unused.append(row.line)
            return []
        subject = row.subject or self._subject_of(row)
        if power == NOBODY:
            return self._read_neutral_row(row, subject)
        if subject is Subject.EARLIER_PLAYERS:
            self._setup.earlier_players[power] = read_earlier_players(row.items)
            return []
        if subject is Subject.PLAYERS:
            self._read_player(power, f"{row.aside} {row.items}")
            return []
        total, player = _split_off_total(row.aside)
        self._read_player(power, player)
        if is_counts(row.items):
            self._past_years.read_power(power, row.items)
            return []
        if lists.is_out(row.items):
            if subject is not Subject.ORDERS:
                self._note_units_listed(power)
            return []
        if lists.gives_only_changes(row.items):
            self._changes.append(row)
            self._setup.unused.append(row.line)
            return []
        if subject is Subject.CENTRES:
            return self._ownership.read_power(power, row.items, total)
        return self._read_units(row, power, subject)

    def _read_neutral_row(self, row: Row, subject: Subject) -> list[str]:
        """Take the centres that no one owns, or the units of a power that is called Neutral."""
        neutral_power = self._variant.find_power(NEUTRAL)
        if neutral_power and lists.begins_with_unit(row.items, self._variant):
            return self._read_units(replace(row, power=neutral_power), neutral_power, subject)
        return self._ownership.read_neutral(row.items)

    def _subject_of(self, row: Row) -> Subject:
        """Tell what a row lists from its items, or where they could be anything, from the heading above it."""
        if lists.begins_with_unit(row.items, self._variant):
            if self._heading is Subject.DISLODGED or self._heading is Subject.ORDERS:
                return self._heading
            return Subject.UNITS
        centres = lists.read_centres(row.items, row.power or NOBODY, self._variant)
        if centres.owned and not centres.problems:
            return Subject.CENTRES
        if self._heading is Subject.EARLIER_PLAYERS and not is_counts(row.items):
            return Subject.EARLIER_PLAYERS
        if ADDRESS.search(row.items) or (not row.items and ADDRESS.search(row.aside)):
            return Subject.PLAYERS
        if self._heading is Subject.ORDERS and row.items:
            return Subject.ORDERS
        if self._heading is Subject.PLAYERS and not is_counts(row.items):
            return Subject.PLAYERS
        if centres.owned or self._heading is Subject.CENTRES:
            return Subject.CENTRES
        return Subject.UNITS

    def _read_player(self, power: str, text: str) -> None:
        standby = STANDBY.search(text)
        if standby:
            self._setup.unused.append(standby[0].strip(" )"))
            text = text[: standby.start()]
        player = read_player(text, known=self._setup.players.get(power, Player()))
        if player.name or player.address:
            self._setup.players[power] = player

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
        units = self._units or []
        problems = []
        for province in dict.fromkeys(unit.province for unit in units):
            there = [unit for unit in units if unit.province == province]
            if self._variant.resolver.crowded(there):
                problems.append(f"There are too many units in {self._variant.board.name(province)}.")
        return problems

    def _position(self, seed: str) -> Position:
        """Make the position, in the phase that has been reached, or the first after it that needs orders."""
        calendar = self._variant.calendar
        data: dict[str, Any] = {}
        if self._units is not None:
            data["units"] = self._listed(self._units)
        if self._ownership.owned:
            data["centers"] = self._ownership.owned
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


def _split_off_total(aside: str) -> tuple[int | None, str]:
    """Take the number out of what follows a power's name, as in "(Ann, ann3@example.net) (5)". The rest is kept."""
    # The addresses are blanked to their own length, so that a digit in one is neither found nor cut out.
    without_addresses = ADDRESS.sub(lambda address: "@" * len(address[0]), aside)
    number = re.search(r"(?<![\w.@])\d+(?![\w.@])", without_addresses)
    if number is None:
        return None, aside
    return int(number[0]), aside[: number.start()] + aside[number.end() :]
