"""Scottomacy, by the numbers of its sheet's printed rules, with the rulings that go with each."""

import pytest

from mailgm.language.positions import read_position
from mailgm.reports.words import bulletin
from mailgm.rules import play
from tests.boards.correspondence import play_until, turn
from tests.kit.workshop import edits, faults, played
from tests.parts.anarchy.cases import LIBRARY, answer, failures, last

ID = "scottomacy"
VARIANT = LIBRARY.by_id(ID)
CENTRES = sorted(VARIANT.board.centers)
SAIL = {"ENGLAND": ["A/F BLY-BAS", "A/F SCH-LUC"]}


def winter(power, centers, *orders, units=(), year=1492, **position):
    position |= {"phase": f"W{year}A", "centers": {power: centers.split()}, "units": {power: list(units)}}
    return last(ID, (f"W{year}A", {power: list(orders)}), **position)


def test_1_the_opening():
    start = answer(ID)["start"]
    assert (VARIANT.rulebook.name, start["phase"], len(CENTRES)) == ("1971", "S1491M", 69)
    assert start["units"].pop("ENGLAND") == ["A CRL", "A NEW", "F+A BLY", "F+A SCH"]
    assert start["units"] == {clan: [f"A {code}" for code in start["centers"][clan]] for clan in start["units"]}
    assert [len(units) for units in start["units"].values()] == [5] * 8


def test_2_england_is_reinforced_once():
    spring, fall = answer(ID, ("S1491M", SAIL), ("F1491M", {"ENGLAND": ["A/F BLY-CNS"]}))["steps"]
    assert spring["units"]["ENGLAND"][2:] == ["F+A BAS", "F+A BLY", "F+A LUC", "F+A SCH"]
    assert fall["units"]["ENGLAND"][2:] == ["F+A BAS", "F+A CNS", "F+A LUC", "F+A SCH"]


def test_2_the_reinforcements_come_after_the_retreats():
    units = {"ENGLAND": ["A CRL"], "KEITH": ["F BAS", "F CNS"], "GRAHAM": ["F FOR"]}
    attack = {"KEITH": ["F CNS-FOR", "F BAS S F CNS-FOR"]}
    spring, retreats = answer(ID, ("S1491M", attack), ("S1491R", {"GRAHAM": ["F FOR R TAY"]}), units=units)["steps"]
    assert (len(spring["units"]["ENGLAND"]), len(retreats["units"]["ENGLAND"])) == (1, 3)


def test_2_one_that_is_kept_out_waits_until_winter():
    steps = answer(ID, ("S1491M", {}), ("F1491M", {"ENGLAND": ["A/F BLY-BAS"]}), ("W1491A", {}))["steps"]
    assert [step["reinforcements"] for step in steps] == [
        {"ENGLAND": ["F+A BLY", "F+A SCH"]},
        {"ENGLAND": ["F+A SCH"]},
        {},
    ]
    assert steps[-1]["units"]["ENGLAND"][2:] == ["F+A BAS", "F+A BLY", "F+A SCH"]
    resumed = turn(ID, {}, phase="F1491M", reinforcements={"ENGLAND": ["F+A SCH"]})
    assert resumed["units"] == {"ENGLAND": ["F+A SCH"]}


@pytest.mark.parametrize(("year", "kept"), [(1491, 10), (1492, 9), (1498, 3), (1499, 2), (1510, 2)])
def test_3_the_off_board_centres_dwindle(year, kept):
    armies = [f"A {code}" for code in CENTRES[:11]]
    assert len(winter("ENGLAND", "CRL NEW", units=armies, year=year)["units"]["ENGLAND"]) == kept


def test_3_england_builds_either_kind_on_its_off_board_centres():
    step = winter("ENGLAND", "CRL NEW", "Build F NEW", "Build A CRL", units=["A FER", "A ALN"])
    assert step["units"]["ENGLAND"] == ["A ALN", "A CRL", "A FER", "F NEW"]


def test_4_an_english_army_sails_and_lands():
    step = last(ID, ("S1491M", {"ENGLAND": ["A/F Bly-Bas; A disembarks Dunbar"]}))
    assert {"A DNB", "F BAS"} < set(step["units"]["ENGLAND"])


@pytest.mark.parametrize(("taken", "is_out"), [(["A CRL"], False), (["A CRL", "A NEW"], True)])
def test_5_england_is_out_without_its_homes(taken, is_out):
    units = {"ENGLAND": ["A EDI", "F+A BAS"], "STEWART": taken}
    step = turn(ID, units, phase="F1492M", centers={"ENGLAND": ["CRL", "NEW", "FER"]})
    assert ("ENGLAND" not in step["units"], "ENGLAND" not in step["centers"]) == (is_out, is_out)


def test_6_a_clan_builds_only_armies_in_its_homes():
    step = winter("MACLEOD", "LEW DUA SKY", "Build F Lewis", "Build A Skye", "Build A Duart")
    assert step["units"] == {"MACLEOD": ["A DUA"]}
    assert failures(step)["F LEW B"] == "MacLeod can't build fleets in this game"


