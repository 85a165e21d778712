"""The garrison of Minas Tirith."""

import pytest

from mailgm.parts.garrison.rules import GarrisonLost, LossCause, NotYourGarrison
from mailgm.rules import reasons
from tests.parts.middle_earth.table import third_age

LATE = "Late Narië 3008"


@pytest.mark.parametrize(
    ("gondor", "orders", "attacker", "falls"),
    [
        ("", "", "SA", False),
        ("", "", "DA", True),
        ("DA MTI", "", "TA", False),
        ("DA MTI", "", "QA", True),
        ("DA MTI", "MTI-LEB", "DA", True),
        ("DA MTI, SA LEB", "MTI-LEB", "TA", False),
        ("DA MTI", "MTI-OSG", "TA", False),
        ("SA CAI", "SA Cair Andros (S) Minas Tirith", "DA", False),
        ("SA CAI, DA MTI", "CAI S MTI", "QA", False),
        ("SA CAI, DA MTI", "MTI-LEB, SA Cair Andros (S) Minas Tirith", "DA", False),
        ("SA CAI, DA MTI, SA LEB", "MTI-LEB, CAI S MTI", "QA", False),
        ("SA CAI", "CAI S OSG-MTI", "SA", False),
        ("SA CAI", "CAI-MTI", "DA", True),
    ],
    ids=[
        "alone against an SA",
        "alone against a DA",
        "adds to a unit that holds",
        "falls with it",
        "adds nothing to one that leaves",
        "adds to one that fails to leave",
        "adds to one that is met head on",
        "supported alone",
        "supported beside a unit",
        "supported while the unit leaves",
        "supported while the unit fails to leave",
        "Gondor gives no help against it",
        "adds nothing to a unit coming in",
    ],
)
def test_the_garrison_defends(gondor, orders, attacker, falls):
    game = third_age(GONDOR=gondor, MORDOR=f"{attacker} OSG").play(GONDOR=orders, MORDOR="OSG-MTI")
    assert (game.units("MORDOR"), game.json["garrison"]) == (f"{attacker} {'MTI' if falls else 'OSG'}", not falls)


def test_gondors_own_units_come_and_go_freely():
    assert third_age(GONDOR="SA CAI").play(GONDOR="CAI-MTI").units("GONDOR") == "SA MTI"


def test_a_garrison_once_destroyed_never_returns():
    game = third_age(MORDOR="DA OSG", GONDOR="SA CAI", UMBAR="SA PEL").play(MORDOR="OSG-MTI")
    assert game.played.events == (GarrisonLost("MTI", "MORDOR", LossCause.STORMED),)
    game.to_moves().play(MORDOR="MTI-OSG", GONDOR="CAI-MTI").to_moves().play(GONDOR="MTI-CAI", UMBAR="PEL-MTI")
    assert (game.units("UMBAR"), game.json["garrison"]) == ("SA MTI", False)


def test_a_permission_is_public_and_lets_in_only_the_power_named():
    game = third_age(ROHAN="SA ANO").play(GONDOR="PERMIT Umbar", ROHAN="ANO-MTI")
    assert game.units("ROHAN") == "SA ANO"
    assert "PERMIT UMBAR" in game.seen_orders(None)


def test_only_gondor_permits():
    game = third_age(ROHAN="SA ANO").play(UMBAR="PERMIT Rohan", ROHAN="ANO-MTI")
    assert game.units("ROHAN") == "SA ANO"
    assert any(isinstance(result.reason, NotYourGarrison) for result in game.played.results)


def test_a_permission_can_be_taken_back_before_the_deadline():
    game = third_age(ROHAN="SA ANO").play(GONDOR="PERMIT Rohan\nDo not permit Rohan", ROHAN="ANO-MTI")
    assert game.units("ROHAN") == "SA ANO"


def test_a_permission_lasts_one_turn():
    game = third_age(ROHAN="SA ANO").play(GONDOR="PERMIT Rohan").to_moves()
    assert game.play(ROHAN="ANO-MTI").units("ROHAN") == "SA ANO"


