"""The board with all that one map puts on it."""

from dataclasses import dataclass

from mailgm.reports.maps import ground, moves, names
from mailgm.reports.maps.arrows import OrderLine
from mailgm.reports.maps.contents import MapContents
from mailgm.reports.maps.drawing import Label
from mailgm.reports.maps.part_marks import part_mark_layers
from mailgm.reports.maps.picture import Layer
from mailgm.reports.maps.units import unit_layers


@dataclass(frozen=True)
class DrawnBoard:
    """Holds a drawn board, with its names apart, since a cropped map leaves out those that it would cut."""

    layers: tuple[Layer, ...]
    """All that lies under the names, from the bottom up."""
    labels: dict[str, Label]
    """Each province's name, where this map sets it."""
    lines: list[OrderLine]
    marks: list[Layer]
    """The layers that no name may touch: centres, units, tags, arrows' heads and crosses."""


def draw_board(contents: MapContents) -> DrawnBoard:
    """Draw the board. Each mark keeps clear of those that were given room before it, and the names of them all."""
    drawing = contents.drawing
    lines = moves.order_lines(contents)
    centres = list(ground.centre_layers(contents))
    over_lines = [*unit_layers(contents), *moves.cross_layers(lines), *part_mark_layers(contents)]
    layers = (
        ground.ground_layer(drawing),
        *ground.ownership_layers(contents),
        *ground.untinted_layers(drawing),
        *centres,
        *moves.line_layers(lines),
        *over_lines,
    )
    heads = [line.head for line in lines if line.head]
    marks = [*centres, *heads, *over_lines]
    return DrawnBoard(layers, names.place_names(drawing, marks, lines), lines, marks)
