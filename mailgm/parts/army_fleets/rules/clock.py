"""How many moves each army has spent aboard."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from mailgm.rules.position import Position, Unit
from mailgm.rules.records import record

_FACT = "army-fleets"


@record("army-fleets.clock")
class Clock:
    """Holds the moves that armies have spent aboard, by power and then by sea."""

    moves: Mapping[str, Mapping[str, int]]


def moves_aboard(position: Position, fleet: Unit) -> int:
    """Count the moves that the fleet's army has spent aboard. One that began the game there has spent none."""
    clock = position.fact(_FACT, Clock)
    if clock is None or fleet.cargo is None:
        return 0
    return clock.moves.get(fleet.power, {}).get(fleet.province, 0)


def loaded_fleets(position: Position) -> list[Unit]:
    """List the fleets that have an army aboard, with any that have yet to retreat."""
    units = [*position.units, *(each.unit for each in position.dislodged)]
    return sorted((unit for unit in units if unit.cargo), key=lambda unit: (unit.power, unit.province))


def by_power(counts: Iterable[tuple[Unit, int]]) -> dict[str, dict[str, int]]:
    """Arrange each fleet's count by its power and its sea."""
    moves: dict[str, dict[str, int]] = {}
    for fleet, count in counts:
        if count:
            moves.setdefault(fleet.power, {})[fleet.province] = count
    return moves


def with_clock(position: Position, counts: Iterable[tuple[Unit, int]]) -> Position:
    """Give the position with these counts in place of all that it had."""
    moves = by_power(counts)
    if moves:
        return position.with_fact(_FACT, Clock(moves))
    return replace(position, facts={name: fact for name, fact in position.facts.items() if name != _FACT})
