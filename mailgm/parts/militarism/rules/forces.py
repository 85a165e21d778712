"""Corps, task forces and planes: what each costs, how many fit in a space, and how a stack is listed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum

from mailgm.rules.board import Place, Terrain
from mailgm.rules.position import Unit, UnitKind
from mailgm.rules.variant import Variant

LIMIT = 3
"""Of corps, task forces and C/Ts in a space together, and again of planes (7, 18)."""
FIRST_LIMIT = 4
"""The one stack that the first builds may make (8)."""

_ENTRY = re.compile(r"([1-9]?) ?(C/T|[CTP]) +(.+)", re.IGNORECASE)


class ForceType(StrEnum):
    CORPS = "C"
    TASK_FORCE = "T"
    LOADED = "C/T"
    PLANE = "P"


COSTS = {ForceType.CORPS: 3, ForceType.TASK_FORCE: 3, ForceType.LOADED: 6, ForceType.PLANE: 4}
_ARMS = {UnitKind.ARMY: ForceType.CORPS, UnitKind.FLEET: ForceType.TASK_FORCE, UnitKind.PLANE: ForceType.PLANE}
_RANKS = {kind: rank for rank, kind in enumerate(ForceType)}


def force_type(unit: Unit) -> ForceType:
    return ForceType.LOADED if unit.cargo else _ARMS[unit.kind]


def make(power: str, kind: ForceType, place: Place) -> Unit:
    if kind is ForceType.CORPS:
        return Unit(power, UnitKind.ARMY, place.province)
    if kind is ForceType.PLANE:
        return Unit(power, UnitKind.PLANE, place.province)
    cargo = make(power, ForceType.CORPS, place) if kind is ForceType.LOADED else None
    return Unit(power, UnitKind.FLEET, place.province, place.coast, cargo=cargo)


def is_plane(unit: Unit) -> bool:
    return unit.kind is UnitKind.PLANE


def is_shared(unit: Unit) -> bool:
    """Whether it is a C/T of two nations, which counts as the task force's wherever one power must be named (20)."""
    return unit.cargo is not None and unit.cargo.power != unit.power


def halves(unit: Unit) -> tuple[Unit, ...]:
    """A C/T's task force and its corps. Any other unit is whole."""
    return (replace(unit, cargo=None), unit.cargo) if unit.cargo else (unit,)


def has_share(power: str, unit: Unit) -> bool:
    return unit.power == power or (unit.cargo is not None and unit.cargo.power == power)


def cost(units: Iterable[Unit]) -> int:
    return sum(COSTS[force_type(unit)] for unit in units)


def in_order(units: Iterable[Unit]) -> tuple[Unit, ...]:
    """Sorted, so that no result depends on how a position happened to be listed."""

    def rank(unit: Unit) -> tuple[str, str, int, bool, str, str]:
        passenger = unit.cargo.power if unit.cargo else ""
        return unit.power, unit.province, _RANKS[force_type(unit)], is_shared(unit), unit.coast or "", passenger

    return tuple(sorted(units, key=rank))


def without(units: Iterable[Unit], gone: Iterable[Unit]) -> tuple[Unit, ...]:
    return in_order((Counter(units) - Counter(gone)).elements())


def stacks(units: Iterable[Unit]) -> dict[str, list[Unit]]:
    """The corps, task forces and C/Ts in each space that has any."""
    found = defaultdict(list)
    for unit in units:
        if not is_plane(unit):
            found[unit.province].append(unit)
    return dict(found)


def crowded(units: Iterable[Unit]) -> str | None:
    """A space that breaks the stacking limits (7, 8) or holds two nations (20)."""
    units = in_order(units)
    planes = Counter(unit.province for unit in units if is_plane(unit))
    over = [space for space, count in planes.items() if count > LIMIT]
    with_four: set[str] = set()
    for space, stack in stacks(units).items():
        limit = LIMIT if stack[0].power in with_four else FIRST_LIMIT
        if len(stack) > limit or len({unit.power for unit in stack}) > 1:
            over.append(space)
        if len(stack) > LIMIT:
            with_four.add(stack[0].power)
    return min(over, default=None)


def can_stand(variant: Variant, unit: Unit) -> bool:
    if is_plane(unit):
        return variant.board[unit.province].terrain in (Terrain.LAND, Terrain.COAST)
    return variant.can_stand(unit)


def read_entry(variant: Variant, power: str, entry: str) -> list[Unit]:
    """Read `2C BUD`, `1T SPA/SC`, `3P GRE` or `1C/T NTH`."""
    found = _ENTRY.fullmatch(entry.strip())
    if found is None:
        raise ValueError(f"{entry!r} must begin with a number and C, T, P or C/T, as in '2C BUD'")
    unit = make(power, ForceType(found[2].upper()), variant.board.place(found[3]))
    if not can_stand(variant, unit):
        needs_coast = unit.kind is UnitKind.FLEET and variant.board[unit.province].coasts
        raise ValueError(f"{entry!r} needs a coast" if needs_coast else f"{entry!r} can't stand there")
    return [unit] * int(found[1] or 1)


def write_entries(units: Iterable[Unit]) -> list[str]:
    counts = Counter((force_type(unit), unit.place) for unit in in_order(units))
    return [f"{count}{kind} {place}" for (kind, place), count in counts.items()]
