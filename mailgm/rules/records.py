"""Frozen values that can be stored as JSON.

A record's tag, its field names and their defaults are the stored format: renaming or changing one needs a migration.
Adding a field with a default doesn't.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from enum import Enum
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform, get_args, get_type_hints

T = TypeVar("T")

_TAG = "$"
_CLASSES: dict[str, type] = {}
_TAGS: dict[type, str] = {}


@dataclass_transform(frozen_default=True)
def record(tag: str, *, order: bool = False) -> Callable[[type[T]], type[T]]:
    """Make a class a dataclass that is stored under `tag`.

    It is frozen to the type checker only, since a guard at run time makes each value three times as slow to create.
    """

    def register(cls: type[T]) -> type[T]:
        if tag in _CLASSES:
            raise TypeError(f"two records are tagged {tag!r}")
        cls.__doc__, own_hash = cls.__doc__ or tag, vars(cls).get("__hash__")
        made = dataclass(eq=order, order=order, repr=False)(cls)
        _give_methods(made, own_hash)
        _CLASSES[tag], _TAGS[made] = made, tag
        return made

    return register


def _give_methods(cls: Any, own_hash: Callable[[Any], int] | None) -> None:
    """`dataclass` would compile these and a docstring for each of hundreds of records, and slow every start."""
    key = attrgetter("__class__", *(field.name for field in fields(cls)))
    cls.__eq__ = lambda one, other: type(one) is type(other) and key(one) == key(other)
    cls.__hash__ = own_hash or (lambda value: hash(key(value)))
    cls.__repr__ = _shown


def _shown(value: Any) -> str:
    return f"{type(value).__name__}({', '.join(f'{f.name}={getattr(value, f.name)!r}' for f in fields(value))})"


def encode(value: object) -> Any:
    """Records, tuples, mappings with text keys and scalars, as plain JSON values."""
    cls: type = type(value)
    if tag := _TAGS.get(cls):
        held = ((name, getattr(value, name), default) for name, default in _defaults(cls))
        return {_TAG: tag} | {name: encode(item) for name, item, default in held if item != default}
    if isinstance(value, Enum):
        return value.value
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, tuple | list):
        return [encode(item) for item in value]
    if isinstance(value, Mapping):
        return {key: encode(item) for key, item in value.items()}
    raise TypeError(f"{type(value).__name__} can't be stored")


def decode(data: Any) -> Any:
    """The reverse of `encode`. Lists come back as tuples."""
    if isinstance(data, list):
        return tuple(decode(item) for item in data)
    if not isinstance(data, dict):
        return data
    values = {key: decode(item) for key, item in data.items() if key != _TAG}
    if _TAG not in data:
        return values
    cls = _CLASSES[data[_TAG]]
    for name, enum in _enums(cls):
        if values.get(name) is not None:
            values[name] = enum(values[name])
    return cls(**values)


@cache
def _defaults(cls: Any) -> tuple[tuple[str, object], ...]:
    return tuple((field.name, field.default) for field in fields(cls))


@cache
def _enums(cls: Any) -> tuple[tuple[str, type[Enum]], ...]:
    hints = get_type_hints(cls)
    options = ((f.name, option) for f in fields(cls) for option in (hints[f.name], *get_args(hints[f.name])))
    return tuple((name, option) for name, option in options if isinstance(option, type) and issubclass(option, Enum))
