"""Air missions, range, landing and the destruction of planes."""

import pytest

from mailgm.rules import play, records
from tests.parts.militarism.table import VARIANT, Table


@pytest.mark.parametrize("mission", ["P Vie-Ukr (S) C Gal-Ukr", "P Vie-Ukr", "P Vie (S) C Gal-Ukr"])
def test_10_a_plane_supports_an_attack(mission):
    table = Table(A="1P VIE, 1C GAL", R="1C UKR").play(A=f"{mission}, C Gal-Ukr")
    assert (table.units, table.dislodged) == ({"A": "1C UKR, 1P VIE"}, {"R": "1C UKR"})


def test_10_with_two_attacks_and_no_support_listed_it_has_no_effect():
    table = Table(A="1P VIE, 1C GAL, 1C RUM", R="1C UKR, 1C SEV", T="1C ARM")
    table.play(A="P Vie-Ukr, C Gal-Ukr, C Rum-Ukr", R="C Ukr (S) C Sev")
    assert table.dislodged == {}
    assert table.said("A")[0].startswith("has no effect")


@pytest.mark.parametrize(("mission", "holds"), [("3P Gre-Aeg (L) Gre", True), ("3P Gre-Aeg (CUT)", False), ("", False)])
def test_10_planes_defend_unless_otherwise_ordered(mission, holds):
    table = Table(T="2T AEG, 3P GRE", I="3T ION", centers={"GRE": "T"}).play(T=f"2T Aeg\n{mission}", I="F Ion-Aeg")
    assert table.dislodged == ({} if holds else {"T": "2T AEG"})


def test_10_planes_neither_capture_nor_defend_alone():
    assert Table(A="1P VIE").play(A="P Vie-Ser").owner("SER") is None
    table = Table(A="3P BUD", R="1C RUM").play(A="3P Bud-Bud", R="C Rum-Bud")
    assert table.owner("BUD") == "R"
    assert table.units["A"] == "3P TRI"


@pytest.mark.parametrize(("planes", "dislodged"), [("P", {"A": "1C GAL"}), ("PP", {})])
def test_10_each_plane_cuts_one_support(planes, dislodged):
    table = Table(A="2P VIE, 1C GAL", R="2C UKR, 1C WAR")
    assert table.play(A=f"{planes} Vie-Ukr", R="C War-Gal, CC Ukr (S) C War-Gal").dislodged == dislodged


@pytest.mark.parametrize(("turkish", "cut"), [("P Sev-Ukr", True), ("P Sev-Bud", False), ("C Rum-Bud", False)])
def test_it_takes_a_plane_over_the_target_to_cut_a_planes_support(turkish, cut):
    table = Table(A="1P BUD, 1C GAL", R="1C UKR", T="1P SEV, 1C RUM", centers={"SEV": "T"})
    assert table.play(A="P Bud-Ukr, C Gal-Ukr", T=turkish).dislodged == ({} if cut else {"R": "1C UKR"})


def test_9_a_plane_with_no_landing_in_range_is_annihilated_and_charged():
    table = Table(A="1P VIE").play(A="P Vie-Mos")
    assert (table.units, table.charges) == ({}, {"A": 4})


def test_9_a_mission_out_of_range_is_not_flown():
    table = Table(A="1P VIE").play(A="P Vie-Por")
    assert table.units == {"A": "1P VIE"}
    assert table.said("A") == ["Portugal is 5 spaces away, and a plane flies 4; lands in Vienna"]


@pytest.mark.parametrize(
    ("russian", "after"),
    [
        ("(F) to Aus", "2P MOS"),
        ("Mos (F) Aus", "2P MOS"),
        ("Mos (F) Aus 2P Vie", "2P MOS"),
        ("Mos (F) Aus 1P Vie", "1P MOS, 1P VIE"),
        ("Mos (F) Aus 2P Bud", "2P VIE"),
        ("Mos (F) Tur", "2P VIE"),
        ("(F) to Aus, Mos (U) Aus", "2P VIE"),
        ("", "2P VIE"),
    ],
)
def test_9_landing_in_a_friendly_space(russian, after):
    assert Table(A="2P VIE").play(A="2P Vie-Rum (L) Mos", R=russian).units == {"A": after}


def test_9_only_the_landing_space_used_is_published():
    table = Table(A="2P VIE").play(A="P Vie-Rum (L) Mos, Sev, Bud, Tri\nP Vie-Por (L) Mos, Sev")
    assert table.units == {"A": "1P BUD, 1P VIE"}
    public = play.seen_by(VARIANT, table.played, None)
    assert [result.order.landings for result in public.results] == [("BUD",), ()]
    assert not any(
        repr(space) in str(records.encode((public.results, public.events))) for space in ("MOS", "SEV", "TRI")
    )


def test_planes_land_in_a_space_taken_that_turn():
    assert Table(A="1P VIE, 1C BUD").play(A="C Bud-Ser, P Vie (L) Ser").units == {"A": "1C SER, 1P SER"}


def test_7_three_planes_land_on_a_space_and_those_at_home_come_first():
    table = Table(A="3P BUD, 2P VIE, 3C VIE").play(A="3P Bud-Gal (L) Vie, Tri")
    assert table.units == {"A": "2P TRI, 3C VIE, 3P VIE"}


@pytest.mark.parametrize(("order", "after"), [("", {}), ("P Stp (L) Gal", {"A": "1P GAL"})])
def test_14_an_unordered_plane_has_a_range_of_two(order, after):
    assert Table(A="1P STP").play(A=order).units == after
    assert Table(A="1P MOS").play().units == {"A": "1P GAL"}


@pytest.mark.parametrize(
    ("units", "mission", "lands"),
    [
        ("1P TRI", "P Tri-Rum", "TRI"),
        ("1P TYR", "P Tyr-Rum", "BUD"),
        ("1P TYR", "P Tyr-Ukr", "GAL"),
        ("1P TYR, 1C SER", "P Tyr-Rum", "SER"),
    ],
    ids=["a take-off space", "c centre", "b nearest", "e most occupied"],
)
def test_15_the_landing_priorities(units, mission, lands):
    assert f"1P {lands}" in Table(A=units).play(A=mission).units["A"]


def test_15_any_friendly_space_and_then_the_alphabet():
    assert Table(A="1P VIE").play(A="P Vie-Stp", R="(F) Aus").units == {"A": "1P STP"}
    assert Table(A="1P BUD", R="1C RUM").play(R="C Rum-Bud").units["A"] == "1P TRI"


@pytest.mark.parametrize("phase", ["S1901M", "F1901M", "W1901A"])
def test_14_a_host_destroys_planes_with_no_unit_there(phase):
    table = Table(phase, A="2P WAR").play(R="DESTROY Austria P War")
    assert table.units == {}
    assert (table.accounts("A").charges if phase == "W1901A" else table.charges["A"]) == 8


def test_14_planes_can_be_lured_down_and_destroyed_but_only_by_the_holder():
    assert Table(A="2P VIE").play(A="2P Vie-Rum (L) Mos", R="Mos (F) Aus, DESTROY Aus P Mos").units == {}
    assert Table(A="2P VIE").play(R="DESTROY Aus P Vie").units == {"A": "2P VIE"}
