"""Model orders for an error's hint, made from the sender's own units and fit for the phase."""

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.write import print_unit
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.position import Unit


def examples(context: OrderContext) -> str:
    return f" Orders look like these: {'; '.join(_orders(context))}."


def _orders(context: OrderContext) -> list[str]:
    variant, position, board = context.variant, context.position, context.variant.board
    units = [unit for unit in position.units if context.power in (None, unit.power)]
    for beaten in position.dislodged:
        if context.power in (None, beaten.unit.power):
            name = print_unit(beaten.unit, variant)
            return [*(f"{name} retreats to {board.name(to)}" for to in beaten.retreats[:1]), f"{name} disbands"]
    if context.power and position.phase.kind is PhaseKind.ADJUSTMENTS:
        if units and variant.resolver.duty(position, context.power).removals:
            return [f"Remove {print_unit(units[0], variant)}"]
        homes = (home for home in position.homes.get(context.power, ()) if home not in position.occupant)
        free = [home for home in homes if position.centers.get(home) == context.power]
        return [*(f"Build {next(iter(variant.unit_types))} {board.name(home)}" for home in free[:1]), "Waive"]
    return _moves(units, context) if units else ["a unit, a dash and where it goes"]


def _moves(units: list[Unit], context: OrderContext) -> list[str]:
    variant, board = context.variant, context.variant.board
    pairs = ((a, b) for a in units for b in units if a.province != b.province and a.reaches(board, b.province))
    helper, unit = next(pairs, (None, units[0]))
    name = print_unit(unit, variant)
    places = sorted(unit.moves(board), key=lambda to: (to.province in context.position.occupant, str(to)))
    support = [f"{print_unit(helper, variant)} S {name}"] if helper else []
    return [*(f"{name}-{board.name(to)}" for to in places[:1]), f"{name} holds", *support]
