"""A trie of the grammar's words and a variant's names, and every token that can start at a point in a line."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from mailgm.language.orders.names import Name, Names
from mailgm.language.orders.tokens import Atom, spelling, split
from mailgm.language.phases import opening_words, season_letters, whens
from mailgm.rules.position import UnitKind, UnitType
from mailgm.rules.variant import Variant

SLIGHT, LOOSE, STRAINED = 1, 100, 250
"""What a reading costs: a word passed over, a name not typed as it stands, a dash or a comma left out."""

TYPES = frozenset({"TYPE", "ARMY", "FLEET"})
_LONGEST_NAME = 4
_SIDES = frozenset({"nc", "sc", "ec", "wc"})
_BARE = re.compile(
    r"(?:[a-z]+(?:(?: - |-)(?![nsew]c\b|\w+ coast|\w\w$)| |/(?![nsew]\b)))*+(?!a$)[a-z]+", re.IGNORECASE | re.ASCII
)
"""Letters, spaces, dashes and strokes, and none of the marks that `exact` reads by what is beside them."""
_PLAYER = re.compile(r":? ?[(\[][^()\[\]]{2,80}[)\]](?: ?:|(?= [A-Z]{1,2}[ (]))|:")
_END = Atom(".", 0, 0, " ")
_COMPASS = frozenset({"n", "northern", "southern", "eastern", "western"})
_DEEDS = frozenset({"_HOLD", "_TO", "SUPPORT", "CONVOY", "_RETREAT", "REMOVED", "_DITTO"})
_KINDS = {"a": UnitKind.ARMY, "f": UnitKind.FLEET}
_RELUCTANT = frozenset({"NATION", "_OR", "_ALSO"})
"""These lose a tie. In "I take Bel and Hol", the "and" joins two provinces and not two conditions."""

Meaning = tuple[str, Any]
"""A terminal and its value."""


class Edge(NamedTuple):
    """One way to read the atoms up to `end`. With no tokens, they are passed over."""

    end: int
    tokens: tuple[Meaning, ...]
    cost: int = 0


class Word(NamedTuple):
    readings: list[tuple[Meaning, ...]]
    kind: str
    """Words of one kind have the same terminals at the same costs, so the grammar can't tell them apart."""


class Misspelt(str):
    """One of the grammar's words, standing for something that was typed wrongly."""

    typed: str

    @classmethod
    def of(cls, meant: str, typed: str) -> "Misspelt":
        word = cls(meant)
        word.typed = typed
        return word


