"""The common conditions, with a force in the place of a unit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mailgm.language.orders import conditions as common
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.tree import Node, UnitName
from mailgm.parts.militarism.reader.naming import made, named_in, reader
from mailgm.parts.militarism.rules.conditions import StackEndsIn, StackIsDislodged, StackWorks
from mailgm.rules.board import Place
from mailgm.rules.conditions import Condition, EndsIn, IsDislodged, Mention, Not, Works
from mailgm.rules.position import NOBODY, UnitType


def _read(fact: Callable[[Node, OrderContext], Condition], tree: Node, context: OrderContext) -> Condition:
    (mention,) = tree.subtrees("mention")
    plain = Node("mention", [*mention.children[:-1], _unit_name(mention)])
    tree = Node(tree.data, [plain if child is mention else child for child in tree.children])
    return _for_stacks(fact(tree, context), common.mention_of(tree, context))


def _unit_name(mention: Node) -> UnitName:
    """The number of units is passed over, and so is their kind unless they are all of one."""
    (named,) = named_in(mention)
    kinds = {unit.kind for unit in made(NOBODY, named.arms, Place(""))}
    return replace(named.where, type=UnitType(kinds.pop())) if len(kinds) == 1 else named.where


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
    reader.condition(_name)(partial(_read, common.reader.conditions[_name]))
