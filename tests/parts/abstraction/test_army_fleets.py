"""Davis's rules for crossing the sea. The numbers are those of his typescript."""

import pytest

from mailgm.language.orders.read import read_orders
from mailgm.rules import play
from mailgm.rules.orders import Override
from tests.parts.abstraction.table import VARIANT, Game, position

VOYAGE = "A Mar boards F GoL; A/F GoL-WMS; A disembarks Alg"
FERRY = "A Mar-Sar, F GoL C A Mar-Sar"

# Each case gives the units, the orders, the units afterwards, and any that are dislodged.
CASES = {
    "6 a ferry": ("F: A MAR, F GOL", f"F: {FERRY}", "F: A SAR, F GOL"),
    "6 a foreign army": ("F: A MAR | I: F GOL", "F: A Mar-Sar | I: F GoL C A Mar-Sar", "F: A SAR | I: F GOL"),
    "6 never two fleets": (
        "F: A MAR, F GOL, F WMS",
        "F: A Mar-Alg, F GoL C A Mar-Alg, F WMS C A Mar-Alg",
        "F: A MAR, F GOL, F WMS",
    ),
    "6 an own army stays aboard, and its coast is empty": (
        "F: A MAR, F GOL | I: A SAR, A PIE",
        f"F: {FERRY} | I: A Pie-Mar",
        "F: F+A GOL | I: A SAR, A MAR",
    ),
    "6 a ferry to a neighbour": (
        "F: A MAR, F GOL | I: A PIE",
        "F: A Mar-Pie, F GoL C A Mar-Pie",
        "F: F+A GOL | I: A PIE",
    ),
    "6 a foreign army stays ashore": (
        "F: A MAR | I: F GOL | A: A SAR",
        "F: A Mar-Sar | I: F GoL C A Mar-Sar",
        "F: A MAR | I: F GOL | A: A SAR",
    ),
    "6 a dislodged ferry takes no one": (
        "F: A MAR, F GOL | I: F TYS, F PIE",
        f"F: {FERRY} | I: F Tys-GoL, F Pie S F Tys-GoL",
        "F: A MAR | I: F GOL, F PIE",
        "F: F GOL",
    ),
    "7 board, sail and land": ("F: A MAR, F GOL", f"F: {VOYAGE}", "F: A ALG, F WMS"),
    "7 board and land": ("F: A MAR, F GOL", "F: A Mar boards F GoL; A disembarks Sar", "F: A SAR, F GOL"),
    "7 not a foreign fleet": ("F: A MAR | I: F GOL", "F: A Mar boards F GoL", "F: A MAR | I: F GOL"),
    "7 not a fleet in port": ("F: A MAR, F PIE", "F: A Mar boards F Pie", "F: A MAR, F PIE"),
    "7 not a distant fleet": ("F: A MAR, F WMS", "F: A Mar boards F WMS", "F: A MAR, F WMS"),
    "7 not two armies": (
        "F: A MAR, A PIE, F GOL",
        "F: A Mar boards F GoL, A Pie boards F GoL",
        "F: A MAR, A PIE, F GOL",
    ),
    "8Aa it counts one": ("F: F+A GOL | I: F WMS", "F: A/F GoL-WMS", "F: F+A GOL | I: F WMS"),
    "8Aa it is supported": (
        "F: F+A GOL, F TYS | I: F WMS",
        "F: A/F GoL-WMS, F Tys S A/F GoL-WMS",
        "F: F+A WMS, F TYS",
        "I: F WMS",
    ),
    "8Aa it supports into land": (
        "F: F+A GOL, A MAR | I: A PIE",
        "F: A Mar-Pie, A/F GoL S A Mar-Pie",
        "F: F+A GOL, A PIE",
        "I: A PIE",
    ),
    "8Aa it can't enter land": ("F: F+A GOL", "F: A/F GoL-Mar", "F: F+A GOL"),
    "8Aa nor once boarded": ("F: A MAR, F GOL", "F: A Mar boards F GoL; A/F GoL-Sar", "F: F+A GOL"),
    "8Aa it is no ferry": ("F: F+A GOL, A MAR", f"F: {FERRY}", "F: F+A GOL, A MAR"),
    "8Ab the fleet holds": ("F: A MAR, F GOL", "F: A Mar boards F GoL, F GoL H", "F: F+A GOL"),
    "8Ab the fleet is stood off": (
        "F: A MAR, F GOL | I: F TYS",
        f"F: {VOYAGE} | I: F Tys-WMS",
        "F: F+A GOL | I: F TYS",
    ),
    "8Ab the fleet supports": (
        "F: A MAR, F GOL, A PIE",
        "F: A Mar boards F GoL, F GoL S A Pie",
        "F: A MAR, F GOL, A PIE",
    ),
    "8Ac attacked in vain": (
        "F: A MAR, F GOL | I: F TYS, A PIE",
        "F: A Mar boards F GoL | I: F Tys-GoL, A Pie-Mar",
        "F: A MAR, F GOL | I: F TYS, A PIE",
    ),
    "8Ac stood off and attacked": (
        "F: A MAR, F GOL | I: F WMS",
        f"F: {VOYAGE} | I: F WMS-GoL",
        "F: A MAR, F GOL | I: F WMS",
    ),
    "8Ac sailing away": (
        "F: A MAR, F GOL | I: F TYS, F SAR, A PIE",
        f"F: {VOYAGE} | I: F Tys-GoL, F Sar S F Tys-GoL, A Pie-Mar",
        "F: A ALG, F WMS | I: F GOL, F SAR, A MAR",
    ),
    "8Ad a failed landing": ("F: A MAR, F GOL | I: A ALG", f"F: {VOYAGE}", "F: F+A WMS | I: A ALG"),
    "8Ad cancels the move, which stands no one off": (
        "F: F+A GOL | I: A MAR, F TYS",
        "F: A disembarks Mar; F GoL-WMS | I: F Tys-WMS",
        "F: F+A GOL | I: A MAR, F WMS",
    ),
    "8Ae not one off and one on": (
        "F: F+A GOL, A MAR",
        "F: A disembarks Sar, A Mar boards F GoL",
        "F: F GOL, A SAR, A MAR",
    ),
    "8Ag the fleet supports its landing": (
        "F: F+A GOL | I: F SAR",
        "F: A disembarks Sar; F GoL S A GoL-Sar | I: F Sar-GoL",
        "F: F GOL, A SAR",
        "I: F SAR",
    ),
    "8Ag the fleet moves off": ("F: F+A GOL", "F: A disembarks Sar; F GoL-Mar", "F: A SAR, F MAR"),
    "8Ag and is stood off, empty": (
        "F: F+A GOL | I: F WMS",
        "F: A disembarks Mar; F GoL-WMS",
        "F: A MAR, F GOL | I: F WMS",
    ),
    "8Ah two would enter from one sea": (
        "F: F+A GOL | I: F WMS",
        "F: A/F GoL-WMS; A disembarks Alg | I: F WMS-Alg",
        "F: F+A GOL | I: F WMS",
    ),
    "8Ah the army and its own fleet": ("F: F+A GOL", "F: A disembarks Sar; F GoL-Sar", "F: F+A GOL"),
    "8Ah a landing that would save its own fleet": (
        "F: F+A GOL, A MAR | I: F PIE, F TYS",
        "F: A disembarks Pie, A Mar S A GoL-Pie | I: F Tys-GoL, F Pie S F Tys-GoL",
        "F: F+A GOL, A MAR | I: F PIE, F TYS",
    ),
    "8Ah a ring is no paradox": (
        "F: F+A GOL, F WMS, F TYS",
        "F: A/F GoL-WMS; A disembarks Alg, F WMS-Tys, F Tys-GoL",
        "F: F GOL, F WMS, F TYS, A ALG",
    ),
    "8Bd the supporting fleet is dislodged": (
        "F: F+A GOL | I: F TYS, F WMS",
        "F: A disembarks Mar; F GoL S A GoL-Mar | I: F Tys-GoL, F WMS S F Tys-GoL",
        "I: F GOL, F WMS",
        "F: F+A GOL",
    ),
    "8Bd a vain attack only cuts the support": (
        "F: F+A GOL | I: F TYS",
        "F: A disembarks Mar; F GoL S A GoL-Mar | I: F Tys-GoL",
        "F: F GOL, A MAR | I: F TYS",
    ),
    "8Be the army goes along": (
        "F: F+A GOL | I: F TYS, F PIE",
        "F: A disembarks Mar; F GoL-WMS | I: F Tys-GoL, F Pie S F Tys-GoL",
        "F: F+A WMS | I: F GOL, F PIE",
    ),
    "8Be bound for land, the pair must retreat": (
        "F: F+A GOL | I: F TYS, F PIE",
        "F: A disembarks Mar; F GoL-Cat | I: F Tys-GoL, F Pie S F Tys-GoL",
        "I: F GOL, F PIE",
        "F: F+A GOL",
    ),
    "8Bf an unsupported move doesn't matter": (
        "F: F+A GOL | I: F TYS",
        "F: A disembarks Mar; F GoL-WMS | I: F Tys-GoL",
        "F: A MAR, F WMS | I: F GOL",
    ),
    "8Bf nor one whose support is cut": (
        "F: F+A GOL, A OBE | I: F TYS, F PIE",
        "F: A disembarks Mar; F GoL-WMS, A Obe-Pie | I: F Tys-GoL, F Pie S F Tys-GoL",
        "F: A MAR, F WMS, A OBE | I: F GOL, F PIE",
    ),
    "8Bf nor in the turn of boarding": (
        "F: A PIE, F GOL | I: F TYS",
        "F: A Pie boards F GoL; A disembarks Cat; F GoL-WMS | I: F Tys-GoL",
        "F: A CAT, F WMS | I: F GOL",
    ),
    "a landing cuts support": (
        "F: F+A GOL, A TUN, A LIB | I: A ALG, A MOR | A: A AND",
        "F: A/F GoL-WMS; A disembarks Mor, A Tun-Alg, A Lib S A Tun-Alg | I: A Mor S A Alg",
        "F: F+A WMS, A ALG, A LIB | I: A MOR | A: A AND",
        "I: A ALG",
    ),
    "one that is never made stands no one off": (
        "F: F+A GOL | I: F WMS, A TUN",
        "F: A/F GoL-WMS; A disembarks Alg | I: A Tun-Alg",
        "F: F+A GOL | I: F WMS, A ALG",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_one_turn(name):
    units, orders, *outcome = CASES[name]
    Game(units).play(orders).has(*outcome)


@pytest.mark.parametrize("power", ["F", "E"])
@pytest.mark.parametrize(
    "landing",
    ["A Mar-Alg", "A GoL-Alg", "A WMS-Alg", "A/F WMS-Alg", "A/F GoL-Alg", "A WMS disembarks Alg", "A Mar lands in Alg"],
)
def test_a_support_may_name_the_army_by_any_place_that_it_passes(power, landing):
    own, other = (", A TUN", "") if power == "F" else ("", "| E: A TUN")
    support = f", A Tun S {landing}" if power == "F" else f"| E: A Tun S {landing}"
    game = Game(f"F: A MAR, F GOL{own} | I: A ALG {other}").play(f"F: {VOYAGE}{support}")
    game.has(f"F: A ALG, F WMS{own} {other}", "I: A ALG")


def test_7_an_army_is_lost_at_the_end_of_its_fourth_move_and_adjustments_do_not_count():
    game = Game("F: A MAR, F GOL").play("F: A Mar boards F GoL").play("F: A/F GoL-WMS")
    game.play(phase="October 1914").has("F: F+A WMS")
    assert game.step["aboard"] == {"FRANCE": {"WMS": 3}}
    game.play("F: A/F WMS-SAO", "November 1914").has("F: F SAO")


def test_7_it_may_land_in_its_fourth_move():
    Game("F: F+A GOL", aboard={"FRANCE": {"GOL": 3}}).play("F: A disembarks Sar").has("F: F GOL, A SAR")


def test_7_the_count_follows_a_retreat():
    game = Game("F: F+A GOL | I: F TYS, F PIE", aboard={"FRANCE": {"GOL": 2}})
    game.play("I: F Tys-GoL, F Pie S F Tys-GoL").play("F: A/F GoL-WMS")
    assert game.step["aboard"] == {"FRANCE": {"WMS": 3}}


def test_8af_the_same_army_may_board_again_and_the_count_starts_afresh():
    game = Game("F: F+A GOL", aboard={"FRANCE": {"GOL": 3}}).play("F: A disembarks Sar").play("F: A Sar boards F GoL")
    assert game.step["aboard"] == {"FRANCE": {"GOL": 1}}


def test_8ba_it_retreats_to_a_sea_if_it_can():
    game = Game("F: F+A GOL | I: F TYS, F PIE").play("I: F Tys-GoL, F Pie S F Tys-GoL")
    assert game.retreats == "WMS"
    game.play("F: A/F GoL-Mar").has("F: F+A WMS | I: F GOL, F PIE")
    assert "must retreat to a sea" in game.reasons


def test_8bb_on_land_the_army_is_lost_and_with_nothing_open_both_are():
    game = Game("F: F+A GOL | I: F TYS, F WMS").play("I: F Tys-GoL, F WMS S F Tys-GoL")
    game.play("F: A/F GoL R Mar").has("F: F MAR | I: F GOL, F WMS")
    game = Game("F: F+A GOB | R: F RIG, F FIN, A SWE").play("R: F Rig-GoB, F Fin S F Rig-GoB")
    assert not game.case.position.dislodged
    game.has("R: F GOB, F FIN, A SWE", "F: F+A GOB")


@pytest.mark.parametrize(
    ("orders", "left"),
    [("", "F: F MAO, F DBS"), ("F: Remove A MAO", "F: F MAO, F DBS"), ("F: Remove F DBS", "F: F+A MAO")],
)
def test_8bc_the_army_aboard_needs_a_centre_and_goes_first(orders, left):
    Game("F: F+A MAO, F DBS", "September 1914", centers={"FRANCE": ["PAR", "BRE"]}).play(orders).has(left)


@pytest.mark.parametrize(
    "bad",
    [{"units": "F: F+A MAR"}, {"units": "F: F GOL", "aboard": {"FRANCE": {"GOL": 1}}}, {"units": "", "aboard": 3}],
)
def test_an_impossible_position_is_refused(bad):
    with pytest.raises(ValueError, match=r"stand there|aboard"):
        position(**bad)


@pytest.mark.parametrize(
    ("ruled", "succeeds", "after"),
    [
        (0, False, ["A ALG", "A MAR", "F WMS"]),
        (1, False, ["A ALG", "F+A GOL"]),
        (2, False, ["A ALG", "F+A WMS"]),
        (2, True, ["A ALG", "F WMS"]),
    ],
)
def test_the_gm_may_rule_on_each_step(ruled, succeeds, after):
    before = position("F: A MAR, F GOL | I: A ALG")
    orders = read_orders([VOYAGE], VARIANT, before, "FRANCE").sheet.orders
    played = play.play(VARIANT, before, orders, [Override(orders[ruled], succeeds, "so ruled")])
    assert VARIANT.resolver.write_units(played.position.units) == after


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("A Mar-Alg succeeds", True),
        ("A WMS-Alg succeeds", True),
        ("A Mar is in Alg", True),
        ("A/F GoL-WMS succeeds", True),
        ("F GoL is in WMS", True),
        ("F GoL is in Alg", False),
        ("A GoL-Alg fails", False),
    ],
)
def test_conditions_follow_the_fleet_and_the_army(condition, holds):
    game = Game("F: A MAR, F GOL")
    game.case.play_step({"orders": {"FRANCE": [VOYAGE, "PHASE August 1914", f"If {condition}, A Alg-Mor"]}})
    game.play().has("F: A MOR, F WMS" if holds else "F: A ALG, F WMS")


def test_a_voyage_may_be_ordered_ahead():
    game = Game("F: A LYO, F MAR")
    game.case.play_step({"orders": {"FRANCE": ["A Lyo-Mar, F Mar-GoL", "PHASE August 1914", VOYAGE]}})
    game.play().has("F: A ALG, F WMS")
