"""The orders that concern the Ring."""

from mailgm.rules.orders import Order, UnitOrder
from mailgm.rules.records import record


class HandlingOrder(UnitOrder):
    """Does something with the Ring in secret. It costs no move, so it is filed beside the unit's move."""

    secret = True

    @property
    def slot(self) -> str:
        """Name the place in the power's file of orders that this order takes."""
        return f"ring in {self.unit.province}"

    @property
    def shares_slot(self) -> bool:
        """Let one unit be given several of these orders, such as to take the Ring and hand it on."""
        return True


@record("take-ring")
class TakeRing(HandlingOrder):
    """Picks up the Ring where the unit stands, before it moves."""


@record("drop-ring")
class DropRing(HandlingOrder):
    """Leaves the Ring where the unit stands, before it moves."""


@record("give-ring")
class GiveRing(HandlingOrder):
    """Hands the Ring to the unit in a neighbouring province."""

    to: str


@record("always-take-ring")
class AlwaysTakeRing(Order):
    """Sets or ends a power's standing order to take the Ring wherever its units find it."""

    by: str
    wanted: bool = True

    secret = True

    @property
    def power(self) -> str:
        """Give the power whose order it is."""
        return self.by

    @property
    def slot(self) -> str:
        """Name the place in the power's file of orders that this order takes."""
        return "ring"


class WearingOrder(UnitOrder):
    """Puts the Ring on or takes it off, as the unit's move. If it fails, the public sees the unit hold."""


@record("put-on-ring")
class PutOnRing(WearingOrder):
    """Puts on the Ring, which shows everyone where it is."""

    between_moves: bool = False
    """It is meant for a season with no moves, in which it is filed beside the unit's retreat."""

    @property
    def slot(self) -> str:
        """Name the place in the power's file of orders that this order takes."""
        if self.between_moves:
            return f"ring on in {self.unit.province}"
        return self.unit.province


@record("take-off-ring")
class TakeOffRing(WearingOrder):
    """Takes off the Ring, so that the unit carries it in secret again."""
