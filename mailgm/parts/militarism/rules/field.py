"""The units of a season of moves, sorted into groups, supports and air missions. Nothing is decided here."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.assignment import Roster
from mailgm.parts.militarism.rules.combatants import Combatant, units_of
from mailgm.parts.militarism.rules.forces import Force, ForceType, force_types
from mailgm.parts.militarism.rules.orders import Aided, Exchange, Fly, StackConvoy, StackHold, StackMove, StackSupport
from mailgm.rules.board import Place
from mailgm.rules.classic.legality import landfall
from mailgm.rules.orders import Order
from mailgm.rules.position import Unit, UnitKind
from mailgm.rules.variant import Variant


@dataclass(eq=False)
class Group:
    """Holds the corps and task forces with the same owner, origin and destination, which move as one (13)."""

    power: str
    origin: str
    to: str
    is_exchange: bool
    members: list[Combatant] = field(default_factory=list)
    ships: list[Combatant] = field(default_factory=list)
    """The task forces that convoy it."""
    may_walk: bool = True
    """It can get there without a convoy."""
    exchanges_with: "Group | None" = None
    """The other side of its exchange (22)."""
    awaited_by: list[Combatant] = field(default_factory=list)
    """Another power's units, waiting in its destination to form C/Ts with it (20)."""
    forms_with: "Group | None" = None
    """Another power's group, bound for the same space to form C/Ts with it (16, 20)."""
    supporters: list["Supporter"] = field(default_factory=list)

    @property
    def units(self) -> Force:
        """List the members' units, sorted."""
        return units_of(self.members)

    @property
    def is_hostile(self) -> bool:
        """Say whether the move is an attack, which can dislodge units and cut support."""
        return not (self.is_exchange or self.awaited_by)


@dataclass(eq=False)
class Supporter:
    """Holds one unit's support."""

    combatant: Combatant
    space: str
    """Where the support can be cut: the unit's own space, or for a plane the space of its mission."""
    target: str
    attacking: bool
    group: Group | None = None
    """The group whose attack it supports."""
    matched: bool = True
    """The units that it supports were so ordered."""

    @property
    def power(self) -> str:
        """Name the supporting unit's owner."""
        return self.combatant.power


