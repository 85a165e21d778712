"""Supply points, and the lines along which they reach the units (6, 11)."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.forces import Force
from mailgm.parts.militarism.rules.holdings import find_welcome, holders
from mailgm.rules.board import Board, spread
from mailgm.rules.position import Position, Unit

HOME_POINTS = 10
OTHER_POINTS = 9


@dataclass(eq=False)
class Pocket:
    """Holds centres that are joined by friendly spaces, with the units that they keep."""

    centers: tuple[str, ...]
    points: int
    units: list[Unit] = field(default_factory=list)

    @property
    def spare(self) -> int:
        """Count the points that its units leave. They are below zero if it can't keep them all."""
        return self.points - forces.cost(self.units)


def paid_for_by(power: str, units: Iterable[Unit]) -> Force:
    """List the units that a power pays for. Of a C/T of two nations, that is its own half."""
    own = []
    for unit in units:
        if forces.is_shared(unit):
            own += [half for half in forces.halves(unit) if half.power == power]
        elif unit.power == power:
            own.append(unit)
    return forces.in_order(own)


class Supply:
    """Shares one power's units among its pockets, and lists those that are cut off from them all."""

    def __init__(self, board: Board, position: Position, power: str) -> None:
        self.board = board
        self.position = position
        self.power = power
        self._holders = holders(position)
        self.pockets = self._find_pockets()
        self.cut_off: list[Unit] = []
        self._share_out(paid_for_by(power, position.units))

    @property
    def points(self) -> int:
        """Count the supply points of all the power's centres."""
        return sum(pocket.points for pocket in self.pockets)

    @property
    def units(self) -> list[Unit]:
        """List all the units that the power pays for."""
        units = list(self.cut_off)
        for pocket in self.pockets:
            units += pocket.units
        return units

    def pocket_of(self, center: str) -> Pocket:
        """Find the pocket that one of the power's centres is in."""
        return next(pocket for pocket in self.pockets if center in pocket.centers)

    def drop(self, unit: Unit) -> None:
        """Stop paying for a unit, or for the corps of a C/T. Of units that are alike, the worst supplied goes."""
        poorest_first = sorted(self.pockets, key=lambda pocket: pocket.spare)
        unit_lists = [self.cut_off, *(pocket.units for pocket in poorest_first)]
        for units in unit_lists:
            if unit in units:
                units.remove(unit)
                return
        for units in unit_lists:
            for index, ship in enumerate(units):
                if ship.cargo == unit:
                    units[index] = replace(ship, cargo=None)
                    return

    def _share_out(self, units: Force) -> None:
        """Put each unit in the richest pocket that it can reach, beginning with the units that have least choice."""
        in_reach = {unit: self._pockets_in_reach(unit) for unit in dict.fromkeys(units)}
        for unit in sorted(units, key=lambda unit: len(in_reach[unit])):
            if in_reach[unit]:
                richest = max(in_reach[unit], key=lambda pocket: pocket.spare)
                richest.units.append(unit)
            else:
                self.cut_off.append(unit)

    def _find_pockets(self) -> list[Pocket]:
        owned = self.position.centers_of(self.power)
        homes = self.position.homes.get(self.power, ())
        pockets: list[Pocket] = []
        for center in owned:
            if any(center in pocket.centers for pocket in pockets):
                continue
            connected = self._connected_to(center, host=None)
            centers = tuple(other for other in owned if other in connected)
            points = sum(HOME_POINTS if each in homes else OTHER_POINTS for each in centers)
            pockets.append(Pocket(centers, points))
        return pockets

    def _pockets_in_reach(self, unit: Unit) -> list[Pocket]:
        connected = self._connected_to(unit.province, self._host_of(unit))
        return [pocket for pocket in self.pockets if any(center in connected for center in pocket.centers)]

    def _host_of(self, unit: Unit) -> str | None:
        """Name the power that has let a plane land where it is, if one has."""
        if not forces.is_plane(unit):
            return None
        holder = self._holders.get(unit.province, "")
        welcome = find_welcome(self.position, holder, self.power, unit.province, for_supply=False)
        if welcome and welcome.open:
            return holder
        return None

    def _connected_to(self, start: str, host: str | None) -> dict[str, int]:
        """Find the spaces that a line of friendly spaces leads to."""

        def friendly_neighbours(space: str) -> list[str]:
            return [neighbour for neighbour in self.board[space].borders if self._is_friendly(neighbour, host)]

        return spread([start], friendly_neighbours)

    def _is_friendly(self, space: str, host: str | None) -> bool:
        """Say whether a supply line may run through the space.

        A power that lets a plane land lets it draw supply through all its spaces, unless it says otherwise (11).
        """
        holder = self._holders.get(space)
        if self.power in (holder, self.position.centers.get(space)):
            return True
        if holder is None:
            return False
        welcome = find_welcome(self.position, holder, self.power, space, for_supply=True)
        if welcome:
            return welcome.open
        return holder == host