class Lexicon:
    def __init__(self, variant: Variant, words: Mapping[str, Iterable[str]], ignored: Iterable[str]) -> None:
        self.variant = variant
        self.names = Names(variant.board)
        self._seasons = opening_words(variant.calendar)
        self._ignored = frozenset(ignored)
        self._leaves: dict[str, list[Meaning]] = {}
        """What each run of words means, keyed by its letters."""
        self._stems: set[str] = set()
        """The runs of words that a longer spelling begins with."""
        for terminal, spellings in words.items():
            for text in spellings:
                self._add(spelling(text), terminal, text)
        self.keywords = frozenset(self._leaves)
        self._fillers = frozenset(text for terminal in self._ignored for text in words[terminal])
        self._long_words = sorted({t for texts in words.values() for t in texts if len(t) > 3 and t.isalpha()})
        self._add_names(variant)
        self._powers = [(name, v) for name, held in self._leaves.items() for t, v in held if t == "POWER" and name[4:]]
        self._runs = self._stems | self._leaves.keys() | season_letters(variant.calendar)
        self._word = lru_cache(maxsize=4096)(self._word_of)

    def _add_names(self, variant: Variant) -> None:
        for words, code in self.names.spellings:
            for meaning in self._places(self.names.exact(words, code)):
                self._add(words, *meaning)
        for symbol, unit_type in variant.unit_types.items():
            self._add(spelling(symbol), "TYPE", unit_type)
        for power in variant.powers.values():
            for name in (power.code, power.name, power.adjective, power.adjective + "s", *power.aliases):
                self._add(spelling(name), "POWER", power.code)
            for name in (power.name, power.adjective):
                for short in {power.initial or name, *(name[:length] for length in range(2, 6))}:
                    self._add(spelling(short), "NATION", power.code)

    def _add(self, words: Sequence[str], terminal: str, value: object) -> None:
        self._stems.update("".join(words[:length]) for length in range(1, len(words)))
        meanings = self._leaves.setdefault("".join(words), [])
        meanings[:] = [*(meaning for meaning in meanings if meaning[0] != terminal), (terminal, value)]

    def _places(self, name: Name) -> Iterator[Meaning]:
        yield "GUESS" if name.weak else "PLACE", name
        if not self.variant.board.seas.isdisjoint(name.provinces):
            yield "SEA", name

    def terminals(self, word: str) -> set[str]:
        return {terminal for terminal, _ in self._leaves.get(word, ())}

    def apart(self, line: str, atoms: Sequence[Atom]) -> list[Word] | None:
        """The line's words, if each is known and reads the same whatever stands beside it."""
        if not _BARE.fullmatch(line) or ("/" in line and "/" in self._leaves):
            return None
        previous = ""
        for at, atom in enumerate(atoms):
            if atom.word == "-" and _is_hyphen(line, atoms, at):
                continue
            if previous + atom.word in self._runs and previous:
                return None
            previous = atom.word
        words = [self._word(line[atom.start : atom.end]) for atom in atoms]
        return words if all(word.readings for word in words) else None

    def _word_of(self, typed: str) -> Word:
        # With a word after it, since a last "a" is no filler.
        edges = [edge for edge in self.exact(typed, [*split(typed)[:1], _END], 0) if edge.end == 1]
        kinds = " ".join(f"{[terminal for terminal, _ in edge.tokens]}{edge.cost}" for edge in edges)
        return Word([edge.tokens for edge in edges], kinds)

    def exact(self, line: str, atoms: Sequence[Atom], at: int) -> list[Edge]:
        """The readings that take the words as they stand."""
        atom = atoms[at]
        edges = [] if self._is_short_destination(atoms, at) else list(self._walk(line, atoms, at))
        if atom.word.isdigit() and len(atom.word) < 5:
            edges.append(Edge(at + 1, (("NUMBER", int(atom.word)),)))
        if atom.word in self._seasons or atom.word.isdigit():
            edges += [Edge(end, (("WHEN", when),)) for end, when in whens(atoms, at, self.variant.calendar)]
        if atom.before.endswith(("(", "[")) and line.startswith((")", "]"), atom.end):
            edges += self._bracketed(atom.word, at + 1)
            if atom.word == "s" and any("SC" in self.variant.board[c].coasts for c in self._named(line, atoms, at)):
                # In "F Spa(S)-Por" it can only be the coast. Anywhere else it is a support first.
                moves = [each.word for each in atoms[at + 1 : at + 2]] == ["-"]
                edges = [*([] if moves else edges), Edge(at + 1, (("COAST", "/s"),), 0 if moves else LOOSE)]
        if not at:
            edges += self._labels(line, atoms, edges)
        if atom.word in "()":
            edges.append(Edge(at + 1, (), LOOSE // 2))
        elif atom.word == "-" and self._is_coast([each.word for each in atoms[at + 1 : at + 3]]):
            edges.append(Edge(at + 1, (), SLIGHT))
        elif at and atom.before.strip() == "/" and "/" in self._leaves and self._is_type(atoms[at - 1]):
            stroked = (edge for edge in edges if edge.tokens and edge.tokens[0][0] in TYPES)
            edges = [Edge(end, (*self._leaves["/"], *tokens), cost) for end, tokens, cost in stroked] or edges
        return edges

    def _labels(self, line: str, atoms: Sequence[Atom], edges: Sequence[Edge]) -> list[Edge]:
        """As in "FRA:", "France (Sam Smith):" and "ENG F Lon-Nth", at the start of a line."""
        labels = []
        if len(atoms[0].word) > 3 and _PLAYER.match(line, atoms[0].end):
            edges = [*edges, *(Edge(1, (("POWER", code),)) for code in self.misspelt_powers(atoms[0].word, 4))]
        for end, tokens, _ in edges:
            terminal, power = tokens[0] if tokens else ("", "")
            after, word = atoms[end - 1].end, atoms[0].word
            player = _PLAYER.match(line, after) if terminal in ("POWER", "NATION") and len(word) > 2 else None
            rest = sum(atom.start < player.end() for atom in atoms) if player else end
            unit_follows = terminal == "NATION" and len(word) > 2 and self._opens_unit(atoms[rest : rest + 2])
            if player and (terminal == "POWER" or unit_follows or "PLACE" not in self.terminals(word)):
                labels.append(Edge(rest, (("POWER", power),), SLIGHT))
            elif unit_follows:
                labels.append(Edge(rest, (("POWER", power),), LOOSE // 2))
        return labels

    def _opens_unit(self, atoms: Sequence[Atom]) -> bool:
        return len(atoms) == 2 and self._is_type(atoms[atoms[0].word.isdigit()])

    def _is_short_destination(self, atoms: Sequence[Atom], at: int) -> bool:
        """In "A Mos-St" and "F Aeg-Sm", two letters begin a province's name, whatever else they spell."""
        word = atoms[at].word
        if len(word) != 2 or at < 3 or atoms[at - 1].word != "-" or word not in self.keywords:
            return False
        ends = all(atom.word in (",", ";") for atom in atoms[at + 1 : at + 2])
        return (
            ends and any(map(self._is_type, atoms[max(at - 5, 0) : at])) and bool(self.names.loose((word,), False)[0])
        )

    def _is_coast(self, words: Sequence[str]) -> bool:
        return bool(words) and (words[0] in _SIDES or words[1:] == ["coast"])

    def _is_type(self, atom: Atom) -> bool:
        return not self.terminals(atom.word).isdisjoint(TYPES)

    def _named(self, line: str, atoms: Sequence[Atom], before: int) -> tuple[str, ...]:
        """The provinces of the last name in the few words before an atom."""
        for at in range(before - 1, max(before - _LONGEST_NAME - 4, -1), -1):
            for end, tokens, _ in self._walk(line, atoms, at):
                if tokens and tokens[0][0] == "PLACE" and end <= before:
                    return tuple(tokens[0][1].provinces)
        return ()

    def _said_again(self, line: str, atoms: Sequence[Atom], at: int) -> Iterator[Edge]:
        """The unit's own province adds nothing in "A Par holds Paris" or "A Par moves from Paris to Gas"."""
        word_before = next((a.word for a in atoms[max(at - 3, 0) : at][::-1] if a.word not in ("in", "at", "the")), "")
        start = at + (atoms[at].word == "from")
        if start == at and "_HOLD" not in self.terminals(word_before):
            return
        for end, tokens, _ in self._walk(line, atoms, start):
            if tokens and tokens[0][0] == "PLACE" and tokens[0][1].exact in self._named(line, atoms, at):
                yield Edge(end, (), LOOSE)

    def _bracketed(self, word: str, end: int) -> Iterator[Edge]:
        """As in "A Ruh (G)" and "Paris (A)"."""
        for terminal, value in self._leaves.get(word, ()):
            if terminal in ("POWER", "NATION"):
                yield Edge(end, (("OWNER", value),), 3 * SLIGHT)
            elif terminal == "TYPE":
                yield Edge(end, ((value.kind.name, word),), SLIGHT)

    def _walk(self, line: str, atoms: Sequence[Atom], at: int) -> Iterator[Edge]:
        letters, cost = "", 0
        for end in range(at + 1, len(atoms) + 1):
            atom = atoms[end - 1]
            if letters and _is_hyphen(line, atoms, end - 1):
                cost += SLIGHT
                continue
            letters += atom.word
            for meaning in self._leaves.get(letters, ()):
                if meaning[0] in self._ignored:
                    # "A" is an army at the end of a line, and after a bullet, as in "-F Bal, -A Tyr".
                    bulleted = at > 1 and (atoms[at - 2].word, atoms[at - 1].word) == (",", "-")
                    if len(letters) > 1 or not (end == len(atoms) or bulleted):
                        yield Edge(end, (), cost + SLIGHT)
                # A name of two letters is an ordinary word unless it's in capitals.
                elif len(letters) > 2 or meaning[0] != "PLACE" or line[atom.start : atom.end].isupper():
                    yield Edge(end, (meaning,), cost + SLIGHT if meaning[0] in _RELUCTANT else cost)
            if letters not in self._stems:
                return

    def loose(self, line: str, atoms: Sequence[Atom], at: int) -> list[Edge]:
        """The readings that take a liberty."""
        word = atoms[at].word
        if word == "2" and 0 < at < len(atoms) - 1 and not self._is_type(atoms[at + 1]):
            return [Edge(at + 1, (("_TO", Misspelt.of("to", word)),), LOOSE)]
        if not word.isalpha():
            return [*self._dots(line, atoms, at), *self._sized(atoms, at), *self._stocked(atoms, at)]
        edges = [
            *self._stocked(atoms, at),
            *self._run_together(line, atoms[at], at + 1),
            *self._loose_names(line, atoms, at),
        ]
        edges += self._said_again(line, atoms, at)
        edges += self._coast_first(line, atoms, at)
        last = not any(atom.word.isalpha() for atom in atoms[at + 1 : at + 2])
        if last and len(word) == 1 and word.upper() + "C" in self._coasts(self._named(line, atoms, at)):
            edges.append(Edge(at + 1, (("COAST", "/" + word),), 2 * LOOSE))
        if atoms[at].before.strip() == "/":
            edges.append(Edge(at, (("_NEXT", ""),), STRAINED + SLIGHT))
        if word not in self._leaves:
            edges += self._misspelt_words(line, atoms, at)
        if not at or self._opens_unit(atoms[at + 1 : at + 3]):  # Only where the order doesn't hang on the power.
            edges += [Edge(at + 1, (("POWER", code),), LOOSE + SLIGHT) for code in self.misspelt_powers(word)]
        if not self.terminals(word).isdisjoint(TYPES):
            edges.append(Edge(at, (("_NEXT", ""),), LOOSE))
            edges += self._stray_type(atoms, at)
        elif at and "\n" not in atoms[at].before and self._ignored.isdisjoint(self.terminals(word)):
            passed_over = not self._ignored.isdisjoint(self.terminals(atoms[at - 1].word))
            edges += [] if passed_over else [Edge(at, (("_GAP", ""),), STRAINED)]
        return edges

    def misspelt_powers(self, word: str, shortest: int = 5) -> list[str]:
        if len(word) < shortest or word in self._leaves:
            return []
        from rapidfuzz.distance import OSA

        near = {code for name, code in self._powers if OSA.distance(word, name, score_cutoff=1) == 1}
        return list(near) if len(near) == 1 else []

    def _dots(self, line: str, atoms: Sequence[Atom], at: int) -> Iterator[Edge]:
        """A row of dots that leads from a unit to its order, as in "A Par...Gas" and "A Par...holds"."""
        if line.startswith("..", atoms[at].start) and 0 < at < len(atoms) - 1:
            yield Edge(at + 1, (("_GAP", ""),), STRAINED)
            if not self.terminals(atoms[at + 1].word).isdisjoint(_DEEDS):
                yield Edge(at + 1, (), LOOSE)

    def _sized(self, atoms: Sequence[Atom], at: int) -> Iterator[Edge]:
        """2A is a double army. In a game that has none, the number that opens a line only counts the orders."""
        if at + 1 == len(atoms) or atoms[at + 1].before or atoms[at].word not in set("123456789"):
            return
        if kind := _KINDS.get(atoms[at + 1].word):
            sized = UnitType(kind, int(atoms[at].word))
            if sized in self.variant.unit_types.values():
                yield Edge(at + 2, (("TYPE", sized),), LOOSE)
            elif not at:
                yield Edge(at + 1, (), LOOSE)

    def _stray_type(self, atoms: Sequence[Atom], at: int) -> Iterator[Edge]:
        """As in "F-Lon-Wal" and "Lon F-Wal"."""
        word, following = atoms[at].word, atoms[at + 1].word if at + 1 < len(atoms) else ""
        if word not in _KINDS:
            return
        if following == "-" and (not at or atoms[at - 1].word in (",", ";")):
            yield from (Edge(at + 2, (meaning,), STRAINED) for meaning in self._leaves[word] if meaning[0] == "TYPE")
        elif at and (not following or not self.terminals(following).isdisjoint(_DEEDS)):
            yield Edge(at + 1, ((_KINDS[word].name, word),), STRAINED)

    def _stocked(self, atoms: Sequence[Atom], at: int) -> Iterator[Edge]:
        """What parts a space from the forces listed after it, as in "Lon: 2C". Without it, a lone C may be a convoy."""
        first = at + (atoms[at].word == "-" and at + 1 < len(atoms))
        word = atoms[first].word
        counts = word.isdigit() or "NUMERAL" in self.terminals(word)
        if at and (counts or (self._is_type(atoms[first]) and (len(word) > 1 or ":" in atoms[at].before))):
            yield Edge(first, (("_STOCKED", ":"),), LOOSE)

    def _coasts(self, provinces: Iterable[str]) -> set[str]:
        return {coast for code in provinces for coast in self.variant.board[code].coasts}

    def _coast_first(self, line: str, atoms: Sequence[Atom], at: int) -> Iterator[Edge]:
        """As in "the north coast of Spain" and "northern Spain"."""
        sides = [
            (end, tokens[0]) for end, tokens, _ in self._walk(line, atoms, at) if tokens and tokens[0][0] == "COAST"
        ]
        if atoms[at].word in _COMPASS:
            sides.append((at + 1, ("COAST", atoms[at].word)))
        for end, side in sides:
            start = end + (end < len(atoms) and atoms[end].word == "of")
            for last, tokens, _ in self._walk(line, atoms, start):
                if tokens and tokens[0][0] == "PLACE" and self._coasts(tokens[0][1].provinces):
                    yield Edge(last, (tokens[0], side), LOOSE)

    def _run_together(self, line: str, atom: Atom, end: int) -> Iterator[Edge]:
        """As in SA for "supports army", Spasc and FBre."""
        word, typed = atom.word, line[atom.start : atom.end]
        for cut in {1, 2, len(word) - 2} if len(word) > 1 and word not in self.keywords else ():
            camel = typed[cut : cut + 1].isupper() and not typed.isupper()
            camel |= line.startswith("-", atom.end) and not self.names.loose((word,), False)[0]
            for head in self._leaves.get(word[:cut], ()):
                for tail in self._leaves.get(word[cut:], ()):
                    if (
                        (cut == 1 and tail[0] == "TYPE" and head[0] != "TYPE")
                        or (head[0] == "PLACE" and tail[0] == "COAST" and self.variant.board[head[1].exact].coasts)
                        or (head[0] == "TYPE" and tail[0] == "PLACE" and camel)
                    ):
                        yield Edge(end, (head, tail), LOOSE)

    def _loose_names(self, line: str, atoms: Sequence[Atom], at: int) -> Iterator[Edge]:
        words: tuple[str, ...] = ()
        for end in range(at + 1, min(at + _LONGEST_NAME + 1, len(atoms)) + 1):
            word = atoms[end - 1].word
            if words and "".join(words) in self._stems and word == "-" and end < len(atoms):
                if "PLACE" in self.terminals(atoms[end].word):  # As in Barad-Udun, where the dash is a move.
                    return
                continue
            if not word.isalpha():
                return
            words += (word,)
            terminals = self.terminals("".join(words))
            halves = len(words) > 1 and all(len(each) > 2 and "PLACE" not in self.terminals(each) for each in words)
            if "PLACE" in terminals and halves:  # As in Wilder Lands.
                named = (each for each in self._leaves["".join(words)] if each[0] in ("PLACE", "SEA"))
                yield from (Edge(end, (meaning,), LOOSE) for meaning in named)
            if "PLACE" in terminals or (len(words) == 1 and self._is_reserved(atoms, at)):
                continue
            short = (each for each in words[1:] if len(each) < 3 and each != "of")
            plain = "POWER" not in terminals and not any(len(each) < 2 or each in self.keywords for each in short)
            provinces, weak = self.names.loose(words, plain)
            if provinces:
                name = Name(line[atoms[at].start : atoms[end - 1].end], provinces, weak=weak)
                yield from (Edge(end, (meaning,), LOOSE) for meaning in self._places(name))

    def _is_reserved(self, atoms: Sequence[Atom], at: int) -> bool:
        """The grammar's own words aren't loose names, save for North and the like, or straight after a unit's type."""
        word = atoms[at].word
        typed = at > 0 and len(word) < 3 and "TYPE" in self.terminals(atoms[at - 1].word)
        typed |= len(word) > 3 and at == len(atoms) - 1 and atoms[at - 1].word == "-" and word in self._fillers
        typed |= self._is_short_destination(atoms, at)
        return word in self.keywords and not typed and "COAST" not in self.terminals(word)

    def _misspelt_words(self, line: str, atoms: Sequence[Atom], at: int) -> Iterator[Edge]:
        """Only near a unit's type, or "Paris sands" would be an order."""
        word = atoms[at].word
        near_type = any(self._is_type(atom) for atom in atoms[max(at - 5, 0) : at + 2])
        opens = not at and any("PLACE" in self.terminals(atom.word) for atom in atoms[1:2])
        if len(word) < 4 or not (near_type or opens):
            return
        from rapidfuzz.distance import OSA

        for known in self._long_words if near_type else ("army", "fleet"):
            safe = max(len(word), len(known)) > 4 or known == "army" or sorted(known) == sorted(word)
            if known[0] == word[0] and safe and OSA.distance(word, known, score_cutoff=1) == 1:
                meant = Misspelt.of(known, line[atoms[at].start : atoms[at].end])
                for terminal in sorted(self.terminals(known) - self._ignored - {"POWER", "NATION", "PLACE", "SEA"}):
                    yield Edge(at + 1, ((terminal, meant),), LOOSE + SLIGHT)


def _is_hyphen(line: str, atoms: Sequence[Atom], at: int) -> bool:
    atom = atoms[at]
    return atom.word == "-" and atom.end - atom.start == 1 and not atom.before and line[atom.end : atom.end + 1] != " "
