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
# The first that matches decides, so OFF comes before TAKE: "takes the Ring off" has both.
_TERMINALS: dict[str, type[UnitOrder]] = {
    "OFF": TakeOffRing,
    "TAKE_OFF": TakeOffRing,
    "TAKE": TakeRing,
    "PICK": TakeRing,
    "TAKE_ALONG": TakeRing,
    "DROP": DropRing,
    "LEAVE_BEHIND": DropRing,
    "PUT": PutOnRing,
    "PUT_ON": PutOnRing,
    "GIVE": GiveRing,
}
_POSSESSIONS = {"FINDS_RING": Possession.FINDS, "HAS_RING": Possession.HAS, "WEARS_RING": Possession.WEARS}

_ONLY_WHERE_IT_STANDS = "The Ring is taken or dropped where the unit stands, before it moves."
_USES_THE_MOVE = "Putting the Ring on or taking it off uses the unit's move. Please choose."


@reader.rule("ring_order")
def _ring_order(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read one or more actions with the Ring, which may be followed by a move: "takes the Ring and moves to Bree"."""
    actions = children(tree, Node)
    destinations = children(tree, PlaceName)
    named = _named_unit(tree, actions)
    if destinations and _kind(actions[-1]) in _WEARING:
        raise UnreadableError(_USES_THE_MOVE)
    for action in actions:
        if named:
            yield _read_action(action, named, context)
            continue
        for finder in _finders(action, context):
            candidates = _read_action(action, finder, context)
            if _kind(action) in _WEARING:
                yield partial(_only_if_it_works, candidates, context)
            else:
                yield candidates
    if destinations:
        move = Node("move", [named, *destinations])
        yield from regular.reader.rules["move"](move, context)


@reader.rule("ring_move")
def _ring_move(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read a move or a hold that is followed by an action with the Ring: "moves to Bree with the Ring"."""
    move, action = children(tree, Node)
    if _kind(action) in _WEARING:
        raise UnreadableError(_USES_THE_MOVE)
    if children(action, PlaceName):
        raise UnreadableError(_ONLY_WHERE_IT_STANDS)
    named, *others = [name for name in mentions(move) if isinstance(name, UnitName)]
    if others:
        raise UnreadableError("I can't tell which of these units is meant. Please write each unit's order.")
    yield _read_action(action, named, context)
    yield from regular.reader.rules[move.data](move, context)


@reader.rule("ring_standing")
def _standing_order(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    wanted = not token(tree, "NEVER", "LEAVE_IT")
    remark = ""
    if wanted and token(tree, "IF_FOUND"):
        remark = "that stands until you write NEVER TAKE THE RING"
    order = AlwaysTakeRing(context.sender(), wanted=wanted)
    yield Candidates([order], remark=remark)


def _kind(action: Node) -> type[UnitOrder]:
    return next(kind for terminal, kind in _TERMINALS.items() if token(action, terminal))


def _named_unit(tree: Node, actions: Sequence[Node]) -> UnitName | None:
    """Find the unit that the order names, either outright or by the place where the Ring is taken or dropped."""
    sites = []
    for action in actions:
        sites += [UnitName(place.name) for place in children(action, PlaceName)]
    names = children(tree, UnitName) + sites
    if not names:
        return None
    for site in sites:
        if set(site.name.provinces).isdisjoint(names[0].name.provinces):
            raise UnreadableError(_ONLY_WHERE_IT_STANDS)
    return names[0]


def _phase(action: Node, context: OrderContext) -> Phase:
    """Choose the action's phase. One sent ahead for a season in which it can't be obeyed waits for the next moves."""
    if context.phase == context.position.phase:
        return context.phase
    kind = _kind(action)
    artefact = context.variant.part(HiddenArtefact)
    put_on_in_any_season = artefact is not None and artefact.settings.put_on_between_moves
    if kind is TakeOffRing or (kind is PutOnRing and not put_on_in_any_season):
        return context.next(PhaseKind.MOVES)
    return context.phase


def _finders(action: Node, context: OrderContext) -> list[UnitName]:
    """Choose the unit for an order that names none: the one that has found the Ring.

    For a later phase with no moves, any unit may have found it by then, and to order them all costs nothing.
    """
    position = context.position
    ring = find_ring(position)
    if ring and context.power in (None, power_that_knows(position, ring)):
        return [UnitName.of((ring.at,))]
    phase = _phase(action, context)
    if phase != position.phase and phase.kind is not PhaseKind.MOVES and _kind(action) is not GiveRing:
        return [UnitName.of((unit.province,)) for unit in position.units_of(context.sender())]
    raise UnreadableError("None of your units has found the Ring. To give the order anyway, please name the unit.")


def _only_if_it_works(wearing: Candidates, context: OrderContext, others: OtherOrders) -> list[Candidates]:
    """Refuse an order to wear or take off the Ring that names no unit and would fail.

    A failed order is printed as its unit's hold. Here the judge chose the unit by where the Ring is, so that hold
    could give the place away.
    """
    artefact = context.variant.part(HiddenArtefact)
    phase = context.position.phase
    if artefact and wearing.phase == phase and phase.kind is PhaseKind.MOVES:
        results = artefact.preview(context.position, [*others.on_file, *others.letter, *wearing.candidates])
        if any(result.order in wearing.candidates and not result.ok for result in results):
            raise UnreadableError("As things stand that won't work. To give the order anyway, please name the unit.")
    return [wearing]


def _read_action(action: Node, named: UnitName, context: OrderContext) -> Candidates:
    kind = _kind(action)
    phase = _phase(action, context)
    orders: list[Order] = []
    for unit in context.own(named, phase):
        if kind is GiveRing:
            orders += [GiveRing(unit, to) for to in _recipients(action, unit, context)]
        elif kind is PutOnRing:
            orders.append(PutOnRing(unit, between_moves=phase.kind is not PhaseKind.MOVES))
        else:
            orders.append(kind(unit))
    return Candidates(orders, phase)


def _recipients(action: Node, giver: Unit, context: OrderContext) -> Sequence[str]:
    """List the provinces to which the Ring might be meant to go. The order names either a unit or a power."""
    named = children(action, UnitName)
    if named:
        return named[0].name.provinces
    power = action.children[-1].value
    borders = context.variant.board[giver.province].borders
    neighbours = [unit.province for unit in context.position.units_of(power) if unit.province in borders]
    if not neighbours or context.phase != context.position.phase:
        raise UnreadableError("Please name the province of the unit that is to get the Ring.")
    return neighbours


@reader.condition("ring_holder")
def _holder(tree: Node, context: OrderContext) -> Condition:
    verb = token(tree, *_POSSESSIONS)
    assert verb, "the grammar asks for one of these verbs"
    possession = _POSSESSIONS[verb]
    if children(tree, Node):
        return RingIsWith(possession, unit=mention_of(tree, context))
    power = context.sender()
    if token(tree, "POWER"):
        power = tree.children[0].value
    if power != context.sender() and possession is not Possession.WEARS:
        raise UnreadableError("That is another power's secret. A condition can only ask whether it wears the Ring.")
    return RingIsWith(possession, power)


@reader.condition("ring_somewhere")
def _somewhere(tree: Node, context: OrderContext) -> Condition:
    places = children(tree, PlaceName)
    if places:
        return RingIsIn(province_of(places[0].name, context))
    return RingIsWith(Possession.WEARS)


def _write_action(order: UnitOrder, variant: Variant) -> str:
    return f"{write_unit(order.unit, variant)} {_PHRASES[type(order)].upper()} THE RING"


def _print_action(order: UnitOrder, variant: Variant) -> str:
    return f"{print_unit(order.unit, variant)} {_PHRASES[type(order)]} the Ring"


for _order_type in _PHRASES:
    write_order.register(_order_type, _write_action)
    print_order.register(_order_type, _print_action)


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
    if order.wanted:
        return "Always take the Ring"
    return "Never take the Ring"
