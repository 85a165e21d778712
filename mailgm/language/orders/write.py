"""Orders as text: the codes of the JSON, and the full names of the zine. Both read back as the same order."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache, singledispatch

from mailgm.rules.orders import Build, Convoy, Disband, Hold, Move, Order, Remove, Retreat, Support, Waive
from mailgm.rules.position import Unit
from mailgm.rules.variant import Variant


@lru_cache(maxsize=4096)
def write_unit(unit: Unit, variant: Variant) -> str:
    return f"{variant.symbol(unit)} {unit.place}"


def print_unit(unit: Unit, variant: Variant) -> str:
    return print_units([unit], variant)[0]


def print_units(units: Iterable[Unit], variant: Variant) -> list[str]:
    """Those that are alike go together, as the resolver lists them: `A Paris`, or `3C Paris` and `C/T Brest`."""
    counted = Counter(units).items()
    listed = ((variant.resolver.write_units([unit] * count)[0].split()[0], unit.place) for unit, count in counted)
    return [f"{symbol.removeprefix('1')} {variant.board.name(place)}" for symbol, place in listed]


def print_other(unit: Unit, sender: str, variant: Variant) -> str:
    """A unit that an order speaks of, with its nationality if it is foreign."""
    power = variant.powers.get(unit.power) if unit.power != sender else None
    return (f"{power.adjective} " if power else "") + print_unit(unit, variant)


@singledispatch
def write_order(order: Order, variant: Variant) -> str:
    """As in `A MAR S A PAR - BUR`."""
    match order:
        case Move(unit, to, via_convoy):
            rest = f"- {to} VIA" if via_convoy else f"- {to}"
        case Support(unit, supported, into):
            rest = f"S {write_unit(supported, variant)}" + (f" - {into}" if into else "")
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
    """As in `A Marseilles (S) A Paris-Burgundy`."""
    name = variant.board.name
    match order:
        case Waive():
            return "Waive a build"
        case Build(unit) | Remove(unit):
            return f"{'Build' if isinstance(order, Build) else 'Remove'} {print_unit(unit, variant)}"
        case Hold(unit):
            rest = " holds"
        case Move(unit, to, via_convoy):
            rest = f"-{name(to)}" + (" by convoy" if via_convoy else "")
        case Support(unit, supported, into):
            rest = f" (S) {print_other(supported, unit.power, variant)}" + (f"-{name(into)}" if into else "")
        case Convoy(unit, army, shore):
            rest = f" (C) {print_other(army, unit.power, variant)}-{name(shore)}"
        case Retreat(unit, to):
            rest = f" retreats to {name(to)}"
        case Disband(unit):
            rest = " disbands"
        case _:
            return write_order(order, variant)
    return print_unit(unit, variant) + rest
