"""Words for the reasons and events of the regular game."""

from dataclasses import replace

from mailgm.reports.words import (
    announce,
    bulletin,
    explain,
    explain_with_fixed_words,
    held_off,
    listed,
    stood_off,
    the_unit,
    units_from,
)
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Eliminated
from mailgm.rules.board import Terrain
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic.resolver import ClassicResolver
from mailgm.rules.position import Draw, Ending, UnitKind
from mailgm.rules.variant import Variant

_FIXED_WORDS: dict[type[reasons.Reason], str] = {
    reasons.Supported: "the support is given",
    reasons.Convoyed: "the convoy sails",
    reasons.Done: "done",
    reasons.ByDefault: "no order was given",
    reasons.NotConvoyed: "no chain of fleets was ordered to convoy it",
    reasons.ConvoyParadox: "the convoy would decide its own fate, so by Szykman's rule it doesn't sail",
    reasons.PileSupportsOnce: "only one unit of a pile may support any one unit",
    reasons.Replaced: "a later order replaces it, since there are more orders than such units there",
    reasons.WrongPhase: "that kind of order can't be given in this phase",
    reasons.CannotConvoy: "only a fleet at sea can convoy, and only an army",
    reasons.OffTheRoute: "no possible convoy between those shores needs this fleet",
}


explain_with_fixed_words(_FIXED_WORDS)


@explain.register
def _supports_itself(reason: reasons.SupportsItself, variant: Variant) -> str:
    if variant.shares_provinces:
        return "a unit can't support itself, or another in its own province"
    return "a unit can't support itself"


@explain.register
def _overridden(reason: reasons.Overridden, variant: Variant) -> str:
    verb = "succeeds" if reason.ok else "fails"
    return f"{verb} by the GM's ruling: {reason.because}"


@explain.register
def _gave_way(reason: reasons.GaveWay, variant: Variant) -> str:
    return f"gives way to {the_unit(reason.to, variant)}, by the GM's ruling"


@explain.register
def _held(reason: reasons.Held, variant: Variant) -> str:
    if not reason.against:
        return "holds"
    return f"holds against {units_from(reason.against, variant)}"


@explain.register
def _moved(reason: reasons.Moved, variant: Variant) -> str:
    moves = "moves by convoy" if reason.by_convoy else "moves"
    if reason.dislodging:
        return f"{moves} and dislodges {the_unit(reason.dislodging, variant)}"
    return moves


@explain.register
def _went_aboard(reason: reasons.WentAboard, variant: Variant) -> str:
    return f"goes aboard, and is now in {variant.board.name(reason.province)}"


@explain.register
def _stood_off(reason: reasons.StoodOff, variant: Variant) -> str:
    return stood_off(the_unit(reason.by, variant, "from"), reason.strength, reason.against)


@explain.register
def _repulsed(reason: reasons.Repulsed, variant: Variant) -> str:
    by = the_unit(reason.by, variant, "from" if reason.head_on else "in")
    return held_off(by, reason.strength, reason.against, reason.head_on)


@explain.register
def _own_unit(reason: reasons.OwnUnitInTheWay, variant: Variant) -> str:
    return f"blocked by {the_unit(reason.unit, variant)}: no power dislodges its own unit"


@explain.register
def _no_help(reason: reasons.NoHelpAgainstOwnUnit, variant: Variant) -> str:
    defender, supporter = the_unit(reason.defender, variant), the_unit(reason.supporter, variant)
    return f"held off by {defender}: support from {supporter} doesn't count against its own side"


@explain.register
def _convoy_broken(reason: reasons.ConvoyBroken, variant: Variant) -> str:
    how = "was ruled to fail"
    if reason.by:
        how = f"was dislodged by {the_unit(reason.by, variant, 'from')}"
    return f"the convoy is broken: {the_unit(reason.fleet, variant)} {how}"


@explain.register
def _convoy_unused(reason: reasons.ConvoyUnused, variant: Variant) -> str:
    return f"{the_unit(reason.army, variant)} didn't go by this way"


@explain.register
def _deadlock(reason: reasons.Deadlock, variant: Variant) -> str:
    return f"held off by {the_unit(reason.defender, variant)}: attacks that hang on each other's supporters all fail"


@explain.register
def _cut(reason: reasons.Cut, variant: Variant) -> str:
    return f"cut by {units_from(reason.by, variant)}"


@explain.register
def _dislodged(reason: reasons.Dislodged, variant: Variant) -> str:
    return f"dislodged by {the_unit(reason.by, variant, 'from')}"


