"""A season of retreats. Strength plays no part in it."""

from collections.abc import Sequence

from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, ImpossibleOverrideError, Result
from mailgm.rules.classic import legality, muster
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
    occupant = None
    if not variant.has_room(position, dislodged.unit.at(to)):
        occupant = position.occupant[to.province]
    if dislodged.by and dislodged.by.province == to.province:
        return reasons.RetreatBarred(to, occupant, attacker=dislodged.by)
    return reasons.RetreatBarred(to, occupant)


def resolve(
    variant: Variant, position: Position, orders: Sequence[Order], overrides: Sequence[Override]
) -> Adjudication:
    """Play a season of retreats. A unit that doesn't retreat is disbanded."""
    taken, results, unordered = _one_order_each(variant, position, orders)
    rulings = {override.order: override for override in overrides}
    checked: list[tuple[Order, Unit | None, Illegal | None]] = []
    for order, unit in taken:
        fault = check(variant, position, order)
        if _is_excused(fault, rulings.get(order)):
            fault = None
        checked.append((order, unit, fault))
    defaults = _default_retreats(variant, position, [order for order, _, fault in checked if fault is None])
    checked += [(retreat, retreat.unit, None) for retreat in defaults]
    arrivals: dict[int, tuple[Retreat, Unit]] = {}
    for number, (order, unit, fault) in enumerate(checked):
        if unit and isinstance(order, Retreat) and fault is None:
            arrivals[number] = order, unit.at(legality.landfall(variant.board, unit, order.to))

    units = list(position.units)
    for number, (order, _, fault) in enumerate(checked):
        is_given = number < len(taken)
        reason: Reason = fault or reasons.Done()
        if number in arrivals:
            reason = _reason(order, _rivals(variant, position, number, arrivals), rulings)
        if number in arrivals and reason.ok:
            units.append(arrivals[number][1])
        if reason.ok and not is_given:
            reason = reasons.ByDefault()
        results.append(Result(order, reason, is_given))
    for unit in unordered:
        if all(retreat.unit != unit for retreat in defaults):
            results.append(Result(Disband(unit), reasons.ByDefault(), given=False))
    return Adjudication(position.phase, position.standing(tuple(units)), tuple(results))


def _one_order_each(
    variant: Variant, position: Position, orders: Sequence[Order]
) -> tuple[list[tuple[Order, Unit | None]], list[Result], Sequence[Unit]]:
    """Give the orders that count, each with its unit, the results of those that don't, and the units with none."""
    dislodged = [each.unit for each in position.dislodged]
    if variant.shares_provinces:
        roll = muster.call(dislodged, orders, lambda order: check(variant, position, order) is None, aboard=False)
        spare = [Result(order, check(variant, position, order) or reasons.Replaced()) for order in roll.spare]
        return [(piece.order, piece.unit) for piece in roll.pieces if piece.order], spare, roll.unordered
    latest = {(order.power, order.slot): order for order in orders}
    units = {(unit.power, unit.province): unit for unit in dislodged}
    unordered = [unit for key, unit in units.items() if key not in latest]
    return [(order, units.get(key)) for key, order in latest.items()], [], unordered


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
    there = {}
    for dislodged in position.dislodged:
        if dislodged.unit.power == order.power and dislodged.unit.province == order.unit.province:
            there[dislodged.unit] = dislodged
    if not there:
        return None
    return there[muster.most_like(order.unit, there)]


def _rivals(
    variant: Variant, position: Position, number: int, arrivals: dict[int, tuple[Retreat, Unit]]
) -> list[Retreat]:
    """List the other retreats to the same province as this one, but for those that may pile up with it."""
    _, unit = arrivals[number]
    rivals = []
    for other_number, (retreat, other) in arrivals.items():
        if other_number != number and other.province == unit.province and not variant.may_pile(position, unit, other):
            rivals.append(retreat)
    return rivals


def _is_excused(fault: Illegal | None, ruling: Override | None) -> bool:
    """Say whether the GM has allowed a barred retreat, as the GM may to any empty neighbour."""
    if ruling is None or not ruling.succeeds:
        return False
    return isinstance(fault, reasons.RetreatBarred) and fault.occupant is None


def _reason(order: Order, rivals: list[Retreat], rulings: dict[Order, Override]) -> Reason:
    rivals = [rival for rival in rivals if rival not in rulings or rulings[rival].succeeds]
    ruling = rulings.get(order)
    if ruling:
        if ruling.succeeds and any(rival in rulings for rival in rivals):
            raise ImpossibleOverrideError(ruling)
        return reasons.Overridden(ruling.succeeds, ruling.because)
    if not rivals:
        return reasons.Done()
    rivals.sort(key=lambda rival: rival.unit.province)
    return reasons.RetreatsClashed(tuple(rival.unit for rival in rivals))
