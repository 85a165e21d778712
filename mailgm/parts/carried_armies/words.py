"""Words for fleets that carry armies.

The regular resolver gives most of these reasons, but only in a variant that has this part.
"""

from collections.abc import Sequence

from mailgm.parts.carried_armies.rules import ArmyAboard, CarriedArmies
from mailgm.reports.words import briefing, explain, sentence, the_unit, units_from
from mailgm.rules import reasons
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Move, Order
from mailgm.rules.play import check
from mailgm.rules.position import Position, UnitKind
from mailgm.rules.variant import Variant


@explain.register
def _embarked(reason: reasons.Embarked, variant: Variant) -> str:
    return f"moves, and {the_unit(reason.army, variant, 'from')} goes aboard the fleet"


@explain.register
def _landing_cancelled(reason: reasons.LandingCancelled, variant: Variant) -> str:
    attackers = units_from(reason.by, variant)
    if reason.army_lost:
        return f"the fleet is attacked by {attackers} and dislodged, so the army is lost"
    return f"the landing is cancelled, since the fleet is attacked by {attackers}"


@explain.register
def _nothing_aboard(reason: reasons.NothingAboard, variant: Variant) -> str:
    return f"{the_unit(reason.unit, variant)} has no army aboard"


@explain.register
def _army_aboard(reason: ArmyAboard, variant: Variant) -> str:
    return "an army aboard a fleet can only disembark"


@explain.register
def _not_at_sea(reason: reasons.NotAtSea, variant: Variant) -> str:
    return f"an army disembarks only from a sea, and {variant.board.name(reason.fleet.province)} is a coast"


@briefing.register(CarriedArmies)
def _embarkations(rule: CarriedArmies, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    """Point out each move that would put an army aboard a fleet, since the order looks like any other move."""
    if position.phase.kind is not PhaseKind.MOVES:
        return []
    variant = rule.variant
    moves = {}
    for order in orders:
        if isinstance(order, Move) and check(variant, position, order) is None:
            moves[order.slot] = order

    lines = []
    for province, move in moves.items():
        arriving = position.occupant[province]
        waiting = position.occupant.get(move.to.province)
        if waiting is None or waiting.power != arriving.power or waiting.province in moves:
            continue
        if not rule.joined(arriving, waiting):
            continue
        if arriving.kind is UnitKind.ARMY:
            army, fleet = arriving, waiting
        else:
            army, fleet = waiting, arriving
        outcome = f"{the_unit(army, variant)} goes aboard {the_unit(fleet, variant)}"
        lines.append(sentence(f"the move to {variant.board.name(move.to)} embarks: if it works, {outcome}"))
    return lines
