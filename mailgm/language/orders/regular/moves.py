"""Reading holds and moves."""

from collections.abc import Iterable, Iterator
from functools import partial

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.crossings import convoys_wanted
from mailgm.language.orders.reader import Candidates, Deferred, OtherOrders
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.regular.retreats import retreats_of
from mailgm.language.orders.regular.units import listed_units
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, token
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic import muster
from mailgm.rules.orders import Hold, Move
from mailgm.rules.position import Unit, UnitKind

_KINDS = {"ARMIES": UnitKind.ARMY, "FLEETS": UnitKind.FLEET}


def read_hold(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    """Read "A Par H", for one unit or several."""
    for named in listed_units(tree):
        units = context.own(named)
        # "The armies in Paris hold" is for the whole pile.
        count = context.position.units.count(units[0]) if named.plural else 1
        for _ in range(max(count, 1)):
            yield Candidates([Hold(unit) for unit in units])


def read_all_hold(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    """Read "All hold", which overrides the orders on file, and "The rest hold", which doesn't."""
    units_stay_put = context.phase == context.variant.calendar.next_moves(context.position.phase)
    if not units_stay_put or context.phase.kind is not PhaseKind.MOVES:
        raise UnreadableError("This works only for the current season of moves. Please name each unit.")
    only_the_rest = token(tree, "THE_REST", "UNORDERED")
    excepted = {unit.province for named in listed_units(tree) for unit in context.own(named)}
    kind = _KINDS.get(token(tree, *_KINDS) or "")

    def hold_unordered(others: OtherOrders) -> Iterator[Candidates]:
        standing = others.orders if only_the_rest else others.letter
        powers = context.speaks_for
        if context.allies and only_the_rest:
            powers = context.powers  # It often ends a letter, and so stands under the last country's name.
        units = [unit for unit in context.position.units if unit.power in powers]
        if context.variant.shares_provinces:
            # A letter's orders for a pile replace all those on file, so any that are to stay are given again.
            unordered = muster.call(units, standing).unordered
            slots = {muster.slotted(context.variant, context.position, Hold(unit)).slot for unit in unordered}
            kept = [order for order in standing if order.slot in slots and order not in others.letter]
            yield from (Candidates([order]) for order in kept)
        else:
            ordered = {order.slot for order in standing}
            unordered = tuple(unit for unit in units if unit.province not in ordered)
        for unit in unordered:
            if unit.province not in excepted and kind in (None, unit.kind):
                yield Candidates([Hold(unit)])

    yield hold_unordered


def read_move(tree: Node, context: OrderContext) -> Iterator[Candidates]:
    """Read "A Par-Bur", which is a retreat wherever one is expected."""
    (named,) = children(tree, UnitName)
    (place,) = children(tree, PlaceName)
    among_retreats = context.phase.kind is PhaseKind.RETREATS or context.section == "RETREATS"
    if among_retreats or context.beaten in named.name.provinces:
        yield from retreats_of(named, [place], context)
        return
    by_sea = token(tree, "BY_SEA", "SEA_FIRST", "SEA_VERB", "SEA") is not None
    units = context.own(named)
    if by_sea and token(tree, "SEA") and all(unit.kind is UnitKind.FLEET for unit in units):
        raise UnreadableError("A fleet moves one space at a time. Please name just the one.")
    yield Candidates(moves_to(place, units, by_sea, context))


def read_shipment(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read "Convoy London to Belgium", which moves the army and may order a fleet too."""
    yield from read_move(tree, context)
    if context.is_current(context.phase):
        yield partial(_implied_convoy, context)


def _implied_convoy(context: OrderContext, others: OtherOrders) -> Iterator[Candidates]:
    """Order the fleet that is to carry an army, if only one could and it has no other order."""
    ordered = {order.slot for order in others.orders}
    for move in others.own:
        convoys = convoys_wanted(move, others.orders, context)
        if len(convoys) == 1 and convoys[0].slot not in ordered:
            yield Candidates(convoys, remark="no other fleet of yours can carry the army there")


def moves_to(place: PlaceName, units: Iterable[Unit], by_sea: bool, context: OrderContext) -> list[Move]:
    """List each move of one of these units to somewhere that the name may mean."""
    moves = []
    for unit in units:
        for to in context.landings(unit, place):
            moves.append(Move(unit, to, by_sea))
    return moves
