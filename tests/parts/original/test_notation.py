"""How the orders of 1958 Diplomacy are read, amended, confirmed and made conditional."""

import pytest

from mailgm.language.orders.write import print_order, write_order
from mailgm.language.setup import read_setup
from mailgm.reports.legal_moves import in_words
from mailgm.rules.legal_orders import legal_orders
from tests.parts.original.table import POWERS, Game, variant

LONDON = "E: A LON, F LON, F LON"
PARIS = "F: A PAR, A PAR"


def written(game, sheet):
    return [write_order(order, game.variant) for order in sheet.orders]


@pytest.mark.parametrize(
    "text",
    [
        "A Lon B; F Lon-Nth; F Lon-Wsx",
        "F Lon-Nth; F Lon-Wsx; A Lon (B) F Lon",
        "F Lon-Wsx; A Lon B F Lon; F Lon-Nth",
        "A Lon B F Lon, F Lon-Nth, F Lon-Wsx",
        "A Lon B, F Lon-Nth, F Lon-Wsx",
        "A Lon B; F Lon-Wsx; F+A Lon-Nth",
        "A Lon boards; F Lon-Wsx; A/F Lon-Nth",
        "A Lon boards; F Lon-Wsx; A+F Lon-Nth",
        "F Lon-Wsx; A Lon boards F Lon-Nth",
        "F Lon-Wsx; F Lon-Nth; A Lon B F Lon-Nth",
        "F Lon-Wsx; F Lon-Nth B",
        "F Lon-Wsx; F Lon-Nth B; A Lon B",
        "Fleet London to Wessex; Army London boards the fleet; Fleet London sails to the North Sea",
        "F Lon-Wsx; F Lon-Nth carrying A Lon",
    ],
)
def test_boarding_and_sailing(text):
    assert not Game(LONDON).play(E=text).shows("E: F+A NTH, F WSX").failures


@pytest.mark.parametrize(
    "text",
    [
        "A Yor boards F Lon",
        "A Yor B F Lon; F Lon H",
        "A Yor-Lon B",
        "A Yor - Lon B England; F Lon B",
        "F Lon B; A Yor-Lon B F Lon",
        "A Yor-Lon; A Yor B",
        "A Yor B F Lon; A Yor-Lon",
        "A Yor-Lon; A Lon boards F Lon",
        "A Yor-Lon; A Lon B",
        "A Yor-Lon, boards F Lon",
        "A York moves to London and boards the fleet",
        "Load A Yor onto F Lon",
    ],
)
def test_the_army_walks_to_the_fleet(text):
    assert not Game("E: A YOR, F LON").play(E=text).shows("E: F+A LON").failures


@pytest.mark.parametrize(
    "text",
    [
        "F Nth-Yor; A Yor B",
        "A Yor boards F Nth; F Nth-Yor",
        "A Yor boards F Yor; F Nth-Yor",
        "F Nth-Yor B; A Yor B",
        "F Nth-Yor B",
        "A Yor B F Nth-Yor",
        "F Nth picks up A Yor",
        "A Yor H; F Nth-Yor B A Yor",
    ],
)
def test_the_fleet_fetches_the_army(text):
    assert not Game("E: A YOR, F NTH").play(E=text).shows("E: F+A YOR").failures


@pytest.mark.parametrize(
    "text",
    ["A Bel lands in Col", "A Bel disembarks; A Bel-Col", "A Bel-Col; A/F Bel disembarks", "F Bel H; A disembarks Col"],
)
def test_landing(text):
    assert not Game("E: F+A BEL").play(E=text).shows("E: A COL, F BEL").failures


@pytest.mark.parametrize(
    ("units", "phase", "centres"),
    [
        ("E: A LON, F LON, F+A LON, A YOR, F NTH, F+A BEL", "S1901M", "E: EDI"),
        ("E: A LON", "W1901A", "E: LON, EDI"),
        ("E: A LON, F+A LON", "W1901A", "E: LON"),
    ],
)
def test_each_legal_order_reads_back(units, phase, centres):
    game = Game(units, phase, centres)
    orders = legal_orders(game.variant, game.position, "ENGLAND")
    assert orders
    for order in orders:
        for write in (write_order, print_order):
            assert game.read("E", write(order, game.variant)).sheet.orders == (order,)


def test_a_later_letter_replaces_only_the_orders_of_like_units():
    game = Game(LONDON)
    first = game.read("E", "A Lon B\nF Lon-Nth\nF Lon-Wsx").sheet
    amended = first.amended(game.read("E", "F Lon-Yor").sheet)
    assert written(game, amended) == ["A LON BOARDS F LON", "F LON - YOR"]


