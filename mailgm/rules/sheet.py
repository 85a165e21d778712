"""One power's orders on file, and how a later letter amends them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Set
from dataclasses import replace

from mailgm.rules.calendar import Phase
from mailgm.rules.conditions import Condition
from mailgm.rules.orders import Order, UnitOrder
from mailgm.rules.records import record


@record("wish")
class Alternatives:
    """One order, or several for one unit of which the first that can work is wanted."""

    orders: tuple[Order, ...]


@record("branch")
class Branch:
    """One arm of an IF: its condition, and what to do when that holds."""

    condition: Condition | None
    """None stands for "otherwise"."""
    steps: "tuple[PlanStep, ...]"


@record("choice")
class Choice:
    """A whole IF. The first branch whose condition holds is taken."""

    branches: tuple[Branch, ...]


PlanStep = Alternatives | Choice


@record("plan")
class Plan:
    """What a power wants done in a later phase."""

    phase: Phase
    steps: tuple[PlanStep, ...]

    def slot(self, order: Order) -> str:
        """Name the slot that an order fills in this plan's phase."""
        return f"{self.phase.year}.{self.phase.season} {order.slot}"

    @property
    def slots(self) -> frozenset[str]:
        """Give every slot that it might fill."""
        return frozenset(self.slot(each.orders[0]) for each in _all_alternatives(self.steps))

    @property
    def orders(self) -> list[Order]:
        """List all that it might give, whatever the conditions."""
        orders: list[Order] = []
        for alternatives in _all_alternatives(self.steps):
            orders += alternatives.orders
        return orders

    def only(self, wanted: Callable[[str], bool]) -> "Plan":
        """Keep only the part of the plan that is for the wanted slots."""

        def is_wanted(alternatives: Alternatives) -> bool:
            return wanted(self.slot(alternatives.orders[0]))

        return Plan(self.phase, _pruned(self.steps, is_wanted))


@record("sheet")
class OrderSheet:
    """One power's orders on file: for the current phase, and for later ones."""

    orders: tuple[Order, ...] = ()
    """For the current phase."""
    plans: tuple[Plan, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.orders or self.plans)

    @property
    def slots(self) -> frozenset[str]:
        """Give every slot that its orders and plans fill."""
        slots = {order.slot for order in self.orders}
        for plan in self.plans:
            slots |= plan.slots
        return frozenset(slots)

    @property
    def all_orders(self) -> tuple[Order, ...]:
        """List its orders for the current phase, and then all that its plans might give."""
        orders = list(self.orders)
        for plan in self.plans:
            orders += plan.orders
        return tuple(orders)

    def amended(self, letter: "OrderSheet", keep: Set[str] = frozenset()) -> "OrderSheet":
        """Put a letter's orders in place of those in the same slots, except for the slots in `keep`."""
        replaced = letter.slots - keep
        old = self._only(lambda slot: slot not in replaced)
        new = letter._only(lambda slot: slot in replaced)
        plans = sorted(old.plans + new.plans, key=lambda plan: plan.phase)
        return OrderSheet(old.orders + new.orders, tuple(plans))

    def beside(self, earlier: "OrderSheet") -> "OrderSheet":
        """Add the latest of the earlier orders for each pile that this sheet orders, while it has units to spare."""
        orders = list(self.orders)
        for order in reversed(earlier.orders):
            in_slot = sum(other.slot == order.slot for other in orders)
            if isinstance(order, UnitOrder) and 0 < in_slot < order.alike and order not in self.orders:
                orders.insert(0, order)
        return OrderSheet(tuple(orders), self.plans)

    def within(self, slots: Set[str]) -> "OrderSheet":
        """Keep only what is in these slots."""
        return self._only(lambda slot: slot in slots)

    def without(self, slots: Set[str]) -> "OrderSheet":
        """Keep only what is in other slots than these."""
        return self._only(lambda slot: slot not in slots)

    def given_by(self, power: str) -> "OrderSheet":
        """Keep only one power's share of a side's orders."""
        return self._only_orders(lambda order: order.power == power)

    def without_orders(self, unwanted: Collection[Order]) -> "OrderSheet":
        """Take these orders out, wherever they stand."""
        return self._only_orders(lambda order: order not in unwanted)

    def slots_that_differ(self, other: "OrderSheet") -> frozenset[str]:
        """Give the slots that the two sheets don't fill alike."""
        in_both = self.slots & other.slots
        unlike = {slot for slot in in_both if self.within({slot}) != other.within({slot})}
        return (self.slots ^ other.slots) | unlike

    def without_plans(self) -> "OrderSheet":
        """Keep only the orders for the current phase."""
        return OrderSheet(self.orders)

    def _only_orders(self, wanted: Callable[[Order], bool]) -> "OrderSheet":
        plans = []
        for plan in self.plans:
            steps = _pruned(plan.steps, lambda alternatives: wanted(alternatives.orders[0]))
            if steps:
                plans.append(Plan(plan.phase, steps))
        return OrderSheet(tuple(filter(wanted, self.orders)), tuple(plans))

    def _only(self, wanted: Callable[[str], bool]) -> "OrderSheet":
        orders = [order for order in self.orders if wanted(order.slot)]
        plans = [plan.only(wanted) for plan in self.plans]
        return OrderSheet(tuple(orders), tuple(plan for plan in plans if plan.steps))


def _all_alternatives(steps: Iterable[PlanStep]) -> Iterator[Alternatives]:
    for step in steps:
        if isinstance(step, Alternatives):
            yield step
        else:
            for branch in step.branches:
                yield from _all_alternatives(branch.steps)


def _pruned(steps: Iterable[PlanStep], wanted: Callable[[Alternatives], bool]) -> tuple[PlanStep, ...]:
    """Drop the unwanted orders, and the branches that are left with nothing to do.

    An emptied branch stays while a later one has orders, since its condition still shuts that one out.
    """
    kept: list[PlanStep] = []
    for step in steps:
        if isinstance(step, Choice):
            branches = [replace(branch, steps=_pruned(branch.steps, wanted)) for branch in step.branches]
            while branches and not branches[-1].steps:
                branches.pop()
            if branches:
                kept.append(Choice(tuple(branches)))
        elif wanted(step):
            kept.append(step)
    return tuple(kept)
