"""Homes that a power names for good, in the Winter when it first owns enough centres."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import combinations, islice
from typing import Any

from mailgm.parts.homes.rules.json_format import centers_in_json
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

_MOST_CHOICES_PROPOSED = 500


@record("name-homes")
class NameHomes(Order):
    """Names the centres that are to be a power's homes for good."""

    by: str
    centers: tuple[str, ...]

    @property
    def power(self) -> str:
        """Give the power whose order it is."""
        return self.by

    @property
    def slot(self) -> str:
        """Name the place in the power's file of orders that this order takes."""
        return "homes"


@record("homes-already-named")
class AlreadyNamed(Illegal):
    """The power's homes are fixed already."""


@record("too-soon-for-homes")
class TooSoon(Illegal):
    """The power owns too few centres to name its homes."""

    owned: int
    needed: int


@record("not-a-centre-for-a-home")
class NotACentre(Illegal):
    """A home must be a supply centre."""

    province: str


@record("wrong-number-of-homes")
class WrongNumber(Illegal):
    """The order would leave the power with too many homes, or too few."""

    wanted: int
    kept: tuple[str, ...]
    """The homes that the power has already."""


@record("homesteads")
class HomesState:
    """Keeps the homes that are fixed, and what is needed to choose the rest by default."""

    fixed: Mapping[str, tuple[str, ...]]
    """Each power's homes for good, so far."""
    tenure: Mapping[str, tuple[str, ...]]
    """Each power's centres, the longest owned first."""
    counted_for: Phase
    """The phase at whose start the centres were last counted."""


class InterimSites(StrEnum):
    """Says where a power builds until it has named its homes."""

    ANY_CENTRE = "any-centre"
    FIRST_HOMES = "first-homes"


