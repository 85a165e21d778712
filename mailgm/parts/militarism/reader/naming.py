"""Which units a force such as `2C Bud`, `CT Cly`, `A/F Nth` or plain `Vie` names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Reader
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, number, token
from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.forces import ForceType, force_type
from mailgm.rules.board import Place
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.position import NOBODY, Unit, UnitKind, UnitType

reader = Reader("militarism")

Force = tuple[Unit, ...]

_MOST_NAMED = 12
_LETTERS = {UnitKind.ARMY: "c", UnitKind.FLEET: "t", UnitKind.PLANE: "p"}
_WORDS = {"corps": "c", "arm": "ccc", "task": "t", "fleet": "ttt", "plane": "p", "air": "p"}
_SYMBOLS = {"a": "ccc", "f": "ttt", "ts": "t"}
_LOADS = [{"c" * count, "t" * count} for count in range(1, forces.FIRST_STACK_LIMIT + 1)]


@dataclass(frozen=True)
class Named:
    """A force as it was written. With no `arms` it is all that stands there."""

    where: UnitName
    arms: tuple[ForceType, ...] = ()
    in_words: bool = False


def named_in(tree: Node) -> list[Named]:
    """The forces among a tree's own children."""
    found = []
    for child in tree.children:
        if isinstance(child, UnitName):
            found.append(Named(child))
        elif isinstance(child, Node) and child.data == "force":
            in_words = any(_word(lot).startswith(tuple(_WORDS)) for lot in child.subtrees("lot"))
            in_words &= not isinstance(child.children[0], UnitName)  # "London: two corps" is a list, and no talk.
            found.append(Named(children(child, UnitName)[0], arms_in(child), in_words))
    return found


def arms_in(tree: Node) -> tuple[ForceType, ...]:
    """One arm for each unit that the tree's lots name. Corps, a stroke and as many task forces are C/Ts."""
    items: list[Any] = list(tree.children)
    arms: list[ForceType] = []
    while items:
        lot, following = items.pop(0), items[0] if items and _is_lot(items[0]) else None
        if not _is_lot(lot) or (following and _word(lot) == "a" and _word(following) != "f"):
            continue
        letters, count = _letters(lot), number(lot)
        count = 1 if count is None else min(count, _MOST_NAMED + 1)
        if following and token(following, "STROKE") and {letters, _letters(following)} in _LOADS:
            items.pop(0)
            arms += [ForceType.LOADED] * len(letters) * count
        else:  # In 2CT the number goes with the C.
            spelt = letters * count if len(set(letters)) == 1 else letters[0] * count + letters[1:]
            arms += (ForceType(letter.upper()) for letter in spelt)
    if len(arms) > _MOST_NAMED or (tree.subtrees("lot") and not arms):
        raise UnreadableError("No space holds that number of units. Please check it.")
    return tuple(arms)


def as_welcome(tree: Node, context: OrderContext) -> str | None:
    """The guest, if a command that is only a force could also be "(F) Eng", whose brackets the grammar doesn't see."""
    force, *more = tree.children
    if more or not isinstance(force, Node) or [_word(lot) for lot in force.subtrees("lot")] != ["f"]:
        return None
    named = children(force, UnitName)[0].name
    powers = context.variant.powers.values()
    return next(
        (p.code for p in powers if named.exact and p.code.startswith(named.exact) and len(named.text) < 4), None
    )


def _is_lot(child: object) -> bool:
    return isinstance(child, Node) and child.data == "lot"


def _word(lot: Node) -> str:
    value = lot.children[-1].value
    return _LETTERS[value.kind] if isinstance(value, UnitType) else str(value)


def _letters(lot: Node) -> str:
    word = _word(lot)
    return next((letters for stem, letters in _WORDS.items() if word.startswith(stem)), _SYMBOLS.get(word, word))


def made(power: str, arms: Sequence[ForceType], place: Place) -> Force:
    return forces.in_order(forces.make(power, kind, place) for kind in arms)


