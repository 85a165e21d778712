"""Reading a variant's data, with errors that name the place."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import Any, TypeVar

from mailgm.rules.spelling import suggestion

T = TypeVar("T")
Choice = TypeVar("Choice", bound=StrEnum)

_WANTED = {str: "text in quotes", int: "a whole number", bool: "true or false", list: "a list", dict: "a table"}


class VariantError(ValueError):
    """A fault in a variant's data. `where` is the path of keys to it."""

    def __init__(self, where: str, problem: str) -> None:
        super().__init__(f"{where}: {problem}" if where else problem)
        self.where = where
        self.problem = problem


class Table:
    """One table of a variant's data. `finish` refuses the keys that nobody asked for."""

    def __init__(self, data: Mapping[str, Any], where: str = "") -> None:
        self.data = data
        self.where = where
        self._asked: set[str] = set()

    def error(self, key: str, problem: str) -> VariantError:
        """Make the error for a fault in this key."""
        return VariantError(self._path(key), problem)

    def optional(self, key: str, kind: type[T]) -> T | None:
        """Read a key that may be absent."""
        self._asked.add(key)
        value = self.data.get(key)
        if value is not None and type(value) is not kind:
            raise self.error(key, f"must be {_WANTED[kind]}, not {value!r}")
        return value

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        """Read a key. With no default, the key is required."""
        value = self.optional(key, kind)
        if value is not None:
            return value
        if default is None:
            raise self.error(key, "is missing")
        return default

    def choice(self, key: str, options: type[Choice], default: Choice | None = None) -> Choice:
        """Read a key whose value is a member of an enum."""
        value: str = self.get(key, str, default and default.value)
        try:
            return options(value)
        except ValueError:
            raise self.error(key, f"must be one of {', '.join(options)}, not {value!r}") from None

    def texts(self, key: str) -> tuple[str, ...]:
        """Read a list of texts, which is empty if the key is absent."""
        items = self.get(key, list, [])
        if not all(isinstance(item, str) for item in items):
            raise self.error(key, "must be a list of texts in quotes")
        return tuple(items)

    def table(self, key: str) -> "Table":
        """Read a table within this one, which is empty if the key is absent."""
        return Table(self.get(key, dict, {}), self._path(key))

    def tables(self) -> Iterator[tuple[str, "Table"]]:
        """Give each key with its value, all of which are tables."""
        return ((key, self.table(key)) for key in self.data)

    def rows(self, key: str) -> Iterator["Table"]:
        """Read a list of tables."""
        for number, row in enumerate(self.get(key, list, []), 1):
            if not isinstance(row, dict):
                raise self.error(key, "must be a list of tables")
            yield Table(row, f"{self._path(key)}[{number}]")

    def finish(self) -> None:
        """Refuse any key that nobody has asked for, since it is probably misspelt."""
        for key in self.data:
            if key not in self._asked:
                raise self.error(key, "is not a known key." + suggestion(key, self._asked))

    def _path(self, key: str) -> str:
        return ".".join(filter(None, (self.where, key)))
