"""Finding the phases that people name: "Spring 1901", "S1901M", "F01", "Fall of 1901 builds", "Tuille 3001"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mailgm.language.tokens import Word, spelling, split_words, tidy
from mailgm.rules.calendar import Calendar, Phase, PhaseKind
from mailgm.rules.variant import Variant

YEARS_IN_SIGHT = 50
"""A year farther than this from the game's is a date in the real world, or a slip."""

_KIND_WORDS = {
    **dict.fromkeys(("move", "moves", "movement", "movements"), PhaseKind.MOVES),
    **dict.fromkeys(("retreat", "retreats"), PhaseKind.RETREATS),
    **dict.fromkeys(("build", "builds", "adjustment", "adjustments", "removals"), PhaseKind.ADJUSTMENTS),
}
_MOST_WORDS = 7
_ERA = re.compile(r"(?P<era>bce?|ad|ce)(?P<kind>[mra]?)")


@dataclass(frozen=True)
class PhaseName:
    """Holds a phase as it was typed. The year may be short, or empty."""

    season: int
    year: str
    era: str | None = None

    def phase(self, calendar: Calendar, near: Phase) -> Phase:
        """Work out which phase is meant, taking the nearest where the year leaves a choice."""
        if self.year:
            year = calendar.year_meant(self.year, self.era, near)
            return calendar.phase(year, self.season)

        def seasons_away(years_on: int) -> int:
            return abs(years_on * len(calendar.seasons) + self.season - near.season)

        year = near.year + min((1, 0, -1), key=seasons_away)
        return calendar.phase(max(year, calendar.first.year), self.season)


class _SeasonNames(NamedTuple):
    by_letters: dict[str, int]
    """The number of the season that each name means. A name is kept as its letters, without the year."""
    opening_words: frozenset[str]
    prefixes: frozenset[str]


def phases_named(text: str, variant: Variant, near: Phase) -> tuple[Phase, ...]:
    """List the phases that free text names with a year, in the order written."""
    words = split_words(tidy(text))
    phases = []
    for _, _, name in dated_phases(words, variant.calendar):
        phase = name.phase(variant.calendar, near)
        if abs(phase.year - near.year) < YEARS_IN_SIGHT:
            phases.append(phase)
    return tuple(dict.fromkeys(phases))


def whole_words(text: str) -> re.Pattern[str]:
    """Make a pattern that finds this text in any case, but not inside a longer word or name."""
    return re.compile(rf"(?<!\w)(?<!\w-){re.escape(text)}(?!-?\w)", re.IGNORECASE)


def dated_phases(words: Sequence[Word], calendar: Calendar) -> Iterator[tuple[int, int, PhaseName]]:
    """Yield each phase that is named with a year, after the indexes at which its words start and end."""
    at = 0
    while at < len(words):
        dated = [(end, name) for end, name in phase_names_at(words, at, calendar) if name.year]
        if dated:
            end, name = dated[0]
            yield at, end, name
            at = end
        else:
            at += 1


def phase_names_at(words: Sequence[Word], start: int, calendar: Calendar) -> list[tuple[int, PhaseName]]:
    """List each way to read a phase from this word on, with where it ends, the longest first.

    The year may come anywhere. The other words are run together, so "S1901M" and "SM 1901" both give the letters "sm".
    """
    seasons = _season_names(calendar)
    first = words[start].text
    opens_with_year = first.isdigit() and len(first) == 4
    if first not in seasons.opening_words and not opens_with_year:
        return []
    found = []
    letters, year, era = "", "", None
    at = start
    while at < min(start + _MOST_WORDS, len(words)):
        word = words[at]
        is_first = at == start
        at += 1
        if word.text.isdigit():
            if year or not _may_be_year(word, letters, calendar):
                break
            year = word.text
            if calendar.has_eras:
                era, kind_letter, at = _era_at(words, at)
                letters += kind_letter
        elif word.text in ("of", ",", "-") and letters and not year:
            continue
        elif len(word.text) == 1 and word.before and not is_first:  # In "S1901 A Par-Bur", the A is an army.
            break
        else:
            letters += word.text
            if letters not in seasons.prefixes:
                break
        if letters in seasons.by_letters and (year or len(letters) > 3):
            found.append((at, PhaseName(seasons.by_letters[letters], year, era)))
    return found[::-1]


def opening_words(calendar: Calendar) -> frozenset[str]:
    """Give the words, other than a year, that a phase's name can begin with."""
    return _season_names(calendar).opening_words


def next_of(calendar: Calendar, phase: Phase, kind: PhaseKind) -> Phase | None:
    """Find the first phase of that kind, from this one on."""
    for _ in calendar.seasons:
        if phase.kind is kind:
            return phase
        phase = calendar.after(phase)
    return None


def _may_be_year(number: Word, letters_before: str, calendar: Calendar) -> bool:
    digits = len(number.text)
    fewest_digits = 1 if calendar.first.year < 10 else 2
    if not fewest_digits <= digits <= 4:
        return False
    # A short year must touch a season's initial: "F01" and "F'01" are phases, and "F 01" isn't.
    return digits == 4 or len(letters_before) >= 3 or number.before in ("", "'", "’")


def _era_at(words: Sequence[Word], at: int) -> tuple[str | None, str, int]:
    """Read the era after a year. Give it, the last letter of a code such as S220BCM, and where they end."""
    texts = [word.text for word in words[at : at + 2]]
    length = 2 if texts in (["b", "c"], ["a", "d"]) else 1
    found = _ERA.fullmatch("".join(texts[:length]))
    if found is None:
        return None, "", at
    era = "BC" if found["era"].startswith("b") else "AD"
    return era, found["kind"], at + length


@lru_cache(maxsize=64)
def _season_names(calendar: Calendar) -> _SeasonNames:
    own_names: dict[str, int] = {}
    with_kind: dict[str, int] = {}
    openings: set[str] = set()
    for number, season in enumerate(calendar.seasons):
        for name in (season.title, season.code, *season.aliases):
            words = spelling(name.replace("{year}", " "))
            letters = "".join(words)
            own_names[letters] = number
            if words:
                openings |= {words[0], letters}
            if len(letters) > 2:
                with_kind |= _names_with_kind(letters, number, calendar)
    by_letters = with_kind | own_names
    prefixes: set[str] = set()
    for letters in by_letters:
        prefixes.update(letters[:length] for length in range(len(letters) + 1))
    return _SeasonNames(by_letters, frozenset(openings), frozenset(prefixes))


def _names_with_kind(letters: str, season: int, calendar: Calendar) -> dict[str, int]:
    """Name the later seasons of the same year after this one, as in "Fall retreats" and "Fall builds"."""
    names = {}
    for word, kind in _KIND_WORDS.items():
        phase = next_of(calendar, calendar.phase(0, season), kind)
        if phase and phase.year == 0:
            names[letters + word] = phase.season
    return names
