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
    (mention,) = tree.subtrees("mention")
    plain_mention = Node("mention", [*mention.children[:-1], _as_unit_name(mention)])
    plain_tree = Node(tree.data, [plain_mention if child is mention else child for child in tree.children])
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


for _name in ("present", "empty", "owned", "ends_in", "works", "dislodged"):
    _register = reader.condition(_name)
    _register(partial(_read_condition, common.reader.conditions[_name]))
