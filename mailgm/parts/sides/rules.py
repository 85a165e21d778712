"""Sides of several powers, and a neutral power that is closed until a toss gives it to one of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from mailgm.parts.army_fleets.rules.orders import GoAshore
from mailgm.parts.shared_provinces.rules.orders import LandInPort
from mailgm.rules.adjudication import Adjudication, Event
from mailgm.rules.calendar import Phase
from mailgm.rules.classic.landings import Disembark
from mailgm.rules.orders import Convoy, Hold, Move, Order, Retreat, Support
from mailgm.rules.part import Part
from mailgm.rules.part_settings import known_power, known_province, power_in_json, read_power
from mailgm.rules.position import Dislodgement, Position
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Power, Variant


@record("closed-to-all")
class Closed(Illegal):
    """The order is to a power that is still neutral, or reaches into its provinces."""

    power: str
    until: int


@record("joined-side")
class JoinedSide(Event):
    """The toss has given the neutral power to a side."""

    power: str
    side: tuple[str, ...]
    year: int


class Sides(Part):
    """Gives each list of powers in `sides` to one person. A played power that is in no list is a side by itself.

    A `neutral` power belongs to no one until the year `joins_in`, when a toss gives it to one of the listed sides.
    Until then its units hold, and no unit may enter the provinces that are `closed`. The toss is made at the opening
    and kept secret, as the first power of the side that wins it.
    """

    name = "sides"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self._settings = settings
        self.listed = _read_sides(variant, settings)
        self.neutral: str | None = None
        self.joins_in = 0
        self.closed: frozenset[str] = frozenset()
        if "neutral" in settings.data:
            self.neutral = read_power(variant, settings, "neutral")
            self.joins_in = settings.get("joins_in", int)
            self.closed = frozenset(
                known_province(variant, settings, "closed", code) for code in settings.texts("closed")
            )

    def cast(self, powers: Mapping[str, Power]) -> Mapping[str, Power]:
        """Refuse data that gives a power to two people, or an unplayed power to anyone."""
        named = [self.neutral] if self.neutral else []
        for side in self.listed:
            named += side
        for code in named:
            if named.count(code) > 1:
                raise self._settings.error("sides", f"{code} is named twice")
            if code not in powers or not powers[code].played:
                raise self._settings.error("sides", f"{code} is not a played power")
        return powers

    def sides(self, position: Position | None, so_far: Sequence[tuple[str, ...]]) -> Sequence[tuple[str, ...]]:
        """Put the listed powers together, with the neutral one once it has joined."""
        grouped = {self.neutral}.union(*self.listed)
        sides = [side for side in so_far if grouped.isdisjoint(side)]
        toss = None
        if position and not self.is_closed(position.phase):
            toss = position.fact(self.name, str)
        for side in self.listed:
            if self.neutral and side[0] == toss:
                sides.append((*side, self.neutral))
            else:
                sides.append(side)
        return sides

    def is_closed(self, phase: Phase) -> bool:
        """Say whether there is a neutral power that has yet to join a side."""
        return self.neutral is not None and phase.year < self.joins_in

    def open(self, position: Position, seed: str) -> Position:
        """Make the toss."""
        if self.neutral is None:
            return position
        side = Random(f"{seed}/sides").choice(self.listed)
        return position.with_fact(self.name, side[0])

    def view(self, position: Position, power: str | None) -> Position:
        """Hide the toss until it takes effect."""
        if not self.is_closed(position.phase):
            return position
        facts = {name: fact for name, fact in position.facts.items() if name != self.name}
        return replace(position, facts=facts)

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Read `toss`, which names any power of the side that gets the neutral one."""
        if self.neutral is None or data.get("toss") is None:
            return position
        power = power_in_json(self.variant, "toss", data["toss"])
        for side in self.listed:
            if power in side:
                return position.with_fact(self.name, side[0])
        raise ValueError(f"toss: {power} is on no side")

    def write_json(self, position: Position) -> dict[str, Any]:
        """Write `sides` as they now are, and `toss` if it is known."""
        written: dict[str, Any] = {"sides": [list(side) for side in self.variant.sides(position)]}
        toss = position.fact(self.name, str)
        if toss:
            written["toss"] = toss
        return written

    def objection(self, position: Position, order: Order) -> Illegal | None:
        """Forbid the neutral power all but a hold, and the others any order into its provinces."""
        if self.neutral is None or not self.is_closed(position.phase) or isinstance(order, Hold):
            return None
        if order.power == self.neutral or _target(order) in self.closed:
            return Closed(self.neutral, self.joins_in)
        return None

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Keep retreats out of the closed provinces, and announce the toss after the last phase before it counts."""
        if self.neutral is None or not self.is_closed(played.phase):
            return played
        retreating = [self._kept_out(each) for each in played.position.dislodged]
        position = replace(played.position, dislodged=tuple(each for each in retreating if each.retreats))
        played = replace(played, position=position, dislodged=tuple(map(self._kept_out, played.dislodged)))
        toss = position.fact(self.name, str)  # A player's trial is played on a view, which lacks it.
        if toss is None or self.is_closed(self.variant.calendar.after(played.phase)):
            return played
        side = next(side for side in self.listed if side[0] == toss)
        return played.then(position, JoinedSide(self.neutral, side, self.joins_in))

    def _kept_out(self, dislodged: Dislodgement) -> Dislodgement:
        retreats = tuple(place for place in dislodged.retreats if place.province not in self.closed)
        return replace(dislodged, retreats=retreats)


def _target(order: Order) -> str | None:
    """Find the province into which an order moves a unit, lands an army or gives support."""
    match order:
        case Move() | Retreat():
            return order.to.province
        case LandInPort() if order.to:
            return order.to.province
        case Convoy() | Disembark() | GoAshore():
            return order.to
        case Support():
            return order.target
    return None


def _read_sides(variant: Variant, settings: Table) -> tuple[tuple[str, ...], ...]:
    rows = settings.get("sides", list)
    if not rows or not all(isinstance(row, list) and row for row in rows):
        raise settings.error("sides", 'must list the powers of each side, as in [["AUSTRIA", "FRANCE"], ["ENGLAND"]]')
    sides = []
    for row in rows:
        sides.append(tuple(known_power(variant, settings, "sides", str(code)) for code in row))
    return tuple(sides)
