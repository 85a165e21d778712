"""Orders among a player's own words: what is obeyed, what is offered, and what is never passed over."""

import pytest

from mailgm.language.orders.read import read_orders
from mailgm.language.positions import read_position
from tests.language.letters import SHELF, STANDARD, read, written

_POSITIONS = {
    "moves": {
        "phase": "F1902M",
        "units": {
            "GERMANY": ["A MUN", "A RUH", "A KIE", "F HOL", "F DEN"],
            "FRANCE": ["A BUR", "A BEL"],
            "ENGLAND": ["F NTH"],
            "RUSSIA": ["F SWE"],
        },
    },
    "convoy": {"phase": "F1902M", "units": {"GERMANY": ["A HOL", "F NTH", "F ENG"]}},
    "retreat": {
        "phase": "F1902R",
        "units": {"GERMANY": ["A MUN"], "ENGLAND": ["F DEN"]},
        "dislodged": {"GERMANY": ["F DEN"]},
    },
    "builds": {"phase": "W1902A", "units": {"GERMANY": ["A RUH"]}},
    "removal": {"phase": "W1902A", "units": {"GERMANY": ["A MUN", "F KIE", "F HEL", "F BAL"]}},
}


def german(text, position="moves", **more):
    return read_orders(text.split("⏎"), STANDARD, read_position(_POSITIONS[position], STANDARD, ""), "GERMANY", **more)


def offers(reading):
    return [written(sorted(a.sheet.orders, key=lambda order: order.slot)) for q in reading.questions for a in q.answers]


@pytest.mark.parametrize(
    "text",
    [
        "Thanks for running this. My opening:⏎A Mun-Sil",
        "The usual:⏎A Mun-Sil",
        "Centre:⏎A Mun-Sil",
        "Blitzkrieg please: Mun-Sil",
        "GERMANY (Pulaski), Fall 1902: A Mun-Sil.",
        "1971AB, Germany, Fall 1902: A Mun-Sil",
        "I don't trust him, so A Mun-Sil",
        "I'll go with A Mun-Sil",
        "Put me down for A Mun-Sil for now",
        "Munich heads for Silesia",
        "A Mun-Sil rather than Boh",
        'A Mun-Sil⏎--⏎Geoff⏎"A Par-Bur, A Mar S A Par-Bur: the only civilised opening" - my old GM',
    ],
)
def test_words_that_lead_up_to_an_order_leave_it_filed(text):
    assert written(german(text).sheet.orders) == "A MUN - SIL"


@pytest.mark.parametrize(
    "text",
    [
        "In my dreams, A Mun-Sil",
        "Tom reckons he will come, so A Mun-Sil",
        "He is coming, so A Bur-Mun",
        "Italy's plan, Fall 1902: A Mun-Sil",
        "Tom's opening:⏎A Mun-Sil",
        "Denmark attacks the English fleet in the North Sea. Holland supports the attack.",
        "Have Denmark help the Russian hold Sweden",
    ],
)
def test_talk_that_may_only_mention_an_order_files_none(text):
    reading = german(text)
    assert not reading.sheet
    assert reading.questions


@pytest.mark.parametrize(
    ("position", "text", "filed"),
    [
        ("moves", "A Mun-Bur rather than Sil⏎A Ruh H", "A MUN - BUR; A RUH H"),
        ("moves", "A Kie-Ber⏎A Mun-Holds⏎A Ruh-S-A Mun", "A KIE - BER; A MUN H; A RUH S A MUN"),
        ("moves", "Kie-Ber, Ruh-S-Mun", "A KIE - BER; A RUH S A MUN"),
        ("moves", "F Hol-S-A Bel", "F HOL S A BEL"),
        ("moves", "A Mun-Bur, A Ruh S - Bur", "A MUN - BUR; A RUH S A MUN - BUR"),
        ("convoy", "Convoy Holland to Yorkshire", "A HOL - YOR VIA; F NTH C A HOL - YOR"),
        ("convoy", "Convoy Holland to Yorkshire⏎F Nth H", "A HOL - YOR VIA; F NTH H"),
        ("retreat", "Oh well, F Den-Ska", "F DEN R SKA"),
        ("builds", "Fleets in Kiel and Berlin", "F KIE B; F BER B"),
        ("builds", "fleet Kiel and army Berlin for my two builds", "F KIE B; A BER B"),
        ("removal", "Lost Denmark, so remove F Hel please.", "F HEL D"),
        ("removal", "Remove F Hel. Munich, Kiel and Baltic stay.", "F HEL D"),
    ],
)
def test_orders_are_filed_as_meant(position, text, filed):
    assert written(german(text, position).sheet.orders) == filed


