"""Conditional orders: read with the moves, played back, amended, and followed when their phase opens."""

import json

import pytest

from mailgm.language.orders.read import read_orders
from mailgm.language.positions import read_position
from mailgm.limits import Limits
from mailgm.reports.plans import describe_plans
from mailgm.rules import play
from mailgm.rules.plans import follow
from mailgm.rules.records import decode, encode
from mailgm.rules.sheet import OrderSheet
from tests.language.letters import STANDARD, read, written

FALL = {
    "phase": "F1901M",
    "units": {"FRANCE": ["A PIC", "A BUR"], "GERMANY": ["A MUN", "A RUH", "A PAR"]},
    "centers": {"FRANCE": ["BRE", "MAR"], "GERMANY": ["MUN", "BER", "KIE"]},
}
DISLODGE = "A Mun-Bur, A Ruh S A Mun-Bur"


def outcome(french, german="", **changes):
    """France's orders in each phase up to the Spring, from its plans alone, and whether they covered it."""
    position = read_position(FALL | changes, STANDARD, "")
    reading = read_orders(french.split("⏎"), STANDARD, position, "FRANCE")
    assert (reading.errors, reading.questions) == ((), ())
    assert all(describe_plans(reading.sheet, STANDARD))
    sheet = decode(json.loads(json.dumps(encode(reading.sheet))))
    assert sheet == reading.sheet
    others, recent, found = read_orders([german], STANDARD, position, "GERMANY").sheet.orders, [], {}
    for name in ("retreats", "winter", "spring"):
        recent.append(play.play(STANDARD, position, (*sheet.orders, *others)))
        position, others = recent[-1].position, ()
        followed = follow(STANDARD, "FRANCE", sheet, position, recent)
        sheet, found[name] = followed.sheet, (written(followed.sheet.orders), followed.covered)
    assert not sheet.plans
    return found


@pytest.mark.parametrize(
    ("french", "expected"),
    [
        ("A Bur H (retreat: Par, Gas, OTB)", ("A BUR R GAS", True)),
        ("RETREAT A Bur: Par, Mun, OTB", ("A BUR D", True)),
        ("RETREAT A Bur: Par, Mun", ("", False)),
        ("A Bur H, if dislodged retreat to Bel or Gas", ("A BUR R BEL", True)),
        ("RETREAT A Pic: Bre", ("", False)),
        ("IF A Bur is dislodged THEN retreat to Mar", ("A BUR R MAR", True)),
        ("A Pic-Bel⏎IF I take Bel THEN RETREAT A Bur: Pic ELSE RETREAT A Bur: Gas", ("A BUR R PIC", True)),
        ("Retreats:⏎A Bur-Mar⏎A Pic-Bre", ("A BUR R MAR", True)),
    ],
)
def test_retreats(french, expected):
    assert outcome(french, DISLODGE)["retreats"] == expected


@pytest.mark.parametrize(
    ("builds", "expected"),
    [
        ("BUILD A Par, F Bre, A Mar", ("F BRE B", True)),
        ("BUILD A Par", ("", False)),
        ("BUILD A Par, WAIVE", ("WAIVE", True)),
        ("No builds", ("WAIVE", True)),
        ("REMOVE A Bur⏎BUILD A Mar", ("A MAR B", True)),
    ],
)
def test_builds(builds, expected):
    assert outcome(f"A Pic-Bel⏎{builds}")["winter"] == expected


def test_a_last_waive_covers_every_build_that_is_left():
    centers = {"FRANCE": ["BRE", "MAR", "SPA", "POR", "TUN", "NAP"]}
    assert outcome("BUILD F Bre, WAIVE", centers=centers)["winter"] == ("F BRE B; WAIVE; WAIVE; WAIVE", True)
    assert outcome("BUILD F Bre", centers=centers)["winter"] == ("F BRE B", False)


@pytest.mark.parametrize(("named", "removed"), [("A Bur", "A GAS D"), ("A Gas", "A GAS D"), ("A Pic", "A BUR D")])
def test_a_removal_names_a_unit_by_where_it_began(named, removed):
    found = outcome(f"A Bur-Gas, A Pic-Bur⏎REMOVE {named}", centers={"FRANCE": ["BRE"]})
    assert found["winter"] == (removed, True)


TRUE = """\
I take Bel|I own Belgium|Bel is mine|I don't take Hol|Germany takes Hol|I keep Bre|I take Bel or Hol|Spa is neutral
A Pic-Bel succeeds|A Pic-Bel does not fail|A Bur-Mun fails|A Bur bounces|my move Bur-Mun fails|A Pic is in Bel
German A Ruh is in Hol|A Bel is in Bel|A Mun stays|A Bur is not dislodged|Gas is empty|there is a German army in Hol
French Army Belgium|NOT German Ruhr|control France Bel|I have 1 build|I get a build|I have at least one build
I have no removals|I have 3 centres|I take Hol OR I take Bel AND Gas is empty|NOT (I take Hol OR A(Bur) is dislodged)
Germany is in Hol|Germany is not in Bel|Hol is German|Hol is occupied|Gas isn't occupied"""
FALSE = """\
I take Hol|I lose Bre|I take Bel and Hol|A Bur-Mun succeeds|A Pic-Bre succeeds|A Pic-Bel fails|A Ruh is in Bel
Italian A Ruh is in Hol|A Bur is dislodged|Bel is empty|French Fleet Belgium|I have 2 builds|I have no builds
I have more than 1 build|(I take Bel OR I take Hol) AND Bel is empty|NOT (I take Hol OR I take Bel)|NOT I take Bel
there is no unit in Hol"""


