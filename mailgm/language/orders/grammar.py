"""A variant's grammar in Lark's LALR parser, which says what may come next and builds a statement's tree.

Lark's own lexer isn't used, because a word can be many tokens. `search` chooses the tokens, and feeds them to Lark's
interactive parser through this module.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from textwrap import dedent
from typing import Any, NamedTuple

from lark import LarkError, Token, UnexpectedToken
from lark.lexer import Lexer
from lark.parsers.lalr_interactive_parser import InteractiveParser

from mailgm import shipped
from mailgm.language.orders.lexicon import Lexicon
from mailgm.language.orders.parser_cache import compile_grammar
from mailgm.language.orders.tree import Node, PlaceName, UnitName
from mailgm.language.tokens import TokenPair
from mailgm.rules.part import Part
from mailgm.rules.position import UnitKind, UnitType
from mailgm.rules.variant import Variant

END = "$END"
"""Lark's name for the terminal that ends a statement."""

_DEEPEST_STACK = 200
"""This keeps a line of a thousand opening brackets from making a tree too deep to walk."""
_LONGEST_FAULT = 300
LOADED_FLEETS = frozenset({"a/f", "f/a", "a+f", "army/fleet", "fleet/army", "loaded fleet"})
_STRENGTHS = {"single": 1, "double": 2, "triple": 3, "quadruple": 4}


@dataclass(frozen=True, slots=True)
class ParserState:
    """Holds Lark's parser part of the way through a statement. Two that are equal accept the same continuations."""

    stack: tuple[int, ...]
    parser: InteractiveParser = field(compare=False)
    """It is never fed. Only its copies are."""

    @classmethod
    def of(cls, parser: InteractiveParser) -> "ParserState":
        """Take over a parser that nothing else will feed."""
        return cls(tuple(parser.parser_state.state_stack), parser)


class Grammar:
    """Parses the statements of the grammar that some files of `grammar/` make, with the rules of any packages."""

    def __init__(self, files: tuple[str, ...], of_packages: tuple[str, ...] = ()) -> None:
        texts = [(shipped.GRAMMAR / file).read_text(encoding="utf-8") for file in files]
        text = "\n".join([*texts, *of_packages])
        lark = compile_grammar(
            text, parser="lalr", lexer=_NoLexer, start="statement", maybe_placeholders=False, transformer=_NodeMaker()
        )
        self.spellings = {terminal.name: _spellings(terminal.pattern.to_regexp()) for terminal in lark.terminals}
        self.ignored = tuple(lark.lexer_conf.ignore)
        """The terminals whose words may be passed over anywhere."""
        choices = [rule.alias or rule.expansion[0].name for rule in lark.rules if rule.origin.name == "order"]
        self.kinds_of_order = frozenset(map(str, choices))
        """The names of the rules that `order` chooses among."""
        self.start = ParserState.of(lark.parse_interactive(""))
        self.advance = lru_cache(maxsize=1 << 14)(_advance)
        self._shape = lru_cache(maxsize=1 << 12)(self._parse)

    def tree(self, tokens: Sequence[TokenPair]) -> Node:
        """Build the tree of tokens that are known to make a statement.

        Lark sees only the terminals, so all statements that are written alike have one shape. The values go in later.
        """
        terminals, values = zip(*tokens, strict=True)
        tree: Node = _with_values(self._shape(terminals), values)
        return tree

    def _parse(self, terminals: tuple[str, ...]) -> Node:
        """Have Lark build a statement's shape, in which the value of each token is its place in the statement."""
        parser = self.start.parser.copy(deepcopy_values=False)
        for index, terminal in enumerate(terminals):
            parser.feed_token(_lark_token(terminal, index))
        shape: Node = parser.feed_eof()
        return shape


class Language(NamedTuple):
    """Pairs the grammar of a variant's orders with all the words that they can use."""

    grammar: Grammar
    lexicon: Lexicon


@lru_cache(maxsize=64)
def language_of(variant: Variant, *more_files: str) -> Language:
    """Put together the common grammar, the resolver's and each rule part's, with the variant's names."""
    files = ["common.lark", f"{variant.resolver.name}.lark"]
    for part in variant.parts:
        file = f"parts/{part.name}.lark"
        if (shipped.GRAMMAR / file).is_file():
            files.append(file)
    of_packages = dict.fromkeys(dedent(part.grammar) for part in variant.parts if part.grammar)
    grammar = _grammar_of((*files, *more_files), tuple(of_packages))
    return Language(grammar, Lexicon(variant, grammar.spellings, grammar.ignored))


def check_package_grammar(variant: Variant, part: Part) -> None:
    """Check that a package's rules fit the variant's grammar, and that it reads each order added. Raises ValueError."""
    files = ("common.lark", f"{variant.resolver.name}.lark")
    try:
        added = _grammar_of(files, (dedent(part.grammar),)).kinds_of_order - _grammar_of(files, ()).kinds_of_order
        language_of(variant)
    except LarkError as error:
        raise ValueError(f"its grammar is faulty: {' '.join(str(error).split())[:_LONGEST_FAULT]}") from None
    for name in sorted(added):
        if part.reader is None or name not in part.reader.rules:
            raise ValueError(f'its order {name} has no reader: register one with @reader.rule("{name}")')


