"""What a conditional order can ask about a game, and how each question is answered."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, singledispatch

from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic import muster
from mailgm.rules.orders import Adjustment, Build, Move, Order, Retreat, UnitOrder
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.records import record
from mailgm.rules.variant import Variant


@singledispatch
def destination(order: Order) -> str | None:
    """Say where the order takes its unit if it works. A part with another kind of move registers it."""
    if isinstance(order, Move | Retreat):
        return order.to.province
    return None


@singledispatch
def units_ordered(order: Order) -> Sequence[Unit]:
    """List the units that an order is given to. A part whose orders are for several units registers them."""
    if isinstance(order, UnitOrder):
        return (order.unit,)
    return ()


@dataclass(frozen=True)
class Journey:
    """One unit's turn. `end` is None while the unit is off the board."""

    unit: Unit
    end: str | None
    result: Result | None = None
    dislodged: bool = False


@record("mention")
class Mention:
    """A unit as a condition names it. What is left out can be anything."""

    province: str
    power: str | None = None
    kind: UnitKind | None = None

    def fits(self, unit: Unit) -> bool:
        """Say whether the unit is of the power and kind named."""
        return self.power in (None, unit.power) and self.kind in (None, unit.kind)


@dataclass(frozen=True)
class Evidence:
    """What one power knows as a phase opens. `recent` runs from the last season of moves."""

    variant: Variant
    power: str
    position: Position
    recent: Sequence[Adjudication] = ()

    @cached_property
    def journeys(self) -> Mapping[str, Journey]:
        """Trace each unit's turn, by the province where it began."""
        journeys: dict[str, Journey] = {}
        for played in self.recent:
            if played.phase.kind is PhaseKind.MOVES:
                journeys = _after_moves(played, self.variant.shares_provinces)
                for part in self.variant.parts:
                    journeys = part.trace(played, journeys)
            elif played.phase.kind is PhaseKind.RETREATS:
                journeys = _after_retreats(journeys, played)
        return journeys

    def journey(self, named: Mention) -> Journey | None:
        """Trace the unit that began the turn there, or failing that the one that stands there."""
        return next(iter(self.journeys_of(named)), None)

    def journeys_of(self, named: Mention) -> list[Journey]:
        """Trace every such unit that began the turn there, or failing that those that stand there."""
        journeys = self.journeys.values()
        began = [each for each in journeys if each.unit.province == named.province and named.fits(each.unit)]
        standing = self.standing(named)
        if began or standing is None:
            return began
        ended = [journey for journey in journeys if journey.end == named.province]
        return ended or [Journey(standing, named.province)]

    def standing(self, named: Mention) -> Unit | None:
        """Find such a unit in the province now."""
        units = self.position.units_in(named.province)
        for unit in muster.with_cargo(units) if self.variant.shares_provinces else units:
            if named.fits(unit):
                return unit
        return None

    def carried_out(self, kind: PhaseKind) -> list[Order]:
        """List the public orders that succeeded in the recent phases of one kind."""
        orders = []
        for played in self.recent:
            if played.phase.kind is kind:
                orders += [result.order for result in played.results if result.ok and not result.private]
        return orders

    def settled(self, province: str) -> bool:
        """Say whether the province is a centre, and the year's captures have been counted."""
        return self.position.phase.kind is PhaseKind.ADJUSTMENTS and province in self.variant.board.centers


def _after_moves(played: Adjudication, shares_provinces: bool) -> dict[str, Journey]:
    beaten = {each.unit.province for each in played.dislodged}
    journeys: dict[str, Journey] = {}
    for number, result in enumerate(played.results):
        order = result.order
        if not isinstance(order, UnitOrder) or isinstance(result.reason, reasons.NoSuchUnit | reasons.NotYourUnit):
            continue
        start = order.unit.province
        to = destination(order)
        if isinstance(result.reason, reasons.WentAboard) and result.reason.province != start:
            to = result.reason.province
        key = f"{start} {number}" if shares_provinces else start
        if isinstance(result.reason, reasons.Replaced) or (key in journeys and not to):
            continue  # Of a unit's several orders, it is the move that tells where it went.
        has_left = to and result.ok
        if start in beaten and not (has_left and shares_provinces):
            journeys[key] = Journey(order.unit, None, result, dislodged=True)
        elif has_left:
            journeys[key] = Journey(order.unit, to, result)
        else:
            journeys[key] = Journey(order.unit, start, result)
    return journeys


