"""Finding the shape of plain text, so that HTML can show it: a phase's orders, paragraphs, and columns."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from markupsafe import Markup

_COLUMN_GAP = re.compile(r"\S(?: {3}|\t)[ \t]*+\S")
_CELL = re.compile(r"(?:\S++ ?+)++")
_SENTENCE_END = re.compile(r"\w\w[.!?,;][\"')]? *$")
_WIDEST_CHART = 120
_LABELLED_LINE = re.compile(r"([^:]{1,40}):( .*|)")
_INDENT_OR_BULLET = re.compile(r"\s|[-*•>]|\w{1,2}[.)] ")
_WRAPPING_WIDTHS = range(62, 81)
"""Where mail programs break a long line."""
_DEEPEST_INDENT = 24
_NO_BREAK_SPACE = "\xa0"


@dataclass(frozen=True)
class ResultLine:
    """Holds an order as it was printed, with what is said of it."""

    text: str
    notes: list[str] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        """Tell whether the order failed or was illegal."""
        return any(note.startswith(("FAILS", "ILLEGAL")) for note in self.notes)


@dataclass(frozen=True)
class ResultGroup:
    """Holds a line of a phase's results that isn't indented, with the lines that are indented under it."""

    heading: str
    lines: list[ResultLine] = field(default_factory=list)

    @property
    def is_power(self) -> bool:
        """Tell whether it is a power's orders, and not a line of news or a list such as "Dislodged:"."""
        return bool(self.lines) and not self.heading.endswith(":")


def result_groups(text: str) -> list[ResultGroup]:
    """Read a phase's printed results by their indents: a power, its orders, and what is said of each."""
    groups: list[ResultGroup] = []
    for line in text.split("\n"):
        if not line.strip():
            continue
        if not groups or not line.startswith("  "):
            groups.append(ResultGroup(line))
        elif line.startswith("    ") and groups[-1].lines:
            groups[-1].lines[-1].notes.append(line.strip())
        else:
            groups[-1].lines.append(ResultLine(line.strip()))
    return groups


def paragraphs(text: str) -> list[str]:
    """Split text at its blank lines."""
    return [paragraph.strip("\n") for paragraph in text.split("\n\n") if paragraph.strip()]


def with_line_breaks(text: str) -> Markup:
    """Escape a paragraph, and spell out its line ends and indents, since Outlook ignores `white-space`."""
    lines = []
    for line in unwrapped(text.expandtabs().split("\n")):
        words = line.lstrip(" ")
        indent = min(len(line) - len(words), _DEEPEST_INDENT)
        lines.append(_NO_BREAK_SPACE * indent + words)
    return Markup("<br>").join(lines)


def has_columns(text: str) -> bool:
    """Tell whether text is a chart, or a drawing made of letters, which only type of one width can show.

    Runs of spaces aren't enough, since people put them in prose too. They must be tabs, line up, or lie among symbols.
    """
    lines = text.split("\n")
    with_gaps = [line for line in lines if _COLUMN_GAP.search(line)]
    if len(with_gaps) < 2 or max(map(len, lines)) > _WIDEST_CHART:
        return False
    if all("\t" in line.strip() for line in with_gaps):
        return True
    ink = "".join(text.split())
    is_mostly_symbols = sum(letter.isalpha() for letter in ink) < len(ink) / 2
    lines_at_edge: Counter[tuple[str, int]] = Counter()
    for line in with_gaps:
        lines_at_edge.update(_column_edges(line.expandtabs()))
    most_in_line = max(lines_at_edge.values(), default=0)
    return is_mostly_symbols or most_in_line >= max(2, len(with_gaps) * 0.6)


def reads_right_to_left(text: str) -> bool:
    """Tell whether most of the letters are of a script such as Arabic or Hebrew."""
    if text.isascii():
        return False
    directions = Counter(map(unicodedata.bidirectional, text))
    return directions["R"] + directions["AL"] > directions["L"]


def _column_edges(line: str) -> set[tuple[str, int]]:
    """Find where a line's cells begin, and where its numbers end. A gap between two sentences makes no cell."""
    edges = set()
    for before, cell in pairwise(_CELL.finditer(line)):
        words = cell[0].rstrip()
        is_number = not any(letter.isalpha() for letter in words)
        if is_number:
            edges.add(("end", cell.start() + len(words)))
        if is_number or not _SENTENCE_END.search(before[0]):
            edges.add(("start", cell.start()))
    return edges


def split_label(line: str) -> tuple[str, str]:
    """Split a line into its label with the colon, and the rest. The label is empty if there is none."""
    found = _LABELLED_LINE.fullmatch(line)
    if not found:
        return "", line
    return f"{found[1]}:", found[2]


def unwrapped(lines: list[str]) -> list[str]:
    """Join the lines that broke only because the next word wouldn't fit. A phone would break them a second time."""
    width = max(map(len, lines))
    if width not in _WRAPPING_WIDTHS:
        return lines
    joined = lines[:1]
    for before, line in pairwise(lines):
        first_word = line.partition(" ")[0]
        would_not_fit = len(before) + 1 + len(first_word) > width
        if line and would_not_fit and not _INDENT_OR_BULLET.match(line):
            joined[-1] += f" {line}"
        else:
            joined.append(line)
    return joined
