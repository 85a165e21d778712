"""A position as a GM writes it in a letter, for a game that moves in from elsewhere.

    Fall 1903
    France: A Par, F Spa(sc), A Bur
    France owns: Par, Bre, Mar, Spa

The public JSON is read too.
"""

import json
import re
from typing import Any

from mailgm.language.orders.read import read_province, read_unit
from mailgm.language.positions import read_position
from mailgm.language.powers import read_power
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant

_ROW = re.compile(
    r"(?P<power>[^:(]+?)(?: \(\d+\))?(?: (?P<what>owns|cent(?:re|er)s|dislodged|units))? ?:(?P<items>.*)", re.I
)
_KEYS = {"owns": "centers", "centres": "centers", "centers": "centers", "dislodged": "dislodged"}


def read_setup(text: str, variant: Variant, seed: str) -> Position:
    """Read a position. Any units or centres that are given replace the opening's for all powers. Raises ValueError."""
    if not text.lstrip().startswith("{"):
        return read_position(_as_data(text, variant), variant, seed)
    # A mail program may have wrapped the lines and curled the quotation marks.
    unwrapped = " ".join(text.split())
    try:
        data = json.loads(re.sub(r"[“”]", '"', unwrapped))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"That isn't JSON: {error}") from None
    return read_position(data, variant, seed)


def _as_data(text: str, variant: Variant) -> dict[str, Any]:
    """Turn the lines into the public JSON's form."""
    data: dict[str, Any] = {}
    for typed in text.split("\n"):
        line = " ".join(typed.split())
        if not line:
            continue
        try:
            phase = variant.calendar.find(re.sub(r"(?i)^phase:? ", "", line), variant.calendar.first)
            if phase:
                data["phase"] = variant.calendar.code(phase)
            else:
                _read_row(line, variant, data)
        except ValueError as error:
            raise ValueError(f"In the line “{line[:80]}”: {error}") from None
    if not data:
        raise ValueError("It is empty.")
    return data


def _read_row(line: str, variant: Variant, data: dict[str, Any]) -> None:
    row = _ROW.fullmatch(line)
    if row is None:
        raise ValueError("Write a phase, or a power and its units (France: A Par), or its centres (France owns: Par).")
    power = read_power(row["power"], variant)
    what = row["what"] or "units"
    key = _KEYS.get(what.lower(), "units")
    listed = data.setdefault(key, {}).setdefault(power, [])
    items = [item.strip(" .") for item in re.split("[,;]", row["items"])]
    for item in filter(None, items):
        if key == "centers":
            listed.append(read_province(item, variant))
        else:
            listed.append(_unit(item, power, variant))


def _unit(text: str, power: str, variant: Variant) -> str:
    """Rewrite a unit as the JSON lists it. If it isn't in that form already, it is read as in an order."""
    try:
        units = variant.resolver.read_units(power, [text])
    except ValueError:
        units = (read_unit(text, variant, power),)
    return variant.resolver.write_units(units)[0]
