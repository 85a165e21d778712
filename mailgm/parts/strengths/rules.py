"""Multiple armies, which fight and support with their own strength and still need one centre each."""

from mailgm.rules.part import Part
from mailgm.rules.position import Position, Unit, UnitKind, UnitType


class Strengths(Part):
    """Adds single, double, triple and quadruple armies."""

    name = "strengths"
    unit_types = {  # noqa: RUF012
        "SA": UnitType(UnitKind.ARMY, 1),
        "DA": UnitType(UnitKind.ARMY, 2),
        "TA": UnitType(UnitKind.ARMY, 3),
        "QA": UnitType(UnitKind.ARMY, 4),
    }

    def strength(self, position: Position, unit: Unit, against: Unit, so_far: int) -> int:
        """Count a unit at no less than its own strength."""
        return max(so_far, unit.strength)
