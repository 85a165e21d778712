"""Asking for the other order, when a player says to ship an army and orders only the army or only the fleet."""

import re
from collections.abc import Iterator, Sequence

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.crossings import convoys_wanted
from mailgm.language.orders.entries import Entry
from mailgm.language.orders.reading import Answer, Question
from mailgm.rules.board import Place
from mailgm.rules.orders import Convoy, Move, Order
from mailgm.rules.sheet import OrderSheet

_SHIPPING = re.compile(r"\W*(?:please )?(?:ship|sail|convoy)\b", re.IGNORECASE)
_ONLY_THE_ARMY = "This orders only the army, and none of your fleets is ordered to convoy it. Did you mean this too?"
_ONLY_THE_FLEET = "This orders only the fleet, and the army has no order to move. Did you mean this too?"
_MOST_ASKED = 8


def missing_convoys(
    entries: Sequence[Entry], sheet: OrderSheet, on_file: OrderSheet, context: OrderContext
) -> Iterator[Question]:
    """Offer the missing half of each order like "Ship Yorkshire to Norway". An order in notation draws no offer."""
    shipping = [entry for entry in entries if _SHIPPING.match(entry.statement.text)]
    for entry in shipping[:_MOST_ASKED]:
        standing = on_file.amended(sheet).orders
        for order in entry.orders(context.phase):
            if order not in sheet.orders:
                continue
            message, halves = _other_halves(order, standing, context)
            unordered = tuple(half for half in halves if half.slot not in sheet.slots)
            if unordered:
                answers = tuple(Answer(OrderSheet((half,))) for half in unordered)
                yield Question(entry.statement.text, unordered, message, answers)


def _other_halves(order: Order, standing: Sequence[Order], context: OrderContext) -> tuple[str, Sequence[Order]]:
    """List the orders of which one must go with this one, after the words that introduce them."""
    if not isinstance(order, Convoy):
        return _ONLY_THE_ARMY, convoys_wanted(order, standing, context)
    move = Move(order.army, Place(order.to), True)
    is_given = move in standing or Move(order.army, move.to) in standing
    if is_given or not context.may_order(order.army):
        return _ONLY_THE_FLEET, []
    return _ONLY_THE_FLEET, [move]
