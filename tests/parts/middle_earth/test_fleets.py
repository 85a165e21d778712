"""Third Age's fleets: who may build them, and the Expeditionary Order."""

import pytest

from mailgm.parts.fleet_limits.rules import FleetLimit
from mailgm.rules import reasons
from mailgm.rules.adjudication import ImpossibleOverrideError
from tests.parts.middle_earth.table import third_age

BUILDS = "Late Narië 3008 adjustments"
LAND = "F Ice Bay of Forochel(D)SA; SA Ice Bay of Forochel-Arnor"


@pytest.mark.parametrize(
    ("power", "home", "may"),
    [("UMBAR", "COR", True), ("GONDOR", "LAM", True), ("ERIADOR", "LHU", False), ("MORDOR", "ANG", False)],
)
def test_only_umbar_and_gondor_build_fleets(power, home, may):
    assert third_age(phase=BUILDS).play(**{power: f"Build F {home}"}).units(power) == (f"F {home}" if may else "")


def test_each_builds_one_fleet_in_the_whole_game():
    game = third_age(phase=BUILDS).play(UMBAR="Build F COR, Build F HAV")
    assert game.units("UMBAR") == "F COR"
    assert game.played.results[-1].reason == FleetLimit("UMBAR", 1)
    game.edit(UMBAR="")
    assert game.check_build("UMBAR", "F HAV", phase="Late Urimë 3008 adjustments") == FleetLimit("UMBAR", 1)


def test_a_position_in_which_gondor_has_a_fleet_counts_it_as_built():
    assert third_age(phase=BUILDS, GONDOR="F BAY").check_build("GONDOR", "F LAM") == FleetLimit("GONDOR", 1)


@pytest.mark.parametrize(
    ("units", "orders", "after"),
    [
        ("SA EVE, F LHU", "EVE-LHU", "F+SA LHU"),
        ("*DA ARN, F ICE", "ICE-ARN", "F+*DA ARN"),
        ("SA EVE, F LHU", "EVE-LHU, LHU-ICE", "F ICE, SA LHU"),
        ("SA EVE, F LHU, SA ANG", "EVE-LHU, LHU-ARN, ANG-ARN", "F LHU, SA ANG, SA EVE"),
        ("SA EVE, F+SA LHU", "EVE-LHU", "F+SA LHU, SA EVE"),
        ("SA EVE, SA ARN, F LHU", "EVE-LHU, ARN-LHU", "F LHU, SA ARN, SA EVE"),
        ("SA LHU, F ICE", "SA LHU-ICE", "F ICE, SA LHU"),
        ("SA EVE, F ICE", "EVE-LHU, ICE-LHU", "F ICE, SA EVE"),
    ],
    ids=[
        "army to fleet",
        "fleet to army",
        "not when the fleet moves",
        "nor when it tries to",
        "one army only",
        "two armies stand off",
        "not at sea",
        "not where both arrive",
    ],
)
def test_embarking(units, orders, after):
    assert third_age(ERIADOR=units).play(ERIADOR=orders).units("ERIADOR") == after


def test_a_fleet_carries_no_foreign_army():
    assert third_age(ERIADOR="F LHU", ROHAN="SA EVE").play(ROHAN="EVE-LHU").units("ROHAN") == "SA EVE"


@pytest.mark.parametrize(("help_", "after"), [("", "F LHU, SA BM, SA EVE"), ("BM S EVE-LHU", "F+SA LHU, SA BM")])
def test_embarking_can_be_stood_off_and_supported(help_, after):
    game = third_age(ERIADOR="SA EVE, F LHU, SA BM", MORDOR="SA ARN").play(
        ERIADOR=f"EVE-LHU\n{help_}", MORDOR="ARN-LHU"
    )
    assert game.units("ERIADOR") == after


def test_a_fleet_still_supports_while_its_army_comes_aboard():
    game = third_age(ERIADOR="SA EVE, F LHU, SA WEA", MORDOR="SA ARN").play(ERIADOR="EVE-LHU, LHU S WEA-ARN, WEA-ARN")
    assert game.units("ERIADOR") == "F+SA LHU, SA ARN"


def test_the_receipt_says_that_a_move_embarks():
    game = third_age(ERIADOR="SA EVE, F LHU")
    assert "embarks" in game.briefing("ERIADOR", "EVE-LHU")
    assert game.briefing("ERIADOR", "EVE-LHU, LHU-ICE") == ""


def test_a_laden_fleet_moves_normally_and_gains_no_strength():
    game = third_age(ERIADOR="F+DA LHU", MORDOR="SA ARN").play(ERIADOR="F LHU-ARN")
    assert game.to_moves().play(ERIADOR="F LHU-ICE").units("ERIADOR") == "F+DA ICE"


def test_an_army_aboard_still_needs_a_centre():
    game = third_age(phase=BUILDS, ERIADOR="F+SA ICE, SA BRE")
    assert game.play(ERIADOR="Build A Shire").units("ERIADOR") == "F+SA ICE, SA BRE"


@pytest.mark.parametrize(
    ("order", "after"),
    [("", "DA SHI, F ICE"), ("Remove SA Ice Bay", "DA SHI, F ICE"), ("Remove F Ice Bay", "DA SHI")],
)
def test_an_army_aboard_can_be_removed_alone_and_goes_with_its_fleet(order, after):
    game = third_age(phase=BUILDS, ERIADOR="F+SA ICE, DA SHI", centers={"ERIADOR": "SHI EVE"})
    assert game.play(ERIADOR=order).units("ERIADOR") == after


