"""Retreats, for now or for the retreats to come. A list of refuges is one order, so that a stack can spill over."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from mailgm.language.orders.grammar import Node, PlaceName, UnitName
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.scene import Candidates, Scene
from mailgm.parts.militarism.reader import naming
from mailgm.parts.militarism.reader.naming import Force, Named, named_in, reader
from mailgm.parts.militarism.rules.orders import StackDisband, StackRetreat
from mailgm.rules.board import Place
from mailgm.rules.calendar import PhaseKind


def is_retreating(named: Named, scene: Scene) -> bool:
    in_season = scene.phase.kind is PhaseKind.RETREATS or scene.section == "RETREATS"
    return in_season or scene.beaten in named.where.name.provinces


def retreat(named: Named, refuges: Sequence[object], scene: Scene) -> Iterator[Candidates]:
    """With no refuge, or once the list says so, the units disband."""
    late = scene.phase.kind is PhaseKind.ADJUSTMENTS
    phase = scene.phase if late else scene.next(PhaseKind.RETREATS)
    candidates = naming.own(named, scene, phase)
    remark = naming.correction(named, candidates[0], scene)
    places = [p for p in takewhile(lambda refuge: isinstance(refuge, PlaceName), refuges) if isinstance(p, PlaceName)]
    if places:
        orders = [
            StackRetreat(force, to, tuple(dict.fromkeys(_refuge(force, other, scene) for other in places[1:])))
            for force in candidates
            for to in naming.destinations(force, places[0], scene)
        ]
        yield Candidates(orders, phase, remark=remark)
    if len(places) < len(refuges) or not places:
        yield Candidates([StackDisband(force) for force in candidates], phase, fallback=bool(places), remark=remark)


def _refuge(force: Force, named: PlaceName, scene: Scene) -> Place:
    board, places = scene.variant.board, naming.destinations(force, named, scene)
    near = [place for place in places if place.province in board[force[0].province].borders] or places
    near = [place for place in near if place.province == named.name.exact] or near
    if len(near) > 1:
        raise UnreadableError(f"“{named.name.text}” may be {' or '.join(map(board.name, near))}. Please say which.")
    return near[0]


@reader.rule("retreat")
def _retreat(tree: Node, scene: Scene) -> Iterator[Candidates]:
    return retreat(named_in(tree)[0], tree.children[-1].children, scene)


@reader.rule("retreat_to")
def _retreat_to(tree: Node, scene: Scene) -> Iterator[Candidates]:
    beaten = [each.unit.province for each in scene.position.dislodged if scene.power in (None, each.unit.power)]
    provinces = (scene.beaten,) if scene.beaten else tuple(dict.fromkeys(beaten))
    if not provinces:
        raise UnreadableError("This doesn't say which units are to retreat. Please name them.")
    return retreat(Named(UnitName.of(provinces)), tree.children[-1].children, scene)
