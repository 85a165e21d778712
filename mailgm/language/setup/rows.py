"""Cutting a pasted report into rows, each of which is about one power or is a line of another kind."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from mailgm.language.powers import leading_power, read_powers
from mailgm.language.setup.phases import phases_in
from mailgm.rules.position import NOBODY
from mailgm.rules.variant import Variant


class Subject(Enum):
    """Says what a row lists."""

    UNITS = auto()
    DISLODGED = auto()
    CENTRES = auto()
    EARLIER_PLAYERS = auto()
    PLAYERS = auto()
    ORDERS = auto()
    """Moves, retreats or builds, which say what was done and not where the game stands."""
    PRESS = auto()


ADDRESS = re.compile(r"[^\s,;()<>\[\]]+@[^\s,;()<>\[\]]*[^\s,;()<>\[\].]")

_WORDS_FOR = {
    Subject.DISLODGED: re.compile(r"(?i)\bdislodged\b"),
    Subject.CENTRES: re.compile(r"(?i)\b(?:owns|(?:supply )?cent(?:re|er)s?|scs?|ownership|dots)\b"),
    Subject.UNITS: re.compile(r"(?i)\b(?:units|positions?|forces)\b"),
    Subject.EARLIER_PLAYERS: re.compile(r"(?i)\b(?:was|formerly|(?:earlier|former|past|previous)(?: players?)?)\b"),
    Subject.PLAYERS: re.compile(r"(?i)\b(?:players?|addresses|roster)\b"),
}
_WHOLE_HEADINGS = {
    Subject.ORDERS: re.compile(
        r"(?i)(?:(?:the|and|&|orders|moves|retreats|builds|removals|disbands|adjustments)(?:[ ,/:]+|$))+"
    ),
    Subject.PRESS: re.compile(r"(?i)(?:the |game )?press(?: releases?)?:?"),
}
_OF_POWER_ABOVE = re.compile(
    r"(?i)(?:(?P<kinds>armies|fleets)|units|(?:supply )?cent(?:re|er)s|scs|owns|player)(?: \(\d+\))?: (?P<items>.+)"
)
_POWER_AFTER_NAME = re.compile(r"[^\d,:()]+(?:\((?P<bracketed>[^()]+)\)[^,]*|@\S+ (?:[-–—] )?(?P<last>[^@]+))")
_RULE = re.compile(r"[-=_*~#|+ ]*")
_NEXT_POWER = re.compile(r"; ?(?=[^,;:]{1,40}:)")
_FIRST_MARK = re.compile(r"[:(<\[]| [-–—] |$")
_YEARS = re.compile(r"(?i)(?:(?:years?|power|country|winter):? )?((?:'?\d{2,4}(?: bc)?\b,? ?)+)")
_NEUTRAL = re.compile(r"(?i)(?:neutrals?|unowned)\b")
_LONGEST_HEADING = 8
"""In words."""
_FEWEST_COLUMNS = 3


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
    columns: tuple[str, ...] = ()
    """The powers that head a chart which has a row for each year."""


def rows_in(text: str, variant: Variant) -> Iterator[Row]:
    """Cut the text into rows. A plain line straight under a power's is more of its list."""
    open_row = None
    power_above = None
    in_press = False
    for line in _lines(text):
        row = _row(line, variant, power_above)
        if in_press and not _ends_press(row, variant):
            if line:
                yield Row(line, subject=Subject.PRESS)
            continue
        in_press = row.subject is Subject.PRESS
        if row.power is None and row.subject:
            power_above = None
        power_above = row.power or power_above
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


def _ends_press(row: Row, variant: Variant) -> bool:
    """Say whether a line below some press is a heading, a phase or a deadline, and so not more of the press."""
    calendar = variant.calendar
    if re.match(r"(?i)(?:the )?(?:next )?deadline\b", row.line):
        return bool(phases_in(row.line, calendar))
    if row.power or ": " in row.line or not row.line:
        return False
    title = re.sub(r"(?i) results$", "", row.line)
    return bool(row.subject or calendar.find(title, calendar.first))


def _lines(text: str) -> Iterator[str]:
    """Give each line without its ornaments. Some zines run all the powers together, so those are parted."""
    for typed in text.split("\n"):
        line = " ".join(typed.replace("|", " ").split())
        if _RULE.fullmatch(line):
            yield ""
        else:
            yield from _NEXT_POWER.split(line.lstrip("•#=> ").removeprefix("- ").removeprefix("* "))


def _row(line: str, variant: Variant, power_above: str | None) -> Row:
    """Tell whose line this is, and what it lists."""
    columns = _powers_in_columns(line, variant)
    if columns:
        return Row(line, columns=columns)
    labelled = _OF_POWER_ABOVE.fullmatch(line)
    if labelled and power_above:
        if labelled["kinds"]:
            return Row(line, power_above, Subject.UNITS, items=line)
        return Row(line, power_above, _subject_named(line.partition(":")[0]), items=labelled["items"])
    mark = _FIRST_MARK.search(line)
    assert mark is not None
    words = line[: mark.start()].split()
    size, power = leading_power(words, variant)
    if _NEUTRAL.match(line):
        size, power = 1, NOBODY
    # A province can begin like a power, as Mor begins Mordor, and so can a unit's letter.
    is_doubtful = ":" not in line and bool(words) and (len(words[0]) < 3 or variant.board.find(words[0]))
    if power is None or is_doubtful:
        return _row_of_name_and_power(line, variant) or Row(line, subject=_subject_headed(line))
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


def _powers_in_columns(line: str, variant: Variant) -> tuple[str, ...]:
    names = re.sub(r"(?i)^years?:? ", "", line)
    if ":" in names or len(names.split()) < _FEWEST_COLUMNS:
        return ()
    try:
        powers = read_powers(names, variant)
    except ValueError:
        return ()
    return powers if len(powers) >= _FEWEST_COLUMNS else ()


def _row_of_name_and_power(line: str, variant: Variant) -> Row | None:
    """Read a line such as "Ann Lee (France) ann@example.net", in which the player comes before the power."""
    found = _POWER_AFTER_NAME.fullmatch(line)
    if found is None or not ADDRESS.search(line):
        return None
    group = "bracketed" if found["bracketed"] else "last"
    power = variant.find_power(found[group])
    if power is None:
        return None
    return Row(line, power, Subject.PLAYERS, items=line[: found.start(group)] + line[found.end(group) :])


def _subject_headed(line: str) -> Subject | None:
    """Say what the rows under this line list, if it is a heading. A remark that uses a heading's word is not."""
    for subject, heading in _WHOLE_HEADINGS.items():
        if heading.fullmatch(line):
            return subject
    is_remark = len(line.split()) > _LONGEST_HEADING or re.search(r"(?i)\b(?:is|was|were|has|have|no|none)\b", line)
    if is_remark:
        return None
    return _subject_named(line)


def _subject_named(text: str) -> Subject | None:
    # The marks of a coast, as in Spa(sc), would pass for the short name of a supply centre.
    without_coasts = re.sub(r"(?i)[(/] ?sc\b", "", text)
    for subject, words in _WORDS_FOR.items():
        if words.search(without_coasts):
            return subject
    return None


def _runs_on(above: Row, row: Row, variant: Variant) -> bool:
    if not row.line or row.power is not None or ":" in row.line or row.columns:
        return False
    if above.items.endswith(","):
        return True
    is_heading = row.subject is not None and not re.search(r"\b\d\d?\b|[,(]", row.line)
    return not (is_heading or years_in(row.line) or phases_in(row.line, variant.calendar))
