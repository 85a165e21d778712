"""Words for the Ring: its orders' outcomes, its news, and the endings that turn on it."""

from mailgm.parts.ring.rules import endings, events
from mailgm.parts.ring.rules import reasons as ring_reasons
from mailgm.reports.words import announce, explain, explain_with_fixed_words, sentence, the_unit
from mailgm.rules.reasons import Reason
from mailgm.rules.variant import Variant

_FIXED_WORDS: dict[type[Reason], str] = {
    ring_reasons.TakenOff: "the Ring is taken off, and its place is secret again",
    ring_reasons.AlreadyHeld: "it has the Ring already, and keeps it",
    ring_reasons.DestroyedFirst: "the unit was destroyed before it could put on the Ring",
    ring_reasons.HandedAlready: "the Ring is handed on only once a season",
    ring_reasons.RingNotWorn: "it isn't wearing the Ring",
    ring_reasons.CannotWear: "only a starred unit can put on the Ring",
    ring_reasons.InRetreat: "a unit that has been driven out of a province can't pick anything up there",
    ring_reasons.NoHandingOn: (
        "the Ring isn't handed on in this game: one unit drops it, and another moves in and takes it"
    ),
    ring_reasons.MoveSpent: "it holds, since this move is the price of putting on the Ring",
}


explain_with_fixed_words(_FIXED_WORDS)


@explain.register
def _put_on(reason: ring_reasons.PutOn, variant: Variant) -> str:
    if reason.costs_next_move:
        return "it wears the Ring, at the price of its next move"
    return "it wears the Ring"


@explain.register
def _no_ring_here(reason: ring_reasons.NoRingHere, variant: Variant) -> str:
    return f"the Ring doesn't lie in {variant.board.name(reason.province)}, and it is taken before the unit moves"


@explain.register
def _not_adjacent(reason: ring_reasons.NotAdjacent, variant: Variant) -> str:
    here = variant.board.name(reason.giver.province)
    there = variant.board.name(reason.province)
    return f"the Ring is handed only to a neighbour, and {here} does not border {there}"


@explain.register
def _no_one_there(reason: ring_reasons.NoOneThere, variant: Variant) -> str:
    return f"there is no unit in {variant.board.name(reason.province)} to hand it to"


@explain.register
def _lacks_ring(reason: ring_reasons.LacksRing, variant: Variant) -> str:
    if reason.lies_here:
        return 'the Ring lies there, but the unit hasn\'t been ordered to take it ("takes the Ring")'
    return "the unit doesn't have the Ring"


@explain.register
def _is_worn(reason: ring_reasons.RingIsWorn, variant: Variant) -> str:
    if reason.permanent:
        return "it wears the Ring for good"
    return "it is wearing the Ring, and has not taken it off"


@explain.register
def _lost_at_sea(reason: ring_reasons.LostAtSea, variant: Variant) -> str:
    if reason.for_anyone:
        return "in this game no one recovers the Ring from the sea"
    return "only a double or triple army, afloat or aboard a fleet, recovers the Ring from the sea"


@explain.register
def _support_barred(reason: ring_reasons.SupportBarred, variant: Variant) -> str:
    wearer = the_unit(reason.wearer, variant)
    master = variant.powers[reason.master].name
    return f"{wearer} wears the Ring for good, so support passes only between it and its own or {master}'s units"


@announce.register
def _found(event: events.RingFound, variant: Variant) -> str:
    where = variant.board.name(event.province)
    if event.again:
        return f"The Ring lies in {where}, where your unit is."
    return f"You have found the Ring. It lies in {where}, and stays there until a unit is ordered to take it."


@announce.register
def _received(event: events.RingReceived, variant: Variant) -> str:
    giver = the_unit(event.giver, variant)
    return sentence(f"{giver} has handed the Ring to your unit in {variant.board.name(event.province)}")


@announce.register
def _borne(event: events.RingBorne, variant: Variant) -> str:
    return f"The Ring has gone with your unit to {variant.board.name(event.province)}."


@announce.register
def _lost(event: events.RingLost, variant: Variant) -> str:
    unit = "Your Ring-bearer"
    if event.worn:
        unit = f"{variant.powers[event.power].name}'s Ring-wearer"
    return f"{unit} is destroyed, and the Ring is left in {variant.board.name(event.province)}."


@announce.register
def _permanent(event: events.RingPermanent, variant: Variant) -> str:
    return sentence(f"{the_unit(event.wearer, variant)} has worn the Ring too long, and can never take it off")


@announce.register
def _champion_destroyed(event: endings.ChampionDestroyed, variant: Variant) -> str:
    return sentence(f"{the_unit(event.champion, variant)} is destroyed")


@announce.register
def _delivered(ending: endings.WonByDelivery, variant: Variant) -> str:
    assert ending.winner, "a delivery has its winner"
    winner = variant.powers[ending.winner].name
    return f"{winner} has brought the Ring into {variant.board.name(ending.province)}, and wins."


@announce.register
def _reclaimed(ending: endings.WonByWearing, variant: Variant) -> str:
    winner = variant.powers[ending.champion.power].name
    return sentence(f"{the_unit(ending.champion, variant)} wears the Ring, and {winner} wins")


@announce.register
def _champion_fell(ending: endings.WonByChampionsFall, variant: Variant) -> str:
    outcome = "no power is left to claim the victory"
    if ending.winner:
        outcome = f"{variant.powers[ending.winner].name} wins"
    return f"{variant.powers[ending.champion.power].name} has fallen, and {outcome}."
