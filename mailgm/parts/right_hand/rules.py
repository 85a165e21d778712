"""Just's right-hand rule, which retreats a unit that has no order."""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.rules.adjudication import Adjudication
from mailgm.rules.board import Place
from mailgm.rules.orders import Convoy, Disband, Order, Retreat
from mailgm.rules.part import Part
from mailgm.rules.part_settings import known_province
from mailgm.rules.position import Dislodgement, Position
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("must-retreat")
class MustRetreat(Illegal):
    """A unit that can retreat may not be disbanded instead."""


class RightHandRetreat(Part):
    """Retreats an unordered unit to the right of the front that it lost, or else to the left, and so on.

    The part lists each dislodged unit's retreats in that sequence, so that its player can see what will happen.
    """

    name = "right-hand-retreat"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.may_disband = settings.get("may_disband", bool, False)
        table = settings.table("clockwise")
        for code in table.data:
            known_province(variant, table, code, code)
        self.clockwise = {code: table.get(code, str, "").split() for code in variant.board.provinces}
        """Each province's neighbours, in the order in which a clock's hand would pass them."""
        for code, ring in self.clockwise.items():
            neighbours = sorted(variant.board[code].borders)
            if sorted(ring) != neighbours:
                raise table.error(code, f"must list each of its neighbours once, clockwise: {' '.join(neighbours)}")

    def retreat_objection(self, position: Position, order: Order) -> Illegal | None:
        """Forbid a unit to disband in place of retreating."""
        if isinstance(order, Disband) and not self.may_disband:
            return MustRetreat()
        return None

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Put the retreats of each unit that has just been dislodged in the rule's sequence."""
        if not played.position.dislodged:
            return played
        dislodged = tuple(self._in_sequence(each, played) for each in played.dislodged)
        retreating = tuple(each for each in dislodged if each.retreats)
        return replace(played, position=replace(played.position, dislodged=retreating), dislodged=dislodged)

    def default_retreats(self, unordered: Sequence[Dislodgement], ordered: Sequence[Retreat]) -> Sequence[Retreat]:
        """Send each unit to the first of its retreats that no other is making for. Those with less choice go first."""
        taken = {retreat.to.province for retreat in ordered}
        retreats = []
        for each in sorted(unordered, key=lambda each: (len(each.retreats), each.unit.province)):
            free = [place for place in each.retreats if place.province not in taken]
            for place in (free or each.retreats)[:1]:
                retreats.append(Retreat(each.unit, place))
                taken.add(place.province)
        return retreats

    def _in_sequence(self, dislodged: Dislodgement, played: Adjudication) -> Dislodgement:
        ring = self.clockwise[dislodged.unit.province]
        front = self._front(dislodged, played)
        if front not in ring:
            return dislodged

        def rank(place: Place) -> tuple[int, bool]:
            # To a unit that faces the front, the next province clockwise is on the right.
            to_the_right = (ring.index(place.province) - ring.index(front)) % len(ring)
            to_the_left = len(ring) - to_the_right
            return min(to_the_right, to_the_left), to_the_left < to_the_right

        return replace(dislodged, retreats=tuple(sorted(dislodged.retreats, key=rank)))

    def _front(self, dislodged: Dislodgement, played: Adjudication) -> str:
        """Find the neighbour from which the attack came. For a convoyed army it is the last sea that it crossed."""
        if dislodged.by is None:
            return ""
        ring = self.clockwise[dislodged.unit.province]
        seas = []
        for result in played.results:
            order = result.order
            if isinstance(order, Convoy) and result.ok and order.army.province == dislodged.by.province:
                seas.append(order.slot)
        return min((sea for sea in seas if sea in ring), default=dislodged.by.province)
