"""Words for the limits on fleets."""

from mailgm.parts.fleet_limits.rules import ConvoysForbidden, FleetLimit
from mailgm.reports.words import counted, explain
from mailgm.rules.variant import Variant


@explain.register
def _fleet_limit(reason: FleetLimit, variant: Variant) -> str:
    name = variant.powers[reason.power].name
    if reason.allowed:
        return f"{name} may build only {counted(reason.allowed, 'fleet')} in the whole game"
    return f"{name} can't build fleets in this game"


@explain.register
def _no_convoys(reason: ConvoysForbidden, variant: Variant) -> str:
    return "there are no convoys in this game"
