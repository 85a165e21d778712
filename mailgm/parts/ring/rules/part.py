"""The rule part that puts the Ring into play."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mailgm.parts.ring.rules import movement, notation
from mailgm.parts.ring.rules import orders as deeds
from mailgm.parts.ring.rules.handling import Hands
from mailgm.parts.ring.rules.orders import AlwaysTakeRing, DropRing, Handling, PutOnRing, Wearing
from mailgm.parts.ring.rules.settings import read_lore
from mailgm.parts.ring.rules.state import DEALT, WHEREABOUTS, Ring, State, bearer, find_ring, known_to
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic import stays
from mailgm.rules.orders import Hold, Order, Support, UnitOrder
from mailgm.rules.part import Part
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Illegal
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


class HiddenArtefact(Part):
    """Its settings are the fields of `Lore`, with `region` (a tag) and `cards` for the draw, and `ring_at_sea`."""

    name = "hidden-artefact"
    order_types = (Handling, Wearing, AlwaysTakeRing)
    options = ("ring_at_sea",)

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        if variant.settings.get("anonymous"):
            raise settings.error("use", f"{self.name} can't be in an anonymous game: its news would prove a country")
        self.lore = read_lore(variant, settings)
        self._hands = Hands(variant, self.lore)

    def open(self, position: Position, seed: str) -> Position:
        drawn = self.lore.draw(seed)
        return position.with_fact(WHEREABOUTS, Ring(drawn)).with_fact(DEALT, drawn)

    def view(self, position: Position, power: str | None) -> Position:
        return known_to(position, power)

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        return notation.read(self.variant, position, data)

    def write_json(self, position: Position) -> dict[str, Any]:
        return notation.write(position)

    def check(self, position: Position, order: Order) -> Illegal | None:
        """It passes an order that another could make good: a take, a gift, or taking the Ring off before a drop."""
        fault = self._hands.fault(position, order) if isinstance(order, UnitOrder) else None
        if isinstance(fault, deeds.LacksRing):
            may_be_given = self.lore.handing_on and isinstance(order, PutOnRing | DropRing)
            return None if fault.lies_here or may_be_given else fault
        return None if fault == deeds.RingIsWorn() and isinstance(order, DropRing) else fault

    def rehearse(self, position: Position, orders: Sequence[Order]) -> list[Result]:
        """What would come of one power's Ring orders, if no one else did anything with the Ring."""
        begun, _ = self.begin(Adjudication(position.phase, position), orders)
        tried = ((order, self._hands.fault(begun.position, order)) for order in _wearing(position, orders))
        return [*begun.results, *(Result(o, fault or deeds.PutOn()) for o, fault in tried if isinstance(o, PutOnRing))]

    def objection(self, position: Position, order: Order) -> Illegal | None:
        ring = position.fact(WHEREABOUTS, Ring)
        if not (ring and ring.worn and isinstance(order, UnitOrder) and position.phase.kind is PhaseKind.MOVES):
            return None
        if ring.owes_move and ring.is_with(order.unit) and not isinstance(order, Hold):
            return deeds.MoveSpent()
        return self._shunned(position, ring, order) if isinstance(order, Support) else None

    def begin(self, played: Adjudication, orders: Sequence[Order]) -> tuple[Adjudication, Sequence[Order]]:
        if ring := find_ring(played.position):
            played = played.then(played.position.with_fact(WHEREABOUTS, ring))
        free = [order for order in orders if isinstance(order, Handling | AlwaysTakeRing)]
        played = self._hands.handle(played, [*free, *_wearing(played.position, orders)])
        if played.phase.kind is PhaseKind.MOVES:
            orders = stays.as_holds(orders, Wearing)
        return played, [order for order in orders if not isinstance(order, self.order_types)]

    def strength(self, position: Position, unit: Unit, against: Unit, so_far: int) -> int:
        ring, lore = position.fact(WHEREABOUTS, Ring), self.lore
        if not (ring and ring.is_worn_by(unit)):
            return so_far
        at_its_height = ring.state is State.PERMANENT or against.power == lore.master
        return max(so_far, unit.strength + lore.bonus, lore.worn_strength, lore.against_master if at_its_height else 0)

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        was, handled = find_ring(before), played.position.fact(WHEREABOUTS, Ring)
        unmoved = before.with_fact(WHEREABOUTS, handled)
        if handled:
            played = movement.follow(unmoved, handled, played)
            played = movement.wear_on(self.lore, _placed(played), played)
        for order in _wearing(before, orders):
            if isinstance(order, PutOnRing):
                played = self._put_on(unmoved, order, played)
        played = _published(played)
        return movement.tell_finder(before, was, _placed(played), played) if was else played

    def _shunned(self, position: Position, ring: Ring, support: Support) -> Illegal | None:
        wearer = bearer(position, ring)
        if ring.state is not State.PERMANENT or wearer is None:
            return None
        there = support.supported.province
        garrison = self.variant.garrisons(position).get(there)
        supported = position.occupant.get(there) or (garrison.unit if garrison else None)
        if supported is None:
            return None
        lands = support.to is not None and support.target not in self.variant.board.seas
        gives = ring.is_worn_by(position.occupant[support.unit.province])
        gets = ring.is_worn_by(supported.cargo if supported.cargo and ring.aboard and lands else supported)
        strangers = {support.power, supported.power} - {wearer.power, self.lore.master}
        return deeds.Shunned(wearer, self.lore.master) if (gives or gets) and strangers else None

    def _put_on(self, unmoved: Position, order: PutOnRing, played: Adjudication) -> Adjudication:
        """It comes after the moves, so that the unit fights this turn at its own strength."""
        reason = self._hands.fault(unmoved, order) or deeds.PutOn(played.phase.kind is not PhaseKind.MOVES)
        if isinstance(reason, deeds.PutOn) and _placed(played).state is State.LYING:
            return replace(played, results=(*played.results, Result(order, deeds.DestroyedFirst())))
        if isinstance(reason, deeds.PutOn):
            worn = replace(_placed(played), state=State.WORN, owes_move=reason.costs_next_move)
            played = played.then(played.position.with_fact(WHEREABOUTS, worn))
        return replace(played, results=(*played.results, Result(order, reason)))


def _wearing(position: Position, orders: Sequence[Order]) -> list[Wearing]:
    """In a season of moves, a later order for the unit replaces one of these."""
    in_moves = position.phase.kind is PhaseKind.MOVES
    return stays.in_force(orders if in_moves else [order for order in orders if isinstance(order, Wearing)], Wearing)


def _placed(played: Adjudication) -> Ring:
    ring = played.position.fact(WHEREABOUTS, Ring)
    assert ring, "only a position that shows the Ring is asked where it is"
    return ring


def _published(played: Adjudication) -> Adjudication:
    """An order that worked is printed in place of its hold. One that didn't is private, and the hold is printed."""
    for result in played.results:
        if not isinstance(result.order, Wearing):
            continue
        if not result.ok:
            played = stays.retold(played, result, replace(result, private=True))
        elif played.phase.kind is PhaseKind.MOVES:
            played = stays.retold(stays.retold(played, result), stays.hold_of(played, result.order), result)
    return played
