"""Reading supports and convoys. The grammar calls either one an aid, and the unit that gives it is the helper."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import product

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Deferred, Foremost, OtherOrders
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.regular.moves import moves_to
from mailgm.language.orders.regular.units import listed_units, loose_type
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, token, token_value
from mailgm.rules import play
from mailgm.rules.board import Place
from mailgm.rules.conditions import destination
from mailgm.rules.orders import Convoy, Hold, Move, Order, Support, UnitOrder
from mailgm.rules.position import Unit, UnitKind

_LONGEST_SHORT_VERB = 4


def read_aid(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read "A Mar S A Par-Bur", "A Mar S A Par" and "F Nth C A Lon-Bel"."""
    convoys = token(tree, "CONVOY") is not None
    (aided,) = tree.subtrees("aided")
    (other,) = children(aided, UnitName)
    places = children(aided, PlaceName)
    units = context.other(other)
    if not places and context.variant.shares_provinces:
        # Support in place is for a whole pile, so it doesn't matter which of its units is meant.
        units = list({unit.province: unit for unit in units}.values())
    targets = targets_of(places, context)
    goes_nowhere = bool(places) and places[0].name.provinces == other.name.provinces and len(units) == 1
    for named in listed_units(tree):
        helpers = context.own(named)
        if convoys and not places:
            yield _unfinished_convoy(helpers, other)
        elif goes_nowhere and not convoys:
            yield partial(_support_in_place, helpers, units[0], context.places(places[0]))
        elif not places and other.type is None and _is_in_words(tree) and not context.variant.shares_provinces:
            yield Foremost(partial(_support_in_words, helpers, units, context))
        else:
            yield Candidates(aids(helpers, units, targets, convoys))


def _is_in_words(tree: Node) -> bool:
    return len(token_value(tree, "SUPPORT") or token_value(tree, "CONVOY")) > _LONGEST_SHORT_VERB


def _support_in_words(
    helpers: list[Unit], units: list[Unit], context: OrderContext, others: OtherOrders
) -> Iterator[Candidates]:
    """Read "Budapest supports Vienna" as support for the move that the letter gives Vienna, or else for its hold."""
    last_orders = {order.slot: order for order in others.letter}
    moves = [order for order in last_orders.values() if isinstance(order, Move) and order.unit in units]
    for_the_move = _possible_aids(helpers, moves, False, context)
    if for_the_move:
        yield Candidates(for_the_move, remark="that unit is moving, so it can't be supported where it stands")
    else:
        yield Candidates(aids(helpers, units, [None], convoys=False))


