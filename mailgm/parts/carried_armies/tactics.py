"""How the automatic player puts an army aboard a fleet, and lands it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from mailgm.autoplay.manoeuvres import with_supports
from mailgm.autoplay.outlook import Outlook
from mailgm.autoplay.selection import Manoeuvre
from mailgm.autoplay.tactics import Tactics
from mailgm.autoplay.travel import Station, TravelLink, carrying_links
from mailgm.parts.carried_armies.rules import CarriedArmies
from mailgm.rules.board import Place, Terrain
from mailgm.rules.classic.landings import Disembark
from mailgm.rules.orders import Hold, Move
from mailgm.rules.position import Unit, UnitKind

_BOARDING = 0.4
"""The share of a voyage's pull that is felt ashore. It is low, because the army must wait for a fleet."""
_ARMY_ASHORE = 0.5
"""What an army gains just by being ashore, where it can fight."""


class CarriedArmiesTactics(Tactics):
    """Ships an army when the sea is its best way to a centre."""

    name = CarriedArmies.name

    def links(self) -> Iterator[TravelLink]:
        """Let an army board on any coast, go where a fleet goes, and land from a sea."""
        board = self.variant.board
        if all(unit.kind is not UnitKind.FLEET for unit in self.view.units_of(self.power)):
            return
        for link in carrying_links(board, _BOARDING):
            yield link
            if link.origin.province in board.seas and link.destination.province not in board.seas:
                yield TravelLink(link.origin, Station(UnitKind.ARMY, link.destination.province))

    def manoeuvres(self, outlook: Outlook, units: Sequence[Unit]) -> Iterator[Manoeuvre]:
        """Offer each way for an army and a fleet to meet, and each landing."""
        board = self.variant.board
        for arriving, waiting in permutations(units, 2):
            if arriving.power == waiting.power and arriving.reaches(board, waiting.province):
                yield from self._boardings(outlook, arriving, waiting)
        for fleet in units:
            if fleet.cargo and fleet.province in board.seas:
                for shore in sorted(board[fleet.province].borders):
                    if board[shore].terrain is Terrain.COAST:
                        yield from self._landings(outlook, fleet, fleet.cargo, shore, units)

    def _boardings(self, outlook: Outlook, arriving: Unit, waiting: Unit) -> Iterator[Manoeuvre]:
        army = arriving if arriving.kind is UnitKind.ARMY else waiting
        for place in sorted(arriving.moves(self.variant.board), key=str):
            if place.province != waiting.province:
                continue
            loaded = self.variant.joined(arriving.at(place), waiting)
            if loaded is None:
                continue
            together = outlook.worth(loaded, army.province) + outlook.guarding(waiting.province, 1)
            gain = together - outlook.holding(arriving) - outlook.holding(waiting) - _ARMY_ASHORE
            if outlook.is_stranded(army):
                gain = max(gain, 0.0) + outlook.worth(arriving if army is waiting else waiting)
            yield Manoeuvre.of([Move(arriving, place), Hold(waiting)], gain, [waiting.province])

    def _landings(
        self, outlook: Outlook, fleet: Unit, army: Unit, shore: str, units: Sequence[Unit]
    ) -> Iterator[Manoeuvre]:
        worth_after = outlook.worth(army.at(Place(shore)), fleet.province) + outlook.worth(replace(fleet, cargo=None))
        improvement = worth_after - outlook.worth(fleet) + _ARMY_ASHORE
        undisturbed = 1 - outlook.odds.attack(fleet.province)

        def gain_with(support: int) -> float:
            force = outlook.odds.strength(army) + support
            return undisturbed * outlook.odds.entry(army, shore, force) * improvement

        for orders, gain in with_supports(outlook, [Disembark(fleet, shore)], fleet, shore, units, gain_with):
            yield Manoeuvre.of(orders, gain, [shore, *(order.slot for order in orders)])
