"""Orders in a season of moves that can't work, whatever else is ordered."""

from mailgm.rules import reasons
from mailgm.rules.board import Board, Place, Terrain
from mailgm.rules.classic import routes
from mailgm.rules.classic.landings import Disembark
from mailgm.rules.orders import Convoy, Hold, Move, Order, Support, UnitOrder
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal
from mailgm.rules.variant import Variant

_MOVE_SEASON = (Move, Support, Hold, Convoy, Disembark)


def check(variant: Variant, position: Position, order: Order) -> Illegal | None:
    if not isinstance(order, _MOVE_SEASON):
        return reasons.WrongPhase()
    if fault := check_ownership(position, order) or variant.objection(position, order):
        return fault
    unit = position.occupant[order.unit.province]
    if isinstance(order, Move):
        return _check_move(variant.board, position, unit, order)
    if isinstance(order, Support):
        return _check_support(variant, position, unit, order)
    if isinstance(order, Convoy):
        return _check_convoy(variant.board, position, unit, order)
    return _check_landing(variant.board, unit, order.to) if isinstance(order, Disembark) else None


def check_ownership(position: Position, order: UnitOrder) -> Illegal | None:
    unit = position.occupant.get(order.unit.province)
    if unit is None:
        return reasons.NoSuchUnit(order.unit.province)
    return None if unit.power == order.unit.power else reasons.NotYourUnit(unit)


def landfall(board: Board, unit: Unit, to: Place) -> Place:
    """Where the unit would stand: armies ignore coasts, and a fleet needn't name the only one that it can reach."""
    if to.coast:
        return to if unit.kind is UnitKind.FLEET else Place(to.province)
    if not board.provinces[to.province].coasts or unit.kind is not UnitKind.FLEET:
        return to
    open_to_it = [place for place in unit.moves(board) if place.province == to.province]
    return open_to_it[0] if len(open_to_it) == 1 else to


def check_step(board: Board, unit: Unit, to: Place) -> Illegal | None:
    """Why the unit can't get there by itself."""
    if not unit.reaches(board, to.province):
        return reasons.OutOfReach(unit, to)
    if not (to.coast or board.provinces[to.province].coasts):
        return None
    if unit.kind is not UnitKind.FLEET or landfall(board, unit, to) in unit.moves(board):
        return None
    return reasons.OutOfReach(unit, to) if to.coast else reasons.CoastNeeded(to.province)


def _manned_seas(board: Board, position: Position) -> frozenset[str]:
    occupant = position.occupant
    return frozenset([sea for sea in board.waters & occupant.keys() if occupant[sea].kind is UnitKind.FLEET])


def _check_move(board: Board, position: Position, unit: Unit, move: Move) -> Illegal | None:
    """An army that fleets could carry has a legal order, even if none does (DATC 6.D.8 and 6.D.32)."""
    fault = check_step(board, unit, move.to)
    if fault is None or unit.kind is UnitKind.FLEET:
        return fault
    if routes.linked(board, unit.province, move.to.province, _manned_seas(board, position)):
        return None
    if routes.linked(board, unit.province, move.to.province, board.waters):
        return reasons.NoConvoyPossible(move.to.province)
    return fault


def _check_support(variant: Variant, position: Position, unit: Unit, support: Support) -> Illegal | None:
    if support.supported.province == unit.province:
        return reasons.SupportsItself()
    there = support.supported.province
    if there not in position.occupant and (support.to or there not in variant.garrisons(position)):
        return reasons.NoSuchUnit(there)
    return None if unit.reaches(variant.board, support.target) else reasons.OutOfReach(unit, Place(support.target))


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
    if not routes.on_a_route(board, army.province, convoy.to, _manned_seas(board, position), fleet.province):
        return reasons.OffTheRoute()
    return None
