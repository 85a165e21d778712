"""Reading a letter line by line, and mending the statements that a mail program has wrapped across lines."""

import re
from collections.abc import Iterable
from dataclasses import replace

from mailgm.language.orders.chat import DANGLING, HEDGES
from mailgm.language.orders.lines import statements_in
from mailgm.language.orders.matches import LOOSE
from mailgm.language.orders.names import Name
from mailgm.language.orders.statements import CHAT, DOUBTFUL, GARBLED, Statement
from mailgm.language.tokens import split_words, tidy
from mailgm.limits import Limits
from mailgm.rules.variant import Variant

_LONGEST_STATEMENT = 300
_LONGEST_CHAT_TO_JOIN = 20
_STATEMENTS_PER_LINE = 4
"""On average, so that long lines packed with orders can't keep the judge busy for minutes."""
_HEARSAY = re.compile(
    r"\b(?:last (?:turn|time|season|year)|previous\w*|were|ordered|said|told|suggest\w*|propos\w*|might|could|expect"
    r"|predict|considering|thinking|not do|do not|don['’]t)\b(?:(?!here|new|now)[^.,;!])*:$",
    re.IGNORECASE,
)
_AMENDS = re.compile(r"\b(?:ignore|disregard|replac|supersed|cancel|scratch|amend|chang|correct|revis|updat)", re.I)
_NOUNS = frozenset({"move", "moves", "order", "orders", "play", "plays", "try"})
_DETERMINERS = frozenset({"a", "the", "this", "these", "those", "my", "our", "his", "her", "their", "some"})
_RUNS_ON = "The sentence above makes this look like talk and not an order. If it is one, send it after a blank line."

Line = tuple[Statement, ...]
"""The statements of one line. A blank line has none."""


def read_lines(texts: Iterable[str], variant: Variant, limits: Limits) -> list[Line]:
    """Cut each line into statements, joining a wrapped line to the one that it continues."""
    typed_lines: list[str] = []
    for text in texts:
        typed_lines += text.splitlines() or [""]
    most_statements = _STATEMENTS_PER_LINE * limits.command_lines
    statement_count = 0
    lines: list[Line] = []
    above = ""
    in_hearsay = False
    for typed in typed_lines[: limits.command_lines]:
        if statement_count > most_statements and typed.strip():
            return [*lines, _refused_line(typed, f"Only {most_statements} orders are read, so I stopped here.")]
        # Tidying can lengthen a line, so its length is checked afterwards as well.
        text = tidy(typed) if len(typed) <= limits.line_length else typed
        if len(text) > limits.line_length:
            lines.append(_refused_line(text, f"A line may have {limits.line_length} characters at most."))
            above = ""
            continue
        line = statements_in(variant, text)
        statement_count += len(line)
        if above and line:
            last = lines[-1][-1]
            mended = _mended(variant, above, last, text, line)
            if mended:
                above, joined = mended
                lines[-1] = lines[-1][:-1] + joined
                continue
            in_hearsay = in_hearsay or _announces_hearsay(last)
            if in_hearsay or _runs_on(last):
                line = tuple(map(_doubted, line))
        else:
            in_hearsay = False
        lines.append(line)
        above = text
    for typed in typed_lines[limits.command_lines :]:
        if typed.strip():
            return [*lines, _refused_line(typed, f"Only {limits.command_lines} lines are read, so I stopped here.")]
    return lines


def _refused_line(text: str, message: str) -> Line:
    if len(text) > 60:
        text = text[:60] + "…"
    return (Statement(GARBLED, text, 0, 0, message=message),)


def _doubted(statement: Statement) -> Statement:
    if statement.is_order:
        return statement.refused(DOUBTFUL, _RUNS_ON)
    return statement


def _mended(variant: Variant, above: str, last: Statement, text: str, line: Line) -> tuple[str, Line] | None:
    """Join the last statement above to this line, if a statement then runs across the break.

    The result is the joined text and its statements.
    """
    first = line[0]
    tail = above[last.start :]
    both_stand_alone = first.is_whole and (last.is_whole or last.kind == "bare_aid")
    if both_stand_alone and not _belong_together(last, tail, first):
        return None
    longest_tail = _LONGEST_CHAT_TO_JOIN if last.kind == CHAT else _LONGEST_STATEMENT
    if len(tail) > longest_tail or text.startswith(">"):
        return None
    together = f"{tail}\n{text}"
    joined = statements_in(variant, together)
    across = joined[0]
    if not across.is_whole or across.end <= len(tail) + 1:
        return None
    if last.kind == CHAT and first.is_whole and not across.has_unit_type:
        return None
    if last.is_whole and (first.kind == CHAT or first.is_lone_name) and _is_signature(variant, last, across, text):
        return None
    return together, tuple(replace(statement, text=statement.text.replace("\n", " ")) for statement in joined)


def _belong_together(last: Statement, tail: str, first: Statement) -> bool:
    """Say whether two statements that could each stand alone are more likely one."""
    if last.kind == "branch":
        return tail.lower().endswith((" and", " or")) or first.text.lower().startswith("then")
    return last.kind == "bare_aid" and first.label is not None and not first.value("LABEL")


def _is_signature(variant: Variant, last: Statement, across: Statement, text: str) -> bool:
    """Say whether "- Mark" or "To Berlin!" would only seem to go on with an order that is already whole."""
    if across.cost > last.cost + LOOSE // 2:
        return True
    names = across.names
    if last.kind == "aid" and last.value("SUPPORT") and (len(last.names), len(names)) == (2, 3):
        supporter, _, target = names
        if not _may_border(supporter, target, variant):
            return True
    is_dash_and_name = text.startswith(("-", "–", "—")) and ">" not in text and len(text.strip("-–—> .")) > 3
    if not is_dash_and_name or across.value("CONVOY"):
        return False
    return len(names) < 2 or not _may_border(names[-2], names[-1], variant)


def _may_border(one: Name, other: Name, variant: Variant) -> bool:
    return any(not variant.board[code].borders.isdisjoint(other.provinces) for code in one.provinces)


def _announces_hearsay(last: Statement) -> bool:
    """Say whether it is like "Last turn I ordered:", which goes for the whole paragraph."""
    if last.kind != CHAT:
        return False
    ending = last.text[-200:]
    return _HEARSAY.search(ending) is not None and not _AMENDS.search(ending)


def _runs_on(last: Statement) -> bool:
    """Say whether it is hedged chat that stops in the middle of a sentence, as in "I think he will play"."""
    if last.kind not in (CHAT, DOUBTFUL) or last.text.endswith((".", "!", "?")) or last.text.startswith(">"):
        return False
    _, _, sentence = last.text.rpartition(". ")
    texts = [word.text for word in split_words(sentence)]
    if HEDGES.isdisjoint(texts) or "you" in texts:
        return False
    final = texts[-1]
    if final in _NOUNS and len(texts) > 3 and not _DETERMINERS.isdisjoint(texts[-3:-1]):
        # "That was his last move" is a whole sentence, and "My guess is the move" isn't.
        is_verb = texts[-2] in ("to", "will", "would", "might")
        return is_verb or texts[-3:-1] in (["is", "the"], ["was", "the"])
    if final in ("do", "try", "play", "about", "with", "to") and not {"what", "who", "how"}.isdisjoint(texts):
        return False
    if final in ("orders", "moves") and not {"my", "our"}.isdisjoint(texts[-3:]):
        return False
    return final in DANGLING
