"""Words for the reasons and events of a game with stacked units."""

from collections import Counter

from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.legality import PLANE_RANGE
from mailgm.parts.militarism.rules.outcomes import Cause
from mailgm.parts.militarism.words.forces import headcount, noun, the_force
from mailgm.reports.words import (
    announce,
    counted,
    explain,
    explain_with_fixed_words,
    held_off,
    listed,
    sentence,
    stood_off,
)
from mailgm.rules import reasons
from mailgm.rules.board import Place, Terrain
from mailgm.rules.position import UnitKind
from mailgm.rules.variant import Variant

_FIXED_WORDS: dict[type[reasons.Reason], str] = {
    outcomes.Formed: "the C/T is formed",
    outcomes.Disembarked: "disembarks",
    outcomes.NoMission: "no mission",
    outcomes.RetreatedOverland: "the corps retreats overland, and its task force is lost",
    outcomes.StackDeadlock: "fails in a circle of moves that can't all be made",
    outcomes.ShipsUnused: "the convoy isn't used",
    outcomes.NoPartner: "a C/T needs a corps and a task force in the same space, both ordered to form it",
    outcomes.StillAboard: "stays aboard: neither half left, and they can't both stay",
    outcomes.TooManyPlanes: "a power needs two corps or task forces for each plane",
    outcomes.RemovalNotNeeded: "not needed, since the upkeep can be paid",
    outcomes.OwnSpace: "in its own space a unit can only support the entry of its own side",
    outcomes.StackCannotConvoy: "only a task force with no corps aboard convoys, in a sea that touches both shores",
    outcomes.OnlyAPassenger: "at sea a C/T obeys the owner of its task force",
    outcomes.WithItself: "that order must name another power",
}

_CAUSES = {
    Cause.NO_RETREAT: "for want of a retreat",
    Cause.OVERLAND: "in a retreat overland",
    Cause.NO_LANDING: "with nowhere to land",
    Cause.DESTROYED: "on the ground, by the holder of the space",
    Cause.DROWNED: "with no task force to carry it",
    Cause.NO_SUPPLY: "for want of supply",
}


explain_with_fixed_words(_FIXED_WORDS)


@explain.register
def _in_part(reason: outcomes.InPart, variant: Variant) -> str:
    outcome = explain(reason.outcome, variant)
    why = explain(reason.why, variant)
    return f"{outcome} (but for {headcount(reason.left)}: {why})"


@explain.register
def _flew(reason: outcomes.Flew, variant: Variant) -> str:
    phrases = []
    if not isinstance(reason.mission, outcomes.NoMission):
        phrases.append(explain(reason.mission, variant))
    if reason.landed:
        phrases.append(f"lands in {_landing_places(reason, variant)}")
    if reason.lost:
        phrases.append(f"{counted(reason.lost, 'plane')} lost, with nowhere to land")
    return "; ".join(phrases)


def _landing_places(reason: outcomes.Flew, variant: Variant) -> str:
    """List where the planes landed, with numbers unless all came down together."""
    counts = Counter(reason.landed)
    if len(counts) == 1 and not reason.lost:
        return variant.board.name(reason.landed[0])
    return listed(f"{variant.board.name(space)} ({count})" for space, count in counts.items())


@explain.register
def _stack_held(reason: outcomes.StackHeld, variant: Variant) -> str:
    if not reason.against:
        return "holds"
    return f"holds against {the_force(reason.against, variant, 'from')}"


@explain.register
def _entered(reason: outcomes.Entered, variant: Variant) -> str:
    phrases = ["moves by convoy" if reason.by_convoy else "moves"]
    if reason.dislodging:
        phrases.append(f"dislodges {the_force(reason.dislodging, variant)}")
    if reason.formed:
        phrases.append("forms a C/T")
    return listed(phrases)


@explain.register
def _air_support(reason: outcomes.AirSupport, variant: Variant) -> str:
    preposition = "from" if reason.attacking else "in"
    return f"supports {the_force(reason.helped, variant, preposition)}"


@explain.register
def _air_cut(reason: outcomes.AirCut, variant: Variant) -> str:
    return f"cuts the support of {the_force(reason.supporters, variant, 'from')}"


