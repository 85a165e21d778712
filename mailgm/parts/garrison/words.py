"""Words for a city's garrison and for neutral units."""

from collections.abc import Sequence

from mailgm.parts.garrison import rules
from mailgm.parts.garrison.rules import CityGarrison, DeclareWar, Downfall, Permit
from mailgm.parts.neutrals.rules import StandsFast
from mailgm.reports.words import announce, briefing, bulletin, explain, the_unit
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant

_DOWNFALLS = {
    Downfall.STORMED: "{power} has taken {city} by storm, and its garrison is destroyed.",
    Downfall.OVERSTAYED: "{power} has stayed in {city} without permission, and its garrison vanishes.",
    Downfall.WAR: "War is declared while {power} is a guest in {city}, and its garrison vanishes.",
}


@explain.register
def _repulsed(reason: reasons.RepulsedByGarrison, variant: Variant) -> str:
    city = variant.board.name(reason.garrison.province)
    by = f"{the_unit(reason.beside, variant)} and the garrison" if reason.beside else f"the garrison of {city}"
    return f"held off by {by}, {reason.strength} against {reason.against}"


@explain.register
def _barred(reason: reasons.BarredByGarrison, variant: Variant) -> str:
    return f"the garrison of {variant.board.name(reason.garrison.province)} lets no one in without permission"


@explain.register
def _not_the_steward(reason: rules.NotTheSteward, variant: Variant) -> str:
    steward, city = variant.powers[reason.garrison.power].name, variant.board.name(reason.garrison.province)
    return f"only {steward} gives permission to enter {city}"


@explain.register
def _no_garrison(reason: rules.NoGarrison, variant: Variant) -> str:
    return f"{variant.board.name(reason.province)} has no garrison any more, so no permission is needed"


@explain.register
def _not_foreign(reason: rules.NotForeign, variant: Variant) -> str:
    return "it must name another power"


@explain.register
def _stands_fast(reason: StandsFast, variant: Variant) -> str:
    return "a neutral unit neither moves nor supports"


@announce.register
def _lost(event: rules.GarrisonLost, variant: Variant) -> str:
    return _DOWNFALLS[event.how].format(power=variant.powers[event.to].name, city=variant.board.name(event.province))


@bulletin.register(CityGarrison)
def _still_manned(rule: CityGarrison, played: Adjudication) -> list[str]:
    if played.phase.kind is not PhaseKind.MOVES or not rule.gates(played.position).manned:
        return []
    return [f"The garrison of {rule.variant.board.name(rule.unit.province)} stands."]


@briefing.register(CityGarrison)
def _guest_at_risk(rule: CityGarrison, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    guest = rule.guest(position)
    if guest is None or not rule.gates(position).manned:
        return []
    name, city = rule.variant.powers[guest].name, rule.variant.board.name(rule.unit.province)
    if any(isinstance(o, DeclareWar) and {o.by, o.about} == {guest, rule.unit.power} for o in orders):
        return [f"Your declaration of war will end the garrison of {city}, where {name} is a guest."]
    if power != rule.unit.power or position.phase.kind is not PhaseKind.MOVES or Permit(power, guest) in orders:
        return []
    return [f"{name} is a guest in {city}. If it stays and you don't write PERMIT {name}, the garrison vanishes."]
