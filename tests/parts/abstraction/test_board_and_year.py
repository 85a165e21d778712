"""Abstraction's board, calendar, endings, retreats, removals and ice."""

from collections import Counter

import pytest

from mailgm.parts import load_variant
from mailgm.parts.right_hand.rules import RightHandRetreat
from mailgm.reports.words import announce
from mailgm.rules import play
from mailgm.rules.tables import VariantError
from tests.parts.abstraction.table import VARIANT, Game

BOARD = VARIANT.board


def test_the_board_and_the_opening():
    assert (len(BOARD.provinces), len(BOARD.seas), len(BOARD.centers)) == (118, 32, 46)
    assert sum(len(province.borders) for province in BOARD.provinces.values()) == 2 * 337
    start = play.opening(VARIANT, "1")
    assert VARIANT.calendar.code(start.phase) == "July 1914"
    assert Counter(unit.power for unit in start.units) == Counter(start.centers.values())
    assert len(start.centers) == 29
    assert start.occupant["TYR"].power == "AUSTRIA"


def test_the_clockwise_lists_fit_together_as_a_flat_map():
    """Three provinces meet at each corner, except at Crete, the straits and the edge."""
    rings = VARIANT.part(RightHandRetreat).clockwise
    odd = set()
    for code, ring in rings.items():
        for one, other in zip(ring, [*ring[1:], ring[0]], strict=True):
            around = rings[one]
            if other not in around or around[(around.index(other) + 1) % len(around)] != code:
                odd.add(code)
    edge = "ALG MOR AZO DBS DMS ARO BAR ARC VOL CAU PER MES ARA EGY LIB"
    assert odd == set(f"{edge} AEG CMS EMS CYS NAP SIC TYS AND SAO WMS".split())


@pytest.mark.parametrize(
    ("move", "works"),
    [
        *[(move, True) for move in ("A NAP-SIC", "F SIC-NAP", "A AND-MOR", "F MOR-AND", "F TYS-CMS", "F SAO-WMS")],
        *[(move, True) for move in ("A RUH-BUR", "A EGY-ARA", "A BUR-OBE", "A TYR-ZUR")],
        *[(move, False) for move in ("A SWA-LOR", "F EGY-ARA", "F AEG-EMS", "F SKA-BAL")],
    ],
)
def test_borders(move, works):
    assert Game(f"F: {move[:5]}").play(f"F: {move}").step["results"][0]["ok"] is works


def test_centres_change_hands_in_the_second_month_and_builds_come_in_the_third():
    game = Game("F: A LOR").play("F: A Lor-Bel")
    assert "BEL" not in game.step["centers"]["FRANCE"]
    assert "BEL" in game.play().step["centers"]["FRANCE"]
    assert game.play("F: Build A Par").step["phase"] == "September 1914"
    assert game.play().step["phase"] == "October 1914"


def test_nothing_is_built_in_tyrolia_or_ireland():
    centers = {"AUSTRIA": ["BUD", "VIE"], "ENGLAND": ["IRE", "LON"]}
    Game("", "September 1914", centers=centers).play("A: Build A Tyr, Build A Bud | E: Build F Ire").has("A: A BUD")


def winter(phase, french, german, french_units=None):
    """Play an adjustment in which France and Germany have so many centres, and an army for each."""
    centres = sorted(BOARD.centers)
    own = {"FRANCE": centres[:french], "GERMANY": centres[french : french + german]}
    french_units = french_units or ", ".join(f"A {code}" for code in own["FRANCE"])
    game = Game(f"F: {french_units} | G: " + ", ".join(f"A {code}" for code in own["GERMANY"]), phase, centers=own)
    return game.play()


def test_23_units_win_and_an_army_aboard_is_one():
    assert winter("March 1916", 22, 5).step["winner"] is None
    assert winter("March 1916", 23, 5).step["winner"] == "FRANCE"
    armies = ", ".join(f"A {code}" for code in sorted(BOARD.centers)[:21])
    assert winter("March 1916", 23, 5, f"{armies}, F+A DBS").step["winner"] == "FRANCE"
    assert winter("March 1916", 24, 5, armies).step["winner"] is None
    assert winter("March 1916", 23, 23).step["draw"] == ["FRANCE", "GERMANY"]


def test_after_december_1918_most_units_win_and_a_tie_draws():
    assert not winter("September 1918", 5, 4).case.position.ending
    assert winter("December 1918", 5, 4).step["winner"] == "FRANCE"
    assert winter("December 1918", 9, 4, "A PAR").step["winner"] == "GERMANY"
    ending = winter("December 1918", 4, 4).case.position.ending
    assert announce(ending, VARIANT) == "That was the last turn. France and Germany draw, with 4 units each."


@pytest.mark.parametrize(
    ("units", "orders", "retreats"),
    [
        ("F: A PAR | G: A PIC, A BRE", "G: A Pic-Par, A Bre S A Pic-Par", "LOR LYO GAS"),
        ("F: A PAR | G: A LOR, A GAS", "G: A Lor-Par, A Gas S A Lor-Par", "LYO PIC BRE"),
        (
            "F: A MAR | I: A TUS, F GOL, A OBE",
            "I: A Tus-Mar, F GoL C A Tus-Mar, A Obe S A Tus-Mar",
            "CAT PIE GAS LYO BUR",
        ),
        ("F: A ALG | I: F+A GOL, F SAO, A LIB", "I: A/F GoL-WMS; A disembarks Alg, A Lib S A WMS-Alg", "TUN MOR"),
    ],
)
def test_the_right_hand_rule(units, orders, retreats):
    game = Game(units).play(orders)
    assert game.retreats == retreats
    assert game.play().step["units"]["FRANCE"] == [f"A {retreats[:3]}"]


