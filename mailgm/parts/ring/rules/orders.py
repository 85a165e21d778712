"""The orders that concern the Ring, the reasons for their outcomes, and the events in its story."""

from mailgm.rules.adjudication import Event
from mailgm.rules.orders import Order, UnitOrder
from mailgm.rules.position import Unit
from mailgm.rules.reasons import Circumstantial, Failure, Illegal, Success
from mailgm.rules.records import record


class Handling(UnitOrder):
    """Free and secret, so it is filed beside the unit's move."""

    secret = True

    @property
    def slot(self) -> str:
        return f"ring in {self.unit.province}"

    @property
    def shares_slot(self) -> bool:
        return True


@record("take-ring")
class TakeRing(Handling):
    pass


@record("drop-ring")
class DropRing(Handling):
    pass


@record("give-ring")
class GiveRing(Handling):
    to: str


@record("always-take-ring")
class AlwaysTakeRing(Order):
    by: str
    wanted: bool = True

    secret = True

    @property
    def power(self) -> str:
        return self.by

    @property
    def slot(self) -> str:
        return "ring"


class Wearing(UnitOrder):
    """Public if it works. If it doesn't, the public sees the unit hold."""


@record("put-on-ring")
class PutOnRing(Wearing):
    between_moves: bool = False
    """Meant for a season with no moves, in which it is filed beside the unit's retreat."""

    @property
    def slot(self) -> str:
        return f"ring on in {self.unit.province}" if self.between_moves else self.unit.province


@record("take-off-ring")
class TakeOffRing(Wearing):
    pass


@record("ring-put-on")
class PutOn(Success):
    costs_next_move: bool = False


@record("ring-taken-off")
class TakenOff(Success):
    pass


@record("ring-already-held")
class AlreadyHeld(Success):
    pass


@record("destroyed-first")
class DestroyedFirst(Failure):
    """The unit was destroyed in the phase in which it was to put on the Ring."""


@record("handed-already")
class HandedAlready(Failure):
    pass


@record("no-ring-here")
class NoRingHere(Circumstantial):
    province: str


@record("lacks-ring")
class LacksRing(Circumstantial):
    lies_here: bool = False


@record("ring-is-worn")
class RingIsWorn(Circumstantial):
    permanent: bool = False


@record("ring-not-worn")
class RingNotWorn(Circumstantial):
    pass


@record("cannot-wear")
class CannotWear(Circumstantial):
    """Only a starred unit may."""


@record("cannot-take-in-retreat")
class InRetreat(Circumstantial):
    pass


@record("sunk-too-deep")
class SunkTooDeep(Circumstantial):
    for_anyone: bool


@record("no-handing-on")
class NoHandingOn(Illegal):
    pass


@record("not-next-door")
class NotNextDoor(Circumstantial):
    giver: Unit
    province: str


@record("no-one-to-give-to")
class NoOneThere(Circumstantial):
    province: str


@record("move-spent")
class MoveSpent(Circumstantial):
    pass


@record("shunned")
class Shunned(Circumstantial):
    """A permanent wearer gives and gets support only within its own power and the Ring's master's."""

    wearer: Unit
    master: str


@record("ring-news")
class RingNews(Event):
    power: str
    province: str

    @property
    def audience(self) -> str | None:
        return self.power


@record("ring-found")
class RingFound(RingNews):
    again: bool = False


@record("ring-received")
class RingReceived(RingNews):
    giver: Unit


@record("ring-borne")
class RingBorne(RingNews):
    """It went with its bearer to the province."""


@record("ring-lost")
class RingLost(RingNews):
    """Its bearer was destroyed, and it lies in the province."""

    worn: bool = False

    @property
    def audience(self) -> str | None:
        return None if self.worn else self.power


@record("ring-permanent")
class RingPermanent(Event):
    wearer: Unit
