"""The lines of a letter that lists a player's units, each ready for its order, as in "A Paris: "."""

import re
from collections.abc import Iterable

from mailgm.language.orders.write import print_unit, print_units
from mailgm.rules.position import Unit
from mailgm.rules.variant import Variant

_LISTED_UNIT = re.compile(r"(?P<symbol>[A-Z0-9+/*]{1,6}) (?P<place>[^:]{2,60}?)(?: \([\w ]+\))? ?:(?P<written>.*)")
_REST_OF_AN_ORDER = re.compile(
    r"(?:(?:moves?|retreats?) )?to(?: [\w-]+){1,3}$|holds$|supports |convoys |\(?[sc]\)? [af] ", re.IGNORECASE
)
_FIRST_NAME = re.compile(r"[^\W\d]+")


def blank_lines(units: Iterable[Unit], variant: Variant) -> list[str]:
    """Write a line for each unit, in the order of their provinces' names."""
    in_sequence = sorted(units, key=lambda unit: variant.board.name(unit.place))
    if variant.shares_provinces:
        return [f"{print_unit(unit, variant)}: " for unit in in_sequence]
    return [f"{name}: " for name in print_units(in_sequence, variant)]


def as_filled_in(line: str, line_below: str, variant: Variant) -> str | None:
    """Return what a line of a letter says, or None if it is such a line with nothing written on it.

    Any province will do, since the unit may have moved on after the list was made. Other lines are returned unchanged.
    """
    found = _LISTED_UNIT.fullmatch(line)
    province = variant.board.find(found["place"]) if found else None
    if found is None or province is None:
        return line
    written = found["written"].strip()
    if not written:
        return line if _REST_OF_AN_ORDER.match(line_below) else None
    # Some players write the whole order after the colon, as in "A Paris: A Par-Bur".
    after_symbol = written.removeprefix(f"{found['symbol']} ")
    first_name = _FIRST_NAME.match(after_symbol)
    if after_symbol.startswith(found["place"]) or (first_name and variant.board.find(first_name[0]) == province):
        return written
    return line
