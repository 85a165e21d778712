"""The lists of centres that the parts for homes keep in a position's JSON."""

from collections.abc import Mapping
from typing import Any

from mailgm.rules.part_settings import power_in_json
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


def centers_in_json(variant: Variant, data: Mapping[str, Any], key: str) -> dict[str, tuple[str, ...]]:
    """Read a key that lists some centres for each power. Raises ValueError."""
    board = variant.board
    table = Table(data).table(key)
    by_power = {}
    for name in table.data:
        codes = [board.place(text).province for text in table.texts(name)]
        not_centers = set(codes) - board.centers
        if not_centers:
            raise table.error(name, f"{board.name(min(not_centers))} is not a supply centre")
        power = power_in_json(variant, key, name)
        by_power[power] = tuple(dict.fromkeys(codes))
    return by_power
