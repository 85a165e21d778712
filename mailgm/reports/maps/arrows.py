"""The kinds of line on a moves map. Each is drawn along a route, which is the points that it passes through."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from mailgm.reports.maps.geometry import Point, along, box_round, length_of, simplified, stretch, toward
from mailgm.reports.maps.picture import INK, Layer, area_path, layer, line_path
from mailgm.reports.maps.symbols import UNIT_RADIUS

_HEAD_LENGTH = 16
_CONVOY_BLUE = "#0b5cad"
_HALO = 'stroke="#fff" stroke-width="5" stroke-opacity=".7"'


@dataclass(frozen=True)
class OrderLine:
    """Holds an order as it is drawn."""

    svg: str
    points: Sequence[Point]
    cross: Point | None = None
    """Where its failure is marked."""
    head: Layer | None = None
    """An arrow's head by itself, which names keep well clear of."""
    ends: tuple[Point, ...] = ()
    """The spots at which its route begins and ends, though the line may stop short."""


def arrow_length(route: Sequence[Point], *, ok: bool) -> float:
    """Work out how far along its route an arrow goes. It stops at the unit's edge, or sooner if the move fails."""
    length = length_of(route)
    gap = 2 if ok else min(14, length / 8)
    return max(length - UNIT_RADIUS - gap, length / 2)


def move(route: Sequence[Point], color: str, *, ok: bool, dashes: str = "none") -> OrderLine:
    """Draw an arrow. One that fails is thinner, and ends in a cross in place of a head."""
    length = arrow_length(route, ok=ok)
    tip = along(route, length)
    if not ok:
        shaft = stretch(route, 0, length)
        svg = _arrow_svg(route[0], shaft, color, dashes, width=3, head="")
        return OrderLine(svg, [*shaft, tip], cross=tip, ends=(route[0], route[-1]))

    shaft = stretch(route, 0, max(length - _HEAD_LENGTH + 1, 1))
    half_width = _HEAD_LENGTH * 0.58
    corners = [tip, toward(tip, shaft[-1], _HEAD_LENGTH, half_width), toward(tip, shaft[-1], _HEAD_LENGTH, -half_width)]
    head = f'<path d="{area_path([corners])}" fill="{color}" stroke="{INK}" stroke-width="1.3"/>'
    svg = _arrow_svg(route[0], shaft, color, dashes, width=5, head=head)
    return OrderLine(svg, [*shaft, tip], head=layer(head, box_round(corners, 1)), ends=(route[0], route[-1]))


def retreat(route: Sequence[Point], color: str, *, ok: bool) -> OrderLine:
    """Draw a dotted arrow."""
    return move(route, color, ok=ok, dashes="3 10")


def support(route: Sequence[Point], color: str, *, ok: bool, short_by: float = 0) -> OrderLine:
    """Draw dashes that end in a small circle, `short_by` pixels before the route's end."""
    line = stretch(route, 0, max(length_of(route) - short_by, 1))
    x, y = line[-1]
    path = f'<path d="{line_path(simplified(line))}" fill="none"'
    svg = (
        f"{path} {_HALO}/>"
        f'{path} stroke="{INK}" stroke-width="2.4" stroke-dasharray="4 5.5"/>'
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="5.5" fill="#fff" stroke="{INK}" stroke-width="2"/>'
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.8" fill="{color}"/>'
    )
    cross = None if ok else along(line, length_of(line) * 0.58)
    return OrderLine(svg, line, cross, ends=(route[0], route[-1]))


def convoy(route: Sequence[Point], *, ok: bool) -> OrderLine:
    """Draw a blue wave."""
    line = stretch(route, 0, length_of(route), step=1.5)
    wave = []
    for number, (start, end) in enumerate(pairwise(line)):
        wave.append(toward(start, end, ahead=0, aside=3.2 * math.sin(number * 0.75)))
    wave.append(line[-1])
    path = f'<path d="{line_path(wave)}" fill="none"'
    svg = f'{path} {_HALO}/>{path} stroke="{_CONVOY_BLUE}" stroke-width="2.5"/>'
    if ok:
        return OrderLine(svg, line)
    return OrderLine(svg, line, cross=along(line, length_of(line) * 0.7))


def _arrow_svg(start: Point, shaft: Sequence[Point], color: str, dashes: str, width: int, head: str) -> str:
    """Lay the head between the shaft's dark edge and its colour, so that the two join without a seam."""
    x, y = start
    path = f'<path d="{line_path(simplified(shaft))}" fill="none" stroke-dasharray="{dashes}"'
    edge = f'{path} stroke="{INK}" stroke-width="{width + 2}"/>'
    filling = f'{path} stroke="{color}" stroke-width="{width}"/>'
    dot = f'<circle cx="{x:.1f}" cy="{y:.1f}" r="5" fill="{color}" stroke="{INK}"/>'
    return edge + head + filling + dot
