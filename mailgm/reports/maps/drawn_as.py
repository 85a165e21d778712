"""The variants' orders that are drawn just as a regular order is."""

from functools import singledispatch
from typing import NamedTuple

from mailgm.rules.board import Place
from mailgm.rules.classic.landings import Disembark
from mailgm.rules.orders import Build, Move, Order, Remove
from mailgm.rules.position import Unit


class UnitChanges(NamedTuple):
    """Holds the units that an order puts on the board, and those that it takes off."""

    built: tuple[Unit, ...] = ()
    removed: tuple[Unit, ...] = ()


@singledispatch
def drawn_as(order: Order) -> Order:
    """Give the regular order that is drawn in this order's place, or else the order itself."""
    return order


@drawn_as.register
def _landing_as_move(order: Disembark) -> Order:
    return Move(order.unit, Place(order.to))


@singledispatch
def adjustment_of(order: Order) -> UnitChanges:
    """Give the units that an order builds or removes. An order that isn't registered does neither."""
    return UnitChanges()


@adjustment_of.register
def _built(order: Build) -> UnitChanges:
    return UnitChanges(built=(order.unit,))


@adjustment_of.register
def _removed(order: Remove) -> UnitChanges:
    return UnitChanges(removed=(order.unit,))
