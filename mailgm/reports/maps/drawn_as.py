"""The variants' orders that are drawn just as a regular order is."""

from functools import singledispatch

from mailgm.parts.militarism.rules.orders import Exchange, StackConvoy, StackMove, StackRetreat, StackSupport
from mailgm.rules.board import Place
from mailgm.rules.classic.landings import Disembark
from mailgm.rules.orders import Convoy, Move, Order, Retreat, Support


@singledispatch
def likeness(order: Order) -> Order:
    return order


@likeness.register
def _landing(order: Disembark) -> Order:
    return Move(order.unit, Place(order.to))


@likeness.register
def _march(order: StackMove | Exchange) -> Order:
    return Move(order.units[0], order.to)


@likeness.register
def _backing(order: StackSupport) -> Order:
    return Support(order.units[0], order.aided.units[0], order.aided.to)


@likeness.register
def _ferrying(order: StackConvoy) -> Order:
    return Convoy(order.units[0], order.aided.units[0], order.aided.target)


@likeness.register
def _withdrawal(order: StackRetreat) -> Order:
    return Retreat(order.units[0], order.to)
