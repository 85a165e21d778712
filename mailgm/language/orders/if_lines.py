"""What the wording of a line shows of the IFs on it. `outline` uses this to tell where each IF begins and ends."""

import re

from mailgm.language.orders.mending import Line
from mailgm.language.orders.statements import BAD_BRANCH, CHAT, Statement

_INTRODUCES_ORDERS = re.compile(r"^IF\b|(?:\b(?:then|this|these|following|follows|below)|[:,])\W*$", re.DOTALL)
_OPENS_WITH_IF = re.compile(r"if\s", re.IGNORECASE)
_LONGEST_BARE_IF = 6
"""In words. A longer sentence that opens with "if" is taken to hold its own consequence."""
_FARTHEST_ELSE = 40
"""In statements."""
_COMPARISON = re.compile(r"(?:[<≤≥]|[!<]=|<>)\s*\d")


def checked(statement: Statement) -> Statement:
    """Refuse an IF that was read as something else, or that lost a sign such as "<", lest it let its orders through."""
    if statement.kind == "branch":
        is_misread = bool(_COMPARISON.search(statement.text))
    else:
        opens_with_lead = bool(statement.tokens) and statement.tokens[0][0] == "_LEAD"
        is_misread = opens_with_lead and bool(_OPENS_WITH_IF.match(statement.text))
    return statement.refused(BAD_BRANCH) if is_misread else statement


def is_else(statement: Statement) -> bool:
    """Say whether a branch opens as an ELSE does, even if it can't be read."""
    if statement.kind == "otherwise" or statement.value("ELSE_IF"):
        return True
    return statement.text.lower().startswith(("el", "otherwise"))


def _is_if(statement: Statement) -> bool:
    return statement.kind == "branch" and not is_else(statement)


def claims_endif(line: Line) -> bool:
    """Say whether a line ends in an IF, or has an IF and ends in an ENDIF."""
    return any(map(_is_if, line)) and (_is_if(line[-1]) or line[-1].kind == "end_if")


def continues_block(line: Line) -> bool:
    """Say whether a line begins with an ELSE or an ENDIF."""
    if not line:
        return False
    first = line[0]
    return first.kind == "end_if" or (first.kind in ("otherwise", "branch", BAD_BRANCH) and is_else(first))


def governs_lines_below(head: Statement, rest: Line, following: Line) -> bool:
    """Say whether an unreadable IF with no order beside it is a condition, and not just chat."""
    if not following or following[0].kind == CHAT or (is_else(head) and rest):
        return False
    text = " ".join(statement.text for statement in (head, *rest))
    if _INTRODUCES_ORDERS.search(text) or text.lower().endswith("then"):
        return True
    is_about_game = bool(head.tokens)
    return is_about_game and not text.endswith((".", "!", "?"))


def outlasts_if(line: Line, index: int, head: Statement) -> bool:
    """Say whether a statement opens a new sentence after one that held an unreadable IF and all that hangs on it.

    It doesn't if the IF was a sentence by itself, or introduced a list with a colon, or has an ELSE still to come.
    """
    statement, previous = line[index], line[index - 1]
    opens_sentence = statement.start == 0 or statement.line[: statement.start].rstrip().endswith((".", "!"))
    if not opens_sentence or head.line[head.end :].lstrip().startswith(":"):
        return False
    if previous is head and len(head.text.split()) <= _LONGEST_BARE_IF:
        return False
    return not any(continues_block((each,)) for each in line[index : index + _FARTHEST_ELSE])


def condition_first(line: Line) -> Line:
    """Turn "BUILD F Bre IF I take Bel" round."""
    for index in range(1, len(line)):
        before, head, after = line[index - 1], line[index], line[index + 1 :]
        order_follows = bool(after) and after[0].is_order
        was_cut_plainly = bool(head.line)  # A line that was read again has been turned round already.
        if was_cut_plainly and _is_if(head) and before.is_order and not head.value("THEN") and not order_follows:
            return (*line[: index - 1], head, before, *after)
    return line
