"""Finding which orders some unread words may take back.

Throughout, `above` are the letter's orders before the words, and `standing` those on file that the letter leaves alone.
"""

from collections.abc import Sequence

from mailgm.language.orders import vocabulary
from mailgm.language.orders.clues import Sort, UnreadText, provinces_named
from mailgm.language.orders.fits import shape_of
from mailgm.language.orders.reading import Answer
from mailgm.language.orders.second_thoughts import regrets
from mailgm.rules.orders import Order
from mailgm.rules.variant import Variant

UNDOING = vocabulary.NEGATIONS | {"drop", "off", "leave"}

_SUPERSEDING = vocabulary.word_set("replace replaces replacing supersede supersedes")
_POINTING = vocabulary.word_set("that those above last first them")
_WHOLE_SET = vocabulary.word_set("all everything orders moves set lot")
_PLACES_IN_LIST = {"first": 0, "1": 0, "second": 1, "2": 1, "third": 2, "3": 2, "fourth": 3, "4": 3}
_MOST_SINGLED_OUT = 3


def withdrawals(
    text: UnreadText, above: Sequence[Order], standing: Sequence[Order], filings: Sequence[Answer], variant: Variant
) -> list[Answer]:
    """List the ways in which the text may take orders back, beside the `filings` that it may mean instead."""
    if standing and text.has(_SUPERSEDING) and text.has(vocabulary.EARLIER):
        return [Answer(clears=True)]
    names_nothing = not (filings or text.bears_on_orders or text.cancels)
    if names_nothing and above and regrets(text):
        return _by_place(text, above)
    if not (text.corrects or text.has(UNDOING) or text.plain in vocabulary.HESITATIONS):
        return []
    replaced = {order.slot for answer in filings for order in answer.sheet.orders}
    named = [order for order in _named(text, [*standing, *above], variant) if order.slot not in replaced]
    if named:
        one_by_one = [Answer(withdraws=(order,)) for order in named[:_MOST_SINGLED_OUT]]
        return list(dict.fromkeys([Answer(withdraws=tuple(named)), *one_by_one]))
    if filings or provinces_named(text.clues):
        return []
    if text.cancels:
        return _cancelled(text, above)
    is_hesitation = vocabulary.HESITATIONS.issuperset(text.plain.split())
    is_second_thought = text.has(vocabulary.CORRECTING) and text.has(_POINTING) and len(text.words) <= 10
    if above and (is_hesitation or is_second_thought):
        return [Answer(withdraws=(above[-1],))]
    return []


def disowned(text: UnreadText, above: Sequence[Order]) -> list[Answer]:
    """List the withdrawals for words that disown the orders. All of them are likeliest, unless one is counted out."""
    answers = _by_place(text, above)
    if text.has(frozenset(_PLACES_IN_LIST)):
        return answers
    return answers[::-1]


def _cancelled(text: UnreadText, above: Sequence[Order]) -> list[Answer]:
    """List the withdrawals for words that cancel something, and name no order."""
    if any(clue.sort is Sort.UNIT for clue in text.clues):
        return []
    if text.points_to_earlier_letters or (text.has(_WHOLE_SET | vocabulary.EARLIER) and not above):
        return [Answer(clears=True)]
    if above and (text.has(vocabulary.THE_ORDERS) or len(text.words) <= 5):
        return _by_place(text, above)
    return []


def _by_place(text: UnreadText, above: Sequence[Order]) -> list[Answer]:
    """Offer to withdraw the order above that the text counts out, or else the last one, and then all of them."""
    counted = [_PLACES_IN_LIST[word] for word in text.words if word in _PLACES_IN_LIST]
    order = above[-1]
    if counted and counted[0] < len(above):
        order = above[counted[0]]
    return list(dict.fromkeys([Answer(withdraws=(order,)), Answer(withdraws=tuple(above))]))


def _named(text: UnreadText, orders: Sequence[Order], variant: Variant) -> list[Order]:
    """Pick the orders that the text names: by their unit's province, or another in them, or a kind or a verb."""
    shapes = [shape_of(order, variant) for order in orders]
    provinces = provinces_named(text.clues)
    if provinces:
        named = [shape for shape in shapes if shape.origin in provinces]
        named = named or [shape for shape in shapes if not provinces.isdisjoint(shape.provinces)]
    else:
        said = {clue.values[0] for clue in text.clues if clue.is_sure and clue.values} - {"-"}
        named = [shape for shape in shapes if shape.kind in said or shape.verb in said]
    return [shape.order for shape in named]
