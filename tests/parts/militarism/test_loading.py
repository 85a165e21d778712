"""C/Ts: forming, sailing, disembarking and retreating, for one nation and for two."""

from collections import Counter

import pytest

from mailgm.language.positions import read_position, write_position
from tests.parts.militarism.table import VARIANT, Table


@pytest.mark.parametrize(
    ("units", "orders", "after"),
    [
        ("1C BRE, 1T BRE", "C Bre form C/T, T Bre form C/T", "1C/T BRE"),
        ("1C BRE, 1T BRE", "CT Bre form C/T", "1C/T BRE"),
        ("1C BRE, 1T BRE", "form C/T Bre", "1C/T BRE"),
        ("1C BRE, 1T BRE", "C Bre form C/T", "1C BRE, 1T BRE"),
        ("2C BRE, 2T BRE", "CCTT Bre form CC/TT", "2C/T BRE"),
        ("1C BRE, 1T BRE", "CT Bre form C/T, C/T Bre-Mid", "1C/T MAO"),
        ("1C BRE, 1T BRE", "CT Bre-Mid form C/T", "1C/T MAO"),
        ("1C BRE, 1T BRE", "CT Bre-Pic form C/T", "1C/T PIC"),
        ("1C PAR, 1T BRE", "C Par-Bre form C/T, T Bre form C/T", "1C/T BRE"),
        ("1C PAR, 1T MAO", "C Par-Bre, T Mid-Bre, CT Bre form C/T", "1C/T BRE"),
        ("1C BRE, 1T BRE", "C/T Bre-Mid", "1C BRE, 1T BRE"),
        ("3C PAR, 3T BRE", "A Par-Bre form A/F, F Bre form A/F", "3C/T BRE"),
        ("2C PAR, 2T MAO", "CC Par-Bre form CC/TT, TT Mid-Bre form CC/TT", "2C/T BRE"),
        ("3C PAR, 3T BRE", "A Par-Bre, A/F Bre form A/F", "3C/T BRE"),
        ("3C PAR, 3T BRE", "A Par-Bre form A/F, TT Bre form CC/TT", "3T BRE, 3C PAR"),
        ("3C PAR, 3T BRE", "A Par-Bre, F Bre form A/F", "3T BRE, 3C PAR"),
    ],
)
def test_16_forming_at_any_point_of_the_move(units, orders, after):
    assert Table(F=units).play(F=orders).units == {"F": after}


def test_18_a_ct_has_the_room_and_strength_of_one():
    assert Table(F="2C/T MAO, 1C/T BRE").play(F="CC/TT Mid-Bre").units == {"F": "3C/T BRE"}
    assert Table(F="1C/T ENG", G="1C BEL").play(F="C/T Eng-Bel").dislodged == {}
    assert Table(F="1C/T BEL", G="2C RUH").play(G="CC Ruh-Bel").dislodged == {"F": "1C/T BEL"}


@pytest.mark.parametrize(
    ("units", "orders", "after"),
    [
        ("1C/T BEL", "C/T Bel disembark", "1C BEL, 1T BEL"),
        ("1C/T BEL", "C/T disembark", "1C BEL, 1T BEL"),
        ("1C/T BEL", "C/T Bel disembark, C Bel-Ruh, T Bel-Nth", "1T NTH, 1C RUH"),
        ("1C/T BEL", "C Bel-Ruh", "1C/T BEL"),
        ("1C/T NTH", "C/T Nth disembark", "1C/T NTH"),
        ("1C/T NTH", "C/T Nth-Bel, C/T Bel disembark", "1C/T BEL"),
        ("3C/T BEL", "C/T Bel disembark", "3C/T BEL"),
        ("3C/T BEL", "A/F Bel disembark, F Bel-Nth", "3C BEL, 3T NTH"),
        ("3C/T BEL", "A/F Bel disembark, TT Bel-Nth", "2C BEL, 1C/T BEL, 2T NTH"),
        ("3C/T BEL, 3T NTH", "A/F Bel disembark, F Bel-Nth", "3C/T BEL, 3T NTH"),
    ],
)
def test_19_disembarking(units, orders, after):
    assert Table(E=units).play(E=orders).units == {"E": after}