@explain.register
def _not_so_ordered(reason: reasons.NotSoOrdered, variant: Variant) -> str:
    return f"{the_unit(reason.unit, variant)} was not so ordered"


@explain.register
def _clashed(reason: reasons.RetreatsClashed, variant: Variant) -> str:
    return f"disbanded, since {units_from(reason.others, variant)} retreated there too"


@explain.register
def _not_needed(reason: reasons.NotNeeded, variant: Variant) -> str:
    if reason.due:
        return f"not used, with only {reason.due} due"
    return "not used, with none due"


@explain.register
def _no_such_unit(reason: reasons.NoSuchUnit, variant: Variant) -> str:
    return f"there is no unit in {variant.board.name(reason.province)}"


@explain.register
def _not_yours(reason: reasons.NotYourUnit, variant: Variant) -> str:
    return f"{the_unit(reason.unit, variant)} takes no orders from another power"


@explain.register
def _out_of_reach(reason: reasons.OutOfReach, variant: Variant) -> str:
    board, unit = variant.board, reason.unit
    here, there = board[unit.province], board[reason.place.province]
    if there.terrain is Terrain.IMPASSABLE:
        return f"{there.name} is impassable"
    if here is there:
        return f"the {unit.kind} is already in {here.name}"
    if there.code not in here.borders and here.code not in there.borders:
        return f"{here.name} does not border {there.name}"
    barred_terrain = Terrain.LAND if unit.kind is UnitKind.FLEET else Terrain.SEA
    if there.terrain is barred_terrain:
        return f"no {unit.kind} can enter {there.name}"
    return f"no {unit.kind} can get from {board.name(unit.place)} to {board.name(reason.place)}"


@explain.register
def _coast_needed(reason: reasons.CoastNeeded, variant: Variant) -> str:
    return f"it doesn't say which coast of {variant.board.name(reason.province)}"


@explain.register
def _no_convoy_possible(reason: reasons.NoConvoyPossible, variant: Variant) -> str:
    return f"it does not border {variant.board.name(reason.to)}, and no fleets are placed to convoy it there"


@explain.register
def _not_dislodged(reason: reasons.NotDislodged, variant: Variant) -> str:
    return f"the unit in {variant.board.name(reason.unit.province)} wasn't dislodged"


@explain.register
def _retreat_barred(reason: reasons.RetreatBarred, variant: Variant) -> str:
    name = variant.board.name(reason.place.province)
    if reason.occupant:
        return f"{the_unit(reason.occupant, variant)} is in the way"
    if reason.attacker:
        return f"the attack came from {name}"
    return f"a standoff in {name} has closed it to retreats"


@explain.register
def _not_a_home(reason: reasons.NotAHome, variant: Variant) -> str:
    return f"{variant.board.name(reason.province)} is not one of the power's home centres"


@explain.register
def _not_owned(reason: reasons.NotOwned, variant: Variant) -> str:
    return f"the power doesn't own {variant.board.name(reason.province)}"


@explain.register
def _occupied(reason: reasons.Occupied, variant: Variant) -> str:
    return f"{the_unit(reason.by, variant)} is already there"


@explain.register
def _cannot_build(reason: reasons.CannotBuild, variant: Variant) -> str:
    return f"no {variant.symbol(reason.unit)} can be built in {variant.board.name(reason.unit.province)}"


@announce.register
def _eliminated(event: Eliminated, variant: Variant) -> str:
    return f"{variant.powers[event.power].name} is out of the game."


@announce.register
def _ending(ending: Ending, variant: Variant) -> str:
    if ending.winner:
        return f"{variant.powers[ending.winner].name} wins."
    return "The game ends with no winner."


@announce.register
def _draw(ending: Draw, variant: Variant) -> str:
    return f"The game is a draw between {listed(variant.powers[power].name for power in ending.powers)}."


@bulletin.register
def _playing_short(rule: ClassicResolver, played: Adjudication) -> list[str]:
    if played.phase.kind is not PhaseKind.ADJUSTMENTS:
        return []
    # What a part supplies may change with the year, and the position has already gone on to the next.
    position = replace(played.position, phase=played.phase)
    lines = []
    for power in rule.variant.played_powers:
        short = rule.variant.supply(position, power) - len(position.forces_of(power))
        if short > 0:
            lines.append(f"{rule.variant.powers[power].name} plays {short} short.")
    return lines