_grammar_of = lru_cache(maxsize=32)(Grammar)


def _advance(state: ParserState, terminal: str) -> ParserState | None:
    """Give the state that follows a terminal, or None if the grammar doesn't allow that terminal here."""
    if len(state.stack) >= _DEEPEST_STACK or terminal not in state.parser.choices():
        return None
    parser = state.parser.copy(deepcopy_values=False)
    try:
        parser.feed_token(Token(terminal, ""))
    except UnexpectedToken:  # An LALR parser may finish a few rules before it finds that a terminal doesn't fit.
        return None
    return ParserState.of(parser)


class _NoLexer(Lexer):
    """Spares Lark the making of a lexer that would never be used."""

    def __init__(self, _settings: object) -> None:
        pass

    def lex(self, *_text: object) -> Iterator[Token]:
        """Yield no tokens."""
        return iter(())


class _InlinedRule:
    """Holds the children of a rule whose name begins with "_", until Lark moves them into the rule above.

    Lark adds to such a list in place. Copies of a parser share what it has built, so each is handed a list of its own.
    """

    def __init__(self, children: list[Any]) -> None:
        self._children = children

    @property
    def children(self) -> list[Any]:
        """Copy the list."""
        return list(self._children)


class _NodeMaker:
    """Is called by Lark each time that it finishes a rule."""

    def __default__(self, rule: str, children: list[Any], _meta: object) -> Node | _InlinedRule:
        if rule.startswith("_"):
            return _InlinedRule(children)
        return Node(str(rule), children)


def _spellings(pattern: str) -> list[str]:
    """Recover a terminal's list of spellings from the regular expression that Lark has made of it."""
    without_groups = re.sub(r"\(\?:|(?<!\\)\)", "", pattern)
    alternatives = re.findall(r"(?:\\.|[^|\\])+", without_groups)
    return [re.sub(r"\\(.)", r"\1", escaped) for escaped in alternatives]


def _lark_token(terminal: str, value: object) -> Token:
    """Make a token. Its text is the grammar's spelling, or is empty if the value is no text."""
    token = Token(terminal, value if isinstance(value, str) else "")
    token.value = value
    return token


def _with_values(shape: Any, values: Sequence[Any]) -> Any:
    """Copy a shape with its tokens' values, and a UnitName or a PlaceName for each subtree that names one."""
    if isinstance(shape, Token):
        return _lark_token(shape.type, values[shape.value])
    if shape.data == "unit":
        has_two_types = sum(map(_is_type, shape.children)) > 1
        return _unit_name(_token_values(shape, values), has_two_types)
    if shape.data in ("place", "goal"):
        named = _token_values(shape, values)
        return PlaceName(named.get("PLACE") or named["GUESS"], _coast(named))
    children = [_with_values(child, values) for child in shape.children]
    if shape.data == "other":
        return _other_unit_name(children)
    return Node(shape.data, children)


def _token_values(shape: Node, values: Sequence[Any]) -> dict[str, Any]:
    """Give the value of the first token of each terminal."""
    return {child.type: values[child.value] for child in reversed(shape.children) if isinstance(child, Token)}


def _is_type(child: object) -> bool:
    return isinstance(child, Token) and child.type == "TYPE"


def _unit_name(values: dict[str, Any], has_two_types: bool) -> UnitName:
    name = values.get("PLACE") or values["GUESS"]
    strength = _STRENGTHS.get(values.get("SIZE", ""), 1)
    unit_type = values.get("TYPE")
    if "ARMY" in values:
        unit_type = UnitType(UnitKind.ARMY, strength)
    elif "FLEET" in values:
        unit_type = UnitType(UnitKind.FLEET, strength)
    noun = values.get("ARMY") or values.get("FLEET", "")
    loaded = has_two_types or "LOADED" in values or noun in LOADED_FLEETS
    if "LOADED" in values:
        unit_type = UnitType(UnitKind.FLEET)
    return UnitName(name, _coast(values), unit_type, values.get("POWER"), noun.endswith("s"), loaded)


def _other_unit_name(children: list[Any]) -> UnitName:
    """Give a unit the power that is named before or after it, if one is."""
    unit = next(child for child in children if isinstance(child, UnitName))
    for child in children:
        if child is not unit:
            return replace(unit, power=child.value)
    return unit


def _coast(values: dict[str, Any]) -> str | None:
    """Turn any spelling of a coast, such as "/s" or ", south coast", into its code."""
    if "COAST" not in values:
        return None
    initial = str(values["COAST"]).lstrip("/, ")[0]
    return initial.upper() + "C"