@explain.register
def _stack_stood_off(reason: outcomes.StackStoodOff, variant: Variant) -> str:
    return stood_off(the_force(reason.by, variant, "from"), reason.strength, reason.against)


@explain.register
def _stack_repulsed(reason: outcomes.StackRepulsed, variant: Variant) -> str:
    preposition = "from" if reason.head_on else "in"
    defenders = the_force(reason.by, variant, preposition)
    return held_off(defenders, reason.strength, reason.against, reason.head_on)


@explain.register
def _leader_failed(reason: outcomes.LeaderFailed, variant: Variant) -> str:
    return f"fails with its side's strongest group, {the_force(reason.leader, variant, 'from')}"


@explain.register
def _no_room(reason: outcomes.NoRoom, variant: Variant) -> str:
    words = f"there is no room in {variant.board.name(reason.space)}"
    if reason.rivals:
        words += f" for this group as well as {the_force(reason.rivals, variant, 'from')}"
    return words


@explain.register
def _no_sharing(reason: outcomes.NoSharing, variant: Variant) -> str:
    return f"blocked by {the_force(reason.others, variant)}: two nations can't share a space"


@explain.register
def _exchange_unmatched(reason: outcomes.ExchangeUnmatched, variant: Variant) -> str:
    return f"no unit in {variant.board.name(reason.space)} was ordered to make the exchange"


@explain.register
def _exchange_failed(reason: outcomes.ExchangeFailed, variant: Variant) -> str:
    return f"the exchange with {the_force(reason.partner, variant)} is off, since both moves must succeed"


@explain.register
def _gave_way(reason: outcomes.StackGaveWay, variant: Variant) -> str:
    return f"gives way to {the_force(reason.to, variant)}, by the GM's ruling"


@explain.register
def _too_few_ships(reason: outcomes.TooFewShips, variant: Variant) -> str:
    if not reason.ships:
        return "no task force was ordered to convoy it"
    return f"each corps needs a task force of its own, and the convoy has only {reason.ships}"


@explain.register
def _ships_dislodged(reason: outcomes.ShipsDislodged, variant: Variant) -> str:
    return f"the convoy is broken: its task forces were dislodged from {variant.board.name(reason.sea)}"


@explain.register
def _support_cut(reason: outcomes.SupportCut, variant: Variant) -> str:
    return f"cut by {the_force(reason.by, variant, 'from')}"


@explain.register
def _stack_dislodged(reason: outcomes.StackDislodged, variant: Variant) -> str:
    if not reason.by:
        return "must retreat, since two nations can't share a space"
    return f"dislodged by {the_force(reason.by, variant, 'from')}"


@explain.register
def _unmatched(reason: outcomes.Unmatched, variant: Variant) -> str:
    return f"no unit in {variant.board.name(reason.origin)} was so ordered"


@explain.register
def _nothing_to_do(reason: outcomes.NothingToDo, variant: Variant) -> str:
    if reason.attacks:
        return f"has no effect: the order doesn't say which of {reason.attacks} attacks to support"
    return "finds nothing to support or cut"


@explain.register
def _destroyed_on_ground(reason: outcomes.DestroyedOnGround, variant: Variant) -> str:
    return f"destroyed on the ground by {variant.powers[reason.by].name}"


@explain.register
def _used_up(reason: outcomes.UsedUp, variant: Variant) -> str:
    return f"no {noun(reason.unit)} in {variant.board.name(reason.unit.province)} is left for this order"


@explain.register
def _too_few_left(reason: outcomes.TooFewLeft, variant: Variant) -> str:
    return f"earlier orders leave only {headcount(reason.left)} in {variant.board.name(reason.left[0].province)}"


@explain.register
def _retreats_clashed(reason: outcomes.StackRetreatsClashed, variant: Variant) -> str:
    return f"annihilated, since {the_force(reason.others, variant, 'from')} retreated there too"


@explain.register
def _too_few_points(reason: outcomes.TooFewPoints, variant: Variant) -> str:
    return f"too dear, with {counted(reason.spare, 'supply point')} to spare there"


