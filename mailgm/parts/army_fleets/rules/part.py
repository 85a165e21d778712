"""The rule part that brings army/fleets into a variant."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from mailgm.parts.army_fleets.rules import clock, legality
from mailgm.parts.army_fleets.rules import orders as own
from mailgm.parts.army_fleets.rules.journeys import trace_armies
from mailgm.parts.army_fleets.rules.orders import GoAboard, GoAshore, StayAboard, SupportLanding
from mailgm.parts.army_fleets.rules.season import VoyageSeason
from mailgm.parts.variant_data import parts_used
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.board import Place
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic.possible_orders import by_province
from mailgm.rules.conditions import Journey
from mailgm.rules.orders import Convoy, Order, Override, Retreat, UnitOrder
from mailgm.rules.part import Part
from mailgm.rules.part_settings import power_in_json
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Illegal
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


class ArmyFleets(Part):
    """Lets an army board a fleet at sea, sail with it and land, by Fred Davis's rules for Abstraction."""

    name = "army-fleets"
    order_types = (GoAboard, GoAshore, StayAboard, SupportLanding)
    names_armies_by_sea = True

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.limit = settings.get("moves_aboard", int, 4)
        """An army that is still aboard after this many moves is lost. With 0 it never is."""
        if self.limit < 0:
            raise settings.error("moves_aboard", "must be a number of moves, or 0 for no limit")
        if variant.resolver.name != "classic":
            raise settings.error("use", "needs the classic resolver")
        for name in parts_used(variant):
            other = variant.catalogue.parts.get(name)
            if other and (other.shares_provinces or other.joined is not Part.joined):
                raise settings.error("use", f"can't be used together with {other.name}")

    def may_stand(self, unit: Unit) -> bool:
        """Keep a loaded fleet at sea."""
        return unit.cargo is None or unit.province in self.variant.board.seas

    def check(self, position: Position, order: Order) -> Illegal | None:
        """Say why a boarding, a landing or a support for one can't work."""
        assert isinstance(order, UnitOrder), "all of this part's orders are given to a unit"
        return legality.check(self.variant, position, order)

    def objection(self, position: Position, order: Order) -> Illegal | None:
        """Forbid a loaded fleet to convoy."""
        if isinstance(order, Convoy) and position.occupant[order.slot].cargo:
            return own.NoFerry()
        return None

    def conflicts(self, position: Position, orders: Sequence[Order]) -> Mapping[Order, Illegal]:
        """Find the steps of a voyage that don't fit together."""
        return legality.conflicts(self.variant.board, position, orders)

    def boarders(self, position: Position, fleet: Unit) -> list[Unit]:
        """List the armies that could board the fleet now."""
        coasts = self.variant.board[fleet.province].borders
        beside = [unit for unit in by_province(position.units_of(fleet.power)) if unit.province in coasts]
        return [army for army in beside if self.check(position, GoAboard(army, fleet)) is None]

    def landings(self, fleet: Unit) -> Iterator[GoAshore]:
        """Yield each landing that the fleet could make: from its own sea, and then from those beside it."""
        board = self.variant.board
        for sea in (fleet.province, *sorted(board[fleet.province].borders & board.seas)):
            for shore in legality.shores_of(board, sea):
                yield GoAshore(fleet, sea, shore)

    def possible_orders(self, position: Position, power: str) -> Iterable[Order]:
        """Propose the boardings and landings, and the supports for a landing by any fleet that is loaded."""
        if position.phase.kind is not PhaseKind.MOVES:
            return
        units = by_province(position.units_of(power))
        for fleet in units:
            boarders = self.boarders(position, fleet)
            yield from (GoAboard(army, fleet) for army in boarders)
            if boarders or fleet.cargo:
                yield from self.landings(fleet)
        for fleet in by_province(position.units):
            if fleet.cargo:
                for shore in legality.shores_of(self.variant.board, fleet.province):
                    yield from (SupportLanding(unit, fleet.cargo, Place(shore)) for unit in units)

    def resolve_moves(self, position: Position, orders: Sequence[Order], overrides: Sequence[Override]) -> Adjudication:
        """Play the moves with the boardings and landings among them."""
        return VoyageSeason(self.variant, position, self.limit).resolve(orders, overrides)

    def refuges(self, unit: Unit, places: Sequence[Place]) -> Sequence[Place]:
        """Keep a loaded fleet at sea if any sea is open (8B a)."""
        seas = [place for place in places if place.province in self.variant.board.seas]
        if unit.cargo and seas:
            return seas
        return places

    def retreat_objection(self, position: Position, order: Order) -> Illegal | None:
        """Forbid a loaded fleet to retreat to land while a sea is open to it."""
        seas = self.variant.board.seas
        if not isinstance(order, Retreat) or order.to.province in seas:
            return None
        for each in position.dislodged:
            is_loaded = each.unit.province == order.slot and each.unit.cargo
            if is_loaded and any(place.province in seas for place in each.retreats):
                return own.MustRetreatToSea()
        return None

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Follow the loaded fleets through retreats and removals. One that retreats to land loses its army (8B b)."""
        if played.phase.kind is PhaseKind.MOVES:
            return played
        retreated = {}
        for result in played.results:
            if isinstance(result.order, Retreat) and result.ok:
                retreated[result.order.to.province] = before.unit_of(result.order.power, result.order.slot)
        units = []
        counts = []
        events = []
        for unit in played.position.units:
            if not self.may_stand(unit):
                events.append(own.ArmyLost(unit, own.Loss.RETREAT_TO_LAND))
                unit = replace(unit, cargo=None)
            elif unit.cargo:
                counts.append((unit, clock.moves_aboard(before, retreated.get(unit.province) or unit)))
            units.append(unit)
        return played.then(clock.with_clock(played.position.standing(tuple(units)), counts), *events)

    def trace(self, played: Adjudication, journeys: dict[str, Journey]) -> dict[str, Journey]:
        """Follow the armies that boarded or landed."""
        return trace_armies(played, journeys)

    def write_json(self, position: Position) -> dict[str, Any]:
        """Give `aboard`, the moves that each army has spent aboard, by power and sea."""
        fleets = clock.loaded_fleets(position)
        return {"aboard": clock.by_power((fleet, clock.moves_aboard(position, fleet)) for fleet in fleets)}

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Read `aboard`. Raises ValueError."""
        written = data.get("aboard") or {}
        if not isinstance(written, dict) or not all(isinstance(seas, dict) for seas in written.values()):
            raise ValueError('aboard must give each power its seas, as in {"FRANCE": {"WMS": 2}}')
        counts = []
        for name, seas in written.items():
            power = power_in_json(self.variant, "aboard", name)
            for sea, count in seas.items():
                fleet = position.unit_of(power, self.variant.board.place(sea).province)
                if fleet is None or fleet.cargo is None:
                    raise ValueError(f"aboard: {power} has no loaded fleet in {sea}")
                if type(count) is not int or count < 0:
                    raise ValueError(f"aboard: {sea} needs a number of moves, not {count!r}")
                counts.append((fleet, count))
        return clock.with_clock(position, counts)
