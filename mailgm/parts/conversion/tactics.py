"""How the automatic player converts: wherever the other kind of unit has the shorter way to a centre."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mailgm.autoplay.outlook import Outlook
from mailgm.autoplay.selection import Manoeuvre
from mailgm.autoplay.tactics import Tactics
from mailgm.autoplay.travel import Station, TravelLink
from mailgm.parts.conversion.rules import Conversion, Convert
from mailgm.rules.board import Terrain
from mailgm.rules.position import Unit, UnitKind


class ConversionTactics(Tactics):
    """Treats a conversion as one more step on a unit's way."""

    name = Conversion.name

    def links(self) -> Iterator[TravelLink]:
        """Join the army's station and the fleet's on every coast."""
        part = self.variant.part(Conversion)
        if part and self.power in part.barred:
            return
        for code, province in self.variant.board.provinces.items():
            if province.terrain is Terrain.COAST:
                army = Station(UnitKind.ARMY, code)
                for coast in province.fleet:
                    fleet = Station(UnitKind.FLEET, code, coast or "")
                    yield TravelLink(army, fleet)
                    yield TravelLink(fleet, army)

    def manoeuvres(self, outlook: Outlook, units: Sequence[Unit]) -> Iterator[Manoeuvre]:
        """Offer each conversion, which works only if the unit isn't attacked."""
        for unit in units:
            for converted in self._other_forms(unit):
                undisturbed = 1 - outlook.odds.attack(unit.province)
                gain = undisturbed * (outlook.worth(converted) - outlook.worth(unit))
                yield Manoeuvre.of([Convert(unit, converted.coast)], gain, [unit.province])

    def _other_forms(self, unit: Unit) -> list[Unit]:
        if unit.kind is UnitKind.FLEET:
            return [replace(unit, kind=UnitKind.ARMY, coast=None)]
        coasts = self.variant.board[unit.province].fleet
        return [replace(unit, kind=UnitKind.FLEET, coast=coast) for coast in coasts]
