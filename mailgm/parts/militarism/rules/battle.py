"""Deciding which groups enter the spaces that they were ordered to, and which supports count (12, 13, 17, 22).

There are three kinds of question, and each may depend on others. `Solver` settles them. Until it has, the methods of
`StackBattle` answer under its present guesses, so nothing that they return may be remembered.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.combatants import Combatant, pairs_forming, room_taken, units_of
from mailgm.parts.militarism.rules.field import Field, Group, Supporter
from mailgm.parts.militarism.rules.forces import ForceType
from mailgm.parts.militarism.rules.solver import Solver
from mailgm.rules.reasons import Failure


class ConvoySurvives(NamedTuple):
    """Asks whether the group's convoy survives."""

    group: Group


class SpaceIsTaken(NamedTuple):
    """Asks whether any other power than this one forces its way into the space."""

    space: str
    power: str


StackQuestion = Group | ConvoySurvives | SpaceIsTaken
"""A group stands for the question whether it enters."""


class _Rank(NamedTuple):
    """Orders one side's groups for a space. A group that the GM has ruled to succeed outranks any strength."""

    is_favoured: bool
    strength: int


class StackBattle:
    """Decides a season's moves when it is made, and then answers questions about them."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.paradoxes: set[Group] = set()
        """The groups whose convoys were stopped to break a circle."""
        self._supporters_in: dict[str, list[Supporter]] = defaultdict(list)
        for supporter in field.supporters.values():
            self._supporters_in[supporter.space].append(supporter)
        self._solver: Solver[StackQuestion] = Solver(self._work_out)
        self._solver.settle(self._questions(), self._break_circle)

    def enters(self, group: Group) -> bool:
        """Say whether the group gets into its destination."""
        return self._solver.ask(group)

    def sails(self, group: Group) -> bool:
        """Say whether the group has a convoy that survives."""
        return bool(group.ships) and self._solver.ask(ConvoySurvives(group))

    def arrives(self, group: Group) -> bool:
        """Say whether the group gets as far as the border of its destination."""
        return group.may_walk or self.sails(group)

    def is_dislodged(self, combatant: Combatant) -> bool:
        """Say whether the unit is dislodged, supposing that it stays where it is."""
        return self._solver.ask(SpaceIsTaken(combatant.space, combatant.power))

    def victors(self, space: str, power: str) -> list[Group]:
        """List the other powers' groups that force their way into the space."""
        attacks = self.field.attacks[space]
        return [group for group in attacks if group.power != power and group.is_hostile and self.enters(group)]

    def staying(self, space: str) -> list[Combatant]:
        """List the units that don't move out of the space, dislodged or not."""
        groups = self.field.groups
        return [each for each in self.field.stacks[space] if each not in groups or not self.enters(groups[each])]

    def contests(self, group: Group) -> bool:
        """Say whether the group keeps others out of its destination. One that was beaten head on doesn't."""
        if not self.arrives(group):
            return False
        return not any(other.power != group.power and self.enters(other) for other in self._head_on(group))

    def obstacle(self, group: Group) -> Failure | None:
        """Find what stops a group that arrives.

        Groups don't add their strength. A side gets into a space if its strongest group, the leader, beats the
        defence and every rival. Its other groups then follow as far as there is room (13).
        """
        favoured = self.field.favoured_in_the_way(group)
        if favoured:
            return outcomes.StackGaveWay(favoured)
        staying = self.staying(group.to)
        foes = [each for each in staying if each.power != group.power]
        friends = [each for each in staying if each.power == group.power]
        own_obstacle = self._own_obstacle(group, foes)
        if own_obstacle:
            return own_obstacle

        side = self._side(group, staying)
        attacked_powers = {each.power for each in foes} if group.is_hostile else set()
        ranks = {other: self._rank(other, attacked_powers) for other in side}
        able = {other: rank for other, rank in ranks.items() if other is group or not self._own_obstacle(other, foes)}
        leader = max(ranks, key=ranks.__getitem__)
        top = ranks[leader]
        opposition = None if top.is_favoured else self._opposition(group, top.strength, foes, side)
        if top not in able.values() or (opposition and ranks[group] < top):
            return outcomes.LeaderFailed(leader.units)
        return opposition or self._lack_of_room(group, able, friends)

    def strength(self, group: Group, against: Collection[str] = ()) -> int:
        """Count the group's units and supports. No power helps to dislodge its own units."""
        willing = [supporter for supporter in group.supporters if supporter.power not in against]
        return len(group.members) + self._count_supports(willing)

    def support_failure(self, supporter: Supporter) -> Failure | None:
        """Find why a support that matches its order doesn't count."""
        combatant = supporter.combatant
        if self.field.is_favoured([combatant]):
            return None
        if _is_into_own_space(supporter) and supporter.group:
            if self._fit(self.staying(supporter.space), supporter.group.members):
                return None
            return outcomes.NoRoom(supporter.space)
        cutter = self.cuts(supporter.space).get(supporter)
        if cutter:
            return outcomes.SupportCut((cutter.unit,))
        if not combatant.is_plane and self.is_dislodged(combatant):
            return outcomes.StackDislodged(())
        return None

    def cuts(self, space: str) -> dict[Supporter, Combatant]:
        """Match the supports that are cut in a space with the attackers that cut them.

        Each attacker cuts one support (12). The supports go in the order listed, those of the space's own power first.
        """
        cutters: list[Combatant] = []
        for group in self.field.attacks[space]:
            if group.is_hostile and self.arrives(group):
                cutters += group.members
        cutters += self.field.cutting_planes[space]

        powers_there = {each.power for each in self.field.stacks[space]}
        supporters = sorted(self._supporters_in[space], key=lambda supporter: supporter.power not in powers_there)
        cut_by: dict[Combatant, Supporter] = {}
        for supporter in supporters:
            self._find_cutter(supporter, cutters, cut_by, tried=set())
        return {supporter: cutter for cutter, supporter in cut_by.items()}

    def _find_cutter(
        self, supporter: Supporter, cutters: list[Combatant], cut_by: dict[Combatant, Supporter], tried: set[Combatant]
    ) -> bool:
        """Add to `cut_by` an attacker that cuts this support, and say whether one was found.

        Not every attacker can cut every support. So an attacker that has cut one already takes this one instead, if
        another can stand in for it. This is the augmenting path of a bipartite matching.
        """
        free_first = sorted(cutters, key=lambda cutter: cutter in cut_by)
        for cutter in free_first:
            if cutter in tried or not self._can_cut(cutter, supporter):
                continue
            tried.add(cutter)
            if cutter not in cut_by or self._find_cutter(cut_by[cutter], cutters, cut_by, tried):
                cut_by[cutter] = supporter
                return True
        return False

    def _can_cut(self, cutter: Combatant, supporter: Supporter) -> bool:
        if cutter.power == supporter.power or _is_into_own_space(supporter):
            return False
        if supporter.combatant.is_plane:
            return cutter.is_plane
        if supporter.attacking and self.field.variant.rulebook.convoy_spares_attacks_on_it:
            group = self.field.groups.get(cutter)
            if group and any(ship.space == supporter.target for ship in group.ships):
                return False
        return cutter.space != supporter.target

    def _count_supports(self, supporters: list[Supporter]) -> int:
        return sum(self.support_failure(supporter) is None for supporter in supporters)

    def _rank(self, group: Group, against: Collection[str]) -> _Rank:
        return _Rank(self.field.is_favoured(group.members), self.strength(group, against))

    def _head_on(self, group: Group) -> list[Group]:
        """List the oncoming groups that it meets on the border, when neither goes by convoy."""
        return [other for other in self.field.oncoming(group) if self._walks(group) and self._walks(other)]

    def _walks(self, group: Group) -> bool:
        return group.may_walk and not self.sails(group)

    def _side(self, group: Group, staying: list[Combatant]) -> list[Group]:
        """List the groups that enter together with this one, itself included.

        Another power's group that is to form C/Ts with it is among them, if that group can come and neither power
        has units left in the space.
        """
        own = self.field.own_attacks(group.power, group.to)
        side = [other for other in own if other is group or self.contests(other)]
        ally = group.forms_with
        if ally is None or any(each.power in (group.power, ally.power) for each in staying):
            return side
        if self.contests(ally) and not self._own_obstacle(ally, staying):
            side.append(ally)
        return side

    def _own_obstacle(self, group: Group, foes: list[Combatant]) -> Failure | None:
        """Find what stops this group, however strong its side's other groups are."""
        if group.exchanges_with and not self.enters(group.exchanges_with):
            return outcomes.ExchangeFailed(group.exchanges_with.units)
        strangers = [each for each in foes if each not in group.awaited_by]
        boards_their_ships = group.awaited_by and group.awaited_by[0].force_type is ForceType.TASK_FORCE
        if strangers and not group.is_hostile and not boards_their_ships:
            return outcomes.NoSharing(units_of(strangers))
        if self.field.is_favoured(group.members):
            return None
        for other in self._head_on(group):
            attack = self.strength(group, against={other.power} - {group.power})
            defence = self.strength(other)
            if attack <= defence:
                return outcomes.StackRepulsed(other.units, attack, defence, head_on=True)
        return None

    def _opposition(self, group: Group, attack: int, foes: list[Combatant], side: list[Group]) -> Failure | None:
        """Find a defence or a rival that the side's strongest attack doesn't beat."""
        if foes and group.is_hostile:
            defence = room_taken(foes) + self._count_supports(self.field.hold_supporters[group.to])
            if attack <= defence:
                return outcomes.StackRepulsed(units_of(foes), attack, defence)
        for rival in self.field.attacks[group.to]:
            if rival not in side and self.contests(rival):
                prevent = self.strength(rival)
                if attack <= prevent:
                    return outcomes.StackStoodOff(rival.units, attack, prevent)
        return None

    def _lack_of_room(self, group: Group, ranks: dict[Group, _Rank], staying: list[Combatant]) -> Failure | None:
        """Check that the group fits. Groups enter from the strongest down, and equal ones all or none (13b, 13h)."""
        ahead: list[Combatant] = []
        for other, rank in ranks.items():
            if other is not group and rank >= ranks[group]:
                ahead += other.members
        if self._fit(staying, [*ahead, *group.members]):
            return None
        return outcomes.NoRoom(group.to, units_of(ahead))

    def _fit(self, staying: list[Combatant], arriving: list[Combatant]) -> bool:
        """Say whether there is room for all.

        A corps and a task force that form on meeting take the room of one, so that three can join three (16).
        """
        waiting = [each for each in staying if each not in self.field.destinations]
        room_saved = len(pairs_forming([*arriving, *waiting]))
        return room_taken(staying) + len(arriving) - room_saved <= forces.STACK_LIMIT

    def _questions(self) -> list[StackQuestion]:
        questions: list[StackQuestion] = []
        for space, stack in self.field.stacks.items():
            questions += dict.fromkeys(SpaceIsTaken(space, each.power) for each in stack)
        groups = list(dict.fromkeys(self.field.groups.values()))
        questions += [ConvoySurvives(group) for group in groups if group.ships]
        return [*questions, *groups]

    def _work_out(self, question: StackQuestion) -> bool:
        if isinstance(question, SpaceIsTaken):
            return bool(self.victors(question.space, question.power))
        if isinstance(question, ConvoySurvives):
            return self._convoy_survives(question.group)
        return self.arrives(question) and self.obstacle(question) is None

    def _convoy_survives(self, group: Group) -> bool:
        afloat = [ship for ship in group.ships if not self.is_dislodged(ship)]
        if self.field.variant.rulebook.every_route_must_survive:
            return len(afloat) == len(group.ships)
        return len(afloat) >= len(group.members)

    def _break_circle(self, circle: list[StackQuestion]) -> None:
        """Answer some of the questions that wait only for each other."""
        solver = self._solver
        convoys = [question for question in circle if isinstance(question, ConvoySurvives)]
        if convoys:  # By Szykman's rule, a convoy in a paradox doesn't sail.
            solver.answers |= dict.fromkeys(convoys, False)
            self.paradoxes |= {convoy.group for convoy in convoys}
            return
        groups = [question for question in circle if isinstance(question, Group)]
        stuck = [group for group in groups if not solver.answer_with(group, {})]
        if stuck:  # These would fail even if all the others moved.
            solver.answers |= dict.fromkeys(stuck, False)
        else:  # Groups that follow each other round a ring all move.
            solver.answers |= dict.fromkeys(groups, True)


def _is_into_own_space(supporter: Supporter) -> bool:
    """Say whether the support is for a move into the supporter's own space, which is never cut (13d)."""
    return supporter.target == supporter.space and not supporter.combatant.is_plane
