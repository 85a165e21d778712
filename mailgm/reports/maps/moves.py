"""Which line each order gets. A new order registers with `trace`, or with `likeness` if it needs no new line."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import singledispatch

from mailgm.parts.militarism.rules.orders import Fly
from mailgm.parts.militarism.rules.outcomes import Flew, InPart
from mailgm.reports.maps import arrows
from mailgm.reports.maps.arrows import Trace
from mailgm.reports.maps.drawn_as import likeness
from mailgm.reports.maps.geometry import Box, Point, along, box_round, stretch, touching
from mailgm.reports.maps.picture import Layer, layer, stamp
from mailgm.reports.maps.routes import Courses
from mailgm.reports.maps.scene import Scene
from mailgm.reports.maps.tokens import CROSS, UNIT_RADIUS
from mailgm.rules.adjudication import Result
from mailgm.rules.board import Place, spread
from mailgm.rules.orders import Convoy, Move, Order, Retreat, Support
from mailgm.rules.reasons import Illegal

_HIDDEN = 150
"""The square pixels of an arrow's head that a name may cover."""


def drawn_results(scene: Scene) -> list[Result]:
    """An illegal order gets no line: it may name a unit that isn't there."""
    phases = (scene.played, *scene.later) if scene.played else ()
    results = (each for phase in phases for each in phase.results if not isinstance(each.reason, Illegal))
    return [replace(result, order=likeness(result.order)) for result in results]


class Turn:
    """The orders of one map, which have to find each other's lines."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.courses, self.results = scene, Courses(scene), drawn_results(scene)
        self.moves = [(result.order, result) for result in self.results if isinstance(result.order, Move)]

    def color(self, order: Order) -> str:
        return self.scene.liveries[order.power].color

    def find_move(self, origin: str, to: str) -> tuple[Move, Result] | None:
        return next((each for each in self.moves if (each[0].unit.province, each[0].to.province) == (origin, to)), None)

    def course(self, move: Move, result: Result) -> list[Point]:
        seas = self._seas_crossed(move.unit.province, move.to.province, arrived=result.ok)
        return self.courses.move(move.unit.place, move.to, seas)

    def _seas_crossed(self, origin: str, to: str, *, arrived: bool) -> list[str]:
        """The shortest chain of the fleets that carried the army, or that were meant to if it never arrived."""
        board = self.scene.variant.board
        convoys = ((result.order, result.ok) for result in self.results if isinstance(result.order, Convoy))
        seas = {c.unit.province for c, ok in convoys if (c.army.province, c.to) == (origin, to) and (ok or not arrived)}
        steps = spread(seas & board[to].borders, lambda sea: seas & board[sea].borders)
        chain, left = [origin], math.inf
        while onward := [(steps[sea], sea) for sea in steps.keys() & board[chain[-1]].borders if steps[sea] < left]:
            left, sea = min(onward)
            chain.append(sea)
        return chain[1:]


def traces(scene: Scene) -> list[Trace]:
    """Moves come first, since supports and convoys end on them."""
    turn = Turn(scene)
    results = sorted(turn.results, key=lambda result: not isinstance(result.order, Move))
    return [each for result in results for each in trace(result.order, result, turn)]


def arrow_layers(drawn: Iterable[Trace]) -> Iterator[Layer]:
    return (layer(each.svg, box_round(each.points, 12)) for each in drawn)


def head_layers(drawn: Iterable[Trace], scene: Scene) -> Iterator[Layer]:
    """Names lie over the lines, but an arrow whose head was hidden would not say which way it goes."""
    names = [region.label.box for region in scene.drawing.regions.values() if region.label]
    for head in (each.head for each in drawn if each.head):
        box = Box(*head.box)
        if sum(box.overlap(name) for name in touching(names, box)) > _HIDDEN:
            yield head


def cross_layers(drawn: Iterable[Trace]) -> Iterator[Layer]:
    return (stamp(CROSS, each.cross, 11) for each in drawn if each.cross)


@singledispatch
def trace(order: Order, result: Result, turn: Turn) -> list[Trace]:
    return []


@trace.register
def _move(order: Move, result: Result, turn: Turn) -> list[Trace]:
    return [arrows.move(turn.course(order, result), turn.color(order), ok=result.ok)]


@trace.register
def _retreat(order: Retreat, result: Result, turn: Turn) -> list[Trace]:
    return [arrows.retreat(turn.courses.move(order.unit.place, order.to), turn.color(order), ok=result.ok)]


@trace.register
def _support(order: Support, result: Result, turn: Turn) -> list[Trace]:
    """It ends on the move that it helps, or else beside the place that it is given to."""
    spot = turn.scene.drawing.spot
    end, short = spot(order.to or order.supported.place), UNIT_RADIUS + 8
    if order.to and (helped := turn.find_move(order.supported.province, order.target)):
        line, succeeds = turn.course(*helped), helped[1].ok
        reach = arrows.reach_of(line, ok=succeeds)
        end, short = along(line, max(reach - (24 if succeeds else 17), reach * 0.4)), 0
    line = turn.courses.bowed(spot(order.unit.place), end)
    return [arrows.support(line, turn.color(order), ok=result.ok, short=short)]


@trace.register
def _convoy(order: Convoy, result: Result, turn: Turn) -> list[Trace]:
    """It ends on the army's arrow, or points to the army if that stayed ashore."""
    spot = turn.scene.drawing.spot
    start, carried = spot(order.unit.place), turn.find_move(order.army.province, order.to)
    line = turn.course(*carried) if carried else [spot(order.army.place), start]
    passing = stretch(line, UNIT_RADIUS, arrows.reach_of(line, ok=False) if carried else UNIT_RADIUS)
    return [arrows.convoy([start, min(passing, key=lambda point: math.dist(point, start))], ok=result.ok)]


@trace.register
def _flight(order: Fly, result: Result, turn: Turn) -> list[Trace]:
    """Out to the mission, and on to wherever the planes came down, if that wasn't their own base."""
    reason = result.reason.outcome if isinstance(result.reason, InPart) else result.reason
    landed = sorted(set(reason.landed) - {order.space, order.to}) if isinstance(reason, Flew) else []
    legs = [(order.space, order.to, result.ok)] if order.to and order.to != order.space else []
    legs += [(order.to or order.space, landing, True) for landing in landed]
    spot = turn.scene.drawing.spot
    lines = ((turn.courses.bowed(spot(Place(start)), spot(Place(end))), ok) for start, end, ok in legs)
    return [arrows.flight(line, turn.color(order), ok=ok) for line, ok in lines]