class DeclaredHomes(Part):
    """Has a power name `homes` homes once it owns `at` centres. `until_then` says where it builds before that.

    While a power's homes are open, `Position.homes` lists every centre that might turn out to be one. So its builds
    can be ordered ahead, and the Winter in which it must choose is never idle. `begin` narrows the list.
    """

    name = "declared-homes"
    order_types = (NameHomes,)

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.home_count = settings.get("homes", int, 3)
        self.centres_needed = settings.get("at", int, 5)
        self.builds_anywhere = settings.choice("until_then", InterimSites) is InterimSites.ANY_CENTRE
        if not 1 <= self.home_count <= self.centres_needed:
            raise settings.error("homes", f"must be from 1 to {self.centres_needed}, the number of centres then owned")

    def fixed_homes(self, position: Position, power: str) -> tuple[str, ...]:
        """List the homes that the power has for good, so far."""
        return self._state(position).fixed.get(power, ())

    def is_settled(self, position: Position, power: str) -> bool:
        """Say whether the power has all its homes."""
        return len(self.fixed_homes(position, power)) >= self.home_count

    def must_name_now(self, position: Position, power: str) -> bool:
        """Say whether this is the Winter in which the power names its homes."""
        if position.phase.kind is not PhaseKind.ADJUSTMENTS or self.is_settled(position, power):
            return False
        return len(position.centers_of(power)) >= self.centres_needed

    def named_homes(self, position: Position, power: str, orders: Sequence[Order]) -> tuple[str, ...]:
        """List all the homes that the power will have, if one of these orders legally names them."""
        for order in orders:
            if isinstance(order, NameHomes) and order.by == power and self.check(position, order) is None:
                homes = {*self.fixed_homes(position, power), *order.centers}
                return tuple(sorted(homes))
        return ()

    def default_homes(self, position: Position, power: str) -> tuple[str, ...]:
        """Choose homes for a power that names none: those it has, and then the centres that it has owned longest."""
        candidates = (*self.fixed_homes(position, power), *self._longest_owned_first(position, power))
        without_repeats = list(dict.fromkeys(candidates))
        return tuple(sorted(without_repeats[: self.home_count]))

    def open(self, position: Position, seed: str) -> Position:
        """Fix the opening homes, unless powers build anywhere until they choose."""
        fixed = {} if self.builds_anywhere else position.homes
        state = HomesState(fixed, {}, position.phase)
        return self._prepare_for(position.with_fact(self.name, state), position.phase)

    def read_json(self, position: Position, data: Mapping[str, Any]) -> Position:
        """Read the keys `homes` and `tenure`. In the first phase, a position's centres are taken as the deal."""
        opening = self._state(position)
        fixed = dict(opening.fixed)
        if position.phase == self.variant.calendar.first and not self.builds_anywhere:
            fixed = {power: position.centers_of(power) for power in fixed}
        fixed.update(centers_in_json(self.variant, data, "homes"))
        tenure = dict(opening.tenure)
        tenure.update(centers_in_json(self.variant, data, "tenure"))
        state = HomesState(fixed, tenure, position.phase)
        return self._prepare_for(position.with_fact(self.name, state), position.phase)

    def write_json(self, position: Position) -> dict[str, Any]:
        """Write the keys `homes` and `tenure`."""
        homes = {}
        tenure = {}
        for power in sorted(self.variant.played_powers):
            fixed = self.fixed_homes(position, power)
            if fixed:
                homes[power] = sorted(fixed)
            owned = self._longest_owned_first(position, power)
            if owned:
                tenure[power] = list(owned)
        return {"homes": homes, "tenure": tenure}

    def check(self, position: Position, order: Order) -> Illegal | None:
        """Say why the power can't name these homes."""
        assert isinstance(order, NameHomes)
        if position.phase.kind is not PhaseKind.ADJUSTMENTS:
            return reasons.WrongPhase()
        if self.is_settled(position, order.by):
            return AlreadyNamed()
        for code in order.centers:
            if code not in self.variant.board.centers:
                return NotACentre(code)
        fixed = self.fixed_homes(position, order.by)
        if len({*fixed, *order.centers}) != self.home_count:
            return WrongNumber(self.home_count, fixed)
        if self._state(position).counted_for != position.phase:
            # The order is for a Winter still to come, by which the power may own anything.
            return None
        if not self.must_name_now(position, order.by):
            return TooSoon(len(position.centers_of(order.by)), self.centres_needed)
        for code in order.centers:
            if code not in fixed and position.centers.get(code) != order.by:
                return reasons.NotOwned(code)
        return None

    def possible_orders(self, position: Position, power: str) -> Iterable[Order]:
        """Propose each choice of homes, in the Winter when the power must make one."""
        if not self.must_name_now(position, power):
            return
        fixed = self.fixed_homes(position, power)
        others = [code for code in position.centers_of(power) if code not in fixed]
        choices = combinations(others, self.home_count - len(fixed))
        for chosen in islice(choices, _MOST_CHOICES_PROPOSED):
            yield NameHomes(power, tuple(sorted((*fixed, *chosen))))

    def foresee(self, position: Position, power: str, orders: Sequence[Order]) -> Position:
        """Narrow the power's homes to those that its orders name."""
        named = self.named_homes(position, power, orders)
        if not named:
            return position
        return replace(position, homes={**position.homes, power: named})

    def begin(self, played: Adjudication, orders: Sequence[Order]) -> tuple[Adjudication, Sequence[Order]]:
        """Fix the homes of each power that must name them, and tell the resolver where every power builds."""
        position = played.position
        state = self._state(position)
        namings = [order for order in orders if isinstance(order, NameHomes)]
        results = [Result(order, self.check(position, order) or reasons.Done()) for order in namings]
        fixed = dict(state.fixed)
        homes = dict(position.homes)
        for power in self.variant.played_powers:
            if self.must_name_now(position, power):
                chosen = self.named_homes(position, power, namings)
                if not chosen:
                    chosen = self.default_homes(position, power)
                    results.append(Result(NameHomes(power, chosen), reasons.ByDefault(), given=False))
                fixed[power] = chosen
            homes[power] = fixed.get(power, ())
            if self.builds_anywhere and len(homes[power]) < self.home_count:
                homes[power] = position.centers_of(power)
        position = replace(position, homes=homes)
        position = position.with_fact(self.name, replace(state, fixed=fixed))
        played = replace(played, position=position, results=(*played.results, *results))
        return played, [order for order in orders if not isinstance(order, NameHomes)]

    def conclude(self, before: Position, orders: Sequence[Order], played: Adjudication) -> Adjudication:
        """Count the centres for the next phase."""
        next_phase = self.variant.calendar.after(played.phase)
        return played.then(self._prepare_for(played.position, next_phase))

    def _state(self, position: Position) -> HomesState:
        return position.fact(self.name, HomesState) or HomesState({}, {}, position.phase)

    def _longest_owned_first(self, position: Position, power: str) -> tuple[str, ...]:
        """List the power's centres in the order in which it took them.

        Centres taken in the same season go by the alphabet. One that was lost and retaken counts as new.
        """
        board = self.variant.board
        owned = sorted(position.centers_of(power), key=lambda code: board.name(code).casefold())
        owned_before = self._state(position).tenure.get(power, ())
        still_owned = [code for code in owned_before if code in owned]
        return tuple(dict.fromkeys(still_owned + owned))

    def _prepare_for(self, position: Position, phase: Phase) -> Position:
        """Bring each power's tenure up to date, and list the centres where it might build in that phase."""
        coming = replace(position, phase=phase)
        tenure = {}
        homes = dict(position.homes)
        for power in self.variant.played_powers:
            owned = self._longest_owned_first(position, power)
            if owned:
                tenure[power] = owned
            homes[power] = self._possible_homes(coming, power)
        state = HomesState(self._state(position).fixed, tenure, phase)
        return replace(position, homes=homes).with_fact(self.name, state)

    def _possible_homes(self, position: Position, power: str) -> tuple[str, ...]:
        if self.is_settled(position, power) or not position.survives(power):
            return self.fixed_homes(position, power)
        may_yet_name = position.phase.kind is not PhaseKind.ADJUSTMENTS or self.must_name_now(position, power)
        if self.builds_anywhere or may_yet_name:
            return tuple(sorted(self.variant.board.centers))
        return self.fixed_homes(position, power)
