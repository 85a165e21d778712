"""Putting a letter's orders on a sheet: those for this phase as they are, and those for later phases as plans."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from mailgm.language.orders import choose
from mailgm.language.orders.entries import Entry
from mailgm.language.orders.outline import IfBlock, Scope
from mailgm.language.orders.write import print_order
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.conditions import Condition, Evidence
from mailgm.rules.orders import Order, UnitOrder
from mailgm.rules.sheet import Alternatives, Branch, Choice, OrderSheet, Plan, PlanStep

_OWN_RESULTS = "A move can't depend on its own season's results. For a later season, put “PHASE {}” above the IF."
_CANT_WAIT = "This is for the current phase, so it can't wait on a result. Please send it without the IF."

_Planned = tuple[Scope, Alternatives]


class SheetBuilder:
    """Makes one letter's sheet, and adds to each entry any remark that this calls for."""

    def __init__(self, conditions: Mapping[IfBlock, Sequence[Condition | None]]) -> None:
        self._conditions = conditions
        """The condition of each branch of each IF. A plain ELSE has None."""
        self._orders: dict[object, Order] = {}
        self.replaced: list[Order] = []
        """The orders that gave way to later ones for the same unit."""

    def build(self, entries: Iterable[Entry]) -> OrderSheet:
        """Make the sheet."""
        planned: dict[Phase, list[_Planned]] = {}
        for entry in entries:
            for phase, orders in entry.choices:
                if not orders:
                    continue
                if not entry.context.is_current(phase):
                    planned.setdefault(phase, []).append((entry.scope, Alternatives(tuple(orders))))
                elif not entry.scope.branches or self._applies_now(entry):
                    self._add(_first_sensible(orders, entry), entry)
        plans = [Plan(phase, self._steps(planned[phase], 0)) for phase in sorted(planned)]
        return OrderSheet(tuple(self._orders.values()), tuple(plans))

    def _add(self, order: Order, entry: Entry) -> None:
        """Add an order for the current phase, in place of any earlier one that it contradicts."""
        if isinstance(order, UnitOrder) and order.alike > 1 and order.shares_slot:
            self._add_for_pile(order, entry)
            return
        if order.shares_slot:
            self._orders[object()] = order
            return
        key = (order.power, order.slot)
        earlier = self._orders.get(key)
        if earlier is not None:
            if earlier.implies(order):
                return
            if earlier != order and not order.implies(earlier):
                entry.note(f"This replaces {print_order(earlier, entry.context.variant)}, above.")
                self.replaced.append(earlier)
        self._orders[key] = order

    def _add_for_pile(self, order: UnitOrder, entry: Entry) -> None:
        """Add an order for one of several like units. Once each has one, a further order replaces the earliest."""
        earlier = {key: other for key, other in self._orders.items() if other.slot == order.slot}
        if any(other.implies(order) for other in earlier.values()):
            return
        implied = [key for key, other in earlier.items() if order.implies(other)]
        if implied:
            del self._orders[implied[0]]
        elif len(earlier) >= order.alike:
            if order in earlier.values():
                entry.note("This repeats an order above, and every such unit there has an order already.")
                return
            first = self._orders.pop(next(iter(earlier)))
            printed = print_order(first, entry.context.variant)
            entry.note(f"There are only {order.alike} such units there, so this replaces {printed}, above.")
            self.replaced.append(first)
        self._orders[object()] = order

    def _applies_now(self, entry: Entry) -> bool:
        """Settle the conditions on an order for the current phase, if the position alone can settle them."""
        context = entry.context
        now, calendar = context.position.phase, context.variant.calendar
        if now.kind is PhaseKind.MOVES and not entry.scope.heading:
            next_moves = replace(context, phase=calendar.after(now)).next(PhaseKind.MOVES)
            entry.refuse(_OWN_RESULTS.format(calendar.title(next_moves)))
            return False
        # For each IF round the order, these are the conditions up to and including that of the order's own branch.
        chains = [self._conditions[block][: branch + 1] for block, branch in entry.scope.branches]
        for chain in chains:
            if any(condition and condition.looks_back for condition in chain):
                entry.refuse(_CANT_WAIT)
                return False
        evidence = Evidence(context.variant, context.power or "", context.position)
        if all(_only_last_holds(chain, evidence) for chain in chains):
            entry.note("As things stand its condition applies, so it is taken.")
            return True
        entry.note("As things stand its condition doesn't apply, so it is left out.")
        return False

    def _steps(self, planned: Sequence[_Planned], depth: int) -> tuple[PlanStep, ...]:
        """Arrange orders that all stand under the same `depth` IFs. Each deeper IF goes where its first order was."""
        items: list[Alternatives | IfBlock] = []
        inside: dict[IfBlock, dict[int, list[_Planned]]] = {}
        for scope, orders in planned:
            if len(scope.branches) == depth:
                items.append(orders)
                continue
            block, branch = scope.branches[depth]
            if block not in inside:
                items.append(block)
                inside[block] = {}
            inside[block].setdefault(branch, []).append((scope, orders))
        steps: list[PlanStep] = []
        for item in items:
            if isinstance(item, IfBlock):
                steps.append(self._choice(item, inside[item], depth + 1))
            else:
                steps.append(item)
        return tuple(steps)

    def _choice(self, block: IfBlock, by_branch: Mapping[int, Sequence[_Planned]], depth: int) -> Choice:
        """Make an IF's branches, up to the last that has orders for this phase."""
        branches = []
        for branch in range(max(by_branch) + 1):
            steps = self._steps(by_branch.get(branch, ()), depth)
            branches.append(Branch(self._conditions[block][branch], steps))
        return Choice(tuple(branches))


def _first_sensible(orders: Sequence[Order], entry: Entry) -> Order:
    """Pick from an order for the current phase and its fallbacks."""
    if len(orders) == 1:
        return orders[0]
    context = entry.context
    sensible = (order for order in orders if choose.makes_sense(order, context.position.phase, context))
    chosen = next(sensible, orders[0])
    entry.note(f"Of your choices, I took {print_order(chosen, context.variant)}.")
    return chosen


def _only_last_holds(chain: Sequence[Condition | None], evidence: Evidence) -> bool:
    *earlier, last = (condition is None or condition.holds(evidence) for condition in chain)
    return last and not any(earlier)
