"""Corrections below the orders, and harmless words beside them. The cases are model-labelled."""

import pytest

from mailgm.language.orders.read import read_orders
from mailgm.language.positions import read_position
from mailgm.reports.plans import describe_plans
from tests.language.letters import SHELF, STANDARD, read, written
from tests.language.test_doubts import first_offer, italian


@pytest.mark.parametrize(
    "correction",
    ["For Pie read Tus", "s/Pie/Tus/", "Tus, not Pie", "Pie -> Tus", "replace Piedmont with Tuscany", "argh, Tus"],
)
def test_a_correction_that_names_no_unit_offers_the_amended_order(correction):
    reading = italian(f"A Ven-Pie⏎F Ion-Tun⏎{correction}")
    assert written(reading.sheet.orders) == "A VEN - PIE; F ION - TUN"
    assert first_offer(reading) == ["A VEN - TUS"]
    assert reading.sheet.orders[0] in reading.questions[0].candidates


@pytest.mark.parametrize(
    ("phase", "text", "offered"),
    [
        ("moves", "F Mao-Spa(nc)⏎A Par H⏎that should be the south coast", "F MAO - SPA/SC"),
        ("moves", "F Mao-Spa(nc)⏎A Par H⏎*sc", "F MAO - SPA/SC"),
        ("moves", "A Lon-Bel⏎F Nth C A Lon-Bel⏎Holland, not Belgium", "A LON - HOL VIA; F NTH C A LON - HOL"),
        ("moves", "A Par-Gas⏎A Mar-Bur⏎other way round!", "A MAR - GAS; A PAR - BUR"),
        ("builds", "Build A Par, F Bre⏎for Bre read Mar", "A PAR B; F MAR B"),
    ],
)
def test_an_amendment_covers_coasts_builds_and_every_order_with_the_province(phase, text, offered):
    assert first_offer(read(text, phase)) == offered.split("; ")


def test_an_order_on_file_can_be_amended():
    assert first_offer(italian("For Pie read Tus", on_file=italian("A Ven-Pie").sheet)) == ["A VEN - TUS"]


def test_an_amendment_keeps_the_size_of_a_stack():
    variant = SHELF.by_id("militarism")
    position = read_position({"phase": "S1901M", "units": {"FRANCE": ["3C PAR"]}}, variant, "seed")
    reading = read_orders(["2C Par-Bur", "for Bur read Gas"], variant, position, "FRANCE")
    assert written(reading.questions[0].answers[0].sheet.orders, variant) == "2C PAR - GAS"


@pytest.mark.parametrize(
    "afterthought",
    [
        "Piedmont gives me the shivers",
        "Line 1 is a mistake",
        "Wrong game, sorry!",
        "Sit on these until I confirm",
        "Hold that thought",
    ],
)
def test_an_order_that_an_afterthought_bears_on_is_among_the_candidates(afterthought):
    reading = italian(f"A Ven-Pie⏎F Ion-Tun⏎⏎{afterthought}")
    assert "A VEN - PIE" in written(reading.questions[0].candidates)


def test_a_framed_order_lists_the_one_that_it_would_replace():
    reading = italian("A Ven-Pie⏎Rumour: A Ven-Tus")
    assert written(reading.questions[0].candidates) == "A VEN - TUS; A VEN - PIE"


@pytest.mark.parametrize(
    "text",
    [
        "The Doge commands:⏎A Ven-Pie, F Ion-Tun",
        "By decree of His Majesty:⏎A Ven-Pie, F Ion-Tun",
        "locked in: ven-pie, ion-tun",
        "ITALY [3]: A Ven-Pie, F Ion-Tun",
        "A Ven-Pie, F Ion-Tun ty",
        "A Ven-Pie, F Ion-Tun locked in",
        "A Ven-Pie as usual, F Ion-Tun",
        "A Ven-Pie, F Ion-Tun -- Ken",
        "A Ven - Pie, F Ion - Tun - Barb",
        "A Ven-Pie (agreed with Austria)⏎F Ion-Tun",
    ],
)
def test_flourishes_and_idle_remarks_hold_nothing_back(text):
    reading = italian(text)
    assert (written(reading.sheet.orders), reading.unread) == ("A VEN - PIE; F ION - TUN", [])


@pytest.mark.parametrize(
    "text",
    [
        "The Sultan commands:⏎A Ven-Pie",
        "Bad idea: A Ven-Pie",
        "A Ven-Pie someday",
        "A Ven-Pie looks fun",
        "A Ven-Pie vetoed",
        "A Ven-Pie once Austria agrees",
        "A Ven-Pie Tuskany",
        "A Ven-Pie -- Nope",
    ],
)
def test_words_that_may_qualify_an_order_still_hold_it_back(text):
    reading = italian(text)
    assert not reading.sheet
    assert reading.unread


