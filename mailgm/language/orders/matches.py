"""The tokens that can start at a point in a line, when its words are taken as they stand."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mailgm.language.orders.lexicon import UNIT_TYPES, Lexicon
from mailgm.language.phases import phase_names_at
from mailgm.language.tokens import TokenPair, Word

SLIGHT = 1
"""The cost of passing over a word."""
OVER_A_STOP = 30
"""The cost of reading on past a full stop, which may only mark a short form."""
LOOSE = 100
"""The cost of reading a word as something other than it is, such as a misspelt name."""
STRAINED = 250
"""The cost of supplying a dash or a comma that was left out."""

LONGEST_NAME = 4
"""In words."""

_COAST_CODES = frozenset({"nc", "sc", "ec", "wc"})
_LABEL_ENDING = re.compile(r":? ?[(\[][^()\[\]]{2,80}[)\]](?: ?:|(?= [A-Z]{1,2}[ (]))|:")
"""What follows a power's name in a label: a colon, or the player's name in brackets."""
_LOSE_TIES = frozenset({"NATION", "_OR", "_ALSO"})
"""In "I take Bel and Hol", the "and" joins two provinces and not two conditions."""


class Match(NamedTuple):
    """Gives one way to read the words from some point up to `end`. With no tokens, they are passed over."""

    end: int
    tokens: tuple[TokenPair, ...]
    cost: int = 0

    @property
    def terminal(self) -> str:
        """Name the terminal of its first token, if it has one."""
        return self.tokens[0][0] if self.tokens else ""


class Matcher:
    """Looks up the words of one line in the lexicon. `at` is always an index into `words`."""

    def __init__(self, lexicon: Lexicon, line: str, words: Sequence[Word]) -> None:
        self.lexicon = lexicon
        self.line = line
        self.words = words

    def text(self, at: int) -> str:
        """Give a word's text, which is empty past either end of the line."""
        return self.words[at].text if 0 <= at < len(self.words) else ""

    def typed(self, at: int) -> str:
        """Give a word as it was typed."""
        word = self.words[at]
        return self.line[word.start : word.end]

    def is_unit_type(self, at: int) -> bool:
        """Say whether a word can give a unit's type."""
        return self.lexicon.is_unit_type(self.words[at].text)

    def is_support(self, at: int) -> bool:
        """Say whether a word can be the verb of a support."""
        return "SUPPORT" in self.lexicon.terminals(self.text(at))

    def has_unit_type(self, start: int, end: int) -> bool:
        """Say whether any of these words can give a unit's type."""
        return any(self.lexicon.is_unit_type(word.text) for word in self.words[max(start, 0) : end])

    def opens_unit(self, at: int) -> bool:
        """Say whether a unit's name starts here, as in "A Par" and "2C Bud"."""
        if at + 2 > len(self.words):
            return False
        return self.is_unit_type(at + 1 if self.text(at).isdigit() else at)

    def look_up(self, at: int) -> Iterator[Match]:
        """Yield a match for each spelling in the lexicon that the words from this one on begin with."""
        letters = ""
        cost = 0
        for last in range(at, len(self.words)):
            if letters and self._is_hyphen(last):
                cost += SLIGHT
                continue
            letters += self.words[last].text
            for token in self.lexicon.tokens.get(letters, ()):
                terminal = token[0]
                if terminal in self.lexicon.ignored:
                    if len(letters) > 1 or not self._is_army_letter(at, last):
                        yield Match(last + 1, (), cost + SLIGHT)
                elif terminal in _LOSE_TIES:
                    yield Match(last + 1, (token,), cost + SLIGHT)
                # A name of two letters is an ordinary word unless it's in capitals.
                elif terminal != "PLACE" or len(letters) > 2 or self.typed(last).isupper():
                    yield Match(last + 1, (token,), cost)
            if letters not in self.lexicon.prefixes:
                return

    def places_at(self, at: int) -> Iterator[Match]:
        """Yield the matches of a province's name from this word on."""
        return (match for match in self.look_up(at) if match.terminal == "PLACE")

    def provinces_before(self, at: int) -> tuple[str, ...]:
        """Give the provinces of the last name in the few words before this one."""
        earliest = max(at - LONGEST_NAME - 3, 0)
        for start in reversed(range(earliest, at)):
            for match in self.places_at(start):
                if match.end <= at:
                    _, name = match.tokens[0]
                    return tuple(name.provinces)
        return ()

    def coasts_of(self, provinces: Iterable[str]) -> set[str]:
        """Gather the named coasts of these provinces."""
        coasts: set[str] = set()
        for code in provinces:
            coasts.update(self.lexicon.variant.board[code].coasts)
        return coasts

    def is_short_destination(self, at: int) -> bool:
        """Say whether two letters begin a province's name whatever else they spell, as in "A Mos-St" and "F Aeg-Sm"."""
        text = self.words[at].text
        if len(text) != 2 or at < 3 or self.text(at - 1) != "-" or text not in self.lexicon.keywords:
            return False
        ends_order = at + 1 == len(self.words) or self.text(at + 1) in (",", ";")
        return ends_order and self.has_unit_type(at - 5, at) and self.lexicon.provinces.could_name(text)

    def _is_hyphen(self, at: int) -> bool:
        """Say whether a dash has no space beside it, and so may be inside a name such as Mid-Atlantic."""
        word = self.words[at]
        if word.text != "-" or word.end - word.start > 1:
            return False
        return not word.before and not self.line.startswith(" ", word.end)

    def _is_army_letter(self, at: int, last: int) -> bool:
        """Say whether "a" can't be the article: at the end of a line, and in "-F Bal, -A Tyr" or "A Pic-S-A Bur"."""
        if self.text(at - 1) == "-" and (self.text(at - 2) == "," or self.is_support(at - 2)):
            return True
        return last + 1 == len(self.words)