def test_7_a_clan_with_one_home_names_one_other_centre():
    step = winter("MACLEOD", "LEW SKY STR", "Build A Skye", "Build A Strome", "Build A Lewis")
    assert (step["units"], step["spare_homes"]) == ({"MACLEOD": ["A LEW", "A SKY"]}, {"MACLEOD": ["SKY"]})


@pytest.mark.parametrize(("owned", "built"), [("SKY STR", ["A SKY"]), ("STR", ["A STR"]), ("LEW DUA SKY STR", None)])
def test_7_the_name_stands_while_the_clan_owns_the_centre_and_needs_it(owned, built):
    step = winter("MACLEOD", owned, "Build A Strome", "Build A Skye", spare_homes={"MACLEOD": ["SKY"]})
    assert step["units"].get("MACLEOD") == built


def test_7_the_build_can_be_sent_with_the_moves_that_lose_the_home():
    orders = {"MACLEOD": ["A ULL H", "Build A Skye"], "FRASER": ["A INV-AUL"]}
    position = {"units": {"MACLEOD": ["A ULL"], "FRASER": ["A INV"]}, "centers": {"MACLEOD": ["LEW", "AUL", "SKY"]}}
    step = last(ID, ("F1492M", orders), ("W1492A", {}), phase="F1492M", **position)
    assert step["units"]["MACLEOD"] == ["A SKY", "A ULL"]


@pytest.mark.parametrize(("count", "winner"), [(34, None), (35, "KEITH")])
def test_8_35_units_win_after_a_winter(count, winner):
    armies = [f"A {code}" for code in CENTRES[:count]]
    assert winter("KEITH", " ".join(CENTRES[:40]), units=armies)["winner"] == winner
    assert turn(ID, {"KEITH": armies}, phase="F1492M")["winner"] is None


def test_only_a_clan_converts():
    step = turn(ID, {"MACLEOD": ["A LEW"], "ENGLAND": ["A NEW"]}, "A LEW converts", "A NEW converts", phase="S1492M")
    assert step["units"] == {"ENGLAND": ["A NEW"], "MACLEOD": ["F LEW"]}


def test_the_parts_work_on_another_board(tmp_path):
    parts = """parts = [
        { use = "centre-victory" },
        { use = "off-board-centres", centers.ITALY = 1 },
        { use = "reinforcements", arrivals = [{ after = "Fall 1901", units.ITALY = ["F MAO"] }] },
    ]"""
    (step,) = played(edits(tmp_path / "v", parts), {"phase": "S1902M"})
    assert step["units"]["ITALY"] == ["A ROM", "A VEN", "F MAO", "F NAP"]


@pytest.mark.trial
@pytest.mark.parametrize(
    ("part", "fault"),
    [
        ('use = "off-board-centres", centers.SPAIN = 1', "'SPAIN' is not the code of a power"),
        ('use = "off-board-centres", centers.ITALY = 1, yearly_loss = -1', "can't be less than 0"),
        ('use = "reinforcements", arrivals = [{ after = "Spring", units.ITALY = ["F MAO"] }]', "with its year"),
        ('use = "reinforcements", arrivals = [{ after = "S1902M", units.ITALY = ["A MAO"] }]', "can't stand there"),
        ('use = "out-without-homes"', "must list some"),
    ],
)
def test_faulty_settings_are_named(tmp_path, part, fault):
    found = faults(edits(tmp_path / "v", f'parts = [{{ use = "centre-victory" }}, {{ {part} }}]'))
    assert [line for line in found if fault in line], found


@pytest.mark.trial
def test_two_years_by_mail(judge):
    game = judge.game(ID)
    assert "reconstruction" in game["KEITH"].send("RULES").text
    assert "converts" in game["MACLEOD"].send("MOVES Lewis").text
    receipt = game["ENGLAND"].send("A/F Blyth Bay - Bass Rock\nA/F South Channel - Luce Bay\nA Carlisle - Ferniehirst")
    assert "8 off-board centres this year, and will have 7" in " ".join(receipt.text.split())
    game.order(KEITH="A Crichton - Ferniehirst", MACLEOD="Lewis becomes a fleet")
    game.gm.send("OVERRIDE A Crichton - Ferniehirst FAILS BECAUSE of a ruling")
    play_until(game, "F1491M")
    results = " ".join(game.gm.last("results").text.split())
    assert "The English reinforcement F+A Blyth Bay arrives." in results
    assert {"A FER", "F+A SCH"} < set(game.export()["units"]["ENGLAND"])
    game.order(
        ENGLAND="A Newcastle - Penrith\nA/F Luce Bay holds; A disembarks Kennedy\nIf I have a build, build F Newcastle"
    )
    play_until(game, "S1492M")
    assert "F NEW" in game.export()["units"]["ENGLAND"]
    play_until(game, "S1493M")
    assert any("Also 7 off the board." in " ".join(mail.text.split()) for mail in game.gm.inbox)


def test_england_plays_short_of_this_years_off_board_centres():
    data = {"phase": "W1491A", "units": {"ENGLAND": ["A CRL", "A NEW"]}}
    winter = play.play(VARIANT, read_position(data, VARIANT, ""))
    assert "England plays 8 short." in bulletin(VARIANT.resolver, winter)