def test_the_rest_hold_counts_the_pile():
    game = Game(LONDON)
    assert written(game, game.read("E", "F Lon-Nth\nThe rest hold").sheet) == ["F LON - NTH", "A LON H", "F LON H"]


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("One army in Paris to Burgundy\nThe other army in Paris to Gascony", ["A PAR - BUR", "A PAR - GAS"]),
        ("Both armies in Paris hold", ["A PAR H", "A PAR H"]),
    ],
)
def test_a_pile_in_plain_words(text, orders):
    game = Game(PARIS)
    assert written(game, game.read("F", text).sheet) == orders


def test_a_plain_boarding_needs_no_remark():
    assert not Game(LONDON).read("E", "A Lon boards F Lon").notes


def test_an_order_too_many_is_accounted_for():
    game = Game(PARIS)
    assert "this replaces A Paris-Bur" in game.receipt("F", "A Par-Bur\nA Par-Gas\nA Par-Bre")
    game.play(F="A Par-Bur; A Par-Gas; A Par-Bre").shows("F: A BRE, A GAS")
    assert [failure.split(":")[0] for failure in game.failures] == ["A PAR - BUR"]


@pytest.mark.parametrize(
    ("units", "text", "words"),
    [
        (PARIS, "A Par-Bur", "Only 1 of your 2 units"),
        (PARIS, "A Par-Bur", "Order all the armies in Paris in one letter"),
        (PARIS, "A Par-Bur\nA Par-Bur", "2 units go from Paris to Burgundy"),
        (PARIS, "A Par-Bur\nA Par S A Par-Bur", "can't support itself"),
        (LONDON, "A Lon B\nF Lon-Nth", "The army in London sails with the fleet that goes to North Sea."),
        (LONDON, "F+A Lon-Nth", "has no army aboard"),
        ("E: A YOR, F LON", "A Yor-Lon", "can't enter London beside your fleet"),
        ("E: A YOR, F NTH", "A Yor boards F Nth", "isn't there to take it aboard"),
        ("E: F+A NTH", "A Nth-Bel", "North Sea is a sea"),
        ("E: F+A BEL", "A Bel lands", "will stay aboard"),
        ("E: F+A BEL", "A Bel H\nF Bel-Nth", "left ashore"),
    ],
)
def test_the_receipt(units, text, words):
    assert words in Game(units).receipt(units[0], text)


def test_an_order_that_fits_both_kinds_is_asked_about():
    reading = Game(LONDON).read("E", "Lon-Yor\nLon-Nth")
    assert (len(reading.sheet.orders), len(reading.questions[0].candidates)) == (1, 2)


def test_moves_lists_a_pile_once():
    game = Game(LONDON)
    army, fleets = in_words(game.variant, game.position, POWERS["E"])
    assert "boards F London" in army
    assert fleets.count("moves to") == 1


def test_retreats_sent_ahead_go_to_different_places():
    game = Game(f"{PARIS} | G: A BUR, A LOR")
    game.play(F="A Par H, retreat to Gas or Bre; A Par H, retreat to Gas or Bre", G="A Bur-Par; A Lor S A Bur-Par")
    game.play().shows("F: A BRE, A GAS | G: A PAR, A LOR")


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("A Par-Bur succeeds", True),
        ("A Par-Gas succeeds", False),
        ("A Par-Gas fails", True),
        ("A Par ends in Bur", True),
        ("A Bre ends in Enc", True),
        ("F Bre-Enc succeeds", True),
    ],
)
def test_a_condition_follows_each_unit_of_a_pile(condition, holds):
    game = Game(f"{PARIS}, A BRE, F BRE | G: A SPA", "F1901M", "F: PAR, BRE, MAR, POR, BEL")
    game.play(F=f"A Par-Gas; A Par-Bur; A Bre B; F Bre-Enc; IF {condition} THEN BUILD F Bre", G="A Spa-Gas")
    assert ("F BRE" in game.play().answer["units"]["FRANCE"]) == holds


def test_a_piles_moves_can_be_sent_ahead():
    game = Game(LONDON).play(E="PHASE Fall 1901; A Lon B; F Lon-Nth; F Lon-Wsx")
    game.play().shows("E: F+A NTH, F WSX")


def test_a_capital_can_be_named_ahead():
    game = Game("F: A SPA | G: A BUR", "F1901M")
    game.play(F="If I lose Paris, then capital Mar; Build A Bre; Build A Mar", G="A Bur-Par")
    assert game.play().answer["units"]["FRANCE"] == ["A MAR", "A SPA"]


@pytest.mark.parametrize("pile", ["A Par, A Par", "A Paris (x2)", "2 A Par"])
def test_a_pasted_position_may_count_a_pile(pile):
    setup = read_setup(f"Fall 1903\nFrance: {pile}, A/F Nth", variant(), "1")
    assert variant().resolver.write_units(setup.position.units) == ["A PAR", "A PAR", "F+A NTH"]
