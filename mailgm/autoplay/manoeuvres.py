"""The regular manoeuvres: a hold, a move or a convoy, each with or without supports."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from random import Random

from mailgm.autoplay.outlook import Outlook
from mailgm.autoplay.selection import Manoeuvre, claims_of
from mailgm.rules.board import Place, Terrain
from mailgm.rules.classic.possible_orders import may_convoy
from mailgm.rules.orders import Convoy, Hold, Move, Order, Support
from mailgm.rules.position import Unit, UnitKind

_MOST_SUPPORTS = 3
_MOST_SUPPORTERS_CONSIDERED = 4
_LONGEST_CONVOY = 4
_MOST_SHORES_CONSIDERED = 4
_LEAST_GAIN_FROM_A_SUPPORT = 0.05
_CUTTING_SUPPORT = 0.1
"""The worth of any attack on a foreign unit, since even one that fails cuts its support."""
_RESCUE = 3.0
"""The worth of getting a stranded army to a shore from which it can walk to a centre."""
_WHIM = 0.2
"""How far chance may raise or lower a move's gain, so that the player is hard to foresee and standoffs end."""
_RESTLESSNESS = 1.5
"""The mean gain that chance adds to the moves of a lone unit that faces a foe. It shrinks quickly as a side grows.

A power too small to support its attacks must sometimes take a risk, or a board full of such powers would never change.
It does so only in a season after which it can still win its centre back.
"""

IsLegal = Callable[[Sequence[Order]], bool]


def regular(outlook: Outlook, units: Sequence[Unit], is_legal: IsLegal, dice: Random) -> Iterator[Manoeuvre]:
    """List what these units could do by the regular orders."""
    board = outlook.board
    ferries = {unit.province: unit for unit in units if may_convoy(outlook.variant, outlook.position, unit)}
    for unit in units:
        if not unit.number:
            yield from _defences(outlook, unit, units)
        for place in sorted(unit.moves(board), key=str):
            move = Move(unit, place)
            if is_legal([move]):
                yield from _advances(outlook, move, (), units, dice)
        if unit.kind is UnitKind.ARMY:
            for move, convoys in _crossings(outlook, unit, ferries, is_legal):
                yield from _advances(outlook, move, convoys, units, dice)


def reserved_by(outlook: Outlook, orders: Sequence[Order]) -> set[str]:
    """Find the provinces in which these orders leave their units."""
    provinces = set()
    for order in orders:
        if isinstance(order, Move):
            provinces.add(order.to.province)
        elif order.slot in outlook.position.occupant:
            provinces.add(order.slot)
    return provinces


def with_supports(
    outlook: Outlook,
    orders: Sequence[Order],
    supported: Unit,
    target: str,
    units: Sequence[Unit],
    gain_with: Callable[[int], float],
) -> Iterator[tuple[list[Order], float]]:
    """Yield the orders alone, and then with each team of these units that adds to their gain by supporting.

    `supported` moves to `target`, or stands there. `gain_with` gives the gain for each total strength of support.
    """
    gains = [gain_with(0)]
    yield list(orders), gains[0]

    taking_part = {order.slot for order in orders}
    able = [unit for unit in units if unit.key not in taking_part and unit.reaches(outlook.board, target)]
    if outlook.position.piles:
        # A pile gives one support at most, and none to its own units.
        able = list({unit.province: unit for unit in able if unit.province != supported.province}.values())
    able.sort(key=lambda unit: outlook.odds.attack(unit.province))
    del able[_MOST_SUPPORTERS_CONSIDERED:]
    strengths = {unit.province: outlook.odds.strength(unit) for unit in able}
    gains += [gain_with(support) for support in range(1, sum(strengths.values()) + 1)]
    to = None if target == supported.province else Place(target)

    best_so_far = gains[0]
    for size in range(1, _MOST_SUPPORTS + 1):
        to_beat = best_so_far + _LEAST_GAIN_FROM_A_SUPPORT
        if gains[-1] < to_beat:
            return
        for team in combinations(able, size):
            chances = _support_chances(outlook, team, strengths, target)
            gain = sum(chance * gains[support] for support, chance in chances)
            if gain > gains[0] + size * _LEAST_GAIN_FROM_A_SUPPORT:
                best_so_far = max(best_so_far, gain)
                yield [*orders, *(Support(unit, supported, to) for unit in team)], gain


