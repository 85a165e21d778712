"""Unordered removals that disturb the game least."""

from enum import IntEnum

from mailgm.rules.part import Part
from mailgm.rules.position import Position, Unit


class _Post(IntEnum):
    """Says what a unit is doing for its power, from the least to the most."""

    ABOARD = 0
    IDLE = 1
    IN_A_SAFE_CENTRE = 2
    FACING_A_FOREIGN_UNIT = 3
    COVERING_A_CENTRE = 4
    IN_A_THREATENED_CENTRE = 5


class CarefulRemovals(Part):
    """Removes the unit that will be missed least, and last of all one that keeps a centre from a foreign unit."""

    name = "careful-removals"

    def reluctance(self, position: Position, unit: Unit) -> int:
        """Rank a unit by what it guards."""
        board = self.variant.board
        if position.occupant[unit.province].cargo == unit:
            return _Post.ABOARD
        foreigners = [other for other in position.units if other.power != unit.power]

        def is_threatened(province: str) -> bool:
            # An army aboard can land wherever its fleet could go.
            return any(other.reaches(board, province) for other in foreigners)

        centres = position.centers_of(unit.power)
        if unit.province in centres and is_threatened(unit.province):
            return _Post.IN_A_THREATENED_CENTRE
        if any(unit.reaches(board, centre) and is_threatened(centre) for centre in centres):
            return _Post.COVERING_A_CENTRE
        if is_threatened(unit.province):
            return _Post.FACING_A_FOREIGN_UNIT
        if unit.province in centres:
            return _Post.IN_A_SAFE_CENTRE
        return _Post.IDLE
