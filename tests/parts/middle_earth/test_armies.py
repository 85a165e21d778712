"""Multiple armies, neutral armies, the board and the calendar of Third Age."""

import pytest

from mailgm.parts.neutrals.rules import StandsFast
from mailgm.rules import reasons
from tests.parts.middle_earth.table import THIRD_AGE, Game, third_age

BUILDS = "Late Narië 3008 adjustments"


def test_six_powers_open_as_printed():
    game = Game(THIRD_AGE)
    assert len(THIRD_AGE.played_powers) == 6
    assert {power: game.units(power) for power in THIRD_AGE.powers} == {
        "ERIADOR": "*SA SHI, F LHU, SA EVE",
        "GONDOR": "*DA MTI, SA CAI, SA LAM",
        "MORDOR": "*TA BAR, DA MMO, DA MOR, DA UDU, SA ANG, SA CAR, SA DG, SA ISE, SA SHA",
        "RHOVANION": "*SA LON, SA ADU, SA GMT, SA SMI",
        "ROHAN": "*DA WEM, SA EDO, SA EFO",
        "UMBAR": "*SA HAV, F COR, SA HRD",
        "NEUTRAL": "SA LOR, SA RIV",
    }


def test_the_regular_rules_apply_so_equal_moves_stand_off():
    game = third_age(ROHAN="SA EDO", MORDOR="SA ISE").play(ROHAN="Edoras-Gap", MORDOR="Isengard-Gap")
    assert (game.units("ROHAN"), game.units("MORDOR")) == ("SA EDO", "SA ISE")


@pytest.mark.parametrize(
    ("attacker", "defender", "wins"),
    [("DA", "SA", True), ("DA", "DA", False), ("TA", "DA", True), ("QA", "TA", True), ("SA", "DA", False)],
)
def test_armies_attack_and_hold_at_their_strength(attacker, defender, wins):
    game = third_age(ROHAN=f"{attacker} WEM", UMBAR=f"{defender} ISE").play(ROHAN="WEM-ISE")
    assert game.units("ROHAN") == f"{attacker} {'ISE' if wins else 'WEM'}"


def test_a_double_army_keeps_out_a_supported_single():
    game = third_age(ROHAN="SA EDO, SA WEM", MORDOR="DA ISE").play(ROHAN="EDO-GAP, WEM S EDO-GAP", MORDOR="ISE-GAP")
    assert game.reason("EDO") == reasons.StoodOff(game.before.occupant["ISE"], 2, 2)


@pytest.mark.parametrize(
    ("units", "orders", "cut"),
    [
        ("SA ISE", "ISE-WEM", False),
        ("DA ISE", "ISE-WEM", True),
        ("SA ISE, SA FAN", "ISE-WEM, FAN-WEM", True),
        ("SA ISE, SA FAN", "ISE-WEM, FAN S ISE-WEM", False),
        ("SA ISE", "ISE-WEM, GAP-WEM", False),
        ("SA ISE, DA FAN", "ISE-WEM, FAN S ISE-WEM", True),
    ],
    ids=["one SA", "a DA", "two SA", "supports don't count", "nor the target's attack", "dislodged"],
)
def test_a_double_armys_support_is_cut_wholly_or_not_at_all(units, orders, cut):
    game = third_age(ROHAN="DA WEM, SA EDO", MORDOR=f"DA GAP, {units}")
    game.play(ROHAN="EDO-GAP, WEM S EDO-GAP", MORDOR=orders)
    assert (game.reason("WEM").ok, game.reason("EDO").ok) == (not cut, not cut)


def test_attackers_of_two_powers_add_up_to_cut_a_support():
    game = third_age(ROHAN="DA WEM, SA EDO", MORDOR="SA ISE", UMBAR="SA FAN")
    game.play(ROHAN="WEM S EDO", MORDOR="ISE-WEM", UMBAR="FAN-WEM")
    assert isinstance(game.reason("WEM"), reasons.Cut)


def test_strength_plays_no_part_in_retreats():
    game = third_age(ROHAN="DA WEM, SA EFO", MORDOR="QA ISE, DA ANO").play(MORDOR="ISE-WEM, ANO-EFO")
    assert game.play(ROHAN="WEM-EDO, EFO-EDO").units("ROHAN") == ""


def test_each_army_needs_one_centre_and_a_built_one_is_single():
    game = third_age(phase=BUILDS, MORDOR="*TA GOR, DA NUR", centers={"MORDOR": "BAR UDU MMO"})
    assert game.play(MORDOR="Build A Udun, Build A Barad-Dur").units("MORDOR") == "*TA GOR, DA NUR, SA UDU"


@pytest.mark.parametrize("unit", ["DA UDU", "*SA UDU"])
def test_no_multiple_or_starred_army_is_built(unit):
    game = third_age(phase=BUILDS, MORDOR="*TA GOR")
    assert isinstance(game.check_build("MORDOR", unit), reasons.CannotBuild)


