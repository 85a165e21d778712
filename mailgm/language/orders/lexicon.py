"""All the words that a variant's orders can use, and the tokens that each can stand for.

A spelling of several words is kept under its letters alone, so "north sea" and "northsea" are one entry.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from mailgm.language.orders.foreign_names import foreign_spellings
from mailgm.language.orders.names import Name, ProvinceNames, is_one_slip
from mailgm.language.phases import opening_words
from mailgm.language.tokens import TokenPair, spelling
from mailgm.rules.variant import Variant

UNIT_TYPES = frozenset({"TYPE", "ARMY", "FLEET", "LOADED"})
"""The terminals that give a unit's type."""


class Lexicon:
    """Looks up the grammar's own words, and a variant's provinces, powers and types of unit."""

    def __init__(self, variant: Variant, spellings: Mapping[str, Iterable[str]], ignored: Iterable[str]) -> None:
        self.variant = variant
        self.provinces = ProvinceNames(variant.board)
        self.phase_openers = opening_words(variant.calendar)
        self.ignored = frozenset(ignored)
        """The terminals whose words may be passed over anywhere."""
        self.tokens: dict[str, list[TokenPair]] = {}
        """What each run of words can stand for, by its letters."""
        self.prefixes: set[str] = set()
        """The runs of words that a longer spelling begins with."""
        self.fillers: set[str] = set()
        """The spellings of the ignored terminals."""
        long_keywords: set[str] = set()
        for terminal, texts in spellings.items():
            for text in texts:
                self._add(spelling(text), terminal, text)
                if terminal in self.ignored:
                    self.fillers.add(text)
                if len(text) > 3 and text.isalpha():
                    long_keywords.add(text)
        self.keywords = frozenset(self.tokens)
        """The grammar's own words, without the variant's names."""
        self.long_keywords = sorted(long_keywords)
        """Those that are long enough to be known when they are misspelt."""
        self._add_provinces()
        for symbol, unit_type in variant.unit_types.items():
            self._add(spelling(symbol), "TYPE", unit_type)
        self._add_powers()
        self._long_power_names = list(self._power_names_longer_than(4))

    def terminals(self, letters: str) -> set[str]:
        """Name the terminals that a word, or a run of words, can stand for."""
        return {terminal for terminal, _ in self.tokens.get(letters, ())}

    def is_unit_type(self, letters: str) -> bool:
        """Say whether a word can give a unit's type."""
        return not UNIT_TYPES.isdisjoint(self.terminals(letters))

    def is_filler(self, letters: str) -> bool:
        """Say whether a word may be passed over."""
        return not self.ignored.isdisjoint(self.terminals(letters))

    def place_tokens(self, name: Name) -> Iterator[TokenPair]:
        """Yield the tokens that a province's name can stand for."""
        yield "GUESS" if name.weak else "PLACE", name
        if not self.variant.board.seas.isdisjoint(name.provinces):
            yield "SEA", name

    def misspelt_power(self, letters: str, shortest: int = 5) -> str | None:
        """Find the one power whose name is a single slip away from an unknown word."""
        if len(letters) < shortest or letters in self.tokens:
            return None
        near = {code for name, code in self._long_power_names if is_one_slip(letters, name)}
        if len(near) != 1:
            return None
        return near.pop()

    def _add(self, words: Sequence[str], terminal: str, value: object) -> None:
        """Enter a spelling. It replaces any earlier value that the same letters had for the same terminal."""
        for length in range(1, len(words)):
            self.prefixes.add("".join(words[:length]))
        letters = "".join(words)
        others = [token for token in self.tokens.get(letters, ()) if token[0] != terminal]
        self.tokens[letters] = [*others, (terminal, value)]

    def _add_provinces(self) -> None:
        foreign = [each for each in foreign_spellings(self.provinces) if "".join(each[0]) not in self.keywords]
        for words, code in (*foreign, *self.provinces.spellings):
            name = self.provinces.exact(words, code)
            for terminal, value in self.place_tokens(name):
                self._add(words, terminal, value)
            # On a board that has Annam, "A Sai-Ann" is a move, and not a unit with the zines' note for annihilated.
            letters = "".join(words)
            self.tokens[letters] = [token for token in self.tokens[letters] if token[0] != "REMARK"]

    def _add_powers(self) -> None:
        for power in self.variant.powers.values():
            for name in (power.code, power.name, power.adjective, power.adjective + "s", *power.aliases):
                self._add(spelling(name), "POWER", power.code)
            for name in (power.name, power.adjective):
                beginnings = {name[:length] for length in range(2, 6)}
                for short in {power.initial or name, *beginnings}:
                    self._add(spelling(short), "NATION", power.code)

    def _power_names_longer_than(self, length: int) -> Iterator[tuple[str, str]]:
        for letters, tokens in self.tokens.items():
            for terminal, code in tokens:
                if terminal == "POWER" and len(letters) > length:
                    yield letters, code
