"""A force and the clauses that follow it, as orders."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from mailgm.language.orders.conditions import province_of
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Deferred, OtherOrders
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, token
from mailgm.parts.militarism.reader import adjustments, declarations, naming, retreats
from mailgm.parts.militarism.reader.naming import Force, Named, named_in, reader
from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules.forces import ForceType, force_type
from mailgm.parts.militarism.rules.orders import (
    Aided,
    Disembark,
    Exchange,
    Fly,
    Form,
    Friendly,
    StackConvoy,
    StackHold,
    StackMove,
    StackOrder,
    StackSupport,
)
from mailgm.rules import play
from mailgm.rules.board import Place, Terrain
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order

Clauses = dict[str, Node]

_AIR = frozenset({"path", "support", "cut", "landings"})
_ONE_THING = "A unit does one thing in a season. Please give each part of the stack its own order."
_MOST_LANDINGS = 30


@reader.rule("command")
def _command(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    if guest := naming.as_welcome(tree, context):
        holds = naming.own(named_in(tree)[0], context, context.phase) if context.phase.kind is PhaseKind.MOVES else []
        yield Candidates([Friendly(holds[0][0].power if holds else context.sender(), guest), *map(StackHold, holds)])
        return
    written = [child for child in children(tree, Node) if child.data != "force"]
    clauses = {str(clause.data): clause for clause in written}
    if len(clauses) < len(written):
        raise UnreadableError(_ONE_THING)
    fallback = clauses.pop("fallback", None)
    afterword = clauses["form"] if "form" in clauses and token(clauses["form"], "THEN_FORM") else None
    if afterword and not all(_can_form(named, clauses, context) for named in named_in(tree)):
        del clauses["form"]
    for named in named_in(tree):
        if clauses or not fallback:
            yield from _deed(named, clauses, context)
        if fallback:
            yield from retreats.retreat(named, fallback.children[0].children, context)
    for friendly in clauses["landings"].subtrees("friendly") if "landings" in clauses else ():
        yield from declarations.friendly(friendly, context)
    if afterword:
        yield from [partial(_other_half, context)] if "form" in clauses else _form_first(afterword, context)


def _can_form(named: Named, clauses: Clauses, context: OrderContext) -> bool:
    """Whether a "form C/T" after a comma can be the end of this order. If not, it is an order of its own."""
    if not clauses.keys() <= {"form", "path", "hold"} or not set(named.arms) <= {ForceType.CORPS, ForceType.TASK_FORCE}:
        return False
    end = children(clauses["path"], PlaceName)[-1] if "path" in clauses else named.where
    on_a_coast = any(context.variant.board[code].terrain is Terrain.COAST for code in end.name.provinces)
    return on_a_coast or len(set(named.arms)) == 2


def _other_half(context: OrderContext, company: OtherOrders) -> Iterator[Candidates]:
    """That "form C/T" also speaks to the sender's units of the other kind that wait in the space or are sent there."""
    last = next((o for o in company.own[::-1] if isinstance(o, StackMove | Form)), None)
    if last is None or len(kinds := set(map(force_type, last.units))) > 1 or context.phase != context.position.phase:
        return
    space, orders = last.to.province if isinstance(last, StackMove) else last.space, _standing(company)
    (kind,) = {ForceType.CORPS, ForceType.TASK_FORCE} - kinds
    there = [
        unit
        for unit in context.variant.resolver.duty(context.position, last.power, orders).units
        if unit.province == space
    ]
    coming = [o for o in orders if isinstance(o, StackMove) and o.to.province == space]
    told = [*(o for o in coming if o.form), *(o for o in orders if isinstance(o, Form) and o.space == space)]
    ready = [*there, *(unit.at(order.to) for order in coming for unit in order.units)]
    if any(force_type(unit) is kind for order in told for unit in order.units):
        return
    if half := tuple(unit for unit in ready if force_type(unit) is kind)[: len(last.units)]:
        if space not in {order.slot for order in company.letter}:
            yield from (Candidates([order]) for order in orders if order.slot == space)
        yield Candidates([Form(half)], remark="a C/T needs both its halves")


def _deed(named: Named, clauses: Clauses, context: OrderContext) -> Iterable[Candidates]:
    kinds = set(clauses)
    if not kinds:
        return _bare(named, context)
    if kinds == {"built"}:
        return [adjustments.built(named, context)]
    if kinds == {"gone"}:
        return adjustments.gone(named, context)
    if kinds == {"path"} and retreats.is_retreating(named, context):
        if len(places := children(clauses["path"], PlaceName)) > 1:
            raise UnreadableError("A retreat goes one space. Please name just the one.")
        return retreats.retreat(named, places, context)
    return _orders(named, clauses, context)


def _bare(named: Named, context: OrderContext) -> Iterable[Candidates]:
    """`2T Aeg` is a hold (10). A force that is only spoken of in words may be chat, so it is no order."""
    adjusting = context.phase.kind is PhaseKind.ADJUSTMENTS
    if context.section in ("BUILDS", "REMOVALS") or (adjusting and not named.in_words):
        return [adjustments.listed(named, context)]
    if named.in_words or context.phase.kind is not PhaseKind.MOVES or context.section:
        raise UnreadableError("This doesn't say what the units do. Please add it.")
    return _orders(named, {"hold": Node("hold", [])}, context)


