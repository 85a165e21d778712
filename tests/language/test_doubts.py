"""Every stretch of a letter is obeyed, offered, shown as unused, or a courtesy."""

import random
import re

import pytest

from mailgm.language.orders.foreign_names import foreign_spellings
from mailgm.language.orders.grammar import language_of
from mailgm.language.orders.read import read_orders
from mailgm.language.orders.reading import Answer
from mailgm.language.positions import read_position
from tests.language.letters import SHELF, STANDARD, read, written

ITALY = read_position(
    {"phase": "S1902M", "units": {"ITALY": ["A VEN", "A APU", "F ION"], "AUSTRIA": ["A TYR", "F TRI"]}},
    STANDARD,
    "seed",
)


def italian(text, **more):
    return read_orders(text.split("⏎"), STANDARD, ITALY, "ITALY", **more)


def first_offer(reading):
    return sorted(written(reading.questions[0].answers[0].sheet.orders).split("; "))


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("the navy had best make for the Aegean", "F ION - AEG"),
        ("I'd be glad to support tyr to pie", "A VEN S A TYR - PIE"),
        ("Vennis wanders over to Tuskanee", "A VEN - TUS"),
        ("both my armies can sit still", "A APU H; A VEN H"),
        ("A Apu-Tun⏎and naturally the fleet ferries it", "F ION C A APU - TUN"),
        ("Venice storms Trieste while the fleet wanders to Greece", "A VEN - TRI; F ION - GRE"),
        ("A Ven-Pie, no wait, Tuscany", "A VEN - TUS"),
    ],
)
def test_unread_words_are_matched_to_legal_orders(text, offered):
    assert first_offer(italian(text)) == offered.split("; ")


@pytest.mark.parametrize(
    ("phase", "text", "offered"),
    [
        ("retreats", "the poor fleet scurries to Edinburgh", "F NTH R EDI"),
        ("builds", "Build A Par⏎oh and a boat for Brest", "A PAR B; F BRE B"),
    ],
)
def test_offers_suit_the_phase(phase, text, offered):
    assert first_offer(read(text, phase)) == offered.split("; ")


def test_offers_are_made_on_any_board():
    variant = SHELF.by_id("third-age")
    position = read_position({}, variant, "seed")
    unit = next(unit for unit in position.units if variant.powers[unit.power].played and unit.moves(variant.board))
    to = min(place.province for place in unit.moves(variant.board))
    text = f"I fancy {variant.board.name(unit.province)} had best wander over to {variant.board.name(to)}"
    reading = read_orders([text], variant, position, unit.power)
    assert not reading.sheet
    assert re.search(f"{unit.province}.* - {to}", written(reading.questions[0].candidates, variant))


def test_offers_are_made_under_another_resolver():
    variant = SHELF.by_id("militarism")
    position = read_position({"phase": "S1901M", "units": {"FRANCE": ["2C PAR"]}}, variant, "seed")
    reading = read_orders(["I fancy 2C in Paris had best wander to Gascony"], variant, position, "FRANCE")
    assert written(reading.questions[0].answers[0].sheet.orders, variant) == "2C PAR - GAS"


def test_a_change_of_mind_puts_the_order_above_in_doubt():
    reading = italian("A Ven-Pie⏎F Ion-Tun⏎⏎Hmm, the fleet would do better in Greece")
    assert written(reading.sheet.orders) == "A VEN - PIE; F ION - TUN"
    assert written(reading.questions[0].candidates) == "F ION - GRE; F ION - TUN"


def test_orders_on_file_can_be_taken_back():
    on_file = italian("A Ven-Pie⏎F Ion-Tun").sheet
    army, fleet = on_file.orders
    for text, answer in [
        ("cancel the fleet's order", Answer(withdraws=(fleet,))),
        ("Please cancel these:⏎A Ven-Pie", Answer(withdraws=(army,))),
        ("Throw out everything I sent before", Answer(clears=True)),
        ("These replace my earlier orders:⏎A Apu H", Answer(clears=True)),
    ]:
        (question,) = italian(text, on_file=on_file).questions
        assert question.answers == (answer,), text


@pytest.mark.parametrize(
    "text",
    [
        "Austria wants me to play:⏎{}",
        "Option 2:⏎⏎{}",
        "Is this legal?⏎{}",
        "My cat walked on the keys and produced:⏎{}",
        "I was thinking about⏎{}",
        "Dear Austria,⏎{}",
        "Should I do this⏎{}",
        "{}⏎If Austria agrees.",
        "{}⏎On second thought, no.",
        "{}⏎Would that work?",
        "{}⏎⏎But only if Turkey stays friendly.",
        "{}⏎No, forget all that.",
    ],
)
def test_framed_orders_are_offered_as_one_block(text):
    orders = "A Ven-Pie⏎F Ion-Tun"
    reading = italian(text.format(orders))
    (question,) = reading.questions
    assert not reading.sheet
    assert question.answers == (Answer(italian(orders).sheet),)
    assert written(question.candidates) == "A VEN - PIE; F ION - TUN"


def test_a_frame_ends_at_a_plain_introduction():
    reading = italian("Last year it was:⏎A Ven H⏎This time:⏎A Ven-Pie")
    assert (written(reading.sheet.orders), first_offer(reading)) == ("A VEN - PIE", ["A VEN H"])


@pytest.mark.parametrize(
    "text",
    [
        "Hi Sam,⏎⏎My orders:⏎{}⏎⏎Best wishes,⏎Jo Bloggs⏎4 London Road",
        "Here are Italy's moves for Spring⏎{}⏎Thanks!",
        "Good evening!⏎Please enter the following:⏎{}⏎Sent from my phone",
    ],
)
def test_a_clean_letter_draws_no_remark(text):
    reading = italian(text.format("A Ven-Pie"))
    assert (written(reading.sheet.orders), reading.unread, reading.unused) == ("A VEN - PIE", [], ())


