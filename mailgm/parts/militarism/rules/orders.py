"""What a power can order where units stack: orders to forces, and its declarations with other powers."""

from typing import NamedTuple

from mailgm.rules.board import Place
from mailgm.rules.orders import Adjustment, Order, Waive
from mailgm.rules.position import Unit
from mailgm.rules.records import record


@record("force-order")
class StackOrder(Order):
    """`units` are of the ordering power and in one space, as the order names them. They may not all be there."""

    units: tuple[Unit, ...]

    @property
    def power(self) -> str:
        return self.units[0].power

    @property
    def space(self) -> str:
        return self.units[0].province

    @property
    def slot(self) -> str:
        return self.space

    @property
    def shares_slot(self) -> bool:
        return True


class Aided(NamedTuple):
    """The units that an order helps. It reaches their whole group, however many of them it names."""

    units: tuple[Unit, ...]
    to: Place | None = None
    """Where they are to move. None helps them where they stand."""

    @property
    def origin(self) -> str:
        return self.units[0].province

    @property
    def target(self) -> str:
        return self.to.province if self.to else self.origin


@record("force-hold")
class StackHold(StackOrder):
    pass


@record("force-move")
class StackMove(StackOrder):
    to: Place
    form: bool = False
    """The units are to form C/Ts in the course of the move (16)."""


@record("force-exchange")
class Exchange(StackOrder):
    to: Place


@record("force-help")
class AidOrder(StackOrder):
    helped: tuple[Unit, ...]
    into: Place | None = None

    @property
    def aided(self) -> Aided:
        return Aided(self.helped, self.into)


@record("force-support")
class StackSupport(AidOrder):
    pass


@record("force-convoy")
class StackConvoy(AidOrder):
    pass


@record("force-form")
class Form(StackOrder):
    pass


@record("force-disembark")
class Disembark(StackOrder):
    pass


@record("force-fly")
class Fly(StackOrder):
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
        return Aided(self.helped, self.into) if self.helped else None


@record("force-retreat")
class StackRetreat(StackOrder):
    to: Place
    others: tuple[Place, ...] = ()
    """For the units that find `to` closed or full, in order of preference. Only those used are published."""


@record("force-disband")
class StackDisband(StackOrder):
    """Dislodged units leave the board."""


@record("force-build")
class StackBuild(Adjustment, StackOrder):
    pass


@record("force-remove")
class StackRemove(Adjustment, StackOrder):
    pass


@record("waive-the-rest")
class WaiveRest(Waive):
    """Gives up the points that the power's builds leave."""


@record("dealing")
class Declaration(Order):
    """An order that needs no unit. Its slot is its own, so that it leaves the orders to units as they are."""

    by: str

    @property
    def power(self) -> str:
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
        return f"{'supply' if self.for_supply else 'landing'} {self.guest} {self.space or 'anywhere'}"


@record("destroy-planes")
class Destroy(Declaration):
    victim: str
    space: str
    planes: int | None = None
    """How many. None stands for all."""

    @property
    def slot(self) -> str:
        return f"destroy {self.victim} {self.space}"


@record("centre-dealing")
class CentreDeclaration(Declaration):
    center: str

    @property
    def slot(self) -> str:
        return f"centre {self.center}"


@record("transfer")
class Transfer(CentreDeclaration):
    to: str


@record("lend")
class Lend(CentreDeclaration):
    to: str


@record("borrow")
class Borrow(CentreDeclaration):
    pass


@record("seize")
class Seize(CentreDeclaration):
    pass
