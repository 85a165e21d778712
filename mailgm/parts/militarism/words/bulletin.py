"""What the public report adds to the results: the powers' accounts, holdings and agreements."""

from collections import defaultdict
from collections.abc import Iterator

from mailgm.language.orders.write import print_order
from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.holdings import holders, state_of
from mailgm.parts.militarism.rules.orders import Fly, Friendly, StackOrder
from mailgm.parts.militarism.rules.resolver import StackedResolver
from mailgm.reports.words import bulletin, counted, explain, listed
from mailgm.rules import play
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant


@bulletin.register
def _bulletin(rule: StackedResolver, played: Adjudication) -> list[str]:
    variant = rule.variant
    lines = [_note(variant, result) for result in played.results if result.ok and _needs_note(result)]
    if played.phase.kind is PhaseKind.RETREATS:
        return lines
    lines += [_accounts_line(variant, event) for event in played.events if isinstance(event, outcomes.SupplyAccounts)]
    lines += _holdings_lines(variant, played.position)
    lines += _agreement_lines(variant, played.position)
    return lines


def _needs_note(result: Result) -> bool:
    """Say whether some units stayed or planes changed base, which a success that is printed bare wouldn't show."""
    order, reason = result.order, result.reason
    if not (isinstance(reason, outcomes.Flew) and isinstance(order, StackOrder)):
        return isinstance(reason, outcomes.InPart)
    expected = {order.space}
    if isinstance(order, Fly) and order.landings:
        expected = set(order.landings)
    return bool(reason.lost) or set(reason.landed) != expected or isinstance(reason.mission, outcomes.InPart)


def _note(variant: Variant, result: Result) -> str:
    power = variant.powers[result.order.power].name
    return f"{power}'s {print_order(result.order, variant)}: {explain(result.reason, variant)}."


def _accounts_line(variant: Variant, accounts: outcomes.SupplyAccounts) -> str:
    items = [f"upkeep {accounts.upkeep}", f"builds {accounts.built}", f"unspent {max(accounts.unspent, 0)}"]
    if accounts.charges:
        items.insert(0, f"annihilated {accounts.charges}")
    power = variant.powers[accounts.power].name
    return f"{power}: {counted(accounts.points, 'supply point')}; {', '.join(items)}."


def _holdings_lines(variant: Variant, position: Position) -> Iterator[str]:
    """List the spaces whose holder a map does not show: empty, and neither owned nor held from the start."""
    held_at_start = holders(play.opening(variant, ""))
    stacks = forces.stacks(position.units)
    names_by_power = defaultdict(list)
    for space, power in holders(position).items():
        if space not in stacks and power not in (held_at_start.get(space), position.centers.get(space)):
            names_by_power[power].append(variant.board.name(space))
    for power, names in sorted(names_by_power.items()):
        yield f"{variant.powers[power].name} also holds {listed(sorted(names))}."


def _agreement_lines(variant: Variant, position: Position) -> Iterator[str]:
    state = state_of(position)
    powers, board = variant.powers, variant.board
    shared = [unit for unit in position.units if forces.is_shared(unit)]
    for unit in dict.fromkeys(shared):
        carrier, carried = (powers[half.power].adjective for half in forces.halves(unit))
        yield f"In {board.name(unit.province)}, {carrier} ships have {carried} corps aboard."
    for loan in state.loans:
        yield f"{powers[loan.to].name} may stand in {board.name(loan.center)} and leave it to {powers[loan.by].name}."
    for welcome in state.welcomes:
        yield _welcome_line(variant, welcome)


def _welcome_line(variant: Variant, welcome: Friendly) -> str:
    host = variant.powers[welcome.by].name
    verb = "opened" if welcome.open else "closed"
    where = variant.board.name(welcome.space) if welcome.space else "its spaces"
    return f"{host} has {verb} {where} to {_guests(variant, welcome)}."


def _guests(variant: Variant, welcome: Friendly) -> str:
    nation = variant.powers[welcome.guest].adjective
    if welcome.for_supply:
        return f"{nation} supply lines"
    planes = f"{nation} planes"
    if welcome.planes:
        planes = counted(welcome.planes, f"{nation} plane")
    if welcome.base:
        planes += f" from {variant.board.name(welcome.base)}"
    return planes