def test_half_of_a_convoy_in_words_draws_an_offer_of_the_other_half():
    assert offers(german("Convoy Holland to Yorkshire with the North Sea", "convoy")) == ["A HOL - YOR VIA"]
    assert offers(read("Convoy London to Belgium")) == ["F ENG C A LON - BEL", "F NTH C A LON - BEL"]
    on_file = german("A Hol-Yor", "convoy").sheet
    assert not german("Convoy Holland to Yorkshire with the North Sea", "convoy", on_file=on_file).questions


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("Munich storms Burgundy with Ruhr backing it up. Kiel fills the gap.", "A KIE - MUN; {attack}"),
        ("Burgundy is the target. Munich goes in, and the Ruhr lends a hand.", "{attack}"),
        ("Munich isn't going anywhere. Ruhr and Kiel both prop it up.", "A KIE S A MUN; A MUN H; A RUH S A MUN"),
        ("Don't send Denmark to Sweden after all. Leave it where it is.", "F DEN H"),
        ("Belgium must fall, and the Ruhr goes in. Everything else holds.", "A RUH - BEL"),
        ("France suggested these:⏎> A Mun-Bur⏎> A Ruh S A Mun-Bur⏎Please use them.", "{attack}"),
    ],
)
def test_the_first_offer_is_what_the_prose_says(text, offered):
    assert offers(german(text))[0] == offered.format(attack="A MUN - BUR; A RUH S A MUN - BUR")


def test_a_plural_is_offered_whole():
    assert offers(german("The fleets stay home")) == ["F DEN H; F HOL H"]


def test_a_quotation_that_nothing_adopts_is_not_offered():
    assert not german("> A Mun-Bur⏎I have posted my subscription.").questions


def test_a_few_legal_choices_are_all_offered_when_the_words_do_not_settle_one():
    assert "F DEN D" in offers(german("It isn't worth saving.", "retreat"))
    assert not german("I have posted my subscription.", "retreat").questions


@pytest.mark.parametrize(
    "text", ["A Par-Bur, the other to Gascony", "One Paris army goes off to Burgundy and the other one to Gascony"]
)
def test_the_other_is_the_rest_of_a_pile_and_its_offer_keeps_the_first_order(text):
    variant = SHELF.by_id("1958")
    position = read_position({"phase": "S1901M", "units": {"FRANCE": ["A PAR", "A PAR", "A MAR"]}}, variant, "")
    (answer,) = read_orders([text], variant, position, "FRANCE").questions[0].answers
    assert sorted(written(answer.sheet.orders, variant).split("; ")) == ["A PAR - BUR", "A PAR - GAS"]


@pytest.mark.parametrize(
    "line",
    [
        "my cat walked over the keys, those aren't right",
        "That's the plan Italy is pushing",
        "Don't act on these yet",
        "The above is merely illustrative",
        "This came from my brother",
        "What do you reckon?",
        "Only thinking out loud, nothing to enter.",
        "Can you confirm that these were my orders last autumn?",
    ],
)
def test_talk_that_points_at_the_orders_and_does_not_approve_puts_them_in_doubt(line):
    reading = german(f"A Mun-Sil⏎A Ruh H⏎{line}")
    assert written(reading.questions[0].candidates) == "A MUN - SIL; A RUH H"


@pytest.mark.parametrize(
    "line",
    [
        "That's all for now.",
        "These are final.",
        "Let me know if that's not clear.",
        "Sorry these are late!",
        "Please confirm you got these.",
        "I loved that issue",
    ],
)
def test_talk_that_takes_the_orders_as_sent_raises_no_doubt(line):
    assert not german(f"A Mun-Sil⏎{line}").questions


@pytest.mark.parametrize(
    ("text", "unused"),
    [
        ("I'm ill⏎A Mun-Sil", "I'm ill"),
        ("I am here⏎A Mun-Sil", "I am here"),
        ("Orders late, been ill⏎A Mun-Sil", "Orders late, been ill"),
        ("A Mun-Sil⏎Best,⏎Bob⏎Sent $10", "Sent $10"),
        ("A Mun-Sil⏎Bob⏎Please Extend Deadline", "Please Extend Deadline"),
    ],
)
def test_news_is_never_taken_for_a_courtesy(text, unused):
    assert german(text).unused == (unused,)


