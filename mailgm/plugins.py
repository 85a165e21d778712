"""The rule parts that installed Python packages offer, through the entry-point group `mailgm.parts`."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import entry_points

from mailgm.language.orders.write import write_order
from mailgm.rules.part import Part

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plugins:
    """Holds what the installed packages offer, by the name of each part."""

    parts: Mapping[str, type[Part]]
    refused: Mapping[str, str]
    """What is wrong with each part that can't be used."""


def load_plugins(shipped: Mapping[str, type[Part]]) -> Plugins:
    """Import every package's parts. None may take the name of another, or of one that is shipped."""
    parts: dict[str, type[Part]] = {}
    refused: dict[str, str] = {}
    for point in entry_points(group="mailgm.parts"):
        try:
            parts[point.name] = _checked(point.name, point.load(), {**shipped, **parts})
        except Exception as error:  # A broken package must not stop the games that don't use it.
            refused[point.name] = f"{point.value} can't be used: {type(error).__name__}: {error}"
            log.info("The rule part %s", refused[point.name])
    return Plugins(parts, refused)


def _checked(name: str, part: object, taken: Mapping[str, type[Part]]) -> type[Part]:
    if not (isinstance(part, type) and issubclass(part, Part) and getattr(part, "name", None) == name):
        raise TypeError(f"it must be a subclass of Part whose name is {name!r}")
    if taken.get(name, part) is not part:
        raise ValueError(f"another part is already called {name!r}")
    for kind in part.order_types:
        if write_order.dispatch(kind) is write_order.dispatch(object):
            raise TypeError(f"the order {kind.__name__} has no written form: register one with @write_order.register")
    return part
