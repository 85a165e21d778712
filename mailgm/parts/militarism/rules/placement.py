"""Where the corps and task forces stand once a battle is decided, and which of them must retreat."""

from dataclasses import replace

from mailgm.parts.militarism.rules import forces, retreats
from mailgm.parts.militarism.rules.assignment import Piece, couples, rejoined
from mailgm.parts.militarism.rules.battle import Battle
from mailgm.rules.board import Place
from mailgm.rules.position import Dislodgement, Unit, UnitKind


class Aftermath:
    def __init__(self, battle: Battle) -> None:
        self.battle, self.field = battle, battle.field
        self.units: list[Unit] = []
        self.beaten: list[Piece] = []
        self.formed: set[Piece] = set()
        self.still_aboard: set[Piece] = set()
        for space in sorted({*self.field.stacks, *self.field.attacks}):
            self._fill(space)

    def dislodgements(self) -> list[Dislodgement]:
        stacks = forces.stacks(self.units)
        contested = {to for to, groups in self.field.attacks.items() if any(map(self.battle.contests, groups))}
        return [self._dislodgement(piece.unit, stacks, contested - stacks.keys()) for piece in self.beaten]

    def _fill(self, space: str) -> None:
        battle, staying = self.battle, self.battle.staying(space)
        entered = [group for group in self.field.attacks[space] if battle.enters(group)]
        beaten = [piece for piece in staying if battle.ousted(piece)]
        staying = [piece for piece in staying if piece not in beaten]
        arrived = [piece for group in entered for piece in group.pieces]
        here = {piece: piece.unit for piece in staying} | {p: p.unit.at(self.field.landfalls[p]) for p in arrived}
        kept = rejoined(staying)
        self.still_aboard |= {half for pair in kept for half in pair}
        hosts = [piece for group in entered for piece in group.hosts]
        waiting = hosts or [piece for piece in self.field.holding(space) if piece in staying]
        made = couples([*arrived, *waiting])
        self.formed |= {half for pair in made for half in pair}
        for ship, corps in (*kept, *made):
            here[ship] = replace(here[ship], cargo=here.pop(corps))
        if len({unit.power for unit in here.values()}) > 1:  # 20: a corps can't be left among its carrier's units.
            carrier = next(p.unit.power for p in self.field.stacks[space] if p.unit.kind is UnitKind.FLEET)
            beaten += [piece for piece, unit in here.items() if unit.power != carrier]
        self.units += [unit for piece, unit in here.items() if piece not in beaten]
        self.beaten += beaten

    def _dislodgement(self, unit: Unit, stacks: dict[str, list[Unit]], stood_off: set[str]) -> Dislodgement:
        victors = self.battle.victors(unit.province, unit.power)

        def is_open(place: Place) -> bool:
            attackers = (group for group in victors if group.origin == place.province and not self.battle.sails(group))
            return place.province not in stood_off and all(
                self.field.by_other_coasts(g, unit, place) for g in attackers
            )

        places = filter(is_open, retreats.with_room(self.field.variant.board, unit, stacks))
        return Dislodgement(unit, tuple(places), victors[0].units[0] if victors else None)
