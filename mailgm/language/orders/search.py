"""The search for the tokens that the grammar accepts in a line.

A lexer can't choose the tokens alone, because a word can be many things. SA is a single army or "supports army", and
"Nor Sea" is one name or two. So `matches` offers every way to read the words from a given point on, and the parser
says which of them the grammar allows there.

Each match has a cost, which is 0 for words taken as they stand and rises with each liberty. The search keeps a queue of
attempts, each of which has read the line up to some word and left the parser in some state. It always goes on with the
cheapest attempt, and among equals with the one that has read the most. This is Dijkstra's algorithm, so the first
attempt to finish a statement at a given word is the cheapest that can. A line that is written plainly is read straight
through, and its misspellings are never looked for.

Two things keep the work in bounds. Attempts that reach the same word in the same parser state have the same future, so
only the first goes on. And each line is allowed a number of steps in proportion to its length.
"""

import re
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from mailgm import budget
from mailgm.language.orders.grammar import END, ParserState, language_of
from mailgm.language.orders.loose_matches import LooseMatcher
from mailgm.language.orders.matches import LOOSE, OVER_A_STOP, ExactMatcher, Match
from mailgm.language.tokens import TokenPair, split_words
from mailgm.rules.variant import Variant

_STEPS_PER_WORD = 40
_STEPS_PER_LINE = 800
_MOST_PARSES = 8
_LONGEST_SHORT_VERB = 5
_STOP_AFTER_ORDER = re.compile(r"[->] ?[^\W\d]{3,}\.\s")
_OVER_AN_ENDING = 3 * OVER_A_STOP
"""This is more than the strain of a bare support, so that what follows the stop is its own order if it can be."""

# What each kind of work costs of a letter's budget.
_WORK_PER_LINE = 10
_WORK_PER_WORD = 3
_WORK_PER_STEP = 1
_WORK_PER_LOOSE_LOOK = 20


class TangledError(Exception):
    """Says that a line has used up the steps that it is allowed."""


class Parse(NamedTuple):
    """Holds the tokens of one statement, which ends before the word `end`."""

    end: int
    cost: int
    tokens: tuple[TokenPair, ...]


class _Attempt(NamedTuple):
    """Records a reading of the words before `at`, which the grammar accepts so far."""

    at: int
    cost: int
    state: ParserState
    matches: tuple[Match, ...]
    loose: bool
    """It is to go on by the loose matches at this word, whose least cost is already counted."""


class _Queue:
    """Gives attempts back cheapest first, then farthest first, then in the order in which they came."""

    def __init__(self) -> None:
        self._heap: list[tuple[int, int, int, _Attempt]] = []
        self._arrivals = count()

    def __bool__(self) -> bool:
        return bool(self._heap)

    def push(self, attempt: _Attempt) -> None:
        """Add an attempt."""
        heappush(self._heap, (attempt.cost, -attempt.at, next(self._arrivals), attempt))

    def pop(self) -> _Attempt:
        """Take out the best attempt."""
        return heappop(self._heap)[-1]


