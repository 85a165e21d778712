"""A variant's grammar as one LALR parser: what it accepts next, and the tree of the tokens that it has accepted."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from lark import Token

from mailgm import shipped
from mailgm.language.orders.lexicon import Lexicon, Meaning
from mailgm.language.orders.table import Rule, table_of
from mailgm.language.orders.tree import Node, PlaceName, UnitName
from mailgm.rules.position import UnitKind, UnitType
from mailgm.rules.variant import Variant

_DEEPEST = 200
_SIZES = {"single": 1, "double": 2, "triple": 3, "quadruple": 4}

Stack = tuple[int, ...]


class _Shape(NamedTuple):
    """A tree with each token's number in place of the token. The same terminals always make the same shape."""

    name: str
    children: "list[_Shape | int]"


class Grammar:
    def __init__(self, files: tuple[str, ...]) -> None:
        table = table_of(files)
        self._states, self._rules, self._last = table["states"], table["rules"], table["last"]
        self.start: Stack = (0,)
        self.words, self.ignored = table["words"], tuple(table["ignored"])
        self.after = lru_cache(maxsize=1 << 15)(self._after)
        self.ways: dict[tuple[str, ...], list[int]] = {}
        """For a row of kinds of word, the reading of each that the search chose."""
        self._shape = lru_cache(maxsize=4096)(self._shape_of)

    def tree(self, tokens: Sequence[Meaning]) -> Node:
        """The tokens must make a statement."""
        tree: Node = _filled(self._shape(tuple([terminal for terminal, _ in tokens])), tokens)
        return tree

    def _after(self, stack: Stack, terminal: str, held: list[list[_Shape | int]] | None = None) -> Stack | None:
        """The parser's stack once it has taken the terminal, or None if it can't. Finished rules go into `held`."""
        while len(stack) < _DEEPEST:
            state = self._states[stack[-1]]
            if terminal in state["shifts"]:
                return (*stack, state["shifts"][terminal])
            rule = next((self._rules[n] for n, before in state["reductions"] if f" {terminal} " in f" {before} "), None)
            if rule is None:
                break
            stack = stack[: len(stack) - len(rule["kept"])]
            stack = (*stack, self._states[stack[-1]]["shifts"][rule["origin"]])
            if held is not None:
                _finish(rule, held)
            if terminal == "$END" and stack[-1] == self._last:
                return stack
        return None

    def _shape_of(self, terminals: tuple[str, ...]) -> _Shape | int:
        stack: Stack | None = self.start
        held: list[list[_Shape | int]] = []
        for number, terminal in enumerate((*terminals, "$END")):
            assert stack, "the search offers only what the parser accepts"
            stack = self._after(stack, terminal, held)
            held.append([number])
        return held[0][0]


def _finish(rule: Rule, held: list[list[_Shape | int]]) -> None:
    """Put the rule's tree in place of its symbols. As in Lark, a rule that begins with "_" leaves only its children."""
    first = len(held) - len(rule["kept"])
    children = [child for kept, each in zip(rule["kept"], held[first:], strict=True) if kept for child in each]
    passes_on = rule["name"].startswith("_") or (rule["transparent"] and len(children) == 1)
    held[first:] = [children if passes_on else [_Shape(rule["name"], children)]]


def _filled(shape: _Shape | int, tokens: Sequence[Meaning]) -> Any:
    if isinstance(shape, int):
        terminal, value = tokens[shape]
        token = Token(terminal, value if isinstance(value, str) else "")
        token.value = value
        return token
    name, children = shape
    if name in _NAMED:
        return _NAMED[name](*[tokens[number] for number in children if isinstance(number, int)])
    filled = [_filled(child, tokens) for child in children]
    return _other(filled) if name == "other" else Node(name, filled)


@lru_cache(maxsize=4096)
def _place(*tokens: Meaning) -> PlaceName:
    held = dict(tokens)
    return PlaceName(held.get("PLACE") or held["GUESS"], _coast(held))


@lru_cache(maxsize=4096)
def _unit(*tokens: Meaning) -> UnitName:
    held = dict(tokens[::-1])
    unit_type = held.get("TYPE")
    if "ARMY" in held or "FLEET" in held:
        unit_type = UnitType(UnitKind.ARMY if "ARMY" in held else UnitKind.FLEET, _SIZES.get(held.get("SIZE", ""), 1))
    plural = (held.get("ARMY") or held.get("FLEET", "")).endswith("s")
    return UnitName(held.get("PLACE") or held["GUESS"], _coast(held), unit_type, held.get("POWER"), plural)


_NAMED: dict[str, Callable[..., PlaceName | UnitName]] = {"place": _place, "goal": _place, "unit": _unit}


def _other(children: list[Any]) -> UnitName:
    unit: UnitName = children[0] if isinstance(children[0], UnitName) else children[1]
    return next((replace(unit, power=child.value) for child in children if child is not unit), unit)


def _coast(held: dict[str, Any]) -> str | None:
    return str(held["COAST"]).lstrip("/, ")[0].upper() + "C" if "COAST" in held else None


_compiled = lru_cache(maxsize=32)(Grammar)


@lru_cache(maxsize=32)
def language_of(variant: Variant) -> tuple[Grammar, Lexicon]:
    fragments = (f"parts/{part.name}.lark" for part in variant.parts)
    files = ("common.lark", f"{variant.resolver.name}.lark", *(f for f in fragments if (shipped.GRAMMAR / f).is_file()))
    grammar = _compiled(files)
    return grammar, Lexicon(variant, grammar.words, grammar.ignored)
