"""Joining the lines that a mail program has wrapped in the middle of a statement.

A line's end may part two orders or fall inside one, and nothing marks which. So where either side of it reads badly,
the lines are read again as one, and whichever reading needs less guessing is kept.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mailgm import budget
from mailgm.language.orders.lines import statements_in
from mailgm.language.orders.matches import LOOSE, OVER_A_STOP
from mailgm.language.orders.names import Name
from mailgm.language.orders.statements import CHAT, Statement
from mailgm.rules.variant import Variant

_PARTING = re.compile(r"[,;]|\. ")
_BULLET = re.compile(r"[-–—] ")
_STARRED = re.compile(r"\*\w+")
"""A correction in the manner of text messages."""
_HALF_A_MOVE = re.compile(r"\w ?[-–—>]{1,2}$")
_ILL = re.compile(r"\w ill\b", re.IGNORECASE)
"""In "I'm ill" this is no "I'll" that leads in to the order below."""
_LONGEST_STATEMENT = 300
_LONGEST_CHAT_TO_JOIN = 20
_MOST_LINES_JOINED = 8
_NARROW_LINE = 40
"""Only lines shorter than this can make a statement run over more than two of them."""

Line = tuple[Statement, ...]
"""The statements of one line. A blank line has none."""


class _Join(NamedTuple):
    """Holds the end of a line, read together with the next few lines."""

    text: str
    statements: Line
    lines_taken: int


def mended_line(texts: Sequence[str], at: int, variant: Variant) -> tuple[Line, int]:
    """Read the line at this index with all that was wrapped from it, and say where the next line is.

    The texts must be tidy, and within the limit on length.
    """
    text = texts[at]
    open_statements = statements_in(variant, text)
    settled: list[Statement] = []
    at += 1
    while open_statements and at < len(texts) and not budget.is_spent():
        first_open = _first_in_doubt(open_statements)
        is_list = bool(settled) or sum(statement.is_order for statement in open_statements) > 1
        tail = text[open_statements[first_open].start :]
        below = texts[at : at + _MOST_LINES_JOINED]
        join = _best_join(tail, open_statements[first_open:], below, is_list, variant)
        if join is None:
            break
        settled += open_statements[:first_open]
        text, open_statements = join.text, join.statements
        at += join.lines_taken
    return tuple(map(_on_one_line, (*settled, *open_statements))), at


def _on_one_line(statement: Statement) -> Statement:
    if "\n" not in statement.text:
        return statement
    return replace(statement, text=statement.text.replace("\n", " "))


def _first_in_doubt(line: Line) -> int:
    """Find where to read again from: the last statement, or the one before if the last may be its loose end."""
    last = len(line) - 1
    if last == 0 or line[last - 1].kind == CHAT:
        return last
    runs_on = line[last].start - line[last - 1].end == 1
    if runs_on or not line[last].is_whole or line[last - 1].cost >= LOOSE:
        return last - 1
    return last


def _best_join(tail: str, ending: Line, below: Sequence[str], is_list: bool, variant: Variant) -> _Join | None:
    """Find the fewest lines below that make the end of a line read better than it does alone."""
    last = ending[-1]
    next_line = statements_in(variant, below[0])
    if not next_line:
        return None
    first = next_line[0]
    is_cut_at_dash = last.tree is None and len(tail) <= _LONGEST_STATEMENT and _HALF_A_MOVE.search(tail)
    if is_cut_at_dash and first.is_order and first.tokens[0][0] == "PLACE" and len(first.units) > 1:
        # The province below ends this move, even if the move can't be read. It must not open the next order.
        return next(_joins(tail, below, variant), None)
    is_list = is_list or sum(statement.is_order for statement in next_line) > 1
    # A writer who parts orders with commas or full stops would have put one here, so the line was probably wrapped.
    breaks_list = is_list and not tail.endswith((",", ";", ".")) and not last.value("BRACKETS")
    # "Par-Bur, Mar S" may end a line that is complete. It is wrapped only if the list goes on below it.
    goes_on = breaks_list and (_PARTING.search(below[0]) is not None or "\n" in tail)
    suspect = goes_on or _opens_with_rest_of_move(last, first)
    belong_together = _belong_together(last, tail, first, goes_on)
    if last.kind == "bare_aid" and first.is_whole and not belong_together:
        return None
    both_plain = last.is_whole and max(first.cost, last.cost) < OVER_A_STOP
    if first.is_whole and both_plain and not (suspect or belong_together):
        return None
    if _stand_apart(last, tail, first, below[0]):
        return None
    apart = sum(statement.strain for statement in ending)
    for join in _joins(tail, below, variant):
        apart += sum(statement.strain for statement in statements_in(variant, below[join.lines_taken - 1]))
        across = next((each for each in join.statements if each.start < len(tail) < each.end - 1), None)
        if across is None or not (across.is_whole or across.kind == "bare_aid"):
            continue
        if _is_false_join(last, first, across, below, variant):
            continue
        gain = apart - sum(statement.strain for statement in join.statements)
        if belong_together or gain >= OVER_A_STOP or (suspect and gain >= 0):
            return join
    return None


def _is_item_of_list(tail: str, first: Statement, next_text: str) -> bool:
    """Say whether the next line stands under a heading such as "North:", or has a bullet as the line above does."""
    if _BULLET.match(next_text):
        return tail.endswith(":") or bool(_BULLET.match(tail))
    return tail.endswith(":") and first.is_whole and first.has_unit_type


def _stand_apart(last: Statement, tail: str, first: Statement, next_text: str) -> bool:
    """Say whether two lines are not to be joined, however well they would read together."""
    is_heading = first.text.endswith(":") or (next_text.endswith(":") and not _PARTING.search(next_text))
    if last.is_whole and last.is_order and is_heading:
        return True  # "This time:" heads what is below it, though the same words may end an order.
    if last.kind == CHAT and (len(last.text) > _LONGEST_CHAT_TO_JOIN or _ILL.search(last.text)):
        return True
    return len(tail) > _LONGEST_STATEMENT or _is_item_of_list(tail, first, next_text)


def _is_false_join(
    last: Statement, first: Statement, across: Statement, below: Sequence[str], variant: Variant
) -> bool:
    """Say whether the statement that runs over a line's end only seems to, given those on either side of that."""
    if last.kind == CHAT:
        return first.is_whole and not across.has_unit_type and not _is_cut_word(last, across)
    if not last.is_whole:
        return False
    if first.kind == CHAT or first.is_lone_name:
        return _is_signature(variant, last, across, below)
    # In "F Eng C Lon Bel" over "A Pic S Lon Bel", Belgium ends the first order and is no unit of the second.
    return first.is_whole and last.lacks_dash and across.start > 0 and across.text.split("\n")[0] in last.text


