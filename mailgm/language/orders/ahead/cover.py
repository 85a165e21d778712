"""Finding the row of pieces that accounts for every word of a sentence.

Many pieces are only a name or two, so each is taken only where the words before it lead a reader to expect it.
"""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from mailgm.language.orders.ahead import lists
from mailgm.language.orders.ahead.pieces import (
    HEADS,
    Sentence,
    SentencePiece,
    asks_dislodgement,
    facts_in,
    is_adjustment,
    is_retreat,
    names_attacker,
    tells_of_loss,
    tree_of,
)
from mailgm.language.orders.matches import LOOSE
from mailgm.language.orders.statements import Statement
from mailgm.language.orders.tree import Node, token
from mailgm.rules.calendar import PhaseKind

_SEPARATORS = frozenset({",", ";", ".", "and", "&", "-", "while"})
_OPENERS = ("IF", "UNLESS", "ELSE_IF", "BUT_IF")
_NEWS = frozenset({"retreated", "disbanded", "has_built"})
_COUNTS = frozenset({"counts", "further_count", "signed_count"})
_LEAD_INS = HEADS | {"section", "list_heading", "heading", "topic", "aside", "regardless", "exception"}
_INTERRUPTIONS = ("aside", "regardless", "end_if", "exception")
_RUNS_INTO_ORDERS = re.compile(r"(?:\S+ ){2}\S+: *\w")
"""A colon that comes after a few words of a condition ends it."""
_PLAIN_COST = 10
_FREE_COST = 25
"""The cost of a piece by the plain grammar, and by another. Two plain orders are likelier than one list."""


@dataclass(frozen=True)
class Expectation:
    """Says what the statements so far lead a reader to expect."""

    now: PhaseKind
    has_counted_cases: bool = False
    """The letter has several lines like "One build:", which are then branches."""
    section: str = ""
    """RETREATS, BUILDS or REMOVALS, if a list with no verb would be one of those."""
    in_branch: bool = False
    """An IF is open that an "otherwise" would answer. One that asks about a dislodgement doesn't count."""
    after_loss: bool = False
    """The last IF is like "if Venice falls", which asks about a dislodgement if a retreat follows it."""
    last: str = ""
    """What came last: "opening" for what introduces orders, "retreat", "adjustment" or "order"."""
    foreign: frozenset[str] = frozenset()
    """The provinces in which only other players' units stand."""

    def after(self, statement: Statement) -> "Expectation":
        """Give what is expected once this statement has been read too."""
        kind = statement.kind
        if statement.tree is None or kind in ("aside", "nothing", "exception"):
            return self
        if kind == "regardless" and self.last == "adjustment":
            return replace(self, in_branch=False)
        if kind in ("heading", "topic", "regardless", "end_if"):
            return replace(self, section="", in_branch=kind == "topic", last="")
        if kind in ("section", "list_heading"):
            in_branch = self.in_branch and self.last == "opening"
            return replace(self, section=lists.section_of(statement), in_branch=in_branch, last="opening")
        if kind == "otherwise":
            return replace(self, last="opening")
        if kind == "branch":
            return self._after_branch(statement)
        if is_retreat(statement) or (kind == "move" and self.section == "RETREATS"):
            return replace(self, in_branch=self.in_branch and not self.after_loss, last="retreat")
        if is_adjustment(statement):
            return replace(self, section=lists.section_of(statement) or self.section, last="adjustment")
        return replace(self, section="", last="order")

    def _after_branch(self, head: Statement) -> "Expectation":
        if asks_dislodgement(head):
            # After "if Austria dislodges it", an "otherwise" is for when some other power does.
            in_branch = self.in_branch or names_attacker(facts_in(tree_of(head))[0], self.foreign)
            return replace(self, section="RETREATS", in_branch=in_branch, last="opening")
        fact = facts_in(tree_of(head))[0]
        section = _section_implied_by(fact)
        if not (fact.data in _COUNTS and section) and self.section in ("BUILDS", "REMOVALS"):
            section = self.section
        if fact.data in _COUNTS and not token(fact, "CENTRE_COUNT", "COMES_TO"):
            section = section or "BUILDS"  # As in "If I get two".
        return replace(self, section=section, in_branch=True, after_loss=tells_of_loss(fact), last="opening")


class PlacedPiece(NamedTuple):
    """Holds one statement of a sentence, with what was expected there and the marks that stand before it."""

    statement: Statement
    expected: Expectation
    gap: str


class _Row(NamedTuple):
    cost: int
    steps: tuple[PlacedPiece, ...]


