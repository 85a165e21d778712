"""What a turn did to one player's powers, in few enough lines for a phone's first screen."""

from collections import Counter
from collections.abc import Sequence

from mailgm.language.orders.write import print_order, print_units
from mailgm.reports.words import counted, listed
from mailgm.rules.adjudication import Adjudication, CentreTaken, Eliminated
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.variant import Variant

_MOST_ORDERS_NAMED = 3


def what_happened(variant: Variant, side: Sequence[str], run: Sequence[Adjudication]) -> list[str]:
    """Sum up the phases of a run for the player of these powers. The full report has the reasons."""
    lines = []
    for played in run:
        lines += _orders(variant, side, played)
        lines += _dislodged(variant, side, played)
        lines += _centres(variant, side, played)
    return lines


def _orders(variant: Variant, side: Sequence[str], played: Adjudication) -> list[str]:
    own = [result for result in played.results if result.order.power in side]
    failed = [print_order(result.order, variant) for result in own if result.given and not result.ok]
    if played.phase.kind is not PhaseKind.MOVES:
        done = [print_order(result.order, variant) for result in own if result.ok]
        lines = [f"{_some_of(done)}."] if done else []
        if failed:
            lines.append(f"Failed: {_some_of(failed)}.")
        return lines
    given = sum(result.given for result in own)
    if failed and given == 1:
        return [f"Your one order failed: {failed[0]}."]
    if failed:
        return [f"{len(failed)} of your {counted(given, 'order')} failed: {_some_of(failed)}."]
    if given == 2:
        return ["Both of your orders succeeded."]
    if given > 1:
        return [f"All {given} of your orders succeeded."]
    if given:
        return ["Your one order succeeded."]
    return []


def _some_of(orders: Sequence[str]) -> str:
    named = sorted(orders)[:_MOST_ORDERS_NAMED]
    if len(orders) > len(named):
        named.append(f"and {len(orders) - len(named)} more")
    return ", ".join(named)


def _dislodged(variant: Variant, side: Sequence[str], played: Adjudication) -> list[str]:
    lines = []
    for each, count in Counter(each for each in played.dislodged if each.unit.power in side).items():
        unit = print_units([each.unit] * count, variant)[0]
        places = [variant.board.name(place) for place in each.retreats]
        if not places:
            lines.append(f"Your {unit} was dislodged and destroyed.")
        else:
            lines.append(f"Your {unit} was dislodged, with a retreat open to {listed(places, 'or')}.")
    return lines


def _centres(variant: Variant, side: Sequence[str], played: Adjudication) -> list[str]:
    captures = [event for event in played.events if isinstance(event, CentreTaken)]
    gained = sorted(variant.board.name(each.province) for each in captures if each.by in side)
    lost = sorted(variant.board.name(each.province) for each in captures if each.loser in side)
    sentences = []
    if gained:
        sentences.append(f"You took {listed(gained)}.")
    if lost:
        sentences.append(f"You lost {listed(lost)}.")
    if sentences:
        total = sum(len(played.position.centers_of(power)) for power in side)
        sentences.append(f"You have {counted(total, 'centre')}.")
    for power in side:
        if Eliminated(power) in played.events:
            sentences.append(f"{variant.powers[power].name} is out of the game.")
    return [" ".join(sentences)] if sentences else []
