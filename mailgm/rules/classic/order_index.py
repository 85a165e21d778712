"""The legal orders of a season of moves, sorted by what they bear on. Nothing is decided here."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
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
    """Holds a move or a landing, with the help that it was ordered."""

    unit: Unit
    to: Place
    may_walk: bool = True
    """It can arrive without a convoy."""
    fleets: frozenset[str] = frozenset()
    """The seas whose fleets carry it. Empty unless they make a chain."""
    supporters: list[Unit] = field(default_factory=list)
    becomes: Unit | None = None
    """What it makes together with the unit that waits for it, as an army does with a fleet."""
    friends: frozenset[str] = frozenset()
    """The keys of its power's units that it may end the season beside, and so neither fights nor waits for."""
    unopposed: bool = False
    """It walks into an empty province that no one else wants, so there is nothing to decide."""


class OrderIndex:
    """Sorts the legal orders by the province that each bears on.

    `orders` holds the legal orders, and `forced` the outcomes that the GM has ruled. Both go by the unit's key,
    which is its province unless it shares that. `boarders` has the keys of those that move to take part in a boarding.
    """

    def __init__(
        self,
        variant: Variant,
        position: Position,
        orders: Mapping[str, Order],
        forced: Mapping[str, bool],
        boarders: frozenset[str] = frozenset(),
    ) -> None:
        self.variant = variant
        self.position = position
        self.orders = orders
        self.forced = forced
        self.units = position.occupant
        if position.piles:
            self.units = {unit.key: unit for unit in position.units}
        self.garrisons = variant.garrisons(position)
        self.advances: dict[str, Advance] = {}
        """The moves, by the key of each one's unit."""
        self.landings: dict[str, Advance] = {}
        """The armies that leave a fleet, by its sea. The fleet stays, so they aren't among `advances`."""
        self.attacks: dict[str, list[Advance]] = defaultdict(list)
        """The moves and landings, by the province that they go to."""
        self.supports: dict[str, Support] = {}
        """The supports that match what the supported unit was ordered, by the supporter's key."""
        self.repeated: set[str] = set()
        """The keys of supporters that add nothing, since another unit of their pile gives the same support."""
        self.hold_supporters: dict[str, list[Unit]] = defaultdict(list)
        self.garrison_supporters: dict[str, list[Unit]] = defaultdict(list)
        self.convoys: dict[str, set[str]] = defaultdict(set)
        """For each army, the seas whose fleets were ordered to carry it where it is going."""

        # Each step needs the one before it: a landing depends on the moves, and a support on both.
        by_province = sorted(orders.items())
        for province, order in by_province:
            if isinstance(order, Move):
                unit = self.units[province]
                self.advances[province] = Advance(unit, landfall(variant.board, unit, order.to))
        for province, order in by_province:
            if isinstance(order, Disembark):
                self.landings[province] = self._landing(province, order)
        for province, order in by_province:
            if isinstance(order, Support):
                self._match_support(self.units[province], order)
            elif isinstance(order, Convoy):
                self._match_convoy(province, order)
        self._list_attacks()
        if variant.shares_provinces:
            self._find_friends(boarders)
        self._mark_unopposed()

    def sent_from(self, province: str) -> Advance | None:
        """Find the move or the landing that starts in the province."""
        return self.advances.get(province) or self.landings.get(province)

    def sent_like(self, named: Unit) -> list[Advance]:
        """List the moves and landings from a unit's province. In a pile they are those of its kind, if it has that."""
        units = self.position.units_in(named.province)
        if len(units) > 1:
            of_kind = [unit for unit in units if unit.kind is named.kind]
            carriers = [unit for unit in units if unit.cargo and unit.cargo.kind is named.kind]
            units = (*of_kind, *carriers) or units
        return [advance for unit in units if (advance := self.sent_from(unit.key))]

    def garrison_against(self, unit: Unit, province: str) -> Unit | None:
        """Find the garrison that would keep this unit out of the province."""
        garrison = self.garrisons.get(province)
        if garrison and garrison.resists(unit):
            return garrison.unit
        return None

    def attackers_at_sea(self, fleet: Unit) -> tuple[Unit, ...]:
        """List the foreign units that attack a fleet at sea. No convoy goes there, so nothing stops them arriving."""
        attackers = []
        for province, advance in self.advances.items():
            is_attack = advance.to.province == fleet.province and advance.unit.power != fleet.power
            if is_attack and self.forced.get(province) is not False:
                attackers.append(advance.unit)
        return tuple(attackers)

    def meets(self, advance: Advance, other: Advance) -> bool:
        """Say whether a move out of this one's destination comes the other way, by the same border."""
        if other not in self.attacks.get(advance.unit.province, ()):
            return False
        return not self.variant.may_swap(advance.unit, advance.to, other.unit, other.to)

    def slot_of(self, advance: Advance) -> str:
        """Name the slot of the order that a move or a landing carries out."""
        return advance.unit.key

    def ruling(self, advance: Advance) -> bool | None:
        """Give the outcome that the GM forces on a move, directly or by giving its destination to another unit."""
        if not self.forced:
            return None
        if self.slot_of(advance) in self.forced:
            return self.forced[self.slot_of(advance)]
        if self.ruled_winner(advance):
            return False
        return None

    def ruled_winner(self, advance: Advance) -> Unit | None:
        """Find a unit whose order the GM has ruled to succeed, and that this move would get in the way of."""
        to = advance.to.province
        rivals = {self.slot_of(rival): rival.unit for rival in self.attacks.get(to, ()) if rival is not advance}
        for unit in self.position.units_in(to):
            leaving = self.advances.get(unit.key)
            holds = isinstance(self.orders.get(unit.key), Hold | Convoy) and not advance.becomes
            comes_on = leaving and self.meets(advance, leaving) and not advance.fleets and not leaving.fleets
            if holds or comes_on:
                rivals[unit.key] = unit
        for slot, unit in rivals.items():
            if self.forced.get(slot) and slot not in advance.friends:
                return unit
        return None

    def strength(self, unit: Unit, against: Unit) -> int:
        """Say what a unit counts for in a comparison with another."""
        return self.variant.strength(self.position, unit, against)

    def _landing(self, sea: str, order: Disembark) -> Advance:
        """Make the advance of an army that lands. Any foreign attack on its fleet keeps it from arriving."""
        fleet = self.units[sea]
        assert fleet.cargo, "a legal landing has its army"
        return Advance(fleet.cargo, Place(order.to), may_walk=not self.attackers_at_sea(fleet))

    def _match_support(self, supporter: Unit, support: Support) -> None:
        supported = support.supported.province
        if support.to is not None:
            for advance in self.sent_like(support.supported):
                if same_way(support.to, advance.to):
                    self._add_support(supporter, support, advance.supporters)
            return
        # Support in place helps a garrison even when the unit beside it moves away.
        if supported in self.garrisons:
            self._add_support(supporter, support, self.garrison_supporters[supported])
        for unit in self.position.units_in(supported):
            if unit.key not in self.advances:
                self._add_support(supporter, support, self.hold_supporters[supported])
                break

    def _add_support(self, supporter: Unit, support: Support, supporters: list[Unit]) -> None:
        """Count a support that matches, unless a unit in the same province is counted already."""
        if supporter.province in self.position.piles:
            counted = [unit for unit in supporters if self.forced.get(unit.key) is not False]
            if any(unit.province == supporter.province for unit in counted):
                self.repeated.add(supporter.key)
                return
        supporters.append(supporter)
        self.supports[supporter.key] = support

    def _match_convoy(self, sea: str, convoy: Convoy) -> None:
        for army in self.position.units_in(convoy.army.province):
            advance = self.advances.get(army.key)
            if advance and advance.to.province == convoy.to:
                self.convoys[army.key].add(sea)

    def _list_attacks(self) -> None:
        for province, advance in (self.advances | self.landings).items():
            if self.forced.get(province) is not False:
                self.attacks[advance.to.province].append(advance)
            if advance.unit.kind is UnitKind.ARMY and province in self.advances:
                self._choose_land_or_sea(advance)
            if advance.to.province in self.units:
                self._join(advance)

    def _choose_land_or_sea(self, advance: Advance) -> None:
        """Decide whether an army may walk, and which fleets carry it if it goes by sea."""
        board = self.variant.board
        origin = advance.unit.province
        to = advance.to.province
        seas = self.convoys.get(advance.unit.key, set())
        if not advance.unit.reaches(board, to):
            advance.may_walk = False
        elif self.variant.rulebook.convoy_only_to_swap:
            # An army that could walk uses a convoy only to change places, and still walks if the convoy fails.
            others = [self.advances.get(unit.key) for unit in self.position.units_in(to)]
            if not any(other and other.to.province == origin for other in others):
                return
        elif self._means_to_sail(advance.unit, seas):
            advance.may_walk = False
        else:
            return
        advance.fleets = frozenset(sea for sea in seas if routes.on_a_route(board, origin, to, seas, sea))

    def _means_to_sail(self, army: Unit, seas: set[str]) -> bool:
        """Say whether an army's order asks for a convoy, or a fleet of its own power was ordered to give one."""
        order = self.orders[army.key]
        if isinstance(order, Move) and order.via_convoy:
            return True
        return any(self.units[sea].power == army.power for sea in seas)

    def _join(self, advance: Advance) -> None:
        waiting = self.units[advance.to.province]
        if waiting.power == advance.unit.power and waiting.province not in self.advances:
            advance.becomes = self.variant.joined(advance.unit.at(advance.to), waiting)

    def _find_friends(self, boarders: frozenset[str]) -> None:
        """Note for each move which of its power's units it may share its destination with."""
        for to, attacks in self.attacks.items():
            arriving = {attack.unit.key: attack.unit.at(attack.to) for attack in attacks}
            for attack in attacks:
                key = attack.unit.key
                friends = self._welcoming(arriving[key], key in boarders, self.position.units_in(to))
                for other_key, other in arriving.items():
                    joins_other = self._may_join(arriving[key], key in boarders, other)
                    is_joined = self._may_join(other, other_key in boarders, arriving[key])
                    if other_key != key and (joins_other or is_joined):
                        friends.append(other_key)
                attack.friends = frozenset(friends)

    def _welcoming(self, unit: Unit, is_boarder: bool, there: Sequence[Unit]) -> list[str]:
        return [other.key for other in there if self._may_join(unit, is_boarder, other)]

    def _may_join(self, unit: Unit, is_boarder: bool, other: Unit) -> bool:
        """Say whether a unit may come in beside another. To board, an army ignores all its own, and a fleet armies."""
        if is_boarder and unit.power == other.power and UnitKind.ARMY in (unit.kind, other.kind):
            return True
        return self.variant.may_pile(self.position, unit, other)

    def _mark_unopposed(self) -> None:
        if self.forced:
            return
        for to, attacks in self.attacks.items():
            if len(attacks) == 1 and to not in self.units and to not in self.garrisons:
                attacks[0].unopposed = attacks[0].may_walk


def same_way(supported: Place, ordered: Place) -> bool:
    """Say whether a support is for the move that was ordered.

    A support needn't name the coast, but one that does must name the right one (DATC 6.B.7 and 6.B.9).
    """
    if supported.province != ordered.province:
        return False
    if supported.coast is None or ordered.coast is None:
        return True
    return supported.coast == ordered.coast
