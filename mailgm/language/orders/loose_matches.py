"""The tokens that can start at a point in a line, when some liberty is taken with its words.

Every match here costs at least LOOSE, which the search relies on. A match that ends where it starts supplies a mark
that the writer left out: `_GAP` for a dash, and `_NEXT` for a comma.
"""

from collections.abc import Iterator

from mailgm.language.orders.matches import LONGEST_NAME, LOOSE, SLIGHT, STRAINED, Match, Matcher
from mailgm.language.orders.names import Name, is_one_slip
from mailgm.language.orders.vocabulary import DIVISIONS, SIGN_OFFS, VERBS
from mailgm.rules.position import UnitKind, UnitType

_COMPASS_WORDS = frozenset({"n", "northern", "southern", "eastern", "western"})
_VERBS = frozenset({"_HOLD", "_TO", "SUPPORT", "CONVOY", "_RETREAT", "REMOVED", "_DITTO"})
_NAMES = frozenset({"POWER", "NATION", "PLACE", "SEA"})
_SHORTENED = {"supports": "SUPPORT", "convoys": "CONVOY", "retreat": "RETREAT_FIRST", "build": "_BUILD"}
_KIND_LETTERS = {"a": UnitKind.ARMY, "f": UnitKind.FLEET}
_SLIPS_FOR_TO = frozenset({"too", "tto", "ot", "ro", "yo", "ti", "tp"})
"""A letter is doubled, swapped, or struck beside its key. "No" and "so" are as near, and are words."""
_STRENGTHS = frozenset("123456789")
_MISSING_DASH = (("_GAP", ""),)
_MISSING_COMMA = (("_NEXT", ""),)


class Misspelt(str):
    """Stands for one of the grammar's words, and remembers what was typed for it."""

    typed: str

    @classmethod
    def of(cls, meant: str, typed: str) -> "Misspelt":
        """Pair the word that was meant with what was typed."""
        word = cls(meant)
        word.typed = typed
        return word


