"""Helps a rule part whose order takes the place of a unit's move.

The resolver is given a hold instead of the order. Afterwards the part puts its own result in place of the hold's.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.orders import Hold, Order, UnitOrder

PartOrder = TypeVar("PartOrder", bound=UnitOrder)


def as_holds(orders: Sequence[Order], kind: type[UnitOrder]) -> list[Order]:
    """Put a hold in place of each order of this kind."""
    return [Hold(order.unit) if isinstance(order, kind) else order for order in orders]


def in_force(orders: Sequence[Order], kind: type[PartOrder]) -> list[PartOrder]:
    """List the orders of this kind that no later order for the same unit replaces."""
    latest: dict[tuple[str, str], Order] = {}
    for order in orders:
        if isinstance(order, kind):
            latest[order.power, order.unit.province] = order
        else:
            latest[order.power, order.slot] = order
    return [order for order in latest.values() if isinstance(order, kind)]


def result_of_hold(played: Adjudication, order: UnitOrder) -> Result:
    """Find the result of the hold that stood in for the order."""
    hold = Hold(order.unit)
    return next(result for result in played.results if result.order == hold)


def replace_result(played: Adjudication, old: Result, *new: Result) -> Adjudication:
    """Put the new results where the old one is. With no new result, the old one is just removed."""
    results: list[Result] = []
    for result in played.results:
        if result is old:
            results.extend(new)
        else:
            results.append(result)
    return replace(played, results=tuple(results))
