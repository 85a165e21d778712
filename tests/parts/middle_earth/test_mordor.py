"""Mordor versus the World: its year, its Ring, conversion and its endings."""

import pytest

from mailgm.parts.conversion import rules as conversion
from mailgm.parts.fleet_limits import rules as fleet_limits
from mailgm.parts.ring.rules import events as ring_events
from mailgm.parts.ring.rules import reasons as ring_reasons
from mailgm.rules import play, reasons
from tests.parts.middle_earth.table import MORDOR, Game, mordor


def test_the_printed_turn():
    game = Game(MORDOR).play(
        ARNOR="DA Imladris (S) SA Shire-Forochel, SA Shire-Forochel, SA Amon Sul-Brandywine.",
        GONDOR="DA Minas Tirith-Poros, SA Lebennin-Anorien, SA Dol Amroth-Lebennin.",
        MORDOR="TA Barad-Dur-Udun, DA Udun-Dead Marshes, DA Minas Morgul-Henneth Annun, DA Isengrad-West Emmet, "
        "DA Moria-Gladden, SA Angmar-Grey Mountains, SA Dol Guldur-Wilderlands.",
        RHOVANION="DA Northern Wilderlands-Dol Guldur, SA Wilderlands-Brown Lands, SA Esgaroth-Grey Mountains.",
        ROHAN="DA Fangorn-Isengard, SA Edoras (S) DA Fangorn-Isengard, SA Eastfold (S) DA Fangorn-Isengard.",
    )
    failed = {result.order.slot: type(result.reason) for result in game.played.results if not result.ok}
    assert len(game.played.results) == 19
    assert failed == {"ANG": reasons.StoodOff, "ESG": reasons.StoodOff, "EFO": reasons.OutOfReach}


def test_the_year_has_six_seasons_and_yavie_never_needs_a_deadline():
    game, idle = mordor(ARNOR="SA SHI", ring="SHI carried"), {}
    for _ in range(7):
        idle[MORDOR.calendar.code(game.position.phase)] = play.is_idle(MORDOR, game.position)
        game.play()
    assert list(idle) == [
        *(f"{s} 3001" for s in ("Tuille", "Laire", "Yavie", "Quelle", "Hrive", "Coire")),
        "Tuille 3002",
    ]
    assert idle["Laire 3001"] and idle["Yavie 3001"]
    assert MORDOR.settings["seasons"] == "postal"


@pytest.mark.parametrize(("army", "defender", "wins"), [("SA", "SA", True), ("SA", "DA", False), ("DA", "DA", True)])
def test_any_army_wears_it_and_it_adds_one(army, defender, wins):
    game = mordor(ARNOR=f"{army} SHI", MORDOR=f"{defender} FRC", ring="SHI carried")
    assert not game.play(ARNOR="Shire puts on the Ring").dislodged
    assert game.to_moves().play(ARNOR="SHI-FRC").reason("SHI").ok == wins


def test_it_never_becomes_permanent():
    game = mordor(ARNOR="SA SHI", ring="SHI worn", turns=5).play().to_moves()
    assert game.play(ARNOR="Shire takes off the Ring").ring == "SHI carried"


@pytest.mark.parametrize("season", ["Tuille", "Laire", "Yavie", "Quelle", "Hrive", "Coire"])
def test_it_is_handed_to_a_neighbour_of_any_power_in_any_season(season):
    game = mordor(phase=f"{season} 3001", ARNOR="SA SHI", ROHAN="SA FRC", ring="SHI carried")
    game.play(ARNOR="SA Shire gives the Ring to Forochel")
    assert game.json["ring"] == {"at": "FRC", "state": "carried", "power": "ROHAN"}
    assert [type(event) for event in game.news("ROHAN")] == [ring_events.RingReceived]
    assert game.news("MORDOR") == game.news("ARNOR") == []


