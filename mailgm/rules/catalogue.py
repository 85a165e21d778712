"""The resolvers and rule parts from which a variant's data may choose."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mailgm.rules.part import Part, Resolver


@dataclass(frozen=True)
class Catalogue:
    """Gives the code behind each name that a variant's data may use. `mailgm.parts` builds the one in use."""

    resolvers: Mapping[str, type[Resolver]]
    parts: Mapping[str, type[Part]]
    readers: Mapping[str, Any]
    """The `Reader` of each resolver or part that has orders of its own. The rules only carry these for `language`."""
    tactics: Mapping[str, Any] = field(default_factory=dict)
    """The `Tactics` of each resolver or part that needs special play. The rules only carry these for `autoplay`."""
