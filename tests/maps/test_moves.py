"""What a moves map shows."""

import math
from dataclasses import replace

import pytest

from mailgm.parts.militarism.rules.orders import Fly, StackConvoy, StackMove, StackSupport
from mailgm.reports.maps import draw_png, draw_svg
from mailgm.reports.maps.choose_drawing import drawing_of
from mailgm.reports.maps.colours import power_styles
from mailgm.reports.maps.contents import MapContents
from mailgm.reports.maps.geometry import inside
from mailgm.reports.maps.moves import order_lines
from mailgm.reports.maps.routes import Router
from mailgm.rules import play
from mailgm.rules.board import Place
from mailgm.rules.classic.landings import Disembark
from mailgm.rules.orders import Build, Convoy, Move, Retreat, Support
from tests.maps.pictures import LIBRARY, STANDARD, changed, spot, with_units, words, words_near


def lines(variant, played, later=()):
    drawing = drawing_of(variant)
    position = (played, *later)[-1].position
    return order_lines(MapContents(variant, drawing, power_styles(variant, drawing), position, played, tuple(later)))


def away(point, place, variant=STANDARD):
    return math.dist(point, drawing_of(variant).spot(variant.board.place(place)))


def test_an_arrow_runs_from_where_the_unit_was_to_where_it_is():
    position = with_units(STANDARD, RUSSIA="A MOS")
    played = play.play(STANDARD, position, [Move(position.occupant["MOS"], Place("UKR"))])
    (arrow,) = lines(STANDARD, played)
    assert (away(arrow.points[0], "MOS"), arrow.cross) == (0, None)
    assert away(arrow.points[-1], "UKR") < 20
    still, moving = draw_png(STANDARD, played.position), draw_png(STANDARD, played.position, played)
    _, top, _, bottom = changed(STANDARD, still, moving)
    assert (top, bottom) == pytest.approx((spot(STANDARD, "MOS")[1], spot(STANDARD, "UKR")[1]), abs=22)
    assert words(draw_svg(STANDARD, played.position, played))[0] == "Diplomacy: Spring 1901"


