"""Reading a letter line by line, within the limits on its size."""

from collections.abc import Iterable, Sequence

from mailgm import budget
from mailgm.language.orders.lines import statements_in
from mailgm.language.orders.mending import Line, mended_line
from mailgm.language.orders.statements import GARBLED, Statement
from mailgm.language.tokens import tidy
from mailgm.limits import Limits
from mailgm.rules.variant import Variant

_STATEMENTS_PER_LINE = 4
"""On average, so that long lines packed with orders can't keep the judge busy for minutes."""
_WORK_PER_STATEMENT = 20
"""What it will cost, of the letter's budget, to read a statement against the position and to account for it."""
_NO_WORK_LEFT = "Your letter needs more work than I can give to one letter, so I stopped here."


def read_lines(texts: Iterable[str], variant: Variant, limits: Limits) -> list[Line]:
    """Cut each line into statements, joining a wrapped line to the one that it continues."""
    typed_lines: list[str] = []
    for text in texts:
        typed_lines += text.splitlines() or [""]
    most_statements = _STATEMENTS_PER_LINE * limits.command_lines
    statement_count = 0
    typed_within_limit = typed_lines[: limits.command_lines]
    tidied = [_tidied(typed, limits) for typed in typed_within_limit]
    readable = [text or "" for text in tidied]
    lines: list[Line] = []
    at = 0
    while at < len(tidied):
        typed = typed_within_limit[at]
        if statement_count > most_statements and typed.strip():
            return [*lines, _refused_line(typed, f"Only {most_statements} orders are read, so I stopped here.")]
        if tidied[at] is None:
            lines.append(_refused_line(typed, f"A line may have {limits.line_length} characters at most."))
            at += 1
            continue
        line, at = mended_line(readable, at, variant)
        if line and budget.is_spent():  # The line itself is left out, since its end may have been wrapped.
            return [*lines, stopped_at(typed)]
        budget.spend(_WORK_PER_STATEMENT * len(line))
        statement_count += len(line)
        lines.append(line)
    for typed in typed_lines[limits.command_lines :]:
        if typed.strip():
            return [*lines, _refused_line(typed, f"Only {limits.command_lines} lines are read, so I stopped here.")]
    return lines


def stopped_at(text: str) -> Line:
    """Make the line that says that reading stopped at this text, because the letter's budget had run out."""
    return _refused_line(text, _NO_WORK_LEFT)


def read_ahead(texts: Sequence[str], variant: Variant, limits: Limits) -> None:
    """Cut these lines into statements now, as far as the budget allows, so that `read_lines` finds that done."""
    with budget.up_to(budget.FOR_LOOKING):
        for typed in texts[: limits.command_lines]:
            if not budget.has_room():
                return
            statements_in(variant, _tidied(typed, limits) or "")


def _tidied(typed: str, limits: Limits) -> str | None:
    """Tidy a line, or give None if it is too long. Tidying can lengthen it, so it is measured before and after."""
    if len(typed) > limits.line_length:
        return None
    text = tidy(typed)
    return text if len(text) <= limits.line_length else None


def _refused_line(text: str, message: str) -> Line:
    if len(text) > 60:
        text = text[:60] + "…"
    return (Statement(GARBLED, text, 0, 0, message=message),)
