"""Supply points, and the lines along which they reach the units (6, 11)."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.holdings import holders, welcome
from mailgm.rules.board import Board, spread
from mailgm.rules.position import Position, Unit

HOME_POINTS = 10
OTHER_POINTS = 9


@dataclass(eq=False)
class Pocket:
    """Centres that are joined by friendly spaces, with the units that they keep."""

    centers: tuple[str, ...]
    points: int
    units: list[Unit] = field(default_factory=list)

    @property
    def spare(self) -> int:
        return self.points - forces.cost(self.units)


def kept_by(power: str, units: Iterable[Unit]) -> tuple[Unit, ...]:
    """The units that a power pays for. Of a C/T of two nations, that is its own half."""
    parts = (part for unit in units for part in (forces.halves(unit) if forces.is_shared(unit) else (unit,)))
    return forces.in_order(part for part in parts if part.power == power)


class Supply:
    """One power's pockets, and its units that are cut off from them all."""

    def __init__(self, board: Board, position: Position, power: str) -> None:
        self.board, self.position, self.power = board, position, power
        self._holders = holders(position)
        self.pockets = self._find_pockets()
        self.cut_off: list[Unit] = []
        reached = {unit: self._reached(unit) for unit in dict.fromkeys(kept_by(power, position.units))}
        for unit in sorted(kept_by(power, position.units), key=lambda unit: len(reached[unit])):
            richest = max(reached[unit], key=lambda pocket: pocket.spare, default=None)
            (richest.units if richest else self.cut_off).append(unit)

    @property
    def points(self) -> int:
        return sum(pocket.points for pocket in self.pockets)

    @property
    def units(self) -> list[Unit]:
        return [*self.cut_off, *(unit for pocket in self.pockets for unit in pocket.units)]

    def pocket_of(self, center: str) -> Pocket:
        return next(pocket for pocket in self.pockets if center in pocket.centers)

    def _find_pockets(self) -> list[Pocket]:
        owned, homes = self.position.centers_of(self.power), self.position.homes.get(self.power, ())
        pockets: list[Pocket] = []
        for center in owned:
            if not any(center in pocket.centers for pocket in pockets):
                line = self._line(center, None)
                centers = tuple(other for other in owned if other in line)
                pockets.append(Pocket(centers, sum(HOME_POINTS if c in homes else OTHER_POINTS for c in centers)))
        return pockets

    def _reached(self, unit: Unit) -> list[Pocket]:
        """11: a country that lets a plane land lets it draw supply through all its spaces, unless it says otherwise."""
        host = self._holders.get(unit.province, "")
        word = welcome(self.position, host, self.power, unit.province, for_supply=False)
        line = self._line(unit.province, host if forces.is_plane(unit) and word and word.open else None)
        return [pocket for pocket in self.pockets if any(center in line for center in pocket.centers)]

    def _line(self, start: str, host: str | None) -> dict[str, int]:
        return spread(
            [start], lambda code: [space for space in self.board[code].borders if self._friendly(space, host)]
        )

    def _friendly(self, space: str, host: str | None) -> bool:
        holder = self._holders.get(space)
        if self.power in (holder, self.position.centers.get(space)):
            return True
        word = welcome(self.position, holder, self.power, space, for_supply=True) if holder else None
        return word.open if word else holder is not None and holder == host
