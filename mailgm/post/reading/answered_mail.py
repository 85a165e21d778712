"""Recognising the judge's own mail when it comes back with no quote marks.

Only words are compared, so rewrapping makes no difference. Below, a "position" counts characters in the judge's
words, and a line number counts lines of the letter.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from mailgm.post import added_lines
from mailgm.post.reading.quotes import unmarked

_WORD = re.compile(r"[^\W_]+")
_LONGEST_LINE_CONTINUED = 12  # In words.
_LONGEST_GAP = 30  # In lines.


@dataclass(frozen=True)
class CopiedLines:
    """Lines of a letter that copy the judge's mail. They stop before the line numbered `end`."""

    end: int
    from_top: bool
    is_whole: bool


class AnsweredMail:
    """The judge's mail that a letter replies to."""

    def __init__(self, text: str, is_instruction: Callable[[str], bool]) -> None:
        self._text = text
        self._words = " " + _words_of(text)
        self._is_instruction = is_instruction

    @cached_property
    def _words_by_line(self) -> str:
        return "\n".join(" " + _words_of(line) for line in self._text.splitlines())

    def holds(self, line: str) -> bool:
        """Say whether the mail has these words, one after another."""
        return " " + _words_of(line) in self._words or added_lines.is_added(unmarked(line))

    def is_quoted_in(self, lines: list[str]) -> bool:
        """Say whether some of the mail's own prose is among these lines."""
        return any(len(line.split()) >= 3 and _words_of(line) and self.holds(line) for line in lines)

    def has_line_continued_by(self, line: str) -> bool:
        """Say whether this is a whole line of the mail with more words after it."""
        words = _words_of(line).split()
        for length in range(2, min(len(words), _LONGEST_LINE_CONTINUED)):
            if " ".join(["", *words[:length], ""]) in self._whole_lines:
                return True
        return False

    @cached_property
    def _whole_lines(self) -> frozenset[str]:
        return frozenset(self._words_by_line.split("\n"))

    def holds_in_one_line(self, text: str) -> bool:
        """Say whether a single line of the mail has these words, one after another."""
        return " " + _words_of(text) in self._words_by_line

    def copy_at(self, lines: list[str], at: int) -> CopiedLines | None:
        """Return the copy of the mail that starts at this line, if one does.

        Order lines alone are no copy, since players paste those on purpose. It takes the judge's prose as well.
        """
        words = _words_of(lines[at])
        if not words:
            return None
        start = self._words.find(" " + words)
        if start < 0:
            return None
        from_top = start == 0
        if not from_top and self._is_instruction(lines[at]):
            return None
        end, position = self._follow(lines, at, start + 1)
        if not self._has_enough_prose(lines[at:end], from_top, to_bottom=position == len(self._words)):
            return None
        end, position = self._follow_past_changes(lines, end, position)
        return CopiedLines(end, from_top, is_whole=from_top and position == len(self._words))

    def _has_enough_prose(self, copied: list[str], from_top: bool, to_bottom: bool) -> bool:
        """Say whether so much prose matches that the player can't have typed it by chance."""
        prose = [line for line in copied if _words_of(line) and not self._is_instruction(line)]
        word_count = sum(_words_of(line).count(" ") for line in prose)
        if from_top:
            return word_count >= 5 or (to_bottom and word_count > 0)
        return len(prose) >= 2 and word_count >= 8

    def _follow(self, lines: list[str], at: int, position: int) -> tuple[int, int]:
        """Follow the letter and the mail together until they differ. Returns the line and the position reached."""
        end = at
        for number in range(at, len(lines)):
            words = _words_of(lines[number])
            if number - end > _LONGEST_GAP:
                break
            if not self._words.startswith(words, position):
                if not added_lines.is_added(lines[number]):
                    break
                end = number + 1
                continue
            if words:
                end = number + 1
                position += len(words)
        return end, position

    def _follow_past_changes(self, lines: list[str], end: int, position: int) -> tuple[int, int]:
        """Follow the copy past a changed or missing line, wherever more of the judge's prose comes after it."""
        number = end
        while number < min(len(lines), end + _LONGEST_GAP):
            found = self._find_prose(lines[number], position)
            if found is None:
                number += 1
            else:
                end, position = self._follow(lines, number, found)
                number = end
        return end, position

    def _find_prose(self, line: str, position: int) -> int | None:
        words = _words_of(line)
        if words.count(" ") < 4:
            return None
        space_before = self._words.find(" " + words, position - 1)
        if space_before < 0 or self._is_instruction(line):
            return None
        return space_before + 1


def _words_of(text: str) -> str:
    """Return the text's words in lower case, each followed by one space."""
    words = _WORD.findall(text.lower())
    return " ".join([*words, ""])