def _orders(named: Named, clauses: Clauses, context: OrderContext) -> Iterator[Candidates]:
    """A force of planes and others is two orders."""
    if not named.arms and not {"cut", "landings"}.isdisjoint(clauses):
        raise UnreadableError("Please say how many planes are meant, as in 2P.")
    as_written = not {"form", "disembark"}.isdisjoint(clauses)
    for flying in (False, True):
        part = replace(named, arms=tuple(kind for kind in named.arms if (kind is ForceType.PLANE) == flying))
        if not part.arms and (named.arms or flying):
            continue
        its = {kind: clause for kind, clause in clauses.items() if flying or kind not in ("cut", "landings")}
        if its != clauses and ForceType.PLANE not in named.arms:
            raise UnreadableError("Only planes land, or fly to cut support. Please check the order.")
        candidates = naming.own(part, context, context.phase)
        if part.arms and "form" in clauses:
            candidates = [naming.made(force[0].power, part.arms, _berth(force)) for force in candidates]
        orders = [order for force in candidates for order in _one(force, its, context)]
        remark = "" if as_written else naming.correction(part, candidates[0], context)
        if {"path", "disembark"} <= its.keys():
            remark = "a C/T disembarks only where it begins the season"
        yield Candidates(orders, remark=remark)


def _berth(force: Force) -> Place:
    return force[-1].place


def _one(force: Force, clauses: Clauses, context: OrderContext) -> Sequence[Order]:
    kinds = sorted(clauses)
    if kinds == ["hold"]:
        return [StackHold(force)]
    if forces.is_plane(force[0]):
        return _flights(force, clauses, context)
    match kinds:
        case ["path"]:
            return [StackMove(force, to) for to in _path(force, clauses["path"], context)]
        case ["disembark", "path"] if next(iter(clauses)) == "path":
            return [StackMove(force, to) for to in _path(force, clauses["path"], context)]
        case ["form", "path"]:
            return [StackMove(_halves(force), to, form=True) for to in _path(force, clauses["path"], context)]
        case ["form"] | ["form", "hold"]:
            return [Form(_halves(force))]
        case ["disembark"]:
            return [Disembark(_loaded(force))]
        case ["exchange"]:
            return [Exchange(force, to) for to in naming.destinations(force, clauses["exchange"].children[-1], context)]
        case ["support"]:
            return [StackSupport(force, *aim) for aim in _aims(clauses["support"], context)]
        case ["convoy"]:
            return _convoys(force, clauses["convoy"], context)
    raise UnreadableError(_ONE_THING)


def _halves(force: Force) -> Force:
    return forces.in_order(half for unit in force for half in forces.halves(unit))


def _loaded(force: Force) -> Force:
    """Either half may be named for its C/T (21)."""
    arms = [force_type(unit) for unit in force]
    count = arms.count(ForceType.LOADED) or max(arms.count(ForceType.CORPS), arms.count(ForceType.TASK_FORCE))
    return naming.made(force[0].power, [ForceType.LOADED] * count, _berth(force))


def _path(force: Force, path: Node, context: OrderContext) -> list[Place]:
    *through, to = children(path, PlaceName)
    by_sea = through and not context.variant.board.seas.isdisjoint(through[0].name.provinces)
    if through and not (by_sea and all(force_type(unit) is ForceType.CORPS for unit in force)):
        raise UnreadableError("A unit moves one space at a time. Please name just the one.")
    return naming.destinations(force, to, context)


def _aims(clause: Node, context: OrderContext) -> list[Aided]:
    (aided,) = clause.subtrees("aided")
    helped, places = naming.other(named_in(aided)[0], context), children(aided, PlaceName)
    if not places:
        return [Aided(force) for force in helped]
    aims = [Aided(force, to) for force in helped for to in context.places(places[0])]
    return [Aided(aim.units) if aim.target == aim.origin else aim for aim in aims]


def _convoys(force: Force, clause: Node, context: OrderContext) -> list[Order]:
    aims = _aims(clause, context)
    if not all(aim.to for aim in aims):
        raise UnreadableError("A convoy needs the corps' destination too. Please add it, after a dash.")
    return [StackConvoy(force, aim.units, Place(aim.target)) for aim in aims]


