"""The statements that can begin at each word of a sentence, by the plain grammar and by those of grammar/plans/."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from lark import Token

from mailgm import shipped
from mailgm.language.orders.clues import UnreadText
from mailgm.language.orders.conditions import attacker_in
from mailgm.language.orders.matches import STRAINED
from mailgm.language.orders.search import Parse, Search
from mailgm.language.orders.statements import Statement
from mailgm.language.orders.tree import Node, mentions, token, token_value
from mailgm.language.orders.vocabulary import HEDGES, TENTATIVE
from mailgm.rules.variant import Variant

HEADS = frozenset({"branch", "otherwise"})
"""The kinds of statement that open a branch."""

_STROKE_IN_LIST = re.compile(r"(?:(?<=[\w)]{2})|(?<=[\w)]{2} ))/(?= ?(?:[^\W\d]{3}|[AFaf][ (]))")
"""A stroke between two choices, and not that of "Spa/nc" or "A/F"."""
_LONE_DISBANDS = ("disband", "disbands", "remove")
_GLOSS = re.compile(r"(?<=s )\([^()\d]+\)(?=:)")


@dataclass(frozen=True)
class SentencePiece:
    """Holds one way to read some of a sentence's words."""

    statement: Statement
    end: int
    """The index of the word after it."""
    is_plain: bool
    """The plain grammar read it."""


class Sentence:
    """Finds the pieces of one sentence. A position in it is an index into `words`."""

    def __init__(self, variant: Variant, text: str) -> None:
        self.variant = variant
        self.text = text
        self._with_commas = _STROKE_IN_LIST.sub(",", _without_gloss(text, variant))
        self._plain = Search(variant, self._with_commas)
        self.words = self._plain.words
        self._pieces: dict[int, list[SentencePiece]] = {}

    @cached_property
    def _searches(self) -> list[Search]:
        files = ["plans/conditions.lark", "plans/retreats.lark"]
        of_resolver = f"plans/{self.variant.resolver.name}.lark"
        if (shipped.GRAMMAR / of_resolver).is_file():
            files.append(of_resolver)
        return [self._plain, *(Search(self.variant, self._with_commas, file) for file in files)]

    def pieces(self, at: int) -> list[SentencePiece]:
        """List the pieces that begin at a word. Raises TangledError."""
        if at not in self._pieces:
            self._pieces[at] = list(self._find(at))
        return self._pieces[at]

    def gap(self, at: int) -> str:
        """Give the spaces and marks that stand before a word, or after the last one."""
        if at < len(self.words):
            return self.words[at].before
        return self.text[self.words[-1].end :]

    def _find(self, at: int) -> Iterator[SentencePiece]:
        for search in self._searches:
            is_plain = search is self._plain
            for parse in search.parses(at):
                statement = self._statement(search, at, parse)
                if is_plain and statement.kind in HEADS:
                    continue  # The grammar of conditions has these too.
                # With so many more ways to read the words, a guess would too often find one that fits.
                if statement.value("GUESS") or parse.cost >= STRAINED:
                    continue
                if statement.kind == "refuge_list" and ":" in self.gap(parse.end):
                    statement = _heading_if_only_a_unit(statement)
                yield SentencePiece(statement, parse.end, is_plain)
                if statement.kind == "list_heading" and statement.text.lower() in _LONE_DISBANDS:
                    # The search gives one reading of these words. After "if dislodged" they are no heading.
                    yield SentencePiece(_off_the_board(statement), parse.end, is_plain)

    def _statement(self, search: Search, at: int, parse: Parse) -> Statement:
        root = search.grammar.tree(parse.tokens)
        tree: Node = next(child for child in root.children if not isinstance(child, Token))
        start, end = self.words[at].start, self.words[parse.end - 1].end
        if self.text.count("(", start, end) > self.text.count(")", start, end) and self.text.startswith(")", end):
            end += 1
        label = token_value(root, "POWER")
        return Statement(tree.data, self.text[start:end], start, end, tree, parse.tokens, label, parse.cost)


def _heading_if_only_a_unit(retreat: Statement) -> Statement:
    """Make "Retreat preferences for A Rum" the heading of that unit's list."""
    names_only_unit = len(retreat.mentions) == 1 and not retreat.value("OFF_BOARD")
    is_no_refuge = retreat.has_unit_type or retreat.value("GO") == "for"
    if retreat.value("RETREAT_WORD") and names_only_unit and is_no_refuge:
        return replace(retreat, kind="list_heading", tokens=(("RETREATS", ""), *retreat.tokens))
    return retreat


def _off_the_board(verb: Statement) -> Statement:
    """Make a lone "disband" the retreat of a unit that is left to be understood."""
    tree = Node("refuge_list", [Token("OFF_BOARD", verb.text)])
    return replace(verb, kind=tree.data, tree=tree, tokens=(("OFF_BOARD", verb.text),))


def _without_gloss(text: str, variant: Variant) -> str:
    """Blank out a remark in brackets that ends a heading and sets no condition, as in "Builds (all that I can):"."""
    gloss = _GLOSS.search(text)
    if gloss is None:
        return text
    words = UnreadText(gloss[0], variant)
    if words.bears_on_orders or words.corrects or words.has(HEDGES | TENTATIVE):
        return text
    return text[: gloss.start()] + " " * len(gloss[0]) + text[gloss.end() :]


def tree_of(statement: Statement) -> Node:
    """Give the tree of a statement that is known to have been read."""
    assert statement.tree is not None
    return statement.tree


def facts_in(tree: Node) -> list[Node]:
    """List the simple conditions of a branch."""
    if tree.data not in ("branch", "otherwise", "any_of", "all_of", "negation"):
        return [tree]
    facts = []
    for child in tree.children:
        if isinstance(child, Node):
            facts += facts_in(child)
    return facts


def asks_dislodgement(head: Statement) -> bool:
    """Say whether a branch asks only whether a unit is dislodged."""
    return head.tree is not None and [fact.data for fact in facts_in(head.tree)] == ["dislodged"]


def names_attacker(fact: Node, foreign: frozenset[str]) -> bool:
    """Say whether a condition asks who dislodges a unit, or whether it is one from a `foreign` province."""
    if attacker_in(fact) or fact.subtrees("attacker"):
        return True
    return any(foreign.issuperset(mentions(origin)[0].name.provinces) for origin in fact.subtrees("origin"))


def tells_of_loss(fact: Node) -> bool:
    """Say whether a condition is like "Venice falls" or "I lose Venice"."""
    return fact.data == "falls" or bool(token(fact, "LOSES") and token(fact, "ME"))


def is_retreat(statement: Statement) -> bool:
    """Say whether a statement gives a retreat and nothing else."""
    return statement.kind in ("retreat", "retreat_to", "refuge_list", "no_retreat")


def is_adjustment(statement: Statement) -> bool:
    """Say whether a statement gives builds or removals."""
    return statement.kind in ("build", "remove", "waive", "unit_list", "one_of_kind", "bare_units")
