"""Quote marks: which lines have them, and which lines lost theirs in wrapping. All lines here have been cleaned."""

import re

_NARROWEST_WRAP = 70
_WIDEST_WRAP = 82
_MOST_OVERFLOW_LINES = 20
_LONGEST_TABLE_ROW = 400
_TABLE_ROW = re.compile(r"\|[^|>]*[^|>\s][^|]*+\|.*\|$")


def is_marked(lines: list[str], at: int) -> bool:
    """Say whether a line starts with a quote mark. A `|` is one unless it is the edge of a table."""
    line = lines[at]
    if not line.startswith("|"):
        return line.startswith((">", "＞"))
    if at > 0:
        above = lines[at - 1]
        if above.startswith("|") and not above.endswith("|"):
            return True
    if line.startswith("|--"):
        return False
    return len(line) >= _LONGEST_TABLE_ROW or not _TABLE_ROW.match(line)


def unmarked(line: str) -> str:
    """Return the line without its quote marks."""
    return line.lstrip(">＞| \t")


def next_text(lines: list[str], at: int) -> int:
    """Find the first line from `at` that isn't blank, or else the end."""
    while at < len(lines) and not lines[at]:
        at += 1
    return at


def is_next_text_marked(lines: list[str], at: int) -> bool:
    """Say whether the first line from `at` that isn't blank starts with a quote mark."""
    below = next_text(lines, at)
    return below < len(lines) and lines[below].startswith((">", "＞", "|"))


def end_of_overflow(lines: list[str], at: int) -> int:
    """Find the end of the lines from `at` that look like the wrapped end of the marked line above.

    Returns `at` if none do.
    """
    marked_line = lines[at - 1]
    if marked_line.endswith("=") and len(marked_line) > _NARROWEST_WRAP:
        return at + 1  # This is quoted-printable that has lost its label.

    end = at
    last = min(len(lines), at + _MOST_OVERFLOW_LINES)
    while end < last and lines[end] and not is_marked(lines, end):
        if not _was_wrapped(lines[end - 1], lines[end]):
            return at
        end += 1
    quotation_goes_on = end < len(lines) and is_marked(lines, end)
    if marked_line.endswith((".", "!", ":")) and not quotation_goes_on:
        return at
    return end


def _was_wrapped(above: str, line: str) -> bool:
    """Say whether the line's first word would not have fitted on the line above, at a usual width."""
    if len(above) > _WIDEST_WRAP or above.endswith("?"):
        return False
    first_word = line.split(maxsplit=1)[0]
    return len(f"{above} {first_word}") > _NARROWEST_WRAP
