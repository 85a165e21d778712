"""The tree of grammar/parts/declared-homes.lark as an order, and that order as text."""

from collections.abc import Iterator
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
    centers = context.variant.board.centers
    meanings = [[code for code in each.name.provinces if code in centers] or each.name.provinces[:1] for each in named]
    power = context.sender(meanings[0][0])
    choices = dict.fromkeys(tuple(sorted(set(choice))) for choice in product(*meanings))
    yield Candidates([NameHomes(power, choice) for choice in choices], context.next(PhaseKind.ADJUSTMENTS))


@write_order.register
def _write(order: NameHomes, variant: Variant) -> str:
    return f"HOMES {', '.join(order.centers)}"


@print_order.register
def _print(order: NameHomes, variant: Variant) -> str:
    return f"Homes: {', '.join(sorted(map(variant.board.name, order.centers)))}"
