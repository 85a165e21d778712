"""The phases of a variant's year, and their names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import product

from mailgm.rules.records import record
from mailgm.rules.spelling import fold
from mailgm.rules.tables import Table

_ERA = re.compile(r"(?i)(?<=[0-9])[\s,]*(?:(b\.? ?c\.?(?: ?e\b\.?)?)|a\.? ?d\.?|c\.?e\.?)(?=\W|[mra]?$)")


class PhaseKind(StrEnum):
    """Says what sort of orders a phase takes."""

    MOVES = "moves"
    RETREATS = "retreats"
    ADJUSTMENTS = "adjustments"
    INTERLUDE = "interlude"
    """A season in which no unit has to be ordered. It never has a deadline."""


@record("phase", order=True)
class Phase:
    """One season of one year. A later phase compares greater.

    `season` counts from 0 in the calendar's list. Year 0 is 1 BC, and -1 is 2 BC.
    """

    year: int
    season: int
    kind: PhaseKind


@dataclass(frozen=True)
class Season:
    """One step of the year. `title` and `code` are patterns that hold `{year}`."""

    title: str
    code: str
    aliases: tuple[str, ...]
    kind: PhaseKind
    captures: bool
    """Centres change hands at its end, once no retreat is pending."""


@dataclass(frozen=True)
class Calendar:
    """Puts a variant's phases in order, and reads and writes their names."""

    seasons: tuple[Season, ...]
    first: Phase
    months: tuple[str, ...] = ()
    """If it has any, the seasons come round once a month, so a name without a year means the nearest such phase."""

    def __hash__(self) -> int:
        """Go by the first phase alone, since a calendar is often a key and its seasons are slow to hash."""
        return self.first.year

    def season(self, phase: Phase) -> Season:
        """Give the season that a phase falls in."""
        return self.seasons[phase.season]

    def phase(self, year: int, season: int) -> Phase:
        """Make the phase of this year and this season's number."""
        return Phase(year, season, self.seasons[season].kind)

    def after(self, phase: Phase) -> Phase:
        """Give the next phase, whether or not anyone has orders to give in it."""
        years, season = divmod(phase.season + 1, len(self.seasons))
        return self.phase(phase.year + years, season)

    def title(self, phase: Phase) -> str:
        """Name a phase as people say it: `Spring 1901`."""
        return self.season(phase).title.replace("{year}", self.year_name(phase.year))

    def code(self, phase: Phase) -> str:
        """Name a phase as JSON writes it: `S1901M`."""
        return self.season(phase).code.replace("{year}", self._year_code(phase))

    def month(self, phase: Phase) -> str | None:
        """Name the month that a phase falls in, if the calendar has months."""
        if not self.months:
            return None
        return self.months[phase.season * len(self.months) // len(self.seasons)]

    @property
    def has_eras(self) -> bool:
        """Say whether every year takes BC or AD, as it does in a game that starts before Christ."""
        return self.first.year < 1

    def next_moves(self, phase: Phase) -> Phase:
        """Give this phase if it is a season of moves, or else the first such season after it."""
        while phase.kind is not PhaseKind.MOVES:
            phase = self.after(phase)
        return phase

    def year_name(self, year: int) -> str:
        """Name a year: `1901`, `220 BC` or `1 AD`."""
        if year < 1:
            return f"{1 - year} BC"
        if self.has_eras:
            return f"{year} AD"
        return str(year)

    def year_meant(self, digits: str, era: str | None, near: Phase | None) -> int:
        """Read a year as someone wrote it.

        `era` is "BC", "AD" or None. Given a phase that it is near, a modern year may have only two digits.
        """
        year = int(digits)
        now = (near or self.first).year
        if era or self.has_eras:
            is_before_christ = era == "BC" or (era is None and now < 1)
            return 1 - year if is_before_christ else year
        if near and len(digits) <= 2 and now >= 100:
            # Of the years that end in these digits, take the one within fifty of the present.
            return now + (year - now + 50) % 100 - 50
        return year

    def _year_code(self, phase: Phase) -> str:
        name = self.year_name(phase.year)
        if " " in self.season(phase).code:
            return name
        return name.replace(" ", "")

    @cached_property
    def _spellings(self) -> dict[str, int]:
        """Index the seasons' numbers by every name that they have, less its year."""
        spellings = {}
        for number, season in enumerate(self.seasons):
            for name in (season.title, season.code, *season.aliases):
                spellings[fold(name.replace("{year}", ""))] = number
        return spellings

    def find(self, text: str, near: Phase | None = None) -> Phase | None:
        """Find the phase that the whole text names. Given a phase that it is near, the year may be short or absent."""
        text, era = self._without_era(text)
        years = re.findall(r"[0-9]+", text)
        season = self._spellings.get(fold(re.sub(r"[0-9]+", "", text)))
        if season is None or len(years) > 1:
            return None
        if not years:
            return near and self.phase(self._likely_year(season, near), season)
        digits = years[0]
        if len(digits) > 6 or (self.has_eras and int(digits) == 0):
            return None
        return self.phase(self.year_meant(digits, era, near), season)

    def _without_era(self, text: str) -> tuple[str, str | None]:
        """Take BC or AD out of a text, and say which it was."""
        marked = _ERA.search(text)
        if not (self.has_eras and marked):
            return text, None
        era = "BC" if marked[1] else "AD"
        return _ERA.sub(" ", text, 1), era

    def _likely_year(self, season: int, near: Phase) -> int:
        if not self.months:
            return near.year
        return near.year + round((near.season - season) / len(self.seasons))


def read_calendar(table: Table) -> Calendar:
    """Read the `calendar` of a variant's data. Raises `VariantError`."""
    seasons = tuple(_read_seasons(table))
    months = [_read_month(row) for row in table.rows("months")]
    if months and not all("{month}" in season.title and "{month}" in season.code for season in seasons):
        raise table.error("seasons", "each name and code needs {month}, since the calendar has months")
    if months:
        seasons = tuple(_in_month(season, month) for month, season in product(months, seasons))
    if not any(season.kind is PhaseKind.MOVES for season in seasons):
        raise table.error("seasons", "needs a season of moves")
    calendar = Calendar(seasons, Phase(_read_year(table), 0, seasons[0].kind))
    start = table.optional("start", str)
    if start:
        first = calendar.find(start, calendar.first)
        if first is None:
            raise table.error("start", f"{start!r} is not one of the seasons")
        calendar = replace(calendar, first=first)
    table.finish()
    return replace(calendar, months=tuple(spellings[0] for spellings in months))


def _read_year(table: Table) -> int:
    """Read the first year: a number, or a year before Christ as "220 BC" or -220."""
    written = table.data.get("year")
    if isinstance(written, str):
        year = _year_in_words(table.get("year", str))
    else:
        year = table.get("year", int)
    if not 0 < abs(year) < 10**6:
        raise table.error("year", f'must be a year such as 1901 or "220 BC", not {written!r}. There is no year 0')
    return year + 1 if year < 0 else year  # A phase counts 1 BC as year 0.


def _year_in_words(text: str) -> int:
    """Read "1901" as 1901 and "220 BC" as -220. Anything else is 0, which is no year."""
    found = re.fullmatch(r"(?i)([0-9]{1,6}) ?(b\.?c\.?e?\.?)?", text.strip())
    if not found:
        return 0
    digits, before_christ = found.groups()
    return -int(digits) if before_christ else int(digits)


def _read_month(row: Table) -> tuple[str, ...]:
    spellings = (row.get("name", str), *row.texts("aliases"))
    row.finish()
    return spellings


def _in_month(season: Season, month: tuple[str, ...]) -> Season:
    """Put a month into a season's names. `month` holds its name, and then its other spellings."""
    patterns = (season.title, season.code, *season.aliases)
    aliases = [pattern.replace("{month}", name) for name, pattern in product(month, patterns)]
    return replace(
        season,
        title=season.title.replace("{month}", month[0]),
        code=season.code.replace("{month}", month[0]),
        aliases=tuple(dict.fromkeys(aliases)),
    )


def _read_seasons(table: Table) -> Iterator[Season]:
    for row in table.rows("seasons"):
        name = row.get("name", str)
        title = name if "{year}" in name else name + " {year}"
        yield Season(
            title=title,
            code=row.get("code", str, title),
            aliases=row.texts("aliases"),
            kind=row.choice("kind", PhaseKind),
            captures=row.get("captures", bool, False),
        )
        row.finish()
