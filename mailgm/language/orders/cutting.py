"""Deciding where each statement in a line ends.

The search says where a statement could end. That isn't enough, since "A Par-Bur is what he expects" begins with a whole
order. A statement is taken only where what follows shows that it is over. The words between statements are left as
phrases, for `sentences` to judge.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from lark import Token

from mailgm.language.orders import remarks
from mailgm.language.orders.chat import THANKS, Phrase
from mailgm.language.orders.lexicon import UNIT_TYPES
from mailgm.language.orders.matches import LOOSE, STRAINED
from mailgm.language.orders.search import Parse, Search
from mailgm.language.orders.statements import CHAT, DOUBTFUL, GARBLED, INSIDE_SENTENCE, STRUCTURE, UNREAD, Statement
from mailgm.language.orders.tree import token_value
from mailgm.language.orders.vocabulary import GREETINGS

BRANCH_WORDS = frozenset({"if", "unless", "else", "elif", "elsif", "otherwise", "endif"})

_PUNCTUATION = frozenset({",", ";", "."})
_SEPARATORS = _PUNCTUATION | {"and", "&", "+", "while", "plus"}
_ENDINGS = _SEPARATORS | BRANCH_WORDS | THANKS | {"?", "then"}
"""The words before which a statement may end."""
_ABBREVIATIONS = frozenset({"st", "vs", "eg", "ie"})
_ENGLISH_SEASONS = frozenset({"spring", "summer", "autumn", "fall", "winter"})
_INTRODUCTION_GOES_ON = frozenset({"as", "my", "our"})
_ORDER_OPENERS = UNIT_TYPES | {"PLACE", "_BUILD", "REMOVE"}
_STOP = re.compile(r"\.\s|#|\s//")
_COMMENT = re.compile(r"\s[(\[][^()\[\]\s]+\s[^()\[\]]+[)\]][\s.]*(?:$|[,;])")
_LABEL = re.compile(r"\w+\s*[-–—(\[]|(?:[^\w:]*\w+){1,3}[^\w:]*:")
_UNBRACKETED_RESULT = re.compile(r"^[^(*\[]*\w [a-z]+$")
"""A result with no brackets round it is talk: "Par-Bur bounced"."""
_BRACKETED = re.compile(r"\s*[(\[](?:[^()\[\]]|\([^()]*\))*[)\]]")
_SET_OFF = re.compile(r"\t| {3}|\*\*| :$")
_QUALIFIERS = BRANCH_WORDS | {"or", "only", "but", "not", "no", "maybe", "provided", "providing", "assuming", "except"}
_MORE_OF_AN_ORDER = frozenset({"PLACE", "COAST", "SUPPORT", "CONVOY", "_SUPPORTED_BY", "_CONVOYED_BY", "_RETREAT"})
_TWO_READINGS = "This can be read in two ways. Please put a dash in each move, and each order on its own line."
_NO_COMMA = 30
_WORDS_AHEAD = 12
"""How far past a statement the line is read, to see where that statement is best ended."""
_LONGEST_SENTENCE = 60
"""In words. Farther than this, chat isn't searched for an order that it mentions."""


class Clause(NamedTuple):
    """Holds one stretch of a sentence. If the grammar has no reading of it, it is chat so far, and has a `phrase`."""

    statement: Statement
    phrase: Phrase | None = None


