"""The trees of grammar/classic.lark as orders."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from mailgm.language.orders import choose
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.names import Name
from mailgm.language.orders.reader import Candidates, Deferred, OtherOrders, Reader
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, number, token
from mailgm.rules import play
from mailgm.rules.board import Place
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.conditions import destination
from mailgm.rules.orders import Build, Convoy, Disband, Hold, Move, Order, Remove, Retreat, Support, UnitOrder, Waive
from mailgm.rules.position import Unit, UnitKind, UnitType

reader = Reader("classic")

_MOST_WAIVED = 50


def _units(tree: Node) -> list[UnitName]:
    return [unit for units in tree.subtrees("units") for unit in units.children]


@reader.rule("hold")
def _hold(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    for named in _units(tree):
        yield Candidates([Hold(unit) for unit in context.own(named)])


@reader.rule("all_hold")
def _all_hold(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    if context.phase != context.position.phase or context.phase.kind is not PhaseKind.MOVES:
        raise UnreadableError("This works only for the current season of moves. Please name each unit.")

    def unordered(company: OtherOrders) -> Iterator[Candidates]:
        ordered = {order.slot for order in (company.orders if token(tree, "THE_REST") else company.letter)}
        units = context.position.units_of(context.sender())
        return (Candidates([Hold(unit)]) for unit in units if unit.province not in ordered)

    yield unordered


@reader.rule("move")
def _move(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    (named,), (place,) = children(tree, UnitName), children(tree, PlaceName)
    if (
        context.phase.kind is PhaseKind.RETREATS
        or context.section == "RETREATS"
        or context.beaten in named.name.provinces
    ):
        yield from _retreats(named, [place], context)
        return
    by_sea = token(tree, "BY_SEA", "SEA_FIRST", "SEA_VERB", "SEA") is not None
    units = context.own(named)
    if token(tree, "SEA") and all(unit.kind is UnitKind.FLEET for unit in units):
        raise UnreadableError("A fleet moves one space at a time. Please name just the one.")
    yield Candidates([Move(unit, to, by_sea) for unit in units for to in context.landings(unit, place)])


@reader.rule("revised")
def _revised(tree: Node, context: OrderContext) -> Iterable[Candidates | Deferred]:
    new = tree.children[0 if token(tree, "INSTEAD_OF") else -1]
    return reader.rules[new.data](new, context)


@reader.rule("ditto")
def _ditto(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    def repeated(named: UnitName, company: OtherOrders) -> Iterator[Candidates]:
        match company.preceding[-1:]:
            case [Build(unit)]:
                meant = _built(replace(named, type=named.type or UnitType(unit.kind)), context)
            case [Move() | Retreat() as model] if not token(tree, "SUPPORT", "CONVOY"):
                there = PlaceName(Name("", (model.to.province,)), model.to.coast)
                meant = Candidates(
                    [replace(model, unit=u, to=to) for u in context.own(named) for to in context.landings(u, there)]
                )
            case [Support() | Convoy() | Hold() | Disband() | Remove() as model] if _agrees(tree, model):
                meant = Candidates([replace(model, unit=unit) for unit in context.own(named)])
            case _:
                raise UnreadableError("I can't tell which order this repeats. Please write it in full.")
        if not any(choose.makes_sense(order, meant.phase or context.phase, context) for order in meant.candidates):
            raise UnreadableError("This unit can't do as the one before it does. Please write its order in full.")
        yield replace(meant, remark="it repeats the order before it")

    return (partial(repeated, named) for named in _units(tree))


def _agrees(tree: Node, model: Order) -> bool:
    """Whether a verb beside a "ditto" is that of the order repeated."""
    return token(tree, "SUPPORT", "CONVOY") in (None, type(model).__name__.upper())


def _help(helper: Unit, convoys: bool, unit: Unit, to: Place | None) -> Order:
    if convoys and to:
        return Convoy(helper, unit, to.province)
    return Support(helper, unit, Place(to.province) if to and to.coast and unit.kind is not UnitKind.FLEET else to)


@reader.rule("aid")
def _aid(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    (aided,), convoys = tree.subtrees("aided"), token(tree, "CONVOY") is not None
    (other,), places = children(aided, UnitName), children(aided, PlaceName)
    units = context.other(other)
    for named in _units(tree):
        helpers = context.own(named)
        if convoys and not places:
            yield from _unfinished_convoy(helpers, other, context)
        elif places and not convoys and places[0].name.provinces == other.name.provinces and len(units) == 1:
            yield partial(_in_place, helpers, units[0], context.places(places[0]))
        else:
            targets: Sequence[Place | None] = context.places(places[0]) if places else [None]
            yield Candidates(
                [_help(helper, convoys, unit, to) for helper in helpers for unit in units for to in targets]
            )


def _in_place(helpers: list[Unit], unit: Unit, places: list[Place], company: OtherOrders) -> Iterator[Candidates]:
    """`S F Swe-Swe` supports a hold, unless the unit was really ordered to its own province (DATC 6.A.5)."""
    literal = any(isinstance(o, Move) and o.slot == o.to.province == unit.province for o in company.orders)
    targets = [None if to.province == unit.province and not literal else to for to in places]
    yield Candidates([_help(helper, False, unit, to) for helper in helpers for to in targets])


def _unfinished_convoy(helpers: list[Unit], other: UnitName, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """`A Lon C Bel` is the army's own move. In `F Nth C A Lon`, the army's order gives the destination."""
    if other.type is None and all(helper.kind is UnitKind.ARMY for helper in helpers):
        yield Candidates([Move(army, Place(code), True) for army in helpers for code in other.name.provinces])
        return

    def completed(company: OtherOrders) -> Iterator[Candidates]:
        moves = [o for o in company.orders if isinstance(o, Move) and o.slot in other.name.provinces]
        if not moves:
            raise UnreadableError("A convoy needs the army's destination too. Please add it, after a dash.")
        convoys = [Convoy(fleet, move.unit, move.to.province) for fleet in helpers for move in moves]
        yield Candidates(convoys, remark="the army's own order gives the destination")

    yield completed


def _possible(helpers: Iterable[Unit], convoys: bool, orders: Iterable[Order], context: OrderContext) -> list[Order]:
    """The legal ways in which one of the helpers can help one of the orders."""
    helped = [
        _what_it_does(order)
        for order in orders
        if isinstance(order, UnitOrder)
        and order.slot == order.unit.province
        and (isinstance(order, Move) or not convoys)
    ]
    ways = [_help(h, convoys, unit, to) for h in helpers for unit, to in helped if unit.province != h.province]
    if context.phase != context.position.phase:
        return [w for w in ways if not isinstance(w, Support) or w.unit.reaches(context.variant.board, w.target)]
    return [way for way in ways if play.check(context.variant, context.position, way) is None]


def _what_it_does(order: UnitOrder) -> tuple[Unit, Place | None]:
    """The unit to be helped, and where it goes. A rule part's order keeps its unit still or lands the army aboard."""
    if isinstance(order, Move):
        return order.unit, order.to
    shore = destination(order)
    return (order.unit.cargo or order.unit, Place(shore)) if shore else (order.unit, None)


