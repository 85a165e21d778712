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
    if not isinstance(order, Retreat | Disband):
        return reasons.WrongPhase()
    dislodged = _dislodged(position, order)
    if dislodged is None:
        return legality.check_ownership(position, order) or reasons.NotDislodged(order.unit)
    if isinstance(order, Disband):
        return None
    if fault := legality.check_step(variant.board, dislodged.unit, order.to):
        return fault
    to = legality.landfall(variant.board, dislodged.unit, order.to)
    garrison = variant.garrisons(position).get(to.province)
    if garrison and garrison.resists(dislodged.unit):
        return reasons.BarredByGarrison(garrison.unit)
    if to in dislodged.retreats:
        return None
    attacker = dislodged.by if dislodged.by and dislodged.by.province == to.province else None
    return reasons.RetreatBarred(to, position.occupant.get(to.province), attacker)


def resolve(
    variant: Variant, position: Position, orders: Sequence[Order], overrides: Sequence[Override]
) -> Adjudication:
    latest = {(order.power, order.slot): order for order in orders}
    rulings = {override.order: override for override in overrides}
    faults = [(o, _fault(variant, position, o, rulings.get(o) if rulings else None)) for o in latest.values()]
    going = [order for order, fault in faults if isinstance(order, Retreat) and fault is None]
    results = [Result(order, fault or _reason(order, going, rulings)) for order, fault in faults]
    unordered = (each.unit for each in position.dislodged if (each.unit.power, each.unit.province) not in latest)
    results += [Result(Disband(unit), reasons.ByDefault(), given=False) for unit in unordered]
    arrived = [_arrival(variant, position, r.order) for r in results if r.ok and isinstance(r.order, Retreat)]
    after = position.standing((*position.units, *arrived))
    return Adjudication(position.phase, after, tuple(results))


def _dislodged(position: Position, order: UnitOrder) -> Dislodgement | None:
    mine = (each for each in position.dislodged if each.unit.power == order.power)
    return next((each for each in mine if each.unit.province == order.unit.province), None)


def _fault(variant: Variant, position: Position, order: Order, ruling: Override | None) -> Illegal | None:
    """The GM may allow a retreat to any empty neighbour."""
    fault = check(variant, position, order)
    allowed = ruling and ruling.succeeds and isinstance(fault, reasons.RetreatBarred) and fault.occupant is None
    return None if allowed else fault


def _reason(order: Order, going: list[Retreat], rulings: dict[Order, Override]) -> Reason:
    ruling = rulings.get(order) if rulings else None
    if not isinstance(order, Retreat):
        return reasons.Done()
    rivals = [other for other in going if other.to.province == order.to.province and other is not order]
    rivals = [other for other in rivals if other not in rulings or rulings[other].succeeds]
    if ruling is None:
        others = sorted((rival.unit for rival in rivals), key=lambda unit: unit.province)
        return reasons.RetreatsClashed(tuple(others)) if others else reasons.Done()
    if ruling.succeeds and any(rival in rulings for rival in rivals):
        raise ImpossibleOverrideError(ruling)
    return reasons.Overridden(ruling.succeeds, ruling.because)


def _arrival(variant: Variant, position: Position, retreat: Retreat) -> Unit:
    dislodged = _dislodged(position, retreat)
    assert dislodged, "a legal retreat has its unit"
    return dislodged.unit.at(legality.landfall(variant.board, dislodged.unit, retreat.to))
