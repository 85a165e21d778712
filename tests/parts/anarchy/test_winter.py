"""Building, naming homes, and winning."""

import pytest

from tests.parts.anarchy.cases import LIBRARY, answer, avocet, failures, last

FIVE = "PAR BRE MAR BEL MUN"
ON_THE_BRINK = {"phase": "F1902M", "tenure": {"AVOCET": ["PAR", "MAR", "BRE"]}, **avocet("PAR BRE MAR", "A PIC, A BUR")}
TAKE_TWO = "A Pic-Bel\nA Bur-Mun\n"
TWO_HOMES = {"homes": {"AVOCET": ["PAR", "MOS"]}}


def test_4_the_first_orders_are_builds_and_an_unordered_one_is_an_army():
    step = last("anarchy-4", ("W1900A", "BUILD F StP/nc"), **avocet("STP MAR BUL"))
    assert step["units"] == {"AVOCET": ["A BUL", "A MAR", "F STP/NC"]}


def test_an_illegal_opening_build_is_an_army_and_a_waived_one_is_nothing():
    step = last("anarchy-4", ("W1900A", "BUILD F Mun\nWAIVE"), **avocet("MUN LON SPA"))
    assert step["units"] == {"AVOCET": ["A LON", "A MUN"]}


@pytest.mark.parametrize(("variant", "units"), [("anarchy-1", 34), ("anarchy-2", 34), ("anarchy-4", 21)])
def test_with_no_orders_every_dealt_centre_gets_an_army(variant, units):
    step = last(variant, ("S1901M", {}), seed=2)
    assert step["units"] == {power: [f"A {code}" for code in owned] for power, owned in step["centers"].items()}
    assert sum(map(len, step["units"].values())) == units


def test_a_later_build_that_is_not_ordered_is_lost():
    assert last("anarchy-1", ("W1901A", {}), phase="W1901A", **avocet("PAR BRE"))["units"] == {}


def test_4_a_player_builds_only_in_his_three_homes():
    year = ("S1901M", "A Par-Pic"), ("F1901M", "A Pic-Bre"), ("S1902M", "A Bre-Gas")
    step = last("anarchy-4", *year, ("W1902A", "BUILD A Bre, A Par"), **avocet("PAR MOS TUN"))
    assert "not one of the power's home centres" in failures(step)["A BRE B"]
    assert step["units"]["AVOCET"] == ["A GAS", "A MOS", "A PAR", "A TUN"]


@pytest.mark.parametrize(("variant", "needed"), [("anarchy-1", 18), ("anarchy-2", 18), ("anarchy-4", 21)])
def test_5_units_win_and_centres_do_not(variant, needed):
    others = sorted(LIBRARY.by_id(variant).board.centers - {"PAR"})
    position = avocet(" ".join(["PAR", *others[:24]]), ", ".join(f"A {code}" for code in others[: needed - 1]))
    position |= {"phase": "F1910M", "homes": {"AVOCET": ["PAR", "ANK", "BEL"]}}
    fall, winter = answer(variant, ("F1910M", {}), ("W1910A", "BUILD A Par"), **position)["steps"]
    assert (fall["winner"], winter["winner"]) == (None, "AVOCET")
    assert last(variant, ("W1910A", "WAIVE"), **position)["winner"] is None


def test_anarchy_1_builds_in_any_owned_centre_below_five():
    step = last("anarchy-1", ("W1902A", "BUILD A Bel, F Bre, A Mun"), phase="W1902A", **avocet("PAR BRE MAR BEL"))
    assert step["units"]["AVOCET"] == ["A BEL", "F BRE"]
    assert list(failures(step)) == ["A MUN B"]
    assert step["homes"] == {}


