"""Who holds each space, to whom it is friendly, and what else is remembered from phase to phase."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import field, replace

from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.orders import Friendly, Lend
from mailgm.parts.militarism.rules.outcomes import Annihilated, Cause
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.position import Position, Unit
from mailgm.rules.records import record

FACT = "holdings"


@record("affairs")
class Affairs:
    """All of it is public."""

    last_in: Mapping[str, str] = field(default_factory=dict)
    """The power whose corps or task force last stood in each space, or whose home country it is."""
    welcomes: tuple[Friendly, ...] = ()
    loans: tuple[Lend, ...] = ()
    charges: Mapping[str, int] = field(default_factory=dict)
    """The points that each power will lose in the next adjustment (5)."""


def affairs(position: Position) -> Affairs:
    return position.fact(FACT, Affairs) or Affairs()


def with_affairs(position: Position, changed: Affairs) -> Position:
    return position.with_fact(FACT, changed)


def is_tenant(position: Position, power: str, center: str) -> bool:
    """Whether the power may stand in the centre without taking it (24)."""
    owner = position.centers.get(center)
    return owner is not None and Lend(owner, center, power) in affairs(position).loans


def holders(position: Position) -> dict[str, str]:
    """The power that holds each space (9, 11). An empty centre goes with its ownership, unless a tenant was last in."""
    last_in = affairs(position).last_in
    owned = {c: owner for c, owner in position.centers.items() if not is_tenant(position, last_in.get(c, ""), c)}
    occupied = {space: stack[0].power for space, stack in forces.stacks(position.units).items()}
    return {**last_in, **owned, **occupied}


def welcome(position: Position, host: str, guest: str, space: str, *, for_supply: bool) -> Friendly | None:
    """The host's word on a space that it holds. One that names the space outranks a general one."""
    about = (host, guest, for_supply)
    given = {w.space: w for w in affairs(position).welcomes if (w.by, w.guest, w.for_supply) == about}
    return given.get(space) or given.get(None)


def annihilate(played: Adjudication, units: Iterable[Unit], cause: Cause) -> Adjudication:
    """Announce units that are already off the board, and charge them to the next adjustment (5)."""
    units = list(units)
    if not units:
        return played
    known = affairs(played.position)
    charges = Counter(known.charges)
    for half in (half for unit in units for half in forces.halves(unit)):
        charges[half.power] += forces.cost([half])
    return played.then(with_affairs(played.position, replace(known, charges=dict(charges))), *losses(units, cause))


def losses(units: Iterable[Unit], cause: Cause) -> list[Annihilated]:
    together = defaultdict(list)
    for unit in forces.in_order(units):
        together[unit.power, unit.province].append(unit)
    return [Annihilated(tuple(stack), cause) for stack in together.values()]
