"""Militarism on the map. A flight has a line of its own, and a stack's orders are drawn as the regular ones are."""

import math
from collections.abc import Sequence

from mailgm.parts.militarism.rules.orders import (
    Exchange,
    Fly,
    StackBuild,
    StackConvoy,
    StackMove,
    StackRemove,
    StackRetreat,
    StackSupport,
)
from mailgm.parts.militarism.rules.outcomes import Flew, InPart
from mailgm.reports.maps.arrows import OrderLine
from mailgm.reports.maps.drawn_as import UnitChanges, adjustment_of, drawn_as
from mailgm.reports.maps.geometry import Point, along, length_of, simplified, stretch
from mailgm.reports.maps.legend import key_entry
from mailgm.reports.maps.moves import TurnRoutes, draw_order
from mailgm.reports.maps.picture import INK, line_path
from mailgm.reports.maps.symbols import PLANE, UNIT_RADIUS
from mailgm.rules.adjudication import Result
from mailgm.rules.board import Place
from mailgm.rules.orders import Convoy, Move, Order, Retreat, Support


@drawn_as.register
def _as_move(order: StackMove | Exchange) -> Order:
    return Move(order.units[0], order.to)


@drawn_as.register
def _as_support(order: StackSupport) -> Order:
    return Support(order.units[0], order.aided.units[0], order.aided.to)


@drawn_as.register
def _as_convoy(order: StackConvoy) -> Order:
    return Convoy(order.units[0], order.aided.units[0], order.aided.target)


@drawn_as.register
def _as_retreat(order: StackRetreat) -> Order:
    return Retreat(order.units[0], order.to)


@adjustment_of.register
def _stack_built(order: StackBuild) -> UnitChanges:
    return UnitChanges(built=order.units)


@adjustment_of.register
def _stack_removed(order: StackRemove) -> UnitChanges:
    return UnitChanges(removed=order.units)


@draw_order.register
def _draw_flight(order: Fly, result: Result, turn: TurnRoutes) -> list[OrderLine]:
    """Draw a line out to the mission, and on to wherever the planes came down, if that wasn't their own base."""
    mission = order.to or order.space
    legs = []
    if mission != order.space:
        legs.append((order.space, mission, result.ok))
    for landing in sorted(_landings(result) - {order.space, mission}):
        legs.append((mission, landing, True))

    spot = turn.contents.drawing.spot
    lines = []
    for start, end, ok in legs:
        route = turn.router.bowed(spot(Place(start)), spot(Place(end)))
        lines.append(_flight_line(route, turn.color(order), ok=ok))
    return lines


@key_entry.register
def _flight_in_key(order: Fly, route: Sequence[Point], color: str) -> tuple[str, str]:
    return _flight_line(route, color, ok=True).svg, "Flight"


def _landings(result: Result) -> set[str]:
    reason = result.reason
    if isinstance(reason, InPart):
        reason = reason.outcome
    if isinstance(reason, Flew):
        return set(reason.landed)
    return set()


def _flight_line(route: Sequence[Point], color: str, *, ok: bool) -> OrderLine:
    """Draw a trail of dots behind a little plane."""
    line = stretch(route, 0, max(length_of(route) - UNIT_RADIUS - 14, 1))
    (last_x, last_y), (x, y) = line[-2:]
    bearing = math.degrees(math.atan2(y - last_y, x - last_x)) + 90
    path = f'<path d="{line_path(simplified(line))}" fill="none" stroke-dasharray=".1 7"'
    svg = (
        f'{path} stroke="{INK}" stroke-width="5"/>{path} stroke="{color}" stroke-width="3"/>'
        f'<path d="{PLANE}" transform="translate({x:.1f} {y:.1f}) rotate({bearing:.0f}) scale(.52)" '
        f'fill="{color}" stroke="{INK}" stroke-width="2"/>'
    )
    cross = None if ok else along(line, length_of(line) * 0.65)
    return OrderLine(svg, line, cross, ends=(route[0], route[-1]))
