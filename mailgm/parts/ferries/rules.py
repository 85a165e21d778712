"""Davis's Fast Ferry: a convoy uses one fleet."""

from mailgm.rules.board import Terrain
from mailgm.rules.classic import routes
from mailgm.rules.orders import Convoy, Move, Order
from mailgm.rules.part import Part
from mailgm.rules.position import Position, UnitKind
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record


@record("one-sea-only")
class OneSeaOnly(Illegal):
    """The crossing would take a chain of fleets."""


class OneSeaFerries(Part):
    """Forbids a convoy by any fleet that doesn't touch both shores."""

    name = "one-sea-ferries"

    def objection(self, position: Position, order: Order) -> Illegal | None:
        """Forbid a link in a longer chain, and an army's move that only such a chain could make."""
        board = self.variant.board
        if isinstance(order, Convoy) and order.slot in board.waters:
            # A convoy from the fleet's own sea is how others ask whether it may convoy at all.
            shores = {order.army.province, order.to} - {order.slot}
            return None if shores <= board[order.slot].borders else OneSeaOnly()
        if not isinstance(order, Move) or order.unit.kind is not UnitKind.ARMY:
            return None
        origin, to = order.slot, order.to.province
        if order.unit.reaches(board, to) or board[to].terrain is not Terrain.COAST:
            return None
        manned = {unit.province for unit in position.units if unit.kind is UnitKind.FLEET} & board.waters
        has_ferry = bool(board[origin].borders & board[to].borders & manned)
        if not has_ferry and routes.linked(board, origin, to, manned):
            return OneSeaOnly()
        return None