def test_orders_in_another_alphabet_are_not_passed_over():
    assert "alphabet" in german("Армия Мюнхен - Силезия").questions[0].message
    assert not german("A Mun-Sil⏎Иван Петров").questions


@pytest.mark.parametrize(
    "later",
    [
        "For reference, my spring moves⏎A Mun H",
        "PS Tell France I ordered this.⏎A Mun H",
        "--⏎Tony⏎A Mun-Bur forever",
        "Holiday plans are fixed. Munich to Kiel. Back on the 9th.",
        "In my other game I'm Italy. F Nap-Ion, A Rom-Apu.",
        "⏎Undecided⏎A Ruh-Bur",
    ],
)
def test_later_orders_that_do_not_belong_with_those_above_are_only_offered(later):
    reading = german(f"A Mun-Sil⏎{later}")
    assert written(reading.sheet.orders) == "A MUN - SIL"
    assert offers(reading)


@pytest.mark.parametrize(
    "later", ["Sorry, hang on.⏎A Mun H", "PS⏎A Mun H", "Austria just rang. Actually, A Mun H", "A Mun H"]
)
def test_a_later_order_that_is_a_change_replaces_the_earlier(later):
    assert written(german(f"A Mun-Sil⏎{later}").sheet.orders) == "A MUN H"


@pytest.mark.parametrize(
    "text",
    [
        "France has asked for the following. I have not agreed.⏎A Mun-Sil",
        "Quick rules question. A Mun-Sil, A Ruh-Mun. Who wins?",
        "Suppose this. A Mun-Sil.",
        "Last autumn. A Mun-Sil. Why did it fail?",
        "You printed⏎A Mun-Sil",
        "Boris, here's my plan, tell me what you think.⏎A Mun-Sil",
    ],
)
def test_any_sentence_of_the_talk_above_may_frame_the_orders(text):
    assert not german(text).sheet


@pytest.mark.parametrize(
    ("position", "text", "filed"),
    [
        ("builds", "I have A Ruh. Build F Kie.", "F KIE B"),
        ("removal", "Remove F Hel⏎Units: A Mun, F Kie, F Bal", "F HEL D"),
        ("removal", "I want to keep three, A Mun, F Kie, F Bal.", ""),
        ("removal", "Remove F Hel. A Mun and F Kie stay.", "F HEL D"),
    ],
)
def test_a_list_of_the_units_that_stay_orders_none_of_them(position, text, filed):
    assert written(german(text, position).sheet.orders) == filed


@pytest.mark.parametrize(
    ("text", "support"),
    [
        ("Munich to Burgundy⏎Ruhr supports Munich", "A RUH S A MUN - BUR"),
        ("Munich holds⏎Ruhr supports Munich", "A RUH S A MUN"),
        ("A Mun-Bur⏎A Ruh S A Mun", "A RUH S A MUN"),
        ("A Mun-Bur⏎A Ruh S⏎F Den-Ska⏎A Kie H", "A RUH S A MUN - BUR"),
    ],
)
def test_a_support_that_names_no_move_is_for_the_one_above_unless_it_is_in_full_notation(text, support):
    assert written(german(text).sheet.orders[1:2]) == support


@pytest.mark.parametrize(
    ("position", "text", "filed"),
    [
        ("retreat", "Skagerrak please", "F DEN R SKA"),
        ("retreat", "Hi Doug,⏎Fall back to the Baltic.⏎Thanks", "F DEN R BAL"),
        ("retreat", "Just disband it", "F DEN D"),
        ("builds", "Two fleets please, Kiel and Berlin", "F BER B; F KIE B"),
        ("removal", "F Hel has to go", "F HEL D"),
    ],
)
def test_a_few_words_that_can_mean_only_one_answer_are_obeyed(position, text, filed):
    reading = german(text, position)
    assert ("; ".join(sorted(written(reading.sheet.orders).split("; "))), reading.unread) == (filed, [])
    assert "nothing else" in reading.notes[-1].message


