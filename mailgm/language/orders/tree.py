"""The tree that Lark makes of a statement, and the functions with which a reader looks into it."""

from dataclasses import dataclass
from typing import Any, TypeVar

from lark import Token, Tree

from mailgm.language.orders.names import Name
from mailgm.rules.position import UnitType

T = TypeVar("T")

NUMERALS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class Node(Tree[Any]):
    """Holds what one rule of the grammar matched. `data` is the rule's name.

    Its children are nodes, Lark's tokens, and the two kinds of name below. Every letter that has the same line shares
    its tree, so a reader must not change one.
    """

    children: list[Any]

    def subtrees(self, *names: str) -> "list[Node]":
        """List the node's own children that these rules made."""
        return [child for child in self.children if isinstance(child, Node) and child.data in names]


@dataclass(frozen=True)
class PlaceName:
    """Stands in a tree for what the rule `place` matched."""

    name: Name
    coast: str | None = None


@dataclass(frozen=True)
class UnitName:
    """Stands in a tree for what the rule `unit` or `other` matched."""

    name: Name
    coast: str | None = None
    type: UnitType | None = None
    power: str | None = None
    plural: bool = False
    """As in "armies in Paris and Brest", where the type goes for the next name too."""
    loaded: bool = False
    """It is written as a fleet with an army aboard."""

    @classmethod
    def of(cls, provinces: tuple[str, ...]) -> "UnitName":
        """Make a name for a unit that the player didn't name, and that is in one of these provinces."""
        return cls(Name("", provinces))


def mentions(tree: Node) -> list[UnitName | PlaceName]:
    """List every unit and place that a tree names, at any depth."""
    found: list[UnitName | PlaceName] = []
    for child in tree.children:
        if isinstance(child, Node):
            found += mentions(child)
        elif not isinstance(child, Token):
            found.append(child)
    return found


def children(tree: Node, kind: type[T]) -> list[T]:
    """List the tree's own children of one type, such as UnitName or PlaceName."""
    return [child for child in tree.children if isinstance(child, kind)]


def token(tree: Node, *terminals: str) -> str | None:
    """Say which of these terminals is among the tree's own children."""
    for child in tree.children:
        if isinstance(child, Token) and child.type in terminals:
            return child.type
    return None


def token_value(tree: Node, terminal: str) -> Any:
    """Give the value of the first such terminal among the tree's own children, or None."""
    for child in children(tree, Token):
        if child.type == terminal:
            return child.value
    return None


def number(tree: Node) -> int | None:
    """Give the NUMBER or NUMERAL among the tree's own children."""
    for child in children(tree, Token):
        if child.type == "NUMBER":
            return int(child.value)
        if child.type == "NUMERAL":
            return NUMERALS.index(child.value)
    return None
