"""The ways in which people write the Middle-earth orders, now and for later seasons."""

import pytest

from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import print_order, write_order
from mailgm.parts.carried_armies.rules import ArmyAboard
from mailgm.reports.plans import describe_plans
from mailgm.rules import plans, play
from mailgm.rules.reasons import NothingAboard
from tests.parts.middle_earth.table import mordor, third_age

TAKES, DROPS, MOVES = "*SA SHI TAKES THE RING", "*SA SHI DROPS THE RING", "*SA SHI - BRE"
PUTS_ON, TAKES_OFF = "*SA SHI PUTS ON THE RING", "*SA SHI TAKES OFF THE RING"
LANDS = "F+SA ICE DISEMBARKS TO ARN"


def reading(game, power, text):
    return read_orders(text.splitlines(), game.variant, play.view(game.variant, game.position, power), power)


def eriador():
    return third_age(ERIADOR="*SA SHI, F+SA ICE, SA EVE, F LHU", ring="SHI lying")


def assert_reads(game, power, text, meant):
    """And each order reads back the same from both of its written forms."""
    orders = game.read(power, text)
    assert sorted(write_order(order, game.variant) for order in orders) == sorted(meant)
    for order in orders:
        assert game.read(power, write_order(order, game.variant)) == [order]
        assert game.read(power, print_order(order, game.variant)) == [order]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("SA Shire takes the Ring", [TAKES]),
        ("*SA The Shire picks up the One Ring.", [TAKES]),
        ("shire picks the ring up", [TAKES]),
        ("Take the Ring", [TAKES]),
        ("Please take the ring with SA Shire", [TAKES]),
        ("Drop the Ring in the Shire", [DROPS]),
        ("SA Shire leaves the Ring", [DROPS]),
        ("SA Shire Puts On The Ring", [PUTS_ON]),
        ("SA Shire puts the Ring on", [PUTS_ON]),
        ("A Shi - wear ring", [PUTS_ON]),
        ("SA Shire takes off the Ring", [TAKES_OFF]),
        ("SA Shire takes the Ring off", [TAKES_OFF]),
        ("SA Shire takes the Ring and puts it on", [TAKES, PUTS_ON]),
        ("SA Shire takes the Ring and moves to Bree", [TAKES, MOVES]),
        ("SA Shire carries the Ring to Bree", [TAKES, MOVES]),
        ("SA Shire-Bree with the Ring", [TAKES, MOVES]),
        ("SA Shire-Bree (dropping the Ring)", [DROPS, MOVES]),
        ("SA Shire-Bree and drops the Ring", [DROPS, MOVES]),
        ("SA Shire holds and takes the Ring", [TAKES, "*SA SHI H"]),
        ("SA Shire drops the Ring; SA Shire-Bree", [DROPS, MOVES]),
        ("SA Evendim-Arnor, take the Ring", [TAKES, "SA EVE - ARN"]),
        ("Always take the Ring.", ["ALWAYS TAKE THE RING"]),
        ("If I find the Ring, take it", ["ALWAYS TAKE THE RING"]),
        ("Take the Ring if found", ["ALWAYS TAKE THE RING"]),
        ("F Lhun (E) SA Evendim", ["SA EVE - LHU"]),
        ("SA Evendim-Lhun (embark)", ["SA EVE - LHU"]),
        ("Never pick up the ring", ["NEVER TAKE THE RING"]),
        ("F Ice Bay of Forochel(D)SA; SA Ice Bay of Forochel-Arnor", [LANDS]),
        ("F Ice Bay (D) SA\nSA Ice Bay-Arnor", [LANDS]),
        ("SA Ice Bay-Arnor, F Ice Bay (D) SA", [LANDS]),
        ("SA Ice Bay-Arnor", [LANDS]),
        ("F Ice Bay (D) SA; SA Shire-Bree; SA Ice Bay-Arnor", [LANDS, MOVES]),
        ("F Ice Bay(D)SA-Arnor", [LANDS]),
        ("F Ice Bay (D) SA Ice Bay-Arnor", [LANDS]),
        ("F Ice Bay lands its army in Arnor", [LANDS]),
        ("SA Ice Bay disembarks at Arnor", [LANDS]),
        ("Disembark SA Ice Bay to Arnor", [LANDS]),
        ("F Ice Bay-Arnor", ["F+SA ICE - ARN"]),
        ("SA Evendim boards F Lhun", ["SA EVE - LHU"]),
        ("F Lhun embarks SA Evendim", ["SA EVE - LHU"]),
        ("SA Evendim (S) SA Ice Bay-Arnor", ["SA EVE S SA ICE - ARN"]),
        ("SA Evendim (S) F Ice Bay (D) SA-Arnor", ["SA EVE S F+SA ICE - ARN"]),
        ("SA Evendim (S)\nSA Ice Bay-Arnor", ["SA EVE S SA ICE - ARN", LANDS]),
        ("SA Evendim (S)\nSA Shire puts on the Ring", ["SA EVE S *SA SHI", PUTS_ON]),
        ("Eriador declares war on Mordor", ["DECLARE WAR ON MORDOR"]),
    ],
)
def test_eriadors_orders(text, meant):
    assert_reads(eriador(), "ERIADOR", text, meant)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("PERMIT Rohan", ["PERMIT ROHAN"]),
        ("Gondor permits Rohan to enter Minas Tirith.", ["PERMIT ROHAN"]),
        ("I give permission to Rohan and Umbar", ["PERMIT ROHAN", "PERMIT UMBAR"]),
        ("Allow Rohan's SA Anorien into Minas Tirith", ["PERMIT ROHAN"]),
        ("Withdraw permission from Rohan", ["DO NOT PERMIT ROHAN"]),
        ("PERMIT Rohan, SA Cair Andros-Anorien", ["PERMIT ROHAN", "SA CAI - ANO"]),
        ("SA Cair Andros (S) Minas Tirith", ["SA CAI S SA MTI"]),
    ],
)
def test_gondors_orders(text, meant):
    assert_reads(third_age(GONDOR="SA CAI"), "GONDOR", text, meant)


