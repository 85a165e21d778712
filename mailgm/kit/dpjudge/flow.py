"""Turning a map's FLOW and BEGIN into a variant's calendar."""

import math
import re
from typing import Any, NamedTuple

from mailgm.kit.dpjudge.lines import ImportMessages, MapError, MapLine

_KINDS = {"MOVEMENT": "moves", "RETREATS": "retreats", "ADJUSTMENTS": "adjustments"}
_NEW_YEAR = re.compile(r"NEWYEAR(?::(?P<years>[-+]?[1-9][0-9]{0,3}))?")
_IF_YEAR_DIV = re.compile(r"IFYEARDIV:(?P<divisor>[1-9][0-9]{0,3})(?:=(?P<remainder>[0-9]{1,4}))?")
_SEASON = re.compile(r"(?!(?:NEWYEAR|IFYEARDIV):)(?P<season>[^:0-9]+):(?P<kinds>[A-Z,]+)")
_BEGIN = re.compile(r"BEGIN (?P<season>\S+) (?P<year>-?[0-9]{1,6}) (?P<kind>\S+)")


class _FlowPhase(NamedTuple):
    season: str
    kind: str


class _YearTest(NamedTuple):
    """Holds an IFYEARDIV: what follows it is played only in the years that leave this remainder."""

    divisor: int
    remainder: int


class _Flow(NamedTuple):
    phases: list[_FlowPhase]
    """From the new year on."""
    years_per_round: int = 1
    """It is negative where the years count down."""
    year_test: _YearTest | None = None


_REGULAR_PHASES = [
    _FlowPhase("SPRING", "MOVEMENT"),
    _FlowPhase("SPRING", "RETREATS"),
    _FlowPhase("FALL", "MOVEMENT"),
    _FlowPhase("FALL", "RETREATS"),
    _FlowPhase("WINTER", "ADJUSTMENTS"),
]


def read_calendar(
    flow_words: list[tuple[str, MapLine]],
    begin: MapLine | None,
    regular_seasons: list[dict[str, Any]],
    messages: ImportMessages,
) -> dict[str, Any]:
    """Make the variant's `[calendar]`, with the regular game's seasons wherever they fit. Raises MapError."""
    first, year = _read_begin(begin)
    flow = _Flow(_REGULAR_PHASES)
    if flow_words:
        flow = _read_flow(flow_words, messages)
    if first not in flow.phases:
        raise MapError(f"BEGIN names {first.season} {first.kind}, which is not in the year's FLOW")

    phases = flow.phases
    if flow.year_test:
        first = _as_regular_phase(first, year, flow, flow.year_test)
        phases = _REGULAR_PHASES
        warning = "FLOW with IFYEARDIV is played as Spring, Fall and Winter: the same turns, renamed."
        messages.warn(flow_words[0][1], warning)
    elif abs(flow.years_per_round) != 1:
        messages.warn(flow_words[0][1], f"NEWYEAR:{flow.years_per_round} is ignored: years go one at a time.")

    seasons = regular_seasons
    if phases != _REGULAR_PHASES:
        seasons = [_season_entry(phases, index) for index in range(len(phases))]
    calendar: dict[str, Any] = {"year": year}
    if flow.years_per_round < 0 or year < 0:
        calendar["year"] = f"{abs(year)} BC"
    if first != phases[0]:
        calendar["start"] = seasons[phases.index(first)]["name"].replace(" {year}", "")
    calendar["seasons"] = seasons
    return calendar


def _read_begin(begin: MapLine | None) -> tuple[_FlowPhase, int]:
    if begin is None:
        return _REGULAR_PHASES[0], 1901
    found = _BEGIN.fullmatch(begin.text.upper())
    if not found:
        raise MapError("it must read like this: BEGIN SPRING 1901 MOVEMENT")
    return _FlowPhase(found["season"], found["kind"]), int(found["year"])


def _read_flow(flow_words: list[tuple[str, MapLine]], messages: ImportMessages) -> _Flow:
    phases: list[_FlowPhase] = []
    new_years: list[tuple[int, int]] = []
    year_test = None
    for word, line in flow_words:
        new_year = _NEW_YEAR.fullmatch(word)
        if_year_div = _IF_YEAR_DIV.fullmatch(word)
        season = _SEASON.fullmatch(word)
        if new_year:
            new_years.append((len(phases), int(new_year["years"] or 1)))
        elif if_year_div and len(phases) == 2:  # It can be honoured only after one move and its retreats.
            year_test = _YearTest(int(if_year_div["divisor"]), int(if_year_div["remainder"] or 0))
        elif season:
            kinds = season["kinds"].split(",")
            phases += [_FlowPhase(season["season"], kind) for kind in kinds if kind in _KINDS]
            for kind in sorted(set(kinds) - _KINDS.keys()):
                messages.warn(line, f"FLOW {season['season']}:{kind} is left out: there is no such kind of phase.")
        else:
            raise MapError(f"FLOW {word} can't be honoured")
    if len(new_years) > 1:
        raise MapError("a FLOW with more than one NEWYEAR can't be honoured")
    year_start, years_per_round = new_years[0] if new_years else (0, 1)
    return _Flow(phases[year_start:] + phases[:year_start], years_per_round, year_test)


def _as_regular_phase(first: _FlowPhase, year: int, flow: _Flow, year_test: _YearTest) -> _FlowPhase:
    """Find where in the regular year a game begins, if it has one move a round and adjustments every other round.

    Such a flow is the regular one under other names: a round with no adjustments is Spring, and one with them is Fall.
    """
    divisor, remainder = year_test
    first_round_adjusts = year % divisor == remainder
    second_round_adjusts = (year + flow.years_per_round) % divisor == remainder
    has_one_move = [phase.kind for phase in flow.phases] == list(_KINDS)
    repeats_every_two_rounds = divisor == 2 * math.gcd(divisor, flow.years_per_round)
    if not (has_one_move and repeats_every_two_rounds and (first_round_adjusts or second_round_adjusts)):
        raise MapError("IFYEARDIV can be honoured only where it gives two moves between adjustments")
    if first.kind == "ADJUSTMENTS":
        return _REGULAR_PHASES[-1]
    return _FlowPhase("FALL" if first_round_adjusts else "SPRING", first.kind)


def _season_entry(phases: list[_FlowPhase], index: int) -> dict[str, Any]:
    """Make one row of the calendar's `seasons`."""
    season, kind = phases[index]
    name = season.replace("+", " ").title()
    shares_season = sum(phase.season == season for phase in phases) > 1
    if shares_season and kind != "MOVEMENT":
        name += f" {{year}} {_KINDS[kind]}"
    entry: dict[str, Any] = {"name": name}

    # A short code such as S1901M can be used only if it tells all the phases apart.
    short_codes = {(phase.season[0], phase.kind) for phase in phases}
    if len(short_codes) == len(phases):
        entry["code"] = f"{season[0]}{{year}}{kind[0]}"
    entry["kind"] = _KINDS[kind]

    # Centres change hands in the moves and the retreats that come just before an adjustment.
    later_phases = phases[index + 1 :] + phases
    next_kind = next((phase.kind for phase in later_phases if phase.kind != "RETREATS"), None)
    if kind != "ADJUSTMENTS" and next_kind == "ADJUSTMENTS":
        entry["captures"] = True
    return entry
