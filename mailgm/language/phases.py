"""Finding the phases that people name: "Spring 1901", "S1901M", "F01", "Fall of 1901 builds", "Tuille 3001"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from mailgm.language.orders.tokens import Atom, spelling, split, tidy
from mailgm.rules.calendar import Calendar, Phase, PhaseKind
from mailgm.rules.variant import Variant

YEARS_IN_SIGHT = 50
"""A year farther than this from the game's is a date in the real world, or a slip."""

_KINDS = {
    **dict.fromkeys(("move", "moves", "movement", "movements"), PhaseKind.MOVES),
    **dict.fromkeys(("retreat", "retreats"), PhaseKind.RETREATS),
    **dict.fromkeys(("build", "builds", "adjustment", "adjustments", "removals"), PhaseKind.ADJUSTMENTS),
}
_LONGEST = 7
_ERA = re.compile(r"(bce?|ad|ce)([mra]?)")


@dataclass(frozen=True)
class When:
    """A phase as it was typed. The year may be short, or empty."""

    season: int
    year: str
    era: str | None = None

    def phase(self, calendar: Calendar, near: Phase) -> Phase:
        if self.year:
            return calendar.phase(calendar.year_meant(self.year, self.era, near), self.season)
        count = len(calendar.seasons)
        year = min((1, 0, -1), key=lambda years: abs(years * count + self.season - near.season))
        return calendar.phase(max(near.year + year, calendar.first.year), self.season)


def phases_named(text: str, variant: Variant, near: Phase) -> tuple[Phase, ...]:
    """The phases that free text names with a year, in the order written."""
    named = (when.phase(variant.calendar, near) for _, _, when in dated(split(tidy(text)), variant.calendar))
    return tuple(dict.fromkeys(phase for phase in named if abs(phase.year - near.year) < YEARS_IN_SIGHT))


def dated(atoms: Sequence[Atom], calendar: Calendar) -> Iterator[tuple[int, int, When]]:
    """Where each phase with a year starts and ends."""
    at = 0
    while at < len(atoms):
        end, when = next(((end, when) for end, when in whens(atoms, at, calendar) if when.year), (at + 1, None))
        if when:
            yield at, end, when
        at = end


def whens(atoms: Sequence[Atom], at: int, calendar: Calendar) -> list[tuple[int, When]]:
    """Each way to read a phase from this atom on, with where it ends, the longest first."""
    seasons, openings, beginnings = _seasons(calendar)
    if atoms[at].word not in openings and not (atoms[at].word.isdigit() and len(atoms[at].word) == 4):
        return []
    found, letters, year, era, last = [], "", "", None, at
    lengths = range(1 if calendar.first.year < 10 else 2, 5)
    for end, atom in enumerate(atoms[at : at + _LONGEST], at + 1):
        if end <= last:
            continue
        if atom.word.isdigit():
            if year or len(atom.word) not in lengths or (len(letters) < 3 and atom.before and len(atom.word) < 4):
                break
            year = atom.word
            era, ending, last = _era(atoms, end) if calendar.has_eras else (None, "", end)
            letters += ending
        elif atom.word in ("of", ",", "-") and letters and not year:
            continue
        elif len(atom.word) == 1 and end > at + 1 and atom.before:
            break
        else:
            letters += atom.word
            if letters not in beginnings:
                break
        if letters in seasons and (year or len(letters) > 3):
            found.append((max(end, last), When(seasons[letters], year, era)))
    return found[::-1]


def _era(atoms: Sequence[Atom], at: int) -> tuple[str | None, str, int]:
    """The era after a year, the last letter of a code such as S220BCM, and where they end. B.C. is two atoms."""
    words = [atom.word for atom in atoms[at : at + 2]]
    count = 2 if words in (["b", "c"], ["a", "d"]) else 1
    found = _ERA.fullmatch("".join(words[:count]))
    return ("BC" if found[1][0] == "b" else "AD", found[2], at + count) if found else (None, "", at)


def opening_words(calendar: Calendar) -> frozenset[str]:
    """The words, other than a year, that a phase's name can begin with."""
    return _seasons(calendar)[1]


def season_letters(calendar: Calendar) -> frozenset[str]:
    """All that the letters of a phase's name can begin with."""
    return _seasons(calendar)[2]


def next_of(calendar: Calendar, phase: Phase, kind: PhaseKind) -> Phase | None:
    """The first phase of that kind, from this one on."""
    for _ in calendar.seasons:
        if phase.kind is kind:
            return phase
        phase = calendar.after(phase)
    return None


@lru_cache(maxsize=64)
def _seasons(calendar: Calendar) -> tuple[dict[str, int], frozenset[str], frozenset[str]]:
    """Each season by its letters, the words that can open one, and all that one's letters begin with."""
    named = [
        (spelling(name.replace("{year}", " ")), number)
        for number, season in enumerate(calendar.seasons)
        for name in (season.title, season.code, *season.aliases)
    ]
    seasons = {}
    for words, number in named:
        for word, kind in _KINDS.items():
            phase = next_of(calendar, calendar.phase(0, number), kind)
            if phase and phase.year == 0 and len("".join(words)) > 2:
                seasons["".join(words) + word] = phase.season
    seasons |= {"".join(words): number for words, number in named}
    openings = frozenset(opening for words, _ in named if words for opening in (words[0], "".join(words)))
    return seasons, openings, frozenset(name[:length] for name in seasons for length in range(len(name) + 1))
