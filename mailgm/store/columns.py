"""Column types that behave alike on SQLite and PostgreSQL."""

import json
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import DateTime, Dialect, Text, TypeDecorator

from mailgm.rules.records import decode, encode

FORMAT = 1
"""The version of stored JSON."""


class UtcDateTime(TypeDecorator[datetime]):
    """Stores a time in UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        """Convert a time to UTC, since SQLite would drop its offset without converting. A naive time is refused."""
        if value is None:
            return None
        if value.tzinfo is None:
            raise ValueError("a stored time needs a zone")
        return value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        """Mark a stored time as UTC."""
        if value is None:
            return None
        return value.replace(tzinfo=UTC)


class SafeText(TypeDecorator[str]):
    """Stores text that may have come from anyone."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        """Replace what can't be stored. PostgreSQL refuses NUL, and both databases refuse half a surrogate pair."""
        if value is None:
            return None
        without_nul = value.replace("\0", "\ufffd")
        return without_nul.encode("utf-8", "replace").decode()


class Recorded(TypeDecorator[Any]):
    """Stores records as JSON that carries its format version. To change the column, assign it a new value."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        """Write a value as JSON."""
        if value is None:
            return None
        return versioned_json(encode(value))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        """Read a value back. JSON from a newer mailgm is refused."""
        if value is None:
            return None
        stored = json.loads(value)
        if stored["format"] > FORMAT:
            raise ValueError(f"this was stored in format {stored['format']}, by a newer mailgm")
        return decode(stored["value"])


def versioned_json(data: object) -> str:
    """Write plain data as compact JSON, with the format's version."""
    return json.dumps({"format": FORMAT, "value": data}, separators=(",", ":"))