class LineCutter:
    """Cuts one line into sentences and clauses. Any method may raise TangledError."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self.words = search.words
        self.line = search.line
        self._known_endings: dict[int, list[tuple[Statement, int]]] = {}
        self._known_strains: dict[tuple[int, int], int] = {}

    def whole_line(self) -> Statement | None:
        """Find the one statement that takes up the line, if there is one."""
        parse = self.search.longest(0)
        if parse is None or parse.end < len(self.words):
            return None
        return self._statement(0, parse)

    def sentences(self) -> Iterator[list[Clause]]:
        """Yield the clauses of each sentence."""
        sentence: list[Clause] = []
        at = 0
        while at < len(self.words):
            if sentence and self._opens_sentence(at):
                yield sentence
                sentence = []
            if self.words[at].text in _SEPARATORS:
                at += 1
                continue
            clause, at = self._clause(at)
            sentence.append(clause)
            aside_end = self._aside_after(clause.statement, at)
            if aside_end:
                first, last = self._characters(at, aside_end)
                sentence.append(Clause(Statement(CHAT, self.line[first:last], first, last)))
                at = aside_end
        yield sentence

    def orders_within(self, start: int, end: int, bare: bool = False) -> Iterator[Statement]:
        """Yield the orders that begin among these words, whatever stands round them.

        `bare` takes in a unit named with its type and no more, which is an order in a season of builds.
        """
        previous_end = start
        for at in range(start, min(end, start + _LONGEST_SENTENCE)):
            if at < previous_end or _ORDER_OPENERS.isdisjoint(self._terminals(at)):
                continue
            parse = self.search.longest(at)
            statement = self._statement(at, parse) if parse else None
            if not (parse and statement and statement.is_order):
                continue
            is_complete = statement.is_whole or (bare and statement.has_unit_type)
            is_clear = statement.has_unit_type or statement.cost == 0
            if is_complete and is_clear:
                previous_end = parse.end
                yield statement

    def _terminals(self, at: int, loose: bool = False) -> set[str]:
        terminals: set[str] = set()
        for match in self.search.matches(at, loose):
            terminals.update(terminal for terminal, _ in match.tokens)
        return terminals

    def _opens_sentence(self, at: int) -> bool:
        previous = self.words[at - 1].text
        if previous in (".", "?"):
            return True
        return previous not in _ABBREVIATIONS and ". " in self.words[at].before

    def _clause(self, at: int) -> tuple[Clause, int]:
        """Read the clause that starts at this word, and say where it ends.

        Where it could end at several points, the one is chosen that leaves least to guess in it and in the words that
        follow. So "F Nth S F Hol, F Hol H" is a support and a hold, though "Nth S" could be short for North Sea.
        """
        endings = self._endings(at)
        if not endings:
            return self._unread_clause(at)
        if len(endings) == 1:
            statement, end = endings[0]
            return Clause(statement), end
        horizon = endings[0][1] + _WORDS_AHEAD
        strains = [self._strain_from(statement, end, horizon) for statement, end in endings]
        statement, end = endings[strains.index(min(strains))]
        if self._is_a_toss_up(endings, strains):
            end = max(end for (_, end), strain in zip(endings, strains, strict=True) if strain == min(strains))
            statement = statement.refused(GARBLED, _TWO_READINGS)
        return Clause(statement), end

    def _is_a_toss_up(self, endings: list[tuple[Statement, int]], strains: list[int]) -> bool:
        """Say whether the two best cuts give the next province to different orders, with nothing to choose by."""
        best = [statement for (statement, _), strain in zip(endings, strains, strict=True) if strain == min(strains)]
        guessed = [statement for statement in best if statement.is_order and statement.lacks_dash]
        return min(strains) < UNREAD and bool(guessed) and len({len(each.names) for each in best}) > 1

    def _endings(self, at: int) -> list[tuple[Statement, int]]:
        """List the statements that start at this word and may end where they do, each with its end, longest first."""
        if at not in self._known_endings:
            endings = []
            for parse in self.search.parses(at):
                statement = self._statement(at, parse)
                if statement is None or not self._may_end(statement, parse.end):
                    continue
                runs_on = parse.end < len(self.words) and not self._is_parted(parse.end)
                if statement.lacks_dash and runs_on:
                    # With no dash and no comma, only the position shows that the line was cut in the right place.
                    statement = replace(statement, tokens=(*statement.tokens, ("RUNS_ON", True)))
                endings.append((statement, parse.end))
            self._known_endings[at] = endings
        return self._known_endings[at]

    def _is_parted(self, at: int) -> bool:
        return self.words[at].text in _ENDINGS or self._opens_sentence(at)

    def _strain_from(self, statement: Statement, end: int, horizon: int) -> int:
        """Measure the guessing in a statement, in ending it at this word, and in what that leaves."""
        aside_end = self._aside_after(statement, end)
        if aside_end:
            return statement.strain + STRAINED + self._least_strain(aside_end, horizon)
        strain = statement.strain + self._least_strain(end, horizon)
        if end < len(self.words) and not self._is_parted(end):
            strain += _NO_COMMA + LOOSE * ("," in self.line)  # A writer who uses commas seldom leaves one out.
            if end + 1 < len(self.words) and self.words[end + 1].text == ",":
                strain += STRAINED  # The last word before a comma is far likelier to end an order than to open one.
        elif end + 1 < len(self.words) and self.line.startswith("..", self.words[end].start):
            strain += STRAINED + _NO_COMMA  # A row of dots more often leads on than ends an order.
        return strain

    def _least_strain(self, at: int, horizon: int) -> int:
        """Measure the guessing that the words from here to the horizon take, when they are cut in the best way."""
        while at < len(self.words) and self.words[at].text in _SEPARATORS:
            at += 1
        if at >= min(horizon, len(self.words)):
            return 0
        if (at, horizon) not in self._known_strains:
            endings = self._endings(at)
            if not endings:
                clause, end = self._unread_clause(at)
                endings = [(clause.statement, end)]
            strains = [self._strain_from(statement, end, horizon) for statement, end in endings]
            self._known_strains[at, horizon] = min(strains)
        return self._known_strains[at, horizon]

    def _aside_after(self, statement: Statement, at: int) -> int | None:
        """Find the end of the remark that follows a statement, if it is a whole order and one does."""
        if at >= len(self.words) or not (statement.is_order and statement.is_whole):
            return None
        # A lone word after a province that has coasts, or after a support for a hold, may be the order's misspelt end.
        board = self.search.variant.board
        has_coasts = statement.names and any(board[code].coasts for code in statement.names[-1].provinces)
        may_go_on = bool(has_coasts and not statement.value("COAST")) or self._may_lack_destination(statement, at)
        end = self._aside_end(at)
        if end is None:
            return self._idle_words_end(statement, at, may_go_on)
        if self._is_order_up_to(at, end) or (end == at + 1 and may_go_on):
            return None
        return end

    def _idle_words_end(self, statement: Statement, at: int, may_go_on: bool) -> int | None:
        """Find the end of a few words that run on from an order and add nothing to it, such as "as usual"."""
        if ":" in self.words[at].before:
            return None  # "Con-Vie: Surrender now" is press under its dateline.
        gives_reason = remarks.opens_reason([word.text for word in self.words[at : at + 3]])
        if (self._terminals(at) and not gives_reason) or self._is_parted(at) or "\n" in self.words[at].before:
            return None
        longest = remarks.LONGEST_REASON if gives_reason else remarks.LONGEST_REMARK
        end = at + 1
        while end < len(self.words) and self.words[end].text not in _PUNCTUATION and not self._opens_sentence(end):
            end += 1
            if end - at > longest:
                return None
        first, last = self._characters(at, end)
        if gives_reason:
            may_hold_more = self._may_lack_destination(statement, at) or any(self.orders_within(at, end))
            is_idle = not may_hold_more and remarks.is_only_a_reason(self.line[first:last], self.search.variant)
        else:
            is_idle = remarks.is_idle(self.line[first:last], statement, self.search.variant, may_go_on)
        return end if is_idle else None

    def _is_order_up_to(self, at: int, end: int) -> bool:
        for parse in self.search.parses(at):
            statement = self._statement(at, parse)
            if statement and statement.is_order and (parse.end >= end or self.words[parse.end].text in _ENDINGS):
                return True
        return False

    def _may_lack_destination(self, statement: Statement, at: int) -> bool:
        is_for_a_hold = statement.kind == "aid" and not statement.value("_TO")
        return is_for_a_hold and self.words[at].before.isspace()

    def _aside_end(self, at: int) -> int | None:
        """Find the end of a remark that begins at this word, just after an order, and is set off from it.

        It is in brackets, or is parted from the order by a wide gap or by decoration. One that opens with a word such
        as "if" or "or", a province or a support, may change the order, and isn't a remark.
        """
        word = self.words[at]
        if word.text in _QUALIFIERS or not word.text.isalpha() or self._terminals(at) & _MORE_OF_AN_ORDER:
            return None
        bracketed = _BRACKETED.match(self.line, self.words[at - 1].end)
        if bracketed:
            return sum(each.start < bracketed.end() for each in self.words)
        if _SET_OFF.search(word.before) and not any(self.orders_within(at, len(self.words))):
            return len(self.words)
        return None

    def _unread_clause(self, at: int) -> tuple[Clause, int]:
        end = at + 1
        while end < len(self.words) and not self._ends_phrase(at, end):
            end += 1
        first, last = self._characters(at, end)
        chat = Statement(CHAT, self.line[first:last], first, last)
        return Clause(chat, Phrase(self.search, at, end)), end

    def _ends_phrase(self, start: int, end: int) -> bool:
        """Say whether the unreadable words from `start` on stop before the word `end`."""
        last, following = self.words[end - 1].text, self.words[end]
        after_colon = ":" in following.before
        if last == "?" or following.text in _PUNCTUATION or self._opens_sentence(end):
            return True
        if last == "-" and following.before and end - start <= 4 and self.words[start].text in GREETINGS:
            return True  # As in "Hi Doug - A Par-Bur".
        if self.words[start].text in BRANCH_WORDS:
            return last == "then" or after_colon
        if last in ("are", "is", "follows") and end - start <= 12 and following.text not in _INTRODUCTION_GOES_ON:
            return after_colon or Phrase(self.search, start, end).announces
        if after_colon:
            return not Phrase(self.search, start, end).garbled or end - start > 6
        return following.text in ("else", "otherwise", "endif")

    def _statement(self, at: int, parse: Parse) -> Statement | None:
        """Make a statement of a parse, unless it is more likely part of a signature or of talk."""
        root = self.search.grammar.tree(parse.tokens)
        tree = next(child for child in root.children if not isinstance(child, Token))
        label = token_value(root, "POWER")
        start, end = self._characters(at, parse.end)
        statement = Statement(tree.data, self.line[start:end], start, end, tree, parse.tokens, label, parse.cost)
        fills_line = at == 0 and parse.end == len(self.words)
        if statement.kind == "heading" and not statement.value("WHEN").year and len(parse.tokens) == 1:
            # Autumn and Summer sign letters too. Another calendar's season is a heading when it has the line to itself.
            stands_alone = fills_line and self.words[at].text not in _ENGLISH_SEASONS
            colon_follows = self.line[end:].lstrip().startswith(":")
            return statement if stands_alone or colon_follows else None
        if statement.is_lone_name and not fills_line:
            return None
        if parse.tokens[-1][0] == "REMARK" and _UNBRACKETED_RESULT.search(statement.text):
            return statement.refused(DOUBTFUL, INSIDE_SENTENCE)
        if statement.kind == "bare_aid" and self.words[at].before.rstrip().endswith(("(", "[")):
            return replace(statement, tokens=(*parse.tokens, ("BRACKETS", True)))
        if label and statement.is_order and parse.tokens[0][0] == "POWER" and _LABEL.match(self.line, start):
            return replace(statement, tokens=(("LABEL", label), *parse.tokens))
        return statement

    def _may_end(self, statement: Statement, end: int) -> bool:
        """Say whether what follows a statement shows that it is over."""
        if end == len(self.words) or statement.value("THEN"):
            return True
        following = self.words[end]
        if statement.kind in STRUCTURE and ":" in following.before:
            return True
        if statement.kind == "heading" and following.text == "-":
            return True
        comment_follows = _STOP.search(following.before) or _COMMENT.match(self.line, self.words[end - 1].end)
        if following.text in _ENDINGS or comment_follows:
            is_courtesy = statement.kind == "otherwise" and following.text in THANKS
            return following.text != "?" and not is_courtesy
        if self._aside_after(statement, end):
            return True
        if following.text == "-" and following.before:
            return self._remark_follows(statement, end + 1) or self._is_dashed_list(statement, end)
        if not statement.is_whole or statement.kind in ("section", "label") or not following.text.isalnum():
            return False
        ends_in_type = statement.tokens[-1][0] in UNIT_TYPES
        if ends_in_type and statement.value("_BUILT"):  # In "A Par B F Bre B", the F is Brest's.
            return False
        if ends_in_type and statement.value("_STOCKED"):  # In "Lon: 2C Lon-Wal", the corps are to move.
            next_parse = self.search.longest(end)
            return next_parse is not None and "_STOCKED" in dict(next_parse.tokens)
        return self._runs_into_order(statement, end)

    def _remark_follows(self, statement: Statement, at: int) -> bool:
        """Say whether what comes after a dash can't be more of the order, as in "A Par-Gas - to guard the south"."""
        is_hold_or_move = statement.is_order and (statement.kind == "hold" or statement.value("_TO"))
        if at + 1 >= len(self.words) or statement.value("SEA") or not is_hold_or_move:
            return False
        seas = self.search.variant.board.seas
        if statement.names and not seas.isdisjoint(statement.names[-1].provinces):
            return False
        terminals = self._terminals(at) | self._terminals(at, loose=True)
        return terminals.isdisjoint(("PLACE", "COAST"))

    def _is_dashed_list(self, statement: Statement, end: int) -> bool:
        """Say whether a dash parts two orders, as in "A Tyr - Mun - A Rom - Ven"."""
        if not statement.is_whole or end + 2 >= len(self.words):
            return False
        return self.search.lexicon.is_unit_type(self.words[end + 1].text) and self._runs_into_order(statement, end)

    def _runs_into_order(self, statement: Statement, end: int) -> bool:
        """Say whether the next order follows with no comma."""
        parse = self.search.longest(end)
        following = self._statement(end, parse) if parse else None
        if following is None or not following.is_order:
            return False
        return following.is_whole or (statement.kind in STRUCTURE and following.has_unit_type)

    def _characters(self, start: int, end: int) -> tuple[int, int]:
        """Find where these words lie in the line, taking in a bracket that closes just after them."""
        first, last = self.words[start].start, self.words[end - 1].end
        is_unclosed = self.line.count("(", first, last) > self.line.count(")", first, last)
        if is_unclosed and self.line.startswith(")", last):
            last += 1
        return first, last
