"""Where the corps and task forces stand once a battle is decided, and which of them must retreat."""

from dataclasses import replace

from mailgm.parts.militarism.rules import forces, retreats
from mailgm.parts.militarism.rules.battle import StackBattle
from mailgm.parts.militarism.rules.combatants import Combatant, pairs_forming, pairs_staying_aboard
from mailgm.parts.militarism.rules.field import Group
from mailgm.rules.board import Place
from mailgm.rules.position import Dislodgement, Unit, UnitKind


class Placement:
    """Puts every corps and task force where the battle leaves it."""

    def __init__(self, battle: StackBattle) -> None:
        self.battle = battle
        self.field = battle.field
        self.units: list[Unit] = []
        self.dislodged: list[Combatant] = []
        self.formed: set[Combatant] = set()
        """The halves of the C/Ts that formed on meeting."""
        self.still_aboard: set[Combatant] = set()
        """The halves of the C/Ts that were to disembark, and had to stay whole."""
        for space in sorted({*self.field.stacks, *self.field.attacks}):
            self._fill(space)

    def dislodgements(self) -> list[Dislodgement]:
        """List the dislodged units, each with the places to which it may retreat."""
        stacks = forces.stacks(self.units)
        standoffs = set()
        for space, groups in self.field.attacks.items():
            if space not in stacks and any(self.battle.contests(group) for group in groups):
                standoffs.add(space)
        return [self._dislodgement(each.unit, stacks, standoffs) for each in self.dislodged]

    def _fill(self, space: str) -> None:
        """Work out what stands in one space, and what is dislodged from it."""
        not_moved = self.battle.staying(space)
        dislodged = [each for each in not_moved if self.battle.is_dislodged(each)]
        staying = [each for each in not_moved if each not in dislodged]
        entered = [group for group in self.field.attacks[space] if self.battle.enters(group)]
        placed = self._place(space, staying, entered)

        # A corps that is left among the units of the power that carried it can't share their space (20).
        if len({unit.power for unit in placed.values()}) > 1:
            carrier = next(each.power for each in self.field.stacks[space] if each.unit.kind is UnitKind.FLEET)
            dislodged += [each for each, unit in placed.items() if unit.power != carrier]
        self.units += [unit for each, unit in placed.items() if each not in dislodged]
        self.dislodged += dislodged

    def _place(self, space: str, staying: list[Combatant], entered: list[Group]) -> dict[Combatant, Unit]:
        """Give the unit that each combatant has become. A corps that is aboard a ship has no entry of its own."""
        arrived: list[Combatant] = []
        waiting: list[Combatant] = []
        for group in entered:
            arrived += group.members
            waiting += group.awaited_by
        if not waiting:
            waiting = [each for each in self.field.holding(space) if each in staying]

        placed = {each: each.unit for each in staying}
        for each in arrived:
            placed[each] = each.unit.at(self.field.destinations[each])
        for ship, corps in pairs_staying_aboard(staying):
            self.still_aboard |= {ship, corps}
            placed[ship] = replace(placed[ship], cargo=placed.pop(corps))
        for ship, corps in pairs_forming([*arrived, *waiting]):
            self.formed |= {ship, corps}
            placed[ship] = replace(placed[ship], cargo=placed.pop(corps))
        return placed

    def _dislodgement(self, unit: Unit, stacks: dict[str, list[Unit]], standoffs: set[str]) -> Dislodgement:
        victors = self.battle.victors(unit.province, unit.power)
        places = []
        for place in retreats.places_with_room(self.field.variant.board, unit, stacks):
            is_barred = any(self._bars_retreat(victor, unit, place) for victor in victors)
            if place.province not in standoffs and not is_barred:
                places.append(place)
        attacker = victors[0].units[0] if victors else None
        return Dislodgement(unit, tuple(places), attacker)

    def _bars_retreat(self, victor: Group, unit: Unit, place: Place) -> bool:
        """Say whether the attack came from that place. One by convoy or by another coast (4) bars no retreat."""
        if victor.origin != place.province or self.battle.sails(victor):
            return False
        return not self.field.uses_other_coast(victor, unit, place)
