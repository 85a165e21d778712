"""Diadokhi: the facts that are known of it, and the goals that we gave it."""

import re

import pytest

from tests.boards.correspondence import can_move, play_until, turn
from tests.parts.anarchy.cases import LIBRARY, answer, failures, last

ID = "diadokhi"
VARIANT = LIBRARY.by_id(ID)
GOALS = re.findall(r"(?m)^ +(\w+) +(\d+), with (\w+)$", VARIANT.sheet)


def test_the_powers_begin_in_220_bc_with_their_known_units():
    start = answer(ID)["start"]
    assert start["phase"] == "S220BCM"
    assert {power: len(units) for power, units in start["units"].items()} == {
        "ROME": 4, "CARTHAGE": 4, "SELEUKIA": 3, "MAKEDONIA": 3, "EGYPT": 3, "PERGAMUM": 2, "RHODES": 2,
    }  # fmt: skip
    fifth_edition = {
        "CARTHAGE": "F Carthage, A Hadrumetum, A New Carthage, A Gades",
        "ROME": "F Rome, F Neapolis, A Brundisium, A Ravenna",
        "EGYPT": "F Alexandria, F Cyprus, A Ptolemais",
        "MAKEDONIA": "F Korinth, A Larissa, A Pella",
        "SELEUKIA": "F Antioch, A Arbela, A Seleukia",
    }
    for power, units in fifth_edition.items():
        assert set(VARIANT.powers[power].units) == {VARIANT.read_unit(power, unit) for unit in units.split(", ")}


@pytest.mark.parametrize("power", VARIANT.powers)
def test_a_power_wins_by_the_goal_on_the_sheet_and_by_no_less(power):
    ((count, name),) = [(int(count), name) for who, count, name in GOALS if who.upper() == power]
    prize = VARIANT.board.find(name)
    others = sorted(VARIANT.board.centers - {prize})

    def winner(centres):
        return turn(ID, {}, phase="F220BCM", centers={power: centres})["winner"]

    assert winner([prize, *others[: count - 1]]) == power
    assert winner([prize, *others[: count - 2]]) is None
    assert winner(others[:count]) is None
    assert winner(others[: len(VARIANT.board.centers) // 2 + 1]) == power


def test_the_crossings():
    for one, other in (("GAD", "MAU"), ("COR", "SAR"), ("RHE", "SYR"), ("BYZ", "ILI"), ("RHO", "KAU")):
        assert can_move(ID, f"A {one}", other)
        assert can_move(ID, f"F {one}", other)
    assert can_move(ID, "A PTO", "PET")
    assert can_move(ID, "F IBE", "OCE")


def test_a_city_that_shares_its_powers_name_is_read_as_a_place():
    orders = {
        "CARTHAGE": ["Carthage - Punic Sea", "A Hadrumetum - Carthage", "New Carthage - Saguntum"],
        "ROME": ["Rome: F Rome - Etruria", "Ravenna - Rome"],
        "RHODES": ["F Rhodes - Aegean", "A Kaunos - Rhodes"],
        "SELEUKIA": ["Seleucia - Palmyra"],
    }
    step = last(ID, (None, orders))
    assert failures(step) == {}
    assert step["units"]["CARTHAGE"] == ["A CAR", "A GAD", "A SAG", "F PUN"]
    assert step["units"]["ROME"] == ["A BRU", "A ROM", "F ETR", "F NEA"]
    assert step["units"]["RHODES"] == ["A RHO", "F AEG"]
    assert "A PAL" in step["units"]["SELEUKIA"]


@pytest.mark.trial
def test_a_year_by_mail(judge):
    game = judge.game(ID)
    receipt = game["RHODES"].send("Spring 220\nF Rhodes to the Karpathian Sea\nA Kaunos-Caria")
    assert "You win with 8 centres, including Krete" in receipt.text
    play_until(game, "F220BCM")
    game.order(RHODES="F Karpathian Sea - Crete\nA Karia holds\nIf I take Karia, build F Rhodes")
    play_until(game, "S219BCM")
    assert "F RHO" in game.export()["units"]["RHODES"]
