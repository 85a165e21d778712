"""Asking for the fleet's order, when a player says to ship an army and orders only the army."""

import re
from collections.abc import Iterator, Sequence

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.entries import Entry
from mailgm.language.orders.reading import Answer, Question
from mailgm.rules.legal_orders import legal_orders
from mailgm.rules.orders import Convoy, Move
from mailgm.rules.position import UnitKind
from mailgm.rules.sheet import OrderSheet

_SHIPPING = re.compile(r"\W*(?:please )?(?:ship|sail)\b", re.IGNORECASE)
_ONLY_THE_ARMY = "This orders only the army, and none of your fleets is ordered to convoy it. Did you mean this too?"
_MOST_ASKED = 8


def missing_convoys(
    entries: Sequence[Entry], sheet: OrderSheet, on_file: OrderSheet, context: OrderContext
) -> Iterator[Question]:
    """Offer a convoy for each move like "Ship Yorkshire to Norway" that has none. In notation a move draws no offer."""
    shipping = [entry for entry in entries if _SHIPPING.match(entry.statement.text)]
    for entry in shipping[:_MOST_ASKED]:
        for order in entry.orders(context.phase):
            if not (isinstance(order, Move) and order.unit.kind is UnitKind.ARMY and order in sheet.orders):
                continue
            convoys = _convoys_wanted(order, sheet, on_file, context)
            if convoys:
                answers = tuple(Answer(OrderSheet((convoy,))) for convoy in convoys)
                yield Question(entry.statement.text, tuple(convoys), _ONLY_THE_ARMY, answers)


def _convoys_wanted(move: Move, sheet: OrderSheet, on_file: OrderSheet, context: OrderContext) -> list[Convoy]:
    """List the convoys by which one fleet that the letter doesn't order could carry the army all the way."""
    board = context.variant.board
    crossing = (move.unit.province, move.to.province)
    if move.to.province in board[move.unit.province].borders:
        return []
    standing = [order for order in on_file.orders if order.slot not in sheet.slots]
    for order in [*sheet.orders, *standing]:
        if isinstance(order, Convoy) and (order.army.province, order.to) == crossing:
            return []
    convoys = []
    for order in legal_orders(context.variant, context.position, move.power):
        if not isinstance(order, Convoy) or (order.army.province, order.to) != crossing:
            continue
        if order.slot not in sheet.slots and board[order.unit.province].borders.issuperset(crossing):
            convoys.append(order)
    return convoys