@reader.rule("bare_aid")
def _bare_aid(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    convoys = token(tree, "CONVOY") is not None
    verb = "convoy" if convoys else "support"

    def completed(helpers: list[Unit], company: OtherOrders) -> Iterator[Candidates]:
        if ways := _possible(helpers, convoys, _as_they_stand(company.following[:1], context), context):
            yield Candidates(ways, remark=f"it can {verb} the order that follows it")
        elif ways := _possible(helpers, convoys, company.orders, context):
            yield Candidates(ways, remark=f"that is the only order of yours that it can {verb}")
        else:
            raise UnreadableError(
                f"This doesn't say what to {verb}, and it can {verb} none of your orders. Please add it."
            )

    return (partial(completed, context.own(named)) for named in _units(tree))


def _as_they_stand(orders: Iterable[Order], context: OrderContext) -> Iterator[Order]:
    """The second half of a wrapped line may name another power's unit."""
    for order in orders:
        unit = context.position.occupant.get(order.slot)
        if isinstance(order, Move | Hold) and unit and unit.power != order.power:
            yield Move(unit, order.to) if isinstance(order, Move) else Hold(unit)
        else:
            yield order


@reader.rule("aid_into")
def _aid_into(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    convoys, (place,) = token(tree, "CONVOY") is not None, children(tree, PlaceName)
    written = _type_written(tree)
    power = next((child.value for child in tree.children if getattr(child, "type", None) == "POWER"), None)
    movers = [u for u in context.position.units if (not written or written.kind is u.kind) and power in (None, u.power)]
    moves = [Move(unit, to) for unit in movers for to in context.places(place)]

    def completed(helpers: list[Unit], company: OtherOrders) -> Iterator[Candidates]:
        ordered = {(order.slot, order.to.province) for order in company.orders if isinstance(order, Move)}
        likely = [move for move in moves if (move.slot, move.to.province) in ordered]
        able = [m for m in moves if convoys or m.unit.reaches(context.variant.board, m.to.province)]
        ways = _possible(helpers, convoys, likely, context) or _possible(helpers, convoys, able, context)
        if not ways:
            raise UnreadableError("I can't tell which unit is to be helped there. Please name it too.")
        yield Candidates(ways, remark="no other unit fits")

    for named in _units(tree):
        helpers = context.own(named)
        if convoys and all(helper.kind is UnitKind.ARMY for helper in helpers):
            yield Candidates([Move(army, to, True) for army in helpers for to in context.landings(army, place)])
        else:
            yield partial(completed, helpers)


@reader.rule("mutual")
def _mutual(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    names = _units(tree) + children(tree, UnitName)
    if len(names) != 2 or token(tree, "CONVOY"):
        raise UnreadableError("Mutual support is between two units. Please write each unit's order.")
    for one, other in (names, names[::-1]):
        yield Candidates([Support(helper, unit) for helper in context.own(one) for unit in context.other(other)])


@reader.rule("attended")
def _attended(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    action, *extras = tree.children
    if isinstance(extras[-1], PlaceName):
        action = Node("move", [action, extras.pop()])
    if isinstance(action, UnitName):
        names, places = [action], []
    else:
        names, places = children(action, UnitName) or _units(action), children(action, PlaceName)
        if len(extras) == len(tree.subtrees("fallback")) or not _is_foreign(names[0], context):
            yield from reader.rules[action.data](action, context)
    if len(names) > 1:
        raise UnreadableError("I can't tell which of these units is meant. Please write each unit's order.")
    targets: Sequence[Place | None] = context.places(places[0]) if places else [None]
    for extra in extras:
        if extra.data == "fallback":
            yield from _retreats(names[0], extra.children[0].children, context)
            continue
        if extra.data == "convoyers" and not places:
            raise UnreadableError("Only a move can be convoyed. Please say where the army goes.")
        units = [unit for unit in context.other(names[0]) if unit.power == context.power] or context.other(names[0])
        for named in _units(extra):
            if not _is_foreign(named, context):
                ways = ((h, unit, to) for h in context.own(named) for unit in units for to in targets)
                yield Candidates([_help(helper, extra.data == "convoyers", unit, to) for helper, unit, to in ways])


def _is_foreign(named: UnitName, context: OrderContext) -> bool:
    """In "A Par-Bur supported by A Mun", another power's unit is spoken of and not ordered."""
    powers = {unit.power for unit in context.other(named)}
    return context.power is not None and context.power not in powers and all(powers)


@reader.rule("retreat")
def _retreat(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    (named,), lists = children(tree, UnitName), tree.subtrees("refuges")
    verb = tree.children[0] if token(tree, "RETREAT_FIRST") else None
    refuges = lists[0].children if lists else [c for c in tree.children if c is not named and c is not verb]
    retreating = context.phase.kind is PhaseKind.RETREATS or context.section == "RETREATS" or context.beaten
    if refuges and not (lists or verb or retreating):
        raise UnreadableError("A unit can be sent to only one place. Please choose.")
    return _retreats(named, refuges or ["off the board"], context)


@reader.rule("retreat_to")
def _retreat_to(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    beaten = [each.unit.province for each in context.position.dislodged if context.power in (None, each.unit.power)]
    provinces = (context.beaten,) if context.beaten else tuple(beaten)
    if not provinces:
        raise UnreadableError("This doesn't say which unit is to retreat. Please name it.")
    return _retreats(UnitName.of(provinces), tree.children[1:], context)


def _retreat_phase(context: OrderContext) -> Phase:
    """A retreat that is sent in the season of builds is late, not early."""
    return context.phase if context.phase.kind is PhaseKind.ADJUSTMENTS else context.next(PhaseKind.RETREATS)


def _retreats(named: UnitName, refuges: Sequence[object], context: OrderContext) -> Iterator[Candidates]:
    phase = _retreat_phase(context)
    units = context.own(named, phase)
    for rank, refuge in enumerate(refuges):
        orders: list[Order] = [Disband(unit) for unit in units]
        if isinstance(refuge, PlaceName):
            orders = [Retreat(unit, to) for unit in units for to in context.landings(unit, refuge)]
        yield Candidates(orders, phase, fallback=rank > 0)


@reader.rule("build")
def _build(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    shared, last = None, _type_written(tree)
    for item in _units(tree) or tree.subtrees("builds")[0].children:
        if isinstance(item, Node):
            yield from _waive(item, context)
            continue
        shared = item.type if item.plural else None if item.type else shared
        if last and item.type not in (None, last):
            raise UnreadableError("This names two kinds of unit. Please write BUILD, the kind and the province.")
        yield _built(replace(item, type=item.type or last or shared), context)


def _type_written(tree: Node) -> UnitType | None:
    """The type among the tree's own children, which belongs to no unit's name."""
    held: dict[str, Any] = {child.type: child.value for child in tree.children if isinstance(child, str)}  # type: ignore[attr-defined]
    kind = UnitKind.ARMY if "ARMY" in held else UnitKind.FLEET if "FLEET" in held else None
    return UnitType(kind) if kind else held.get("TYPE")


def _built(named: UnitName, context: OrderContext, remark: str = "") -> Candidates:
    board, builds = context.variant.board, []
    for code in named.name.provinces:
        coasts = board[code].coasts
        kinds = [UnitKind.FLEET] if named.coast and coasts else [UnitKind.ARMY, UnitKind.FLEET]
        for kind in [named.type.kind] if named.type else kinds:
            sides = ([named.coast] if named.coast else coasts) if coasts and kind is UnitKind.FLEET else [None]
            strength = named.type.strength if named.type else 1
            builds += [Build(Unit(context.sender(code), kind, code, side, strength)) for side in sides]
    possible = [build for build in builds if context.variant.can_stand(build.unit)]
    return Candidates(possible or builds[:1], context.next(PhaseKind.ADJUSTMENTS), remark=remark)


@reader.rule("waive")
def _waive(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    phase, power, count = context.next(PhaseKind.ADJUSTMENTS), context.sender(), number(tree)
    if token(tree, "WAIVE_ALL") and phase == context.position.phase:
        count = max(len(context.position.centers_of(power)) - len(context.position.units_of(power)), 1)
    return (Candidates([Waive(power)], phase) for _ in range(1 if count is None else min(count, _MOST_WAIVED)))


@reader.rule("remove")
def _remove(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    word = next(child for child in tree.children if isinstance(child, str))
    if word == "r" and context.phase.kind is not PhaseKind.ADJUSTMENTS:
        raise UnreadableError("R may mean retreat or remove. Please give the retreat's destination, or write REMOVE.")
    beaten = {each.unit.province for each in context.position.dislodged if context.power in (None, each.unit.power)}
    for named in _units(tree):
        retreating = context.section == "RETREATS" or context.beaten in named.name.provinces
        if context.phase.kind is PhaseKind.RETREATS:
            retreating = not word.startswith("rem") or not beaten.isdisjoint(named.name.provinces)
        yield from _retreats(named, ["off the board"], context) if retreating else [_removed(named, context)]


def _removed(named: UnitName, context: OrderContext, remark: str = "") -> Candidates:
    phase = context.next(PhaseKind.ADJUSTMENTS)
    return Candidates([Remove(unit) for unit in context.own(named, phase)], phase, remark=remark)


@reader.rule("bare_units")
def _bare_units(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    adjusting, position = context.phase.kind is PhaseKind.ADJUSTMENTS, context.position
    for named in _units(tree):
        if context.section == "REMOVALS":
            yield _removed(named, context)
        elif adjusting and context.variant.resolver.duty(position, context.sender(named.name.provinces[0])).removals:
            yield _removed(named, context, "you have a unit to remove")
        elif context.section == "BUILDS":
            yield _built(named, context)
        elif adjusting:
            yield _built(named, context, "it is the season of builds")
        elif context.phase.kind is PhaseKind.RETREATS:
            raise UnreadableError(
                "This doesn't say what the unit does. Please add where it retreats to, or “disbands”."
            )
        else:
            raise UnreadableError(
                "This doesn't say what the unit does. Please add a dash and where it goes, or “holds”."
            )
