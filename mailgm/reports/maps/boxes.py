"""Off-board boxes. A box touches nothing on the map, so it lists its neighbours at its foot."""

import re

from mailgm.reports.maps.geometry import Box, Point
from mailgm.reports.maps.lettering import width_of
from mailgm.rules.board import Board

EXIT_SIZE = 12
_WIDTH = 150
_HEAD = 68
"""The height that a box's name and unit take."""


def exit_lines(board: Board, code: str) -> tuple[str, ...]:
    """List a box's neighbours, in lines that fit it. In Box A's list, Box B is just B."""
    family, space, _ = board[code].name.rpartition(" ")
    neighbours = board[code].borders & board.provinces.keys()
    names = [board[other].name.removeprefix(family + space) for other in neighbours]
    names.sort(key=lambda name: (len(name) < 3, name))
    lines = ["To"]
    for words in re.split("(?<=,) ", ", ".join(names)):
        longer = f"{lines[-1]} {words}"
        if width_of(longer, EXIT_SIZE) <= _WIDTH - 8 or lines == ["To"]:
            lines[-1] = longer
        else:
            lines.append(words)
    return tuple(lines)


def box_round_exits(board: Board, code: str, middle: Point, page: tuple[int, int]) -> Box:
    """Make a box that is tall enough for its list of neighbours. It is moved onto the page if it would stick out."""
    lines = exit_lines(board, code)
    longest = max(width_of(board[code].name, 14), *(width_of(line, EXIT_SIZE) for line in lines))
    width = max(_WIDTH, round(longest) + 8)
    height = _HEAD + len(lines) * (EXIT_SIZE + 1)
    left = round(max(4, min(middle[0] - width / 2, page[0] - width - 4)))
    top = round(max(6, min(middle[1] - height / 2, page[1] - height - 6)))
    return Box(left, top, left + width, top + height)
