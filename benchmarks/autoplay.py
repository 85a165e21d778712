"""The automatic player's strength against six players that walk to the nearest centre, and the time that it takes."""

import gc
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from random import Random

from benchmarks.games import leader, play_game
from benchmarks.targets import at_least, at_most
from mailgm.autoplay import suggest
from mailgm.autoplay.travel import Network, station_of, stations_in
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.legal_orders import legal_orders
from mailgm.rules.orders import Build, Hold, Move, Order, Retreat
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant
from mailgm.variant_library import VariantLibrary

GAMES = 105
_TURNS_TO_1910 = 20


def walk(variant: Variant, view: Position, power: str, seed: str) -> list[Order]:
    """Move each unit a step toward the nearest centre that the power doesn't own, and leave it there until it does.

    A walker never supports or convoys, and never sends two units to one place. It retreats and builds by chance.
    """
    dice = Random(f"{seed}/{view.phase}/{power}")
    if view.phase.kind is not PhaseKind.MOVES:
        options = [order for order in legal_orders(variant, view, power) if isinstance(order, Retreat | Build)]
        dice.shuffle(options)
        return list(options)
    board = variant.board
    goals = {}
    for center in board.centers:
        if view.centers.get(center) != power:
            goals.update(dict.fromkeys(stations_in(board, center), 1.0))
    nearness = Network(board).pull(goals)

    orders: list[Order] = []
    taken = set()
    for unit in sorted(view.units_of(power), key=lambda unit: (-nearness.get(station_of(unit), 0), unit.province)):
        places = [place for place in sorted(unit.moves(board), key=str) if place.province not in taken]
        dice.shuffle(places)
        if station_of(unit) in goals or not places:
            taken.add(unit.province)
            orders.append(Hold(unit))
        else:
            best = max(places, key=lambda place: nearness.get(station_of(unit.at(place)), 0))
            taken.add(best.province)
            orders.append(Move(unit, best))
    return orders


def measure(games: int = GAMES) -> Iterator[str]:
    """Play each power in turn against the walkers, and report how often it leads and how long its turns take."""
    variant = VariantLibrary().by_id("standard")
    milliseconds = []
    # Otherwise one unlucky turn would be charged for a full collection over all that the other benchmarks import.
    gc.collect()
    gc.freeze()

    def timed(variant: Variant, view: Position, power: str, seed: str) -> list[Order]:
        started = time.process_time()
        orders = suggest(variant, view, power, seed)
        if view.phase.kind is PhaseKind.MOVES:
            milliseconds.append(1000 * (time.process_time() - started))
        return orders

    played: Counter[str] = Counter()
    led: Counter[str] = Counter()
    won = 0
    for number in range(games):
        power = variant.played_powers[number % len(variant.played_powers)]
        players = dict.fromkeys(variant.played_powers, walk) | {power: timed}
        end = play_game(variant, players, str(number), _TURNS_TO_1910)
        played[power] += 1
        led[power] += leader(variant, end) == power
        won += end.ending is not None and end.ending.winner == power

    yield at_least(f"Share of {games} games led after 1910", led.total() / games, 0.8)
    yield f"Won outright by then: {won}. Led, by power: " + ", ".join(f"{p} {led[p]}/{played[p]}" for p in played)
    median = statistics.median(milliseconds)
    percentile_99 = statistics.quantiles(milliseconds, n=100)[-1]
    yield f"CPU time of {len(milliseconds)} turns: median {median:.1f} ms, 99th percentile {percentile_99:.1f} ms"
    yield at_most("The slowest turn, in ms", max(milliseconds), 50)
