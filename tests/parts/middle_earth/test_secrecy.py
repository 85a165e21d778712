"""The same orders are played with the Ring in two places. Whoever hasn't come upon it must see no difference."""

import json
import random

import pytest

from mailgm.parts import load_variant
from mailgm.parts.conversion.rules import Convert
from mailgm.parts.garrison.rules import DeclareWar, Permit
from mailgm.parts.ring.rules import HiddenArtefact
from mailgm.parts.ring.rules import events as ring_events
from mailgm.parts.ring.rules import orders as ring_orders
from mailgm.parts.ring.rules import reasons as ring_reasons
from mailgm.parts.ring.rules.state import RING_FACT, Ring, find_ring, power_that_knows
from mailgm.reports import words
from mailgm.rules import play
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.classic.landings import Disembark
from mailgm.rules.orders import Build, Move, Retreat, Support
from mailgm.rules.position import Unit, UnitKind
from mailgm.rules.records import decode, encode
from mailgm.variant_library import VariantLibrary

both = pytest.mark.parametrize(
    "variant", [VariantLibrary().by_id("mordor"), VariantLibrary().by_id("third-age")], ids=lambda v: v.id
)


def random_orders(variant, position, dice):
    """They rest on the public position alone, and try the Ring everywhere."""
    orders = [Retreat(each.unit, dice.choice(each.retreats)) for each in position.dislodged if dice.random() < 0.7]
    for unit in (*position.units, *(each.unit for each in position.dislodged)):
        if not variant.powers[unit.power].played:
            continue
        to = dice.choice(sorted(unit.moves(variant.board), key=str))
        if position.phase.kind is PhaseKind.MOVES:
            special = Disembark(unit, to.province) if variant.id == "third-age" else Convert(unit)
            helped = Support(unit, position.occupant.get(to.province, unit))
            orders += dice.choices([Move(unit, to), helped, special], [8, 1, 1])
        tried = {
            ring_orders.TakeRing(unit): 0.5,
            ring_orders.DropRing(unit): 0.1,
            ring_orders.GiveRing(unit, to.province): 0.1,
            ring_orders.PutOnRing(unit, position.phase.kind is not PhaseKind.MOVES): 0.03,
            ring_orders.TakeOffRing(unit): 0.03,
            ring_orders.AlwaysTakeRing(unit.power, dice.random() < 0.5): 0.03,
        }
        orders += [order for order, chance in tried.items() if dice.random() < chance]
    if position.phase.kind is PhaseKind.ADJUSTMENTS:
        orders += [Build(Unit(p, UnitKind.ARMY, home)) for p, homes in position.homes.items() for home in homes]
    if variant.id == "third-age":
        orders += [Permit("GONDOR", dice.choice(variant.played_powers)), DeclareWar("UMBAR", "GONDOR")]
    return orders


def everything_told(variant, position, orders, played, power):
    own, view = [order for order in orders if order.power == power], play.view(variant, position, power)
    seen = play.seen_by(variant, played, power)
    return (
        json.dumps(encode(seen)),
        play.is_idle(variant, position),
        [play.check(variant, view, order) for order in own],
        [words.briefing(part, view, power, own) for part in variant.parts if power],
        [words.bulletin(part, seen) for part in variant.parts],
        [words.explain(result.reason, variant) for result in seen.results],
        [words.announce(event, variant) for event in seen.events],
        [part.write_json(seen.position) for part in variant.parts],
    )


def in_the_know(position, played):
    told = {event.power for event in played.events if isinstance(event, ring_events.RingNews)}
    return told | {power_that_knows(each, find_ring(each)) for each in (position, played.position)} - {None}


@both
@pytest.mark.trial
def test_nothing_that_a_stranger_sees_differs_with_where_the_ring_is(variant):
    compared = secrets = 0
    for seed in range(12):
        dice, start = random.Random(seed), play.opening(variant, "")
        places = dice.sample([unit.province for unit in start.units], 2)
        positions = [start.with_fact(RING_FACT, Ring(place)) for place in places]
        for _ in range(15):
            orders = random_orders(variant, positions[0], dice)
            games = [(position, orders, play.play(variant, position, orders)) for position in positions]
            if any(find_ring(played.position).worn or played.position.ending for *_, played in games):
                break
            insiders = set().union(*(in_the_know(position, played) for position, _, played in games))
            for power in {None, *variant.played_powers} - insiders:
                assert everything_told(variant, *games[0], power) == everything_told(variant, *games[1], power)
                compared += 1
            secrets += any(len({everything_told(variant, *game, p)[0] for game in games}) == 2 for p in insiders)
            positions = [played.position for *_, played in games]
    assert compared > 300
    assert secrets > 50


@both
def test_a_random_game_keeps_one_ring_survives_storage_and_has_words_for_all_of_it(variant):
    for seed in range(4):
        dice, history = random.Random(seed), []
        position = play.opening(variant, "").with_fact(RING_FACT, Ring("SHI"))
        while len(history) < 40 and not position.ending:
            played = play.play(variant, position, random_orders(variant, position, dice))
            history.append(played)
            position = played.position
            assert decode(json.loads(json.dumps(encode(played)))) == played
            assert find_ring(position) == position.facts[RING_FACT]
            assert variant.resolver.crowded(position.units) is None
            assert not {words.explain(result.reason, variant) for result in played.results} & {"succeeds", "fails"}
        story = words.epilogue(variant.part(HiddenArtefact), history)
        assert story[0].startswith("The Ring was hidden in")
        assert story[-1].startswith("At the end the Ring")
        assert any("takes it" in line for line in story)


@both
def test_orders_tried_on_the_public_position_find_no_ring(variant):
    position = play.view(variant, play.opening(variant, "").with_fact(RING_FACT, Ring("SHI")), None)
    unit = position.occupant["SHI"]
    played = play.play(variant, position, [ring_orders.TakeRing(unit), ring_orders.PutOnRing(unit)])
    assert [result.reason for result in played.results if not result.ok] == [
        ring_reasons.NoRingHere("SHI"),
        ring_reasons.LacksRing(),
    ]


@both
def test_an_anonymous_game_cannot_have_a_ring(variant):
    with pytest.raises(ValueError, match="can't be in an anonymous game"):
        load_variant({**variant.data, "settings": {"anonymous": True}})
