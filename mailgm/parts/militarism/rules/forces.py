"""Corps, task forces and planes: what each costs, how many fit in a space, and how a stack is listed.

A stack is all the corps, task forces and C/Ts in one space. A C/T is a task force with a corps aboard.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum

from mailgm.rules.board import Place, Terrain
from mailgm.rules.position import Unit, UnitKind
from mailgm.rules.variant import Variant

STACK_LIMIT = 3
"""The most corps, task forces and C/Ts that fit in a space together. As many planes fit besides (7, 18)."""
FIRST_STACK_LIMIT = 4
"""The size of the one larger stack that the first builds may make (8)."""

Force = tuple[Unit, ...]
"""Some units that are named or spoken of together."""

_ENTRY = re.compile(r"([1-9]?) ?(C/T|[CTP]) +(.+)", re.IGNORECASE)


class ForceType(StrEnum):
    """Tells apart the four things that an order can name. The values are the letters of the printed rules."""

    CORPS = "C"
    TASK_FORCE = "T"
    LOADED = "C/T"
    PLANE = "P"


COSTS = {ForceType.CORPS: 3, ForceType.TASK_FORCE: 3, ForceType.LOADED: 6, ForceType.PLANE: 4}
_TYPES = {UnitKind.ARMY: ForceType.CORPS, UnitKind.FLEET: ForceType.TASK_FORCE, UnitKind.PLANE: ForceType.PLANE}
_RANKS = {kind: rank for rank, kind in enumerate(ForceType)}


def force_type(unit: Unit) -> ForceType:
    """Say whether the unit is a corps, a task force, a C/T or a plane."""
    if unit.cargo:
        return ForceType.LOADED
    return _TYPES[unit.kind]


def force_types(units: Iterable[Unit]) -> set[ForceType]:
    """Collect the types that occur among the units."""
    return {force_type(unit) for unit in units}


def of_type(kind: ForceType, units: Iterable[Unit]) -> list[Unit]:
    """Pick out the units of one type."""
    return [unit for unit in units if force_type(unit) is kind]


def in_space(space: str, units: Iterable[Unit]) -> list[Unit]:
    """Pick out the units in one space, planes included."""
    return [unit for unit in units if unit.province == space]


def make(power: str, kind: ForceType, place: Place) -> Unit:
    """Make a unit. Only a task force or a C/T keeps the place's coast."""
    if kind is ForceType.PLANE:
        return Unit(power, UnitKind.PLANE, place.province)
    corps = Unit(power, UnitKind.ARMY, place.province)
    if kind is ForceType.CORPS:
        return corps
    if kind is ForceType.LOADED:
        return Unit(power, UnitKind.FLEET, place.province, place.coast, cargo=corps)
    return Unit(power, UnitKind.FLEET, place.province, place.coast)


def is_plane(unit: Unit) -> bool:
    """Say whether the unit is a plane."""
    return unit.kind is UnitKind.PLANE


def is_shared(unit: Unit) -> bool:
    """Say whether the unit is a C/T of two nations.

    Wherever one power must be named, such a C/T counts as the task force's (20).
    """
    return unit.cargo is not None and unit.cargo.power != unit.power


def halves(unit: Unit) -> Force:
    """Split a C/T into its task force and its corps. Any other unit comes back whole."""
    if unit.cargo:
        return replace(unit, cargo=None), unit.cargo
    return (unit,)


def all_halves(units: Iterable[Unit]) -> list[Unit]:
    """List the units, with each C/T split into its task force and its corps."""
    found: list[Unit] = []
    for unit in units:
        found += halves(unit)
    return found


def with_passenger(ship: Unit, power: str) -> Unit:
    """Copy a C/T, with this power's corps in the place of the one aboard."""
    _, corps = halves(ship)
    return replace(ship, cargo=replace(corps, power=power))


def has_share(power: str, unit: Unit) -> bool:
    """Say whether the power owns the unit, or the corps aboard it."""
    return unit.power == power or (unit.cargo is not None and unit.cargo.power == power)