def _after_retreats(before: Mapping[str, Journey], played: Adjudication) -> dict[str, Journey]:
    journeys = dict(before)
    for result in played.results:
        to = destination(result.order)
        if not (result.ok and to and isinstance(result.order, UnitOrder)):
            continue
        unit = result.order.unit
        waiting = [key for key, each in journeys.items() if each.end is None and each.unit.province == unit.province]
        if waiting:
            key = min(waiting, key=lambda each: journeys[each].unit.kind is not unit.kind)
            journeys[key] = replace(journeys[key], end=to)
    return journeys


class Condition(ABC):
    """A question that a conditional order asks."""

    @abstractmethod
    def holds(self, evidence: Evidence) -> bool:
        """Answer the question from what the power knows."""

    @property
    def looks_back(self) -> bool:
        """Say whether it asks about the last turn, and not only about the position."""
        return False


@record("not")
class Not(Condition):
    """The opposite of another condition."""

    condition: Condition

    def holds(self, evidence: Evidence) -> bool:
        """Say whether the other condition fails."""
        return not self.condition.holds(evidence)

    @property
    def looks_back(self) -> bool:
        """Say whether the other condition asks about the last turn."""
        return self.condition.looks_back


@record("compound")
class Compound(Condition):
    """Several conditions taken together."""

    conditions: tuple[Condition, ...]

    @property
    def looks_back(self) -> bool:
        """Say whether any of them asks about the last turn."""
        return any(condition.looks_back for condition in self.conditions)


@record("all-of")
class AllOf(Compound):
    """Every one of the conditions holds."""

    def holds(self, evidence: Evidence) -> bool:
        """Say whether none of them fails."""
        return all(condition.holds(evidence) for condition in self.conditions)


@record("any-of")
class AnyOf(Compound):
    """At least one of the conditions holds."""

    def holds(self, evidence: Evidence) -> bool:
        """Say whether one of them holds."""
        return any(condition.holds(evidence) for condition in self.conditions)


@record("is-present")
class Present(Condition):
    """Such a unit stands in the province, wherever it came from."""

    unit: Mention

    def holds(self, evidence: Evidence) -> bool:
        """Look for the unit in the position."""
        return evidence.standing(self.unit) is not None


@record("about-a-unit")
class AboutAUnit(Condition):
    """A question about one unit's last turn. It is false when there was no such unit."""

    unit: Mention

    def holds(self, evidence: Evidence) -> bool:
        """Trace the unit's turn, and ask the question of it. Of a pile, it is enough that it is true of one unit."""
        return any(self.true_of(journey) for journey in evidence.journeys_of(self.unit))

    @abstractmethod
    def true_of(self, journey: Journey) -> bool:
        """Answer the question from the unit's turn."""

    @property
    def looks_back(self) -> bool:
        """Say that it asks about the last turn."""
        return True


@record("ends-in")
class EndsIn(AboutAUnit):
    """The unit ended its turn in this province."""

    province: str

    def true_of(self, journey: Journey) -> bool:
        """Say whether the turn ended in the province."""
        return journey.end == self.province


@record("works")
class Works(AboutAUnit):
    """The unit's order succeeded. With `to`, it was a move to that province."""

    to: str | None = None

    def true_of(self, journey: Journey) -> bool:
        """Say whether the order succeeded, and led where it was asked to."""
        result = journey.result
        if result is None or not result.ok:
            return False
        if isinstance(result.reason, reasons.WentAboard):
            return self.to in (None, result.reason.province)
        return self.to in (None, destination(result.order))


@record("is-dislodged")
class IsDislodged(AboutAUnit):
    """The unit was dislodged, whether or not it then retreated."""

    def true_of(self, journey: Journey) -> bool:
        """Say whether the unit was driven out."""
        return journey.dislodged


@record("owns")
class Owns(Condition):
    """The power owns the centre. A power of None asks whether it is unowned."""

    power: str | None
    province: str

    def holds(self, evidence: Evidence) -> bool:
        """Look up the centre's owner."""
        return evidence.position.centers.get(self.province) == self.power


@record("takes")
class Takes(Condition):
    """The power owns the centre at the year's end. At any other time or place, it has a unit there."""

    power: str
    province: str

    def holds(self, evidence: Evidence) -> bool:
        """Go by the owner once the captures are counted, and before that by the occupant."""
        if evidence.settled(self.province):
            return evidence.position.centers.get(self.province) == self.power
        return evidence.standing(Mention(self.province, self.power)) is not None


