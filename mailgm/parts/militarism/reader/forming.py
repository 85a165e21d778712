"""Orders to form and to disembark C/Ts that leave something unsaid: the space, or the other half (16, 19)."""

from collections.abc import Iterator, Sequence

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, OtherOrders
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, UnitName, children
from mailgm.parts.militarism.reader import matching
from mailgm.parts.militarism.reader.on_file import keep_orders_on_file, standing_orders
from mailgm.parts.militarism.reader.registry import reader
from mailgm.parts.militarism.reader.written import WrittenForce, types_in
from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.forces import Force, ForceType, force_type
from mailgm.parts.militarism.rules.orders import StackDisembark, StackForm, StackMove
from mailgm.rules.orders import Order

_HALVES = frozenset({ForceType.CORPS, ForceType.TASK_FORCE})


def as_halves(force: Force) -> Force:
    """Name a force by its corps and task forces, as an order to form does."""
    return forces.in_order(forces.all_halves(force))


def as_loaded(force: Force) -> Force:
    """Name a force as C/Ts, as an order to disembark does. Either half may be written for its C/T (21)."""
    types = [force_type(unit) for unit in force]
    most_halves = max(types.count(ForceType.CORPS), types.count(ForceType.TASK_FORCE))
    count = types.count(ForceType.LOADED) or most_halves
    return matching.with_types(force, [ForceType.LOADED] * count)


@reader.rule("form_first")
def read_form(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    """Read an order that begins with FORM, and may name no space."""
    meant = _forces_meant(tree, types_in(tree), context, needed=_HALVES)
    yield Candidates([StackForm(as_halves(force)) for force in meant])


@reader.rule("unplaced")
def _read_disembark(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    types = types_in(tree) or (ForceType.LOADED,)
    meant = _forces_meant(tree, types, context, needed=frozenset({ForceType.LOADED}))
    yield Candidates([StackDisembark(as_loaded(force)) for force in meant])


def order_other_half(context: OrderContext, others: OtherOrders) -> Iterator[Candidates]:
    """Give the order to form that a trailing "form C/T" implies.

    Those words also speak to the sender's units of the other type that wait in the space or are sent there.
    """
    own = [order for order in others.own if isinstance(order, StackMove | StackForm)]
    if not own or context.phase != context.position.phase:
        return
    last = own[-1]
    types = forces.force_types(last.units)
    if len(types) > 1:
        return
    (missing_type,) = _HALVES - types
    space = _space_of_forming(last)
    orders = standing_orders(others)
    if _is_ordered_to_form(missing_type, space, orders):
        return

    unordered = context.variant.resolver.duty(context.position, last.power, orders).units
    available = forces.in_space(space, unordered)
    for order in orders:
        if isinstance(order, StackMove) and order.to.province == space:
            available += [unit.at(order.to) for unit in order.units]
    other_half = forces.of_type(missing_type, available)[: len(last.units)]
    if other_half:
        yield from keep_orders_on_file({space}, orders, others)
        yield Candidates([StackForm(tuple(other_half))], remark="a C/T needs both its halves")


def _space_of_forming(order: StackMove | StackForm) -> str:
    if isinstance(order, StackMove):
        return order.to.province
    return order.space


def _is_ordered_to_form(kind: ForceType, space: str, orders: Sequence[Order]) -> bool:
    for order in orders:
        if not isinstance(order, StackMove | StackForm):
            continue
        forms = isinstance(order, StackForm) or order.form
        if forms and _space_of_forming(order) == space and kind in forces.force_types(order.units):
            return True
    return False


def _forces_meant(
    tree: Node, types: tuple[ForceType, ...], context: OrderContext, needed: frozenset[ForceType]
) -> list[Force]:
    """List the force in the space named, or else in each coastal space where the sender has what the order needs."""
    names = children(tree, UnitName)
    if names:
        in_named_space = matching.own_forces(WrittenForce(names[0]), context, context.phase)
        return [matching.with_types(force, types) for force in in_named_space]

    power = context.sender()
    found = []
    for space, stack in forces.stacks(forces.in_order(context.position.units)).items():
        own = [unit for unit in stack if forces.has_share(power, unit)]
        if needed <= forces.force_types(own) and space not in context.variant.board.seas:
            found.append(matching.make_force(power, types, own[-1].place))
    if not found:
        raise UnreadableError("I can't tell which units are meant. Please name their space.")
    return found
