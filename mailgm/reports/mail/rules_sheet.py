"""Reshaping a rules sheet for a narrow screen. It is written in Markdown, with lines broken at about 80 columns."""

import re
from itertools import pairwise

_HEADING = re.compile(r"#{1,4} +(.+)")
_LIST_ITEM = re.compile(r" *(?:[-*]|\d+\.) ")
_TABLE_RULE = re.compile(r"[|:\- ]+")
_BETWEEN_CELLS = re.compile(r" *\| *| {2,}")
_SHORTEST_BROKEN_LINE = 50
_EXAMPLE_INDENT = "    "


def heading_in(line: str) -> str | None:
    """Return the words of a line that is a Markdown heading, or None for any other."""
    found = _HEADING.fullmatch(line)
    return found[1] if found else None


def reshaped(paragraph: str) -> list[str]:
    """Rewrite one paragraph of a sheet as the paragraphs of a mail, whose lines end only where they must."""
    lines = paragraph.replace("`", "").split("\n")
    if all(line.startswith((_EXAMPLE_INDENT, "|")) for line in lines):
        return [_row(line) for line in lines if not _TABLE_RULE.fullmatch(line)]
    paragraphs = [lines[0].strip()]
    in_list = _LIST_ITEM.match(lines[0]) is not None
    for above, line in pairwise(lines):
        # Outside a list, a line may begin with the number that ends a sentence.
        in_list = in_list or above.endswith(":")
        if in_list and _LIST_ITEM.match(line):
            paragraphs.append(line.strip())
        elif len(above) >= _SHORTEST_BROKEN_LINE and not _is_listed(line):
            paragraphs[-1] += f" {line.strip()}"
        else:
            paragraphs[-1] += f"\n{line}"
    return paragraphs


def _is_listed(line: str) -> bool:
    """Say whether it begins as a line of one of the judge's own lists does, which may follow the sheet."""
    return re.match(r"  [A-Z]", line) is not None


def _row(line: str) -> str:
    """Put a row's other cells under its first."""
    cells = _BETWEEN_CELLS.split(line.strip("| "))
    return "\n  ".join(cells)
