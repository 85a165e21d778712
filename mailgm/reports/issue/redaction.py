"""Striking out of an issue what mustn't be printed, wherever in their copy a person put it."""

import re
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any, TypeVar

T = TypeVar("T")

_LOCAL_PART = r"""[^\s<>()\[\],;:"@]"""
_ADDRESS = re.compile(rf"(?<!{_LOCAL_PART}){_LOCAL_PART}++@[\w-]++(?:\.[\w-]++)++")


def without_addresses(value: T) -> T:
    """Strike every mail address out of a layout, or any part of one."""
    return strike_out(value, _ADDRESS, "[address withheld]")


def strike_out(value: T, pattern: re.Pattern[str], mark: str) -> T:
    """Put the mark in place of each match, in all the text of a layout or any part of one."""
    replaced: T = _replace_matches(value, pattern, mark)
    return replaced


def _replace_matches(value: Any, pattern: re.Pattern[str], mark: str) -> Any:
    if isinstance(value, Enum):
        return value
    if isinstance(value, str):
        return pattern.sub(lambda _: mark, value)
    if isinstance(value, tuple):
        return tuple(_replace_matches(item, pattern, mark) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        changes = {field.name: _replace_matches(getattr(value, field.name), pattern, mark) for field in fields(value)}
        return replace(value, **changes)
    return value