def cost(units: Iterable[Unit]) -> int:
    """Add up the supply points that the units cost for a year."""
    return sum(COSTS[force_type(unit)] for unit in units)


def in_order(units: Iterable[Unit]) -> Force:
    """Sort units, so that no result depends on how a position happened to be listed."""
    return tuple(sorted(units, key=_sort_key))


def _sort_key(unit: Unit) -> tuple[str, str, int, bool, str, str]:
    passenger = unit.cargo.power if unit.cargo else ""
    return unit.power, unit.province, _RANKS[force_type(unit)], is_shared(unit), unit.coast or "", passenger


def without(units: Iterable[Unit], gone: Iterable[Unit]) -> Force:
    """Take away one unit for each that is `gone`, and sort the rest."""
    left = Counter(units) - Counter(gone)
    return in_order(left.elements())


def by_space(units: Iterable[Unit]) -> dict[str, list[Unit]]:
    """Group the units by their space, keeping their order."""
    found = defaultdict(list)
    for unit in units:
        found[unit.province].append(unit)
    return dict(found)


def by_power_and_space(units: Iterable[Unit]) -> dict[tuple[str, str], list[Unit]]:
    """Sort the units, and group them by their power and their space."""
    found = defaultdict(list)
    for unit in in_order(units):
        found[unit.power, unit.province].append(unit)
    return dict(found)


def stacks(units: Iterable[Unit]) -> dict[str, list[Unit]]:
    """Group the corps, task forces and C/Ts by their space. Planes are left out."""
    return by_space(unit for unit in units if not is_plane(unit))


def crowded(units: Iterable[Unit]) -> str | None:
    """Find a space that breaks the stacking limits (7, 8) or holds two nations (20)."""
    units = in_order(units)
    planes = Counter(unit.province for unit in units if is_plane(unit))
    crowded_spaces = [space for space, count in planes.items() if count > STACK_LIMIT]
    powers_with_four: set[str] = set()
    for space, stack in stacks(units).items():
        power = stack[0].power
        limit = STACK_LIMIT if power in powers_with_four else FIRST_STACK_LIMIT
        is_mixed = any(unit.power != power for unit in stack)
        if len(stack) > limit or is_mixed:
            crowded_spaces.append(space)
        if len(stack) > STACK_LIMIT:
            powers_with_four.add(power)
    return min(crowded_spaces, default=None)


def can_stand(variant: Variant, unit: Unit) -> bool:
    """Say whether the unit's place suits it. A plane needs land."""
    if is_plane(unit):
        return variant.board[unit.province].terrain in (Terrain.LAND, Terrain.COAST)
    return variant.can_stand(unit)


def needs_coast(variant: Variant, unit: Unit) -> bool:
    """Say whether the unit is a ship in a province of several coasts, one of which must be named."""
    return unit.kind is UnitKind.FLEET and bool(variant.board[unit.province].coasts)


def read_entry(variant: Variant, power: str, entry: str) -> list[Unit]:
    """Read an entry of a position: `2C BUD`, `1T SPA/SC`, `3P GRE` or `1C/T NTH`. Raises ValueError."""
    found = _ENTRY.fullmatch(entry.strip())
    if found is None:
        raise ValueError(f"{entry!r} must begin with a number and C, T, P or C/T, as in '2C BUD'")
    count, letters, place = found.groups()
    unit = make(power, ForceType(letters.upper()), variant.board.place(place))
    if can_stand(variant, unit):
        return [unit] * int(count or 1)
    if needs_coast(variant, unit):
        raise ValueError(f"{entry!r} needs a coast")
    raise ValueError(f"{entry!r} can't stand there")


def write_entries(units: Iterable[Unit]) -> list[str]:
    """Write units as the entries that `read_entry` reads."""
    counts = Counter((force_type(unit), unit.place) for unit in in_order(units))
    return [f"{count}{kind} {place}" for (kind, place), count in counts.items()]
