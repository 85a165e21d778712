"""A game that began elsewhere: its pasted report, its title, and deleting one that never started."""

import pytest

from mailgm.language.positions import write_position
from mailgm.language.setup import read_setup
from mailgm.reports import charts
from mailgm.reports.results import as_text
from mailgm.rules import play
from mailgm.variant_library import VariantLibrary

STANDARD = VariantLibrary().by_id("standard")
REPORT = """DIRE STRAITS
Winter 1903 results
===================
AUSTRIA (Ann Lee, ann@example.net): A Vie, A Bud, F Tri,
  A Ser
ENGLAND (Bob Ray): F Nth, F Stp(nc), A Yor
FRANCE: A Par, F Spa(sc)

Supply centre chart
Austria: Home, Ser (4) even
England: Home, StP, loses Lpl = 3
France (2): Par, Spa.
Neutral: Tun, Por

Addresses
England: Bob Ray, 4 Elm Row, Leeds <bob@example.net>
France - Cy Dale <cy@example.net>

        01  02  03
Austria  4   5   4
England  4   4   3
France   5   3   2
Italy    4   1   -

France was: Di Moss (1901, dropped), Ed Poe (1902)
"""


def test_a_pasted_report_moves_a_game_in(judge):
    others = "".join(f"SEAT {power} AUTO\n" for power in ("Germany", "Italy", "Russia", "Turkey"))
    receipt = judge.gm.send(f"CREATE 1969A standard\nSET TITLE Dire Straits\nPOSITION\n{REPORT}END\n{others}START").text
    assert "Not done" not in receipt and "not used:\n  DIRE STRAITS" in receipt
    game = judge.export("1969a")
    assert game["phase"] == "S1904M"
    assert game["units"]["AUSTRIA"] == ["A BUD", "A SER", "A VIE", "F TRI"]
    assert game["centers"]["ENGLAND"] == ["EDI", "LON", "STP"]
    assert game["players"] == {"AUSTRIA": "ann@example.net", "ENGLAND": "bob@example.net", "FRANCE": "cy@example.net"}
    notice = judge.person("bob@example.net").last()
    assert notice.subject == "1969A: the game goes on here, and you play England"
    assert "Dire Straits (1969A)" in notice.text and "Austria: Ann Lee" in notice.text
    assert "ann@example.net" not in notice.text and "Elm Row" not in notice.text

    judge.gm.send("TERMINATE")
    ending = judge.gm.last("results").text
    assert "Di Moss (1901, dropped), then Ed Poe (1902), then Cy Dale" in ending
    assert ["Italy", "4", "1", "0"] in [line.split() for line in ending.splitlines()]


def test_every_problem_is_listed_at_once_and_the_game_waits(judge):
    report = (
        "Frnace: A Par\nItaly: F Mun, A Ven-Tri\nRussia: Home, Ukr\nTurkey: Home (4)\nAustria: Home, Con\n\nSprng 1904"
    )
    receipt = judge.gm.send(f"CREATE demo standard\nPOSITION\n{report}\nEND\nSTART WITH AUTO").text
    for problem in (
        "Frnace",
        "Munich",
        "is an order",
        "Ukraine is not",
        "says 4, and names 3",
        "Turkey's too",
        "Sprng",
    ):
        assert problem in receipt
    assert judge.export("demo")["state"] == "forming"


@pytest.mark.parametrize(
    "row",
    [
        "France: Home, Spa, Por (5) Build 2",
        "FRANCE (5): Bre Mar Par Spa Por",
        "France 5: home + Spain + Portugal",
        "France (5): Brest, Marseilles, Paris, Portugal (new), Spain. Lost Belgium. Has 2 builds.",
        "France: HOME, -Bel, +Spa, +Por 4+1=5, builds one",
        "France: Home, (Bel), *Spa*, Por ... 5 centres, even",
        "France owns: Home; loses Bel; gains Spa and Por",
        "| France | Home, Spa, Por | 5 |",
        "France (Ann): Home,\nSpa, Por",
    ],
)
def test_a_row_of_a_centre_chart(row):
    setup = read_setup(row, STANDARD, "")
    assert setup.problems == []
    assert write_position(setup.position, STANDARD)["centers"] == {"FRANCE": ["BRE", "MAR", "PAR", "POR", "SPA"]}