def own(named: Named, context: OrderContext, phase: Phase) -> list[Force]:
    """The forces that an order may be given to. Where the sender has none, they are imagined."""
    position, power = context.position, context.power or context.label
    retreating = phase.kind is PhaseKind.RETREATS and phase == position.phase
    units = [each.unit for each in position.dislodged] if retreating else position.units
    mine = [unit for unit in units if power is None or forces.has_share(power, unit)]
    found = []
    for code in _provinces(named, mine, context, phase):
        there = [unit for unit in mine if unit.province == code]
        alike = [unit for unit in there if force_type(unit) in named.arms] or sorted(there, key=forces.is_plane)
        sender = power or (alike[0].power if alike else context.sender(code))
        there = [unit for unit in there if forces.has_share(sender, unit)]
        arms = _corrected(named.arms, there, context) if phase == position.phase else named.arms
        found.append(_force(replace(named, arms=arms), sender, code, there, context))
    return found


def other(named: Named, context: OrderContext) -> list[Force]:
    """The forces that a support or a convoy may be for. One that isn't there belongs to NOBODY."""
    ground = [unit for unit in context.position.units if not forces.is_plane(unit)]
    now, found = context.phase == context.position.phase, []
    for code in _provinces(named, ground, context, context.phase):
        there = [unit for unit in ground if unit.province == code]
        found.append(_force(named, there[0].power if there and now else NOBODY, code, there, context))
    return found


def correction(named: Named, force: Force, context: OrderContext) -> str:
    """A remark for the receipt, if the force isn't of the kind that was written."""
    changed = named.arms and force_type(force[0]) not in named.arms
    return f"that is what you have in {context.variant.board.name(force[0].province)}" if changed else ""


def destinations(force: Force, place: PlaceName, context: OrderContext) -> list[Place]:
    """With a coast only if the force has ships."""
    return context.landings(next((unit for unit in force if unit.kind is UnitKind.FLEET), force[0]), place)


def _provinces(named: Named, units: Sequence[Unit], context: OrderContext, phase: Phase) -> Sequence[str]:
    """Where such units stand settles which name is meant. An exact name yields only to the kind written."""
    name = named.where.name
    there = [unit for unit in units if unit.province in name.provinces]
    alike = [unit.province for unit in there if force_type(unit) in named.arms or not named.arms]
    if name.exact and (name.exact in alike or not alike or phase != context.position.phase):
        return [name.exact]
    return list(dict.fromkeys(alike or [unit.province for unit in there])) or name.provinces


def _corrected(arms: tuple[ForceType, ...], there: Sequence[Unit], context: OrderContext) -> tuple[ForceType, ...]:
    """A wrong type is forgiven where there is only one, unless a C/T could disembark into what was written."""
    present = {force_type(unit) for unit in there if not forces.is_plane(unit)}
    if len(set(arms)) != 1 or len(present) != 1 or arms[0] in (*present, ForceType.PLANE):
        return arms
    if ForceType.LOADED in present and context.position.phase.kind is not PhaseKind.RETREATS:
        at_sea = there[0].province in context.variant.board.seas and not any(map(forces.is_shared, there))
        if not at_sea or arms[0] is ForceType.CORPS:
            return arms
    return (*present,) * len(arms)


def _force(named: Named, power: str, code: str, there: Sequence[Unit], context: OrderContext) -> Force:
    board = context.variant.board
    coasts = {unit.coast for unit in there if unit.coast}
    coast = named.where.coast if board[code].coasts else None
    if len(coasts) == 1 and (coast is None or context.phase == context.position.phase):
        (coast,) = coasts
    there = [unit for unit in there if not coast or unit.coast in (None, coast)]
    arms = (
        named.arms
        or [force_type(unit) for unit in there if not forces.is_plane(unit)]
        or [force_type(unit) for unit in there]
    )
    return made(
        power, arms or [ForceType.TASK_FORCE if coast or code in board.seas else ForceType.CORPS], Place(code, coast)
    )
