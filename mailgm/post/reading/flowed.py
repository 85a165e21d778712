"""Undoing format=flowed (RFC 3676), where a space at a line's end means that the line goes on.

People leave such spaces by accident too, and not every program removes them. Joining two orders into one line would
spoil both, so a space is believed only where the words on each side of it make that likely.
"""

import re

from mailgm.post.reading.charsets import clean
from mailgm.post.reading.passages import Vocabulary

_NARROWEST_WRAP = 60
_SIGNATURE_LINE = "-- "
_DANGLING = re.compile(r"(?:[-–—>→,&(]|\b(?:to|[afsc]|army|fleet|supports?|convoys?|via|and|if|then|else))$", re.I)
_FIELD_OR_RULE = re.compile(r"[\w*]{1,20}: |--|__")


def unflow(lines: list[str], delete_space: bool, vocabulary: Vocabulary) -> list[str]:
    """Join the lines that the sender's program wrapped. With `delete_space`, the space at each join is dropped."""
    paragraphs: list[list[str]] = []
    above = ""
    depth_above = 0
    for line in lines:
        without_marks = line.lstrip(">")
        depth = len(line) - len(without_marks)
        text = without_marks.removeprefix(" ")

        joins = above.endswith(" ") and depth == depth_above and _SIGNATURE_LINE not in (above, text)
        if joins and depth == 0:
            starts_paragraph = len(paragraphs[-1]) == 1
            joins = _goes_on(above, text, delete_space, starts_paragraph, vocabulary)
        if joins:
            pieces = paragraphs[-1]
            if delete_space:
                pieces[-1] = pieces[-1][:-1]
            pieces.append(text)
        elif depth:
            paragraphs.append([line])
        else:
            paragraphs.append([text])
        above = text
        depth_above = depth
    return ["".join(pieces) for pieces in paragraphs]


def _goes_on(line: str, next_line: str, delete_space: bool, starts_paragraph: bool, vocabulary: Vocabulary) -> bool:
    """Say whether a new line that ends in a space is really continued by the next."""
    before = clean(line)
    after = clean(next_line)
    if not before or not after:
        return False
    if starts_paragraph and vocabulary.closes_block(before):
        return False
    next_word = after.split(maxsplit=1)[0]
    if len(line) + len(next_word) >= _NARROWEST_WRAP:
        return not _stands_alone(before, after, vocabulary)

    # The line is too short to have needed wrapping, so the space may well be an accident.
    if vocabulary.closes_block(after) or vocabulary.opens_block(after) or _FIELD_OR_RULE.match(after):
        return False
    if _is_unfinished(before) and not before.endswith(","):
        return True
    if starts_paragraph and vocabulary.opens_block(before):
        return False
    if vocabulary.is_instruction(after):
        return False
    if not vocabulary.is_instruction(before):
        return True
    if after[0].isupper():
        return False
    if delete_space:
        line = line[:-1]
    return vocabulary.is_instruction(clean(line + next_line))


def _stands_alone(before: str, after: str, vocabulary: Vocabulary) -> bool:
    """Say whether the line after a full one is a line of its own. "end" or "resign" may just finish a sentence."""
    next_word = after.split(maxsplit=1)[0]
    turns_to_capitals = next_word.isupper() and not before.isupper()
    starts_afresh = before[-1] in ".!?:" or turns_to_capitals
    if vocabulary.closes_block(after):
        return starts_afresh or after.lower().rstrip(".!") != "end"
    if not starts_afresh or _is_unfinished(before):
        return False
    return vocabulary.opens_block(after) or vocabulary.is_instruction(after)


def _is_unfinished(line: str) -> bool:
    return bool(_DANGLING.search(line[-12:]))
