"""A number before an order, which may count the units of a pile or number the line."""

import pytest

from mailgm.language.orders.write import write_order
from tests.parts.original.table import Game, variant

FRANCE = "F: A PAR, A PAR, A PAR, F BRE"


def written(reading):
    return [write_order(order, variant()) for order in reading.sheet.orders]


@pytest.mark.parametrize(
    "text",
    [
        "2 A Par H\nF Bre-Enc",
        "2A Par H, 1 F Bre-Enc",
        "F Bre-Enc, 2 x A Par H",
        "France: 2 A(Par) stand\nF Bre-Enc",
        "1. F Bre-Enc\n2. 2 A Par H",
        "Two armies in Paris hold. F Bre-Enc.",
    ],
)
def test_a_count_orders_that_many_units(text):
    reading = Game(FRANCE).read("F", text)
    assert sorted(written(reading)) == ["A PAR H", "A PAR H", "F BRE - ENC"]
    assert not (reading.errors or reading.questions)


@pytest.mark.parametrize("text", ["both A Par S F Bre", "A Par S F Bre (both)", "2 A Par S", "all A Par S F Bre"])
def test_both_armies(text):
    reading = Game("F: A PAR, A PAR, F BRE").read("F", f"{text}\nF Bre H")
    assert sorted(written(reading)) == ["A PAR S F BRE", "A PAR S F BRE", "F BRE H"]


@pytest.mark.parametrize("line", ["2. A Par-Gas", "2) A Par-Gas", "#2 A Par-Gas", "Army 2 Par-Gas"])
def test_the_number_of_a_line_is_no_count(line):
    assert written(Game(FRANCE).read("F", line)) == ["A PAR - GAS"]


def test_a_list_that_could_be_a_count_is_read_as_a_list_and_the_player_is_told():
    reading = Game(FRANCE).read("F", "1 F Bre-Enc\n2 A Par-Bur")
    assert written(reading) == ["F BRE - ENC", "A PAR - BUR"]
    assert "I took the 2 for the number of the line" in reading.notes[0].message


def test_a_list_with_a_line_for_each_unit_needs_no_note():
    reading = Game(FRANCE).read("F", "1 A Par-Bur\n2 A Par-Gas\n3 A Par H")
    assert written(reading) == ["A PAR - BUR", "A PAR - GAS", "A PAR H"]
    assert not reading.notes


def test_a_count_that_is_too_big_is_refused():
    reading = Game(FRANCE).read("F", "4 A Par H")
    assert not written(reading)
    assert "only 3 such units" in reading.errors[0].message


@pytest.mark.parametrize("text", ["Build 2 A Par, F Bre", "Builds:; 2 A Par; 1 F Bre", "2 A Par B; F Bre B"])
def test_counted_builds(text):
    game = Game("F: A BUR", "W1901A", "F: PAR, BRE, MAR, SPA")
    assert not game.play(F=text).shows("F: A BUR, A PAR, A PAR, F BRE").failures


def test_a_list_of_builds_that_could_be_a_count():
    reading = Game("F: A BUR", "W1901A", "F: PAR, BRE, MAR, SPA").read("F", "1 F Bre B\n2 A Par B")
    assert written(reading) == ["F BRE B", "A PAR B"]
    assert "I took the 2 for the number of the line" in reading.notes[0].message
