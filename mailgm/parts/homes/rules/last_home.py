"""Powers that are out of the game once they have lost all their homes."""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.rules.adjudication import Adjudication, Event
from mailgm.rules.orders import Order
from mailgm.rules.part import Part
from mailgm.rules.part_settings import read_powers
from mailgm.rules.position import Position
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("last-home-lost")
class LastHomeLost(Event):
    """The power's units have left the board, and its other centres are neutral."""

    power: str


class OutWithoutHomes(Part):
    """Takes each of the `powers` off the board when centres change hands and it owns none of its first homes."""

    name = "out-without-homes"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.powers = read_powers(variant, settings, "powers")
        if not self.powers:
            raise settings.error("powers", 'must list some, as in ["ENGLAND"]')

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Put out each power that has lost its last home."""
        if played.position.dislodged or not self.variant.calendar.season(played.phase).captures:
            return played
        for power in self.powers:
            position = played.position
            if not position.survives(power) or set(position.centers_of(power)) & set(self.variant.powers[power].homes):
                continue
            units = tuple(unit for unit in position.units if unit.power != power)
            centers = {code: owner for code, owner in position.centers.items() if owner != power}
            played = played.then(replace(position, units=units, centers=centers), LastHomeLost(power))
        return played
