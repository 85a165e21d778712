"""How a letter bears on the orders on file: it replaces all those for any space that it gives an order in."""

from collections.abc import Iterator, Sequence

from mailgm.language.orders.reader import Candidates, OtherOrders
from mailgm.rules.orders import Order


def standing_orders(others: OtherOrders) -> list[Order]:
    """List the sender's orders as this letter leaves them."""
    replaced = {order.slot for order in others.letter}
    kept = [order for order in others.on_file if order.slot not in replaced]
    return [*kept, *others.letter]


def keep_orders_on_file(spaces: set[str], orders: Sequence[Order], others: OtherOrders) -> Iterator[Candidates]:
    """Give again the orders on file for these spaces, so that an order which is only implied doesn't replace them."""
    untouched = spaces - {order.slot for order in others.letter}
    for order in orders:
        if order.slot in untouched:
            yield Candidates([order])
