"""A season of retreats. Strength plays no part in it."""

from collections.abc import Sequence

from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, ImpossibleOverrideError, Result
from mailgm.rules.classic import legality
from mailgm.rules.orders import Disband, Order, Override, Retreat, UnitOrder
from mailgm.rules.position import Dislodgement, Position, Unit
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant


def check(variant: Variant, position: Position, order: Order) -> Illegal | None:
    """Say why an order in a season of retreats can't work, whatever else is ordered."""
    if not isinstance(order, Retreat | Disband):
        return reasons.WrongPhase()
    dislodged = _find_dislodged(position, order)
    if dislodged is None:
        return legality.check_ownership(position, order) or reasons.NotDislodged(order.unit)
    if isinstance(order, Disband):
        return variant.retreat_objection(position, order)
    fault = legality.check_step(variant.board, dislodged.unit, order.to) or variant.retreat_objection(position, order)
    if fault:
        return fault
    to = legality.landfall(variant.board, dislodged.unit, order.to)
    garrison = variant.garrisons(position).get(to.province)
    if garrison and garrison.resists(dislodged.unit):
        return reasons.BarredByGarrison(garrison.unit)
    if to in dislodged.retreats:
        return None
    occupant = position.occupant.get(to.province)
    if dislodged.by and dislodged.by.province == to.province:
        return reasons.RetreatBarred(to, occupant, attacker=dislodged.by)
    return reasons.RetreatBarred(to, occupant)


def resolve(
    variant: Variant, position: Position, orders: Sequence[Order], overrides: Sequence[Override]
) -> Adjudication:
    """Play a season of retreats. A unit that doesn't retreat is disbanded."""
    latest = {(order.power, order.slot): order for order in orders}
    rulings = {override.order: override for override in overrides}
    checked = []
    for order in latest.values():
        fault = check(variant, position, order)
        if _is_excused(fault, rulings.get(order)):
            fault = None
        checked.append((order, fault))
    legal_retreats = [order for order, fault in checked if isinstance(order, Retreat) and fault is None]
    defaults = _default_retreats(variant, position, [order for order, fault in checked if fault is None])
    legal_retreats += defaults

    results = []
    units = list(position.units)
    for order, fault in checked:
        reason = fault or _reason(order, legal_retreats, rulings)
        results.append(Result(order, reason))
        if reason.ok and isinstance(order, Retreat):
            units.append(_after_retreat(variant, position, order))
    for retreat in defaults:
        reason = _reason(retreat, legal_retreats, {})
        if reason.ok:
            reason = reasons.ByDefault()
            units.append(_after_retreat(variant, position, retreat))
        results.append(Result(retreat, reason, given=False))
        latest[retreat.power, retreat.slot] = retreat
    for dislodged in position.dislodged:
        unit = dislodged.unit
        if (unit.power, unit.province) not in latest:
            results.append(Result(Disband(unit), reasons.ByDefault(), given=False))
    return Adjudication(position.phase, position.standing(tuple(units)), tuple(results))


def _default_retreats(variant: Variant, position: Position, legal: Sequence[Order]) -> Sequence[Retreat]:
    """Ask the parts to retreat the units that have no legal order."""
    slots = {order.slot for order in legal}
    unordered = [each for each in position.dislodged if each.unit.province not in slots]
    ordered = [order for order in legal if isinstance(order, Retreat)]
    for part in variant.parts:
        retreats = part.default_retreats(unordered, ordered)
        if retreats:
            return retreats
    return ()


def _find_dislodged(position: Position, order: UnitOrder) -> Dislodgement | None:
    for dislodged in position.dislodged:
        if dislodged.unit.power == order.power and dislodged.unit.province == order.unit.province:
            return dislodged
    return None


def _is_excused(fault: Illegal | None, ruling: Override | None) -> bool:
    """Say whether the GM has allowed a barred retreat, as the GM may to any empty neighbour."""
    if ruling is None or not ruling.succeeds:
        return False
    return isinstance(fault, reasons.RetreatBarred) and fault.occupant is None


def _reason(order: Order, legal_retreats: list[Retreat], rulings: dict[Order, Override]) -> Reason:
    if not isinstance(order, Retreat):
        return reasons.Done()
    rivals = []
    for other in legal_retreats:
        ruled_to_fail = other in rulings and not rulings[other].succeeds
        if other is not order and other.to.province == order.to.province and not ruled_to_fail:
            rivals.append(other)
    ruling = rulings.get(order)
    if ruling:
        if ruling.succeeds and any(rival in rulings for rival in rivals):
            raise ImpossibleOverrideError(ruling)
        return reasons.Overridden(ruling.succeeds, ruling.because)
    if not rivals:
        return reasons.Done()
    rivals.sort(key=lambda rival: rival.unit.province)
    return reasons.RetreatsClashed(tuple(rival.unit for rival in rivals))


def _after_retreat(variant: Variant, position: Position, retreat: Retreat) -> Unit:
    dislodged = _find_dislodged(position, retreat)
    assert dislodged, "a legal retreat has its unit"
    return dislodged.unit.at(legality.landfall(variant.board, dislodged.unit, retreat.to))
