"""What a power can order where units stack: orders to forces, and its dealings with other powers."""

from typing import NamedTuple

from mailgm.rules.board import Place
from mailgm.rules.orders import Adjustment, Order, Waive
from mailgm.rules.position import Unit
from mailgm.rules.records import record


@record("force-order")
class ForceOrder(Order):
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


class Aim(NamedTuple):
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
class Stand(ForceOrder):
    pass


@record("force-move")
class StackMove(ForceOrder):
    to: Place
    form: bool = False
    """The units are to form C/Ts in the course of the move (16)."""


@record("force-exchange")
class Exchange(ForceOrder):
    to: Place


@record("force-help")
class Help(ForceOrder):
    helped: tuple[Unit, ...]
    into: Place | None = None

    @property
    def aim(self) -> Aim:
        return Aim(self.helped, self.into)


@record("force-support")
class StackSupport(Help):
    pass


@record("force-convoy")
class StackConvoy(Help):
    pass


@record("force-form")
class Form(ForceOrder):
    pass


@record("force-disembark")
class Disembark(ForceOrder):
    pass


@record("force-fly")
class Fly(ForceOrder):
    to: str | None = None
    """The space of the mission. With None the planes only change base."""
    helped: tuple[Unit, ...] = ()
    into: Place | None = None
    cut: bool = False
    """They are to cut support, even where they could give it (10)."""
    landings: tuple[str, ...] = ()
    """In order of preference. Only those used are published (9)."""

    @property
    def aim(self) -> Aim | None:
        return Aim(self.helped, self.into) if self.helped else None


@record("force-retreat")
class Withdraw(ForceOrder):
    to: Place
    others: tuple[Place, ...] = ()
    """For the units that find `to` closed or full, in order of preference. Only those used are published."""


@record("force-disband")
class Scatter(ForceOrder):
    """Dislodged units leave the board."""


@record("force-build")
class Raise(Adjustment, ForceOrder):
    pass


@record("force-remove")
class Dismiss(Adjustment, ForceOrder):
    pass


@record("waive-the-rest")
class WaiveRest(Waive):
    """Gives up the points that the power's builds leave."""


@record("dealing")
class Dealing(Order):
    """An order that needs no unit. Its slot is its own, so that it leaves the orders to units as they are."""

    by: str

    @property
    def power(self) -> str:
        return self.by


@record("friendly")
class Friendly(Dealing):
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
class Destroy(Dealing):
    victim: str
    space: str
    planes: int | None = None
    """How many. None stands for all."""

    @property
    def slot(self) -> str:
        return f"destroy {self.victim} {self.space}"


@record("centre-dealing")
class CentreDealing(Dealing):
    center: str

    @property
    def slot(self) -> str:
        return f"centre {self.center}"


@record("transfer")
class Transfer(CentreDealing):
    to: str


@record("lend")
class Lend(CentreDealing):
    to: str


@record("borrow")
class Borrow(CentreDealing):
    pass


@record("seize")
class Seize(CentreDealing):
    pass
