"""Orders in a season of moves that can't work, whatever else is ordered."""

from collections.abc import Iterable
from dataclasses import replace

from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.forces import ForceType, force_type
from mailgm.parts.militarism.rules.orders import (
    Aided,
    Exchange,
    Fly,
    StackConvoy,
    StackDisembark,
    StackForm,
    StackHold,
    StackMove,
    StackOrder,
    StackSupport,
)
from mailgm.rules import reasons
from mailgm.rules.board import Board, Place, Terrain
from mailgm.rules.classic.legality import check_step
from mailgm.rules.orders import Order
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Illegal

PLANE_RANGE = 4
"""The spaces that a plane flies in a turn, out and back together (9)."""

MovesPhaseOrder = StackHold | StackMove | Exchange | StackSupport | StackConvoy | StackForm | StackDisembark | Fly
"""The orders that units can be given in a season of moves."""


def check(board: Board, position: Position, order: Order) -> Illegal | None:
    """Find why an order is illegal. It is legal if any of the units that it names could obey it."""
    if not isinstance(order, MovesPhaseOrder):
        return reasons.WrongPhase()
    faults = []
    for named in dict.fromkeys(order.units):
        for unit in _possible_units(board, position, order, named):
            faults.append(check_unit(board, position, unit, order))
    if not faults:
        return outcomes.NoneThere(order.units[0])
    if all(faults):
        return faults[0]
    return None


def check_unit(board: Board, position: Position, unit: Unit, order: StackOrder) -> Illegal | None:
    """Find why this unit can't do its part of the order."""
    if unit.power != order.power and unit.province in board.seas:
        return outcomes.OnlyAPassenger()
    if not isinstance(order, StackHold) and forces.is_plane(unit) != isinstance(order, Fly):
        return outcomes.WrongForceType(unit)
    match order:
        case StackMove() if force_type(unit) is ForceType.CORPS and not unit.reaches(board, order.to.province):
            return _check_crossing(board, position, unit, order.to.province)
        case StackMove() | Exchange():
            return check_reach(board, unit, order.to)
        case StackSupport():
            return _check_support(board, position, unit, order)
        case StackConvoy():
            return _check_convoy(board, position, unit, order.aided)
        case Fly():
            return _check_flight(board, order)
        case StackForm() | StackDisembark():
            return _check_loading(board, unit, order)
    return None


def check_reach(board: Board, unit: Unit, to: Place) -> Illegal | None:
    """Find why the unit can't get to the place in one step."""
    fault = check_step(board, unit, to)
    if isinstance(fault, reasons.OutOfReach):
        return outcomes.StackOutOfReach(unit, to.province, to.coast)
    return fault


def units_meant(named: Unit, units: Iterable[Unit]) -> list[Unit]:
    """Pick out the units that an order can mean by the one that it names.

    A wrong coast is forgiven, unless the power has such units on that coast.
    """
    own = [unit for unit in forces.in_space(named.province, units) if forces.has_share(named.power, unit)]
    alike = forces.of_type(force_type(named), own)
    on_that_coast = [unit for unit in alike if unit.coast == named.coast]
    return on_that_coast or alike


def forms_before_moving(board: Board, order: StackOrder) -> bool:
    """Say whether the units must form their C/Ts before they move, since they are putting to sea."""
    return isinstance(order, StackMove) and order.form and order.to.province in board.seas


def _possible_units(board: Board, position: Position, order: StackOrder, named: Unit) -> list[Unit]:
    """List the units that the name may mean: those there now, and those that forming or disembarking could make."""
    if isinstance(order, StackForm):
        return [named]
    here = forces.in_order(forces.in_space(named.province, position.units))
    if isinstance(order, StackDisembark):
        return units_meant(named, here)

    corps = forces.of_type(ForceType.CORPS, here)
    formed = []
    if corps:
        formed = [replace(ship, cargo=corps[0]) for ship in forces.of_type(ForceType.TASK_FORCE, here)]
    if force_type(named) is ForceType.CORPS and forms_before_moving(board, order):
        return formed

    is_coast = board[named.province].terrain is Terrain.COAST
    may_disembark = [unit for unit in here if unit.cargo and (is_coast or forces.is_shared(unit))]
    return units_meant(named, [*here, *forces.all_halves(may_disembark), *formed])


def _are_two_shores(board: Board, origin: str, to: str) -> bool:
    return origin != to and board[origin].terrain is Terrain.COAST and board[to].terrain is Terrain.COAST


def _seas_between(board: Board, origin: str, to: str) -> frozenset[str]:
    if not _are_two_shores(board, origin, to):
        return frozenset()
    return board.seas & board[origin].borders & board[to].borders


def _check_crossing(board: Board, position: Position, corps: Unit, to: str) -> Illegal | None:
    """Check a move that needs a convoy, which crosses only one sea (17)."""
    if not _are_two_shores(board, corps.province, to):
        return outcomes.StackOutOfReach(corps, to)
    seas = _seas_between(board, corps.province, to)
    if any(unit.province in seas and not forces.is_plane(unit) for unit in position.units):
        return None
    return outcomes.NoCrossing(to)


def _check_support(board: Board, position: Position, unit: Unit, order: StackSupport) -> Illegal | None:
    origin, target = order.aided.route
    helped = [other for other in forces.in_space(origin, position.units) if not forces.is_plane(other)]
    if not helped:
        return reasons.NoSuchUnit(origin)
    if target == unit.province:
        # In its own space, a unit may support only the entry of its own power's units (13).
        are_own = any(forces.has_share(unit.power, other) or forces.has_share(order.power, other) for other in helped)
        if are_own and origin != unit.province:
            return None
        return outcomes.OwnSpace()
    if not unit.reaches(board, target):
        return outcomes.StackOutOfReach(unit, target)
    return None


def _check_convoy(board: Board, position: Position, unit: Unit, aided: Aided) -> Illegal | None:
    seas = _seas_between(board, aided.origin, aided.target)
    if force_type(unit) is not ForceType.TASK_FORCE or unit.province not in seas:
        return outcomes.StackCannotConvoy()
    if aided.origin not in forces.stacks(position.units):
        return reasons.NoSuchUnit(aided.origin)
    return None


def _check_flight(board: Board, order: Fly) -> Illegal | None:
    if order.to is None:
        return None
    distance = board.distances([order.space]).get(order.to)
    if distance is None:
        return outcomes.StackOutOfReach(order.units[0], order.to)
    if distance > PLANE_RANGE:
        return outcomes.OutOfRange(order.to, distance)
    if order.aided and order.aided.target != order.to:
        return outcomes.NotOverTarget(order.aided.target)
    return None


def _check_loading(board: Board, unit: Unit, order: StackForm | StackDisembark) -> Illegal | None:
    is_loaded = force_type(unit) is ForceType.LOADED
    if is_loaded != isinstance(order, StackDisembark):
        return outcomes.WrongForceType(unit)
    # Another power's corps may be put overboard at sea (21).
    if board[unit.province].terrain is Terrain.COAST or forces.is_shared(unit):
        return None
    return outcomes.NotACoast(unit.province)
