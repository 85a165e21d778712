"""Words for where a power may build, and for the goal that it has to reach."""

from collections.abc import Sequence

from mailgm.parts.build_sites.rules import BuildSites, WrongSite
from mailgm.parts.victory.rules.goals import PowerVictory, WonByGoal
from mailgm.reports.words import announce, briefing, counted, explain, listed
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.position import Position, UnitKind
from mailgm.rules.variant import Variant

_PLURALS = {UnitKind.ARMY: "armies", UnitKind.FLEET: "fleets"}


@explain.register
def _wrong_site(reason: WrongSite, variant: Variant) -> str:
    return f"only {_PLURALS[reason.builds]} can be built in {variant.board.name(reason.province)}"


@briefing.register(BuildSites)
def _sites(rule: BuildSites, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    if position.phase.kind is not PhaseKind.ADJUSTMENTS or not (sites := rule.sites.get(power)):
        return []
    names = (rule.variant.board.name(code) + (f" ({_PLURALS[kind]})" if kind else "") for code, kind in sites.items())
    return [f"You build only in {listed(names)}."]


@announce.register
def _won(ending: WonByGoal, variant: Variant) -> str:
    return f"{variant.powers[ending.winner or ''].name} wins with {_centres(ending.centers, ending.holding, variant)}."


@briefing.register(PowerVictory)
def _goal(rule: PowerVictory, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    goal = rule.goals.get(power)
    return [f"You win with {_centres(goal.centers, goal.holding, rule.variant)}."] if goal else []


def _centres(count: int, holding: Sequence[str], variant: Variant) -> str:
    return counted(count, "centre") + (f", including {listed(map(variant.board.name, holding))}" if holding else "")
