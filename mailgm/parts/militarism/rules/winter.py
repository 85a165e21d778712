"""The adjustment: removals until the upkeep can be paid, losses for want of supply, and then builds (5, 7, 11).

Each power's adjustment is worked out on the position as the Winter found it, so that no power's orders come before
another's.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from mailgm.parts.militarism.rules import building, forces, legality, outcomes
from mailgm.parts.militarism.rules.declarations import Declarations
from mailgm.parts.militarism.rules.forces import Force, ForceType
from mailgm.parts.militarism.rules.holdings import annihilate, loss_events, state_of, with_state
from mailgm.parts.militarism.rules.orders import StackBuild, StackRemove
from mailgm.parts.militarism.rules.outcomes import Cause
from mailgm.parts.militarism.rules.supply import Supply, paid_for_by
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Duty, Result
from mailgm.rules.orders import Order, Waive
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant


def check(variant: Variant, position: Position, order: Order) -> Illegal | None:
    """Find why an order is illegal. It is legal if it could be obeyed for any of the units that it names."""
    if isinstance(order, StackBuild):
        faults = [building.check_site(variant, position, unit) for unit in order.units]
        if all(faults):
            return faults[0]
    elif isinstance(order, StackRemove):
        own = paid_for_by(order.power, position.units)
        if not any(_unit_to_remove(named, own) for named in order.units):
            return outcomes.NoneThere(order.units[0])
    elif not isinstance(order, Waive):
        return reasons.WrongPhase()
    return None


def duty(variant: Variant, position: Position, power: str, orders: Sequence[Order]) -> Duty:
    """Work out how many removals or builds the power still has to order after these."""
    adjustment = PowerAdjustment(variant, position, power, orders)
    if adjustment.unordered_losses:
        return Duty(removals=adjustment.unordered_losses)
    if any(isinstance(order, Waive) for order in orders):
        return Duty()
    return Duty(builds=adjustment.builds_left(ForceType.CORPS, ForceType.PLANE))


def resolve(
    variant: Variant,
    position: Position,
    orders: Sequence[Order],
    favoured: Collection[Order],
    declarations: Declarations,
) -> Adjudication:
    """Play a Winter. `favoured` holds the orders that the GM has ruled to succeed."""
    destroyed = declarations.destroy_planes(position)
    position = replace(position, units=forces.without(position.units, destroyed))
    played = annihilate(Adjudication(position.phase, position), destroyed, Cause.DESTROYED)
    position = played.position

    gone, starved, built, results, accounts = [], [], [], [], []
    for power in variant.played_powers:
        own_orders = [order for order in orders if order.power == power]
        adjustment = PowerAdjustment(variant, position, power, own_orders, favoured)
        gone += adjustment.gone
        starved += adjustment.starved
        built += adjustment.builds.built
        results += adjustment.results
        if position.survives(power):
            accounts.append(adjustment.accounts())

    standing, drowned = _take_off_board(variant, position.units, gone)
    after = replace(position, units=forces.in_order([*standing, *built]))
    after = with_state(after, replace(state_of(after), charges={}))
    played = replace(played, results=tuple(results))
    played = played.then(after, *loss_events(starved, Cause.NO_SUPPLY), *accounts)
    return annihilate(played, drowned, Cause.DROWNED)


class PowerAdjustment:
    """Works out one power's Winter, under these orders of its own."""

    def __init__(
        self,
        variant: Variant,
        position: Position,
        power: str,
        orders: Sequence[Order],
        favoured: Collection[Order] = (),
    ) -> None:
        self.variant = variant
        self.position = position
        self.power = power
        self.supply = Supply(variant.board, position, power)
        self.charges = state_of(position).charges.get(power, 0)
        self.removed: list[Unit] = []
        self.starved: list[Unit] = []
        """The units that are lost for want of supply (11)."""
        self.unordered_losses = 0
        """How many units go because the power didn't say which should."""
        self._distances_from_home = variant.board.distances(position.homes.get(power, ()))

        removal_orders = [order for order in orders if isinstance(order, StackRemove)]
        removal_reasons = [self._obey_removal(order, is_favoured=order in favoured) for order in removal_orders]
        self.removed_by_default = self._remove_by_default()
        self._starve()

        standing, _ = _take_off_board(variant, position.units, self.gone)
        self._resources = building.BuildResources(variant, self.supply, standing, self.spare)
        self._build_orders = [order for order in orders if isinstance(order, StackBuild)]
        self.builds = building.build(self._resources, self._build_orders, favoured)
        self.results = self._results(orders, removal_reasons)

    @property
    def gone(self) -> list[Unit]:
        """List the units that leave the board."""
        return [*self.removed, *self.starved]

    @property
    def spare(self) -> int:
        """Count the points that are left before builds. A unit lost for want of supply is still paid for (11)."""
        return self.supply.points - self.charges - forces.cost([*self.supply.units, *self.starved])

    def builds_left(self, *kinds: ForceType) -> int:
        """Count how many more units could be built, taking all that can be had of each type in turn."""
        return building.count_still_possible(self._resources, self._build_orders, kinds)

    def accounts(self) -> outcomes.SupplyAccounts:
        """Sum up the power's points and what they go on."""
        return outcomes.SupplyAccounts(
            self.power,
            points=self.supply.points,
            charges=self.charges + forces.cost(self.starved),
            upkeep=forces.cost(self.supply.units),
            built=forces.cost(self.builds.built),
        )

    def _results(self, orders: Sequence[Order], removal_reasons: list[Reason]) -> list[Result]:
        """Put the reasons back in the order in which the orders were written, and add the removals by default."""
        removals = iter(removal_reasons)
        builds = iter(self.builds.reasons)
        results = []
        for order in orders:
            if isinstance(order, StackRemove):
                reason = next(removals)
            elif isinstance(order, StackBuild):
                reason = next(builds)
            else:
                reason = check(self.variant, self.position, order) or reasons.Done()
            results.append(Result(order, reason))
        for units in forces.by_space(self.removed_by_default).values():
            results.append(Result(StackRemove(forces.in_order(units)), reasons.ByDefault(), given=False))
        return results

    def _obey_removal(self, order: StackRemove, *, is_favoured: bool) -> Reason:
        by_unit = [(named, self._remove_one(named, is_favoured=is_favoured)) for named in order.units]
        return outcomes.summed_up(by_unit)

    def _remove_one(self, named: Unit, *, is_favoured: bool) -> Reason:
        """Remove a unit if its power can't pay for all. If only its pocket can't, it is lost for want of supply."""
        unit = _unit_to_remove(named, self.supply.units)
        if unit is None:
            if _unit_to_remove(named, self.gone):
                return outcomes.UsedUp(named)
            return outcomes.NoneThere(named)
        if self.spare < 0 or is_favoured:
            self.removed.append(unit)
        elif any(pocket.spare < 0 and _unit_to_remove(unit, pocket.units) for pocket in self.supply.pockets):
            self.starved.append(unit)
        else:
            return outcomes.RemovalNotNeeded()
        self.supply.drop(unit)
        return reasons.Done()

    def _remove_by_default(self) -> list[Unit]:
        removed = []
        while self.spare < 0 and self.supply.units:
            unit = self._farthest(self.supply.units)
            self.supply.drop(unit)
            removed.append(unit)
        self.removed += removed
        self.unordered_losses += len(removed)
        return removed

    def _starve(self) -> None:
        """Lose the units that no line reaches, and those that their own pocket can't pay for (11)."""
        self.starved += self.supply.cut_off
        self.supply.cut_off.clear()
        for pocket in self.supply.pockets:
            while pocket.spare < 0:
                unit = self._farthest(pocket.units)
                pocket.units.remove(unit)
                self.starved.append(unit)
                self.unordered_losses += 1

    def _farthest(self, units: Iterable[Unit]) -> Unit:
        """Choose the unit that is farthest from home.

        Ties go to task forces as in the regular game, and then by the alphabet. Planes are the last of a space.
        """

        def rank(unit: Unit) -> tuple[int, bool, str, bool, bool]:
            distance = self._distances_from_home.get(unit.province, 0)
            name = self.variant.board[unit.province].name.casefold()
            return -distance, unit.kind is not UnitKind.FLEET, name, forces.is_plane(unit), bool(unit.cargo)

        return min(forces.in_order(units), key=rank)


