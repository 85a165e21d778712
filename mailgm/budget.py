"""The one budget of work that everything done for a letter draws on.

Work is counted in steps and not by the clock, so a letter gets the same answer on any machine, however busy. A step is
meant to be about ten microseconds. Nothing is interrupted: slow code says what it has spent, and a loop that can stop
safely asks `is_spent` before it goes on. Outside a letter there is no budget, and nothing is counted.

The budget is found through the context and not passed along, since the grammar, the quote filter and the database all
draw on it, far below the code that knows of letters.
"""

import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

_Result = TypeVar("_Result")

# Each kind of work stops at its own share of the budget, so that none of it can crowd out a letter's first orders.
FOR_LOOKING = 0.5
"""Seeing whether lines are orders, before any is obeyed."""
FOR_SHOWING = 0.7
"""Commands that change nothing, such as TRY and MAP."""
FOR_CUTTING = 0.85
"""Cutting lines into statements, which must then be read."""


@dataclass
class _Budget:
    steps: int
    spent: int = 0
    share: float = 1
    has_run_short: bool = False
    results: dict[Hashable, Any] = field(default_factory=dict)


_current: ContextVar[_Budget | None] = ContextVar("budget", default=None)


@contextmanager
def of(steps: int) -> Iterator[None]:
    """Give the work in the block a budget of this many steps."""
    token = _current.set(_Budget(steps))
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def up_to(share: float) -> Iterator[None]:
    """Have the work in the block stop once this share of the budget is spent, to leave the rest for later work."""
    budget = _current.get()
    if budget is None:
        yield
        return
    outer_share = budget.share
    budget.share = min(share, outer_share)
    try:
        yield
    finally:
        budget.share = outer_share


def spend(steps: int) -> None:
    """Count this much work."""
    budget = _current.get()
    if budget:
        budget.spent += steps


def once(key: Hashable, work: Callable[[], tuple[_Result, int]]) -> _Result:
    """Do a piece of work only once for the letter. `work` returns its result and its steps.

    The steps must be the same whether or not a cache had the result, or one letter's answer would depend on others.
    """
    budget = _current.get()
    if budget is None:
        return work()[0]
    if key not in budget.results:
        budget.results[key], steps = work()
        budget.spent += steps
    result: _Result = budget.results[key]
    return result


def measure(work: Callable[[], _Result]) -> tuple[_Result, int]:
    """Do the work in full and apart from any letter's budget, and return its result and its steps, for a cache."""
    meter = _Budget(sys.maxsize)
    token = _current.set(meter)
    try:
        return work(), meter.spent
    finally:
        _current.reset(token)


def has_room() -> bool:
    """Say whether any of the budget is left for the work in hand."""
    budget = _current.get()
    if budget is None:
        return True
    return budget.spent < budget.steps * budget.share


def covers(steps: int) -> bool:
    """Say whether enough of the budget is left for one piece of work that can't stop part of the way."""
    budget = _current.get()
    return budget is None or budget.spent + steps <= budget.steps * budget.share


def is_spent(unless_done: Hashable = None) -> bool:
    """Say whether work must stop, and if so remember that some was left out. Work that `once` has done is free."""
    budget = _current.get()
    if budget is None or unless_done in budget.results or has_room():
        return False
    budget.has_run_short = True
    return True


def has_run_short() -> bool:
    """Say whether any of the letter's work has been left out."""
    budget = _current.get()
    return budget is not None and budget.has_run_short
