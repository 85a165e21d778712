"""Reading the orders that depend on the others in the letter, such as "A Mar S" and "all the rest hold"."""

from collections.abc import Sequence

from mailgm.language.orders.entries import Entry
from mailgm.language.orders.reader import Foremost, OtherOrders, Refinement
from mailgm.language.orders.reading import UnreadableError
from mailgm.rules.orders import Convoy, Move, Order, Support, UnitOrder
from mailgm.rules.position import Unit
from mailgm.rules.sheet import OrderSheet

_MOST_DEFERRED = 200


def read_deferred(entries: Sequence[Entry], on_file: OrderSheet, refinements: Sequence[Refinement]) -> None:
    """Finish each entry whose reader asked to see the other orders first."""
    waiting = [index for index, entry in enumerate(entries) if entry.deferred]
    for index in waiting[_MOST_DEFERRED:]:
        entries[index].refuse("There are too many unfinished orders in this letter. Please write this one in full.")
    for index in sorted(waiting[:_MOST_DEFERRED], key=lambda index: _turn(entries[index])):
        entry = entries[index]
        others = _other_orders(entries, index, on_file)
        try:
            for read in entry.deferred:
                entry.take(read(others), refinements)
        except UnreadableError as error:
            entry.refuse(str(error))
        if not entry.statement.is_whole and index + 1 < len(entries):
            following = entries[index + 1]
            if _is_wrapped_half(entry, following) or _repeats_a_move(entry, entries, index + 1):
                following.choices = []
                following.remarks = []


def _turn(entry: Entry) -> tuple[bool, bool]:
    """Give an entry's place in the queue. "All the rest hold" is last, and so is never what a bare support supports."""
    is_foremost = any(isinstance(read, Foremost) for read in entry.deferred)
    return not is_foremost, entry.statement.is_whole


def _other_orders(entries: Sequence[Entry], index: int, on_file: OrderSheet) -> OtherOrders:
    entry = entries[index]
    phase = entry.context.phase
    letter: list[Order] = []
    later: list[Order] = []
    for number, other in enumerate(entries):
        # An order in some other branch of an IF isn't given whenever this one is.
        branches = other.scope.branches
        if branches == entry.scope.branches[: len(branches)]:
            letter += other.orders(phase)
            if number > index:
                later += other.orders(phase)
    preceding: list[Order] = []
    if index > 0:
        preceding = entries[index - 1].orders(phase)
    following: list[Order] = []
    if index + 1 < len(entries) and entries[index + 1].scope == entry.scope:
        following = entries[index + 1].orders(phase)
    filed = on_file.orders if entry.context.is_current(phase) else ()
    ends_line = not following or not entries[index + 1].statement.follows_order
    refers_back = entry.statement.follows_order and (ends_line or bool(entry.statement.value("BRACKETS")))
    if following and (not _is_for_own_unit(following[0], entry) or _is_given_elsewhere(entries, index + 1)):
        refers_back = False  # The next line is no order in its own right, so it is the rest of this one.
    return OtherOrders(letter, filed, entry.orders(phase), preceding, following, refers_back, later)


def _is_for_own_unit(order: Order, entry: Entry) -> bool:
    if isinstance(order, UnitOrder) and order.alike:
        return True
    context = entry.context
    return any(unit.province == order.slot and context.may_order(unit) for unit in context.position.units)


def _is_given_elsewhere(entries: Sequence[Entry], index: int) -> bool:
    """Say whether this entry is a move that another entry of the letter gives too."""
    entry = entries[index]
    others = [other for other in entries if other is not entry and other.scope == entry.scope]
    return any(_moves(entry) & _moves(other) for other in others)


def _moves(entry: Entry) -> set[tuple[str, str]]:
    orders = entry.orders(entry.context.phase)
    return {(order.unit.province, order.to.province) for order in orders if isinstance(order, Move)}


def _repeats_a_move(entry: Entry, entries: Sequence[Entry], following: int) -> bool:
    """Say whether the next line only named the move that a bare support is for, which is ordered in full elsewhere."""
    aids = [order for order in entry.orders(entry.context.phase) if isinstance(order, Support | Convoy)]
    helped = {aid.supported.province if isinstance(aid, Support) else aid.army.province for aid in aids}
    is_helped = any(origin in helped for origin, _ in _moves(entries[following]))
    return is_helped and _is_given_elsewhere(entries, following)


def _is_wrapped_half(entry: Entry, following: Entry) -> bool:
    """Say whether the next line only named the foreign unit that a bare support or convoy is for."""
    phase = entry.context.phase
    helped: list[Unit] = []
    for order in entry.orders(phase):
        if isinstance(order, Support):
            helped.append(order.supported)
        elif isinstance(order, Convoy):
            helped.append(order.army)
    for order in following.orders(phase):
        if any(unit.province == order.slot and unit.power != order.power for unit in helped):
            return True
    return False
