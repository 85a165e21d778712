"""What is done with the Ring before the units move: taking it, handing it on, taking it off and dropping it."""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.parts.ring.rules import legality
from mailgm.parts.ring.rules import reasons as ring_reasons
from mailgm.parts.ring.rules.events import RingReceived
from mailgm.parts.ring.rules.orders import AlwaysTakeRing, DropRing, GiveRing, TakeOffRing, TakeRing
from mailgm.parts.ring.rules.settings import RingSettings
from mailgm.parts.ring.rules.state import TAKERS_FACT, Ring, RingState, carried_by, find_ring, takers, with_ring
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.orders import Order, UnitOrder
from mailgm.rules.reasons import Reason
from mailgm.rules.variant import Variant

_SEQUENCE = (TakeRing, GiveRing, TakeOffRing, DropRing)


def carry_out(variant: Variant, settings: RingSettings, played: Adjudication, orders: Sequence[Order]) -> Adjudication:
    """Obey the Ring's orders that come before the moves.

    Each step of `_SEQUENCE` is taken for all powers before the next, so it doesn't matter whose letter came first.
    """
    played = _set_standing_orders(played, orders)
    played = _take_by_standing_order(variant, settings, played, orders)
    for kind in _SEQUENCE:
        without_repeats = dict.fromkeys(order for order in orders if isinstance(order, kind))
        for order in without_repeats:
            fault = legality.check(variant, settings, played.position, order)
            if fault:
                played = with_result(played, Result(order, fault, private=True))
            else:
                played, reason = _obey(played, order)
                played = with_result(played, Result(order, reason))
    return played


def with_result(played: Adjudication, result: Result) -> Adjudication:
    """Add one result to a phase that is being played."""
    return replace(played, results=(*played.results, result))


def _set_standing_orders(played: Adjudication, orders: Sequence[Order]) -> Adjudication:
    latest = {order.power: order for order in orders if isinstance(order, AlwaysTakeRing)}
    for order in latest.values():
        powers = [power for power in takers(played.position) if power != order.by]
        if order.wanted:
            powers.append(order.by)
        played = played.then(played.position.with_fact(TAKERS_FACT, tuple(powers)))
        played = with_result(played, Result(order, reasons.Done()))
    return played


def _take_by_standing_order(
    variant: Variant, settings: RingSettings, played: Adjudication, orders: Sequence[Order]
) -> Adjudication:
    """Have the unit that stands where the Ring lies take it, if its power has a standing order to."""
    position = played.position
    ring = find_ring(position)
    if ring is None or ring.state is not RingState.LYING:
        return played
    finder = position.occupant.get(ring.at)
    if finder is None or finder.power not in takers(position) or ring.dropped_by == finder.power:
        return played
    for order in orders:
        if isinstance(order, TakeRing) and order.power == finder.power and order.unit.province == ring.at:
            return played  # The power's own order is obeyed in its turn.
    take = TakeRing(finder)
    if legality.check(variant, settings, position, take):
        return played
    played = with_ring(played, carried_by(finder))
    return with_result(played, Result(take, reasons.Done(), given=False))


def _obey(played: Adjudication, order: UnitOrder) -> tuple[Adjudication, Reason]:
    """Carry out a legal order, and give the reason for its outcome."""
    position = played.position
    ring = find_ring(position)
    unit = position.unit_of(order.power, order.unit.province)
    assert ring and unit, "a legal order has its unit and the Ring"
    match order:
        case TakeRing():
            if ring.worn or ring == carried_by(unit):
                return played, ring_reasons.AlreadyHeld()
            played = with_ring(played, carried_by(unit))
        case GiveRing():
            if any(isinstance(event, RingReceived) for event in played.events):
                return played, ring_reasons.HandedAlready()
            receiver = position.occupant[order.to]
            played = with_ring(played, carried_by(receiver), RingReceived(receiver.power, receiver.province, unit))
        case TakeOffRing():
            carried = replace(ring, state=RingState.CARRIED, turns=0)
            return with_ring(played, carried), ring_reasons.TakenOff()
        case DropRing():
            played = with_ring(played, Ring(ring.at, dropped_by=unit.power))
    return played, reasons.Done()
