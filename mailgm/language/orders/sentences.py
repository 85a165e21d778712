"""Judging a sentence in which orders stand beside words that the grammar can't read."""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.language.orders.chat import COMMENT, CONCLUSION, Phrase
from mailgm.language.orders.cutting import BRANCH_WORDS, Clause, LineCutter
from mailgm.language.orders.statements import (
    BAD_BRANCH,
    BAD_HEADING,
    CHAT,
    DOUBTFUL,
    GARBLED,
    INSIDE_SENTENCE,
    Statement,
)
from mailgm.language.orders.tree import Node
from mailgm.language.orders.vocabulary import HEDGES, NEGATIONS, SUPPOSING
from mailgm.language.phases import PhaseName, dated_phases, phase_names_at
from mailgm.language.tokens import TokenPair

QUALIFIED = "What follows this left me unsure of it, so it wasn't taken. Please send the order on a line of its own."

_RETRACTIONS = frozenset({"cancel", "ignore", "scratch", "forget"})
_ORDERS_WITH_LISTS = frozenset({"retreat", "attended", "build", "remove"})
_HELP_IN_WORDS = "Please write each supporting or convoying unit's own order."
_TAKING_BACK = "To take back an order, please send the unit's new one."


def judge_sentence(sentence: Sequence[Clause], cutter: LineCutter) -> list[Statement]:
    """Say what each clause is. An order counts only if the rest of its sentence leaves it a plain order.

    Talk before an order makes the order doubtful, as in "I expect, A Mun-Bur". A hedge after it, as in "A Par-Bur, or
    maybe not", refuses all the orders back to the last hedge. Talk that only leads up to the order, as in "Lost Tunis,
    so remove F Wes", leaves it an order, with a note by which `hearsay` knows to check it against the position.
    """
    last_phrase = sentence[-1].phrase if sentence else None
    is_question = last_phrase is not None and "?" in last_phrase.texts
    judged: list[Statement] = []
    in_prose = False
    last_hedge = 0
    talk: list[Phrase] = []
    lead_in = ""
    for statement, phrase in sentence:
        if phrase is None:
            if in_prose and not (is_question or lead_in):
                lead_in = _lead_in(talk, statement, cutter)
            judged.append(_in_prose(statement, is_question, lead_in) if in_prose else statement)
            continue
        talk.append(phrase)
        lead_in = ""
        previous = judged[-1] if judged else None
        statement = _classified(statement, phrase, previous, cutter)
        if is_question and in_prose and statement.kind != BAD_BRANCH:
            statement = statement.refused(CHAT)
        if statement.kind == BAD_BRANCH and previous and previous.kind in ("branch", "otherwise"):
            # The condition before was only the readable start of this one.
            judged.pop()
            statement = replace(statement, start=previous.start, text=cutter.line[previous.start : statement.end])
        elif statement.kind in (CHAT, DOUBTFUL, BAD_BRANCH) or (is_question and statement.kind == GARBLED):
            if phrase.hedged:
                judged[last_hedge:] = map(_qualified, judged[last_hedge:])
                last_hedge = len(judged)
            elif phrase.continues:
                judged[-1:] = map(_qualified, judged[-1:])
            if statement.kind in (CHAT, DOUBTFUL) and not phrase.courteous and (phrase.hedged or not judged):
                # Words before a colon are a heading, and `frames` weighs them as it would on a line of their own.
                in_prose = phrase.hedged or not phrase.is_heading
        judged.append(statement)
    return judged


def _lead_in(talk: Sequence[Phrase], statement: Statement, cutter: LineCutter) -> str:
    """Say how the talk before a statement leads up to it. It is empty if the talk may suppose or report an order."""
    for phrase in talk:
        if not SUPPOSING.isdisjoint(phrase.texts) or next(cutter.orders_within(phrase.start, phrase.end), None):
            return ""
    if statement.value("_LEAD") == "so":
        return CONCLUSION
    if any(not NEGATIONS.isdisjoint(phrase.texts) and len(phrase.texts) < 3 for phrase in talk):
        return ""
    is_heading = statement.kind == "heading" and cutter.line.startswith(":", statement.end)
    if is_heading and all(phrase.say_nothing(phrase.texts) for phrase in talk):
        return CONCLUSION
    return COMMENT


def _in_prose(statement: Statement, is_question: bool, lead_in: str) -> Statement:
    if not statement.is_order:
        return statement
    if is_question:
        return statement.refused(CHAT)
    if lead_in:
        return replace(statement, tokens=(*statement.tokens, ("AFTER_TALK", lead_in)))
    return statement.refused(DOUBTFUL, INSIDE_SENTENCE)


