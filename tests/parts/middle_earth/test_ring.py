"""The Ring in Third Age: drawing, finding, carrying, dropping and wearing it."""

from collections import Counter

import pytest

from mailgm.language.positions import read_position, write_position
from mailgm.parts.ring.rules import HiddenArtefact
from mailgm.parts.ring.rules import events as ring_events
from mailgm.parts.ring.rules import reasons as ring_reasons
from mailgm.parts.ring.rules.state import find_ring
from mailgm.rules import play, reasons
from mailgm.rules.adjudication import ImpossibleOverrideError
from mailgm.rules.tables import VariantError
from tests.parts.middle_earth.table import THIRD_AGE, third_age, with_settings

LAND = "F Ice Bay (D) SA; SA Ice Bay-Arnor"


def test_the_draw_has_a_card_for_each_land_province_of_the_region_and_six_for_the_shire():
    cards = Counter(THIRD_AGE.part(HiddenArtefact).settings.cards)
    assert cards.keys() == {code for code, province in THIRD_AGE.board.provinces.items() if "ring" in province.tags}
    assert not cards.keys() & {*THIRD_AGE.board.seas, *THIRD_AGE.powers["MORDOR"].homes}
    assert (cards.pop("SHI"), set(cards.values())) == (6, {1})


def test_the_seed_decides_the_draw():
    cards = THIRD_AGE.part(HiddenArtefact).settings.cards
    drawn = Counter(find_ring(play.opening(THIRD_AGE, str(seed))).at for seed in range(2000))
    assert drawn.keys() == set(cards)
    assert drawn["SHI"] / 2000 == pytest.approx(6 / len(cards), abs=0.03)
    assert play.opening(THIRD_AGE, "7") == play.opening(THIRD_AGE, "7")


def test_a_power_that_starts_on_the_ring_is_told():
    game = third_age(ERIADOR="*SA SHI", ROHAN="SA EDO", ring="SHI lying")
    assert "The Ring lies in The Shire" in game.briefing("ERIADOR")
    assert game.briefing("ROHAN") == ""


def test_a_power_with_only_secret_orders_is_warned_that_it_will_miss_the_move():
    game = third_age(ERIADOR="*SA SHI", ring="SHI lying")
    assert "miss this turn" in game.briefing("ERIADOR", "Take the Ring")
    assert (
        game.briefing("ERIADOR", "Take the Ring\nSHI H") == "The Ring lies in The Shire. Your unit there is to take it."
    )


def test_a_unit_that_moves_in_finds_it_and_leaves_it_lying():
    game = third_age(ERIADOR="SA SHI", ring="BRE lying").play(ERIADOR="SHI-BRE")
    assert (game.news("ERIADOR"), game.news("ROHAN")) == ([ring_events.RingFound("ERIADOR", "BRE")], [])
    assert game.to_moves().play(ERIADOR="BRE-SHI").ring == "BRE lying"


def test_a_unit_that_is_stood_off_finds_nothing():
    game = third_age(ERIADOR="SA SHI", MORDOR="SA ARN", ring="BRE lying").play(ERIADOR="SHI-BRE", MORDOR="ARN-BRE")
    assert game.played.events == ()


def test_it_is_found_by_a_retreat_and_by_a_build():
    game = third_age(ERIADOR="SA EVE", MORDOR="DA ARN", ring="SHI lying").play(MORDOR="ARN-EVE")
    assert game.play(ERIADOR="EVE-SHI").news("ERIADOR") == [ring_events.RingFound("ERIADOR", "SHI")]
    game = third_age(phase="Late Narië 3008 adjustments", ring="SHI lying").play(ERIADOR="Build A Shire")
    assert game.news("ERIADOR") == [ring_events.RingFound("ERIADOR", "SHI")]


@pytest.mark.parametrize(("unit", "to"), [("SA", "EVE"), ("F", "ICE")])
def test_any_unit_takes_it_before_the_moves_and_goes_on_carrying_it(unit, to):
    game = third_age(ERIADOR=f"{unit} LHU", ring="LHU lying").play(ERIADOR=f"LHU-{to}, {unit} Lhun takes the Ring")
    assert game.ring == f"{to} carried"
    assert game.to_moves().play(ERIADOR=f"{to}-ARN").ring == "ARN carried"


