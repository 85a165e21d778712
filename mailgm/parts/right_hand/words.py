"""Words for the right-hand rule."""

from collections.abc import Sequence

from mailgm.parts.right_hand.rules import MustRetreat, RightHandRetreat
from mailgm.reports.words import briefing, explain
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant


@explain.register
def _must_retreat(reason: MustRetreat, variant: Variant) -> str:
    return "a unit that can retreat may not disband instead"


@briefing.register(RightHandRetreat)
def _default(rule: RightHandRetreat, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    if all(each.unit.power != power for each in position.dislodged):
        return []
    return ["A unit with no legal order retreats by the right-hand rule, to the first free place in its list."]
