"""Where the Ring is, who holds it and who knows."""

from dataclasses import replace
from enum import StrEnum

from mailgm.rules.adjudication import Adjudication, Event
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.records import record

RING_FACT = "ring"
"""The key, in a position's facts, of the `Ring` itself."""
HIDING_PLACE_FACT = "ring-dealt"
"""The key of the province where the Ring lay at the start."""
TAKERS_FACT = "ring-takers"
"""The key of the powers that have a standing order to take the Ring."""


class RingState(StrEnum):
    """Says whether the Ring lies loose, is carried, is worn, or is worn for good."""

    LYING = "lying"
    CARRIED = "carried"
    WORN = "worn"
    PERMANENT = "permanent"


@record("ring")
class Ring:
    """Says where the Ring is, and who has it."""

    at: str
    state: RingState = RingState.LYING
    power: str | None = None
    """The bearer's power. A dislodged bearer shares its province with the victor, so `at` isn't enough."""
    turns: int = 0
    """Seasons of moves for which it has been worn, after the one in which it was put on."""
    aboard: bool = False
    """The bearer is the army inside a fleet."""
    owes_move: bool = False
    """It was put on in a season with no moves, so the wearer's next move is spent."""
    dropped_by: str | None = None
    """The power whose unit dropped it and is still there. A standing order doesn't pick it straight up again."""

    @property
    def worn(self) -> bool:
        """Say whether the Ring is worn, for now or for good."""
        return self.state in (RingState.WORN, RingState.PERMANENT)

    def is_with(self, unit: Unit) -> bool:
        """Say whether this unit has the Ring, or the army aboard it does."""
        return unit.power == self.power and unit.province == self.at

    def is_worn_by(self, unit: Unit) -> bool:
        """Say whether this very unit wears the Ring. A fleet gets nothing from what its army wears."""
        if self.aboard and unit.kind is UnitKind.FLEET:
            return False
        return self.worn and self.is_with(unit)


def carried_by(unit: Unit) -> Ring:
    """Make a Ring that this unit carries. In a fleet with an army aboard, it is the army that has it."""
    return Ring(unit.province, RingState.CARRIED, unit.power, aboard=unit.cargo is not None)


def bearer(position: Position, ring: Ring) -> Unit | None:
    """Find the unit that carries or wears the Ring."""
    unit = position.unit_of(ring.power, ring.at)
    if unit and ring.aboard:
        return unit.cargo
    return unit


def find_ring(position: Position) -> Ring | None:
    """Look up the Ring. There is none in a view that hides it.

    If the GM has deleted its bearer, the Ring lies where that unit stood.
    """
    ring = position.fact(RING_FACT, Ring)
    if ring and ring.power and bearer(position, ring) is None:
        return Ring(ring.at)
    return ring


def power_that_knows(position: Position, ring: Ring) -> str | None:
    """Find the one power that knows where an unworn Ring is: its bearer's, or the one that stands where it lies."""
    if ring.power:
        return ring.power
    finder = position.occupant.get(ring.at)
    if finder:
        return finder.power
    return None


def takers(position: Position) -> tuple[str, ...]:
    """List the powers that have a standing order to take the Ring."""
    return position.fact(TAKERS_FACT, tuple) or ()


def permanent_power(position: Position) -> str | None:
    """Find the power whose unit wears the Ring for good."""
    ring = find_ring(position)
    if ring and ring.state is RingState.PERMANENT:
        return ring.power
    return None


def known_to(position: Position, power: str | None) -> Position:
    """Take out of a position all that this power may not know of the Ring. None stands for the public.

    A secret fact is removed and not merely emptied, since an empty fact would show that there was something to hide.
    """
    secret = (RING_FACT, HIDING_PLACE_FACT, TAKERS_FACT)
    facts = {key: fact for key, fact in position.facts.items() if key not in secret}
    ring = find_ring(position)
    if ring:
        knows = power is not None and power == power_that_knows(position, ring)
        if ring.worn or knows:
            facts[RING_FACT] = ring
    if power in takers(position):
        facts[TAKERS_FACT] = (power,)
    return replace(position, facts=facts)


def with_ring(played: Adjudication, ring: Ring, *events: Event) -> Adjudication:
    """Record the Ring's new state in a phase that is being played, with any events that go with it."""
    return played.then(played.position.with_fact(RING_FACT, ring), *events)
