"""Homes that a power names for good, in the Winter when it first owns enough centres."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Any

from mailgm.parts.homes.rules.deal import centers_in_json
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.part import Part
from mailgm.rules.position import Position
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("name-homes")
class NameHomes(Order):
    by: str
    centers: tuple[str, ...]

    @property
    def power(self) -> str:
        return self.by

    @property
    def slot(self) -> str:
        return "homes"


@record("homes-already-named")
class AlreadyNamed(Illegal):
    pass


@record("too-soon-for-homes")
class TooSoon(Illegal):
    owned: int
    needed: int


@record("not-a-centre-for-a-home")
class NotACentre(Illegal):
    province: str


@record("wrong-number-of-homes")
class WrongNumber(Illegal):
    wanted: int
    kept: tuple[str, ...]
    """The homes that the power has already."""


@record("homesteads")
class Homesteads:
    fixed: Mapping[str, tuple[str, ...]]
    """Each power's homes for good, so far."""
    tenure: Mapping[str, tuple[str, ...]]
    """Each power's centres, the longest owned first."""
    counted_for: Phase
    """The phase at whose start the centres were last counted."""


class Meanwhile(StrEnum):
    ANY_CENTRE = "any-centre"
    FIRST_HOMES = "first-homes"


class DeclaredHomes(Part):
    """A power has `homes` homes once it owns `at` centres. `until_then` says where it builds before that.

    While a power's homes are open, `Position.homes` lists every centre that might turn out to be one. So its builds
    can be ordered ahead, and the Winter in which it must choose is never idle. `begin` narrows the list.
    """

    name = "declared-homes"
    order_types = (NameHomes,)

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.homes, self.at = settings.get("homes", int, 3), settings.get("at", int, 5)
        self.builds_anywhere = settings.choice("until_then", Meanwhile) is Meanwhile.ANY_CENTRE
        if not 1 <= self.homes <= self.at:
            raise settings.error("homes", f"must be from 1 to {self.at}, the number of centres then owned")

    def fixed(self, position: Position, power: str) -> tuple[str, ...]:
        return self._kept(position).fixed.get(power, ())

    def is_settled(self, position: Position, power: str) -> bool:
        return len(self.fixed(position, power)) >= self.homes

    def is_due(self, position: Position, power: str) -> bool:
        in_winter = position.phase.kind is PhaseKind.ADJUSTMENTS
        return in_winter and not self.is_settled(position, power) and len(position.centers_of(power)) >= self.at

    def named(self, position: Position, power: str, orders: Sequence[Order]) -> tuple[str, ...]:
        """All the power's homes, if these orders name them."""
        own = (order for order in orders if isinstance(order, NameHomes) and order.by == power)
        order = next((order for order in own if not self.check(position, order)), None)
        return tuple(sorted({*self.fixed(position, power), *order.centers})) if order else ()

    def by_default(self, position: Position, power: str) -> tuple[str, ...]:
        longest_first = dict.fromkeys((*self.fixed(position, power), *self._tenure(position, power)))
        return tuple(sorted(list(longest_first)[: self.homes]))

    def open(self, position: Position, seed: str) -> Position:
        fixed = {} if self.builds_anywhere else position.homes
        return self._counted(position.with_fact(self.name, Homesteads(fixed, {}, position.phase)), position.phase)

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        kept = self._kept(position)
        dealt = position.phase == self.variant.calendar.first and not self.builds_anywhere
        fixed = {power: position.centers_of(power) for power in kept.fixed} if dealt else kept.fixed
        given = Homesteads(
            {**fixed, **centers_in_json(self.variant, data, "homes")},
            {**kept.tenure, **centers_in_json(self.variant, data, "tenure")},
            position.phase,
        )
        return self._counted(position.with_fact(self.name, given), position.phase)

    def write_json(self, position: Position) -> dict[str, Any]:
        powers = sorted(self.variant.played_powers)
        return {
            "homes": {power: sorted(homes) for power in powers if (homes := self.fixed(position, power))},
            "tenure": {power: list(held) for power in powers if (held := self._tenure(position, power))},
        }

    def check(self, position: Position, order: Order) -> Illegal | None:
        assert isinstance(order, NameHomes)
        fixed = self.fixed(position, order.by)
        if position.phase.kind is not PhaseKind.ADJUSTMENTS:
            return reasons.WrongPhase()
        if self.is_settled(position, order.by):
            return AlreadyNamed()
        if stray := [code for code in order.centers if code not in self.variant.board.centers]:
            return NotACentre(stray[0])
        if len({*fixed, *order.centers}) != self.homes:
            return WrongNumber(self.homes, fixed)
        if self._kept(position).counted_for != position.phase:
            # A Winter still to come, by which the power may own anything.
            return None
        if not self.is_due(position, order.by):
            return TooSoon(len(position.centers_of(order.by)), self.at)
        unowned = (code for code in order.centers if code not in fixed and position.centers.get(code) != order.by)
        return next(map(reasons.NotOwned, unowned), None)

    def foresee(self, position: Position, power: str, orders: Sequence[Order]) -> Position:
        named = self.named(position, power, orders)
        return replace(position, homes={**position.homes, power: named}) if named else position

    def begin(self, played: Adjudication, orders: Sequence[Order]) -> tuple[Adjudication, Sequence[Order]]:
        position, kept = played.position, self._kept(played.position)
        own = [order for order in orders if isinstance(order, NameHomes)]
        results = [Result(order, self.check(position, order) or reasons.Done()) for order in own]
        fixed, homes = dict(kept.fixed), dict(position.homes)
        for power in self.variant.played_powers:
            if self.is_due(position, power):
                named = self.named(position, power, own)
                fixed[power] = named or self.by_default(position, power)
                results += [] if named else [Result(NameHomes(power, fixed[power]), reasons.ByDefault(), given=False)]
            roams = self.builds_anywhere and len(fixed.get(power, ())) < self.homes
            homes[power] = position.centers_of(power) if roams else fixed.get(power, ())
        position = replace(position, homes=homes).with_fact(self.name, replace(kept, fixed=fixed))
        played = replace(played, position=position, results=(*played.results, *results))
        return played, [order for order in orders if not isinstance(order, NameHomes)]

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        return played.then(self._counted(played.position, self.variant.calendar.after(played.phase)))

    def _kept(self, position: Position) -> Homesteads:
        return position.fact(self.name, Homesteads) or Homesteads({}, {}, position.phase)

    def _tenure(self, position: Position, power: str) -> tuple[str, ...]:
        """Centres taken in the same season go by the alphabet. One that was lost and retaken counts as new."""
        owned = sorted(position.centers_of(power), key=lambda code: self.variant.board.name(code).casefold())
        still = (code for code in self._kept(position).tenure.get(power, ()) if code in owned)
        return tuple(dict.fromkeys((*still, *owned)))

    def _counted(self, position: Position, phase: Phase) -> Position:
        """The position made ready for that phase."""
        powers, coming = self.variant.played_powers, replace(position, phase=phase)
        tenure = {power: held for power in powers if (held := self._tenure(position, power))}
        homes = {**position.homes, **{power: self._might_be_homes(coming, power) for power in powers}}
        kept = Homesteads(self._kept(position).fixed, tenure, phase)
        return replace(position, homes=homes).with_fact(self.name, kept)

    def _might_be_homes(self, position: Position, power: str) -> tuple[str, ...]:
        undecided = position.phase.kind is not PhaseKind.ADJUSTMENTS or self.is_due(position, power)
        if (self.builds_anywhere or undecided) and position.survives(power) and not self.is_settled(position, power):
            return tuple(sorted(self.variant.board.centers))
        return self.fixed(position, power)
