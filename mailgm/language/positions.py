"""Positions and played phases as the public JSON has them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from mailgm.language.orders.write import write_order
from mailgm.rules import play, sides
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.position import Dislodgement, Draw, Ending, Position, Unit
from mailgm.rules.reasons import Reason
from mailgm.rules.spelling import suggestion
from mailgm.rules.variant import Variant

_write_order = lru_cache(maxsize=1 << 14)(write_order)


def read_position(data: Mapping[str, Any], variant: Variant, seed: str) -> Position:
    """Make the opening position, changed by whichever keys are given. Raises ValueError."""
    position = play.opening(variant, seed)
    if data.get("phase") is not None:
        position = replace(position, phase=read_phase(data["phase"], variant))
    if data.get("units") is not None:
        position = replace(position, units=_read_units(data, "units", variant, variant.resolver.crowded))
    if data.get("centers") is not None:
        position = replace(position, centers=_read_centers(data, variant))
    if data.get("dislodged") is not None:
        position = replace(position, dislodged=tuple(_read_dislodged(data, variant, position)))
    if data.get("winner") is not None:
        position = replace(position, ending=Ending(read_power(data["winner"], variant)))
    if data.get("draw") is not None:
        position = replace(position, ending=_read_draw(data["draw"], variant))
    for part in variant.parts:
        position = part.read_json(position, data)
    return position


def read_phase(text: object, variant: Variant) -> Phase:
    """Read the name or the code of a phase. Raises ValueError."""
    calendar = variant.calendar
    phase = _phase(text, variant) if isinstance(text, str) else None
    if phase is None:
        raise ValueError(f"{text!r} is not a phase of {variant.id}, such as {calendar.code(calendar.first)!r}")
    return phase


@lru_cache(maxsize=1024)
def _phase(text: str, variant: Variant) -> Phase | None:
    return variant.calendar.find(text, variant.calendar.first)


def read_scalar(data: Mapping[str, Any], key: str) -> str | None:
    """Read an optional key that holds a string or a whole number, as a string. Raises ValueError."""
    value = data.get(key)
    if value is None:
        return None
    if not isinstance(value, str | int):
        raise ValueError(f"{key} must be a string or a whole number")
    return str(value)


def read_power(name: object, variant: Variant) -> str:
    """Find the code of the power with this name. Raises ValueError."""
    power = variant.find_power(name) if isinstance(name, str) else None
    if power is None:
        raise ValueError(f"{name!r} is not a power of {variant.id}." + suggestion(str(name), variant.powers))
    return power


def by_power(data: Mapping[str, Any], key: str, variant: Variant) -> dict[str, list[str]]:
    """Read a key that holds a list of strings for each power. Raises ValueError."""
    table = data.get(key)
    lists: dict[str, list[str]] = {}
    if table is not None and not isinstance(table, Mapping):
        raise ValueError(f"{key} must be an object with a list for each power")
    for name, entries in (table or {}).items():
        if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
            raise ValueError(f"{key} of {name} must be a list of strings")
        lists.setdefault(read_power(name, variant), []).extend(entries)
    return lists


def _read_units(
    data: Mapping[str, Any], key: str, variant: Variant, find_crowded: Callable[[Iterable[Unit]], str | None]
) -> tuple[Unit, ...]:
    units: list[Unit] = []
    for power, entries in by_power(data, key, variant).items():
        try:
            units += variant.resolver.read_units(power, entries)
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None
    crowded = find_crowded(units)
    if crowded:
        raise ValueError(f"{key}: there are too many units in {variant.board.name(crowded)}")
    return tuple(units)


def _read_centers(data: Mapping[str, Any], variant: Variant) -> dict[str, str]:
    centers: dict[str, str] = {}
    for power, names in by_power(data, "centers", variant).items():
        for name in names:
            code = variant.board.place(name).province
            if code not in variant.board.centers:
                raise ValueError(f"centers: {variant.board.name(code)} is not a supply centre")
            if centers.setdefault(code, power) != power:
                raise ValueError(f"centers: {variant.board.name(code)} has two owners")
    return centers


def _read_draw(names: object, variant: Variant) -> Draw:
    if not isinstance(names, list) or not names:
        raise ValueError("draw must be a list of powers")
    return Draw(None, tuple(read_power(name, variant) for name in names))


def _read_dislodged(data: Mapping[str, Any], variant: Variant, position: Position) -> Iterator[Dislodgement]:
    units = _read_units(data, "dislodged", variant, variant.resolver.crowded_dislodged)
    if units and position.phase.kind is not PhaseKind.RETREATS:
        raise ValueError(f"dislodged: {variant.calendar.code(position.phase)} is not a phase of retreats")
    for unit in units:
        empty = (place for place in unit.moves(variant.board) if variant.has_room(position, unit.at(place)))
        yield Dislodgement(unit, variant.refuges(position, unit, empty))


def write_position(position: Position, variant: Variant) -> dict[str, Any]:
    """Write a position, with the keys that its rule parts add."""
    centers: defaultdict[str, list[str]] = defaultdict(list)
    for center in sorted(position.centers):
        centers[position.centers[center]].append(center)
    written: dict[str, Any] = {
        "phase": variant.calendar.code(position.phase),
        "units": _write_units(position.units, variant),
        "dislodged": _write_units((each.unit for each in position.dislodged), variant),
        "centers": dict(sorted(centers.items())),
        "winner": _winner(position, variant),
    }
    if isinstance(position.ending, Draw):
        written["draw"] = list(position.ending.powers)
    for part in variant.parts:
        written |= part.write_json(position)
    return written


def write_step(played: Adjudication, variant: Variant, explain: Callable[[Reason], str]) -> dict[str, Any]:
    """Write the phase that was played, its results, and the position after it."""
    results = []
    for result in played.results:
        if played.phase.kind is PhaseKind.MOVES and not result.given:
            continue
        order, reason = result.order, result.reason
        text = _write_order(order, variant)
        results.append({"power": order.power, "order": text, "ok": reason.ok, "reason": explain(reason)})
    return write_position(played.position, variant) | {
        "phase": variant.calendar.code(played.phase),
        "results": results,
        "dislodged": _write_units((each.unit for each in played.dislodged), variant),
    }


def _write_units(units: Iterable[Unit], variant: Variant) -> dict[str, list[str]]:
    held: defaultdict[str, list[Unit]] = defaultdict(list)
    for unit in units:
        held[unit.power].append(unit)
    return {power: variant.resolver.write_units(held[power]) for power in sorted(held)}


def _winner(position: Position, variant: Variant) -> str | None:
    if position.ending is None or position.ending.winner is None:
        return None
    return sides.first_survivor(variant, position, position.ending.winner)
