"""Reading a letter line by line, within the limits on its size."""

import re
from collections.abc import Iterable

from mailgm.language.orders.chat import DANGLING, HEDGES
from mailgm.language.orders.mending import Line, mended_line
from mailgm.language.orders.statements import CHAT, DOUBTFUL, GARBLED, Statement
from mailgm.language.tokens import split_words, tidy
from mailgm.limits import Limits
from mailgm.rules.variant import Variant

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
    in_hearsay = False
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
        statement_count += len(line)
        if lines and lines[-1] and line:
            last = lines[-1][-1]
            in_hearsay = in_hearsay or _announces_hearsay(last)
            if in_hearsay or _runs_on(last):
                line = tuple(map(_doubted, line))
        else:
            in_hearsay = False
        lines.append(line)
    for typed in typed_lines[limits.command_lines :]:
        if typed.strip():
            return [*lines, _refused_line(typed, f"Only {limits.command_lines} lines are read, so I stopped here.")]
    return lines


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


def _doubted(statement: Statement) -> Statement:
    if statement.is_order:
        return statement.refused(DOUBTFUL, _RUNS_ON)
    return statement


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
