"""What the regular orders' trees say of their units."""

from lark import Token

from mailgm.language.orders.tree import Node, UnitName, children, token
from mailgm.rules.position import UnitKind, UnitType


def listed_units(tree: Node) -> list[UnitName]:
    """List the units that an order is given to, which the rule `units` matched."""
    names: list[UnitName] = []
    for units in tree.subtrees("units"):
        names += units.children
    return names


def loose_type(tree: Node) -> UnitType | None:
    """Find a type that belongs to no unit's name, as in "Build fleet, Brest"."""
    if token(tree, "ARMY"):
        return UnitType(UnitKind.ARMY)
    if token(tree, "FLEET"):
        return UnitType(UnitKind.FLEET)
    types = [child.value for child in children(tree, Token) if child.type == "TYPE"]
    return types[-1] if types else None
