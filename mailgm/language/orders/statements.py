"""Cutting one line into statements, garbled orders and chat. Nothing here knows the position, so lines are cached."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any

from mailgm.language.orders.chat import HEDGES, THANKS, Words
from mailgm.language.orders.lexicon import TYPES, Meaning
from mailgm.language.orders.names import Name
from mailgm.language.orders.search import Parse, Search, TangledError
from mailgm.language.orders.tokens import split
from mailgm.language.orders.tree import Node, UnitName, mentions
from mailgm.language.phases import When, dated
from mailgm.rules.variant import Variant

CHAT, GARBLED, DOUBTFUL, BAD_BRANCH, BAD_HEADING = "chat", "garbled", "doubtful", "bad branch", "bad heading"
"""Kinds of piece that aren't statements. A doubtful one is an order inside a sentence of chat."""
STRUCTURE = frozenset({"heading", "section", "label", "branch", "otherwise", "end_if"})

_BREAKS = frozenset({",", ";", ".", "?"})
_JOINTS = _BREAKS - {"?"} | {"and", "&", "+", "while", "plus"}
_TURNS = frozenset({"if", "unless", "else", "elif", "elsif", "otherwise", "endif"})
_ENDINGS = _BREAKS | _JOINTS | _TURNS | THANKS | {"then"}
_ENGLISH_SEASONS = frozenset({"spring", "summer", "autumn", "fall", "winter"})
_STOP = re.compile(r"\.\s|#|\s//")
_COMMENT = re.compile(r"\s[(\[][^()\[\]\s]+\s[^()\[\]]+[)\]][\s.]*(?:$|[,;])")
_LABEL = re.compile(r"\w+\s*[-–—(\[]|(?:[^\w:]*\w+){1,3}[^\w:]*:")
_UNMARKED = re.compile(r"^[^(*\[]*\w [a-z]+$")
"""A result with no brackets round it is talk: "Par-Bur bounced"."""
_RETRACTIONS = frozenset({"cancel", "ignore", "scratch", "forget"})
_RETRACTS = re.compile(
    r"\b(?:i meant?|make (?:that|it) \w+|(?:scratch|ignore|cancel|forget) (?:that|this|it)|kidding|joking|old order"
    r"|no,? wait|actually,? no)\b|^(?:not|no)\W*$|^(?:sorry|oops|no)\W* \w{3}\W*$",
    re.IGNORECASE,
)
_LEAD_GOES_ON = frozenset({"as", "my", "our"})
_LONGEST_SENTENCE = 60
"""In atoms. Farther than this, chat isn't searched for an order that it mentions."""
_WORDY = frozenset({"_SHALL", "_SHALL_GO", "_KEEP", "_STAY", "_OUT_OF", "_DITTO", "_MAYBE_BUILD", "MAYBE_REMOVE"})
_LISTS = frozenset({"retreat", "attended", "build", "remove"})
_INSIDE = "This is inside a sentence, so it wasn't taken as an order. If it is one, send it on a line of its own."
_QUALIFIED = "What follows this left me unsure of it, so it wasn't taken. Please send the order on a line of its own."


