"""A garrison on the map. Every garrison gets a tower, whichever part placed it."""

from mailgm.reports.maps.part_marks import PartMark, marks_of
from mailgm.reports.maps.picture import INK
from mailgm.rules.board import Board
from mailgm.rules.position import Garrison, Position

TOWER = (
    '<path d="M-9 11L-7-3-10-5V-12H-6V-8H-2V-12H2V-8H6V-12H10V-5L7-3 9 11Z" '
    f'fill="#fff" stroke="{INK}" stroke-width="1.8"/><path d="M-2.5 11V4Q0 1 2.5 4V11Z" fill="{INK}"/>'
)


@marks_of.register
def _tower(garrison: Garrison, board: Board, position: Position) -> list[PartMark]:
    province = garrison.unit.province
    return [PartMark(TOWER, province, f"Garrison of {board.name(province)}")]
