"""Why an order that concerns the Ring can't be obeyed.

A reason is told to the power that gave the order, so it must not give away where the Ring is. Whatever is wrong
wherever the Ring may be is therefore checked first. After that, the answer depends only on whether the power's own
unit has the Ring or stands where it lies, which that power knows already.
"""

from mailgm.parts.ring.rules import reasons as ring_reasons
from mailgm.parts.ring.rules.orders import GiveRing, PutOnRing, TakeOffRing, TakeRing, WearingOrder
from mailgm.parts.ring.rules.settings import RingSettings, SeaRecovery
from mailgm.parts.ring.rules.state import Ring, RingState, bearer, find_ring
from mailgm.rules import reasons
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic.legality import check_ownership
from mailgm.rules.orders import Support, UnitOrder
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Illegal
from mailgm.rules.variant import Variant


def check(variant: Variant, settings: RingSettings, position: Position, order: UnitOrder) -> Illegal | None:
    """Say why the order can't be obeyed with the Ring as it now is."""
    unit = position.unit_of(order.power, order.unit.province)
    if unit is None:
        return check_ownership(position, order)

    fault = None
    if isinstance(order, GiveRing):
        fault = _check_gift(variant, settings, position, unit, order.to)
    elif isinstance(order, WearingOrder):
        fault = _check_wearing(variant, settings, position, unit, order)
    if fault:
        return fault

    ring = find_ring(position)
    if ring and ring.is_with(unit):
        return _check_bearer(settings, position, ring, order)
    lies_here = ring is not None and ring.state is RingState.LYING and position.occupant.get(ring.at) == unit
    if isinstance(order, TakeRing):
        return _check_taking(variant, settings, position, unit, lies_here)
    if isinstance(order, TakeOffRing):
        return ring_reasons.RingNotWorn()
    return ring_reasons.LacksRing(lies_here)


def check_support(
    variant: Variant, settings: RingSettings, position: Position, ring: Ring, support: Support
) -> Illegal | None:
    """Forbid support between a permanent wearer and any power but its own and the master."""
    wearer = bearer(position, ring)
    if ring.state is not RingState.PERMANENT or wearer is None:
        return None
    supported = _supported_unit(variant, position, ring, support)
    if supported is None:
        return None
    supporter = position.occupant[support.unit.province]
    involves_wearer = ring.is_worn_by(supporter) or ring.is_worn_by(supported)
    outsiders = {support.power, supported.power} - {wearer.power, settings.master}
    if involves_wearer and outsiders:
        return ring_reasons.SupportBarred(wearer, settings.master)
    return None


def _supported_unit(variant: Variant, position: Position, ring: Ring, support: Support) -> Unit | None:
    """Find what a support helps: a unit, a garrison, or an army that lands from a fleet with the Ring."""
    province = support.supported.province
    unit = position.occupant.get(province)
    if unit is None:
        garrison = variant.garrisons(position).get(province)
        return garrison.unit if garrison else None
    goes_ashore = support.to is not None and support.target not in variant.board.seas
    if unit.cargo and ring.aboard and goes_ashore:
        return unit.cargo
    return unit


def _check_gift(variant: Variant, settings: RingSettings, position: Position, giver: Unit, to: str) -> Illegal | None:
    if not settings.handing_on:
        return ring_reasons.NoHandingOn()
    if to not in variant.board[giver.province].borders:
        return ring_reasons.NotAdjacent(giver, to)
    if to not in position.occupant:
        return ring_reasons.NoOneThere(to)
    return None


def _check_wearing(
    variant: Variant, settings: RingSettings, position: Position, unit: Unit, order: WearingOrder
) -> Illegal | None:
    puts_on = isinstance(order, PutOnRing)
    in_any_season = puts_on and settings.put_on_between_moves
    if position.phase.kind is not PhaseKind.MOVES and not in_any_season:
        return reasons.WrongPhase()
    if puts_on and not settings.may_wear(unit.cargo or unit):
        return ring_reasons.CannotWear()
    return variant.objection(position, order)


def _check_bearer(settings: RingSettings, position: Position, ring: Ring, order: UnitOrder) -> Illegal | None:
    """Check an order for the unit that has the Ring."""
    if isinstance(order, TakeRing):
        return None
    if ring.state is RingState.PERMANENT:
        return ring_reasons.RingIsWorn(permanent=True)
    if isinstance(order, TakeOffRing):
        return None if ring.worn else ring_reasons.RingNotWorn()
    if ring.worn:
        return ring_reasons.RingIsWorn()
    unit = bearer(position, ring)
    if isinstance(order, PutOnRing) and unit and not settings.may_wear(unit):
        return ring_reasons.CannotWear()
    return None


def _check_taking(
    variant: Variant, settings: RingSettings, position: Position, unit: Unit, lies_here: bool
) -> Illegal | None:
    if position.occupant.get(unit.province) != unit:
        return ring_reasons.InRetreat()
    if not lies_here:
        return ring_reasons.NoRingHere(unit.province)
    if unit.province in variant.board.seas and not settings.may_recover(unit):
        return ring_reasons.LostAtSea(for_anyone=settings.sea_recovery is SeaRecovery.NONE)
    return None
