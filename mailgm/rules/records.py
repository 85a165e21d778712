"""Frozen values that can be stored as JSON.

A record's tag, its field names and their defaults are the stored format: renaming or changing one needs a migration.
Adding a field with a default doesn't.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from enum import Enum
from functools import cache
from typing import Any, TypeVar, dataclass_transform, get_args, get_type_hints

T = TypeVar("T")

_TAG = "$"
_CONTAINERS = (list, dict)
_CLASSES: dict[str, type] = {}
_TAGS: dict[type, str] = {}


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(tag: str, *, order: bool = False) -> Callable[[type[T]], type[T]]:
    """Make a class a frozen dataclass that is stored under `tag`. With `order`, its values can be sorted."""

    def declare(cls: type[T]) -> type[T]:
        if tag in _CLASSES:
            raise TypeError(f"two records are tagged {tag!r}")
        cls.__doc__ = cls.__doc__ or tag
        made = dataclass(frozen=True, order=order)(cls)
        _CLASSES[tag] = made
        _TAGS[made] = tag
        return made

    return declare


def record_classes() -> list[type]:
    """List every class that has been declared a record."""
    return list(_TAGS)


def encode(value: object) -> Any:
    """Turn records, tuples, mappings with text keys and scalars into plain JSON values."""
    if type(value) in _TAGS:
        return _encode_record(value)
    if isinstance(value, Enum):
        return value.value
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, tuple | list):
        return [encode(item) for item in value]
    if isinstance(value, Mapping):
        return {key: encode(item) for key, item in value.items()}
    raise TypeError(f"{type(value).__name__} can't be stored")


def _encode_record(value: Any) -> dict[str, Any]:
    """Write a record's tag, and those of its fields that aren't at their default."""
    data: dict[str, Any] = {_TAG: _TAGS[type(value)]}
    for each in fields(value):
        item = getattr(value, each.name)
        if item != each.default:
            data[each.name] = encode(item)
    return data


def decode(data: Any) -> Any:
    """Read back what `encode` wrote. Lists come back as tuples."""
    if isinstance(data, list):
        return tuple(map(decode, data))
    if not isinstance(data, dict):
        return data
    values = dict(data)
    for key, item in data.items():
        if isinstance(item, _CONTAINERS):
            values[key] = decode(item)
    if _TAG not in values:
        return values
    cls = _CLASSES[values.pop(_TAG)]
    for name, enum in _enum_fields(cls):
        if values.get(name) is not None:
            values[name] = enum(values[name])
    return cls(**values)


@cache
def _enum_fields(cls: Any) -> tuple[tuple[str, type[Enum]], ...]:
    """Find the fields that hold an enum, or an enum or None. JSON has only the member's value."""
    hints = get_type_hints(cls)
    found = []
    for each in fields(cls):
        hint = hints[each.name]
        for option in (hint, *get_args(hint)):
            if isinstance(option, type) and issubclass(option, Enum):
                found.append((each.name, option))
    return tuple(found)
