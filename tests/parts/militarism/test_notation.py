"""Reading Militarism's orders however they are typed, and writing them so that they read back."""

import pytest

from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import print_order, write_order
from mailgm.language.positions import read_position, write_position
from tests.parts.militarism.table import VARIANT, Table

UNITS = {
    "F": "2C BRE, 1T BRE, 3C PAR, 2P PAR, 2T ENG, 1C/T BEL, 2C/T MAO, 1T SPA/SC, 1C MAR",
    "E": "1C PIC, 1T NTH",
}

READINGS = [
    ("CC Par-Bur", "2C PAR - BUR"),
    ("2c par to bur", "2C PAR - BUR"),
    ("A Par - Bur", "3C PAR - BUR"),
    ("Army Paris moves to Burgundy", "3C PAR - BUR"),
    ("Par-Bur", "3C PAR - BUR"),
    ("Move two corps from Paris to Burgandy", "2C PAR - BUR"),
    ("Send a corps from Paris to Burgundy", "1C PAR - BUR"),
    ("1. C Par-Bur", "1C PAR - BUR"),
    ("CT Bre-Gas", "1C+1T BRE - GAS"),
    ("CCT Bre-Gas", "2C+1T BRE - GAS"),
    ("2C 1T Bre-Gas", "2C+1T BRE - GAS"),
    ("C and T Bre hold", "1C+1T BRE H"),
    ("CP Par-Bur", "1C PAR - BUR; 1P PAR - BUR"),
    ("C/T Bel-Hol", "1C/T BEL - HOL"),
    ("CC/TT Mid-Spanc", "2C/T MAO - SPA/NC"),
    ("2C/T Mid-Spa(nc)", "2C/T MAO - SPA/NC"),
    ("T Mid-Por", "1C/T MAO - POR"),
    ("C Eng-Wal", "1T ENG - WAL"),
    ("T Spa-Wes", "1T SPA/SC - WES"),
    ("C Mar-Spasc", "1C MAR - SPA"),
    ("2T Eng", "2T ENG H"),
    ("2T Eng\nC Bre-Lon", "2T ENG H; 1C BRE - LON"),
    ("TT Eng (C) CC Bre-Lon", "2T ENG C 2C BRE - LON"),
    ("CC Bre-Eng-Lon", "2C BRE - LON"),
    ("C Mar (S) T Spasc", "1C MAR S 1T SPA/SC"),
    ("T Spa S C Mar", "1T SPA/SC S 1C MAR"),
    ("C Bre supports English C Pic", "1C BRE S 1C PIC"),
    ("2C Par (S)\nC Mar-Bur", "2C PAR S 1C MAR - BUR; 1C MAR - BUR"),
    ("C Mar (X) Spa", "1C MAR X SPA"),
    ("C Bre and T Bre form C/T", "1C BRE FORM C/T; 1T BRE FORM C/T"),
    ("form C/T", "1C+1T BRE FORM C/T"),
    ("CT Bre-Gas form C/T", "1C+1T BRE - GAS FORM C/T"),
    ("C/T Bel debark", "1C/T BEL DISEMBARK"),
    ("PP Par-Ruh (S) C Bel-Ruh (L) Bel, Bur", "2P PAR - RUH S 1C BEL - RUH L BEL OR BUR"),
    ("P Par-Pic (CUT)", "1P PAR - PIC CUT"),
    ("P Par (L) Gas/Bur", "1P PAR L GAS OR BUR"),
    ("C Par (S) ENG C Pic", "1C PAR S 1C PIC"),
    ("C Par Bur", "1C PAR - BUR"),
    ("C Bre-Lon via Eng", "1C BRE - LON"),
    ("C/T Bel C/T disembark", "1C/T BEL DISEMBARK"),
    ("C/T Bel disembark C Bel-Ruh", "1C/T BEL DISEMBARK; 1C BEL - RUH"),
    ("(F) Tur", "FRIENDLY TO TURKEY"),
    ("F Eng H", "3T ENG H"),
    ("(U) Aus", "UNFRIENDLY TO AUSTRIA"),
    ("2C T Bre-Gas", "2C+1T BRE - GAS"),
    ("2C, T Bre-Gas", "2C+1T BRE - GAS"),
    ("2 C/Ts Mid-Por", "2C/T MAO - POR"),
    ("T/C Bel-Hol", "1C/T BEL - HOL"),
    ("C/T disembark in Bel", "1C/T BEL DISEMBARK"),
    ("P Par (L)((land)) Gas (L) Bur", "1P PAR L GAS OR BUR"),
    ("Gas, Bur (F) Ger", "GAS (F) GERMANY; BUR (F) GERMANY"),
    ("Gas (F) Ger, Ita, T Bre-Gas", "GAS (F) GERMANY; GAS (F) ITALY; 1T BRE - GAS"),
    ("Transfer Bre, Mar to Italy", "TRANSFER BRE TO ITALY; TRANSFER MAR TO ITALY"),
    ("P Par (L) Gas, Mar-Pie", "1P PAR L GAS; 1C MAR - PIE"),
    ("P Par-Pic (L) Gas (S) C Bre-Pic", "1P PAR - PIC S 1C BRE - PIC L GAS"),
    ("P Par (L) Gas", "1P PAR L GAS"),
    ("P Par-Pic-Bre", "1P PAR - PIC L BRE"),
    ("P Par (L) Gas, Mar (F) Ita", "1P PAR L GAS; MAR (F) ITALY"),
    ("P Par (L) Gas, C Par-Bur", "1P PAR L GAS; 1C PAR - BUR"),
    ("Bur (F) Eng 1P Lon", "BUR (F) ENGLAND 1P LON"),
    ("(F) to Eng", "FRIENDLY TO ENGLAND"),
    ("Unfriendly to Italy for supply", "UNFRIENDLY TO ITALY FOR SUPPLY"),
    ("Bur (U) Ger", "BUR (U) GERMANY"),
    ("DESTROY Ger P Bur", "DESTROY GERMANY P BUR"),
    ("destroy 2 German planes in Burgundy", "DESTROY GERMANY 2P BUR"),
    ("Transfer Marseilles to Italy", "TRANSFER MAR TO ITALY"),
    ("LEND Bre TO England", "LEND BRE TO ENGLAND"),
    ("borrow Lon from England", "BORROW LON"),
    ("SEIZE Lon", "SEIZE LON"),
    ("FRA CC Par-Bur", "2C PAR - BUR"),
    ("C Par-Bur 2C Bre-Gas", "1C PAR - BUR; 2C BRE - GAS"),
    ("Par: 2C-Bur", "2C PAR - BUR"),
    ("P Par-Pic (S)\nC Bre-Pic", "1P PAR - PIC S 1C BRE - PIC; 1C BRE - PIC"),
    ("C Bre-Pic, C Par-Bur, P Par-Pic (S) (L) Bre", "1C BRE - PIC; 1C PAR - BUR; 1P PAR - PIC S 1C BRE - PIC L BRE"),
    ("P Par-Mar (L) Gas (S)", "1P PAR - MAR S 1C MAR L GAS"),
    ("C Par-Gas, form C/T", "1C PAR - GAS FORM C/T"),
    ("C Par-Bre, form C/T", "1C PAR - BRE FORM C/T; 1T BRE FORM C/T"),
    ("C Par-Bre, form C/T, T Bre-Gas", "1C PAR - BRE FORM C/T; 1T BRE - GAS"),
    ("C Par-Bur, form C/T", "1C PAR - BUR; 1C+1T BRE FORM C/T"),
]


