"""What one player's receipt says of supply points, and its warnings of orders that will go wrong."""

from collections.abc import Iterator, Sequence

from mailgm.language.orders.write import print_order
from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.forces import ForceType
from mailgm.parts.militarism.rules.holdings import holders, state_of
from mailgm.parts.militarism.rules.orders import Fly, StackBuild, StackMove, StackOrder
from mailgm.parts.militarism.rules.resolver import StackedResolver
from mailgm.parts.militarism.rules.supply import Supply
from mailgm.parts.militarism.rules.winter import PowerAdjustment
from mailgm.parts.militarism.words.forces import count_of, headcount, own_force
from mailgm.reports.words import briefing, counted, explain, listed
from mailgm.rules import play
from mailgm.rules.adjudication import Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.position import Position
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant

_FORESEEABLE = (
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
    """Write the receipt's lines. The warnings come of playing the phase with the power's orders and no one else's."""
    variant = rule.variant
    trial = play.play(variant, position, orders)
    warnings: list[str] = []
    for result in trial.results:
        if result.order.power == power:
            warnings += _order_warnings(variant, position, result)
    points = _points_line(variant, position, power)
    if position.phase.kind is PhaseKind.ADJUSTMENTS:
        adjustment = PowerAdjustment(variant, position, power, orders)
        return [points, *_winter_lines(variant, adjustment), *warnings]
    return [points, *warnings, *_supply_warnings(variant, trial.position, power)]


def _points_line(variant: Variant, position: Position, power: str) -> str:
    supply = Supply(variant.board, position, power)
    charges = state_of(position).charges.get(power, 0)
    dislodged = [each.unit for each in position.dislodged if each.unit.power == power]
    upkeep = forces.cost([*supply.units, *dislodged])
    spare = supply.points - charges - upkeep

    line = f"You have {counted(supply.points, 'supply point')}"
    if charges:
        line += f", annihilated units cost {charges}"
    line += f" and upkeep is {upkeep}"
    if spare >= 0:
        line += f", which leaves {spare} to build with"
    else:
        line += f", which is {-spare} more than you can pay"
    if position.phase.kind is not PhaseKind.ADJUSTMENTS:
        line += " in the Winter, as things stand"
    return f"{line}."


def _winter_lines(variant: Variant, adjustment: PowerAdjustment) -> Iterator[str]:
    built = adjustment.builds.built
    if built:
        yield f"Your builds cost {forces.cost(built)}, leaving {max(adjustment.accounts().unspent, 0)}."
    options = []
    for kind in ForceType:
        count = adjustment.builds_left(kind)
        if count:
            options.append(f"{count_of(count, kind)} at {forces.COSTS[kind]}")
    if options:
        can = "can still" if built else "can"
        yield f"You {can} build up to {listed(options, 'or')}. Points aren't saved."
    if adjustment.removed_by_default:
        yield f"Unless you remove others, you will lose {own_force(adjustment.removed_by_default, variant)}."
    if adjustment.starved:
        yield f"Warning: for want of supply you will lose {own_force(adjustment.starved, variant)}."


def _order_warnings(variant: Variant, position: Position, result: Result) -> Iterator[str]:
    order, reason = result.order, result.reason
    if not isinstance(order, StackOrder):
        return
    if isinstance(reason, outcomes.Flew):
        yield from _landing_warnings(variant, position, order, reason)
        reason = reason.mission
    if play.check(variant, position, order):  # The receipt points out an illegal order in any game.
        return

    units = order.units
    if isinstance(reason, outcomes.InPart):
        units, reason = reason.left, reason.why
    if isinstance(reason, outcomes.NoPartner):
        yield f"Warning: no other order of yours gives {own_force(units, variant)} a partner with which to form a C/T."
    elif isinstance(reason, outcomes.TooFewShips) and isinstance(order, StackMove):
        yield f"Warning: {print_order(order, variant)} needs another power's convoy, since {explain(reason, variant)}."
    elif _is_foreseeable(reason, order):
        share = f" for {headcount(units)}" if len(units) < len(order.units) else ""
        yield f"Warning: {print_order(order, variant)} will fail{share}: {explain(reason, variant)}."


def _landing_warnings(variant: Variant, position: Position, order: StackOrder, flew: outcomes.Flew) -> Iterator[str]:
    if flew.lost:
        planes = f"{counted(flew.lost, 'plane')} from {variant.board.name(order.space)}"
        yield f"Warning: as things stand, {planes} will have nowhere to land, and be annihilated."
    elif isinstance(order, Fly) and order.to and _looks_like_a_change_of_base(position, order, flew):
        to = variant.board.name(order.to)
        yield f"Planes sent to {to} on a mission fly back to their base. To land them there, add (L) {to}."


def _looks_like_a_change_of_base(position: Position, order: Fly, flew: outcomes.Flew) -> bool:
    """Say whether planes are sent to their own power's ground with nothing to do there, and don't land there."""
    is_own_ground = holders(position).get(order.to or "") == order.power
    says_more = order.landings or order.aided or order.cut
    return is_own_ground and not says_more and order.to not in flew.landed


def _is_foreseeable(reason: Reason, order: Order) -> bool:
    return isinstance(reason, _FORESEEABLE) or (isinstance(order, StackBuild) and not reason.ok)


def _supply_warnings(variant: Variant, position: Position, power: str) -> Iterator[str]:
    supply = Supply(variant.board, position, power)
    if supply.cut_off:
        lost = own_force(supply.cut_off, variant)
        yield f"Warning: out of supply after these orders, and lost in the Winter unless a line opens: {lost}."
    if len(supply.pockets) < 2:
        return
    for pocket in supply.pockets:
        if pocket.spare < 0:
            centres = listed(variant.board.name(center) for center in pocket.centers)
            yield (
                f"Warning: after these orders the units that draw on {centres} are cut off from your other centres."
                f" They cost {forces.cost(pocket.units)}, with {pocket.points} points to keep them."
            )
