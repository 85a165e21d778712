"""The force that a GM places or deletes: `2C Bud`, `CT Cly`, `Austrian P War`, `C/T Nth WITH France`."""

import re
from dataclasses import replace

from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.stacks import read_stack
from mailgm.language.orders.statements import statements_in
from mailgm.language.orders.tokens import tidy
from mailgm.language.powers import read_power
from mailgm.parts.militarism.reader import naming
from mailgm.parts.militarism.reader.naming import Force, Named
from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.forces import force_type
from mailgm.parts.militarism.rules.resolver import StackedResolver
from mailgm.rules.board import Place
from mailgm.rules.position import Position, Unit
from mailgm.rules.variant import Variant

_LONGEST = 100
_PASSENGER = re.compile(r"(?i) (?:with|carrying) (?:an? )?(.+?)(?: C| corps)?$")


@read_stack.register
def _read(resolver: StackedResolver, text: str, power: str, position: Position | None = None) -> Force:
    variant, line = resolver.variant, tidy(text[:_LONGEST])
    aboard = _PASSENGER.search(line)
    passenger = read_power(aboard[1], variant) if aboard else None
    named, label = _named(line[: aboard.start()] if aboard else line, variant)
    name = named.where.name
    if not name.exact and len(name.provinces) > 1:
        raise ValueError(f"“{name.text}” may be {' or '.join(map(variant.board.name, name.provinces))}.")
    space = name.exact or name.provinces[0]
    place = Place(space, named.where.coast if variant.board[space].coasts else None)
    if position:
        return _on_board(named, place, power or label, passenger, position, variant)
    return _new(named, place, power, passenger, variant)


def _named(line: str, variant: Variant) -> tuple[Named, str | None]:
    """The line is read as an order to hold, which is the one order that adds nothing to its force."""
    found = statements_in(variant, f"{line} H")
    try:
        named = naming.named_in(found[0].tree) if len(found) == 1 and found[0].tree else []
    except UnreadableError as error:
        raise ValueError(str(error)) from None
    if len(named) != 1 or len(found[0].names) != 1 or found[0].kind != "command":
        raise ValueError(f"I couldn't read “{line}” as units in one space. Write it like 2C Bud or C/T Nth.")
    return named[0], found[0].value("POWER")


def _new(named: Named, place: Place, power: str, passenger: str | None, variant: Variant) -> Force:
    units = naming.made(power, named.arms, place)
    if not units:
        raise ValueError("Please say what to place there: C, T, P or C/T.")
    if not all(forces.can_stand(variant, unit) for unit in units):
        coastless = variant.board[place.province].coasts and not place.coast
        raise ValueError("Please say which coast." if coastless else "That unit can't stand there.")
    if passenger and not all(unit.cargo for unit in units):
        raise ValueError("Only a C/T can have another power's corps aboard.")
    return tuple(replace(u, cargo=replace(u.cargo, power=passenger)) if u.cargo and passenger else u for u in units)


def _on_board(
    named: Named, place: Place, power: str | None, passenger: str | None, position: Position, variant: Variant
) -> Force:
    def fits(unit: Unit) -> bool:
        carries = passenger is None or (unit.cargo is not None and unit.cargo.power == passenger)
        on_coast = None in (place.coast, unit.coast) or unit.coast == place.coast
        return unit.province == place.province and power in (None, unit.power) and on_coast and carries

    there = forces.in_order(filter(fits, position.units))
    chosen = [unit for unit in there if not forces.is_plane(unit)] or list(there)
    if named.arms:
        alike = {kind: [unit for unit in there if force_type(unit) is kind] for kind in dict.fromkeys(named.arms)}
        chosen = [unit for kind, units in alike.items() for unit in units[: named.arms.count(kind)]]
    if not chosen or len(chosen) < len(named.arms):
        listed = ", ".join(forces.write_entries(there)) or "none"
        raise ValueError(f"There are no such units in {variant.board.name(place)}. It has {listed}.")
    if len({unit.power for unit in there if force_type(unit) in map(force_type, chosen)}) > 1:
        raise ValueError(f"More than one power has such units in {variant.board.name(place)}. Please name it first.")
    return tuple(chosen)
