"""A season of moves with army/fleets: its reasons, and where it leaves each fleet and army."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mailgm.parts.army_fleets.rules import clock
from mailgm.parts.army_fleets.rules import orders as own
from mailgm.parts.army_fleets.rules.battle import VoyageBattle
from mailgm.parts.army_fleets.rules.index import VoyageIndex
from mailgm.rules import play, reasons
from mailgm.rules.adjudication import Adjudication, Event, Result
from mailgm.rules.board import Place
from mailgm.rules.classic.battle import Battle
from mailgm.rules.classic.move_reasons import move_reason
from mailgm.rules.classic.moves import MoveSeason
from mailgm.rules.classic.order_index import Advance
from mailgm.rules.classic.placement import dislodgements
from mailgm.rules.orders import Order, Override
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant


class VoyageSeason(MoveSeason):
    """Plays the regular season of moves with boardings and landings in it. `limit` is the most moves aboard, or 0."""

    battle: VoyageBattle

    def __init__(self, variant: Variant, position: Position, limit: int) -> None:
        super().__init__(variant, position)
        self.limit = limit

    def check(self, orders: Sequence[Order]) -> list[tuple[Order, Illegal | None]]:
        """Check each order by itself, and then those that pass against each other."""
        faults = {order: play.check(self.variant, self.position, order) for order in orders}
        faults.update(self.variant.conflicts(self.position, [order for order in orders if faults[order] is None]))
        return list(faults.items())

    def fight(self, legal: Mapping[str, Order], forced: Mapping[str, bool]) -> Battle:
        """Settle the moves, boardings and landings together."""
        self.battle = VoyageBattle(VoyageIndex(self.variant, self.position, legal, forced))
        return self.battle

    def came_true(self, battle: Battle, ruling: Override) -> bool:
        """Say whether the battle came out as the GM ruled for one order."""
        if isinstance(ruling.order, own.GoAboard | own.StayAboard):
            return True
        return super().came_true(battle, ruling)

    def reason(self, battle: Battle, order: Order) -> Reason:
        """Give the reason for the outcome of a legal order."""
        if isinstance(order, own.StayAboard):
            return reasons.Done()
        if isinstance(order, own.SupportLanding) and order.slot not in battle.index.supports:
            return reasons.NotSoOrdered(order.supported)
        advance = battle.index.sent_from(order.slot)
        if advance is None:
            return super().reason(battle, order)
        if battle.succeeds(advance):
            return own.Boarded() if isinstance(order, own.GoAboard) else move_reason(battle, advance)
        if isinstance(battle.last_resort.get(advance), own.AllHold):
            return own.AllHold()
        return self.battle.hindrance(advance) or move_reason(battle, advance)

    def outcome(self, battle: Battle, results: tuple[Result, ...]) -> Adjudication:
        """Put the units in their new places, and destroy each army that has been aboard too long (rule 7)."""
        units: list[Unit] = []
        beaten: list[tuple[Unit, Advance]] = []
        counts: list[tuple[Unit, int]] = []
        passengers, landed, events = self._follow_armies()
        for before in self.position.units:
            advance = battle.index.advances.get(before.province)
            if advance and self._is_taken_aboard(advance):
                continue
            moved = advance is not None and battle.succeeds(advance)
            unit = replace(before, cargo=passengers.get(before.province))
            unit = unit.at(advance.to if advance and moved else before.place)
            if unit.cargo:
                count = clock.moves_aboard(self.position, before) + 1
                if self.limit and count >= self.limit:
                    events.append(own.ArmyLost(unit, own.Loss.TOO_LONG_ABOARD))
                    unit = replace(unit, cargo=None)
                else:
                    counts.append((unit, count))
            victor = None if moved else battle.dislodger(before)
            if victor:
                beaten.append((unit, victor))
            else:
                units.append(unit)
        units += landed
        dislodged = dislodgements(battle, units, beaten)
        retreating = tuple(each for each in dislodged if each.retreats)
        after = clock.with_clock(self.position.standing(tuple(units), retreating), counts)
        # A landing comes after its fleet's own order, which is the one that says where the fleet went.
        results = tuple(sorted(results, key=lambda result: isinstance(result.order, own.PassengerOrder)))
        return Adjudication(self.position.phase, after, results, dislodged, tuple(events))

    def _is_taken_aboard(self, advance: Advance) -> bool:
        """Say whether the army of this move leaves the board as a unit, by boarding or by failing to leave a ferry."""
        if advance.to.province in self.variant.board.seas:
            voyage = self.battle.index.voyage_of.get(advance)
            return voyage is not None and advance is voyage.boarding and self.battle.succeeds(advance)
        return self.battle.leaves(advance) and not self.battle.succeeds(advance)

    def _follow_armies(self) -> tuple[dict[str, Unit], list[Unit], list[Event]]:
        """Find the armies that end the turn aboard, by the sea where each one's fleet began, and those that land."""
        battle = self.battle
        passengers: dict[str, Unit] = {}
        landed: list[Unit] = []
        events: list[Event] = []
        for sea, voyage in battle.index.voyages.items():
            if voyage.landing and battle.succeeds(voyage.landing):
                landed.append(voyage.army.at(voyage.landing.to))
            elif voyage.boarding is None or battle.succeeds(voyage.boarding):
                passengers[sea] = voyage.army.at(Place(sea))
        for advance in battle.index.advances.values():
            ferry = battle.ferry_under(advance)
            if ferry and not battle.succeeds(advance):
                passengers[ferry.province] = advance.unit.at(ferry.place)
                events.append(own.StayedOnFerry(advance.unit, ferry.province))
        return passengers, landed, events
