"""Retreats, for now or for the retreats to come. A list of places is one order, so that a stack can spill over."""

from collections.abc import Iterator, Sequence

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, UnitName
from mailgm.parts.militarism.reader import matching
from mailgm.parts.militarism.reader.registry import reader
from mailgm.parts.militarism.reader.written import WrittenForce, forces_in
from mailgm.parts.militarism.rules.forces import Force
from mailgm.parts.militarism.rules.orders import StackDisband, StackRetreat
from mailgm.rules.board import Place
from mailgm.rules.calendar import PhaseKind


@reader.rule("retreat")
def _read_named_retreat(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    return read_retreat(forces_in(tree)[0], tree.children[-1].children, context)


@reader.rule("retreat_to")
def _read_unnamed_retreat(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    spaces = (context.beaten,) if context.beaten else dislodged_spaces(context)
    if not spaces:
        raise UnreadableError("This doesn't say which units are to retreat. Please name them.")
    return read_retreat(WrittenForce(UnitName.of(spaces)), tree.children[-1].children, context)


def dislodged_spaces(context: OrderContext) -> tuple[str, ...]:
    """List the spaces from which the sender's units are dislodged."""
    own = [each.unit for each in context.position.dislodged if context.power in (None, each.unit.power)]
    return tuple(dict.fromkeys(unit.province for unit in own))


def is_retreating(written: WrittenForce, context: OrderContext) -> bool:
    """Say whether the season, a heading or a condition shows that a move by this force is a retreat."""
    is_in_season = context.phase.kind is PhaseKind.RETREATS or context.section == "RETREATS"
    return is_in_season or context.beaten in written.where.name.provinces


def read_retreat(written: WrittenForce, choices: Sequence[object], context: OrderContext) -> Iterator[Candidates]:
    """Read a force's retreat from a list of places, which may end with a word for "off the board".

    With no place, or once the list says so, the units disband.
    """
    is_too_late = context.phase.kind is PhaseKind.ADJUSTMENTS
    phase = context.phase if is_too_late else context.next(PhaseKind.RETREATS)
    meant = matching.own_forces(written, context, phase)
    remark = matching.correction_remark(written, meant[0], context)
    places = []
    for choice in choices:
        if not isinstance(choice, PlaceName):
            break
        places.append(choice)

    if places:
        orders = []
        for force in meant:
            for to in matching.destinations(force, places[0], context):
                others = dict.fromkeys(_later_choice(force, place, context) for place in places[1:])
                orders.append(StackRetreat(force, to, tuple(others)))
        yield Candidates(orders, phase, remark=remark)
    if len(places) < len(choices) or not places:
        yield Candidates([StackDisband(force) for force in meant], phase, fallback=bool(places), remark=remark)


def _later_choice(force: Force, written: PlaceName, context: OrderContext) -> Place:
    """Decide on the one place that a name later in the list means: a neighbour if possible, and then an exact name."""
    board = context.variant.board
    borders = board[force[0].province].borders
    places = matching.destinations(force, written, context)
    places = [place for place in places if place.province in borders] or places
    places = [place for place in places if place.province == written.name.exact] or places
    if len(places) > 1:
        names = " or ".join(board.name(place) for place in places)
        raise UnreadableError(f"“{written.name.text}” may be {names}. Please say which.")
    return places[0]
