"""Words for army/fleets."""

from collections.abc import Sequence

from mailgm.parts.army_fleets.rules import clock
from mailgm.parts.army_fleets.rules import orders as own
from mailgm.parts.army_fleets.rules.part import ArmyFleets
from mailgm.reports.legal_moves import LegalMove, as_legal_move
from mailgm.reports.receipts import listed_as
from mailgm.reports.words import (
    announce,
    briefing,
    bulletin,
    counted,
    explain,
    explain_with_fixed_words,
    sentence,
    the_unit,
    units_from,
)
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Move, Order, Remove
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Reason
from mailgm.rules.variant import Variant

_FIXED_WORDS: dict[type[Reason], str] = {
    own.Boarded: "goes aboard",
    own.NeverBoarded: "the army didn't get aboard",
    own.LandingFailed: "the move is cancelled, since the army didn't land",
    own.AllHold: "the outcome would decide itself by way of an army/fleet, so the units concerned hold",
    own.CannotBoard: "only an army can board, and only its own power's fleet in a neighbouring sea",
    own.TwoBoarders: "a fleet carries one army, and more than one is ordered aboard",
    own.FleetSupports: "no army can board a fleet that is ordered to support",
    own.StaysAtSea: "a fleet with an army aboard can't enter land, so the army must disembark first",
    own.NoFerry: "a fleet with an army aboard can't convoy",
    own.MustRetreatToSea: "a fleet with an army aboard must retreat to a sea if it can",
}


explain_with_fixed_words(_FIXED_WORDS)


@explain.register
def _boarding_attacked(reason: own.BoardingAttacked, variant: Variant) -> str:
    attackers = units_from(reason.by, variant)
    return f"the fleet stays in its sea and is attacked by {attackers}, so the army can't board"


@explain.register
def _never_arrived(reason: own.NeverArrived, variant: Variant) -> str:
    return f"the fleet didn't reach {variant.board.name(reason.sea)}"


@explain.register
def _carrier_dislodged(reason: own.CarrierDislodged, variant: Variant) -> str:
    return f"the fleet is dislodged by {the_unit(reason.by, variant, 'from')}, with the army still aboard"


@explain.register
def _chased_off(reason: own.LandingChasedOff, variant: Variant) -> str:
    return f"the landing is cancelled, since {the_unit(reason.by, variant, 'from')} moves on that sea with support"


@explain.register
def _already_loaded(reason: own.AlreadyLoaded, variant: Variant) -> str:
    return f"{the_unit(reason.fleet, variant)} begins the turn with an army aboard"


@explain.register
def _no_passenger(reason: own.NoPassenger, variant: Variant) -> str:
    return f"{the_unit(reason.fleet, variant)} has no army aboard, and no order puts one there"


@explain.register
def _not_sailing_there(reason: own.NotSailingThere, variant: Variant) -> str:
    return f"the fleet has no order that takes it to {variant.board.name(reason.sea)}"


@announce.register
def _stayed_on_ferry(event: own.StayedOnFerry, variant: Variant) -> str:
    army = the_unit(event.army, variant, "from")
    return sentence(f"{army} couldn't land, and stays aboard the fleet in {variant.board.name(event.sea)}")


@announce.register
def _army_lost(event: own.ArmyLost, variant: Variant) -> str:
    why = "it has been too long at sea"
    if event.how is own.Loss.RETREAT_TO_LAND:
        why = "the fleet retreated to land"
    return f"The army aboard {the_unit(event.fleet, variant)} is lost, since {why}."


@bulletin.register(ArmyFleets)
def _armies_at_sea(rule: ArmyFleets, played: Adjudication) -> list[str]:
    if played.phase.kind is not PhaseKind.MOVES or not rule.limit:
        return []
    return [_time_left(rule, played.position, fleet) for fleet in clock.loaded_fleets(played.position)]


@briefing.register(ArmyFleets)
def _voyages(rule: ArmyFleets, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    """Say in which order each fleet sails and lands, how long each army has, and what a removal costs."""
    variant = rule.variant
    name = variant.board.name
    moves = {order.slot: order.to for order in orders if isinstance(order, Move)}
    lines = []
    for order in orders:
        if isinstance(order, Remove) and order.unit.cargo:
            sea = name(order.unit.province)
            lines.append(f"Removing the fleet in {sea} removes its army too. For the army alone, say: Remove A {sea}.")
        if not isinstance(order, own.GoAshore) or order.unit_slot not in moves:
            continue
        fleet, to = the_unit(order.unit, variant), moves[order.unit_slot]
        if not order.sails_first:
            lines.append(sentence(f"{fleet} first lands its army in {name(order.to)}, and then moves to {name(to)}"))
        elif to.province == order.sea:
            lines.append(sentence(f"{fleet} first sails to {name(to)}, and then lands its army in {name(order.to)}"))
    if rule.limit:
        lines += [_time_left(rule, position, fleet) for fleet in clock.loaded_fleets(position) if fleet.power == power]
    return lines


def _time_left(rule: ArmyFleets, position: Position, fleet: Unit) -> str:
    left = rule.limit - clock.moves_aboard(position, fleet)
    when = f"within {counted(left, 'move')}"
    if left <= 1:
        when = "in its next move"
    return f"The army aboard {the_unit(fleet, rule.variant)} is lost unless it lands {when}."


@listed_as.register
def _boarding_first(order: own.GoAboard, variant: Variant) -> str:
    return variant.board.name(order.fleet.province)


@listed_as.register
def _landing_in_its_turn(order: own.GoAshore, variant: Variant) -> str:
    """List a landing just before or just after its fleet's order. Every such order sorts between a space and a `~`."""
    sea = variant.board.name(order.unit.province)
    return f"{sea}~" if order.sails_first else f"{sea} "


@as_legal_move.register
def _boarding_as_move(order: own.GoAboard, variant: Variant) -> LegalMove:
    return LegalMove("boards the fleet in", variant.board.name(order.fleet.province), unit=order.unit)


@as_legal_move.register
def _landing_as_move(order: own.GoAshore, variant: Variant) -> LegalMove:
    name = variant.board.name
    action = "lands its army in" if order.unit.cargo else "lands an army that boards it in"
    if not order.sails_first:
        return LegalMove(action, name(order.to), unit=order.unit)
    in_short = ("lands an army after sailing to", name(order.sea))
    return LegalMove(f"sails to {name(order.sea)} and {action}", name(order.to), unit=order.unit, in_short=in_short)