def test_mordor_builds_in_its_outlying_centres():
    game = third_age(phase=BUILDS, MORDOR="*TA BAR")
    game.play(MORDOR="Build A Angmar, Build A Moria, Build A Carnen, Build A DG, Build A Isengard")
    assert game.units("MORDOR") == "*TA BAR, SA ANG, SA CAR, SA DG, SA ISE, SA MOR"


def test_automatic_removal_takes_the_weakest_first():
    game = third_age(phase=BUILDS, MORDOR="*TA FLN, DA SHI, SA BAR", centers={"MORDOR": "BAR UDU"})
    assert game.play().units("MORDOR") == "*TA FLN, DA SHI"


@pytest.mark.parametrize(
    ("power", "army", "falls"),
    [("MORDOR", "DA", False), ("MORDOR", "TA", True), ("ROHAN", "SA", False), ("ROHAN", "DA", True)],
)
def test_a_neutral_army_is_double_against_mordor_alone(power, army, falls):
    game = third_age(NEUTRAL="SA LOR", **{power: f"{army} MOR"}).play(**{power: "Moria-Lorien"})
    assert game.units("NEUTRAL") == ("" if falls else "SA LOR")
    assert not game.position.dislodged


def test_a_neutral_army_may_be_supported():
    game = third_age(NEUTRAL="SA LOR", MORDOR="TA MOR", RHOVANION="SA ADU")
    assert game.play(MORDOR="MOR-LOR", RHOVANION="SA Anduin (S) SA Lorien").units("NEUTRAL") == "SA LOR"


@pytest.mark.parametrize("order", ["Lorien-Anduin", "Lorien S Moria"])
def test_a_neutral_army_neither_moves_nor_supports(order):
    assert third_age(NEUTRAL="SA LOR", MORDOR="DA MOR").play(NEUTRAL=order).reason("LOR") == StandsFast()


def test_a_neutral_armys_province_is_a_regular_centre_once_it_falls():
    game = third_age(phase="Late Narië 3008", NEUTRAL="SA LOR, SA RIV", ROHAN="DA FAN").play(ROHAN="FAN-LOR")
    assert (game.position.centers["LOR"], game.position.centers.get("RIV")) == ("ROHAN", None)


def test_tolfalas_is_a_sea():
    game = third_age(UMBAR="F COR, SA HAV").play(UMBAR="F COR-Tolfalas, SA HAV-Tolfalas")
    assert game.units("UMBAR") == "F TOL, SA HAV"


def test_no_unit_enters_or_crosses_a_lake():
    board = THIRD_AGE.board
    assert not any(province.borders & {"SRHN", "SNRN"} for province in board.provinces.values())
    game = third_age(MORDOR="SA NUR").play(MORDOR="SA Nurn-Sea of Nurnen")
    assert game.units("MORDOR") == "SA NUR"


def test_the_months_run_early_and_late_and_the_year_turns_at_narvinye():
    calendar, phase, names = THIRD_AGE.calendar, THIRD_AGE.calendar.first, []
    for _ in range(61):
        names.append(calendar.code(phase))
        phase = calendar.after(phase)
    assert names[:5] == [
        "Early Narië 3008",
        "Early Narië 3008 retreats",
        "Late Narië 3008",
        "Late Narië 3008 retreats",
        "Late Narië 3008 adjustments",
    ]
    assert [name.removeprefix("Early ") for name in names[5::5]] == [
        *(f"{month} 3008" for month in ("Cerimë", "Urimë", "Yavannimë", "Narquelië", "Hisimë", "Ringarë")),
        *(f"{month} 3009" for month in ("Narvinyë", "Nenimë", "Sulimë", "Viressë", "Lotessë", "Narië")),
    ]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("early narie 3008", "Early Narië 3008"),
        ("Late Nárië, 3008", "Late Narië 3008"),
        ("Early Cermië 3008 retreats", "Early Cerimë 3008 retreats"),
        ("Late Yavannie 3009 builds", "Late Yavannimë 3009 adjustments"),
        ("Early Nénimë 3009", "Early Nenimë 3009"),
        ("Early Narvinye", "Early Narvinyë 3009"),
        ("Late Hisime", "Late Hisimë 3008"),
    ],
)
def test_tolkiens_spellings_are_accepted(typed, meant):
    calendar = THIRD_AGE.calendar
    assert calendar.code(calendar.find(typed, calendar.find("Late Ringarë 3008"))) == meant


def test_centres_change_hands_only_after_a_late_turn():
    game = third_age(ROHAN="SA WEM").play(ROHAN="WEM-FAN")
    assert "FAN" not in game.position.centers
    assert game.to_moves().play().position.centers["FAN"] == "ROHAN"
