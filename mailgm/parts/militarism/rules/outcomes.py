"""The reasons and events that only stacked units have. Units in a reason are where they began the phase."""

from collections.abc import Sequence
from enum import StrEnum

from mailgm.parts.militarism.rules.forces import Force
from mailgm.rules.adjudication import Event
from mailgm.rules.position import Unit
from mailgm.rules.reasons import Failure, Illegal, Reason, Success
from mailgm.rules.records import record


@record("in-part")
class InPart(Reason):
    """Reports an order that some of the units named took no part in.

    `left` are those units, and `why` is their reason.
    """

    outcome: Reason
    left: Force
    why: Reason

    @property
    def ok(self) -> bool:
        """Say whether the units that did take part succeeded."""
        return self.outcome.ok


def summed_up(each: Sequence[tuple[Unit, Reason]]) -> Reason:
    """Make one reason for an order from the reason of each of its units.

    The order's outcome is that of the units that did best. If others failed in another way, it says why.
    """
    reasons = [reason for _, reason in each]
    best = next((reason for reason in reasons if reason.ok), reasons[0])
    failed = [(unit, reason) for unit, reason in each if not reason.ok and type(reason) is not type(best)]
    if not failed:
        return best
    left = tuple(unit for unit, _ in failed)
    _, why = failed[0]
    return InPart(best, left, why)


@record("flew")
class Flew(Reason):
    """Reports how planes fared on their mission, and where they came down."""

    mission: Reason
    landed: tuple[str, ...]
    """Where each plane came down."""
    lost: int = 0

    @property
    def ok(self) -> bool:
        """Say whether the mission succeeded. Planes with no mission succeed by landing."""
        if isinstance(self.mission, NoMission):
            return bool(self.landed)
        return self.mission.ok


@record("force-held")
class StackHeld(Success):
    """Reports that the units stayed, and which attackers they held off."""

    against: Force = ()


@record("force-entered")
class Entered(Success):
    """Reports that the units moved in."""

    dislodging: Force = ()
    by_convoy: bool = False
    formed: bool = False


@record("formed")
class Formed(Success):
    """Reports that the units formed a C/T."""


@record("disembarked")
class Disembarked(Success):
    """Reports that the C/T split into its halves."""


@record("airborne")
class NoMission(Success):
    """Reports that the planes had no mission."""


@record("air-support")
class AirSupport(Success):
    """Reports that the planes supported an attack or a defence."""

    helped: Force
    attacking: bool


@record("air-cut")
class AirCut(Success):
    """Reports that the planes cut support."""

    supporters: Force


@record("retreated-overland")
class RetreatedOverland(Success):
    """Reports that the corps of a C/T got away, and its task force was lost (19)."""


@record("force-stood-off")
class StackStoodOff(Failure):
    """Reports that another group for the same space was at least as strong."""

    by: Force
    strength: int
    against: int


@record("force-repulsed")
class StackRepulsed(Failure):
    """Reports that the defenders, or a group met head on, were at least as strong."""

    by: Force
    strength: int
    against: int
    head_on: bool = False


@record("leader-failed")
class LeaderFailed(Failure):
    """Reports that the power's strongest group for that space failed, so all did (13g)."""

    leader: Force


@record("no-room")
class NoRoom(Failure):
    """Reports that the units would have broken the stacking limit."""

    space: str
    rivals: Force = ()
    """The power's other units that wanted the room."""


@record("no-sharing")
class NoSharing(Failure):
    """Reports that another power's units are in the space, and the order can't dislodge them (20, 22)."""

    others: Force


@record("exchange-unmatched")
class ExchangeUnmatched(Failure):
    """Reports that the other side of the exchange wasn't ordered (22)."""

    space: str


@record("exchange-failed")
class ExchangeFailed(Failure):
    """Reports that the other side of the exchange failed (22)."""

    partner: Force


@record("force-deadlock")
class StackDeadlock(Failure):
    """Reports a move that could work only if it didn't."""


@record("force-gave-way")
class StackGaveWay(Failure):
    """Reports a move that was in the way of an order that the GM ruled to succeed."""

    to: Force


@record("too-few-ships")
class TooFewShips(Failure):
    """Reports that the convoy lacked a task force for each corps (13)."""

    ships: int


@record("force-convoy-broken")
class ShipsDislodged(Failure):
    """Reports that the convoy's task forces were dislodged."""

    sea: str


@record("force-convoy-unused")
class ShipsUnused(Failure):
    """Reports that the corps didn't go by this convoy."""


@record("force-cut")
class SupportCut(Failure):
    """Reports that an attacker or a plane cut the support (12)."""

    by: Force


@record("force-dislodged")
class StackDislodged(Failure):
    """Reports that the units were dislodged. With no attacker, they were left among another power's (20)."""

    by: Force


@record("force-not-so-ordered")
class Unmatched(Failure):
    """Reports that the units to be aided were not so ordered."""

    origin: str


