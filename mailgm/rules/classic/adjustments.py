"""A season of builds and removals. A power's orders are taken in the order written, until enough have worked."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Duty, Result
from mailgm.rules.board import Place, spread
from mailgm.rules.classic import legality, muster
from mailgm.rules.orders import Build, Order, Override, Remove, Waive
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant


def check(variant: Variant, position: Position, order: Order) -> Illegal | None:
    """Say why a build or a removal can't work, however many are due."""
    match order:
        case Build():
            return _check_build(variant, position, order.unit) or variant.objection(position, order)
        case Remove():
            return legality.check_ownership(position, order)
        case Waive():
            return None
    return reasons.WrongPhase()


def duty(variant: Variant, position: Position, power: str, orders: Sequence[Order]) -> Duty:
    """Count the builds or removals that the power still has to order, after these orders of its own."""
    for part in variant.parts:
        position = part.foresee(position, power, orders)
    after, _, balance = _obey(variant, position, power, orders, ())
    if balance <= 0:
        return Duty(removals=-balance)
    if variant.shares_provinces:
        new_units = [unit for unit in buildable(variant, after, power) if variant.may_pile(after, unit)]
        if any(check(variant, after, Build(unit)) is None for unit in new_units):
            return Duty(builds=balance)
    return Duty(builds=min(balance, len(_free_sites(variant, after, power))))


def buildable(variant: Variant, position: Position, power: str) -> Iterator[Unit]:
    """Yield each unit that might be built in one of the power's homes. Some can't be."""
    for home in sorted(position.homes.get(power, ())):
        yield Unit(power, UnitKind.ARMY, home)
        for coast in variant.board[home].fleet:
            yield Unit(power, UnitKind.FLEET, home, coast)


def resolve(
    variant: Variant, position: Position, orders: Sequence[Order], overrides: Sequence[Override]
) -> Adjudication:
    """Play a season of builds and removals. Removals that a power doesn't order are chosen for it."""
    results: list[Result] = []
    for power in variant.played_powers:
        own_orders = [order for order in orders if order.power == power]
        position, own_results, balance = _obey(variant, position, power, own_orders, overrides)
        results += own_results
        for _ in range(-balance):
            unit = _default_removal(variant, position, power)
            results.append(Result(Remove(unit), reasons.ByDefault(), given=False))
            position = _remove(position, unit)
    return Adjudication(position.phase, position, tuple(results))


def _obey(
    variant: Variant, position: Position, power: str, orders: Sequence[Order], overrides: Sequence[Override]
) -> tuple[Position, list[Result], int]:
    """Carry out one power's orders, and give the new position, their results and the balance that is left.

    A positive balance counts builds, and a negative one removals.
    """
    rulings = {override.order: override for override in overrides}
    opening_balance = variant.supply(position, power) - len(position.forces_of(power))
    balance = opening_balance
    results = []
    for order in orders:
        due_now = _number_due(order, balance)
        reason: Reason | None = check(variant, position, order)
        if reason is None and due_now:
            reason = reasons.Done()
        elif reason is None:
            reason = reasons.NotNeeded(_number_due(order, opening_balance))
        ruling = rulings.get(order)
        if ruling and _can_be_forced(variant, position, ruling, reason):
            reason = reasons.Overridden(ruling.succeeds, ruling.because)
        results.append(Result(order, reason))
        if not reason.ok:
            continue
        # The GM may force more orders than are due. Those don't carry the balance past nought.
        if isinstance(order, Remove):
            forces_before = len(position.forces_of(power))
            position = _remove(position, order.unit)
            removed = forces_before - len(position.forces_of(power))
            balance += min(removed, due_now)
        else:
            if isinstance(order, Build):
                position = _build(variant, position, order.unit)
            balance -= min(1, due_now)
    return position, results, balance


def _number_due(order: Order, balance: int) -> int:
    """Count the orders of this one's kind that a balance calls for."""
    if isinstance(order, Remove):
        return max(-balance, 0)
    return max(balance, 0)


