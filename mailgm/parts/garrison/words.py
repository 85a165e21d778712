"""Words for a city's garrison.

The regular resolver gives the first two of these reasons, but only in a variant that has a garrison.
"""

from collections.abc import Sequence

from mailgm.parts.garrison import rules
from mailgm.parts.garrison.rules import CityGarrison, DeclareWar, LossCause, Permit
from mailgm.reports.words import announce, briefing, bulletin, explain, the_unit
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant

_LOSSES = {
    LossCause.STORMED: "{power} has taken {city} by storm, and its garrison is destroyed.",
    LossCause.OVERSTAYED: "{power} has stayed in {city} without permission, and its garrison vanishes.",
    LossCause.WAR: "War is declared while {power} is a guest in {city}, and its garrison vanishes.",
}


@explain.register
def _repulsed(reason: reasons.RepulsedByGarrison, variant: Variant) -> str:
    city = variant.board.name(reason.garrison.province)
    defenders = f"the garrison of {city}"
    if reason.beside:
        defenders = f"{the_unit(reason.beside, variant)} and the garrison"
    return f"held off by {defenders}, {reason.strength} against {reason.against}"


@explain.register
def _barred(reason: reasons.BarredByGarrison, variant: Variant) -> str:
    return f"the garrison of {variant.board.name(reason.garrison.province)} lets no one in without permission"


@explain.register
def _not_your_garrison(reason: rules.NotYourGarrison, variant: Variant) -> str:
    owner = variant.powers[reason.garrison.power].name
    city = variant.board.name(reason.garrison.province)
    return f"only {owner} gives permission to enter {city}"


@explain.register
def _no_garrison(reason: rules.NoGarrison, variant: Variant) -> str:
    return f"{variant.board.name(reason.province)} has no garrison any more, so no permission is needed"


@explain.register
def _not_foreign(reason: rules.NotForeign, variant: Variant) -> str:
    return "it must name another power"


@announce.register
def _lost(event: rules.GarrisonLost, variant: Variant) -> str:
    power = variant.powers[event.to].name
    city = variant.board.name(event.province)
    return _LOSSES[event.how].format(power=power, city=city)


@bulletin.register(CityGarrison)
def _still_manned(rule: CityGarrison, played: Adjudication) -> list[str]:
    if played.phase.kind is not PhaseKind.MOVES or not rule.state(played.position).manned:
        return []
    return [f"The garrison of {rule.variant.board.name(rule.unit.province)} stands."]


@briefing.register(CityGarrison)
def _guest_at_risk(rule: CityGarrison, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    """Warn a power whose orders, as they stand, would end the garrison while a guest is in the city."""
    guest = rule.foreign_occupier(position)
    if guest is None or not rule.state(position).manned:
        return []
    owner = rule.unit.power
    name = rule.variant.powers[guest].name
    city = rule.variant.board.name(rule.unit.province)
    for order in orders:
        if isinstance(order, DeclareWar) and {order.by, order.about} == {guest, owner}:
            return [f"Your declaration of war will end the garrison of {city}, where {name} is a guest."]
    if power != owner or position.phase.kind is not PhaseKind.MOVES or Permit(owner, guest) in orders:
        return []
    return [f"{name} is a guest in {city}. If it stays and you don't write PERMIT {name}, the garrison vanishes."]
