"""The pieces of a season of moves, sorted into groups, supports and air missions. Nothing is decided here."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.assignment import Muster, Piece, units_of
from mailgm.parts.militarism.rules.forces import ForceType, force_type
from mailgm.parts.militarism.rules.orders import Aided, Exchange, Fly, StackConvoy, StackHold, StackMove, StackSupport
from mailgm.rules.board import Place
from mailgm.rules.classic.legality import landfall
from mailgm.rules.orders import Order
from mailgm.rules.position import Unit, UnitKind
from mailgm.rules.variant import Variant


@dataclass(eq=False)
class Group:
    """Corps and task forces with the same owner, origin and destination, which move as one (13)."""

    power: str
    origin: str
    to: str
    exchange: bool
    pieces: list[Piece] = field(default_factory=list)
    ships: list[Piece] = field(default_factory=list)
    """The task forces that convoy it."""
    may_walk: bool = True
    partner: "Group | None" = None
    """The other side of its exchange (22)."""
    hosts: list[Piece] = field(default_factory=list)
    """Another power's units, waiting in its destination to form C/Ts with it (20)."""
    consort: "Group | None" = None
    """Another power's group, bound for the same space to form C/Ts with it (16, 20)."""
    backers: list["Backer"] = field(default_factory=list)

    @property
    def units(self) -> tuple[Unit, ...]:
        return units_of(self.pieces)

    @property
    def hostile(self) -> bool:
        return not (self.exchange or self.hosts)


@dataclass(eq=False)
class Backer:
    """One unit's support. `post` is where it can be cut: its own space, or for a plane the space of its mission."""

    piece: Piece
    post: str
    target: str
    attacking: bool
    group: Group | None = None
    matched: bool = True