@pytest.mark.parametrize(
    ("condition", "built"),
    [
        (each, built)
        for text, built in ((TRUE, "F BRE B"), (FALSE, "A MAR B"))
        for each in text.replace("\n", "|").split("|")
    ],
)
def test_conditions(condition, built):
    french = f"A Pic-Bel, A Bur-Mun⏎IF {condition} THEN BUILD F Bre ELSE BUILD A Mar"
    assert outcome(french, "A Ruh-Hol")["winter"] == (built, True)


@pytest.mark.parametrize(
    "text",
    [
        "If I take Holland, build F Brest, otherwise build A Marseilles.",
        "Build F Bre if I take Hol, otherwise build A Mar",
        "IF I take Hol THEN BUILD F Bre ELSE A Mar",
        "IF I take Hol⏎THEN BUILD F Bre⏎ELSE BUILD A Mar⏎A Bur H",
        "IF I take Bel AND⏎I take Hol THEN BUILD F Bre ELSE⏎BUILD A Mar",
        "IF I take Hol⏎BUILD F Bre⏎⏎ELSE IF I take Bel⏎BUILD A Mar⏎ELSE⏎WAIVE⏎ENDIF⏎A Bur H",
        "IF I take Bel⏎IF I take Hol⏎BUILD F Bre⏎ENDIF⏎BUILD A Mar⏎ENDIF",
        "IF I take Hol⏎IF I take Bel THEN BUILD F Bre⏎ELSE⏎BUILD A Mar⏎ENDIF",
        "IF I take Hol THEN BUILD F Bre⏎BUILD A Mar",
        "UNLESS I take Hol THEN BUILD A Mar",
        "PHASE Fall 1901 Build⏎if french belgium⏎b a mar⏎endif",
    ],
)
def test_ways_to_write_an_if(text):
    assert outcome(f"A Pic-Bel⏎{text}")["winter"] == ("A MAR B", True)


def test_moves_for_a_later_season():
    french = "A Pic-Bel⏎PHASE S1902M⏎IF French Army Bel⏎Bel-Hol⏎ELSE⏎A Pic-Bel⏎ENDIF⏎A Bur S A Bel⏎F Bre-Eng"
    assert outcome(french)["spring"] == ("A BEL - HOL; A BUR S A BEL", True)


@pytest.mark.parametrize(
    "text",
    [
        "IF the moon is full THEN BUILD F Bre ELSE BUILD A Par",
        "IF I take Bel and the moon is full THEN BUILD F Bre",
        "If the moon is full, build F Bre, A Par",
        "IF I take Xyz THEN BUILD F Bre",
        "IF the moon is full⏎BUILD F Bre⏎⏎ELSE⏎BUILD A Par⏎ENDIF",
        "IF I take Bel⏎BUILD F Bre⏎ELSE IF the moon is full⏎BUILD A Par⏎ENDIF",
        "IF I take Bel⏎AND the moon is full THEN⏎BUILD F Bre⏎ENDIF",
        "IF the moon is full⏎IF I take Bel⏎BUILD F Bre⏎ENDIF⏎BUILD A Par⏎ENDIF",
        "IF the moon is full THEN⏎⏎BUILD F Bre⏎⏎A Mar H⏎⏎Fall 1901",
        "IF Gulf is empty THEN BUILD F Bre",
        "ELSE BUILD A Par",
        "IF I take Bel THEN A Bur-Gas",
        "IF NOT (I own Bel OR NOT (I own Hol AND NOT (I own Den OR I own Swe))) THEN BUILD F Bre",
        "IF I own Bel⏎" * 4 + "BUILD F Bre⏎" + "ENDIF⏎BUILD A Par⏎" * 3 + "ENDIF",
    ],
)
def test_a_condition_that_cannot_be_taken_voids_its_block_and_no_more(text):
    reading = read(f"{text}⏎⏎A Par H", limits=Limits(condition_depth=3))
    assert (written(reading.sheet.orders), reading.sheet.plans) == ("A PAR H", ())
    assert reading.errors


def test_a_condition_on_the_current_phase_is_settled_at_once():
    assert written(read("IF I own Bel THEN BUILD F Bre ELSE BUILD A Par", "builds").sheet.orders) == "A PAR B"


def test_plans_in_plain_words():
    sheet = read("A Bur H (retreat: Gas, OTB)⏎IF I take Bel THEN BUILD F Bre ELSE BUILD A Par").sheet
    assert describe_plans(sheet, STANDARD) == [
        "Fall 1901 retreats: A Burgundy, if dislodged, retreats to Gascony, or else off the board.",
        "For Winter 1901, if you own Belgium after Fall 1901: build F Brest. Otherwise: build A Paris.",
    ]


def test_a_later_letter_amends_the_sheet():
    first = read("A Par H, A Mar H⏎IF I take Bel THEN BUILD F Bre ELSE RETREAT A Bur: Gas⏎RETREAT F Nth: Edi").sheet
    second = read("A Par-Gas⏎BUILD A Mar⏎RETREAT F Nth: Yor").sheet
    amended = first.amended(second)
    assert written(amended.orders) == "A MAR H; A PAR - GAS"
    words = " ".join(describe_plans(amended, STANDARD))
    assert [name in words for name in ("Gascony", "Yorkshire", "Marseilles", "Brest", "Edinburgh")] == [1, 1, 1, 0, 0]
    assert first.amended(second, keep=first.slots) == first
    assert amended.without_plans() == OrderSheet(amended.orders)
    assert not OrderSheet()
