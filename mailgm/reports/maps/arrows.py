"""The kinds of line on a moves map, from the points that they pass through."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from mailgm.reports.maps.geometry import Point, along, box_round, length_of, simplified, stretch, toward
from mailgm.reports.maps.picture import INK, Layer, area_path, layer, line_path
from mailgm.reports.maps.symbols import UNIT_RADIUS

_HEAD = 16
_CONVOY = "#0b5cad"


@dataclass(frozen=True)
class OrderLine:
    """An order as it is drawn. `cross` is where its failure is marked."""

    svg: str
    points: Sequence[Point]
    cross: Point | None = None
    head: Layer | None = None


def reach_of(route: Sequence[Point], *, ok: bool) -> float:
    """How far along its course an arrow goes. One that fails falls short, and ends in a cross."""
    length = length_of(route)
    return max(length - UNIT_RADIUS - (2 if ok else min(14, length / 8)), length / 2)


def move(route: Sequence[Point], color: str, *, ok: bool, dashes: str = "none") -> OrderLine:
    end, width = reach_of(route, ok=ok), 5 if ok else 3
    shaft, tip = stretch(route, 0, max(end - _HEAD + 1, 1) if ok else end), along(route, end)
    barbs = [tip, *(toward(tip, shaft[-1], _HEAD, side * _HEAD * 0.58) for side in (1, -1))]
    head = f'<path d="{area_path([barbs])}" fill="{color}" stroke="{INK}" stroke-width="1.3"/>' if ok else ""
    path = f'<path d="{line_path(simplified(shaft))}" fill="none" stroke-dasharray="{dashes}"'
    svg = (
        f'{path} stroke="{INK}" stroke-width="{width + 2}"/>{head}{path} stroke="{color}" stroke-width="{width}"/>'
        f'<circle cx="{route[0][0]:.1f}" cy="{route[0][1]:.1f}" r="5" fill="{color}" stroke="{INK}"/>'
    )
    return OrderLine(svg, [*shaft, tip], None if ok else tip, layer(head, box_round(barbs, 1)) if ok else None)


def retreat(route: Sequence[Point], color: str, *, ok: bool) -> OrderLine:
    return move(route, color, ok=ok, dashes="3 10")


def support(route: Sequence[Point], color: str, *, ok: bool, short: float = 0) -> OrderLine:
    """Dashes that end in a ring, `short` of the course's end."""
    line = stretch(route, 0, max(length_of(route) - short, 1))
    (x, y), path = line[-1], f'<path d="{line_path(simplified(line))}" fill="none"'
    svg = (
        f'{path} stroke="#fff" stroke-width="5" stroke-opacity=".7"/>'
        f'{path} stroke="{INK}" stroke-width="2.4" stroke-dasharray="4 5.5"/>'
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="5.5" fill="#fff" stroke="{INK}" stroke-width="2"/>'
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.8" fill="{color}"/>'
    )
    return OrderLine(svg, line, None if ok else along(line, length_of(line) * 0.58))


def convoy(route: Sequence[Point], *, ok: bool) -> OrderLine:
    line = stretch(route, 0, length_of(route), step=1.5)
    wave = [toward(start, end, 0, 3.2 * math.sin(n * 0.75)) for n, (start, end) in enumerate(pairwise(line))]
    path = f'<path d="{line_path([*wave, line[-1]])}" fill="none"'
    svg = f'{path} stroke="#fff" stroke-width="5" stroke-opacity=".7"/>{path} stroke="{_CONVOY}" stroke-width="2.5"/>'
    return OrderLine(svg, line, None if ok else along(line, length_of(line) * 0.7))
