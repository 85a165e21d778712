"""Capitals and naval bases on the map."""

from mailgm.parts.moving_capital.rules import MovingCapital
from mailgm.reports.maps.part_marks import PartMark, marks_of
from mailgm.reports.maps.picture import INK
from mailgm.rules.board import Board
from mailgm.rules.position import Position, UnitKind

CROWN = f'<path d="M-9 8L-11-6-5-1 0-9 5-1 11-6 9 8Z" fill="#fff" stroke="{INK}" stroke-width="1.8"/>'
ANCHOR = (
    f'<g fill="none" stroke="{INK}" stroke-width="2.2" stroke-linecap="round"><circle cy="-8" r="2.4"/>'
    '<path d="M0-5V10M-5-2H5M-9 3Q-7 10 0 10Q7 10 9 3"/></g>'
)


@marks_of.register
def _capitals_and_bases(rule: MovingCapital, board: Board, position: Position) -> list[PartMark]:
    """Mark where each power can now build and pile up its units. The key names a capital that has moved."""
    marks = []
    for power, first in rule.first_capitals.items():
        capital = rule.capital(position, power)
        if capital == first:
            marks.append(PartMark(CROWN, first, "Capital"))
        elif capital:
            adjective = rule.variant.powers[power].adjective
            marks.append(PartMark(CROWN, capital, f"{adjective} capital: {board.name(capital)}"))
        for site, kind in rule.sites[power].items():
            if kind is not UnitKind.ARMY and position.centers.get(site) == power:
                marks.append(PartMark(ANCHOR, site, "Naval base"))
    return marks
