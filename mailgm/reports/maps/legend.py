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
from mailgm.reports.maps.units import arrived_units, built_units, departed_units, dislodged_units, group_units
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Convoy, Order, Retreat
from mailgm.rules.position import UnitKind

KeyEntry = tuple[str, str]
"""A symbol's SVG, and its meaning."""

_MARGIN = 18
_HEADING_HEIGHT = 58
_ROW_HEIGHT = 42
_POWER_NAME_SIZE = 24
_KEY_TEXT_SIZE = 20
_SYMBOL_WIDTH = 50
_GREY = "#5d564c"
_SAMPLE_STYLE = PowerStyle("", "#b9b4aa")
_SAMPLE_LINE: list[Point] = [(-20, 0), (18, 0)]
_SAMPLE_ARROW: list[Point] = [(-20, 0), (42, 0)]
"""It is longer than the line, because an arrow stops short of its route's end."""
_DIAGRAM_LINES = {"army": "Armies cross", "fleet": "Fleets cross", "both": "Both cross"}


@singledispatch
def key_entry(order: Order, route: Sequence[Point], color: str) -> KeyEntry | None:
    """Give the key a sample line and its meaning, for an order that a rule part draws in a way of its own."""
    return None


def heading(title: str, width: int) -> Picture:
    """Draw the panel above the board."""
    return _heading(title, width, _HEADING_HEIGHT, 32)


def small_heading(title: str, width: int) -> Picture:
    """Draw the panel above a part of the board."""
    return _heading(title, width, 36, 19)


def _heading(title: str, width: int, height: int, largest_size: float) -> Picture:
    words, size = fitted(title, width - 2 * _MARGIN, largest_size, "bold")
    svg = text(words, (_MARGIN, height / 2), size, INK, "bold", "start")
    right = min(width, 2 * _MARGIN + width_of(words, size, "bold") * 1.1)
    return Picture(width, height, (_paper(width, height), layer(svg, Box(0, 0, right, height))))


def legend(contents: MapContents, notes: Sequence[KeyEntry]) -> Picture:
    """Draw the panel below the board: the powers with their centres, and then the key, which ends with `notes`."""
    width = contents.drawing.width
    powers, powers_bottom = _power_layers(contents, width)
    key_top = powers_bottom + 8
    rule_svg = f'<path d="M{_MARGIN} {powers_bottom + 4.5}H{width - _MARGIN}" stroke="{_SAMPLE_STYLE.color}"/>'
    rule = layer(rule_svg, Box(0, powers_bottom, width, key_top))
    entries = [*_board_entries(contents), *_move_entries(contents)]
    key, key_bottom = _key_layers(entries, notes, width, key_top)
    height = key_bottom + 8
    return Picture(width, height, (_paper(width, height), rule, *powers, *key))


def _paper(width: int, height: int) -> Layer:
    """Draw a panel's background, which covers whatever spills off the board."""
    return layer(f'<rect width="{width}" height="{height}" fill="{PAPER}"/>', Box(0, 0, width, height), reusable=True)


