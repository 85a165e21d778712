"""The Ring on the map."""

from mailgm.parts.ring.rules import HiddenArtefact
from mailgm.reports.maps.part_marks import PartMark, marks_of
from mailgm.reports.maps.picture import INK
from mailgm.rules.board import Board
from mailgm.rules.position import Position

_RAYS = "M0-15V-19M0 15V19M-15 0H-19M15 0H19M11 11L13 13M-11 11L-13 13M11-11L13-13M-11-11L-13-13"
RING = (
    f'<path d="{_RAYS}" stroke="{INK}" stroke-width="2"/><circle r="8.5" fill="#fff" stroke="{INK}" stroke-width="7"/>'
    '<circle r="8.5" fill="none" stroke="#ffc400" stroke-width="4.4"/>'
)
_STATE_WORDS = {"lying": "lies", "carried": "is carried", "worn": "is worn", "permanent": "is worn for good"}


@marks_of.register
def _ring(part: HiddenArtefact, board: Board, position: Position) -> list[PartMark]:
    """Mark the Ring, unless it is hidden from the map's reader or is off the board."""
    ring = part.write_json(position).get("ring")
    if not ring:
        return []
    province = board.find(ring["at"])
    if not province:
        return []
    meaning = f"The Ring {_STATE_WORDS[ring['state']]} in {board.name(province)}"
    return [PartMark(RING, province, meaning)]
