"""Supply points, builds, removals, supply lines, changes of hands and victory."""

import pytest

from mailgm.rules import play
from mailgm.rules.adjudication import Duty
from tests.parts.militarism.table import VARIANT, Table


def test_1_and_8_the_game_opens_on_an_empty_board_in_winter_1900():
    position = play.opening(VARIANT, "")
    assert (VARIANT.calendar.code(position.phase), position.units, VARIANT.rulebook.name) == ("W1900A", (), "1971")
    assert [VARIANT.resolver.duty(position, power).builds for power in ("FRANCE", "RUSSIA")] == [10, 13]


@pytest.mark.parametrize(
    ("builds", "after"),
    [
        ("4C Par, 3C Mar, 3T Bre", "3T BRE, 3C MAR, 4C PAR"),
        ("4C Par, 3C Mar, 2T Bre", "2T BRE, 3C MAR, 3C PAR"),
        ("4C Par, 4C Mar, F Bre", "3T BRE, 3C MAR, 4C PAR"),
        ("3P Par, P Mar, A Par, C Mar", "1C MAR, 1P MAR, 3C PAR, 3P PAR"),
        ("3P Par, 2P Mar, A Par", "1P MAR, 3C PAR, 3P PAR"),
        ("4P Par", "3P PAR"),
        ("A/F Bre, CC/TT Mar, C Par", "3C/T BRE, 2C/T MAR"),
        ("T Par, C Bur, C Mun, CT Bre", "1C BRE, 1T BRE"),
    ],
)
def test_7_8_and_18_the_first_builds(builds, after):
    assert Table("W1900A").play(F=f"Build {builds}").units == {"F": after}


@pytest.mark.parametrize(
    ("units", "builds", "after"),
    [
        ("3C PAR", "C Par", "3C PAR"),
        ("2C PAR", "CC Par", "3C PAR"),
        ("3C PAR", "PP Par", "3C PAR, 1P PAR"),
        ("3C PAR", "PP Par, C Mar", "1C MAR, 3C PAR, 2P PAR"),
        ("1C/T BRE", "P Par", "1C/T BRE, 1P PAR"),
        ("1C PAR, 2P PAR", "P Mar, C Mar", "1C MAR, 1C PAR, 2P PAR"),
    ],
)
def test_7_later_builds_need_room_and_two_units_for_each_plane(units, builds, after):
    assert Table("W1901A", F=units).play(F=f"Build {builds}").units == {"F": after}


def test_6_homes_yield_ten_and_other_centres_nine():
    table = Table("W1901A", centers={"BEL": "F", "MUN": "F"}).play()
    assert (table.accounts("F").points, table.accounts("G").points) == (48, 20)


def test_3_a_centre_falls_in_the_spring_or_to_a_retreat_and_stays_when_left():
    table = Table(F="1C BUR", G="1C RUH", E="2C HOL").play(F="C Bur-Mun", E="CC Hol-Ruh")
    assert table.owner("MUN") == "F"
    assert table.play(G="C Ruh-Bel").owner("BEL") == "G"
    assert table.play(F="C Mun-Bur").owner("MUN") == "F"


def test_5_an_annihilated_unit_is_charged_in_the_next_winter_only():
    table = Table("F1901M", F="1C BUR, 3C GAS, 3C PIC", G="2C MUN").play(G="CC Mun-Bur").play()
    assert table.play(F="Build A Par, C Mar").units["F"] == "3C GAS, 3C PAR, 3C PIC"
    assert "1C MAR" in table.play().play().play().play().play(F="Build C Mar").units["F"]


@pytest.mark.parametrize(
    ("orders", "after"),
    [
        ("", "3T BRE, 3C MAR, 3C PAR, 1C PIE"),
        ("Remove T Bre", "2T BRE, 3C MAR, 3C PAR, 1C PIE, 1C TUS"),
        ("Remove A Par, C Mar", "3T BRE, 3C MAR, 2C PAR, 1C PIE, 1C TUS"),
    ],
)
def test_removals_go_on_only_until_the_upkeep_can_be_paid(orders, after):
    table = Table("W1901A", F="3T BRE, 3C MAR, 3C PAR, 1C PIE, 1C TUS")
    assert VARIANT.resolver.duty(table.position, "FRANCE") == Duty(removals=1)
    assert table.play(F=orders).units == {"F": after}


def test_11_a_unit_with_no_line_dies_and_is_charged_that_winter_only():
    table = Table("W1901A", F="3C PAR, 3C BUR, 1C UKR").play(F="Build A Mar, C Bre")
    assert (table.units, table.charges) == ({"F": "3C BUR, 3C MAR, 3C PAR"}, {})


