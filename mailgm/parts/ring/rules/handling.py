"""What is done with the Ring before the units move: taking it, handing it on, taking it off and dropping it.

No reason given to a power rests on anything but the public position and what its own units have found.
"""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.parts.ring.rules import orders as deeds
from mailgm.parts.ring.rules.orders import AlwaysTakeRing, DropRing, GiveRing, PutOnRing, TakeOffRing, TakeRing
from mailgm.parts.ring.rules.settings import Lore, Salvage
from mailgm.parts.ring.rules.state import TAKERS, Ring, State, bearer, find_ring, given_to, left_as, takers
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic import legality
from mailgm.rules.orders import Order, UnitOrder
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant

_SEQUENCE = (TakeRing, GiveRing, TakeOffRing, DropRing)


class Hands:
    def __init__(self, variant: Variant, lore: Lore) -> None:
        self.variant, self.lore = variant, lore

    def fault(self, position: Position, order: UnitOrder) -> Illegal | None:
        """Why the order can't be obeyed with the Ring as it now is."""
        unit = position.unit_of(order.power, order.unit.province)
        if unit is None:
            return legality.check_ownership(position, order)
        if fault := self._plain_fault(position, unit, order):
            return fault
        ring = find_ring(position)
        if ring and ring.is_with(unit):
            return self._holders_fault(position, ring, order)
        lying = ring is not None and ring.state is State.LYING and position.occupant.get(ring.at) == unit
        if isinstance(order, TakeRing):
            return self._finders_fault(position, unit, lying)
        return deeds.RingNotWorn() if isinstance(order, TakeOffRing) else deeds.LacksRing(lying)

    def handle(self, played: Adjudication, orders: Sequence[Order]) -> Adjudication:
        """Each step of `_SEQUENCE` is taken for all powers before the next, so the order of the letters is nothing."""
        for standing in {order.power: order for order in orders if isinstance(order, AlwaysTakeRing)}.values():
            others = tuple(power for power in takers(played.position) if power != standing.by)
            position = played.position.with_fact(TAKERS, (*others, standing.by) if standing.wanted else others)
            played = _told(played.then(position), Result(standing, reasons.Done()))
        played = self._take_unasked(played, orders)
        for kind in _SEQUENCE:
            for order in dict.fromkeys(order for order in orders if isinstance(order, kind)):
                played = self._obey(played, order)
        return played

    def _plain_fault(self, position: Position, unit: Unit, order: UnitOrder) -> Illegal | None:
        """What is wrong wherever the Ring may be."""
        if isinstance(order, GiveRing):
            if not self.lore.handing_on:
                return deeds.NoHandingOn()
            if order.to not in self.variant.board[unit.province].borders:
                return deeds.NotNextDoor(unit, order.to)
            return None if order.to in position.occupant else deeds.NoOneThere(order.to)
        if not isinstance(order, deeds.Wearing):
            return None
        any_season = isinstance(order, PutOnRing) and self.lore.put_on_between_moves
        if position.phase.kind is not PhaseKind.MOVES and not any_season:
            return reasons.WrongPhase()
        if isinstance(order, PutOnRing) and not self.lore.may_wear(unit.cargo or unit):
            return deeds.CannotWear()
        return self.variant.objection(position, order)

    def _holders_fault(self, position: Position, ring: Ring, order: UnitOrder) -> Illegal | None:
        if isinstance(order, TakeRing):
            return None
        if isinstance(order, TakeOffRing) and ring.state is not State.PERMANENT:
            return None if ring.worn else deeds.RingNotWorn()
        if ring.worn:
            return deeds.RingIsWorn(ring.state is State.PERMANENT)
        holder = bearer(position, ring)
        return (
            deeds.CannotWear() if isinstance(order, PutOnRing) and holder and not self.lore.may_wear(holder) else None
        )

    def _finders_fault(self, position: Position, unit: Unit, lying: bool) -> Illegal | None:
        if position.occupant.get(unit.province) != unit:
            return deeds.InRetreat()
        if not lying:
            return deeds.NoRingHere(unit.province)
        if unit.province in self.variant.board.seas and not self.lore.salvages(unit):
            return deeds.SunkTooDeep(self.lore.salvage is Salvage.NONE)
        return None

    def _take_unasked(self, played: Adjudication, orders: Sequence[Order]) -> Adjudication:
        position, ring = played.position, find_ring(played.position)
        finder = position.occupant.get(ring.at) if ring and ring.state is State.LYING else None
        if not (ring and finder) or finder.power not in takers(position) or ring.dropped_by == finder.power:
            return played
        asked = any(isinstance(o, TakeRing) and (o.power, o.unit.province) == (finder.power, ring.at) for o in orders)
        if asked or self.fault(position, TakeRing(finder)):
            return played
        return _told(left_as(played, given_to(finder)), Result(TakeRing(finder), reasons.Done(), given=False))

    def _obey(self, played: Adjudication, order: UnitOrder) -> Adjudication:
        position = played.position
        if fault := self.fault(position, order):
            return _told(played, Result(order, fault, private=True))
        ring, unit = find_ring(position), position.unit_of(order.power, order.unit.province)
        assert ring and unit, "an order with no fault has its unit and the Ring"
        reason: Reason = reasons.Done()
        match order:
            case TakeRing() if ring.worn or ring == given_to(unit):
                reason = deeds.AlreadyHeld()
            case TakeRing():
                played = left_as(played, given_to(unit))
            case GiveRing() if any(isinstance(event, deeds.RingReceived) for event in played.events):
                reason = deeds.HandedAlready()
            case GiveRing():
                heir = position.occupant[order.to]
                played = left_as(played, given_to(heir), deeds.RingReceived(heir.power, heir.province, unit))
            case TakeOffRing():
                played, reason = left_as(played, replace(ring, state=State.CARRIED, turns=0)), deeds.TakenOff()
            case DropRing():
                played = left_as(played, Ring(ring.at, dropped_by=unit.power))
        return _told(played, Result(order, reason))


def _told(played: Adjudication, result: Result) -> Adjudication:
    return replace(played, results=(*played.results, result))
