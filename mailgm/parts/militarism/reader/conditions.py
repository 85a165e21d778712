"""The common conditions, with a force in the place of a unit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mailgm.language.orders import conditions as common
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.tree import Node, UnitName
from mailgm.parts.militarism.reader.matching import make_force
from mailgm.parts.militarism.reader.registry import reader
from mailgm.parts.militarism.reader.written import forces_in
from mailgm.parts.militarism.rules.conditions import StackEndsIn, StackIsDislodged, StackWorks
from mailgm.rules.board import Place
from mailgm.rules.conditions import Condition, EndsIn, IsDislodged, Mention, Not, Works
from mailgm.rules.position import NOBODY, UnitType


def _read_condition(
    read_common: Callable[[Node, OrderContext], Condition], tree: Node, context: OrderContext
) -> Condition:
    """Put a plain unit in the place of the force, read the condition as in any game, and make it one about a stack."""
    plain_tree = _with_plain_units(tree)
    condition = read_common(plain_tree, context)
    return _for_stacks(condition, common.mention_of(plain_tree, context))


def _as_unit_name(mention: Node) -> UnitName:
    """Name a force as one unit. Its number is passed over, and so is its kind unless all its units are of one."""
    (written,) = forces_in(mention)
    kinds = {unit.kind for unit in make_force(NOBODY, written.types, Place(""))}
    if len(kinds) != 1:
        return written.where
    return replace(written.where, type=UnitType(kinds.pop()))


def _for_stacks(condition: Condition, unit: Mention) -> Condition:
    match condition:
        case Not():
            return Not(_for_stacks(condition.condition, unit))
        case EndsIn():
            return StackEndsIn(unit, condition.province)
        case Works():
            return StackWorks(unit, condition.to)
        case IsDislodged():
            return StackIsDislodged(unit)
    return condition


def _read_news(read_common: Callable[[Node, OrderContext], Condition], tree: Node, context: OrderContext) -> Condition:
    """Read a condition that may name several forces, and that needs no other change to be true of stacks."""
    return read_common(_with_plain_units(tree), context)


def _with_plain_units(tree: Node) -> Node:
    if tree.data == "mention":
        return Node("mention", [*tree.children[:-1], _as_unit_name(tree)])
    return Node(tree.data, [_with_plain_units(child) if isinstance(child, Node) else child for child in tree.children])


for _name in ("retreated", "has_built", "disbanded", "all_present", "falls"):
    _register = reader.condition(_name)
    _register(partial(_read_news, common.reader.conditions[_name]))

for _name in ("present", "empty", "owned", "ends_in", "works", "dislodged"):
    _register = reader.condition(_name)
    _register(partial(_read_condition, common.reader.conditions[_name]))
