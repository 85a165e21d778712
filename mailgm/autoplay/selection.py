"""Choosing a set of manoeuvres that gives each unit one order, and gains as much as can quickly be found."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from mailgm.rules.orders import Hold, Order
from mailgm.rules.position import Unit

_PASSES = 2
_MOST_TRIALS_IN_A_PASS = 250
_LEAST_IMPROVEMENT = 1e-9
_USUAL_LEAVING_CHANCE = 0.5
_LONGEST_COLUMN = 3


@dataclass(frozen=True, eq=False)
class Manoeuvre:
    """Holds the orders of a few units that act together."""

    orders: tuple[Order, ...]
    gain: float
    """How much more it is expected to be worth than having those units hold."""
    claims: frozenset[str]
    """What no other manoeuvre may also use: its units, the provinces where they end, and a border that one crosses."""
    follows: str | None = None
    """The province that another unit of the side must leave, if this is to gain anything."""
    leaving_chance: float = 0.0
    """The chance that the unit of its first order gets out of its province."""

    @classmethod
    def of(cls, orders: Sequence[Order], gain: float, ends: Iterable[str]) -> "Manoeuvre":
        """Make a manoeuvre whose units mean to end in these provinces."""
        return cls(tuple(orders), gain, claims_of(orders, ends))


def claims_of(orders: Sequence[Order], others: Iterable[str]) -> frozenset[str]:
    """Claim the units of these orders, and these provinces or borders."""
    units = [_unit_claim(order.unit_slot) for order in orders]
    return frozenset((*units, *others))


def best_set(units: Sequence[Unit], candidates: Iterable[Manoeuvre], reserved: Set[str]) -> list[Manoeuvre]:
    """Choose among the candidates, sending no unit into a reserved province.

    The search begins with every unit holding. It then tries each promising manoeuvre in turn, in place of those that
    it conflicts with, finds the best work that is left for the units that this frees, and keeps the change if the
    total rises.
    """
    holds = [Manoeuvre.of([Hold(unit)], 0.0, [unit.key]) for unit in units]
    allowed = [each for each in candidates if each.claims.isdisjoint(reserved)]
    ranked = sorted([*holds, *allowed], key=_promise, reverse=True)
    by_unit: dict[str, list[Manoeuvre]] = {_unit_claim(unit.key): [] for unit in units}
    for manoeuvre in ranked:
        for order in manoeuvre.orders:
            by_unit[_unit_claim(order.unit_slot)].append(manoeuvre)

    chosen = holds
    best_total = 0.0
    promising = [each for each in ranked if each.gain > 0][:_MOST_TRIALS_IN_A_PASS]
    for manoeuvre in promising * _PASSES:
        if manoeuvre in chosen:
            continue
        changed = _worked_in(chosen, manoeuvre, by_unit)
        total = _total_gain(changed)
        if total > best_total + _LEAST_IMPROVEMENT:
            chosen = changed
            best_total = total
    return sorted(chosen, key=lambda each: each.orders[0].slot)


def _unit_claim(province: str) -> str:
    return f"unit {province}"


def _promise(manoeuvre: Manoeuvre) -> float:
    """Guess what the manoeuvre gains for each unit that it uses, before the others are known."""
    gain = manoeuvre.gain / len(manoeuvre.orders)
    if manoeuvre.follows:
        return gain * _USUAL_LEAVING_CHANCE
    return gain


def _worked_in(chosen: list[Manoeuvre], trial: Manoeuvre, by_unit: dict[str, list[Manoeuvre]]) -> list[Manoeuvre]:
    """Put the trial into the set, and find new work for the units that it displaces. If one has none, give nothing."""
    kept = [trial]
    taken = set(trial.claims)
    freed = []
    for manoeuvre in chosen:
        if manoeuvre.claims.isdisjoint(trial.claims):
            kept.append(manoeuvre)
            taken |= manoeuvre.claims
        else:
            freed += [_unit_claim(order.unit_slot) for order in manoeuvre.orders]

    for unit in freed:
        if unit in taken:
            continue
        replacement = next((each for each in by_unit[unit] if taken.isdisjoint(each.claims)), None)
        if replacement is None:
            return []
        kept.append(replacement)
        taken |= replacement.claims
    return kept


def _total_gain(chosen: list[Manoeuvre]) -> float:
    """Add up the gains. That of a unit that follows others counts only as far as those ahead are likely to move."""
    by_origin = {each.orders[0].slot: each for each in chosen}
    total = 0.0
    for manoeuvre in chosen:
        gain = manoeuvre.gain
        ahead = manoeuvre
        for _ in range(_LONGEST_COLUMN):
            if ahead.follows not in by_origin:
                break
            ahead = by_origin[ahead.follows]
            gain *= ahead.leaving_chance
        total += gain
    return total
