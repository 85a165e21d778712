"""What stands above and below the board: the title, the powers, and a key to the marks that this map uses."""

import math
from collections.abc import Iterator, Sequence
from functools import singledispatch

from mailgm.reports.maps import arrows, symbols
from mailgm.reports.maps.colours import PowerStyle
from mailgm.reports.maps.contents import MapContents
from mailgm.reports.maps.geometry import Box, Point, shifted
from mailgm.reports.maps.ground import LAND
from mailgm.reports.maps.lettering import fitted, text, width_of
from mailgm.reports.maps.moves import drawn_results
from mailgm.reports.maps.picture import INK, PAPER, Layer, Picture, layer, placed
from mailgm.reports.maps.scenery import STROKES
from mailgm.reports.maps.units import counters, departed, dislodged_units, newcomers
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Convoy, Order, Retreat
from mailgm.rules.position import UnitKind

_MARGIN = 18
_HEADING = 58
_ROW = 42
_NAME_SIZE = 24
_KEY_SIZE = 20
_MARK_WIDTH = 50
_QUIET = "#5d564c"
_ANYONE = PowerStyle("", "#b9b4aa")
_LINKS = {"army": "Armies cross", "fleet": "Fleets cross", "both": "Both cross"}


@singledispatch
def key_entry(order: Order, route: Sequence[Point], color: str) -> tuple[str, str] | None:
    """Give the key a sample line and its meaning, for an order that a rule part draws in a way of its own."""
    return None


def heading(title: str, width: int) -> Picture:
    words, size = fitted(title, width - 2 * _MARGIN, 32, "bold")
    svg = text(words, (_MARGIN, _HEADING / 2), size, INK, "bold", "start")
    reach = min(width, 2 * _MARGIN + width_of(words, size, "bold") * 1.1)
    return Picture(width, _HEADING, (_paper(width, _HEADING), layer(svg, Box(0, 0, reach, _HEADING))))


def legend(contents: MapContents, notes: Sequence[tuple[str, str]]) -> Picture:
    width = contents.drawing.width
    powers, top = _powers(contents, width)
    key, bottom = _key([*_board_key(contents), *_moves_key(contents)], notes, width, top + 8)
    height = bottom + 8
    rule = f'<path d="M{_MARGIN} {top + 4.5}H{width - _MARGIN}" stroke="{_ANYONE.color}"/>'
    return Picture(width, height, (_paper(width, height), layer(rule, Box(0, top, width, top + 8)), *powers, *key))


def _paper(width: int, height: int) -> Layer:
    """It covers whatever spills off the board."""
    return layer(f'<rect width="{width}" height="{height}" fill="{PAPER}"/>', Box(0, 0, width, height), reusable=True)