@record("nothing-to-do")
class NothingToDo(Failure):
    """Reports that the planes found nothing to support or cut, or more than one attack to choose from (10)."""

    attacks: int = 0


@record("destroyed-on-the-ground")
class DestroyedOnGround(Failure):
    """Reports that the planes were destroyed before they took off (14)."""

    by: str


@record("no-partner")
class NoPartner(Failure):
    """Reports that no unit of the other type was there and ordered to form a C/T (16)."""


@record("still-aboard")
class StillAboard(Failure):
    """Reports that neither half of the C/T left, and there was no room for both (19)."""


@record("used-up")
class UsedUp(Failure):
    """Reports that earlier orders had taken all the units of that type in the space."""

    unit: Unit


@record("overdrawn")
class TooFewLeft(Failure):
    """Reports that earlier orders had left fewer units of that type than this one names."""

    left: Force


@record("force-retreats-clashed")
class StackRetreatsClashed(Failure):
    """Reports that another power's units retreated to the same space."""

    others: Force


@record("too-few-points")
class TooFewPoints(Failure):
    """Reports that the build costs more supply points than are spare."""

    spare: int


@record("too-many-planes")
class TooManyPlanes(Failure):
    """Reports that the build would break the limit on planes (7)."""


@record("removal-not-needed")
class RemovalNotNeeded(Failure):
    """Reports that the unit can be paid for, and so can't be removed."""


@record("no-agreement")
class NoAgreement(Failure):
    """Reports that there is no loan of the centre (24)."""

    center: str


@record("no-planes-there")
class NoPlanesThere(Failure):
    """Reports that there were no such planes to destroy."""

    victim: str
    space: str


@record("not-held")
class NotHeld(Failure):
    """Reports that the power doesn't hold the space."""

    space: str


@record("centre-lost")
class CentreLost(Failure):
    """Reports that the centre was captured before it could be given away."""

    center: str
    to: str


@record("none-there")
class NoneThere(Illegal):
    """Refuses an order to units that the power doesn't have."""

    unit: Unit


@record("none-dislodged")
class NoneDislodged(Illegal):
    """Refuses a retreat for units that weren't dislodged."""

    unit: Unit


@record("wrong-arm")
class WrongForceType(Illegal):
    """Refuses an order that this type of unit can't be given."""

    unit: Unit


@record("force-out-of-reach")
class StackOutOfReach(Illegal):
    """Refuses an order about a space that the unit can't get to."""

    unit: Unit
    to: str
    coast: str | None = None


@record("no-one-sea")
class NoCrossing(Illegal):
    """Refuses a move between shores that no one sea with a task force in it joins (17)."""

    to: str


@record("out-of-range")
class OutOfRange(Illegal):
    """Refuses a mission beyond a plane's range (9)."""

    to: str
    distance: int


@record("not-over-the-target")
class NotOverTarget(Illegal):
    """Refuses a plane's support for a space that it doesn't fly to (10)."""

    target: str


@record("supports-own-space")
class OwnSpace(Illegal):
    """Refuses a support in the unit's own space, unless it is for its own side's entry (13)."""


@record("force-cannot-convoy")
class StackCannotConvoy(Illegal):
    """Refuses a convoy by anything but an empty task force in a sea that touches both shores (17, 18)."""


@record("not-a-coast")
class NotACoast(Illegal):
    """Refuses an order that needs a coastal province."""

    space: str


@record("only-a-passenger")
class OnlyAPassenger(Illegal):
    """Refuses an order from the owner of the corps, since at sea a C/T obeys its task force's (21)."""


@record("force-retreat-barred")
class RetreatClosed(Illegal):
    """Refuses a retreat to a space that is full, or that the attack or a standoff has closed."""

    space: str
    occupants: Force = ()


@record("not-a-centre")
class NotASupplyCentre(Illegal):
    """Refuses a declaration about a province that is no supply centre."""

    space: str


@record("with-itself")
class WithItself(Illegal):
    """Refuses a declaration that names the power that makes it."""


class Cause(StrEnum):
    """Says why units were annihilated."""

    NO_RETREAT = "no retreat"
    OVERLAND = "overland"
    NO_LANDING = "no landing"
    DESTROYED = "destroyed"
    DROWNED = "drowned"
    NO_SUPPLY = "no supply"


@record("annihilated")
class Annihilated(Event):
    """Announces the loss of some units, all of one power and in one space."""

    units: Force
    cause: Cause


@record("parted")
class OwnersDisagreed(Event):
    """Announces that the two owners of a C/T on land gave it different orders (21)."""

    unit: Unit


@record("accounts")
class SupplyAccounts(Event):
    """Announces a power's supply points for a Winter, and what they went on."""

    power: str
    points: int
    charges: int
    upkeep: int
    built: int

    @property
    def unspent(self) -> int:
        """Work out the points left over. They are below zero if the power couldn't pay."""
        return self.points - self.charges - self.upkeep - self.built