@explain.register
def _no_agreement(reason: outcomes.NoAgreement, variant: Variant) -> str:
    return f"there is no agreement on {variant.board.name(reason.center)}, which takes a LEND and a BORROW together"


@explain.register
def _no_planes_there(reason: outcomes.NoPlanesThere, variant: Variant) -> str:
    return f"no {variant.powers[reason.victim].adjective} plane was in {variant.board.name(reason.space)}"


@explain.register
def _not_held(reason: outcomes.NotHeld, variant: Variant) -> str:
    return f"the power doesn't hold {variant.board.name(reason.space)}"


@explain.register
def _centre_lost(reason: outcomes.CentreLost, variant: Variant) -> str:
    return f"{variant.powers[reason.to].name} captured {variant.board.name(reason.center)} first"


@explain.register
def _none_there(reason: outcomes.NoneThere, variant: Variant) -> str:
    unit = reason.unit
    return f"{variant.powers[unit.power].name} has no {noun(unit)} in {variant.board.name(unit.province)}"


@explain.register
def _none_dislodged(reason: outcomes.NoneDislodged, variant: Variant) -> str:
    unit = reason.unit
    return f"{variant.powers[unit.power].name} has no {noun(unit)} to retreat from {variant.board.name(unit.province)}"


@explain.register
def _wrong_force_type(reason: outcomes.WrongForceType, variant: Variant) -> str:
    return f"a {noun(reason.unit)} can't be given that order"


@explain.register
def _stack_out_of_reach(reason: outcomes.StackOutOfReach, variant: Variant) -> str:
    board, unit = variant.board, reason.unit
    here, there = board[unit.province], board[reason.to]
    if there.terrain is Terrain.IMPASSABLE:
        return f"{there.name} is impassable"
    if here is there:
        return f"the {noun(unit)} is already in {here.name}"
    if there.code not in here.borders:
        return f"{here.name} does not border {there.name}"
    barred_terrain = Terrain.LAND if unit.kind is UnitKind.FLEET else Terrain.SEA
    if there.terrain is barred_terrain:
        return f"no {noun(unit)} can enter {there.name}"
    return f"no {noun(unit)} can get from {board.name(unit.place)} to {board.name(Place(reason.to, reason.coast))}"


@explain.register
def _no_crossing(reason: outcomes.NoCrossing, variant: Variant) -> str:
    return f"it does not border {variant.board.name(reason.to)}, and no task force can convoy it there over one sea"


@explain.register
def _out_of_range(reason: outcomes.OutOfRange, variant: Variant) -> str:
    return f"{variant.board.name(reason.to)} is {reason.distance} spaces away, and a plane flies {PLANE_RANGE}"


@explain.register
def _not_over_target(reason: outcomes.NotOverTarget, variant: Variant) -> str:
    return f"a plane must fly to {variant.board.name(reason.target)} to give that support"


@explain.register
def _not_a_coast(reason: outcomes.NotACoast, variant: Variant) -> str:
    return f"{variant.board.name(reason.space)} is not a coastal province"


@explain.register
def _retreat_closed(reason: outcomes.RetreatClosed, variant: Variant) -> str:
    if reason.occupants:
        return f"there is no room beside {the_force(reason.occupants, variant)}"
    return f"{variant.board.name(reason.space)} is closed: the attack came from it, or it saw a standoff"


@explain.register
def _not_a_centre(reason: outcomes.NotASupplyCentre, variant: Variant) -> str:
    return f"{variant.board.name(reason.space)} is not a supply centre"


@announce.register
def _annihilated(event: outcomes.Annihilated, variant: Variant) -> str:
    verb = "is" if len(event.units) == 1 else "are"
    return sentence(f"{the_force(event.units, variant)} {verb} annihilated {_CAUSES[event.cause]}")


@announce.register
def _owners_disagreed(event: outcomes.OwnersDisagreed, variant: Variant) -> str:
    owners = listed(variant.powers[half.power].name for half in forces.halves(event.unit))
    where = variant.board.name(event.unit.province)
    return f"{owners} gave their C/T in {where} different orders, so it tried to disembark."
