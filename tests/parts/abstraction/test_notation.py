"""How players write voyages, and what they are told of them."""

import pytest

from mailgm.language.orders.write import print_order, write_order
from mailgm.reports import legal_moves, receipts
from mailgm.rules.legal_orders import legal_orders
from tests.parts.abstraction.table import VARIANT, filed, position, read

EMPTY = "F: A MAR, F GOL, A TUN"
LOADED = "F: F+A GOL, A TUN, A PIE"


@pytest.mark.parametrize(
    "text",
    [
        "A Mar boards F GoL; A/F GoL-WMS; A disembarks Alg",
        "A Mar boards F GoL\nA/F GoL-WMS\nA disembarks Alg",
        "A(Mar) boards F(GoL), A/F(GoL)-WMS, A disembarks in Algeria",
        "A disembarks Alg\nF GoL-WMS\nA Mar boards F GoL",
        "A Mar embarks on F GoL. F+A GoL - WMS. A Mar disembarks to Alg.",
        "F GoL picks up A Mar, F GoL-WMS, A WMS-Alg",
        "A Mar-GoL; AF GoL-WMS; A/F WMS disembarks Alg",
        "Army Marseilles boards the fleet in the Gulf of Lyon\nGulf of Lyon to Western Med\nThe army lands in Algeria",
        "A Mar boards F GoL; A/F GoL-WMS-Alg",
        "a mar boards gol; a/f gol-wms; disembark alg",
        "A Mar boards; F GoL-WMS; A/F disembarks A Alg",
    ],
)
def test_a_whole_voyage(text):
    assert filed(EMPTY, text) == ["A MAR BOARDS F GOL", "F GOL - WMS", "F GOL DISEMBARKS FROM WMS TO ALG"]


@pytest.mark.parametrize(
    "text",
    [
        "A disembarks Tus; F GoL S A GoL-Tus",
        "A disembarks Tus; F GoL S A disembarks Tus",
        "A GoL-Tus, F GoL supports the landing",
        "F GoL S A disembarks Tus; A disembarks Tus",
        "A/F GoL disembarks Tus; F GoL S A-Tus",
        "A disembarks Tus, F GoL supports it",
        "A disembarks Tus; F GoL S A/F GoL-Tus",
    ],
)
def test_a_fleet_supports_its_own_landing(text):
    assert filed(LOADED, text) == ["F+A GOL DISEMBARKS TO TUS", "F+A GOL S A GOL - TUS"]


@pytest.mark.parametrize(
    ("text", "landing"),
    [
        ("A/F GoL-WMS; A disembarks Sar", "FROM WMS TO SAR"),
        ("A disembarks Sar; F GoL-WMS", "TO SAR"),
        ("A/F GoL-WMS; A GoL-Sar", "TO SAR"),
        ("A WMS-Sar; A/F GoL-WMS", "FROM WMS TO SAR"),
        ("A/F GoL-WMS; A disembarks Mar", "TO MAR"),
    ],
)
def test_which_comes_first(text, landing):
    assert filed(LOADED, text) == ["F+A GOL - WMS", f"F+A GOL DISEMBARKS {landing}"]


def test_a_landing_belongs_to_the_fleet_just_ordered_and_is_asked_about_if_there_is_none():
    two = "F: F+A GOL, F+A TYS"
    assert "F+A TYS DISEMBARKS TO SAR" in filed(two, "A/F GoL H; A/F Tys H; A disembarks Sar")
    assert len(read(two, "A disembarks Sar").questions[0].candidates) == 2
    assert "no fleet of yours" in read(EMPTY, "A disembarks Sar").errors[0].message


def test_andalucia_is_told_from_the_word():
    assert filed("F: A MOR, F SAO", "A Mor-And and F SAO S A Mor-And") == ["A MOR - AND", "F SAO S A MOR - AND"]
    assert filed("F: A AND, F SAO", "A And boards F SAO") == ["A AND BOARDS F SAO"]
    assert filed("F: F+A SAO", "A disembarks And") == ["F+A SAO DISEMBARKS TO AND"]


