"""Finding the fleets that could carry an army whose move by sea has no convoy yet."""

from collections.abc import Iterable

from mailgm.language.orders.context import OrderContext
from mailgm.rules.legal_orders import legal_orders
from mailgm.rules.orders import Convoy, Move, Order
from mailgm.rules.position import UnitKind


def convoys_wanted(move: Order, standing: Iterable[Order], context: OrderContext) -> list[Convoy]:
    """List the convoys by which one of the sender's fleets could carry the army all the way.

    The list is empty if the army can walk there, or if a convoy for it is among the `standing` orders.
    """
    if not isinstance(move, Move) or move.unit.kind is not UnitKind.ARMY:
        return []
    board = context.variant.board
    crossing = (move.unit.province, move.to.province)
    if move.to.province in board[move.unit.province].borders or _convoys_for(crossing, standing):
        return []
    legal = _convoys_for(crossing, legal_orders(context.variant, context.position, move.power))
    return [convoy for convoy in legal if board[convoy.unit.province].borders.issuperset(crossing)]


def _convoys_for(crossing: tuple[str, str], orders: Iterable[Order]) -> list[Convoy]:
    return [order for order in orders if isinstance(order, Convoy) and (order.army.province, order.to) == crossing]
