"""Finding how unread words may amend orders already given, as "For Rum read Ser" and "Other coast, sorry" do.

The wording isn't looked at. Words that name a province of an order, and another that could legally take its place, may
be asking for that.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from mailgm.language.orders.clues import Sort, UnreadText
from mailgm.language.orders.fits import Shape

_MOST_NAMES = 4
_SHORT_REMARK = 6
"""In words."""
_COAST = re.compile(r"\b(?:coast|[nsew]c)\b")
_TURNED_ROUND = re.compile(
    r"\b(?:(?:other|wrong) way a?round|vice versa|backwards"
    r"|(?:swap|reverse|switch) (?:them|those|these|(?:\w+ )?roles))\b"
)

Amendment = dict[Shape, Shape]
"""Gives the new order for each one that is changed."""


def amendments(text: UnreadText, given: Sequence[Shape], legal: Sequence[Shape]) -> list[Amendment]:
    """List the ways in which the text may change the `given` orders into `legal` ones."""
    found = [*_other_coasts(text, given, legal), *_changed_roles(text, given, legal)]
    for exchange in _exchanges(text, given):
        amendment = {}
        for shape in given:
            amended = _with_provinces_exchanged(shape, exchange, legal)
            if amended:
                amendment[shape] = amended
        if amendment and amendment not in found:
            found.append(amendment)
    return found


def _other_coasts(text: UnreadText, given: Sequence[Shape], legal: Sequence[Shape]) -> Iterator[Amendment]:
    names_side = any(clue.sort is Sort.COAST for clue in text.clues)
    if not (_COAST.search(text.plain) or (names_side and text.corrects)):
        return
    for shape in reversed(given):
        if shape.coasts and not shape.helps:
            for other in _like(shape, shape.provinces, legal):
                if other.coasts != shape.coasts:
                    yield {shape: other}


def _changed_roles(text: UnreadText, given: Sequence[Shape], legal: Sequence[Shape]) -> Iterator[Amendment]:
    """Yield each way to turn an attack round, so that the supporter moves and the mover supports."""
    if not _TURNED_ROUND.search(text.plain):
        return
    moves = {shape.provinces: shape for shape in given if shape.verb == "-"}
    for support in given:
        move = moves.get(support.provinces[1:])
        if move is None or support.verb != "S":
            continue
        attack = (support.origin, move.provinces[-1])
        new_moves, new_supports = _like(move, attack, legal), _like(support, (move.origin, *attack), legal)
        if new_moves and new_supports:
            yield {support: new_moves[0], move: new_supports[0]}


def _exchanges(text: UnreadText, given: Sequence[Shape]) -> Iterator[Mapping[str, str]]:
    """Yield each way to put one province in place of another. Which is the old one shows from the orders."""
    places = [clue for clue in text.clues if clue.sort is Sort.PLACE]
    names = list(dict.fromkeys(clue.values for clue in places))
    if len(names) > _MOST_NAMES:
        return
    provinces = list(dict.fromkeys(code for name in names for code in name))
    destinations = [shape.provinces[-1] for shape in given if shape.verb == "-" and shape.provinces]
    if not names and _TURNED_ROUND.search(text.plain):
        provinces = destinations[-2:]
    for one, other in combinations(provinces, 2):
        if one in destinations and other in destinations:
            yield {one: other, other: one}
        if names:
            yield {one: other}
            yield {other: one}
    if (text.corrects or len(text.plain.split()) <= _SHORT_REMARK) and sum(clue.is_sure for clue in places) <= 1:
        # With only the new province named, it may be for any move. The move's supports and convoys go with it.
        for old in reversed(destinations):
            yield from ({old: new} for new in provinces)


def _with_provinces_exchanged(shape: Shape, exchange: Mapping[str, str], legal: Sequence[Shape]) -> Shape | None:
    """Find the legal order that the exchange makes of this one. Only in a build or a removal may the unit change."""
    fixed = 0 if shape.verb in ("B", "D") else 1
    provinces = (*shape.provinces[:fixed], *(exchange.get(code, code) for code in shape.provinces[fixed:]))
    if provinces == shape.provinces:
        return None
    return next(iter(_like(shape, provinces, legal)), None)


def _like(shape: Shape, provinces: tuple[str, ...], legal: Sequence[Shape]) -> list[Shape]:
    """List the legal orders of the same sort with these provinces, and first those for the same force."""
    alike = [each for each in legal if each.provinces == provinces and each.verb == shape.verb]
    return sorted(alike, key=lambda each: each.symbol != shape.symbol)
