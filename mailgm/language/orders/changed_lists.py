"""Asking about a list of builds or removals that its own letter goes on to change.

A list that is longer than is due is one of preferences, so its first orders count. That is the wrong way round for
"Remove A Rom. Actually, remove F Wes".
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from mailgm.language.orders.clues import UnreadText
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.fits import shape_of
from mailgm.language.orders.reading import Answer, Question
from mailgm.language.orders.stretches import Stretch
from mailgm.rules.orders import Order
from mailgm.rules.sheet import OrderSheet

_ASK = "You have ordered more than is due, and the first in a list count. Did you mean this in their place?"
_MOST_ANSWERS = 4
_MOST_ORDERS = 12
_LONGEST_WEIGHED = 400
"""In characters."""


def changed_lists(stretches: Sequence[Stretch], sheet: OrderSheet, context: OrderContext) -> Iterator[Question]:
    """Offer to put the later adjustments first, if there are too many and a word of correction comes before them."""
    if context.power is None or context.allies or not 1 < len(sheet.orders) <= _MOST_ORDERS:
        return
    duty = context.variant.resolver.duty(context.position, context.power)
    due = duty.builds + duty.removals
    if len(sheet.orders) <= due:
        return
    earlier: list[Order] = []
    later: list[Order] = []
    correction = ""
    for stretch in stretches:
        if earlier and not correction and UnreadText(stretch.text[:_LONGEST_WEIGHED], context.variant).corrects:
            correction = stretch.text
        if stretch.entry and not stretch.is_framed:
            run = later if correction else earlier
            run += [order for order in stretch.entry.orders(context.phase) if order in sheet.orders]
    if not later:
        return
    provinces = {shape_of(order, context.variant).origin for order in later}
    may_stay = [order for order in earlier if shape_of(order, context.variant).origin not in provinces]
    room = min(max(due - len(later), 0), len(may_stay))
    ways = islice(combinations(may_stay, room), _MOST_ANSWERS)
    answers = tuple(Answer(OrderSheet((*kept, *later))) for kept in ways)
    yield Question(correction, tuple(dict.fromkeys([*later, *earlier])), _ASK, answers)