def _support_chances(
    outlook: Outlook, team: Sequence[Unit], strengths: dict[str, int], target: str
) -> list[tuple[int, float]]:
    """List each total of support that the team may end up giving, with its chance."""
    chances = [(0, 1.0)]
    for unit in team:
        cut = outlook.odds.attack(unit.province)
        if outlook.odds.foe_in(target):
            cut /= 2  # Some of the threat comes from the unit under attack, which can't cut this support.
        if_given = [(total + strengths[unit.province], chance * (1 - cut)) for total, chance in chances]
        if_cut = [(total, chance * cut) for total, chance in chances if cut]
        chances = if_given + if_cut
    return chances


def _defences(outlook: Outlook, unit: Unit, units: Sequence[Unit]) -> Iterator[Manoeuvre]:
    def gain_with(support: int) -> float:
        return outlook.holding(unit, support) - outlook.holding(unit)

    for orders, gain in with_supports(outlook, [Hold(unit)], unit, unit.province, units, gain_with):
        if len(orders) > 1:
            yield Manoeuvre.of(orders, gain, [order.slot for order in orders])


def _advances(
    outlook: Outlook, move: Move, convoys: Sequence[Convoy], units: Sequence[Unit], dice: Random
) -> Iterator[Manoeuvre]:
    unit = move.unit
    target = move.to.province
    foe = outlook.odds.foe_in(target)
    strength = outlook.odds.strength(unit, foe)
    arrived = unit.at(move.to)
    improvement = outlook.worth(arrived, unit.province) - outlook.holding(unit)
    if outlook.is_stranded(unit) and not outlook.is_stranded(arrived):
        improvement += _RESCUE
    whim = dice.uniform(1 - _WHIM, 1 + _WHIM)
    restlessness = 0.0
    if outlook.odds.attack(unit.province) and not outlook.captures_now:
        restlessness = dice.expovariate(1) * _RESTLESSNESS / len(units) ** 2
    convoy_holds = 1.0
    for convoy in convoys:
        convoy_holds *= 1 - outlook.odds.attack(convoy.slot, 2)

    def gain_with(support: int) -> float:
        force = strength + support
        # A move into one of the side's own centres guards it even if it is stood off.
        gain = outlook.odds.entry(unit, target, force) * improvement + outlook.guarding(target, force)
        if foe:
            gain += _CUTTING_SUPPORT
        return gain * convoy_holds * whim + restlessness

    follows = None
    if target in outlook.position.occupant and not foe:
        follows = target
    claims = [target]
    if not convoys:
        # Two units that cross one border in opposite directions would only stand each other off.
        claims.append("border " + " ".join(sorted((unit.province, target))))
    for orders, gain in with_supports(outlook, [move, *convoys], unit, target, units, gain_with):
        staying = [order.slot for order in orders[1:]]
        supports = len(staying) - len(convoys)
        leaving_chance = outlook.odds.entry(unit, target, strength + supports)
        yield Manoeuvre(tuple(orders), gain, claims_of(orders, [*claims, *staying]), follows, leaving_chance)


def _crossings(
    outlook: Outlook, army: Unit, ferries: dict[str, Unit], is_legal: IsLegal
) -> list[tuple[Move, list[Convoy]]]:
    """List the best few convoys of the army by the side's own fleets, each by its shortest chain."""
    chains = _chains_to_shores(outlook, army, ferries)
    worths = {shore: outlook.worth(army.at(Place(shore)), army.province) for shore in chains}
    crossings = []
    for shore in sorted(chains, key=lambda shore: -worths[shore]):
        move = Move(army, Place(shore), via_convoy=True)
        convoys = [Convoy(fleet, army, shore) for fleet in chains[shore]]
        if is_legal([move, *convoys]):
            crossings.append((move, convoys))
        if len(crossings) == _MOST_SHORES_CONSIDERED:
            break
    return crossings


def _chains_to_shores(outlook: Outlook, army: Unit, ferries: dict[str, Unit]) -> dict[str, list[Unit]]:
    """Find the shortest chain of fleets to each shore that the army can't walk to."""
    board = outlook.board
    first_seas = sorted(board[army.province].borders & ferries.keys())
    chains = [[ferries[sea]] for sea in first_seas]
    reached = {army.province, *first_seas}
    by_shore = {}
    for chain in chains:
        for code in sorted(board[chain[-1].province].borders - reached):
            reached.add(code)
            if code in ferries:
                if len(chain) < _LONGEST_CONVOY:
                    chains.append([*chain, ferries[code]])
            elif board[code].terrain is Terrain.COAST and not army.reaches(board, code):
                by_shore[code] = chain
    return by_shore
