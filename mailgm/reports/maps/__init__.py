"""Maps of a position or of a turn's moves. They show all that they are given, so pass only what the reader may see."""

from collections.abc import Sequence

from mailgm.reports.maps.atlas import drawing_of
from mailgm.reports.maps.colours import liveries_of
from mailgm.reports.maps.facts import fact_layers, fact_notes
from mailgm.reports.maps.ground import centre_layers, ground_layer, name_layers, ownership_layers, untinted_layers
from mailgm.reports.maps.legend import heading, legend
from mailgm.reports.maps.moves import arrow_layers, cross_layers, head_layers, traces
from mailgm.reports.maps.picture import Picture, stacked
from mailgm.reports.maps.raster import png_of
from mailgm.reports.maps.scene import Scene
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
    scene = Scene(variant, drawing, liveries_of(variant, drawing), position, played, tuple(later))
    arrows = traces(scene)
    layers = (
        ground_layer(drawing),
        *ownership_layers(scene),
        *untinted_layers(drawing),
        *centre_layers(scene),
        *arrow_layers(arrows),
        *name_layers(drawing),
        *head_layers(arrows, scene),
        *unit_layers(scene),
        *cross_layers(arrows),
        *fact_layers(scene),
    )
    title = title or f"{variant.name}: {variant.calendar.title((played or position).phase)}"
    board = Picture(drawing.width, drawing.height, layers)
    return stacked(title, heading(title, drawing.width), board, legend(scene, fact_notes(scene)))
