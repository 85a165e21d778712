"""Seeded random turns, crowded and well supported, so that convoys, rings and dislodgements are common."""

import json
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import print_order, write_order
from mailgm.reports.words import explain
from mailgm.rules import play, reasons
from mailgm.rules.adjudication import ImpossibleOverrideError
from mailgm.rules.board import Place, Terrain
from mailgm.rules.orders import Convoy, Hold, Move, Override, Retreat, Support
from mailgm.rules.position import Unit, UnitKind
from mailgm.rules.records import decode, encode
from mailgm.variant_library import VariantLibrary
from tests.rules.scenario import standard

VARIANTS = {"2023": standard("2023"), "1971": standard("1971"), "mordor": VariantLibrary().by_id("mordor")}
TURNS = 150


def random_turn(variant, dice):
    board, units = variant.board, []
    start = dice.choice(sorted(board.seas))
    for code, far in sorted(board.distances([start]).items()):
        if far <= 2 and dice.random() < 0.85:
            province, power = board[code], dice.choice(variant.played_powers[:3])
            if province.terrain is Terrain.SEA or (province.fleet and dice.random() < 0.3):
                units.append(Unit(power, UnitKind.FLEET, code, dice.choice(list(province.fleet))))
            else:
                units.append(
                    Unit(power, UnitKind.ARMY, code, strength=dice.randint(1, 3) if "DA" in variant.unit_types else 1)
                )
    position = replace(play.opening(variant, "1"), units=tuple(units))
    shores = [unit.province for unit in units if board[unit.province].terrain is Terrain.COAST]
    moves = []
    for unit in dice.sample(units, len(units) // 2):
        by_sea = unit.kind is UnitKind.ARMY and unit.province in shores and dice.random() < 0.5
        others = [shore for shore in shores if shore != unit.province]
        moves.append(
            Move(
                unit,
                Place(dice.choice(others)) if by_sea and others else dice.choice(sorted(unit.moves(board), key=str)),
            )
        )
    orders = list(moves)
    for unit in (unit for unit in units if all(move.unit != unit for move in moves)):
        convoys = [Convoy(unit, move.unit, move.to.province) for move in moves]
        supports = [*(Support(unit, move.unit, move.to) for move in moves), *(Support(unit, other) for other in units)]
        legal = [[order for order in each if not play.check(variant, position, order)] for each in (convoys, supports)]
        orders.append(dice.choice(legal[0] or legal[1] or [Hold(unit)]))
    return position, orders


def turns(variant):
    return (random_turn(variant, Random(seed)) for seed in range(TURNS))


def census(units):
    return Counter((unit.power, unit.kind, unit.strength) for unit in units)


@pytest.mark.parametrize("name", VARIANTS)
def test_the_order_of_the_orders_never_matters(name):
    variant, dice, seen = VARIANTS[name], Random(1), Counter()
    for position, orders in turns(variant):
        first = play.play(variant, position, orders)
        shuffled = replace(position, units=tuple(dice.sample(position.units, len(position.units))))
        second = play.play(variant, shuffled, dice.sample(orders, len(orders)))
        assert set(first.results) == set(second.results)
        assert set(first.position.units) == set(second.position.units)
        assert set(first.dislodged) == set(second.dislodged)
        seen.update(type(result.reason) for result in first.results)
    assert min(seen[kind] for kind in (reasons.StoodOff, reasons.Cut, reasons.Dislodged, reasons.Repulsed)) > 10
    assert name == "mordor" or seen[reasons.Convoyed] > 10


@pytest.mark.parametrize("name", VARIANTS)
def test_no_unit_appears_or_vanishes(name):
    variant, dice = VARIANTS[name], Random(2)
    for position, orders in turns(variant):
        moved = play.play(variant, position, orders)
        assert census(position.units) == census(moved.position.units) + census(d.unit for d in moved.dislodged)
        retreats = [Retreat(each.unit, dice.choice(each.retreats)) for each in moved.position.dislodged]
        after = play.play(variant, moved.position, retreats)
        arrived = census(result.order.unit for result in after.results if result.ok)
        assert census(after.position.units) == census(moved.position.units) + arrived
        assert variant.resolver.crowded(after.position.units) is None


@pytest.mark.parametrize("name", VARIANTS)
def test_a_move_succeeds_exactly_when_its_unit_has_moved_and_every_failure_has_words(name):
    variant = VARIANTS[name]
    for position, orders in turns(variant):
        played = play.play(variant, position, orders)
        movers = {
            result.order.unit: result.order.to
            for result in played.results
            if result.ok and isinstance(result.order, Move)
        }
        beaten = {each.unit for each in played.dislodged}
        expected = {(unit.power, movers.get(unit, unit).province) for unit in position.units if unit not in beaten}
        assert {(unit.power, unit.province) for unit in played.position.units} == expected
        assert all(explain(result.reason, variant) not in ("fails", "succeeds") for result in played.results)


@pytest.mark.parametrize("name", VARIANTS)
def test_any_override_is_obeyed_or_refused_and_leaves_a_sound_position(name):
    variant, dice, obeyed = VARIANTS[name], Random(3), 0
    for position, orders in turns(variant):
        overrides = [
            Override(order, dice.random() < 0.5, "so ruled") for order in dice.sample(orders, min(2, len(orders)))
        ]
        try:
            played = play.play(variant, position, orders, overrides)
        except ImpossibleOverrideError:
            continue
        obeyed += 1
        assert variant.resolver.crowded(played.position.units) is None
        assert len(played.position.units) + len(played.dislodged) == len(position.units)
        assert all(each.by.power != each.unit.power for each in played.dislodged)
    assert obeyed > TURNS / 3


@pytest.mark.parametrize("name", ["2023", "mordor"])
@pytest.mark.parametrize("write", [write_order, print_order])
def test_every_written_order_reads_back_the_same(name, write):
    variant = VARIANTS[name]
    for position, orders in list(turns(variant))[:25]:
        for order in orders:
            assert read_orders([write(order, variant)], variant, position, order.power).sheet.orders == (order,)


def test_an_adjudication_is_stored_whole():
    for position, orders in list(turns(standard()))[:20]:
        played = play.play(standard(), position, orders)
        assert decode(json.loads(json.dumps(encode(played)))) == played
