"""The orders that need no unit: friendly spaces, the destruction of planes, and gifts and loans of centres."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from lark import Token

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, children, number, token
from mailgm.parts.militarism.reader import matching
from mailgm.parts.militarism.reader.registry import reader
from mailgm.parts.militarism.reader.written import types_in
from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.forces import ForceType
from mailgm.parts.militarism.rules.holdings import holders
from mailgm.parts.militarism.rules.orders import Borrow, Destroy, Friendly, Lend, Seize, Transfer


@reader.rule("friendly")
def read_friendly(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    """Read an order that opens or closes spaces, as one order for each space and each guest.

    The spaces come first. A place after the guest is the base that its planes must come from.
    """
    opened = list(takewhile(lambda child: isinstance(child, PlaceName), tree.children))
    bases = children(tree, PlaceName)[len(opened) :]
    base = matching.land_province(bases[0], context) if bases else None
    for_supply = token(tree, "FOR_SUPPLY") is not None
    is_open = token(tree, "FRIENDLY") is not None
    planes = _count_planes(tree)

    everywhere: Sequence[str | None] = [None]
    for spaces in [place.name.provinces for place in opened] or [everywhere]:
        for guest in _powers_in(tree):
            yield Candidates(
                [Friendly(_host(space, context), guest, space, for_supply, is_open, planes, base) for space in spaces]
            )


@reader.rule("destroy")
def _read_destroy(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    orders = []
    for space in _spaces_meant(tree):
        host = _host(space, context)
        there = forces.in_space(space, context.position.units)
        guests = {unit.power for unit in there if forces.is_plane(unit)} - {host}
        for victim in _powers_in(tree) or sorted(guests):
            orders.append(Destroy(host, victim, space, _count_planes(tree)))
    if not orders:
        raise UnreadableError("Please say whose planes are meant, as in DESTROY Aus P Mos.")
    yield Candidates(orders)


@reader.rule("transfer")
def _read_transfer(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    receiver = _powers_in(tree)[0]
    for place in children(tree, PlaceName):
        yield Candidates([Transfer(context.sender(center), center, receiver) for center in place.name.provinces])


@reader.rule("lend")
def _read_lend(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    borrower = _powers_in(tree)[0]
    yield Candidates([Lend(context.sender(center), center, borrower) for center in _spaces_meant(tree)])


@reader.rule("borrow")
def _read_borrow(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    yield Candidates([Borrow(context.sender(), center) for center in _spaces_meant(tree)])


@reader.rule("seize")
def _read_seize(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    yield Candidates([Seize(_host(center, context), center) for center in _spaces_meant(tree)])


def _powers_in(tree: Node) -> list[str]:
    return [str(child.value) for child in children(tree, Token) if child.type in ("POWER", "NATION")]


def _spaces_meant(tree: Node) -> tuple[str, ...]:
    """List the spaces that the order's one place may mean."""
    return children(tree, PlaceName)[0].name.provinces


def _host(space: str | None, context: OrderContext) -> str:
    """Name the power that gives the order. In a letter that may speak for any, that is the holder of the space."""
    return context.power or context.label or holders(context.position).get(space or "") or context.sender()


def _count_planes(tree: Node) -> int | None:
    """Count the planes that the order names. A bare P is all of them, which is None."""
    types = types_in(tree)
    if any(kind is not ForceType.PLANE for kind in types):
        raise UnreadableError("This order is only for planes. Please check it.")
    if number(tree):
        return number(tree)
    if len(types) > 1 or any(number(lot) for lot in tree.subtrees("lot")):
        return len(types)
    return None
