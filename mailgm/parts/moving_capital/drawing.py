"""A capital that has moved, on the map."""

from mailgm.parts.moving_capital.rules import MovingCapital
from mailgm.reports.maps.part_marks import PartMark, marks_of
from mailgm.reports.maps.picture import INK
from mailgm.rules.board import Board
from mailgm.rules.position import Position

CROWN = f'<path d="M-9 8L-11-6-5-1 0-9 5-1 11-6 9 8Z" fill="#fff" stroke="{INK}" stroke-width="1.8"/>'


@marks_of.register
def _named_capitals(rule: MovingCapital, board: Board, position: Position) -> list[PartMark]:
    marks = []
    for power, first in rule.first_capitals.items():
        capital = rule.capital(position, power)
        if capital and capital != first:
            adjective = rule.variant.powers[power].adjective
            marks.append(PartMark(CROWN, capital, f"{adjective} capital: {board.name(capital)}"))
    return marks
