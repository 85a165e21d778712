"""How the automatic player plays with stacks.

The planner sees each stack's largest force as one unit, as strong as its number. What is left over supports that
force or holds. The player builds corps and task forces only, but uses any planes and C/Ts that it takes over.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from mailgm.autoplay.adjustments import build_value, keeping_value
from mailgm.autoplay.outlook import Outlook
from mailgm.autoplay.tactics import Tactics
from mailgm.parts.militarism.rules import forces, legality
from mailgm.parts.militarism.rules.forces import Force, ForceType
from mailgm.parts.militarism.rules.orders import (
    Fly,
    StackBuild,
    StackConvoy,
    StackDisband,
    StackDisembark,
    StackHold,
    StackMove,
    StackRemove,
    StackRetreat,
    StackSupport,
    WaiveRest,
)
from mailgm.parts.militarism.rules.possible_orders import alike
from mailgm.parts.militarism.rules.resolver import StackedResolver
from mailgm.parts.militarism.rules.supply import paid_for_by
from mailgm.parts.militarism.rules.winter import PowerAdjustment
from mailgm.rules.board import Place, Terrain
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Convoy, Hold, Move, Order, Support
from mailgm.rules.position import Position, Unit


class MilitarismTactics(Tactics):
    """Translates between stacks and the planner's single units, and orders retreats and Winters itself."""

    name = StackedResolver.name

    @cached_property
    def _largest(self) -> dict[str, Force]:
        """Give the largest force of one type in each space."""
        stacks = forces.stacks(self.view.units)
        return {space: max(alike(stack), key=len) for space, stack in stacks.items()}

    def simplified(self, position: Position) -> Position:
        """Put one unit in the place of each stack."""
        units = [replace(force[0], strength=len(force), cargo=None) for force in self._largest.values()]
        return position.standing(tuple(units))

    def translated(self, orders: Sequence[Order]) -> list[Order]:
        """Give each planned order to the force that its unit stands for."""
        convoys = {order.army.province: order for order in orders if isinstance(order, Convoy)}

        def force_of(unit: Unit) -> Force:
            force = self._largest[unit.province]
            if unit.province in convoys:
                return force[: convoys[unit.province].unit.strength]  # Each task force carries one corps.
            return force

        translated: list[Order] = []
        for order in orders:
            match order:
                case Hold():
                    translated.append(StackHold(force_of(order.unit)))
                case Move():
                    translated.append(StackMove(force_of(order.unit), order.to))
                case Support():
                    translated.append(StackSupport(force_of(order.unit), force_of(order.supported), order.to))
                case Convoy():
                    translated.append(StackConvoy(force_of(order.unit), force_of(order.army), Place(order.to)))
        return translated

    def first_orders(self, outlook: Outlook) -> Iterator[Order]:
        """Unload the C/Ts that are on a coast, or give all the orders of a season with no moves."""
        match self.view.phase.kind:
            case PhaseKind.MOVES:
                for force in alike(forces.of_type(ForceType.LOADED, self.view.units_of(self.power))):
                    if self._may_unload(force):
                        yield StackDisembark(force)
            case PhaseKind.RETREATS:
                yield from self._retreats(outlook)
            case PhaseKind.ADJUSTMENTS:
                yield from self._winter(outlook)

    def last_orders(self, outlook: Outlook, orders: Sequence[Order]) -> list[Order]:
        """Have the planes and the smaller forces support a move within their reach, or else hold."""
        if self.view.phase.kind is not PhaseKind.MOVES:
            return []
        moves = [order for order in orders if isinstance(order, StackMove)]
        moves.sort(key=lambda move: outlook.odds.entry(move.units[0], move.to.province, len(move.units)))
        unordered = self.variant.resolver.duty(self.view, self.power, orders).units
        return [self._help(force, moves) for force in alike(unordered)]

    def _may_unload(self, loaded: Force) -> bool:
        space = loaded[0].province
        has_room = len(forces.stacks(self.view.units)[space]) + len(loaded) <= forces.STACK_LIMIT
        return has_room and self.variant.board[space].terrain is Terrain.COAST

    def _help(self, force: Force, moves: Sequence[StackMove]) -> Order:
        board = self.variant.board
        for move in moves:
            target = move.to.province
            if forces.is_plane(force[0]):
                distance = board.distances([force[0].province]).get(target, legality.PLANE_RANGE)
                if 0 < distance <= legality.PLANE_RANGE // 2:
                    return Fly(force, target, move.units, Place(target))
            elif force[0].reaches(board, target):
                return StackSupport(force, move.units, Place(target))
        return StackHold(force)

    def _retreats(self, outlook: Outlook) -> Iterator[Order]:
        """List each force's retreats from the best down. Its units fill them in turn."""
        places = {each.unit: each.retreats for each in self.view.dislodged if each.unit.power == self.power}
        for force in alike(each.unit for each in self.view.dislodged if each.unit.power == self.power):
            worths = {place: outlook.worth(force[0].at(place)) for place in sorted(places[force[0]], key=str)}
            best_first = sorted(worths, key=worths.__getitem__, reverse=True)
            if best_first:
                yield StackRetreat(force, best_first[0], tuple(best_first[1 : forces.STACK_LIMIT]))
            else:
                yield StackDisband(force)

    def _winter(self, outlook: Outlook) -> list[Order]:
        """Try every removal and build in order of preference, and order those that the rules would carry out."""
        own = paid_for_by(self.power, self.view.units)
        least_missed_first = sorted(own, key=lambda unit: keeping_value(outlook, unit))
        wishes: list[Order] = [StackRemove((unit,)) for unit in least_missed_first]
        wishes += self._builds_wanted(outlook, own)
        trial = PowerAdjustment(self.variant, self.view, self.power, wishes)

        removals = [result.order for result in trial.results if result.ok and isinstance(result.order, StackRemove)]
        orders: list[Order] = [*removals, *map(StackBuild, alike(trial.builds.built))]
        if self.variant.resolver.duty(self.view, self.power, orders).builds:
            orders.append(WaiveRest(self.power))
        return orders

    def _builds_wanted(self, outlook: Outlook, own: Force) -> list[StackBuild]:
        """Fill each home with one type of unit, beginning with the most useful."""
        options = []
        for home in sorted(self.view.homes.get(self.power, ())):
            if self.view.centers.get(home) == self.power:
                options.append(forces.make(self.power, ForceType.CORPS, Place(home)))
                for coast in self.variant.board[home].fleet:
                    options.append(forces.make(self.power, ForceType.TASK_FORCE, Place(home, coast)))
        builds = []
        planned = list(own)
        while options:
            best = max(options, key=lambda unit: build_value(outlook, unit, planned))
            builds.append(StackBuild((best,) * forces.STACK_LIMIT))
            planned += builds[-1].units
            options = [unit for unit in options if unit.province != best.province]
        return builds