def test_it_cannot_be_taken_on_arriving():
    game = third_age(ERIADOR="SA SHI", ring="BRE lying").play(ERIADOR="SHI-BRE, SA Shire takes the Ring")
    assert (game.ring, game.ring_reasons()) == ("BRE lying", [ring_reasons.NoRingHere("SHI")])


def test_a_standing_order_takes_it_until_it_is_ended():
    game = third_age(ERIADOR="SA SHI", ring="BRE lying").play(ERIADOR="ALWAYS TAKE THE RING\nSHI-BRE").to_moves()
    assert game.play(ERIADOR="BRE-ARN").ring == "ARN carried"
    game = third_age(ERIADOR="SA BRE", ring="BRE lying", always_take=["ERIADOR"])
    assert game.play(ERIADOR="NEVER TAKE THE RING\nBRE-ARN").ring == "BRE lying"


def test_a_standing_order_leaves_what_was_dropped_for_the_next_unit():
    game = third_age(ERIADOR="SA BRE, *SA SHI", ring="BRE carried", always_take=["ERIADOR"])
    assert game.play(ERIADOR="SA Bree drops the Ring").to_moves().ring == "BRE lying"
    assert game.play(ERIADOR="BRE-ARN, SHI-BRE").to_moves().ring == "BRE carried"


def test_json_remembers_who_dropped_it():
    game = third_age(ERIADOR="SA BRE", ring="BRE carried", always_take=["ERIADOR"])
    game.play(ERIADOR="SA Bree drops the Ring").to_moves()
    written = write_position(game.position, THIRD_AGE)
    game.position = read_position(written, THIRD_AGE, "1")
    assert game.play().ring == "BRE lying"
    assert written["ring_dropped_by"] == "ERIADOR"


def test_who_dropped_it_is_forgotten_if_an_edit_takes_the_unit_away():
    game = third_age(ERIADOR="SA BRE", ring="BRE carried").play(ERIADOR="SA Bree drops the Ring")
    assert "ring_dropped_by" not in game.edit(ERIADOR="SA SHI", MORDOR="SA BRE").json


def test_carrying_it_gives_no_strength():
    game = third_age(ERIADOR="*SA EVE", MORDOR="SA ARN", ring="EVE carried").play(ERIADOR="EVE-ARN")
    assert game.ring == "EVE carried"


@pytest.mark.parametrize(("move", "unit"), [("SHI-BRE", "SA BRE"), ("", "SA SHI")])
def test_dropping_it_is_free_and_leaves_it_where_the_unit_began(move, unit):
    game = third_age(ERIADOR="SA SHI", ring="SHI carried").play(ERIADOR=f"{move}\nSA Shire drops the Ring")
    assert (game.ring, game.units("ERIADOR")) == ("SHI lying", unit)


def test_it_goes_unseen_with_a_dislodged_carrier():
    game = third_age(ERIADOR="SA EVE", MORDOR="DA ARN", ring="EVE carried", always_take=["MORDOR"])
    game.play(MORDOR="ARN-EVE")
    assert (game.json["ring"]["power"], game.news("MORDOR"), game.briefing("MORDOR").count("Evendim")) == (
        "ERIADOR",
        [],
        0,
    )
    assert game.play(ERIADOR="EVE-SHI").ring == "SHI carried"


@pytest.mark.parametrize("orders", ["", "EVE disbands", "EVE-LHU, BM-LHU"])
def test_a_destroyed_carrier_leaves_it_where_it_was_dislodged(orders):
    game = third_age(ERIADOR="SA EVE, SA BM", MORDOR="DA ARN, DA FLN", ring="EVE carried")
    game.play(MORDOR="ARN-EVE, FLN-BM").play(ERIADOR=orders)
    assert (game.ring, game.news("MORDOR")) == ("EVE lying", [ring_events.RingFound("MORDOR", "EVE")])


def test_a_removed_carrier_leaves_it():
    game = third_age(phase="Late Narië 3008 adjustments", ERIADOR="SA ARN", ring="ARN carried", centers={})
    assert game.play().ring == "ARN lying"