@dataclass(unsafe_hash=True)
class Statement:
    """Never changed, since the cache shares it."""

    kind: str
    """The name of the grammar's rule, or one of the kinds above."""
    text: str
    start: int
    end: int
    tree: Node | None = None
    tokens: tuple[Meaning, ...] = ()
    label: str | None = None
    """The power that it opens with, as in "France: A Par-Bur"."""
    cost: int = 0
    message: str = ""

    @property
    def is_order(self) -> bool:
        return self.tree is not None and self.kind not in STRUCTURE and self.kind != DOUBTFUL

    @property
    def is_whole(self) -> bool:
        return self.tree is not None and self.kind != DOUBTFUL and not self.kind.startswith("bare_")

    @cached_property
    def typed(self) -> bool:
        return any(terminal in TYPES for terminal, _ in self.tokens)

    @property
    def is_wordy(self) -> bool:
        """It has words that are common in talk, so whether it is an order depends on who says it, and when."""
        return not _WORDY.isdisjoint(dict(self.tokens))

    @property
    def may_be_prose(self) -> bool:
        """Only provinces' names make it look like an order, so it is talk unless it could be obeyed."""
        if self.tree is None or self.typed or self.tree.data in STRUCTURE:
            return False
        in_words = self.kind == DOUBTFUL and all(len(name.text) > 3 for name in self.names)
        return in_words or self.value("_OUT_OF") is not None or (self.value("_GAP") is not None and ".." in self.text)

    @property
    def is_lone_name(self) -> bool:
        """A province and no more, as a signature has it."""
        return self.kind == "bare_units" and not self.typed

    @cached_property
    def names(self) -> tuple[Name, ...]:
        return tuple(value for _, value in self.tokens if isinstance(value, Name))

    def __post_init__(self) -> None:
        self.mentions = mentions(self.tree) if self.tree else []

    @property
    def units(self) -> tuple[UnitName, ...]:
        return tuple([each for each in self.mentions if isinstance(each, UnitName)])

    @cached_property
    def _values(self) -> dict[str, Any]:
        return dict(self.tokens[::-1])

    def value(self, terminal: str) -> Any:
        """That of its first token of this kind."""
        return self._values.get(terminal)

    def refused(self, kind: str, message: str = "") -> "Statement":
        return replace(self, kind=kind, tree=self.tree if kind == DOUBTFUL else None, message=message)


@lru_cache(maxsize=8192)
def statements_in(variant: Variant, line: str) -> tuple[Statement, ...]:
    """The line is tidy, and within the limit on length."""
    atoms = split(line)
    if not atoms or line.startswith(">"):
        return (Statement(CHAT, line, 0, len(line)),) if line else ()
    try:
        found = _Line(Search(variant, line, atoms)).read()
    except TangledError:
        return (
            Statement(GARBLED, line, 0, len(line), message="This line is too tangled. Please put one order on a line."),
        )
    if len(found) == 1 and found[0].text == line and found[0].kind != CHAT:
        return (found[0],)
    if all(piece.kind == CHAT for piece in found):
        return (Statement(CHAT, line, 0, len(line)),)
    found = _merged(found, line)
    if found[-1].kind == CHAT:  # Its last mark shows whether the sentence is over.
        found[-1] = replace(found[-1], text=line[found[-1].start :], end=len(line))
    return (replace(found[0], text=line),) if len(found) == 1 and found[0].text != line else tuple(found)


@lru_cache(maxsize=1024)
def orders_in(variant: Variant, chat: str) -> tuple[Statement, ...]:
    """The orders that chat mentions in the notation of orders, with a unit's type or a dash."""
    if chat.startswith(">"):
        return ()
    line = _Line(Search(variant, chat, atoms := split(chat)))
    found: list[Statement] = []
    if atoms and Words(line.search, 0, len(atoms)).of_daily_life:
        return ()
    with suppress(TangledError):
        found.extend(line.inner_orders(0, len(atoms), bare=True))
    dashed = (p for p in found if p.typed or "-" in (atom.word for atom in split(p.text) if not atom.before))
    return tuple(piece for piece in dashed if piece.value("_GAP") is None and not piece.value("GUESS"))


def _merged(found: Sequence[Statement], line: str) -> list[Statement]:
    """With each run of chat as one piece."""
    merged = []
    for is_chat, run in groupby(found, key=lambda piece: piece.kind == CHAT):
        listed = list(run)
        start, end = listed[0].start, listed[-1].end
        merged += [Statement(CHAT, line[start:end], start, end)] if is_chat else listed
    return merged


def _without_retracted(found: list[Statement]) -> list[Statement]:
    """As in "A Par-Gas. Sorry, I mean Picardy", where no whole order takes the first one's place."""
    last = next((number for number in range(len(found) - 1, -1, -1) if found[number].is_order), None)
    if last is not None and _RETRACTS.search(" ".join(piece.text for piece in found[last + 1 :])[:80]):
        found[last] = found[last].refused(GARBLED, _QUALIFIED)
    return found


_Part = tuple[Statement, Words | None]
"""A statement, or a stretch that is none and its words."""