@pytest.mark.parametrize(
    "text",
    [
        "HOMES Par, Bel, Mun",
        "homes: paris belgium munich",
        "My homes are Paris, Belgium and Munich.",
        "I name Paris, Belgum and Munich as my home centres",
        "Paris, Belgium and Munich are my homes",
        "Homes: Belgium, Munich, Paris",
        "HOMES Bre, Mar, Par\nHOMES Par, Bel, Mun",
    ],
)
def test_homes_are_named_on_first_owning_five(text):
    step = last("anarchy-1", ("W1902A", text), phase="W1902A", **avocet(FIVE))
    assert [result["order"] for result in step["results"] if result["ok"]] == ["HOMES BEL, MUN, PAR"]
    assert step["homes"] == {"AVOCET": ["BEL", "MUN", "PAR"]}


def test_the_homes_bind_that_winter_and_for_good():
    steps = ("W1902A", "BUILD A Bre, A Par\nHOMES Par, Bel, Mun"), ("W1903A", "HOMES Bre, Mar, Par\nBUILD A Mar, A Bel")
    first, second = answer("anarchy-1", *steps, phase="W1902A", **avocet(FIVE))["steps"]
    assert list(failures(first)) == ["A BRE B"]
    assert list(failures(second)) == ["A MAR B", "HOMES BRE, MAR, PAR"]
    assert second["units"]["AVOCET"] == ["A BEL", "A PAR"]


def test_homes_stay_when_a_power_falls_below_five():
    position = {"phase": "W1905A", "homes": {"AVOCET": ["PAR", "BEL", "MUN"]}, **avocet("PAR BRE")}
    assert last("anarchy-1", ("W1905A", "BUILD A Bre, A Par"), **position)["units"]["AVOCET"] == ["A PAR"]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("HOMES Par, Bel", "it must name 3 centres"),
        ("HOMES Par, Par, Bel", "it must name 3 centres"),
        ("HOMES Par, Bel, Mun, Bre", "it must name 3 centres"),
        ("HOMES Par, Bel, Bur", "Burgundy is not a supply centre"),
        ("HOMES Par, Bel, Hol", "the power doesn't own Holland"),
    ],
)
def test_a_faulty_naming_leaves_the_default(text, why):
    step = last("anarchy-1", ("F1902M", TAKE_TWO), ("W1902A", text), **ON_THE_BRINK)
    assert list(failures(step).values()) == [why]
    assert step["homes"] == {"AVOCET": ["BRE", "MAR", "PAR"]}


def test_homes_cannot_be_named_early():
    step = last("anarchy-1", ("W1902A", "HOMES Par, Bre, Mar"), phase="W1902A", **avocet("PAR BRE MAR BEL"))
    assert "the power owns 4" in failures(step)["HOMES BRE, MAR, PAR"]
    assert step["homes"] == {}


def test_the_default_is_the_centres_owned_longest():
    steps = [("W1900A", {}), ("F1901M", "A Vie-Tri"), ("W1901A", "BUILD A Vie"), ("F1902M", "A Tri-Ven\nA Vie-Bud")]
    steps += [("F1903M", "A Ven-Rom\nA Bud-Ser"), ("W1903A", {})]
    step = last("anarchy-1", *steps, **avocet("VIE"))
    assert step["tenure"]["AVOCET"] == ["VIE", "TRI", "BUD", "VEN", "ROM", "SER"]
    assert step["homes"]["AVOCET"] == ["BUD", "TRI", "VIE"]


def test_a_centre_that_is_lost_and_retaken_counts_as_new():
    position = {**ON_THE_BRINK, "units": {"AVOCET": ["A GAS"], "AUK": ["A BUR"]}}
    steps = ("F1902M", {"AUK": ["A Bur-Par"]}), ("F1903M", {"AUK": ["A Par-Pic"], "AVOCET": ["A Gas-Par"]})
    assert last("anarchy-1", *steps, **position)["tenure"]["AVOCET"] == ["MAR", "BRE", "PAR"]


