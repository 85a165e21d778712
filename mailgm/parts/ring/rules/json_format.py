"""The Ring in a position's JSON."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mailgm.parts.ring.rules.state import HIDING_PLACE_FACT, RING_FACT, TAKERS_FACT, Ring, RingState, find_ring, takers
from mailgm.rules.board import Terrain
from mailgm.rules.part_settings import power_in_json, powers_in_json
from mailgm.rules.position import Position, Unit
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


def read(variant: Variant, position: Position, data: Mapping[str, Any]) -> Position:
    """Add the keys `always_take`, `ring` and `ring_dropped_by` to a position. Raises ValueError."""
    if data.get("always_take") is not None:
        powers = powers_in_json(variant, "always_take", data["always_take"])
        position = position.with_fact(TAKERS_FACT, powers)
    given = Table(data).optional("ring", dict)
    if given is None:
        return position
    ring = _read_ring(variant, position, Table(given, "ring"))
    if ring.state is RingState.LYING and data.get("ring_dropped_by") is not None:
        dropper = power_in_json(variant, "ring_dropped_by", data["ring_dropped_by"])
        ring = replace(ring, dropped_by=dropper)
    position = position.with_fact(RING_FACT, ring)
    return position.with_fact(HIDING_PLACE_FACT, ring.at)


def write(position: Position) -> dict[str, Any]:
    """Write the keys `ring`, `ring_dropped_by` and `always_take`, as far as the position shows them."""
    data: dict[str, Any] = {}
    ring = find_ring(position)
    if ring:
        data["ring"] = _write_ring(position, ring)
        if position.unit_of(ring.dropped_by, ring.at):
            data["ring_dropped_by"] = ring.dropped_by
    if takers(position):
        data["always_take"] = list(takers(position))
    return data


def _write_ring(position: Position, ring: Ring) -> dict[str, Any]:
    data: dict[str, Any] = {"at": ring.at, "state": ring.state.value}
    if ring.power is not None:
        data["power"] = ring.power
    if ring.worn:
        data["turns"] = ring.turns
    unit = position.unit_of(ring.power, ring.at)
    if unit and unit.cargo:
        data["aboard"] = ring.aboard
    if ring.owes_move:
        data["owes_move"] = True
    return data


def _read_ring(variant: Variant, position: Position, table: Table) -> Ring:
    at = variant.board.place(table.get("at", str)).province
    state = table.choice("state", RingState, RingState.LYING)
    if variant.board[at].terrain is Terrain.IMPASSABLE:
        raise table.error("at", f"{variant.board.name(at)} is impassable")
    if state is RingState.LYING:
        return Ring(at)
    unit = _read_bearer(variant, position, table, at)
    aboard = unit.cargo is not None and table.get("aboard", bool, True)
    ring = Ring(at, state, unit.power, aboard=aboard)
    if not ring.worn:
        return ring
    turns = table.get("turns", int, 0)
    if turns < 0:
        raise table.error("turns", "can't be less than 0")
    return replace(ring, turns=turns, owes_move=table.get("owes_move", bool, False))


def _read_bearer(variant: Variant, position: Position, table: Table, at: str) -> Unit:
    """Find the unit that has the Ring. The key `power` chooses between a dislodged unit and its victor."""
    power = None
    name = table.optional("power", str)
    if name:
        power = power_in_json(variant, "ring.power", name)
    retreating = [dislodgement.unit for dislodgement in position.dislodged]
    for unit in (*position.units, *retreating):
        if unit.province == at and power in (None, unit.power):
            return unit
    wanted = f"{power} unit" if power else "unit"
    raise table.error("at", f"there is no {wanted} in {variant.board.name(at)} to hold it")