def _joins(tail: str, below: Sequence[str], variant: Variant) -> Iterator[_Join]:
    together = tail
    for count, text in enumerate(below, 1):
        if not text or text.startswith(">") or _STARRED.fullmatch(text):
            return
        together += f"\n{text}"
        yield _Join(together, statements_in(variant, together), count)
        if len(text) > _NARROW_LINE or len(together) > _LONGEST_STATEMENT:
            return


def _opens_with_rest_of_move(last: Statement, first: Statement) -> bool:
    """Say whether the next line's dash may be no bullet, but lead to where a supported unit goes."""
    lacks_destination = last.kind == "aid" and not last.value("_TO")
    return lacks_destination and first.text.startswith("-") and not last.text.startswith("-")


def _belong_together(last: Statement, tail: str, first: Statement, list_goes_on: bool) -> bool:
    """Say whether two statements that could each stand alone are more likely one."""
    if last.kind == "branch":
        return tail.lower().endswith((" and", " or")) or first.text.lower().startswith("then")
    if last.kind != "bare_aid":
        return False
    return list_goes_on or (first.label is not None and not first.value("LABEL"))


def _is_cut_word(last: Statement, across: Statement) -> bool:
    """Say whether a word that seemed to be chat is the start of an order's first name."""
    return across.cost < LOOSE and across.tokens[0][0] == "PLACE" and len(last.text.split()) < 3


def _is_signature(variant: Variant, last: Statement, across: Statement, below: Sequence[str]) -> bool:
    """Say whether "- Mark" or "To Berlin!" would only seem to go on with an order that is already whole."""
    text = below[0]
    if across.cost > last.cost + LOOSE // 2:
        return True
    names = across.names
    if last.kind == "aid" and last.value("SUPPORT") and (len(last.names), len(names)) == (2, 3):
        supporter, _, target = names
        return not _may_border(supporter, target, variant)
    is_dash_and_name = text.startswith(("-", "–", "—")) and ">" not in text and len(text.strip("-–—> .")) > 3
    if not is_dash_and_name or across.value("CONVOY"):
        return False
    return len(names) < 2 or not _may_border(names[-2], names[-1], variant)


def _may_border(one: Name, other: Name, variant: Variant) -> bool:
    return any(not variant.board[code].borders.isdisjoint(other.provinces) for code in one.provinces)
