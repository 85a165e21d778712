"""How strongly a set of goals draws each kind of unit to each place."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from mailgm.rules.board import Board, Terrain
from mailgm.rules.position import Unit, UnitKind

STEP = 0.72
"""The share of a goal's pull that is left one move farther from it."""
_THROUGH_OWN_FLEET = 0.9
_THROUGH_EMPTY_SEA = 0.4


class Station(NamedTuple):
    """Says where a unit is and how it moves, which is all that travel depends on."""

    kind: UnitKind
    province: str
    coast: str = ""
    aboard: bool = False
    """It is an army inside a fleet, and so goes where the fleet goes."""


class TravelLink(NamedTuple):
    """Is one way to get from one station to another."""

    origin: Station
    destination: Station
    share: float = STEP
    """How much of the destination's pull is felt at the origin. It must be less than 1."""


def station_of(unit: Unit) -> Station:
    """Give the unit's own station, leaving aside anything that it carries."""
    return Station(unit.kind, unit.province, unit.coast or "")


def stations_in(board: Board, code: str) -> list[Station]:
    """List the ways in which a unit can stand in a province."""
    stations = [Station(UnitKind.FLEET, code, coast or "") for coast in board[code].fleet]
    if board[code].terrain in (Terrain.LAND, Terrain.COAST):
        stations.append(Station(UnitKind.ARMY, code))
    return stations


def convoy_links(board: Board, own_fleets: Iterable[str]) -> list[TravelLink]:
    """Let armies feel a pull across the water: strongly where a fleet is waiting, and faintly elsewhere."""
    manned = set(own_fleets)
    links = []
    for sea in sorted(board.seas):
        afloat = Station(UnitKind.ARMY, sea)
        share = _THROUGH_OWN_FLEET if sea in manned else _THROUGH_EMPTY_SEA
        for code in board[sea].borders:
            neighbour = Station(UnitKind.ARMY, code)
            links.append(TravelLink(neighbour, afloat, share))
            if code not in board.seas:
                links.append(TravelLink(afloat, neighbour))
    return links


def carrying_links(board: Board, boarding_share: float) -> list[TravelLink]:
    """Let an army board a fleet on any coast and go where the fleet goes. How it lands is for the caller to add."""
    links = []
    for code, province in board.provinces.items():
        for coast, places in province.fleet.items():
            aboard = Station(UnitKind.ARMY, code, coast or "", aboard=True)
            if code not in board.seas:
                links.append(TravelLink(Station(UnitKind.ARMY, code), aboard, boarding_share))
            for place in places:
                links.append(TravelLink(aboard, Station(UnitKind.ARMY, place.province, place.coast or "", aboard=True)))
    return links


class Network:
    """Holds every way to travel: the board's own borders, and some more links."""

    def __init__(self, board: Board, links: Iterable[TravelLink] = ()) -> None:
        self._steps_into = _steps_into(board)
        self._links_into = _by_destination(links)

    def pull(self, goals: Mapping[Station, float]) -> dict[Station, float]:
        """Spread each goal's weight back along the links, and keep the strongest pull that reaches each station."""
        pull: dict[Station, float] = {}
        strongest_first = [(-weight, station) for station, weight in goals.items()]
        heapify(strongest_first)
        while strongest_first:
            negated, station = heappop(strongest_first)
            if station in pull:
                continue
            pull[station] = -negated
            for link in (*self._steps_into.get(station, ()), *self._links_into.get(station, ())):
                if link.origin not in pull:
                    heappush(strongest_first, (negated * link.share, link.origin))
        return pull


@lru_cache(maxsize=16)
def _steps_into(board: Board) -> Mapping[Station, Sequence[TravelLink]]:
    """Index the moves that armies and fleets make unaided."""
    links = []
    for code, province in board.provinces.items():
        for neighbour in province.army:
            links.append(TravelLink(Station(UnitKind.ARMY, code), Station(UnitKind.ARMY, neighbour)))
        for coast, places in province.fleet.items():
            origin = Station(UnitKind.FLEET, code, coast or "")
            links += [
                TravelLink(origin, Station(UnitKind.FLEET, place.province, place.coast or "")) for place in places
            ]
    return _by_destination(links)


def _by_destination(links: Iterable[TravelLink]) -> Mapping[Station, Sequence[TravelLink]]:
    index = defaultdict(list)
    for link in links:
        index[link.destination].append(link)
    return index
