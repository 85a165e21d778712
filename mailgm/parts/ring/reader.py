"""The trees of grammar/parts/hidden-artefact.lark as orders and conditions, and the Ring's orders as text."""

from collections.abc import Iterator, Sequence
from functools import partial

from mailgm.language.orders import regular
from mailgm.language.orders.conditions import mention_of, province_of
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Deferred, OtherOrders, Reader
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, mentions, token
from mailgm.language.orders.write import print_order, print_unit, write_order, write_unit
from mailgm.parts.ring.rules import HiddenArtefact
from mailgm.parts.ring.rules.conditions import Possession, RingIsIn, RingIsWith
from mailgm.parts.ring.rules.orders import AlwaysTakeRing, DropRing, GiveRing, PutOnRing, TakeOffRing, TakeRing
from mailgm.parts.ring.rules.state import find_ring, power_that_knows
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.conditions import Condition
from mailgm.rules.orders import Order, UnitOrder
from mailgm.rules.position import Unit
from mailgm.rules.variant import Variant

reader = Reader(HiddenArtefact.name)

_PHRASES = {TakeRing: "takes", DropRing: "drops", PutOnRing: "puts on", TakeOffRing: "takes off"}
_WEARING = (PutOnRing, TakeOffRing)
_TERMINALS: dict[str, type[UnitOrder]] = {
    "OFF": TakeOffRing,
    "TAKE_OFF": TakeOffRing,
    **dict.fromkeys(("TAKE", "PICK", "TAKE_ALONG"), TakeRing),
    **dict.fromkeys(("DROP", "LEAVE_BEHIND"), DropRing),
    **dict.fromkeys(("PUT", "PUT_ON"), PutOnRing),
    "GIVE": GiveRing,
}
_GRASPS = {"FINDS_RING": Possession.FINDS, "HAS_RING": Possession.HAS, "WEARS_RING": Possession.WEARS}


