"""Where the Ring is once the units have moved, and who learns of it."""

from dataclasses import replace

from mailgm.parts.ring.rules.events import RingBorne, RingFound, RingLost, RingPermanent
from mailgm.parts.ring.rules.settings import RingSettings
from mailgm.parts.ring.rules.state import Ring, RingState, bearer, power_that_knows, with_ring
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic.landings import Disembark
from mailgm.rules.orders import Move, Retreat
from mailgm.rules.position import Position, UnitKind


def follow_bearer(before: Position, ring: Ring, played: Adjudication) -> Adjudication:
    """Move the Ring with its bearer, or leave it lying where the bearer was destroyed.

    `ring` is as the units left it before they moved.
    """
    destination = _where_it_went(ring, played)
    unit_before = bearer(before, ring)
    if unit_before is None:
        # The Ring remembers who dropped it only for as long as that unit stays with it.
        dropper_stayed = destination is None and power_that_knows(played.position, ring) == ring.dropped_by
        if dropper_stayed:
            return with_ring(played, ring)
        return with_ring(played, Ring(ring.at))

    power = unit_before.power
    at = destination or ring.at
    unit_after = played.position.unit_of(power, at)
    # An army aboard a fleet can be lost while the fleet survives.
    if unit_after is None or (ring.aboard and destination is None and unit_after.cargo is None):
        return with_ring(played, Ring(ring.at), RingLost(power, ring.at, ring.worn))
    aboard = unit_before.kind is UnitKind.ARMY and unit_after.cargo is not None
    after = replace(ring, at=at, aboard=aboard)
    if destination is None:
        return with_ring(played, after)
    return with_ring(played, after, RingBorne(power, at))


def count_turn_worn(settings: RingSettings, ring: Ring, played: Adjudication) -> Adjudication:
    """Count a turn of wearing, which may make the Ring permanent. The turn of putting it on isn't counted."""
    wearer = bearer(played.position, ring)
    if not ring.worn or wearer is None or played.phase.kind is not PhaseKind.MOVES:
        return played
    ring = replace(ring, turns=ring.turns + 1, owes_move=False)
    if ring.state is RingState.WORN and 0 < settings.permanent_after <= ring.turns:
        return with_ring(played, replace(ring, state=RingState.PERMANENT), RingPermanent(wearer))
    return with_ring(played, ring)


def tell_finder(before: Position, ring_before: Ring, ring: Ring, played: Adjudication) -> Adjudication:
    """Tell the power whose unit stands where the Ring lies.

    A power that already knows is reminded after each season of moves, and not after the phases between.
    """
    finder = power_that_knows(played.position, ring)
    if ring.state is not RingState.LYING or finder is None:
        return played
    knew_already = ring_before.at == ring.at and power_that_knows(before, ring_before) == finder
    if knew_already and played.phase.kind is not PhaseKind.MOVES:
        return played
    return played.then(played.position, RingFound(finder, ring.at, again=knew_already))


def _where_it_went(ring: Ring, played: Adjudication) -> str | None:
    """Find the province to which the unit that has the Ring, or that dropped it, has gone. None if it stayed."""
    power = ring.power or ring.dropped_by
    for result in played.results:
        order = result.order
        if not result.ok or order.slot != ring.at or order.power != power:
            continue
        if isinstance(order, Move | Retreat):
            return order.to.province
        if isinstance(order, Disembark):
            # A Ring that the fleet itself carries stays at sea when the army lands.
            return order.to if ring.aboard else None
    return None
