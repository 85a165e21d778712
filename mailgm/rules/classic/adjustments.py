"""A season of builds and removals. A power's orders are taken in the order written, until enough have worked."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Duty, Result
from mailgm.rules.board import Place, spread
from mailgm.rules.classic import legality
from mailgm.rules.orders import Build, Order, Override, Remove, Waive
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant


def check(variant: Variant, position: Position, order: Order) -> Illegal | None:
    match order:
        case Build():
            return _check_build(variant, position, order.unit) or variant.objection(position, order)
        case Remove():
            return legality.check_ownership(position, order)
        case Waive():
            return None
    return reasons.WrongPhase()


def duty(variant: Variant, position: Position, power: str, orders: Sequence[Order]) -> Duty:
    for part in variant.parts:
        position = part.foresee(position, power, orders)
    after, _, due = _obey(variant, position, power, orders, ())
    return Duty(builds=min(due, len(_sites(variant, after, power)))) if due > 0 else Duty(removals=-due)


def resolve(
    variant: Variant, position: Position, orders: Sequence[Order], overrides: Sequence[Override]
) -> Adjudication:
    results: list[Result] = []
    for power in variant.played_powers:
        position, obeyed, due = _obey(variant, position, power, [o for o in orders if o.power == power], overrides)
        results += obeyed
        for _ in range(-due):
            unladen = (unit for unit in position.forces_of(power) if unit.cargo is None)
            lost = min(unladen, key=_first_to_go(variant, position, power))
            results.append(Result(Remove(lost), reasons.ByDefault(), given=False))
            position = _without(position, lost)
    return Adjudication(position.phase, position, tuple(results))


def _obey(
    variant: Variant, position: Position, power: str, orders: Sequence[Order], overrides: Sequence[Override]
) -> tuple[Position, list[Result], int]:
    """The position after one power's orders, their results, and the builds (or minus the removals) still due."""
    rulings = {override.order: override for override in overrides}
    owed = due = len(position.centers_of(power)) - len(position.forces_of(power))
    results = []
    for order in orders:
        sign = -1 if isinstance(order, Remove) else 1
        reason: Reason | None = check(variant, position, order)
        if reason is None:
            reason = reasons.Done() if due * sign > 0 else reasons.NotNeeded(max(owed * sign, 0))
        if (ruling := rulings.get(order)) and _can_be_forced(variant, position, ruling, reason):
            reason = reasons.Overridden(ruling.succeeds, ruling.because)
        results.append(Result(order, reason))
        if reason.ok:
            before, position = position, _carry_out(variant, position, order)
            spent = len(before.forces_of(power)) - len(position.forces_of(power)) if sign < 0 else 1
            due -= sign * min(spent, max(due * sign, 0))
    return position, results, due


def _can_be_forced(variant: Variant, position: Position, ruling: Override, reason: Reason) -> bool:
    order = ruling.order
    if ruling.succeeds and isinstance(order, Build):
        return variant.can_stand(order.unit) and order.unit.province not in position.occupant
    return not (ruling.succeeds and isinstance(reason, Illegal))


def _carry_out(variant: Variant, position: Position, order: Order) -> Position:
    if not isinstance(order, Build):
        return _without(position, order.unit) if isinstance(order, Remove) else position
    for part in variant.parts:
        position = part.built(position, order.unit)
    return position.standing((*position.units, order.unit))


def _without(position: Position, removed: Unit) -> Position:
    """An army aboard a fleet can go alone. A fleet takes its army with it."""
    there = position.occupant[removed.province]
    left = (replace(there, cargo=None),) if there.cargo and removed.kind is UnitKind.ARMY else ()
    return position.standing((*[unit for unit in position.units if unit is not there], *left))


def _sites(variant: Variant, position: Position, power: str) -> list[str]:
    homes = position.homes.get(power, ())
    return [home for home in homes if _holds(variant, position, power, home) and home not in position.occupant]


def _holds(variant: Variant, position: Position, power: str, site: str) -> bool:
    """A site that is no centre needs no owning."""
    return position.centers.get(site) == power or site not in variant.board.centers


def _check_build(variant: Variant, position: Position, unit: Unit) -> Illegal | None:
    if unit.province not in position.homes.get(unit.power, ()):
        return reasons.NotAHome(unit.province)
    if not _holds(variant, position, unit.power, unit.province):
        return reasons.NotOwned(unit.province)
    if occupant := position.occupant.get(unit.province):
        return reasons.Occupied(occupant)
    if unit.kind is UnitKind.FLEET and unit.coast is None and variant.board[unit.province].coasts:
        return reasons.CoastNeeded(unit.province)
    plain = unit.strength == 1 and not (unit.starred or unit.cargo)
    return None if plain and variant.can_stand(unit) else reasons.CannotBuild(unit)


def _first_to_go(variant: Variant, position: Position, power: str) -> Callable[[Unit], tuple[int, float, bool, str]]:
    """The weakest, then the farthest, then fleets, then by the alphabet."""
    board, from_homes = variant.board, variant.rulebook.removal_counts_from_homes
    bases = position.homes.get(power, ()) if from_homes else position.centers_of(power)
    overland = board.distances(bases)
    by_sea = spread((Place(base, coast) for base in bases for coast in board[base].fleet), board.fleet_moves)

    def rank(unit: Unit) -> tuple[int, float, bool, str]:
        is_fleet = unit.kind is UnitKind.FLEET
        far = by_sea.get(unit.place, math.inf) if is_fleet and from_homes else overland.get(unit.province, math.inf)
        return unit.strength, -far, not is_fleet, board[unit.province].name.casefold()

    return rank
