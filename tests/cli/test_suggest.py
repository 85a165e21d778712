"""`mailgm suggest`, through the command line."""

import pytest

from tests.cli.test_cases import run, steps

DISLODGING = {
    "units": {"FRANCE": ["A BUR"], "GERMANY": ["A MUN", "A RUH"]},
    "steps": [{"orders": {"GERMANY": ["A Mun-Bur", "A Ruh S A Mun-Bur"]}}],
}


def suggested(**case):
    status, (answer,) = run("suggest", {"id": 7, **case})
    assert (status, answer.keys(), answer["id"]) == (0, {"id", "orders"}, 7), answer
    return answer["orders"]


def test_its_orders_can_be_adjudicated():
    orders = suggested(power="France", seed=1)
    (step,) = steps(steps=[{"orders": {"FRANCE": orders}}])
    assert sorted(result["order"] for result in step["results"] if result["ok"]) == sorted(orders)
    assert len(orders) == 3


def test_the_seed_decides_between_good_orders():
    assert suggested(power="RUSSIA", seed=1) == suggested(power="RUSSIA", seed="1")
    assert len({tuple(suggested(power="RUSSIA", seed=seed)) for seed in range(8)}) > 1


def test_steps_lead_up_to_a_retreat():
    (retreat,) = suggested(power="FRANCE", **DISLODGING)
    assert retreat in {f"A BUR R {code}" for code in ("BEL", "GAS", "MAR", "PAR", "PIC")}
    assert suggested(power="GERMANY", **DISLODGING) == []


def test_after_the_steps_a_phase_that_needs_no_orders_is_passed_over():
    assert len(suggested(power="FRANCE", steps=[{}])) == 3


def test_allies_are_left_alone():
    case = {"phase": "F1901M", "units": {"FRANCE": ["A TYR"]}, "power": "FRANCE"}
    assert suggested(**case, allies=["AUSTRIA", "ITALY"]) == ["A TYR - MUN"]


def test_a_finished_game_and_an_unplayed_power_have_no_orders():
    assert suggested(power="FRANCE", winner="ITALY") == []
    assert suggested(power="ITALY", variant="six-player") == []


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ({}, "power must name"),
        ({"power": "Frnace"}, "FRANCE"),
        ({"power": "FRANCE", "seed": []}, "seed must be"),
        ({"power": "FRANCE", "steps": "x"}, "steps must be"),
        ({"power": "FRANCE", "allies": "ITALY"}, "allies must be"),
        ({"power": "FRANCE", "variant": "manual"}, "judged by its GM"),
    ],
)
def test_a_faulty_case_gets_an_error_and_the_rest_go_on(case, words):
    status, (faulty, sound) = run("suggest", case, {"power": "ITALY"})
    assert status == 1
    assert words in faulty["error"]
    assert len(sound["orders"]) == 3
