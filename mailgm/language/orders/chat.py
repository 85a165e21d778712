"""Telling a garbled order from chat, among words that the grammar has turned down."""

from collections.abc import Sequence

from mailgm.language.orders.lexicon import TYPES, Meaning
from mailgm.language.orders.names import Name
from mailgm.language.orders.search import Search
from mailgm.rules.spelling import suggestion


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


HEDGES = _set(
    """? ~ if unless whether or but except not no never dont wont cant didnt doesnt isnt shouldnt wouldnt maybe perhaps
    probably possibly might may could should would think thought guess expect suspect suppose wonder fear hope hoping
    hopefully wish consider considered considering suggest suggests suggested said says told asked promised wants
    wanted was were had did last previous previously earlier next later he she they his her their him them you your
    youll youd hell theyll cancel ignore scratch forget"""
)
"""Words that make an order beside them something less than an order."""

DANGLING = _set("move moves moving order orders ordered play plays try do with that about to not will is was either or")
"""Words on which a sentence doesn't end, so that it runs on into the next line."""

EXAMPLES = " Orders look like these: …"
"""Stands in a message until the position is known, and with it the sender's units."""

THANKS = _set("thanks thank thx cheers regards because since so")
_GREETINGS = _set("hi hello hey dear morning evening greetings thanks cheers regards")
_COURTESIES = _GREETINGS | _set(
    """good ok okay right well so sorry oops actually correction change changed of plan plans mind update updated
    revised new final provisional preliminary here they are is my our the a one more order orders move moves for
    this turn season as follows following please gm judge all there i we have made make submit submitting enter these go
    thank you and also then now instead unit units am im late delay first second third thought thoughts on wait"""
)
_DAILY_LIFE = _set(
    """flight flights flew flying train trains eurostar bus coach taxi car drive drove driving ride rode trip
    journey travel travelled traveled travelling traveling commute commuting holiday holidays vacation airport
    ticket tickets hotel motorway traffic house job office conference wedding wife husband sister brother son daughter
    mother father parents family"""
)
_VERBS = _set("_TO _HOLD SUPPORT CONVOY _RETREAT REMOVED _BUILT _SUPPORTED_BY _MUTUAL")
_HELP = _set("SUPPORT CONVOY _SUPPORTED_BY _CONVOYED_BY")
_OPENING_VERBS = _set("_MOVE _HOLD_FIRST SUPPORT CONVOY RETREAT_FIRST REMOVE _BUILD WAIVE _ATTACK")


