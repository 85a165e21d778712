"""Orders in a season of moves that can't work, whatever else is ordered."""

from mailgm.rules import reasons
from mailgm.rules.board import Board, Place, Terrain
from mailgm.rules.classic import muster, routes
from mailgm.rules.classic.landings import Disembark
from mailgm.rules.orders import Convoy, Hold, Move, Order, Support, UnitOrder
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal
from mailgm.rules.variant import Variant

_ORDERS_OF_A_MOVE_SEASON = (Move, Support, Hold, Convoy, Disembark)


def check(variant: Variant, position: Position, order: Order) -> Illegal | None:
    """Say why an order in a season of moves can't work."""
    if not isinstance(order, _ORDERS_OF_A_MOVE_SEASON):
        return reasons.WrongPhase()
    fault = check_ownership(position, order) or variant.objection(position, order)
    if fault:
        return fault
    unit = muster.unit_ordered(variant, position, order.unit)
    if isinstance(order, Move):
        return _check_move(variant.board, position, unit, order)
    if isinstance(order, Support):
        return _check_support(variant, position, unit, order)
    if isinstance(order, Convoy):
        return _check_convoy(variant.board, position, unit, order)
    if isinstance(order, Disembark):
        return _check_landing(variant.board, unit, order.to)
    return None


def check_ownership(position: Position, order: UnitOrder) -> Illegal | None:
    """Say why the order's power has no such unit to order."""
    unit = position.occupant.get(order.unit.province)
    if unit is None:
        return reasons.NoSuchUnit(order.unit.province)
    if unit.power != order.unit.power:
        return reasons.NotYourUnit(unit)
    return None


def landfall(board: Board, unit: Unit, to: Place) -> Place:
    """Work out where a unit that is sent to this place would stand.

    Armies ignore coasts, and a fleet needn't name the only one that it can reach.
    """
    if to.coast:
        if unit.kind is UnitKind.FLEET:
            return to
        return Place(to.province)
    if not board.provinces[to.province].coasts or unit.kind is not UnitKind.FLEET:
        return to
    reachable_coasts = [place for place in unit.moves(board) if place.province == to.province]
    if len(reachable_coasts) == 1:
        return reachable_coasts[0]
    return to


def check_step(board: Board, unit: Unit, to: Place) -> Illegal | None:
    """Say why the unit can't get there by itself."""
    if not unit.reaches(board, to.province):
        return reasons.OutOfReach(unit, to)
    if not (to.coast or board.provinces[to.province].coasts):
        return None
    if unit.kind is not UnitKind.FLEET or landfall(board, unit, to) in unit.moves(board):
        return None
    if to.coast:
        return reasons.OutOfReach(unit, to)
    return reasons.CoastNeeded(to.province)


def _seas_with_fleets(board: Board, position: Position) -> frozenset[str]:
    occupant = position.occupant
    occupied = board.waters & occupant.keys()
    return frozenset(sea for sea in occupied if occupant[sea].kind is UnitKind.FLEET)


def _check_move(board: Board, position: Position, unit: Unit, move: Move) -> Illegal | None:
    """Check a move. An army that fleets could carry has a legal order, even if none does (DATC 6.D.8 and 6.D.32)."""
    fault = check_step(board, unit, move.to)
    if fault is None or unit.kind is UnitKind.FLEET:
        return fault
    if routes.linked(board, unit.province, move.to.province, _seas_with_fleets(board, position)):
        return None
    if routes.linked(board, unit.province, move.to.province, board.waters):
        return reasons.NoConvoyPossible(move.to.province)
    return fault


def _check_support(variant: Variant, position: Position, unit: Unit, support: Support) -> Illegal | None:
    supported = support.supported.province
    if supported == unit.province:
        return reasons.SupportsItself()
    if supported not in position.occupant:
        helps_garrison = support.to is None and supported in variant.garrisons(position)
        if not helps_garrison:
            return reasons.NoSuchUnit(supported)
    if not unit.reaches(variant.board, support.target):
        return reasons.OutOfReach(unit, Place(support.target))
    return None


def _check_landing(board: Board, fleet: Unit, to: str) -> Illegal | None:
    if fleet.cargo is None:
        return reasons.NothingAboard(fleet)
    if fleet.province not in board.seas:
        return reasons.NotAtSea(fleet)
    if board[to].terrain is Terrain.COAST and fleet.reaches(board, to):
        return None
    return reasons.OutOfReach(fleet.cargo, Place(to))


def _check_convoy(board: Board, position: Position, fleet: Unit, convoy: Convoy) -> Illegal | None:
    army = position.occupant.get(convoy.army.province)
    if army is None:
        return reasons.NoSuchUnit(convoy.army.province)
    if fleet.province not in board.waters or army.kind is not UnitKind.ARMY:
        return reasons.CannotConvoy()
    if not routes.on_a_route(board, army.province, convoy.to, _seas_with_fleets(board, position), fleet.province):
        return reasons.OffTheRoute()
    return None
