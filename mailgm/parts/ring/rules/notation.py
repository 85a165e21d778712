"""The Ring in a position's JSON."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mailgm.parts.ring.rules.state import DEALT, TAKERS, WHEREABOUTS, Ring, State, find_ring, given_to, takers
from mailgm.rules.board import Terrain
from mailgm.rules.part_settings import power_in_json, powers_in_json
from mailgm.rules.position import Position
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


def read(variant: Variant, position: Position, data: Mapping[str, Any]) -> Position:
    """Raises ValueError."""
    if data.get("always_take") is not None:
        position = position.with_fact(TAKERS, powers_in_json(variant, "always_take", data["always_take"]))
    given = Table(data).optional("ring", dict)
    if given is None:
        return position
    ring = _read_ring(variant, position, Table(given, "ring"))
    return position.with_fact(WHEREABOUTS, ring).with_fact(DEALT, ring.at)


def write(position: Position) -> dict[str, Any]:
    data: dict[str, Any] = {"always_take": list(takers(position))} if takers(position) else {}
    ring = find_ring(position)
    if ring is None:
        return data
    holder = position.unit_of(ring.power, ring.at)
    details = {
        "power": ring.power,
        "turns": ring.turns if ring.worn else None,
        "aboard": ring.aboard if holder and holder.cargo else None,
        "owes_move": ring.owes_move or None,
    }
    said = {key: value for key, value in details.items() if value is not None}
    return {"ring": {"at": ring.at, "state": ring.state.value, **said}, **data}


def _read_ring(variant: Variant, position: Position, table: Table) -> Ring:
    at, state = variant.board.place(table.get("at", str)).province, table.choice("state", State, State.LYING)
    if variant.board[at].terrain is Terrain.IMPASSABLE:
        raise table.error("at", f"{variant.board.name(at)} is impassable")
    if state is State.LYING:
        return Ring(at)
    named = table.optional("power", str)
    power = power_in_json(variant, "ring.power", named) if named else None
    there = (unit for unit in (*position.units, *(each.unit for each in position.dislodged)) if unit.province == at)
    holder = next((unit for unit in there if power in (None, unit.power)), None)
    if holder is None:
        raise table.error(
            "at", f"there is no {f'{power} ' if power else ''}unit in {variant.board.name(at)} to hold it"
        )
    ring = replace(given_to(holder), state=state, aboard=bool(holder.cargo) and table.get("aboard", bool, True))
    if not ring.worn:
        return ring
    if table.get("turns", int, 0) < 0:
        raise table.error("turns", "can't be less than 0")
    return replace(ring, turns=table.get("turns", int, 0), owes_move=table.get("owes_move", bool, False))
