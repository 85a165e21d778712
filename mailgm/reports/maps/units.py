"""Standing the units on the board: singly, in stacks, dislodged, and newly come or gone."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product

from mailgm.reports.maps import symbols
from mailgm.reports.maps.contents import MapContents
from mailgm.reports.maps.geometry import Box, Point, box_at, shifted
from mailgm.reports.maps.picture import Layer, placed, stamp
from mailgm.rules.position import Unit

_WIDTH = 2 * symbols.UNIT_RADIUS
_STACK_SCALE = 0.76
_STACK_STEP = 25


@dataclass(frozen=True)
class Counter:
    """Like units in one place, which are drawn as one. `caption` is empty where the shape says it all."""

    unit: Unit
    caption: str
    strong: bool


def counters(contents: MapContents, units: Iterable[Unit]) -> list[Counter]:
    alike: dict[Unit, list[Unit]] = defaultdict(list)
    for unit in units:
        alike[unit].append(unit)
    found = []
    for unit, group in alike.items():
        symbol = contents.variant.resolver.write_units(group)[0].partition(" ")[0]
        unmarked_coast = unit.coast if unit.coast not in contents.drawing.regions[unit.province].coasts else None
        passenger = (
            f"({contents.styles[unit.cargo.power].tag})" if unit.cargo and unit.cargo.power != unit.power else ""
        )
        caption = " ".join(filter(None, (symbol if len(symbol) > 1 else "", passenger, unmarked_coast)))
        found.append(Counter(unit, caption, unit.strength > 1 or len(group) > 1))
    return sorted(found, key=lambda each: (str(each.unit.place), each.unit.kind, each.unit.power, each.caption))


def dislodged_units(contents: MapContents) -> list[Unit]:
    return [each.unit for each in (contents.played or contents.position).dislodged]


def newcomers(contents: MapContents) -> list[Unit]:
    """The units that weren't there when the moves ended."""
    return _lacking(contents.position.units, contents.played.position.units) if contents.played else []


def departed(contents: MapContents) -> list[Unit]:
    return _lacking(contents.played.position.units, contents.position.units) if contents.played else []


def _lacking(units: Iterable[Unit], others: Iterable[Unit]) -> list[Unit]:
    lacking = [replace(unit, cargo=None) for unit in units]
    for other in others:
        if (bare := replace(other, cargo=None)) in lacking:
            lacking.remove(bare)
    return lacking


def unit_layers(contents: MapContents) -> Iterator[Layer]:
    stacks: dict[Point, list[Counter]] = defaultdict(list)
    for counter in counters(contents, contents.position.units):
        stacks[contents.drawing.spot(counter.unit.place)].append(counter)
    standing = {spot: box_at(spot, _WIDTH + _STACK_STEP * (len(stack) - 1), _WIDTH) for spot, stack in stacks.items()}
    contents.taken.extend(standing.values())
    for spot in dict.fromkeys(contents.drawing.spot(unit.place) for unit in newcomers(contents)):
        yield stamp(symbols.NEWCOMER, spot)
    for units, draw in ((dislodged_units(contents), symbols.dislodged), (departed(contents), symbols.removed)):
        for counter in counters(contents, units):
            unit, spot = counter.unit, contents.drawing.spot(counter.unit.place)
            if spot in stacks or draw is symbols.dislodged:
                spot = contents.room_beside(
                    unit.province, spot, (31 + 13 * len(stacks.get(spot, [])[1:]), 30), (30, 30)
                )
            yield stamp(draw(unit.kind, contents.styles[unit.power]), spot)
            yield from _caption(contents, counter, spot)
    for spot, stack in stacks.items():
        if len(stack) > 1:
            yield from _stack(contents, stack, spot, standing)
    for spot, stack in stacks.items():
        if len(stack) == 1:
            yield from _single(contents, stack[0], spot)


def _single(contents: MapContents, counter: Counter, spot: Point) -> Iterator[Layer]:
    yield stamp(symbols.piece(counter.unit.kind, contents.styles[counter.unit.power]), spot, 24, reusable=True)
    yield from _caption(contents, counter, spot)


def _caption(contents: MapContents, counter: Counter, spot: Point) -> Iterator[Layer]:
    if counter.caption:
        width = symbols.badge_width(counter.caption)
        at = contents.room_beside(counter.unit.province, spot, (11 + width / 2, 20), (width, symbols.BADGE_HEIGHT))
        yield stamp(symbols.badge(counter.caption, strong=counter.strong), at, width / 2 + 4)


def _stack(contents: MapContents, stack: list[Counter], spot: Point, standing: dict[Point, Box]) -> Iterator[Layer]:
    """A row of smaller pieces with their captions above or below, which steps aside for the units round it."""
    widths = [max(_STACK_STEP, symbols.badge_width(counter.caption)) for counter in stack]
    label = contents.drawing.regions[stack[0].unit.province].label
    others = [box for place, box in standing.items() if place != spot]

    def room(side: int, step: Point) -> Box:
        return box_at(shifted(spot, (step[0], step[1] + 5 * side)), sum(widths) + 4, 42)

    def crowding(choice: tuple[int, Point]) -> float:
        box = room(*choice)
        return (
            4 * sum(map(box.overlap, others)) + (box.overlap(label.box) if label else 0) + 25 * math.hypot(*choice[1])
        )

    side, step = min(product((1, -1), product((0, -14, 14), (0, -10, 10))), key=crowding)
    standing[spot] = room(side, step)
    contents.taken.append(standing[spot])
    spot = shifted(spot, step)
    for number, (counter, width) in enumerate(zip(stack, widths, strict=True)):
        at = shifted(spot, (sum(widths[:number]) + (width - sum(widths)) / 2, -2 * side))
        svg = placed(symbols.piece(counter.unit.kind, contents.styles[counter.unit.power]), (0, 0), _STACK_SCALE)
        if counter.caption:
            svg += placed(symbols.badge(counter.caption, strong=counter.strong), (0, 18 * side))
        yield stamp(svg, at, max(30, width))
