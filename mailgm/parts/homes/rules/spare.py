"""A spare home, which a power may name when it has lost most of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mailgm.parts.homes.rules.json_format import centers_in_json
from mailgm.parts.variant_data import parts_used
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.part import Part
from mailgm.rules.part_settings import read_powers
from mailgm.rules.position import Position, Unit
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant

_OTHER_WAYS_TO_BUILD = ("build-anywhere", "build-sites", "deal", "declared-homes")


@record("spare-homes")
class Spares:
    """Holds the spare home of each power that has named one."""

    named: Mapping[str, str]


class SpareHome(Part):
    """Lets each of the `powers`, while it owns fewer of its homes than `fewer_than`, build in one other centre.

    The power names the centre by building there, and can name no other until it has lost that one. The part works by
    changing the position's homes.
    """

    name = "spare-home"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.powers = read_powers(variant, settings, "powers") or tuple(Table(variant.data).table("powers").data)
        if any(name in _OTHER_WAYS_TO_BUILD for name in parts_used(variant)):
            raise settings.error("use", "can't be used together with another part that chooses where powers build")
        self.fewer_than = settings.get("fewer_than", int, 2)
        if self.fewer_than < 1:
            raise settings.error("fewer_than", "must be at least 1")

    def spares(self, position: Position) -> dict[str, str]:
        """Give the spare home of each power that has named one, and owns it still."""
        named = (position.fact(self.name, Spares) or Spares({})).named
        return {power: code for power, code in named.items() if position.centers.get(code) == power}

    def is_short(self, position: Position, power: str) -> bool:
        """Say whether the power owns so few of its homes that it may use a spare."""
        return power in self.powers and len(self._homes_owned(position, power)) < self.fewer_than

    def open(self, position: Position, seed: str) -> Position:
        """List where each power might build."""
        return self._prepare_for(position, position.phase)

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Read the key `spare_homes`."""
        named = {}
        for power, codes in centers_in_json(self.variant, data, "spare_homes").items():
            if len(codes) != 1:
                raise ValueError(f"spare_homes: {power} must have exactly one")
            named[power] = codes[0]
        return self._prepare_for(position.with_fact(self.name, Spares(named)), position.phase)

    def write_json(self, position: Position) -> dict[str, Any]:
        """Write the key `spare_homes`."""
        return {"spare_homes": {power: [code] for power, code in sorted(self.spares(position).items())}}

    def built(self, position: Position, unit: Unit) -> Position:
        """Take a build outside the power's homes as naming its spare."""
        homes = self.variant.powers[unit.power].homes
        if unit.province in homes or not self.is_short(position, unit.power):
            return position
        position = position.with_fact(self.name, Spares(self.spares(position) | {unit.power: unit.province}))
        return replace(position, homes={**position.homes, unit.power: (*homes, unit.province)})

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Forget any spare that has been lost, and list where each power might build next."""
        position = played.position.with_fact(self.name, Spares(self.spares(played.position)))
        return played.then(self._prepare_for(position, self.variant.calendar.after(played.phase)))

    def _prepare_for(self, position: Position, phase: Phase) -> Position:
        coming = replace(position, phase=phase)
        homes = dict(position.homes)
        for power in self.powers:
            own = self.variant.powers[power].homes
            homes[power] = tuple(dict.fromkeys((*own, *self._other_sites(coming, power))))
        return replace(position, homes=homes)

    def _other_sites(self, position: Position, power: str) -> Sequence[str]:
        """List the centres beside its homes in which the power may build, or may yet come to this year."""
        if position.phase.kind is PhaseKind.MOVES or position.dislodged:
            # Builds can be sent ahead with the moves, so nothing that the moves might allow is ruled out.
            threatened = self._within_foreign_reach(position, power)
            safe = [code for code in self._homes_owned(position, power) if code not in threatened]
            return sorted(self.variant.board.centers) if len(safe) < self.fewer_than else ()
        if not self.is_short(position, power):
            return ()
        spare = self.spares(position).get(power)
        if spare:
            return (spare,)
        if self.variant.supply(position, power) > len(position.forces_of(power)):
            return position.centers_of(power)
        return ()  # Under the 1971 rules a removal by default counts from the homes, which must not be every centre.

    def _homes_owned(self, position: Position, power: str) -> list[str]:
        return [code for code in self.variant.powers[power].homes if position.centers.get(code) == power]

    def _within_foreign_reach(self, position: Position, power: str) -> set[str]:
        """Find the provinces that are within two steps of another power's unit, which allows for a landing."""
        units = [*position.units, *(each.unit for each in position.dislodged)]
        distances = self.variant.board.distances(unit.province for unit in units if unit.power != power)
        return {code for code, distance in distances.items() if distance <= 2}
