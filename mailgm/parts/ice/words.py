"""Words for ice."""

from collections.abc import Sequence

from mailgm.parts.ice.rules import Frozen, Ice, ShelteredByIce
from mailgm.reports.words import briefing, bulletin, explain, listed
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant


@explain.register
def _frozen(reason: Frozen, variant: Variant) -> str:
    return f"{variant.board.name(reason.province)} is frozen"


@explain.register
def _sheltered(reason: ShelteredByIce, variant: Variant) -> str:
    return f"{variant.board.name(reason.province)} is frozen, so an army can enter it only if it is empty"


@briefing.register(Ice)
def _warning(rule: Ice, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    """Warn a power that has a unit in or beside the ice, while it lasts and in the move before it comes."""
    board, calendar = rule.variant.board, rule.variant.calendar
    nearby = set(rule.provinces).union(*(board[code].borders for code in rule.provinces))
    if not any(unit.province in nearby for unit in position.units_of(power)):
        return []
    moves = calendar.next_moves(position.phase)
    if not rule.is_frozen(moves):
        moves = calendar.next_moves(calendar.after(moves))
    return _forecast(rule, moves)


@bulletin.register(Ice)
def _news(rule: Ice, played: Adjudication) -> list[str]:
    if played.phase.kind is not PhaseKind.MOVES:
        return []
    calendar = rule.variant.calendar
    moves = calendar.next_moves(played.position.phase)
    if rule.is_frozen(played.phase) and not rule.is_frozen(moves):
        return [f"The ice has melted by {calendar.title(moves)}."]
    return _forecast(rule, moves)


def _forecast(rule: Ice, phase: Phase) -> list[str]:
    if not rule.is_frozen(phase):
        return []
    names = listed(rule.variant.board.name(code) for code in rule.provinces)
    return [f"Frozen in {rule.variant.calendar.title(phase)}: {names}."]
