"""The printed rules and examples on moving and fighting, and the rulings on them."""

import pytest

from mailgm.parts.militarism.rules import outcomes
from tests.parts.militarism.table import Table


@pytest.mark.parametrize(
    ("orders", "after"),
    [
        ("A Ber-Kie", "3C KIE"),
        ("C Ber-Kie, CC Ber-Sil", "1C KIE, 2C SIL"),
        ("C Ber-Kie, C Ber-Sil, C Ber-Mun", "1C KIE, 1C MUN, 1C SIL"),
        ("CC Ber-Kie, C Ber-Sil, C Ber-Mun", "2C KIE, 1C SIL"),
        ("CC Ber-Kie, CC Ber-Sil", "1C BER, 2C KIE"),
        ("4C Ber-Kie", "3C KIE"),
    ],
)
def test_13a_a_stack_splits_and_is_used_up_in_turn(orders, after):
    assert Table(G="3C BER").play(G=orders).units == {"G": after}


def test_a_support_that_overdraws_its_stack_is_not_given():
    table = Table(F="2C BUR, 1C RUH", G="1C MUN").play(F="C Bur-Bel, CC Bur (S) C Ruh-Mun, C Ruh-Mun")
    assert (table.dislodged, table.said("F")[1]) == ({}, "earlier orders leave only 1 corps in Burgundy")


def test_13b_equal_groups_that_do_not_fit_all_fail():
    assert Table(F="2C GAS, 2C PIC").play(F="CC Pic-Bre, CC Gas-Bre").units == {"F": "2C GAS, 2C PIC"}


def test_13c_groups_combine():
    assert Table(F="1C PIC, 2C GAS").play(F="C Pic-Bre, CC Gas-Bre").units == {"F": "3C BRE"}


@pytest.mark.parametrize("attack", ["CC Rum-Bud", "C Rum-Bud, C Rum (S) C Rum-Bud"])
@pytest.mark.parametrize(
    ("serbia", "after"), [("C Ser H", "3C BUD"), ("C Ser-Bud", "3C BUD"), ("C Ser (S) CC Rum-Bud", "1C BUD, 2C VIE")]
)
def test_13d_support_for_a_move_into_ones_own_space(attack, serbia, after):
    table = Table(A="2C VIE, 1C BUD", R="2C RUM, 1C SER")
    table.play(A="CC Vie-Bud, C Bud (S) CC Vie-Bud", R=f"{attack}, {serbia}")
    assert table.units == {"A": after, "R": "2C RUM, 1C SER"}


def test_13_that_support_needs_room_for_the_group():
    table = Table(A="2C VIE, 2C BUD", R="3C RUM").play(A="CC Vie-Bud, CC Bud (S) CC Vie-Bud", R="A Rum-Bud")
    assert table.dislodged == {"A": "2C BUD"}


def test_13e_any_other_support_from_there_is_cut():
    table = Table(A="1C BUD, 1C UKR, 2C VIE", R="1C SER, 1C GAL")
    table.play(A="C Bud (S) C Ukr-Gal, C Ukr-Gal, CC Vie-Bud", R="C Ser-Bud")
    assert table.units == {"A": "3C BUD, 1C UKR", "R": "1C GAL, 1C SER"}
    assert table.said("A")[0] == "cut by 1 Russian corps from Serbia"


@pytest.mark.parametrize(
    ("defence", "york", "taken"), [("1C", "1C", True), ("2C", "1C", False), ("1C", "2C", False)], ids="fgh"
)
def test_13f_to_13h_attacks_on_liverpool(defence, york, taken):
    table = Table(E=f"{defence} LVP", F=f"1C CLY, 1T CLY, {york} YOR").play(F=f"CT Cly-Lpl, {york} Yor-Lpl")
    assert table.units["F"] == ("2C LVP, 1T LVP" if taken else f"1C CLY, 1T CLY, {york} YOR")
    assert table.dislodged == ({"E": "1C LVP"} if taken else {})


def test_13_a_superior_group_beats_a_greater_total():
    table = Table(F="3C BUR", G="2C RUH, 2C HOL").play(F="A Bur-Bel", G="CC Ruh-Bel, CC Hol-Bel")
    assert table.units == {"F": "3C BEL", "G": "2C HOL, 2C RUH"}


