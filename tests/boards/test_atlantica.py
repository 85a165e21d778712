"""Atlantica: the facts that are known of it, and its optional canals."""

import pytest

from mailgm.parts import load_variant
from mailgm.reports.maps.choose_drawing import drawing_of
from mailgm.rules.board import Terrain
from mailgm.rules.tables import VariantError
from tests.boards.correspondence import can_move, play_until, turn
from tests.parts.anarchy.cases import LIBRARY, answer, failures, last

ID = "atlantica"
VARIANT = LIBRARY.by_id(ID)
CENTRES = sorted(VARIANT.board.centers)


def with_canals(**settings):
    *parts, canals = VARIANT.data["parts"]
    return load_variant({**VARIANT.data, "parts": [*parts, canals | settings]})


def test_seven_powers_begin_in_january_1870_mostly_with_fleets():
    start = answer(ID)["start"]
    assert start["phase"] == "January 1870"
    three_each = dict.fromkeys(["CANADA", "CONFEDERACY", "ENGLAND", "FRANCE", "GERMANY", "ITALY"], 3)
    assert {power: len(centres) for power, centres in start["centers"].items()} == three_each | {"USA": 4}
    kinds = [unit[0] for units in start["units"].values() for unit in units]
    assert kinds.count("F") > kinds.count("A")


def test_fleets_can_reach_all_but_five_centres():
    assert [code for code in CENTRES if not VARIANT.board[code].fleet] == ["CHI", "MIC", "MIS", "MUN", "PAR"]


def test_there_are_46_centres():
    assert len(CENTRES) == 46


def test_no_german_army_can_reach_a_french_home_before_the_first_builds():
    board = VARIANT.board
    in_january = board["MUN"].army | board["BER"].army
    in_february = {place for code in in_january for place in board[code].army}
    assert "BUR" in in_february
    assert in_february.isdisjoint(VARIANT.powers["FRANCE"].homes)


@pytest.mark.parametrize(("owned", "winner"), [(23, None), (24, "CANADA")])
def test_24_centres_win(owned, winner):
    assert turn(ID, {}, phase="February 1870", centers={"CANADA": CENTRES[:owned]})["winner"] == winner


def test_an_army_is_carried_and_never_convoyed():
    units = {"ENGLAND": ["A LVP", "F IRI"]}
    carried = last(ID, (None, {"ENGLAND": ["A Lvp boards F Iri; A/F Iri-Eng; A disembarks Pic"]}), units=units)
    assert carried["units"]["ENGLAND"] == ["A PIC", "F ENG"]
    convoyed = turn(ID, units, "A LVP - IRE", "F IRI C A LVP - IRE")
    assert convoyed["units"] == units
    assert "no convoys" in " ".join(failures(convoyed).values())


def test_closed_canals_let_no_fleet_in_and_are_grey_on_the_map():
    assert not can_move(ID, "F CAR", "PAC")
    assert not can_move(ID, "F ION", "IND")
    assert VARIANT.board["PAC"].terrain is Terrain.IMPASSABLE
    assert not any({"IND", "PAC"} & province.borders for province in VARIANT.board.provinces.values())
    assert drawing_of(VARIANT).regions["PAC"].surface == "land"


def test_open_canals_lead_round_the_back_of_the_board():
    variant = with_canals(canals=True)
    assert (variant.board["PAC"].borders, variant.board["IND"].borders) == ({"CAR", "IND"}, {"ION", "PAC"})
    assert "Caribbean" in " ".join(drawing_of(variant).regions["PAC"].exits)


@pytest.mark.parametrize("seas", [[], ["PAR"], ["XYZ"]])
def test_canals_must_lead_to_seas(seas):
    with pytest.raises(VariantError, match="seas"):
        with_canals(seas=seas)


@pytest.mark.trial
def test_six_months_by_mail_with_the_canals_open(judge):
    game = judge.game(ID, settings="SET CANALS ON")
    assert "Canals: on" in game["ITALY"].last().text
    assert "only before the game starts" in game.gm.send("SET CANALS OFF").text
    game.order(ITALY="F Naples - Ionian Sea", ENGLAND="F Edinburgh - North Sea\nA London - Yorkshire")
    play_until(game, "February 1870")
    game.order(ITALY="F Ionian - Suez", ENGLAND="A Yorkshire boards F North Sea; A disembarks Norway")
    play_until(game, "April 1870")
    assert "NWY" in game.export()["centers"]["ENGLAND"]
    game.order(ITALY="F Indian Ocean - Panama")
    play_until(game, "July 1870")
    assert "F PAC" in str(game.export())


def test_the_canals_are_closed_until_the_gm_opens_them(judge):
    game = judge.game(ID)
    assert "Pacific Ocean is impassable" in game["CONFEDERACY"].send("F New Orleans - Panama").text
