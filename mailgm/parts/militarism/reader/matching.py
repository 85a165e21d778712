"""Which units on the board a written force means. Where a name fits several spaces, there is a force for each."""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.language.orders.conditions import province_of
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.tree import PlaceName
from mailgm.parts.militarism.reader.written import WrittenForce
from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.forces import Force, ForceType, force_type
from mailgm.rules.board import Place
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.position import NOBODY, Unit, UnitKind


def make_force(power: str, types: Sequence[ForceType], place: Place) -> Force:
    """Make one unit of each of these types, whether or not the board has them."""
    return forces.in_order(forces.make(power, kind, place) for kind in types)


def with_types(force: Force, types: Sequence[ForceType]) -> Force:
    """Make a force of other types, with the same power and place. The last unit is the likeliest to have a coast."""
    return make_force(force[0].power, types, force[-1].place)


def own_forces(written: WrittenForce, context: OrderContext, phase: Phase) -> list[Force]:
    """List the forces that an order may be given to. Where the sender has no such units, they are made up."""
    position = context.position
    power = context.power or context.label
    is_now = phase == position.phase
    units = list(position.units)
    if is_now and phase.kind is PhaseKind.RETREATS:
        units = [each.unit for each in position.dislodged]
    if power is not None:
        units = [unit for unit in units if forces.has_share(power, unit)]

    found = []
    for space in _spaces_meant(written, units, is_now=is_now):
        there = forces.in_space(space, units)
        sender = power or _likeliest_owner(written, there) or context.sender(space)
        there = [unit for unit in there if forces.has_share(sender, unit)]
        types = _corrected_types(written.types, there, context) if is_now else written.types
        found.append(_force_in(replace(written, types=types), sender, space, there, context))
    return found


def aided_forces(written: WrittenForce, context: OrderContext) -> list[Force]:
    """List the forces that a support or a convoy may be for. One that isn't there now belongs to NOBODY."""
    units = [unit for unit in context.position.units if not forces.is_plane(unit)]
    is_now = context.phase == context.position.phase
    found = []
    for space in _spaces_meant(written, units, is_now=is_now):
        there = forces.in_space(space, units)
        owner = there[0].power if there and is_now else NOBODY
        found.append(_force_in(written, owner, space, there, context))
    return found


def correction_remark(written: WrittenForce, force: Force, context: OrderContext) -> str:
    """Give a remark for the receipt, if the force isn't of the type that was written."""
    if written.types and force_type(force[0]) not in written.types:
        return f"that is what you have in {context.variant.board.name(force[0].province)}"
    return ""


def destinations(force: Force, place: PlaceName, context: OrderContext) -> list[Place]:
    """List the places that a destination may mean. They have a coast only if the force has ships."""
    mover = next((unit for unit in force if unit.kind is UnitKind.FLEET), force[0])
    return context.landings(mover, place)


def land_province(place: PlaceName, context: OrderContext) -> str:
    """Decide which province a name means where a plane is to stand, so that land is preferred to sea."""
    seas = context.variant.board.seas
    return province_of(place.name, context, lambda code: code not in seas)


def _likeliest_owner(written: WrittenForce, there: Sequence[Unit]) -> str | None:
    """Guess whose order it is, in a letter that may speak for any power."""
    alike = [unit for unit in there if force_type(unit) in written.types]
    likeliest_first = alike or sorted(there, key=forces.is_plane)
    if not likeliest_first:
        return None
    return likeliest_first[0].power


def _spaces_meant(written: WrittenForce, units: Sequence[Unit], *, is_now: bool) -> Sequence[str]:
    """Narrow a name down to the spaces in which such units stand.

    An exact name gives way only if it lacks the type that was written, and another space of that name has it now.
    """
    name = written.where.name
    there = [unit for unit in units if unit.province in name.provinces]
    occupied = [unit.province for unit in there]
    with_that_type = [unit.province for unit in there if not written.types or force_type(unit) in written.types]
    if name.exact and (name.exact in with_that_type or not with_that_type or not is_now):
        return [name.exact]
    return list(dict.fromkeys(with_that_type or occupied)) or name.provinces


def _corrected_types(
    types: tuple[ForceType, ...], there: Sequence[Unit], context: OrderContext
) -> tuple[ForceType, ...]:
    """Forgive a wrong type where the stack has only one, unless a C/T could disembark into what was written."""
    present = forces.force_types(there) - {ForceType.PLANE}
    if len(set(types)) != 1 or len(present) != 1:
        return types
    written_type = types[0]
    (actual_type,) = present
    if written_type in (actual_type, ForceType.PLANE):
        return types
    if actual_type is ForceType.LOADED and context.position.phase.kind is not PhaseKind.RETREATS:
        is_ashore = there[0].province not in context.variant.board.seas
        may_disembark = is_ashore or any(forces.is_shared(unit) for unit in there)
        if may_disembark or written_type is ForceType.CORPS:
            return types
    return (actual_type,) * len(types)


def _force_in(written: WrittenForce, power: str, space: str, there: Sequence[Unit], context: OrderContext) -> Force:
    """Make the force in one space. What the writer left out is taken from the units that are there."""
    place = Place(space, _coast_meant(written, space, there, context))
    types = written.types or _types_there(place, there, context)
    return make_force(power, types, place)


def _coast_meant(written: WrittenForce, space: str, there: Sequence[Unit], context: OrderContext) -> str | None:
    written_coast = written.where.coast if context.variant.board[space].coasts else None
    occupied_coasts = {unit.coast for unit in there if unit.coast}
    if len(occupied_coasts) == 1 and (written_coast is None or context.phase == context.position.phase):
        return occupied_coasts.pop()
    return written_coast


def _types_there(place: Place, there: Sequence[Unit], context: OrderContext) -> list[ForceType]:
    """List the types that a bare space stands for: its stack, or else its planes, or else one unit that suits it."""
    if place.coast:
        there = [unit for unit in there if unit.coast in (None, place.coast)]
    stack = [unit for unit in there if not forces.is_plane(unit)]
    if there:
        return [force_type(unit) for unit in stack or there]
    if place.coast or place.province in context.variant.board.seas:
        return [ForceType.TASK_FORCE]
    return [ForceType.CORPS]