def read_bare_aid(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    """Read "A Mar S", which is for an order beside it, or else for the only one that it can help.

    It is for the move before it if it ends their line, has brackets round it, says "it" or "that", or can't help the
    next order. Otherwise "A Mar S" is for the next, as the zines print it, but "Mar supports" could be for either.
    """
    convoys = token(tree, "CONVOY") is not None
    verb = "convoy" if convoys else "support"
    in_words = _is_in_words(tree)

    def complete(helpers: list[Unit], others: OtherOrders) -> Iterator[Candidates]:
        before = _aids_for(helpers, others.preceding[-1:], convoys, context)
        after = _aids_for(helpers, others.following[:1], convoys, context)
        anywhere = _possible_aids(helpers, others.orders, convoys, context)
        follows_a_move = any(isinstance(order, Move) for order in others.preceding[-1:])
        after_a_move = follows_a_move and (others.refers_back or not after)
        if before and (after_a_move or token(tree, "IT") or (in_words and not after)):
            possible = [] if before == anywhere else before
            remark = f"it can {verb} the order before it"
        elif before and after and in_words:
            possible, remark = [*before, *after], ""
        else:
            possible, remark = after, f"it can {verb} the order that follows it"
        if not possible:
            possible = anywhere
            remark = f"that is the only order of yours that it can {verb}"
        if not possible:
            raise UnreadableError(
                f"This doesn't say what to {verb}, and it can {verb} none of your orders. Please add it."
            )
        yield Candidates(possible, remark=remark)

    for named in listed_units(tree):
        yield partial(complete, context.own(named))


def _aids_for(helpers: list[Unit], neighbour: Sequence[Order], convoys: bool, context: OrderContext) -> list[Order]:
    """List the ways to help the order beside a bare one. If that is a support or a convoy, help what it helps."""
    orders = [_for_real_unit(order, context) for order in neighbour]
    helped: list[Order] = []
    for order in orders:
        if isinstance(order, Convoy):
            helped.append(Move(order.army, Place(order.to)))
        elif isinstance(order, Support):
            helped.append(Move(order.supported, order.to) if order.to else Hold(order.supported))
    return _possible_aids(helpers, helped, convoys, context) or _possible_aids(helpers, orders, convoys, context)


def read_aid_into(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read "A Mar S to Bur", which leaves out the unit that moves."""
    convoys = token(tree, "CONVOY") is not None
    (place,) = children(tree, PlaceName)
    unit_type = loose_type(tree)
    power = token_value(tree, "POWER")
    moves = []
    for unit in context.position.units:
        if (unit_type is None or unit_type.kind is unit.kind) and power in (None, unit.power):
            moves += [Move(unit, to) for to in context.places(place)]
    own_units = [unit for unit in context.position.units if unit.power in context.powers]
    occupants = [unit for unit in own_units if unit.province in place.name.provinces]

    def complete(helpers: list[Unit], others: OtherOrders) -> Iterator[Candidates]:
        ordered = {(order.unit.province, order.to.province) for order in others.orders if isinstance(order, Move)}
        likely = [move for move in moves if (move.unit.province, move.to.province) in ordered]
        possible = _possible_aids(helpers, likely, convoys, context)
        if not possible:
            # In "Pic-S-Bur" the dash may only part the words. No one supports an attack on a unit of their own.
            leaving = {origin for origin, _ in ordered}
            staying = [Hold(unit) for unit in occupants if unit.province not in leaving]
            possible = _possible_aids(helpers, staying, convoys, context)
        if not possible:
            busy = {order.slot for order in others.letter}
            free = [move for move in moves if move.unit.province not in busy]
            in_reach = [move for move in free if convoys or move.unit.reaches(context.variant.board, move.to.province)]
            possible = _possible_aids(helpers, in_reach, convoys, context)
        if not possible:
            raise UnreadableError("I can't tell which unit is to be helped there. Please name it too.")
        yield Candidates(possible, remark="no other unit fits")

    for named in listed_units(tree):
        helpers = context.own(named)
        if convoys and _are_armies(helpers):
            yield Candidates(moves_to(place, helpers, True, context))
        else:
            yield partial(complete, helpers)


def read_mutual(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    """Read "A Par MS A Bur" as two supports."""
    names = listed_units(tree) + children(tree, UnitName)
    if len(names) != 2 or token(tree, "CONVOY"):
        raise UnreadableError("Mutual support is between two units. Please write each unit's order.")
    for one, other in (names, names[::-1]):
        yield Candidates(aids(context.own(one), context.other(other), [None], convoys=False))


def targets_of(places: Sequence[PlaceName], context: OrderContext) -> Sequence[Place | None]:
    """List where a helped unit may be going, given the one place or none that is named. None is to stay."""
    if not places:
        return [None]
    return context.places(places[0])


def aids(helpers: Iterable[Unit], units: Iterable[Unit], targets: Iterable[Place | None], convoys: bool) -> list[Order]:
    """List each way for one of the helpers to help one of the units to one of the targets."""
    return [_aid(helper, unit, to, convoys) for helper, unit, to in product(helpers, units, targets)]


def _aid(helper: Unit, unit: Unit, to: Place | None, convoys: bool) -> Order:
    if convoys and to:
        return Convoy(helper, unit, to.province)
    if to and to.coast and unit.kind is not UnitKind.FLEET:
        to = Place(to.province)
    return Support(helper, unit, to)


def _are_armies(units: Iterable[Unit]) -> bool:
    return all(unit.kind is UnitKind.ARMY for unit in units)


def _support_in_place(
    helpers: list[Unit], unit: Unit, places: list[Place], others: OtherOrders
) -> Iterator[Candidates]:
    """Read `S F Swe-Swe` as support for a hold, unless the unit was really ordered to its own province (DATC 6.A.5)."""
    moves = [order for order in others.orders if isinstance(order, Move)]
    is_literal = any(move.unit.province == move.to.province == unit.province for move in moves)
    targets = [to if is_literal or to.province != unit.province else None for to in places]
    yield Candidates(aids(helpers, [unit], targets, convoys=False))


def _unfinished_convoy(helpers: list[Unit], other: UnitName) -> Candidates | Deferred:
    """Read `A Lon C Bel` as the army's own move. In `F Nth C A Lon`, the army's order gives the destination."""
    provinces = other.name.provinces
    if other.type is None and _are_armies(helpers):
        return Candidates([Move(army, Place(code), True) for army, code in product(helpers, provinces)])

    def complete(others: OtherOrders) -> Iterator[Candidates]:
        moves = [order for order in others.orders if isinstance(order, Move) and order.unit.province in provinces]
        if not moves:
            raise UnreadableError("A convoy needs the army's destination too. Please add it, after a dash.")
        convoys = [Convoy(fleet, move.unit, move.to.province) for fleet, move in product(helpers, moves)]
        yield Candidates(convoys, remark="the army's own order gives the destination")

    return complete


def _possible_aids(helpers: list[Unit], orders: Iterable[Order], convoys: bool, context: OrderContext) -> list[Order]:
    """List the legal ways in which one of the helpers can help one of the orders."""
    helped = []
    for order in orders:
        if convoys and not isinstance(order, Move):
            continue
        if isinstance(order, UnitOrder) and (order.alike or order.slot == order.unit.province):
            helped.append(_unit_and_target(order))
    possible = []
    for helper, (unit, to) in product(helpers, helped):
        aid = _aid(helper, unit, to, convoys)
        if unit.province != helper.province and _is_possible(aid, context):
            possible.append(aid)
    return possible


def _is_possible(aid: Order, context: OrderContext) -> bool:
    if context.is_current(context.phase):
        return play.check(context.variant, context.position, aid) is None
    return not isinstance(aid, Support) or aid.unit.reaches(context.variant.board, aid.target)


def _unit_and_target(order: UnitOrder) -> tuple[Unit, Place | None]:
    """Find the unit to be helped, and where it goes. A part's order keeps its unit still or lands the army aboard."""
    if isinstance(order, Move):
        return order.unit, order.to
    shore = destination(order)
    if shore:
        return order.unit.cargo or order.unit, Place(shore)
    return order.unit, None


def _for_real_unit(order: Order, context: OrderContext) -> Order:
    """Give an order to the unit that stands there, since the second half of a wrapped line may name a foreign one."""
    unit = context.position.occupant.get(order.slot)
    if unit is None or unit.power == order.power:
        return order
    if isinstance(order, Move):
        return Move(unit, order.to)
    if isinstance(order, Hold):
        return Hold(unit)
    return order