def test_it_is_handed_on_before_the_moves_and_costs_no_move():
    game = mordor(ARNOR="SA SHI, SA AMO", ring="SHI lying")
    game.play(ARNOR="AMO-HLN, SHI-BRA, SA Shire gives the Ring to Amon Sul, SA Shire takes the Ring")
    assert (game.ring, game.units("ARNOR")) == ("HLN carried", "SA BRA, SA HLN")


@pytest.mark.parametrize("step", [1, -1])
def test_it_is_handed_on_once_a_season(step):
    orders = ["SA Shire gives the Ring to Amon Sul", "SA Amon Sul gives the Ring to Imladris"][::step]
    game = mordor(ARNOR="SA SHI, SA AMO, DA IML", ring="SHI carried").play(ARNOR="\n".join(orders))
    assert game.ring == "AMO carried"


@pytest.mark.parametrize(("to", "why"), [("Imladris", ring_reasons.NotAdjacent), ("Forochel", ring_reasons.NoOneThere)])
def test_it_is_handed_only_to_a_unit_next_door(to, why):
    game = mordor(ARNOR="SA SHI, DA IML", ring="SHI carried").play(ARNOR=f"SA Shire gives the Ring to {to}")
    assert (game.ring, [type(reason) for reason in game.ring_reasons()]) == ("SHI carried", [why])


def test_a_dislodged_carrier_may_put_it_on_and_retreat_with_it():
    game = mordor(ARNOR="SA SHI", MORDOR="DA FRC", ring="SHI carried").play(MORDOR="FRC-SHI")
    assert game.play(ARNOR="SHI-BRA, SA Shire puts on the Ring").ring == "BRA worn"


@pytest.mark.parametrize("season", ["Laire", "Yavie", "Hrive", "Coire"])
@pytest.mark.parametrize("order", ["SHI-BRA", "SHI S AMO", "Shire takes off the Ring"])
def test_wearing_it_between_turns_costs_the_next_move(season, order):
    game = mordor(phase=f"{season} 3001", ARNOR="SA SHI, SA AMO", MORDOR="DA FRC", ring="SHI carried")
    assert game.play(ARNOR="SA Shire puts on the Ring").seen_orders(None) == ["SA SHI PUTS ON THE RING"]
    game.to_moves().play(ARNOR=order, MORDOR="FRC-SHI")
    assert ring_reasons.MoveSpent() in [result.reason for result in game.played.results]
    assert game.ring == "SHI worn"
    assert game.to_moves().play(ARNOR="SHI-BRA").ring == "BRA worn"


def test_an_order_to_put_on_a_ring_that_is_elsewhere_costs_nothing_between_moves():
    game = mordor(phase="Yavie 3001", ARNOR="SA SHI", ring="LOR lying").play(ARNOR="SA Shire puts on the Ring")
    assert game.seen_orders(None) == []
    assert game.play(ARNOR="SHI-BRA").units("ARNOR") == "SA BRA"


@pytest.mark.parametrize(("army", "winner"), [("TA", "MORDOR"), ("DA", None)])
@pytest.mark.parametrize("season", ["Tuille", "Yavie"])
def test_mordor_wins_when_its_ta_wears_it(army, winner, season):
    game = mordor(phase=f"{season} 3001", MORDOR=f"{army} UDU, SA DAG", ring="DAG carried")
    game.play(MORDOR="Udun puts on the Ring, SA Dagorlad gives the Ring to Udun")
    assert (game.ring, game.winner) == ("UDU worn", winner)


@pytest.mark.parametrize("state", ["carried", "worn"])
def test_bringing_it_into_barad_dur_wins(state):
    assert mordor(ROHAN="SA UDU", ring=f"UDU {state}", turns=3).play(ROHAN="UDU-BAR").winner == "ROHAN"