class Field:
    """`favoured` holds the orders that the GM has ruled to succeed."""

    def __init__(self, variant: Variant, muster: Muster, favoured: Collection[Order]) -> None:
        self.variant, self.favoured = variant, favoured
        self.stacks: dict[str, list[Piece]] = defaultdict(list)
        self.landfalls: dict[Piece, Place] = {}
        """Where each piece that was ordered away would stand."""
        self.groups: dict[Piece, Group] = {}
        self.stranded: dict[Piece, outcomes.TooFewShips | outcomes.ExchangeUnmatched] = {}
        self.attacks: dict[str, list[Group]] = defaultdict(list)
        self.backers: dict[Piece, Backer] = {}
        self.defenders: dict[str, list[Backer]] = defaultdict(list)
        self.raiders: dict[str, list[Piece]] = defaultdict(list)
        """The planes that are out to cut support in each space."""
        for piece in muster.pieces:
            if not forces.is_plane(piece.unit):
                self.stacks[piece.unit.province].append(piece)
        self._gather(muster.pieces)
        listed = dict.fromkeys(piece for task in muster.tasks for piece in task.pieces if piece in muster.pieces)
        for piece in listed:
            if isinstance(piece.order, StackSupport):
                self._back(piece, piece.unit.province, piece.order.aided)
            elif isinstance(piece.order, Fly) and piece.order.to:
                self._fly(piece, piece.order, piece.order.to)

    def oncoming(self, group: Group) -> list[Group]:
        """The groups that it would meet on the border. Those that pass by rule 4 or 22 aren't met."""
        opposed = (other for other in self.attacks[group.origin] if other.origin == group.to)
        return [other for other in opposed if other is not group.partner and not self._pass(group, other)]

    def by_other_coasts(self, group: Group, fleet: Unit, to: Place) -> bool:
        """4: whether a fleet that goes the other way uses another coast than all of the group."""
        if any(unit.kind is not UnitKind.FLEET for unit in (fleet, *group.units)):
            return False
        return all((p.unit.place, self.landfalls[p]) != (to, fleet.place) for p in group.pieces)

    def is_favoured(self, pieces: Iterable[Piece]) -> bool:
        return bool(self.favoured) and any(t.order in self.favoured for p in pieces for t in p.tasks.values())

    def favourite(self, group: Group) -> tuple[Unit, ...]:
        """The units whose order the GM has ruled to succeed, and that this group would get in the way of."""
        rivals = [other for other in self.attacks[group.to] if other.power != group.power]
        rivals = [other for other in rivals if other is not group.consort]
        rivals += [other for other in self.oncoming(group) if not (group.ships or other.ships)]
        standing = [
            p
            for p in self.stacks[group.to]
            if isinstance(p.order, StackHold | StackConvoy) and p.unit.power != group.power
        ]
        return units_of(p for p in (*standing, *(p for other in rivals for p in other.pieces)) if self.is_favoured([p]))

    def _pass(self, group: Group, other: Group) -> bool:
        return all(self.by_other_coasts(group, piece.unit, self.landfalls[piece]) for piece in other.pieces)

    def _gather(self, pieces: list[Piece]) -> None:
        groups: dict[tuple[str, str, str, bool], Group] = {}
        for piece in pieces:
            if isinstance(order := piece.order, StackMove | Exchange):
                self.landfalls[piece] = landfall(self.variant.board, piece.unit, order.to)
                key = piece.unit.power, piece.unit.province, order.to.province, isinstance(order, Exchange)
                groups.setdefault(key, Group(*key)).pieces.append(piece)
        ordered = [groups[key] for key in sorted(groups)]
        for group in ordered:
            opposed = [other for other in ordered if (other.origin, other.to) == (group.to, group.origin)]
            if group.exchange:
                self._find_partner(group, opposed)
            else:
                self._find_ships(group, pieces, swapping=bool(opposed))
            if group.pieces:
                self.attacks[group.to].append(group)
                self.groups |= dict.fromkeys(group.pieces, group)
        for group in dict.fromkeys(self.groups.values()):
            self._find_hosts(group)
        for groups_in in self.attacks.values():
            self._find_consorts(groups_in)

    def _find_partner(self, group: Group, opposed: list[Group]) -> None:
        group.partner = next((other for other in opposed if other.exchange), None)
        if group.partner is None:
            self.stranded |= dict.fromkeys(group.pieces, outcomes.ExchangeUnmatched(group.to))
            group.pieces = []

    def _find_ships(self, group: Group, pieces: list[Piece], *, swapping: bool) -> None:
        """No corps sails unless each has a task force (13). Those that could walk sail only to swap places."""
        if any(force_type(unit) is not ForceType.CORPS for unit in group.units):
            return
        way = group.origin, group.to
        ships = [
            p
            for p in pieces
            if isinstance(p.order, StackConvoy) and (p.order.aided.origin, p.order.aided.target) == way
        ]
        group.may_walk = group.units[0].reaches(self.variant.board, group.to)
        if len(ships) >= len(group.pieces):
            group.ships = ships if swapping or not group.may_walk else []
        elif not group.may_walk:
            self.stranded |= dict.fromkeys(group.pieces, outcomes.TooFewShips(len(ships)))
            group.pieces = []

    def _find_hosts(self, group: Group) -> None:
        kinds, there = {force_type(unit) for unit in group.units}, self.stacks[group.to]
        alone = all(other is group or other.power != group.power for other in self.attacks[group.to])
        foreign = len(powers := {piece.unit.power for piece in there}) == 1 and group.power not in powers
        if alone and foreign and len(kinds) == 1 and all(piece.forming for piece in group.pieces):
            waiting = [p for p in there if p.forming and p not in self.landfalls and force_type(p.unit) not in kinds]
            if len(waiting) >= len(group.pieces):
                group.hosts = waiting[: len(group.pieces)]

    def _find_consorts(self, groups: list[Group]) -> None:
        """Each must be its power's only group for the space, and there must be no doubt who sails with whom."""
        powers = [group.power for group in groups]
        ready = [g for g in groups if g.hostile and powers.count(g.power) == 1 and all(p.forming for p in g.pieces)]
        ships, corps = (
            [g for g in ready if set(map(force_type, g.units)) == {kind}]
            for kind in (ForceType.TASK_FORCE, ForceType.CORPS)
        )
        if len(ships) == len(corps) == 1 and len(corps[0].pieces) <= len(ships[0].pieces) <= forces.LIMIT:
            ships[0].consort, corps[0].consort = corps[0], ships[0]

    def holding(self, space: str) -> list[Piece]:
        """The pieces that weren't ordered out of the space."""
        return [piece for piece in self.stacks[space] if piece not in self.landfalls]

    def _back(self, piece: Piece, post: str, aim: Aided) -> None:
        if aim.to is None:
            self._defend(piece, post, aim.origin)
        else:
            self._attack(piece, post, aim.target, self._group_meant(aim, aim.to))

    def _defend(self, piece: Piece, post: str, space: str) -> None:
        self.backers[piece] = Backer(piece, post, space, attacking=False, matched=bool(self.holding(space)))
        if self.backers[piece].matched:
            self.defenders[space].append(self.backers[piece])

    def _attack(self, piece: Piece, post: str, space: str, group: Group | None) -> None:
        self.backers[piece] = Backer(piece, post, space, attacking=True, group=group, matched=group is not None)
        if group:
            group.backers.append(self.backers[piece])

    def _group_meant(self, aim: Aided, to: Place) -> Group | None:
        """A support needn't name the coast, but one that does must name the right one."""
        groups = [
            group
            for group in self.attacks[to.province]
            if group.origin == aim.origin
            and (to.coast is None or any(self.landfalls[piece].coast in (None, to.coast) for piece in group.pieces))
        ]
        named = {force_type(unit) for unit in aim.units}
        return max(groups, key=lambda group: bool(named & {force_type(unit) for unit in group.units}), default=None)

    def own_attacks(self, power: str, space: str) -> list[Group]:
        return [group for group in self.attacks[space] if group.power == power]

    def _fly(self, piece: Piece, order: Fly, to: str) -> None:
        """10. With no support listed, a plane defends its own units, or else helps their one attack, or else cuts."""
        aim, attacks = order.aided, self.own_attacks(order.power, to)
        if order.cut or (aim and aim.to and not self._group_meant(aim, aim.to)):
            self.raiders[to].append(piece)
        elif aim:
            self._back(piece, to, aim)
        elif any(other.unit.power == order.power for other in self.holding(to)):
            self._defend(piece, to, to)
        elif len(attacks) == 1:
            self._attack(piece, to, to, attacks[0])
        elif not attacks:
            self.raiders[to].append(piece)
