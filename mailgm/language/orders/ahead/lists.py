"""Turning a list in a player's own words into the tree that the plain grammar makes of a retreat, build or removal."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lark import Token

from mailgm.language.orders.ahead.pieces import tree_of
from mailgm.language.orders.statements import Statement
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, mentions

RetreatingUnit = UnitName | Node
"""The unit that a retreat is for. In Militarism it may be the tree of a force."""
Refuge = PlaceName | Token
"""Where a unit may retreat to. A token is off the board."""

OFF_THE_BOARD = Token("OFF_BOARD", "otb")

_SECTIONS = {
    "RETREATS": "RETREATS",
    "BUILDS": "BUILDS",
    "REMOVALS": "REMOVALS",
    "BUILD_WORD": "BUILDS",
    "_BUILD": "BUILDS",
    "REMOVE_WORD": "REMOVALS",
    "REMOVE": "REMOVALS",
    "MUST_GO": "REMOVALS",
}
_RANKING = re.compile(r"(?<![-=])>.*(?<![-=])>|\bi(?:'d)? prefer\b", re.IGNORECASE)


def section_of(statement: Statement) -> str:
    """Say whether a statement's verb or heading is of RETREATS, BUILDS or REMOVALS, if it has one."""
    return next((_SECTIONS[terminal] for terminal, _ in statement.tokens if terminal in _SECTIONS), "")


def is_of_adjustments(section: str) -> bool:
    """Say whether a section lists builds or removals."""
    return section in ("BUILDS", "REMOVALS")


def subject_and_refuges(statement: Statement) -> tuple[RetreatingUnit | None, list[Refuge]]:
    """Find the unit that a retreat names, if it names one, and its choices. There are none if it makes no sense."""
    tree = tree_of(statement)
    refuges = _refuges_in(tree)
    named = tree.subtrees("mention")
    if not named:
        subjects: list[RetreatingUnit] = [*children(tree, UnitName), *tree.subtrees("force")]
        return next(iter(subjects), None), refuges
    first: RetreatingUnit = named[0].children[-1]
    if statement.kind == "no_retreat":
        return first, [OFF_THE_BOARD]
    following = tree.children[tree.children.index(named[0]) + 1 :][:1]
    has_verb = any(isinstance(child, Token) and child.type in ("RETREAT_WORD", "GO") for child in following)
    if isinstance(first, Node) or first.type:
        return first, refuges
    has_colon = re.search(rf"{re.escape(first.name.text)}\W*:", statement.text, re.IGNORECASE)
    if has_colon or (has_verb and not _RANKING.search(statement.text)):
        return first, refuges
    return None, [PlaceName(first.name, first.coast), *refuges]


def as_retreat(statement: Statement, subject: RetreatingUnit, refuges: Sequence[Refuge]) -> Statement:
    """Make a statement into a unit's retreat."""
    tree = Node("retreat", [subject, Node("refuges", list(refuges))])
    return replace(statement, kind="retreat", tree=tree)


def as_adjustments(statement: Statement, section: str) -> Statement:
    """Make a list of units into builds or removals, according to its verb or else to the section that it is in."""
    tree = tree_of(statement)
    kinds = [child for child in children(tree, Token) if child.type in ("ARMY", "FLEET")]
    units = Node("units", children(tree, UnitName))
    if statement.kind == "one_of_kind":
        made = Node("remove_kind", [*kinds])
    elif (section_of(statement) or section) == "BUILDS":
        made = Node("build", [*kinds, units])
    else:
        made = Node("remove", [Token("REMOVE", "remove"), units])
    return replace(statement, kind=made.data, tree=made)


def as_holds(statement: Statement, units: Sequence[UnitName]) -> Statement:
    """Make "both hold" into the holds of these units."""
    return replace(statement, kind="hold", tree=Node("hold", [Node("units", list(units))]))


def first_unit(statement: Statement) -> UnitName | None:
    """Find the unit that an order is given to."""
    return next((named for named in mentions(tree_of(statement)) if isinstance(named, UnitName)), None)


def _refuges_in(tree: Node) -> list[Refuge]:
    refuges: list[Refuge] = []
    for child in tree.children:
        if isinstance(child, Node) and child.data in ("refuges", "path"):
            refuges += _refuges_in(child)
        elif isinstance(child, PlaceName) or (isinstance(child, Token) and child.type == "OFF_BOARD"):
            refuges.append(child)
    return refuges
