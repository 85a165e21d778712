"""What stands beside an order: a full stop, a heading, an apology, a reason. The cases are model-labelled."""

import pytest

from tests.language.letters import read, written
from tests.language.test_doubts import first_offer, italian


@pytest.mark.parametrize(
    ("text", "filed"),
    [
        ("par to gas. marseilles supports. picardy holds", "A PAR - GAS; A MAR S A PAR - GAS; A PIC H"),
        ("lon to bel, north sea convoys. picardy to brest", "A LON - BEL; F NTH C A LON - BEL; A PIC - BRE"),
        ("Par-Gas. Mar S. Pic H.", "A PAR - GAS; A MAR S A PAR - GAS; A PIC H"),
        ("A Mar S. A Par-Gas", "A MAR S A PAR - GAS"),
        ("Par-Gas. Mar S. Bur.", "A PAR - GAS; A MAR S A BUR"),
    ],
)
def test_a_full_stop_ends_a_bare_support_unless_it_marks_a_short_form(text, filed):
    assert written(read(text).sheet.orders) == filed


@pytest.mark.parametrize("heading", ["North:⏎", "North⏎", "North: "])
def test_a_heading_and_the_next_province_are_not_one_misspelt_name(heading):
    assert written(read(f"{heading}stp-fin").sheet.orders) == "F STP/SC - FIN"


@pytest.mark.parametrize(
    "remark",
    ["^ what I should have done last year", "That's what Turkey wants me to do.", "This is what I told Austria."],
)
def test_orders_that_the_line_below_disowns_are_only_offered(remark):
    reading = italian(f"A Ven-Pie⏎⏎{remark}")
    assert not reading.sheet
    assert first_offer(reading) == ["A VEN - PIE"]


@pytest.mark.parametrize(
    "text",
    [
        "FRANCE F'01: A Par-Gas",
        "Orders for the fall are A Par-Gas",
        "Prelims, may change before Friday:⏎A Par-Gas",
        "A Par-Gas (sorry Bob)",
        "A Par-Gas⏎That's what you get!",
        "Paris down to Gascony",
    ],
)
def test_harmless_words_leave_an_order_filed(text):
    reading = read(text)
    assert (written(reading.sheet.orders), reading.questions, reading.errors) == ("A PAR - GAS", (), ())


@pytest.mark.parametrize(
    "text",
    ["S'01: A Par-Gas", "My orders for the spring are A Par-Gas", "A Par-Gas (sorry Pic)", "A Par-Gas. Sorry Pci"],
)
def test_a_past_season_or_a_correction_holds_an_order_back(text):
    reading = read(text)
    assert not reading.sheet
    assert reading.errors


def test_the_other_one_may_be_waived():
    assert written(read("Build A Par, waive the other one", "builds").sheet.orders) == "A PAR B; WAIVE"


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("Austria claims he is ordering Tyr S Ven-Pie. I doubt it, so Venice had better stay", "A VEN H"),
        ("Ejército Venecia a Trieste", "A VEN - TRI"),
        ("Neither Venice nor Apulia is moving", "A APU H; A VEN H"),
        ("A Ven-Rom⏎A Apu S A Ven-Rom⏎No, the other way round", "A APU - ROM; A VEN S A APU - ROM"),
    ],
)
def test_the_offer_is_what_the_writer_decided(text, offered):
    assert first_offer(italian(text)) == offered.split("; ")