@pytest.mark.parametrize(("order", "to"), [("A Par D", "LOR"), ("A Par-Pic", "LOR"), ("A Par-Gas", "GAS")])
def test_a_unit_may_choose_its_retreat_but_not_to_disband(order, to):
    game = Game("F: A PAR | G: A PIC, A BRE").play("G: A Pic-Par, A Bre S A Pic-Par").play(f"F: {order}")
    assert game.step["units"]["FRANCE"] == [f"A {to}"]


def test_an_unordered_unit_keeps_out_of_anothers_retreat():
    game = Game("F: A PAR, A BUR | G: A PIC, A BRE, A SWA, A RUH")
    game.play("G: A Pic-Par, A Bre S A Pic-Par, A Swa-Bur, A Ruh S A Swa-Bur").play("F: A Bur-Lor")
    assert game.step["units"]["FRANCE"] == ["A LOR", "A LYO"]


def test_an_unordered_removal_gives_no_centre_away():
    centers = {"FRANCE": ["RUM"], "RUSSIA": ["ODE"]}
    Game("F: A RUM, A GAS | R: A ODE", "September 1914", centers=centers).play().has("F: A RUM | R: A ODE")


ICE = [
    ("R: F BAR", "R: F Bar-Nwg", "R: F BAR"),
    ("E: F NWG", "E: F Nwg-Bar", "E: F NWG"),
    ("E: F NWY", "E: F Nwy-Lap", "E: F NWY"),
    ("R: F LAP, A SWE | E: A NWY", "R: A Swe-Nwy, F Lap S A Swe-Nwy", "R: F LAP, A SWE | E: A NWY"),
    ("R: F LAP | G: A SWE, A FIN", "G: A Swe-Lap, A Fin S A Swe-Lap", "R: F LAP | G: A SWE, A FIN"),
    ("R: A ARC | G: A MOS, A FIN", "G: A Mos-Arc, A Fin S A Mos-Arc", "R: A ARC | G: A MOS, A FIN"),
    ("R: A FIN | E: A NWY, F NWG", "R: A Fin-Lap | E: A Nwy-Lap, F Nwg S A Nwy-Lap", "R: A FIN | E: A NWY, F NWG"),
    ("E: A CLY, F NWG", "E: A Cly-Ice, F Nwg C A Cly-Ice", "E: A CLY, F NWG"),
    ("E: A ICE, F NWG", "E: A Ice-Cly, F Nwg C A Ice-Cly", "E: A ICE, F NWG"),
    ("E: A ICE, F NWG", "E: A Ice boards F Nwg", "E: A ICE, F NWG"),
    ("E: F+A NWG", "E: A disembarks Ice", "E: F+A NWG"),
    ("E: F+A BAR", "E: A disembarks Arc", "E: F+A BAR"),
]


@pytest.mark.parametrize(("units", "orders", "after"), ICE)
def test_ice_stops_these_from_january_to_april(units, orders, after):
    for month in ("January", "February", "April"):
        assert "frozen" in Game(units, f"{month} 1915").play(orders).has(after).reasons
    for month in ("May", "November"):
        assert Game(units, f"{month} 1915").play(orders).step["units"] != Game(units).play().step["units"]


def test_armies_enter_empty_ice_and_act_out_of_it_by_land():
    Game("R: A MOS, A LAP", "January 1915").play("R: A Mos-Arc, A Lap-Nwy").has("R: A ARC, A NWY")
    game = Game("R: A ARC, A STP | G: A FIN", "January 1915").play("R: A StP-Fin, A Arc S A StP-Fin")
    game.has("R: A ARC, A FIN", "G: A FIN")


def test_no_fleet_retreats_into_ice():
    game = Game("R: F NWY | E: F NTH, F SKA", "April 1915").play("E: F Nth-Nwy, F Ska S F Nth-Nwy")
    assert game.retreats == "NWG SWE"
    assert "Lapland is frozen" in game.play("R: F Nwy-Lap").reasons


@pytest.mark.parametrize("kind", "AF")
def test_russia_builds_in_archangel_in_march(kind):
    Game("", "March 1915").play(f"R: Build {kind} Arc").has(f"R: {kind} ARC")


@pytest.mark.parametrize(
    ("part", "fault"),
    [
        ({"use": "ice", "provinces": ["ARO"], "seasons": ["Winter"]}, "not one of the calendar's"),
        ({"use": "last-turn", "phase": "December"}, "with its year"),
        ({"use": "right-hand-retreat"}, "each of its neighbours once"),
        ({"use": "army-fleets", "moves_aboard": -1}, "number of moves"),
    ],
)
def test_bad_settings_are_refused(part, fault):
    with pytest.raises(VariantError, match=fault):
        load_variant({**VARIANT.data, "parts": [part]})
