"""Bringing the planes down after the moves (9, 14, 15)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.combatants import Combatant
from mailgm.parts.militarism.rules.holdings import find_welcome, holders
from mailgm.parts.militarism.rules.legality import PLANE_RANGE
from mailgm.parts.militarism.rules.orders import Fly
from mailgm.rules.board import Board
from mailgm.rules.position import Position

UNORDERED_RANGE = 2
"""How far a plane with no order can fly (14)."""


@dataclass(frozen=True)
class _Flight:
    plane: Combatant
    in_range: dict[str, int]
    """The distance to each space that it can still get to."""
    listed: tuple[str, ...]
    """The landing spaces that its order lists."""


def land(board: Board, position: Position, planes: Sequence[Combatant]) -> dict[Combatant, str]:
    """Find where each plane lands. One that is left out has nowhere.

    `position` is the one after the moves, with no plane in it.
    """
    flights = [_flight(board, plane) for plane in planes]
    return _Landings(board, position).land_all(flights)


def _flight(board: Board, plane: Combatant) -> _Flight:
    order = plane.order
    if isinstance(order, Fly):
        distances = board.distances([order.to or plane.space])
        range_left = PLANE_RANGE - distances[plane.space]
        listed = order.landings
    else:
        distances = board.distances([plane.space])
        range_left = UNORDERED_RANGE
        listed = ()
    in_range = {space: distance for space, distance in distances.items() if distance <= range_left}
    return _Flight(plane, in_range, listed)


class _Landings:
    """Keeps count of the room that is left as the planes come down."""

    def __init__(self, board: Board, position: Position) -> None:
        self.board = board
        self.position = position
        self._holders = holders(position)
        self._units_in = Counter(unit.province for unit in position.units)
        self._planes_in: Counter[str] = Counter()
        self._planes_by_power_and_space: Counter[tuple[str, str]] = Counter()
        self._landed: dict[Combatant, str] = {}

    def land_all(self, flights: list[_Flight]) -> dict[Combatant, str]:
        """Land the planes in four rounds, so that where room is short it goes to those with the best claim."""
        # First come the planes that want their own base, or that list nothing that will do.
        for flight in flights:
            if self._first_open(flight, flight.listed) in (None, flight.plane.space):
                self._land(flight, [flight.plane.space])
        # Next come those that list a space, its holder's planes before any guest's.
        for flight in sorted(flights, key=self._would_be_guest):
            self._land(flight, flight.listed)
        # A plane whose listed spaces have filled goes back to its base.
        for flight in flights:
            self._land(flight, [flight.plane.space])
        # Rule 15 chooses for the rest. Those with ground of their own in range go first.
        for flight in sorted(flights, key=self._has_no_own_space):
            self._land(flight, self._by_priority(flight))
        return self._landed

    def _by_priority(self, flight: _Flight) -> list[str]:
        """Sort the spaces in range by rules 15b to 15f."""

        def rank(space: str) -> tuple[bool, int, bool, int, str]:
            province = self.board[space]
            is_foreign = not self._is_own(flight, space)
            units = self._units_in[space] + self._planes_in[space]
            return is_foreign, flight.in_range[space], not province.center, -units, province.name.casefold()

        return sorted(flight.in_range, key=rank)

    def _is_own(self, flight: _Flight, space: str) -> bool:
        return self._holders.get(space) == flight.plane.power

    def _has_no_own_space(self, flight: _Flight) -> bool:
        return not any(self._is_own(flight, space) for space in flight.in_range)

    def _would_be_guest(self, flight: _Flight) -> bool:
        space = self._first_open(flight, flight.listed)
        return space is None or not self._is_own(flight, space)

    def _first_open(self, flight: _Flight, spaces: Iterable[str]) -> str | None:
        for space in spaces:
            is_reachable_land = space in flight.in_range and space not in self.board.seas
            has_room = self._planes_in[space] < forces.STACK_LIMIT
            if is_reachable_land and has_room and self._is_friendly(flight, space):
                return space
        return None

    def _is_friendly(self, flight: _Flight, space: str) -> bool:
        if self._is_own(flight, space):
            return True
        plane = flight.plane
        host = self._holders.get(space, "")
        welcome = find_welcome(self.position, host, plane.power, space, for_supply=False)
        if welcome is None or not welcome.open:
            return False
        if welcome.base and plane.space not in (welcome.base, space):
            return False
        allowed = welcome.planes or forces.STACK_LIMIT
        return self._planes_by_power_and_space[plane.power, space] < allowed

    def _land(self, flight: _Flight, spaces: Iterable[str]) -> None:
        """Land a plane that is still in the air in the first of these spaces that will take it, if any will."""
        if flight.plane in self._landed:
            return
        space = self._first_open(flight, spaces)
        if space:
            self._landed[flight.plane] = space
            self._planes_in[space] += 1
            self._planes_by_power_and_space[flight.plane.power, space] += 1
