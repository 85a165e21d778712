"""Indianomacy: the facts that are known of it, and its names."""

import re

import pytest

from tests.boards.correspondence import can_move, play_until, turn
from tests.parts.anarchy.cases import LIBRARY, answer, failures, last

ID = "indianomacy"
VARIANT = LIBRARY.by_id(ID)
HOMES = {
    "Apache": "Chiricahua, Jicarilla, Lipan, Mescalero, San Carlos",
    "Blackfeet": "Blackfeet, Blood, Piegan, Sarcee",
    "Caddoan": "Caddo, Tawakoni, Waco, Wichita",
    "Dakotas": "Santee, Sisseton, Teton Sioux, Wahpeton, Yankton Sioux, Yanktoni",
    "Illinois": "Illinois, Miami, Peoria, Piankashaw",
    "Iroquois": "Cayuga, Mohawk, Oneida, Onondaga, Seneca",
    "Muskhogean": "Chickasaw, Choctaw, Lower Creek, Upper Creek, Yuchi",
    "Shoshoni": "Gosiute, Lemhi Shoshoni, Rocky Mountain Shoshoni, Wind River Shoshoni",
}
OTHER_KNOWN_PROVINCES = (
    "Kwakiutl, Chipewyan, Cree, Caribou-Eaters, Naskapi, Montagnais, Bannock, Nez Perce, Kutenai, Okinagan, Nootka, "
    "Delaware, Pamunkey, Powhatan, Tuscarora, Catawba, Cherokee, Yokuts, Mohave, Cahuilla, Yuma, Pima"
)


def test_the_eight_nations_have_their_known_homes():
    homes = {VARIANT.find_power(name): set(map(VARIANT.board.find, own.split(", "))) for name, own in HOMES.items()}
    assert homes == {power: set(VARIANT.powers[power].homes) for power in VARIANT.seats}


def test_every_known_province_is_read_in_orders_by_its_old_name():
    names = ", ".join([OTHER_KNOWN_PROVINCES, *HOMES.values()]).split(", ")
    units = {"APACHE": [f"A {VARIANT.board.find(name)}" for name in names]}
    step = last(ID, (None, {"APACHE": [f"A {name} holds" for name in names]}), units=units)
    assert (len(step["results"]), failures(step)) == (len(names), {})


def test_the_sheet_pairs_each_old_name_with_the_maps():
    table = VARIANT.sheet.partition("the second edition's:")[2].strip()
    names = re.split(r"\s{2,}", table)
    assert len(names) == 44
    assert [VARIANT.board.name(VARIANT.board.find(old)) for old in names[::2]] == names[1::2]


def test_a_war_party_stands_until_it_is_dislodged():
    assert answer(ID)["start"]["units"]["NEUTRAL"] == ["A CHE", "A CRE", "A LEN"]
    alone = last(ID, (None, {"IROQUOIS": ["A Cayuga - Delaware"]}))
    assert "A LEN" in alone["units"]["NEUTRAL"]
    supported = last(ID, (None, {"IROQUOIS": ["A Cayuga - Delaware", "A Mohawk S A Cayuga - Lenape"]}))
    assert supported["units"]["NEUTRAL"] == ["A CHE", "A CRE"]
    assert "A LEN" in supported["units"]["IROQUOIS"]


def test_a_river_takes_a_convoy_or_a_crossing():
    assert not can_move(ID, "A CAD", "CHO")
    step = turn(ID, {"CADDOAN": ["A CAD", "F LMS"]}, "A CAD - Choctaw", "F LMS C A CAD - Choctaw")
    assert step["units"]["CADDOAN"] == ["A CHO", "F LMS"]
    for one, other in (("LAK", "YAN"), ("SEN", "WEN"), ("KWA", "NUU")):
        assert can_move(ID, f"A {one}", other)
        assert can_move(ID, f"F {one}", other)


def test_peoria_joins_the_lakes_to_the_rivers():
    assert can_move(ID, "F PEO", "LMI")
    assert can_move(ID, "F PEO", "UMI")


@pytest.mark.parametrize("power", VARIANT.seats)
def test_a_nation_wins_with_the_centres_that_the_sheet_gives_it(power):
    (needed,) = map(int, re.findall(rf"(?m)^ +(\d+) +.*{VARIANT.powers[power].name}", VARIANT.sheet))
    centres = sorted(VARIANT.board.centers)
    assert turn(ID, {}, phase="F1701M", centers={power: centres[:needed]})["winner"] == power
    assert turn(ID, {}, phase="F1701M", centers={power: centres[: needed - 1]})["winner"] is None


@pytest.mark.trial
def test_a_year_by_mail(judge):
    game = judge.game(ID)
    receipt = game["BLACKFOOT"].send("Blood to Kutenai\nA Sarcee-Okinagan\nA Blackfeet - Chipewyan")
    assert "Kainai-Ktunaxa" in receipt.text
    game.order(ILLINOIS="Illinois-Piankashaw\nA Piankashaw-Shawnee")
    play_until(game, "F1701M")
    assert {"A KTU", "A SYI", "A DEN"} <= set(game.export()["units"]["BLACKFOOT"])
    assert "A PIA" in game.export()["units"]["ILLINOIS"]
    play_until(game, "S1702M")
