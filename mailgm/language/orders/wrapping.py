"""Mending the statements that a mail program has wrapped across lines."""

import re
from collections.abc import Iterable
from dataclasses import replace

from mailgm.language.orders.chat import DANGLING, HEDGES
from mailgm.language.orders.lexicon import LOOSE
from mailgm.language.orders.statements import CHAT, DOUBTFUL, GARBLED, Statement, statements_in
from mailgm.language.orders.tokens import split, tidy
from mailgm.limits import Limits
from mailgm.rules.variant import Variant

_LONGEST_STATEMENT = 300
_PIECES_PER_LINE = 4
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


def lines_of(texts: Iterable[str], variant: Variant, limits: Limits) -> list[Line]:
    """The pieces of each line, with a wrapped line joined to the one that it continues. A blank line has none."""
    lines: list[Line] = []
    above, reported = "", False
    texts = [line for text in texts for line in text.splitlines() or [""]]
    room = _PIECES_PER_LINE * limits.command_lines
    for text in texts[: limits.command_lines]:
        if room < 0 and text.strip():
            most = _PIECES_PER_LINE * limits.command_lines
            return [*lines, (_refusal(text, f"Only {most} orders are read, so I stopped here."),)]
        if len(text) > limits.line_length or len(text := tidy(text)) > limits.line_length:
            lines.append((_refusal(text, f"A line may have {limits.line_length} characters at most."),))
            above = ""
            continue
        line = statements_in(variant, text)
        room -= len(line)
        if above and line and (mended := _mended(variant, above, lines[-1][-1], text, line)):
            above, joined = mended
            lines[-1] = lines[-1][:-1] + joined
            continue
        reported = bool(above and line) and (reported or _announces_hearsay(lines[-1][-1]))
        if reported or (above and line and _runs_on(lines[-1][-1])):
            line = tuple(piece.refused(DOUBTFUL, _RUNS_ON) if piece.is_order else piece for piece in line)
        lines.append(line)
        above = text
    if rest := next((text for text in texts[limits.command_lines :] if text.strip()), None):
        lines.append((_refusal(rest, f"Only {limits.command_lines} lines are read, so I stopped here."),))
    return lines


def _refusal(text: str, message: str) -> Statement:
    return Statement(GARBLED, text[:60] + "…" if len(text) > 60 else text, 0, 0, message=message)


def _mended(variant: Variant, above: str, last: Statement, text: str, line: Line) -> tuple[str, Line] | None:
    """The last piece above and this line as one, if a statement then runs across the break."""
    first, tail = line[0], above[last.start :]
    if first.is_whole and (last.is_whole or last.kind == "bare_aid") and not _belong_together(last, tail, first):
        return None
    if len(tail) > _LONGEST_STATEMENT or text.startswith(">") or (last.kind == CHAT and len(tail) > 20):
        return None
    together = f"{tail}\n{text}"
    joined = statements_in(variant, together)
    across = joined[0]
    if (
        not across.is_whole
        or across.end <= len(tail) + 1
        or (last.kind == CHAT and first.is_whole and not across.typed)
    ):
        return None
    if last.is_whole and (first.kind == CHAT or first.is_lone_name) and _is_signature(variant, last, across, text):
        return None
    return together, tuple(replace(piece, text=piece.text.replace("\n", " ")) for piece in joined)


def _belong_together(last: Statement, tail: str, first: Statement) -> bool:
    """Whether two statements that could each stand alone are more likely one."""
    if last.kind == "branch":
        return tail.lower().endswith((" and", " or")) or first.text.lower().startswith("then")
    return last.kind == "bare_aid" and first.label is not None and not first.value("LABEL")


def _is_signature(variant: Variant, last: Statement, across: Statement, text: str) -> bool:
    """Whether "- Mark" or "To Berlin!" would only seem to go on with an order that is already whole."""
    if across.cost > last.cost + LOOSE // 2:
        return True
    if last.kind == "aid" and last.value("SUPPORT") and len(across.names) == len(last.names) + 1 == 3:
        helper, _, target = across.names
        if all(variant.board[code].borders.isdisjoint(target.provinces) for code in helper.provinces):
            return True
    if not text.startswith(("-", "–", "—")) or across.value("CONVOY") or len(text.strip("-–—> .")) <= 3:
        return False
    names = across.names
    neighbours = (variant.board[code].borders for name in names[-2:-1] for code in name.provinces)
    return ">" not in text and all(each.isdisjoint(names[-1].provinces) for each in neighbours)


def _announces_hearsay(last: Statement) -> bool:
    """As in "Last turn I ordered:", which goes for the whole paragraph."""
    ending = last.text[-200:]
    return last.kind == CHAT and _HEARSAY.search(ending) is not None and not _AMENDS.search(ending)


def _runs_on(last: Statement) -> bool:
    """Whether it is chat that stops in the middle of a sentence."""
    if last.kind not in (CHAT, DOUBTFUL) or last.text.endswith((".", "!", "?")) or last.text.startswith(">"):
        return False
    words = [atom.word for atom in split(last.text.rpartition(". ")[2])]
    if HEDGES.isdisjoint(words) or "you" in words:
        return False
    if words[-1] in _NOUNS and len(words) > 3 and not _DETERMINERS.isdisjoint(words[-3:-1]):
        return words[-2] in ("to", "will", "would", "might") or (words[-3] in ("is", "was") and words[-2] == "the")
    if words[-1] in ("do", "try", "play", "about", "with", "to") and not {"what", "who", "how"}.isdisjoint(words):
        return False
    return words[-1] in DANGLING and not (words[-1] in ("orders", "moves") and {"my", "our"} & set(words[-3:]))
