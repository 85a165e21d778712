"""The reasons and events that only stacked units have. Units in a reason are where they began the phase."""

from collections.abc import Sequence
from enum import StrEnum

from mailgm.rules.adjudication import Event
from mailgm.rules.position import Unit
from mailgm.rules.reasons import Failure, Illegal, Reason, Success
from mailgm.rules.records import record

Force = tuple[Unit, ...]


@record("in-part")
class InPart(Reason):
    """Some of the units named took no part in the order."""

    outcome: Reason
    left: Force
    why: Reason

    @property
    def ok(self) -> bool:
        return self.outcome.ok


def summed_up(each: Sequence[tuple[Unit, Reason]]) -> Reason:
    """An order's outcome is that of its units that did best. It also says why the others didn't."""
    best = next((reason for _, reason in each if reason.ok), each[0][1])
    left = [(unit, reason) for unit, reason in each if not reason.ok and type(reason) is not type(best)]
    return InPart(best, tuple(unit for unit, _ in left), left[0][1]) if left else best


@record("flew")
class Flew(Reason):
    mission: Reason
    landed: tuple[str, ...]
    """Where each plane came down."""
    lost: int = 0

    @property
    def ok(self) -> bool:
        return self.mission.ok and (bool(self.landed) or not isinstance(self.mission, NoMission))


@record("force-held")
class StackHeld(Success):
    against: Force = ()


@record("force-entered")
class Entered(Success):
    dislodging: Force = ()
    by_convoy: bool = False
    formed: bool = False


@record("formed")
class Formed(Success):
    pass


@record("disembarked")
class Disembarked(Success):
    pass


@record("airborne")
class NoMission(Success):
    """The planes had no mission."""


@record("air-support")
class AirSupport(Success):
    helped: Force
    attacking: bool


@record("air-cut")
class AirCut(Success):
    supporters: Force


@record("retreated-overland")
class RetreatedOverland(Success):
    """The corps of a C/T got away, and its task force was lost (19)."""


@record("force-stood-off")
class StackStoodOff(Failure):
    by: Force
    strength: int
    against: int


@record("force-repulsed")
class StackRepulsed(Failure):
    by: Force
    strength: int
    against: int
    head_on: bool = False


@record("leader-failed")
class LeaderFailed(Failure):
    """The power's strongest group for that space failed, so all did (13g)."""

    leader: Force


@record("no-room")
class NoRoom(Failure):
    space: str
    rivals: Force = ()
    """The power's other units that wanted the room."""


@record("no-sharing")
class NoSharing(Failure):
    """Another power's units are in the space, and the order is not one that can dislodge them (20, 22)."""

    others: Force


@record("exchange-unmatched")
class ExchangeUnmatched(Failure):
    space: str


@record("exchange-failed")
class ExchangeFailed(Failure):
    partner: Force


@record("force-deadlock")
class StackDeadlock(Failure):
    """The move could work only if it didn't."""


@record("force-gave-way")
class GaveWay(Failure):
    to: Force


@record("too-few-ships")
class TooFewShips(Failure):
    ships: int


@record("force-convoy-broken")
class ShipsDislodged(Failure):
    sea: str


@record("force-convoy-unused")
class ShipsUnused(Failure):
    pass


@record("force-cut")
class SupportCut(Failure):
    by: Force


@record("force-dislodged")
class StackDislodged(Failure):
    by: Force


@record("force-not-so-ordered")
class Unmatched(Failure):
    origin: str


@record("nothing-to-do")
class NothingToDo(Failure):
    """The planes found nothing to support or cut, or more than one attack to choose from (10)."""

    attacks: int = 0


@record("destroyed-on-the-ground")
class DestroyedOnGround(Failure):
    by: str


@record("no-partner")
class NoPartner(Failure):
    """No unit of the other kind was there and ordered to form a C/T (16)."""


@record("still-aboard")
class StillAboard(Failure):
    """Neither half left, and there was no room for both (19)."""


@record("used-up")
class UsedUp(Failure):
    """Earlier orders had taken all the units of that kind in the space."""

    unit: Unit


@record("overdrawn")
class TooFewLeft(Failure):
    """Earlier orders had left fewer units of that kind than this one names."""

    left: Force


@record("force-retreats-clashed")
class RetreatsClashed(Failure):
    others: Force


@record("too-few-points")
class TooFewPoints(Failure):
    spare: int


@record("too-many-planes")
class TooManyPlanes(Failure):
    pass


@record("removal-not-needed")
class RemovalNotNeeded(Failure):
    pass


@record("no-agreement")
class NoAgreement(Failure):
    center: str


@record("no-planes-there")
class NoPlanesThere(Failure):
    victim: str
    space: str


@record("not-held")
class NotHeld(Failure):
    space: str


@record("centre-lost")
class CentreLost(Failure):
    center: str
    to: str


@record("none-there")
class NoneThere(Illegal):
    unit: Unit


@record("none-dislodged")
class NoneDislodged(Illegal):
    unit: Unit


@record("wrong-arm")
class WrongForceType(Illegal):
    unit: Unit


@record("force-out-of-reach")
class StackOutOfReach(Illegal):
    unit: Unit
    to: str
    coast: str | None = None


@record("no-one-sea")
class NoCrossing(Illegal):
    """No one sea with a task force in it joins the two shores (17)."""

    to: str


@record("out-of-range")
class OutOfRange(Illegal):
    to: str
    distance: int


@record("not-over-the-target")
class NotOverTarget(Illegal):
    target: str


@record("supports-own-space")
class OwnSpace(Illegal):
    pass


@record("force-cannot-convoy")
class StackCannotConvoy(Illegal):
    pass


@record("not-a-coast")
class NotACoast(Illegal):
    space: str


@record("only-a-passenger")
class OnlyAPassenger(Illegal):
    """At sea, a C/T obeys the owner of the task force (21)."""


@record("force-retreat-barred")
class RetreatClosed(Illegal):
    space: str
    occupants: Force = ()


@record("not-a-centre")
class NotACentre(Illegal):
    space: str


@record("with-itself")
class WithItself(Illegal):
    pass


class Cause(StrEnum):
    NO_RETREAT = "no retreat"
    OVERLAND = "overland"
    NO_LANDING = "no landing"
    DESTROYED = "destroyed"
    DROWNED = "drowned"
    NO_SUPPLY = "no supply"


@record("annihilated")
class Annihilated(Event):
    """`units` are of one power and in one space."""

    units: Force
    cause: Cause


@record("parted")
class OwnersDisagreed(Event):
    """The two owners of a C/T on land gave it different orders (21)."""

    unit: Unit


@record("accounts")
class Accounts(Event):
    power: str
    points: int
    charges: int
    upkeep: int
    built: int

    @property
    def unspent(self) -> int:
        return self.points - self.charges - self.upkeep - self.built
