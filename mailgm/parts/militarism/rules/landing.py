"""Bringing the planes down after the moves (9, 14, 15)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.assignment import Piece
from mailgm.parts.militarism.rules.holdings import holders, welcome
from mailgm.parts.militarism.rules.legality import RANGE
from mailgm.parts.militarism.rules.orders import Fly
from mailgm.rules.board import Board
from mailgm.rules.position import Position

IDLE_RANGE = 2
"""What is left to a plane with no order (14)."""


@dataclass(frozen=True)
class _Flight:
    piece: Piece
    reach: dict[str, int]
    """The distance to each space that it can still get to."""
    listed: tuple[str, ...]


class Airfields:
    """`position` is the one after the moves, with no plane in it."""

    def __init__(self, board: Board, position: Position) -> None:
        self.board, self.position = board, position
        self._holders = holders(position)
        self._units = Counter(unit.province for unit in position.units)
        self._planes: Counter[str] = Counter()
        self._guests: Counter[tuple[str, str]] = Counter()
        self._landed: dict[Piece, str] = {}

    def land(self, planes: Sequence[Piece]) -> dict[Piece, str]:
        """Where each plane lands. One that is left out has nowhere.

        Where room is short it goes to planes returning to base, then to those that list the space, then to the rest.
        """
        flights = [self._flight(piece) for piece in planes]
        for flight in flights:
            base = flight.piece.unit.province
            if next(self._open(flight, flight.listed), base) == base:
                self._land(flight, [base])
        for flight in sorted(flights, key=self._is_guest):
            self._land(flight, flight.listed)
        for flight in flights:
            self._land(flight, [flight.piece.unit.province])
        for flight in sorted(flights, key=lambda flight: not any(self._own(flight, space) for space in flight.reach)):
            self._land(flight, self._by_priority(flight))
        return self._landed

    def _flight(self, piece: Piece) -> _Flight:
        base, order = piece.unit.province, piece.order
        if isinstance(order, Fly):
            distances = self.board.distances([order.to or base])
            fuel, listed = RANGE - distances[base], order.landings
        else:
            distances, fuel, listed = self.board.distances([base]), IDLE_RANGE, ()
        return _Flight(piece, {space: far for space, far in distances.items() if far <= fuel}, listed)

    def _by_priority(self, flight: _Flight) -> list[str]:
        """15b to 15f."""

        def rank(space: str) -> tuple[bool, int, bool, int, str]:
            province, units = self.board[space], self._units[space] + self._planes[space]
            return (
                not self._own(flight, space),
                flight.reach[space],
                not province.center,
                -units,
                province.name.casefold(),
            )

        return sorted(flight.reach, key=rank)

    def _own(self, flight: _Flight, space: str) -> bool:
        return self._holders.get(space) == flight.piece.unit.power

    def _is_guest(self, flight: _Flight) -> bool:
        return not self._own(flight, next(self._open(flight, flight.listed), ""))

    def _open(self, flight: _Flight, spaces: Iterable[str]) -> Iterator[str]:
        usable = (space for space in spaces if space in flight.reach and space not in self.board.seas)
        return (space for space in usable if self._planes[space] < forces.LIMIT and self._friendly(flight, space))

    def _friendly(self, flight: _Flight, space: str) -> bool:
        plane = flight.piece.unit
        if self._own(flight, space):
            return True
        word = welcome(self.position, self._holders.get(space, ""), plane.power, space, for_supply=False)
        if word is None or not word.open or (word.base and plane.province not in (word.base, space)):
            return False
        return self._guests[plane.power, space] < (word.planes or forces.LIMIT)

    def _land(self, flight: _Flight, spaces: Iterable[str]) -> None:
        if flight.piece not in self._landed and (space := next(self._open(flight, spaces), None)):
            self._landed[flight.piece] = space
            self._planes[space] += 1
            self._guests[flight.piece.unit.power, space] += 1
