"""Which provinces a few words can mean: by name, code or alias, or else as a prefix or a misspelling."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from mailgm.language.orders.tokens import spelling
from mailgm.rules.board import Board, Terrain

_SMALL_WORDS = frozenset({"the", "of"})


@dataclass(frozen=True)
class Name:
    """The provinces that something typed can mean."""

    text: str
    provinces: tuple[str, ...]
    exact: str | None = None
    """The one whose name, code or alias it is. A code such as Tyr can still begin another's name."""
    weak: bool = False
    """So short or so far off that an ordinary word would match as well."""

    def __hash__(self) -> int:
        return hash(self.text)


class Names:
    def __init__(self, board: Board) -> None:
        self.board = board
        provinces = board.provinces.values()
        self.spellings = [(_words(alias), p.code) for p in provinces for alias in p.aliases]
        self.spellings += [(_words(name), p.code) for p in provinces for name in (p.name, p.code)]
        self._open = [(words, code) for words, code in self.spellings if board[code].terrain is not Terrain.IMPASSABLE]
        self._full = {code: "".join(_words(board[code].name)) for _, code in self._open}
        self._by_initial: dict[str, list[tuple[tuple[str, ...], str]]] = {}
        for words, code in self._open:
            self._by_initial.setdefault(words[0][0], []).append((words, code))
        self.loose = lru_cache(maxsize=4096)(self._loose)

    def exact(self, words: Sequence[str], code: str) -> Name:
        typed = "".join(words)
        is_code = typed == code.casefold() and len(typed) > 2 and typed != self._full.get(code)
        rivals = [other for other, name in self._full.items() if other != code and is_code and name.startswith(typed)]
        return Name(typed.capitalize(), (code, *rivals), code)

    def _loose(self, words: tuple[str, ...], may_be_misspelt: bool) -> tuple[tuple[str, ...], bool]:
        """The provinces, and whether the match is weak."""
        typed = "".join(words)
        if len(typed) < 2 or len(typed) > 40:
            return (), True
        if found := _distinct(self._begun(words)):
            slips = self._one_slip_from(typed) if may_be_misspelt and len(typed) > 3 else ()
            return _distinct((*found, *slips)), len(typed) < 3
        if len(typed) > 2 and (found := _distinct(self._partly_named(words))):
            return found, len(typed) < 5
        return self._misspelt(words) if may_be_misspelt and len(typed) > 2 else ((), True)

    def _begun(self, words: tuple[str, ...]) -> Iterator[str]:
        """As in Liv, Norw Sea, G of Lyon and Nth Sea."""
        typed = [word for word in words if word not in _SMALL_WORDS]
        if not typed or words[-1] in _SMALL_WORDS or words[0] in _SMALL_WORDS:
            return
        for name, code in self._by_initial.get(typed[0][0], ()):
            if len(words) == 1:
                if "".join(name).startswith(words[0]):
                    yield code
                continue
            full = [word for word in name if word not in _SMALL_WORDS]
            by_code = name == (typed[0],) and typed[1:] == [_words(self.board[code].name)[-1]] != typed[:1]
            if by_code or (len(typed) <= len(full) and all(map(_shortens, typed, full))):
                yield code

    def _partly_named(self, words: tuple[str, ...]) -> Iterator[str]:
        """As in Atlantic and Morgul."""
        return (code for name, code in self._open if words != ("sea",) and name[-len(words) :] == words)

    def _one_slip_from(self, typed: str) -> Iterator[str]:
        """Sain begins Saint Petersburg, and is as likely Spain. A code is too short to count."""
        from rapidfuzz.distance import OSA

        names = (("".join(name), code) for name, code in self._open)
        return (code for name, code in names if len(name) > 3 and OSA.distance(typed, name, score_cutoff=1) == 1)

    def _misspelt(self, words: tuple[str, ...]) -> tuple[tuple[str, ...], bool]:
        from rapidfuzz.distance import OSA

        typed = "".join(words)
        slight = 1 + (len(typed) >= 8) + (len(typed) >= 13)
        allowed = slight + (len(typed) in (6, 7))
        alike = ((name, code) for name, code in self._open if len(words) in (1, len(name)))
        scored = [(OSA.distance(typed, "".join(name), score_cutoff=allowed), code) for name, code in alike]
        least = min((distance for distance, _ in scored), default=allowed + 1)
        if least > allowed:
            return (), True
        found = _distinct(code for distance, code in scored if distance == least)
        swapped = len(typed) == 4 and sorted(typed) == sorted(self._full[found[0]])
        return found, (len(typed) < 5 and not swapped) or least > slight


def _words(name: str) -> tuple[str, ...]:
    words = spelling(name)
    return words[1:] if words[0] == "the" and words[1:] else words


def _shortens(typed: str, word: str) -> bool:
    """Whether it is the word's beginning, or its first and last letters and some between, as Nth is of North."""
    letters = iter(word)
    return word.startswith(typed) or (
        len(typed) > 2 and typed[0] == word[0] and typed[-1] == word[-1] and all(each in letters for each in typed)
    )


def _distinct(codes: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(codes)))
