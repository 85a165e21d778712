"""The rule part that puts the Ring into play."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from mailgm.parts.ring.rules import handling, json_format, legality, movement
from mailgm.parts.ring.rules import reasons as ring_reasons
from mailgm.parts.ring.rules.orders import (
    AlwaysTakeRing,
    DropRing,
    GiveRing,
    HandlingOrder,
    PutOnRing,
    TakeOffRing,
    TakeRing,
    WearingOrder,
)
from mailgm.parts.ring.rules.settings import read_settings
from mailgm.parts.ring.rules.state import (
    HIDING_PLACE_FACT,
    RING_FACT,
    Ring,
    RingState,
    find_ring,
    known_to,
    takers,
    with_ring,
)
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic import stand_in_holds
from mailgm.rules.classic.possible_orders import by_province
from mailgm.rules.orders import Hold, Order, Support, UnitOrder
from mailgm.rules.part import Part
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Illegal
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


class HiddenArtefact(Part):
    """Hides the Ring on the board, and lets units find, carry and wear it. `read_settings` lists its settings."""

    name = "hidden-artefact"
    order_types = (HandlingOrder, WearingOrder, AlwaysTakeRing)
    options = ("ring_at_sea",)

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        if variant.settings.get("anonymous"):
            raise settings.error("use", f"{self.name} can't be in an anonymous game: its news would prove a country")
        self.settings = read_settings(variant, settings)

    def open(self, position: Position, seed: str) -> Position:
        """Hide the Ring in a province drawn by lot."""
        hiding_place = self.settings.draw(seed)
        position = position.with_fact(RING_FACT, Ring(hiding_place))
        return position.with_fact(HIDING_PLACE_FACT, hiding_place)

    def view(self, position: Position, power: str | None) -> Position:
        """Take out what this power may not know of the Ring."""
        return known_to(position, power)

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Read the keys `ring` and `always_take`."""
        return json_format.read(self.variant, position, data)

    def write_json(self, position: Position) -> dict[str, Any]:
        """Write the keys `ring`, `ring_dropped_by` and `always_take`."""
        return json_format.write(position)

    def earlier_json(self, written: dict[str, Any]) -> dict[str, Any]:
        """Leave out who dropped the Ring."""
        return {key: value for key, value in written.items() if key != "ring_dropped_by"}

    def check(self, position: Position, order: Order) -> Illegal | None:
        """Say why one of the Ring's orders can't work, whatever else is ordered.

        An order passes if another in the same phase could make it good. The unit may yet take the Ring, be handed it,
        or take it off before dropping it.
        """
        if not isinstance(order, UnitOrder):
            return None
        fault = self._fault(position, order)
        if isinstance(fault, ring_reasons.LacksRing):
            may_be_handed_it = self.settings.handing_on and isinstance(order, PutOnRing | DropRing)
            if fault.lies_here or may_be_handed_it:
                return None
        if isinstance(order, DropRing) and fault == ring_reasons.RingIsWorn(permanent=False):
            return None
        return fault

    def possible_orders(self, position: Position, power: str) -> Iterable[Order]:
        """Propose a change of the standing order, and each thing that a unit might do with the Ring."""
        yield AlwaysTakeRing(power, wanted=power not in takers(position))
        between_moves = position.phase.kind is not PhaseKind.MOVES
        retreating = tuple(each.unit for each in position.dislodged if each.unit.power == power)
        ring = find_ring(position)
        for unit in by_province(position.units_of(power) + retreating):
            yield PutOnRing(unit, between_moves)
            yield DropRing(unit)
            if ring is None or ring.at != unit.province:
                continue
            if ring.state is RingState.LYING:
                yield TakeRing(unit)
            if ring.worn:
                yield TakeOffRing(unit)
            for neighbour in sorted(self.variant.board[unit.province].borders):
                yield GiveRing(unit, neighbour)

    def preview(self, position: Position, orders: Sequence[Order]) -> list[Result]:
        """Work out what would come of one power's Ring orders, if no one else did anything with the Ring."""
        begun, _ = self.begin(Adjudication(position.phase, position), orders)
        results = list(begun.results)
        for order in _wearing_orders(position, orders):
            if isinstance(order, PutOnRing):
                fault = self._fault(begun.position, order)
                results.append(Result(order, fault or ring_reasons.PutOn()))
        return results

    def objection(self, position: Position, order: Order) -> Illegal | None:
        """Forbid the moves and supports that wearing the Ring rules out.

        The answer is public. That gives nothing away, because everyone knows where a worn Ring is.
        """
        ring = position.fact(RING_FACT, Ring)
        if ring is None or not ring.worn:
            return None
        if not isinstance(order, UnitOrder) or position.phase.kind is not PhaseKind.MOVES:
            return None
        if ring.owes_move and ring.is_with(order.unit) and not isinstance(order, Hold):
            return ring_reasons.MoveSpent()
        if isinstance(order, Support):
            return legality.check_support(self.variant, self.settings, position, ring, order)
        return None

    def begin(self, played: Adjudication, orders: Sequence[Order]) -> tuple[Adjudication, Sequence[Order]]:
        """Obey the Ring's orders that come before the moves. A unit that puts it on or takes it off is left to hold."""
        ring = find_ring(played.position)
        if ring:
            played = with_ring(played, ring)  # It differs from the stored Ring if the GM has deleted the bearer.
        secret_orders = [order for order in orders if isinstance(order, HandlingOrder | AlwaysTakeRing)]
        ring_orders = [*secret_orders, *_wearing_orders(played.position, orders)]
        played = handling.carry_out(self.variant, self.settings, played, ring_orders)
        if played.phase.kind is PhaseKind.MOVES:
            orders = stand_in_holds.as_holds(orders, WearingOrder)
        return played, [order for order in orders if not isinstance(order, self.order_types)]

    def strength(self, position: Position, unit: Unit, against: Unit, so_far: int) -> int:
        """Raise the strength of the unit that wears the Ring."""
        ring = position.fact(RING_FACT, Ring)
        if ring is None or not ring.is_worn_by(unit):
            return so_far
        settings = self.settings
        strength = max(so_far, unit.strength + settings.bonus, settings.worn_strength)
        if ring.state is RingState.PERMANENT or against.power == settings.master:
            return max(strength, settings.against_master)
        return strength

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Move the Ring with its bearer, put it on where that was ordered, and tell whoever has found it."""
        # The stored Ring is still as `begin` left it, and so belongs with the units as they stood before they moved.
        handled_ring = played.position.fact(RING_FACT, Ring)
        unmoved = before.with_fact(RING_FACT, handled_ring)
        if handled_ring:
            played = movement.follow_bearer(unmoved, handled_ring, played)
            played = movement.count_turn_worn(self.settings, _stored_ring(played), played)
        for order in _wearing_orders(before, orders):
            if isinstance(order, PutOnRing):
                played = self._put_on(unmoved, order, played)
        played = _choose_public_results(played)
        ring_before = find_ring(before)
        if ring_before:
            played = movement.tell_finder(before, ring_before, _stored_ring(played), played)
        return played

    def _fault(self, position: Position, order: UnitOrder) -> Illegal | None:
        return legality.check(self.variant, self.settings, position, order)

    def _put_on(self, unmoved: Position, order: PutOnRing, played: Adjudication) -> Adjudication:
        """Put on the Ring. This comes after the moves, so that the unit fights this turn at its own strength."""
        fault = self._fault(unmoved, order)
        if fault:
            return handling.with_result(played, Result(order, fault))
        ring = _stored_ring(played)
        if ring.state is RingState.LYING:
            return handling.with_result(played, Result(order, ring_reasons.DestroyedFirst()))
        between_moves = played.phase.kind is not PhaseKind.MOVES
        played = with_ring(played, replace(ring, state=RingState.WORN, owes_move=between_moves))
        return handling.with_result(played, Result(order, ring_reasons.PutOn(costs_next_move=between_moves)))


def _wearing_orders(position: Position, orders: Sequence[Order]) -> list[WearingOrder]:
    """List the orders to put on or take off the Ring. In a season of moves, a later order for the unit replaces one."""
    if position.phase.kind is not PhaseKind.MOVES:
        orders = [order for order in orders if isinstance(order, WearingOrder)]
    return stand_in_holds.in_force(orders, WearingOrder)


def _stored_ring(played: Adjudication) -> Ring:
    ring = played.position.fact(RING_FACT, Ring)
    assert ring, "only a position that shows the Ring is asked where it is"
    return ring


def _choose_public_results(played: Adjudication) -> Adjudication:
    """Decide what the public sees of each order to put on or take off the Ring.

    An order that worked is printed in place of its hold. One that didn't is private, and the hold is printed.
    """
    for result in played.results:
        if not isinstance(result.order, WearingOrder):
            continue
        if not result.ok:
            played = stand_in_holds.replace_result(played, result, replace(result, private=True))
        elif played.phase.kind is PhaseKind.MOVES:
            hold = stand_in_holds.result_of_hold(played, result.order)
            played = stand_in_holds.replace_result(played, result)
            played = stand_in_holds.replace_result(played, hold, result)
    return played
