"""A `Reader` holds the functions that turn trees into orders. The forms of their answers are here too."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.tree import Node
from mailgm.rules.calendar import Phase
from mailgm.rules.conditions import Condition
from mailgm.rules.orders import Order

T = TypeVar("T")


@dataclass(slots=True)
class Candidates:
    """Lists all that one written order might mean. The position settles which, or else the player is asked."""

    candidates: Sequence[Order]
    phase: Phase | None = None
    """When it is to be carried out, if not in the context's phase."""
    fallback: bool = False
    """It is wanted only if the one before it can't work."""
    remark: str = ""
    """Why it isn't just what was typed."""


@dataclass(frozen=True)
class OtherOrders:
    """Holds the sender's other orders for the same phase."""

    letter: Sequence[Order]
    on_file: Sequence[Order]
    own: Sequence[Order]
    """Those that the statement itself has given."""
    preceding: Sequence[Order]
    """Those of the statement before."""
    following: Sequence[Order]
    """Those of the next statement."""
    refers_back: bool = False
    """The statement ends a line of orders, or is in brackets after one, so it speaks of the one before it."""
    later: Sequence[Order] = ()
    """Those of the letter that are written after the statement."""

    @property
    def orders(self) -> list[Order]:
        """List the orders that will stand, with the letter's in place of those on file."""
        latest: dict[tuple[str, str], list[Order]] = {}
        for source in (self.on_file, self.letter):
            by_slot: dict[tuple[str, str], list[Order]] = {}
            for order in source:
                earlier = by_slot.get((order.power, order.slot), []) if order.shares_slot else []
                by_slot[order.power, order.slot] = [*earlier, order]
            latest |= by_slot
        return [order for orders in latest.values() for order in orders]


Deferred = Callable[[OtherOrders], Iterable[Candidates]]
"""Reads an order that makes sense only once the sender's other orders are known."""


@dataclass(frozen=True)
class Foremost:
    """Wraps a `Deferred` that is read before the others, since they may refer to its order."""

    read: Deferred

    def __call__(self, others: OtherOrders) -> Iterable[Candidates]:
        return self.read(others)


Rule = Callable[[Node, OrderContext], Iterable[Candidates | Deferred]]
"""Reads the tree of one kind of order."""
ConditionRule = Callable[[Node, OrderContext], Condition]
"""Reads the tree of one kind of condition."""
Refinement = Callable[[Order, OrderContext], Order]
"""Changes a candidate that any rule has offered."""


@dataclass
class Reader:
    """Collects the functions that read one resolver's or one rule part's trees. `name` is that resolver's or part's."""

    name: str
    rules: dict[str, Rule] = field(default_factory=dict)
    conditions: dict[str, ConditionRule] = field(default_factory=dict)
    refinements: list[Refinement] = field(default_factory=list)

    def rule(self, name: str) -> Callable[[Rule], Rule]:
        """Register the decorated function as the reader of the grammar's order of this name."""
        return _registering(self.rules, name)

    def condition(self, name: str) -> Callable[[ConditionRule], ConditionRule]:
        """Register the decorated function as the reader of the grammar's condition of this name."""
        return _registering(self.conditions, name)

    def refine(self, refinement: Refinement) -> Refinement:
        """Have every candidate that any rule offers pass through a function, before it is judged."""
        self.refinements.append(refinement)
        return refinement


def _registering(table: dict[str, T], name: str) -> Callable[[T], T]:
    def register(function: T) -> T:
        table[name] = function
        return function

    return register
