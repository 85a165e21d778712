"""Gathering a pasted report's two charts: who owns each centre now, and how many each power had in each year."""

import re

from mailgm.language.setup import lists
from mailgm.language.setup.rows import Row, years_in
from mailgm.rules.calendar import Calendar
from mailgm.rules.position import NOBODY
from mailgm.rules.variant import Variant

NEUTRAL = "Neutral"
"""The name of the power to which some variants give the units that no one plays."""

_COUNTS = re.compile(r"(?:(?:\d+|[-–—])(?:[ ,]+|$))+")
_ROW_OF_ONE_YEAR = re.compile(r"'?(?P<year>\d{2,4}):? (?P<counts>.+)")


class OwnershipChart:
    """Gathers the rows that name centres."""

    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self._centres_of: dict[str, set[str]] = {}

    @property
    def owned(self) -> dict[str, list[str]]:
        """Give the centres of each power that has a row.

        A power that is called Neutral keeps those of its opening centres that are listed as neutral.
        """
        owned = {power: sorted(centres) for power, centres in self._centres_of.items() if power != NOBODY}
        neutral_power = self._variant.find_power(NEUTRAL)
        if owned and neutral_power and neutral_power not in owned:
            neutral = self._centres_of.get(NOBODY, set())
            owned[neutral_power] = sorted(neutral.intersection(self._variant.powers[neutral_power].centers))
        return owned

    def read_power(self, power: str, text: str, total: int | None) -> list[str]:
        """Take a power's centres, and list the row's problems. `total` is any number that stands beside its name."""
        centres = lists.read_centres(text, power, self._variant)
        if total is None:
            total = centres.total
        problems = centres.problems
        if total is not None and total != len(centres.owned) and not problems:
            problems.append(f"It says {total}, and names {len(centres.owned)}.")
        return problems + self._give(power, centres.owned)

    def read_neutral(self, text: str) -> list[str]:
        """Take the centres that no one owns, and list the row's problems."""
        centres = lists.read_centres(text, NOBODY, self._variant)
        return centres.problems + self._give(NOBODY, centres.owned)

    def _give(self, power: str, centres: list[str]) -> list[str]:
        """Note that these centres are a power's, or neutral, and name any that another row disagrees about."""
        problems = []
        earlier = self._centres_of.setdefault(power, set())
        if earlier & set(centres) and earlier != set(centres):
            problems.append("Another line gives this power other centres. Keep only the latest chart.")
        for owner, owned in self._centres_of.items():
            shared = [centre for centre in centres if centre in owned and owner != power]
            problems += [f"{self._variant.board.name(centre)} is {self._whose(owner)} too." for centre in shared]
        earlier.update(centres)
        return problems

    def _whose(self, owner: str) -> str:
        if owner == NOBODY:
            return "neutral"
        return f"{self._variant.powers[owner].name}'s"


class YearlyChart:
    """Gathers the numbers of centres in past years. The chart may have a row for each power, or for each year."""

    def __init__(self, calendar: Calendar) -> None:
        self.counts: dict[str, dict[str, int]] = {}
        """Under the name of each year, every power's number of centres."""
        self._calendar = calendar
        self._years_across: list[int] = []
        self._powers_across: tuple[str, ...] = ()

    def read_other_line(self, row: Row) -> bool:
        """Take the columns' headings or one year's row, and say whether the line was either. Raises ValueError."""
        if row.columns:
            self._powers_across = row.columns
            return True
        of_one_year = _ROW_OF_ONE_YEAR.fullmatch(row.line)
        if self._powers_across and of_one_year and is_counts(of_one_year["counts"]):
            self._read_year(self._year_meant(of_one_year["year"]), of_one_year["counts"])
            return True
        years = years_in(row.line)
        if years:
            self._years_across = [self._year_meant(year) for year in years]
        return bool(years)

    def read_power(self, power: str, text: str) -> None:
        """Take a power's numbers. With no years above them, they begin at the game's first. Raises ValueError."""
        counts = _counts_in(text)
        if not self._years_across and len(counts) == 1:
            raise ValueError("One number says too little. Name the centres, or put the year above it.")
        first_year = self._calendar.first.year
        years = self._years_across or range(first_year, first_year + len(counts))
        if len(counts) > len(years):
            raise ValueError(f"It has {len(counts)} numbers, and the chart has {len(years)} years.")
        for year, count in zip(years, counts, strict=False):
            self.counts.setdefault(self._calendar.year_name(year), {})[power] = count

    def _read_year(self, year: int, text: str) -> None:
        counts = _counts_in(text)
        if len(counts) != len(self._powers_across):
            raise ValueError(f"It has {len(counts)} numbers, and the chart has {len(self._powers_across)} powers.")
        self.counts[self._calendar.year_name(year)] = dict(zip(self._powers_across, counts, strict=True))

    def _year_meant(self, digits: str) -> int:
        return self._calendar.year_meant(digits, None, self._calendar.first)


def is_counts(text: str) -> bool:
    """Say whether the text is nothing but a chart's numbers."""
    return _COUNTS.fullmatch(text) is not None


def _counts_in(text: str) -> list[int]:
    """Read a chart's numbers, in which a dash stands for none."""
    return [int(count) if count.isdigit() else 0 for count in re.findall(r"\d+|[-–—]", text)]