def test_a_carrier_that_the_gm_deletes_leaves_it():
    assert third_age(ERIADOR="SA ARN", ring="ARN carried").edit(ERIADOR="").play().ring == "ARN lying"


def test_it_goes_aboard_and_ashore_with_its_army():
    game = third_age(ERIADOR="SA EVE, F LHU", ring="EVE carried").play(ERIADOR="EVE-LHU")
    assert game.to_moves().play(ERIADOR="F LHU-ICE").ring == "ICE carried"
    assert game.to_moves().play(ERIADOR=LAND).ring == "ARN carried"


def test_a_fleet_that_carries_it_keeps_it_when_an_army_lands():
    game = third_age(ERIADOR="SA EVE, F LHU", ring="LHU carried").play(ERIADOR="EVE-LHU")
    game.to_moves().play(ERIADOR="F LHU-ICE")
    assert game.to_moves().play(ERIADOR=LAND).ring == "ICE carried"


def test_it_sinks_with_an_army_lost_while_disembarking():
    game = third_age(ERIADOR="F+SA ICE", UMBAR="F GOL, F FLN", ring="ICE carried")
    assert game.play(ERIADOR=LAND, UMBAR="GOL-ICE, FLN S GOL-ICE").ring == "ICE lying"


@pytest.mark.parametrize(
    ("setting", "fleet", "recovered"),
    [
        (None, "F", False),
        (None, "F+SA", False),
        (None, "F+DA", True),
        (None, "F+TA", True),
        ("any fleet", "F", True),
        ("no one", "F+DA", False),
    ],
)
def test_who_recovers_it_from_the_sea_is_a_setting(setting, fleet, recovered):
    variant = with_settings("hidden-artefact", ring_at_sea=setting) if setting else THIRD_AGE
    game = third_age(variant, UMBAR=f"{fleet} TOL", ring="TOL lying")
    assert game.play(UMBAR="F Tolfalas takes the Ring").ring == f"TOL {'carried' if recovered else 'lying'}"


def test_an_unknown_setting_is_refused():
    with pytest.raises(VariantError, match="strong, any, none"):
        with_settings("hidden-artefact", ring_at_sea="dolphins")


def test_it_is_not_handed_on():
    game = third_age(ERIADOR="SA SHI, SA EVE", ring="SHI carried").play(ERIADOR="SA Shire gives the Ring to Evendim")
    assert (game.ring, game.ring_reasons()) == ("SHI carried", [ring_reasons.NoHandingOn()])


def test_only_a_starred_unit_that_has_it_puts_it_on():
    plain = third_age(ERIADOR="SA SHI", ring="SHI carried").play(ERIADOR="SA Shire puts on the Ring")
    assert (plain.ring, plain.ring_reasons()) == ("SHI carried", [ring_reasons.CannotWear()])
    idle = third_age(ERIADOR="*SA SHI", ring="SHI lying")
    assert "takes the Ring" in idle.briefing("ERIADOR", "SA Shire puts on the Ring").splitlines()[-1]
    assert idle.play(ERIADOR="SA Shire puts on the Ring").ring == "SHI lying"


def test_it_can_be_taken_and_put_on_in_one_turn_and_that_is_public():
    game = third_age(ERIADOR="*SA SHI", ring="SHI lying")
    game.play(ERIADOR="SA Shire puts on the Ring, SA Shire takes the Ring")
    assert (game.ring, game.seen_orders(None)) == ("SHI worn", ["*SA SHI PUTS ON THE RING"])
    assert find_ring(play.view(THIRD_AGE, game.position, None)).at == "SHI"


def test_putting_it_on_uses_the_move_and_a_later_order_replaces_it():
    orders = ["SHI-BRE", "SA Shire puts on the Ring"]
    game = third_age(ERIADOR="*SA SHI", ring="SHI carried").play(ERIADOR="\n".join(orders))
    assert game.ring == "SHI worn"
    game = third_age(ERIADOR="*SA SHI", ring="SHI carried").play(ERIADOR="\n".join(reversed(orders)))
    assert game.ring == "BRE carried"


