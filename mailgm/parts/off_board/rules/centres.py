"""Supply centres that are not on the board, and that may dwindle year by year."""

from mailgm.rules.part import Part
from mailgm.rules.part_settings import known_power
from mailgm.rules.position import Position
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


class OffBoardCentres(Part):
    """Gives powers `centers` that keep units, but that no one can take, build in or count towards a victory.

    After the first `full_years` of the game, each power has `yearly_loss` fewer every year.
    """

    name = "off-board-centres"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        if variant.resolver.name != "classic":
            raise settings.error("use", "needs the classic resolver")
        table = settings.table("centers")
        if not table.data:
            raise settings.error("centers", "must give a power its number, as in centers.ENGLAND = 8")
        self.at_first: dict[str, int] = {}
        for power in table.data:
            known_power(variant, table, power, power)
            self.at_first[power] = table.get(power, int)
            if self.at_first[power] < 1:
                raise table.error(power, "must be at least 1")
        self.yearly_loss = settings.get("yearly_loss", int, 0)
        if self.yearly_loss < 0:
            raise settings.error("yearly_loss", "can't be less than 0")
        self.losses_from = variant.calendar.first.year + settings.get("full_years", int, 1)
        if self.losses_from < variant.calendar.first.year:
            raise settings.error("full_years", "can't be less than 0")

    def extra_supply(self, position: Position, power: str) -> int:
        """Count the power's off-board centres in the position's year. One that is out of the game has none."""
        if not position.survives(power):
            return 0
        return self.in_year(power, position.phase.year)

    def in_year(self, power: str, year: int) -> int:
        """Count the off-board centres that the power is due in a year."""
        lost = self.yearly_loss * max(year - self.losses_from + 1, 0)
        return max(self.at_first.get(power, 0) - lost, 0)
