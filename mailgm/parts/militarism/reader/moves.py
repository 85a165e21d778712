"""A force's orders in a season of moves: holds, moves, supports, convoys and flights."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, children
from mailgm.parts.militarism.reader import forming, matching
from mailgm.parts.militarism.reader.written import WrittenForce, forces_in
from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.forces import Force, ForceType
from mailgm.parts.militarism.rules.orders import (
    Aided,
    Exchange,
    Fly,
    StackConvoy,
    StackDisembark,
    StackForm,
    StackHold,
    StackMove,
    StackSupport,
)
from mailgm.rules.board import Place
from mailgm.rules.orders import Order

Clauses = dict[str, Node]
"""The clauses that follow a force, in the order written, by the names of their rules in the grammar."""

ONE_THING_ONLY = "A unit does one thing in a season. Please give each part of the stack its own order."

_FOR_PLANES = frozenset({"hold", "path", "support", "cut", "landings"})
_ONLY_FOR_PLANES = frozenset({"cut", "landings"})
_MOST_LANDINGS = 30


def read_moves(written: WrittenForce, clauses: Clauses, context: OrderContext) -> Iterator[Candidates]:
    """Read a force and its clauses. A force of planes and other units makes two orders."""
    planes = tuple(kind for kind in written.types if kind is ForceType.PLANE)
    others = tuple(kind for kind in written.types if kind is not ForceType.PLANE)
    needs_planes = not _ONLY_FOR_PLANES.isdisjoint(clauses)
    if needs_planes and not written.types:
        raise UnreadableError("Please say how many planes are meant, as in 2P.")
    if needs_planes and not planes:
        raise UnreadableError("Only planes land, or fly to cut support. Please check the order.")

    if others or not planes:
        ground_clauses = {name: clause for name, clause in clauses.items() if name not in _ONLY_FOR_PLANES}
        yield _candidates(replace(written, types=others), ground_clauses, context)
    if planes:
        yield _candidates(replace(written, types=planes), clauses, context)


def read_flights(force: Force, clauses: Clauses, context: OrderContext) -> list[Fly]:
    """List the flights that the clauses may mean. `P Vie-Ukr-Gal` flies to the Ukraine and lands in Galicia."""
    if not clauses.keys() <= _FOR_PLANES or {"support", "cut"} <= clauses.keys():
        raise UnreadableError(
            "A plane flies to a space to support or to cut support, and lands. Please check the order."
        )
    path = _places_in(clauses, "path")
    listed = path[1:] + _places_in(clauses, "landings")
    if len(listed) > _MOST_LANDINGS:
        raise UnreadableError(f"A plane may list {_MOST_LANDINGS} landing spaces at most.")
    landings = tuple(dict.fromkeys(matching.land_province(place, context) for place in listed))
    missions = path[0].name.provinces if path else ()

    if "support" in clauses:
        flights = []
        for aided in _read_aided(clauses["support"], context):
            for to in missions or [aided.target]:
                flights.append(Fly(force, to, aided.units, aided.to, landings=landings))
        return flights
    if "cut" in clauses:
        return [Fly(force, to, cut=True, landings=landings) for to in missions or [force[0].province]]
    return [Fly(force, to, landings=landings) for to in missions or [None]]


def _places_in(clauses: Clauses, name: str) -> list[PlaceName]:
    if name not in clauses:
        return []
    return children(clauses[name], PlaceName)


def _candidates(written: WrittenForce, clauses: Clauses, context: OrderContext) -> Candidates:
    """Gather the orders that the words may mean, over every force that they may name."""
    meant = matching.own_forces(written, context, context.phase)
    if written.types and "form" in clauses:
        # The halves of a C/T may not be there yet, so their types are taken as written.
        meant = [matching.with_types(force, written.types) for force in meant]
    orders: list[Order] = []
    for force in meant:
        orders += _orders_for(force, clauses, context)

    if "path" in clauses and "disembark" in clauses:
        return Candidates(orders, remark="a C/T disembarks only where it begins the season")
    if "form" in clauses or "disembark" in clauses:
        return Candidates(orders)
    return Candidates(orders, remark=matching.correction_remark(written, meant[0], context))


def _orders_for(force: Force, clauses: Clauses, context: OrderContext) -> Sequence[Order]:
    names = list(clauses)
    if names == ["hold"]:
        return [StackHold(force)]
    if forces.is_plane(force[0]):
        return read_flights(force, clauses, context)
    match names:
        case ["path"] | ["path", "disembark"]:
            return [StackMove(force, to) for to in _read_path(force, clauses["path"], context)]
        case ["path", "form"] | ["form", "path"]:
            halves = forming.as_halves(force)
            return [StackMove(halves, to, form=True) for to in _read_path(force, clauses["path"], context)]
        case ["form"] | ["form", "hold"] | ["hold", "form"]:
            return [StackForm(forming.as_halves(force))]
        case ["disembark"]:
            return [StackDisembark(forming.as_loaded(force))]
        case ["exchange"]:
            place = clauses["exchange"].children[-1]
            return [Exchange(force, to) for to in matching.destinations(force, place, context)]
        case ["support"]:
            return [StackSupport(force, aided.units, aided.to) for aided in _read_aided(clauses["support"], context)]
        case ["convoy"]:
            return _read_convoys(force, clauses["convoy"], context)
    raise UnreadableError(ONE_THING_ONLY)


def _read_path(force: Force, path: Node, context: OrderContext) -> list[Place]:
    """List the destinations that a path may mean. Only corps may name a space on the way, which is their sea."""
    *through, to = children(path, PlaceName)
    if through:
        is_by_sea = not context.variant.board.seas.isdisjoint(through[0].name.provinces)
        if not is_by_sea or forces.force_types(force) != {ForceType.CORPS}:
            raise UnreadableError("A unit moves one space at a time. Please name just the one.")
    return matching.destinations(force, to, context)


def _read_aided(clause: Node, context: OrderContext) -> list[Aided]:
    """List what a support or a convoy may be for. A move to the units' own space is taken for a hold."""
    (tree,) = clause.subtrees("aided")
    meant = matching.aided_forces(forces_in(tree)[0], context)
    places = children(tree, PlaceName)
    if not places:
        return [Aided(force) for force in meant]
    found = []
    for force in meant:
        for to in context.places(places[0]):
            if to.province == force[0].province:
                found.append(Aided(force))
            else:
                found.append(Aided(force, to))
    return found


def _read_convoys(force: Force, clause: Node, context: OrderContext) -> list[Order]:
    meant = _read_aided(clause, context)
    if not all(aided.to for aided in meant):
        raise UnreadableError("A convoy needs the corps' destination too. Please add it, after a dash.")
    return [StackConvoy(force, aided.units, Place(aided.target)) for aided in meant]
