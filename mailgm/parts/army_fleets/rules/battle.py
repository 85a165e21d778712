"""Deciding a season in which some steps wait for others: boarding, sailing, landing and moving off.

The regular battle asks of a convoyed army whether it sails, before asking whether it wins. A landing, and a move that
follows one, get a question of the same sort: is it made at all? Everything else is the regular fight.
"""

from mailgm.parts.army_fleets.rules import orders as own
from mailgm.parts.army_fleets.rules.index import Voyage, VoyageIndex
from mailgm.rules.classic.battle import SUCCEEDS, Battle, BattleQuestion
from mailgm.rules.classic.order_index import Advance
from mailgm.rules.position import Unit
from mailgm.rules.reasons import Failure

IS_MADE = "do the steps before it let it be made?"


class VoyageBattle(Battle):
    """Settles the moves together with the boardings and landings. `guess` means what it does in `Battle`."""

    index: VoyageIndex

    def arrives(self, advance: Advance, guess: bool = False) -> bool:
        """Say whether the move or landing gets as far as the fight for its destination."""
        if self._waits(advance):
            return self._answer((IS_MADE, advance), guess)
        return super().arrives(advance, guess)

    def leaves(self, advance: Advance, guess: bool = False) -> bool:
        """Say whether the move empties its province, as that of an army on its own ferry does even if it fails."""
        return self.ferry_under(advance, guess) is not None or self.succeeds(advance, guess)

    def ferry_under(self, advance: Advance, guess: bool = False) -> Unit | None:
        """Find the fleet that keeps a convoyed army aboard if it can't land (rule 6)."""
        if not advance.fleets or self.index.forced.get(advance.unit.province) is False:
            return None
        for fleet in self.index.own_ferries(advance):
            if self.sails(advance, guess) and self.convoys(fleet, guess):
                return fleet
        return None

    def head_on(self, advance: Advance, defender: Unit, guess: bool = False) -> Advance | None:
        """Find the oncoming move that this one meets on the border. A move that is cancelled meets nothing."""
        other = super().head_on(advance, defender, guess)
        if other and self.arrives(other, guess):
            return other
        return None

    def hindrance(self, advance: Advance, guess: bool = False) -> Failure | None:
        """Find what stops a boarding, or keeps a later step from being made. `guess` is True to hope for nothing."""
        voyage = self.index.voyage_of.get(advance)
        if voyage is None:
            return None
        if advance is voyage.boarding:
            return self._against_boarding(voyage, guess)
        if advance is voyage.landing:
            return self._against_landing(voyage, advance, guess)
        if voyage.moves_off:
            return self._against_moving_off(voyage, advance, guess)
        return None

    def _against_boarding(self, voyage: Voyage, guess: bool) -> Failure | None:
        """Apply 8A c: any attack stops a boarding, unless the fleet sails away."""
        attackers = tuple(attack.unit for attack in self._foreign_attacks(voyage.fleet, not guess))
        if not attackers or (voyage.move and self.succeeds(voyage.move, guess)):
            return None
        return own.BoardingAttacked(attackers)

    def _against_landing(self, voyage: Voyage, landing: Advance, guess: bool) -> Failure | None:
        if voyage.boarding and not self.succeeds(voyage.boarding, guess):
            return own.NeverBoarded()
        if voyage.move is None:  # 8B d.
            victor = self.dislodger(voyage.fleet, not guess)
            return own.CarrierDislodged(victor.unit) if victor else None
        if voyage.moves_off:  # 8B e.
            pursuer = self._supported_attacker(voyage.fleet, not guess)
            return own.LandingChasedOff(pursuer) if pursuer else None
        if self.succeeds(voyage.move, guess):
            return None
        return own.NeverArrived(landing.unit.province)

    def _against_moving_off(self, voyage: Voyage, move: Advance, guess: bool) -> Failure | None:
        """Apply 8A d, by which a failed landing cancels the move, and its exception in 8B e."""
        assert voyage.landing, "a fleet moves off only after a landing"
        is_bound_for_sea = move.to.province in self.index.variant.board.seas
        if is_bound_for_sea and self._supported_attacker(voyage.fleet, guess):
            return None
        if self.succeeds(voyage.landing, guess):
            return None
        return own.LandingFailed()

    def _foreign_attacks(self, fleet: Unit, guess: bool) -> list[Advance]:
        attacks = self.index.attacks.get(fleet.province, ())
        return [attack for attack in attacks if attack.unit.power != fleet.power and self.arrives(attack, guess)]

    def _supported_attacker(self, fleet: Unit, guess: bool) -> Unit | None:
        for attack in self.index.attacks.get(fleet.province, ()):
            if attack.unit.power == fleet.power or not attack.supporters or not self.arrives(attack, guess):
                continue
            if any(self.gives_support(supporter, guess) for supporter in attack.supporters):
                return attack.unit
        return None

    def _waits(self, advance: Advance) -> bool:
        """Say whether it is a landing, or a move that follows one."""
        voyage = self.index.voyage_of.get(advance)
        if voyage is None:
            return False
        return advance is voyage.landing or (advance is voyage.move and voyage.moves_off)

    def _questions(self) -> list[BattleQuestion]:
        later_steps = [(IS_MADE, advance) for advance in self.index.voyage_of if self._waits(advance)]
        return later_steps + super()._questions()

    def _work_out(self, question: BattleQuestion, guess: bool) -> bool:
        ask, advance = question
        if ask is IS_MADE:
            return self.hindrance(advance, guess) is None
        if self._is_boarding(advance):
            return self.index.forced.get(advance.unit.province) or self.hindrance(advance, guess) is None
        return super()._work_out(question, guess)

    def _is_boarding(self, advance: Advance) -> bool:
        voyage = self.index.voyage_of.get(advance)
        return voyage is not None and advance is voyage.boarding

    def _break_circle(self, circle: list[BattleQuestion]) -> None:
        """Make all the units concerned hold, in a paradox that involves an army/fleet (8A h)."""
        advances = [advance for _, advance in circle]
        voyages = {self.index.voyage_of.get(advance) for advance in advances}
        boardings = [advance for advance in advances if self._is_boarding(advance)]
        if boardings and len(voyages) == 1:
            # The army boards if its fleet gets away, which it does if the army lands. Nothing stands in their way.
            self._answers[SUCCEEDS, boardings[0]] = True
            return
        is_ring = all(ask is SUCCEEDS and not self._is_boarding(advance) for ask, advance in circle)
        if is_ring or voyages == {None}:
            super()._break_circle(circle)
            return
        for question in circle:
            self._answers[question] = False
            self.last_resort[question[1]] = own.AllHold()
