"""Militarism's orders as MOVES lists them. An order that may be given to any number of a force is listed once."""

from mailgm.language.orders.write import print_order, print_units
from mailgm.parts.militarism.rules import orders
from mailgm.reports import legal_moves
from mailgm.reports.legal_moves import LegalMove
from mailgm.rules.variant import Variant


@legal_moves.as_legal_move.register(orders.StackOrder)
@legal_moves.as_legal_move.register(orders.StackBuild)
@legal_moves.as_legal_move.register(orders.StackRemove)
def _as_legal_move(order: orders.StackOrder, variant: Variant) -> LegalMove:
    name = variant.board.name
    unit = order.units[0]
    force = print_units(order.units, variant)[0]
    match order:
        case orders.StackBuild():
            return LegalMove("Build", force.split()[0], f"in {name(unit.place)}", province=unit.province)
        case orders.StackRemove():
            return LegalMove("Remove", force.split()[0], f"in {name(unit.place)}", province=unit.province)
        case orders.StackHold():
            return LegalMove("holds", unit=unit)
        case orders.StackMove():
            return LegalMove("moves to", name(order.to), unit=unit)
        case orders.Exchange():
            return LegalMove("exchanges (X) with", name(order.to), unit=unit)
        case orders.Fly() if order.to:
            return LegalMove("flies to", name(order.to), unit=unit)
        case orders.StackSupport():
            return legal_moves.support(unit, _helped(order, variant), name(order.into) if order.into else None)
        case orders.StackConvoy() if order.into:
            return legal_moves.convoy(unit, _helped(order, variant), name(order.into))
        case orders.StackRetreat():
            return LegalMove("retreats to", name(order.to), unit=unit)
        case orders.StackDisband():
            return LegalMove("disbands", unit=unit)
        case orders.StackDisembark():
            return LegalMove("disembarks", unit=unit)
    return LegalMove(print_order(order, variant), unit=unit)


def _helped(order: orders.AidOrder, variant: Variant) -> str:
    force = print_units(order.helped, variant)[0]
    owner = order.helped[0].power
    if owner == order.power:
        return force
    return f"{variant.powers[owner].adjective} {force}"