def _power_layers(contents: MapContents, width: int) -> tuple[list[Layer], int]:
    """Set the powers in columns. Returns the layers, and the height that they take."""
    position = contents.position
    powers = [power for power in contents.variant.powers.values() if power.played or position.survives(power.code)]
    if not powers:
        return [], 12
    room = width - 2 * _MARGIN
    longest_name = max(width_of(power.name, _POWER_NAME_SIZE, "bold") for power in powers)
    widest_column = 380 if len(powers) < 13 else 230
    most_columns = max(1, room // round(min(longest_name + 105, widest_column)))
    rows = math.ceil(len(powers) / most_columns)
    column_width = room / math.ceil(len(powers) / rows)

    layers: list[Layer] = []
    for number, power in enumerate(powers):
        column, row = divmod(number, rows)
        at = _MARGIN + column * column_width, 10 + (row + 0.5) * _ROW_HEIGHT
        centres = len(position.centers_of(power.code))
        layers += _one_power(power.name, contents.styles[power.code], centres, column_width, at)
    return layers, 12 + rows * _ROW_HEIGHT


def _one_power(name: str, style: PowerStyle, centres: int, column_width: float, at: Point) -> Iterator[Layer]:
    """Draw a patch of the power's colour, its name, and its count of centres."""
    outline = "M0-17H48V17H0Z"
    patch = f'<path d="{outline}" fill="{LAND}" stroke="{_GREY}" stroke-width="1.5"/>{style.tint(outline)}'
    centre = placed(symbols.centre(style), (24, 0), 1.55)
    yield layer(patch + centre, Box(-1, -20, 50, 20), at, reusable=True)

    words, size = fitted(name, column_width - 98, _POWER_NAME_SIZE, "bold")
    name_end = 56 + width_of(words, size, "bold") + 7
    yield layer(text(words, (56, 0), size, INK, "bold", "start"), Box(50, -20, name_end, 20), at)

    count = text(str(centres), (0, 0), 22, _GREY, anchor="start")
    yield layer(count, Box(0, -12, 40, 12), shifted(at, (name_end, 0)))


def _key_layers(
    entries: Sequence[KeyEntry], notes: Sequence[KeyEntry], width: int, top: int
) -> tuple[list[Layer], int]:
    """Set the entries and then the notes, run on like words. Returns the layers, and where they end."""
    layers = []
    left: float = _MARGIN
    for number, (symbol, meaning) in enumerate([*entries, *notes]):
        words, size = fitted(meaning, width - 2 * _MARGIN - _SYMBOL_WIDTH - 8, _KEY_TEXT_SIZE)
        length = _SYMBOL_WIDTH + 4 + width_of(words, size)
        if left + length > width - _MARGIN:
            left = _MARGIN
            top += _ROW_HEIGHT
        svg = placed(symbol, (_SYMBOL_WIDTH / 2, 0)) + text(words, (_SYMBOL_WIDTH + 4, 0), size, INK, anchor="start")
        # A note may tell a secret, such as where the Ring is, so it must stay out of the cache on disk.
        is_note = number >= len(entries)
        at = left, top + _ROW_HEIGHT / 2
        layers.append(layer(svg, Box(-6, -24, length + 4, 24), at, reusable=not is_note))
        left += length + 16
    return layers, top + _ROW_HEIGHT


def _board_entries(contents: MapContents) -> Iterator[KeyEntry]:
    variant, position = contents.variant, contents.position
    kinds = {unit_type.kind for unit_type in variant.unit_types.values()}
    for kind in UnitKind:
        if kind in kinds:
            noun = variant.resolver.nouns.get(kind, kind)
            yield placed(symbols.unit(kind, _SAMPLE_STYLE), (0, 0), 0.9), noun.capitalize()

    yield placed(symbols.centre(_SAMPLE_STYLE), (8, 0), 1.3), "Centre (totals above)"
    if variant.board.centers - position.centers.keys():
        yield placed(symbols.centre(None), (8, 0), 1.3), "Unowned"

    strong_captions = sorted(group.caption for group in group_units(contents, position.units) if group.strong)
    if strong_captions:
        yield symbols.badge(min(strong_captions, key=len), strong=True), "Counts more than 1"

    loaded = [group for group in group_units(contents, position.units) if group.unit.cargo and not group.strong]
    if loaded:
        yield symbols.badge(min(group.caption for group in loaded), strong=False), "Army aboard"

    meanings = {feature.kind: _DIAGRAM_LINES.get(feature.kind, feature.name) for feature in contents.drawing.features}
    if "crossing" in meanings:
        meanings["crossing"] = "Crossing"
    for line_kind in ("line", "crossing", *_DIAGRAM_LINES):
        if meanings.get(line_kind):
            yield f'<path d="M-20 0H20" {STROKES[line_kind]}/>', meanings[line_kind]


def _move_entries(contents: MapContents) -> Iterator[KeyEntry]:
    color = _SAMPLE_STYLE.color
    orders = [result.order for result in drawn_results(contents)]
    order_types = {type(order) for order in orders}
    if contents.played and contents.played.phase.kind is PhaseKind.MOVES:
        yield arrows.move(_SAMPLE_ARROW, color, ok=True).svg, "Move"
        yield arrows.support(_SAMPLE_LINE, color, ok=True).svg, "Support"
        if Convoy in order_types:
            yield arrows.convoy(_SAMPLE_LINE, ok=True).svg, "Convoy"
        from_parts = {key_entry(order, _SAMPLE_ARROW, color) for order in orders}
        yield from sorted(entry for entry in from_parts if entry)
    if contents.played and contents.played.phase.kind is not PhaseKind.ADJUSTMENTS:
        yield placed(symbols.CROSS, (8, 0)), "Failed"
    if dislodged_units(contents):
        yield placed(symbols.dislodged(UnitKind.ARMY, _SAMPLE_STYLE), (0, 0), 0.9), "Dislodged"
    if Retreat in order_types:
        yield arrows.retreat(_SAMPLE_ARROW, color, ok=True).svg, "Retreat"
    if arrived_units(contents):
        yield placed(symbols.ARRIVED, (0, 0), 0.75), "Retreated"
    if built_units(contents):
        yield placed(symbols.BUILT + placed(symbols.PLUS, symbols.PLUS_OFFSET), (0, 0), 0.75), "Built"
    if departed_units(contents):
        yield symbols.removed(UnitKind.ARMY, _SAMPLE_STYLE), "Removed"
