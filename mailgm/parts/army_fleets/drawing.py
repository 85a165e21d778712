"""Boardings and landings on the map, where each is an arrow like a move's."""

from mailgm.parts.army_fleets.rules.orders import GoAboard, GoAshore
from mailgm.reports.maps.drawn_as import drawn_as
from mailgm.rules.board import Place
from mailgm.rules.orders import Move, Order
from mailgm.rules.position import Unit, UnitKind


@drawn_as.register
def _boarding(order: GoAboard) -> Order:
    return Move(order.unit, Place(order.fleet.province))


@drawn_as.register
def _landing(order: GoAshore) -> Order:
    return Move(Unit(order.power, UnitKind.ARMY, order.sea), Place(order.to))
