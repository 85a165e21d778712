"""The orders that a power might give where units stack. Some may be illegal, and `legal_orders` takes those out.

The whole set has no end, so these are kept to one type of unit in an order. Moves, retreats and builds come in every
number. Any other order is for all the units of its type, a support or a convoy names all of those that it aids, and a
flight lists no landings. Of the declarations, only those that bear on the present position are proposed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from mailgm.parts.militarism.rules import forces, legality, winter
from mailgm.parts.militarism.rules.forces import Force, ForceType
from mailgm.parts.militarism.rules.holdings import holders, state_of
from mailgm.parts.militarism.rules.orders import (
    Destroy,
    Exchange,
    Fly,
    Friendly,
    Seize,
    StackBuild,
    StackConvoy,
    StackDisband,
    StackDisembark,
    StackForm,
    StackHold,
    StackMove,
    StackRemove,
    StackRetreat,
    StackSupport,
    WaiveRest,
)
from mailgm.parts.militarism.rules.supply import paid_for_by
from mailgm.rules.board import Board, Place, Terrain
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.position import Position, Unit
from mailgm.rules.variant import Variant


def propose(variant: Variant, position: Position, power: str) -> Iterator[Order]:
    """Yield the orders that suit the position's phase."""
    match position.phase.kind:
        case PhaseKind.MOVES:
            yield from _MovesSeason(variant.board, position).orders(power)
        case PhaseKind.RETREATS:
            yield from _in_retreats(position, power)
        case PhaseKind.ADJUSTMENTS:
            yield from _in_adjustments(variant, position, power)
    yield from _declarations(position, power)


def alike(units: Iterable[Unit]) -> list[Force]:
    """Group the units that have the same power, type and place."""
    counts = Counter(forces.in_order(units))
    return [(unit,) * count for unit, count in counts.items()]


def _every_number(force: Force) -> list[Force]:
    return [force[:count] for count in range(1, len(force) + 1)]


class _MovesSeason:
    """Proposes the orders of a season of moves."""

    def __init__(self, board: Board, position: Position) -> None:
        self.board = board
        self.groups = alike(position.units)
        self.stacks = forces.stacks(forces.in_order(position.units))
        self.entrants: dict[str, list[Force]] = defaultdict(list)
        """The forces of every power that could be ordered into each space."""
        for force in self.groups:
            if not forces.is_plane(force[0]):
                for target in {place.province for place in self._destinations(force[0])}:
                    self.entrants[target].append(force)

    def orders(self, power: str) -> Iterator[Order]:
        """Yield the orders for each of the power's forces."""
        for force in self.groups:
            if force[0].power != power:
                continue
            yield StackHold(force)
            if forces.is_plane(force[0]):
                yield from self._flights(force)
            else:
                yield from self._moves(force)
                yield from self._supports(force)
                yield from self._loading_and_convoys(force)

    def _shores(self, sea: str) -> list[str]:
        return sorted(code for code in self.board[sea].borders if self.board[code].terrain is Terrain.COAST)

    def _destinations(self, unit: Unit) -> list[Place]:
        """List where the unit can go by itself, or by a convoy over one occupied sea."""
        places = set(unit.moves(self.board))
        if forces.force_type(unit) is ForceType.CORPS:
            for sea in self.board[unit.province].borders & self.board.seas & self.stacks.keys():
                places.update(Place(shore) for shore in self._shores(sea) if shore != unit.province)
        return sorted(places, key=str)

    def _moves(self, force: Force) -> Iterator[Order]:
        for place in self._destinations(force[0]):
            for units in _every_number(force):
                yield StackMove(units, place)
            if place.province in self.stacks:
                yield Exchange(force, place)

    def _supports(self, force: Force) -> Iterator[Order]:
        here = force[0].province
        neighbours = {place.province for place in force[0].moves(self.board)}
        for target in sorted({here, *neighbours}):
            for defenders in alike(self.stacks.get(target, ())):
                yield StackSupport(force, defenders)
            for movers in self.entrants.get(target, ()):
                if movers != force:
                    yield StackSupport(force, movers, Place(target))
                elif len(force) > 1:
                    yield StackSupport(force[:1], force[1:], Place(target))

    def _loading_and_convoys(self, force: Force) -> Iterator[Order]:
        here = force[0].province
        kind = forces.force_type(force[0])
        if kind is ForceType.LOADED:
            yield StackDisembark(force)
        if kind is not ForceType.TASK_FORCE:
            return
        corps_here = forces.of_type(ForceType.CORPS, self.stacks[here])
        pairs = min(len(corps_here), len(force))
        if pairs:
            yield StackForm((*corps_here[:pairs], *force[:pairs]))
        if here not in self.board.seas:
            return
        shores = self._shores(here)
        for origin in shores:
            corps = tuple(forces.of_type(ForceType.CORPS, self.stacks.get(origin, ())))
            if corps:
                yield from (StackConvoy(force, corps, Place(shore)) for shore in shores if shore != origin)

    def _flights(self, planes: Force) -> Iterator[Order]:
        """Yield the missions from which the planes can return to base."""
        distances = self.board.distances([planes[0].province])
        for space in sorted(distances):
            if 0 < distances[space] <= legality.PLANE_RANGE // 2:
                yield Fly(planes, space)


def _in_retreats(position: Position, power: str) -> Iterator[Order]:
    places: dict[Unit, set[Place]] = defaultdict(set)
    for dislodged in position.dislodged:
        places[dislodged.unit].update(dislodged.retreats)
    own = [dislodged.unit for dislodged in position.dislodged if dislodged.unit.power == power]
    for force in alike(own):
        for units in _every_number(force):
            for place in sorted(places[force[0]], key=str):
                yield StackRetreat(units, place)
            yield StackDisband(units)


def _in_adjustments(variant: Variant, position: Position, power: str) -> Iterator[Order]:
    adjustment = winter.PowerAdjustment(variant, position, power, ())
    if adjustment.unordered_losses:
        for force in alike(paid_for_by(power, position.units)):
            yield from map(StackRemove, _every_number(force))
    if adjustment.spare < min(forces.COSTS.values()):
        return
    for unit in _new_units(variant.board, position, power):
        for units in _every_number((unit,) * forces.FIRST_STACK_LIMIT):
            if forces.cost(units) <= adjustment.spare and variant.resolver.has_room(position, units):
                yield StackBuild(units)
    yield WaiveRest(power)


def _new_units(board: Board, position: Position, power: str) -> Iterator[Unit]:
    for home in sorted(position.homes.get(power, ())):
        yield forces.make(power, ForceType.CORPS, Place(home))
        yield forces.make(power, ForceType.PLANE, Place(home))
        for coast in board[home].fleet:
            yield forces.make(power, ForceType.TASK_FORCE, Place(home, coast))
            yield forces.make(power, ForceType.LOADED, Place(home, coast))


def _declarations(position: Position, power: str) -> Iterator[Order]:
    """Yield the orders that end an agreement, or destroy the foreign planes in the power's spaces."""
    state = state_of(position)
    for loan in state.loans:
        if loan.to == power:
            yield Seize(power, loan.center)
    for welcome in state.welcomes:
        if welcome.by == power and welcome.open:
            yield Friendly(power, welcome.guest, welcome.space, welcome.for_supply, open=False)
    held = holders(position)
    for planes in alike(forces.of_type(ForceType.PLANE, position.units)):
        if held.get(planes[0].province) == power:
            yield Destroy(power, planes[0].power, planes[0].province)