class ExactMatcher(Matcher):
    """Finds the matches that take the words as they stand."""

    def matches(self, at: int) -> list[Match]:
        """List those that start at this word. Of two that cost the same, the search prefers the earlier."""
        word = self.words[at]
        matches: list[Match] = []
        if not self.is_short_destination(at):
            matches += [match for match in self.look_up(at) if not self._cuts_into_name(at, match)]
        if word.text.isdigit() and len(word.text) < 5:
            matches.append(Match(at + 1, (("NUMBER", int(word.text)),)))
        if word.text in self.lexicon.phase_openers or word.text.isdigit():
            for end, phase_name in phase_names_at(self.words, at, self.lexicon.variant.calendar):
                matches.append(Match(end, (("WHEN", phase_name),)))
        if word.before.endswith(("(", "[")) and self.line.startswith((")", "]"), word.end):
            matches = self._in_brackets(at, matches)
        if at == 0:
            matches += self._labels(matches)
        if word.text in "()":
            matches.append(Match(at + 1, (), LOOSE // 2))
        elif word.text == "-" and self._is_coast(at + 1):
            matches.append(Match(at + 1, (), SLIGHT))
        elif at > 0 and word.before.strip() == "/" and "/" in self.lexicon.tokens and self.is_unit_type(at - 1):
            matches = self._after_stroke(matches)
        return matches

    def _cuts_into_name(self, at: int, match: Match) -> bool:
        """Say whether a phrase of the grammar ends inside a province's name, as in "Build A New York"."""
        if match.end - at < 2 or match.terminal in ("PLACE", "SEA"):
            return False
        return any(place.end > match.end for place in self.places_at(match.end - 1))

    def _in_brackets(self, at: int, plain: list[Match]) -> list[Match]:
        """Add what a word can be when it has brackets to itself, as in "A Ruh (G)" and "Paris (A)"."""
        text = self.text(at)
        matches = list(plain)
        for terminal, value in self.lexicon.tokens.get(text.lstrip("/"), ()):
            if terminal in ("POWER", "NATION"):
                matches.append(Match(at + 1, (("OWNER", value),), 3 * SLIGHT))
            elif terminal == "TYPE":
                matches.append(Match(at + 1, ((value.kind.name, text),), SLIGHT))
        if text == "s" and "SC" in self.coasts_of(self.provinces_before(at)):
            # In "F Spa(S)-Por" it can only be the coast. Anywhere else it is a support first.
            south_coast = (("COAST", "/s"),)
            if self.text(at + 1) == "-":
                return [Match(at + 1, south_coast)]
            matches.append(Match(at + 1, south_coast, LOOSE))
        return matches

    def _labels(self, matches: Sequence[Match]) -> list[Match]:
        """Read the power that opens a line, as in "FRA:", "France (Sam Smith):" and "ENG F Lon-Nth"."""
        first = self.words[0]
        if len(first.text) <= 2:
            return []
        powers = [match for match in matches if match.terminal in ("POWER", "NATION")]
        if _LABEL_ENDING.match(self.line, first.end):
            misspelt = self.lexicon.misspelt_power(first.text, shortest=4)
            if misspelt:
                powers.append(Match(1, (("POWER", misspelt),)))
        labels = []
        for match in powers:
            _, power = match.tokens[0]
            ending = _LABEL_ENDING.match(self.line, self.words[match.end - 1].end)
            end = match.end
            if ending:
                end = sum(word.start < ending.end() for word in self.words)
            unit_follows = match.terminal == "NATION" and self.opens_unit(end)
            may_be_place = match.terminal == "NATION" and "PLACE" in self.lexicon.terminals(first.text)
            if ending and (unit_follows or not may_be_place):
                labels.append(Match(end, (("POWER", power),), SLIGHT))
            elif unit_follows:
                labels.append(Match(end, (("POWER", power),), LOOSE // 2))
        return labels

    def _is_coast(self, at: int) -> bool:
        return self.text(at) in _COAST_CODES or self.text(at + 1) == "coast"

    def _after_stroke(self, matches: list[Match]) -> list[Match]:
        """Put back the stroke between two types, as in "A/F", which isn't a word of its own."""
        stroke = tuple(self.lexicon.tokens["/"])
        types = [match for match in matches if match.terminal in UNIT_TYPES]
        return [Match(end, stroke + tokens, cost) for end, tokens, cost in types] or matches
