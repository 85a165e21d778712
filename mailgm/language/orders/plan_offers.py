"""Offering a retreat, builds or removals for unread words that were sent ahead with the moves.

The offer is a plain list in the order of the words. It leaves out any condition, which the player can see.
"""

import re
from collections.abc import Sequence

from mailgm.language.orders.clues import Clue, Sort, UnreadText, provinces_named
from mailgm.language.orders.context import OrderContext
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Build, Disband, Order, Remove, Retreat
from mailgm.rules.position import Unit, UnitKind
from mailgm.rules.sheet import Alternatives, Plan

_OF_RETREATS = re.compile(r"\b(?:retreat|dislodg|retir|flee[s ]|(?:fall|pull)s? back|(?:kick|forc|push|driv)\w+ out)")
_OF_BUILDS = re.compile(r"\bbuil[dt]s? \w")
_OF_WINTER = re.compile(r"\b(?:this|in|the|for|come) winter\b")
_OF_REMOVALS = re.compile(r"\b(?:disband|remov)")
_OFF_THE_BOARD = re.compile(r"\b(?:otb|off|disband\w*)\b")
_CONDITIONAL = re.compile(r"(?:ps )?(?:if|should|in case) ")
_OTHERWISE = re.compile(r"\b(?:otherwise|else|if not)\b")


def plan_meant(text: UnreadText, above: Sequence[Order], context: OrderContext) -> Plan | None:
    """Find the plan that the words may be asking for. `above` are the letter's orders before them."""
    if context.phase.kind is not PhaseKind.MOVES or context.variant.resolver.name != "classic" or text.cancels:
        return None
    own = context.own_units()
    places = [clue for clue in text.clues if clue.sort is Sort.PLACE and clue.is_sure and not clue.is_negated]
    if _OF_RETREATS.search(text.plain) or _is_second_order(text, places, above):
        kind, lists = PhaseKind.RETREATS, _retreats(text, places, _likeliest_first(own, text, above), context)
    elif _OTHERWISE.search(text.plain):
        return None  # One list can't stand for two cases.
    elif _OF_BUILDS.search(text.plain) or (_OF_WINTER.search(text.plain) and not _OF_REMOVALS.search(text.plain)):
        kind, lists = PhaseKind.ADJUSTMENTS, [[build] for build in _builds(text, places, context)]
    elif _OF_REMOVALS.search(text.plain):
        named = dict.fromkeys(unit for place in places for unit in own if unit.province in place.values)
        kind, lists = PhaseKind.ADJUSTMENTS, [[Remove(unit)] for unit in named]
    else:
        return None
    if not lists:
        return None
    return Plan(context.next(kind), tuple(Alternatives(tuple(orders)) for orders in lists))


def _is_second_order(text: UnreadText, places: Sequence[Clue], above: Sequence[Order]) -> bool:
    """Say whether it opens with a condition on a unit that has its order, which only a retreat can depend on."""
    if not (places and _CONDITIONAL.match(text.plain)) or text.corrects or "?" in text.words:
        return False
    is_of_winter = _OF_BUILDS.search(text.plain) or _OF_REMOVALS.search(text.plain)
    return not is_of_winter and any(order.slot in places[0].values for order in above)


def _likeliest_first(own: Sequence[Unit], text: UnreadText, above: Sequence[Order]) -> list[Unit]:
    """List the units that the text names, or else all of the kind that it names, the last ordered first."""
    named = [unit for unit in own if unit.province in provinces_named(text.clues)]
    kinds = {clue.values[0] for clue in text.clues if clue.sort is Sort.UNIT and clue.is_sure and clue.values}
    ranks = {order.slot: rank for rank, order in enumerate(above)}
    of_its_kind = [unit for unit in own if unit.kind in kinds] or own
    return named or sorted(of_its_kind, key=lambda unit: -ranks.get(unit.province, -1))


def _retreats(
    text: UnreadText, places: Sequence[Clue], units: Sequence[Unit], context: OrderContext
) -> list[list[Order]]:
    """List the retreats of the first unit that could go to any of these places."""
    places = [place for place in places if place.after != "from"]
    for unit in units:
        within_reach = sorted(unit.moves(context.variant.board), key=str)
        refuges = dict.fromkeys(to for place in places for to in within_reach if to.province in place.values)
        retreats: list[Order] = [Retreat(unit, to) for to in refuges]
        if _OFF_THE_BOARD.search(text.plain):
            retreats.append(Disband(unit))
        if retreats:
            return [retreats]
    return []


def _builds(text: UnreadText, places: Sequence[Clue], context: OrderContext) -> list[Order]:
    """List a build for each home centre that is named, of the kind of unit that is named last before it."""
    kinds = [clue for clue in text.clues if clue.sort in (Sort.UNIT, Sort.UNITS) and clue.values]
    builds: dict[str, Order] = {}
    for place in places:
        earlier = [clue for clue in kinds if clue.offset < place.offset]
        for power in context.powers if earlier else ():
            for province in set(place.values).intersection(context.position.homes.get(power, ())):
                unit = Unit(power, UnitKind(earlier[-1].values[0]), province)
                if context.variant.can_stand(unit):
                    builds.setdefault(province, Build(unit))
    return list(builds.values())
