"""Words for capitals and naval bases."""

from collections.abc import Sequence

from mailgm.parts.moving_capital.rules import CapitalMoved, HasCapital, MovingCapital, OutsideBase, OutsideCapital
from mailgm.reports.words import announce, briefing, explain, listed
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Build, Order
from mailgm.rules.position import Position, UnitKind
from mailgm.rules.variant import Variant


@explain.register
def _has_capital(reason: HasCapital, variant: Variant) -> str:
    return f"the capital moves only when it is lost, and it is still {variant.board.name(reason.province)}"


@explain.register
def _outside_capital(reason: OutsideCapital, variant: Variant) -> str:
    if reason.capital is None:
        return "armies are built only in the capital"
    return f"armies are built only in the capital, {variant.board.name(reason.capital)}"


@explain.register
def _outside_base(reason: OutsideBase, variant: Variant) -> str:
    rule = variant.part(MovingCapital)
    assert rule, "only that part gives this reason"
    bases = [variant.board.name(place) for place in rule.fleet_sites(reason.power)]
    if not bases:
        return f"{variant.powers[reason.power].name} has no naval base"
    return f"fleets are built only in a naval base: {listed(bases, 'or')}"


@announce.register
def _capital_moved(event: CapitalMoved, variant: Variant) -> str:
    power = variant.powers[event.power]
    if event.province is None:
        return f"{power.name} has lost its capital, and may name another."
    return f"The {power.adjective} capital is now {variant.board.name(event.province)}."


@briefing.register(MovingCapital)
def _sites(rule: MovingCapital, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    """Ask for a new capital while one is needed, and in Winter say where each kind of unit is built."""
    name = rule.variant.board.name
    is_winter = position.phase.kind is PhaseKind.ADJUSTMENTS
    after = rule.foresee(position, power, orders)
    builds = [order.unit for order in orders if isinstance(order, Build)]
    for unit in builds:
        after = rule.built(after, unit)
    capital = rule.capital(after, power)
    choices = [name(home) for home in rule.choices(after, power)]

    lines = []
    if choices:
        lines.append(f"You have no capital. Name {listed(choices, 'or')}, as in “Capital {choices[0]}”.")
    elif capital and capital != rule.capital(position, power):
        lines.append(f"These orders make {name(capital)} your capital.")
        for unit in builds:
            if unit.kind is UnitKind.ARMY and unit.province != capital:
                lines.append(f"WARNING: so no army can be built in {name(unit.province)}.")
    if is_winter and power in rule.sites and rule.variant.resolver.duty(position, power).builds:
        bases = [name(place) for place in rule.fleet_sites(power) if position.centers.get(place.province) == power]
        armies = f"armies in {name(capital)}" if capital else "armies in your new capital"
        fleets = f"fleets in {listed(bases, 'or')}" if bases else "no fleets without a naval base"
        lines.append(f"You build {armies}, and {fleets}.")
    return lines