def test_19_a_dislodged_ct_retreats_whole_unless_it_was_to_disembark():
    def beaten(orders):
        return Table(F="1C/T BRE", E="3T ENG").play(E="F Eng-Bre", F=orders)

    assert beaten("C/T Bre H").play(F="C/T Bre-Mid").units["F"] == "1C/T MAO"
    assert beaten("C/T Bre disembark").play(F="C Bre-Par, T Bre-Mid").units["F"] == "1T MAO, 1C PAR"
    inland = beaten("C/T Bre H").play(F="C/T Bre-Par")
    assert (inland.units["F"], inland.charges) == ("1C PAR", {"F": 3})
    assert beaten("C/T Bre H").play().charges == {"F": 6}


def joint():
    """An English task force with a French corps aboard, in Picardy, in the Fall."""
    table = Table(E="1T ENG", F="1C PIC").play(E="T Eng-Pic form C/T", F="C Pic form C/T").play()
    assert (table.units, table.passengers) == ({"E": "1C/T PIC"}, ["F"])
    return table


def test_20_two_nations_share_a_space_only_as_a_ct():
    assert Table(E="1T ENG", F="2C PIC").play(E="T Eng-Pic form C/T", F="C Pic form C/T").passengers == []
    assert Table(E="1T ENG", F="1C PIC").play(E="T Eng-Pic form C/T").passengers == []
    assert Table(E="2T PIC", F="1C PAR").play(E="T Pic form C/T", F="C Par-Pic form C/T").passengers == ["F"]


SAILS, MARCHES = "T Eng-Pic form C/T", "C Par-Pic form C/T"


@pytest.mark.parametrize(
    ("english", "french", "german", "after"),
    [
        (SAILS, MARCHES, "", {"E": "1C/T PIC", "F": "1C PAR", "G": "1C BEL"}),
        (SAILS, "C Par-Pic", "", None),
        ("T Eng-Pic", MARCHES, "", None),
        (SAILS, "2" + MARCHES, "", {"E": "1T ENG", "F": "2C PIC", "G": "1C BEL"}),
        (SAILS, MARCHES, "C Bel-Pic", None),
        (SAILS, MARCHES + ", C Par (S) C Par-Pic", "C Bel-Pic", {"E": "1C/T PIC", "F": "1C PAR", "G": "1C BEL"}),
    ],
)
def test_two_nations_form_a_ct_by_arriving_together(english, french, german, after):
    table = Table(E="1T ENG", F="2C PAR", G="1C BEL")
    before = table.units
    assert table.play(E=english, F=french, G=german).units == (after or before)


def test_two_nations_that_arrive_together_do_not_add_their_strength():
    assert Table(E="1T ENG", F="1C PAR", G="1C PIC").play(E=SAILS, F=MARCHES).passengers == []
    table = Table(E="2T ENG", F="1C PAR", G="1C PIC").play(E="2" + SAILS, F=MARCHES)
    assert (table.units, table.passengers, table.dislodged) == ({"E": "1T PIC, 1C/T PIC"}, ["F"], {"G": "1C PIC"})


@pytest.mark.parametrize("orders", ["C Par-Pic, form C/T, T Eng-Pic", "T Eng-Pic, C Par-Pic, form C/T"])
def test_a_form_after_a_comma_speaks_to_both_halves(orders):
    assert Table(F="1T ENG, 1C PAR").play(F=orders).units == {"F": "1C/T PIC"}


