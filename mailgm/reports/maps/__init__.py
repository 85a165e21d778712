"""Maps of a position or of a turn's moves. They show all that they are given, so pass only what the reader may see."""

from collections.abc import Sequence

from mailgm.reports.maps.choose_drawing import drawing_of
from mailgm.reports.maps.colours import power_styles
from mailgm.reports.maps.contents import MapContents
from mailgm.reports.maps.ground import centre_layers, ground_layer, name_layers, ownership_layers, untinted_layers
from mailgm.reports.maps.legend import heading, legend
from mailgm.reports.maps.moves import arrow_layers, cross_layers, head_layers, order_lines
from mailgm.reports.maps.part_marks import part_mark_layers, part_mark_notes
from mailgm.reports.maps.picture import Picture, stacked
from mailgm.reports.maps.raster import png_of
from mailgm.reports.maps.units import unit_layers
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant

__all__ = ["draw_png", "draw_svg"]


def draw_svg(
    variant: Variant,
    position: Position,
    played: Adjudication | None = None,
    title: str = "",
    later: Sequence[Adjudication] = (),
) -> str:
    """The position, with the moves of `played` that led to it, and the retreats of any `later` phases of that turn."""
    return _picture(variant, position, played, title, later).svg()


def draw_png(
    variant: Variant,
    position: Position,
    played: Adjudication | None = None,
    title: str = "",
    later: Sequence[Adjudication] = (),
) -> bytes:
    return png_of(_picture(variant, position, played, title, later))


def _picture(
    variant: Variant, position: Position, played: Adjudication | None, title: str, later: Sequence[Adjudication]
) -> Picture:
    drawing = drawing_of(variant)
    contents = MapContents(variant, drawing, power_styles(variant, drawing), position, played, tuple(later))
    arrows = order_lines(contents)
    layers = (
        ground_layer(drawing),
        *ownership_layers(contents),
        *untinted_layers(drawing),
        *centre_layers(contents),
        *arrow_layers(arrows),
        *name_layers(drawing),
        *head_layers(arrows, contents),
        *unit_layers(contents),
        *cross_layers(arrows),
        *part_mark_layers(contents),
    )
    title = title or f"{variant.name}: {variant.calendar.title((played or position).phase)}"
    board = Picture(drawing.width, drawing.height, layers)
    return stacked(title, heading(title, drawing.width), board, legend(contents, part_mark_notes(contents)))
