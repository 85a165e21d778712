"""Deciding which moves succeed and which convoys sail.

Each question is asked twice, once with every open question going its way and once with none. When the two answers
agree it is settled. When no more can be settled, the questions left depend on each other in a circle, which a rule of
last resort breaks. Nothing depends on the order in which the questions are asked.
"""

from mailgm.rules import reasons
from mailgm.rules.board import spread
from mailgm.rules.classic import routes
from mailgm.rules.classic.order_index import Advance, OrderIndex
from mailgm.rules.position import Unit
from mailgm.rules.reasons import Failure

SUCCEEDS = "does the move succeed?"
SAILS = "does its convoy survive?"

BattleQuestion = tuple[str, Advance]


class Battle:
    """Settles every move and convoy when it is made, and then answers questions about them.

    In the methods, `guess` is the answer that the caller wants while the true one isn't known.
    """

    def __init__(self, index: OrderIndex) -> None:
        self.index = index
        self.last_resort: dict[Advance, Failure] = {}
        """The reason for each move that failed by a rule of last resort."""
        self._answers: dict[BattleQuestion, bool] = {}
        self._guessed: set[BattleQuestion] = set()
        self._settle()

    def succeeds(self, advance: Advance, guess: bool = False) -> bool:
        """Say whether the move takes its destination."""
        return advance.unopposed or self._answer((SUCCEEDS, advance), guess)

    def leaves(self, advance: Advance, guess: bool = False) -> bool:
        """Say whether the move empties the province that it starts in."""
        return self.succeeds(advance, guess)

    def sails(self, advance: Advance, guess: bool = False) -> bool:
        """Say whether the move has a convoy that survives."""
        return bool(advance.fleets) and self._answer((SAILS, advance), guess)

    def arrives(self, advance: Advance, guess: bool = False) -> bool:
        """Say whether the move gets as far as the fight for its destination."""
        return advance.may_walk or self.sails(advance, guess)

    def head_on(self, advance: Advance, defender: Unit, guess: bool = False) -> Advance | None:
        """Find the defender's move, if this one meets it on the border and neither goes by sea."""
        other = self.index.advances.get(defender.key)
        if other is None or not advance.may_walk or not other.may_walk or not self.index.meets(advance, other):
            return None
        if self.sails(advance, not guess) or self.sails(other, not guess):
            return None
        return other

    def dislodger(self, unit: Unit, guess: bool = False) -> Advance | None:
        """Find the move that takes the province of a unit that stayed in it."""
        for attack in self.index.attacks.get(unit.province, ()):
            if not attack.becomes and unit.key not in attack.friends and self.succeeds(attack, guess):
                return attack
        return None

    def cutters(self, supporter: Unit, guess: bool = False) -> list[Unit]:
        """List the foreign attackers that cut a support. They do if their own strengths add up to the supporter's."""
        index = self.index
        target = index.supports[supporter.key].target
        attackers = [
            attack.unit
            for attack in self._threats(supporter)
            if attack.unit.province != target and self.arrives(attack, guess)
        ]
        force = sum(index.strength(attacker, supporter) for attacker in attackers)
        if any(force >= index.strength(supporter, attacker) for attacker in attackers):
            return attackers
        return []

    def gives_support(self, supporter: Unit, guess: bool = False) -> bool:
        """Say whether a support is given, being neither cut nor dislodged."""
        forced = self.index.forced.get(supporter.key)
        if forced is not None:
            return forced
        if supporter.province not in self.index.attacks:
            return True
        if self.cutters(supporter, not guess):
            return False
        return not any(self.succeeds(attack, not guess) for attack in self._threats(supporter))

    def contests(self, advance: Advance, guess: bool = False) -> bool:
        """Say whether the move keeps others out of its destination. One that was beaten head on doesn't."""
        if not self.arrives(advance, guess):
            return False
        for defender in self.index.position.units_in(advance.to.province):
            other = self.head_on(advance, defender, not guess)
            if other and self.succeeds(other, not guess):
                return False
        return True

    def defenders(self, advance: Advance, guess: bool = False) -> list[tuple[Unit, Advance | None]]:
        """List the units that a move finds in its way, each with its own move if that comes head on."""
        defenders: list[tuple[Unit, Advance | None]] = []
        if advance.becomes:
            return defenders
        for unit in self.index.position.units_in(advance.to.province):
            leaving = self.index.advances.get(unit.key)
            head_on = leaving and self.head_on(advance, unit, not guess)
            if head_on:
                defenders.append((unit, head_on))
            elif unit.key not in advance.friends and not (leaving and self.leaves(leaving, guess)):
                defenders.append((unit, None))
        return defenders

    def main_obstacle(self, advance: Advance) -> Failure | None:
        """Choose the obstacle to report, once all is settled. Among several rivals it is the strongest."""
        rivals = self.index.attacks[advance.to.province]
        if len(rivals) > 2:
            rivals = sorted(rivals, key=lambda rival: -self._force(rival.unit, rival.supporters, advance.unit, False))
        return self.obstacle(advance, False, rivals)

    def obstacle(self, advance: Advance, guess: bool, rivals: list[Advance] | None = None) -> Failure | None:
        """Find what stops a move that arrives. Here `guess` is the answer wanted to "does it succeed?"."""
        index = self.index
        unit = advance.unit
        to = advance.to.province
        garrison = index.garrison_against(unit, to)
        # The units of a pile don't add their strengths, so the move has to beat each of them by itself.
        defender = None
        for defender, head_on in self.defenders(advance, guess):
            if defender.power == unit.power:
                return reasons.OwnUnitInTheWay(defender)
            if garrison:
                repulse = self._repulse_by_garrison(advance, garrison, defender, head_on, guess)
            else:
                repulse = self._repulse(advance, defender, head_on, guess)
            if repulse:
                return repulse
        if garrison and defender is None:
            repulse = self._repulse_by_garrison(advance, garrison, None, None, guess)
            if repulse:
                return repulse

        if rivals is None:
            rivals = index.attacks[to]
        for rival in rivals:
            if rival is not advance and rival.unit.key not in advance.friends and self.contests(rival, not guess):
                attack = self._force(unit, _helpers(advance, defender), rival.unit, guess)
                prevent = self._force(rival.unit, rival.supporters, unit, not guess)
                if attack <= prevent:
                    return reasons.StoodOff(rival.unit, attack, prevent)
        return None

    def _repulse(self, advance: Advance, defender: Unit, head_on: Advance | None, guess: bool) -> Failure | None:
        """Find whether the unit in the destination holds the move off."""
        backers = self.index.hold_supporters.get(defender.province, [])
        if head_on:
            backers = head_on.supporters
        attack = self._force(advance.unit, _helpers(advance, defender), defender, guess)
        defence = self._force(defender, backers, advance.unit, not guess)
        if attack > defence:
            return None
        on_defenders_side = [unit for unit in advance.supporters if unit.power == defender.power]
        disloyal = [unit for unit in on_defenders_side if self.gives_support(unit, guess)]
        if disloyal and self._force(advance.unit, advance.supporters, defender, guess) > defence:
            return reasons.NoHelpAgainstOwnUnit(defender, disloyal[0])
        return reasons.Repulsed(defender, attack, defence, head_on is not None)

    def _repulse_by_garrison(
        self, advance: Advance, garrison: Unit, defender: Unit | None, head_on: Advance | None, guess: bool
    ) -> Failure | None:
        """Find whether a garrison holds the move off.

        The garrison and its supports add to whatever defends the province. Its own power gives no help against it.
        """
        helpers = [unit for unit in _helpers(advance, defender) if unit.power != garrison.power]
        backers = self.index.garrison_supporters[garrison.province]
        if head_on:
            backers = backers + head_on.supporters
        attack = self._force(advance.unit, helpers, defender or garrison, guess)
        defence = garrison.strength + self._force(defender, backers, advance.unit, not guess)
        if attack > defence:
            return None
        return reasons.RepulsedByGarrison(garrison, defender, attack, defence)

    def _force(self, unit: Unit | None, supporters: list[Unit], against: Unit, guess: bool) -> int:
        """Add up a unit's strength and that of the supports that it is given."""
        force = 0
        if unit:
            force += self.index.strength(unit, against)
        for supporter in supporters:
            if self.gives_support(supporter, guess):
                force += self.index.strength(supporter, against)
        return force

    def _threats(self, supporter: Unit) -> list[Advance]:
        """List the foreign attacks on a supporter that can bear on its support."""
        support = self.index.supports[supporter.key]
        # Under some rulebooks, a convoyed army doesn't cut support for an attack on one of its own fleets.
        spared = None
        if support.to and self.index.variant.rulebook.convoy_spares_attacks_on_it:
            spared = support.target
        attacks = self.index.attacks.get(supporter.province, ())
        return [attack for attack in attacks if attack.unit.power != supporter.power and spared not in attack.fleets]

    def _answer(self, question: BattleQuestion, guess: bool) -> bool:
        answer = self._answers.get(question)
        if answer is None:
            self._guessed.add(question)
            return guess
        return answer

    def _work_out(self, question: BattleQuestion, guess: bool) -> bool:
        ask, advance = question
        if ask is SAILS:
            return self._convoy_survives(advance, guess)
        forced = self.index.ruling(advance)
        if forced is not None:
            return forced and self.arrives(advance, guess)
        if not self.arrives(advance, guess):
            return False
        obstacle = self.obstacle(advance, guess)
        if obstacle is None or not advance.friends:
            return obstacle is None
        return self._follows_a_friend(advance, guess)

    def _follows_a_friend(self, advance: Advance, guess: bool) -> bool:
        """Say whether a move that is too weak gets in behind a stronger one, with which it may share the province."""
        power = advance.unit.power
        attacks = self.index.attacks[advance.to.province]
        own = [other for other in attacks if other is not advance and other.unit.power == power]
        if any(other.unit.key not in advance.friends for other in own):
            return False
        if any(defender.power == power for defender, _ in self.defenders(advance, guess)):
            return False
        has_leader = any(self.arrives(other, guess) and self.obstacle(other, guess) is None for other in own)
        return has_leader and self.contests(advance, guess)

    def _convoy_survives(self, advance: Advance, guess: bool) -> bool:
        index = self.index
        afloat = {sea for sea in advance.fleets if self.convoys(index.units[sea], guess)}
        if index.variant.rulebook.every_route_must_survive:
            return afloat == advance.fleets
        return routes.linked(index.variant.board, advance.unit.province, advance.to.province, afloat)

    def convoys(self, fleet: Unit, guess: bool = False) -> bool:
        """Say whether a convoying fleet keeps its place in the chain."""
        forced = self.index.forced.get(fleet.province)
        if forced is not None:
            return forced
        return self.dislodger(fleet, not guess) is None

    def _questions(self) -> list[BattleQuestion]:
        advances = [*self.index.advances.values(), *self.index.landings.values()]
        questions = [(SAILS, advance) for advance in advances if advance.fleets]
        return questions + [(SUCCEEDS, advance) for advance in advances if not advance.unopposed]

    def _settle(self) -> None:
        waiting = self._questions()
        while waiting:
            needs = {}
            for question in waiting:
                waits_for = self._try(question)
                if waits_for:
                    needs[question] = waits_for
            if len(needs) == len(waiting):
                # The circle must wait for nothing outside itself. The smallest closed set of questions is such a one.
                circle = min((spread([question], needs.__getitem__) for question in needs), key=len)
                self._break_circle(list(circle))
            waiting = [question for question in needs if question not in self._answers]

    def _try(self, question: BattleQuestion) -> set[BattleQuestion]:
        """Settle the question if that can be done yet. If not, return the questions that it waits for."""
        self._guessed = set()
        at_best = self._work_out(question, True)
        if at_best and self._guessed and not self._work_out(question, False):
            return self._guessed
        self._answers[question] = at_best
        return set()

    def _break_circle(self, circle: list[BattleQuestion]) -> None:
        """Settle one circle of questions by a rule of last resort."""
        convoys = [advance for ask, advance in circle if ask is SAILS]
        moves = [advance for ask, advance in circle if ask is SUCCEEDS]
        on_supporters = [advance for advance in moves if advance.to.province in self.index.supports]
        if convoys:  # Szykman's rule.
            for advance in convoys:
                self._answers[SAILS, advance] = False
                self.last_resort[advance] = reasons.ConvoyParadox()
        elif on_supporters:  # Only a multiple army can be dislodged with its support otherwise uncut.
            for advance in on_supporters:
                self._answers[SUCCEEDS, advance] = False
                self.last_resort[advance] = reasons.Deadlock(self.index.units[advance.to.province])
        else:  # Units that follow each other round a ring all move.
            for advance in moves:
                self._answers[SUCCEEDS, advance] = True


def _helpers(advance: Advance, defender: Unit | None) -> list[Unit]:
    """List the supporters that count against this defender. No power helps to dislodge its own unit."""
    if defender is None or not advance.supporters:
        return advance.supporters
    return [unit for unit in advance.supporters if unit.power != defender.power]