def written(orders):
    return "; ".join(write_order(order, VARIANT) for order in orders)


def reads_back(table, power, orders):
    for order in orders:
        for text in (write_order(order, VARIANT), print_order(order, VARIANT)):
            assert table.orders(power, text) == (order,), text
    return written(orders)


@pytest.mark.parametrize(("typed", "meant"), READINGS)
def test_an_order_is_read_and_reads_back(typed, meant):
    table = Table(**UNITS)
    assert reads_back(table, "F", table.orders("F", typed)) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Build A War, CT Stpnc and a plane in Moscow", "3C WAR B; 1C+1T STP/NC B; 1P MOS B"),
        ("BUILD A/F Sev", "3C/T SEV B"),
        ("Builds:\nCC War\nP War", "2C WAR B; 1P WAR B"),
        ("Build Sev: 2C, 1T; War: P", "2C+1T SEV B; 1P WAR B"),
        ("Sev: 3T", "3T SEV B"),
        ("Sev 3T, Mos - two corps", "3T SEV B; 2C MOS B"),
        ("Moscow: build 2C", "2C MOS B"),
        ("Remove Ukr: C", "1C UKR D"),
        ("Remove C Ukr", "1C UKR D"),
        ("No builds", "WAIVE"),
    ],
)
def test_an_adjustment_is_read_and_reads_back(typed, meant):
    table = Table("W1901A", R="1C UKR")
    assert reads_back(table, "R", table.orders("R", typed)) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("CC Bud-Vie", "2C BUD R VIE"),
        ("C Bud (R) Vie, C Bud OTB", "1C BUD R VIE; 1C BUD D"),
        ("Retreat Bud: Vie, Gal", "2C BUD R VIE OR GAL"),
        ("retreat to Tri", "2C BUD R TRI"),
        ("Disband CC Bud", "2C BUD D"),
    ],
)
def test_a_retreat_is_read_and_reads_back(typed, meant):
    table = Table(A="2C BUD", R="3C RUM").play(R="A Rum-Bud")
    assert reads_back(table, "A", table.orders("A", typed)) == meant


