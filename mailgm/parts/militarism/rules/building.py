"""One power's builds, taken in the order written while the points and the room last (7, 8, 18)."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.forces import FIRST_STACK_LIMIT, STACK_LIMIT, Force, ForceType
from mailgm.parts.militarism.rules.orders import StackBuild
from mailgm.parts.militarism.rules.supply import Supply
from mailgm.rules import reasons
from mailgm.rules.board import Place
from mailgm.rules.orders import Order
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant

FIRST_PLANES = 4
"""The planes that the first builds may have, whatever else is built (7)."""


def check_site(variant: Variant, position: Position, unit: Unit) -> Illegal | None:
    """Find why the unit can't be built in its space, whatever the points and the room."""
    if unit.province not in position.homes.get(unit.power, ()):
        return reasons.NotAHome(unit.province)
    if position.centers.get(unit.province) != unit.power:
        return reasons.NotOwned(unit.province)
    if forces.can_stand(variant, unit):
        return None
    if forces.needs_coast(variant, unit):
        return reasons.CoastNeeded(unit.province)
    return outcomes.NotACoast(unit.province)


@dataclass(frozen=True)
class BuildResources:
    """Holds what a power has to build with."""

    variant: Variant
    supply: Supply
    standing: Force
    """Every power's units, less those that this one has just lost."""
    spare: int

    @property
    def is_first_phase(self) -> bool:
        """Say whether these are the first builds of the game, which have wider limits (7, 8)."""
        return self.supply.position.phase == self.variant.calendar.first

    @property
    def sites(self) -> list[str]:
        """List the home centres that the power still owns."""
        position, power = self.supply.position, self.supply.power
        return [home for home in position.homes.get(power, ()) if position.centers.get(home) == power]


class BuildAttempt:
    """Tries a list of builds, with so many new planes allowed and perhaps one stack of four."""

    def __init__(self, resources: BuildResources, planes_allowed: int, *, four_allowed: bool) -> None:
        self.resources = resources
        self.built: list[Unit] = []
        self.reasons: list[Reason] = []
        """One for each order."""
        self.new_planes = 0
        """How many planes are built, apart from those that the GM has ruled on."""
        self._planes_allowed = planes_allowed
        self._four_allowed = four_allowed
        self._refusals: dict[tuple[Unit, bool], Reason] = {}
        """The refusals since the last build, so that a long list of hopeless orders costs little."""

    def obey(self, order: StackBuild, *, is_favoured: bool) -> None:
        """Build as many of the order's units as can be, and record its reason.

        The GM may rule a build beyond the points and the limit on planes, and anywhere that it fits.
        """
        by_unit = []
        for unit in order.units:
            is_forced = is_favoured and forces.can_stand(self.resources.variant, unit)
            by_unit.append((unit, self._build_one(unit, is_forced=is_forced)))
        self.reasons.append(outcomes.summed_up(by_unit))

    def keeps_plane_limit(self) -> bool:
        """Say whether there are two corps or task forces for each plane (7). A C/T counts as both."""
        units = forces.all_halves([*self.resources.supply.units, *self.built])
        planes = len(forces.of_type(ForceType.PLANE, units))
        others = len(units) - planes
        return others >= 2 * planes or (self.resources.is_first_phase and planes <= FIRST_PLANES)

    def keeps_stack_limit(self) -> bool:
        """Say whether any stack of four has three units in each of the other home centres to go with it (8)."""
        sizes = self._home_stack_sizes()
        return all(size <= STACK_LIMIT for size in sizes) or min(sizes) >= STACK_LIMIT

    def _build_one(self, unit: Unit, *, is_forced: bool) -> Reason:
        if (unit, is_forced) in self._refusals:
            return self._refusals[unit, is_forced]
        fault = self._lack_of_room(unit) if is_forced else self._fault(unit)
        if fault:
            self._refusals[unit, is_forced] = fault
            return fault
        self._refusals.clear()
        self.built.append(unit)
        if forces.is_plane(unit) and not is_forced:
            self.new_planes += 1
        return reasons.Done()

    def _fault(self, unit: Unit) -> Reason | None:
        resources = self.resources
        fault = check_site(resources.variant, resources.supply.position, unit) or self._lack_of_room(unit)
        if fault:
            return fault
        spare = self._spare_in(unit.province)
        if forces.cost([unit]) > spare:
            return outcomes.TooFewPoints(max(spare, 0))
        if forces.is_plane(unit) and self.new_planes >= self._planes_allowed:
            return outcomes.TooManyPlanes()
        return None

    def _spare_in(self, center: str) -> int:
        """Count the points that can be spent in a centre. Both the power and the centre's pocket must have them."""
        pocket = self.resources.supply.pocket_of(center)
        built_in_pocket = [unit for unit in self.built if unit.province in pocket.centers]
        spare_in_pocket = pocket.spare - forces.cost(built_in_pocket)
        spare_in_all = self.resources.spare - forces.cost(self.built)
        return min(spare_in_all, spare_in_pocket)

    def _home_stack_sizes(self) -> list[int]:
        stacks = forces.stacks((*self.resources.standing, *self.built))
        return [len(stacks.get(home, ())) for home in self.resources.sites]

    def _lack_of_room(self, unit: Unit) -> Reason | None:
        there = forces.in_space(unit.province, (*self.resources.standing, *self.built))
        limit = STACK_LIMIT
        if forces.is_plane(unit):
            alongside = [other for other in there if forces.is_plane(other)]
        else:
            alongside = [other for other in there if not forces.is_plane(other)]
            if alongside and alongside[0].power != unit.power:
                return outcomes.NoSharing(tuple(alongside))
            if self._four_allowed and all(size <= STACK_LIMIT for size in self._home_stack_sizes()):
                limit = FIRST_STACK_LIMIT
        if len(alongside) >= limit:
            return outcomes.NoRoom(unit.province)
        return None


def build(resources: BuildResources, orders: Sequence[StackBuild], favoured: Collection[Order] = ()) -> BuildAttempt:
    """Build the most that the orders allow.

    The limits on planes and on a stack of four depend on the whole list. So it is tried with the widest limits
    first, and again with narrower ones until the result keeps the rules.
    """

    def attempt(planes_allowed: int, *, four_allowed: bool) -> BuildAttempt:
        builds = BuildAttempt(resources, planes_allowed, four_allowed=four_allowed)
        for order in orders:
            builds.obey(order, is_favoured=order in favoured)
        if four_allowed and not builds.keeps_stack_limit():
            return attempt(planes_allowed, four_allowed=False)
        return builds

    room_for_planes = STACK_LIMIT * len(resources.sites)
    builds = attempt(room_for_planes, four_allowed=resources.is_first_phase)
    while builds.new_planes and not builds.keeps_plane_limit():
        builds = attempt(builds.new_planes - 1, four_allowed=resources.is_first_phase)
    return builds


def count_still_possible(resources: BuildResources, orders: Sequence[StackBuild], kinds: Sequence[ForceType]) -> int:
    """Count how many more units could be built after these orders, taking all that can be had of each type in turn."""
    board = resources.variant.board
    more = []
    for kind in kinds:
        for home in resources.sites:
            any_coast = next(iter(board[home].coasts), None)
            unit = forces.make(resources.supply.power, kind, Place(home, any_coast))
            more.append(StackBuild((unit,) * FIRST_STACK_LIMIT))
    as_ordered = build(resources, orders).built
    with_more = build(resources, [*orders, *more]).built
    return max(len(with_more) - len(as_ordered), 0)