@reader.rule("ring_order")
def _ring_order(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    deeds, onward = children(tree, Node), children(tree, PlaceName)
    sites = [UnitName(place.name) for deed in deeds for place in children(deed, PlaceName)]
    named = next(iter([*children(tree, UnitName), *sites]), None)
    if named and any(set(site.name.provinces).isdisjoint(named.name.provinces) for site in sites):
        raise UnreadableError("The Ring is taken or dropped where the unit stands, before it moves.")
    if onward and _kind(deeds[-1]) in _WEARING:
        raise UnreadableError("Putting the Ring on or taking it off uses the unit's move. Please choose.")
    for deed in deeds:
        for unit in [named] if named else _finders(deed, context):
            meant = _deed(deed, unit, context)
            yield meant if named or _kind(deed) not in _WEARING else partial(_if_it_works, meant, context)
    if onward:
        yield from regular.reader.rules["move"](Node("move", [named, *onward]), context)


@reader.rule("ring_move")
def _ring_move(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    move, deed = children(tree, Node)
    if _kind(deed) in _WEARING:
        raise UnreadableError("Putting the Ring on or taking it off uses the unit's move. Please choose.")
    if children(deed, PlaceName):
        raise UnreadableError("The Ring is taken or dropped where the unit stands, before it moves.")
    named, *others = [each for each in mentions(move) if isinstance(each, UnitName)]
    if others:
        raise UnreadableError("I can't tell which of these units is meant. Please write each unit's order.")
    may_surprise = (move.data, deed.data) == ("move", "deed")
    yield _deed(deed, named, context, "that is done before the unit moves" if may_surprise else "")
    yield from regular.reader.rules[move.data](move, context)


@reader.rule("ring_standing")
def _standing(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    remark = "that stands until you write NEVER TAKE THE RING" if token(tree, "IF_FOUND") else ""
    yield Candidates([AlwaysTakeRing(context.sender(), not token(tree, "NEVER"))], remark=remark)


def _kind(deed: Node) -> type[UnitOrder]:
    return next(kind for terminal, kind in _TERMINALS.items() if token(deed, terminal))


def _phase(deed: Node, context: OrderContext) -> Phase:
    """An order sent ahead for a season in which it can't be obeyed waits for the next moves."""
    artefact, kind = context.variant.part(HiddenArtefact), _kind(deed)
    waits = kind is TakeOffRing or (kind is PutOnRing and not (artefact and artefact.settings.put_on_between_moves))
    return context.next(PhaseKind.MOVES) if waits and context.phase != context.position.phase else context.phase


def _finders(deed: Node, context: OrderContext) -> list[UnitName]:
    """The unit that has found the Ring. Between later moves it may be any, and trying them all costs nothing."""
    position, ring = context.position, find_ring(context.position)
    if ring and context.power in (None, power_that_knows(position, ring)):
        return [UnitName.of((ring.at,))]
    phase = _phase(deed, context)
    if phase != position.phase and phase.kind is not PhaseKind.MOVES and _kind(deed) is not GiveRing:
        return [UnitName.of((unit.province,)) for unit in position.units_of(context.sender())]
    raise UnreadableError("None of your units has found the Ring. To give the order anyway, please name the unit.")


def _if_it_works(meant: Candidates, context: OrderContext, company: OtherOrders) -> list[Candidates]:
    """One that failed would print as a hold, and the choice of unit would show where the Ring is."""
    artefact = context.variant.part(HiddenArtefact)
    if artefact and meant.phase == context.position.phase and meant.phase.kind is PhaseKind.MOVES:
        results = artefact.preview(context.position, [*company.on_file, *company.letter, *meant.candidates])
        if any(result.order in meant.candidates and not result.ok for result in results):
            raise UnreadableError("As things stand that won't work. To give the order anyway, please name the unit.")
    return [meant]


def _deed(deed: Node, named: UnitName, context: OrderContext, remark: str = "") -> Candidates:
    kind, phase = _kind(deed), _phase(deed, context)
    units = context.own(named, phase)
    orders: Sequence[Order]
    if kind is GiveRing:
        orders = [GiveRing(unit, to) for unit in units for to in _recipients(deed, unit, context)]
    elif kind is PutOnRing:
        orders = [PutOnRing(unit, phase.kind is not PhaseKind.MOVES) for unit in units]
    else:
        orders = [kind(unit) for unit in units]
    return Candidates(orders, phase, remark=remark)


def _recipients(deed: Node, giver: Unit, context: OrderContext) -> Sequence[str]:
    if named := children(deed, UnitName):
        return named[0].name.provinces
    power, borders = deed.children[-1].value, context.variant.board[giver.province].borders
    near = [unit.province for unit in context.position.units_of(power) if unit.province in borders]
    if not near or context.phase != context.position.phase:
        raise UnreadableError("Please name the province of the unit that is to get the Ring.")
    return near


@reader.condition("ring_holder")
def _holder(tree: Node, context: OrderContext) -> Condition:
    grasp = _GRASPS[token(tree, *_GRASPS) or ""]
    if children(tree, Node):
        return RingIsWith(grasp, unit=mention_of(tree, context))
    power = tree.children[0].value if token(tree, "POWER") else context.sender()
    if power != context.sender() and grasp is not Possession.WEARS:
        raise UnreadableError("That is another power's secret. A condition can only ask whether it wears the Ring.")
    return RingIsWith(grasp, power)


@reader.condition("ring_somewhere")
def _somewhere(tree: Node, context: OrderContext) -> Condition:
    places = children(tree, PlaceName)
    return RingIsIn(province_of(places[0].name, context)) if places else RingIsWith(Possession.WEARS)


def _write_deed(order: UnitOrder, variant: Variant) -> str:
    return f"{write_unit(order.unit, variant)} {_PHRASES[type(order)].upper()} THE RING"


def _print_deed(order: UnitOrder, variant: Variant) -> str:
    return f"{print_unit(order.unit, variant)} {_PHRASES[type(order)]} the Ring"


for _deed_kind in _PHRASES:
    write_order.register(_deed_kind, _write_deed)
    print_order.register(_deed_kind, _print_deed)


@write_order.register
def _write_gift(order: GiveRing, variant: Variant) -> str:
    return f"{write_unit(order.unit, variant)} GIVES THE RING TO {order.to}"


@print_order.register
def _print_gift(order: GiveRing, variant: Variant) -> str:
    return f"{print_unit(order.unit, variant)} gives the Ring to {variant.board.name(order.to)}"


@write_order.register
def _write_standing(order: AlwaysTakeRing, variant: Variant) -> str:
    return _print_standing(order, variant).upper()


@print_order.register
def _print_standing(order: AlwaysTakeRing, variant: Variant) -> str:
    return f"{'Always' if order.wanted else 'Never'} take the Ring"
