"""Where the Ring is, who holds it and who knows."""

from dataclasses import replace
from enum import StrEnum

from mailgm.rules.adjudication import Adjudication, Event
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.records import record

WHEREABOUTS = "ring"
DEALT = "ring-dealt"
TAKERS = "ring-takers"
"""The three facts: the Ring, the province that was drawn, and the powers with a standing order to take it."""


class State(StrEnum):
    LYING = "lying"
    CARRIED = "carried"
    WORN = "worn"
    PERMANENT = "permanent"


@record("ring")
class Ring:
    at: str
    state: State = State.LYING
    power: str | None = None
    """The holder's. A dislodged bearer shares its province with the victor, so the place alone doesn't say."""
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
        return self.state in (State.WORN, State.PERMANENT)

    def is_with(self, unit: Unit) -> bool:
        """Whether this unit holds it, or the army aboard does."""
        return (unit.power, unit.province) == (self.power, self.at)

    def is_worn_by(self, unit: Unit) -> bool:
        """A fleet gets nothing from what its army wears."""
        return self.worn and self.is_with(unit) and not (self.aboard and unit.kind is UnitKind.FLEET)


def given_to(unit: Unit) -> Ring:
    """In a fleet with an army aboard, it is the army that has the Ring."""
    return Ring(unit.province, State.CARRIED, unit.power, aboard=unit.cargo is not None)


def bearer(position: Position, ring: Ring) -> Unit | None:
    unit = position.unit_of(ring.power, ring.at)
    return unit.cargo if unit and ring.aboard else unit


def find_ring(position: Position) -> Ring | None:
    """None in a view that hides it. If the GM has deleted its bearer, it lies where that stood."""
    ring = position.fact(WHEREABOUTS, Ring)
    return Ring(ring.at) if ring and ring.power and not bearer(position, ring) else ring


def knower(position: Position, ring: Ring) -> str | None:
    """The one power that knows where a Ring that isn't worn is: its holder, or whoever stands where it lies."""
    finder = position.occupant.get(ring.at)
    return ring.power or (finder.power if finder else None)


def takers(position: Position) -> tuple[str, ...]:
    return position.fact(TAKERS, tuple) or ()


def permanent_power(position: Position) -> str | None:
    ring = find_ring(position)
    return ring.power if ring and ring.state is State.PERMANENT else None


def known_to(position: Position, power: str | None) -> Position:
    """What is secret leaves no trace, not even an empty fact."""
    facts = {key: fact for key, fact in position.facts.items() if key not in (WHEREABOUTS, DEALT, TAKERS)}
    ring = find_ring(position)
    if ring and (ring.worn or (power and knower(position, ring) == power)):
        facts[WHEREABOUTS] = ring
    if power in takers(position):
        facts[TAKERS] = (power,)
    return replace(position, facts=facts)


def left_as(played: Adjudication, ring: Ring, *events: Event) -> Adjudication:
    return played.then(played.position.with_fact(WHEREABOUTS, ring), *events)
