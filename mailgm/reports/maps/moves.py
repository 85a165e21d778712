"""Which line each order gets. A new order registers with `draw_order`, or with `drawn_as` if it needs no new line."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import singledispatch

from mailgm.reports.maps import arrows
from mailgm.reports.maps.arrows import OrderLine
from mailgm.reports.maps.contents import MapContents
from mailgm.reports.maps.drawn_as import drawn_as
from mailgm.reports.maps.geometry import Point, along, box_round, stretch
from mailgm.reports.maps.picture import Layer, layer, stamp
from mailgm.reports.maps.routes import Router
from mailgm.reports.maps.symbols import CROSS, UNIT_RADIUS
from mailgm.rules.adjudication import Result
from mailgm.rules.board import spread
from mailgm.rules.orders import Convoy, Move, Order, Retreat, Support
from mailgm.rules.reasons import Illegal


def drawn_results(contents: MapContents) -> list[Result]:
    """List the results that the map draws. An illegal order is left out, since it may name a unit that isn't there."""
    drawn = []
    for played in contents.phases:
        for result in played.results:
            if not isinstance(result.reason, Illegal):
                drawn.append(replace(result, order=drawn_as(result.order)))
    return drawn


class TurnRoutes:
    """Finds the routes of one map's moves, so that supports and convoys can meet them."""

    def __init__(self, contents: MapContents) -> None:
        self.contents = contents
        self.router = Router(contents)
        self.results = drawn_results(contents)

    def color(self, order: Order) -> str:
        """Give the colour of the power whose order this is."""
        return self.contents.styles[order.power].color

    def find_move(self, origin: str, to: str) -> tuple[Move, Result] | None:
        """Find the move between two provinces, if one is drawn."""
        for result in self.results:
            order = result.order
            if isinstance(order, Move) and order.unit.province == origin and order.to.province == to:
                return order, result
        return None

    def route(self, move: Move, result: Result) -> list[Point]:
        """Find the points that a move passes through. A convoyed army goes by its fleets."""
        seas = self._seas_crossed(move.unit.province, move.to.province, arrived=result.ok)
        return self.router.move(move.unit.place, move.to, seas)

    def _seas_crossed(self, origin: str, to: str, *, arrived: bool) -> list[str]:
        """Find the shortest chain of the fleets that carried the army, or that were meant to if it never arrived."""
        board = self.contents.variant.board
        seas = set()
        for result in self.results:
            order = result.order
            if not isinstance(order, Convoy) or order.army.province != origin or order.to != to:
                continue
            if result.ok or not arrived:
                seas.add(order.unit.province)

        # Each sea is numbered by its steps from the destination, and the chain always goes on to a lower number.
        steps = spread(seas & board[to].borders, lambda sea: seas & board[sea].borders)
        chain: list[str] = []
        here, steps_left = origin, math.inf
        while True:
            onward = [(steps[sea], sea) for sea in steps.keys() & board[here].borders if steps[sea] < steps_left]
            if not onward:
                return chain
            steps_left, here = min(onward)
            chain.append(here)


def order_lines(contents: MapContents) -> list[OrderLine]:
    """Draw the orders. Moves come first, so that they get the clearest routes and the others can end on them."""
    turn = TurnRoutes(contents)
    lines = []
    for result in sorted(turn.results, key=lambda result: not isinstance(result.order, Move)):
        lines += draw_order(result.order, result, turn)
    return lines


def line_layers(lines: Iterable[OrderLine]) -> Iterator[Layer]:
    """Make a layer of each line."""
    for line in lines:
        yield layer(line.svg, box_round(line.points, 12))


def cross_layers(lines: Iterable[OrderLine]) -> Iterator[Layer]:
    """Put a cross on each order that failed."""
    for line in lines:
        if line.cross:
            yield stamp(CROSS, line.cross, 11)


@singledispatch
def draw_order(order: Order, result: Result, turn: TurnRoutes) -> list[OrderLine]:
    """Draw one order's lines. An order that isn't registered, such as a hold, has none."""
    return []


@draw_order.register
def _draw_move(order: Move, result: Result, turn: TurnRoutes) -> list[OrderLine]:
    return [arrows.move(turn.route(order, result), turn.color(order), ok=result.ok)]


@draw_order.register
def _draw_retreat(order: Retreat, result: Result, turn: TurnRoutes) -> list[OrderLine]:
    route = turn.router.move(order.unit.place, order.to)
    return [arrows.retreat(route, turn.color(order), ok=result.ok)]


@draw_order.register
def _draw_support(order: Support, result: Result, turn: TurnRoutes) -> list[OrderLine]:
    """End the line on the move that it helps, or else beside the place that it is given to."""
    drawing = turn.contents.drawing
    helped = None
    if order.to:
        helped = turn.find_move(order.supported.province, order.target)
    if helped:
        move, move_result = helped
        end = _point_behind_tip(turn.route(move, move_result), ok=move_result.ok)
        short_by = 0
    else:
        end = drawing.spot(order.to or order.supported.place)
        short_by = UNIT_RADIUS + 8
    route = turn.router.bowed(drawing.spot(order.unit.place), end)
    return [arrows.support(route, turn.color(order), ok=result.ok, short_by=short_by)]


def _point_behind_tip(route: list[Point], *, ok: bool) -> Point:
    """Find the point on an arrow just behind its head, or behind its cross if it failed."""
    length = arrows.arrow_length(route, ok=ok)
    tip_size = 24 if ok else 17
    return along(route, max(length - tip_size, length * 0.4))


@draw_order.register
def _draw_convoy(order: Convoy, result: Result, turn: TurnRoutes) -> list[OrderLine]:
    """End the line on the army's arrow, or point it to the army if that stayed ashore."""
    drawing = turn.contents.drawing
    fleet = drawing.spot(order.unit.place)
    carried = turn.find_move(order.army.province, order.to)
    if carried:
        route = turn.route(*carried)
        ends = stretch(route, UNIT_RADIUS, arrows.arrow_length(route, ok=False))
    else:
        ends = [along([drawing.spot(order.army.place), fleet], UNIT_RADIUS)]
    nearest = min(ends, key=lambda point: math.dist(point, fleet))
    return [arrows.convoy([fleet, nearest], ok=result.ok)]