@pytest.mark.parametrize(
    "rows",
    [
        "FRANCE: A Par, F Spa/sc; ITALY: A Rom",
        "France (Ann)\nA Par\nF Spa (sc)\n\nItaly (Bob)\nArmy Rome",
        "France: A Paris, F\nSpain (south coast).\nItaly: A Rom",
    ],
)
def test_units_in_any_layout(rows):
    setup = read_setup(rows, STANDARD, "")
    assert write_position(setup.position, STANDARD)["units"] == {"FRANCE": ["A PAR", "F SPA/SC"], "ITALY": ["A ROM"]}


def test_a_game_that_never_started_can_be_deleted(judge):
    assert "Dire Straits (dire-straits) is created" in judge.gm.send('CREATE "Dire Straits" standard').text
    ann = judge.person("ann@example.net")
    ann.send("JOIN dire-straits")
    assert "Not done" in ann.send("DELETE GAME dire-straits").text
    judge.gm.send("DELETE GAME dire-straits")
    assert "called off" in ann.last().text
    assert "is created" in judge.gm.send("CREATE dire-straits standard").text


def test_a_game_that_has_started_cannot(judge):
    assert "TERMINATE ends a game" in judge.game().gm.send("DELETE GAME").text


def test_open_addresses_go_to_players_alone(judge):
    game = judge.game()
    assert "italy@example.net" not in game["FRANCE"].send("STATUS").text
    game.gm.send("SET ADDRESSES OPEN")
    assert "Italy: italy@example.net" in game["FRANCE"].last().text
    assert "Italy: italy@example.net" in game["FRANCE"].send("STATUS").text
    assert "italy@example.net" not in judge.person("eve@example.net").send("STATUS demo").text


@pytest.mark.parametrize(
    ("text", "phase"),
    [
        ("Spring 1904\nThis game ends after Fall 1912.", "S1904M"),
        ("Issue 247, Spring 2027\nSpring 1904\nWe all look forward to a lively Fall 1904", "S1904M"),
        ("Spring 1904 orders are due on 3 May, after the Winter 1903 results below", "S1904M"),
        ("Fall 1903 orders due. Results will be in issue 12", "F1903M"),
        ("Spring 1904\nFrance: A Par-Bur\nPositions\nFrance: A Bur", "F1904M"),
        ("Fall 1903 results\nFrance: A Bur (must retreat)\nGermany: A Bur", "F1903R"),
        (
            "Press\nItaly: Fall 1904 is mine\nRome: my units are ready\nItaly to Austria: Trieste\n\nSpring 1904",
            "S1904M",
        ),
    ],
)
def test_a_phase_is_read_by_what_is_said_of_it(text, phase):
    assert write_position(read_setup(text, STANDARD, "").position, STANDARD)["phase"] == phase


@pytest.mark.parametrize(
    "rows",
    [
        "France: Home -Mar, Spa",
        "France: Home - Mar, Spa",
        "France: Home (except Mar), Spa",
        "France: Home less Mar, plus Spa",
        "France: Bre (Mar) Par Spa -Bel",
        "France: Bre, Par, Spa (from Italy), lost Mar to Italy 3/4 R1",
        "The deadline was late\n\nFrance: Bre, Par, Spa\nFrance gains Spa",
        "FRANCE (Ann)\nUnits: A Par\nCentres: Bre, Par, Spa",
    ],
)
def test_a_lost_centre_is_told_from_those_beside_it(rows):
    setup = read_setup(rows, STANDARD, "")
    assert write_position(setup.position, STANDARD)["centers"] == {"FRANCE": ["BRE", "PAR", "SPA"]}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("France: A Par\n\nRemovals\nFrance: A Mar", "is an order"),
        ("France: A Par\nFrance gains Spa", "only changes"),
        ("France: Home, Spa\nNeutral: Spa, Por", "Spain is France's too"),
        ("Centres 1902\nFrance: Home, Spa\nCentres 1903\nFrance: Home, Por", "Keep only the latest chart"),
        ("Spring 1904\nFall 1912", "names both"),
    ],
)
def test_a_report_that_leaves_the_position_in_doubt_is_refused(text, problem):
    setup = read_setup(text, STANDARD, "")
    assert setup.position is None and problem in setup.problems[0]


