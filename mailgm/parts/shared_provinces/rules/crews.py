"""What the orders to board and to land ask of each unit, before any fighting.

An army that boards in its own province is aboard from the start. One that tries to land is a unit of its own for the
season. Any army that ends the season beside the fleet that it has boarded, or tried to leave, is aboard.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from mailgm.parts.shared_provinces.rules.orders import BoardInPort, LandInPort, NoRoomAshore, NotBoarded
from mailgm.rules.board import Place
from mailgm.rules.classic.muster import Piece
from mailgm.rules.orders import Hold, Move, UnitOrder
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.reasons import Failure
from mailgm.rules.variant import Variant


@dataclass
class Crews:
    """Says which armies are aboard, which are ashore, and what regular order each unit plays."""

    orders: dict[Piece, UnitOrder]
    """The regular orders. A piece that has none holds."""
    carriers: dict[Piece, Piece] = field(default_factory=dict)
    """The fleet of each army that is aboard throughout the season."""
    meetings: dict[Piece, Piece] = field(default_factory=dict)
    """The fleet that each army boards if one of the two reaches the other."""
    failures: dict[Piece, Failure] = field(default_factory=dict)
    """Why an army's order can't work with those of the other units."""

    def unit_of(self, piece: Piece) -> Unit:
        """Give a piece's unit as it fights, with the army that it carries throughout."""
        for army, fleet in self.carriers.items():
            if fleet is piece:
                return replace(piece.unit, cargo=army.unit)
        return replace(piece.unit, cargo=None)

    def destination(self, piece: Piece) -> Place | None:
        """Say where a piece is ordered to move, if anywhere."""
        order = self.orders.get(piece)
        return order.to if isinstance(order, Move) else None


def arrange(variant: Variant, position: Position, pieces: Sequence[Piece], legal: dict[Piece, UnitOrder]) -> Crews:
    """Turn the legal orders to board and to land into regular ones."""
    crews = Crews({piece: order for piece, order in legal.items() if not isinstance(order, BoardInPort | LandInPort)})
    boardings = [(piece, order) for piece, order in legal.items() if isinstance(order, BoardInPort)]
    boardings.sort(key=lambda boarding: boarding[0].line)
    for army, order in boardings:
        _board(variant, crews, army, order, pieces)
    for army in pieces:
        if army.carrier:
            _land(variant, position, crews, army, army.carrier, legal.get(army), pieces)
    return crews


def _board(variant: Variant, crews: Crews, army: Piece, order: BoardInPort, pieces: Sequence[Piece]) -> None:
    here, there = army.unit.province, order.fleet.province
    taken = [*crews.carriers.values(), *crews.meetings.values()]
    fleets = [piece for piece in pieces if _is_empty_fleet(piece.unit, order) and piece not in taken]
    if here == there:
        if fleets and army.carrier is None:
            crews.carriers[army] = min(fleets, key=lambda fleet: _rank_in_port(crews, army, fleet))
        else:
            crews.failures[army] = NotBoarded(order.fleet)
        return

    for fleet in fleets:
        to = crews.destination(fleet)
        if to and to.province == here:
            crews.meetings[army] = fleet
            return
    waiting = [fleet for fleet in fleets if crews.destination(fleet) is None]
    can_walk = army.unit.reaches(variant.board, there)
    if can_walk:
        crews.orders[army] = Move(army.unit, Place(there))
    if can_walk and waiting:
        crews.meetings[army] = waiting[0]
    else:
        crews.failures[army] = NotBoarded(order.fleet)


def _is_empty_fleet(unit: Unit, order: BoardInPort) -> bool:
    is_there = unit.power == order.power and unit.province == order.fleet.province
    return is_there and unit.kind is UnitKind.FLEET and unit.cargo is None


def _rank_in_port(crews: Crews, army: Piece, fleet: Piece) -> tuple[int, ...]:
    """Rank the fleets beside an army. Unless the orders say which it boards, it is the next that is ordered to sail."""
    to = crews.destination(fleet)
    is_written_loaded = fleet.order is not None and fleet.order.unit.cargo is not None
    return not is_written_loaded, to is None, fleet.line < army.line, fleet.line


def _land(
    variant: Variant,
    position: Position,
    crews: Crews,
    army: Piece,
    fleet: Piece,
    order: UnitOrder | None,
    pieces: Sequence[Piece],
) -> None:
    """Decide whether an army that begins aboard is a unit of its own for the season."""
    if isinstance(order, LandInPort) and order.to:
        crews.orders[army] = Move(army.unit, order.to)
    sails = crews.destination(fleet) is not None
    is_left_behind = sails and isinstance(order, Hold | LandInPort)
    parts = is_left_behind or army in crews.meetings or crews.destination(army) is not None
    if army.unit.province in variant.board.seas:
        parts = False
    if parts and sails and not variant.may_pile(position, army.unit) and _has_army_ashore(crews, army, pieces):
        parts = False
        crews.meetings.pop(army, None)
        crews.failures[army] = NoRoomAshore()
    if not parts:
        crews.carriers[army] = fleet
        crews.orders.pop(army, None)


def _has_army_ashore(crews: Crews, army: Piece, pieces: Sequence[Piece]) -> bool:
    """Say whether another army in the province is ashore, or has been let off its fleet before this one."""
    for other in pieces[: pieces.index(army)]:
        is_army_there = other.unit.kind is UnitKind.ARMY and other.unit.province == army.unit.province
        if is_army_there and other not in crews.carriers:
            return True
    return False
