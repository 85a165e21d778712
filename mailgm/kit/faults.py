"""A fault in a variant's data, and the way to get all of them out of a reader that stops at the first."""

import copy
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from mailgm.rules.tables import VariantError

T = TypeVar("T")

MOST_FAULTS = 200


@dataclass(frozen=True)
class Fault:
    """Describes one thing that is wrong with a variant's data."""

    where: str
    """The path of keys to it, such as `parts[2].use`."""
    problem: str
    item: str = ""
    """The entry of a list that is at fault."""
    is_warning: bool = False
    """It is something that the designer may well have meant."""
    playable: bool = False
    """A game can be played in spite of it."""

    @property
    def prevents_play(self) -> bool:
        """Say whether no game can be played until this is mended."""
        return not (self.is_warning or self.playable)


class _Slot(NamedTuple):
    """Points at one value in the data: the table or list that holds it, and its key or index there."""

    container: Any
    key: str | int


_RowNumbers = Mapping[int, tuple[int, Any]]
"""Each row of a list of tables, by its `id`, after the number that it has in the file.

The row itself is kept so that its `id` isn't given to another object once the row is deleted from the data.
"""


def read_past_faults(
    read: Callable[[dict[str, Any]], T], data: Mapping[str, Any], stand_ins: Mapping[str, Any], faults: list[Fault]
) -> T | None:
    """Read the data again and again, each time without the key that was refused, adding each refusal to `faults`.

    A required key gets its value from `stand_ins`, by its path. With none there, the table that lacks it goes too.
    Returns what `read` made of the rest, or None if the data couldn't be made readable.
    """
    remaining = copy.deepcopy(dict(data))
    row_numbers = _number_rows(remaining)
    reported: set[str] = set()
    for _ in range(MOST_FAULTS):
        try:
            return read(remaining)
        except VariantError as error:
            slot, where = _locate(remaining, error.where, row_numbers)
            if where not in reported:
                reported.add(where)
                faults.append(Fault(where, error.problem))
        if _put_stand_in(remaining, where, stand_ins):
            continue
        if slot is None:
            return None
        del slot.container[slot.key]
    return None


def _number_rows(data: Mapping[str, Any]) -> _RowNumbers:
    """Note each row's number, since deleting a faulty row renumbers those after it."""
    numbers = {}
    for rows in _lists_of_tables(data):
        for number, row in enumerate(rows, start=1):
            numbers[id(row)] = (number, row)
    return numbers


def _lists_of_tables(value: object) -> Iterator[list[Any]]:
    if isinstance(value, list) and any(isinstance(row, dict) for row in value):
        yield value
        for row in value:
            yield from _lists_of_tables(row)
    elif isinstance(value, dict):
        for inner in value.values():
            yield from _lists_of_tables(inner)


def _locate(data: Any, where: str, row_numbers: _RowNumbers) -> tuple[_Slot | None, str]:
    """Follow an error's path through the data as far as it leads.

    Returns the last value that was reached, and the whole path with its rows numbered as the file has them.
    """
    slot = None
    followed = ""
    rest = where
    while rest and isinstance(data, dict | list):
        if isinstance(data, list) and rest.startswith("["):
            number, _, rest = rest[1:].partition("]")
            slot = _Slot(data, int(number) - 1)
            number_in_file, _ = row_numbers.get(id(data[int(number) - 1]), (number, None))
            followed += f"[{number_in_file}]"
        else:
            rest = rest.removeprefix(".")
            key = _leading_key(data, rest)
            if key is None:
                return slot, f"{followed}.{rest}".removeprefix(".")
            slot = _Slot(data, key)
            followed = f"{followed}.{key}".removeprefix(".")
            rest = rest[len(key) :]
        data = slot.container[slot.key]
    return slot, followed + rest


def _leading_key(table: Any, path: str) -> str | None:
    """Find the key that a path begins with. A key may itself hold a dot, so the longest that fits is taken."""
    keys = [key for key in table if isinstance(key, str)]
    fitting = [key for key in keys if f"{path}.".startswith((f"{key}.", f"{key}["))]
    return max(fitting, key=len, default=None)


def _put_stand_in(data: dict[str, Any], where: str, stand_ins: Mapping[str, Any]) -> bool:
    """Give a key its stand-in value. Returns False if it has none, or has it already."""
    if where not in stand_ins:
        return False
    *table_path, key = where.split(".")
    table = data
    for step in table_path:
        table = table.setdefault(step, {})
    if table.get(key) == stand_ins[where]:
        return False
    table[key] = copy.deepcopy(stand_ins[where])
    return True
