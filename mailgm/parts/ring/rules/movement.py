"""Where the Ring is once the units have moved, and who learns of it."""

from dataclasses import replace

from mailgm.parts.ring.rules import orders
from mailgm.parts.ring.rules.settings import Lore
from mailgm.parts.ring.rules.state import Ring, State, bearer, knower, left_as
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic.landings import Disembark
from mailgm.rules.orders import Move, Order, Retreat
from mailgm.rules.position import Position, UnitKind


def destination(order: Order) -> str | None:
    """Where the order takes its unit, or the army aboard, if it works."""
    if isinstance(order, Move | Retreat):
        return order.to.province
    return order.to if isinstance(order, Disembark) else None


def follow(before: Position, ring: Ring, played: Adjudication) -> Adjudication:
    """`ring` is as the units left it before they moved."""
    own = (r.order for r in played.results if r.ok and r.order.slot == ring.at)
    going = next((o for o in own if o.power == (ring.power or ring.dropped_by) and destination(o)), None)
    if isinstance(going, Disembark) and not ring.aboard:
        going = None
    held = bearer(before, ring)
    if held is None:
        stayed = going is None and knower(played.position, ring) == ring.dropped_by
        return left_as(played, ring if stayed else Ring(ring.at))
    at = (destination(going) if going else None) or ring.at
    unit = played.position.unit_of(held.power, at)
    if unit is None or (ring.aboard and going is None and unit.cargo is None):
        return left_as(played, Ring(ring.at), orders.RingLost(held.power, ring.at, ring.worn))
    after = replace(ring, at=at, aboard=held.kind is UnitKind.ARMY and unit.cargo is not None)
    return left_as(played, after, *([orders.RingBorne(held.power, at)] if going else []))


def wear_on(lore: Lore, ring: Ring, played: Adjudication) -> Adjudication:
    """Count a turn of wearing. It isn't called for the turn of putting the Ring on."""
    wearer = bearer(played.position, ring)
    if not (ring.worn and wearer and played.phase.kind is PhaseKind.MOVES):
        return played
    ring = replace(ring, turns=ring.turns + 1, owes_move=False)
    if ring.state is State.WORN and 0 < lore.permanent_after <= ring.turns:
        return left_as(played, replace(ring, state=State.PERMANENT), orders.RingPermanent(wearer))
    return left_as(played, ring)


def tell_finder(before: Position, was: Ring, ring: Ring, played: Adjudication) -> Adjudication:
    """A power that already knows is reminded after each season of moves, and not after the idle ones between."""
    finder = knower(played.position, ring)
    if ring.state is not State.LYING or finder is None:
        return played
    again = was.at == ring.at and knower(before, was) == finder
    if again and played.phase.kind is not PhaseKind.MOVES:
        return played
    return played.then(played.position, orders.RingFound(finder, ring.at, again))