class LooseMatcher(Matcher):
    """Finds the matches that take a liberty."""

    def matches(self, at: int) -> list[Match]:
        """List those that start at this word. Of two that cost the same, the search prefers the earlier."""
        text = self.text(at)
        if text == "2" and self._is_inside(at) and not self.is_unit_type(at + 1):
            return [Match(at + 1, (("_TO", Misspelt.of("to", text)),), LOOSE)]
        if text == "-" and self.is_support(at - 1) and self.opens_unit(at + 1):
            return [Match(at + 1, (), LOOSE), *self._list_of_forces(at)]  # The dash of "A Pic-S-A Bur" is no move.
        if not text.isalpha():
            return [*self._dots(at), *self._strength(at), *self._list_of_forces(at)]
        return [
            *self._list_of_forces(at),
            *self._run_together(at),
            *self._loose_names(at),
            *self._province_repeated(at),
            *self._coast_first(at),
            *self._coast_initial(at),
            *self._stroke_for_comma(at),
            *self._misspelt_keywords(at),
            *self._misspelt_to(at),
            *self._shortened_verb(at),
            *self._misspelt_power(at),
            *self._missing_mark(at),
            *self._stray_type(at),
        ]

    def _is_inside(self, at: int) -> bool:
        return 0 < at < len(self.words) - 1

    def _is_verb(self, at: int) -> bool:
        return not _VERBS.isdisjoint(self.lexicon.terminals(self.text(at)))

    def _is_place(self, letters: str) -> bool:
        return "PLACE" in self.lexicon.terminals(letters)

    def _dots(self, at: int) -> Iterator[Match]:
        """Read a row of dots that leads from a unit to its order, as in "A Par...Gas" and "A Par...holds"."""
        if self.line.startswith("..", self.words[at].start) and self._is_inside(at):
            yield Match(at + 1, _MISSING_DASH, STRAINED)
            if self._is_verb(at + 1):
                yield Match(at + 1, (), LOOSE)

    def _strength(self, at: int) -> Iterator[Match]:
        """Read 2A as a double army. In a game that has none, the number that opens a line only counts the orders."""
        kind = _KIND_LETTERS.get(self.text(at + 1))
        if kind is None or self.words[at + 1].before or self.text(at) not in _STRENGTHS:
            return
        unit_type = UnitType(kind, int(self.text(at)))
        if unit_type in self.lexicon.variant.unit_types.values():
            yield Match(at + 2, (("TYPE", unit_type),), LOOSE)
        elif at == 0:
            yield Match(at + 1, (), LOOSE)

    def _list_of_forces(self, at: int) -> Iterator[Match]:
        """Read what parts a space from the forces listed after it, as in "Lon: 2C". Without it, C may be a convoy."""
        if at == 0:
            return
        first = at
        if self.text(at) == "-" and at + 1 < len(self.words):
            first += 1
        text = self.text(first)
        is_count = text.isdigit() or "NUMERAL" in self.lexicon.terminals(text)
        is_force = self.is_unit_type(first) and (len(text) > 1 or ":" in self.words[at].before)
        if is_count or is_force:
            yield Match(first, (("_STOCKED", ":"),), LOOSE)

    def _run_together(self, at: int) -> Iterator[Match]:
        """Read one word as two, as in SA for "supports army", Spasc and FBre."""
        text = self.text(at)
        if len(text) < 2 or text in self.lexicon.keywords:
            return
        board = self.lexicon.variant.board
        for cut in {1, 2, len(text) - 2}:
            for head in self.lexicon.tokens.get(text[:cut], ()):
                for tail in self.lexicon.tokens.get(text[cut:], ()):
                    terminals = (head[0], tail[0])
                    verb_and_type = cut == 1 and tail[0] == "TYPE" and head[0] != "TYPE"
                    place_and_coast = terminals == ("PLACE", "COAST") and board[head[1].exact].coasts
                    type_and_place = terminals == ("TYPE", "PLACE") and self._looks_like_two_words(at, cut)
                    if verb_and_type or place_and_coast or type_and_place:
                        yield Match(at + 1, (head, tail), LOOSE)

    def _looks_like_two_words(self, at: int, cut: int) -> bool:
        """Say whether a capital marks the cut, or else the word is no province and yet a dash follows it."""
        typed = self.typed(at)
        if typed[cut : cut + 1].isupper() and not typed.isupper():
            return True
        return self.line.startswith("-", self.words[at].end) and not self.lexicon.provinces.could_name(self.text(at))

    def _loose_names(self, at: int) -> Iterator[Match]:
        """Read the next few words as a province's name that is cut short or misspelt."""
        texts: tuple[str, ...] = ()
        for last in range(at, min(at + LONGEST_NAME + 1, len(self.words))):
            text = self.text(last)
            inside_name = bool(texts) and "".join(texts) in self.lexicon.prefixes
            if text == "-" and inside_name and last + 1 < len(self.words):
                if self._is_place(self.text(last + 1)):  # As in Barad-Udun, where the dash is a move.
                    return
                continue
            if not text.isalpha() or (texts and ":" in self.words[last].before):
                return
            texts += (text,)
            if self._is_place("".join(texts)):
                yield from self._name_written_apart(texts, last + 1)
            elif len(texts) > 1 or not self._is_reserved(at):
                yield from self._inexact_name(texts, at, last + 1)

    def _name_written_apart(self, texts: tuple[str, ...], end: int) -> Iterator[Match]:
        """Read a name of one word that was typed as two, as in Wilder Lands."""
        if len(texts) > 1 and all(len(text) > 2 and not self._is_place(text) for text in texts):
            for token in self.lexicon.tokens["".join(texts)]:
                if token[0] in ("PLACE", "SEA"):
                    yield Match(end, (token,), LOOSE)

    def _inexact_name(self, texts: tuple[str, ...], at: int, end: int) -> Iterator[Match]:
        # "Par H" is only one slip from a name, but a short word that means something is no slip.
        short_words = [text for text in texts[1:] if len(text) < 3 and text != "of"]
        swallows_word = any(len(text) < 2 or text in self.lexicon.keywords for text in short_words)
        is_power = "POWER" in self.lexicon.terminals("".join(texts))
        provinces, weak = self.lexicon.provinces.loose(texts, not (swallows_word or is_power))
        if len(texts) > 1 and self._hides_other_place(texts, provinces):
            provinces, weak = self.lexicon.provinces.loose(texts, False)
        if provinces:
            typed = self.line[self.words[at].start : self.words[end - 1].end]
            for token in self.lexicon.place_tokens(Name(typed, provinces, weak=weak)):
                yield Match(end, (token,), LOOSE)

    def _hides_other_place(self, texts: tuple[str, ...], provinces: tuple[str, ...]) -> bool:
        """Say whether the last word names some other province. "North Swe" is no slip for North Sea."""
        names = [value for terminal, value in self.lexicon.tokens.get(texts[-1], ()) if terminal == "PLACE"]
        return any(name.exact not in provinces for name in names)

    def _is_reserved(self, at: int) -> bool:
        """Say whether a word is the grammar's own, and doesn't stand where only a province's name could."""
        text, previous = self.text(at), self.text(at - 1)
        if text in VERBS["S"]:
            return True  # "Help" is one slip from Hel.
        if self.text(at + 1) in ("army", "fleet") and "POWER" in self.lexicon.terminals(text):
            return True  # "The English fleet" is not the English Channel.
        if text not in self.lexicon.keywords or "COAST" in self.lexicon.terminals(text):
            return False
        follows_type = at > 0 and len(text) < 3 and "TYPE" in self.lexicon.terminals(previous)
        ends_move = len(text) > 3 and at == len(self.words) - 1 and previous == "-" and text in self.lexicon.fillers
        return not (follows_type or ends_move or self.is_short_destination(at))

    def _province_repeated(self, at: int) -> Iterator[Match]:
        """Pass over the unit's own province in "A Par holds Paris" and "A Par moves from Paris to Gas"."""
        if self.text(at) == "from":
            start = at + 1
        elif self._follows_hold(at):
            start = at
        else:
            return
        for match in self.places_at(start):
            _, name = match.tokens[0]
            if name.exact in self.provinces_before(at):
                yield Match(match.end, (), LOOSE)

    def _follows_hold(self, at: int) -> bool:
        for word in reversed(self.words[max(at - 3, 0) : at]):
            if word.text not in ("in", "at", "the"):
                return "_HOLD" in self.lexicon.terminals(word.text)
        return False

    def _coast_first(self, at: int) -> Iterator[Match]:
        """Read a coast that comes before its province, as in "the north coast of Spain" and "northern Spain"."""
        coasts = [match for match in self.look_up(at) if match.terminal == "COAST"]
        if self.text(at) in _COMPASS_WORDS:
            coasts.append(Match(at + 1, (("COAST", self.text(at)),)))
        for coast in coasts:
            start = coast.end
            if self.text(start) == "of":
                start += 1
            for place in self.places_at(start):
                _, name = place.tokens[0]
                if self.coasts_of(name.provinces):
                    yield Match(place.end, place.tokens + coast.tokens, LOOSE)

    def _coast_initial(self, at: int) -> Iterator[Match]:
        """Read a last lone letter as a coast, as in "F Mao-Spa n"."""
        text = self.text(at)
        if len(text) > 1 or self.text(at + 1).isalpha():
            return
        if text.upper() + "C" in self.coasts_of(self.provinces_before(at)):
            yield Match(at + 1, (("COAST", "/" + text),), 2 * LOOSE)

    def _stroke_for_comma(self, at: int) -> Iterator[Match]:
        """Read a stroke that parts a list. In "A Bre/Par, A Pic H" the comma does that, so the stroke is a move."""
        if self.words[at].before.strip() != "/":
            return
        if not any(self.text(place.end) == "," for place in self.places_at(at)):
            yield Match(at, _MISSING_COMMA, STRAINED + SLIGHT)

    def _misspelt_keywords(self, at: int) -> Iterator[Match]:
        """Read a misspelt word of the grammar's. It must be near a unit's type, or "Paris sands" would be an order.

        Between two provinces, a slip for "supports" or "convoys" can be nothing else.
        """
        text = self.text(at)
        if len(text) < 4 or text in self.lexicon.tokens:
            return
        if self.has_unit_type(at - 5, at + 2):
            keywords = self.lexicon.long_keywords
        elif at == 0 and self._is_place(self.text(1)):
            keywords = ["army", "fleet"]
        elif self.provinces_before(at) and any(self.places_at(at + 1)):
            keywords = ["supports", "support", "convoys"]
        else:
            return
        for keyword in keywords:
            if _is_slip_for(text, keyword):
                meant = Misspelt.of(keyword, self.typed(at))
                for terminal in sorted(self.lexicon.terminals(keyword) - self.lexicon.ignored - _NAMES):
                    yield Match(at + 1, ((terminal, meant),), LOOSE + SLIGHT)

    def _misspelt_to(self, at: int) -> Iterator[Match]:
        """Read a slip for "to" between a province and another that ends the order, as in "Ruh too Mun"."""
        text = self.text(at)
        if text not in _SLIPS_FOR_TO or not self.provinces_before(at):
            return
        if any(self.text(place.end) in ("", ",", ";", ".") for place in self.places_at(at + 1)):
            yield Match(at + 1, (("_TO", Misspelt.of("to", text)),), LOOSE)

    def _shortened_verb(self, at: int) -> Iterator[Match]:
        """Read a verb that is cut short before a unit, as in "F Nth con A Yor-Bel", or an x that means "attacks"."""
        text = self.text(at)
        if text == "x" and self._is_place(self.text(at + 1)):
            yield Match(at + 1, (("_TO", Misspelt.of("to", text)),), LOOSE)
        if len(text) < 2 or text in self.lexicon.keywords or not self.opens_unit(at + 1):
            return
        for verb, terminal in _SHORTENED.items():
            remaining = iter(verb)
            if text[0] == verb[0] and all(letter in remaining for letter in text):
                yield Match(at + 1, ((terminal, Misspelt.of(verb, self.typed(at))),), LOOSE)

    def _misspelt_power(self, at: int) -> Iterator[Match]:
        """Read a misspelt power, but only where the order doesn't hang on it."""
        if at == 0 or self.opens_unit(at + 1):
            power = self.lexicon.misspelt_power(self.text(at))
            if power:
                yield Match(at + 1, (("POWER", power),), LOOSE + SLIGHT)

    def _missing_mark(self, at: int) -> Iterator[Match]:
        """Supply a comma before a unit's type, or a dash before any other word, as in "A Par Gas"."""
        if self.is_unit_type(at):
            # In "North: A Par H" the first word is a heading, and not a fleet in the North Sea that holds as well.
            is_heading = self.text(at - 1) in DIVISIONS and (at == 1 or ":" in self.words[at].before)
            if not is_heading:
                yield Match(at, _MISSING_COMMA, LOOSE)
        elif at > 0 and "\n" not in self.words[at].before:
            beside_filler = self.lexicon.is_filler(self.text(at)) or self.lexicon.is_filler(self.text(at - 1))
            if not beside_filler and not (self.text(at) in SIGN_OFFS and "." in self.words[at].before):
                yield Match(at, _MISSING_DASH, STRAINED)

    def _stray_type(self, at: int) -> Iterator[Match]:
        """Read a type that is out of place, as in "F-Lon-Wal" and "Lon F-Wal"."""
        text, following = self.text(at), self.text(at + 1)
        if text not in _KIND_LETTERS or not self.is_unit_type(at):
            return
        opens_order = at == 0 or self.text(at - 1) in (",", ";")
        if following == "-" and opens_order:
            for token in self.lexicon.tokens[text]:
                if token[0] == "TYPE":
                    yield Match(at + 2, (token,), STRAINED)
        elif at > 0 and (not following or self._is_verb(at + 1)):
            yield Match(at + 1, ((_KIND_LETTERS[text].name, text),), STRAINED)


def _is_slip_for(text: str, keyword: str) -> bool:
    """Say whether a word is one slip from a keyword. Too many words of four letters are, so those must be a swap."""
    if keyword[0] != text[0]:
        return False
    is_distinctive = max(len(text), len(keyword)) > 4 or keyword == "army" or sorted(keyword) == sorted(text)
    return is_distinctive and is_one_slip(text, keyword)
