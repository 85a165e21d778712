"""One power's orders on file, and how a later letter amends them."""

from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import replace

from mailgm.rules.calendar import Phase
from mailgm.rules.conditions import Condition
from mailgm.rules.orders import Order
from mailgm.rules.records import record


@record("wish")
class Alternatives:
    """One order, or several for one unit of which the first that can work is wanted."""

    orders: tuple[Order, ...]


@record("branch")
class Branch:
    condition: Condition | None
    """None stands for "otherwise"."""
    steps: "tuple[Step, ...]"


@record("choice")
class Choice:
    """The first branch whose condition holds is taken."""

    branches: tuple[Branch, ...]


Step = Alternatives | Choice


@record("plan")
class Plan:
    """What a power wants done in a later phase."""

    phase: Phase
    steps: tuple[Step, ...]

    def slot(self, order: Order) -> str:
        return f"{self.phase.year}.{self.phase.season} {order.slot}"

    @property
    def slots(self) -> frozenset[str]:
        return frozenset(self.slot(wish.orders[0]) for wish in _wishes(self.steps))

    @property
    def orders(self) -> list[Order]:
        """All that it might give, whatever the conditions."""
        return [order for wish in _wishes(self.steps) for order in wish.orders]

    def only(self, wanted: Callable[[str], bool]) -> "Plan":
        """The plan for the slots that are wanted."""
        return Plan(self.phase, _pruned(self.steps, lambda wish: wanted(self.slot(wish.orders[0]))))


@record("sheet")
class OrderSheet:
    orders: tuple[Order, ...] = ()
    """For the current phase."""
    plans: tuple[Plan, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.orders or self.plans)

    @property
    def slots(self) -> frozenset[str]:
        return frozenset(order.slot for order in self.orders).union(*(plan.slots for plan in self.plans))

    def amended(self, letter: "OrderSheet", keep: Set[str] = frozenset()) -> "OrderSheet":
        """The letter's slots replace the same slots on file, save those in `keep`."""
        replaced = letter.slots - keep
        old, new = self._only(lambda slot: slot not in replaced), letter._only(replaced.__contains__)
        return OrderSheet(old.orders + new.orders, tuple(sorted(old.plans + new.plans, key=lambda plan: plan.phase)))

    def without_plans(self) -> "OrderSheet":
        return OrderSheet(self.orders)

    def _only(self, wanted: Callable[[str], bool]) -> "OrderSheet":
        plans = (plan.only(wanted) for plan in self.plans)
        return OrderSheet(tuple(o for o in self.orders if wanted(o.slot)), tuple(plan for plan in plans if plan.steps))


def _wishes(steps: Iterable[Step]) -> Iterator[Alternatives]:
    for step in steps:
        if isinstance(step, Alternatives):
            yield step
        else:
            for branch in step.branches:
                yield from _wishes(branch.steps)


def _pruned(steps: Iterable[Step], wanted: Callable[[Alternatives], bool]) -> tuple[Step, ...]:
    """An emptied branch stays while a later one has orders, since its condition still shuts that one out."""
    kept: list[Step] = []
    for step in steps:
        if isinstance(step, Choice):
            branches = [replace(branch, steps=_pruned(branch.steps, wanted)) for branch in step.branches]
            while branches and not branches[-1].steps:
                branches.pop()
            kept += [Choice(tuple(branches))] if branches else []
        elif wanted(step):
            kept.append(step)
    return tuple(kept)
