"""Cutting a pasted report into rows, each of which is about one power or is a line of another kind."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from mailgm.language.powers import leading_power
from mailgm.rules.calendar import Phase
from mailgm.rules.position import NOBODY
from mailgm.rules.variant import Variant


class Subject(Enum):
    """Says what a row lists."""

    UNITS = auto()
    DISLODGED = auto()
    CENTRES = auto()
    EARLIER_PLAYERS = auto()
    PLAYERS = auto()


_WORDS_FOR = {
    Subject.DISLODGED: re.compile(r"(?i)\bdislodged\b"),
    Subject.CENTRES: re.compile(r"(?i)\b(?:owns|(?:supply )?cent(?:re|er)s?|scs?|ownership|dots)\b"),
    Subject.UNITS: re.compile(r"(?i)\b(?:units|positions?|forces)\b"),
    Subject.EARLIER_PLAYERS: re.compile(r"(?i)\b(?:was|formerly|(?:earlier|former|past|previous)(?: players?)?)\b"),
    Subject.PLAYERS: re.compile(r"(?i)\b(?:players?|addresses|roster)\b"),
}
_RULE = re.compile(r"[-=_*~#|+ ]*")
_NEXT_POWER = re.compile(r"; ?(?=[^,;:]{1,40}:)")
_FIRST_MARK = re.compile(r"[:(<\[]| [-–—] |$")
_YEARS = re.compile(r"(?i)(?:(?:years?|power|country|winter):? )?((?:'?\d{2,4}(?: bc)?\b,? ?)+)")
_NEUTRAL = re.compile(r"(?i)(?:neutrals?|unowned)\b")
_LONGEST_SEASON = 4
"""In words, with its year."""


@dataclass(frozen=True)
class Row:
    """One line of a report, with any lines that it runs on to."""

    line: str
    power: str | None = None
    """None for a heading or other text, and `NOBODY` for the neutral centres."""
    subject: Subject | None = None
    """What the row itself says that it lists, or for a heading, what the rows under it list."""
    aside: str = ""
    """What stands between the power and the colon."""
    items: str = ""


def rows_in(text: str, variant: Variant) -> Iterator[Row]:
    """Cut the text into rows. A plain line straight under a power's is more of its list."""
    open_row = None
    for line in _lines(text):
        row = _row(line, variant)
        if open_row and _runs_on(open_row, row, variant):
            open_row = replace(open_row, line=f"{open_row.line} {line}", items=f"{open_row.items} {line}".strip())
            continue
        if open_row:
            yield open_row
        open_row = row if row.power is not None else None
        if line and open_row is None:
            yield row
    if open_row:
        yield open_row


def years_in(line: str) -> list[str]:
    """Read the years that head a chart's columns. Any other line has none."""
    found = _YEARS.fullmatch(line)
    return re.findall(r"\d+", found[1]) if found else []


def phases_in(line: str, variant: Variant) -> list[Phase]:
    """Find the phases that a line names with a year, or the one phase that it names without."""
    calendar = variant.calendar
    whole = calendar.find(re.sub(r"(?i)^phase:? ", "", line), calendar.first)
    if whole:
        return [whole]
    words = line.split()
    found = []
    for start in range(len(words)):
        for size in range(_LONGEST_SEASON, 0, -1):
            name = " ".join(words[start : start + size])
            phase = calendar.find(name, calendar.first) if re.search(r"\d\d", name) else None
            if phase:
                found.append(phase)
                break
    return found


def _lines(text: str) -> Iterator[str]:
    """Give each line without its ornaments. Some zines run all the powers together, so those are parted."""
    for typed in text.split("\n"):
        line = " ".join(typed.replace("|", " ").split())
        if _RULE.fullmatch(line):
            yield ""
        else:
            yield from _NEXT_POWER.split(line.lstrip("•#=> ").removeprefix("- ").removeprefix("* "))


def _row(line: str, variant: Variant) -> Row:
    mark = _FIRST_MARK.search(line)
    assert mark is not None
    words = line[: mark.start()].split()
    size, power = leading_power(words, variant)
    if _NEUTRAL.match(line):
        size, power = 1, NOBODY
    # A province can begin like a power, as Mor begins Mordor, and so can a unit's letter.
    is_doubtful = ":" not in line and bool(words) and (len(words[0]) < 3 or variant.board.find(words[0]))
    if power is None or is_doubtful:
        return Row(line, subject=_subject_named(line))
    rest = line[len(" ".join(words[:size])) :]
    aside, colon, items = rest.replace("mailto:", "").partition(":")
    if not colon:
        brackets = re.match(r"(?: ?\([^()]*\))*", aside)
        assert brackets is not None
        aside, items = brackets[0], aside[brackets.end() :].lstrip(" -–—")
    outside_brackets = re.sub(r"\([^()]*\)|\S*@\S*", "", aside)
    subject = _subject_named(outside_brackets)
    if subject:
        aside = _WORDS_FOR[subject].sub("", aside)
    return Row(line, power, subject, aside.strip(), items.strip())


def _subject_named(text: str) -> Subject | None:
    # The marks of a coast, as in Spa(sc), would pass for the short name of a supply centre.
    without_coasts = re.sub(r"(?i)[(/] ?sc\b", "", text)
    for subject, words in _WORDS_FOR.items():
        if words.search(without_coasts):
            return subject
    return None


def _runs_on(above: Row, row: Row, variant: Variant) -> bool:
    if not row.line or row.power is not None or ":" in row.line:
        return False
    if above.items.endswith(","):
        return True
    is_heading = row.subject is not None and not re.search(r"[\d,(]", row.line)
    return not (is_heading or years_in(row.line) or phases_in(row.line, variant))