def test_units_that_meet_head_on_have_a_crossed_line_each():
    position = with_units(STANDARD, RUSSIA="A MOS", TURKEY="A SEV")
    at = position.occupant
    one, other = lines(
        STANDARD, play.play(STANDARD, position, [Move(at["MOS"], Place("SEV")), Move(at["SEV"], Place("MOS"))])
    )
    assert None not in (one.cross, other.cross)
    assert min(math.dist(one.points[len(one.points) // 2], point) for point in other.points) > 6


def test_a_move_goes_by_the_border_that_it_crosses():
    position = with_units(STANDARD, RUSSIA="A STP")
    (arrow,) = lines(STANDARD, play.play(STANDARD, position, [Move(position.occupant["STP"], Place("NWY"))]))
    assert not any(inside(point, drawing_of(STANDARD).regions["BOT"].shapes) for point in arrow.points)


def test_a_convoyed_army_passes_each_fleet_and_each_fleet_is_tied_to_it():
    position = with_units(STANDARD, ENGLAND="A LON, F ENG, F MAO, F WES")
    army, seas = position.occupant["LON"], ("ENG", "MAO", "WES")
    convoys = [Convoy(position.occupant[sea], army, "TUN") for sea in seas]
    arrow, *waves = lines(STANDARD, play.play(STANDARD, position, [*convoys, Move(army, Place("TUN"))]))
    assert len(waves) == 3
    assert all(min(away(point, sea) for point in arrow.points) < 130 for sea in seas)
    assert all(min(math.dist(wave.points[-1], point) for point in arrow.points) < 6 for wave in waves)


def test_an_illegal_order_has_no_line():
    position = with_units(STANDARD, FRANCE="A PAR")
    orders = [Move(position.occupant["PAR"], Place("MOS")), Move(STANDARD.read_unit("ITALY", "A ROM"), Place("NAP"))]
    assert lines(STANDARD, play.play(STANDARD, position, orders)) == []


@pytest.fixture
def battle():
    """Galicia falls to Russia in the Fall, and a cut support doesn't save it."""
    position = with_units(STANDARD, RUSSIA="A WAR, A UKR, A RUM", AUSTRIA="A GAL, A BUD")
    position = replace(position, phase=STANDARD.calendar.find("F1901M"))
    at, galicia = position.occupant, Place("GAL")
    orders = [
        Move(at["WAR"], galicia),
        Support(at["UKR"], at["WAR"], galicia),
        Move(at["RUM"], Place("BUD")),
        Support(at["BUD"], at["GAL"]),
    ]
    return play.play(STANDARD, position, orders)


def test_a_support_ends_on_the_move_that_it_helps_and_a_cut_one_is_crossed(battle):
    drawn = lines(STANDARD, battle)
    attack, helping, cut = (
        next(each for each in drawn if away(each.points[0], code) < 1) for code in ("WAR", "UKR", "BUD")
    )
    assert min(math.dist(helping.points[-1], point) for point in attack.points) < 5
    assert (helping.cross is None, cut.cross is None) == (True, False)


def test_the_map_shows_the_dislodgement_the_retreat_and_the_builds(battle):
    retreats = play.play(STANDARD, battle.position, [Retreat(battle.dislodged[0].unit, Place("BOH"))])
    winter = play.play(STANDARD, retreats.position, [Build(STANDARD.read_unit("RUSSIA", "A MOS"))])
    svg = draw_svg(STANDARD, winter.position, battle, later=[retreats, winter])
    assert sorted(words_near(svg, STANDARD, "GAL", 33)) == ["A", "R"]
    assert (words_near(svg, STANDARD, "BOH", 2), words_near(svg, STANDARD, "MOS", 2)) == (["A"], ["R"])
    assert {"Dislodged", "Retreat", "Retreated", "Built"} <= set(words(svg))
    assert away(lines(STANDARD, battle, [retreats, winter])[-1].points[-1], "BOH") < 20


def test_a_unit_removed_in_the_winter_is_struck_out():
    played = play.play(STANDARD, with_units(STANDARD, FRANCE="A GAS"))
    svg = draw_svg(STANDARD, replace(played.position, units=()), played)
    assert words_near(svg, STANDARD, "GAS", 2) == ["F"]
    assert "Removed" in words(svg)


def test_a_landing_is_an_arrow_from_the_fleet():
    variant = LIBRARY.by_id("third-age")
    position = with_units(variant, UMBAR="F+SA Ice Bay of Forochel")
    (arrow,) = lines(variant, play.play(variant, position, [Disembark(position.units[0], variant.board.find("Lhun"))]))
    assert away(arrow.points[0], "Ice Bay of Forochel", variant) == 0
    assert away(arrow.points[-1], "Lhun", variant) < 20


MILITARISM = LIBRARY.by_id("militarism")


def force(power, entry):
    return MILITARISM.resolver.read_units(power, [entry])


def spring(**units):
    return replace(with_units(MILITARISM, **units), phase=MILITARISM.calendar.find("S1901M"))


def test_a_stack_shows_the_number_of_each_kind():
    svg = draw_svg(MILITARISM, spring(ENGLAND="2C LVP, 1T LVP, 3P LVP, 1C/T NTH"))
    assert {"2C", "1T", "3P"} <= set(words_near(svg, MILITARISM, "LVP"))
    assert "1C/T" in words_near(svg, MILITARISM, "NTH")


def test_stacks_march_support_ferry_and_fly():
    position = spring(AUSTRIA="2C TRI, 1P TRI, 1T ADR, 1C TYR, 1C VIE", ITALY="1C VEN")
    corps = force("AUSTRIA", "1C TRI")
    attack = corps, Place("VEN")
    orders = [
        StackMove(corps, Place("VEN")),
        StackMove(corps, Place("APU")),
        StackSupport(force("AUSTRIA", "1C TYR"), *attack),
        StackConvoy(force("AUSTRIA", "1T ADR"), corps, Place("APU")),
        Fly(force("AUSTRIA", "1P TRI"), "VEN", *attack, landings=("VIE",)),
    ]
    played = play.play(MILITARISM, position, orders)

    def nearest(point):
        return min(("TRI", "VEN", "APU", "ADR", "TYR", "VIE"), key=lambda code: away(point, code, MILITARISM))

    drawn = lines(MILITARISM, played)
    assert sorted(nearest(each.points[0]) for each in drawn) == ["ADR", "TRI", "TRI", "TRI", "TYR", "VEN"]
    assert {"VEN", "APU", "VIE"} <= {nearest(each.points[-1]) for each in drawn}
    assert not any(each.cross for each in drawn)
    assert {"Flight", "Dislodged"} <= set(words(draw_svg(MILITARISM, played.position, played)))


def test_a_convoyed_army_passes_clear_of_its_fleets():
    position = with_units(STANDARD, ENGLAND="A LON, F ENG, F MAO")
    at = position.occupant
    orders = [Move(at["LON"], Place("POR")), *(Convoy(at[sea], at["LON"], "POR") for sea in ("ENG", "MAO"))]
    arrow, *_ = lines(STANDARD, play.play(STANDARD, position, orders))
    assert min(away(point, sea) for point in arrow.points for sea in ("ENG", "MAO")) > 25


def test_a_move_between_far_boxes_runs_round_the_edge_of_the_map():
    variant = LIBRARY.by_id("youngstown")
    drawing = drawing_of(variant)
    contents = MapContents(variant, drawing, {}, with_units(variant, ENGLAND="F OBA"), None, ())
    route = Router(contents).move(Place("OBA"), Place("OBL"))
    assert (route[0], route[-1]) == (drawing.regions["OBA"].unit, drawing.regions["OBL"].unit)
    assert max(min(x, y, drawing.width - x, drawing.height - y) for x, y in route) < 100
