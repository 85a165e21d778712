"""The orders of army/fleets that can't work: by themselves, or beside their power's other orders."""

from collections import Counter
from collections.abc import Sequence

from mailgm.parts.army_fleets.rules import orders as own
from mailgm.parts.army_fleets.rules.orders import GoAboard, GoAshore, PassengerOrder, SupportLanding
from mailgm.rules import reasons
from mailgm.rules.board import Board, Place, Terrain
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic.legality import check_ownership
from mailgm.rules.orders import Convoy, Move, Order, Support, UnitOrder
from mailgm.rules.position import NOBODY, Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal
from mailgm.rules.variant import Variant


def check(variant: Variant, position: Position, order: UnitOrder) -> Illegal | None:
    """Say why one of the part's own orders can't work, whatever else is ordered."""
    if position.phase.kind is not PhaseKind.MOVES:
        return reasons.WrongPhase()
    fault = check_ownership(position, order) or variant.objection(position, order)
    if fault:
        return fault
    board = variant.board
    unit = position.occupant[order.unit.province]
    if isinstance(order, GoAboard):
        return _check_boarding(board, position, unit, order.fleet.province)
    if isinstance(order, SupportLanding):
        if unit.reaches(board, order.target):
            return None
        return reasons.OutOfReach(unit, Place(order.target))
    if unit.province not in board.seas:
        return reasons.NothingAboard(unit)
    if isinstance(order, GoAshore):
        return _check_landing(board, unit, order)
    return None


def _check_boarding(board: Board, position: Position, army: Unit, sea: str) -> Illegal | None:
    fleet = position.occupant.get(sea)
    if fleet is None:
        return reasons.NoSuchUnit(sea)
    is_offshore = sea in board.seas and sea in board[army.province].borders
    may_be_its_own = fleet.power in (army.power, NOBODY)  # For a later phase, no one knows whose fleet will be there.
    if army.kind is not UnitKind.ARMY or not may_be_its_own or not is_offshore:
        return own.CannotBoard()
    if fleet.cargo:
        return own.AlreadyLoaded(fleet)
    return None


def _check_landing(board: Board, fleet: Unit, landing: GoAshore) -> Illegal | None:
    if landing.sails_first and not fleet.reaches(board, landing.sea):
        return reasons.OutOfReach(fleet, Place(landing.sea))
    if landing.sea not in board.seas:
        return own.StaysAtSea()
    if landing.to not in shores_of(board, landing.sea):
        return reasons.OutOfReach(Unit(fleet.power, UnitKind.ARMY, landing.sea), Place(landing.to))
    return None


def shores_of(board: Board, sea: str) -> list[str]:
    """List the coasts on which an army can land from this sea."""
    return sorted(code for code in board[sea].borders if board[code].terrain is Terrain.COAST)


def conflicts(board: Board, position: Position, orders: Sequence[Order]) -> dict[Order, Illegal]:
    """Find the orders that can't work beside the others. Each step goes by what the ones before it have left."""
    if position.phase.kind is not PhaseKind.MOVES:
        return {}
    by_slot = {order.slot: order for order in orders}
    boardings = [order for order in orders if isinstance(order, GoAboard)]
    found = _spoilt_boardings(boardings, by_slot)
    boarded = {order.fleet.province for order in boardings if order not in found}
    loaded = boarded | {unit.province for unit in position.units if unit.cargo}

    lands_first = set()
    for order in orders:
        if not isinstance(order, PassengerOrder):
            continue
        sea = order.unit.province
        if sea not in loaded:
            found[order] = own.NoPassenger(order.unit)
        elif isinstance(order, GoAshore) and not order.sails_first:
            lands_first.add(sea)
        elif isinstance(order, GoAshore) and not _goes_to(by_slot.get(sea), order.sea):
            found[order] = own.NotSailingThere(order.sea)

    for order in orders:
        if isinstance(order, Convoy) and order.slot in boarded:
            found[order] = own.NoFerry()
        enters_land = isinstance(order, Move) and order.to.province not in board.seas
        if enters_land and order.slot in loaded and order.slot not in lands_first:
            found[order] = own.StaysAtSea()
    return found


def _spoilt_boardings(boardings: list[GoAboard], by_slot: dict[str, Order]) -> dict[Order, Illegal]:
    boarders = Counter(order.fleet.province for order in boardings)
    found: dict[Order, Illegal] = {}
    for boarding in boardings:
        sea = boarding.fleet.province
        if boarders[sea] > 1:
            found[boarding] = own.TwoBoarders()
        elif isinstance(by_slot.get(sea), Support):  # 8A b.
            found[boarding] = own.FleetSupports()
    return found


def _goes_to(order: Order | None, sea: str) -> bool:
    return isinstance(order, Move) and order.to.province == sea
