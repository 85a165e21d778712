"""Builds and removals, for now or for the Winter to come."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node
from mailgm.parts.militarism.reader import naming, retreats
from mailgm.parts.militarism.reader.naming import Named, named_in, reader
from mailgm.parts.militarism.rules.forces import ForceType
from mailgm.parts.militarism.rules.orders import StackBuild, StackRemove, WaiveRest
from mailgm.rules.board import Place
from mailgm.rules.calendar import PhaseKind


@reader.rule("build")
def _build(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    return (built(named, context) for named in named_in(tree))


def built(named: Named, context: OrderContext) -> Candidates:
    if not named.arms:
        raise UnreadableError("Please say what to build there: C, T, P or C/T.")
    afloat, builds = not {ForceType.TASK_FORCE, ForceType.LOADED}.isdisjoint(named.arms), []
    for code in named.where.name.provinces:
        coasts = context.variant.board[code].coasts if afloat else ()
        for coast in [named.where.coast] if named.where.coast and coasts else coasts or [None]:
            builds.append(StackBuild(naming.made(context.sender(code), named.arms, Place(code, coast))))
    return Candidates(builds, context.next(PhaseKind.ADJUSTMENTS))


@reader.rule("remove")
def _remove(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    return (meant for named in named_in(tree) for meant in gone(named, context))


def gone(named: Named, context: OrderContext) -> Iterable[Candidates]:
    """A disbandment where units are retreating, and otherwise a removal."""
    beaten = (each.unit.province for each in context.position.dislodged if context.power in (None, each.unit.power))
    now = context.phase == context.position.phase and context.phase.kind is PhaseKind.RETREATS
    retreating = (
        any(code in named.where.name.provinces for code in beaten) if now else retreats.is_retreating(named, context)
    )
    return retreats.retreat(named, [], context) if retreating else [_removed(named, context)]


def _removed(named: Named, context: OrderContext) -> Candidates:
    phase = context.next(PhaseKind.ADJUSTMENTS)
    candidates = naming.own(named, context, phase)
    return Candidates(
        [StackRemove(force) for force in candidates], phase, remark=naming.correction(named, candidates[0], context)
    )


def listed(named: Named, context: OrderContext) -> Candidates:
    """A force that stands alone under a heading, or in the season of builds."""
    if context.section:
        return _removed(named, context) if context.section == "REMOVALS" else built(named, context)
    if context.variant.resolver.duty(context.position, context.sender(named.where.name.provinces[0])).removals:
        return replace(_removed(named, context), remark="you have units to remove")
    return replace(built(named, context), remark="it is the season of builds")


@reader.rule("waive")
def _waive(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    yield Candidates([WaiveRest(context.sender())], context.next(PhaseKind.ADJUSTMENTS))
