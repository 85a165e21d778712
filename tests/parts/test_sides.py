"""The rule part that puts powers on sides."""

import pytest

from mailgm.autoplay import suggest
from mailgm.language.orders.read import read_orders
from mailgm.language.positions import read_position, write_position
from mailgm.parts import load_variant
from mailgm.parts.sides.rules import Closed
from mailgm.rules import plans, play
from mailgm.rules.reasons import Illegal
from mailgm.rules.tables import VariantError
from mailgm.variant_library import VariantLibrary

LIBRARY = VariantLibrary()
TWO = LIBRARY.by_id("two-player")
FOUR = LIBRARY.by_id("four-player")


def played(variant, text, **position):
    start = read_position(position, variant, "1")
    return play.play(variant, start, read_orders([text], variant, start, None).sheet.orders)


def test_no_unit_retreats_into_closed_italy():
    units = {"FRANCE": ["A MAR", "A SPA", "A GAS"], "GERMANY": ["A BUR", "F LYO"]}
    orders = "A Bur-Mar\nF Lyo S A Bur-Mar"
    assert played(TWO, orders, units=units).position.dislodged == ()
    (dislodged,) = played(TWO, orders, units=units, phase="S1915M").position.dislodged
    assert [place.province for place in dislodged.retreats] == ["PIE"]


@pytest.mark.parametrize(
    ("part", "fleet", "landing"),
    [
        ("carried-armies", "F+A LYO", "A Lyo disembarks Pie"),
        ("army-fleets", "F+A LYO", "A Lyo disembarks Pie"),
        ("boarding", "F+A MAR", "A Mar disembarks Pie"),
    ],
)
def test_no_army_lands_in_closed_italy(part, fleet, landing):
    variant = load_variant({**TWO.data, "parts": [*TWO.data["parts"], {"use": part}]})
    closed = played(variant, landing, units={"FRANCE": [fleet]})
    assert "PIE" not in closed.position.occupant
    assert Closed("ITALY", 1915) in [result.reason for result in closed.results]
    assert "PIE" in played(variant, landing, units={"FRANCE": [fleet]}, phase="S1915M").position.occupant


def test_the_toss_is_secret_until_it_counts():
    opening = play.opening(TWO, "1")
    assert play.view(TWO, opening, "ENGLAND") == play.view(TWO, play.opening(TWO, "2"), "ENGLAND")
    winter = play.view(TWO, read_position({"phase": "W1914A"}, TWO, "1"), None)
    assert play.play(TWO, winter).events == ()
    later = read_position({"phase": "S1915M", "toss": "Russia"}, TWO, "1")
    assert write_position(play.view(TWO, later, None), TWO)["sides"][0] == ["ENGLAND", "FRANCE", "RUSSIA", "ITALY"]


@pytest.mark.parametrize(("toss", "winner"), [("ENGLAND", "FRANCE"), ("AUSTRIA", None)])
def test_italys_centres_count_towards_its_sides_24(toss, winner):
    centres = sorted(TWO.board.centers)
    owners = {"FRANCE": centres[:11], "RUSSIA": centres[11:23], "ITALY": centres[23:24]}
    position = played(TWO, "", phase="F1915M", units={}, centers=owners, toss=toss).position
    assert write_position(position, TWO)["winner"] == winner


def test_a_plan_follows_units_that_have_moved_to_their_own_powers():
    units = {"AUSTRIA": ["A VIE"], "FRANCE": ["A PAR", "A MAR"]}
    start = read_position(
        {"phase": "F1901M", "units": units, "centers": {"AUSTRIA": ["VIE"], "FRANCE": ["MAR"]}}, FOUR, "1"
    )
    sheet = read_orders(["A Par-Bur", "Remove A Bur"], FOUR, start, "AUSTRIA", whole_side=True).sheet
    moves = play.play(FOUR, start, sheet.orders)
    retreats = play.play(FOUR, moves.position)
    followed = plans.follow(FOUR, "AUSTRIA", sheet, retreats.position, [moves, retreats])
    assert [(order.power, order.unit.province) for order in followed.sheet.orders] == [("FRANCE", "BUR")]
    assert followed.covered


@pytest.mark.parametrize(
    ("sides", "fault"),
    [([["FRANCE"], ["FRANCE", "ITALY"]], "named twice"), ([["GAUL"]], "not the code"), (["FRANCE"], "must list")],
)
def test_faulty_sides_are_refused(sides, fault):
    with pytest.raises(VariantError, match=fault):
        load_variant({**FOUR.data, "parts": [{"use": "sides", "sides": sides}]})


@pytest.mark.trial
@pytest.mark.parametrize("name", ["four-player", "three-player", "two-player"])
def test_automatic_players_finish_a_game_and_never_dislodge_their_own_side(name):
    variant = LIBRARY.by_id(name)
    position = play.opening(variant, "1")
    while not position.ending and position.phase.year < variant.calendar.first.year + 60:
        orders = []
        for power in variant.played_powers:
            orders += suggest(variant, position, power, "1")
        step = play.play(variant, position, orders)
        assert not [result for result in step.results if isinstance(result.reason, Illegal)]
        for each in step.dislodged:
            assert each.by.power not in variant.side_of(each.unit.power, position)
        position = step.position
    assert position.ending
