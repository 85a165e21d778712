"""Press whose opening line wasn't understood. Its text is for other players, and must not be taken as orders."""

from collections.abc import Iterable

from mailgm.language.commands import closes_press, first_word, read_command
from mailgm.post.reading import Passage

_OPENERS = {"PRESS", "BROADCAST", "POSTAL", "DIARY", "GREY", "GRAY", "WHITE", "BLACK"}


def without_stray_press(passages: Iterable[Passage]) -> list[Passage]:
    """An ENDPRESS that closes nothing stays, to be refused. The lines back to the one meant to open it go."""
    kept: list[Passage] = []
    openers: list[int] = []
    for passage in passages:
        word = first_word(passage.line)
        if passage.block is not None:
            openers = []
        elif word in _OPENERS:
            openers.append(len(kept))
        elif openers and word.startswith("END") and closes_press(passage.line) and read_command(passage.line):
            loud = [at for at in openers if kept[at].line.split()[0].isupper()]
            del kept[(loud or openers)[-1] :]
            openers = []
        kept.append(passage)
    return kept
