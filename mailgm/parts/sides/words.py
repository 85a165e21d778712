"""Words for sides."""

from collections.abc import Sequence

from mailgm.parts.sides.rules import Closed, JoinedSide, Sides
from mailgm.reports.words import announce, briefing, bulletin, explain, listed
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant


@explain.register
def _closed(reason: Closed, variant: Variant) -> str:
    return f"{variant.powers[reason.power].name} is neutral and closed until {variant.calendar.year_name(reason.until)}"


@announce.register
def _joined(event: JoinedSide, variant: Variant) -> str:
    side = listed(variant.powers[power].name for power in event.side)
    year = variant.calendar.year_name(event.year)
    return f"The toss gives {variant.powers[event.power].name} to the player of {side}, who orders it from {year}."


@briefing.register(Sides)
def _still_closed(rule: Sides, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    if rule.neutral is None or not rule.is_closed(position.phase):
        return []
    return [f"{_closed(Closed(rule.neutral, rule.joins_in), rule.variant)}, when a toss gives it to one side."]


@bulletin.register(Sides)
def _totals(rule: Sides, played: Adjudication) -> list[str]:
    """Give each side's total when the centres have changed hands."""
    variant, position = rule.variant, played.position
    has_captured = variant.calendar.season(played.phase).captures and not position.dislodged
    is_idle_retreat = played.phase.kind is PhaseKind.RETREATS and not (played.results or played.events)
    if not has_captured or is_idle_retreat:
        return []
    totals = []
    for side in variant.sides(position):
        total = sum(len(position.centers_of(power)) for power in side)
        totals.append(f"{variant.side_name(side)} {total}")
    return [f"Centres by side: {', '.join(totals)}."]
