"""Boarding and landing on the map. Each is drawn as a move, where the army walks."""

from mailgm.parts.shared_provinces.rules.orders import BoardInPort, LandInPort
from mailgm.reports.maps.arrows import OrderLine
from mailgm.reports.maps.drawn_as import drawn_as
from mailgm.reports.maps.moves import TurnRoutes, draw_order
from mailgm.rules.adjudication import Result
from mailgm.rules.board import Place
from mailgm.rules.orders import Move, Order


@drawn_as.register
def _landing_as_move(order: LandInPort) -> Order:
    if order.to:
        return Move(order.unit, order.to)
    return order


@draw_order.register
def _draw_boarding(order: BoardInPort, result: Result, turn: TurnRoutes) -> list[OrderLine]:
    """Draw the army's walk to its fleet. There is none if the fleet comes to it, or if the walk is drawn already."""
    here, there = order.unit.province, order.fleet.province
    can_walk = order.unit.reaches(turn.contents.variant.board, there)
    if not can_walk or turn.find_move(there, here) or turn.find_move(here, there):
        return []
    return draw_order(Move(order.unit, Place(there)), result, turn)
