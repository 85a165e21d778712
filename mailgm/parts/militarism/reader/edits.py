"""The force that a GM places or deletes: `2C Bud`, `CT Cly`, `Austrian P War`, `C/T Nth WITH France`."""

import re
from collections import Counter

from mailgm.language.orders.lines import statements_in
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.stacks import read_stack
from mailgm.language.powers import read_power
from mailgm.language.tokens import tidy
from mailgm.parts.militarism.reader.matching import make_force
from mailgm.parts.militarism.reader.written import WrittenForce, forces_in
from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.forces import Force, force_type
from mailgm.parts.militarism.rules.resolver import StackedResolver
from mailgm.rules.board import Place
from mailgm.rules.position import Position, Unit
from mailgm.rules.variant import Variant

_LONGEST_TEXT = 100
_PASSENGER = re.compile(r"(?i) (?:with|carrying) (?:an? )?(.+?)(?: C| corps)?$")


@read_stack.register
def _read_stack(resolver: StackedResolver, text: str, power: str, position: Position | None = None) -> Force:
    """Read new units of the power, or given a position, some that are on the board. Raises ValueError."""
    variant = resolver.variant
    line = tidy(text[:_LONGEST_TEXT])
    passenger = None
    aboard = _PASSENGER.search(line)
    if aboard:
        passenger = read_power(aboard[1], variant)
        line = line[: aboard.start()]
    written, written_power = _read_force(line, variant)
    place = _place_meant(written, variant)
    if position is None:
        return _new_units(written, place, power, passenger, variant)
    there = [unit for unit in position.units if _fits(unit, place, power or written_power, passenger)]
    return _choose_units(written, forces.in_order(there), variant.board.name(place))


def _read_force(line: str, variant: Variant) -> tuple[WrittenForce, str | None]:
    """Read the line as one force, and give the power that it names, if any.

    The line is parsed as an order to hold, which is the one order that adds nothing to its force.
    """
    statements = statements_in(variant, f"{line} H")
    unreadable = ValueError(f"I couldn't read “{line}” as units in one space. Write it like 2C Bud or C/T Nth.")
    if len(statements) != 1 or not statements[0].tree:
        raise unreadable
    statement = statements[0]
    try:
        found = forces_in(statements[0].tree)
    except UnreadableError as error:
        raise ValueError(str(error)) from None
    if len(found) != 1 or len(statement.names) != 1 or statement.kind != "command":
        raise unreadable
    return found[0], statement.value("POWER")


def _place_meant(written: WrittenForce, variant: Variant) -> Place:
    name = written.where.name
    if not name.exact and len(name.provinces) > 1:
        names = " or ".join(variant.board.name(code) for code in name.provinces)
        raise ValueError(f"“{name.text}” may be {names}.")
    space = name.exact or name.provinces[0]
    if variant.board[space].coasts:
        return Place(space, written.where.coast)
    return Place(space)


def _new_units(written: WrittenForce, place: Place, power: str, passenger: str | None, variant: Variant) -> Force:
    units = make_force(power, written.types, place)
    if not units:
        raise ValueError("Please say what to place there: C, T, P or C/T.")
    if not all(forces.can_stand(variant, unit) for unit in units):
        if variant.board[place.province].coasts and not place.coast:
            raise ValueError("Please say which coast.")
        raise ValueError("That unit can't stand there.")
    if not passenger:
        return units
    if not all(unit.cargo for unit in units):
        raise ValueError("Only a C/T can have another power's corps aboard.")
    return tuple(forces.with_passenger(unit, passenger) for unit in units)


def _fits(unit: Unit, place: Place, power: str | None, passenger: str | None) -> bool:
    """Say whether the unit agrees with all that the GM wrote, apart from its type."""
    if unit.province != place.province or power not in (None, unit.power):
        return False
    if place.coast and unit.coast and unit.coast != place.coast:
        return False
    return passenger is None or (unit.cargo is not None and unit.cargo.power == passenger)


def _choose_units(written: WrittenForce, there: Force, place_name: str) -> Force:
    """Choose the units of the types written. With none written, that is the stack, or failing that the planes."""
    chosen: list[Unit] = []
    for kind, count in Counter(written.types).items():
        chosen += forces.of_type(kind, there)[:count]
    if not written.types:
        chosen = [unit for unit in there if not forces.is_plane(unit)] or list(there)

    if not chosen or len(chosen) < len(written.types):
        present = ", ".join(forces.write_entries(there)) or "none"
        raise ValueError(f"There are no such units in {place_name}. It has {present}.")
    chosen_types = forces.force_types(chosen)
    owners = {unit.power for unit in there if force_type(unit) in chosen_types}
    if len(owners) > 1:
        raise ValueError(f"More than one power has such units in {place_name}. Please name it first.")
    return tuple(chosen)