@pytest.mark.parametrize("write", [write_order, print_order])
def test_every_legal_order_reads_back(write):
    units = "F: F+A GOB, A BER, F BAL"
    for order in legal_orders(VARIANT, position(units), "FRANCE"):
        assert read(units, write(order, VARIANT)).sheet.orders == (order,)


def receipt(units, *letters):
    sheet = read(units, letters[0]).sheet
    for letter in letters[1:]:
        sheet = sheet.amended(read(units, letter).sheet)
    return "\n".join(receipts.receipt(VARIANT, position(units), "FRANCE", sheet, []))


def test_the_receipt_tells_of_steps_that_do_not_fit():
    assert "can't enter land" in receipt(LOADED, "A/F GoL-Mar")
    assert "WARNING" not in receipt(LOADED, "A disembarks Sar; F GoL-Mar")
    assert "no order that takes it to Western" in receipt(LOADED, "A/F GoL-WMS; A disembarks Alg", "A/F GoL H")
    assert "ordered to support" in receipt(EMPTY, "A Mar boards F GoL; A disembarks Sar; F GoL S A Mar-Sar")


def test_a_landing_is_its_fleets_order_and_can_be_taken_back():
    assert "Your unit is ordered" in receipt("F: F+A GOL", "A disembarks Sar")
    assert "Sardinia" not in receipt("F: F+A GOL", "A disembarks Sar", "A GoL stays aboard")


def test_moves_lists_a_loaded_fleets_orders():
    (listing,) = legal_moves.in_words(VARIANT, position("F: F+A GOB"), "FRANCE", "GOB")
    assert "moves to Riga Sea\n" in listing
    assert "lands its army in Finland or Sweden" in listing
    assert "sails to Riga Sea and lands its army in Courland" in listing


@pytest.mark.parametrize(
    "text",
    [
        "A Mar boards F GoL; F-WMS; A-Alg",
        "A Mar boards F GoL\nA/F to WMS\nA disembarks Alg",
        "A Mar B F GoL, A/F GoL-WMS, A D Alg",
    ],
)
def test_a_voyage_in_short(text):
    assert filed(EMPTY, text) == ["A MAR BOARDS F GOL", "F GOL - WMS", "F GOL DISEMBARKS FROM WMS TO ALG"]


@pytest.mark.parametrize("step", ["F S A", "F S A GoL-Tus", "F S A-Tus", "F supports the landing"])
def test_a_short_support_is_from_the_fleet_that_lands(step):
    assert filed(LOADED, f"A disembarks Tus; {step}") == ["F+A GOL DISEMBARKS TO TUS", "F+A GOL S A GOL - TUS"]


def test_short_steps_come_in_the_order_written():
    assert "F+A GOL DISEMBARKS TO SAR" in filed(LOADED, "A disembarks Sar; F-WMS")
    assert "F+A GOL DISEMBARKS FROM WMS TO SAR" in filed(LOADED, "A/F-WMS; A-Sar")


@pytest.mark.parametrize("text", ["A Tun H; F-WMS", "A Mar boards F GoL; F-Bay of Biscay", "A Tun H; F S A Mar-Pie"])
def test_a_short_step_that_goes_on_no_voyage_is_refused(text):
    reading = read(EMPTY, text)
    assert len(reading.sheet.orders) == 1
    assert "which unit this is for" in reading.errors[0].message


def test_a_convoy_may_be_called_a_fast_ferry():
    assert filed(EMPTY, "A Mar-Sar; F GoL FF A Mar-Sar") == ["A MAR - SAR", "F GOL C A MAR - SAR"]


def test_a_boarding_sent_ahead_draws_a_warning_only_if_no_fleet_could_take_the_army():
    assert not read(EMPTY, "August 1914:\nA Bre boards F Eng").notes
    assert "can't be legal" in read(EMPTY, "August 1914:\nA Par boards F GoL").notes[0].message
