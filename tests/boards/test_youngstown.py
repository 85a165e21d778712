"""The Youngstown Variant, by the numbers of its sheet's printed rules."""

import pytest

from tests.boards.correspondence import can_move, play_until, turn
from tests.kit.workshop import edits, faults
from tests.parts.anarchy.cases import LIBRARY, answer, failures, last

ID = "youngstown"
VARIANT = LIBRARY.by_id(ID)
CENTRES = sorted(VARIANT.board.centers)


@pytest.mark.parametrize(("owned", "winner"), [(36, None), (37, "JAPAN")])
def test_1_37_of_the_72_centres_win(owned, winner):
    assert len(CENTRES) == 72
    assert turn(ID, {}, phase="F1901M", centers={"JAPAN": CENTRES[:owned]})["winner"] == winner


def test_2_units_begin_in_their_homes_and_colonies_build():
    start = answer(ID)["start"]
    assert (start["phase"], len(start["units"]), sum(map(len, start["units"].values()))) == ("S1901M", 10, 39)
    assert {power: sorted(unit[2:5] for unit in units) for power, units in start["units"].items()} == start["centers"]
    builds = {"FRANCE": ["Build A Saigon"], "ENGLAND": ["Build F Johore"], "ITALY": ["Build F Mogadishu"]}
    step = last(ID, (None, builds), phase="W1901A", units={})
    assert step["units"] == {"ENGLAND": ["F JOH"], "FRANCE": ["A SAI"], "ITALY": ["F MOG"]}


def test_3_three_still_falls_are_a_draw():
    steps = answer(ID, *((f"F{year}M", {}) for year in (1901, 1902, 1903)))["steps"]
    assert [(step["still_years"], len(step.get("draw", ()))) for step in steps] == [(1, 0), (2, 0), (3, 10)]


def test_4_the_boxes_join_the_edges():
    boxes = {
        "A": "NAO B L", "B": "MAO A C K L", "C": "SAO B D H I J K", "D": "MOR C E F G", "E": "SAH D G", "F": "SUD D G",
        "G": "EAF D E F H", "H": "SOM C G I", "I": "WIO C H", "J": "TIM C K", "K": "SPO B C J L", "L": "NPO A B K",
    }  # fmt: skip
    for box, listed in boxes.items():
        province, *others = listed.split()
        assert VARIANT.board[f"OB{box}"].borders == {province, *(f"OB{other}" for other in others)}
    assert can_move(ID, "F OBD", "OBG")
    assert not can_move(ID, "F OBD", "OBE")


def test_4_an_army_is_convoyed_round_the_world():
    fleets = ["F NAO", "F OBA", "F OBL", "F NPO"]
    convoys = [f"{fleet} C A LVP-TOK" for fleet in fleets]
    assert "A TOK" in turn(ID, {"ENGLAND": ["A LVP", *fleets]}, "A LVP-TOK", *convoys)["units"]["ENGLAND"]


@pytest.mark.parametrize("name", ["OBA", "Off Board A", "off-board A", "Box A"])
def test_4_a_box_is_read_by_any_of_its_names(name):
    step = turn(ID, {"ENGLAND": ["F NAO", "F OBB"]}, f"F NAO - {name}", f"F OBB S F NAO - {name}")
    assert (step["units"]["ENGLAND"], failures(step)) == (["F OBA", "F OBB"], {})


def test_5_suez_convoys_and_blocks_nothing():
    assert sorted(map(str, VARIANT.board["SUE"].fleet[None])) == ["EAS", "EGY/EC", "EGY/NC", "RED"]
    fleets = ["F EAS", "F SUE", "F RED"]
    convoys = [f"{fleet} C A SMY-YEM" for fleet in fleets]
    step = turn(ID, {"TURKEY": ["A SMY", *fleets], "ITALY": ["A EGY"]}, "A SMY-YEM", "A EGY-JOR", *convoys)
    assert ("A YEM" in step["units"]["TURKEY"], step["units"]["ITALY"]) == (True, ["A JOR"])


def test_6_four_places_are_closed_and_the_shore_of_omsk_is_open(tmp_path):
    closed = [code for code, province in VARIANT.board.provinces.items() if not province.borders]
    assert closed == ["ACI", "CAS", "HIM", "SWI"]
    assert can_move(ID, "F STP/NC", "OMS")
    assert can_move(ID, "F OMS", "SIB")
    forbidden = 'provinces.OMS.kind = "land"\nborders.no_fleet = ["OMS-SIB", "OMS-STP/NC"]'
    assert [line for line in faults(edits(tmp_path / "v", forbidden, ID)) if "warning" not in line] == []


@pytest.mark.trial
def test_two_years_by_mail(judge):
    game = judge.game(ID)
    assert "Twelve boxes" in game["JAPAN"].last().text
    assert "Joharra" in game["ENGLAND"].send("MOVES").text
    receipt = game["JAPAN"].send("F Kyoto - Sea of Japan\nF Osaka - East China Sea\nTokyo to the South Pacific")
    assert "Tokyo-South Pacific Ocean" in receipt.text
    game.order(RUSSIA="F Vla - SoJ")
    game.gm.send("OVERRIDE F Kyoto - Sea of Japan SUCCEEDS BECAUSE of a ruling")
    play_until(game, "F1901M")
    game.order(JAPAN="F ECS - Formosa\nF SPO - Phi\nIf I take Formosa, build F Osaka, otherwise A Osaka")
    assert "F JAP" in game.export()["units"]["JAPAN"]
    play_until(game, "S1902M")
    assert "F OSA" in game.export()["units"]["JAPAN"]
    play_until(game, "S1903M")


def test_ann_is_annam_and_no_remark():
    assert can_move(ID, "A SAI", "ANN")
