"""Orders that stand under a guess, a memory or a heading, or over words that disown them. All are model-labelled."""

import pytest

from tests.language.letters import read, written
from tests.language.test_doubts import first_offer, italian


def offers(reading):
    return [written(question.answers[0].sheet.orders) for question in reading.questions]


@pytest.mark.parametrize(("one", "other"), [("East:", "West:"), ("First:", "Second:"), ("1)", "2)")])
def test_two_headed_sets_for_one_unit_are_both_only_offered(one, other):
    reading = italian(f"{one}⏎F Ion-Aeg⏎⏎{other}⏎F Ion-Tun")
    assert not reading.sheet
    assert offers(reading) == ["F ION - AEG", "F ION - TUN"]


@pytest.mark.parametrize(
    ("text", "filed", "offered"),
    [
        ("I haven't picked yet.⏎A Ven H", "", "A VEN H"),
        ("Last year I tried⏎A Ven-Pie", "", "A VEN - PIE"),
        ("Back in the spring I had⏎A Ven H⏎F Ion-Tun⏎⏎So far:⏎A Ven-Pie", "A VEN - PIE", "A VEN H; F ION - TUN"),
        ("It once went like so⏎A Ven H⏎F Ion-Tun⏎⏎My orders:⏎A Ven-Pie", "A VEN - PIE", "A VEN H; F ION - TUN"),
        ("I reckon Austria goes for⏎A Tyr-Pie⏎⏎Hence:⏎A Ven H", "A VEN H", "A TYR - PIE"),
        ("Word on the street⏎A Tyr-Pie⏎F Tri-Adr⏎⏎So:⏎A Ven H", "A VEN H", "A TYR - PIE; F TRI - ADR"),
        ("Last turn I ordered:⏎North:⏎A Ven H⏎⏎South:⏎F Ion-Tun", "", "A VEN H; F ION - TUN"),
        ("Austria has asked me for⏎A Ven-Pie", "", "A VEN - PIE"),
        ("My brother would have gone⏎A Ven-Pie", "", "A VEN - PIE"),
        ("A Ven-Pie⏎Disregard everything above, I'll write before Friday", "", "A VEN - PIE"),
        ("A Ven-Pie⏎Please ignore this email", "", "A VEN - PIE"),
        ("A Ven-Pie⏎⏎That's awful. Forget I sent that, I'll write again.", "", "A VEN - PIE"),
    ],
)
def test_orders_that_may_not_be_meant_are_offered(text, filed, offered):
    reading = italian(text)
    assert written(reading.sheet.orders) == filed
    assert offers(reading) == [offered]


@pytest.mark.parametrize(
    "text",
    [
        "What a week I had⏎A Ven H⏎F Ion-Tun",
        "I couldn't decide but here goes.⏎A Ven H⏎F Ion-Tun",
        "Thanks, just what I was looking at⏎A Ven H⏎F Ion-Tun",
        "1)⏎A Ven H⏎⏎2)⏎F Ion-Tun",
        "Lovely weather here⏎A Ven-Pie⏎F Ion-Tun⏎⏎Oops⏎A Ven H",
        "Home front:⏎A Ven H⏎⏎Abroad:⏎F Ion-Tun",
        "A new set, which overrides any earlier one:⏎A Ven H⏎F Ion-Tun",
        "A Ven H⏎F Ion-Tun⏎Keep up the good work, thanks a lot",
    ],
)
def test_harmless_words_leave_the_orders_filed(text):
    reading = italian(text)
    assert written(reading.sheet.orders) == "A VEN H; F ION - TUN"
    assert not (reading.questions or reading.errors)


@pytest.mark.parametrize("text", ["North: A Par H", "North:⏎A Par H", "North⏎A Par H"])
def test_a_point_of_the_compass_over_an_order_is_no_unit(text):
    reading = read(text)
    assert written(reading.sheet.orders) == "A PAR H"
    assert not (reading.questions or reading.errors)


def test_a_slip_for_supports_between_two_provinces_is_read_with_a_note():
    reading = italian("Apulia suports Venice")
    assert written(reading.sheet.orders) == "A APU S A VEN"
    assert reading.notes


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("No time! Just have the whole lot stand.", "A APU H; A VEN H; F ION H"),
        ("None of the armies move", "A APU H; A VEN H"),
        ("La flotta va nell'Egeo", "F ION - AEG"),
        ("I had Venice going to Piedmont; it ought to be Tuscany", "A VEN - TUS"),
        ("A Ven-Rom⏎A Apu S A Ven-Rom⏎Switch their roles", "A APU - ROM; A VEN S A APU - ROM"),
    ],
)
def test_loose_words_are_offered(text, offered):
    assert first_offer(italian(text)) == offered.split("; ")


