"""Reading retreats."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, token
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Disband, Order, Retreat

OFF_THE_BOARD = ("off the board",)
"""The one choice of a unit that is to be disbanded."""
_NO_UNIT_THERE = "you have no unit there now, so please check which one you mean"


def read_retreat(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    """Read "A Bur R Gas", "Retreat A Bur to Gas or Pic", "A Bur otb" and the like."""
    (named,) = children(tree, UnitName)
    lists = tree.subtrees("refuges")
    if lists:
        return retreats_of(named, lists[0].children, context)
    refuges = [child for child in tree.children if child is not named]
    says_retreat = token(tree, "RETREAT_FIRST") is not None
    if says_retreat:
        refuges = refuges[1:]
    is_expected = context.phase.kind is PhaseKind.RETREATS or context.section == "RETREATS" or context.beaten
    if token(tree, "AS_RETREAT"):
        refuges = refuges[:-1]
        if not is_expected:
            raise UnreadableError("I can't tell whether this is a move or a retreat. For a retreat, put RETREAT first.")
    if refuges and not (says_retreat or is_expected):
        raise UnreadableError("A unit can be sent to only one place. Please choose.")
    return retreats_of(named, refuges or OFF_THE_BOARD, context)


def read_retreat_to(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    """Read "Retreat to Gas", which names no unit."""
    provinces = (context.beaten,) if context.beaten else dislodged_provinces(context)
    if not provinces:
        raise UnreadableError("This doesn't say which unit is to retreat. Please name it.")
    return retreats_of(UnitName.of(provinces), tree.children[1:], context)


def dislodged_provinces(context: OrderContext) -> tuple[str, ...]:
    """List where the sender's dislodged units were."""
    return tuple(each.unit.province for each in context.position.dislodged if context.may_order(each.unit))


def retreats_of(named: UnitName, refuges: Sequence[object], context: OrderContext) -> Iterator[Candidates]:
    """Yield a unit's retreats in order of preference. A refuge that isn't a PlaceName is off the board."""
    if context.phase.kind is PhaseKind.ADJUSTMENTS:
        phase = context.phase  # A retreat that is sent in the season of builds is late, not early.
    else:
        phase = context.next(PhaseKind.RETREATS)
    units = context.own(named, phase)
    is_for_this_turn = context.is_current(context.phase) and context.phase.kind is PhaseKind.MOVES
    is_there = any(context.may_order(each) for unit in units for each in context.units_in(unit.province))
    for rank, refuge in enumerate(refuges):
        orders: list[Order] = []
        for unit in units:
            if isinstance(refuge, PlaceName):
                orders += [Retreat(unit, to) for to in context.landings(unit, refuge)]
            else:
                orders.append(Disband(unit))
        candidates = Candidates(orders, phase, fallback=rank > 0)
        if rank == 0 and is_for_this_turn and not is_there:
            candidates = replace(candidates, remark=_NO_UNIT_THERE)
        yield candidates