def test_13_a_group_is_one_however_it_is_written():
    assert Table(F="2C BUR", G="1C MUN").play(F="C Bur-Mun, C Bur-Mun").dislodged == {"G": "1C MUN"}


def test_a_kind_that_cannot_make_the_move_stays_behind():
    table = Table(F="1C BRE, 1T BRE").play(F="CT Bre-Par")
    assert table.units == {"F": "1T BRE, 1C PAR"}
    assert table.said("F") == ["moves (but for 1 task force: no task force can enter Paris)"]


@pytest.mark.parametrize(
    ("units", "orders", "after"),
    [
        ("3C PIC, 1C GAS", "A Pic-Bre, C Gas-Bre", "3C BRE, 1C GAS"),
        ("2C PIC, 1C GAS, 1C PAR", "CC Pic-Bre, C Gas-Bre, C Par-Bre", "2C BRE, 1C GAS, 1C PAR"),
        ("2C PIC, 2C GAS, 1C PAR", "CC Pic-Bre, CC Gas-Bre, C Par (S) CC Gas-Bre", "2C BRE, 1C PAR, 2C PIC"),
        ("2C BRE, 2C PIC, 1C GAS", "CC Pic-Bre, C Gas-Bre", "2C BRE, 1C GAS, 2C PIC"),
        ("2C BRE, 2C PIC", "CC Pic-Bre, C Bre-Gas", "3C BRE, 1C GAS"),
        ("2C BRE, 2C PIC, 3C GAS", "CC Pic-Bre, C Bre-Gas", "2C BRE, 3C GAS, 2C PIC"),
        ("4C PAR, 1C BUR", "C Bur-Par", "1C BUR, 4C PAR"),
        ("4C PAR", "4C Par-Bur", "4C PAR"),
        ("3C PAR, 3C BUR, 3C GAS", "A Par-Bur, A Bur-Gas, CC Gas-Par", "3C BUR, 3C GAS, 3C PAR"),
        ("2C PAR, 3C BUR, 1C GAS", "CC Par-Bur, A Bur-Gas, C Gas-Par", "2C BUR, 3C GAS, 1C PAR"),
    ],
)
def test_groups_are_admitted_from_the_strongest_down(units, orders, after):
    assert Table(F=units).play(F=orders).units == {"F": after}


def test_units_that_fail_to_leave_defend():
    table = Table(F="2C BUR", G="2C MUN", R="1C SIL").play(F="CC Bur-Mun", G="C Mun-Sil")
    assert table.said("F") == ["held off by 2 German corps in Munich, 2 against 2"]


@pytest.mark.parametrize(("orders", "holds"), [("C Mun-Sil", True), ("CC Mun-Sil", False)])
def test_support_in_place_needs_a_unit_that_was_not_ordered_away(orders, holds):
    table = Table(F="3C BUR", G="2C MUN, 1C KIE", R="2C SIL").play(F="A Bur-Mun", G=f"{orders}, C Kie (S) C Mun")
    assert table.dislodged == ({} if holds else {"G": "2C MUN"})


def test_a_corps_cannot_support_the_holding_of_its_own_space():
    table = Table(F="3C BUR", G="2C MUN").play(F="A Bur-Mun", G="C Mun H, C Mun (S) C Mun")
    assert table.dislodged == {"G": "2C MUN"}


def test_no_power_helps_to_dislodge_its_own():
    assert Table(F="1C BUR", G="1C MUN, 1C RUH").play(F="C Bur-Mun", G="C Ruh (S) C Bur-Mun").dislodged == {}


@pytest.mark.parametrize(("germans", "dislodged"), [("1C", {"G": "1C MUN"}), ("2C", {}), ("3C", {"F": "2C BUR"})])
def test_opposed_groups_compare_strength(germans, dislodged):
    assert Table(F="2C BUR", G=f"{germans} MUN").play(F="CC Bur-Mun", G=f"{germans} Mun-Bur").dislodged == dislodged


