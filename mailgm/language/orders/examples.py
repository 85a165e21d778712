"""Model orders for an error's hint, made from the sender's own units and fit for the phase."""

from itertools import product

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.write import print_unit
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.position import Dislodgement, Unit


def examples(context: OrderContext) -> str:
    """Write the sentence that shows what the sender's orders could look like."""
    return f" Orders look like these: {'; '.join(_orders(context))}."


def _orders(context: OrderContext) -> list[str]:
    for dislodgement in context.position.dislodged:
        if context.may_order(dislodgement.unit):
            return _retreats(dislodgement, context)
    units = context.own_units()
    if context.power and context.position.phase.kind is PhaseKind.ADJUSTMENTS:
        adjusting = (power for power in context.powers if context.variant.resolver.duty(context.position, power))
        return _adjustments(next(adjusting, context.power), units, context)
    if not units:
        return ["a unit, a dash and where it goes"]
    return _moves(units, context)


def _retreats(dislodgement: Dislodgement, context: OrderContext) -> list[str]:
    name = print_unit(dislodgement.unit, context.variant)
    retreats = [f"{name} retreats to {context.variant.board.name(to)}" for to in dislodgement.retreats[:1]]
    return [*retreats, f"{name} disbands"]


def _adjustments(power: str, units: list[Unit], context: OrderContext) -> list[str]:
    variant, position = context.variant, context.position
    units = [unit for unit in units if unit.power == power]
    if units and variant.resolver.duty(position, power).removals:
        return [f"Remove {print_unit(units[0], variant)}"]
    for home in position.homes.get(power, ()):
        if home not in position.occupant and position.centers.get(home) == power:
            symbol = next(iter(variant.unit_types))
            return [f"Build {symbol} {variant.board.name(home)}", "Waive"]
    return ["Waive"]


def _moves(units: list[Unit], context: OrderContext) -> list[str]:
    variant, board = context.variant, context.variant.board
    supporter, unit = _supporting_pair(units, context)
    name = print_unit(unit, variant)
    empty_first = sorted(unit.moves(board), key=lambda to: (to.province in context.position.occupant, str(to)))
    orders = [f"{name}-{board.name(to)}" for to in empty_first[:1]]
    orders.append(f"{name} holds")
    if supporter:
        orders.append(f"{print_unit(supporter, variant)} S {name}")
    return orders


def _supporting_pair(units: list[Unit], context: OrderContext) -> tuple[Unit | None, Unit]:
    """Find a unit that can support another, and that other. Failing that, give the first unit with no supporter."""
    for supporter, unit in product(units, units):
        if supporter.province != unit.province and supporter.reaches(context.variant.board, unit.province):
            return supporter, unit
    return None, units[0]