def cover(sentence: Sentence, expected: Expectation) -> tuple[PlacedPiece, ...]:
    """Find the likeliest reading of all of a sentence's words, which is empty if there is none. Raises TangledError."""
    known: dict[tuple[int, Expectation, str], _Row | None] = {}

    def best_from(at: int, expected: Expectation, previous: Statement | None) -> _Row | None:
        key = (at, expected, previous.kind if previous else "")
        if key not in known:
            known[key] = min(rows_from(at, expected, previous), key=lambda row: row.cost, default=None)
        return known[key]

    def rows_from(at: int, expected: Expectation, previous: Statement | None) -> list[_Row]:
        start = at
        while start < len(sentence.words) and sentence.words[start].text in _SEPARATORS:
            start += 1
        if start == len(sentence.words):
            return [_Row(0, ())]
        rows = []
        for piece in sentence.pieces(start):
            statement = piece.statement
            gap = sentence.text[previous.end if previous else 0 : statement.start]
            if not (_may_follow(previous, gap, statement) and _fits(piece, sentence, expected, previous)):
                continue
            if _has_condition_on_last_item(piece, sentence):
                continue
            rest = best_from(piece.end, expected.after(statement), statement)
            if rest is not None:
                cost = statement.cost + (_PLAIN_COST if piece.is_plain else _FREE_COST)
                rows.append(_Row(cost + rest.cost, (PlacedPiece(statement, expected, gap), *rest.steps)))
        return rows

    row = best_from(0, expected, None)
    if row is None or not (_asides_belong(row.steps) and _exceptions_have_conditions(row.steps)):
        return ()
    return row.steps


def _section_implied_by(fact: Node) -> str:
    """Say whether a bare list after this condition is of builds or of removals, if the condition shows it."""
    if fact.data == "must_remove" or token(fact, "REMOVAL_COUNT", "DOWN"):
        return "REMOVALS"
    if token(fact, "BUILD_COUNT", "UP"):
        return "BUILDS"
    is_own = token(fact, "ME", "MINE") is not None
    if is_own and token(fact, "LOSES") and not token(fact, "NOT"):
        return "REMOVALS"
    if token(fact, "WORKS", "FAILS") or fact.data == "kept_out" or (is_own and token(fact, "TAKES", "OWNS", "MINE")):
        return "BUILDS"
    return ""


def _may_follow(previous: Statement | None, gap: str, statement: Statement) -> bool:
    """Say whether something shows that one statement ends and the next begins."""
    if previous is None or previous.kind in _LEAD_INS or statement.kind in (*HEADS, *_INTERRUPTIONS):
        return True
    if gap.strip() == "-":
        return False
    return bool(gap.strip()) or statement.tokens[0][0] == "RETREAT_WORD"


def _has_condition_on_last_item(piece: SentencePiece, sentence: Sentence) -> bool:
    """Say whether it is like "Build A Par, then F Bre" before "if I have two". Such a list is read in two pieces."""
    after = [word.text for word in sentence.words[piece.end :]]
    if not is_adjustment(piece.statement) or after[:1] != ["if"] or not {"else", "otherwise", "not"}.isdisjoint(after):
        return False
    items = piece.statement.units
    return len(items) > 1 and ("," in piece.statement.text or " then " in piece.statement.text)


def _fits(piece: SentencePiece, sentence: Sentence, expected: Expectation, previous: Statement | None) -> bool:
    statement = piece.statement
    gap_after = sentence.gap(piece.end)
    is_last = piece.end == len(sentence.words)
    match statement.kind:
        case "branch":
            return _branch_fits(statement, gap_after, is_last, previous)
        case "otherwise":
            return expected.in_branch or statement.text.lower().startswith(("el", "otherwise"))
        case "exception":
            return previous is not None and _may_have_exception(previous, expected)
        case "refuge_list":
            return _refuges_fit(statement, expected, sentence.text)
        case "unit_list" | "one_of_kind":
            return ":" not in gap_after and _units_fit(statement, expected)
        case "nothing" | "both_hold":
            return previous is not None and previous.kind in HEADS
        case "section" | "list_heading":
            return (
                ":" in gap_after or (is_last and previous is None) or (len(statement.tokens) > 1 and not piece.is_plain)
            )
        case "heading":
            return bool(statement.value("WHEN").year) or ":" in gap_after or len(statement.tokens) > 1
        case "label":
            return ":" in gap_after
        case "bare_units":
            return statement.has_unit_type and ":" not in gap_after and not lists.is_of_adjustments(expected.section)
        case "build" if expected.has_counted_cases:
            return statement.tokens[0][0] not in ("NUMBER", "NUMERAL")
    return _order_fits(piece, gap_after, expected)


def _may_have_exception(order: Statement, expected: Expectation) -> bool:
    """Say whether an order is for a later phase, so that something may yet happen to put another in its place."""
    if expected.now is PhaseKind.MOVES:
        return is_adjustment(order)
    return order.is_order and not (is_adjustment(order) or is_retreat(order))


def _order_fits(piece: SentencePiece, gap_after: str, expected: Expectation) -> bool:
    statement = piece.statement
    if expected.now is PhaseKind.MOVES and (statement.value("MAYBE_REMOVE") or statement.value("_MAYBE_BUILD")):
        return False  # The plain reading would take it for talk.
    # Before a colon it is a case, and after a power's name it may be hearsay, which the plain reading can judge.
    if piece.is_plain and statement.is_order and (":" in gap_after or statement.label):
        return False
    return statement.is_whole or statement.kind == "bare_aid"


