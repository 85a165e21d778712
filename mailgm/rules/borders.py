"""Opening and closing borders from both sides at once, and finding the borders that can't be right."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from mailgm.rules.board import Place, Province, Terrain
from mailgm.rules.spelling import suggestion

EDITS = ("no_army", "no_fleet", "army", "fleet")
"""The keys of a variant's `[borders]`, in the order in which they are applied."""

_GROUND = {"army": (Terrain.LAND, Terrain.COAST), "fleet": (Terrain.SEA, Terrain.COAST)}
_ARTICLES = {"army": "an army", "fleet": "a fleet"}


class BadBorder(NamedTuple):
    """One faulty border: the key that lists it, the place that it leads to, and what is wrong."""

    where: str
    to: str
    problem: str


def edit(provinces: Mapping[str, Any], key: str, border: str) -> None:
    """Apply one entry of `[borders]`, such as "SPA/NC-MAO", to the provinces' data. Raises ValueError."""
    closing = key.startswith("no_")
    unit = key.removeprefix("no_")
    one, other = _ends(border)
    from_one = _neighbours(provinces, unit, one)
    from_other = _neighbours(provinces, unit, other)
    if closing and other not in from_one and one not in from_other:
        raise ValueError(f"there is no border {border} to close")
    for neighbours, far_end in ((from_one, other), (from_other, one)):
        neighbours[:] = [each for each in neighbours if each != far_end]
        if not closing:
            neighbours.append(far_end)


def _ends(border: str) -> tuple[str, str]:
    """Split a border into its two places. Spaces round the dash allow for a code that holds a dash itself."""
    dash = " - " if " - " in border else "-"
    ends = [end.strip() for end in border.split(dash)]
    if len(ends) != 2 or _code(ends[0]) == _code(ends[1]):
        raise ValueError(f'{border!r} must be the codes of two provinces, as in "PAR-BUR"')
    return ends[0], ends[1]


def _code(place: str) -> str:
    return place.partition("/")[0]


def cut_off(provinces: Mapping[str, Any], code: str) -> None:
    """Close every border with a province that has been taken off the board."""
    for entry in provinces.values():
        if not isinstance(entry, dict):
            continue
        lists = [entry.get("army"), entry.get("fleet")]
        if isinstance(entry.get("coasts"), dict):
            lists += entry["coasts"].values()
        for neighbours in lists:
            if isinstance(neighbours, list):
                neighbours[:] = [each for each in neighbours if _code(str(each)) != code]


def _neighbours(provinces: Mapping[str, Any], unit: str, place: str) -> list[Any]:
    """Find the list in the data that holds a place's neighbours for this kind of unit, making it if need be."""
    code, _, coast = place.partition("/")
    entry = provinces.get(code)
    if not isinstance(entry, dict):
        raise ValueError(f"{code} is not the code of a province.{suggestion(code, provinces)}")
    if unit == "army" and coast:
        raise ValueError(f"an army takes no notice of coasts: write {code}, not {place}")
    if unit == "fleet" and not coast and entry.get("coasts"):
        raise ValueError(f"{code} has several coasts: say which, as in {code}/NC")
    holder = entry.setdefault("coasts", {}) if coast else entry
    if isinstance(holder, dict):
        neighbours = holder.setdefault(coast or unit, [])
        if isinstance(neighbours, list):
            return neighbours
    raise ValueError(f"the borders of {code} must be lists")


def bad_borders(provinces: Mapping[str, Province], unread: Collection[str] = ()) -> Iterator[BadBorder]:
    """Find the borders that no unit could cross, or that run only one way.

    `unread` holds provinces that exist but couldn't be read, about which nothing is said.
    """
    for code, province in provinces.items():
        for unit, key, here, neighbours in _border_lists(province):
            where = f"provinces.{code}.{key}"
            if neighbours and province.terrain not in _GROUND[unit]:
                yield BadBorder(where, "", f"{code} is {province.terrain}, so {_ARTICLES[unit]} can't stand there")
                continue
            for there in sorted(neighbours, key=str):
                problem = _problem(provinces, unit, here, there)
                if problem and there.province not in unread:
                    yield BadBorder(where, str(there), problem)


def _border_lists(province: Province) -> Iterator[tuple[str, str, Place, frozenset[Place]]]:
    """Give each list of neighbours, after its kind of unit, its key in the data, and the place that it leads from."""
    yield "army", "army", Place(province.code), frozenset(map(Place, province.army))
    for coast, neighbours in province.fleet.items():
        key = f"coasts.{coast}" if coast else "fleet"
        yield "fleet", key, Place(province.code, coast), neighbours


def _problem(provinces: Mapping[str, Province], unit: str, here: Place, there: Place) -> str:
    """Say what is wrong with one border, or nothing."""
    other = provinces.get(there.province)
    if other is None:
        return f"{there} is not the code of a province.{suggestion(there.province, provinces)}"
    if other.code == here.province:
        return f"{other.code} borders itself"
    if other.terrain not in _GROUND[unit]:
        return f"{other.code} is {other.terrain}, so {_ARTICLES[unit]} can't go there from {here}"
    coasts = other.coasts or (None,)
    if unit == "fleet" and there.coast not in coasts:
        known = " or ".join(str(Place(other.code, coast)) for coast in coasts)
        return f"a fleet can't stand in {there}. Write {known}"
    if unit == "army" and here.province in other.army:
        return ""
    if unit == "fleet" and here in other.fleet.get(there.coast, ()):
        return ""
    if other.code in provinces[here.province].one_way:
        return ""
    return f"one-way border: {_ARTICLES[unit]} can go from {here} to {there}, but {there} doesn't list {here}"
