"""The province that a command or a question names."""

import re

from mailgm.language.orders.names import ProvinceNames
from mailgm.language.questions import place_of_unit
from mailgm.rules.board import Board
from mailgm.rules.spelling import fold

_COAST = re.compile(r"\s*(?:/\s*\w+|\(.*\)|\b[nsew]c|\b(?:north|south|east|west) coast)$", re.I)


def find_province(words: str, board: Board) -> str | None:
    """Find the one province that the words name, as "London", "F Lon", "the Channel" and "Spain (nc)" do."""
    spellings = [_COAST.sub("", each) for each in (words, place_of_unit(words))]
    for spelling in spellings:
        code = board.find(spelling)
        if code:
            return code
    name = tuple(fold(word) for word in re.findall(r"\w+", spellings[-1]))
    if not name or not all(name):
        return None
    resemblance = ProvinceNames(board).loose(name, False)
    if len(resemblance.provinces) == 1 and not resemblance.weak:
        return resemblance.provinces[0]
    return None