def test_a_retreat_may_be_labelled_and_signed():
    reading = read("A Bur-Gas (retreat)⏎Barb", "retreats")
    assert (written(reading.sheet.orders), reading.unread) == ("A BUR R GAS", [])
    assert not read("A Bur-Gas (retreat)").sheet


def test_a_heading_may_count_the_builds():
    assert written(read("BUILDS 2:⏎A Par⏎F Bre", "builds").sheet.orders) == "A PAR B; F BRE B"


@pytest.mark.parametrize(
    ("text", "filed"),
    [
        ("everything holds bar Ven", "A APU H; F ION H"),
        ("all but Apu and Ion hold", "A VEN H"),
        ("All hold except Venice, which goes to Piedmont", "A APU H; A VEN - PIE; F ION H"),
        ("A Ven-Pie⏎unordered units hold", "A APU H; A VEN - PIE; F ION H"),
        ("A Ven-Pie. Any unit not mentioned holds.", "A APU H; A VEN - PIE; F ION H"),
        ("both armies hold", "A APU H; A VEN H"),
    ],
)
def test_holds_for_many_units(text, filed):
    reading = italian(text)
    assert (sorted(written(reading.sheet.orders).split("; ")), reading.unread) == (filed.split("; "), [])


def test_offers_work_together():
    assert first_offer(italian("Apulia gets a ride to Tunis")) == ["A APU - TUN VIA", "F ION C A APU - TUN"]
    assert first_offer(italian("both armies swarm into Rome")) in (
        ["A APU - ROM", "A VEN S A APU - ROM"],
        ["A APU S A VEN - ROM", "A VEN - ROM"],
    )


def test_moves_under_an_unreadable_if_are_offered_and_not_filed():
    reading = italian("If it's not too late, A Ven-Pie and F Ion-Tun")
    assert (bool(reading.sheet), first_offer(reading)) == (False, ["A VEN - PIE", "F ION - TUN"])


@pytest.mark.parametrize(
    ("text", "plan"),
    [
        ("A Ven H⏎If the Austrians smash through, Venice retreats to Tus or Rom", "Retreat A Ven to Tus or Rom"),
        ("A Ven H⏎If Venice gets clobbered, scarper to Rome", "Retreat A Ven to Rom"),
        ("Builds up to my entitlement would ideally be a fleet for Naples", "Build F Nap"),
        ("If fate is unkind, remove A Apu", "Remove A Apu"),
    ],
)
def test_unread_words_about_a_later_phase_get_the_offer_of_a_plan_and_not_of_a_move(text, plan):
    reading = italian(text)
    (answer,) = reading.questions[0].answers
    assert not (reading.sheet.plans or answer.sheet.orders)
    assert describe_plans(answer.sheet, STANDARD) == describe_plans(italian(plan).sheet, STANDARD)


@pytest.mark.parametrize(
    "line",
    [
        "Real orders to follow",
        "(my toddler typed that)",
        "Just A Test",
        "These are placeholders",
        "Sent by accident",
        "lol no",
        "or maybe not",
        "keep my old ones",
    ],
)
def test_a_line_that_disowns_the_orders_offers_to_withdraw_them_all(line):
    reading = italian(f"A Ven-Pie⏎F Ion-Tun⏎{line}")
    (question,) = reading.questions
    assert question.answers[0].withdraws == reading.sheet.orders
    assert len(reading.sheet.orders) == 2


@pytest.mark.parametrize("line", ["Hope that works!", "Good luck in your other game", "Too early to tell who wins"])
def test_talk_that_disowns_nothing_raises_no_doubt(line):
    assert not italian(f"A Ven-Pie⏎F Ion-Tun⏎{line}").questions


@pytest.mark.parametrize("text", ["Ship London over to Norway", "Sail London to Norway"])
def test_shipping_an_army_offers_the_fleets_order_unless_the_fleet_has_one(text):
    assert first_offer(read(text)) == ["F NTH C A LON - NWY"]
    assert not read(f"{text}⏎F Nth C A Lon-Nwy").questions
    assert not read(f"{text}⏎F Nth H").questions
    assert not read(text, on_file=read("F Nth C A Lon-Nwy").sheet).questions


def test_an_exception_that_counts_out_an_order_offers_to_withdraw_it():
    reading = italian("A Ven-Pie⏎F Ion-Tun⏎except the first")
    assert written(reading.questions[0].answers[0].withdraws) == "A VEN - PIE"
