"""Whatever is ordered, the invariants of Militarism hold."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from mailgm.parts.militarism.rules import forces, outcomes
from mailgm.parts.militarism.rules.holdings import holders
from mailgm.parts.militarism.rules.orders import Declaration, StackBuild
from mailgm.parts.militarism.rules.supply import Supply
from mailgm.reports import words
from mailgm.rules import play, records
from mailgm.rules.adjudication import ImpossibleOverrideError
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Override
from tests.parts.militarism.random_orders import melee, orders_for
from tests.parts.militarism.table import OPENING, VARIANT


def census(units):
    return Counter((half.power, half.kind) for unit in units for half in forces.halves(unit))


def everyone(position):
    return [*position.units, *(each.unit for each in position.dislodged)]


def check_stacking(before, after):
    assert forces.crowded(after.units) is None
    assert all(forces.can_stand(VARIANT, unit) for unit in after.units)
    for space, stack in forces.stacks(after.units).items():
        if len(stack) > 3 and before.phase != VARIANT.calendar.first:
            assert len(forces.stacks(before.units)[space]) == 4


def check_no_unit_from_nowhere(before, played):
    lost = [unit for event in played.events if isinstance(event, outcomes.Annihilated) for unit in event.units]
    if before.phase.kind is not PhaseKind.ADJUSTMENTS:
        assert census(everyone(played.position)) + census(lost) == census(everyone(before))
        return
    ordered = [unit for r in played.results if r.ok and isinstance(r.order, StackBuild) for unit in r.order.units]
    assert not census(played.position.units) - census(before.units) - census(ordered)


def check_upkeep(before, played):
    for accounts in (event for event in played.events if isinstance(event, outcomes.SupplyAccounts)):
        owned = before.centers_of(accounts.power)
        assert accounts.points == sum(10 if center in before.homes[accounts.power] else 9 for center in owned)
        kept = [half for unit in played.position.units for half in forces.halves(unit) if half.power == accounts.power]
        assert forces.cost(kept) <= accounts.upkeep + accounts.built <= max(accounts.points - accounts.charges, 0)


def check_any_order_of_the_powers(before, orders, played, rng):
    turn = rng.sample(VARIANT.played_powers, 7)
    shuffled = replace(before, units=tuple(rng.sample(before.units, len(before.units))))
    again = play.play(VARIANT, shuffled, sorted(orders, key=lambda order: turn.index(order.power)))
    assert (again.position, again.results, again.events) == (played.position, played.results, played.events)


def check_words(before, orders, played):
    for result in played.results:
        assert words.explain(result.reason, VARIANT) not in ("", "succeeds", "fails")
    for event in played.events:
        words.announce(event, VARIANT)
    words.bulletin(VARIANT.resolver, played)
    power = VARIANT.played_powers[before.phase.year % 3]
    assert words.briefing(VARIANT.resolver, before, power, [order for order in orders if order.power == power])


def play_checked(position, rng):
    orders = orders_for(VARIANT, position, rng)
    played = play.play(VARIANT, position, orders)
    check_stacking(position, played.position)
    check_no_unit_from_nowhere(position, played)
    check_upkeep(position, played)
    check_any_order_of_the_powers(position, orders, played, rng)
    check_words(position, orders, played)
    given = [result for result in played.results if result.given and not isinstance(result.order, Declaration)]
    assert len(given) == sum(not isinstance(order, Declaration) for order in orders)
    assert not [r for r in given if r.ok and play.check(VARIANT, position, r.order)], "an illegal order worked"
    assert records.decode(records.encode(played)) == played
    return played.position


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.trial) for seed in (1, 2, 3))])
def test_a_random_game_keeps_the_invariants(seed):
    rng, position = random.Random(seed), OPENING
    while position.phase.year < 1905 and not position.ending:
        position = play_checked(position, rng)
    assert position.units and len(holders(position)) > 42


@pytest.mark.parametrize("seed", range(40))
def test_a_crowded_melee_keeps_the_invariants(seed):
    rng = random.Random(seed)
    position = melee(VARIANT, rng, OPENING)
    for _ in range(3):
        position = play_checked(position, rng)


@pytest.mark.parametrize("seed", range(20))
def test_an_override_comes_true_within_the_limits_or_is_refused(seed):
    rng = random.Random(seed)
    position = melee(VARIANT, rng, OPENING)
    for _ in range(3):
        orders = orders_for(VARIANT, position, rng)
        natural = play.play(VARIANT, position, orders)
        for order in rng.sample(orders, 4):
            override = Override(order, rng.random() < 0.7, "a test")
            try:
                played = play.play(VARIANT, position, orders, [override])
            except ImpossibleOverrideError:
                continue
            check_stacking(position, played.position)
            check_no_unit_from_nowhere(position, played)
        position = natural.position


def test_no_one_is_out_of_supply_after_a_winter_without_dealings():
    for seed in range(20):
        position = melee(VARIANT, random.Random(seed), OPENING)
        own = tuple(unit for unit in position.units if not forces.is_shared(unit))
        position = play.play(VARIANT, replace(position, units=own)).position
        after = play.play(VARIANT, replace(position, phase=VARIANT.calendar.phase(1901, 4))).position
        for power in VARIANT.played_powers:
            supply = Supply(VARIANT.board, after, power)
            assert not supply.cut_off and forces.cost(supply.units) <= supply.points