@pytest.mark.parametrize("text", ["the garrison", "the garrison of Minas Tirith", "Minas Tirith garrison"])
def test_the_garrison_can_be_supported_by_name(text):
    game = third_age(GONDOR="SA CAI", MORDOR="DA OSG").play(GONDOR=f"SA Cair Andros supports {text}", MORDOR="OSG-MTI")
    assert game.json["garrison"]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("DA Poros converts", ["DA POR CONVERTS"]),
        ("DA Poros converts to a fleet", ["DA POR CONVERTS"]),
        ("Convert DA Poros to DF", ["DA POR CONVERTS"]),
        ("DA Poros becomes DF", ["DA POR CONVERTS"]),
        ("DA Poros gives the Ring to Lebennin", ["DA POR GIVES THE RING TO LEB"]),
        ("DA Poros hands the Ring on to SA Lebennin", ["DA POR GIVES THE RING TO LEB"]),
        ("Give the Ring to Rohan", ["DA POR GIVES THE RING TO ITH"]),
    ],
)
def test_orders_in_mordor_versus_the_world(text, meant):
    assert_reads(mordor(GONDOR="DA POR, SA LEB", ROHAN="SA ITH", ring="POR carried"), "GONDOR", text, meant)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("F Ice Bay (D) SA", "where the army lands"),
        ("SA Shire drops the Ring in Bree", "before it moves"),
        ("SA Shire-Bree and puts on the Ring", "uses the unit's move"),
        ("SA Shire puts on the Ring and moves to Bree", "uses the unit's move"),
        ("PERMIT Rohna", "Rohna"),
        ("Declare war on Gondro", "Gondro"),
        ("Permit Rohan to enter Lebennin", "Only Minas Tirith"),
        ("IF Mordor has the Ring THEN BUILD SA Shire", "secret"),
    ],
)
def test_what_cannot_be_meant_is_refused_with_the_reason(text, says):
    read = reading(eriador(), "ERIADOR", text)
    assert not read.sheet
    assert says in " ".join(error.message for error in read.errors)


@pytest.mark.parametrize(
    "text", ["I have the Ring!", "I think Mordor will take the Ring.", "Take it or leave it", "Allow me to explain"]
)
def test_talk_is_no_order(text):
    assert reading(eriador(), "ERIADOR", text).is_empty


@pytest.mark.parametrize("joint", ["; ", ", ", "\n"])
def test_a_landing_from_an_empty_fleet_does_not_move_the_fleet(joint):
    game = third_age(ERIADOR="F ICE").play(ERIADOR=f"F Ice Bay(D)SA{joint}SA Ice Bay-Arnor")
    assert (game.units("ERIADOR"), type(game.reason("ICE"))) == ("F ICE", NothingAboard)


def test_an_army_aboard_gives_no_support():
    assert eriador().play(ERIADOR="SA Ice Bay (S) SA Evendim-Arnor").reason("ICE") == ArmyAboard()


def follow_through(game, power, text, **others):
    """Play up to the next moves as the judge does, with the orders that the power's plans yield."""
    variant, read, recent = game.variant, reading(game, power, text), []
    assert not (read.errors or read.questions or any("can't be legal" in note.message for note in read.notes)), read
    sheet, orders = read.sheet, [order for other, each in others.items() for order in game.read(other, each)]
    assert all(describe_plans(sheet, variant))
    while not recent or (game.position.phase.kind != "moves" and not game.position.ending):
        game.played = play.play(variant, game.position, [*orders, *sheet.orders])
        game.position, orders = game.played.position, []
        recent.append(play.seen_by(variant, game.played, power))
        sheet = plans.follow(variant, power, sheet, recent[-1].position, recent).sheet
    return [result for played in recent for result in played.results], sheet


