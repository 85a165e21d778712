"""The legal orders of a season of moves, sorted by what they bear on. Nothing is decided here."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from mailgm.rules.board import Place
from mailgm.rules.classic import routes
from mailgm.rules.classic.landings import Disembark
from mailgm.rules.classic.legality import landfall
from mailgm.rules.orders import Convoy, Hold, Move, Order, Support
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.variant import Variant


@dataclass(eq=False, slots=True)
class Advance:
    """A move, with the help that it was ordered."""

    unit: Unit
    to: Place
    may_walk: bool = True
    fleets: frozenset[str] = frozenset()
    """The seas whose fleets carry it. Empty unless they make a chain."""
    supporters: list[Unit] = field(default_factory=list)
    becomes: Unit | None = None
    """What it makes together with the unit that waits for it, as an army does with a fleet."""
    unopposed: bool = False
    """It walks into an empty province that no one else wants, so there is nothing to decide."""


class Field:
    """`orders` holds the legal orders by province. `forced` holds the outcomes that the GM has ruled."""

    def __init__(
        self, variant: Variant, position: Position, orders: Mapping[str, Order], forced: Mapping[str, bool]
    ) -> None:
        self.variant, self.position, self.orders, self.forced = variant, position, orders, forced
        self.units = position.occupant
        self.advances: dict[str, Advance] = {}
        staying = []
        for province, order in sorted(orders.items()):
            if isinstance(order, Move):
                unit = self.units[province]
                self.advances[province] = Advance(unit, landfall(variant.board, unit, order.to))
            elif not isinstance(order, Hold):
                staying.append((province, order))
        self.landings = {sea: self._landing(sea, order) for sea, order in staying if isinstance(order, Disembark)}
        """The armies that leave a fleet, by its sea. The fleet stays, so they aren't among `advances`."""
        self.garrisons = variant.garrisons(position)
        self.garrison_supporters: dict[str, list[Unit]] = defaultdict(list)
        self.attacks: dict[str, list[Advance]] = defaultdict(list)
        self.hold_supporters: dict[str, list[Unit]] = defaultdict(list)
        self.supports: dict[str, Support] = {}
        """The supports that match what the supported unit was ordered."""
        self.convoys: dict[str, set[str]] = defaultdict(set)
        """For each army, the seas whose fleets were ordered to carry it where it is going."""
        for province, order in staying:
            if isinstance(order, Support):
                self._match_support(self.units[province], order)
            elif isinstance(order, Convoy):
                self._match_convoy(province, order)
        for province, advance in (self.advances | self.landings).items():
            if forced.get(province) is not False:
                self.attacks[advance.to.province].append(advance)
            if advance.unit.kind is UnitKind.ARMY and province in self.advances:
                self._choose_way(advance, orders[province])
            if advance.to.province in self.units:
                self._join(advance)
        for to, (advance, *rivals) in self.attacks.items():
            advance.unopposed = advance.may_walk and not (rivals or forced or to in self.units or to in self.garrisons)

    def sent_from(self, province: str) -> Advance | None:
        """The move or the landing that starts in the province."""
        return self.advances.get(province) or self.landings.get(province)

    def garrison_against(self, unit: Unit, province: str) -> Unit | None:
        garrison = self.garrisons.get(province)
        return garrison.unit if garrison and garrison.resists(unit) else None

    def raiders(self, fleet: Unit) -> tuple[Unit, ...]:
        """The foreign units that attack a fleet at sea. No convoy goes there, so nothing can stop them arriving."""
        coming = (advance.unit for advance in self.advances.values() if advance.to.province == fleet.province)
        return tuple(u for u in coming if u.power != fleet.power and self.forced.get(u.province) is not False)

    def oncoming(self, advance: Advance) -> Advance | None:
        """The move that comes the other way between the same two provinces."""
        other = self.advances.get(advance.to.province)
        return other if other and other in self.attacks.get(advance.unit.province, ()) else None

    def ruling(self, advance: Advance) -> bool | None:
        """The outcome that the GM's overrides force on a move, directly or by giving its destination to another."""
        if not self.forced:
            return None
        if advance.unit.province in self.forced:
            return self.forced[advance.unit.province]
        return False if self.favourite(advance) else None

    def favourite(self, advance: Advance) -> Unit | None:
        """The unit whose order the GM has ruled to succeed, and that this move would get in the way of."""
        to = advance.to.province
        rivals = [rival.unit for rival in self.attacks.get(to, ()) if rival is not advance]
        if isinstance(self.orders.get(to), Hold | Convoy) and not advance.becomes:
            rivals.append(self.units[to])
        elif (other := self.oncoming(advance)) and not (advance.fleets or other.fleets):
            rivals.append(other.unit)
        return next((unit for unit in rivals if self.forced.get(unit.province)), None)

    def strength(self, unit: Unit, against: Unit) -> int:
        return self.variant.strength(self.position, unit, against)

    def _landing(self, sea: str, order: Disembark) -> Advance:
        """Any foreign attack on the fleet cancels it."""
        fleet = self.units[sea]
        assert fleet.cargo, "a legal landing has its army"
        return Advance(fleet.cargo, Place(order.to), may_walk=not self.raiders(fleet))

    def _join(self, advance: Advance) -> None:
        waiting = self.units.get(advance.to.province)
        if waiting and waiting.power == advance.unit.power and waiting.province not in self.advances:
            advance.becomes = self.variant.joined(advance.unit.at(advance.to), waiting)

    def _match_support(self, supporter: Unit, support: Support) -> None:
        there = support.supported.province
        if support.to is None and there in self.garrisons:
            self.garrison_supporters[there].append(supporter)
            self.supports[supporter.province] = support
        if support.to is None and there not in self.advances:
            self.hold_supporters[there].append(supporter)
        elif support.to and (advance := self.sent_from(there)) and _same_way(support.to, advance.to):
            advance.supporters.append(supporter)
        else:
            return
        self.supports[supporter.province] = support

    def _match_convoy(self, sea: str, convoy: Convoy) -> None:
        advance = self.advances.get(convoy.army.province)
        if advance and advance.to.province == convoy.to:
            self.convoys[convoy.army.province].add(sea)

    def _choose_way(self, advance: Advance, order: Order) -> None:
        board, army, to = self.variant.board, advance.unit, advance.to.province
        seas = self.convoys.get(army.province, set())
        if not army.reaches(board, to):
            advance.may_walk = False
        elif self.variant.rulebook.convoy_only_to_swap:
            other = self.advances.get(to)
            if other is None or other.to.province != army.province:
                return
        elif (isinstance(order, Move) and order.via_convoy) or army.power in [self.units[s].power for s in seas]:
            advance.may_walk = False
        else:
            return
        advance.fleets = frozenset(sea for sea in seas if routes.on_a_route(board, army.province, to, seas, sea))


def _same_way(supported: Place, ordered: Place) -> bool:
    """A support needn't name the coast, but one that does must name the right one (DATC 6.B.7 and 6.B.9)."""
    return supported.province == ordered.province and (supported.coast in (None, ordered.coast) or not ordered.coast)
