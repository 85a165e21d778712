"""Play seeded games of a Middle-earth variant between simple automatic players, and print how each power fared.

    python benchmarks/balance.py third-age --games 300

The players look one move ahead. Each unit makes for the nearest centre that isn't its own or a friend's, guards a
threatened one, and supports a move that is already ordered where there will be a fight. Before each game, each pair of
free powers is made friends or not by the toss of a coin. Whoever finds the Ring takes it: a free power walks it to
Barad-Dur, and Mordor brings it to its TA. No one lies, embarks, converts or asks to enter Minas Tirith.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations

from mailgm.parts.ring.rules import ArtefactDelivered, HiddenArtefact
from mailgm.parts.ring.rules.orders import AlwaysTakeRing, DropRing, GiveRing, PutOnRing
from mailgm.parts.ring.rules.state import find_ring
from mailgm.rules import play
from mailgm.rules.board import Place, spread
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Build, Hold, Move, Order, Retreat, Support
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.variant import Variant
from mailgm.variant_library import VariantLibrary

FAR = 12


@cache
def steps_to(variant: Variant, kind: UnitKind, goals: frozenset[str]) -> dict[str, int]:
    board = variant.board
    if kind is UnitKind.ARMY:
        return spread(goals, lambda code: board[code].army)
    return spread(goals, lambda code: (place.province for place in board.fleet_moves(Place(code))))


class Player:
    """One power's orders for one phase, from its own view of the position."""

    def __init__(self, variant: Variant, position: Position, power: str, friends: set[str], dice: random.Random):
        self.variant, self.power, self.friends, self.dice = variant, power, friends, dice
        self.position = play.view(variant, position, power)
        self.wanted = frozenset(c for c in variant.board.centers if position.centers.get(c) not in friends)
        self.threats: Counter[str] = Counter()
        for foe in position.units:
            if foe.power not in friends and variant.powers[foe.power].played:
                self.threats.update({place.province: foe.strength for place in foe.moves(variant.board)})
        self.errands: dict[str, str] = {}
        """The province that the Ring sends a unit toward, by where the unit is."""

    def orders(self, friendly: dict[str, Order]) -> list[Order]:
        """`friendly` holds the orders of friends so far, by the province that each takes or keeps."""
        match self.position.phase.kind:
            case PhaseKind.MOVES:
                return self._moves(friendly)
            case PhaseKind.RETREATS:
                mine = (each for each in self.position.dislodged if each.unit.power == self.power)
                return [Retreat(each.unit, self._best_retreat(each.unit, each.retreats)) for each in mine]
            case PhaseKind.ADJUSTMENTS:
                homes = sorted(
                    self.position.homes[self.power], key=lambda home: self.dice.random() - self.threats[home]
                )
                return [Build(Unit(self.power, UnitKind.ARMY, home)) for home in homes]
        return []

    def _moves(self, claims: dict[str, Order]) -> list[Order]:
        orders = [AlwaysTakeRing(self.power), *self._ring_orders()]
        busy = {order.slot for order in orders}
        units = [unit for unit in self.position.units_of(self.power) if unit.province not in busy]
        force = {province: order.unit.strength for province, order in claims.items() if isinstance(order, Hold | Move)}
        for unit in sorted(units, key=lambda unit: self.dice.random() - unit.strength):
            order = max(self._options(unit, claims, force), key=lambda option: option[0] + self.dice.random() * 2)[1]
            there = order.target if isinstance(order, Support) else order.to.province if isinstance(order, Move) else ""
            force[there or unit.province] = force.get(there or unit.province, 0) + unit.strength
            if not isinstance(order, Move):
                claims.setdefault(unit.province, Hold(unit))
            elif there:
                claims[there] = order
            orders.append(order)
        return orders

    def _options(
        self, unit: Unit, claims: dict[str, Order], force: dict[str, int]
    ) -> Iterator[tuple[float, Hold | Move | Support]]:
        here = unit.province
        staying = self._worth(unit, here) - (6 if here in claims else 0)
        yield staying - 0.5, Hold(unit)
        for place in sorted(unit.moves(self.variant.board), key=str):
            there, claim = place.province, claims.get(place.province)
            occupant = self.position.occupant.get(there)
            if isinstance(claim, Hold | Move):
                needed = max(self._defence(unit, there), self.threats[there]) + isinstance(claim, Move)
                if force.get(there, 0) < needed and here not in self.errands and here not in claims:
                    support = Support(unit, claim.unit, claim.to if isinstance(claim, Move) else None)
                    yield max(staying, self._worth(unit, there) + 0.5), support
            elif not (occupant and occupant.power in self.friends) and not self._is_friends(there):
                hopeless = self._defence(unit, there) >= self._muster(there)
                yield self._worth(unit, there) - 6 * hopeless, Move(unit, place)
            elif occupant and occupant.power == self.power and any(_leaves(o, occupant) for o in claims.values()):
                yield self._worth(unit, there) - 1, Move(unit, place)

    def _worth(self, unit: Unit, province: str) -> float:
        if goal := self.errands.get(unit.province):
            return -4 * steps_to(self.variant, unit.kind, frozenset([goal])).get(province, FAR)
        worth = -1.5 * steps_to(self.variant, unit.kind, self.wanted).get(province, FAR)
        if province in self.wanted:
            return worth + (5 if province == unit.province else 3)
        guarded = self.position.centers.get(province) == self.power and self.threats[province]
        return 3.5 if guarded else worth

    def _is_friends(self, province: str) -> bool:
        return self.position.centers.get(province) in self.friends - {self.power}

    def _defence(self, unit: Unit, province: str) -> int:
        occupant, garrison = self.position.occupant.get(province), self.variant.garrisons(self.position).get(province)
        walls = garrison.unit.strength if garrison and garrison.resists(unit) else 0
        if occupant is None or occupant.power in self.friends:
            return walls
        return walls + self.variant.strength(self.position, occupant, unit)

    def _muster(self, province: str) -> int:
        near = (unit for unit in self.position.units if unit.reaches(self.variant.board, province))
        return sum(unit.strength for unit in near if unit.power in self.friends)

    def _best_retreat(self, unit: Unit, places: Iterable[Place]) -> Place:
        return max(places, key=lambda place: self._worth(unit, place.province) + self.dice.random())

    def _ring_orders(self) -> list[Order]:
        ring, artefact = find_ring(self.position), self.variant.part(HiddenArtefact)
        delivery = self.variant.part(ArtefactDelivered)
        if not (ring and artefact and delivery):
            return []
        holder = self.position.occupant[ring.at]
        if self.power != artefact.settings.master:
            self.errands[ring.at] = delivery.province
            return []
        champion = next(filter(artefact.settings.is_champion, self.position.units), None)
        if champion is None or champion == holder:
            return [PutOnRing(holder)] if champion else []
        if not champion.reaches(self.variant.board, ring.at):
            self.errands |= {ring.at: champion.province, champion.province: ring.at}
            return []
        if artefact.settings.handing_on:
            return [GiveRing(holder, champion.province), PutOnRing(champion)]
        aside = self.dice.choice(sorted(holder.moves(self.variant.board), key=str))
        return [DropRing(holder), Move(holder, aside), Move(champion, Place(ring.at))]


