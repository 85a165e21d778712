"""The orders that army/fleets add, the reasons for their outcomes, and what may befall an army aboard."""

from enum import StrEnum

from mailgm.rules.adjudication import Event
from mailgm.rules.orders import Support, UnitOrder
from mailgm.rules.position import Unit
from mailgm.rules.reasons import Circumstantial, Failure, Illegal, Success
from mailgm.rules.records import record


@record("army-fleets.board")
class GoAboard(UnitOrder):
    """The army goes aboard its own power's fleet in a neighbouring sea, as the turn begins."""

    fleet: Unit


class PassengerOrder(UnitOrder):
    """An order for the army that a fleet carries, or is about to. `unit` is the fleet, which has its own order too."""

    @property
    def slot(self) -> str:
        """Give the slot of the army aboard."""
        return passenger_slot(self.unit.province)

    @property
    def unit_slot(self) -> str:
        """Give the fleet's slot, since a fleet that only lands its army has been ordered."""
        return self.unit.province


def passenger_slot(sea: str) -> str:
    """Name the slot for the orders of the army aboard the fleet that begins the turn in this sea."""
    return f"{sea} aboard"


@record("army-fleets.land")
class GoAshore(PassengerOrder):
    """The army attacks a shore from `sea`, which is the fleet's own or the one that it first sails to."""

    sea: str
    to: str

    @property
    def sails_first(self) -> bool:
        """Say whether the fleet must move before the army lands."""
        return self.sea != self.unit.province


@record("army-fleets.stay")
class StayAboard(PassengerOrder):
    """The army doesn't land. This takes back a landing that is on file."""


@record("army-fleets.support")
class SupportLanding(Support):
    """Supports a landing. The army is named by a sea, which may be empty as yet, or be the supporter's own."""


@record("army-fleets.boarded")
class Boarded(Success):
    """The army went aboard."""


@record("army-fleets.boarding-attacked")
class BoardingAttacked(Failure):
    """The fleet stayed in its sea, and was attacked there."""

    by: tuple[Unit, ...]


@record("army-fleets.never-boarded")
class NeverBoarded(Failure):
    """The army that was to land didn't get aboard."""


@record("army-fleets.never-arrived")
class NeverArrived(Failure):
    """The fleet didn't reach the sea from which its army was to land."""

    sea: str


@record("army-fleets.carrier-dislodged")
class CarrierDislodged(Failure):
    """The fleet was dislodged while its army was to land."""

    by: Unit


@record("army-fleets.landing-chased-off")
class LandingChasedOff(Failure):
    """A supported foreign move went for the sea that the fleet was to leave after the landing."""

    by: Unit


@record("army-fleets.landing-failed")
class LandingFailed(Failure):
    """The fleet was to move once its army had landed, and the army didn't."""


@record("army-fleets.paradox")
class AllHold(Failure):
    """The outcome depended on itself by way of an army/fleet, so the units concerned hold."""


@record("army-fleets.cannot-board")
class CannotBoard(Illegal):
    """An army boards only its own power's fleet, in a neighbouring sea."""


@record("army-fleets.already-loaded")
class AlreadyLoaded(Circumstantial):
    """The fleet began the turn with an army aboard."""

    fleet: Unit


@record("army-fleets.two-boarders")
class TwoBoarders(Illegal):
    """More than one army was ordered aboard the fleet."""


@record("army-fleets.fleet-supports")
class FleetSupports(Illegal):
    """No army boards a fleet that is ordered to support."""


@record("army-fleets.no-passenger")
class NoPassenger(Illegal):
    """The fleet has no army aboard, and none can board it as ordered."""

    fleet: Unit


@record("army-fleets.not-sailing-there")
class NotSailingThere(Illegal):
    """The fleet isn't ordered to the sea from which its army is to land."""

    sea: str


@record("army-fleets.stays-at-sea")
class StaysAtSea(Illegal):
    """A fleet with an army aboard can't enter land."""


@record("army-fleets.no-ferry")
class NoFerry(Circumstantial):
    """A fleet with an army aboard can't convoy another."""


@record("army-fleets.must-retreat-to-sea")
class MustRetreatToSea(Illegal):
    """A fleet with an army aboard retreats to land only if no sea is open."""


@record("army-fleets.stayed-on-ferry")
class StayedOnFerry(Event):
    """A convoyed army failed to land, and is now aboard its fleet."""

    army: Unit
    sea: str


class Loss(StrEnum):
    """Says how an army aboard was lost."""

    TOO_LONG_ABOARD = "too long aboard"
    RETREAT_TO_LAND = "retreat to land"


@record("army-fleets.army-lost")
class ArmyLost(Event):
    """An army aboard was destroyed, and its fleet wasn't."""

    fleet: Unit
    how: Loss
