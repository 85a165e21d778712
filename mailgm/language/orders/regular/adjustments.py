"""Reading builds and removals."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from lark import Token

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Deferred, OtherOrders
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.regular.retreats import OFF_THE_BOARD, dislodged_provinces, retreats_of
from mailgm.language.orders.regular.units import listed_units, loose_type
from mailgm.language.orders.tree import Node, UnitName, children, number, token
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Build, Remove, Waive
from mailgm.rules.position import Unit, UnitKind, UnitType

T = TypeVar("T")

_MOST_IN_ONE_ORDER = 50


def read_build(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read "Build A Par, F Bre", "A Par B" and "Build armies in Paris and Brest"."""
    type_for_all = loose_type(tree)
    type_in_plural = None
    items = listed_units(tree) or tree.subtrees("builds")[0].children
    for item in _counted(items, tree, context):
        if isinstance(item, Node):
            yield from read_waive(item, context)
            continue
        if item.plural:
            type_in_plural = item.type
        elif item.type:
            type_in_plural = None
        if item.type and item is not items[0]:
            type_for_all = None  # In "Build A-Mun, F-Kie", the A is only Munich's.
        if type_for_all and item.type not in (None, type_for_all):
            raise UnreadableError("This names two kinds of unit. Please write BUILD, the kind and the province.")
        yield builds_of(replace(item, type=item.type or type_for_all or type_in_plural), context)