class Search:
    """Finds the statements that can be read in one line. A position in the line is an index into `words`."""

    def __init__(self, variant: Variant, line: str, *more_files: str) -> None:
        self.variant = variant
        self.grammar, self.lexicon = language_of(variant, *more_files)
        self.line = line
        self.words = split_words(line)
        self._exact = ExactMatcher(self.lexicon, line, self.words)
        self._loose = LooseMatcher(self.lexicon, line, self.words)
        self._steps_left = _STEPS_PER_LINE + _STEPS_PER_WORD * len(self.words)
        budget.spend(_WORK_PER_LINE + _WORK_PER_WORD * len(self.words))
        self._matches: dict[tuple[int, bool], list[Match]] = {}
        self._parses: dict[int, list[Parse]] = {}

    def matches(self, at: int, loose: bool = False) -> list[Match]:
        """List the ways to read the words from this one on: either as they stand, or with a liberty."""
        if (at, loose) not in self._matches:
            matcher = self._loose if loose else self._exact
            self._matches[at, loose] = matcher.matches(at)
            if loose:
                budget.spend(_WORK_PER_LOOSE_LOOK)
        return self._matches[at, loose]

    def parses(self, start: int) -> list[Parse]:
        """List the cheapest statement from this word to each point where one can end, the longest first.

        Raises TangledError.
        """
        if start not in self._parses:
            finished = self._explore(start)
            ends = sorted(finished, reverse=True)[:_MOST_PARSES]
            self._parses[start] = [_parse_of(finished[end]) for end in ends]
        return self._parses[start]

    def longest(self, start: int) -> Parse | None:
        """Find the longest statement that begins at this word. Raises TangledError."""
        return next(iter(self.parses(start)), None)

    def _explore(self, start: int) -> dict[int, _Attempt]:
        """Find the cheapest finished statement for each end, and stop once one reaches the end of the line."""
        line_end = len(self.words)
        finished: dict[int, _Attempt] = {}
        seen = set()
        queue = _Queue()
        queue.push(_Attempt(start, 0, self.grammar.start, (), loose=False))
        while queue and line_end not in finished:
            attempt = queue.pop()
            situation = (attempt.at, attempt.loose, attempt.state.stack)
            if situation in seen:
                continue
            seen.add(situation)
            budget.spend(_WORK_PER_STEP)
            self._steps_left -= 1
            if self._steps_left < 0:
                raise TangledError
            if attempt.at not in finished and self._is_finished(attempt):
                finished[attempt.at] = attempt
            if attempt.at < line_end:
                self._continue(attempt, queue)
        return finished

    def _is_finished(self, attempt: _Attempt) -> bool:
        if attempt.loose or self.grammar.advance(attempt.state, END) is None:
            return False
        # A word that is passed over belongs to the statement after it, if there is one.
        just_passed_over = bool(attempt.matches) and not attempt.matches[-1].tokens
        letters_follow = attempt.at < len(self.words) and self.words[attempt.at].text.isalpha()
        return not (just_passed_over and letters_follow)

    def _continue(self, attempt: _Attempt, queue: _Queue) -> None:
        """Queue the attempt again with each next match that the grammar allows."""
        at, cost, state, matches, loose = attempt
        if loose:
            cost -= LOOSE  # Each loose match has this in its own cost.
        else:
            # Loose matches are slow to find, and each costs at least LOOSE. So the looking waits in the queue at that
            # price, and is done only if nothing cheaper has read the whole line by then.
            queue.push(_Attempt(at, cost + LOOSE, state, matches, loose=True))
        if matches and self._follows_stop(at, matches[-1]):
            cost += self._cost_of_stop(at, matches[-1])
        for match in self.matches(at, loose):
            next_state = self._state_after(state, match)
            if next_state is not None:
                queue.push(_Attempt(match.end, cost + match.cost, next_state, (*matches, match), loose=False))

    def _follows_stop(self, at: int, previous: Match) -> bool:
        """Say whether a full stop stands before this word, other than that of the short form in "Eng. F Nth"."""
        if ". " not in self.words[at].before and ".\n" not in self.words[at].before:
            return False
        is_short_form = previous.terminal == "NATION" and self.line[self.words[at - 1].start].isupper()
        return not (is_short_form and self.lexicon.is_unit_type(self.words[at].text))

    def _cost_of_stop(self, at: int, previous: Match) -> int:
        """Price reading on past the full stop before this word.

        After the S of "A Mar S. A Par-Bur" it marks a short form. But it ends the order if the verb is written in full,
        or if the writer has already used one in that way, as in "Par-Bur. Mar S. Gas H".
        """
        if previous.terminal not in ("SUPPORT", "CONVOY"):
            return OVER_A_STOP
        is_in_full = len(self.words[at - 1].text) > _LONGEST_SHORT_VERB
        if is_in_full or _STOP_AFTER_ORDER.search(self.line, 0, self.words[at - 1].start):
            return _OVER_AN_ENDING
        return OVER_A_STOP

    def _state_after(self, state: ParserState, match: Match) -> ParserState | None:
        for terminal, _ in match.tokens:
            next_state = self.grammar.advance(state, terminal)
            if next_state is None:
                return None
            state = next_state
        return state


def _parse_of(attempt: _Attempt) -> Parse:
    tokens: list[TokenPair] = []
    for match in attempt.matches:
        tokens += match.tokens
    return Parse(attempt.at, attempt.cost, tuple(tokens))