def test_it_is_put_on_only_in_a_turn_of_moves():
    game = third_age(phase="Late Narië 3008 adjustments", ERIADOR="*SA SHI", ring="SHI carried")
    assert game.play(ERIADOR="SA Shire puts on the Ring").ring_reasons() == [reasons.WrongPhase()]


@pytest.mark.parametrize(("state", "verb"), [("carried", "puts on"), ("worn", "takes off")])
@pytest.mark.parametrize(("help_", "dislodged"), [("", "*SA EVE"), ("SHI S EVE", "")])
def test_it_has_its_own_strength_and_can_be_supported_while_putting_on_or_taking_off(state, verb, help_, dislodged):
    game = third_age(ERIADOR="*SA EVE, SA SHI", MORDOR="DA ARN", ring=f"EVE {state}")
    game.play(ERIADOR=f"SA Evendim {verb} the Ring\n{help_}", MORDOR="ARN-EVE")
    assert (game.dislodged, game.ring) == (dislodged, "EVE worn" if state == "carried" else "EVE carried")


def test_putting_it_on_fails_if_the_army_is_destroyed():
    game = third_age(ERIADOR="*SA HAV", UMBAR="DA HRD, F COR", ring="HAV carried")
    game.play(ERIADOR="SA HAV puts on the Ring", UMBAR="HRD-HAV")
    assert (game.ring, game.ring_reasons()) == ("HAV lying", [ring_reasons.DestroyedFirst()])


@pytest.mark.parametrize(
    ("state", "power", "defender", "wins"),
    [
        ("worn", "ROHAN", "DA", True),
        ("worn", "ROHAN", "TA", False),
        ("worn", "MORDOR", "TA", True),
        ("worn", "MORDOR", "QA", False),
        ("permanent", "ROHAN", "TA", True),
        ("permanent", "ROHAN", "QA", False),
    ],
)
def test_a_wearer_counts_three_or_four_against_mordor_or_four_for_good(state, power, defender, wins):
    game = third_age(ERIADOR="*SA EVE", ring=f"EVE {state}", **{power: f"{defender} ARN"}).play(ERIADOR="EVE-ARN")
    assert game.reason("EVE").ok == wins


@pytest.mark.parametrize(("power", "wins"), [("MORDOR", True), ("ROHAN", False)])
def test_a_wearers_support_counts_likewise(power, wins):
    game = third_age(ERIADOR="*SA EVE, SA BRE", ring="EVE worn", **{power: "QA ARN"})
    assert game.play(ERIADOR="BRE-ARN, EVE S BRE-ARN").reason("BRE").ok == wins


@pytest.mark.parametrize(
    ("second", "army", "cut"), [("MORDOR", "SA", False), ("MORDOR", "DA", True), ("ROHAN", "SA", True)]
)
def test_it_takes_four_to_cut_a_wearers_support_only_when_every_attacker_is_mordors(second, army, cut):
    units, orders = {"MORDOR": "DA ARN"}, {"MORDOR": "ARN-EVE"}
    units[second], orders[second] = f"{units.get(second, '')}, {army} BM", f"{orders.get(second, '')}\nBM-EVE"
    game = third_age(ERIADOR="*SA EVE, SA SHI", ring="EVE worn", **units).play(ERIADOR="EVE S SHI", **orders)
    assert game.reason("EVE").ok != cut


def test_a_wearer_in_minas_tirith_lends_the_garrison_nothing():
    game = third_age(GONDOR="*DA MTI", MORDOR="TA OSG, TA CAI", ring="MTI worn").play(MORDOR="OSG-MTI, CAI S OSG-MTI")
    assert game.dislodged == "*DA MTI"


def test_a_wearer_aboard_lends_the_fleet_nothing_and_lands_at_full_strength():
    game = third_age(ERIADOR="F+*SA ICE", MORDOR="TA ARN", ring="ICE worn")
    assert not game.play(ERIADOR="F ICE-ARN").reason("ICE").ok
    assert game.to_moves().play(ERIADOR=LAND).dislodged == "TA ARN"


def test_an_army_aboard_puts_it_on_and_takes_it_off():
    game = third_age(ERIADOR="F+*SA ICE", ring="ICE carried")
    assert game.play(ERIADOR="SA Ice Bay puts on the Ring").ring == "ICE worn"
    assert game.to_moves().play(ERIADOR="SA Ice Bay takes off the Ring").ring == "ICE carried"


