"""What the outline needs to know of the question that an IF asks."""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.language.orders.ahead.pieces import asks_dislodgement, facts_in, is_adjustment, is_retreat, tree_of
from mailgm.language.orders.statements import Statement
from mailgm.language.orders.tree import Node, token


def questions_of(head: Statement) -> frozenset[str]:
    """Name the kinds of question that a branch asks."""
    if head.tree is None:
        return frozenset()
    return frozenset(str(fact.data) for fact in facts_in(head.tree))


def none_of(rivals: Sequence[Statement], otherwise: Statement) -> Statement:
    """Make an ELSE into the branch that is taken when none of the earlier cases applies either."""
    conditions = []
    for head in rivals:
        if head.kind == "branch":
            condition = next(child for child in tree_of(head).children if isinstance(child, Node))
            is_negated = token(tree_of(head), "UNLESS") is not None
            conditions.append(condition if is_negated else Node("negation", [condition]))
    if not conditions:
        return otherwise
    joined = conditions[0] if len(conditions) == 1 else Node("all_of", [*conditions])
    return replace(otherwise, kind="branch", tree=Node("branch", [joined]))


def is_for_later(statement: Statement, head: Statement) -> bool:
    """Say whether an order under an IF is a retreat, a build or a removal."""
    if is_retreat(statement) or is_adjustment(statement) or statement.kind == "remove_kind":
        return True
    if statement.kind != "move" or not statement.units or not asks_dislodgement(head):
        return False
    return statement.units[0].name.provinces == head.units[0].name.provinces
