"""The tree of grammar/parts/declared-homes.lark as an order, and that order as text."""

from collections.abc import Iterator, Sequence
from itertools import product

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Reader
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, mentions
from mailgm.language.orders.write import print_order, write_order
from mailgm.parts.homes.rules.declared import DeclaredHomes, NameHomes
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.variant import Variant

reader = Reader(DeclaredHomes.name)

_MOST_NAMED = 5


@reader.rule("homes")
def _homes(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    named = mentions(tree)
    if len(named) > _MOST_NAMED:
        raise UnreadableError("That is too many homes.")
    meanings = [_likely_homes(place.name.provinces, context) for place in named]
    power = context.sender(meanings[0][0])
    orders = [NameHomes(power, tuple(sorted(set(choice)))) for choice in product(*meanings)]
    without_repeats = list(dict.fromkeys(orders))
    yield Candidates(without_repeats, context.next(PhaseKind.ADJUSTMENTS))


def _likely_homes(provinces: Sequence[str], context: OrderContext) -> Sequence[str]:
    """Keep the centres among all that one name may mean. With none, one province is kept for the rules to refuse."""
    centers = [code for code in provinces if code in context.variant.board.centers]
    return centers or provinces[:1]


@write_order.register
def _write(order: NameHomes, variant: Variant) -> str:
    return f"HOMES {', '.join(order.centers)}"


@print_order.register
def _print(order: NameHomes, variant: Variant) -> str:
    names = sorted(variant.board.name(code) for code in order.centers)
    return f"Homes: {', '.join(names)}"
