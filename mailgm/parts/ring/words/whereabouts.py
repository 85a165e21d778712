"""What is told of the Ring's whereabouts: to the power that knows, to the public, and to all when the game is over."""

from collections.abc import Iterator, Sequence

from mailgm.language.orders.write import print_order
from mailgm.parts.ring.rules import HiddenArtefact
from mailgm.parts.ring.rules import orders as deeds
from mailgm.parts.ring.rules.state import DEALT, Ring, State, bearer, find_ring, known_to, takers
from mailgm.reports.words import briefing, bulletin, counted, epilogue, explain, sentence, the_unit
from mailgm.rules.adjudication import Adjudication, Event, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order, UnitOrder
from mailgm.rules.position import Position, Unit
from mailgm.rules.variant import Variant

_DEEDS = {
    deeds.TakeRing: ("take", "takes it"),
    deeds.GiveRing: ("hand on", "hands it on"),
    deeds.TakeOffRing: ("take off", "takes it off"),
    deeds.DropRing: ("drop", "drops it"),
    deeds.PutOnRing: ("put on", "puts it on"),
}


@briefing.register(HiddenArtefact)
def _knowledge(rule: HiddenArtefact, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    position = known_to(position, power)
    ring = find_ring(position)
    lines = [_whereabouts(rule, position, ring)] if ring else []
    if ring and ring.state is State.LYING:
        lines = [f"{lines[0]} {_how_to_take(rule, position, position.occupant[ring.at], orders)}"]
    if position.phase.kind is PhaseKind.MOVES and orders and all(order.secret for order in orders):
        lines.append(
            "A secret order doesn't count as a move. Order a unit too, if only to hold, or you miss this turn."
        )
    if power in takers(position):
        lines.append("Your units have a standing order to take the Ring. NEVER TAKE THE RING ends it.")
    return [*lines, *_warnings(rule, position, orders)]


@bulletin.register(HiddenArtefact)
def _worn(rule: HiddenArtefact, played: Adjudication) -> list[str]:
    ring = find_ring(played.position)
    put_on = any(isinstance(result.reason, deeds.PutOn) for result in played.results)
    if ring and ring.worn and (put_on or played.phase.kind is PhaseKind.MOVES):
        return [_whereabouts(rule, played.position, ring)]
    return []


@epilogue.register(HiddenArtefact)
def _journey(rule: HiddenArtefact, history: Sequence[Adjudication]) -> list[str]:
    if not history:
        return []
    variant, dealt, last = rule.variant, history[0].position.fact(DEALT, str), history[-1].position
    lines = [f"The Ring was hidden in {variant.board.name(dealt)}."] if dealt else []
    for played in history:
        if happenings := list(_happenings(variant, played)):
            lines.append(f"{variant.calendar.title(played.phase)}: {'; '.join(happenings)}.")
    if ring := find_ring(last):
        holder = bearer(last, ring)
        how = f"was with {the_unit(holder, variant)}" if holder else f"lay in {variant.board.name(ring.at)}"
        lines.append(f"At the end the Ring {how}.")
    return lines


def _whereabouts(rule: HiddenArtefact, position: Position, ring: Ring) -> str:
    variant, holder = rule.variant, bearer(position, ring)
    if holder is None:
        return f"The Ring lies in {variant.board.name(ring.at)}."
    who = the_unit(holder, variant, "aboard the fleet in" if ring.aboard else "in")
    if ring.state is State.CARRIED:
        return sentence(f"{who} carries the Ring")
    if ring.state is State.PERMANENT:
        return sentence(f"{who} wears the Ring for good")
    if ring.owes_move:
        return sentence(f"{who} wears the Ring, and must hold in the next moves")
    if not rule.lore.permanent_after:
        return sentence(f"{who} wears the Ring")
    left = counted(rule.lore.permanent_after - ring.turns, "more turn")
    return sentence(f"{who} wears the Ring. After {left} of wearing, it can never be taken off")


def _how_to_take(rule: HiddenArtefact, position: Position, finder: Unit, orders: Sequence[Order]) -> str:
    order = deeds.TakeRing(finder)
    if rule.check(position, order):
        return "It is too deep for your fleet there to recover."
    if any(result.ok and isinstance(result.order, deeds.TakeRing) for result in rule.rehearse(position, orders)):
        return "Your unit there is to take it."
    return f"To carry it, write: {print_order(order, rule.variant)}"


def _warnings(rule: HiddenArtefact, position: Position, orders: Sequence[Order]) -> Iterator[str]:
    """For the orders that are legal but, as things stand, won't work. An illegal one has a warning of its own."""
    for result in rule.rehearse(position, orders):
        order = result.order
        if isinstance(order, UnitOrder) and not result.ok and rule.check(position, order) is None:
            unit, why = the_unit(order.unit, rule.variant), explain(result.reason, rule.variant)
            yield f"As things stand, {unit} can't {_DEEDS[type(order)][0]} the Ring: {why}."


def _happenings(variant: Variant, played: Adjudication) -> Iterator[str]:
    """In the order in which they happen within a phase."""
    done = {type(r.order): r for r in played.results if r.ok and not isinstance(r.reason, deeds.AlreadyHeld)}
    yield from (_deed(variant, done[kind]) for kind in _DEEDS if kind in done)
    yield from filter(None, (_news(variant, event) for event in played.events))


def _deed(variant: Variant, result: Result) -> str:
    order = result.order
    assert isinstance(order, UnitOrder), "each of the deeds is a unit's"
    return f"{the_unit(order.unit, variant)} {_DEEDS[type(order)][1]}"


def _news(variant: Variant, event: Event) -> str:
    if isinstance(event, deeds.RingPermanent):
        return "it can no longer be taken off"
    if not isinstance(event, deeds.RingNews) or (isinstance(event, deeds.RingFound) and event.again):
        return ""
    who, where = variant.powers[event.power].name, variant.board.name(event.province)
    return {
        deeds.RingFound: f"{who} finds it in {where}",
        deeds.RingReceived: f"{who} receives it in {where}",
        deeds.RingBorne: f"{who} brings it to {where}",
        deeds.RingLost: f"its bearer is destroyed, and it is left in {where}",
    }[type(event)]
