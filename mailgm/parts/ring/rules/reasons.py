"""Why an order that concerns the Ring came out as it did."""

from mailgm.rules.position import Unit
from mailgm.rules.reasons import Circumstantial, Failure, Illegal, Success
from mailgm.rules.records import record


@record("ring-put-on")
class PutOn(Success):
    """The unit now wears the Ring."""

    costs_next_move: bool = False


@record("ring-taken-off")
class TakenOff(Success):
    """The unit now carries the Ring that it wore."""


@record("ring-already-held")
class AlreadyHeld(Success):
    """The unit was ordered to take a Ring that it has already."""


@record("destroyed-first")
class DestroyedFirst(Failure):
    """The unit was destroyed in the phase in which it was to put on the Ring."""


@record("handed-already")
class HandedAlready(Failure):
    """The Ring is handed on only once in a phase."""


@record("no-ring-here")
class NoRingHere(Circumstantial):
    """The Ring doesn't lie where the unit stands."""

    province: str


@record("lacks-ring")
class LacksRing(Circumstantial):
    """The unit doesn't have the Ring, though it may stand where the Ring lies."""

    lies_here: bool = False


@record("ring-is-worn")
class RingIsWorn(Circumstantial):
    """The Ring would have to be taken off first."""

    permanent: bool = False


@record("ring-not-worn")
class RingNotWorn(Circumstantial):
    """The unit has no Ring on to take off."""


@record("cannot-wear")
class CannotWear(Circumstantial):
    """Only a starred unit may wear the Ring."""


@record("cannot-take-in-retreat")
class InRetreat(Circumstantial):
    """A dislodged unit can't take the Ring from the province that it has lost."""


@record("sunk-too-deep")
class LostAtSea(Circumstantial):
    """The Ring lies at sea, and this fleet may not recover it."""

    for_anyone: bool


@record("no-handing-on")
class NoHandingOn(Illegal):
    """The variant doesn't let one unit hand the Ring to another."""


@record("not-next-door")
class NotAdjacent(Circumstantial):
    """The Ring is handed only to a neighbouring province."""

    giver: Unit
    province: str


@record("no-one-to-give-to")
class NoOneThere(Circumstantial):
    """There is no unit to hand the Ring to."""

    province: str


@record("move-spent")
class MoveSpent(Circumstantial):
    """The unit put on the Ring between moves, and pays for it by holding now."""


@record("shunned")
class SupportBarred(Circumstantial):
    """A permanent wearer gives and gets support only within its own power and the Ring's master's."""

    wearer: Unit
    master: str
