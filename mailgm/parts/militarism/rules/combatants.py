"""The units of a season of moves, each with an identity of its own and the order that it was given."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.forces import Force, ForceType, force_type
from mailgm.parts.militarism.rules.orders import StackOrder
from mailgm.rules.position import Unit
from mailgm.rules.reasons import Reason


@dataclass(eq=False)
class Assignment:
    """Holds one order, with the units that it got and those that it still lacks."""

    order: StackOrder
    lacking: list[Unit]
    combatants: list["Combatant"] = field(default_factory=list)
    unable: list[tuple[Unit, Reason]] = field(default_factory=list)
    """Units that the order used up, and that can't obey it."""


@dataclass(eq=False)
class Combatant:
    """Follows one unit through the season. Two corps in a space are equal as units, but never as combatants."""

    unit: Unit
    assignments: dict[str, Assignment] = field(default_factory=dict)
    """By the power that gave each order. Only a C/T of two nations has two."""
    other_half: "Combatant | None" = None
    """The other half of the C/T from which it disembarked."""
    forming: bool = False
    """It is ordered to form a C/T."""

    @property
    def power(self) -> str:
        """Name the unit's owner."""
        return self.unit.power

    @property
    def space(self) -> str:
        """Name the space in which the unit began the season."""
        return self.unit.province

    @property
    def force_type(self) -> ForceType:
        """Say whether the unit is a corps, a task force, a C/T or a plane."""
        return force_type(self.unit)

    @property
    def is_plane(self) -> bool:
        """Say whether the unit is a plane."""
        return forces.is_plane(self.unit)

    @property
    def order(self) -> StackOrder | None:
        """Give the order that the unit obeys: its owner's, unless it is unable to."""
        assignment = self.assignments.get(self.power)
        if assignment and self in assignment.combatants:
            return assignment.order
        return None


Pair = tuple[Combatant, Combatant]
"""A task force and a corps, in that order, which make a C/T."""


def pairs_staying_aboard(combatants: Sequence[Combatant]) -> list[Pair]:
    """Find the disembarked halves that must stay C/Ts if all these share a space.

    Halves of two nations always must (20). Others must only as far as room is short (19).
    """
    of_two_nations: list[Pair] = []
    of_one_nation: list[Pair] = []
    for ship in reversed(combatants):
        corps = ship.other_half
        if corps is None or corps not in combatants or ship.force_type is not ForceType.TASK_FORCE:
            continue
        if ship.power == corps.power:
            of_one_nation.append((ship, corps))
        else:
            of_two_nations.append((ship, corps))
    excess = max(len(combatants) - len(of_two_nations) - forces.STACK_LIMIT, 0)
    return of_two_nations + of_one_nation[:excess]


def pairs_forming(combatants: Sequence[Combatant]) -> list[Pair]:
    """Find the task forces and corps among these that form C/Ts if they meet (16)."""
    forming = [each for each in combatants if each.forming]
    ships = [each for each in forming if each.force_type is ForceType.TASK_FORCE]
    corps = [each for each in forming if each.force_type is ForceType.CORPS]
    return list(zip(ships, corps, strict=False))


def room_taken(combatants: Sequence[Combatant]) -> int:
    """Count the room that these take in a space, which is also what they count for in its defence (18)."""
    return len(combatants) - len(pairs_staying_aboard(combatants))


def units_of(combatants: Iterable[Combatant]) -> Force:
    """List the combatants' units, sorted."""
    return forces.in_order(each.unit for each in combatants)
