"""Multiple armies, which fight and support with their own strength and still need one centre each."""

from mailgm.rules.part import Part
from mailgm.rules.position import Position, Unit, UnitKind, UnitType


class Strengths(Part):
    name = "strengths"
    unit_types = {f"{size}A": UnitType(UnitKind.ARMY, strength) for strength, size in enumerate("SDTQ", 1)}  # noqa: RUF012

    def strength(self, position: Position, unit: Unit, against: Unit, so_far: int) -> int:
        return max(so_far, unit.strength)
