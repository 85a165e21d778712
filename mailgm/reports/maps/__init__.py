"""Maps of a position or of a turn's moves. They show all that they are given, so pass only what the reader may see."""

from collections.abc import Sequence

from mailgm.reports.maps import ground, legend, moves
from mailgm.reports.maps.choose_drawing import drawing_of
from mailgm.reports.maps.colours import power_styles
from mailgm.reports.maps.contents import MapContents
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


def _picture(
    variant: Variant, position: Position, played: Adjudication | None, title: str, later: Sequence[Adjudication]
) -> Picture:
    drawing = drawing_of(variant)
    contents = MapContents(variant, drawing, power_styles(variant, drawing), position, played, tuple(later))
    lines = moves.order_lines(contents)
    # The layers are listed from the bottom up. Each mark keeps clear of those that were given room before it.
    layers = (
        ground.ground_layer(drawing),
        *ground.ownership_layers(contents),
        *ground.untinted_layers(drawing),
        *ground.centre_layers(contents),
        *moves.line_layers(lines),
        *ground.name_layers(drawing),
        *moves.head_layers(lines, contents),
        *unit_layers(contents),
        *moves.cross_layers(lines),
        *part_mark_layers(contents),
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
