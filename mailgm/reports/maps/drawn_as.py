"""The variants' orders that are drawn just as a regular order is."""

from functools import singledispatch

from mailgm.rules.board import Place
from mailgm.rules.classic.landings import Disembark
from mailgm.rules.orders import Move, Order


@singledispatch
def drawn_as(order: Order) -> Order:
    """Give the regular order that is drawn in this order's place, or else the order itself."""
    return order


@drawn_as.register
def _landing_as_move(order: Disembark) -> Order:
    return Move(order.unit, Place(order.to))
