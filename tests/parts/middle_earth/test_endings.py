"""The four endings of Third Age."""

import pytest

from tests.parts.middle_earth.table import THIRD_AGE, third_age, with_settings

LATE, BUILDS = "Late Narië 3008", "Late Narië 3008 adjustments"
PUT_ON = "TA Udun puts on the Ring"


def all_centres_but(*kept):
    return " ".join(THIRD_AGE.board.centers - set(kept))


def test_mordor_wins_when_its_ta_puts_on_the_ring():
    game = third_age(MORDOR="*TA UDU", ring="UDU carried")
    assert game.play().position.ending is None
    assert game.to_moves().play(MORDOR=PUT_ON).winner == "MORDOR"


@pytest.mark.parametrize(("retreat", "winner"), [("UDU-BAR", "MORDOR"), ("", "GONDOR")])
def test_a_ta_dislodged_while_putting_it_on_wins_once_it_has_retreated(retreat, winner):
    game = third_age(MORDOR="*TA UDU", ROHAN="DA DAG, DA DEA", ring="UDU carried")
    assert game.play(MORDOR=PUT_ON, ROHAN="DAG-UDU, DEA S DAG-UDU").position.ending is None
    assert game.play(MORDOR=retreat).winner == winner


def test_a_ta_with_nowhere_to_go_is_destroyed_at_once():
    game = third_age(MORDOR="*TA BAR", ROHAN="DA UDU, DA GOR").play(ROHAN="UDU-BAR, GOR S UDU-BAR")
    assert game.winner == "GONDOR"


@pytest.mark.parametrize("order", ["", "Remove TA Udun"])
def test_a_removed_ta_is_destroyed(order):
    game = third_age(phase=BUILDS, MORDOR="*TA UDU", centers={"GONDOR": "MTI"})
    assert game.play(MORDOR=order).winner == "GONDOR"


def test_a_position_without_the_ta_goes_on():
    assert third_age(MORDOR="SA UDU").play().position.ending is None


@pytest.mark.parametrize("first", range(6))
def test_the_heirs_come_in_the_printed_order(first):
    heirs = list(
        zip(["GONDOR", "ROHAN", "RHOVANION", "UMBAR", "ERIADOR"], ["MTI", "EDO", "LON", "HAV", "SHI"], strict=True)
    )
    game = third_age(phase=BUILDS, MORDOR="*TA UDU", GONDOR="SA LEB", centers=dict(heirs[first:]))
    assert game.play().position.ending.winner == (heirs[first][0] if first < 5 else None)


@pytest.mark.parametrize(("state", "winner"), [("worn", "GONDOR"), ("permanent", "ROHAN")])
def test_a_power_with_a_permanent_wearer_is_no_heir(state, winner):
    centers = {"GONDOR": "MTI", "ROHAN": "EDO"}
    game = third_age(phase=BUILDS, MORDOR="*TA UDU", GONDOR="*DA MTI", ring=f"MTI {state}", centers=centers)
    assert game.play().winner == winner


@pytest.mark.parametrize("state", ["carried", "permanent"])
def test_a_power_wins_by_owning_every_centre(state):
    centers = {"ROHAN": all_centres_but("FAN", "BRE"), "UMBAR": "FAN BRE"}
    game = third_age(phase=LATE, ROHAN="*DA WEM, SA SHI", ring=f"WEM {state}", centers=centers)
    assert game.play(ROHAN="WEM-FAN").position.ending is None
    assert game.to_moves().play(ROHAN="SHI-BRE").to_moves().play().winner == "ROHAN"


@pytest.mark.parametrize(
    ("power", "ring", "turns", "winner"),
    [
        ("UMBAR", "UDU carried", 0, "UMBAR"),
        ("UMBAR", "UDU worn", 0, "UMBAR"),
        ("UMBAR", "UDU worn", 1, "UMBAR"),
        ("UMBAR", "UDU permanent", 2, None),
        ("UMBAR", "UDU lying", 0, None),
        ("UMBAR", "BAR lying", 0, None),
        ("MORDOR", "UDU carried", 0, None),
    ],
)
def test_a_free_army_wins_by_carrying_the_ring_into_barad_dur(power, ring, turns, winner):
    game = third_age(ring=ring, turns=turns, **{power: "*SA UDU"}).play(**{power: "UDU-BAR"})
    assert (game.units(power), game.winner) == ("*SA BAR", winner)


def test_entering_by_retreat_counts():
    game = third_age(UMBAR="SA UDU", MORDOR="DA DAG", ring="UDU carried").play(MORDOR="DAG-UDU")
    assert game.play(UMBAR="UDU-BAR").winner == "UMBAR"


def test_entering_from_a_fleet_counts():
    """On a board whose tower stands by the sea."""
    game = third_age(with_settings("artefact-delivered", province="ANG"), ERIADOR="F+SA ICE", ring="ICE carried")
    assert game.play(ERIADOR="F ICE disembarks to Angmar").winner == "ERIADOR"


def test_the_ring_in_barad_dur_comes_before_the_fall_of_the_ta():
    game = third_age(MORDOR="*TA BAR", ROHAN="DA UDU, DA GOR", ring="UDU carried")
    assert game.play(ROHAN="UDU-BAR, GOR S UDU-BAR").winner == "ROHAN"
