"""Units, and everything else that is true of a game between two phases."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, TypeVar

from mailgm.rules.board import Board, Place
from mailgm.rules.calendar import Phase
from mailgm.rules.records import record

T = TypeVar("T")

NOBODY = ""
"""The power of a unit that an order speaks of and that isn't there."""


class UnitKind(StrEnum):
    """Says how a unit moves: by land, by sea or by air."""

    ARMY = "army"
    FLEET = "fleet"
    PLANE = "plane"


class UnitType(NamedTuple):
    """What a symbol such as `F` or `DA` stands for."""

    kind: UnitKind
    strength: int = 1


@record("unit")
class Unit:
    """One army, fleet or plane, where it stands."""

    power: str
    kind: UnitKind
    province: str
    coast: str | None = None
    strength: int = 1
    starred: bool = False
    """Singled out by the variant's rules, and written with an asterisk."""
    cargo: "Unit | None" = None
    """The army that a fleet carries."""
    number: int = field(default=0, compare=False, repr=False)
    """Tells apart the units in one province while a season of moves is resolved. In a position it is always 0."""

    @cached_property
    def key(self) -> str:
        """Name the unit among those of one season of moves. The first in each province goes by the province's code."""
        if self.number:
            return f"{self.province} {self.number}"
        return self.province

    @cached_property
    def place(self) -> Place:
        """Give its province and coast together."""
        return Place(self.province, self.coast)

    def at(self, place: Place) -> "Unit":
        """Give the same unit in another place, with whatever it carries."""
        cargo = self.cargo and self.cargo.at(Place(place.province))
        return Unit(self.power, self.kind, place.province, place.coast, self.strength, self.starred, cargo)

    def moves(self, board: Board) -> frozenset[Place]:
        """Give the places where it can go without a convoy."""
        if self.kind is UnitKind.FLEET:
            return board.fleet_moves(self.place)
        return frozenset(Place(code) for code in board[self.province].army)

    def reaches(self, board: Board, province: str) -> bool:
        """Say whether it could move to some coast of the province, which is what supporting there takes."""
        here = board.provinces[self.province]
        if self.kind is UnitKind.FLEET:
            return province in here.fleet_borders.get(self.coast, ())
        return province in here.army


@record("dislodgement")
class Dislodgement:
    """A unit that has been driven out, and has yet to retreat."""

    unit: Unit
    retreats: tuple[Place, ...]
    """Where it may go. With nowhere, it is destroyed at once."""
    by: Unit | None = None
    """The attacker, where it stood before its move."""


class Garrison(NamedTuple):
    """A force that defends its province beside whatever unit stands there. It is not among a position's units."""

    unit: Unit
    guests: tuple[str, ...] = ()
    """The other powers whose units it lets in."""

    def resists(self, unit: Unit) -> bool:
        """Say whether the garrison fights this unit."""
        return unit.power != self.unit.power and unit.power not in self.guests


@record("ending")
class Ending:
    """How the rules ended the game. A rule part subclasses it to say more."""

    winner: str | None


@record("draw")
class Draw(Ending):
    """The rules ended the game with no winner, and these powers share a draw."""

    powers: tuple[str, ...]


@record("position")
class Position:
    """Everything that is true of a game between two phases."""

    phase: Phase
    """The phase to be played next."""
    units: tuple[Unit, ...]
    centers: Mapping[str, str]
    """The owner of each centre that has one."""
    homes: Mapping[str, tuple[str, ...]]
    dislodged: tuple[Dislodgement, ...] = ()
    """Units that have yet to retreat. They aren't among `units`."""
    facts: Mapping[str, object] = field(default_factory=dict)
    """The records that rule parts keep, by the part's name. Some are secret."""
    ending: Ending | None = None

    def standing(self, units: tuple[Unit, ...], dislodged: tuple[Dislodgement, ...] = ()) -> "Position":
        """Give the same position with these units in place of its own."""
        return replace(self, units=units, dislodged=dislodged)

    @cached_property
    def occupant(self) -> Mapping[str, Unit]:
        """Give the unit in each occupied province, where units don't stack."""
        return {unit.province: unit for unit in self.units}

    @cached_property
    def piles(self) -> Mapping[str, tuple[Unit, ...]]:
        """Give the units in each province that holds more than one."""
        if len(self.occupant) == len(self.units):
            return {}
        counts = Counter(unit.province for unit in self.units)
        shared = [province for province, count in counts.items() if count > 1]
        return {province: tuple(unit for unit in self.units if unit.province == province) for province in shared}

    def units_in(self, province: str) -> tuple[Unit, ...]:
        """Give all the units that stand in the province."""
        if province in self.piles:
            return self.piles[province]
        if province in self.occupant:
            return (self.occupant[province],)
        return ()

    def units_of(self, power: str) -> tuple[Unit, ...]:
        """Give the power's units on the board."""
        return tuple(unit for unit in self.units if unit.power == power)

    def forces_of(self, power: str) -> tuple[Unit, ...]:
        """Give everything that needs one of the power's centres: its units, and the armies aboard its fleets."""
        units = self.units_of(power)
        return units + tuple(unit.cargo for unit in units if unit.cargo)

    def unit_of(self, power: str | None, province: str) -> Unit | None:
        """Find the power's unit in the province, whether it stands there or has yet to retreat from it."""
        occupant = self.occupant.get(province)
        if occupant and occupant.power == power:
            return occupant
        for each in self.dislodged:
            if each.unit.power == power and each.unit.province == province:
                return each.unit
        return None

    def centers_of(self, power: str) -> tuple[str, ...]:
        """Give the codes of the power's centres, sorted."""
        return tuple(sorted(center for center, owner in self.centers.items() if owner == power))

    def survives(self, power: str) -> bool:
        """Say whether the power still has a centre or a unit."""
        if power in self.centers.values():
            return True
        return bool(self.units_of(power)) or any(each.unit.power == power for each in self.dislodged)

    def fact(self, part: str, kind: type[T]) -> T | None:
        """Give the record that a part keeps, if it has one of this kind."""
        found = self.facts.get(part)
        return found if isinstance(found, kind) else None

    def with_fact(self, part: str, fact: object) -> "Position":
        """Give the same position with a new record for the part."""
        return replace(self, facts={**self.facts, part: fact})
