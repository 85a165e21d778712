"""Conditional retreats, builds and removals, and the GM's overrides."""

import pytest

from mailgm.reports.plans import describe_plans
from mailgm.rules import plans, play, reasons, records
from mailgm.rules.adjudication import ImpossibleOverrideError
from tests.parts.militarism.table import VARIANT, Table


def through_the_winter(table, **letters):
    """The Fall's moves, and what each power's plans make of the retreats and the builds."""
    readings = {VARIANT.find_power(power): table.read(power, text) for power, text in letters.items()}
    assert not any(reading.errors or reading.questions or reading.chat for reading in readings.values()), readings
    sheets, recent = {power: records.decode(records.encode(r.sheet)) for power, r in readings.items()}, []
    for _ in range(3):
        table.played = play.play(VARIANT, table.position, [order for s in sheets.values() for order in s.orders])
        table.position, recent = table.played.position, [*recent, table.played]
        sheets = {power: plans.follow(VARIANT, power, s, table.position, recent).sheet for power, s in sheets.items()}
    return table, recent


@pytest.mark.parametrize(
    ("plan", "after"),
    [
        ("CC Bud H (retreat: Rum, Vie, Gal, Tri)", "1C GAL, 3C VIE"),
        ("RETREAT C Bud: Tri\nRETREAT C Bud: Gal", "1C GAL, 1C TRI, 2C VIE"),
        ("RETREAT CC Bud: Rum, OTB, Gal", "2C VIE"),
        ("IF CC Bud is dislodged THEN CC Bud-Tri", "2C TRI, 2C VIE"),
    ],
)
def test_a_stack_fills_its_list_of_retreats(plan, after):
    table, _ = through_the_winter(Table("F1901M", A="2C BUD, 2C VIE", R="3C RUM"), A=plan, R="A Rum-Bud")
    assert table.units["A"] == after


def test_only_the_retreats_used_are_published():
    table = Table("F1901M", A="2C BUD", R="3C RUM")
    _, (_, retreats, _) = through_the_winter(table, A="RETREAT CC Bud: Rum, Gal, Tri", R="A Rum-Bud")
    assert [(str(result.order.to), result.order.others) for result in retreats.results] == [("GAL", ())]


@pytest.mark.parametrize(
    ("condition", "true"),
    [
        ("C Bur-Bel succeeds", True),
        ("C Bur-Mun succeeds", False),
        ("CC Bur-Mun fails", True),
        ("C Bur ends up in Bel", True),
        ("C Bur is dislodged", False),
        ("German C Mun is dislodged", False),
        ("I take Bel AND NOT I take Mun", True),
        ("P Par ends up in Bel", True),
        ("C Par ends up in Bel", False),
        ("I have at least 3 builds", True),
    ],
)
def test_a_condition_follows_each_part_of_a_stack(condition, true):
    moves = "CC Bur-Mun, C Bur-Bel, P Par (L) Bel"
    letter = f"{moves}\nIF {condition} THEN BUILD T Bre ELSE BUILD C Mar"
    table, _ = through_the_winter(Table("F1901M", F="3C BUR, 1C PAR, 1P PAR", G="2C MUN"), F=letter)
    assert ("1T BRE" in table.units["F"], "1C MAR" in table.units["F"]) == (true, not true)


def test_builds_and_removals_are_used_as_far_as_needed():
    table = Table("F1901M", F="3C BUR, 3C GAS, 2C PIC", G="3C RUH, 3C SIL, 3C PRU, 2C BER")
    through_the_winter(table, F="BUILD C Par, P Par, T Bre, C Mar", G="BUILD C Mun\nREMOVE C Ber, C Ruh")
    assert table.units == {"F": "1T BRE, 3C BUR, 3C GAS, 1C PAR, 2C PIC", "G": "1C BER, 3C PRU, 3C RUH, 3C SIL"}


