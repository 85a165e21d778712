"""Words for the still years, and the draw that they bring."""

from collections.abc import Sequence

from mailgm.parts.stalemate.rules import DrawnByStalemate, StalemateDraw, StillYear
from mailgm.reports.words import announce, briefing, counted, listed
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant


@announce.register
def _still_year(event: StillYear, variant: Variant) -> str:
    if event.to_go <= 0:
        return ""
    return f"No centre changed hands this year. After {counted(event.to_go, 'more such year')}, the game is drawn."


@announce.register
def _drawn(ending: DrawnByStalemate, variant: Variant) -> str:
    names = listed(variant.powers[power].name for power in ending.powers)
    return f"No centre has changed hands for {counted(ending.years, 'year')}, so {names} draw."


@briefing.register(StalemateDraw)
def _warning(rule: StalemateDraw, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    years = rule.stillness(position).years
    if not 0 < years < rule.years:
        return []
    return [f"No centre has changed hands for {counted(years, 'year')}. After {rule.years}, the game is drawn."]
