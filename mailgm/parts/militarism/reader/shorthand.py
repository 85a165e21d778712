"""Orders that only the sender's other orders can complete: "the rest hold", and a support that names nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Deferred, OtherOrders
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, UnitName, children, number, token
from mailgm.parts.militarism.reader import matching, moves
from mailgm.parts.militarism.reader.on_file import keep_orders_on_file, standing_orders
from mailgm.parts.militarism.reader.registry import reader
from mailgm.parts.militarism.reader.written import WrittenForce, forces_in, types_in
from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.forces import Force, ForceType, force_type
from mailgm.parts.militarism.rules.orders import Aided, Fly, StackHold, StackMove, StackOrder, StackSupport
from mailgm.rules import play
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order

_ONLY_FOR_THESE_MOVES = "This works only for the current season of moves. Please name each unit."
_WHICH_UNITS = "I can't tell which units these are. Please give their number and their space."


def _require_current_moves(context: OrderContext, problem: str) -> None:
    """Refuse shorthand for any other phase, in which no one knows which units will be left without an order."""
    if context.phase != context.position.phase or context.phase.kind is not PhaseKind.MOVES:
        raise UnreadableError(problem)


@reader.rule("all_hold")
def _read_all_hold(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    _require_current_moves(context, _ONLY_FOR_THESE_MOVES)
    yield partial(_hold_unordered_units, tree, context)


def _hold_unordered_units(tree: Node, context: OrderContext, others: OtherOrders) -> Iterator[Candidates]:
    """Order the units that have no order to hold. "The rest" respects the orders on file, and "all" doesn't."""
    power = context.sender()
    orders = standing_orders(others) if token(tree, "THE_REST") else others.letter
    unordered = context.variant.resolver.duty(context.position, power, orders).units
    yield from keep_orders_on_file({unit.province for unit in unordered}, orders, others)

    types_by_order = defaultdict(list)
    for unit in unordered:
        types_by_order[unit.place, forces.is_plane(unit)].append(force_type(unit))
    for (place, _), types in types_by_order.items():
        yield Candidates([StackHold(matching.make_force(power, types, place))])