def test_a_group_beaten_head_on_keeps_no_one_out():
    table = Table(F="3C BUR, 1C PAR", G="2C MUN").play(F="A Bur-Mun, C Par-Bur", G="CC Mun-Bur")
    assert table.units == {"F": "1C BUR, 3C MUN"}


def test_a_swap_needs_an_exchange_even_within_one_power():
    assert Table(F="1C BRE, 1T PIC").play(F="C Bre-Pic, T Pic-Bre").units == {"F": "1C BRE, 1T PIC"}
    assert Table(F="1C BRE, 1T PIC").play(F="C Bre (X) Pic, T Pic (X) Bre").units == {"F": "1T BRE, 1C PIC"}


@pytest.mark.parametrize(
    ("attack", "dislodged"), [("C Vie H", "1C SER, 1C TRI"), ("C Vie-Bud", "1C SER, 1C TRI"), ("2C Vie-Bud", "1C SER")]
)
def test_12_supports_are_cut_in_the_order_listed(attack, dislodged):
    table = Table(R="3C BUD, 1T ADR, 1C GRE", A="2C VIE, 1C TRI, 1C SER")
    table.play(R="2C Bud (S) T Adr-Tri, C Bud (S) C Gre-Ser, T Adr-Tri, C Gre-Ser", A=attack)
    assert table.dislodged == {"A": dislodged}


def test_an_attacker_passes_over_the_support_given_against_it():
    table = Table(R="2C BUD, 1C GAL, 1C GRE", A="1C VIE, 1C SER")
    table.play(R="C Bud (S) C Gal-Vie, C Bud (S) C Gre-Ser, C Gal-Vie, C Gre-Ser", A="C Vie-Bud")
    assert table.dislodged == {"A": "1C VIE"}


def test_a_dislodged_stack_gives_no_support():
    table = Table(R="2C BUD, 1C GRE", A="1C VIE, 2C GAL, 1C SER")
    table.play(R="2C Bud (S) C Gre-Ser, C Gre-Ser", A="C Vie-Bud, CC Gal (S) C Vie-Bud")
    assert table.dislodged == {"R": "2C BUD"}


def test_4_fleets_pass_by_different_coasts_only():
    assert Table(F="3T SPA/SC, 2T POR").play(F="F Spasc-Por, TT Por-Spanc").units == {"F": "3T POR, 2T SPA/NC"}
    assert Table(F="2T SPA/SC", G="2T POR").play(F="TT Spasc-Por", G="TT Por-Spanc").units["G"] == "2T SPA/NC"
    assert Table(F="3T SPA/SC, 3T POR").play(F="F Spasc-Por, F Por-Spasc").units == {"F": "3T POR, 3T SPA/SC"}


def test_4_a_fleet_retreats_past_its_attacker_by_the_other_coast():
    def beaten():
        table = Table(F="3T SPA/SC, 3T POR", G="3T MAO")
        return table.play(F="F Spasc-Mid, F Por (S) Spasc-Mid", G="F Mid (H)")

    assert beaten().play(G="F Mid-Spanc").units["G"] == "3T SPA/NC"
    assert "G" not in beaten().play(G="F Mid-Spasc").units


def test_22_an_exchange_and_its_failure():
    orders = {"F": "C Spa (X) Mar", "E": "CC Mar(X) Spa"}
    units = {"F": "1C SPA", "E": "2C MAR", "G": "1C BUR"}
    assert Table(**units).play(**orders).units == {"F": "1C MAR", "E": "2C SPA", "G": "1C BUR"}
    assert Table(**units).play(**orders, G="C Bur-Mar").units == units


@pytest.mark.parametrize("english", ["C Mar H", "C Mar (X) Spa", "C Mar (X) Spa, C Mar-Pie"])
def test_22_an_exchange_dislodges_nothing(english):
    table = Table(F="3C SPA", E="2C MAR", I="1C PIE").play(F="A Spa (X) Mar", E=english)
    assert table.units == {"F": "3C SPA", "E": "2C MAR", "I": "1C PIE"}


