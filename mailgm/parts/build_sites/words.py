"""Words for where a power may build."""

from collections.abc import Sequence

from mailgm.parts.build_sites.rules import BuildSites, WrongCoast, WrongSite
from mailgm.reports.words import briefing, explain, listed
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.position import Position, UnitKind
from mailgm.rules.variant import Variant

_PLURALS = {UnitKind.ARMY: "armies", UnitKind.FLEET: "fleets"}


@explain.register
def _wrong_site(reason: WrongSite, variant: Variant) -> str:
    return f"only {_PLURALS[reason.builds]} can be built in {variant.board.name(reason.province)}"


@explain.register
def _wrong_coast(reason: WrongCoast, variant: Variant) -> str:
    return f"fleets are built there only in {variant.board.name(reason.place)}"


@briefing.register(BuildSites)
def _sites(rule: BuildSites, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    sites = rule.sites.get(power)
    if not sites or position.phase.kind is not PhaseKind.ADJUSTMENTS:
        return []
    names = []
    for code, only_kind in sites.items():
        name = rule.variant.board.name(code)
        if only_kind:
            name += f" ({_PLURALS[only_kind]})"
        names.append(name)
    return [f"You build only in {listed(names)}."]
