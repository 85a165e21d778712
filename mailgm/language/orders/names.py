"""Which provinces a few words can mean: by name, code or alias, or else as a prefix or a misspelling."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from mailgm.language.tokens import spelling
from mailgm.rules.board import Board, Terrain

_SMALL_WORDS = frozenset({"the", "of"})
_MOST_LETTERS = 40


@dataclass(frozen=True)
class Name:
    """Lists the provinces that something typed can mean."""

    text: str
    provinces: tuple[str, ...]
    exact: str | None = None
    """The one whose name, code or alias it is. A code such as Tyr can still begin another's name."""
    weak: bool = False
    """So short or so far off that an ordinary word would match as well."""


class Resemblance(NamedTuple):
    """Lists the provinces that some words resemble. `weak` is as in `Name`."""

    provinces: tuple[str, ...]
    weak: bool


_NO_RESEMBLANCE = Resemblance((), weak=True)


def is_one_slip(typed: str, known: str) -> bool:
    """Say whether two words differ by one letter added, dropped or changed, or by one swap of neighbours."""
    return OSA.distance(typed, known, score_cutoff=1) == 1


class ProvinceNames:
    """Finds the provinces of one board by what people call them."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.spellings: list[tuple[tuple[str, ...], str]] = []
        """The words of each alias, name and code, with the province's code. A later one wins over an earlier."""
        for province in board.provinces.values():
            self.spellings += [(_words(alias), province.code) for alias in province.aliases]
        for province in board.provinces.values():
            self.spellings += [(_words(name), province.code) for name in (province.name, province.code)]
        self._passable = [each for each in self.spellings if board[each[1]].terrain is not Terrain.IMPASSABLE]
        self._full_names = {code: "".join(_words(board[code].name)) for _, code in self._passable}
        self._by_initial: dict[str, list[tuple[tuple[str, ...], str]]] = {}
        for words, code in self._passable:
            self._by_initial.setdefault(words[0][0], []).append((words, code))
        self.loose = lru_cache(maxsize=4096)(self._loose)

    def exact(self, words: Sequence[str], code: str) -> Name:
        """Make the name for one of a province's spellings. A code may also mean the provinces whose names it begins."""
        letters = "".join(words)
        provinces = [code]
        if letters == code.casefold() and len(letters) > 2 and letters != self._full_names.get(code):
            provinces += [
                other for other, full in self._full_names.items() if other != code and full.startswith(letters)
            ]
        return Name(letters.capitalize(), tuple(provinces), code)

    def could_name(self, text: str) -> bool:
        """Say whether a word is part of some province's name, with no misspelling."""
        return bool(self.loose((text,), False).provinces)

    def _loose(self, words: tuple[str, ...], may_be_misspelt: bool) -> Resemblance:
        """Match the words to the beginnings of names, or failing that to their ends, or failing that as a slip."""
        letters = "".join(words)
        if not 2 <= len(letters) <= _MOST_LETTERS:
            return _NO_RESEMBLANCE
        begun = list(self._begun_by(words))
        if begun:
            if may_be_misspelt and len(letters) > 3:
                begun += self._one_slip_from(letters)
            return Resemblance(_distinct(begun), weak=len(letters) < 3)
        if len(letters) < 3:
            return _NO_RESEMBLANCE
        ended = self._ended_by(words)
        if ended:
            return Resemblance(_distinct(ended), weak=len(letters) < 5)
        if may_be_misspelt:
            return self._nearest(words)
        return _NO_RESEMBLANCE

    def _begun_by(self, words: tuple[str, ...]) -> Iterator[str]:
        """Yield the provinces whose names the words shorten, as in Liv, Norw Sea, G of Lyon and Nth Sea."""
        if words[0] in _SMALL_WORDS or words[-1] in _SMALL_WORDS:
            return
        typed = [word for word in words if word not in _SMALL_WORDS]
        for name, code in self._by_initial.get(typed[0][0], ()):
            if len(words) == 1:
                fits = "".join(name).startswith(words[0])
            else:
                fits = self._is_code_and_last_word(typed, name, code) or _shortens_each(typed, name)
            if fits:
                yield code

    def _is_code_and_last_word(self, typed: list[str], name: tuple[str, ...], code: str) -> bool:
        """Say whether the words are a short name and then the last word of the full one, as in Nwg Sea."""
        if name != (typed[0],):
            return False
        last_word = _words(self.board[code].name)[-1]
        return typed[1:] == [last_word] and typed[0] != last_word

    def _ended_by(self, words: tuple[str, ...]) -> list[str]:
        """List the provinces whose names end in the words, as with Atlantic and Morgul."""
        if words == ("sea",):
            return []
        return [code for name, code in self._passable if name[-len(words) :] == words]

    def _one_slip_from(self, letters: str) -> Iterator[str]:
        """Yield the rivals of a beginning: Sain begins Saint Petersburg, and is as likely Spain. Codes don't count."""
        for name, code in self._passable:
            known = "".join(name)
            if len(known) > 3 and is_one_slip(letters, known):
                yield code

    def _nearest(self, words: tuple[str, ...]) -> Resemblance:
        """Find the names that take the fewest slips. The longer the word, the more slips it may have."""
        letters = "".join(words)
        safe_slips = 1 + (len(letters) >= 8) + (len(letters) >= 13)
        most_slips = safe_slips + (len(letters) in (6, 7))
        scored = [
            (OSA.distance(letters, "".join(name), score_cutoff=most_slips), code)
            for name, code in self._passable
            if len(words) in (1, len(name))
        ]
        fewest = min((slips for slips, _ in scored), default=most_slips + 1)
        if fewest > most_slips:
            return _NO_RESEMBLANCE
        provinces = _distinct(code for slips, code in scored if slips == fewest)
        is_swap = len(letters) == 4 and sorted(letters) == sorted(self._full_names[provinces[0]])
        too_short = len(letters) < 5 and not is_swap
        return Resemblance(provinces, weak=too_short or fewest > safe_slips)


def _words(name: str) -> tuple[str, ...]:
    words = spelling(name)
    if words[0] == "the" and len(words) > 1:
        return words[1:]
    return words


def _shortens_each(typed: list[str], name: tuple[str, ...]) -> bool:
    full = [word for word in name if word not in _SMALL_WORDS]
    return len(typed) <= len(full) and all(map(_shortens, typed, full))


def _shortens(typed: str, word: str) -> bool:
    """Say whether it is the word's beginning, or its first and last letters and some between, as Nth is of North."""
    if word.startswith(typed):
        return True
    if len(typed) < 3 or typed[0] != word[0] or typed[-1] != word[-1]:
        return False
    # Each test uses the iterator up as far as the letter that it finds, so the letters must come in order.
    remaining = iter(word)
    return all(letter in remaining for letter in typed)


def _distinct(codes: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(codes)))
