"""Middle Earth Diplomacy II, by the numbers of its sheet."""

import pytest

from mailgm.parts import load_variant
from mailgm.rules.tables import VariantError
from tests.boards.correspondence import can_move, play_until, turn
from tests.parts.anarchy.cases import LIBRARY, last

ID = "middle-earth-2"
VARIANT = LIBRARY.by_id(ID)


def test_2_an_army_starts_in_each_printed_home():
    homes = {power.name: ", ".join(map(VARIANT.board.name, power.homes)) for power in VARIANT.powers.values()}
    assert homes == {
        "Arnor": "Amon Sul, Imladris, The Shire",
        "Gondor": "Dol Amroth, Lamedon-Lebennin, Minas Tirith",
        "Mordor": "Barad-Dur, Minas Morgul, Udun",
        "Rhovanion": "Dol Guldur, Northern Wilderlands, Wilderlands",
        "Rohan": "Fangorn, Isengard, West Emnet",
    }
    for power in VARIANT.powers.values():
        assert VARIANT.resolver.write_units(power.units) == [f"A {home}" for home in power.homes]
    assert (VARIANT.calendar.code(VARIANT.calendar.first), len(VARIANT.board.centers)) == ("S3001M", 29)


def test_3_only_armies_are_built():
    orders = {"GONDOR": ["Build F Dol Amroth", "Build A Lamedon"]}
    assert last(ID, (None, orders), phase="W3001A", units={"GONDOR": ["A MTI"]})["units"]["GONDOR"] == [
        "A LAM",
        "A MTI",
    ]


@pytest.mark.parametrize("phase", ["S3001M", "F3001M"])
@pytest.mark.parametrize(
    ("before", "after"), [("A DAM", "F DAM"), ("F DAM", "A DAM"), ("A MTI", "A MTI"), ("F BAY", "F BAY")]
)
def test_4_a_unit_converts_on_a_coast_in_either_season(phase, before, after):
    assert turn(ID, {"GONDOR": [before]}, f"{before} converts", phase=phase)["units"]["GONDOR"] == [after]


def test_5_mordor_can_take_ash_mountains_at_once_and_no_one_else_can():
    distances = VARIANT.board.distances(["ASH"])
    in_reach = [power.code for power in VARIANT.powers.values() if min(map(distances.get, power.homes)) <= 2]
    assert in_reach == ["MORDOR"]
    assert "ASH" in turn(ID, {"MORDOR": ["A BAR"]}, "A BAR - ASH", phase="F3001M")["centers"]["MORDOR"]


def test_there_are_no_convoys():
    step = turn(ID, {"GONDOR": ["A DAM", "F BAY"]}, "A DAM - UMB", "F BAY C A DAM - UMB")
    assert step["units"]["GONDOR"] == ["A DAM", "F BAY"]


@pytest.mark.parametrize("unit", ["A LAM", "A HDR", "F BAY", "F LAM"])
def test_armies_and_fleets_enter_tolfalas(unit):
    assert can_move(ID, unit, "TOL")


def test_an_attack_stops_a_conversion():
    step = turn(ID, {"GONDOR": ["A DAM"], "ROHAN": ["A PIN"]}, "A DAM converts", "A PIN - DAM")
    assert step["units"] == {"GONDOR": ["A DAM"], "ROHAN": ["A PIN"]}


@pytest.mark.parametrize(("rohan", "winner"), [(["A FAN"], "ARNOR"), (["A FAN", "A ISE"], None)])
def test_more_than_half_of_the_units_win_after_a_winter(rohan, winner):
    units = {"ARNOR": ["A AMO", "A IML"], "GONDOR": ["A MTI"], "ROHAN": rohan}
    step = last(ID, (None, {"ARNOR": ["Build A Shire"]}), phase="W3001A", units=units)
    assert step["winner"] == winner


def test_plain_fleets_are_refused_where_armies_have_strengths():
    with pytest.raises(VariantError, match="strong_fleets"):
        load_variant({**VARIANT.data, "parts": [*VARIANT.data["parts"], {"use": "strengths"}]})


@pytest.mark.trial
def test_two_years_by_mail(judge):
    game = judge.game(ID)
    assert "convert" in game["GONDOR"].send("MOVES").text
    receipt = game["GONDOR"].send("Dol Amroth becomes a fleet\nA Lamedon-Lebennin - Tolfalas\nA Minas Tirith-Poros")
    assert "All 3 units are ordered" in receipt.text
    game.gm.send("OVERRIDE A Minas Tirith-Poros FAILS BECAUSE of a ruling")
    play_until(game, "F3001M")
    assert game.export()["units"]["GONDOR"] == ["A MTI", "A TOL", "F DAM"]
    game.order(GONDOR="F Dol Amroth-Bay of Belfalas\nA Tolfalas-Harondor\nA Minas Tirith holds")
    play_until(game, "S3002M")
    # The others hold in the second year, so that nothing depends on how they would attack.
    game.run(GONDOR="F Bay of Belfalas-Umbar\nA Harondor holds\nA Minas Tirith holds")
    game.run(GONDOR="F Umbar converts\nA Harondor holds\nIf I take Umbar, build A Dol Amroth, otherwise waive")
    play_until(game, "S3003M")
    assert {"A DAM", "A UMB"} <= set(game.export()["units"]["GONDOR"])