@reader.rule("remainder")
def _read_remainder(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    _require_current_moves(context, _ONLY_FOR_THESE_MOVES)
    yield partial(_order_remainder, tree, context)


def _order_remainder(tree: Node, context: OrderContext, others: OtherOrders) -> Iterator[Candidates]:
    """Read "the other corps to Silesia" for the units that have no order yet, and say which those were."""
    where = next(iter(children(tree, UnitName)), None)
    if where is None:
        before = [order.space for order in others.preceding if isinstance(order, StackOrder)]
        if not before:
            raise UnreadableError(_WHICH_UNITS)
        where = UnitName.of((before[-1],))
    unordered = context.variant.resolver.duty(context.position, context.sender(), others.letter).units
    left = [force_type(unit) for unit in unordered if unit.province in where.name.provinces]
    named = types_in(tree)
    if named:
        types = [kind for kind in left if kind in named]
    else:
        types = [kind for kind in left if kind is not ForceType.PLANE]
    if not types:
        raise UnreadableError("No such unit is left there without an order. Please give the number and the space.")
    if len(named) > 1 and tree.subtrees("lot")[0].children[0].type in ("NUMBER", "NUMERAL"):
        types = list(named)
    clauses = {str(clause.data): clause for clause in tree.subtrees("path", "support", "hold")}
    for candidates in moves.read_moves(WrittenForce(where, tuple(types)), clauses, context):
        yield replace(candidates, remark="those are the units there that your other orders leave")


@reader.rule("detachment")
def _read_detachment(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    _require_current_moves(context, _WHICH_UNITS)
    yield partial(_order_detachment, tree, context)


def _order_detachment(tree: Node, context: OrderContext, others: OtherOrders) -> Iterator[Candidates]:
    """Read "1 to Prussia" for units in the space of the order before, or else for the only ones that can go there."""
    before = [order for order in others.preceding if isinstance(order, StackOrder)]
    types = _types_detached(tree, before)
    unordered = context.variant.resolver.duty(context.position, context.sender(), others.letter).units
    left: dict[str, Counter[ForceType]] = defaultdict(Counter)
    for unit in unordered:
        left[unit.province][force_type(unit)] += 1

    clauses = {str(clause.data): clause for clause in tree.subtrees("path", "hold")}
    possible: dict[str, list[Order]] = {}
    for space, present in left.items():
        if present >= Counter(types):
            possible[space] = _legal_moves(WrittenForce(UnitName.of((space,)), types), clauses, context)
    if before and possible.get(before[-1].space):
        yield Candidates(possible[before[-1].space], remark="that is the space of the order before it")
        return
    legal = list(chain.from_iterable(possible.values()))
    if not legal or "hold" in clauses:
        raise UnreadableError(_WHICH_UNITS)
    yield Candidates(legal, remark="no other such units of yours can go there")


def _legal_moves(written: WrittenForce, clauses: moves.Clauses, context: OrderContext) -> list[Order]:
    orders: list[Order] = []
    for candidates in moves.read_moves(written, clauses, context):
        orders += candidates.candidates
    return [order for order in orders if play.check(context.variant, context.position, order) is None]


def _types_detached(tree: Node, before: Sequence[StackOrder]) -> tuple[ForceType, ...]:
    """List the types that an order with no space names. A bare number is of the one type in the order before."""
    count = number(tree)
    if count is None:
        types = types_in(tree)
    elif before and 0 < count <= forces.FIRST_STACK_LIMIT:
        types = tuple(forces.force_types(before[-1].units)) * count
    else:
        types = ()
    if len(set(types)) != 1:
        raise UnreadableError(_WHICH_UNITS)
    return types


@reader.rule("bare_aid")
def _read_bare_support(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    supporters = matching.own_forces(forces_in(tree)[0], context, context.phase)
    clauses = {str(clause.data): clause for clause in children(tree, Node)[1:]}
    flights = []
    if clauses:
        are_planes = all(forces.force_types(force) == {ForceType.PLANE} for force in supporters)
        is_flight = "path" in clauses and clauses.keys() <= {"path", "landings"}
        if not (are_planes and is_flight):
            raise UnreadableError(moves.ONE_THING_ONLY)
        for force in supporters:
            flights += moves.read_flights(force, clauses, context)
    yield _BareSupport(context, supporters, flights).complete


@dataclass(frozen=True)
class _BareSupport:
    """Holds a support that doesn't say what it is for, as in `C Vie (S)` or `P Vie-Bud (S)`."""

    context: OrderContext
    supporters: list[Force]
    flights: list[Fly]
    """The flights that the order may mean, if it sends planes to a space."""

    def complete(self, others: OtherOrders) -> Iterator[Candidates]:
        """Support the next order, or else any of the sender's, or else the units in the space that planes fly to."""
        choices: list[tuple[Iterable[Order], str]] = [
            (others.following[:1], "it can support the order that follows it"),
            (standing_orders(others), "that is the only order of yours that it can support"),
        ]
        if self.flights:
            stacks = forces.stacks(self.context.position.units).values()
            choices.append(([StackHold(tuple(stack)) for stack in stacks], "those are the units that stand there"))
        for orders, remark in choices:
            supports = self._legal_supports(orders)
            if supports:
                yield Candidates(supports, remark=remark)
                return
        raise UnreadableError("This doesn't say what to support, and it can support none of your orders.")

    def _legal_supports(self, orders: Iterable[Order]) -> list[Order]:
        supports: list[Order] = []
        for order in orders:
            if isinstance(order, StackMove | StackHold) and not forces.is_plane(order.units[0]):
                to = order.to if isinstance(order, StackMove) else None
                supports += self._supports_for(Aided(order.units, to))
        variant, position = self.context.variant, self.context.position
        return [support for support in dict.fromkeys(supports) if play.check(variant, position, support) is None]

    def _supports_for(self, aided: Aided) -> Iterator[Order]:
        if self.flights:
            for flight in self.flights:
                if flight.to == aided.target:
                    yield replace(flight, helped=aided.units, into=aided.to)
            return
        for force in self.supporters:
            if forces.is_plane(force[0]):
                yield Fly(force, aided.target, aided.units, aided.to)
            else:
                yield StackSupport(force, aided.units, aided.to)