@pytest.mark.parametrize(
    ("letter", "after"),
    [
        ("A Bur-Ruh\nREMOVE CC Bur", "3C GAS, 3C PAR, 3C PIC, 1C RUH"),
        ("A Bur-Ruh\nREMOVE CC Ruh", "3C GAS, 3C PAR, 3C PIC, 1C RUH"),
        ("A Bur-Ruh\nREMOVE A Bur, C Par", "3C GAS, 3C PAR, 3C PIC, 1C RUH"),
        ("CC Bur-Ruh\nREMOVE CC Bur", "3C GAS, 3C PAR, 3C PIC, 1C RUH"),
        ("CC Bur-Ruh\nREMOVE C Bur, C Gas", "2C GAS, 3C PAR, 3C PIC, 2C RUH"),
        ("A Bur-Ruh, A Par-Bur\nREMOVE CC Bur", "3C BUR, 3C GAS, 3C PIC, 1C RUH"),
        ("A Bur-Ruh, A Par-Bur\nREMOVE C Par, C Par", "1C BUR, 3C GAS, 3C PIC, 3C RUH"),
    ],
)
def test_a_removal_names_units_by_where_they_began_the_turn_or_else_stand(letter, after):
    table, (*_, winter) = through_the_winter(Table("F1901M", F="3C BUR, 3C GAS, 3C PAR, 3C PIC"), F=letter)
    assert table.units == {"F": after}
    assert all(result.given and result.reason == reasons.Done() for result in winter.results)


def test_a_removal_follows_a_retreat_a_flight_and_a_voyage():
    table = Table("F1901M", F="1C BUR, 3C GAS, 3C PAR, 1P PAR, 1C/T BRE, 3C MAR", G="2C MUN")
    letter = "C Bur H (retreat: Pic), P Par (L) Gas, C/T Bre-Mid\nREMOVE C Bur, P Par, C/T Bre"
    assert through_the_winter(table, F=letter, G="CC Mun-Bur")[0].units["F"] == "3C GAS, 3C MAR, 3C PAR"


def test_a_plane_may_be_listed_before_the_units_that_it_depends_on():
    table, _ = through_the_winter(Table("F1901M", F="1C BUR"), F="BUILD P Par, C Mar, P Bre")
    assert table.units == {"F": "1C BUR, 1C MAR, 1P PAR"}


def test_a_move_that_is_ruled_to_succeed_dislodges_and_one_ruled_to_fail_stays():
    def table():
        return Table(F="1C BUR", G="3C MUN, 2C RUH")

    assert table().play([("F", "C Bur-Mun", True)], F="C Bur-Mun").dislodged == {"G": "3C MUN"}
    assert table().play([("G", "CC Ruh-Bur", False)], G="CC Ruh-Bur").dislodged == {}
    held = table().play([("F", "C Bur H", True)], F="C Bur H", G="CC Ruh-Bur")
    assert (held.dislodged, held.said("F")) == ({}, ["succeeds by the GM's ruling: a ruling"])


def test_a_support_can_be_ruled_uncut_and_a_build_paid_for():
    table = Table(F="1C BUR, 1C RUH", G="1C MUN, 1C HOL")
    table.play([("F", "C Ruh (S) C Bur-Mun", True)], F="C Bur-Mun, C Ruh (S) C Bur-Mun", G="C Hol-Ruh")
    assert table.dislodged == {"G": "1C MUN"}
    assert Table("W1901A").play([("F", "Build P Par", True)], F="Build P Par").units == {"F": "1P PAR"}


@pytest.mark.parametrize(
    "rulings",
    [
        [("F", "C Bur-Par", True)],
        [("F", "C Bur-Nth", True)],
        [("F", "C Bur H", False)],
        [("F", "C Bur-Bel", True), ("G", "C Ruh-Bel", True)],
    ],
    ids=["no room", "illegal", "not attacked", "both"],
)
def test_an_impossible_ruling_is_refused(rulings):
    with pytest.raises(ImpossibleOverrideError):
        Table(F="1C BUR, 3C PAR", G="1C RUH").play(rulings, **{power: text for power, text, _ in rulings})


def test_a_condition_counts_corps_in_their_own_plural():
    reading = Table("F1901M", F="3C BUR").read("F", "For Spring 1902: IF Germany builds two corps THEN C Bur-Mun")
    assert "at least 2 German corps have been built" in describe_plans(reading.sheet, VARIANT)[0]
