"""Which line each order gets. A new order registers with `trace`, or with `likeness` if it needs no new line."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import singledispatch

from mailgm.reports.maps import arrows
from mailgm.reports.maps.arrows import OrderLine
from mailgm.reports.maps.contents import MapContents
from mailgm.reports.maps.drawn_as import drawn_as
from mailgm.reports.maps.geometry import Box, Point, along, box_round, stretch, touching
from mailgm.reports.maps.picture import Layer, layer, stamp
from mailgm.reports.maps.routes import Router
from mailgm.reports.maps.symbols import CROSS, UNIT_RADIUS
from mailgm.rules.adjudication import Result
from mailgm.rules.board import spread
from mailgm.rules.orders import Convoy, Move, Order, Retreat, Support
from mailgm.rules.reasons import Illegal

_HIDDEN = 150
"""The square pixels of an arrow's head that a name may cover."""


def drawn_results(contents: MapContents) -> list[Result]:
    """An illegal order gets no line: it may name a unit that isn't there."""
    phases = (contents.played, *contents.later) if contents.played else ()
    results = (each for phase in phases for each in phase.results if not isinstance(each.reason, Illegal))
    return [replace(result, order=drawn_as(result.order)) for result in results]


class TurnRoutes:
    """The orders of one map, which have to find each other's lines."""

    def __init__(self, contents: MapContents) -> None:
        self.contents, self.router, self.results = contents, Router(contents), drawn_results(contents)
        self.moves = [(result.order, result) for result in self.results if isinstance(result.order, Move)]

    def color(self, order: Order) -> str:
        return self.contents.styles[order.power].color

    def find_move(self, origin: str, to: str) -> tuple[Move, Result] | None:
        return next((each for each in self.moves if (each[0].unit.province, each[0].to.province) == (origin, to)), None)

    def route(self, move: Move, result: Result) -> list[Point]:
        seas = self._seas_crossed(move.unit.province, move.to.province, arrived=result.ok)
        return self.router.move(move.unit.place, move.to, seas)

    def _seas_crossed(self, origin: str, to: str, *, arrived: bool) -> list[str]:
        """The shortest chain of the fleets that carried the army, or that were meant to if it never arrived."""
        board = self.contents.variant.board
        convoys = ((result.order, result.ok) for result in self.results if isinstance(result.order, Convoy))
        seas = {c.unit.province for c, ok in convoys if (c.army.province, c.to) == (origin, to) and (ok or not arrived)}
        steps = spread(seas & board[to].borders, lambda sea: seas & board[sea].borders)
        chain, left = [origin], math.inf
        while onward := [(steps[sea], sea) for sea in steps.keys() & board[chain[-1]].borders if steps[sea] < left]:
            left, sea = min(onward)
            chain.append(sea)
        return chain[1:]


def order_lines(contents: MapContents) -> list[OrderLine]:
    """Moves come first, since supports and convoys end on them."""
    turn = TurnRoutes(contents)
    results = sorted(turn.results, key=lambda result: not isinstance(result.order, Move))
    return [each for result in results for each in draw_order(result.order, result, turn)]


def arrow_layers(drawn: Iterable[OrderLine]) -> Iterator[Layer]:
    return (layer(each.svg, box_round(each.points, 12)) for each in drawn)


def head_layers(drawn: Iterable[OrderLine], contents: MapContents) -> Iterator[Layer]:
    """Names lie over the lines, but an arrow whose head was hidden would not say which way it goes."""
    names = [region.label.box for region in contents.drawing.regions.values() if region.label]
    for head in (each.head for each in drawn if each.head):
        box = Box(*head.box)
        if sum(box.overlap(name) for name in touching(names, box)) > _HIDDEN:
            yield head


def cross_layers(drawn: Iterable[OrderLine]) -> Iterator[Layer]:
    return (stamp(CROSS, each.cross, 11) for each in drawn if each.cross)


@singledispatch
def draw_order(order: Order, result: Result, turn: TurnRoutes) -> list[OrderLine]:
    return []


@draw_order.register
def _move(order: Move, result: Result, turn: TurnRoutes) -> list[OrderLine]:
    return [arrows.move(turn.route(order, result), turn.color(order), ok=result.ok)]


@draw_order.register
def _retreat(order: Retreat, result: Result, turn: TurnRoutes) -> list[OrderLine]:
    return [arrows.retreat(turn.router.move(order.unit.place, order.to), turn.color(order), ok=result.ok)]


@draw_order.register
def _support(order: Support, result: Result, turn: TurnRoutes) -> list[OrderLine]:
    """It ends on the move that it helps, or else beside the place that it is given to."""
    spot = turn.contents.drawing.spot
    end, short = spot(order.to or order.supported.place), UNIT_RADIUS + 8
    if order.to and (helped := turn.find_move(order.supported.province, order.target)):
        line, succeeds = turn.route(*helped), helped[1].ok
        reach = arrows.reach_of(line, ok=succeeds)
        end, short = along(line, max(reach - (24 if succeeds else 17), reach * 0.4)), 0
    line = turn.router.bowed(spot(order.unit.place), end)
    return [arrows.support(line, turn.color(order), ok=result.ok, short=short)]


@draw_order.register
def _convoy(order: Convoy, result: Result, turn: TurnRoutes) -> list[OrderLine]:
    """It ends on the army's arrow, or points to the army if that stayed ashore."""
    spot = turn.contents.drawing.spot
    start, carried = spot(order.unit.place), turn.find_move(order.army.province, order.to)
    line = turn.route(*carried) if carried else [spot(order.army.place), start]
    passing = stretch(line, UNIT_RADIUS, arrows.reach_of(line, ok=False) if carried else UNIT_RADIUS)
    return [arrows.convoy([start, min(passing, key=lambda point: math.dist(point, start))], ok=result.ok)]
