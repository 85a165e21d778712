"""The lines of a letter that lists a player's units, each ready for its order, as in "A Paris: ".

For builds it lists the places, as in "Build in Brest (A or F): ".
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from mailgm.language.orders.write import print_unit, print_units
from mailgm.rules.position import Unit
from mailgm.rules.variant import Variant

_LISTED_UNIT = re.compile(r"(?P<symbol>[A-Z0-9+/*]{1,6}) (?P<place>[^:]{2,60}?)(?: \([\w ]+\))? ?:(?P<written>.*)")
_REST_OF_AN_ORDER = re.compile(
    r"(?:(?:moves?|retreats?) )?to(?: [\w-]+){1,3}$|holds$|supports |convoys |\(?[sc]\)? [af] ", re.IGNORECASE
)
_LISTED_SITE = re.compile(r"Build in (?P<place>[^:]{2,60}?)(?: \([\w ,+/*]+\))? ?:(?P<written>.*)")
_BUILD = re.compile(
    r"(?:build )?(?:an? (?=army|fleet))?(?P<units>.+?)"
    r"(?:[ /(]+(?P<coast>[nsew]c|(?:north|south|east|west)(?: coast)?)\)?)?",
    re.IGNORECASE,
)
_BETWEEN_UNITS = re.compile(r" *(?:,| and |&) *")
_NO_BUILD = re.compile(r"no|none|nothing|no build|n/a|\W+", re.IGNORECASE)
_FIRST_NAME = re.compile(r"[^\W\d]+")


def blank_lines(units: Iterable[Unit], variant: Variant) -> list[str]:
    """Write a line for each unit, in the order of their provinces' names."""
    in_sequence = sorted(units, key=lambda unit: variant.board.name(unit.place))
    if variant.shares_provinces:
        return [f"{print_unit(unit, variant)}: " for unit in in_sequence]
    return [f"{name}: " for name in print_units(in_sequence, variant)]


def blank_build_lines(symbols_by_province: Mapping[str, Sequence[str]], variant: Variant) -> list[str]:
    """Write a line for each province where something can be built, with the types of unit that can."""
    lines = []
    for province, symbols in symbols_by_province.items():
        lines.append(f"Build in {variant.board.name(province)} ({' or '.join(symbols)}): ")
    return sorted(lines)


def as_filled_in(line: str, line_below: str, variant: Variant) -> str | None:
    """Return what a line of a letter says, or None if it is such a line with nothing written on it.

    Any province will do, since the unit may have moved on after the list was made. Other lines are returned unchanged.
    """
    site = _LISTED_SITE.fullmatch(line)
    if site and variant.board.find(site["place"]):
        return _as_build(site["place"], site["written"].strip(), variant)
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


def _as_build(place: str, written: str, variant: Variant) -> str | None:
    """Word the order that is meant by what was written after a place to build in, such as "F" or "fleet, nc"."""
    build = _BUILD.fullmatch(written.rstrip("."))
    if build is None or _NO_BUILD.fullmatch(written.rstrip(".")):
        return None
    if written.lower().startswith("waive"):
        return written
    units = build["units"].rstrip(",")
    coast = f" ({build['coast']})" if build["coast"] else ""
    after_symbol = re.sub(r"^\S+ (?:(?:in|at) )?", "", units)
    if after_symbol != units and variant.board.find(after_symbol):
        return f"Build {units}{coast}"  # The whole order was written, and names its own place.
    return "Build " + ", ".join(f"{each} {place}{coast}" for each in _BETWEEN_UNITS.split(units))
