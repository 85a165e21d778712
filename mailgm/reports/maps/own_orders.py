"""The map on a receipt: one power's orders, on the parts of the board where its units are.

A phone shows a picture about 390 pixels wide, so each part is narrow enough for its names to be read there. Units that
lie too far apart for one part get several, one below another.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mailgm.reports.maps import ground, legend, names
from mailgm.reports.maps.board import DrawnBoard, draw_board
from mailgm.reports.maps.choose_drawing import drawing_of
from mailgm.reports.maps.colours import power_styles
from mailgm.reports.maps.contents import MapContents
from mailgm.reports.maps.drawing import NAME_SIZE, Drawing
from mailgm.reports.maps.drawn_as import adjustment_of
from mailgm.reports.maps.geometry import Box, box_at, box_round, joined
from mailgm.reports.maps.picture import Picture, cropped
from mailgm.rules import play
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.reasons import Done
from mailgm.rules.variant import Variant

PHONE_WIDTH = 390
LEAST_READABLE_SIZE = 10.5
"""The height, in a phone's pixels, of the smallest name."""
_LEAST_HEIGHT = 240
_MARGIN = 12
_SURROUNDINGS = 45
"""How much more of the board is shown round the units, where there is room."""
_UNIT_ROOM = 50


def own_orders_panels(
    variant: Variant, position: Position, power: str, orders: Sequence[Order], title: str
) -> list[Picture]:
    """Draw the heading, and then each part of the board. An order that can't work has no line."""
    drawing = drawing_of(variant)
    intended = _as_intended(variant, position, orders)
    contents = MapContents(variant, drawing, power_styles(variant, drawing), intended.position, intended, ())
    board = draw_board(contents)

    sizes = [label.size for label in board.labels.values()]
    widest = min(int(min([NAME_SIZE, *sizes]) * PHONE_WIDTH / LEAST_READABLE_SIZE), drawing.width)
    provinces = _own_provinces(position, intended.position, power)
    groups = _grouped(_must_be_shown(drawing, board, provinces, widest - 2 * _MARGIN), widest - 2 * _MARGIN)
    if not groups:
        groups = [box_at((drawing.width / 2, drawing.height / 2), 1, 1)]
    needed = max(group.right - group.left for group in groups) + 2 * _SURROUNDINGS
    width = min(max(round(needed), PHONE_WIDTH), widest)
    parts = [_part(drawing, board, _window(drawing, group, width)) for group in groups]
    return [legend.small_heading(title, width), *parts]


def _as_intended(variant: Variant, position: Position, orders: Sequence[Order]) -> Adjudication:
    """Make up a phase in which each order that can work is drawn as a success, but only builds and removals happen."""
    possible = [order for order in orders if play.check(variant, position, order) is None]
    units = Counter(position.units)
    for order in possible:
        built, removed = adjustment_of(order)
        units.update(built)
        units.subtract(removed)
    after = replace(position, units=tuple(units.elements()))
    results = tuple(Result(order, Done()) for order in possible)
    return Adjudication(position.phase, after, results, position.dislodged)


def _own_provinces(before: Position, after: Position, power: str) -> list[str]:
    """List where the power's units are. In a phase of retreats, only those that must retreat matter."""
    units = [each.unit for each in before.dislodged if each.unit.power == power]
    if not units:
        units = [*before.units_of(power), *after.units_of(power)]
    return sorted({unit.province for unit in units})


def _must_be_shown(drawing: Drawing, board: DrawnBoard, provinces: Iterable[str], widest: int) -> Iterator[Box]:
    """Yield a box for each unit, and for each line with the provinces at its ends. None is wider than `widest`."""
    spots = {}
    for code, region in drawing.regions.items():
        for spot in (region.unit, *region.coasts.values()):
            spots[spot] = code

    def room(code: str) -> Box:
        region = drawing.regions[code]
        boxes = [box_at(spot, _UNIT_ROOM, _UNIT_ROOM) for spot in (region.unit, *region.coasts.values())]
        if code in board.labels:
            boxes += board.labels[code].pieces
        return joined(boxes)

    for line in board.lines:
        ends = [room(spots[end]) for end in line.ends if end in spots]
        whole = joined([box_round(line.points, 8), *ends])
        if whole.right - whole.left <= widest:
            yield whole
        else:
            yield from ends
    for code in provinces:
        yield room(code)


def _grouped(boxes: Iterable[Box], widest: int) -> list[Box]:
    """Join boxes into as few groups as fit the width, working from the left. The groups come back from the top down."""
    groups: list[Box] = []
    for box in sorted(boxes):
        if any(group.holds(box) for group in groups):
            continue
        for place, group in enumerate(groups):
            both = joined([group, box])
            if both.right - both.left <= widest:
                groups[place] = both
                break
        else:
            groups.append(box)
    return sorted(groups, key=lambda group: group.top)


def _window(drawing: Drawing, group: Box, width: int) -> Box:
    """Centre a window on a group, as nearly as the board's edges allow."""
    height = min(max(round(group.bottom - group.top) + 2 * _SURROUNDINGS, _LEAST_HEIGHT), drawing.height)
    left = round((group.left + group.right - width) / 2)
    top = round((group.top + group.bottom - height) / 2)
    left = max(min(left, drawing.width - width), 0)
    top = max(min(top, drawing.height - height), 0)
    return Box(left, top, left + width, top + height)


def _part(drawing: Drawing, board: DrawnBoard, window: Box) -> Picture:
    """Cut out a part of the board. A name that the edge would cut is left out."""
    whole_names = {code: label for code, label in board.labels.items() if window.holds(joined(label.pieces))}
    layers = (*board.layers, *names.name_layers(drawing, whole_names))
    part = cropped(Picture(drawing.width, drawing.height, layers), window)
    return replace(part, layers=(*part.layers, *ground.rule_layers(part.width, part.height)))
