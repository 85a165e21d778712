"""Whole games between automatic players, on the shipped boards and on designed ones."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from mailgm.autoplay import suggest
from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import write_order
from mailgm.language.positions import write_position
from mailgm.parts import is_by_hand, load_variant
from mailgm.parts.ring.rules.state import HIDING_PLACE_FACT, RING_FACT, TAKERS_FACT, Ring, find_ring, power_that_knows
from mailgm.rules import play
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.reasons import Illegal
from mailgm.variant_library import VariantLibrary

LIBRARY = VariantLibrary()
PLAYABLE = [name for name in LIBRARY.folders if not is_by_hand(LIBRARY.by_id(name))]
TURNS = 10


def phases(variant, seed, turns=TURNS):
    """Play a game, and yield each position with every power's orders and what came of them."""
    position = play.opening(variant, seed)
    while not position.ending and turns:
        turns -= position.phase.kind is PhaseKind.MOVES
        by_power = {power: suggest(variant, position, power, seed) for power in variant.played_powers}
        played = play.play(variant, position, [order for orders in by_power.values() for order in orders])
        yield position, by_power, played
        position = played.position


def check_game(variant, seed):
    """Every order is legal and reads back, nothing is left unordered, every build works, and centres are taken."""
    taken = set()
    for position, by_power, played in phases(variant, seed):
        assert not [result for result in played.results if isinstance(result.reason, Illegal)]
        if position.phase.kind is PhaseKind.ADJUSTMENTS:
            assert all(result.ok for result in played.results)
        for power, orders in by_power.items():
            view = play.view(variant, position, power)
            assert all(order.power == power and play.check(variant, view, order) is None for order in orders)
            assert not variant.resolver.duty(view, power, orders)
            texts = [write_order(order, variant) for order in orders]
            reading = read_orders(texts, variant, view, power)
            assert sorted(write_order(order, variant) for order in reading.sheet.orders) == sorted(texts)
        taken |= played.position.centers.items() - position.centers.items()
    assert len(taken) >= 5


@pytest.mark.parametrize("name", PLAYABLE)
@pytest.mark.every_variant
def test_every_shipped_variant_is_played_with_legal_orders_that_read_back(name):
    check_game(LIBRARY.by_id(name), "1")


@pytest.mark.parametrize(
    "parts",
    [
        [{"use": "no-convoys"}, {"use": "carried-armies"}, {"use": "build-anywhere"}],
        [{"use": "strengths"}, {"use": "conversion"}, {"use": "carried-armies"}, {"use": "fleet-limits"}],
        [
            {"use": "build-sites", "sites": {"FRANCE": ["F BRE", "A BUR"], "TURKEY": ["F ANK"]}},
            {"use": "fleet-limits", "builds": {"FRANCE": 1}},
            {"use": "garrison", "province": "MUN", "power": "GERMANY"},
        ],
    ],
)
def test_a_designers_mix_of_parts_is_played(parts):
    check_game(load_variant({**LIBRARY.by_id("standard").data, "parts": parts}), "2")


@pytest.mark.parametrize("name", ["third-age", "mordor"])
def test_orders_are_the_same_in_a_twin_game_with_the_ring_elsewhere(name):
    variant = LIBRARY.by_id(name)
    compared = 0
    for position, by_power, _ in phases(variant, "3", turns=6):
        ring = find_ring(position)
        if ring.worn:
            continue
        # In the twin, the Ring lies under some other unit, and no one has a standing order but the power that is asked.
        finder = next(unit for unit in position.units if unit.province != ring.at)
        twin = position.with_fact(RING_FACT, Ring(finder.province)).with_fact(HIDING_PLACE_FACT, finder.province)
        for power in set(variant.played_powers) - {finder.power, power_that_knows(position, ring)}:
            own_standing_order = tuple({power} & set(position.facts.get(TAKERS_FACT, ())))
            assert suggest(variant, twin.with_fact(TAKERS_FACT, own_standing_order), power, "3") == by_power[power]
            compared += 1
    assert compared >= 20


def test_orders_do_not_depend_on_how_the_units_are_listed():
    variant = LIBRARY.by_id("standard")
    for position, by_power, _ in phases(variant, "4", turns=4):
        backward = replace(position, units=position.units[::-1], dislodged=position.dislodged[::-1])
        assert {power: suggest(variant, backward, power, "4") for power in by_power} == by_power


def test_every_process_gives_the_same_orders():
    cases = []
    for name in ("standard", "militarism", "mordor", "third-age", "anarchy-4"):
        variant = LIBRARY.by_id(name)
        *_, (before, _, _) = phases(variant, "5", turns=4)
        position = write_position(before, variant)
        cases += [{"variant": name, "power": power, "seed": 5, **position} for power in variant.played_powers]
    text = "\n".join(map(json.dumps, cases))

    def answers(hash_seed):
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        command = [sys.executable, "-m", "mailgm", "suggest"]
        return subprocess.run(command, input=text, env=environment, capture_output=True, text=True, check=True).stdout

    first = answers("1")
    assert len(first.splitlines()) == len(cases)
    assert first == answers("2")
