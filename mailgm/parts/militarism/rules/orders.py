"""What a power can order where units stack: orders to units, and declarations, which need no unit."""

from typing import NamedTuple

from mailgm.rules.board import Place
from mailgm.rules.orders import Adjustment, Order, Waive
from mailgm.rules.position import Unit
from mailgm.rules.records import record


@record("force-order")
class StackOrder(Order):
    """Orders some or all of a power's units in one space.

    `units` are as the order names them. They may not all be there.
    """

    units: tuple[Unit, ...]

    @property
    def power(self) -> str:
        """Name the power that gave the order."""
        return self.units[0].power

    @property
    def space(self) -> str:
        """Name the space that the units are in."""
        return self.units[0].province

    @property
    def slot(self) -> str:
        """File the order by its space, so that a later letter replaces all the orders for that space."""
        return self.space

    @property
    def shares_slot(self) -> bool:
        """Allow one letter to give several orders in a space (12)."""
        return True


class Aided(NamedTuple):
    """Names the units that an order supports or convoys. It aids their whole group, however many of them it names."""

    units: tuple[Unit, ...]
    to: Place | None = None
    """Where they are to move. With None they are aided where they stand."""

    @property
    def origin(self) -> str:
        """Name the space that the aided units are in."""
        return self.units[0].province

    @property
    def target(self) -> str:
        """Name the space that they are to enter or defend."""
        if self.to:
            return self.to.province
        return self.origin

    @property
    def route(self) -> tuple[str, str]:
        """Give the origin and the target together."""
        return self.origin, self.target


@record("force-hold")
class StackHold(StackOrder):
    """Orders units to stay where they are."""


@record("force-move")
class StackMove(StackOrder):
    """Orders units to move, overland or by convoy."""

    to: Place
    form: bool = False
    """The units are to form C/Ts in the course of the move (16)."""


@record("force-exchange")
class Exchange(StackOrder):
    """Orders units to swap places with a neighbour's, which must be given the same order (22)."""

    to: Place


@record("force-help")
class AidOrder(StackOrder):
    """Holds what a support and a convoy have in common."""

    helped: tuple[Unit, ...]
    into: Place | None = None

    @property
    def aided(self) -> Aided:
        """Give the units that the order is for, with their destination."""
        return Aided(self.helped, self.into)


@record("force-support")
class StackSupport(AidOrder):
    """Orders units to support a move, or the defence of a space."""


@record("force-convoy")
class StackConvoy(AidOrder):
    """Orders task forces to convoy corps across their sea (17)."""


@record("force-form")
class StackForm(StackOrder):
    """Orders corps and task forces to form C/Ts in a space (16)."""


@record("force-disembark")
class StackDisembark(StackOrder):
    """Orders C/Ts to split into their corps and task forces (19)."""


@record("force-fly")
class Fly(StackOrder):
    """Orders planes to fly a mission and land (9, 10)."""

    to: str | None = None
    """The space of the mission. With None the planes only change base."""
    helped: tuple[Unit, ...] = ()
    into: Place | None = None
    cut: bool = False
    """They are to cut support, even where they could give it (10)."""
    landings: tuple[str, ...] = ()
    """In order of preference. Only those used are published (9)."""

    @property
    def aided(self) -> Aided | None:
        """Give the units that the planes are to support, if the order lists any."""
        if not self.helped:
            return None
        return Aided(self.helped, self.into)


@record("force-retreat")
class StackRetreat(StackOrder):
    """Orders dislodged units to retreat."""

    to: Place
    others: tuple[Place, ...] = ()
    """For the units that find `to` closed or full, in order of preference. Only those used are published."""


@record("force-disband")
class StackDisband(StackOrder):
    """Orders dislodged units to leave the board."""


@record("force-build")
class StackBuild(Adjustment, StackOrder):
    """Builds units in a home centre."""


@record("force-remove")
class StackRemove(Adjustment, StackOrder):
    """Removes units that their power can't pay for."""


@record("waive-the-rest")
class WaiveRest(Waive):
    """Gives up the points that the power's builds leave."""


@record("dealing")
class Declaration(Order):
    """Gives an order that needs no unit. Its slot is its own, so that it leaves the orders to units as they are."""

    by: str

    @property
    def power(self) -> str:
        """Name the power that gave the order."""
        return self.by


@record("friendly")
class Friendly(Declaration):
    """Opens a space to another power's planes (9) or supply lines (11), or closes it again."""

    guest: str
    space: str | None = None
    """None stands for every space that the power holds."""
    for_supply: bool = False
    open: bool = True
    planes: int | None = None
    """How many may land there."""
    base: str | None = None
    """Where they must come from."""

    @property
    def slot(self) -> str:
        """File the order by its purpose, its guest and its space."""
        purpose = "supply" if self.for_supply else "landing"
        return f"{purpose} {self.guest} {self.space or 'anywhere'}"


@record("destroy-planes")
class Destroy(Declaration):
    """Destroys another power's planes on the ground, in a space that the power holds (14)."""

    victim: str
    space: str
    planes: int | None = None
    """How many. None stands for all."""

    @property
    def slot(self) -> str:
        """File the order by its victim and its space."""
        return f"destroy {self.victim} {self.space}"


@record("centre-dealing")
class CentreDeclaration(Declaration):
    """Holds what the declarations about a supply centre have in common."""

    center: str

    @property
    def slot(self) -> str:
        """File the order by its centre."""
        return f"centre {self.center}"


@record("transfer")
class Transfer(CentreDeclaration):
    """Gives a centre away (23)."""

    to: str


@record("lend")
class Lend(CentreDeclaration):
    """Lets another power stand in a centre without taking it (24). A loan in force is stored as this order."""

    to: str


@record("borrow")
class Borrow(CentreDeclaration):
    """Accepts the loan of a centre (24)."""


@record("seize")
class Seize(CentreDeclaration):
    """Breaks a loan, so that the borrower's units take the centre (24)."""
