"""What a power can order. Rule parts add orders of their own."""

from abc import abstractmethod
from dataclasses import field, replace
from typing import ClassVar

from mailgm.rules.board import Place
from mailgm.rules.position import Unit
from mailgm.rules.records import record

ADJUSTMENTS = "adjustments"
"""Begins the slot of a power's builds and removals, which are replaced as one list."""


class Order:
    """Anything that a power can order. It is abstract, but no ABC, which would slow every `isinstance` and `match`."""

    secret: ClassVar[bool] = False
    """Only its own power and the GM ever learn of it."""

    @property
    @abstractmethod
    def power(self) -> str:
        """Give the code of the power that gave it."""

    @property
    @abstractmethod
    def slot(self) -> str:
        """Name its slot, usually its unit's province. A later letter's orders replace those in the same slot."""

    @property
    def unit_slot(self) -> str:
        """Name the slot of the unit that it counts as an order for. That is its own, unless a unit may have two."""
        return self.slot

    @property
    def shares_slot(self) -> bool:
        """Say whether it joins the same letter's other orders in its slot. If not, it replaces them."""
        return False

    def implies(self, other: "Order") -> bool:
        """Say whether another order in its slot is only a part of this one, and so doesn't replace it in one letter."""
        return False


@record("unit-order")
class UnitOrder(Order):
    """An order to one unit. `unit.power` is the power that gave it, even when it has no such unit."""

    unit: Unit
    alike: int = field(default=0, kw_only=True, compare=False, repr=False)
    """Where its power has several units in the province, how many of them are like this one. Otherwise 0."""
    is_for_cargo: ClassVar[bool] = False
    """It is meant for an army aboard a fleet, rather than one that stands beside the fleet."""

    @property
    def power(self) -> str:
        """Give the unit's power."""
        return self.unit.power

    @property
    def slot(self) -> str:
        """Give the unit's province, since a unit has one order. In a shared province, each kind has its own slot."""
        if self.alike:
            return f"{self.unit.place} {self.unit.kind}"
        return self.unit.key

    @property
    def shares_slot(self) -> bool:
        """Say whether there are other units like this one, whose orders in one letter make a list."""
        return self.alike > 1


@record("hold")
class Hold(UnitOrder):
    """The unit stays where it is."""


@record("move")
class Move(UnitOrder):
    """The unit goes to another place."""

    to: Place
    via_convoy: bool = False

    def implies(self, other: Order) -> bool:
        """Say whether this is a loaded fleet's move, and the other is the same move with no word of its army."""
        return self.unit.cargo is not None and other == Move(replace(self.unit, cargo=None), self.to)


@record("support")
class Support(UnitOrder):
    """The unit adds its strength to another's."""

    supported: Unit
    to: Place | None = None
    """Where the supported unit is to move. None supports it where it stands."""

    @property
    def target(self) -> str:
        """Give the province into which the support is given."""
        return self.to.province if self.to else self.supported.province


@record("convoy")
class Convoy(UnitOrder):
    """The fleet carries an army on its way to a shore."""

    army: Unit
    to: str


@record("retreat")
class Retreat(UnitOrder):
    """A dislodged unit goes to a neighbouring place."""

    to: Place


@record("disband")
class Disband(UnitOrder):
    """A dislodged unit leaves the board. In an adjustment the order is `Remove`."""


class Adjustment(Order):
    """An order that changes the number of a power's units in Winter."""

    @property
    def slot(self) -> str:
        """Give the one slot that all the power's adjustments share."""
        return f"{ADJUSTMENTS} {self.power}"

    @property
    def shares_slot(self) -> bool:
        """Say that a letter's adjustments make one list."""
        return True


@record("build")
class Build(Adjustment, UnitOrder):
    """A new unit is placed on the board."""


@record("remove")
class Remove(Adjustment, UnitOrder):
    """A unit is taken off the board."""


@record("waive")
class Waive(Adjustment):
    """One build is given up."""

    by: str

    @property
    def power(self) -> str:
        """Give the power that waives."""
        return self.by


@record("override")
class Override:
    """The GM's ruling that one order succeeds or fails, whatever the rules say."""

    order: Order
    succeeds: bool
    because: str