@pytest.mark.parametrize(("taken", "third"), [("Mun", "MUN"), ("Hol", "MAR")])
def test_homes_can_go_with_the_fall_moves(taken, third):
    plan = f"IF I take {taken} THEN HOMES Par, Bel, {taken} ELSE HOMES Par, Bel, Mar\nBUILD A Par"
    step = last("anarchy-1", ("F1902M", TAKE_TWO + plan), ("W1902A", {}), **ON_THE_BRINK)
    assert step["homes"]["AVOCET"] == ["BEL", third, "PAR"]
    assert "A PAR" in step["units"]["AVOCET"]


def test_a_list_of_builds_passes_over_a_centre_that_is_not_named():
    position = {**ON_THE_BRINK, **avocet("PAR BRE MAR", "A PIC, A BUR, A GAS, A RUH")}
    plan = "HOMES Par, Bel, Mun\nBUILD F Bre, A Par"
    step = last("anarchy-1", ("F1902M", TAKE_TWO + plan), ("W1902A", {}), **position)
    assert "A PAR" in step["units"]["AVOCET"]


def test_a_winter_of_naming_is_not_passed_over_though_both_homes_are_occupied():
    position = {"phase": "F1902M", **TWO_HOMES, **avocet("PAR MOS BRE", "A PAR, A MOS, A PIC, A BUR")}
    step = last("anarchy-2", ("F1902M", TAKE_TWO), (None, "HOMES Mun"), **position)
    assert (step["phase"], step["homes"]["AVOCET"]) == ("W1902A", ["MOS", "MUN", "PAR"])


def test_anarchy_2_builds_only_in_the_two_dealt_homes():
    step = last("anarchy-2", ("W1902A", "BUILD A Bre, A Mos"), phase="W1902A", **TWO_HOMES, **avocet("PAR MOS BRE BEL"))
    assert step["units"]["AVOCET"] == ["A MOS"]


@pytest.mark.parametrize("text", ["HOMES Mun", "My third home is Munich", "HOMES Par, Mos, Mun"])
def test_anarchy_2_names_a_third_home_even_with_one_of_the_two_lost(text):
    step = last("anarchy-2", ("W1902A", f"{text}\nBUILD A Mun, A Bre"), phase="W1902A", **TWO_HOMES, **avocet(FIVE))
    assert (step["homes"]["AVOCET"], step["units"]["AVOCET"]) == (["MOS", "MUN", "PAR"], ["A MUN"])


def test_anarchy_2_cannot_swap_a_dealt_home_and_defaults_to_the_next_oldest_centre():
    position = {**ON_THE_BRINK, **TWO_HOMES}
    step = last("anarchy-2", ("F1902M", TAKE_TWO), ("W1902A", "HOMES Par, Bel, Mun"), **position)
    assert list(failures(step).values()) == ["it must name 1 centre beside Moscow and Paris"]
    assert step["homes"]["AVOCET"] == ["MAR", "MOS", "PAR"]


def test_an_unordered_removal_is_measured_from_where_the_power_may_build():
    position = {"phase": "W1902A", **avocet("PAR MOS", "A UKR, A BUR, A NAP")}
    assert last("anarchy-1", ("W1902A", {}), **position)["units"]["AVOCET"] == ["A BUR", "A UKR"]
    homes = {"AVOCET": ["PAR", "ROM", "POR"]}
    assert last("anarchy-4", ("W1902A", {}), homes=homes, **position)["units"]["AVOCET"] == ["A BUR", "A NAP"]


@pytest.mark.parametrize("variant", ["anarchy-1", "anarchy-2", "anarchy-4"])
def test_a_written_position_reads_back(variant):
    step = last(variant, ("F1902M", TAKE_TWO), ("W1902A", {}), **ON_THE_BRINK)
    written = {key: step[key] for key in ("units", "centers", "homes", "tenure") if key in step}
    start = answer(variant, phase="S1903M", **written)["start"]
    assert {key: start[key] for key in written} == written
