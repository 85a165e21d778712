"""Picking out of unread words those that bear on orders: provinces, units, verbs, and signs of a change of mind."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import groupby
from typing import Any

from mailgm.language.orders import vocabulary
from mailgm.language.orders.grammar import language_of
from mailgm.language.orders.matches import LONGEST_NAME
from mailgm.language.orders.sounds import provinces_like
from mailgm.language.tokens import split_words
from mailgm.rules.position import UnitKind
from mailgm.rules.variant import Variant

FOLLOWS = "follows"
"""The verb of a move to wherever another unit is leaving."""

_VERB_TERMINALS = {
    "S": ("SUPPORT",),
    "C": ("CONVOY",),
    "H": ("_HOLD",),
    "-": ("_TO", "_MOVE", "_RETREAT"),
    "B": ("_BUILD",),
    "D": ("REMOVED", "_GONE"),
    "WAIVE": ("WAIVE",),
}
_DETERMINERS = frozenset({"the", "a", "an", "this", "of", "your"})
_STILL = frozenset({"pat", "tight", "put", "still", "fast", "firm"})
_COASTS = re.compile(r"(?:([nsew])c|/([nsew])|([nsew])(?:orth|outh|ast|est)(?:ern)?)")
_CANCELLING = re.compile(rf"\b(?:{vocabulary.CANCELLING_PHRASES})\b")
_CORRECTING = re.compile(rf"\b(?:{vocabulary.CORRECTING_PHRASES})\b")
_NOT_EARLIER = re.compile(
    r"\b(?:this|new|next|another|later|second) (?:letter|e?mail|message)\b|\bbefore (?:\w+day|the|then|long)\b"
    r"|\bjust sent\b|\bsent (?:all |you )?(?:that|th[eo]se|them|the above)\b"
)
_STARRED = re.compile(r"\*[^*]{2,30}|[^*]{2,30}\*")
"""A correction in the manner of text messages, such as "*MAO"."""
_INTERJECTION = re.compile(r"(?:^|[,.(…]\s*)(?:no|nope|sorry|er|um|edit)\s*[,.!:…-]|~~", re.IGNORECASE)
_RUN_TOGETHER = re.compile(r"(?<=[A-Za-z])(?=[A-Z][a-z]{2}(?:[A-Z]|\b))")
"""Where the spaces were left out, as in "AParBur"."""
_ELIDED_ARTICLE = re.compile(r"\b(?:l|d|(?:a|da|de|ne|su)ll)['’](?=\w)", re.IGNORECASE)
"""As in "vers l'Atlantique" and "nell'Egeo"."""
_LAST_LATIN_LETTER = "\u024f"
_CLAUSE_GAP = 0.35
_SENTENCE_GAP = 0.9
_CLUE_GAP = 0.12
_WORD_GAP = 0.02


def _without_doubles(word: str) -> str:
    return "".join(letter for letter, _ in groupby(word))


_MISSPELT_VERBS = {_without_doubles(verb): verb for verb in vocabulary.ORDER_VERBS}
"""The commonest slip is a letter that is doubled or isn't, as in "suport"."""


class Sort(Enum):
    """Says what a clue tells of."""

    PLACE = auto()
    COAST = auto()
    UNIT = auto()
    """One unit by its kind, as in "the fleet"."""
    UNITS = auto()
    """Several, as in "the armies" and "everyone"."""
    VERB = auto()


@dataclass(frozen=True)
class Clue:
    """Holds a word, or a name of several words, that bears on orders."""

    sort: Sort
    values: tuple[str, ...]
    """The provinces, coast, kind of unit or verb that it may mean. With none, it is a unit of any kind."""
    is_sure: bool = True
    """It can hardly be an ordinary word."""
    offset: float = 0
    """How far along the text it stands. The end of a clause or a sentence counts for much more than a word."""
    after: str = ""
    """The word before it, articles aside."""
    is_negated: bool = False
    is_attached: bool = False
    """It is one of a kind and a province that name a unit together, as in "the army in Paris"."""
    is_listed: bool = False
    """It is one of several provinces that are named together, as in "Ruhr and Kiel support it"."""
    clause: int = 0
    """The number of its clause. A word such as "it" ends one, since nothing after that is the verb's object."""


