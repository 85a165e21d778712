"""Aberration III, by the numbers of its sheet's printed rules."""

import pytest

from tests.boards.correspondence import can_move, play_until, turn
from tests.parts.anarchy.cases import LIBRARY, answer, last

ID = "aberration-3"
BOARD = LIBRARY.by_id(ID).board
CENTRES = sorted(BOARD.centers)


def test_1_nine_powers_begin_in_three_homes_each():
    start = answer(ID)["start"]
    assert (start["phase"], [len(units) for units in start["units"].values()]) == ("S1901M", [3] * 9)
    assert {power: sorted(unit[2:] for unit in units) for power, units in start["units"].items()} == start["centers"]


@pytest.mark.parametrize(
    ("phase", "owned", "winner"), [("F1901M", 26, None), ("F1901M", 27, "EIRE"), ("S1902M", 27, None)]
)
def test_2_27_of_the_52_centres_win_after_a_fall(phase, owned, winner):
    assert len(CENTRES) == 52
    assert turn(ID, {}, phase=phase, centers={"EIRE": CENTRES[:owned]})["winner"] == winner


@pytest.mark.parametrize(("owned", "built"), [(["DUB", "NWY"], {"EIRE": ["F NWY"]}), (["WES", "NWY"], {})])
def test_3_a_power_builds_anywhere_while_it_owns_a_home(owned, built):
    step = last(ID, (None, {"EIRE": ["Build F Norway"]}), phase="W1901A", units={}, centers={"EIRE": owned})
    assert step["units"] == built


@pytest.mark.parametrize(
    "way", ["DEL CAI RED", "AEG CON WBS", "NTH DEN BOR", "HEL HOL BOR", "RED SIN DEL", "WBS TAU EBS", "LIB CAI SIN"]
)
def test_4_fleets_pass_through_the_waterways(way):
    start, waterway, end = way.split()
    assert can_move(ID, f"F {start}", waterway)
    assert can_move(ID, f"F {waterway}", end)


def test_4_armies_cross_the_canal():
    assert can_move(ID, "A CAI", "SIN")


def test_5_the_unnamed_places_are_not_on_the_board():
    assert len(BOARD.provinces) == 152
    assert not any(map(BOARD.find, ["Caspian Sea", "Corsica", "Crete", "Iceland"]))
    assert can_move(ID, "F LYO", "SAR")


@pytest.mark.trial
def test_two_years_by_mail(judge):
    game = judge.game(ID)
    assert "any empty centre" in " ".join(game["SPAIN"].last().text.split())
    assert "Estremadura" in game["SPAIN"].send("MOVES").text
    receipt = game["SPAIN"].send("F Santander - Portugal\nA Tol-Cat\nValencia to the Western Med")
    assert "Valencia-Western Mediterranean" in receipt.text
    game.gm.send("OVERRIDE A Toledo - Catalonia FAILS BECAUSE of a ruling")
    play_until(game, "F1901M")
    assert game.export()["units"]["SPAIN"] == ["A TOL", "F POR", "F WMS"]
    game.order(SPAIN="F WMS - Morocco\nIf I take Morocco, build F Valencia, otherwise A Valencia")
    play_until(game, "S1902M")
    assert "F VAL" in game.export()["units"]["SPAIN"]
    play_until(game, "S1903M")