def test_a_standby_is_not_seated_and_other_layouts_are_read():
    setup = read_setup(
        "Turkey (Ann Lee, standby Bob bob@example.net): Armies: Con, Smy. Fleets: Ank\nItaly: eliminated 1903\n"
        "France standby: Cy cy@example.net\n\nDi Moss (England) di@example.net\n\nYear A E F\n1901 4 5 6",
        STANDARD,
        "",
    )
    assert {power: player.address for power, player in setup.players.items()} == {
        "TURKEY": "",
        "ENGLAND": "di@example.net",
    }
    assert write_position(setup.position, STANDARD)["units"] == {"TURKEY": ["A CON", "A SMY", "F ANK"]}
    assert setup.earlier_centres == {"1901": {"AUSTRIA": 4, "ENGLAND": 5, "FRANCE": 6}}


def test_a_game_answers_to_its_title_and_keeps_its_capitals(judge):
    judge.gm.send("CREATE 1969A standard\nSET TITLE The Long Way")
    judge.gm.send("CREATE other standard")
    assert "You have joined 1969A" in judge.person("ann@example.net").send("Join The Long Way").text
    assert (
        "is printed as Longer (1969A)"
        in judge.gm.send("GAME The Long Way\nSET TITLE The Long Way\nSET TITLE Longer").text
    )
    judge.gm.send("GAME 1969a\nSET TITLE Dire Straits")
    assert "Did you mean DELETE GAME 1969a?" in judge.gm.send("Delete game Dire Straits").text
    assert "1969A is deleted" in judge.gm.send("YES").text


@pytest.mark.parametrize("address", ["ann3@example.net", "ann1963@x3.example.net", "3-ann@example.net"])
def test_a_count_of_centres_takes_no_digit_from_an_address(address):
    for row in (f"FRANCE (Ann, {address}) (3): Home", f"France (3) (Ann, {address}): Home"):
        setup = read_setup(row, STANDARD, "")
        assert (setup.problems, setup.players["FRANCE"].address) == ([], address)


@pytest.mark.parametrize(
    ("variant_id", "row", "centres"),
    [
        ("diadokhi", "Carthage: New Carthage, Gades (new)", ["GAD", "NCA"]),
        ("diadokhi", "Carthage: Home, loses New Carthage", ["CAR", "GAD", "HAD"]),
        ("scottomacy", "England: New, Carlisle", ["CRL", "NEW"]),
        ("scottomacy", "England: Carlisle (new)", ["CRL"]),
    ],
)
def test_a_centre_may_be_named_like_a_remark(variant_id, row, centres):
    setup = read_setup(row, VariantLibrary().by_id(variant_id), "")
    assert sorted(setup.position.centers) == centres


@pytest.mark.parametrize("variant_id", ["atlantica", "indianomacy", "militarism", "scottomacy", "third-age"])
def test_the_judges_own_charts_can_be_pasted(variant_id):
    variant = VariantLibrary().by_id(variant_id)
    opening = play.opening(variant, "")
    text = as_text([charts.units_section(variant, opening), charts.centre_chart(variant, opening)])
    setup = read_setup(text, variant, "")
    assert setup.problems == []
    assert write_position(setup.position, variant) == write_position(opening, variant)


def test_a_stacks_coast_is_read_as_reports_print_it():
    militarism = VariantLibrary().by_id("militarism")
    setup = read_setup("Spring 1902\nFrance: 2T Spain (south coast), T Bul(ec)", militarism, "")
    assert write_position(setup.position, militarism)["units"] == {"FRANCE": ["1T BUL/EC", "2T SPA/SC"]}


def test_a_position_with_nothing_to_order_stops_the_start(judge):
    report = '{"phase": "W1903A", "units": {"FRANCE": ["A PAR"]}, "centers": {"FRANCE": ["PAR"]}}'
    receipt = judge.gm.send(f"CREATE demo standard\nPOSITION\n{report}\nEND\nSTART WITH AUTO").text
    assert "No one has anything to order" in receipt
    assert judge.export("demo")["state"] == "forming"


def test_a_neutral_powers_centres_are_charted_apart_from_the_unowned():
    variant = VariantLibrary().by_id("indianomacy")
    *_, of_the_power, unowned = charts.centre_chart(variant, play.opening(variant, "")).text.splitlines()
    assert of_the_power.startswith("Neutral (") and unowned.startswith("Unowned (")


def test_a_position_that_is_too_long_stops_the_start(open_judge):
    judge = open_judge(more="[limits]\npress_length = 20\n")
    receipt = judge.gm.send("CREATE demo standard\nPOSITION\nSpring 1903\nFrance: A Par, F Bre\nEND\nSTART WITH AUTO")
    assert "The POSITION above was refused" in receipt.text
    assert judge.export("demo")["state"] == "forming"
