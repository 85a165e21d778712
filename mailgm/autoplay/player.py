"""One power's turn, from its view of the position to its orders."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from random import Random

from mailgm.autoplay import adjustments, manoeuvres, selection
from mailgm.autoplay.outlook import Outlook
from mailgm.autoplay.tactics import Tactics
from mailgm.autoplay.travel import TravelLink
from mailgm.rules import play
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic import muster
from mailgm.rules.orders import Hold, Order
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant


def suggest(variant: Variant, position: Position, power: str, seed: str, allies: Collection[str] = ()) -> list[Order]:
    """Choose legal orders for the power in the position's phase. The same arguments always give the same orders.

    Only the power's own view of the position is used, even if the whole of it is passed.

    The moves of the power and its `allies` are planned as one side's, and the power's share is returned. So allies
    that are all played from the same seed support each other, and keep out of each other's way. The powers that a
    variant puts on one side are always allies.
    """
    if position.ending or not variant.powers[power].played:
        return []
    view = play.view(variant, position, power)
    side = frozenset({*variant.side_of(power, view), *allies}).intersection(variant.played_powers)
    dice = Random(f"{seed}/autoplay/{variant.calendar.code(view.phase)}/{'+'.join(sorted(side))}")
    all_tactics = list(_tactics(variant, view, power))
    outlook = _outlook(variant, view, side, all_tactics)

    orders: list[Order] = []
    for tactics in all_tactics:
        orders += tactics.first_orders(outlook)
    orders = _legal(variant, view, orders)
    match view.phase.kind:
        case PhaseKind.MOVES:
            planned = _plan_moves(outlook, view, all_tactics, orders, dice)
            orders += _legal(variant, view, [order for order in planned if order.power == power])
        case PhaseKind.RETREATS:
            orders += adjustments.retreats(outlook, view, power, orders)
        case PhaseKind.ADJUSTMENTS:
            orders += adjustments.builds_and_removals(outlook, view, power, orders, dice)
    for tactics in all_tactics:
        orders += tactics.last_orders(outlook, orders)
    if view.phase.kind is PhaseKind.MOVES:
        # Supports are planned unchecked, so a unit whose support a part forbids is still without an order.
        orders += map(Hold, variant.resolver.duty(view, power, orders).units)
    return _legal(variant, view, orders)


def _tactics(variant: Variant, view: Position, power: str) -> Iterator[Tactics]:
    for name in (variant.resolver.name, *(part.name for part in variant.parts)):
        kind: type[Tactics] | None = variant.catalogue.tactics.get(name)
        if kind:
            yield kind(variant, view, power)


def _outlook(variant: Variant, view: Position, side: frozenset[str], all_tactics: Sequence[Tactics]) -> Outlook:
    position = view
    links: list[TravelLink] = []
    errands: dict[str, str] = {}
    for tactics in all_tactics:
        position = tactics.simplified(position)
        links += tactics.links()
        errands.update(tactics.errands())
    return Outlook(variant, position, side, links, errands)


def _plan_moves(
    outlook: Outlook, view: Position, all_tactics: Sequence[Tactics], given: Sequence[Order], dice: Random
) -> list[Order]:
    """Order all the side's units but those that have been given an order already."""
    busy = {order.slot for order in given}
    units = [unit for unit in outlook.units if unit.province not in busy]
    is_legal = partial(_is_legal, outlook.variant, view, all_tactics)
    candidates = list(manoeuvres.regular(outlook, units, is_legal, dice))
    for tactics in all_tactics:
        candidates += [each for each in tactics.manoeuvres(outlook, units) if is_legal(each.orders)]

    reserved = manoeuvres.reserved_by(outlook, given)
    planned: list[Order] = []
    for manoeuvre in selection.best_set(units, candidates, reserved):
        planned += manoeuvre.orders
    return _translated(all_tactics, planned)


def _translated(all_tactics: Sequence[Tactics], orders: Sequence[Order]) -> list[Order]:
    for tactics in all_tactics:
        orders = tactics.translated(orders)
    return list(orders)


def _is_legal(variant: Variant, view: Position, all_tactics: Sequence[Tactics], orders: Sequence[Order]) -> bool:
    orders = _translated(all_tactics, orders)
    each_is_legal = all(play.check(variant, view, order) is None for order in orders)
    return each_is_legal and not variant.conflicts(view, orders)


def _legal(variant: Variant, view: Position, orders: Sequence[Order]) -> list[Order]:
    return [muster.slotted(variant, view, order) for order in orders if play.check(variant, view, order) is None]
