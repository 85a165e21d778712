"""Conditions on how a unit fared, where a space may hold several. Each is true if it is true of any of them."""

from collections.abc import Iterator
from dataclasses import replace

from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.orders import Exchange, Fly, StackMove, StackOrder, StackRetreat
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.conditions import AboutAUnit, EndsIn, Evidence, IsDislodged, Journey, Mention, Works, destination
from mailgm.rules.records import record

_ABSENT = outcomes.NoneThere | outcomes.UsedUp


@destination.register
def _marches_to(order: StackMove | Exchange | StackRetreat) -> str:
    return order.to.province


@destination.register
def _flies_to(order: Fly) -> str | None:
    return order.to


class _AboutAStack(AboutAUnit):
    def holds(self, evidence: Evidence) -> bool:
        return any(map(self.true_of, _meant(evidence, self.unit)))


@record("stack-ends-in")
class StackEndsIn(_AboutAStack, EndsIn):
    pass


@record("stack-works")
class StackWorks(_AboutAStack, Works):
    pass


@record("stack-is-dislodged")
class StackIsDislodged(_AboutAStack, IsDislodged):
    pass


def journeys(evidence: Evidence) -> list[Journey]:
    """One for each unit, and for a dislodged one another for each space to which its stack retreated."""
    found: list[Journey] = []
    for played in evidence.recent:
        if played.phase.kind is PhaseKind.MOVES:
            found = [journey for result in played.results for journey in _set_out(played, result)]
        elif played.phase.kind is PhaseKind.RETREATS:
            found += _retreated(played, found)
    return found


def _meant(evidence: Evidence, named: Mention) -> list[Journey]:
    """Of the units that began the turn there, or failing that of those that stand there."""
    fitting = [journey for journey in journeys(evidence) if named.fits(journey.unit)]
    if named.kind is None:
        fitting = [journey for journey in fitting if not forces.is_plane(journey.unit)] or fitting
    began = [journey for journey in fitting if journey.unit.province == named.province]
    return began or [journey for journey in fitting if journey.end == named.province]


def _set_out(played: Adjudication, result: Result) -> Iterator[Journey]:
    order, reason = result.order, result.reason
    if not isinstance(order, StackOrder) or isinstance(reason, _ABSENT):
        return
    if isinstance(reason, outcomes.Flew):
        yield from (Journey(order.units[0], end, result) for end in reason.landed or [None])
        return
    beaten = any((each.unit.power, each.unit.province) == (order.power, order.space) for each in played.dislodged)
    to = destination(order) if result.ok else None
    home = None if beaten else order.space
    for unit in forces.without(order.units, reason.left if isinstance(reason, outcomes.InPart) else ()):
        yield Journey(unit, to or home, result, beaten and to is None)
    if isinstance(reason, outcomes.InPart) and not isinstance(reason.why, _ABSENT):
        yield from (Journey(unit, home, replace(result, reason=reason.why), beaten) for unit in reason.left)


def _retreated(played: Adjudication, so_far: list[Journey]) -> list[Journey]:
    retreats = [result.order for result in played.results if result.ok and isinstance(result.order, StackRetreat)]
    return [
        replace(journey, end=to.province)
        for journey in so_far
        for order in retreats
        if journey.dislodged and (order.power, order.space) == (journey.unit.power, journey.unit.province)
        for to in (order.to, *order.others)
    ]
