"""Ice on the map, where each frozen province has a snowflake."""

from mailgm.parts.ice.rules import Ice
from mailgm.reports.maps.part_marks import PartMark, marks_of
from mailgm.rules.board import Board
from mailgm.rules.position import Position

_ARMS = "".join(
    f'<path d="M0-11V11M-3.5-9.5 0-6 3.5-9.5M-3.5 9.5 0 6 3.5 9.5" transform="rotate({angle})"/>'
    for angle in (0, 60, 120)
)
SNOWFLAKE = f'<circle r="14" fill="#fff"/><g fill="none" stroke="#1c5a96" stroke-width="1.7">{_ARMS}</g>'


@marks_of.register
def _snowflakes(rule: Ice, board: Board, position: Position) -> list[PartMark]:
    """Mark the ice that the next moves will meet, since those are what the map's reader has to plan."""
    moves = rule.variant.calendar.next_moves(position.phase)
    if not rule.is_frozen(moves):
        return []
    meaning = f"Frozen in {rule.variant.calendar.title(moves)}"
    return [PartMark(SNOWFLAKE, code, meaning) for code in rule.provinces]