def _qualified(statement: Statement) -> Statement:
    if statement.is_order:
        return statement.refused(GARBLED, QUALIFIED)
    return statement


def _classified(chat: Statement, phrase: Phrase, previous: Statement | None, cutter: LineCutter) -> Statement:
    """Work out what unreadable words were meant as. Failing all else, they stay chat."""
    first = phrase.texts[0]
    continues_condition = previous and previous.kind == "branch" and not previous.value("THEN")
    if first in BRANCH_WORDS or continues_condition:
        return replace(chat, kind=BAD_BRANCH, message=phrase.advice(), tokens=_signs_of_condition(phrase, cutter))
    power = _power_named(chat, phrase)
    if power and len(chat.text) > 1 and chat.start == 0:
        return replace(chat, kind="label", tree=Node("label", []), label=power)
    phase_name = _heading_phase(phrase)
    if phase_name:
        return replace(chat, kind="heading", tree=Node("heading", []), tokens=(("WHEN", phase_name),))
    if first == "phase" and (cutter.line.startswith("PHASE", chat.start) or len(phrase.texts) <= 4):
        return replace(chat, kind=BAD_HEADING)
    if phrase.garbled or _is_unknown_item(phrase, previous):
        return replace(chat, kind=GARBLED, message=phrase.advice(), tokens=phrase.subject)
    if previous and previous.is_order and phrase.adds_help:
        return replace(chat, kind=GARBLED, message=_HELP_IN_WORDS)
    if first in _RETRACTIONS and _order_inside(phrase, cutter):
        return replace(chat, kind=GARBLED, message=_TAKING_BACK)
    if phrase.hedged:
        return chat
    order = _order_inside(phrase, cutter)
    if order:
        return replace(chat, kind=DOUBTFUL, tree=order.tree, tokens=order.tokens, message=INSIDE_SENTENCE)
    return chat


def _power_named(chat: Statement, phrase: Phrase) -> str | None:
    power = phrase.search.variant.find_power(chat.text)
    if not power and len(phrase.texts) == 1:
        return phrase.search.lexicon.misspelt_power(phrase.texts[0])
    return power


def _is_unknown_item(phrase: Phrase, previous: Statement | None) -> bool:
    """Say whether it is one more word in an order's list, as in "A Bur R Gas, Xyz"."""
    if previous is None or previous.kind not in _ORDERS_WITH_LISTS or len(phrase.texts) != 1:
        return False
    follows_comma = phrase.search.words[phrase.start - 1].text == ","
    return follows_comma and not (phrase.courteous or phrase.hedged)


def _signs_of_condition(phrase: Phrase, cutter: LineCutter) -> tuple[TokenPair, ...]:
    """Find what marks an unreadable IF as a condition: a province or a power that it names, or an order in it."""
    named: list[TokenPair] = []
    for at in range(phrase.start, phrase.end):
        for match in phrase.search.matches(at):
            named += [token for token in match.tokens if token[0] in ("PLACE", "POWER", "BUILD_COUNT")]
    signs = named[:1]
    order = _order_inside(phrase, cutter)
    if order and order.has_unit_type:
        signs.append(("ORDER", True))
    return tuple(signs)


def _heading_phase(phrase: Phrase) -> PhaseName | None:
    """Find the phase of a heading in words of the writer's own, such as "Here are my moves for Fall 1901"."""
    words = phrase.search.words[phrase.start : phrase.end]
    calendar = phrase.search.variant.calendar
    found = list(dated_phases(words, calendar))
    if not found and phrase.announces and phrase.texts[-1] == "are":
        # As in "My orders for the spring are", which has no year.
        found = [(at, *named) for at in range(len(words)) for named in phase_names_at(words, at, calendar)[:1]]
    if len(found) != 1:
        return None
    start, end, phase_name = found[0]
    others = phrase.texts[:start] + phrase.texts[end:]
    if not HEDGES.isdisjoint(others):
        return None
    if phrase.search.line[words[-1].end :].lstrip().startswith(":"):
        return phase_name
    if "orders" in others or "moves" in others or others[:2] == ["my", "order"]:
        is_heading = phrase.say_nothing(others)
    else:
        is_heading = sum(text.isalpha() for text in others) <= 1
    return phase_name if is_heading else None


def _order_inside(phrase: Phrase, cutter: LineCutter) -> Statement | None:
    return next(cutter.orders_within(phrase.start + 1, phrase.end), None)