def _unit_to_remove(named: Unit, units: Sequence[Unit]) -> Unit | None:
    """Find the unit that a removal means. With no corps ashore, one can be taken out of its C/T."""
    aboard = [unit.cargo for unit in units if unit.cargo]
    meant = legality.units_meant(named, units) or legality.units_meant(named, aboard)
    return next(iter(meant), None)


def _take_off_board(variant: Variant, units: Sequence[Unit], gone: Iterable[Unit]) -> tuple[Force, Force]:
    """Take away units and halves of C/Ts. Give the units that are left, and the corps that drown.

    A corps drowns if it loses another power's task force, and has no place to stand.
    """
    left = list(forces.in_order(units))
    without_ship: list[Unit] = []
    for unit in gone:
        if unit in left:
            left.remove(unit)
        elif unit in without_ship:
            without_ship.remove(unit)
        else:
            containing = [other for other in left if unit in forces.halves(other)]
            whole = max(containing, key=forces.is_shared)
            left.remove(whole)
            ship, corps = forces.halves(whole)
            if unit == corps:
                left.append(ship)
            else:
                without_ship.append(corps)

    stacks = forces.stacks([*left, *without_ship])
    ashore = []
    for corps in without_ship:
        is_among_its_own = all(unit.power == corps.power for unit in stacks[corps.province])
        if corps.province not in variant.board.seas and is_among_its_own:
            ashore.append(corps)
    return (*left, *ashore), forces.without(without_ship, ashore)