@pytest.mark.parametrize("typed", ["C/T Mid-Spa", "Build T Stp"])
def test_an_order_with_two_meanings_is_asked_about(typed):
    reading = Table(R="1C/T MAO").read("R", typed)
    assert (bool(reading.sheet), [len(question.candidates) for question in reading.questions]) == (False, [2])


@pytest.mark.parametrize(
    "typed",
    ["C Par-Bur (S) C Mar", "C Par-Bur (L) Gas", "0C Par-Bur", "999C Par-Bur", "T Eng-Nth-Nwy", "PP Par-Xyzzy"],
)
def test_a_muddled_order_is_refused_and_not_guessed_at(typed):
    reading = Table(**UNITS).read("F", typed)
    assert (bool(reading.sheet), len(reading.errors)) == (False, 1)


@pytest.mark.parametrize("typed", ["P Par-Bur (S)", "C Par-Pic (S)", "Par: 2C Par-Bur"])
def test_an_unfinished_order_is_not_made_into_another(typed):
    reading = Table(**UNITS).read("F", typed)
    assert (bool(reading.sheet), len(reading.errors)) == (False, 1)


def test_a_force_that_is_only_spoken_of_is_not_ordered_to_hold():
    assert not Table(**UNITS).read("F", "I have a corps in Paris.").sheet


def test_a_later_letter_replaces_a_spaces_orders_but_not_its_dealings():
    table = Table(**UNITS)
    first = table.read("F", "C Par-Bur, C Par-Gas, C Mar-Pie, Par (F) Italy").sheet
    assert written(first.amended(table.read("F", "C Par-Pic").sheet).orders) == (
        "1C MAR - PIE; PAR (F) ITALY; 1C PAR - PIC"
    )


def test_the_rest_hold_beside_the_orders_on_file():
    table = Table(F="3C PAR, 1P PAR")
    first = table.read("F", "C Par-Bur").sheet
    second = read_orders(["The rest hold"], VARIANT, table.position, "FRANCE", first).sheet
    assert written(first.amended(second).orders) == "1C PAR - BUR; 2C PAR H; 1P PAR H"


def test_a_position_keeps_its_holdings_and_agreements_in_json():
    table = Table(E="1T ENG, 1P LON", F="1C PIC", I="1C PIE")
    table.play(
        E="T Eng-Pic form C/T, P Lon-Mun, BORROW Mar", F="C Pic form C/T, LEND Mar TO England, Bur (F) Ita 1P Ven"
    )
    data = write_position(table.position, VARIANT)
    assert {"holdings", "charges", "friendly", "loans", "passengers"} <= data.keys()
    assert read_position(data, VARIANT, "") == table.position


@pytest.mark.parametrize(
    "units",
    [
        {"F": ["5C PAR"]},
        {"F": ["4P PAR"]},
        {"F": ["1P NTH"]},
        {"F": ["1T SPA"]},
        {"F": ["A PAR"]},
        {"F": ["1C NTH"]},
        {"F": ["1C PAR"], "G": ["1C PAR"]},
    ],
)
def test_an_impossible_stack_is_refused(units):
    with pytest.raises(ValueError, match="units"):
        read_position({"units": units}, VARIANT, "")


def test_f_eng_is_a_welcome_or_a_hold_as_the_position_allows():
    assert [write_order(order, VARIANT) for order in Table().orders("F", "(F) Eng")] == ["FRIENDLY TO ENGLAND"]
    assert [write_order(order, VARIANT) for order in Table(E="3T ENG").orders("E", "F Eng")] == ["3T ENG H"]
    assert Table(F="3T ENG").read("F", "(F) Eng").questions


def test_the_planes_to_destroy_need_a_power_only_if_none_are_there():
    assert Table(A="2P MOS").play(R="DESTROY P Mos").units == {}
    assert Table().read("R", "DESTROY P Mos").errors
