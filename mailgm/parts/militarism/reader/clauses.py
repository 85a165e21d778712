"""The commonest statement, a force and the clauses that follow it. The clauses decide which module reads it."""

from collections.abc import Iterable, Iterator
from functools import partial

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Deferred
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, token
from mailgm.parts.militarism.reader import adjustments, declarations, forming, matching, moves, retreats
from mailgm.parts.militarism.reader.moves import Clauses
from mailgm.parts.militarism.reader.registry import reader
from mailgm.parts.militarism.reader.written import WrittenForce, forces_in, is_bare_f
from mailgm.parts.militarism.rules.forces import ForceType
from mailgm.parts.militarism.rules.orders import Friendly, StackHold
from mailgm.rules.board import Terrain
from mailgm.rules.calendar import PhaseKind


@reader.rule("command")
def _read_command(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    guest = _possible_guest(tree, context)
    if guest:
        yield _welcome_or_hold(tree, guest, context)
        return

    clauses = _clauses_of(tree)
    written_forces = forces_in(tree)
    fallback = clauses.pop("fallback", None)

    # A "form C/T" after a comma is the end of this order if it can be. If not, it is an order of its own.
    form = clauses.get("form")
    trailing_form = form if form and token(form, "THEN_FORM") else None
    if trailing_form and not all(_can_form(written, clauses, context) for written in written_forces):
        del clauses["form"]

    for written in written_forces:
        if clauses or not fallback:
            yield from _read_force(written, clauses, context)
        if fallback:
            yield from retreats.read_retreat(written, fallback.children[0].children, context)
    if "landings" in clauses:
        for friendly in clauses["landings"].subtrees("friendly"):
            yield from declarations.read_friendly(friendly, context)
    if trailing_form and "form" in clauses:
        yield partial(forming.order_other_half, context)
    elif trailing_form:
        yield from forming.read_form(trailing_form, context)


def _clauses_of(tree: Node) -> Clauses:
    nodes = [child for child in children(tree, Node) if child.data != "force"]
    clauses = {str(node.data): node for node in nodes}
    if len(clauses) < len(nodes):
        raise UnreadableError(moves.ONE_THING_ONLY)
    return clauses


def _possible_guest(tree: Node, context: OrderContext) -> str | None:
    """Name the power that the statement may be friendly to.

    The grammar doesn't see brackets, so "(F) Eng" looks the same as a fleet in the English Channel.
    """
    force, *more = tree.children
    if more or not isinstance(force, Node) or not is_bare_f(force):
        return None
    name = children(force, UnitName)[0].name
    if not name.exact or len(name.text) > 3:
        return None
    for power in context.variant.powers.values():
        if power.code.startswith(name.exact):
            return power.code
    return None


def _welcome_or_hold(tree: Node, guest: str, context: OrderContext) -> Candidates:
    holds = []
    if context.phase.kind is PhaseKind.MOVES:
        holds = [StackHold(force) for force in matching.own_forces(forces_in(tree)[0], context, context.phase)]
    host = holds[0].power if holds else context.sender()
    return Candidates([Friendly(host, guest), *holds])


def _can_form(written: WrittenForce, clauses: Clauses, context: OrderContext) -> bool:
    """Say whether this force could form C/Ts in the course of what its clauses order."""
    types = set(written.types)
    if not clauses.keys() <= {"form", "path", "hold"} or not types <= {ForceType.CORPS, ForceType.TASK_FORCE}:
        return False
    end = written.where.name
    if "path" in clauses:
        end = children(clauses["path"], PlaceName)[-1].name
    ends_on_a_coast = any(context.variant.board[code].terrain is Terrain.COAST for code in end.provinces)
    has_both_halves = len(types) == 2
    return ends_on_a_coast or has_both_halves


def _read_force(written: WrittenForce, clauses: Clauses, context: OrderContext) -> Iterable[Candidates]:
    names = set(clauses)
    if not names:
        return _read_bare_force(written, context)
    if names == {"built"}:
        return [adjustments.read_build(written, context)]
    if names == {"gone"}:
        return adjustments.read_disband_or_removal(written, context)
    if names == {"path"} and retreats.is_retreating(written, context):
        places = children(clauses["path"], PlaceName)
        if len(places) > 1:
            raise UnreadableError("A retreat goes one space. Please name just the one.")
        return retreats.read_retreat(written, places, context)
    return moves.read_moves(written, clauses, context)


def _read_bare_force(written: WrittenForce, context: OrderContext) -> Iterable[Candidates]:
    """Read a force with no clause. `2T Aeg` is a hold (10), but one that is spelt out in words may be only chat."""
    is_winter = context.phase.kind is PhaseKind.ADJUSTMENTS
    if context.section in ("BUILDS", "REMOVALS") or (is_winter and not written.in_words):
        return [adjustments.read_list_item(written, context)]
    if written.in_words or context.phase.kind is not PhaseKind.MOVES or context.section:
        raise UnreadableError("This doesn't say what the units do. Please add it.")
    return moves.read_moves(written, {"hold": Node("hold", [])}, context)
