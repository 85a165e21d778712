"""Words for off-board centres and reinforcements."""

from collections.abc import Sequence

from mailgm.language.orders.write import print_unit
from mailgm.parts.off_board.rules.centres import OffBoardCentres
from mailgm.parts.off_board.rules.reinforcements import Arrived, Cancelled, Delayed, Reinforcements
from mailgm.reports.words import announce, briefing, counted, listed
from mailgm.rules.orders import Order
from mailgm.rules.position import Position, Unit
from mailgm.rules.variant import Variant


@briefing.register(OffBoardCentres)
def _off_board(rule: OffBoardCentres, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    now = rule.extra_supply(position, power)
    if not now:
        return []
    line = f"You have {counted(now, 'off-board centre')} this year"
    next_year = rule.in_year(power, position.phase.year + 1)
    if next_year != now:
        line += f", and will have {next_year or 'none'} next year"
    return [f"{line}."]


@briefing.register(Reinforcements)
def _coming(rule: Reinforcements, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    units = [print_unit(unit, rule.variant) for unit in rule.due(position) if unit.power == power]
    if not units:
        return []
    return [f"Reinforcements are due after this turn: {listed(units)}. Each needs its place to be empty."]


@announce.register
def _arrived(event: Arrived, variant: Variant) -> str:
    return f"{_reinforcement(event.unit, variant)} arrives."


@announce.register
def _delayed(event: Delayed, variant: Variant) -> str:
    return f"{_reinforcement(event.unit, variant)} waits, because its place isn't empty."


@announce.register
def _cancelled(event: Cancelled, variant: Variant) -> str:
    return f"{_reinforcement(event.unit, variant)} found no room in time, and won't come."


def _reinforcement(unit: Unit, variant: Variant) -> str:
    return f"The {variant.powers[unit.power].adjective} reinforcement {print_unit(unit, variant)}"
