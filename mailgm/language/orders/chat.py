"""Telling a garbled order from chat, among words that the grammar has turned down."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mailgm.language.orders.lexicon import UNIT_TYPES
from mailgm.language.orders.matches import Match
from mailgm.language.orders.names import Name
from mailgm.language.orders.search import Search
from mailgm.language.orders.vocabulary import GREETINGS, HEDGES, INTRODUCING, word_set
from mailgm.language.tokens import TokenPair
from mailgm.rules.spelling import suggestion

EXAMPLES = " Orders look like these: …"
"""Stands in a message until the position is known, and with it the sender's units."""

CONCLUSION = "conclusion"
"""Marks an order that the talk before it leads up to, with a "so" or a heading."""
COMMENT = "comment"
"""Marks one that only follows a comment, as in "Oh well, F Ion-Tun"."""

THANKS = word_set("thanks thank thx cheers regards because since so")
_GREETINGS = GREETINGS | {"thanks", "cheers", "regards"}
_COURTESIES = _GREETINGS | INTRODUCING
_VERBS = word_set("_TO _HOLD SUPPORT CONVOY _RETREAT REMOVED _BUILT _SUPPORTED_BY _MUTUAL")
_HELP = word_set("SUPPORT CONVOY _SUPPORTED_BY _CONVOYED_BY")
_OPENING_VERBS = word_set("_MOVE _HOLD_FIRST SUPPORT CONVOY RETREAT_FIRST REMOVE _BUILD WAIVE _ATTACK")
_HOPES = re.compile(
    r"wish me luck|(?:i )?hope (?:it|this|that) works|(?:(?:it|this|that) )?(?:should|may|might) bounce"
)
"""These doubt an order's success, and not that it is given."""
_LONGEST_COURTESY = 20
_LONGEST_NAME_GREETED = 2
"""Both are in words."""


class _Named(NamedTuple):
    """Holds a province's name, which stops before the word `end`."""

    end: int
    name: Name


