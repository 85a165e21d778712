"""Reading one line as statements. Nothing here knows the position, so the results are cached."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby

from mailgm import budget
from mailgm.language.orders import remarks
from mailgm.language.orders.cutting import LineCutter
from mailgm.language.orders.matches import OVER_A_STOP
from mailgm.language.orders.names import is_one_slip
from mailgm.language.orders.search import Search, TangledError
from mailgm.language.orders.sentences import QUALIFIED, judge_sentence
from mailgm.language.orders.statements import CHAT, GARBLED, Statement
from mailgm.rules.variant import Variant

_RETRACTION = re.compile(
    r"\b(?:i meant?|make (?:that|it) \w+|(?:scratch|ignore|cancel|forget) (?:that|this|it)|kidding|joking|old order"
    r"|no,? wait|actually,? no)\b|^(?:not|no)\W*$|^(?:sorry(?=[^\w ])|oops|no)\W* \w{3}\W*$",
    re.IGNORECASE,
)
_APOLOGY = re.compile(r"sorry\W+(\w{3})\W*", re.IGNORECASE)
"""It is an apology in "sorry Bob", and a correction in "sorry Pic"."""
_COLON = re.compile(r"[^\w:,;]*:")
_TANGLED = "This line is too tangled. Please put one order on a line."


def statements_in(variant: Variant, line: str) -> tuple[Statement, ...]:
    """Cut a line into statements. The line must be tidy, and within the limit on length."""
    return budget.once((variant, line), partial(_statements_and_work, variant, line))


def can_afford(variant: Variant, line: str) -> bool:
    """Say whether the letter's budget allows `statements_in` for this line."""
    return not budget.is_spent(unless_done=(variant, line))


@lru_cache(maxsize=8192)
def _statements_and_work(variant: Variant, line: str) -> tuple[tuple[Statement, ...], int]:
    return budget.measure(partial(_cut_signed, variant, line))


def _cut_signed(variant: Variant, line: str) -> tuple[Statement, ...]:
    """Cut a line, and set apart a signature that follows its last order."""
    signature = remarks.name_at_end(line, variant)
    if signature:
        before = _cut(variant, line[: signature.start()])
        if before and remarks.is_signed(before[-1], signature, variant):
            name = Statement(CHAT, signature["name"], *signature.span("name"))
            return tuple(replace(statement, line=line) for statement in (*before, name))
    return _cut(variant, line)


def _cut(variant: Variant, line: str) -> tuple[Statement, ...]:
    if not line:
        return ()
    all_chat = Statement(CHAT, line, 0, len(line))
    if line.startswith(">"):
        return (all_chat,)
    search = Search(variant, line)
    if not search.words:
        return (all_chat,)
    try:
        statements = _read(LineCutter(search))
    except TangledError:
        return (all_chat.refused(GARBLED, _TANGLED),)
    if all(statement.kind == CHAT for statement in statements):
        return (all_chat,)
    statements = _with_chat_merged(statements, line)
    last = statements[-1]
    if last.kind == CHAT:  # It keeps its last mark, which shows whether the sentence is over.
        statements[-1] = replace(last, text=line[last.start :], end=len(line))
    if len(statements) == 1 and last.text != line:
        statements[0] = replace(last, text=line)
    if len(statements) > 1:
        statements = [replace(statement, line=line) for statement in statements]
    return tuple(statements)


def _read(cutter: LineCutter) -> list[Statement]:
    whole = cutter.whole_line()
    if whole and whole.is_whole and whole.cost < OVER_A_STOP:
        return [whole]
    statements = []
    for sentence in cutter.sentences():
        statements += judge_sentence(sentence, cutter)
    if whole and whole.strain <= sum(statement.strain for statement in statements):
        return [whole]
    _refuse_if_retracted(statements, cutter.search.variant)
    for index in range(1, len(statements)):
        if statements[index - 1].is_order:
            statements[index] = replace(statements[index], follows_order=True)
    return statements


def _refuse_if_retracted(statements: list[Statement], variant: Variant) -> None:
    """Refuse the last order if the words after it take it back, as in "A Par-Gas. Sorry, I mean Picardy"."""
    orders = [index for index, statement in enumerate(statements) if statement.is_order]
    if not orders:
        return
    last = orders[-1]
    afterwards = " ".join(statement.text for statement in statements[last + 1 :])
    apology = _APOLOGY.fullmatch(afterwards)
    if _RETRACTION.search(afterwards[:80]) or (apology and _may_be_province(apology[1], statements[last], variant)):
        statements[last] = statements[last].refused(GARBLED, QUALIFIED)


def _may_be_province(word: str, order: Statement, variant: Variant) -> bool:
    """Say whether a word names a province, or is a slip for the code of one that is near those in the order."""
    near: set[str] = set()
    for name in order.names:
        for code in name.provinces:
            near.update(variant.board[code].borders)
    return bool(variant.board.find(word)) or any(is_one_slip(word.upper(), code) for code in near)


def _with_chat_merged(statements: Sequence[Statement], line: str) -> list[Statement]:
    """Make one statement of each run of chat."""
    merged = []
    for is_chat, group in groupby(statements, key=lambda statement: statement.kind == CHAT):
        run = list(group)
        if is_chat:
            start, end = run[0].start, run[-1].end
            colon = _COLON.match(line, end)
            if colon:
                end = colon.end()
            merged.append(Statement(CHAT, line[start:end], start, end))
        else:
            merged += run
    return merged