class _Line:
    def __init__(self, search: Search) -> None:
        self.search, self.atoms, self.text = search, search.atoms, search.line

    def read(self) -> list[Statement]:
        if (parse := self.search.whole()) and (piece := self._statement(0, parse)):
            return [piece]
        return _without_retracted([piece for sentence in self._sentences() for piece in self._judged(sentence)])

    def _sentences(self) -> Iterator[list[_Part]]:
        sentence: list[_Part] = []
        at = 0
        while at < len(self.atoms):
            if sentence and self._opens_sentence(at):
                yield sentence
                sentence = []
            if self.atoms[at].word in _JOINTS:
                at += 1
                continue
            at, part = self._part(at)
            sentence.append(part)
        yield sentence

    def _opens_sentence(self, at: int) -> bool:
        last = self.atoms[at - 1].word
        return last in (".", "?") or (last not in ("st", "vs", "eg", "ie") and ". " in self.atoms[at].before)

    def _part(self, at: int) -> tuple[int, _Part]:
        for parse in self.search.parses(at):
            piece = self._statement(at, parse)
            if piece and self._may_end(piece, at, parse.end):
                following = self.atoms[parse.end : parse.end + 1]
                if piece.value("_GAP") is not None and following and following[0].word not in _ENDINGS:
                    # With no dash and no comma, only the position shows that the line was cut in the right place.
                    piece = replace(piece, tokens=(*piece.tokens, ("RUNS_ON", True)))
                return parse.end, (piece, None)
        end = at + 1
        while end < len(self.atoms) and self.atoms[end - 1].word != "?" and not self._breaks(at, end):
            end += 1
        return end, (self._piece(CHAT, at, end), Words(self.search, at, end))

    def _breaks(self, start: int, at: int) -> bool:
        atom = self.atoms[at]
        if atom.word in _BREAKS - {"?"} or self._opens_sentence(at):
            return True
        if self.atoms[start].word in _TURNS:
            return self.atoms[at - 1].word == "then" or ":" in atom.before
        if self.atoms[at - 1].word in ("are", "is", "follows") and at - start <= 12 and atom.word not in _LEAD_GOES_ON:
            return Words(self.search, start, at).announces or ":" in atom.before
        if ":" in atom.before:
            return not Words(self.search, start, at).garbled or at - start > 6
        return atom.word in ("else", "otherwise", "endif")

    def _statement(self, at: int, parse: Parse) -> Statement | None:
        children = self.search.grammar.tree(parse.tokens).children
        tree, label = children[0], None
        if len(children) > 1:
            tree = next(child for child in children if not isinstance(child, str))
            label = next((child.value for child in children if getattr(child, "type", "") == "POWER"), None)
        start, end = self._span(at, parse.end)
        piece = Statement(str(tree.data), self.text[start:end], start, end, tree, parse.tokens, label, parse.cost)
        if piece.kind == "heading" and not piece.value("WHEN").year and len(parse.tokens) == 1:
            # Autumn and Summer sign letters too. Another calendar's season is a heading when it has the line to itself.
            alone = not at and parse.end == len(self.atoms) and self.atoms[at].word not in _ENGLISH_SEASONS
            return piece if alone or self.text[end:].lstrip().startswith(":") else None
        if piece.is_lone_name and (at or parse.end < len(self.atoms)):
            return None
        if parse.tokens[-1][0] == "REMARK" and _UNMARKED.search(piece.text):
            return piece.refused(DOUBTFUL, _INSIDE)
        if label and piece.is_order and parse.tokens[0][0] == "POWER" and self._is_label(at):
            return replace(piece, tokens=(("LABEL", label), *parse.tokens))
        return piece

    def _is_label(self, at: int) -> bool:
        return _LABEL.match(self.text, self.atoms[at].start) is not None

    def _may_end(self, piece: Statement, start: int, end: int) -> bool:
        if end == len(self.atoms) or piece.value("THEN"):
            return True
        atom = self.atoms[end]
        if piece.kind in STRUCTURE and ":" in atom.before:
            return True
        if piece.kind == "heading" and atom.word == "-":
            return True
        if atom.word in _ENDINGS or _STOP.search(atom.before) or _COMMENT.match(self.text, self.atoms[end - 1].end):
            return atom.word != "?" and (piece.kind != "otherwise" or atom.word not in THANKS)
        if atom.word == "-" and atom.before:
            return self._remark_follows(piece, end + 1)
        if not piece.is_whole or piece.kind in ("section", "label") or not atom.word.isalnum():
            return False
        if piece.value("_BUILT") and piece.tokens[-1][0] in TYPES:  # In "A Par B F Bre B", the F is Brest's.
            return False
        if piece.value("_STOCKED") and piece.tokens[-1][0] in TYPES:  # In "Lon: 2C Lon-Wal", the corps are to move.
            return any("_STOCKED" in dict(parse.tokens) for parse in self.search.parses(end)[:1])
        return self._runs_into_order(piece, end) and not self._is_better_cut_sooner(start, end)

    def _remark_follows(self, piece: Statement, at: int) -> bool:
        """Whether what comes after a dash can't be the rest of the order, as in "A Par-Gas - to guard the south"."""
        if at + 1 >= len(self.atoms) or piece.value("SEA") or not (piece.kind == "hold" or piece.value("_TO")):
            return False
        seas = self.search.lexicon.variant.board.seas
        if not piece.is_order or (piece.names and not seas.isdisjoint(piece.names[-1].provinces)):
            return False
        edges = (*self.search.edges(at), *self.search.edges(at, loose=True))
        return not any(terminal in ("PLACE", "COAST") for edge in edges for terminal, _ in edge.tokens)

    def _runs_into_order(self, piece: Statement, end: int) -> bool:
        """Whether the next order follows with no comma."""
        following = (self._statement(end, parse) for parse in self.search.parses(end)[:1])
        return any(p and p.is_order and (p.is_whole or (piece.kind in STRUCTURE and p.typed)) for p in following)

    def _is_better_cut_sooner(self, start: int, end: int) -> bool:
        """In "Bur R Gas, Nth R Edi", Nth begins the second order and isn't the end of the first."""
        joints = [parse.end for parse in self.search.parses(start) if parse.end < end]
        after = (self.search.parses(joint + 1)[:1] for joint in joints if self.atoms[joint].word in _JOINTS)
        return any(parse.end > end for parses in after for parse in parses)

    def _span(self, at: int, end: int) -> tuple[int, int]:
        start, stop = self.atoms[at].start, self.atoms[end - 1].end
        unclosed = self.text.count("(", start, stop) > self.text.count(")", start, stop)
        return start, stop + (unclosed and self.text[stop : stop + 1] == ")")

    def _piece(self, kind: str, at: int, end: int) -> Statement:
        start, stop = self._span(at, end)
        return Statement(kind, self.text[start:stop], start, stop)

    def _judged(self, sentence: Sequence[_Part]) -> list[Statement]:
        """An order counts only if the rest of its sentence leaves it a plain order."""
        asks = any(words and "?" in words.words for _, words in sentence[-1:])
        judged: list[Statement] = []
        in_prose, settled = False, 0
        for piece, words in sentence:
            if words is None:
                if in_prose and piece.is_order:
                    piece = piece.refused(CHAT) if asks else piece.refused(DOUBTFUL, _INSIDE)
                judged.append(piece)
                continue
            piece = self._leftover(piece, words, judged[-1] if judged else None)
            if asks and in_prose and piece.kind != BAD_BRANCH:
                piece = piece.refused(CHAT)
            if piece.kind == BAD_BRANCH and judged and judged[-1].kind in ("branch", "otherwise"):
                start = judged.pop().start
                piece = replace(piece, start=start, text=self.text[start : piece.end])
            elif piece.kind in (CHAT, DOUBTFUL, BAD_BRANCH) or (asks and piece.kind == GARBLED):
                first = settled if words.hedged else len(judged) - 1 if words.continues else len(judged)
                judged[first:] = [p.refused(GARBLED, _QUALIFIED) if p.is_order else p for p in judged[first:]]
                settled = len(judged) if words.hedged else settled
                in_prose |= piece.kind in (CHAT, DOUBTFUL) and not words.courteous and (words.hedged or not judged)
            judged.append(piece)
        return judged

    def _leftover(self, piece: Statement, words: Words, previous: Statement | None) -> Statement:
        first = words.words[0]
        if first in _TURNS or (previous and previous.kind == "branch" and not previous.value("THEN")):
            return replace(piece, kind=BAD_BRANCH, message=words.advice(), tokens=self._about_the_game(words))
        lexicon = self.search.lexicon
        misspelt = lexicon.misspelt_powers(first) if len(words.words) == 1 else []
        power = lexicon.variant.find_power(piece.text) or next(iter(misspelt), None)
        if power and len(piece.text) > 1 and not piece.start:
            return replace(piece, kind="label", tree=Node("label", []), label=power)
        if when := self._heading(words):
            return replace(piece, kind="heading", tree=Node("heading", []), tokens=(("WHEN", when),))
        if first == "phase" and (self.text[piece.start :].startswith("PHASE") or len(words.words) <= 4):
            return replace(piece, kind=BAD_HEADING)
        if words.of_daily_life:
            return piece
        in_list = previous and previous.kind in _LISTS and self.atoms[words.start - 1].word == ","
        if words.garbled or (in_list and len(words.words) == 1 and not (words.courteous or words.hedged)):
            return replace(piece, kind=GARBLED, message=words.advice(), tokens=words.subject)
        if previous and previous.is_order and words.adds_help:
            return replace(piece, kind=GARBLED, message="Please write each supporting or convoying unit's own order.")
        if first in _RETRACTIONS and self._inner_order(words):
            return replace(piece, kind=GARBLED, message="To take back an order, please send the unit's new one.")
        if not words.hedged and (inner := self._inner_order(words)):
            return replace(piece, kind=DOUBTFUL, tree=inner.tree, tokens=inner.tokens, message=_INSIDE)
        return piece

    def _about_the_game(self, words: Words) -> tuple[Meaning, ...]:
        """What marks an unreadable IF as a condition: a province or a power that it names, or an order in it."""
        edges = (edge for at in range(words.start, words.end) for edge in self.search.edges(at))
        named = [token for edge in edges for token in edge.tokens if token[0] in ("PLACE", "POWER", "BUILD_COUNT")]
        inner = self._inner_order(words)
        return (*named[:1], *((("ORDER", True),) if inner and inner.typed else ()))

    def _heading(self, words: Words) -> When | None:
        """The phase of a heading in words of the writer's own, such as "Here are my moves for Fall 1901"."""
        found = list(dated(self.atoms[words.start : words.end], self.search.lexicon.variant.calendar))
        if len(found) != 1:
            return None
        start, end, when = found[0]
        rest = words.words[:start] + words.words[end:]
        introduces = self.text[self.atoms[words.end - 1].end :].lstrip().startswith(":")
        if introduces or not {"orders", "moves"}.isdisjoint(rest) or rest[:2] == ["my", "order"]:
            return when if HEDGES.isdisjoint(rest) and (introduces or words.plain(rest)) else None
        return when if sum(word.isalpha() for word in rest) <= 1 and HEDGES.isdisjoint(rest) else None

    def _inner_order(self, words: Words) -> Statement | None:
        return next(self.inner_orders(words.start + 1, words.end), None)

    def inner_orders(self, start: int, end: int, bare: bool = False) -> Iterator[Statement]:
        """`bare` takes in a unit named with its type and no more, which is an order in a season of builds."""
        for at in range(start, min(end, start + _LONGEST_SENTENCE)):
            if at >= start and any(
                terminal in TYPES or terminal in ("PLACE", "_BUILD", "REMOVE")
                for edge in self.search.edges(at)
                for terminal, _ in edge.tokens
            ):
                for parse in self.search.parses(at)[:1]:
                    piece = self._statement(at, parse)
                    if (
                        piece
                        and piece.is_order
                        and (piece.is_whole or (bare and piece.typed))
                        and (piece.typed or not piece.cost)
                    ):
                        start = parse.end
                        yield piece
