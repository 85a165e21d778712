"""How the automatic player orders the units of a pile, and ships an army from port to port."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mailgm.autoplay.outlook import Outlook
from mailgm.autoplay.selection import Manoeuvre
from mailgm.autoplay.tactics import Tactics
from mailgm.autoplay.travel import TravelLink, carrying_links
from mailgm.parts.shared_provinces.rules.orders import BoardInPort, LandInPort
from mailgm.parts.shared_provinces.rules.parts import Boarding, Piles
from mailgm.rules.orders import Hold, Move, Order
from mailgm.rules.plans import with_units
from mailgm.rules.position import Position, Unit, UnitKind

_BOARDING = 0.45
"""The share of a voyage's pull that is felt ashore. It is low, because the army must wait for a fleet."""
_LANDING = 0.8
_ARMY_ASHORE = 1.0
"""What an army gains just by being ashore, where it can fight."""
_RESCUE = 2.0
"""The worth of taking off an army that can't walk to any centre that is wanted."""


class PilesTactics(Tactics):
    """Numbers the units of each pile, so that the planner can tell them apart."""

    name = Piles.name

    def simplified(self, position: Position) -> Position:
        """Give each unit in a province its own number."""
        counts: Counter[str] = Counter()
        units = []
        for unit in sorted(position.units, key=lambda unit: (str(unit.place), unit.kind, unit.cargo is not None)):
            units.append(replace(unit, number=counts[unit.province]))
            counts[unit.province] += 1
        return replace(position, units=tuple(units))

    def translated(self, orders: Sequence[Order]) -> Sequence[Order]:
        """Take the numbers off again."""
        return [with_units(order, lambda unit: replace(unit, number=0)) for order in orders]


class BoardingTactics(PilesTactics):
    """Ships an army when the sea is its best way to a centre, and lands it where it can walk to one."""

    name = Boarding.name

    def links(self) -> Iterator[TravelLink]:
        """Let an army board on any coast, go where a fleet goes, and land on any coast."""
        board = self.variant.board
        if all(unit.kind is not UnitKind.FLEET for unit in self.view.units_of(self.power)):
            return
        for link in carrying_links(board, _BOARDING):
            yield link
            if not link.origin.aboard:
                yield TravelLink(link.destination, link.origin, _LANDING)

    def manoeuvres(self, outlook: Outlook, units: Sequence[Unit]) -> Iterator[Manoeuvre]:
        """Offer each way to take a stranded army off, and each landing."""
        stranded = [unit for unit in units if outlook.is_stranded(unit)]
        for fleet in units:
            if fleet.cargo and fleet.province not in self.variant.board.seas:
                yield from self._landings(outlook, fleet, fleet.cargo)
            elif fleet.kind is UnitKind.FLEET and fleet.cargo is None:
                for army in stranded:
                    if army.power == fleet.power:
                        yield from self._boardings(outlook, army, fleet)

    def _boardings(self, outlook: Outlook, army: Unit, fleet: Unit) -> Iterator[Manoeuvre]:
        board = self.variant.board
        loaded = replace(fleet, cargo=army)
        apart = outlook.holding(army) + outlook.holding(fleet) - _RESCUE
        boarding = BoardInPort(army, fleet)
        for place in sorted(fleet.moves(board), key=str):
            if army.province == fleet.province:
                move, end = Move(loaded, place), place.province
            elif army.province == place.province:
                move, end = Move(fleet, place), army.key
            else:
                continue
            gain = outlook.odds.entry(fleet, place.province, 1) * (outlook.worth(loaded.at(place)) - apart)
            yield Manoeuvre.of([move, boarding], gain, [end])
        if army.reaches(board, fleet.province):
            gain = outlook.worth(loaded.at(fleet.place)) + outlook.guarding(fleet.province, 1) - apart
            yield Manoeuvre.of([boarding, Hold(fleet)], gain, [fleet.key])

    def _landings(self, outlook: Outlook, fleet: Unit, cargo: Unit) -> Iterator[Manoeuvre]:
        """Weigh each way to part: the army walks off, or the fleet sails and leaves it."""
        board = self.variant.board
        army = replace(cargo, number=fleet.number)
        if outlook.is_stranded(army):
            return
        empty = replace(fleet, cargo=None)
        together = outlook.holding(fleet) - outlook.guarding(fleet.province, 1) - _ARMY_ASHORE
        for place in sorted(army.moves(board), key=str):
            apart = outlook.worth(army.at(place), fleet.province) + outlook.worth(empty)
            gain = outlook.odds.entry(army, place.province, 1) * (apart - together)
            yield Manoeuvre.of([LandInPort(army, place), Hold(fleet)], gain, [place.province, fleet.key])
        for place in sorted(fleet.moves(board), key=str):
            apart = outlook.worth(army) + outlook.worth(empty.at(place), fleet.province)
            gain = outlook.odds.entry(fleet, place.province, 1) * (apart - together)
            yield Manoeuvre.of([Move(fleet, place), LandInPort(army)], gain, [place.province, fleet.key])