class Words:
    """A stretch of a line that isn't a statement."""

    def __init__(self, search: Search, start: int, end: int) -> None:
        self.search = search
        atoms = search.atoms
        while start < end - 1 and atoms[start].word in ("-", "+"):
            start += 1
        self.start, self.end = start, end
        self.words = [atom.word for atom in atoms[start:end]]

    @property
    def hedged(self) -> bool:
        explains = self.words[0] in ("because", "since") and self.start > 0 and "?" not in self.words
        return not (self.courteous or explains or HEDGES.isdisjoint(self.words))

    @property
    def courteous(self) -> bool:
        """A greeting, or words that only introduce the orders."""
        others = [w for w in self.words[:20] if w not in _COURTESIES and not self._is_power(w)]
        if self.words[:2] in (["no", "wait"], ["i", "forgot"]) and len(self.words) <= 3:
            return True
        if len(self.words) > 20 or self.words[0] in ("you", "they"):
            return False
        return HEDGES.isdisjoint(others) and len(others) <= (2 if self.words[0] in _GREETINGS else 0)

    @property
    def of_daily_life(self) -> bool:
        """As in "the train from Paris to Brest", which has no unit's type and no province's code."""
        span = range(self.start, self.end)
        if _DAILY_LIFE.isdisjoint(self.words) or any(
            self._terminals(at) & TYPES and self._typed(at) != "a" for at in span
        ):
            return False
        return not any(len(named[1].text) == 3 for at in span if (named := self._name(at)))

    @property
    def announces(self) -> bool:
        """As in "My orders for this turn are"."""
        return self.words[0] in ("my", "our") and not {"order", "orders", "move", "moves"}.isdisjoint(self.words)

    def plain(self, words: Sequence[str]) -> bool:
        """Whether they say nothing of their own, but for a word that may be the game's name."""
        return sum(word.isalpha() and word not in _COURTESIES and not self._is_power(word) for word in words) <= 1

    @property
    def continues(self) -> bool:
        """Whether it reads like the rest of the order before it."""
        if not any(self._name(at) for at in range(self.start, min(self.end, self.start + 3))):
            return False
        return not self._strange() and not self._terminals(self.start) & (TYPES | _OPENING_VERBS)

    @property
    def adds_help(self) -> bool:
        """As in "(S A Mar)", which is no idle remark after an order."""
        helps = any(not self._terminals(at).isdisjoint(_HELP) for at in range(self.start, self.end)[:4])
        return helps and not self.hedged and len(self._strange()) <= 1 and self._mentions(self.start)

    @property
    def subject(self) -> tuple[Meaning, ...]:
        """The province that a garbled order in plain words opens with. If the sender has no unit there, it is talk."""
        named = self._name(self.start) or self._name(self.start, loose=True)
        wordy = named and "-" not in self.words and self._strange() and self._typed(self.start + 1).islower()
        return (("SUBJECT", named[1]),) if named and wordy and len(self.words[1]) > 1 else ()

    @property
    def garbled(self) -> bool:
        """Whether it starts as an order starts."""
        at = self.start
        while at < self.end - 1 and self._terminals(at) & {"POWER", "_LEAD"} and not self._name(at):
            at += 1
        strange = len(self._strange())
        if any(terminal.endswith("_OPENER") for terminal in self._terminals(at)):  # A rule part's order with no unit.
            return not self.hedged and strange <= 1 and self.end - at <= 4
        if "WAIVE" in self._terminals(at):
            return not self.hedged
        if self._terminals(at) & _OPENING_VERBS and len(self.search.atoms[at].word) > 1:
            alone = at + 1 == self.end and "_ATTACK" not in self._terminals(at)
            return (
                not self.hedged and THANKS.isdisjoint(self.words) and strange <= 2 and (self._mentions(at + 1) or alone)
            )
        typed = self._terminals(at) & TYPES
        if typed and at + 1 < self.end and self._garbled_after_type(at + 1, strange):
            return True
        return not self.hedged and self._garbled_without_type(at, strange)

    def _garbled_after_type(self, at: int, strange: int) -> bool:
        at += self.search.atoms[at].word in ("in", "at", "-") and at + 1 < self.end
        if named := self._name(at) or self._name(at, loose=True):
            end, name = named
            if self._verb(end) or (name.exact and strange <= 2) or (not strange and not name.weak):
                return True
        is_article = self.search.atoms[at - 1].word == "a"
        capital = self._typed(at)[0].isupper()
        verb = any(self._verb(each) for each in range(at, at + 4))
        return verb and strange <= 3 and (capital or not is_article or self._mentions(at)) and not self.hedged

    def _garbled_without_type(self, at: int, strange: int) -> bool:
        atoms = self.search.atoms
        if named := self._name(at):
            end, _ = named
            is_code = len(atoms[at].word) == 3 and end == at + 1
            if self._verb(end):
                return strange <= 1 or (strange <= 2 and (is_code or self._mentions(end)))
            if self._verb(end + 1) and self._strange() == [end] and self._name(end + 2):
                return True
            return is_code and strange <= 1 and end < self.end and self._mentions(end)
        verb = next((each for each in (at + 1, at + 2) if self._verb(each)), None)
        if verb is None or strange > 2:
            return False
        if atoms[verb].word == "-" and self._name(verb - 1) and self._name(verb + 1, loose=True):
            return True
        rest = range(verb + 1, self.end)
        coded = any(len(atoms[each].word) == 3 and self._name(each) for each in rest)
        if atoms[verb].word == "-":
            return coded or (self._mentions(verb + 1) and bool(self._name(at, loose=True) or not atoms[verb].before))
        if self._name(at, loose=True) and len(atoms[verb].word) > 3:
            return not strange
        if self._name(at, loose=True) and (self._name(verb + 1) or (0,))[0] == self.end and verb == at + 1:
            return True
        return strange <= 1 and atoms[at].word not in self.search.lexicon.keywords and (coded or self._has_unit(rest))

    def advice(self) -> str:
        """What is wrong with a garbled order, and the likely fix."""
        variant = self.search.lexicon.variant
        if "?" in self.words:
            return "This ends in a question mark, so it wasn't taken as an order. If it is one, send it without."
        if not (strange := self._strange()):
            return f"This isn't a whole order.{EXAMPLES}"
        word = self._typed(strange[0])[:40]
        if len(strange) > 2 or self.hedged:
            return f"I was lost at “{word}”. Please put the order on a line of its own, with no remark."
        hint = suggestion(word, (province.name for province in variant.board.provinces.values()), likeness=0.7)
        return f"I don't know “{word}”.{hint or EXAMPLES}"

    def _is_power(self, word: str) -> bool:
        return bool(self.search.lexicon.variant.find_power(word) or self.search.lexicon.misspelt_powers(word))

    def _typed(self, at: int) -> str:
        atom = self.search.atoms[at]
        return self.search.line[atom.start : atom.end]

    def _terminals(self, at: int) -> set[str]:
        edges = self.search.edges(at) if at < self.end else ()
        return {terminal for edge in edges for terminal, _ in edge.tokens}

    def _verb(self, at: int) -> bool:
        at += "COAST" in self._terminals(at)
        return not _VERBS.isdisjoint(self._terminals(at))

    def _name(self, at: int, loose: bool = False) -> tuple[int, Name] | None:
        edges = self.search.edges(at, loose) if at < self.end else ()
        named = [(edge.end, value) for edge in edges for _, value in edge.tokens if isinstance(value, Name)]
        return max(named, key=lambda each: each[0], default=None)

    def _mentions(self, start: int) -> bool:
        """Whether a province or a unit's type is named from here on."""
        span = range(start, self.end)
        return any(self._name(at) or (self._terminals(at) & TYPES and self._typed(at) != "a") for at in span)

    def _has_unit(self, span: Sequence[int]) -> bool:
        return any(self._terminals(at) & TYPES and self._name(at + 1) for at in span)

    def _strange(self) -> list[int]:
        """The first few words that mean nothing to the grammar."""
        strange: list[int] = []
        at = self.start
        while at < self.end and len(strange) < 4:
            ends = [
                edge.end
                for edge in self.search.edges(at)
                if any(t != "NATION" for t, _ in edge.tokens) or not edge.tokens
            ]
            if not ends and (named := self._name(at, loose=True)) and not named[1].weak:
                ends = [named[0]]
            if not ends and self.search.atoms[at].word.isalnum():
                strange.append(at)
            at = max(ends, default=at + 1)
        return strange
