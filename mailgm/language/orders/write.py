"""Orders as text: the codes of the JSON, and the full names of the zine. Both read back as the same order."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache, singledispatch

from mailgm.rules.orders import Build, Convoy, Disband, Hold, Move, Order, Remove, Retreat, Support, Waive
from mailgm.rules.position import Unit
from mailgm.rules.variant import Variant


@lru_cache(maxsize=4096)
def write_unit(unit: Unit, variant: Variant) -> str:
    """Write a unit in codes, as in `F SPA/SC`."""
    return f"{variant.symbol(unit)} {unit.place}"


def print_unit(unit: Unit, variant: Variant) -> str:
    """Write a unit with its province's full name, as in `A Paris`."""
    return print_units([unit], variant)[0]


def print_units(units: Iterable[Unit], variant: Variant) -> list[str]:
    """Write units with full names. Those that are alike go together, as in `3C Paris` or `A Paris (x2)`."""
    printed = []
    for unit, count in Counter(units).items():
        entries = variant.resolver.write_units([unit] * count)
        symbol = entries[0].split()[0].removeprefix("1")
        times = f" (x{count})" if len(entries) > 1 else ""
        printed.append(f"{symbol} {variant.board.name(unit.place)}{times}")
    return printed


def print_other(unit: Unit, sender: str, variant: Variant) -> str:
    """Write a unit that an order speaks of, with its nationality if it is foreign."""
    printed = print_unit(unit, variant)
    if unit.power == sender or unit.power not in variant.powers:
        return printed
    return f"{variant.powers[unit.power].adjective} {printed}"


@singledispatch
def write_order(order: Order, variant: Variant) -> str:
    """Write an order in codes, as in `A MAR S A PAR - BUR`."""
    match order:
        case Move(unit, to, via_convoy):
            rest = f"- {to}"
            if via_convoy:
                rest += " VIA"
        case Support(unit, supported, into):
            rest = f"S {write_unit(supported, variant)}"
            if into:
                rest += f" - {into}"
        case Hold(unit):
            rest = "H"
        case Convoy(unit, army, shore):
            rest = f"C {write_unit(army, variant)} - {shore}"
        case Retreat(unit, to):
            rest = f"R {to}"
        case Disband(unit) | Remove(unit):
            rest = "D"
        case Build(unit):
            rest = "B"
        case Waive():
            return "WAIVE"
        case _:
            raise TypeError(f"{type(order).__name__} has no written form")
    return f"{write_unit(unit, variant)} {rest}"


@singledispatch
def print_order(order: Order, variant: Variant) -> str:
    """Write an order with full names, as in `A Marseilles (S) A Paris-Burgundy`."""
    name = variant.board.name
    match order:
        case Waive(power):
            label = f"{variant.powers[power].name}: " if variant.has_sides else ""
            return f"{label}Waive a build"
        case Build(unit):
            return f"Build {print_unit(unit, variant)}"
        case Remove(unit):
            return f"Remove {print_unit(unit, variant)}"
        case Hold(unit):
            rest = " holds"
        case Move(unit, to, via_convoy):
            rest = f"-{name(to)}"
            if via_convoy:
                rest += " by convoy"
        case Support(unit, supported, into):
            rest = f" (S) {print_other(supported, unit.power, variant)}"
            if into:
                rest += f"-{name(into)}"
        case Convoy(unit, army, shore):
            rest = f" (C) {print_other(army, unit.power, variant)}-{name(shore)}"
        case Retreat(unit, to):
            rest = f" retreats to {name(to)}"
        case Disband(unit):
            rest = " disbands"
        case _:
            return write_order(order, variant)
    return print_unit(unit, variant) + rest