def test_20_the_task_force_takes_the_centre_in_the_fall():
    assert joint().play(E="C/T Pic-Bel", F="C/T Pic-Bel").owner("BEL") == "E"
    table = Table(E="1T ENG", F="1C BRE").play(E="T Eng-Bre form C/T", F="C Bre form C/T").play()
    assert table.owner("BRE") == "F"
    assert table.play().owner("BRE") == "E"


@pytest.mark.parametrize(
    ("english", "french", "after"),
    [
        ("C/T Pic-Eng", "C/T Pic-Eng", {"E": "1C/T ENG"}),
        ("C/T Pic-Eng", "", {"E": "1T ENG", "F": "1C PIC"}),
        ("C/T Pic-Eng", "C/T Pic-Bel", {"E": "1T ENG", "F": "1C BEL"}),
        ("", "C/T Pic disembark, C Pic-Par", {"E": "1T PIC", "F": "1C PAR"}),
        ("", "C Pic-Par", {"E": "1T PIC", "F": "1C PAR"}),
        ("", "C/T Pic disembark", {"E": "1C/T PIC"}),
    ],
)
def test_21_on_land_both_owners_have_a_say(english, french, after):
    assert joint().play(E=english, F=french).units == after


def test_21_at_sea_the_task_force_commands_and_may_drown_the_corps():
    def at_sea():
        return joint().play(E="C/T Pic-Eng", F="C/T Pic-Eng").play().play()

    assert at_sea().play(E="C/T Eng-Nth", F="C/T Eng-Bre").units == {"E": "1C/T NTH"}
    assert at_sea().play(F="C/T Eng disembark").passengers == ["F"]
    drowned = at_sea().play(E="C/T Eng disembark")
    assert (drowned.units, drowned.charges) == ({"E": "1T ENG"}, {"F": 3})


def test_each_nation_pays_for_its_half():
    table = joint().play(E="C/T Pic-Eng", F="C/T Pic-Eng").play().play()
    assert (table.accounts("E").upkeep, table.accounts("F").upkeep) == (3, 3)


def joint_and_beaten(**orders):
    table = Table(E="1T ENG", F="1C PIC", G="3C BEL").play(E="T Eng-Pic form C/T", F="C Pic form C/T").play()
    return table.play(G="3C Bel-Pic", **orders)


def disembarked_and_beaten():
    table = Table(F="3C/T BRE", E="3T ENG, 3C PIC")
    return table.play(F="3C/T Bre disembark", E="3T Eng-Bre, 3C Pic (S) 3T Eng-Bre")


@pytest.mark.parametrize(
    ("beaten", "dislodged"),
    [
        (joint_and_beaten, {"E": "1C/T PIC"}),
        (lambda: joint_and_beaten(F="C/T Pic disembark"), {"E": "1T PIC", "F": "1C PIC"}),
        (disembarked_and_beaten, {"F": "3C BRE, 3T BRE"}),
    ],
)
def test_dislodged_cts_read_back_from_json(beaten, dislodged):
    table = beaten()
    assert table.dislodged == dislodged
    again = read_position(write_position(table.position, VARIANT), VARIANT, "")
    assert Counter(each.unit for each in again.dislodged) == Counter(each.unit for each in table.position.dislodged)


def test_json_cannot_dislodge_more_than_a_stack():
    with pytest.raises(ValueError, match="too many units in Picardy"):
        read_position({"phase": "S1901R", "dislodged": {"FRANCE": ["9C PIC"]}}, VARIANT, "")


def test_each_nations_unordered_retreat_is_reported_as_its_own():
    table = joint_and_beaten(F="C/T Pic disembark").play()
    assert (len(table.said("E")), len(table.said("F"))) == (1, 1)


def test_a_passenger_keeps_its_coast_in_json():
    passengers = [{"at": "SPA", "power": "FRANCE", "coast": "SC"}]
    data = {"units": {"ENGLAND": ["1C/T SPA/NC", "1C/T SPA/SC"]}, "passengers": passengers}
    assert write_position(read_position(data, VARIANT, ""), VARIANT)["passengers"] == passengers