@pytest.mark.parametrize("line", ["I would like to order the following:", "Let's go with:", "Italy in Gunboat 7:"])
def test_a_wordy_introduction_holds_nothing_back(line):
    assert written(italian(f"{line}⏎A Ven-Pie").sheet.orders) == "A VEN - PIE"


def test_a_no_about_something_else_holds_nothing_back():
    assert written(italian("A Ven-Pie⏎On the draw I say no.").sheet.orders) == "A VEN - PIE"


def test_other_talk_is_unused():
    reading = italian("Hello,⏎A Ven-Pie⏎I have posted my subscription.⏎Jo")
    assert (reading.unused, reading.unread) == (("I have posted my subscription.",), [])
    assert set(reading.chat) == {"Hello,", "I have posted my subscription.", "Jo"}


@pytest.mark.parametrize(
    ("text", "filed"),
    [
        ("That was his last move⏎A Par-Gas", "A PAR - GAS"),
        ("I'm flying from London to Paris tomorrow, so here are my orders:⏎A Par-Gas", "A PAR - GAS"),
        ("A Par-Gas⏎London", "A PAR - GAS"),
        ("A Par S A Bur⏎On to Berlin!", "A PAR S A BUR"),
        ("A Par S A Bur⏎- Den", "A PAR S A BUR"),
        ("A Par S A Bur⏎-- London", "A PAR S A BUR"),
    ],
)
def test_a_doubt_does_not_spoil_the_order_beside_it(text, filed):
    reading = read(text)
    assert (written(reading.sheet.orders), reading.errors, len(reading.questions)) == (filed, (), 1)


def test_offer_only_files_nothing():
    reading = italian("A Ven-Pie⏎F Ion-Tun", offer_only=True)
    assert (bool(reading.sheet), first_offer(reading)) == (False, ["A VEN - PIE", "F ION - TUN"])


def test_foreign_names_are_obeyed_and_take_no_english_spelling():
    assert written(italian("A Venedig-Piémont⏎F Ionische Zee-Túnez").sheet.orders) == "A VEN - PIE; F ION - TUN"
    _, lexicon = language_of(STANDARD)
    english = {"".join(words): code for words, code in lexicon.provinces.spellings}
    for words, code in foreign_spellings(lexicon.provinces):
        assert english.setdefault("".join(words), code) == code


def test_words_about_orders_are_never_left_as_chat():
    chance = random.Random(13)
    filler = [
        "well",
        "perhaps",
        "my",
        "uncle",
        "reckons",
        "the",
        "weather",
        "is",
        "grim",
        "and",
        "so",
        "today",
        "thanks",
    ]
    signs = ["fleet", "army", "support", "convoy", "disband", "hold", "cancel", "scratch", "Venice", "Norway", "Ionian"]
    for _ in range(200):
        sign = chance.choice(signs)
        words = [*chance.sample(filler, chance.randint(2, 6)), sign]
        chance.shuffle(words)
        lines = ["A Ven-Pie", "F Ion-Tun"]
        lines.insert(chance.randint(0, 2), " ".join(words) + chance.choice(["", ".", "!", "?", ":"]))
        reading = italian("⏎".join(lines))
        assert not any(sign in text for text in reading.chat), lines
        assert set(reading.unused) <= set(reading.chat)


def test_an_order_that_may_be_undone_is_among_the_candidates():
    chance = random.Random(13)
    orders = {"A Ven-Pie": "Venice", "F Ion-Tun": "the fleet", "A Apu H": "Apulia"}
    for _ in range(60):
        typed = chance.sample(sorted(orders), 3)
        verb = chance.choice(["scratch", "please cancel", "on reflection, forget", "I take back", "oops, not"])
        what = chance.choice([orders[typed[-1]], f"the order for {orders[typed[-1]]}"])
        reading = italian("⏎".join([*typed, *[""] * chance.randint(0, 1), f"{verb} {what}"]))
        (undone,) = italian(typed[-1]).sheet.orders
        assert any(undone in question.candidates for question in reading.questions), (typed, verb, what)


def test_a_long_letter_of_doubts_gets_only_so_many_offers():
    reading = italian("⏎".join(["maybe Venice could wander to Piedmont."] * 100))
    assert len(reading.questions) == 100
    assert sum(bool(question.answers) for question in reading.questions) == 16


@pytest.mark.parametrize("chat", ["Our pact is void", "Never trust Austria", "Note:⏎It has rained all week."])
def test_a_whole_remark_frames_no_orders(chat):
    assert written(italian(f"{chat}⏎A Ven-Pie").sheet.orders) == "A VEN - PIE"


@pytest.mark.parametrize("chat", ["These are void", "Austria suggests", "Note:", "Option 2:⏎The bold one."])
def test_a_heading_still_frames_them(chat):
    reading = italian(f"{chat}⏎A Ven-Pie")
    assert (reading.sheet.orders, first_offer(reading)) == ((), ["A VEN - PIE"])


def test_an_office_signature_and_its_small_print_raise_no_doubt():
    signature = "Regards,⏎Ann Lee⏎Technical Support⏎Building 5"
    small_print = "If you are not the intended recipient, tell the sender, and then please delete all copies. " * 3
    reading = italian(f"A Ven-Pie⏎{signature}⏎{small_print}")
    assert (written(reading.sheet.orders), reading.questions, reading.unused) == ("A VEN - PIE", (), ())
    assert italian(f"A Ven-Pie⏎{small_print}Oh, and the fleet had best make for the Aegean").questions
