"""One power's builds, taken in the order written while the points and the room last (7, 8, 18)."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.forces import ForceType
from mailgm.parts.militarism.rules.orders import StackBuild
from mailgm.parts.militarism.rules.supply import Supply
from mailgm.rules import reasons
from mailgm.rules.board import Place
from mailgm.rules.orders import Order
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant

FIRST_PLANES = 4
"""What the first builds may have whatever else is built (7)."""


def check_site(variant: Variant, position: Position, unit: Unit) -> Illegal | None:
    if unit.province not in position.homes.get(unit.power, ()):
        return reasons.NotAHome(unit.province)
    if position.centers.get(unit.province) != unit.power:
        return reasons.NotOwned(unit.province)
    if forces.can_stand(variant, unit):
        return None
    needs_coast = unit.kind is UnitKind.FLEET and variant.board[unit.province].coasts
    return reasons.CoastNeeded(unit.province) if needs_coast else outcomes.NotACoast(unit.province)


@dataclass(frozen=True)
class Means:
    """What a power has to build with. `standing` holds every power's units, less those that it has just lost."""

    variant: Variant
    supply: Supply
    standing: tuple[Unit, ...]
    spare: int

    @property
    def first(self) -> bool:
        return self.supply.position.phase == self.variant.calendar.first

    @property
    def sites(self) -> list[str]:
        position, power = self.supply.position, self.supply.power
        return [home for home in position.homes.get(power, ()) if position.centers.get(home) == power]


class Builds:
    """One try at a list of builds, with so many planes allowed and perhaps one stack of four."""

    def __init__(self, means: Means, planes: int, *, four: bool) -> None:
        self.means, self.built = means, list[Unit]()
        self.reasons: list[Reason] = []
        self._planes, self._four = planes, four
        self._ruled: list[Unit] = []
        self._refused: dict[tuple[Unit, bool], Reason | None] = {}
        """The verdicts since the last build, so that a long list of hopeless orders costs little."""

    def obey(self, order: StackBuild, *, ruled: bool) -> None:
        """The GM may rule a build beyond the points and the limit on planes, and anywhere that it fits."""
        each: list[tuple[Unit, Reason]] = []
        for unit in order.units:
            forced = ruled and forces.can_stand(self.means.variant, unit)
            if (unit, forced) not in self._refused:
                self._refused[unit, forced] = self._want_of_room(unit) if forced else self._fault(unit)
            fault = self._refused[unit, forced]
            each.append((unit, fault or reasons.Done()))
            if fault is None:
                self._refused.clear()
                self.built.append(unit)
                if forced:
                    self._ruled.append(unit)
        self.reasons.append(outcomes.summed_up(each))

    def _fault(self, unit: Unit) -> Reason | None:
        means = self.means
        if fault := check_site(means.variant, means.supply.position, unit) or self._want_of_room(unit):
            return fault
        pocket = means.supply.pocket_of(unit.province)
        in_pocket = pocket.spare - forces.cost(other for other in self.built if other.province in pocket.centers)
        spare = min(means.spare - forces.cost(self.built), in_pocket)
        if forces.cost([unit]) > spare:
            return outcomes.TooFewPoints(max(spare, 0))
        return outcomes.TooManyPlanes() if forces.is_plane(unit) and self.new_planes >= self._planes else None

    @property
    def new_planes(self) -> int:
        return sum(map(forces.is_plane, self.built)) - sum(map(forces.is_plane, self._ruled))

    def keeps_ratio(self) -> bool:
        """7, judged once all the builds are made. A C/T is a corps and a task force."""
        kinds = Counter(h.kind for unit in (*self.means.supply.units, *self.built) for h in forces.halves(unit))
        planes = kinds.pop(UnitKind.PLANE, 0)
        return kinds.total() >= 2 * planes or (self.means.first and planes <= FIRST_PLANES)

    def keeps_stacks(self) -> bool:
        """8: a stack of four needs three in each of the other home centres."""
        stacks = forces.stacks((*self.means.standing, *self.built))
        sizes = [len(stacks.get(home, ())) for home in self.means.sites]
        return all(size <= forces.LIMIT for size in sizes) or min(sizes) >= forces.LIMIT

    def _want_of_room(self, unit: Unit) -> Reason | None:
        units = (*self.means.standing, *self.built)
        if forces.is_plane(unit):
            planes = sum(forces.is_plane(other) and other.province == unit.province for other in units)
            return outcomes.NoRoom(unit.province) if planes >= forces.LIMIT else None
        stacks = forces.stacks(units)
        stack = stacks.get(unit.province, [])
        if stack and stack[0].power != unit.power:
            return outcomes.NoSharing(tuple(stack))
        four = self._four and all(len(stacks.get(home, ())) <= forces.LIMIT for home in self.means.sites)
        return outcomes.NoRoom(unit.province) if len(stack) >= (forces.FIRST_LIMIT if four else forces.LIMIT) else None


def build(means: Means, orders: Sequence[StackBuild], favoured: Collection[Order] = ()) -> Builds:
    """The most that the orders allow. The limits on planes and on a stack of four look at the whole list."""

    def attempt(planes: int, *, four: bool) -> Builds:
        builds = Builds(means, planes, four=four)
        for order in orders:
            builds.obey(order, ruled=order in favoured)
        return builds if not four or builds.keeps_stacks() else attempt(planes, four=False)

    builds = attempt(forces.LIMIT * len(means.sites), four=means.first)
    while builds.new_planes and not builds.keeps_ratio():
        builds = attempt(builds.new_planes - 1, four=means.first)
    return builds


def still_possible(means: Means, orders: Sequence[StackBuild], kinds: Sequence[ForceType]) -> int:
    """How many more units could be built after these orders, taking all that can be had of each kind in turn."""
    power, board = means.supply.power, means.variant.board
    places = [Place(home, next(iter(board[home].coasts), None)) for home in means.sites]
    more = [StackBuild((forces.make(power, kind, place),) * forces.FIRST_LIMIT) for kind in kinds for place in places]
    return max(len(build(means, [*orders, *more]).built) - len(build(means, orders).built), 0)
