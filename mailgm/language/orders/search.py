"""The search for the tokens that a grammar accepts in a line.

A word can be many things: SA is a single army or "supports army", and "Nor Sea" is one name or two. So the lexicon
offers every reading, and the search walks the parser's table, cheapest and longest reading first. It never
visits the same point in the same state twice, and its work on a line is capped.
"""

from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from mailgm.language.orders.grammar import Stack, language_of
from mailgm.language.orders.lexicon import LOOSE, Edge, Meaning
from mailgm.language.orders.tokens import Atom
from mailgm.rules.variant import Variant

_STEPS_PER_ATOM = 40
_MOST_WAYS = 4096

Trail = tuple["Trail", tuple[Meaning, ...]] | None


class TangledError(Exception):
    """A line has used up the work that it is allowed."""


class Parse(NamedTuple):
    end: int
    cost: int
    tokens: tuple[Meaning, ...]


class Search:
    """The statements that can be read in one line."""

    def __init__(self, variant: Variant, line: str, atoms: Sequence[Atom]) -> None:
        self.grammar, self.lexicon = language_of(variant)
        self.line, self.atoms = line, atoms
        self._steps_left = _STEPS_PER_ATOM * (len(atoms) + 20)
        self._edges: dict[tuple[int, bool], list[Edge]] = {}
        self._parses: dict[int, list[Parse]] = {}

    def edges(self, at: int, loose: bool = False) -> list[Edge]:
        if (at, loose) not in self._edges:
            read = self.lexicon.loose if loose else self.lexicon.exact
            self._edges[at, loose] = read(self.line, self.atoms, at)
        return self._edges[at, loose]

    def whole(self) -> Parse | None:
        """The statement that takes up the line. Lines with the same kinds of word are searched only once."""
        words = self.lexicon.apart(self.line, self.atoms) or []
        kinds = tuple([word.kind for word in words])
        if way := self.grammar.ways.get(kinds):
            return Parse(len(words), 0, tuple([word.readings[n][0] for word, n in zip(words, way, strict=True)]))
        parse = next((each for each in self.parses(0)[:1] if each.end == len(self.atoms)), None)
        if words and parse and not parse.cost and len(self.grammar.ways) < _MOST_WAYS:
            pairs = zip(words, parse.tokens, strict=True)
            self.grammar.ways[kinds] = [word.readings.index((token,)) for word, token in pairs]
        return parse

    def parses(self, start: int) -> list[Parse]:
        """The cheapest statement from this atom to each point where one can end, the longest first."""
        if start not in self._parses:
            found = self._explore(start)
            self._parses[start] = [
                Parse(end, cost, _tokens(trail)) for end, (cost, trail) in sorted(found.items())[::-1][:8]
            ]
        return self._parses[start]

    def _explore(self, start: int) -> dict[int, tuple[int, Trail]]:
        after, last, ticket = self.grammar.after, len(self.atoms), count()
        found: dict[int, tuple[int, Trail]] = {}
        seen = set()
        queue: list[tuple[int, int, int, bool, Stack, Trail]] = [(0, -start, -1, False, self.grammar.start, None)]
        while queue and last not in found:
            cost, back, _, loose, stack, trail = heappop(queue)
            at = -back
            if (at, loose, stack) in seen:
                continue
            seen.add((at, loose, stack))
            self._steps_left -= 1
            if self._steps_left < 0:
                raise TangledError
            # A word that is passed over belongs to the statement after it, if there is one.
            dangling = trail and not trail[1] and at < last and self.atoms[at].word.isalpha()
            if not loose and not dangling and at not in found and after(stack, "$END"):
                found[at] = cost, trail
            if at == last:
                continue
            if loose:
                cost -= LOOSE
            else:
                heappush(queue, (cost + LOOSE, back, next(ticket), True, stack, trail))
            for end, tokens, price in self.edges(at, loose):
                reached: Stack | None = stack
                for terminal, _ in tokens:
                    reached = reached and after(reached, terminal)
                if reached:
                    heappush(queue, (cost + price, -end, next(ticket), False, reached, (trail, tokens)))
        return found


def _tokens(trail: Trail) -> tuple[Meaning, ...]:
    backwards: list[Meaning] = []
    while trail:
        trail, tokens = trail
        backwards += tokens[::-1]
    return tuple(backwards[::-1])
