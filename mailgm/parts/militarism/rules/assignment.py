"""Giving each unit its order in a season of moves.

A power's orders use up a stack in turn (12). C/Ts disembark and form here, before anything moves (16, 19, 21).
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mailgm.parts.militarism.rules import forces, legality, outcomes
from mailgm.parts.militarism.rules.combatants import Assignment, Combatant, units_of
from mailgm.parts.militarism.rules.forces import Force, ForceType, force_type
from mailgm.parts.militarism.rules.orders import (
    AidOrder,
    Exchange,
    StackDisembark,
    StackForm,
    StackHold,
    StackMove,
    StackOrder,
)
from mailgm.rules import reasons
from mailgm.rules.board import Board
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Reason


class Roster:
    """Lists every unit with the order that it got, and every order with its units."""

    def __init__(self, board: Board, position: Position, orders: Sequence[StackOrder]) -> None:
        self.board = board
        self.position = position
        self.combatants = [Combatant(unit) for unit in forces.in_order(position.units)]
        self.assignments = [Assignment(order, list(order.units)) for order in orders]
        self.disembarked: dict[Combatant, list[Combatant]] = {}
        """Each C/T that disembarked, with the halves that it became."""
        self.disputed: list[Unit] = []
        """The C/Ts whose two owners gave different orders."""
        self.drowned: list[Unit] = []
        """The corps that were put overboard at sea."""
        self.formed: set[Combatant] = set()
        """The C/Ts that formed before the moves, and the halves that they were."""

        # The order of these steps lets one letter disembark a C/T and move its halves, or form a C/T and move it.
        self._disembark()
        self._assign(self.assignments, loaded=False)
        self._form()
        self._assign(self.assignments, loaded=True)
        self._assign_arrivals()
        self._refuse_orders_left_short()

    def unordered(self, power: str) -> Force:
        """List the power's units that have no order. Forming or disembarking is order enough."""
        idle = []
        for each in self.combatants:
            if power in each.assignments or each.other_half or each in self.formed:
                continue
            is_ashore = each.space not in self.board.seas
            if each.power == power or (is_ashore and forces.has_share(power, each.unit)):
                idle.append(each)
        return units_of(idle)

    def left_out(self, assignment: Assignment) -> list[tuple[Unit, Reason]]:
        """List each unit that the order names and that takes no part in it, with the reason."""
        ever_there = [each.unit for each in self.combatants] + list(self.position.units)
        found = list(assignment.unable)
        for unit in assignment.lacking:
            if legality.units_meant(unit, ever_there):
                found.append((unit, outcomes.UsedUp(unit)))
            else:
                found.append((unit, outcomes.NoneThere(unit)))
        return found

    def _assign(self, assignments: Iterable[Assignment], *, loaded: bool) -> None:
        """Find the C/Ts that the orders still lack, or with `loaded` false all the other units."""
        for assignment in assignments:
            wanted = [unit for unit in assignment.lacking if bool(unit.cargo) == loaded]
            for named in wanted:
                combatant = self._best_free(named, assignment.order)
                if combatant:
                    assignment.lacking.remove(named)
                    self._give(combatant, assignment)

    def _best_free(self, named: Unit, order: StackOrder) -> Combatant | None:
        """Choose a unit that has no order from this power yet, and if possible one that can obey."""
        here = [each for each in self.combatants if each.space == named.province]
        meant = legality.units_meant(named, [each.unit for each in here])
        free = [each for each in here if each.unit in meant and order.power not in each.assignments]
        if self._forms_first(order):
            free = [each for each in free if each.other_half is None]

        def rank(combatant: Combatant) -> tuple[bool, bool]:
            # A half that has just disembarked goes before a unit like it, since its leaving is what makes the room.
            is_unable = self._fault(combatant, order) is not None
            return is_unable, combatant.other_half is None

        return min(free, key=rank, default=None)

    def _forms_first(self, order: StackOrder) -> bool:
        return isinstance(order, StackForm) or legality.forms_before_moving(self.board, order)

    def _fault(self, combatant: Combatant, order: StackOrder) -> Reason | None:
        if not isinstance(order, legality.MovesPhaseOrder):
            return reasons.WrongPhase()
        return legality.check_unit(self.board, self.position, combatant.unit, order)

    def _give(self, combatant: Combatant, assignment: Assignment) -> None:
        """Use a unit up on an order, whether or not it can obey."""
        order = assignment.order
        combatant.assignments[order.power] = assignment
        fault = self._fault(combatant, order)
        if fault:
            assignment.unable.append((combatant.unit, fault))
        else:
            assignment.combatants.append(combatant)
            combatant.forming = not combatant.unit.cargo and _asks_to_form(order)

    def _take_back(self, combatant: Combatant, assignment: Assignment) -> None:
        if combatant in assignment.combatants:
            assignment.combatants.remove(combatant)
        else:
            unable = [unit for unit, _ in assignment.unable]
            del assignment.unable[unable.index(combatant.unit)]

    def _disembark(self) -> None:
        """Give the C/Ts their orders, those to disembark first, and split the ones that disembark."""
        disembarking = [each for each in self.assignments if isinstance(each.order, StackDisembark)]
        others = [each for each in self.assignments if not isinstance(each.order, StackDisembark)]
        self._assign([*disembarking, *others], loaded=True)
        loaded = [each for each in self.combatants if each.unit.cargo]
        for combatant in loaded:
            if any(combatant in assignment.combatants for assignment in disembarking):
                self._split(combatant)
            elif self._owners_disagree(combatant):
                self.disputed.append(combatant.unit)
                self._split(combatant)

    def _owners_disagree(self, combatant: Combatant) -> bool:
        """Say whether the two owners of a C/T on land gave it different orders (21).

        No order counts as a hold, and an order for one half alone is a different order.
        """
        if not forces.is_shared(combatant.unit) or combatant.space in self.board.seas:
            return False
        requests = set()
        for half in forces.halves(combatant.unit):
            assignment = combatant.assignments.get(half.power)
            if assignment:
                requests.add(_request(assignment.order))
            elif self._is_ordered_alone(half):
                return True
            else:
                requests.add(StackHold)
        return len(requests) > 1

    def _is_ordered_alone(self, half: Unit) -> bool:
        """Say whether its power's orders name more such units in the space than are there outside a C/T."""
        on_any_coast = replace(half, coast=None)
        lacking = []
        for assignment in self.assignments:
            lacking += assignment.lacking
        named = legality.units_meant(on_any_coast, lacking)
        present = legality.units_meant(on_any_coast, [each.unit for each in self.combatants])
        return len(named) > len(present)

    def _split(self, whole: Combatant) -> None:
        """Split a C/T. Each half carries on with any other order that its own power gave the C/T."""
        ship, corps = (Combatant(half) for half in forces.halves(whole.unit))
        if whole.space in self.board.seas:
            self.drowned.append(corps.unit)
            halves = [ship]
        else:
            ship.other_half = corps
            corps.other_half = ship
            halves = [ship, corps]
        self.disembarked[whole] = halves
        self.combatants.remove(whole)
        self.combatants += halves
        for half in halves:
            assignment = whole.assignments.get(half.power)
            if assignment and not isinstance(assignment.order, StackDisembark | StackForm):
                self._take_back(whole, assignment)
                self._give(half, assignment)

    def _form(self) -> None:
        """Join the corps and task forces that are to form C/Ts before they move."""
        ready = [each for each in self.combatants if self._is_ready_to_form(each)]
        waiting = [each for each in ready if each.force_type is ForceType.CORPS]
        for ship in ready:
            if ship.force_type is not ForceType.TASK_FORCE or ship.order is None:
                continue
            corps = next((each for each in waiting if each.space == ship.space), None)
            if corps:
                waiting.remove(corps)
                self._load(ship, corps)

    def _is_ready_to_form(self, combatant: Combatant) -> bool:
        if combatant.other_half:
            return False
        return any(self._forms_first(assignment.order) for assignment in combatant.assignments.values())

    def _load(self, ship: Combatant, corps: Combatant) -> None:
        """Make a C/T. It sails as its task force was ordered to, or else is free for an order of its own."""
        loaded = Combatant(replace(ship.unit, cargo=corps.unit))
        self.combatants.remove(ship)
        self.combatants.remove(corps)
        self.combatants.append(loaded)
        self.formed |= {ship, corps, loaded}
        for half in (ship, corps):
            assignment = half.assignments[half.power]
            if isinstance(assignment.order, StackMove):
                self._take_back(half, assignment)
                assignment.combatants.append(loaded)
                loaded.assignments[assignment.order.power] = assignment

    def _assign_arrivals(self) -> None:
        """Let an order to form take units that are only on their way to its space."""
        for assignment in self.assignments:
            if isinstance(assignment.order, StackForm):
                for combatant in self.combatants:
                    self._assign_if_arriving(combatant, assignment)

    def _assign_if_arriving(self, combatant: Combatant, assignment: Assignment) -> None:
        move = combatant.order
        if combatant.unit.cargo or not isinstance(move, StackMove) or move.to.province != assignment.order.space:
            return
        for wanted in assignment.lacking:
            if wanted.power == combatant.power and force_type(wanted) is combatant.force_type:
                assignment.lacking.remove(wanted)
                assignment.combatants.append(combatant)
                combatant.forming = True
                return

    def _refuse_orders_left_short(self) -> None:
        """Fail an order if those before it left too few units. One that only overstates a whole stack is obeyed."""
        drawn_on: set[tuple[str, str, ForceType]] = set()
        for assignment in self.assignments:
            order = assignment.order
            if _asks_to_form(order) or isinstance(order, StackDisembark):
                continue
            for kind in dict.fromkeys(map(force_type, order.units)):
                source = order.power, order.space, kind
                if source in drawn_on and not isinstance(order, StackHold):
                    _refuse_if_short(assignment, kind)
                drawn_on.add(source)


def _refuse_if_short(assignment: Assignment, kind: ForceType) -> None:
    """Stop an order's units of one type, if it got some of those that it names but not all."""
    got = [each for each in assignment.combatants if each.force_type is kind]
    if not got or not forces.of_type(kind, assignment.lacking):
        return
    reason = outcomes.TooFewLeft(units_of(got))
    assignment.combatants = [each for each in assignment.combatants if each not in got]
    assignment.lacking = [unit for unit in assignment.lacking if force_type(unit) is not kind]
    assignment.unable += [(each.unit, reason) for each in got]


def _asks_to_form(order: StackOrder) -> bool:
    return isinstance(order, StackForm) or (isinstance(order, StackMove) and order.form)


def _request(order: StackOrder) -> object:
    """Reduce an order to what it asks, whoever gave it and however many units it names."""
    match order:
        case StackMove() | Exchange():
            return type(order), order.to.province
        case AidOrder():
            return type(order), order.aided.route
    return type(order)