@record("loses")
class Loses(Condition):
    """The power doesn't own the centre at the year's end. At any other time or place, another's unit is there."""

    power: str
    province: str

    def holds(self, evidence: Evidence) -> bool:
        """Go by the owner once the captures are counted, and before that by the occupant."""
        if evidence.settled(self.province):
            return evidence.position.centers.get(self.province) != self.power
        occupant = evidence.standing(Mention(self.province))
        return occupant is not None and occupant.power != self.power


@record("counts")
class Counts(Condition):
    """How many "builds" or "removals" are due to a power, or how many "centres" it owns."""

    power: str
    what: str
    least: int = 0
    most: int | None = None

    def holds(self, evidence: Evidence) -> bool:
        """Count as if it were Winter now, and say whether the number is in the range."""
        position = evidence.position
        if self.what == "centres":
            count = len(position.centers_of(self.power))
        else:
            winter = replace(position, phase=replace(position.phase, kind=PhaseKind.ADJUSTMENTS))
            duty = evidence.variant.resolver.duty(winter, self.power)
            count = duty.builds if self.what == "builds" else duty.removals
        return self.least <= count and (self.most is None or count <= self.most)


@record("news")
class News(Condition):
    """A question about the retreats, builds or removals since the last moves. What is left out can be anything."""

    power: str | None = None
    kind: UnitKind | None = None
    province: str | None = None

    @property
    def looks_back(self) -> bool:
        """Say that it asks about the last turn."""
        return True

    def is_about(self, unit: Unit, evidence: Evidence) -> bool:
        """Say whether a unit is such a one. If neither power nor province is named, it is any but the asker's."""
        askers = evidence.variant.side_of(evidence.power, evidence.position)
        if self.power is None and self.province is None and unit.power in askers:
            return False
        return self.province in (None, unit.province) and Mention(unit.province, self.power, self.kind).fits(unit)


@record("has-retreated")
class HasRetreated(News):
    """Such a unit has retreated, and with `to`, to that province. `province` is where it was dislodged."""

    to: str | None = None

    def holds(self, evidence: Evidence) -> bool:
        """Look for the retreat among those that succeeded."""
        for order in evidence.carried_out(PhaseKind.RETREATS):
            to = destination(order)
            if to and self.to in (None, to) and any(self.is_about(unit, evidence) for unit in units_ordered(order)):
                return True
        return False


@record("has-built")
class HasBuilt(News):
    """At least so many such units have been built. With `coast`, they are on that coast."""

    coast: str | None = None
    least: int = 1

    def holds(self, evidence: Evidence) -> bool:
        """Count the new units."""
        built = [unit for unit in _adjusted(evidence, built=True) if self.is_about(unit, evidence)]
        return sum(self.coast in (None, unit.coast) for unit in built) >= self.least


@record("has-disbanded")
class HasDisbanded(News):
    """Such a unit has left the board. `during` says whether only a failure to retreat counts, or only a removal."""

    during: PhaseKind | None = None

    def holds(self, evidence: Evidence) -> bool:
        """Look among the units that were removed, and those that were dislodged and didn't retreat."""
        gone: list[Unit] = []
        if self.during is not PhaseKind.RETREATS:
            gone += _adjusted(evidence, built=False)
        if self.during is not PhaseKind.ADJUSTMENTS:
            gone += _not_retreated(evidence)
        return any(self.is_about(unit, evidence) for unit in gone)


@singledispatch
def is_build(order: Order) -> bool:
    """Say whether an adjustment adds units. A part with another kind of build registers it."""
    return isinstance(order, Build)


def _adjusted(evidence: Evidence, built: bool) -> list[Unit]:
    units: list[Unit] = []
    for order in evidence.carried_out(PhaseKind.ADJUSTMENTS):
        if isinstance(order, Adjustment) and is_build(order) == built:
            units += units_ordered(order)
    return units


def _not_retreated(evidence: Evidence) -> list[Unit]:
    safe = [each.unit for each in evidence.position.dislodged]
    for order in evidence.carried_out(PhaseKind.RETREATS):
        if destination(order):
            safe += units_ordered(order)
    dislodged: list[Unit] = []
    for played in evidence.recent:
        dislodged += [each.unit for each in played.dislodged]
    if evidence.variant.shares_provinces:
        return list((Counter(dislodged) - Counter(safe)).elements())
    safe_places = {(unit.power, unit.province) for unit in safe}
    return [unit for unit in dislodged if (unit.power, unit.province) not in safe_places]
