"""What comes of playing one phase."""

from mailgm.rules.calendar import Phase
from mailgm.rules.orders import Order, Override
from mailgm.rules.position import Dislodgement, Position, Unit
from mailgm.rules.reasons import Reason
from mailgm.rules.records import record


class ImpossibleOverrideError(ValueError):
    """The rest of the phase can't be adjudicated around the override."""

    def __init__(self, override: Override) -> None:
        super().__init__(override)
        self.override = override


@record("result")
class Result:
    """What became of one order, and why."""

    order: Order
    reason: Reason
    given: bool = True
    """False when the rules supplied the order, as for a unit that holds unordered."""
    private: bool = False
    """Only the order's own power may see it."""

    @property
    def ok(self) -> bool:
        """Say whether the order succeeded."""
        return self.reason.ok


class Event:
    """Something that happened, apart from an order's result."""

    @property
    def audience(self) -> str | None:
        """Name the one power that may know, or None when it is public."""
        return None


@record("centre-taken")
class CentreTaken(Event):
    """A supply centre has changed hands."""

    province: str
    by: str
    loser: str | None = None


@record("eliminated")
class Eliminated(Event):
    """A power has lost its last centre and unit."""

    power: str


@record("adjudication")
class Adjudication:
    """All that came of playing one phase."""

    phase: Phase
    """The phase that was played."""
    position: Position
    """The position after it."""
    results: tuple[Result, ...] = ()
    dislodged: tuple[Dislodgement, ...] = ()
    """Every unit dislodged in this phase, with those that had nowhere to go."""
    events: tuple[Event, ...] = ()

    def then(self, position: Position, *events: Event) -> "Adjudication":
        """Give the same adjudication with a later position, and these events added."""
        return Adjudication(self.phase, position, self.results, self.dislodged, self.events + events)


@record("duty")
class Duty:
    """What a power has yet to order in a phase. It is false when there is nothing."""

    units: tuple[Unit, ...] = ()
    builds: int = 0
    removals: int = 0
    letter: bool = False
    """Orders of any sort, in a game whose rules only the GM knows."""

    def __bool__(self) -> bool:
        return bool(self.units or self.builds or self.removals or self.letter)
