"""Words for piles, boarding and landing."""

from collections import Counter
from collections.abc import Iterator, Sequence

from mailgm.language.orders.write import print_unit
from mailgm.parts.shared_provinces.rules import crews
from mailgm.parts.shared_provinces.rules import orders as own
from mailgm.parts.shared_provinces.rules.parts import Boarding, Piles
from mailgm.reports.legal_moves import LegalMove, as_legal_move
from mailgm.reports.words import briefing, explain, sentence, the_unit
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic import muster
from mailgm.rules.classic.muster import Piece
from mailgm.rules.orders import Move, Order, Retreat, Support, UnitOrder
from mailgm.rules.play import check
from mailgm.rules.position import Position, UnitKind
from mailgm.rules.variant import Variant


@explain.register
def _stayed_aboard(reason: own.StayedAboard, variant: Variant) -> str:
    return "the army stays aboard, since neither it nor its fleet left the province"


@explain.register
def _no_room_ashore(reason: own.NoRoomAshore, variant: Variant) -> str:
    return "the army stays aboard, since another army is ashore there"


@explain.register
def _not_boarded(reason: own.NotBoarded, variant: Variant) -> str:
    return f"{the_unit(reason.fleet, variant, 'from')} isn't there to take it aboard"


@explain.register
def _no_army_to_board(reason: own.NoArmyToBoard, variant: Variant) -> str:
    return f"there is no army ashore in {variant.board.name(reason.province)}"


@explain.register
def _no_fleet_to_board(reason: own.NoFleetToBoard, variant: Variant) -> str:
    return f"the army's power has no empty fleet in {variant.board.name(reason.province)}"


@explain.register
def _cannot_meet(reason: own.CannotMeet, variant: Variant) -> str:
    return f"neither {the_unit(reason.army, variant)} nor {the_unit(reason.fleet, variant)} can move to the other"


@explain.register
def _no_army_to_land(reason: own.NoArmyToLand, variant: Variant) -> str:
    return f"no fleet in {variant.board.name(reason.province)} has an army aboard"


@explain.register
def _not_in_port(reason: own.NotInPort, variant: Variant) -> str:
    sea = variant.board.name(reason.sea)
    return f"an army leaves its fleet only when that begins the season in a coastal province, and {sea} is a sea"


@explain.register
def _no_support(reason: own.NoSupportFromAboard, variant: Variant) -> str:
    return "an army aboard a fleet gives no support"


@as_legal_move.register
def _boarding_as_legal_move(order: own.BoardInPort, variant: Variant) -> LegalMove:
    return LegalMove("boards", print_unit(order.fleet, variant), unit=order.unit)


@briefing.register(Piles)
def _pile_warnings(rule: Piles, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    """Point out the orders of a pile that get in each other's way, and say how a pile's orders are changed."""
    name = rule.variant.board.name
    legal = [order for order in orders if isinstance(order, UnitOrder) and check(rule.variant, position, order) is None]
    lines = []
    moves = [order for order in legal if isinstance(order, Move | Retreat | own.LandInPort)]
    ways = Counter((order.unit.province, order.to.province) for order in moves if order.to)
    for (origin, to), count in ways.items():
        if count > 1:
            lines.append(f"WARNING: {count} units go from {name(origin)} to {name(to)}, and get in each other's way.")
    supports = [order for order in legal if isinstance(order, Support)]
    helped = Counter((order.unit.province, order.supported.province, order.target) for order in supports)
    for (origin, _, _), count in helped.items():
        if count > 1:
            lines.append(f"WARNING: {count} units in {name(origin)} give the same support, and only one will count.")
    unordered = rule.variant.resolver.duty(position, power, orders).units
    begun = {order.unit for order in legal if order.alike > 1}
    for unit in dict.fromkeys(unit for unit in unordered if unit in begun):
        pile = f"{'armies' if unit.kind is UnitKind.ARMY else 'fleets'} in {name(unit.province)}"
        lines.append(f"Order all the {pile} in one letter: a later order for any of them replaces those on file.")
    return lines


@briefing.register(Boarding)
def _crew_notes(rule: Boarding, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    """Say what the orders mean for each army that boards, lands or is carried, since that hangs on its fleet's."""
    if position.phase.kind is not PhaseKind.MOVES:
        return []
    variant = rule.variant
    pieces = muster.call(position.units_of(power), orders).pieces
    legal = {piece: piece.order for piece in pieces if piece.order and check(variant, position, piece.order) is None}
    plan = crews.arrange(variant, position, pieces, legal)
    lines: list[str] = []
    for piece in pieces:
        lines += _notes_on(variant, plan, piece, legal.get(piece))
    lines += _blocked_moves(variant, plan, pieces)
    return [sentence(line) for line in dict.fromkeys(lines)]


def _notes_on(variant: Variant, plan: crews.Crews, piece: Piece, order: UnitOrder | None) -> Iterator[str]:
    name = variant.board.name
    here = name(piece.unit.province)
    carrier = plan.carriers.get(piece)
    sails_to = plan.destination(carrier) if carrier else None
    is_loaded = piece.unit.cargo or piece in (*plan.carriers.values(), *plan.meetings.values())
    if piece in plan.failures:
        yield f"WARNING: as the orders stand, the army in {here} fails: {explain(plan.failures[piece], variant)}"
    elif sails_to:
        yield f"The army in {here} sails with the fleet that goes to {name(sails_to)}"
    elif carrier and isinstance(order, own.LandInPort):
        yield f"WARNING: the army in {here} will stay aboard, unless it or its fleet is ordered to move"
    elif piece.carrier and not carrier and plan.destination(piece) is None and piece not in plan.meetings:
        yield f"The army in {here} is left ashore if its fleet gets away"
    elif order and order.unit.cargo and not is_loaded:
        yield f"WARNING: the fleet in {here} has no army aboard. To load it, add “A {here} boards”"


def _blocked_moves(variant: Variant, plan: crews.Crews, pieces: Sequence[Piece]) -> Iterator[str]:
    """Point out each move to a unit of the other kind that stays, which fails unless the army is ordered aboard."""
    boarders = [*plan.meetings, *plan.meetings.values()]
    staying = [piece for piece in pieces if piece not in plan.carriers and plan.destination(piece) is None]
    for piece in pieces:
        to = plan.destination(piece)
        for other in staying:
            is_in_the_way = to and other.unit.province == to.province and other.unit.kind is not piece.unit.kind
            if is_in_the_way and piece not in boarders and piece not in plan.failures:
                mover = f"the {piece.unit.kind} from {variant.board.name(piece.unit.province)}"
                place = variant.board.name(other.unit.province)
                yield f"WARNING: {mover} can't enter {place} beside your {other.unit.kind}, unless the army boards"