def test_a_guest_does_not_take_the_centre():
    game = third_age(phase=LATE, ROHAN="SA ANO").play(GONDOR="PERMIT Rohan", ROHAN="ANO-MTI").to_moves()
    assert (game.units("ROHAN"), game.position.centers["MTI"], game.json["garrison"]) == ("SA MTI", "GONDOR", True)


def test_the_garrison_adds_to_a_guest():
    game = third_age(ROHAN="SA MTI", MORDOR="DA OSG").play(GONDOR="PERMIT Rohan", MORDOR="OSG-MTI")
    assert (game.units("ROHAN"), game.json["garrison"]) == ("SA MTI", True)


def test_the_garrison_vanishes_if_a_guest_stays_without_permission():
    game = third_age(phase=LATE, ROHAN="SA MTI").play()
    assert (game.json["garrison"], game.position.centers["MTI"]) == (False, "ROHAN")
    assert GarrisonLost("MTI", "ROHAN", LossCause.OVERSTAYED) in game.played.events


def test_the_garrison_stays_if_the_guest_leaves_in_time():
    assert third_age(ROHAN="SA MTI").play(ROHAN="MTI-ANO").json["garrison"]


@pytest.mark.parametrize(
    ("rohan", "gondor", "stands"),
    [
        ("DECLARE WAR ON Gondor", "", False),
        ("", "DECLARE WAR ON Rohan", False),
        ("DECLARE WAR ON Umbar", "DECLARE WAR ON Mordor", True),
    ],
)
def test_war_between_gondor_and_its_guest_ends_the_garrison(rohan, gondor, stands):
    game = third_age(phase=LATE, ROHAN="SA MTI").play(GONDOR=f"PERMIT Rohan\n{gondor}", ROHAN=rohan)
    assert (game.json["garrison"], game.position.centers["MTI"]) == (stands, "GONDOR" if stands else "ROHAN")


def test_a_guest_may_declare_war_as_it_enters():
    game = third_age(phase=LATE, ROHAN="SA ANO").play(GONDOR="PERMIT Rohan", ROHAN="ANO-MTI, declare war on Gondor")
    assert (game.json["garrison"], game.position.centers["MTI"]) == (False, "ROHAN")


def test_war_with_a_power_that_is_no_guest_changes_nothing():
    assert third_age(ROHAN="SA ANO").play(ROHAN="DECLARE WAR ON Gondor").json["garrison"]


@pytest.mark.parametrize(("permit", "units"), [("PERMIT Rohan", "SA MTI"), ("", "")])
def test_a_foreign_unit_retreats_there_only_with_permission(permit, units):
    game = third_age(ROHAN="SA ANO", MORDOR="DA ENT").play(MORDOR="ENT-ANO", GONDOR=permit).play(ROHAN="ANO-MTI")
    assert (game.units("ROHAN"), game.json["garrison"]) == (units, True)
    assert permit or isinstance(game.reason("ANO"), reasons.BarredByGarrison)


def test_gondor_may_retreat_there_after_the_garrison_has_beaten_off_an_attack():
    game = third_age(GONDOR="SA ANO", MORDOR="DA ENT, SA OSG").play(MORDOR="ENT-ANO, OSG-MTI")
    assert game.play(GONDOR="ANO-MTI").units("GONDOR") == "SA MTI"


def test_gondor_is_warned_when_it_has_not_renewed_a_permission():
    game = third_age(ROHAN="SA MTI")
    assert "PERMIT Rohan" in game.briefing("GONDOR")
    assert game.briefing("GONDOR", "PERMIT Rohan") == ""


def test_the_gm_can_strike_out_a_permission():
    game = third_age(ROHAN="SA ANO").play(GONDOR="PERMIT Rohan", ROHAN="ANO-MTI", fails=("GONDOR", "PERMIT Rohan"))
    assert game.units("ROHAN") == "SA ANO"
