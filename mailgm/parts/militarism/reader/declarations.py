"""The orders that need no unit: friendly spaces, the destruction of planes, and declarations in centres."""

from collections.abc import Iterator
from itertools import product, takewhile

from mailgm.language.orders.conditions import province_of
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, children, number, token
from mailgm.parts.militarism.reader.naming import arms_in, reader
from mailgm.parts.militarism.rules.forces import ForceType, is_plane
from mailgm.parts.militarism.rules.holdings import holders
from mailgm.parts.militarism.rules.orders import Borrow, Destroy, Friendly, Lend, Seize, Transfer


def _powers(tree: Node) -> list[str]:
    return [str(child.value) for child in tree.children if getattr(child, "type", "") in ("POWER", "NATION")]


def _spaces(tree: Node) -> tuple[str, ...]:
    return children(tree, PlaceName)[0].name.provinces


def _host(space: str | None, context: OrderContext) -> str:
    return context.power or context.label or holders(context.position).get(space or "") or context.sender()


def _planes(tree: Node) -> int | None:
    """How many planes the order names. A bare P is all of them."""
    arms = arms_in(tree)
    if set(arms) - {ForceType.PLANE}:
        raise UnreadableError("This order is only for planes. Please check it.")
    counted = len(arms) > 1 or any(number(lot) for lot in tree.subtrees("lot"))
    return number(tree) or (len(arms) if counted else None)


@reader.rule("friendly")
def friendly(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    opened = list(takewhile(lambda child: isinstance(child, PlaceName), tree.children))
    places = children(tree, PlaceName)[len(opened) :]
    seas = context.variant.board.seas
    base = province_of(places[0].name, context, lambda code: code not in seas) if places else None
    terms = token(tree, "FOR_SUPPLY") is not None, token(tree, "FRIENDLY") is not None, _planes(tree), base
    for spaces, guest in product([place.name.provinces for place in opened] or [(None,)], _powers(tree)):
        yield Candidates([Friendly(_host(space, context), guest, space, *terms) for space in spaces])


@reader.rule("destroy")
def _destroy(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    orders = []
    for space in _spaces(tree):
        host, there = _host(space, context), (u for u in context.position.units if u.province == space and is_plane(u))
        victims = _powers(tree) or sorted({plane.power for plane in there} - {host})
        orders += [Destroy(host, victim, space, _planes(tree)) for victim in victims]
    if not orders:
        raise UnreadableError("Please say whose planes are meant, as in DESTROY Aus P Mos.")
    yield Candidates(orders)


@reader.rule("transfer")
def _transfer(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    for place in children(tree, PlaceName):
        yield Candidates(
            [Transfer(context.sender(center), center, _powers(tree)[0]) for center in place.name.provinces]
        )


@reader.rule("lend")
def _lend(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    yield Candidates([Lend(context.sender(center), center, _powers(tree)[0]) for center in _spaces(tree)])


@reader.rule("borrow")
def _borrow(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    yield Candidates([Borrow(context.sender(), center) for center in _spaces(tree)])


@reader.rule("seize")
def _seize(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    yield Candidates([Seize(_host(center, context), center) for center in _spaces(tree)])