def _leaves(order: Order, unit: Unit) -> bool:
    return isinstance(order, Move) and order.unit == unit


def play_game(variant: Variant, seed: int, turns: int) -> Position:
    dice, position = random.Random(seed), play.opening(variant, str(seed))
    artefact = variant.part(HiddenArtefact)
    free = [power for power in variant.played_powers if not (artefact and power == artefact.settings.master)]
    friends = {power: {power} for power in variant.played_powers}
    for one, other in combinations(free, 2):
        if dice.random() < 0.5:
            friends[one].add(other)
            friends[other].add(one)
    while not position.ending and (turns or position.phase.kind is not PhaseKind.MOVES):
        turns -= position.phase.kind is PhaseKind.MOVES
        orders: list[Order] = []
        if not play.is_idle(variant, position):
            for power in dice.sample(variant.played_powers, len(variant.played_powers)):
                agreed = {o.to.province: o for o in orders if isinstance(o, Move) and o.power in friends[power]}
                orders += Player(variant, position, power, friends[power], dice).orders(dict(agreed))
        position = play.play(variant, position, orders).position
    steps_to.cache_clear()
    return position


def report(variant: Variant, ends: list[Position]) -> Iterator[str]:
    yield "| Power | Wins | Survives | Mean centres at the end |\n|---|---|---|---|"
    for power in variant.played_powers:
        wins = sum(end.ending is not None and end.ending.winner == power for end in ends)
        centres = [len(end.centers_of(power)) for end in ends]
        alive = sum(map(bool, centres))
        figures = f"{wins / len(ends):.0%} | {alive / len(ends):.0%} | {sum(centres) / len(ends):.1f}"
        yield f"| {variant.powers[power].name} | {figures} |"
    endings = Counter(type(end.ending).__name__ if end.ending else "unfinished" for end in ends)
    yield "\n" + ", ".join(f"{name} {count}" for name, count in endings.most_common())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("variant", help="an ID or a folder")
    parser.add_argument("--games", type=int, default=300, help="seeded 0, 1, 2 and so on (default: 300)")
    parser.add_argument("--turns", type=int, default=40, help="seasons of moves before a game is left (default: 40)")
    args = parser.parse_args()
    variant = VariantLibrary().by_id_or_path(args.variant)
    print("\n".join(report(variant, [play_game(variant, seed, args.turns) for seed in range(args.games)])))


if __name__ == "__main__":
    main()
