"""The adjustment: removals until the upkeep can be paid, deaths for want of supply, and then builds (5, 7, 11).

Each power's books are kept on the position as the Winter found it, so that no power's orders come before another's.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from mailgm.parts.militarism.rules import building, forces, legality, outcomes
from mailgm.parts.militarism.rules.declarations import Declarations
from mailgm.parts.militarism.rules.forces import ForceType
from mailgm.parts.militarism.rules.holdings import affairs, annihilate, losses, with_affairs
from mailgm.parts.militarism.rules.orders import StackBuild, StackRemove
from mailgm.parts.militarism.rules.outcomes import Cause
from mailgm.parts.militarism.rules.supply import Supply, kept_by
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Duty, Result
from mailgm.rules.orders import Order, Waive
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant


def check(variant: Variant, position: Position, order: Order) -> Illegal | None:
    match order:
        case StackBuild():
            faults = [building.check_site(variant, position, unit) for unit in order.units]
            return faults[0] if all(faults) else None
        case StackRemove():
            kept = kept_by(order.power, position.units)
            return None if any(_meant(unit, kept) for unit in order.units) else outcomes.NoneThere(order.units[0])
        case Waive():
            return None
    return reasons.WrongPhase()


def duty(variant: Variant, position: Position, power: str, orders: Sequence[Order]) -> Duty:
    books = Books(variant, position, power, orders)
    if books.unchosen:
        return Duty(removals=books.unchosen)
    if any(isinstance(order, Waive) for order in orders):
        return Duty()
    return Duty(builds=books.can_build(ForceType.CORPS, ForceType.PLANE))


def resolve(
    variant: Variant,
    position: Position,
    orders: Sequence[Order],
    favoured: Collection[Order],
    declarations: Declarations,
) -> Adjudication:
    destroyed = declarations.destroy(position)
    played = Adjudication(position.phase, replace(position, units=forces.without(position.units, destroyed)))
    played = annihilate(played, destroyed, Cause.DESTROYED)
    position = played.position
    every = [Books(variant, position, p, [o for o in orders if o.power == p], favoured) for p in variant.played_powers]
    standing, drowned = _take_off(variant, position.units, [unit for books in every for unit in books.gone])
    after = replace(position, units=forces.in_order([*standing, *(u for books in every for u in books.builds.built)]))
    played = replace(played, results=tuple(result for books in every for result in books.results)).then(
        with_affairs(after, replace(affairs(after), charges={})),
        *losses((unit for books in every for unit in books.starved), Cause.NO_SUPPLY),
        *(books.accounts() for books in every if position.survives(books.power)),
    )
    return annihilate(played, drowned, Cause.DROWNED)


class Books:
    """One power's Winter, under these orders of its own."""

    def __init__(
        self,
        variant: Variant,
        position: Position,
        power: str,
        orders: Sequence[Order],
        favoured: Collection[Order] = (),
    ) -> None:
        self.variant, self.position, self.power = variant, position, power
        self.supply = Supply(variant.board, position, power)
        self.charges = affairs(position).charges.get(power, 0)
        self.removed: list[Unit] = []
        self.starved: list[Unit] = []
        self.unchosen = 0
        """How many units go because the power didn't say which should."""
        self._distances = variant.board.distances(position.homes.get(power, ()))
        removals = [self._dismiss(order, order in favoured) for order in orders if isinstance(order, StackRemove)]
        self.by_default = self._remove_by_default()
        self._starve()
        self._raises = [order for order in orders if isinstance(order, StackBuild)]
        standing, _ = _take_off(variant, position.units, self.gone)
        self._means = building.Means(variant, self.supply, standing, self.spare)
        self.builds = building.build(self._means, self._raises, favoured)
        self.results = self._results(orders, removals)

    @property
    def gone(self) -> list[Unit]:
        return [*self.removed, *self.starved]

    @property
    def spare(self) -> int:
        """Before builds. A unit that dies for want of supply is still paid for (11)."""
        return self.supply.points - self.charges - forces.cost([*self.supply.units, *self.starved])

    def can_build(self, *kinds: ForceType) -> int:
        return building.still_possible(self._means, self._raises, kinds)

    def accounts(self) -> outcomes.Accounts:
        charges, upkeep = self.charges + forces.cost(self.starved), forces.cost(self.supply.units)
        return outcomes.Accounts(self.power, self.supply.points, charges, upkeep, forces.cost(self.builds.built))

    def _results(self, orders: Sequence[Order], removals: list[Reason]) -> list[Result]:
        decided = {StackRemove: iter(removals), StackBuild: iter(self.builds.reasons)}
        results = []
        for order in orders:
            if isinstance(order, StackRemove | StackBuild):
                results.append(Result(order, next(decided[type(order)])))
            else:
                results.append(Result(order, check(self.variant, self.position, order) or reasons.Done()))
        for space in dict.fromkeys(unit.province for unit in self.by_default):
            units = forces.in_order(unit for unit in self.by_default if unit.province == space)
            results.append(Result(StackRemove(units), reasons.ByDefault(), given=False))
        return results

    def _dismiss(self, order: StackRemove, ruled: bool) -> Reason:
        return outcomes.summed_up([(named, self._dismiss_one(named, ruled)) for named in order.units])

    def _dismiss_one(self, named: Unit, ruled: bool) -> Reason:
        """A unit goes only when its power can't pay for all, or its pocket can't. The second is a death by hunger."""
        unit = _meant(named, self.supply.units)
        if unit is None:
            return outcomes.UsedUp(named) if _meant(named, self.gone) else outcomes.NoneThere(named)
        if self.spare < 0 or ruled:
            self._lose(unit, self.removed)
        elif any(pocket.spare < 0 and _meant(unit, pocket.units) for pocket in self.supply.pockets):
            self._lose(unit, self.starved)
        else:
            return outcomes.RemovalNotNeeded()
        return reasons.Done()

    def _remove_by_default(self) -> list[Unit]:
        chosen = len(self.removed)
        while self.spare < 0 and self.supply.units:
            self._lose(self._farthest(self.supply.units), self.removed)
            self.unchosen += 1
        return self.removed[chosen:]

    def _starve(self) -> None:
        for unit in list(self.supply.cut_off):
            self._lose(unit, self.starved)
        for pocket in self.supply.pockets:
            while pocket.spare < 0:
                unit = self._farthest(pocket.units)
                pocket.units.remove(unit)
                self.starved.append(unit)
                self.unchosen += 1

    def _lose(self, unit: Unit, fate: list[Unit]) -> None:
        """Take away a unit, or one half of a C/T."""
        pockets = sorted(self.supply.pockets, key=lambda pocket: pocket.spare)
        holdings = [self.supply.cut_off, *(pocket.units for pocket in pockets)]
        if units := next((units for units in holdings if unit in units), None):
            units.remove(unit)
        else:
            units, whole = next((units, u) for units in holdings for u in units if u.cargo == unit)
            units[units.index(whole)] = replace(whole, cargo=None)
        fate.append(unit)

    def _farthest(self, units: Iterable[Unit]) -> Unit:
        """Ties go to task forces as in the regular game, and then by the alphabet. Planes are the last of a space."""

        def rank(unit: Unit) -> tuple[int, bool, str, bool, bool]:
            name, far = self.variant.board[unit.province].name.casefold(), self._distances.get(unit.province, 0)
            return -far, unit.kind is not UnitKind.FLEET, name, forces.is_plane(unit), bool(unit.cargo)

        return min(forces.in_order(units), key=rank)