class UnreadText:
    """Weighs text that the grammar didn't take. With `by_sound`, a word that is only like a name counts too."""

    def __init__(self, text: str, variant: Variant, by_sound: bool = False) -> None:
        self.text = _RUN_TOGETHER.sub(" ", _ELIDED_ARTICLE.sub("", text))
        self._variant = variant
        self._by_sound = by_sound
        _, self._lexicon = language_of(variant)
        self._words = split_words(self.text)
        self.words = [word.text for word in self._words]
        self.plain = " ".join(word for word in self.words if word.isalnum())
        """Its words alone, for patterns to search."""

    def has(self, words: frozenset[str]) -> bool:
        """Say whether it has any of these words."""
        return not words.isdisjoint(self.words)

    @cached_property
    def cancels(self) -> bool:
        """Say whether it takes something back."""
        plain = re.sub(r"\b(?:dont|do not|never) forget\b", "", self.plain)
        return not vocabulary.CANCELLING.isdisjoint(plain.split()) or bool(_CANCELLING.search(plain))

    @property
    def points_to_earlier_letters(self) -> bool:
        """Say whether it speaks of what was sent before. "This email", "I sent those" and "a new letter" don't."""
        return not vocabulary.EARLIER.isdisjoint(_NOT_EARLIER.sub("", self.plain).split())

    @cached_property
    def corrects(self) -> bool:
        """Say whether it may put one thing in place of another."""
        is_marked = _CORRECTING.search(self.plain) or _STARRED.fullmatch(self.text) or _INTERJECTION.search(self.text)
        return self.cancels or self.has(vocabulary.CORRECTING) or bool(is_marked)

    @property
    def is_in_other_script(self) -> bool:
        """Say whether most of its letters aren't Latin, so that no clue could be found in it whatever it says."""
        letters = [letter for letter in self.text if letter.isalpha()]
        return sum(letter > _LAST_LATIN_LETTER for letter in letters) > len(letters) / 2

    @property
    def bears_on_orders(self) -> bool:
        """Say whether it surely names a unit, a province or an order's verb."""
        return any(clue.is_sure for clue in self.clues)

    @property
    def other_words(self) -> list[str]:
        """List the words that are part of no clue, without the marks between them."""
        others = []
        at = 0
        while at < len(self.words):
            length, clue = self._clue_at(at)
            if clue is None and self.words[at].isalnum():
                others.append(self.words[at])
            at += length
        return others

    @cached_property
    def clues(self) -> list[Clue]:
        """List its clues in order."""
        clues: list[Clue] = []
        offset = 0.0
        clause = 0
        is_negated = list_goes_on = False
        previous = ""
        at = 0
        while at < len(self.words):
            word = self.words[at]
            gap = self._gap_before(at)
            if self._joins_list(at, clues):
                gap = _WORD_GAP
                clues[-1] = replace(clues[-1], is_listed=True)
                list_goes_on = True
            offset += gap
            if gap > _WORD_GAP:
                is_negated = False
            if gap > _WORD_GAP or (word in vocabulary.STANDING_FOR_A_UNIT and not self._names_province(at + 1)):
                clause += 1
            length, clue = self._clue_at(at)
            if clue:
                offset += _CLUE_GAP
                after = clues[-1].after if list_goes_on else previous
                clue = replace(clue, offset=offset, after=after, is_negated=is_negated)
                clues.append(replace(clue, is_listed=list_goes_on, clause=clause))
                list_goes_on = False
                _attach_last(clues)
            if word == "nobody" or (is_negated and word in vocabulary.MOVING):
                clues.append(Clue(Sort.VERB, ("H",), False, offset))
            if word in vocabulary.NEGATIONS or (previous, word) in (("instead", "of"), ("rather", "than")):
                is_negated = self.words[at + 1 : at + 2] not in (["wait"], ["make"], ["sorry"])
            if word not in ("the", "my"):
                previous = word
            at += length
        return clues

    def _joins_list(self, at: int, clues: Sequence[Clue]) -> bool:
        """Say whether this is an "and" or a comma between two provinces, of which the first ends no order."""
        if self.words[at] not in ("and", ",", "nor") or not clues or clues[-1].sort is not Sort.PLACE:
            return False
        last = clues[-1]
        starts = range(max(at - LONGEST_NAME, 0), at)
        is_just_before = any(self._exact_name(start) == (at - start, last.values) for start in starts)
        if not is_just_before or not self._exact_name(at + 1)[0] or last.after in vocabulary.TOWARDS:
            return False
        opens_clause = len(clues) == 1 or clues[-2].clause != last.clause
        return opens_clause or last.is_listed or last.after in ("from", "by")

    def _names_province(self, at: int) -> bool:
        """Say whether a province comes next, or after one word, as in "him into Belgium"."""
        return bool(self._exact_name(at)[0] or self._exact_name(at + 1)[0])

    def _gap_before(self, at: int) -> float:
        word = self._words[at]
        follows_stop = ". " in word.before and self.words[at - 1] != "st"
        if word.text in (".", "?") or follows_stop or "\n" in word.before:
            return _SENTENCE_GAP
        if word.text in vocabulary.CLAUSE_BREAKS or ":" in word.before or "(" in word.before:
            return _CLAUSE_GAP
        return _WORD_GAP

    def _clue_at(self, at: int) -> tuple[int, Clue | None]:
        """Read the clue that starts at this word, if one does, and count the words that it takes."""
        if self.words[at] == "nor" and "neither" in self.words[:at]:
            return 1, None  # It would otherwise be taken for Norway or the North Sea.
        length, provinces = self._exact_name(at)
        if provinces:
            # After an article, a code is likely an ordinary word, as in "the war".
            is_word = length == 1 and len(self.words[at]) == 3 and self._typed(at).islower()
            is_sure = not (is_word and at > 0 and self.words[at - 1] in _DETERMINERS)
            return length, Clue(Sort.PLACE, provinces, is_sure)
        clue = self._unit(at) or self._verb(at)
        if clue:
            return 1, clue
        if self._by_sound:
            likeness = provinces_like(self._unknown_words(at), self._variant)
            if likeness.provinces:
                return likeness.length, Clue(Sort.PLACE, likeness.provinces, likeness.is_close)
        coast = _COASTS.fullmatch(self.words[at])
        if coast:
            side = coast[1] or coast[2] or coast[3]
            return 1, Clue(Sort.COAST, (f"{side.upper()}C",), is_sure=False)
        return 1, None

    def _exact_name(self, at: int) -> tuple[int, tuple[str, ...]]:
        longest: tuple[int, tuple[str, ...]] = (0, ())
        letters = ""
        for length, word in enumerate(self.words[at : at + LONGEST_NAME + 1], start=1):
            if word == "-" and letters:
                continue
            letters += word
            name = self._tokens(letters).get("PLACE")
            if name and (len(letters) > 2 or self._typed(at).isupper()):
                longest = (length, name.provinces)
            if letters not in self._lexicon.prefixes:
                break
        return longest

    def _unknown_words(self, at: int) -> tuple[str, ...]:
        """Take the few words from here on that may together be one badly spelt name."""
        words: list[str] = []
        for each in range(at, min(at + 3, len(self.words))):
            word = self.words[each]
            is_apart = each > at and (self._gap_before(each) > _WORD_GAP or self._verb(each) or self._unit(each))
            if is_apart or not word.isalpha() or (each > at and "PLACE" in self._tokens(word)):
                break
            words.append(word)
        return tuple(words)

    def _unit(self, at: int) -> Clue | None:
        word = self.words[at]
        tokens = self._tokens(word)
        sort = Sort.UNITS if word in vocabulary.PLURALS else Sort.UNIT
        if "FLEET" in tokens or word in vocabulary.FLEETS:
            return Clue(sort, (UnitKind.FLEET,), is_sure=word.startswith("fleet"))
        if "ARMY" in tokens or word in vocabulary.ARMIES:
            return Clue(sort, (UnitKind.ARMY,), is_sure=word in ("army", "armies"))
        if "UNIT" in tokens:
            return Clue(sort, ())
        if self._joins_names(at):
            return None
        if "TYPE" in tokens and (len(word) > 2 or self._typed(at).isupper() or self._exact_name(at + 1)[0]):
            return Clue(sort, (tokens["TYPE"].kind,), is_sure=len(word) > 2)
        if word == "corps":
            return Clue(sort, ())
        if " ".join(self.words[max(at - 1, 0) : at + 1]) in ("after all", "at all", "a lot", "a bunch"):
            return None
        following = [each for each in self.words[at + 1 : at + 4] if each not in ("of", "my", "the")]
        if word in vocabulary.EVERY_UNIT and not (following and self._lexicon.is_unit_type(following[0])):
            return Clue(Sort.UNITS, (), is_sure=False)
        return None

    def _joins_names(self, at: int) -> bool:
        """Say whether it is the "a" of "Roma a Venezia", which is no army."""
        if self._typed(at) not in ("a", "à") or not 0 < at < len(self.words) - 1:
            return False
        previous = self.words[at - 1]
        follows_name = "PLACE" in self._tokens(previous) or previous in vocabulary.FLEETS | vocabulary.ARMIES
        return follows_name and self._typed(at + 1).istitle()

    def _verb(self, at: int) -> Clue | None:
        word = _MISSPELT_VERBS.get(_without_doubles(self.words[at]), self.words[at])
        tokens = self._tokens(word)
        following = self.words[at + 1 : at + 3]
        for sign, terminals in _VERB_TERMINALS.items():
            if word in vocabulary.VERBS[sign] or not tokens.keys().isdisjoint(terminals):
                # One can "move the deadline". If it is the fleet that moves, that raises the doubt.
                is_sure = word in vocabulary.ORDER_VERBS and [word, *following[:1]] != ["move", "the"]
                is_sure = is_sure or (sign == "H" and not _STILL.isdisjoint(following[:1]))
                return Clue(Sort.VERB, (sign,), is_sure)
        if word == "back" and following[:1] in (["it"], ["that"], ["him"], ["up"]):
            return Clue(Sort.VERB, ("S",), is_sure=False)
        if word in vocabulary.FOLLOWING:
            return Clue(Sort.VERB, (FOLLOWS,), is_sure=False)
        return None

    def _tokens(self, letters: str) -> dict[str, Any]:
        return dict(self._lexicon.tokens.get(letters, ()))

    def _typed(self, at: int) -> str:
        word = self._words[at]
        return self.text[word.start : word.end]


def _attach_last(clues: list[Clue]) -> None:
    """Mark the last two clues if they name one unit, as "A Par" and "the Brest fleet" do."""
    if len(clues) < 2 or clues[-2].is_attached:
        return
    first, second = clues[-2:]
    words_between = round((second.offset - first.offset - _CLUE_GAP) / _WORD_GAP) - 1
    if (first.sort, second.sort) == (Sort.UNIT, Sort.PLACE):
        is_one_unit = words_between == 0 or (words_between <= 2 and second.after in ("in", "at", "from", "on"))
    else:
        is_pair = (first.sort, second.sort) == (Sort.PLACE, Sort.UNIT)
        is_one_unit = is_pair and words_between == 0 and (second.is_sure and first.after not in ("-", "to"))
    if is_one_unit:
        clues[-2:] = [replace(first, is_attached=True), replace(second, is_attached=True)]


def provinces_named(clues: Sequence[Clue]) -> set[str]:
    """Gather the provinces that the clues surely name."""
    provinces: set[str] = set()
    for clue in clues:
        if clue.sort is Sort.PLACE and clue.is_sure:
            provinces.update(clue.values)
    return provinces
