"""Telling a garbled order from chat, among words that the grammar has turned down."""

from collections.abc import Sequence

from mailgm.language.orders.lexicon import UNIT_TYPES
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
        return not (self.courteous or explains or HEDGES.isdisjoint(self.texts))

    @property
    def courteous(self) -> bool:
        """Say whether it is a greeting, or words that only introduce the orders."""
        others = [w for w in self.texts[:20] if w not in _COURTESIES and not self._is_power(w)]
        if self.texts[:2] in (["no", "wait"], ["i", "forgot"]) and len(self.texts) <= 3:
            return True
        if self.texts == ["change", "of", "plan"]:
            return True
        if len(self.texts) > 20 or self.texts[0] in ("you", "they"):
            return False
        return HEDGES.isdisjoint(others) and len(others) <= (2 if self.texts[0] in _GREETINGS else 0)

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
        return sum(word.isalpha() and word not in _COURTESIES and not self._is_power(word) for word in words) <= 1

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
        named = self._name(self.start) or self._name(self.start, loose=True)
        wordy = named and "-" not in self.texts and self._unknown_words() and self._typed(self.start + 1).islower()
        return (("SUBJECT", named[1]),) if named and wordy and len(self.texts[1]) > 1 else ()

    @property
    def garbled(self) -> bool:
        """Say whether it starts as an order starts."""
        at = self.start
        while at < self.end - 1 and self._terminals(at) & {"POWER", "_LEAD"} and not self._name(at):
            at += 1
        unknown = len(self._unknown_words())
        if any(terminal.endswith("_OPENER") for terminal in self._terminals(at)):  # A rule part's order with no unit.
            return not self.hedged and unknown <= 1 and self.end - at <= 4
        if "WAIVE" in self._terminals(at):
            return not self.hedged
        if self._terminals(at) & _OPENING_VERBS and len(self.search.words[at].text) > 1:
            alone = at + 1 == self.end and "_ATTACK" not in self._terminals(at)
            return (
                not self.hedged and THANKS.isdisjoint(self.texts) and unknown <= 2 and (self._mentions(at + 1) or alone)
            )
        typed = self._terminals(at) & UNIT_TYPES
        if typed and at + 1 < self.end and self._garbled_after_type(at + 1, unknown):
            return True
        return not self.hedged and self._garbled_without_type(at, unknown)

    def _garbled_after_type(self, at: int, unknown: int) -> bool:
        at += self.search.words[at].text in ("in", "at", "-") and at + 1 < self.end
        if named := self._name(at) or self._name(at, loose=True):
            end, name = named
            if self._verb(end) or (name.exact and unknown <= 2) or (not unknown and not name.weak):
                return True
        is_article = self.search.words[at - 1].text == "a"
        capital = self._typed(at)[0].isupper()
        verb = any(self._verb(each) for each in range(at, at + 4))
        return verb and unknown <= 3 and (capital or not is_article or self._mentions(at)) and not self.hedged

    def _garbled_without_type(self, at: int, unknown: int) -> bool:
        words = self.search.words
        if named := self._name(at):
            end, _ = named
            is_code = len(words[at].text) == 3 and end == at + 1
            if self._verb(end):
                return unknown <= 1 or (unknown <= 2 and (is_code or self._mentions(end)))
            if self._verb(end + 1) and self._unknown_words() == [end] and self._name(end + 2):
                return True
            return is_code and unknown <= 1 and end < self.end and self._mentions(end)
        verb = next((each for each in (at + 1, at + 2) if self._verb(each)), None)
        if verb is None or unknown > 2:
            return False
        if words[verb].text == "-" and self._name(verb - 1) and self._name(verb + 1, loose=True):
            return True
        rest = range(verb + 1, self.end)
        coded = any(len(words[each].text) == 3 and self._name(each) for each in rest)
        if words[verb].text == "-":
            return coded or (self._mentions(verb + 1) and bool(self._name(at, loose=True) or not words[verb].before))
        if self._name(at, loose=True) and len(words[verb].text) > 3:
            return not unknown
        if self._name(at, loose=True) and (self._name(verb + 1) or (0,))[0] == self.end and verb == at + 1:
            return True
        return unknown <= 1 and words[at].text not in self.search.lexicon.keywords and (coded or self._has_unit(rest))

    def advice(self) -> str:
        """Say what is wrong with a garbled order, and the likely fix."""
        variant = self.search.variant
        if "?" in self.texts:
            return "This ends in a question mark, so it wasn't taken as an order. If it is one, send it without."
        if not (unknown := self._unknown_words()):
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

    def _terminals(self, at: int) -> set[str]:
        matches = self.search.matches(at) if at < self.end else ()
        return {terminal for match in matches for terminal, _ in match.tokens}

    def _verb(self, at: int) -> bool:
        at += "COAST" in self._terminals(at)
        return not _VERBS.isdisjoint(self._terminals(at))

    def _name(self, at: int, loose: bool = False) -> tuple[int, Name] | None:
        matches = self.search.matches(at, loose) if at < self.end else ()
        named = [(match.end, value) for match in matches for _, value in match.tokens if isinstance(value, Name)]
        return max(named, key=lambda each: each[0], default=None)

    def _mentions(self, start: int) -> bool:
        """Say whether a province or a unit's type is named from here on."""
        span = range(start, self.end)
        return any(self._name(at) or (self._terminals(at) & UNIT_TYPES and self._typed(at) != "a") for at in span)

    def _has_unit(self, span: Sequence[int]) -> bool:
        return any(self._terminals(at) & UNIT_TYPES and self._name(at + 1) for at in span)

    def _unknown_words(self) -> list[int]:
        """Find the first few words that mean nothing to the grammar."""
        unknown: list[int] = []
        at = self.start
        while at < self.end and len(unknown) < 4:
            ends = [
                match.end
                for match in self.search.matches(at)
                if any(t != "NATION" for t, _ in match.tokens) or not match.tokens
            ]
            if not ends and (named := self._name(at, loose=True)) and not named[1].weak:
                ends = [named[0]]
            if not ends and self.search.words[at].text.isalnum():
                unknown.append(at)
            at = max(ends, default=at + 1)
        return unknown
