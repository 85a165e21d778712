"""Words for fleets that carry armies, for conversion, and for the limits on fleets."""

from collections.abc import Iterator, Sequence

from mailgm.parts.carried_armies.rules import ArmyAboard, CarriedArmies
from mailgm.parts.conversion import rules
from mailgm.parts.fleet_limits import rules as fleets
from mailgm.reports.words import briefing, counted, explain, listed, sentence, the_unit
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
    attackers = listed(the_unit(unit, variant, "from") for unit in reason.by)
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


@explain.register
def _fleet_limit(reason: fleets.FleetLimit, variant: Variant) -> str:
    name = variant.powers[reason.power].name
    if reason.allowed:
        return f"{name} may build only {counted(reason.allowed, 'fleet')} in the whole game"
    return f"{name} can't build fleets in this game"


@explain.register
def _no_convoys(reason: fleets.ConvoysForbidden, variant: Variant) -> str:
    return "there are no convoys in this game"


@explain.register
def _converted(reason: rules.Converted, variant: Variant) -> str:
    kind = "a fleet" if reason.into.kind is UnitKind.FLEET else "an army"
    return f"becomes {kind}, {variant.symbol(reason.into)}"


@explain.register
def _conversion_attacked(reason: rules.ConversionAttacked, variant: Variant) -> str:
    return f"can't convert under attack by {listed(the_unit(unit, variant, 'from') for unit in reason.by)}"


@explain.register
def _not_on_a_coast(reason: rules.NotOnACoast, variant: Variant) -> str:
    return f"a unit converts only on a coast, and {variant.board.name(reason.unit.province)} is not one"


@explain.register
def _laden(reason: rules.Laden, variant: Variant) -> str:
    return "a fleet can't convert with an army aboard"


@briefing.register(CarriedArmies)
def _embarkations(rule: CarriedArmies, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    return list(_meetings(rule, position, orders)) if position.phase.kind is PhaseKind.MOVES else []


def _meetings(rule: CarriedArmies, position: Position, orders: Sequence[Order]) -> Iterator[str]:
    variant = rule.variant
    moves = {o.slot: o for o in orders if isinstance(o, Move) and check(variant, position, o) is None}
    for province, move in moves.items():
        unit, waiting = position.occupant[province], position.occupant.get(move.to.province)
        if waiting and waiting.power == unit.power and waiting.province not in moves and rule.joined(unit, waiting):
            army, fleet = (unit, waiting) if unit.kind is UnitKind.ARMY else (waiting, unit)
            meeting = f"{the_unit(army, variant)} goes aboard {the_unit(fleet, variant)}"
            yield sentence(f"the move to {variant.board.name(move.to)} embarks: if it works, {meeting}")
