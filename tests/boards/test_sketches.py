"""Three games of which only an outline is known: the known facts, and our rulings."""

import re

import pytest

from mailgm.rules import play
from tests.boards.correspondence import play_until, turn
from tests.parts.anarchy.cases import LIBRARY, last

STANDARD = LIBRARY.by_id("standard")
GILLILAND = LIBRARY.by_id("gilliland")
GERMANY = LIBRARY.by_id("germany-vs-the-world")
FOURTH = LIBRARY.by_id("middle-earth-4")


@pytest.mark.parametrize("name", ["gilliland", "germany-vs-the-world", "middle-earth-2", "middle-earth-4"])
def test_each_says_that_it_is_a_reconstruction_and_keeps_its_rulings_apart(name):
    variant = LIBRARY.by_id(name)
    top, *sections = variant.sheet.split("\n## ")
    assert "our reconstruction" in variant.summary
    assert "OUR RECONSTRUCTION" in top
    assert {"In brief", "Printed", "Rulings"} <= {section.splitlines()[0] for section in sections}


def test_gilliland_deals_any_centres_of_the_regular_board_by_the_seed():
    assert GILLILAND.board.provinces == STANDARD.board.provinces
    deals = [play.opening(GILLILAND, str(seed)) for seed in range(60)]
    for deal in deals:
        assert [len(deal.centers_of(power)) for power in STANDARD.powers] == [3] * 7
        assert all(set(deal.homes[power]) == set(deal.centers_of(power)) for power in STANDARD.powers)
        assert not deal.units
    assert {centre for deal in deals for centre in deal.centers} == STANDARD.board.centers
    assert len({deal.centers_of("ENGLAND") for deal in deals}) > 50
    assert play.opening(GILLILAND, "0") == deals[0]


def test_gilliland_builds_in_the_dealt_homes_and_an_army_by_default():
    orders = {"ENGLAND": ["Build F Tunis", "Build F London"]}
    step = last("gilliland", (None, orders), centers={"ENGLAND": ["MOS", "SER", "TUN"]})
    assert step["units"]["ENGLAND"] == ["A MOS", "A SER", "F TUN"]


def test_germany_has_austria_and_eight_centres_and_the_other_five_are_as_usual():
    opening = play.opening(GERMANY, "1")
    homes = set(opening.centers_of("GERMANY"))
    assert homes == {*STANDARD.powers["GERMANY"].homes, *STANDARD.powers["AUSTRIA"].homes, "BOH", "RUH"}
    assert homes == set(opening.homes["GERMANY"]) == {unit.province for unit in opening.units_of("GERMANY")}
    others = {code: power for code, power in GERMANY.powers.items() if code != "GERMANY"}
    assert others == {code: STANDARD.powers[code] for code in ("ENGLAND", "FRANCE", "ITALY", "RUSSIA", "TURKEY")}
    assert GERMANY.board.centers - STANDARD.board.centers == {"BOH", "RUH"}


def test_the_fourth_edition_has_six_seats_and_most_of_the_seconds_provinces():
    assert len(FOURTH.seats) == 6
    assert {"ARNOR", "MORDOR", "RHOVANION"} <= set(FOURTH.seats)
    second = LIBRARY.by_id("middle-earth-2").board.provinces
    assert len(second.keys() & FOURTH.board.provinces.keys()) > 0.9 * len(second)


def test_the_fourth_edition_has_the_regular_fleets():
    step = turn(FOURTH.id, {"GONDOR": ["A DAM", "F BAY"]}, "A DAM - ANF", "F BAY C A DAM - ANF")
    assert step["units"]["GONDOR"] == ["A ANF", "F BAY"]
    step = last(FOURTH.id, (None, {"GONDOR": ["Build F Lebennin"]}), phase="W3001A", units={"GONDOR": ["A MTI"]})
    assert "F LEB" in step["units"]["GONDOR"]


@pytest.mark.parametrize("name", ["middle-earth-2", "middle-earth-4"])
def test_a_middle_earth_sheet_lists_the_homes_and_no_home_borders_a_foreign_one(name):
    variant = LIBRARY.by_id(name)
    for power in variant.powers.values():
        (line,) = [line for line in variant.sheet.splitlines() if f"- {power.name}: " in line]
        assert all(variant.board.name(home) in line for home in power.homes)
        fleets = [variant.board.name(unit.province) for unit in power.units if variant.symbol(unit) == "F"]
        assert re.findall(r"\bF ([^,]+)", line) == fleets
        distances = variant.board.distances(power.homes)
        foreign = [home for other in variant.powers.values() if other is not power for home in other.homes]
        assert min(distances[home] for home in foreign) > 1


@pytest.mark.parametrize(
    ("variant", "power", "fall", "needed"),
    [(GILLILAND, "ITALY", "F1901M", 18), (GERMANY, "GERMANY", "F1901M", 19), (FOURTH, "UMBAR", "F3001M", 18)],
)
def test_a_majority_of_the_centres_wins(variant, power, fall, needed):
    centres = sorted(variant.board.centers)
    assert turn(variant.id, {}, phase=fall, centers={power: centres[: needed - 1]})["winner"] is None
    assert turn(variant.id, {}, phase=fall, centers={power: centres[:needed]})["winner"] == power


@pytest.mark.trial
@pytest.mark.parametrize(
    ("name", "next_year"), [("gilliland", "S1902M"), ("germany-vs-the-world", "S1902M"), ("middle-earth-4", "S3002M")]
)
def test_a_year_by_mail(judge, name, next_year):
    game = judge.game(name, seed="1")
    play_until(game, next_year)
    assert all(game.export()["units"][power] for power in game.players)