def test_it_is_permanent_at_the_end_of_the_second_turn_of_wearing():
    game = third_age(ERIADOR="*SA SHI", ring="SHI carried").play(ERIADOR="SA Shire puts on the Ring")
    assert [game.to_moves().play().ring for _ in range(2)] == ["SHI worn", "SHI permanent"]
    game.to_moves().play(ERIADOR="SA Shire takes off the Ring, SA Shire drops the Ring")
    assert (game.ring, game.ring_reasons()) == ("SHI permanent", [ring_reasons.RingIsWorn(permanent=True)] * 2)


def test_taking_it_off_in_time_is_public_makes_it_secret_and_starts_the_count_again():
    game = third_age(ERIADOR="*SA SHI", ring="SHI worn", turns=1).play(ERIADOR="SA Shire takes off the Ring")
    assert (game.ring, game.seen_orders(None)) == ("SHI carried", ["*SA SHI TAKES OFF THE RING"])
    assert find_ring(play.view(THIRD_AGE, game.position, None)) is None
    assert game.to_moves().play(ERIADOR="SA Shire puts on the Ring").to_moves().play().ring == "SHI worn"


def test_a_wearer_drops_it_only_by_taking_it_off():
    assert third_age(ERIADOR="*SA SHI", ring="SHI worn").play(ERIADOR="SA Shire drops the Ring").ring == "SHI worn"
    game = third_age(ERIADOR="*SA SHI", ring="SHI worn")
    assert game.play(ERIADOR="SA Shire drops the Ring, SA Shire takes off the Ring").ring == "SHI lying"


@pytest.mark.parametrize(("other", "allowed"), [("ERIADOR", True), ("MORDOR", True), ("ROHAN", False)])
def test_a_permanent_wearer_gives_and_gets_support_only_with_its_own_and_mordor(other, allowed):
    units, orders = {"ERIADOR": "*SA EVE"}, {"ERIADOR": "EVE S SHI"}
    units[other], orders[other] = f"{units.get(other, '')}, SA SHI", f"{orders.get(other, '')}\nSHI S EVE"
    game = third_age(ring="EVE permanent", **units).play(**orders)
    assert [game.reason("EVE").ok, game.reason("SHI").ok] == [allowed, allowed]
    assert third_age(ring="EVE worn", **units).play(**orders).reason("EVE").ok


@pytest.mark.parametrize(("state", "falls"), [("worn", True), ("permanent", False)])
def test_neutral_armies_are_double_against_all_a_permanent_wearers_units(state, falls):
    game = third_age(ROHAN="*DA WEM, DA FAN", NEUTRAL="SA LOR", ring=f"WEM {state}").play(ROHAN="FAN-LOR")
    assert game.reason("FAN").ok == falls


def test_the_gm_can_strike_out_a_ring_order_but_not_conjure_the_ring():
    order = ("ERIADOR", "SA Shire puts on the Ring")
    game = third_age(ERIADOR="*SA SHI", ring="SHI carried").play(ERIADOR=order[1], fails=order)
    assert (game.ring, game.seen_orders(None)) == ("SHI carried", ["*SA SHI H"])
    with pytest.raises(ImpossibleOverrideError):
        third_age(ERIADOR="*SA SHI", ring="BRE lying").play(ERIADOR=order[1], succeeds=order)


@pytest.mark.parametrize(
    "ring",
    [
        "Shire",
        {"state": "lying"},
        {"at": "Atlantis"},
        {"at": "Sea of Rhun"},
        {"at": "SHI", "state": "lost"},
        {"at": "BRE", "state": "carried"},
        {"at": "SHI", "state": "worn", "power": "ROHAN"},
        {"at": "SHI", "state": "worn", "turns": -1},
    ],
)
def test_a_bad_ring_in_json_is_refused(ring):
    with pytest.raises(ValueError, match=r"ring|Atlantis"):
        THIRD_AGE.part(HiddenArtefact).read_json(play.opening(THIRD_AGE, "1"), {"ring": ring})
