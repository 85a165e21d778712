"""Reading the orders that depend on the others in the letter, such as "A Mar S" and "all the rest hold"."""

from collections.abc import Sequence

from mailgm.language.orders.entries import Entry
from mailgm.language.orders.reader import OtherOrders, Refinement
from mailgm.language.orders.reading import UnreadableError
from mailgm.rules.orders import Convoy, Order, Support
from mailgm.rules.position import Unit
from mailgm.rules.sheet import OrderSheet

_MOST_DEFERRED = 200


def read_deferred(entries: Sequence[Entry], on_file: OrderSheet, refinements: Sequence[Refinement]) -> None:
    """Finish each entry whose reader asked to see the other orders first."""
    waiting = [index for index, entry in enumerate(entries) if entry.deferred]
    for index in waiting[_MOST_DEFERRED:]:
        entries[index].refuse("There are too many unfinished orders in this letter. Please write this one in full.")
    # "All the rest hold" is read last, and is never what a bare support supports.
    for index in sorted(waiting[:_MOST_DEFERRED], key=lambda index: entries[index].statement.is_whole):
        entry = entries[index]
        others = _other_orders(entries, index, on_file)
        try:
            for read in entry.deferred:
                entry.take(read(others), refinements)
        except UnreadableError as error:
            entry.refuse(str(error))
        if not entry.statement.is_whole and index + 1 < len(entries):
            following = entries[index + 1]
            if _is_wrapped_half(entry, following):
                following.choices = []
                following.remarks = []


def _other_orders(entries: Sequence[Entry], index: int, on_file: OrderSheet) -> OtherOrders:
    entry = entries[index]
    phase = entry.context.phase
    letter: list[Order] = []
    for other in entries:
        # An order in some other branch of an IF isn't given whenever this one is.
        branches = other.scope.branches
        if branches == entry.scope.branches[: len(branches)]:
            letter += other.orders(phase)
    preceding: list[Order] = []
    if index > 0:
        preceding = entries[index - 1].orders(phase)
    following: list[Order] = []
    if index + 1 < len(entries) and entries[index + 1].scope == entry.scope:
        following = entries[index + 1].orders(phase)
    filed = on_file.orders if entry.context.is_current(phase) else ()
    ends_line = not following or not entries[index + 1].statement.follows_order
    refers_back = entry.statement.follows_order and (ends_line or bool(entry.statement.value("BRACKETS")))
    return OtherOrders(letter, filed, entry.orders(phase), preceding, following, refers_back)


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