def read_waive(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read "Waive", "Waive 2 builds" and "No builds". Sent ahead unlabelled, they are for a whole side."""
    powers = context.speaks_for
    if len(powers) > 1 and context.is_current(context.next(PhaseKind.ADJUSTMENTS)):
        yield partial(_waives_of_side, tree, context)
        return
    for power in powers:
        yield from _waives(tree, power, context)


def _waives_of_side(tree: Node, context: OrderContext, others: OtherOrders) -> Iterator[Candidates]:
    """Give a waive to the power that has a build to spare after the letter's other orders, if that is plain."""
    spare: list[Waive] = []
    for power in context.powers:
        orders = [order for order in others.letter if order.power == power]
        if not orders and not token(tree, "WAIVE_ALL"):
            # A power whose builds are all on file is not the one that is meant.
            on_file = [order for order in others.on_file if order.power == power]
            if not context.variant.resolver.duty(context.position, power, on_file):
                continue
        spare += [Waive(power)] * context.variant.resolver.duty(context.position, power, orders).builds
    count = len(spare) if token(tree, "WAIVE_ALL") else number(tree) or 1
    if not spare:
        raise UnreadableError("You have no build left to waive. To waive one that is ordered, name its country first.")
    if count < len(spare) and len(set(spare)) > 1:
        name = context.variant.powers[spare[0].power].name
        raise UnreadableError(f"I can't tell which of your countries waives. Please name it, as in “{name}: waive”.")
    for waive in spare[:count]:
        yield Candidates([waive])


def _waives(tree: Node, power: str, context: OrderContext) -> Iterator[Candidates]:
    phase = context.next(PhaseKind.ADJUSTMENTS)
    count = number(tree)
    if token(tree, "WAIVE_ALL") and context.is_current(phase):
        due = context.variant.supply(context.position, power) - len(context.position.forces_of(power))
        count = max(due, 1)
    if count is None:
        count = 1
    for _ in range(min(count, _MOST_IN_ONE_ORDER)):
        yield Candidates([Waive(power)], phase)


def read_remove(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    """Read "Remove A Par" and "A Par D". Among retreats, the same words disband a dislodged unit."""
    verb = str(children(tree, Token)[0])
    if verb == "r" and context.phase.kind is not PhaseKind.ADJUSTMENTS:
        raise UnreadableError("R may mean retreat or remove. Please give the retreat's destination, or write REMOVE.")
    dislodged = set(dislodged_provinces(context))
    for named in _counted(listed_units(tree), tree, context):
        if context.phase.kind is PhaseKind.RETREATS:
            is_retreat = not verb.startswith("rem") or not dislodged.isdisjoint(named.name.provinces)
        else:
            is_retreat = context.section == "RETREATS" or context.beaten in named.name.provinces
        if is_retreat:
            yield from retreats_of(named, OFF_THE_BOARD, context)
        else:
            yield _removals_of(named, context)


def read_remove_kind(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    """Read "remove the fleet", which may be any of the sender's units of that kind."""
    unit_type = loose_type(tree)
    powers = context.speaks_for
    if len(powers) > 1:
        powers = tuple(power for power in powers if _owes_removals(power, context)) or powers
    own_units = [unit for unit in context.position.units if unit.power in powers]
    units = [unit for unit in own_units if unit_type and unit.kind is unit_type.kind]
    phase = context.next(PhaseKind.ADJUSTMENTS)
    yield Candidates([Remove(unit) for unit in units], phase, remark="it is your only unit of that kind")


def read_bare_units(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    """Read "A Par" with no verb, which is an order only where a build or a removal is expected."""
    adjusting = context.phase.kind is PhaseKind.ADJUSTMENTS
    type_in_plural = None
    for named in listed_units(tree):
        if named.type:
            type_in_plural = named.type if named.plural else None
        named = replace(named, type=named.type or type_in_plural)
        if context.section == "REMOVALS":
            yield _removals_of(named, context)
        elif adjusting and _owes_removals(context.own(named)[0].power, context):
            yield _removals_of(named, context, "you have a unit to remove")
        elif context.section == "BUILDS":
            yield builds_of(named, context)
        elif adjusting:
            yield builds_of(named, context, "it is the season of builds")
        elif context.phase.kind is PhaseKind.RETREATS:
            raise UnreadableError(
                "This doesn't say what the unit does. Please add where it retreats to, or “disbands”."
            )
        else:
            raise UnreadableError(
                "This doesn't say what the unit does. Please add a dash and where it goes, or “holds”."
            )


def builds_of(named: UnitName, context: OrderContext, remark: str = "") -> Candidates:
    """Offer every unit that fits the name and could stand there, or failing that, one that the rules will refuse."""
    units: list[Unit] = []
    for code in named.name.provinces:
        units += _new_units(named, code, context)
    possible = [unit for unit in units if context.variant.can_stand(unit)]
    builds = [Build(unit) for unit in possible or units[:1]]
    return Candidates(builds, context.next(PhaseKind.ADJUSTMENTS), remark=remark)


def _counted(items: list[T], tree: Node, context: OrderContext) -> list[T]:
    """Repeat the one unit of "Build two armies in Paris", where a province can hold several."""
    if context.variant.shares_provinces and len(items) == 1 and isinstance(items[0], UnitName):
        return items * min(number(tree) or 1, _MOST_IN_ONE_ORDER)
    return items


def _new_units(named: UnitName, province: str, context: OrderContext) -> Iterator[Unit]:
    power = context.sender(province)
    coasts = context.variant.board[province].coasts
    if named.type:
        types = [named.type]
    elif named.coast and coasts:
        types = [UnitType(UnitKind.FLEET)]
    else:
        types = [UnitType(UnitKind.ARMY), UnitType(UnitKind.FLEET)]
    for kind, strength in types:
        if kind is not UnitKind.FLEET or not coasts:
            yield Unit(power, kind, province, None, strength)
        elif named.coast:
            yield Unit(power, kind, province, named.coast, strength)
        else:
            yield from (Unit(power, kind, province, coast, strength) for coast in coasts)


def _owes_removals(power: str, context: OrderContext) -> bool:
    return bool(context.variant.resolver.duty(context.position, power).removals)


def _removals_of(named: UnitName, context: OrderContext, remark: str = "") -> Candidates:
    phase = context.next(PhaseKind.ADJUSTMENTS)
    return Candidates([Remove(unit) for unit in context.own(named, phase)], phase, remark=remark)
