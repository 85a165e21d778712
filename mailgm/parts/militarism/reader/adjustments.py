"""Builds and removals, for now or for the Winter to come."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from mailgm.language.orders.grammar import Node
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.scene import Candidates, Scene
from mailgm.parts.militarism.reader import naming, retreats
from mailgm.parts.militarism.reader.naming import Named, named_in, reader
from mailgm.parts.militarism.rules.forces import ForceType
from mailgm.parts.militarism.rules.orders import StackBuild, StackRemove, WaiveRest
from mailgm.rules.board import Place
from mailgm.rules.calendar import PhaseKind


@reader.rule("build")
def _build(tree: Node, scene: Scene) -> Iterator[Candidates]:
    return (built(named, scene) for named in named_in(tree))


def built(named: Named, scene: Scene) -> Candidates:
    if not named.arms:
        raise UnreadableError("Please say what to build there: C, T, P or C/T.")
    afloat, builds = not {ForceType.TASK_FORCE, ForceType.LOADED}.isdisjoint(named.arms), []
    for code in named.where.name.provinces:
        coasts = scene.variant.board[code].coasts if afloat else ()
        for coast in [named.where.coast] if named.where.coast and coasts else coasts or [None]:
            builds.append(StackBuild(naming.made(scene.sender(code), named.arms, Place(code, coast))))
    return Candidates(builds, scene.next(PhaseKind.ADJUSTMENTS))


@reader.rule("remove")
def _remove(tree: Node, scene: Scene) -> Iterator[Candidates]:
    return (meant for named in named_in(tree) for meant in gone(named, scene))


def gone(named: Named, scene: Scene) -> Iterable[Candidates]:
    """A disbandment where units are retreating, and otherwise a removal."""
    beaten = (each.unit.province for each in scene.position.dislodged if scene.power in (None, each.unit.power))
    now = scene.phase == scene.position.phase and scene.phase.kind is PhaseKind.RETREATS
    retreating = (
        any(code in named.where.name.provinces for code in beaten) if now else retreats.is_retreating(named, scene)
    )
    return retreats.retreat(named, [], scene) if retreating else [_removed(named, scene)]


def _removed(named: Named, scene: Scene) -> Candidates:
    phase = scene.next(PhaseKind.ADJUSTMENTS)
    candidates = naming.own(named, scene, phase)
    return Candidates(
        [StackRemove(force) for force in candidates], phase, remark=naming.correction(named, candidates[0], scene)
    )


def listed(named: Named, scene: Scene) -> Candidates:
    """A force that stands alone under a heading, or in the season of builds."""
    if scene.section:
        return _removed(named, scene) if scene.section == "REMOVALS" else built(named, scene)
    if scene.variant.resolver.duty(scene.position, scene.sender(named.where.name.provinces[0])).removals:
        return replace(_removed(named, scene), remark="you have units to remove")
    return replace(built(named, scene), remark="it is the season of builds")


@reader.rule("waive")
def _waive(tree: Node, scene: Scene) -> Iterator[Candidates]:
    yield Candidates([WaiveRest(scene.sender())], scene.next(PhaseKind.ADJUSTMENTS))
