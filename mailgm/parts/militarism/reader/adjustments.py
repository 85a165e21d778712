"""Builds and removals, for now or for the Winter to come."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node
from mailgm.parts.militarism.reader import matching, retreats
from mailgm.parts.militarism.reader.registry import reader
from mailgm.parts.militarism.reader.written import WrittenForce, forces_in
from mailgm.parts.militarism.rules.forces import ForceType
from mailgm.parts.militarism.rules.orders import StackBuild, StackRemove, WaiveRest
from mailgm.rules.board import Place
from mailgm.rules.calendar import PhaseKind


@reader.rule("build")
def _read_builds(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    for written in forces_in(tree):
        yield read_build(written, context)


@reader.rule("remove")
def _read_removals(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    for written in forces_in(tree):
        yield from read_disband_or_removal(written, context)


@reader.rule("waive")
def _read_waiver(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    yield Candidates([WaiveRest(context.sender())], context.next(PhaseKind.ADJUSTMENTS))


def read_build(written: WrittenForce, context: OrderContext) -> Candidates:
    """Read a force as one to be built."""
    if not written.types:
        raise UnreadableError("Please say what to build there: C, T, P or C/T.")
    builds = []
    for space in written.where.name.provinces:
        for place in _building_places(written, space, context):
            builds.append(StackBuild(matching.make_force(context.sender(space), written.types, place)))
    return Candidates(builds, context.next(PhaseKind.ADJUSTMENTS))


def read_disband_or_removal(written: WrittenForce, context: OrderContext) -> Iterable[Candidates]:
    """Read a force as one to be disbanded if it is retreating, and otherwise as one to be removed."""
    if context.phase == context.position.phase and context.phase.kind is PhaseKind.RETREATS:
        is_retreating = any(space in written.where.name.provinces for space in retreats.dislodged_spaces(context))
    else:
        is_retreating = retreats.is_retreating(written, context)
    if is_retreating:
        return retreats.read_retreat(written, [], context)
    return [_read_removal(written, context)]


def read_list_item(written: WrittenForce, context: OrderContext) -> Candidates:
    """Read a force that stands alone under a heading, or in the season of builds."""
    if context.section == "REMOVALS":
        return _read_removal(written, context)
    if context.section:
        return read_build(written, context)
    power = context.sender(written.where.name.provinces[0])
    if context.variant.resolver.duty(context.position, power).removals:
        return replace(_read_removal(written, context), remark="you have units to remove")
    return replace(read_build(written, context), remark="it is the season of builds")


def _building_places(written: WrittenForce, space: str, context: OrderContext) -> list[Place]:
    """List the places that a build may mean. Ships with no coast written may mean any of the province's."""
    coasts = context.variant.board[space].coasts
    has_ships = ForceType.TASK_FORCE in written.types or ForceType.LOADED in written.types
    if not (has_ships and coasts):
        return [Place(space)]
    if written.where.coast:
        return [Place(space, written.where.coast)]
    return [Place(space, coast) for coast in coasts]


def _read_removal(written: WrittenForce, context: OrderContext) -> Candidates:
    phase = context.next(PhaseKind.ADJUSTMENTS)
    meant = matching.own_forces(written, context, phase)
    remark = matching.correction_remark(written, meant[0], context)
    return Candidates([StackRemove(force) for force in meant], phase, remark=remark)
