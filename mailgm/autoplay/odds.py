"""Guesses at what the other powers will do, as the chance that a given force wins or keeps a province."""

from collections import defaultdict
from collections.abc import Sequence

from mailgm.rules.position import Position, Unit
from mailgm.rules.variant import Variant

_SUPPORT_CHANCE = 0.25
"""The chance that a foreign unit supports its own power's attack or defence, where it could."""
_CENTRE_APPEAL = 5.0
"""How much likelier a foreign unit is to make for a centre that its power lacks, than for another province."""
_STAYING_APPEAL = 1.5
_CAUTION = 1.8
"""How much the chance of each attack is overstated. A foe knows which provinces matter, as well as the player does."""
_LIKELIEST_ATTACK = 0.85
_STAYS_TO_CAPTURE = 0.95
_STAYS_IN_CENTRE = 0.85
_STAYS_ELSEWHERE = 0.7


class Odds:
    """Estimates the opposition that one side will meet in each province."""

    def __init__(self, variant: Variant, position: Position, side: frozenset[str]) -> None:
        self.variant = variant
        self.position = position
        self.side = side
        self._garrisons = variant.garrisons(position)
        self._neighbours: dict[str, dict[str, list[tuple[int, float]]]] = defaultdict(dict)
        """By province and then by power: the strength of each foe that borders it, and the chance that it attacks."""
        self._attack_chances: dict[tuple[str, int], float] = {}
        for foe in sorted(position.units, key=lambda unit: unit.province):
            if foe.power not in side and variant.powers[foe.power].played:
                self._note_reach(foe)

    def strength(self, unit: Unit, against: Unit | None = None) -> int:
        """Say what a unit counts for."""
        return max(unit.strength, self.variant.strength(self.position, unit, against or unit))

    def foe_in(self, province: str) -> Unit | None:
        """Find the unit in the province, if it isn't one of the side's."""
        occupant = self.position.occupant.get(province)
        if occupant and occupant.power not in self.side:
            return occupant
        return None

    def attack(self, province: str, force: int = 1) -> float:
        """Give the chance that some foe moves on the province with at least this force."""
        if (province, force) not in self._attack_chances:
            none_does = 1.0
            for foes in self._neighbours.get(province, {}).values():
                none_does *= 1 - _attack_by_one_power(foes, force)
            self._attack_chances[province, force] = 1 - none_does
        return self._attack_chances[province, force]

    def entry(self, unit: Unit, province: str, force: int) -> float:
        """Give the chance that the unit gets into the province, moving with this force."""
        unopposed = 1 - self.attack(province, force)
        garrison = self._garrisons.get(province)
        if garrison and garrison.resists(unit):
            force -= garrison.unit.strength
        if force <= 0:
            return 0.0
        defender = self.foe_in(province)
        if defender is None:
            return unopposed
        supporters = [strength for strength, _ in self._neighbours.get(province, {}).get(defender.power, ())]
        holds_out = _support_reaches(supporters, force - self.strength(defender, unit))
        return unopposed * (1 - self._stays(defender) * holds_out)

    def _note_reach(self, foe: Unit) -> None:
        targets = sorted({place.province for place in foe.moves(self.variant.board)})
        appeals = [self._appeal(foe, target) for target in targets]
        total = sum(appeals) + _STAYING_APPEAL * self._appeal(foe, foe.province)
        strength = self.strength(foe)
        for target, appeal in zip(targets, appeals, strict=True):
            chance = min(_CAUTION * appeal / total, _LIKELIEST_ATTACK)
            self._neighbours[target].setdefault(foe.power, []).append((strength, chance))

    def _appeal(self, foe: Unit, province: str) -> float:
        if province in self.variant.board.centers and self.position.centers.get(province) != foe.power:
            return _CENTRE_APPEAL
        return 1.0

    def _stays(self, foe: Unit) -> float:
        if not self.variant.powers[foe.power].played:
            return 1.0
        if foe.province not in self.variant.board.centers:
            return _STAYS_ELSEWHERE
        if self.position.centers.get(foe.province) == foe.power:
            return _STAYS_IN_CENTRE
        return _STAYS_TO_CAPTURE


def _attack_by_one_power(foes: Sequence[tuple[int, float]], force: int) -> float:
    """Give the chance that one of these units attacks, and has enough support from the others to reach the force."""
    none_does = 1.0
    for index, (strength, chance) in enumerate(foes):
        others = [other for other, _ in (*foes[:index], *foes[index + 1 :])]
        none_does *= 1 - chance * _support_reaches(others, force - strength)
    return 1 - none_does


def _support_reaches(strengths: Sequence[int], needed: int) -> float:
    """Give the chance that those of these units that choose to support add up to the strength that is needed."""
    if needed <= 0:
        return 1.0
    if sum(strengths) < needed:
        return 0.0
    first, *rest = strengths
    with_first = _support_reaches(rest, needed - first)
    without_first = _support_reaches(rest, needed)
    return _SUPPORT_CHANCE * with_first + (1 - _SUPPORT_CHANCE) * without_first