def test_each_answer_under_a_quoted_order_is_about_that_unit():
    reading = italian("> A Ven-Pie⏎hold instead⏎> F Ion-Tun⏎make it Greece⏎> A Apu H⏎yes keep this")
    assert not reading.sheet
    assert offers(reading) == ["A VEN H", "F ION - GRE", "A APU H"]


def test_talk_under_a_quoted_order_offers_nothing():
    assert not italian("> A Ven-Pie⏎Thanks, got it. How is the family?").questions


@pytest.mark.parametrize(
    "afterthought",
    [
        "No. Back to the drawing board.",
        "Hmm, rubbish. I'll have another go tomorrow.",
        "Scrap the lot, I'll send a new letter tonight",
        "Actually don't use what I just sent, new ones coming in my next email",
    ],
)
def test_a_promise_of_other_orders_puts_these_in_doubt(afterthought):
    (question,) = italian(f"A Ven-Pie⏎F Ion-Tun⏎⏎{afterthought}").questions
    assert sorted(written(question.candidates).split("; ")) == ["A VEN - PIE", "F ION - TUN"]


@pytest.mark.parametrize("text", ["Just stand pat.", "No changes, sit tight."])
def test_a_hold_that_names_no_unit_is_a_doubt(text):
    assert italian(text).questions


@pytest.mark.parametrize(
    "talk",
    [
        "Oops, these are for my other game (Ararat), I'm only sending them so you can see. Don't use them here!",
        "These belong in a different game.",
        "These are just to show you. Don't use them.",
        "For my other game",
        "From the rulebook",
        "According to Sharp",
    ],
)
def test_orders_from_somewhere_else_are_only_offered(talk):
    reading = italian(f"{talk}⏎A Ven H⏎F Ion-Tun")
    assert not reading.sheet
    assert offers(reading) == ["A VEN H; F ION - TUN"]


@pytest.mark.parametrize("talk", ["Which is better?", "I keep dithering.", "Help me out"])
@pytest.mark.parametrize("gap", ["⏎", "⏎⏎"])
def test_two_unheaded_sets_under_talk_are_both_only_offered(talk, gap):
    reading = italian(f"{talk}{gap}A Ven H⏎F Ion-Tun⏎⏎A Ven-Pie⏎F Ion-Aeg")
    assert not reading.sheet
    assert offers(reading) == ["A VEN H; F ION - TUN", "A VEN - PIE; F ION - AEG"]


def test_a_request_to_choose_holds_back_the_orders_above_it():
    assert not italian("A Ven H⏎⏎A Ven-Pie⏎⏎Which do you prefer?").sheet


def test_a_doubt_above_the_orders_lists_them():
    reading = italian("I have too few armies for this to matter.⏎A Ven H⏎F Ion-Tun")
    (question,) = reading.questions
    assert len(reading.sheet.orders) == 2
    assert set(reading.sheet.orders) <= set(question.candidates)


def test_a_joke_below_the_orders_offers_to_withdraw_them():
    (question,) = italian("A Ven H⏎F Ion-Tun⏎⏎APRIL FOOL").questions
    assert written(question.answers[0].withdraws) == "A VEN H; F ION - TUN"


@pytest.mark.parametrize("text", ["Same as last turn please", "same again", "A Ven H⏎The others as before"])
def test_a_request_to_repeat_orders_is_a_doubt(text):
    assert italian(text).questions


@pytest.mark.parametrize(
    "text",
    [
        "Thanks for the gamestart. Nothing very original from me:⏎⏎A Ven-Pie",
        "Venice to Piedmont please Keith.",
        "From Dave⏎A Ven-Pie",
        "Sorry, I was busy in my other game.⏎A Ven-Pie",
        "Ven too Pie",
        "Ven ro Pie",
    ],
)
def test_everyday_wording_is_obeyed(text):
    reading = italian(text)
    assert written(reading.sheet.orders) == "A VEN - PIE"
    assert not (reading.questions or reading.errors)


@pytest.mark.parametrize(
    "text", ["Ven no Pie", "Venice to Piedmont please Austria", "Nothing final from me:⏎A Ven-Pie"]
)
def test_wording_that_is_only_like_that_is_not_obeyed(text):
    assert not italian(text).sheet