def _flights(force: Force, clauses: Clauses, context: OrderContext) -> list[Fly]:
    """`P Vie-Ukr-Gal` flies to the Ukraine and lands in Galicia."""
    if not clauses.keys() - {"hold"} <= _AIR or {"support", "cut"} <= clauses.keys():
        raise UnreadableError(
            "A plane flies to a space to support or to cut support, and lands. Please check the order."
        )
    path = children(clauses["path"], PlaceName) if "path" in clauses else []
    listed = [*path[1:], *(children(clauses["landings"], PlaceName) if "landings" in clauses else ())]
    if len(listed) > _MOST_LANDINGS:
        raise UnreadableError(f"A plane may list {_MOST_LANDINGS} landing spaces at most.")
    seas = context.variant.board.seas
    landings = tuple(dict.fromkeys(province_of(place.name, context, lambda code: code not in seas) for place in listed))
    cut, spaces = "cut" in clauses, path[0].name.provinces if path else ()
    if "support" in clauses:
        aims = _aims(clauses["support"], context)
        return [Fly(force, to, *aim, landings=landings) for aim in aims for to in spaces or [aim.target]]
    unsaid = force[0].province if cut else None
    return [Fly(force, to, cut=cut, landings=landings) for to in spaces or [unsaid]]


@reader.rule("form_first")
def _form_first(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    arms = naming.arms_in(tree)
    candidates = _wherever(tree, arms, context, {ForceType.CORPS, ForceType.TASK_FORCE})
    yield Candidates([Form(_halves(force)) for force in candidates])


@reader.rule("unplaced")
def _unplaced(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    candidates = _wherever(tree, naming.arms_in(tree) or (ForceType.LOADED,), context, {ForceType.LOADED})
    yield Candidates([Disembark(_loaded(force)) for force in candidates])


def _wherever(tree: Node, arms: tuple[ForceType, ...], context: OrderContext, needed: set[ForceType]) -> list[Force]:
    """The force in the space named, or else in each coastal space where the sender has what the order needs."""
    if named := children(tree, UnitName):
        return [naming.made(f[0].power, arms, _berth(f)) for f in naming.own(Named(named[0]), context, context.phase)]
    power, found = context.sender(), []
    for space, stack in forces.stacks(forces.in_order(context.position.units)).items():
        mine = tuple(unit for unit in stack if forces.has_share(power, unit))
        if needed <= set(map(force_type, mine)) and space not in context.variant.board.seas:
            found.append(naming.made(power, arms, _berth(mine)))
    if not found:
        raise UnreadableError("I can't tell which units are meant. Please name their space.")
    return found


def _standing(company: OtherOrders) -> list[Order]:
    """The orders on file as this letter leaves them."""
    slots = {order.slot for order in company.letter}
    return [*(order for order in company.on_file if order.slot not in slots), *company.letter]


@reader.rule("all_hold")
def _all_hold(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    if context.phase != context.position.phase or context.phase.kind is not PhaseKind.MOVES:
        raise UnreadableError("This works only for the current season of moves. Please name each unit.")

    def unordered(company: OtherOrders) -> Iterator[Candidates]:
        """A hold replaces the orders on file for its space, so those are given again beside it."""
        power, orders = context.sender(), _standing(company) if token(tree, "THE_REST") else company.letter
        idle = context.variant.resolver.duty(context.position, power, orders).units
        spaces = {unit.province for unit in idle} - {order.slot for order in company.letter}
        yield from (Candidates([order]) for order in orders if order.slot in spaces)
        for place, flying in dict.fromkeys((unit.place, forces.is_plane(unit)) for unit in idle):
            arms = [force_type(unit) for unit in idle if (unit.place, forces.is_plane(unit)) == (place, flying)]
            yield Candidates([StackHold(naming.made(power, arms, place))])

    yield unordered


@reader.rule("bare_aid")
def _bare_aid(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    helpers = naming.own(named_in(tree)[0], context, context.phase)
    clauses = {str(clause.data): clause for clause in children(tree, Node)[1:]}
    flying = all(forces.is_plane(unit) for force in helpers for unit in force)
    if clauses and not (flying and "path" in clauses and clauses.keys() <= {"path", "landings"}):
        raise UnreadableError(_ONE_THING)
    flights = [flight for force in helpers for flight in _flights(force, clauses, context)] if clauses else []

    def possible(orders: Iterable[Order]) -> list[Order]:
        ground = (o for o in orders if isinstance(o, StackMove | StackHold) and not forces.is_plane(o.units[0]))
        aims = [Aided(o.units, o.to if isinstance(o, StackMove) else None) for o in ground]
        ways = [_support(force, aim) for aim in aims for force in helpers]
        if flights:
            ways = [
                Fly(f.units, f.to, *aim, landings=f.landings) for aim in aims for f in flights if f.to == aim.target
            ]
        return [way for way in dict.fromkeys(ways) if play.check(context.variant, context.position, way) is None]

    def completed(company: OtherOrders) -> Iterator[Candidates]:
        if ways := possible(company.following[:1]):
            yield Candidates(ways, remark="it can support the order that follows it")
        elif ways := possible(_standing(company)):
            yield Candidates(ways, remark="that is the only order of yours that it can support")
        elif flights and (
            ways := possible(StackHold(tuple(s)) for s in forces.stacks(context.position.units).values())
        ):
            yield Candidates(ways, remark="those are the units that stand there")
        else:
            raise UnreadableError("This doesn't say what to support, and it can support none of your orders.")

    yield completed


def _support(force: Force, aim: Aided) -> StackOrder:
    return Fly(force, aim.target, *aim) if forces.is_plane(force[0]) else StackSupport(force, *aim)