def test_11_a_sea_is_friendly_to_the_last_task_force_in_it():
    def voyage(french):
        table = Table(E="1T NTH", F="1T BEL").play(E="T Nth-Ska").play()
        return table.play(F=french).play().play().units.get("E")

    assert voyage("") == "1T SKA"
    assert voyage("T Bel-Nth") is None


@pytest.mark.parametrize(
    ("german", "lives"),
    [("Ruh (F) France FOR SUPPLY", True), ("(F) France for supply", True), ("Ruh (F) France", False), ("", False)],
)
def test_11_a_line_through_an_allys_spaces(german, lives):
    assert bool(Table("W1901A", F="1C HOL").play(G=german).units) == lives


@pytest.mark.parametrize(("russian", "lives"), [("Mos (F) Aus", True), ("Mos (F) Aus, (U) Aus for supply", False)])
def test_11_a_host_of_planes_supplies_them_unless_it_says_otherwise(russian, lives):
    table = Table("F1901M", A="1P VIE").play(A="P Vie-Rum (L) Mos", R=russian)
    assert table.play().play().units == ({"A": "1P MOS"} if lives else {})


@pytest.mark.parametrize(("removal", "kept"), [("", "1C ALB, 2C SER"), ("Remove C Ser", "2C ALB, 1C SER")])
def test_a_pocket_keeps_only_what_its_own_centres_pay_for(removal, kept):
    table = Table("W1901A", F="2C SER, 2C ALB", centers={"SER": "F"})
    assert table.play(F=removal).units == {"F": kept}


def test_a_pockets_points_build_nothing_at_home():
    table = Table("W1901A", F="3C BUR, 3C GAS, 3C PIC", centers={"SER": "F"}).play(F="Build A Par")
    assert table.units == {"F": "3C BUR, 3C GAS, 1C PAR, 3C PIC"}


@pytest.mark.parametrize(("count", "winner"), [(20, None), (21, "FRANCE")])
def test_2_twenty_one_centres_win_at_the_end_of_an_adjustment(count, winner):
    centers = sorted(VARIANT.board.centers, key=lambda center: center not in ("BRE", "MAR", "PAR"))[:count]
    table = Table("F1901M", centers=dict.fromkeys(centers, "F"))
    assert table.play().play().position.ending is None
    ending = table.play().position.ending
    assert (ending and ending.winner) == winner


def test_23_a_centre_is_transferred_unless_it_is_captured_first():
    assert Table().play(F="TRANSFER Mar TO Italy").owner("MAR") == "I"
    assert Table().play(G="TRANSFER Mar TO Italy").owner("MAR") == "F"
    assert Table(G="1C BUR").play(F="TRANSFER Mar TO Italy", G="C Bur-Mar").owner("MAR") == "G"
    assert Table(F="1C MAR").play(F="TRANSFER Mar TO Italy").play().play().owner("MAR") == "I"


@pytest.mark.parametrize(
    ("french", "italian", "owner"),
    [("LEND Mar TO Italy", "BORROW Mar", "F"), ("LEND Mar TO Italy", "", "I"), ("", "BORROW Mar", "I")],
)
def test_24_an_agreement_takes_both_players(french, italian, owner):
    assert Table(I="1C PIE").play(F=french, I=f"C Pie-Mar\n{italian}").play().play().owner("MAR") == owner


def test_24_the_occupier_breaks_it_with_moves_or_builds_but_not_with_retreats():
    def tenant():
        return Table(I="1C PIE").play(F="LEND Mar TO Italy", I="C Pie-Mar, BORROW Mar")

    assert tenant().play(I="SEIZE Mar").owner("MAR") == "F"
    assert tenant().play().play(I="SEIZE Mar").owner("MAR") == "I"
    assert tenant().play().play().play().play(I="SEIZE Mar").owner("MAR") == "I"


@pytest.mark.parametrize(("italian", "owner"), [("", "F"), ("SEIZE Mar", "I")])
def test_24_a_breach_sent_with_the_moves_covers_the_retreats(italian, owner):
    table = Table(I="1C PIE", A="2C TYR").play(F="LEND Mar TO Italy", I="BORROW Mar").play()
    assert table.play(A="CC Tyr-Pie", I=italian).play(I="C Pie-Mar").owner("MAR") == owner


def test_no_corps_is_built_beside_a_tenant():
    table = Table("F1901M", I="1C PIE").play(F="LEND Mar TO Italy", I="C Pie-Mar, BORROW Mar").play()
    assert "F" not in table.play(F="Build C Mar").units
