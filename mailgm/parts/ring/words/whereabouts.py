"""What is told of the Ring's whereabouts: to the power that knows, to the public, and to all when the game is over."""

from collections.abc import Sequence
from typing import NamedTuple

from mailgm.language.orders.write import print_order
from mailgm.parts.ring.rules import HiddenArtefact
from mailgm.parts.ring.rules import reasons as ring_reasons
from mailgm.parts.ring.rules.events import RingBorne, RingFound, RingLost, RingNews, RingPermanent, RingReceived
from mailgm.parts.ring.rules.orders import DropRing, GiveRing, PutOnRing, TakeOffRing, TakeRing
from mailgm.parts.ring.rules.state import HIDING_PLACE_FACT, Ring, RingState, bearer, find_ring, known_to, takers
from mailgm.reports.words import briefing, bulletin, counted, epilogue, explain, sentence, the_unit
from mailgm.rules.adjudication import Adjudication, Event
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order, UnitOrder
from mailgm.rules.position import Position, Unit
from mailgm.rules.variant import Variant


class _Verb(NamedTuple):
    after_cannot: str
    in_the_story: str


# They are listed in the order in which they happen within a phase.
_VERBS: dict[type[Order], _Verb] = {
    TakeRing: _Verb("take", "takes it"),
    GiveRing: _Verb("hand on", "hands it on"),
    TakeOffRing: _Verb("take off", "takes it off"),
    DropRing: _Verb("drop", "drops it"),
    PutOnRing: _Verb("put on", "puts it on"),
}


@briefing.register(HiddenArtefact)
def _what_a_power_knows(rule: HiddenArtefact, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    # The view is taken again here, so that a caller who passed the true position would still give nothing away.
    position = known_to(position, power)
    lines = []
    ring = find_ring(position)
    if ring:
        line = _whereabouts(rule, position, ring)
        if ring.state is RingState.LYING:
            line += " " + _how_to_take(rule, position, position.occupant[ring.at], orders)
        lines.append(line)
    only_secret_orders = bool(orders) and all(order.secret for order in orders)
    if position.phase.kind is PhaseKind.MOVES and only_secret_orders:
        lines.append(
            "A secret order doesn't count as a move. Order a unit too, if only to hold, or you miss this turn."
        )
    if power in takers(position):
        lines.append("Your units have a standing order to take the Ring. NEVER TAKE THE RING ends it.")
    return lines + _warnings(rule, position, orders)


@bulletin.register(HiddenArtefact)
def _who_wears_it(rule: HiddenArtefact, played: Adjudication) -> list[str]:
    ring = find_ring(played.position)
    if ring is None or not ring.worn:
        return []
    just_put_on = any(isinstance(result.reason, ring_reasons.PutOn) for result in played.results)
    if just_put_on or played.phase.kind is PhaseKind.MOVES:
        return [_whereabouts(rule, played.position, ring)]
    return []


@epilogue.register(HiddenArtefact)
def _whole_story(rule: HiddenArtefact, history: Sequence[Adjudication]) -> list[str]:
    if not history:
        return []
    variant = rule.variant
    lines = []
    hiding_place = history[0].position.fact(HIDING_PLACE_FACT, str)
    if hiding_place:
        lines.append(f"The Ring was hidden in {variant.board.name(hiding_place)}.")
    for played in history:
        story = "; ".join(_story_of_phase(variant, played))
        if story:
            lines.append(f"{variant.calendar.title(played.phase)}: {story}.")
    last = history[-1].position
    ring = find_ring(last)
    if ring:
        unit = bearer(last, ring)
        if unit:
            lines.append(f"At the end the Ring was with {the_unit(unit, variant)}.")
        else:
            lines.append(f"At the end the Ring lay in {variant.board.name(ring.at)}.")
    return lines


def _whereabouts(rule: HiddenArtefact, position: Position, ring: Ring) -> str:
    variant = rule.variant
    unit = bearer(position, ring)
    if unit is None:
        return f"The Ring lies in {variant.board.name(ring.at)}."
    preposition = "aboard the fleet in" if ring.aboard else "in"
    who = the_unit(unit, variant, preposition)
    if ring.state is RingState.CARRIED:
        return sentence(f"{who} carries the Ring")
    if ring.state is RingState.PERMANENT:
        return sentence(f"{who} wears the Ring for good")
    if ring.owes_move:
        return sentence(f"{who} wears the Ring, and must hold in the next moves")
    if not rule.settings.permanent_after:
        return sentence(f"{who} wears the Ring")
    turns_left = counted(rule.settings.permanent_after - ring.turns, "more turn")
    return sentence(f"{who} wears the Ring. After {turns_left} of wearing, it can never be taken off")


def _how_to_take(rule: HiddenArtefact, position: Position, finder: Unit, orders: Sequence[Order]) -> str:
    take = TakeRing(finder)
    if rule.check(position, take):
        return "It is too deep for your fleet there to recover."
    for result in rule.preview(position, orders):
        if result.ok and isinstance(result.order, TakeRing):
            return "Your unit there is to take it."
    return f"To carry it, write: {print_order(take, rule.variant)}"


def _warnings(rule: HiddenArtefact, position: Position, orders: Sequence[Order]) -> list[str]:
    """Warn of the orders that are legal but, as things stand, won't work. An illegal one has a warning of its own."""
    lines = []
    for result in rule.preview(position, orders):
        order = result.order
        if result.ok or not isinstance(order, UnitOrder) or rule.check(position, order):
            continue
        unit = the_unit(order.unit, rule.variant)
        verb = _VERBS[type(order)].after_cannot
        why = explain(result.reason, rule.variant)
        lines.append(f"As things stand, {unit} can't {verb} the Ring: {why}.")
    return lines


def _story_of_phase(variant: Variant, played: Adjudication) -> list[str]:
    """Tell what was done with the Ring in one phase, and then what became of it."""
    done_by: dict[type[Order], Unit] = {}
    for result in played.results:
        had_effect = result.ok and not isinstance(result.reason, ring_reasons.AlreadyHeld)
        if had_effect and isinstance(result.order, UnitOrder):
            done_by[type(result.order)] = result.order.unit
    clauses = []
    for kind, verb in _VERBS.items():
        if kind in done_by:
            clauses.append(f"{the_unit(done_by[kind], variant)} {verb.in_the_story}")
    for event in played.events:
        clause = _story_of_event(variant, event)
        if clause:
            clauses.append(clause)
    return clauses


def _story_of_event(variant: Variant, event: Event) -> str | None:
    if isinstance(event, RingPermanent):
        return "it can no longer be taken off"
    if not isinstance(event, RingNews):
        return None
    who = variant.powers[event.power].name
    where = variant.board.name(event.province)
    match event:
        case RingFound(again=False):
            return f"{who} finds it in {where}"
        case RingReceived():
            return f"{who} receives it in {where}"
        case RingBorne():
            return f"{who} brings it to {where}"
        case RingLost():
            return f"its bearer is destroyed, and it is left in {where}"
    return None
