"""Questions about all the powers that one person plays. In most games that is one power."""

from collections.abc import Sequence

from mailgm.rules.adjudication import Duty
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant


def survives(variant: Variant, position: Position, power: str) -> bool:
    """Say whether any power of this one's side is still in the game."""
    return any(position.survives(each) for each in variant.side_of(power, position))


def first_survivor(variant: Variant, position: Position, power: str) -> str:
    """Find the first power of this one's side that is still in the game. If none is, return this one."""
    survivors = (each for each in variant.side_of(power, position) if position.survives(each))
    return next(survivors, power)


def orders_by_power(
    variant: Variant, position: Position, power: str, orders: Sequence[Order]
) -> dict[str, Sequence[Order]]:
    """Share out one person's orders among the powers of this one's side."""
    side = variant.side_of(power, position)
    if len(side) == 1:
        return {power: orders}
    shares: dict[str, Sequence[Order]] = {}
    for each in side:
        shares[each] = [order for order in orders if order.power == each]
    return shares


def duty(variant: Variant, position: Position, power: str, orders: Sequence[Order] = ()) -> Duty:
    """Say what the power's side still has to order, after these orders. It may have both builds and removals."""
    total = Duty()
    for each, own_orders in orders_by_power(variant, position, power, orders).items():
        own = variant.resolver.duty(position, each, own_orders)
        total = Duty(
            units=total.units + own.units,
            builds=total.builds + own.builds,
            removals=total.removals + own.removals,
            letter=total.letter or own.letter,
        )
    return total
