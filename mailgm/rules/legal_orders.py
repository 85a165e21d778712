"""Every order that a power may give in a position."""

from mailgm.rules import play
from mailgm.rules.classic import muster
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant


def legal_orders(variant: Variant, position: Position, power: str) -> list[Order]:
    """List the orders that the power may give in the position's phase, in a sequence that never varies.

    The resolver and each part propose orders, and those that pass `play.check` are kept. Only the power's own view is
    consulted, so the list gives away no secret. Each order is legal by itself: two of them may still conflict.
    """
    if position.ending or not variant.powers[power].played:
        return []
    view = play.view(variant, position, power)
    proposed = list(variant.resolver.possible_orders(view, power))
    # A regular order that works only together with one of a part's is for that part to propose.
    proposed = [order for order in proposed if not variant.conflicts(view, [order])]
    for part in variant.parts:
        proposed += part.possible_orders(view, power)
    if variant.shares_provinces:
        proposed = [muster.slotted(variant, view, order) for order in dict.fromkeys(proposed)]
    return [order for order in proposed if play.check(variant, view, order) is None]
