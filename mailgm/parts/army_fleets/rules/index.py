"""The legal orders of a season with army/fleets, sorted by what they bear on. Nothing is decided here."""

from collections.abc import Mapping
from dataclasses import dataclass

from mailgm.parts.army_fleets.rules.orders import GoAboard, GoAshore, PassengerOrder, SupportLanding, passenger_slot
from mailgm.rules.board import Place
from mailgm.rules.classic.order_index import Advance, OrderIndex, same_way
from mailgm.rules.orders import Order, Support
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.variant import Variant


@dataclass(eq=False)
class Voyage:
    """Holds what one fleet and its army are to do in this turn."""

    fleet: Unit
    army: Unit
    """Where it begins the turn: ashore, or in the fleet's sea."""
    boarding: Advance | None = None
    move: Advance | None = None
    landing: Advance | None = None
    """Its unit is the army, in the sea from which it lands."""

    @property
    def sails_first(self) -> bool:
        """Say whether the army lands after the fleet's move."""
        return self.landing is not None and self.landing.unit.province != self.fleet.province

    @property
    def moves_off(self) -> bool:
        """Say whether the fleet moves after the army's landing."""
        return self.landing is not None and self.move is not None and not self.sails_first

    @property
    def provinces(self) -> set[str]:
        """Give the places by which a support may name the army: its coast, and each sea that it passes."""
        provinces = {self.army.province, self.fleet.province}
        if self.landing:
            provinces.add(self.landing.unit.province)
        return provinces


class VoyageIndex(OrderIndex):
    """Adds boardings and landings to the regular orders.

    A boarding is among the `advances`, since it empties a province, but it attacks nothing. A landing is among the
    `landings`, under the slot of its order.
    """

    def __init__(
        self, variant: Variant, position: Position, orders: Mapping[str, Order], forced: Mapping[str, bool]
    ) -> None:
        later = (GoAboard, PassengerOrder, Support)
        regular = {slot: order for slot, order in orders.items() if not isinstance(order, later)}
        super().__init__(variant, position, regular, forced)
        self.orders = orders
        self.voyages = {unit.province: Voyage(unit, unit.cargo) for unit in position.units if unit.cargo}
        """The fleets that have an army aboard or are to take one, by their seas."""
        self.voyage_of: dict[Advance, Voyage] = {}
        """The voyage that each boarding, move and landing of an army/fleet belongs to."""

        by_slot = sorted(orders.items())
        for _, order in by_slot:
            if isinstance(order, GoAboard):
                self._add_boarding(order)
        for _, order in by_slot:
            if isinstance(order, GoAshore):
                self._add_landing(order)
        for sea, voyage in self.voyages.items():
            voyage.move = self.advances.get(sea)
            for advance in filter(None, (voyage.boarding, voyage.move, voyage.landing)):
                self.voyage_of[advance] = voyage
        # A landing may oppose any move, and a move that follows a landing may never be made.
        for advance in self.advances.values():
            advance.unopposed = False
        for slot, order in by_slot:
            if isinstance(order, Support):
                self._match_support(self.units[slot], order)

    def slot_of(self, advance: Advance) -> str:
        """Name the slot of the order that a boarding, a move or a landing carries out."""
        voyage = self.voyage_of.get(advance)
        if voyage and advance is voyage.landing:
            return passenger_slot(voyage.fleet.province)
        return advance.unit.province

    def meets(self, advance: Advance, other: Advance) -> bool:
        """Say whether another move comes the other way. A landing meets none, any more than a convoyed army does."""
        voyage = self.voyage_of.get(advance)
        if voyage and advance is not voyage.move:
            return False
        return super().meets(advance, other)

    def own_ferries(self, advance: Advance) -> list[Unit]:
        """List the fleets of a convoyed army's own power that could each carry it the whole way."""
        board = self.variant.board
        shores = {advance.unit.province, advance.to.province}
        fleets = [self.units[sea] for sea in sorted(advance.fleets & board.seas) if shores <= board[sea].borders]
        return [fleet for fleet in fleets if fleet.power == advance.unit.power]

    def _add_boarding(self, order: GoAboard) -> None:
        army = self.units[order.slot]
        sea = order.fleet.province
        boarding = Advance(army, Place(sea))
        self.advances[army.province] = boarding
        self.voyages[sea] = Voyage(self.units[sea], army, boarding)

    def _add_landing(self, order: GoAshore) -> None:
        voyage = self.voyages[order.unit.province]
        voyage.landing = Advance(voyage.army.at(Place(order.sea)), Place(order.to))
        self.landings[order.slot] = voyage.landing
        self.attacks[order.to].append(voyage.landing)

    def _choose_land_or_sea(self, advance: Advance) -> None:
        """Send an army by its own power's ferry even where it could walk, whatever the rulebook."""
        advance.fleets = frozenset(self.convoys.get(advance.unit.province, ()))
        if self.own_ferries(advance):
            advance.may_walk = False
            advance.fleets = frozenset(fleet.province for fleet in self.own_ferries(advance))
            return
        advance.fleets = frozenset()
        super()._choose_land_or_sea(advance)

    def _match_support(self, supporter: Unit, support: Support) -> None:
        landing = self._landing_meant(support)
        if landing:
            landing.supporters.append(supporter)
            self.supports[supporter.province] = support
        elif not isinstance(support, SupportLanding):
            super()._match_support(supporter, support)

    def _landing_meant(self, support: Support) -> Advance | None:
        """Find the landing that a support is for. One that names a unit which itself moves there is for that move."""
        if support.to is None:
            return None
        named = support.supported.province
        move = self.advances.get(named)
        is_for_the_army = isinstance(support, SupportLanding) or (
            support.supported.kind is UnitKind.ARMY and named in self.voyages
        )
        if move and same_way(support.to, move.to) and not is_for_the_army:
            return None
        # Two armies may pass through the named sea. The one that begins there is meant first.
        for sea in sorted(self.voyages, key=lambda sea: (sea != named, sea)):
            voyage = self.voyages[sea]
            if voyage.landing and voyage.landing.to.province == support.target and named in voyage.provinces:
                return voyage.landing
        return None
