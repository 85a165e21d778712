"""How the automatic player uses the Ring. It knows of the Ring only what its power's view shows."""

from collections.abc import Iterator

from mailgm.autoplay.outlook import Outlook
from mailgm.autoplay.tactics import Tactics
from mailgm.parts.ring.rules import ArtefactDelivered, HiddenArtefact
from mailgm.parts.ring.rules.orders import AlwaysTakeRing, DropRing, GiveRing, PutOnRing, TakeRing
from mailgm.parts.ring.rules.state import Ring, RingState, find_ring, takers
from mailgm.rules import play
from mailgm.rules.board import Place
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Move, Order
from mailgm.rules.position import Position, Unit
from mailgm.rules.variant import Variant


class RingTactics(Tactics):
    """Takes the Ring on finding it. The master brings it to its champion, and any other power delivers it."""

    name = HiddenArtefact.name

    def __init__(self, variant: Variant, view: Position, power: str) -> None:
        super().__init__(variant, view, power)
        part = variant.part(HiddenArtefact)
        assert part, "these tactics are used only with their part"
        self.settings = part.settings
        self.ring = find_ring(view)
        self.holder = view.unit_of(power, self.ring.at) if self.ring else None
        """The power's unit that has the Ring, or stands where it lies."""
        champions = [unit for unit in view.units_of(power) if self.settings.is_champion(unit.cargo or unit)]
        self.champion = min(champions, key=lambda unit: unit.province, default=None)

    def errands(self) -> dict[str, str]:
        """Send the holder to the place of delivery, or the holder and the champion toward each other."""
        if self.ring is None or self.holder is None or self.ring.state is RingState.PERMANENT:
            return {}
        if self.champion and self.champion != self.holder:
            return {self.holder.province: self.champion.province, self.champion.province: self.holder.province}
        delivery = self.variant.part(ArtefactDelivered)
        if delivery and self.power != self.settings.master:
            return {self.holder.province: delivery.province}
        return {}

    def first_orders(self, outlook: Outlook) -> Iterator[Order]:
        """Take the Ring, and get it onto the champion if it is near enough."""
        if self.view.phase.kind is not PhaseKind.MOVES:
            return
        if self.power not in takers(self.view):
            yield AlwaysTakeRing(self.power)
        if self.ring is None or self.holder is None or self.ring.worn:
            return
        if self.ring.state is RingState.LYING:
            yield TakeRing(self.holder)
        if self.champion == self.holder:
            yield PutOnRing(self.holder)
        elif self.champion:
            yield from self._pass_to_champion(self.ring, self.holder, self.champion)

    def _pass_to_champion(self, ring: Ring, holder: Unit, champion: Unit) -> list[Order]:
        """Hand the Ring over, or where that isn't allowed, drop it and make way for the champion."""
        board = self.variant.board
        if self.settings.handing_on and champion.province in board[holder.province].borders:
            return [GiveRing(holder, champion.province), PutOnRing(champion)]
        approach = Move(champion, Place(ring.at))
        if not champion.reaches(board, ring.at) or play.check(self.variant, self.view, approach):
            return []
        ways_out = [place for place in holder.moves(board) if place.province not in self.view.occupant]
        if not ways_out:
            return []
        return [DropRing(holder), Move(holder, min(ways_out, key=str)), approach]