def _can_be_forced(variant: Variant, position: Position, ruling: Override, reason: Reason) -> bool:
    """Say whether a ruling can stand. The GM may have a unit built in any empty province where it can be."""
    if not ruling.succeeds:
        return True
    order = ruling.order
    if isinstance(order, Build):
        return variant.can_stand(order.unit) and not _in_the_way(variant, position, order.unit)
    return not isinstance(reason, Illegal)


def _build(variant: Variant, position: Position, unit: Unit) -> Position:
    for part in variant.parts:
        position = part.built(position, unit)
    return position.standing((*position.units, unit))


def _remove(position: Position, removed: Unit) -> Position:
    """Take a unit off the board. An army aboard a fleet can go alone, but a fleet takes its army with it."""
    occupant = muster.most_like(removed, position.units_in(removed.province))
    units = list(position.units)
    units.remove(occupant)
    if occupant.cargo and removed.kind is UnitKind.ARMY:
        units.append(replace(occupant, cargo=None))
    return position.standing(tuple(units))


def _free_sites(variant: Variant, position: Position, power: str) -> list[str]:
    homes = position.homes.get(power, ())
    return [home for home in homes if _controls(variant, position, power, home) and home not in position.occupant]


def _controls(variant: Variant, position: Position, power: str, site: str) -> bool:
    """Say whether the power owns a building site. One that is no centre needs no owning."""
    return position.centers.get(site) == power or site not in variant.board.centers


def _in_the_way(variant: Variant, position: Position, unit: Unit) -> Unit | None:
    """Find the unit that bars a build. Where a power may pile up the new unit, none of its own does."""
    occupant = position.occupant.get(unit.province)
    if occupant and occupant.power == unit.power and variant.may_pile(position, unit):
        return None
    return occupant


def _check_build(variant: Variant, position: Position, unit: Unit) -> Illegal | None:
    if unit.province not in position.homes.get(unit.power, ()):
        return reasons.NotAHome(unit.province)
    if not _controls(variant, position, unit.power, unit.province):
        return reasons.NotOwned(unit.province)
    occupant = _in_the_way(variant, position, unit)
    if occupant:
        # Where units can be built on top of others, what matters is that this isn't such a place.
        objection = variant.objection(position, Build(unit)) if variant.shares_provinces else None
        return objection or reasons.Occupied(occupant)
    if unit.kind is UnitKind.FLEET and unit.coast is None and variant.board[unit.province].coasts:
        return reasons.CoastNeeded(unit.province)
    is_plain = unit.strength == 1 and not unit.starred and unit.cargo is None
    if not is_plain or not variant.can_stand(unit):
        return reasons.CannotBuild(unit)
    return None


def _default_removal(variant: Variant, position: Position, power: str) -> Unit:
    """Choose the unit to remove for a power that didn't: the weakest, the farthest, a fleet, then by the alphabet.

    The rulebook says whether distance is counted from the power's homes or from all its centres. From the homes, a
    fleet's distance is counted in its own moves.
    """
    board = variant.board
    from_homes = variant.rulebook.removal_counts_from_homes
    bases = position.homes.get(power, ()) if from_homes else position.centers_of(power)
    distances = board.distances(bases)
    ports = []
    for base in bases:
        ports += [Place(base, coast) for coast in board[base].fleet]
    fleet_distances = spread(ports, board.fleet_moves)

    def rank(unit: Unit) -> tuple[int, int, float, bool, str]:
        is_fleet = unit.kind is UnitKind.FLEET
        if is_fleet and from_homes:
            distance = fleet_distances.get(unit.place, math.inf)
        else:
            distance = distances.get(unit.province, math.inf)
        reluctance = sum(part.reluctance(position, unit) for part in variant.parts)
        return reluctance, unit.strength, -distance, not is_fleet, board[unit.province].name.casefold()

    # A fleet with an army aboard is passed over, since removing it would cost two units.
    candidates = [unit for unit in position.forces_of(power) if unit.cargo is None]
    return min(candidates, key=rank)
