"""Supply points, warnings and agreements in a game with stacked units: for one player's receipt, and for the report."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from mailgm.language.orders.write import print_order
from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.forces import ForceType
from mailgm.parts.militarism.rules.holdings import affairs, holders
from mailgm.parts.militarism.rules.orders import Fly, Friendly, StackBuild, StackMove, StackOrder
from mailgm.parts.militarism.rules.resolver import StackedResolver
from mailgm.parts.militarism.rules.supply import Supply
from mailgm.parts.militarism.rules.winter import Books
from mailgm.parts.militarism.words.outcomes import NOUNS, headcount
from mailgm.reports.words import briefing, bulletin, counted, explain, listed
from mailgm.rules import play
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.position import Position, Unit
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant

_OWN_DOING = (
    Illegal,
    outcomes.UsedUp,
    outcomes.TooFewLeft,
    outcomes.NoRoom,
    outcomes.StillAboard,
    outcomes.TooFewPoints,
    outcomes.TooManyPlanes,
    outcomes.RemovalNotNeeded,
)
"""The failures that a power's own orders bring on, so that a receipt can foresee them."""


@briefing.register
def _briefing(rule: StackedResolver, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    """The warnings come of playing the phase with the power's orders and no one else's."""
    variant = rule.variant
    trial = play.play(variant, position, orders)
    results = [result for result in trial.results if result.order.power == power]
    warnings = [line for result in results for line in _warnings(variant, position, result)]
    if position.phase.kind is PhaseKind.ADJUSTMENTS:
        books = Books(variant, position, power, orders)
        return [_points(variant, position, power), *_winter(variant, books), *warnings]
    return [_points(variant, position, power), *warnings, *_hunger(variant, trial.position, power)]


def _points(variant: Variant, position: Position, power: str) -> str:
    supply, charges = Supply(variant.board, position, power), affairs(position).charges.get(power, 0)
    upkeep = forces.cost([*supply.units, *(each.unit for each in position.dislodged if each.unit.power == power)])
    spare = supply.points - charges - upkeep
    owed = f", annihilated units cost {charges}" if charges else ""
    balance = f"leaves {spare} to build with" if spare >= 0 else f"is {-spare} more than you can pay"
    when = "" if position.phase.kind is PhaseKind.ADJUSTMENTS else " in the Winter, as things stand"
    return f"You have {counted(supply.points, 'supply point')}{owed} and upkeep is {upkeep}, which {balance}{when}."


def _winter(variant: Variant, books: Books) -> Iterator[str]:
    if books.builds.built:
        yield f"Your builds cost {forces.cost(books.builds.built)}, leaving {max(books.accounts().unspent, 0)}."
    options = [
        f"{_kinds(count, kind)} at {forces.COSTS[kind]}" for kind in ForceType if (count := books.can_build(kind))
    ]
    if options:
        can = "can still" if books.builds.built else "can"
        yield f"You {can} build up to {listed(options, 'or')}. Points aren't saved."
    if books.by_default:
        yield f"Unless you remove others, you will lose {_placed(variant, books.by_default)}."
    if books.starved:
        yield f"Warning: for want of supply you will lose {_placed(variant, books.starved)}."


def _warnings(variant: Variant, position: Position, result: Result) -> Iterator[str]:
    order, reason = result.order, result.reason
    if not isinstance(order, StackOrder):
        return
    if isinstance(reason, outcomes.Flew):
        if reason.lost:
            planes = f"{counted(reason.lost, 'plane')} from {variant.board.name(order.space)}"
            yield f"Warning: as things stand, {planes} will have nowhere to land, and be annihilated."
        elif isinstance(order, Fly) and order.to and _looks_like_a_move(position, order, reason):
            to = variant.board.name(order.to)
            yield f"Planes sent to {to} on a mission fly back to their base. To land them there, add (L) {to}."
        reason = reason.mission
    if play.check(variant, position, order):
        return
    units, why = (reason.left, reason.why) if isinstance(reason, outcomes.InPart) else (order.units, reason)
    if isinstance(why, outcomes.NoPartner):
        yield f"Warning: no other order of yours gives {_placed(variant, units)} a partner with which to form a C/T."
    elif isinstance(why, outcomes.TooFewShips) and isinstance(order, StackMove):
        yield f"Warning: {print_order(order, variant)} needs another power's convoy, since {explain(why, variant)}."
    elif _is_foreseeable(why, order):
        share = f" for {headcount(units)}" if len(units) < len(order.units) else ""
        yield f"Warning: {print_order(order, variant)} will fail{share}: {explain(why, variant)}."


def _looks_like_a_move(position: Position, order: Fly, flew: outcomes.Flew) -> bool:
    own_ground = holders(position).get(order.to or "") == order.power
    return own_ground and not (order.landings or order.aided or order.cut or order.to in flew.landed)


def _is_foreseeable(reason: Reason, order: Order) -> bool:
    return isinstance(reason, _OWN_DOING) or (isinstance(order, StackBuild) and not reason.ok)


def _hunger(variant: Variant, position: Position, power: str) -> Iterator[str]:
    supply = Supply(variant.board, position, power)
    if supply.cut_off:
        lost = _placed(variant, supply.cut_off)
        yield f"Warning: out of supply after these orders, and lost in the Winter unless a line opens: {lost}."
    for pocket in supply.pockets if len(supply.pockets) > 1 else ():
        if pocket.spare < 0:
            centres = listed(map(variant.board.name, pocket.centers))
            yield (
                f"Warning: after these orders the units that draw on {centres} are cut off from your other centres."
                f" They cost {forces.cost(pocket.units)}, with {pocket.points} points to keep them."
            )


@bulletin.register
def _bulletin(rule: StackedResolver, played: Adjudication) -> list[str]:
    variant, position = rule.variant, played.position
    accounts = [_account(variant, event) for event in played.events if isinstance(event, outcomes.Accounts)]
    notes = [
        f"{variant.powers[result.order.power].name}'s {print_order(result.order, variant)}:"
        f" {explain(result.reason, variant)}."
        for result in played.results
        if result.ok and _says_less_than_happened(result)
    ]
    if played.phase.kind is PhaseKind.RETREATS:
        return notes
    return [*notes, *accounts, *_holdings(variant, position), *_agreements(variant, position)]


def _says_less_than_happened(result: Result) -> bool:
    """An order that succeeds is printed bare, which isn't enough if some units stayed or planes changed base."""
    order, reason = result.order, result.reason
    if isinstance(reason, outcomes.Flew) and isinstance(order, StackOrder):
        listed_too = order.landings if isinstance(order, Fly) else ()
        strayed = reason.lost or set(reason.landed) != set(listed_too or [order.space])
        return bool(strayed) or isinstance(reason.mission, outcomes.InPart)
    return isinstance(reason, outcomes.InPart)


def _account(variant: Variant, accounts: outcomes.Accounts) -> str:
    items = [f"upkeep {accounts.upkeep}", f"builds {accounts.built}", f"unspent {max(accounts.unspent, 0)}"]
    if accounts.charges:
        items.insert(0, f"annihilated {accounts.charges}")
    return f"{variant.powers[accounts.power].name}: {counted(accounts.points, 'supply point')}; {', '.join(items)}."


def _holdings(variant: Variant, position: Position) -> Iterator[str]:
    """The spaces whose holder a map does not show: empty, and neither owned nor held from the start."""
    at_first, stacks = holders(play.opening(variant, "")), forces.stacks(position.units)
    held = defaultdict(list)
    for space, power in holders(position).items():
        if space not in stacks and power not in (at_first.get(space), position.centers.get(space)):
            held[power].append(variant.board.name(space))
    for power in sorted(held):
        yield f"{variant.powers[power].name} also holds {listed(sorted(held[power]))}."


def _agreements(variant: Variant, position: Position) -> Iterator[str]:
    known, powers, board = affairs(position), variant.powers, variant.board
    for unit in dict.fromkeys(filter(forces.is_shared, position.units)):
        carrier, carried = (powers[half.power].adjective for half in forces.halves(unit))
        yield f"In {board.name(unit.province)}, {carrier} ships have {carried} corps aboard."
    for loan in known.loans:
        yield f"{powers[loan.to].name} may stand in {board.name(loan.center)} and leave it to {powers[loan.by].name}."
    yield from (_welcome(variant, word) for word in known.welcomes)


def _welcome(variant: Variant, word: Friendly) -> str:
    where = variant.board.name(word.space) if word.space else "its spaces"
    guest = variant.powers[word.guest].adjective
    planes = counted(word.planes, f"{guest} plane") if word.planes else f"{guest} planes"
    planes += f" from {variant.board.name(word.base)}" if word.base else ""
    whom = f"{guest} supply lines" if word.for_supply else planes
    return f"{variant.powers[word.by].name} has {'opened' if word.open else 'closed'} {where} to {whom}."


def _kinds(count: int, kind: ForceType) -> str:
    return counted(count, *NOUNS[kind])


def _placed(variant: Variant, units: Iterable[Unit]) -> str:
    """As in "2 corps in Paris and 1 task force in Brest"."""
    by_space = defaultdict(list)
    for unit in forces.in_order(units):
        by_space[unit.province].append(unit)
    return listed(f"{headcount(stack)} in {variant.board.name(space)}" for space, stack in by_space.items())