@pytest.mark.parametrize(
    ("units", "winner"),
    [
        ({"ROHAN": "SA UDU, SA BAR"}, "ROHAN"),
        ({"ROHAN": "SA UDU", "GONDOR": "SA BAR"}, "GONDOR"),
        ({"ROHAN": "SA UDU", "MORDOR": "TA BAR"}, None),
    ],
)
def test_handing_it_into_barad_dur_wins_for_the_unit_there(units, winner):
    assert mordor(ring="UDU carried", **units).play(ROHAN="SA Udun gives the Ring to Barad-Dur").winner == winner


@pytest.mark.parametrize(("short", "winner"), [(0, "ROHAN"), (1, None)])
def test_anyone_wins_with_a_majority_of_the_centres(short, winner):
    others = sorted(MORDOR.board.centers - {"WOL"})[: len(MORDOR.board.centers) // 2 - short]
    game = mordor(phase="Quelle 3001", ROHAN="SA FAN", centers={"ROHAN": " ".join(others)})
    assert game.play(ROHAN="FAN-WOL").winner == winner


def test_the_loss_of_the_ta_does_not_end_this_game():
    game = mordor(MORDOR="TA BAR", ROHAN="DA UDU, DA GOR").play(ROHAN="UDU-BAR, GOR S UDU-BAR")
    assert (game.units("MORDOR"), game.position.ending) == ("", None)


@pytest.mark.parametrize("size", "SDT")
def test_a_unit_on_a_coast_converts_and_back_keeping_its_strength(size):
    game = mordor(GONDOR=f"{size}A POR").play(GONDOR=f"{size}A Poros converts")
    assert game.units("GONDOR") == f"{size}F POR"
    assert game.to_moves().play(GONDOR="Poros converts").units("GONDOR") == f"{size}A POR"


def test_a_double_fleet_fights_as_two():
    assert mordor(GONDOR="DF POR", MORDOR="SF BAY").play(GONDOR="POR-BAY").dislodged == "SF BAY"


def test_an_attack_stops_a_conversion_even_if_it_fails():
    game = mordor(GONDOR="DA POR", MORDOR="SA ITH").play(GONDOR="DA Poros converts", MORDOR="ITH-POR")
    assert (game.units("GONDOR"), type(game.reason("POR"))) == ("DA POR", conversion.ConversionAttacked)


@pytest.mark.parametrize("unit", ["DA MTI", "SF BAY"])
def test_no_unit_converts_inland_or_at_sea(unit):
    game = mordor(GONDOR=unit).play(GONDOR=f"{unit} converts")
    assert (game.units("GONDOR"), type(game.reason(unit[3:]))) == (unit, conversion.NotOnACoast)


def test_there_are_no_convoys_and_the_army_holds():
    game = mordor(GONDOR="SA LEB, SF BAY, SA DAM", MORDOR="DA POR")
    game.play(GONDOR="SA LEB-UMB, SF BAY C SA LEB-UMB, DAM S LEB", MORDOR="POR-LEB")
    assert (game.units("GONDOR"), game.reason("BAY")) == ("SA DAM, SA LEB, SF BAY", fleet_limits.ConvoysForbidden())


def test_no_army_embarks():
    assert mordor(GONDOR="SA LEB, SF POR").play(GONDOR="LEB-POR").units("GONDOR") == "SA LEB, SF POR"


def test_fleets_are_not_built():
    assert mordor(phase="Coire 3001").check_build("GONDOR", "SF LEB") == fleet_limits.FleetLimit("GONDOR", 0)


@pytest.mark.parametrize(("fleet", "state"), [("SF", "lying"), ("DF", "carried"), ("TF", "carried")])
def test_only_a_double_or_triple_recovers_it_from_the_sea(fleet, state):
    assert mordor(MORDOR=f"{fleet} BAY", ring="BAY lying").play(MORDOR="BAY takes the Ring").ring == f"BAY {state}"


def test_it_stays_with_a_unit_that_converts():
    game = mordor(GONDOR="DA POR", ring="POR carried").play(GONDOR="DA Poros converts").to_moves()
    assert game.play(GONDOR="POR-BAY").ring == "BAY carried"
