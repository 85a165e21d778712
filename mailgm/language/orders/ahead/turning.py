"""Putting an IF that follows its orders in front of them, as in "Build F Bre if I take Bel"."""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.language.orders.ahead.cover import PlacedPiece
from mailgm.language.orders.ahead.lists import first_unit
from mailgm.language.orders.ahead.pieces import HEADS, asks_dislodgement, is_adjustment, is_retreat
from mailgm.language.orders.statements import Statement
from mailgm.language.orders.tree import Node

BRANCH_ENDS = "branch ends"
"""The kind of a statement that nobody typed. It ends the innermost IF, unless an ELSE comes next."""

_END = Statement(BRANCH_ENDS, "", 0, 0)
_OTHERWISE = Statement("otherwise", "otherwise", 0, 0, Node("otherwise", []))


def conditions_first(steps: Sequence[PlacedPiece]) -> list[Statement]:
    """List a sentence's statements with every IF and ELSE before the orders that it governs."""
    steps = _with_exception_turned(steps)
    turned: list[Statement] = []
    settled = 0
    """How many of them already stand under an IF of their own, or are one."""
    for index, step in enumerate(steps):
        head = step.statement
        if head.kind == "branch" and head.value("BUT_IF") and turned and turned[-1].kind in ("build", "remove"):
            # Builds and removals are rankings, so the exception has to come before the one that it displaces.
            exception = [each.statement for each in steps[index:]]
            if not any(each.kind in HEADS for each in exception[1:]):
                return [*turned[:-1], *exception, _OTHERWISE, turned[-1], _END]
        if head.kind not in HEADS or len(turned) == settled or not _follows_its_orders(steps, index):
            turned.append(head)
            if not head.is_order:
                settled = len(turned)
            continue
        if asks_dislodgement(head) and turned[-1].tree and turned[-1].tree.subtrees("fallback"):
            continue  # In "F Ion-Eas R Tun if beaten", the IF only repeats what the R says. The move stands anyway.
        count = min(_orders_governed(steps, index), len(turned) - settled)
        turned.insert(len(turned) - count, replace(head, tokens=(*head.tokens, ("FOLLOWS", True))))
        turned.append(_OTHERWISE if head.value("IN_WHICH_CASE") else _END)
        settled = len(turned)
    return turned


def ends_in_otherwise(steps: Sequence[PlacedPiece]) -> bool:
    """Say whether a sentence is like "A Mun H otherwise", which answers the IF of the sentence before it."""
    if len(steps) < 2:
        return False
    *orders, last = steps
    is_trailing = last.statement.kind == "otherwise" and last.expected.in_branch
    return is_trailing and all(step.statement.is_order for step in orders)


def otherwise_first(steps: Sequence[PlacedPiece]) -> list[Statement]:
    """List the statements of such a sentence with its ELSE in front."""
    *orders, head = (step.statement for step in steps)
    return [replace(head, tokens=(*head.tokens, ("FOLLOWS", True))), *orders, _END]


def _with_exception_turned(steps: Sequence[PlacedPiece]) -> Sequence[PlacedPiece]:
    """Make "but A Ber-Sil if he builds" into "but if he builds, A Ber-Sil"."""
    for index, step in enumerate(steps):
        if step.statement.kind == "exception":
            *orders, condition = steps[index + 1 :]
            head = replace(condition.statement, tokens=(*condition.statement.tokens, ("BUT_IF", "but")))
            return [*steps[:index], condition._replace(statement=head), *orders]
    return steps


def _follows_its_orders(steps: Sequence[PlacedPiece], index: int) -> bool:
    head, gap = steps[index].statement, steps[index].gap
    following = steps[index + 1] if index + 1 < len(steps) else None
    if head.kind == "otherwise":
        is_trailing = following is None and not gap.strip(" (")
        return is_trailing and steps[0].statement.is_order and any(step.statement.kind == "branch" for step in steps)
    if head.value("IN_WHICH_CASE"):
        return bool(head.value("UNLESS"))
    if head.value("THEN") or head.value("BUT_IF") or head.value("ELSE_IF"):
        return False
    if following is None:
        is_open_ended = bool(gap.strip(" (")) and head.tokens[-1][0] == "_COMMA"
        return not is_open_ended and ";" not in gap
    if not following.statement.is_order or ")" in following.gap:
        return True
    is_joined_to_order = not gap.strip()
    is_parted_from_next = head.tokens[-1][0] == "_COMMA" or bool(following.gap.strip(" :"))
    if asks_dislodgement(head) and not is_retreat(steps[index - 1].statement):
        return False
    return is_joined_to_order and is_parted_from_next


def _orders_governed(steps: Sequence[PlacedPiece], index: int) -> int:
    """Count the orders before an IF that are its own.

    "And" joins orders under one IF. A comma does so only if the unit is ordered again later, in another branch.
    """
    later_units = [_provinces(step.statement) for step in steps[index + 1 :] if step.statement.is_order]
    last = steps[index - 1].statement
    count = 1
    while count < index:
        earlier, gap = steps[index - count - 1].statement, steps[index - count].gap.strip()
        is_alike = is_adjustment(earlier) == is_adjustment(last) and is_retreat(earlier) == is_retreat(last)
        is_joined = gap in ("and", "&") or steps[index].statement.kind == "otherwise"
        if not (earlier.is_order and is_alike and (is_joined or _provinces(earlier) in later_units)):
            break
        count += 1
    return count


def _provinces(statement: Statement) -> tuple[str, ...]:
    unit = first_unit(statement)
    return unit.name.provinces if unit else ()