def test_disembarking_is_an_attack_at_the_armys_strength():
    game = third_age(ERIADOR="F+*DA ICE", MORDOR="SA ARN").play(ERIADOR=LAND.replace("SA", "DA"))
    assert (game.units("ERIADOR"), game.dislodged) == ("*DA ARN, F ICE", "SA ARN")


def test_an_army_that_is_stood_off_stays_aboard_and_may_try_again():
    game = third_age(ERIADOR="F+SA ICE", MORDOR="SA ANG").play(ERIADOR=LAND, MORDOR="ANG-ARN")
    assert (game.units("ERIADOR"), game.units("MORDOR")) == ("F+SA ICE", "SA ANG")
    assert game.to_moves().play(ERIADOR=LAND).units("ERIADOR") == "F ICE, SA ARN"


def test_disembarking_may_be_supported():
    game = third_age(ERIADOR="F+SA ICE, SA EVE", MORDOR="SA ARN")
    assert game.play(ERIADOR=f"{LAND}; SA Evendim (S) SA Ice Bay-Arnor").dislodged == "SA ARN"


def test_a_disembarking_fleet_does_not_support():
    game = third_age(ERIADOR="F+SA ICE", MORDOR="SA ARN").play(ERIADOR=f"F Ice Bay (S) SA Ice Bay-Arnor; {LAND}")
    assert (game.units("ERIADOR"), game.dislodged) == ("F+SA ICE", "")


def test_disembarking_cuts_support():
    game = third_age(ERIADOR="F+SA ICE", MORDOR="SA ARN, SA ANG").play(ERIADOR=LAND, MORDOR="ARN S ANG")
    assert isinstance(game.reason("ARN"), reasons.Cut)


def test_an_army_disembarks_only_from_a_sea_onto_a_neighbouring_coast():
    game = third_age(ERIADOR="F+SA LHU", UMBAR="F+SA BAY, F TOL")
    game.play(ERIADOR="F LHU disembarks to Arnor", UMBAR="F BAY disembarks to Arnor, F TOL disembarks to Pelargir")
    kinds = [type(game.reason(where)) for where in ("LHU", "BAY", "TOL")]
    assert kinds == [reasons.NotAtSea, reasons.OutOfReach, reasons.NothingAboard]


def test_any_foreign_attack_on_the_fleet_cancels_the_landing():
    game = third_age(ERIADOR="F+SA ICE", UMBAR="F GOL", MORDOR="SA ANG")
    game.play(ERIADOR=LAND, UMBAR="GOL-ICE", MORDOR="ANG-ARN")
    assert (game.units("ERIADOR"), game.units("MORDOR")) == ("F+SA ICE", "SA ARN")


def test_the_powers_own_fleet_neither_cancels_the_landing_nor_gets_in():
    game = third_age(ERIADOR="F+SA ICE, F GOL").play(ERIADOR=f"{LAND}; F GOL-ICE")
    assert game.units("ERIADOR") == "F GOL, F ICE, SA ARN"


@pytest.mark.parametrize(("order", "after"), [(LAND, "F LHU"), ("F ICE holds", "F+SA LHU")])
def test_a_landing_army_is_lost_when_its_fleet_is_driven_off(order, after):
    game = third_age(ERIADOR="F+SA ICE", UMBAR="F GOL, F FLN").play(ERIADOR=order, UMBAR="GOL-ICE, FLN S GOL-ICE")
    assert game.play(ERIADOR="F ICE-LHU").units("ERIADOR") == after


def test_a_disembarking_fleet_can_be_supported_where_it_is():
    game = third_age(ERIADOR="F+SA ICE, F LHU", UMBAR="F GOL, F FLN")
    game.play(ERIADOR=f"{LAND}; F LHU S F ICE", UMBAR="GOL-ICE, FLN S GOL-ICE")
    assert game.units("ERIADOR") == "F LHU, F+SA ICE"


def test_the_army_is_destroyed_with_its_fleet():
    game = third_age(ERIADOR="F+SA LHU", MORDOR="DA ARN").play(MORDOR="ARN-LHU")
    assert game.play().units("ERIADOR") == ""


def test_regular_convoys_are_allowed_as_well():
    game = third_age(UMBAR="F TOL, SA HAV").play(UMBAR="SA HAV-Lebennin, F TOL C SA HAV-Lebennin")
    assert game.units("UMBAR") == "F TOL, SA LEB"


def test_the_gm_can_rule_on_a_landing_unless_it_is_cancelled():
    held = third_age(ERIADOR="F+SA ICE", MORDOR="SA ARN")
    assert held.play(ERIADOR=LAND, succeeds=("ERIADOR", LAND)).dislodged == "SA ARN"
    assert third_age(ERIADOR="F+SA ICE").play(ERIADOR=LAND, fails=("ERIADOR", LAND)).units("ERIADOR") == "F+SA ICE"
    with pytest.raises(ImpossibleOverrideError):
        third_age(ERIADOR="F+SA ICE", UMBAR="F GOL").play(ERIADOR=LAND, UMBAR="GOL-ICE", succeeds=("ERIADOR", LAND))


def test_the_gm_can_rule_that_an_embarkation_succeeds():
    game = third_age(ERIADOR="SA EVE, F LHU", MORDOR="SA ARN")
    game.play(ERIADOR="EVE-LHU", MORDOR="ARN-LHU", succeeds=("ERIADOR", "EVE-LHU"))
    assert game.units("ERIADOR") == "F+SA LHU"