class Phrase:
    """Weighs a stretch of a line that the grammar can't read."""

    def __init__(self, search: Search, start: int, end: int) -> None:
        self.search = search
        words = search.words
        while start < end - 1 and words[start].text in ("-", "+"):
            start += 1
        self.start, self.end = start, end
        self.texts = [word.text for word in words[start:end]]

    @property
    def hedged(self) -> bool:
        """Say whether it makes an order beside it something less than an order."""
        explains = self.texts[0] in ("because", "since") and self.start > 0 and "?" not in self.texts
        if explains or self.courteous or _HOPES.fullmatch(" ".join(self.texts)):
            return False
        return not HEDGES.isdisjoint(self.texts)

    @property
    def courteous(self) -> bool:
        """Say whether it is a greeting, or words that only introduce the orders."""
        if self.texts[:2] in (["no", "wait"], ["i", "forgot"]) and len(self.texts) <= 3:
            return True
        if self.texts == ["change", "of", "plan"]:
            return True
        if len(self.texts) > _LONGEST_COURTESY or self.texts[0] in ("you", "they"):
            return False
        others = self._own_words(self.texts)
        if self.texts[0] in _GREETINGS:
            return len(others) <= _LONGEST_NAME_GREETED and HEDGES.isdisjoint(others)
        return not others

    @property
    def is_heading(self) -> bool:
        """Say whether it names no unit or province, and a colon parts it from more words."""
        words = self.search.words
        return self.end < len(words) and ":" in words[self.end].before and not self._mentions(self.start)

    @property
    def announces(self) -> bool:
        """Say whether it introduces orders, as in "My orders for this turn are"."""
        names_orders = not {"order", "orders", "move", "moves"}.isdisjoint(self.texts)
        is_plain = INTRODUCING.issuperset(self.texts)
        return names_orders and (self.texts[0] in ("my", "our") or is_plain)

    def say_nothing(self, words: Sequence[str]) -> bool:
        """Say whether they say nothing of their own, but for a word that may be the game's name."""
        return sum(word.isalpha() for word in self._own_words(words)) <= 1

    def _own_words(self, words: Sequence[str]) -> list[str]:
        """Leave out the words of greetings and introductions, and the names of powers."""
        return [word for word in words if word not in _COURTESIES and not self._is_power(word)]

    @property
    def continues(self) -> bool:
        """Say whether it reads like the rest of the order before it."""
        if not any(self._name(at) for at in range(self.start, min(self.end, self.start + 3))):
            return False
        return not self._unknown_words() and not self._terminals(self.start) & (UNIT_TYPES | _OPENING_VERBS)

    @property
    def adds_help(self) -> bool:
        """Say whether it is like "(S A Mar)", which is no idle remark after an order."""
        helps = any(not self._terminals(at).isdisjoint(_HELP) for at in range(self.start, self.end)[:4])
        return helps and not self.hedged and len(self._unknown_words()) <= 1 and self._mentions(self.start)

    @property
    def subject(self) -> tuple[TokenPair, ...]:
        """Give the province that a garbled order in words opens with. If the sender has no unit there, it is talk."""
        named = self._any_name(self.start)
        if named is None or "-" in self.texts or not self._unknown_words():
            return ()
        goes_on_in_words = self._typed(self.start + 1).islower() and len(self.texts[1]) > 1
        if not goes_on_in_words:
            return ()
        return (("SUBJECT", named.name),)

    @property
    def garbled(self) -> bool:
        """Say whether it starts as an order starts."""
        at = self.start
        while at < self.end - 1 and self._terminals(at) & {"POWER", "_LEAD"} and not self._name(at):
            at += 1
        terminals = self._terminals(at)
        unknown = len(self._unknown_words())
        if any(terminal.endswith("_OPENER") for terminal in terminals):  # A rule part's order with no unit.
            return not self.hedged and unknown <= 1 and self.end - at <= 4
        if "WAIVE" in terminals:
            return not self.hedged
        if terminals & _OPENING_VERBS and len(self.search.words[at].text) > 1:
            return self._garbled_after_verb(at, unknown)
        if terminals & UNIT_TYPES and at + 1 < self.end and self._garbled_after_type(at + 1, unknown):
            return True
        if self.hedged:
            return False
        named = self._name(at)
        if named:
            return self._garbled_after_province(at, named.end, unknown)
        return self._garbled_from_the_start(at, unknown)

    def _garbled_after_verb(self, verb: int, unknown: int) -> bool:
        """Weigh words such as "Build Xyz", which open with an order's verb."""
        if self.hedged or not THANKS.isdisjoint(self.texts) or unknown > 2:
            return False
        stands_alone = verb + 1 == self.end and "_ATTACK" not in self._terminals(verb)
        return stands_alone or self._mentions(verb + 1)

    def _garbled_after_type(self, at: int, unknown: int) -> bool:
        """Weigh words such as "A Xyz H", from the word after the unit's type."""
        if self.search.words[at].text in ("in", "at", "-") and at + 1 < self.end:
            at += 1
        named = self._any_name(at)
        if named:
            is_clear = (named.name.exact and unknown <= 2) or not (unknown or named.name.weak)
            if is_clear or self._verb(named.end):
                return True
        has_verb = any(self._verb(each) for each in range(at, at + 4))
        if not has_verb or unknown > 3 or self.hedged:
            return False
        may_be_article = self.search.words[at - 1].text == "a" and not self._typed(at)[0].isupper()
        return not may_be_article or self._mentions(at)

    def _garbled_after_province(self, at: int, end: int, unknown: int) -> bool:
        """Weigh words such as "Par-Xyz", which open with a province whose name stops before `end`."""
        is_code = len(self.search.words[at].text) == 3 and end == at + 1
        if self._verb(end):
            return unknown <= 1 or (unknown <= 2 and (is_code or self._mentions(end)))
        has_one_stray_word = self._unknown_words() == [end]  # As in "Paris dances to Gascony".
        if has_one_stray_word and self._verb(end + 1) and self._name(end + 2):
            return True
        return is_code and unknown <= 1 and end < self.end and self._mentions(end)

    def _garbled_from_the_start(self, at: int, unknown: int) -> bool:
        """Weigh words such as "Xyz to Bur", in which only what follows the first word looks like an order."""
        words = self.search.words
        verb = next((each for each in (at + 1, at + 2) if self._verb(each)), None)
        if verb is None or unknown > 2:
            return False
        rest = range(verb + 1, self.end)
        has_code = any(len(words[each].text) == 3 and self._name(each) for each in rest)
        may_be_misspelt = self._name(at, loose=True) is not None
        if words[verb].text == "-":
            if has_code or (self._name(verb - 1) and self._name(verb + 1, loose=True)):
                return True
            return self._mentions(verb + 1) and (may_be_misspelt or not words[verb].before)
        if may_be_misspelt and len(words[verb].text) > 3:
            return not unknown
        goal = self._name(verb + 1)
        if may_be_misspelt and verb == at + 1 and goal and goal.end == self.end:
            return True
        if unknown > 1 or words[at].text in self.search.lexicon.keywords:
            return False
        return has_code or self._has_unit(rest)

    def advice(self) -> str:
        """Say what is wrong with a garbled order, and the likely fix."""
        variant = self.search.variant
        if "?" in self.texts:
            return "This ends in a question mark, so it wasn't taken as an order. If it is one, send it without."
        unknown = self._unknown_words()
        if not unknown:
            return f"This isn't a whole order.{EXAMPLES}"
        word = self._typed(unknown[0])[:40]
        if len(unknown) > 2 or self.hedged:
            return f"I was lost at “{word}”. Please put the order on a line of its own, with no remark."
        hint = suggestion(word, (province.name for province in variant.board.provinces.values()), likeness=0.7)
        return f"I don't know “{word}”.{hint or EXAMPLES}"

    def _is_power(self, word: str) -> bool:
        return bool(self.search.variant.find_power(word) or self.search.lexicon.misspelt_power(word))

    def _typed(self, at: int) -> str:
        word = self.search.words[at]
        return self.search.line[word.start : word.end]

    def _matches(self, at: int, loose: bool = False) -> list[Match]:
        if at >= self.end:
            return []
        return self.search.matches(at, loose)

    def _terminals(self, at: int) -> set[str]:
        return {terminal for match in self._matches(at) for terminal, _ in match.tokens}

    def _verb(self, at: int) -> bool:
        """Say whether an order's verb stands here, or just after a coast that does."""
        if "COAST" in self._terminals(at):
            at += 1
        return not _VERBS.isdisjoint(self._terminals(at))

    def _name(self, at: int, loose: bool = False) -> _Named | None:
        """Find the longest name of a province that starts at this word."""
        found = []
        for match in self._matches(at, loose):
            found += [_Named(match.end, value) for _, value in match.tokens if isinstance(value, Name)]
        return max(found, key=lambda named: named.end, default=None)

    def _any_name(self, at: int) -> _Named | None:
        return self._name(at) or self._name(at, loose=True)

    def _mentions(self, start: int) -> bool:
        """Say whether a province or a unit's type is named from here on."""
        for at in range(start, self.end):
            is_type = self._terminals(at) & UNIT_TYPES and self._typed(at) != "a"
            if is_type or self._name(at):
                return True
        return False

    def _has_unit(self, span: Sequence[int]) -> bool:
        return any(self._terminals(at) & UNIT_TYPES and self._name(at + 1) for at in span)

    def _unknown_words(self) -> list[int]:
        """Find the first few words that mean nothing to the grammar."""
        unknown: list[int] = []
        at = self.start
        while at < self.end and len(unknown) < 4:
            end = self._end_of_known_words(at)
            if end is None and self.search.words[at].text.isalnum():
                unknown.append(at)
            at = end or at + 1
        return unknown

    def _end_of_known_words(self, at: int) -> int | None:
        """Find where the longest match from this word ends. A power's initial and a far-fetched name don't count."""
        ends = []
        for match in self.search.matches(at):
            if {terminal for terminal, _ in match.tokens} != {"NATION"}:
                ends.append(match.end)
        if ends:
            return max(ends)
        named = self._name(at, loose=True)
        if named and not named.name.weak:
            return named.end
        return None
