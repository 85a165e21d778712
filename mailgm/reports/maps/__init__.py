"""Maps of a position or of a turn's moves. They show all that they are given, so pass only what the reader may see."""

from collections.abc import Sequence

from mailgm.reports.maps import ground, legend, names
from mailgm.reports.maps.board import draw_board
from mailgm.reports.maps.choose_drawing import drawing_of
from mailgm.reports.maps.colours import power_styles
from mailgm.reports.maps.contents import MapContents
from mailgm.reports.maps.own_orders import own_orders_panels
from mailgm.reports.maps.part_marks import part_mark_notes
from mailgm.reports.maps.picture import Picture, stacked
from mailgm.reports.maps.raster import png_of, png_of_panels
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant

__all__ = ["draw_orders_png", "draw_png", "draw_svg"]


def draw_svg(
    variant: Variant,
    position: Position,
    played: Adjudication | None = None,
    title: str = "",
    later: Sequence[Adjudication] = (),
) -> str:
    """Draw a position as SVG.

    The map also shows the moves of `played` that led to it, and the retreats of any `later` phases of that turn.
    """
    return _picture(variant, position, played, title, later).svg()


def draw_png(
    variant: Variant,
    position: Position,
    played: Adjudication | None = None,
    title: str = "",
    later: Sequence[Adjudication] = (),
) -> bytes:
    """Draw the same map as `draw_svg`, as a PNG that is small enough to mail."""
    return png_of(_picture(variant, position, played, title, later))


def draw_orders_png(variant: Variant, position: Position, power: str, orders: Sequence[Order], title: str) -> bytes:
    """Draw one power's orders, before they are played, on a map that is cropped to its units."""
    return png_of_panels(own_orders_panels(variant, position, power, orders, title))


def _picture(
    variant: Variant, position: Position, played: Adjudication | None, title: str, later: Sequence[Adjudication]
) -> Picture:
    drawing = drawing_of(variant)
    contents = MapContents(variant, drawing, power_styles(variant, drawing), position, played, tuple(later))
    board = draw_board(contents)
    layers = (
        *board.layers,
        *names.name_layers(drawing, board.labels),
        *ground.rule_layers(drawing.width, drawing.height),
    )
    if not title:
        phase = (played or position).phase
        title = f"{variant.name}: {variant.calendar.title(phase)}"
    return stacked(
        title,
        legend.heading(title, drawing.width),
        Picture(drawing.width, drawing.height, layers),
        legend.legend(contents, part_mark_notes(contents)),
    )
