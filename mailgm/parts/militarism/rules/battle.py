"""Deciding which groups enter the spaces that they were ordered to, and which supports count (12, 13, 17, 22)."""

from collections.abc import Collection
from typing import NamedTuple

from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.assignment import Piece, bulk, couples, units_of
from mailgm.parts.militarism.rules.field import Backer, Field, Group
from mailgm.parts.militarism.rules.forces import ForceType, force_type
from mailgm.parts.militarism.rules.solver import Inquiry
from mailgm.rules.reasons import Failure


class Sails(NamedTuple):
    """Does the group's convoy survive?"""

    group: Group


class Ousted(NamedTuple):
    """Does another power force its way into the space?"""

    space: str
    power: str


Question = Group | Sails | Ousted
"""A group stands for the question whether it enters."""


class Battle:
    def __init__(self, field: Field) -> None:
        self.field = field
        self.paradoxes: set[Group] = set()
        self._inquiry: Inquiry[Question] = Inquiry(self._work_out)
        self._posts: dict[str, list[Backer]] = {}
        for backer in field.backers.values():
            self._posts.setdefault(backer.post, []).append(backer)
        groups = list(dict.fromkeys(field.groups.values()))
        held = dict.fromkeys(Ousted(space, p.unit.power) for space, stack in field.stacks.items() for p in stack)
        self._inquiry.settle([*held, *(Sails(group) for group in groups if group.ships), *groups], self._break_circle)

    def enters(self, group: Group) -> bool:
        return self._inquiry.ask(group)

    def sails(self, group: Group) -> bool:
        return bool(group.ships) and self._inquiry.ask(Sails(group))

    def arrives(self, group: Group) -> bool:
        return group.may_walk or self.sails(group)

    def ousted(self, piece: Piece) -> bool:
        """Whether the piece is dislodged, supposing that it stays where it is."""
        return self._inquiry.ask(Ousted(piece.unit.province, piece.unit.power))

    def victors(self, space: str, power: str) -> list[Group]:
        return [g for g in self.field.attacks[space] if g.power != power and g.hostile and self.enters(g)]

    def staying(self, space: str) -> list[Piece]:
        """The pieces that are still in the space after the moves."""
        groups = self.field.groups
        return [piece for piece in self.field.stacks[space] if piece not in groups or not self.enters(groups[piece])]

    def contests(self, group: Group) -> bool:
        """Whether it keeps others out of its destination. A group dislodged from there, head on, doesn't."""
        return self.arrives(group) and not any(
            other.power != group.power and self.enters(other) for other in self._head_on(group)
        )

    def obstacle(self, group: Group) -> Failure | None:
        """What stops a group that arrives."""
        field = self.field
        if favourite := field.favourite(group):
            return outcomes.GaveWay(favourite)
        staying = self.staying(group.to)
        foes = [piece for piece in staying if piece.unit.power != group.power]
        if stop := self._own_obstacle(group, foes):
            return stop
        ours = [g for g in field.own_attacks(group.power, group.to) if g is group or self.contests(g)]
        ours += self._companions(group, staying)
        against = {piece.unit.power for piece in foes} if group.hostile else set()
        ranks = {g: (field.is_favoured(g.pieces), self.strength(g, against)) for g in ours}
        able = {g: rank for g, rank in ranks.items() if g is group or not self._own_obstacle(g, foes)}
        favoured, strength = top = max(ranks.values())
        stop = None if favoured else self._opposition(group, strength, foes, ours)
        if top not in able.values() or (stop and ranks[group] < top):
            return outcomes.LeaderFailed(max(ranks, key=ranks.__getitem__).units)
        return stop or self._want_of_room(group, able, [piece for piece in staying if piece not in foes])

    def strength(self, group: Group, against: Collection[str] = ()) -> int:
        """No power helps to dislodge its own units."""
        loyal = (backer for backer in group.backers if backer.piece.unit.power not in against)
        return len(group.pieces) + sum(self.failing(backer) is None for backer in loyal)

    def failing(self, backer: Backer) -> Failure | None:
        """Why a support that matches its order doesn't count."""
        piece = backer.piece
        if self.field.is_favoured([piece]):
            return None
        if _is_inward(backer) and backer.group:
            fits = self._fit(self.staying(backer.post), backer.group.pieces)
            return None if fits else outcomes.NoRoom(backer.post)
        if cutter := self.cuts(backer.post).get(backer):
            return outcomes.SupportCut((cutter.unit,))
        if not forces.is_plane(piece.unit) and self.ousted(piece):
            return outcomes.StackDislodged(())
        return None

    def cuts(self, space: str) -> dict[Backer, Piece]:
        """12: each attacker cuts one support. They go in the order listed, those of the space's own power first."""
        attacks = (group for group in self.field.attacks[space] if group.hostile and self.arrives(group))
        cutters = [*(piece for group in attacks for piece in group.pieces), *self.field.raiders[space]]
        taken: dict[Piece, Backer] = {}

        def find_cutter(backer: Backer, tried: set[Piece]) -> bool:
            """An attacker that has cut one support takes this one instead, if another attacker can stand in."""
            for cutter in sorted(cutters, key=taken.__contains__):
                if cutter not in tried and self._can_cut(cutter, backer):
                    tried.add(cutter)
                    if cutter not in taken or find_cutter(taken[cutter], tried):
                        taken[cutter] = backer
                        return True
            return False

        present = {piece.unit.power for piece in self.field.stacks[space]}
        for backer in sorted(self._posts.get(space, ()), key=lambda backer: backer.piece.unit.power not in present):
            find_cutter(backer, set())
        return {backer: cutter for cutter, backer in taken.items()}

    def _can_cut(self, cutter: Piece, backer: Backer) -> bool:
        if cutter.unit.power == backer.piece.unit.power or _is_inward(backer):
            return False
        if forces.is_plane(backer.piece.unit):
            return forces.is_plane(cutter.unit)
        group = self.field.groups.get(cutter)
        spares = group and backer.attacking and self.field.variant.rulebook.convoy_spares_attacks_on_it
        if group and spares and any(ship.unit.province == backer.target for ship in group.ships):
            return False
        return cutter.unit.province != backer.target

    def _head_on(self, group: Group) -> list[Group]:
        return [g for g in self.field.oncoming(group) if all(s.may_walk and not self.sails(s) for s in (group, g))]

    def _companions(self, group: Group, staying: list[Piece]) -> list[Group]:
        """Its consort, if that can come and neither power has units left in the space. They enter as one power's do."""
        consort = group.consort
        if consort is None or any(piece.unit.power in (group.power, consort.power) for piece in staying):
            return []
        return [consort] if self.contests(consort) and not self._own_obstacle(consort, staying) else []

    def _own_obstacle(self, group: Group, foes: list[Piece]) -> Failure | None:
        """What stops this group, however strong its power's other groups are."""
        if group.partner and not self.enters(group.partner):
            return outcomes.ExchangeFailed(group.partner.units)
        others = [piece for piece in foes if piece not in group.hosts]
        boards_their_ships = group.hosts and force_type(group.hosts[0].unit) is ForceType.TASK_FORCE
        if others and not group.hostile and not boards_their_ships:
            return outcomes.NoSharing(units_of(others))
        for other in () if self.field.is_favoured(group.pieces) else self._head_on(group):
            ours, theirs = self.strength(group, {other.power} - {group.power}), self.strength(other)
            if ours <= theirs:
                return outcomes.StackRepulsed(other.units, ours, theirs, head_on=True)
        return None

    def _opposition(self, group: Group, strength: int, foes: list[Piece], ours: list[Group]) -> Failure | None:
        if foes and group.hostile:
            defence = bulk(foes) + sum(self.failing(backer) is None for backer in self.field.defenders[group.to])
            if strength <= defence:
                return outcomes.StackRepulsed(units_of(foes), strength, defence)
        for rival in self.field.attacks[group.to]:
            if rival not in ours and self.contests(rival) and strength <= (theirs := self.strength(rival)):
                return outcomes.StackStoodOff(rival.units, strength, theirs)
        return None

    def _want_of_room(self, group: Group, ranks: dict[Group, tuple[bool, int]], staying: list[Piece]) -> Failure | None:
        """Groups enter from the strongest down, and equal ones all or none (13b, 13h)."""
        ahead = [
            p for other, rank in ranks.items() if other is not group and rank >= ranks[group] for p in other.pieces
        ]
        return None if self._fit(staying, [*ahead, *group.pieces]) else outcomes.NoRoom(group.to, units_of(ahead))

    def _fit(self, staying: list[Piece], arriving: list[Piece]) -> bool:
        """A corps and a task force that form on meeting take the room of one, so that three can join three (16)."""
        waiting = (piece for piece in staying if piece not in self.field.landfalls)
        return bulk(staying) + len(arriving) - len(couples([*arriving, *waiting])) <= forces.LIMIT

    def _work_out(self, question: Question) -> bool:
        if isinstance(question, Ousted):
            return bool(self.victors(*question))
        if isinstance(question, Group):
            return self.arrives(question) and self.obstacle(question) is None
        group = question.group
        afloat = sum(not self.ousted(ship) for ship in group.ships)
        return afloat >= len(group.ships if self.field.variant.rulebook.every_route_must_survive else group.pieces)

    def _break_circle(self, circle: list[Question]) -> None:
        """A convoy in the circle doesn't sail. Otherwise all move if all can, and any that then couldn't fails."""
        inquiry = self._inquiry
        if convoys := [question for question in circle if isinstance(question, Sails)]:  # Szykman's rule.
            inquiry.answers |= dict.fromkeys(convoys, False)
            self.paradoxes |= {convoy.group for convoy in convoys}
            return
        groups = [question for question in circle if isinstance(question, Group)]
        stuck = [group for group in groups if not inquiry.suppose(group, {})]
        inquiry.answers |= dict.fromkeys(stuck or groups, not stuck)


def _is_inward(backer: Backer) -> bool:
    """Support for a move into the supporter's own space, which is never cut (13d)."""
    return backer.target == backer.post and not forces.is_plane(backer.piece.unit)
