"""A season of moves: checks the orders, has the battle settled, and gathers the results."""

from collections.abc import Sequence

from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, ImpossibleOverrideError, Result
from mailgm.rules.classic import legality
from mailgm.rules.classic.battle import Battle
from mailgm.rules.classic.move_reasons import reason_for
from mailgm.rules.classic.order_index import Advance, OrderIndex
from mailgm.rules.classic.placement import place_units
from mailgm.rules.orders import Hold, Order, Override, Support
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant


def resolve(
    variant: Variant, position: Position, orders: Sequence[Order], overrides: Sequence[Override]
) -> Adjudication:
    """Play a season of moves. Raises `ImpossibleOverrideError` if the GM's rulings can't all come true."""
    latest = {(order.power, order.slot): order for order in orders}
    rulings = {override.order: override for override in overrides}

    checked: list[tuple[str, Order, Illegal | None]] = []
    legal: dict[str, Order] = {}
    ruled: dict[str, Override] = {}
    for (_, slot), order in latest.items():
        fault = legality.check(variant, position, order)
        ruling = rulings.get(order) if rulings else None
        if ruling and _excuses(ruling, fault):
            fault = None
        checked.append((slot, order, fault))
        if fault is None:
            legal[slot] = order
            if ruling:
                ruled[slot] = ruling

    forced = {slot: ruling.succeeds for slot, ruling in ruled.items()}
    battle = Battle(OrderIndex(variant, position, legal, forced))
    for slot, ruling in ruled.items():
        if not _came_true(battle, position.occupant[slot], ruling):
            raise ImpossibleOverrideError(ruling)

    results = []
    for slot, order, fault in checked:
        reason: Reason
        if fault:
            reason = fault
        elif slot in ruled:
            reason = reasons.Overridden(ruled[slot].succeeds, ruled[slot].because)
        else:
            reason = reason_for(battle, position.occupant[slot], order)
        results.append(Result(order, reason))
    for unit in position.units:
        if (unit.power, unit.province) not in latest:
            hold = Hold(unit)
            results.append(Result(hold, reason_for(battle, unit, hold), given=False))

    units, dislodged = place_units(battle)
    retreating = tuple(dislodgement for dislodgement in dislodged if dislodgement.retreats)
    return Adjudication(position.phase, position.standing(units, retreating), tuple(results), dislodged)


def _excuses(ruling: Override, fault: Illegal | None) -> bool:
    """Say whether the GM allows a support across a border that the board lacks. Nothing else illegal can be forced."""
    return ruling.succeeds and isinstance(ruling.order, Support) and isinstance(fault, reasons.OutOfReach)


def _came_true(battle: Battle, unit: Unit, ruling: Override) -> bool:
    """Say whether the battle came out as the GM ruled for this unit's order."""
    if isinstance(ruling.order, Hold):
        held = battle.dislodger(unit) is None
        return held == ruling.succeeds
    if not ruling.succeeds:
        return True
    advance = battle.index.sent_from(unit.province)
    if advance is None:
        return reason_for(battle, unit, ruling.order).ok
    if _blocked_by_own_unit(battle, advance) or battle.index.ruled_winner(advance):
        return False
    return battle.succeeds(advance)


def _blocked_by_own_unit(battle: Battle, advance: Advance) -> bool:
    """Say whether the move would dislodge a unit of its own power, which not even a ruling allows."""
    occupant = battle.index.units.get(advance.to.province)
    if occupant is None or occupant.power != advance.unit.power or advance.becomes:
        return False
    leaving = battle.index.advances.get(advance.to.province)
    has_left = leaving and battle.succeeds(leaving) and not battle.head_on(advance)
    return not has_left
