"""Why an order came out as it did. Whether it succeeded follows from the reason, so the two can't disagree.

Units in a reason are where they stood when the phase began. `reports` puts reasons into words.
"""

from mailgm.rules.board import Place
from mailgm.rules.position import Unit
from mailgm.rules.records import record


class Reason:
    """Why one order came out as it did."""

    @property
    def ok(self) -> bool:
        """Say whether the order succeeded."""
        return False


class Success(Reason):
    """An order that worked."""

    @property
    def ok(self) -> bool:
        """Say that the order succeeded."""
        return True


class Failure(Reason):
    """A legal order that didn't work."""


class Illegal(Reason):
    """An order that couldn't have worked, whatever else was ordered."""


class Circumstantial(Illegal):
    """Illegal for a reason that can't be foreseen when the order is sent for a later phase."""


@record("overridden")
class Overridden(Reason):
    """The GM ruled on the order."""

    succeeds: bool
    because: str

    @property
    def ok(self) -> bool:
        """Say which way the GM ruled."""
        return self.succeeds


@record("held")
class Held(Success):
    """The unit stayed, in spite of any attackers."""

    against: tuple[Unit, ...] = ()


@record("moved")
class Moved(Success):
    """The unit reached the place that it was ordered to."""

    dislodging: Unit | None = None
    by_convoy: bool = False


@record("embarked")
class Embarked(Success):
    """The move put an army aboard a fleet."""

    army: Unit
    fleet: Unit


@record("went-aboard")
class WentAboard(Success):
    """The army boarded a fleet, and the two ended the season in this province."""

    province: str


@record("supported")
class Supported(Success):
    """The support was given."""


@record("convoyed")
class Convoyed(Success):
    """The fleet carried the army."""


@record("done")
class Done(Success):
    """A retreat, a disbandment, a build, a removal or a waived build."""


@record("by-default")
class ByDefault(Success):
    """No order was given, so the rules chose this one."""


@record("stood-off")
class StoodOff(Failure):
    """Another unit, at least as strong, went for the same province."""

    by: Unit
    strength: int
    against: int


@record("repulsed")
class Repulsed(Failure):
    """The unit in the province stayed there, or came head on, and wasn't beaten."""

    by: Unit
    strength: int
    against: int
    head_on: bool = False


@record("repulsed-by-garrison")
class RepulsedByGarrison(Failure):
    """A garrison, with any unit beside it, wasn't beaten."""

    garrison: Unit
    beside: Unit | None
    strength: int
    against: int


@record("landing-cancelled")
class LandingCancelled(Failure):
    """The fleet was attacked while its army was to land."""

    by: tuple[Unit, ...]
    army_lost: bool = False


@record("own-unit-in-the-way")
class OwnUnitInTheWay(Failure):
    """A unit of the same power stayed in the province."""

    unit: Unit


@record("no-help-against-own-unit")
class NoHelpAgainstOwnUnit(Failure):
    """The attack needed support from the defender's own power, which doesn't count."""

    defender: Unit
    supporter: Unit


@record("not-convoyed")
class NotConvoyed(Failure):
    """No chain of fleets was ordered to carry the army."""


@record("convoy-broken")
class ConvoyBroken(Failure):
    """A fleet that the army needed was dislodged or overruled."""

    fleet: Unit
    by: Unit | None = None
    """The attacker that dislodged the fleet. None if the GM ruled that its order fails."""


@record("convoy-paradox")
class ConvoyParadox(Failure):
    """Szykman's rule: a convoy whose outcome depends on itself doesn't sail."""


@record("convoy-unused")
class ConvoyUnused(Failure):
    """The army didn't travel by this fleet."""

    army: Unit


@record("deadlock")
class Deadlock(Failure):
    """The attack would win only by dislodging a supporter, in a circle of such attacks."""

    defender: Unit


@record("gave-way")
class GaveWay(Failure):
    """The GM ruled that this other unit's order succeeds."""

    to: Unit


@record("cut")
class Cut(Failure):
    """The supporting unit was attacked."""

    by: tuple[Unit, ...]


@record("dislodged")
class Dislodged(Failure):
    """The unit was driven out of its province."""

    by: Unit


@record("not-so-ordered")
class NotSoOrdered(Failure):
    """The unit to be supported or convoyed did something else."""

    unit: Unit


@record("pile-supports-once")
class PileSupportsOnce(Failure):
    """Another unit in the same province gives the same support."""


@record("replaced")
class Replaced(Failure):
    """There were more orders than units in the province, and the later ones were taken."""


@record("retreats-clashed")
class RetreatsClashed(Failure):
    """Other units retreated to the same province."""

    others: tuple[Unit, ...]


@record("not-needed")
class NotNeeded(Failure):
    """A build or a removal beyond the number due."""

    due: int


@record("no-such-unit")
class NoSuchUnit(Illegal):
    """There is no unit in the province."""

    province: str


@record("not-your-unit")
class NotYourUnit(Illegal):
    """The unit belongs to another power."""

    unit: Unit


@record("wrong-phase")
class WrongPhase(Illegal):
    """Such an order can't be given in this kind of phase."""


@record("out-of-reach")
class OutOfReach(Illegal):
    """The unit can't get to the place."""

    unit: Unit
    place: Place


@record("coast-needed")
class CoastNeeded(Illegal):
    """The fleet could reach either coast, and neither was named."""

    province: str


@record("supports-itself")
class SupportsItself(Illegal):
    """The unit was ordered to support itself."""


@record("cannot-convoy")
class CannotConvoy(Illegal):
    """Only a fleet at sea convoys, and only an army."""


@record("off-the-route")
class OffTheRoute(Illegal):
    """No possible convoy between the two shores needs this fleet."""


@record("no-convoy-possible")
class NoConvoyPossible(Illegal):
    """No fleets stand where they could carry the army there."""

    to: str


@record("nothing-aboard")
class NothingAboard(Circumstantial):
    """The fleet has no army to land."""

    unit: Unit


@record("not-at-sea")
class NotAtSea(Illegal):
    """An army lands only from a fleet at sea."""

    fleet: Unit


@record("not-dislodged")
class NotDislodged(Illegal):
    """The unit has no retreat to make."""

    unit: Unit


@record("retreat-barred")
class RetreatBarred(Illegal):
    """The place is occupied, saw a standoff, or is where the attack came from."""

    place: Place
    occupant: Unit | None = None
    attacker: Unit | None = None


@record("barred-by-garrison")
class BarredByGarrison(Illegal):
    """A garrison closes the province to this retreat."""

    garrison: Unit


@record("not-a-home")
class NotAHome(Illegal):
    """The power doesn't build in this province."""

    province: str


@record("not-owned")
class NotOwned(Illegal):
    """The power doesn't own the centre."""

    province: str


@record("occupied")
class Occupied(Illegal):
    """A unit already stands where the build was ordered."""

    by: Unit


@record("cannot-build")
class CannotBuild(Illegal):
    """No unit of this type can be built there."""

    unit: Unit
