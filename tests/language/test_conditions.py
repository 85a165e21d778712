"""What a condition means, and that one which can't be read lets no order through."""

import pytest

from mailgm.language.orders.read import read_orders
from mailgm.reports.plans import describe_plans
from mailgm.rules import play
from tests.language.letters import STANDARD


def read(*lines):
    return read_orders(lines, STANDARD, play.opening(STANDARD, ""), "FRANCE")


@pytest.mark.parametrize(
    ("condition", "meaning"),
    [
        ("an English fleet is in the Channel", "there is an English fleet in English Channel"),
        ("a German army is not in Bel", "there is no German army in Belgium"),
        ("I have an army in Bel", "there is a French army in Belgium"),
        ("Bel is owned by Germany", "Germany owns Belgium"),
        ("nobody owns Bel", "no one owns Belgium"),
        ("I must remove", "you have at least 1 removal due"),
    ],
)
def test_meanings(condition, meaning):
    assert f"if {meaning}" in describe_plans(read(f"IF {condition} THEN BUILD F Bre").sheet, STANDARD)[0]


@pytest.mark.parametrize("condition", ["A Mar S A Par-Bur fails", "A Par-Bur", "A Par holds", "I have < 2 builds"])
def test_an_unreadable_condition_lets_nothing_through(condition):
    for reading in read(f"IF {condition} THEN BUILD F Bre"), read(f"IF {condition}", "BUILD F Bre", "ENDIF"):
        assert (bool(reading.sheet), bool(reading.errors)) == (False, True)
