"""Orders in a season of moves that can't work, whatever else is ordered."""

from collections.abc import Iterable
from dataclasses import replace

from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.forces import ForceType, force_type
from mailgm.parts.militarism.rules.orders import (
    Aided,
    Disembark,
    Exchange,
    Fly,
    Form,
    StackConvoy,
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

RANGE = 4
"""The spaces that a plane flies in a turn, out and back together (9)."""

MoveOrder = StackHold | StackMove | Exchange | StackSupport | StackConvoy | Form | Disembark | Fly


def check(board: Board, position: Position, order: Order) -> Illegal | None:
    """An order is legal if any of the units that it names could obey it."""
    if not isinstance(order, MoveOrder):
        return reasons.WrongPhase()
    units = [unit for named in dict.fromkeys(order.units) for unit in _candidates(board, position, order, named)]
    faults = [check_unit(board, position, unit, order) for unit in units]
    if not faults:
        return outcomes.NoneThere(order.units[0])
    return faults[0] if all(faults) else None


def answering(named: Unit, units: Iterable[Unit]) -> list[Unit]:
    """The units that an order can mean. A wrong coast is forgiven, unless the power has such units on that coast."""
    mine = (unit for unit in units if unit.province == named.province and forces.has_share(named.power, unit))
    alike = [unit for unit in mine if force_type(unit) is force_type(named)]
    return [unit for unit in alike if unit.coast == named.coast] or alike


def _candidates(board: Board, position: Position, order: StackOrder, named: Unit) -> list[Unit]:
    """The units there now, and those that forming or disembarking could put there this turn."""
    here = forces.in_order(unit for unit in position.units if unit.province == named.province)
    if isinstance(order, Form):
        return [named]
    if isinstance(order, Disembark):
        return answering(named, here)
    ashore = board[named.province].terrain is Terrain.COAST
    parted = [
        half for unit in here if unit.cargo and (ashore or forces.is_shared(unit)) for half in forces.halves(unit)
    ]
    corps = [unit for unit in here if force_type(unit) is ForceType.CORPS]
    formed = [replace(unit, cargo=corps[0]) for unit in here if corps and force_type(unit) is ForceType.TASK_FORCE]
    if (
        isinstance(order, StackMove)
        and order.form
        and force_type(named) is ForceType.CORPS
        and boards_first(board, order)
    ):
        return formed
    return answering(named, [*here, *parted, *formed])


def boards_first(board: Board, order: StackOrder) -> bool:
    """Whether the units must form their C/Ts before they move, since they are putting to sea."""
    return isinstance(order, StackMove) and order.form and order.to.province in board.seas


def check_unit(board: Board, position: Position, unit: Unit, order: StackOrder) -> Illegal | None:
    """Why this unit can't do its part of the order."""
    if unit.power != order.power and unit.province in board.seas:
        return outcomes.OnlyAPassenger()
    if not isinstance(order, StackHold) and forces.is_plane(unit) != isinstance(order, Fly):
        return outcomes.WrongForceType(unit)
    match order:
        case StackMove() if force_type(unit) is ForceType.CORPS and not unit.reaches(board, order.to.province):
            return _check_crossing(board, position, unit, order.to.province)
        case StackMove() | Exchange():
            return check_way(board, unit, order.to)
        case StackSupport():
            return _check_support(board, position, unit, order)
        case StackConvoy():
            return _check_convoy(board, position, unit, order.aided)
        case Fly():
            return _check_flight(board, order)
        case Form() | Disembark():
            return _check_loading(board, unit, order)
    return None


def check_way(board: Board, unit: Unit, to: Place) -> Illegal | None:
    fault = check_step(board, unit, to)
    return outcomes.StackOutOfReach(unit, to.province, to.coast) if isinstance(fault, reasons.OutOfReach) else fault


def _seas_between(board: Board, origin: str, to: str) -> frozenset[str]:
    if origin == to or any(board[shore].terrain is not Terrain.COAST for shore in (origin, to)):
        return frozenset()
    return board.seas & board[origin].borders & board[to].borders


def _check_crossing(board: Board, position: Position, corps: Unit, to: str) -> Illegal | None:
    seas = _seas_between(board, corps.province, to)
    if any(unit.province in seas and not forces.is_plane(unit) for unit in position.units):
        return None
    overseas = to != corps.province and board[to].terrain is board[corps.province].terrain is Terrain.COAST
    return outcomes.NoCrossing(to) if overseas else outcomes.StackOutOfReach(corps, to)


def _check_support(board: Board, position: Position, unit: Unit, order: StackSupport) -> Illegal | None:
    aim, owners = order.aided, (unit.power, order.power)
    helped = [other for other in position.units if other.province == aim.origin and not forces.is_plane(other)]
    if not helped:
        return reasons.NoSuchUnit(aim.origin)
    if aim.target == unit.province:  # 13: only the entry of its own power's units.
        own_entry = aim.origin != unit.province and any(forces.has_share(p, other) for p in owners for other in helped)
        return None if own_entry else outcomes.OwnSpace()
    return None if unit.reaches(board, aim.target) else outcomes.StackOutOfReach(unit, aim.target)


def _check_convoy(board: Board, position: Position, unit: Unit, aim: Aided) -> Illegal | None:
    if force_type(unit) is not ForceType.TASK_FORCE or unit.province not in _seas_between(
        board, aim.origin, aim.target
    ):
        return outcomes.StackCannotConvoy()
    return None if aim.origin in forces.stacks(position.units) else reasons.NoSuchUnit(aim.origin)


def _check_flight(board: Board, order: Fly) -> Illegal | None:
    if order.to is None:
        return None
    distance = board.distances([order.space]).get(order.to)
    if distance is None:
        return outcomes.StackOutOfReach(order.units[0], order.to)
    if distance > RANGE:
        return outcomes.OutOfRange(order.to, distance)
    return outcomes.NotOverTarget(order.aided.target) if order.aided and order.aided.target != order.to else None


def _check_loading(board: Board, unit: Unit, order: Form | Disembark) -> Illegal | None:
    if (force_type(unit) is ForceType.LOADED) != isinstance(order, Disembark):
        return outcomes.WrongForceType(unit)
    if board[unit.province].terrain is Terrain.COAST or forces.is_shared(unit):  # 21
        return None
    return outcomes.NotACoast(unit.province)
