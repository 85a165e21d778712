"""Retreats, for now or for the retreats to come. A list of refuges is one order, so that a stack can spill over."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, UnitName
from mailgm.parts.militarism.reader import naming
from mailgm.parts.militarism.reader.naming import Force, Named, named_in, reader
from mailgm.parts.militarism.rules.orders import StackDisband, StackRetreat
from mailgm.rules.board import Place
from mailgm.rules.calendar import PhaseKind


def is_retreating(named: Named, context: OrderContext) -> bool:
    in_season = context.phase.kind is PhaseKind.RETREATS or context.section == "RETREATS"
    return in_season or context.beaten in named.where.name.provinces


def retreat(named: Named, refuges: Sequence[object], context: OrderContext) -> Iterator[Candidates]:
    """With no refuge, or once the list says so, the units disband."""
    late = context.phase.kind is PhaseKind.ADJUSTMENTS
    phase = context.phase if late else context.next(PhaseKind.RETREATS)
    candidates = naming.own(named, context, phase)
    remark = naming.correction(named, candidates[0], context)
    places = [p for p in takewhile(lambda refuge: isinstance(refuge, PlaceName), refuges) if isinstance(p, PlaceName)]
    if places:
        orders = [
            StackRetreat(force, to, tuple(dict.fromkeys(_refuge(force, other, context) for other in places[1:])))
            for force in candidates
            for to in naming.destinations(force, places[0], context)
        ]
        yield Candidates(orders, phase, remark=remark)
    if len(places) < len(refuges) or not places:
        yield Candidates([StackDisband(force) for force in candidates], phase, fallback=bool(places), remark=remark)


def _refuge(force: Force, named: PlaceName, context: OrderContext) -> Place:
    board, places = context.variant.board, naming.destinations(force, named, context)
    near = [place for place in places if place.province in board[force[0].province].borders] or places
    near = [place for place in near if place.province == named.name.exact] or near
    if len(near) > 1:
        raise UnreadableError(f"“{named.name.text}” may be {' or '.join(map(board.name, near))}. Please say which.")
    return near[0]


@reader.rule("retreat")
def _retreat(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    return retreat(named_in(tree)[0], tree.children[-1].children, context)


@reader.rule("retreat_to")
def _retreat_to(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    beaten = [each.unit.province for each in context.position.dislodged if context.power in (None, each.unit.power)]
    provinces = (context.beaten,) if context.beaten else tuple(dict.fromkeys(beaten))
    if not provinces:
        raise UnreadableError("This doesn't say which units are to retreat. Please name them.")
    return retreat(Named(UnitName.of(provinces)), tree.children[-1].children, context)
