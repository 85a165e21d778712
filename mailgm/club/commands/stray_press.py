"""Press whose opening line wasn't understood. Its text is for other players, and must not be taken as orders."""

from collections.abc import Iterable

from mailgm.language.commands import closes_press, first_word, read_command
from mailgm.post.reading import Passage

_OPENING_WORDS = {"PRESS", "BROADCAST", "POSTAL", "DIARY", "GREY", "GRAY", "WHITE", "BLACK"}


def without_stray_press(passages: Iterable[Passage]) -> list[Passage]:
    """Drop the lines from one that was meant to open press down to an ENDPRESS that closes nothing.

    The ENDPRESS itself stays, so that it is refused and the sender learns that no press was sent.
    """
    kept: list[Passage] = []
    possible_starts: list[int] = []
    for passage in passages:
        if passage.block is not None:
            possible_starts = []
        elif first_word(passage.line) in _OPENING_WORDS:
            possible_starts.append(len(kept))
        elif possible_starts and _is_endpress(passage.line):
            in_capitals = [index for index in possible_starts if kept[index].line.split()[0].isupper()]
            start = (in_capitals or possible_starts)[-1]
            del kept[start:]
            possible_starts = []
        kept.append(passage)
    return kept


def _is_endpress(line: str) -> bool:
    return first_word(line).startswith("END") and closes_press(line) and read_command(line) is not None
