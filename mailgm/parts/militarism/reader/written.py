"""A force as the player wrote it: `2C Bud`, `CT Cly`, `A/F Nth` or plain `Vie`. The board is not consulted here.

In the grammar a lot is one count with one type, such as `2C`, `CT` or `three corps`. A force is lots and a space.
"""

from dataclasses import dataclass

from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, UnitName, children, number, token
from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.forces import ForceType
from mailgm.rules.position import UnitKind, UnitType

_MOST_UNITS = 12
_KIND_LETTERS = {UnitKind.ARMY: "c", UnitKind.FLEET: "t", UnitKind.PLANE: "p"}
_WORD_STEMS = {"corps": "c", "arm": "ccc", "task": "t", "fleet": "ttt", "plane": "p", "air": "p"}
_ABBREVIATIONS = {"a": "ccc", "f": "ttt", "ts": "t", "tf": "t", "tfs": "t"}
_MATCHING_HALVES = [{"c" * count, "t" * count} for count in range(1, forces.FIRST_STACK_LIMIT + 1)]


@dataclass(frozen=True)
class WrittenForce:
    """Holds a force as it was written."""

    where: UnitName
    types: tuple[ForceType, ...] = ()
    """One for each unit. With none, the force is all that stands there."""
    in_words: bool = False
    """It was spelt out, as in "two corps in London", and so may be only chat."""


def forces_in(tree: Node) -> list[WrittenForce]:
    """List the forces among a tree's own children."""
    found = []
    for child in tree.children:
        if isinstance(child, UnitName):
            found.append(WrittenForce(child))
        elif isinstance(child, Node) and child.data == "force":
            where = children(child, UnitName)[0]
            found.append(WrittenForce(where, types_in(child), _is_in_words(child)))
    return found


def types_in(tree: Node) -> tuple[ForceType, ...]:
    """List one type for each unit that the tree's lots name. Corps, a stroke and as many task forces are C/Ts."""
    types: list[ForceType] = []
    index = 0
    while index < len(tree.children):
        lot = _lot_at(tree, index)
        following = _lot_at(tree, index + 1)
        index += 1
        if lot is None or (following and _is_article(lot, following)):
            continue
        letters = _letters(lot)
        count = _count(lot)
        if following and token(following, "STROKE") and {letters, _letters(following)} in _MATCHING_HALVES:
            index += 1
            types += [ForceType.LOADED] * len(letters) * count
        else:
            types += [ForceType(letter.upper()) for letter in _multiplied(letters, count)]
    if len(types) > _MOST_UNITS or (tree.subtrees("lot") and not types):
        raise UnreadableError("No space holds that number of units. Please check it.")
    return tuple(types)


def is_bare_f(force: Node) -> bool:
    """Say whether the force's only lot is the letter F, which also stands for "friendly"."""
    return [_word(lot) for lot in force.subtrees("lot")] == ["f"]


def _is_in_words(force: Node) -> bool:
    if isinstance(force.children[0], UnitName):  # "London: two corps" is an item of a list, and no chat.
        return False
    return any(_word(lot).startswith(tuple(_WORD_STEMS)) for lot in force.subtrees("lot"))


def _lot_at(tree: Node, index: int) -> Node | None:
    if index >= len(tree.children):
        return None
    child = tree.children[index]
    if isinstance(child, Node) and child.data == "lot":
        return child
    return None


def _is_article(lot: Node, following: Node) -> bool:
    """Say whether an A is only the article, as in "a corps". In A/F it is an army."""
    return _word(lot) == "a" and _word(following) != "f"


def _count(lot: Node) -> int:
    """Give the lot's number. A huge one is cut down, so that it is refused without making a huge list."""
    count = number(lot)
    if count is None:
        return 1
    return min(count, _MOST_UNITS + 1)


def _multiplied(letters: str, count: int) -> str:
    if len(set(letters)) == 1:
        return letters * count
    return letters[0] * count + letters[1:]  # In 2CT the number goes with the C.


def _word(lot: Node) -> str:
    value = lot.children[-1].value
    if isinstance(value, UnitType):
        return _KIND_LETTERS[value.kind]
    return str(value)


def _letters(lot: Node) -> str:
    """Spell the lot's type with one letter for each unit, so that "army" is "ccc"."""
    word = _word(lot)
    for stem, letters in _WORD_STEMS.items():
        if word.startswith(stem):
            return letters
    return _ABBREVIATIONS.get(word, word)