@pytest.mark.parametrize(
    ("position", "text"),
    [
        ("retreat", "Skagerrak?"),
        ("retreat", "Not Skagerrak"),
        ("retreat", "Sweden was lovely"),
        ("retreat", "Thanks,⏎Sweden"),
        ("removal", "Keep Kiel"),
        ("removal", "Fleet to Kiel"),
        ("builds", "Kiel please"),
        ("moves", "Silesia please"),
    ],
)
def test_a_few_words_that_may_mean_something_else_are_not(position, text):
    assert not german(text, position).sheet


@pytest.mark.parametrize(
    ("position", "text", "offered"),
    [
        ("removal", "Remove A Mun⏎Actually, remove F Hel", ["F HEL D"]),
        ("removal", "Remove A Mun.⏎⏎Sorry, no: I need that. Remove the Baltic fleet instead.", ["F BAL D"]),
        ("builds", "Build A Kie, A Ber⏎Sorry, I meant F Kie", ["A BER B; F KIE B"]),
        ("builds", "Build A Kie, A Ber, A Mun", []),
    ],
)
def test_a_correction_to_a_list_of_adjustments_is_not_taken_for_a_lower_preference(position, text, offered):
    assert offers(german(text, position))[:1] == offered


@pytest.mark.parametrize(
    "text",
    [
        "A Mun-Sil to keep the Tsar out⏎A Ruh S F Hol",
        "A Mun-Sil for the bounce⏎A Ruh S F Hol",
        "A Mun-Sil - wish me luck⏎A Ruh S F Hol",
        "Hi Doug - Munich to Silesia, Ruhr supports Holland",
        "Unit,Action,From,To⏎A Munich,move,,Silesia⏎A Ruhr,support,Holland,",
    ],
)
def test_a_reason_a_hope_or_a_table_leaves_the_orders_as_they_are(text):
    reading = german(text)
    assert (written(reading.sheet.orders), reading.unread) == ("A MUN - SIL; A RUH S F HOL", [])


@pytest.mark.parametrize("text", ["A Mun-Sil to be confirmed", "A Mun-Sil to keep him out unless he agrees"])
def test_a_reason_with_a_hedge_holds_the_order_back(text):
    assert not german(text).sheet


def test_a_list_with_no_dashes_is_cut_at_its_commas_and_line_ends():
    assert written(german("A Ruh S Mun Bur⏎A Kie S Ruh Mun").sheet.orders) == "A RUH S A MUN - BUR; A KIE S A RUH - MUN"
    assert written(german("mun bur, ruh s mun bur, kie h").sheet.orders) == "A MUN - BUR; A RUH S A MUN - BUR; A KIE H"


@pytest.mark.parametrize("text", ["A Mun-Sil. Nah. Hold.", "A Mun-Sil (changed to hold)"])
def test_a_lone_verb_that_corrects_is_for_the_last_unit(text):
    assert offers(german(text))[0] == "A MUN H"


def test_press_under_a_dateline_is_no_order():
    assert written(german("A Mun-Sil⏎MUN-BUR: Surrender now.").sheet.orders) == "A MUN - SIL"


def test_the_end_of_a_wrapped_move_never_joins_the_next_order():
    reading = german("Fall '02 moves for 1974-GK are A Mun-⏎Bur, A Ruh S A Mun-Bur")
    assert "A BUR S" not in written([*reading.sheet.orders, *reading.questions[0].candidates])
    assert offers(reading)[0].startswith("A MUN - BUR")


def test_a_stroke_is_a_move_in_a_list_that_commas_part():
    reading = german("A Munich/Burgundy, A Ruhr S A Munich/Burgundy, F Denmark/Skagerrak, A Kiel H")
    assert written(reading.sheet.orders) == "A MUN - BUR; A RUH S A MUN - BUR; F DEN - SKA; A KIE H"


def test_orders_in_an_unknown_language_are_not_passed_over():
    assert len(german("Laivasto Tanska - Ruotsi⏎Armeija Baijeri - Sleesia").questions) == 2
    assert not german("Thanks,⏎Bob Smith - Acme Ltd").questions


@pytest.mark.parametrize(
    "text",
    [
        "Marian wrote:⏎> I have nothing on file for you.⏎⏎A Mun-Sil",
        "Preliminary orders, in case I don't get back to you:⏎A Mun-Sil",
        "Elsewhere: Mun-Sil",
    ],
)
def test_these_introductions_are_neither_frames_nor_conditions(text):
    assert written(german(text).sheet.orders) == "A MUN - SIL"