@pytest.mark.parametrize(
    ("orders", "after"),
    [
        ("CC Lon-Bel, TT Nth (C) CC Lon-Bel", "2C BEL, 1T ENG, 2T NTH"),
        ("CC Lon-Bel, T Nth (C) C Lon-Bel, T Eng (C) C Lon-Bel", "2C BEL, 1T ENG, 2T NTH"),
        ("CC Lon-Bel, T Nth (C) CC Lon-Bel", "1T ENG, 2C LON, 2T NTH"),
        ("C Lon-Bel", "1T ENG, 2C LON, 2T NTH"),
    ],
)
def test_17_each_corps_needs_a_task_force(orders, after):
    assert Table(E="2C LON, 2T NTH, 1T ENG").play(E=orders).units == {"E": after}


def test_17_a_convoy_crosses_one_sea_and_no_ct_convoys():
    table = Table(E="1C LON, 1T ENG, 1T MAO, 1C/T NTH")
    assert "1C LON" in table.play(E="C Lon-Spa, T Eng (C) C Lon-Spa, T Mid (C) C Lon-Spa").units["E"]
    assert "1C LON" in table.play(E="C Lon-Bel, C/T Nth (C) C Lon-Bel").units["E"]


@pytest.mark.parametrize(("attack", "lands"), [("T Hel-Nth", True), ("TT Hel-Nth", False)])
def test_a_convoy_is_broken_only_by_dislodging_it(attack, lands):
    table = Table(E="1C LON, 1T NTH", G="2T HEL").play(E="C Lon-Bel, T Nth (C) C Lon-Bel", G=attack)
    assert ("1C BEL" in table.units["E"]) == lands


def test_a_convoyed_corps_does_not_cut_the_attack_on_its_ships():
    table = Table(F="1C BRE, 1T ENG", E="1T LON, 1T WAL")
    table.play(F="C Bre-Lon, T Eng (C) C Bre-Lon", E="T Wal-Eng, T Lon (S) T Wal-Eng")
    assert table.dislodged == {"F": "1T ENG"}


def test_13_a_dislodged_group_scatters_and_joins_its_own_side_while_there_is_room():
    table = Table(A="3C BUD, 2C VIE", R="3C RUM, 1C GAL").play(R="A Rum-Bud, C Gal (S) A Rum-Bud")
    assert table.play(A="CC Bud-Vie, C Bud (R) Tri").units["A"] == "1C TRI, 3C VIE"
    assert table.charges == {"A": 3}


def test_retreats_avoid_standoffs_and_the_attackers_space_and_each_other():
    table = Table(A="1C BUD, 1C VIE", R="2C RUM, 1C WAR")
    table.play(R="CC Rum-Bud, C War-Gal", A="C Vie-Gal")
    assert [str(place) for place in table.position.dislodged[0].retreats] == ["SER", "TRI", "VIE"]
    table = Table(A="1C BUD", R="2C RUM", T="1C GRE", I="2T ION").play(R="CC Rum-Bud", I="TT Ion-Gre")
    table.play(A="C Bud-Ser", T="C Gre-Ser")
    assert table.charges == {"A": 3, "T": 3}
    assert all(isinstance(result.reason, outcomes.StackRetreatsClashed) for result in table.played.results)


def test_convoys_that_would_decide_each_others_fate_do_not_sail():
    table = Table(E="1T EDI, 1T LON", F="1C BRE, 1T ENG", G="1T BEL, 1T PIC", R="1C NWY, 1T NTH")
    table.play(
        E="T Edi-Nth, T Lon (S) T Edi-Nth",
        F="C Bre-Lon, T Eng (C) C Bre-Lon",
        G="T Pic-Eng, T Bel (S) T Pic-Eng",
        R="C Nwy-Bel, T Nth (C) C Nwy-Bel",
    )
    assert table.dislodged == {"F": "1T ENG", "R": "1T NTH"}


def test_corps_swap_places_by_convoy_as_in_the_regular_game():
    table = Table(F="1C PIC, 1T ENG", G="1C BEL").play(F="C Pic-Bel, T Eng (C) C Pic-Bel", G="C Bel-Pic")
    assert table.units == {"F": "1C BEL, 1T ENG", "G": "1C PIC"}
