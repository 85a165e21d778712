"""Giving one order to several units of a pile, as in "2 A Par H" and "both A Par-Bur".

The grammar passes over a number that opens a line, since players number their orders. Where units pile up it may be a
count instead, and only the rest of the letter can tell: a list's numbers begin at 1 and leave none out.
"""

import re
from collections.abc import Sequence

from mailgm.language.orders.entries import Entry
from mailgm.language.orders.statements import Statement
from mailgm.language.orders.tree import NUMERALS
from mailgm.rules.orders import Adjustment, Order, UnitOrder

_COUNT = re.compile(
    rf"""(?<![\w#.])(?<!order\ )(?<!unit\ )(?<!move\ )(?<!army\ )(?<!fleet\ )(?<!no\.\ )
    (?P<count>[2-9]|both|all|{"|".join(NUMERALS[2:])})
    \s*(?:[x×]\s*)?(?:of\ )?(?:my\ |the\ )?
    (?:(?:[af]|army|armies|fleets?|units?)\W*(?:in\ |at\ )?)?$""",
    re.IGNORECASE | re.VERBOSE,
)
"""Matches a count at the end of the words that lead up to a unit's province. "Order 2" and "#2" are no counts."""
_ITEM_NUMBER = re.compile(r"\W*(\d\d?)(?!\d)")
_BOTH = re.compile(r"\bboth\b", re.IGNORECASE)


def repeat_counted(entries: Sequence[Entry]) -> None:
    """Give each order that has a count to that many units."""
    last_item = 0
    for entry in entries:
        text = _with_opening(entry.statement)
        item = _ITEM_NUMBER.match(text)
        item_at = None
        if item and int(item[1]) in (1, last_item + 1):
            last_item, item_at = int(item[1]), item.start(1)
        if not entry.statement.units or not (entry.choices or entry.deferred):
            continue
        lead, _, rest = text.lower().partition(entry.statement.units[0].name.text.lower() or " ")
        counted = _COUNT.search(lead)
        if counted and counted.start() == item_at:
            _warn_of_item(entry, last_item, entries)
        elif counted:
            _repeat(entry, counted["count"])
        elif _BOTH.search(rest) and len(entry.choices) == 1 and _pile_size(entry) == 2:
            _repeat(entry, "both")


def _with_opening(statement: Statement) -> str:
    """Give a statement's text, with any number or word before it that the grammar passed over."""
    if not statement.line:
        return statement.text
    before = re.split(r"[,;:]|\. ", statement.line[: statement.start])[-1]
    if len(before.split()) > 2:
        return statement.text
    return before + statement.text


def _repeat(entry: Entry, word: str) -> None:
    """Repeat the entry's first order. A count that the pile can't meet is refused."""
    order = _first_order(entry)
    pile = _pile_size(entry)
    if word == "all":
        count = pile or 1
    elif word == "both":
        count = 2
    elif word in NUMERALS:
        count = NUMERALS.index(word)
    else:
        count = int(word)
    if pile == 1:
        return
    if pile and count > pile:
        entry.refuse(f"You have only {pile} such units there. Please give the right number, or a line for each.")
    elif order:
        others = [(phase, orders) for phase, orders in entry.choices if orders[:1] != [order]]
        entry.choices = [entry.choices[0]] * count + others
    else:
        entry.deferred = entry.deferred[:1] * count + entry.deferred[1:]


def _warn_of_item(entry: Entry, number: int, entries: Sequence[Entry]) -> None:
    """Tell the player that a number was taken for an item of a list, if it would also do as a count."""
    order = _first_order(entry)
    if not isinstance(order, UnitOrder):
        return
    phase, _ = entry.choices[0]
    others = [each for other in entries if other is not entry for each in other.orders(phase)]
    ordered = sum(isinstance(each, UnitOrder) and each.unit == order.unit for each in others)
    unordered = (_pile_size(entry) or number) - ordered
    if 1 < number <= unordered:
        entry.note(f"I took the {number} for the number of the line, so this orders one unit. Give each unit a line.")


def _first_order(entry: Entry) -> Order | None:
    if entry.choices and entry.choices[0][1]:
        return entry.choices[0][1][0]
    return None


def _pile_size(entry: Entry) -> int | None:
    """Count the units that the entry's order could be for. That isn't known of builds, or of a later phase."""
    order = _first_order(entry)
    context = entry.context
    if order is None:
        return _units_named(entry)
    if isinstance(order, Adjustment) or not context.is_current(entry.choices[0][0]):
        return None
    if isinstance(order, UnitOrder):
        return max(order.alike, 1)
    return 1


def _units_named(entry: Entry) -> int:
    """Count the units like the first that an unfinished order names."""
    for named in entry.statement.units[:1]:
        for unit in entry.context.own(named):
            return max(entry.context.position.units.count(unit), 1)
    return 1
