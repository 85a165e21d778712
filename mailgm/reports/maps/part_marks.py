"""The marks that rule parts put on the map. A part's `drawing` module registers them with `marks_of`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import singledispatch

from mailgm.reports.maps.contents import MapContents
from mailgm.reports.maps.picture import Layer, stamp
from mailgm.rules.board import Board, Place
from mailgm.rules.position import Position


@dataclass(frozen=True)
class PartMark:
    """A symbol that is drawn in a province, and the words that explain it in the key."""

    svg: str
    province: str
    meaning: str


@singledispatch
def marks_of(subject: object, board: Board, position: Position) -> list[PartMark]:
    """List the marks for a rule part, or for a garrison that a part has placed.

    The position holds only what the map's reader may know, so whatever is in it may be drawn.
    """
    return []


def part_mark_layers(contents: MapContents) -> Iterator[Layer]:
    """Draw each mark beside the unit in its province, or where a unit would stand. A second goes beside the first."""
    marked = set()
    for mark in _all_marks(contents):
        unit = contents.position.occupant.get(mark.province)
        if unit:
            spot, radii = contents.drawing.spot(unit.place), (38, 32)
        elif mark.province in marked:
            spot, radii = contents.drawing.spot(Place(mark.province)), (30, 30)
        else:
            spot, radii = contents.drawing.spot(Place(mark.province)), (4, 4)
        marked.add(mark.province)
        at = contents.take_room_beside(mark.province, spot, radii, size=(26, 26))
        yield stamp(mark.svg, at, 21)


def part_mark_notes(contents: MapContents) -> list[tuple[str, str]]:
    """List each mark's symbol and meaning, for the key. Marks that are alike share an entry."""
    return list(dict.fromkeys((mark.svg, mark.meaning) for mark in _all_marks(contents)))


def _all_marks(contents: MapContents) -> Iterator[PartMark]:
    board, position = contents.variant.board, contents.position
    for part in contents.variant.parts:
        yield from marks_of(part, board, position)
        for garrison in part.garrisons(position):
            yield from marks_of(garrison, board, position)
