"""Who holds each space, to whom it is friendly, and what else is remembered from phase to phase.

To hold a space is not to own a centre: any space, land or sea, is held by the power whose units last stood in it.
A welcome is a `Friendly` order that is in force. A tenant is a power that has a centre on loan.
"""

from collections import Counter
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
class HoldingsState:
    """Keeps what a position needs beside its units and centres. All of it is public."""

    last_in: Mapping[str, str] = field(default_factory=dict)
    """The power whose corps or task force last stood in each space, or whose home country it is."""
    welcomes: tuple[Friendly, ...] = ()
    loans: tuple[Lend, ...] = ()
    charges: Mapping[str, int] = field(default_factory=dict)
    """The points that each power will lose in the next adjustment (5)."""


def state_of(position: Position) -> HoldingsState:
    """Get the position's holdings, agreements and charges."""
    return position.fact(FACT, HoldingsState) or HoldingsState()


def with_state(position: Position, state: HoldingsState) -> Position:
    """Copy the position, with other holdings, agreements and charges."""
    return position.with_fact(FACT, state)


def is_tenant(position: Position, power: str, center: str) -> bool:
    """Say whether the power may stand in the centre without taking it (24)."""
    owner = position.centers.get(center)
    return owner is not None and Lend(owner, center, power) in state_of(position).loans


def holders(position: Position) -> dict[str, str]:
    """Find the power that holds each space (9, 11).

    An empty centre goes with its ownership, unless a tenant was the last in it.
    """
    last_in = state_of(position).last_in
    held = dict(last_in)
    for center, owner in position.centers.items():
        if not is_tenant(position, last_in.get(center, ""), center):
            held[center] = owner
    for space, stack in forces.stacks(position.units).items():
        held[space] = stack[0].power
    return held


def find_welcome(position: Position, host: str, guest: str, space: str, *, for_supply: bool) -> Friendly | None:
    """Find the host's order that opens or closes a space to the guest.

    One that names the space outranks a general one.
    """
    by_space = {}
    for welcome in state_of(position).welcomes:
        if (welcome.by, welcome.guest, welcome.for_supply) == (host, guest, for_supply):
            by_space[welcome.space] = welcome
    return by_space.get(space) or by_space.get(None)


def annihilate(played: Adjudication, units: Iterable[Unit], cause: Cause) -> Adjudication:
    """Announce the loss of units that are already off the board, and charge them to the next adjustment (5)."""
    units = list(units)
    if not units:
        return played
    state = state_of(played.position)
    charges = Counter(state.charges)
    for half in forces.all_halves(units):
        charges[half.power] += forces.cost([half])
    charged = with_state(played.position, replace(state, charges=dict(charges)))
    return played.then(charged, *loss_events(units, cause))


def loss_events(units: Iterable[Unit], cause: Cause) -> list[Annihilated]:
    """Make one event for each power's losses in each space."""
    return [Annihilated(tuple(lost), cause) for lost in forces.by_power_and_space(units).values()]
