"""What is said in a game judged by hand. Sealed orders have no grammar, and are written back as they came."""

from collections.abc import Sequence

from mailgm.language.orders.write import print_order, write_order
from mailgm.parts.by_hand.rules import NamedTurns, Sealed, mover
from mailgm.reports.words import briefing
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant


@write_order.register
@print_order.register
def _as_written(order: Sealed, variant: Variant) -> str:
    return order.text


@briefing.register(NamedTurns)
def _whose_move(rule: NamedTurns, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    variant = rule.variant
    moving = mover(variant, position.phase)
    if moving is None:
        return []
    if moving == power:
        return ["It is your move. All that you file for it is printed, as you wrote it, with the GM's report."]
    before = rule.sequence[rule.sequence.index(power) - 1]
    now = f"{variant.powers[moving].name} is to move."
    return [f"{now} You will be asked for your move once that of {variant.powers[before].name} is published."]