class Field:
    """Indexes a season's moves and supports by space and by unit.

    `favoured` holds the orders that the GM has ruled to succeed.
    """

    def __init__(self, variant: Variant, roster: Roster, favoured: Collection[Order]) -> None:
        self.variant = variant
        self.favoured = favoured
        self.stacks: dict[str, list[Combatant]] = defaultdict(list)
        self.destinations: dict[Combatant, Place] = {}
        """Where each unit that was ordered away would stand."""
        self.groups: dict[Combatant, Group] = {}
        self.stranded: dict[Combatant, outcomes.TooFewShips | outcomes.ExchangeUnmatched] = {}
        """The units that can't even set out, with the reason."""
        self.attacks: dict[str, list[Group]] = defaultdict(list)
        """The groups bound for each space, hostile or not."""
        self.supporters: dict[Combatant, Supporter] = {}
        """In the order in which the supports were listed, which is the order in which they are cut (12)."""
        self.hold_supporters: dict[str, list[Supporter]] = defaultdict(list)
        self.cutting_planes: dict[str, list[Combatant]] = defaultdict(list)
        """The planes that are out to cut support in each space."""

        for combatant in roster.combatants:
            if not combatant.is_plane:
                self.stacks[combatant.space].append(combatant)
        self._add_groups(roster.combatants)
        self._add_supports_and_missions(roster)

    def holding(self, space: str) -> list[Combatant]:
        """List the units that weren't ordered out of the space."""
        return [each for each in self.stacks[space] if each not in self.destinations]

    def own_attacks(self, power: str, space: str) -> list[Group]:
        """List one power's groups that are bound for the space."""
        return [group for group in self.attacks[space] if group.power == power]

    def oncoming(self, group: Group) -> list[Group]:
        """List the groups that it would meet on the border. Those that pass it by rule 4 or 22 aren't met."""
        opposed = [other for other in self.attacks[group.origin] if other.origin == group.to]
        return [other for other in opposed if other is not group.exchanges_with and not self._pass(group, other)]

    def uses_other_coast(self, group: Group, fleet: Unit, to: Place) -> bool:
        """Say whether a fleet that goes the other way uses another coast than all of the group does (4)."""
        if any(unit.kind is not UnitKind.FLEET for unit in (fleet, *group.units)):
            return False
        return not any(each.unit.place == to and self.destinations[each] == fleet.place for each in group.members)

    def is_favoured(self, combatants: Iterable[Combatant]) -> bool:
        """Say whether the GM has ruled that the order of any of these units succeeds."""
        if not self.favoured:
            return False
        for combatant in combatants:
            if any(assignment.order in self.favoured for assignment in combatant.assignments.values()):
                return True
        return False

    def favoured_in_the_way(self, group: Group) -> Force:
        """List the units whose order the GM has ruled to succeed, and that this group would get in the way of."""
        affected = []
        for combatant in self.stacks[group.to]:
            if combatant.power != group.power and isinstance(combatant.order, StackHold | StackConvoy):
                affected.append(combatant)
        for rival in self.attacks[group.to]:
            if rival.power != group.power and rival is not group.forms_with:
                affected += rival.members
        for other in self.oncoming(group):
            if not (group.ships or other.ships):
                affected += other.members
        return units_of(each for each in affected if self.is_favoured([each]))

    def _pass(self, group: Group, other: Group) -> bool:
        return all(self.uses_other_coast(group, each.unit, self.destinations[each]) for each in other.members)

    def _add_groups(self, combatants: list[Combatant]) -> None:
        groups = self._sort_into_groups(combatants)
        for group in groups:
            opposed = [other for other in groups if other.origin == group.to and other.to == group.origin]
            if group.is_exchange:
                self._match_exchange(group, opposed)
            else:
                self._match_convoy(group, combatants, swapping=bool(opposed))
            if group.members:
                self.attacks[group.to].append(group)
                self.groups |= dict.fromkeys(group.members, group)
        for group in groups:
            if group.members:
                self._match_waiting_halves(group)
        for arriving in self.attacks.values():
            self._match_arriving_halves(arriving)

    def _sort_into_groups(self, combatants: list[Combatant]) -> list[Group]:
        groups: dict[tuple[str, str, str, bool], Group] = {}
        for combatant in combatants:
            order = combatant.order
            if isinstance(order, StackMove | Exchange):
                self.destinations[combatant] = landfall(self.variant.board, combatant.unit, order.to)
                key = combatant.power, combatant.space, order.to.province, isinstance(order, Exchange)
                group = groups.setdefault(key, Group(*key))
                group.members.append(combatant)
        return [groups[key] for key in sorted(groups)]

    def _strand(self, group: Group, reason: outcomes.TooFewShips | outcomes.ExchangeUnmatched) -> None:
        self.stranded |= dict.fromkeys(group.members, reason)
        group.members = []

    def _match_exchange(self, group: Group, opposed: list[Group]) -> None:
        group.exchanges_with = next((other for other in opposed if other.is_exchange), None)
        if group.exchanges_with is None:
            self._strand(group, outcomes.ExchangeUnmatched(group.to))

    def _match_convoy(self, group: Group, combatants: list[Combatant], *, swapping: bool) -> None:
        """Find the ships for a group of corps.

        No corps sails unless each has a task force (13). Those that could walk sail only to swap places.
        """
        if force_types(group.units) != {ForceType.CORPS}:
            return
        route = group.origin, group.to
        ships = [each for each in combatants if isinstance(each.order, StackConvoy) and each.order.aided.route == route]
        group.may_walk = group.units[0].reaches(self.variant.board, group.to)
        if len(ships) >= len(group.members):
            if swapping or not group.may_walk:
                group.ships = ships
        elif not group.may_walk:
            self._strand(group, outcomes.TooFewShips(len(ships)))

    def _match_waiting_halves(self, group: Group) -> None:
        """Find another power's units that wait in the destination to form C/Ts with the whole group (20)."""
        kinds = force_types(group.units)
        if len(kinds) != 1 or not self._is_lone_forming_group(group):
            return
        there = self.stacks[group.to]
        powers_there = {each.power for each in there}
        if len(powers_there) != 1 or group.power in powers_there:
            return
        waiting = [each for each in self.holding(group.to) if each.forming and each.force_type not in kinds]
        if len(waiting) >= len(group.members):
            group.awaited_by = waiting[: len(group.members)]

    def _is_lone_forming_group(self, group: Group) -> bool:
        """Say whether it is its power's only group for the space, and all of it is ordered to form C/Ts."""
        is_alone = len(self.own_attacks(group.power, group.to)) == 1
        return is_alone and all(each.forming for each in group.members)

    def _match_arriving_halves(self, groups: list[Group]) -> None:
        """Pair one power's task forces with another's corps, among the groups bound for one space.

        There must be no doubt who sails with whom, and no corps may be left over.
        """
        ready = [group for group in groups if group.is_hostile and self._is_lone_forming_group(group)]
        ship_groups = [group for group in ready if force_types(group.units) == {ForceType.TASK_FORCE}]
        corps_groups = [group for group in ready if force_types(group.units) == {ForceType.CORPS}]
        if len(ship_groups) != 1 or len(corps_groups) != 1:
            return
        ships, corps = ship_groups[0], corps_groups[0]
        if len(corps.members) <= len(ships.members) <= forces.STACK_LIMIT:
            ships.forms_with = corps
            corps.forms_with = ships

    def _add_supports_and_missions(self, roster: Roster) -> None:
        as_listed = []
        for assignment in roster.assignments:
            as_listed += [each for each in assignment.combatants if each in roster.combatants]
        for combatant in dict.fromkeys(as_listed):
            order = combatant.order
            if isinstance(order, StackSupport):
                self._add_support(combatant, combatant.space, order.aided)
            elif isinstance(order, Fly) and order.to:
                self._add_mission(combatant, order, order.to)

    def _add_support(self, combatant: Combatant, space: str, aided: Aided) -> None:
        if aided.to is None:
            self._add_hold_support(combatant, space, aided.origin)
        else:
            self._add_attack_support(combatant, space, aided.target, self._group_meant(aided, aided.to))

    def _add_hold_support(self, combatant: Combatant, space: str, target: str) -> None:
        supporter = Supporter(combatant, space, target, attacking=False, matched=bool(self.holding(target)))
        self.supporters[combatant] = supporter
        if supporter.matched:
            self.hold_supporters[target].append(supporter)

    def _add_attack_support(self, combatant: Combatant, space: str, target: str, group: Group | None) -> None:
        supporter = Supporter(combatant, space, target, attacking=True, group=group, matched=group is not None)
        self.supporters[combatant] = supporter
        if group:
            group.supporters.append(supporter)

    def _group_meant(self, aided: Aided, to: Place) -> Group | None:
        """Find the group that a support is for. It needn't name the coast, but if it does it must be the right one."""
        groups = [group for group in self.attacks[to.province] if group.origin == aided.origin]
        if to.coast is not None:
            groups = [group for group in groups if self._goes_to_coast(group, to.coast)]
        named_types = force_types(aided.units)
        alike = [group for group in groups if named_types & force_types(group.units)]
        return next(iter(alike or groups), None)

    def _goes_to_coast(self, group: Group, coast: str) -> bool:
        return any(self.destinations[each].coast in (None, coast) for each in group.members)

    def _add_mission(self, plane: Combatant, order: Fly, to: str) -> None:
        """Set a plane to support or to cut (10).

        With no support listed, it defends its own units, or else supports their one attack, or else cuts. If its
        power makes several attacks on the space, it does nothing.
        """
        aided = order.aided
        own_attacks = self.own_attacks(order.power, to)
        listed_attack_is_not_made = aided and aided.to and not self._group_meant(aided, aided.to)
        if order.cut or listed_attack_is_not_made:
            self.cutting_planes[to].append(plane)
        elif aided:
            self._add_support(plane, to, aided)
        elif any(each.power == order.power for each in self.holding(to)):
            self._add_hold_support(plane, to, to)
        elif len(own_attacks) == 1:
            self._add_attack_support(plane, to, to, own_attacks[0])
        elif not own_attacks:
            self.cutting_planes[to].append(plane)
