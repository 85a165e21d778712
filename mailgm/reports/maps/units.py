"""Standing the units on the board: singly, in stacks, dislodged, and newly come or gone."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product

from mailgm.reports.maps import symbols
from mailgm.reports.maps.contents import MapContents
from mailgm.reports.maps.drawn_as import UnitChanges, adjustment_of
from mailgm.reports.maps.geometry import Box, Point, box_at, shifted
from mailgm.reports.maps.picture import Layer, placed, stamp
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.position import Unit

_UNIT_WIDTH = 2 * symbols.UNIT_RADIUS
_STACK_SCALE = 0.76
_STACK_STEP = 25
_STACK_SHIFTS = list(product((0, -14, 14), (0, -10, 10)))
"""How a stack may step aside from its spot."""
_BELOW = 1
_ABOVE = -1


@dataclass(frozen=True)
class UnitGroup:
    """Holds like units in one place, which are drawn as one."""

    unit: Unit
    caption: str
    """Empty where the shape says it all."""
    strong: bool
    """The group counts for more than one."""


def group_units(contents: MapContents, units: Iterable[Unit]) -> list[UnitGroup]:
    """Gather like units into groups, in the order in which they are drawn."""
    groups = []
    for unit, count in Counter(units).items():
        strong = unit.strength > 1 or (count > 1 and not contents.variant.shares_provinces)
        groups.append(UnitGroup(unit, _caption(contents, unit, count), strong))
    return sorted(groups, key=lambda group: (str(group.unit.place), group.unit.kind, group.unit.power, group.caption))


def dislodged_units(contents: MapContents) -> list[Unit]:
    """List the units that the drawn moves dislodged, or those waiting to retreat if no moves are drawn."""
    return [each.unit for each in (contents.played or contents.position).dislodged]


def built_units(contents: MapContents) -> list[Unit]:
    """List the units that the drawn phases built."""
    built: list[Unit] = []
    for played in contents.phases:
        built += _changes(played).built
    # An order may have succeeded only in part, so the position has the last word.
    return _without(built, _without(built, contents.position.units))


def arrived_units(contents: MapContents) -> list[Unit]:
    """List the units that have come since the drawn moves ended, other than by being built."""
    if not contents.played:
        return []
    return _without(contents.position.units, [*contents.played.position.units, *built_units(contents)])


def departed_units(contents: MapContents) -> list[Unit]:
    """List the units that the first of the drawn phases removed, and those that have gone since."""
    if not contents.played:
        return []
    gone_since = _without(contents.played.position.units, contents.position.units)
    return [*_changes(contents.played).removed, *gone_since]


def unit_layers(contents: MapContents) -> Iterator[Layer]:
    """Draw all the units, with those that stand on the board uppermost."""
    drawing = contents.drawing
    stacks: dict[Point, list[UnitGroup]] = defaultdict(list)
    for group in group_units(contents, contents.position.units):
        stacks[drawing.spot(group.unit.place)].append(group)
    stack_boxes = {}
    for spot, stack in stacks.items():
        stack_boxes[spot] = box_at(spot, _UNIT_WIDTH + _STACK_STEP * (len(stack) - 1), _UNIT_WIDTH)
    contents.taken.extend(stack_boxes.values())

    for spot in dict.fromkeys(drawing.spot(unit.place) for unit in arrived_units(contents)):
        yield stamp(symbols.ARRIVED, spot)
    built_spots = dict.fromkeys(drawing.spot(unit.place) for unit in built_units(contents))
    for spot in built_spots:
        yield stamp(symbols.BUILT, spot)
    yield from _dislodged_layers(contents, stacks)
    yield from _departed_layers(contents, stacks)
    for spot, stack in stacks.items():
        if len(stack) > 1:
            yield from _stack_layers(contents, stack, spot, stack_boxes)
    for spot, stack in stacks.items():
        if len(stack) == 1:
            yield stamp(_symbol(contents, stack[0].unit), spot, 24, reusable=True)
            yield from _caption_layers(contents, stack[0], spot)
    for spot in built_spots:
        yield stamp(symbols.PLUS, shifted(spot, symbols.PLUS_OFFSET), 10)


def _changes(played: Adjudication) -> UnitChanges:
    built: list[Unit] = []
    removed: list[Unit] = []
    for result in played.results:
        if result.ok:
            changes = adjustment_of(result.order)
            built += changes.built
            removed += changes.removed
    return UnitChanges(tuple(built), tuple(removed))


def _caption(contents: MapContents, unit: Unit, count: int) -> str:
    """Say what the unit's shape and spot don't: its number or type, a foreign passenger, and its coast."""
    words = []
    entries = contents.variant.resolver.write_units([unit] * count)
    unit_type = entries[0].partition(" ")[0]
    if len(entries) > 1:
        unit_type = f"{count}{unit_type}"
    if len(unit_type) > 1:
        words.append(unit_type)
    if unit.cargo and unit.cargo.power != unit.power:
        words.append(f"({contents.styles[unit.cargo.power].tag})")
    if unit.coast and unit.coast not in contents.drawing.regions[unit.province].coasts:
        words.append(unit.coast)
    return " ".join(words)


def _without(units: Iterable[Unit], others: Iterable[Unit]) -> list[Unit]:
    """Take the others away from the units, one for one. A fleet is the same unit whatever it carries."""
    left = [replace(unit, cargo=None) for unit in units]
    for other in others:
        unloaded = replace(other, cargo=None)
        if unloaded in left:
            left.remove(unloaded)
    return left


def _symbol(contents: MapContents, unit: Unit) -> str:
    return symbols.unit(unit.kind, contents.styles[unit.power])


def _dislodged_layers(contents: MapContents, stacks: dict[Point, list[UnitGroup]]) -> Iterator[Layer]:
    for group in group_units(contents, dislodged_units(contents)):
        unit = group.unit
        at = _take_room_beside_stack(contents, unit, stacks)
        yield stamp(symbols.dislodged(unit.kind, contents.styles[unit.power]), at)
        yield from _caption_layers(contents, group, at)


def _departed_layers(contents: MapContents, stacks: dict[Point, list[UnitGroup]]) -> Iterator[Layer]:
    for group in group_units(contents, departed_units(contents)):
        unit = group.unit
        at = contents.drawing.spot(unit.place)
        if at in stacks:
            at = _take_room_beside_stack(contents, unit, stacks)
        yield stamp(symbols.removed(unit.kind, contents.styles[unit.power]), at)
        yield from _caption_layers(contents, group, at)


def _take_room_beside_stack(contents: MapContents, unit: Unit, stacks: dict[Point, list[UnitGroup]]) -> Point:
    spot = contents.drawing.spot(unit.place)
    extra_groups = len(stacks.get(spot, [])[1:])
    return contents.take_room_beside(unit.province, spot, radii=(31 + 13 * extra_groups, 30), size=(30, 30))


def _caption_layers(contents: MapContents, group: UnitGroup, spot: Point) -> Iterator[Layer]:
    if not group.caption:
        return
    width = symbols.badge_width(group.caption)
    size = width, symbols.BADGE_HEIGHT
    at = contents.take_room_beside(group.unit.province, spot, radii=(11 + width / 2, 20), size=size)
    yield stamp(symbols.badge(group.caption, strong=group.strong), at, width / 2 + 4)


def _stack_layers(
    contents: MapContents, stack: list[UnitGroup], spot: Point, stack_boxes: dict[Point, Box]
) -> Iterator[Layer]:
    """Draw a row of smaller units, with their captions above or below. It steps aside for the units round it."""
    widths = [max(_STACK_STEP, symbols.badge_width(group.caption)) for group in stack]
    label = contents.drawing.regions[stack[0].unit.province].label
    neighbours = [box for other_spot, box in stack_boxes.items() if other_spot != spot]

    def room(caption_side: int, shift: Point) -> Box:
        middle = shifted(spot, (shift[0], shift[1] + 5 * caption_side))
        return box_at(middle, sum(widths) + 4, 42)

    def cost(choice: tuple[int, Point]) -> float:
        caption_side, shift = choice
        box = room(caption_side, shift)
        over_units = sum(box.overlap(neighbour) for neighbour in neighbours)
        over_name = box.overlap(label.box) if label else 0
        return 4 * over_units + over_name + 25 * math.hypot(*shift)

    caption_side, shift = min(product((_BELOW, _ABOVE), _STACK_SHIFTS), key=cost)
    stack_boxes[spot] = room(caption_side, shift)
    contents.taken.append(stack_boxes[spot])

    middle = shifted(spot, shift)
    for number, (group, width) in enumerate(zip(stack, widths, strict=True)):
        across = sum(widths[:number]) + (width - sum(widths)) / 2
        svg = placed(_symbol(contents, group.unit), (0, 0), _STACK_SCALE)
        if group.caption:
            svg += placed(symbols.badge(group.caption, strong=group.strong), (0, 18 * caption_side))
        yield stamp(svg, shifted(middle, (across, -2 * caption_side)), max(30, width))