def _branch_fits(head: Statement, gap_after: str, is_last: bool, previous: Statement | None) -> bool:
    tree = tree_of(head)
    facts = facts_in(tree)
    has_opener = token(tree, *_OPENERS) is not None
    if "," in head.text and head.value("LISTED") and ":" not in gap_after and not head.value("THEN"):
        return False
    is_cut_from_move = head.text.endswith("-") and head.text[-2:-1].isalpha() and not gap_after
    if is_cut_from_move or _RUNS_INTO_ORDERS.search(head.text):
        return False
    is_over = is_last or head.value("THEN") or gap_after.strip() or head.text.endswith(",")
    if facts[-1].data == "present" and isinstance(facts[-1].children[-1], Node) and not is_over:
        # In "If A Par holds", the unit's name is only the start of the condition.
        return bool(head.value("POWER") or head.value("_THERE_IS")) and head.tokens[-1][0] != "_COMMA"
    for fact in facts:
        has_no_noun = not token(fact, "BUILD_COUNT", "REMOVAL_COUNT", "CENTRE_COUNT")
        is_lone_number = not has_opener and not token(fact, "WITH_COUNT")
        if fact.data == "counts" and has_no_noun and (is_lone_number or head.value("SOME") or head.value("NONE")):
            return False
    if has_opener:
        follows_order = previous is not None and previous.is_order
        return follows_order or not (is_last and "." in gap_after)
    # With no IF, only a label, or a colon or an arrow after news or a count, makes a condition of the words.
    if token(tree, "CASE"):
        return True
    if previous is not None and previous.is_order and not head.value("WITH_COUNT") and facts[0].data not in _COUNTS:
        return False
    is_set_apart = ":" in gap_after or head.tokens[-1][0] == "_COMMA" or bool(head.value("WITH_COUNT"))
    if facts[0].data == "further_count" and not head.value("WITH_COUNT"):
        return False
    return is_set_apart and all(fact.data in _NEWS | _COUNTS for fact in facts) and not head.text.endswith(".")


def _refuges_fit(statement: Statement, expected: Expectation, text: str) -> bool:
    subject, refuges = lists.subject_and_refuges(statement)
    first_terminal = statement.tokens[0][0]
    if not refuges or (statement.value("OTHERWISE") and expected.in_branch and not expected.after_loss):
        return False
    if statement.value("RANKED") and ">" not in statement.text:
        return False
    if first_terminal in ("NEXT_CHOICE", "IF_THAT", "OTHERWISE") and expected.last != "opening":
        return subject is None and expected.last == "retreat" and not expected.in_branch
    if statement.value("RETREAT_WORD"):
        return subject is not None or expected.now is PhaseKind.MOVES
    if subject is not None:
        return expected.section == "RETREATS" or (expected.now is PhaseKind.RETREATS and not expected.in_branch)
    if expected.after_loss and expected.last == "opening" and statement.value("GO") and expected.now is PhaseKind.MOVES:
        return statement.cost < LOOSE
    is_alone = statement.text == text.strip(" .)0123456789-–—•*") or statement.value("CHOICE")
    is_awaited = expected.last == "opening" or (expected.last == "retreat" and is_alone)
    return expected.section == "RETREATS" and bool(is_awaited) and statement.cost < LOOSE


def _units_fit(statement: Statement, expected: Expectation) -> bool:
    section = lists.section_of(statement) or expected.section
    if statement.value("BUILD_WORD") and statement.value("REMOVE_WORD"):
        return False
    if statement.value("OTHERWISE") and expected.in_branch:
        return False
    is_due_now = expected.now is PhaseKind.ADJUSTMENTS
    if is_due_now and (statement.value("ALTERNATIVE") or statement.value("OTHERWISE")):
        return False  # What is legal is known by now, so the player is asked to choose.
    has_verb_or_place = lists.section_of(statement) or expected.last == "opening" or statement.has_unit_type
    if statement.kind == "one_of_kind":
        return section == "REMOVALS" and expected.last == "opening"
    is_called_for = expected.last in ("opening", "adjustment") or statement.tokens[0][1] in ("build", "remove")
    return lists.is_of_adjustments(section) and bool(has_verb_or_place) and is_called_for


def _exceptions_have_conditions(steps: tuple[PlacedPiece, ...]) -> bool:
    """Say whether each "but" leads to some orders and then to their IF, with which the sentence ends."""
    for index, step in enumerate(steps):
        if step.statement.kind != "exception":
            continue
        rest = [each.statement for each in steps[index + 1 :]]
        if len(rest) < 2 or not rest[-1].value("IF") or not all(each.is_order for each in rest[:-1]):
            return False
    return True


def _asides_belong(steps: tuple[PlacedPiece, ...]) -> bool:
    """Say whether each "if necessary" is beside a retreat or an adjustment. Beside a move it is a real doubt."""
    for index, step in enumerate(steps):
        if step.statement.kind != "aside":
            continue
        follows_list = index > 0 and step.expected.last in ("retreat", "adjustment", "opening")
        if index > 0 and tree_of(steps[index - 1].statement).subtrees("fallback"):
            continue
        following = [each.statement for each in steps[index + 1 : index + 2]]
        if not (follows_list or any(is_retreat(each) or is_adjustment(each) for each in following)):
            return False
    return True