@pytest.mark.parametrize(
    ("season", "plan", "ring"),
    [
        ("Tuille", "LAIRE:\nSA Shire takes the Ring", "FRC carried"),
        ("Tuille", "IF I find the Ring THEN SA Shire takes the Ring", "FRC carried"),
        ("Tuille", "IF I find the Ring THEN take the Ring and put it on", "FRC worn"),
        ("Tuille", "Yavie 3001\nSA Forochel takes the Ring and puts it on", "FRC worn"),
        ("Tuille", "YAVIE\nSA Shire takes the Ring and gives it to Imladris", "IML carried"),
        ("Tuille", "Yavie:\nIF SA Shire-Forochel fails THEN SA Shire takes the Ring", "FRC lying"),
        ("Tuille", "Yavie:\nIF SA Shire finds the Ring THEN SA Shire takes the Ring", "FRC carried"),
        ("Tuille", "Yavie:\nIF DA Imladris finds the Ring THEN SA Shire takes the Ring", "FRC lying"),
        ("Tuille", "Yavie:\nIF the Ring is in Forochel THEN SA Shire takes the Ring", "FRC carried"),
        ("Tuille", "Yavie:\nIF I don't have the Ring THEN SA Shire takes the Ring", "FRC carried"),
        ("Tuille", "Yavie:\nIF Mordor wears the Ring THEN SA Shire takes the Ring", "FRC lying"),
        ("Quelle", "Hrive 3001:\nSA Shire takes the Ring\nCoire 3001:\nSA Shire puts on the Ring", "FRC worn"),
        (
            "Quelle",
            "ALWAYS TAKE THE RING\nCoire:\nIF I have the Ring THEN SA Shire gives the Ring to Imladris",
            "IML carried",
        ),
    ],
)
def test_conditional_ring_orders_name_a_unit_by_where_it_began_or_stands(season, plan, ring):
    game = mordor(phase=f"{season} 3001", ARNOR="SA SHI, DA IML", ring="FRC lying")
    follow_through(game, "ARNOR", f"SA Shire-Forochel\n{plan}")
    assert game.ring == ring


def test_a_conditional_order_goes_with_a_retreat():
    game = mordor(ARNOR="SA SHI", MORDOR="DA FRC", ring="SHI carried")
    letter = "SA Shire holds (retreat: Brandywine)\nIF SA Shire is dislodged THEN SA Shire puts on the Ring"
    follow_through(game, "ARNOR", letter, MORDOR="FRC-SHI")
    assert game.ring == "BRA worn"


def test_a_planned_ring_order_that_cannot_be_obeyed_gets_its_reason():
    results, _ = follow_through(mordor(ARNOR="SA SHI"), "ARNOR", "SA Shire holds\nYavie:\nSA Shire takes the Ring")
    assert [result.private for result in results if not result.ok] == [True]


def test_in_third_age_a_conditional_putting_on_waits_for_the_next_moves():
    game = third_age(ERIADOR="*SA SHI", ring="BRE lying")
    _, sheet = follow_through(
        game, "ERIADOR", "SA Shire-Bree\nIF I find the Ring THEN SA Bree takes the Ring and puts it on"
    )
    assert (game.ring, [write_order(order, game.variant) for order in sheet.orders]) == (
        "BRE carried",
        ["*SA BRE PUTS ON THE RING"],
    )


@pytest.mark.parametrize(
    ("orders", "left"),
    [
        ("F Ice Bay holds\nREMOVE SA Ice Bay", "F ICE"),
        ("SA Ice Bay-Arnor\nREMOVE SA Ice Bay", "F ICE"),
        ("SA Ice Bay-Arnor\nREMOVE F Ice Bay", "SA ARN"),
    ],
)
def test_a_planned_removal_tells_the_fleet_from_its_army(orders, left):
    game = third_age(phase="Late Narië 3008", ERIADOR="F+SA ICE", centers={"ERIADOR": "SHI"})
    follow_through(game, "ERIADOR", orders)
    assert game.units("ERIADOR") == left


@pytest.mark.parametrize(
    ("text", "meant"),
    [("SA Ice-Arn, F Ice holds", LANDS), ("F Ice holds, SA Ice-Arn", LANDS), ("SA Ice-Arn, SA Ice holds", "SA ICE H")],
)
def test_a_fleets_hold_leaves_its_armys_landing_in_force(text, meant):
    game = eriador()
    assert [write_order(order, game.variant) for order in game.read("ERIADOR", text)] == [meant]


def test_a_number_may_give_an_armys_size_and_a_label_may_be_misspelt():
    game = mordor(ROHAN="DA FAN, SA EDO")
    text = "Rohn: 2A Fangorn-Isengard, 1A Edoras S 2A Fangorn-Isengard"
    assert_reads(game, "ROHAN", text, ["DA FAN - ISE", "SA EDO S DA FAN - ISE"])