def _meant(named: Unit, units: Sequence[Unit]) -> Unit | None:
    """The unit that a removal means. With no corps ashore, one can be taken out of its C/T."""
    aboard = (unit.cargo for unit in units if unit.cargo)
    return next(iter(legality.answering(named, units) or legality.answering(named, aboard)), None)


def _take_off(variant: Variant, units: Sequence[Unit], gone: Iterable[Unit]) -> tuple[tuple[Unit, ...], list[Unit]]:
    """The units that are left, and the corps that lost another power's task force and have no place to stand."""
    left, stranded = list(forces.in_order(units)), list[Unit]()
    for unit in gone:
        if unit in left or unit in stranded:
            (left if unit in left else stranded).remove(unit)
            continue
        holding = [other for other in left if unit in forces.halves(other)]
        whole = max(holding, key=forces.is_shared)
        left.remove(whole)
        other = next(half for half in forces.halves(whole) if half != unit)
        (left if other.kind is UnitKind.FLEET else stranded).append(other)
    stacks = forces.stacks([*left, *stranded])
    ashore = [
        corps
        for corps in stranded
        if corps.province not in variant.board.seas and all(u.power == corps.power for u in stacks[corps.province])
    ]
    return (*left, *ashore), list(forces.without(stranded, ashore))