def _powers(contents: MapContents, width: int) -> tuple[list[Layer], int]:
    """The powers in columns, and the height that they take."""
    position = contents.position
    powers = [power for power in contents.variant.powers.values() if power.played or position.survives(power.code)]
    longest = max((width_of(power.name, _NAME_SIZE, "bold") for power in powers), default=0)
    columns = max(1, (width - 2 * _MARGIN) // round(min(longest + 105, 380 if len(powers) < 13 else 230)))
    rows = math.ceil(len(powers) / columns)
    room = (width - 2 * _MARGIN) / math.ceil(len(powers) / rows) if powers else 0
    layers: list[Layer] = []
    for number, power in enumerate(powers):
        column, row = divmod(number, rows)
        at = _MARGIN + column * room, 10 + (row + 0.5) * _ROW
        layers += _power(power.name, contents.styles[power.code], len(position.centers_of(power.code)), room, at)
    return layers, 12 + rows * _ROW


def _power(name: str, style: PowerStyle, centres: int, room: float, at: Point) -> Iterator[Layer]:
    patch = "M0-17H48V17H0Z"
    svg = f'<path d="{patch}" fill="{LAND}" stroke="{_QUIET}" stroke-width="1.5"/>{style.wash(patch)}'
    yield layer(svg + placed(symbols.centre(style), (24, 0), 1.55), Box(-1, -20, 50, 20), at, reusable=True)
    words, size = fitted(name, room - 98, _NAME_SIZE, "bold")
    end = 56 + width_of(words, size, "bold")
    yield layer(text(words, (56, 0), size, INK, "bold", "start"), Box(50, -20, end + 7, 20), at)
    yield layer(text(str(centres), (0, 0), 22, _QUIET, anchor="start"), Box(0, -12, 40, 12), shifted(at, (end + 7, 0)))


def _key(
    entries: Sequence[tuple[str, str]], notes: Sequence[tuple[str, str]], width: int, top: int
) -> tuple[list[Layer], int]:
    """Marks and their meanings, run on like words. Returns where they end. A note may be a secret."""
    layers = []
    left: float = _MARGIN
    for number, (mark, meaning) in enumerate([*entries, *notes]):
        words, size = fitted(meaning, width - 2 * _MARGIN - _MARK_WIDTH - 8, _KEY_SIZE)
        length = _MARK_WIDTH + 4 + width_of(words, size)
        if left + length > width - _MARGIN:
            left, top = _MARGIN, top + _ROW
        svg = placed(mark, (_MARK_WIDTH / 2, 0)) + text(words, (_MARK_WIDTH + 4, 0), size, INK, anchor="start")
        layers.append(layer(svg, Box(-6, -24, length + 4, 24), (left, top + _ROW / 2), reusable=number < len(entries)))
        left += length + 16
    return layers, top + _ROW


def _board_key(contents: MapContents) -> Iterator[tuple[str, str]]:
    kinds = {unit_type.kind for unit_type in contents.variant.unit_types.values()}
    for kind in UnitKind:
        if kind in kinds:
            yield (
                placed(symbols.piece(kind, _ANYONE), (0, 0), 0.9),
                contents.variant.resolver.nouns.get(kind, kind).capitalize(),
            )
    yield placed(symbols.centre(_ANYONE), (8, 0), 1.3), "Centre (totals above)"
    if contents.variant.board.centers - contents.position.centers.keys():
        yield placed(symbols.centre(None), (8, 0), 1.3), "Unowned"
    if strong := [each.caption for each in counters(contents, contents.position.units) if each.strong]:
        yield symbols.badge(min(sorted(strong), key=len), strong=True), "Counts more than 1"
    named = {feature.kind: _LINKS.get(feature.kind, feature.name) for feature in contents.drawing.features}
    for style in ("line", *_LINKS):
        if named.get(style):
            yield f'<path d="M-20 0H20" {STROKES[style]}/>', named[style]


def _moves_key(contents: MapContents) -> Iterator[tuple[str, str]]:
    line: list[Point] = [(-20, 0), (18, 0)]
    arrow: list[Point] = [(-20, 0), (42, 0)]
    ordered = {type(result.order) for result in drawn_results(contents)}
    if contents.played and contents.played.phase.kind is PhaseKind.MOVES:
        yield arrows.move(arrow, _ANYONE.color, ok=True).svg, "Move"
        yield arrows.support(line, _ANYONE.color, ok=True).svg, "Support"
        if Convoy in ordered:
            yield arrows.convoy(line, ok=True).svg, "Convoy"
        entries = (key_entry(result.order, arrow, _ANYONE.color) for result in drawn_results(contents))
        yield from sorted({entry for entry in entries if entry})
    if contents.played:
        yield placed(symbols.CROSS, (8, 0)), "Failed"
    if dislodged_units(contents):
        yield placed(symbols.dislodged(UnitKind.ARMY, _ANYONE), (0, 0), 0.9), "Dislodged"
    if Retreat in ordered:
        yield arrows.retreat(arrow, _ANYONE.color, ok=True).svg, "Retreat"
    if newcomers(contents):
        yield placed(symbols.NEWCOMER, (0, 0), 0.75), "Retreated or built"
    if departed(contents):
        yield symbols.removed(UnitKind.ARMY, _ANYONE), "Removed"
