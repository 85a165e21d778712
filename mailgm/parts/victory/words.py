"""Words for the ways to win."""

from collections.abc import Sequence

from mailgm.parts.victory.rules.centres import WonByCentres, WonBySide
from mailgm.parts.victory.rules.goals import PowerVictory, WonByGoal
from mailgm.parts.victory.rules.last_turn import DrawnAtLastTurn, LastTurn, Measure, WonAtLastTurn
from mailgm.parts.victory.rules.units import WonByUnits
from mailgm.reports.words import announce, briefing, counted, listed
from mailgm.rules.orders import Order
from mailgm.rules.position import Ending, Position
from mailgm.rules.variant import Variant

_NOUNS = {Measure.UNITS: "unit", Measure.CENTERS: "centre"}


@announce.register
def _won_by_centres(ending: WonByCentres, variant: Variant) -> str:
    return _wins_with(ending, counted(ending.centers, "centre"), variant)


@announce.register
def _won_by_side(ending: WonBySide, variant: Variant) -> str:
    return f"{variant.side_name(ending.side)} wins with {counted(ending.centers, 'centre')}."


@announce.register
def _won_by_units(ending: WonByUnits, variant: Variant) -> str:
    units = counted(ending.units, "unit")
    return _wins_with(ending, f"{units} on the board", variant)


@announce.register
def _won_by_goal(ending: WonByGoal, variant: Variant) -> str:
    return _wins_with(ending, _centres(ending.centers, ending.holding, variant), variant)


@announce.register
def _won_at_last_turn(ending: WonAtLastTurn, variant: Variant) -> str:
    score = counted(ending.count, _NOUNS[ending.measure])
    return f"That was the last turn. {_wins_with(ending, score, variant)}"


@announce.register
def _drawn_at_last_turn(ending: DrawnAtLastTurn, variant: Variant) -> str:
    names = listed(variant.side_name(variant.side_of(power)) for power in ending.powers)
    return f"That was the last turn. {names} draw, with {counted(ending.count, _NOUNS[ending.measure])} each."


@briefing.register(LastTurn)
def _last_year(rule: LastTurn, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    if position.phase.year != rule.phase.year:
        return []
    return [f"The game ends after {rule.variant.calendar.title(rule.phase)}, and the most {_NOUNS[rule.measure]}s win."]


@briefing.register(PowerVictory)
def _goal(rule: PowerVictory, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    goal = rule.goals.get(power)
    if goal is None:
        return []
    return [f"You win with {_centres(goal.centers, goal.holding, rule.variant)}."]


def _wins_with(ending: Ending, achievement: str, variant: Variant) -> str:
    assert ending.winner, "a victory has its winner"
    return f"{variant.side_name(variant.side_of(ending.winner))} wins with {achievement}."


def _centres(count: int, holding: Sequence[str], variant: Variant) -> str:
    """Describe a goal, as in "12 centres, including Paris"."""
    centres = counted(count, "centre")
    if not holding:
        return centres
    names = listed(variant.board.name(code) for code in holding)
    return f"{centres}, including {names}"
