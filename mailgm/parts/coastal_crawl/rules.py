"""The coastal crawl: two fleets change places by way of different coasts."""

from mailgm.rules.board import Place
from mailgm.rules.part import Part
from mailgm.rules.position import Unit, UnitKind


class CoastalCrawl(Part):
    """Lets a fleet go to one coast of a province while the fleet on another of its coasts comes the other way."""

    name = "coastal-crawl"

    def may_swap(self, unit: Unit, to: Place, other: Unit, other_to: Place) -> bool:
        """Let two fleets pass unless each goes to the very coast that the other leaves."""
        are_fleets = unit.kind is UnitKind.FLEET and other.kind is UnitKind.FLEET
        return are_fleets and (to != other.place or other_to != unit.place)
