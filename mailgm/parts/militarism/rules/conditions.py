"""Conditions on how a unit fared, where a space may hold several. Each is true if it is true of any of them."""

from collections.abc import Iterator
from dataclasses import replace

from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.orders import Exchange, Fly, StackBuild, StackMove, StackOrder, StackRetreat
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.conditions import (
    AboutAUnit,
    EndsIn,
    Evidence,
    IsDislodged,
    Journey,
    Mention,
    Works,
    destination,
    is_build,
    units_ordered,
)
from mailgm.rules.position import Unit
from mailgm.rules.records import record

_NO_SUCH_UNIT = outcomes.NoneThere | outcomes.UsedUp


@destination.register
def _move_destination(order: StackMove | Exchange | StackRetreat) -> str:
    return order.to.province


@destination.register
def _flight_destination(order: Fly) -> str | None:
    return order.to


@units_ordered.register
def _units_of_stack(order: StackOrder) -> tuple[Unit, ...]:
    return order.units


@is_build.register
def _stack_is_built(order: StackBuild) -> bool:
    return True


class _AboutAStack(AboutAUnit):
    def holds(self, evidence: Evidence) -> bool:
        """Say whether the condition is true of any unit that it may mean."""
        return any(self.true_of(journey) for journey in _journeys_meant(evidence, self.unit))


@record("stack-ends-in")
class StackEndsIn(_AboutAStack, EndsIn):
    """Tests whether any unit of a stack ends the turn in a province."""


@record("stack-works")
class StackWorks(_AboutAStack, Works):
    """Tests whether the order of any unit of a stack succeeds."""


@record("stack-is-dislodged")
class StackIsDislodged(_AboutAStack, IsDislodged):
    """Tests whether any unit of a stack is dislodged."""


def journeys(evidence: Evidence) -> list[Journey]:
    """Follow each unit through the last moves and their retreats.

    A dislodged unit has one more journey for each space to which its stack retreated.
    """
    found: list[Journey] = []
    for played in evidence.recent:
        if played.phase.kind is PhaseKind.MOVES:
            found = []
            for result in played.results:
                found += _move_journeys(played, result)
        elif played.phase.kind is PhaseKind.RETREATS:
            found += _retreat_journeys(played, found)
    return found


def _journeys_meant(evidence: Evidence, named: Mention) -> list[Journey]:
    """Find the journeys of the units that began the turn in the space, or failing that of those that stand there."""
    fitting = [journey for journey in journeys(evidence) if named.fits(journey.unit)]
    if named.kind is None:
        fitting = [journey for journey in fitting if not forces.is_plane(journey.unit)] or fitting
    began_there = [journey for journey in fitting if journey.unit.province == named.province]
    ended_there = [journey for journey in fitting if journey.end == named.province]
    return began_there or ended_there


def _move_journeys(played: Adjudication, result: Result) -> Iterator[Journey]:
    """Make a journey for each unit of one order in a season of moves."""
    order, reason = result.order, result.reason
    if not isinstance(order, StackOrder) or isinstance(reason, _NO_SUCH_UNIT):
        return
    if isinstance(reason, outcomes.Flew):
        for end in reason.landed or [None]:
            yield Journey(order.units[0], end, result)
        return

    dislodged = any(each.unit.power == order.power and each.unit.province == order.space for each in played.dislodged)
    end_if_stayed = None if dislodged else order.space
    entered = destination(order) if result.ok else None
    left_out = reason.left if isinstance(reason, outcomes.InPart) else ()
    for unit in forces.without(order.units, left_out):
        yield Journey(unit, entered or end_if_stayed, result, dislodged and entered is None)
    if isinstance(reason, outcomes.InPart) and not isinstance(reason.why, _NO_SUCH_UNIT):
        for unit in left_out:
            yield Journey(unit, end_if_stayed, replace(result, reason=reason.why), dislodged)


def _retreat_journeys(played: Adjudication, so_far: list[Journey]) -> list[Journey]:
    retreats = [result.order for result in played.results if result.ok and isinstance(result.order, StackRetreat)]
    found = []
    for journey in so_far:
        for order in retreats:
            if journey.dislodged and order.power == journey.unit.power and order.space == journey.unit.province:
                found += [replace(journey, end=to.province) for to in (order.to, *order.others)]
    return found
