"""MOVES, and the questions that the judge answers by itself."""

import pytest

from mailgm.language.orders.read import read_orders
from mailgm.language.questions import read_questions
from mailgm.reports import legal_moves
from mailgm.rules import play
from mailgm.rules.legal_orders import legal_orders
from mailgm.variant_library import VariantLibrary

LIBRARY = VariantLibrary()
LONDON = "F London\n  holds\n  moves to English Channel, North Sea, Wales or Yorkshire\n"


def test_moves_lists_every_unit_or_one(judge):
    england = judge.game()["ENGLAND"]
    everything = england.send("MOVES").text
    assert LONDON in everything and "F Edinburgh\n" in everything and "A Liverpool\n" in everything
    assert "supports A Liverpool to Wales or Yorkshire" in everything
    for line in (
        "MOVES London",
        "moves lon",
        "MOVES F Lon",
        "Moves for London",
        "MOVES London?",
        "MOVES London please",
    ):
        text = england.send(line).text
        assert LONDON in text and "F Edinburgh\n" not in text, line
    assert "nothing to order in Paris" in england.send("MOVES Paris").text
    assert "Did you mean" in england.send("MOVES Londno").text


def test_moves_above_orders_is_a_heading(judge):
    france = judge.game()["FRANCE"]
    headings = ("Moves:", "Moves", "MOVES", "MOVES:", "Moves for Spring", "MOVES for Spring 1901", "MOVES SPRING")
    for heading in (*headings, "MOVES FRANCE"):
        text = france.send(f"CLEAR ALL\n{heading}\n\nA Par-Bur").text
        assert "On file for France:\n  A Paris-Burgundy" in text, heading
        assert "can order" not in text and "Not done" not in text, heading


def test_moves_in_retreats_and_in_winter(judge):
    game = judge.game(settings="SET SEASONS SEPARATE")
    game.run(FRANCE="A Par-Bur\nA Mar-Spa", GERMANY="A Mun-Ruh\nA Ber-Mun")
    game.run(GERMANY="A Ruh-Bur\nA Mun S A Ruh-Bur")
    assert "A Burgundy\n  retreats to Belgium, Gascony" in game["FRANCE"].send("Where can I retreat?").text
    assert "Italy has nothing to order" in game["ITALY"].send("MOVES").text
    game.run(FRANCE="A Bur-Gas")
    assert "Build A Marseilles, F Marseilles or A Paris" in game["FRANCE"].send("What can I build?").text


def test_a_decoy_is_shown_the_moves_of_the_power_it_poses_as(judge):
    game = judge.game("anonymity")
    assert game["FRANCE"].send("DECOY England\nMOVES").text == game["ENGLAND"].send("MOVES").text


@pytest.mark.parametrize("variant_id", [each for each in LIBRARY.folders if each != "manual"])
def test_every_variant_has_a_list_and_samples_that_read_back(variant_id):
    variant = LIBRARY.by_id(variant_id)
    position = play.opening(variant, "seed")
    power = variant.played_powers[0]
    for _ in range(2):
        view = play.view(variant, position, power)
        assert legal_moves.in_words(variant, view, power)
        samples = legal_moves.sample_orders(variant, view, power)
        orders = read_orders(samples, variant, view, power, whole_side=True).sheet.orders
        assert len(orders) == len(samples) > 0
        assert all(order in legal_orders(variant, view, order.power) for order in orders)
        assert {order.power for order in orders} <= set(variant.side_of(power, view))
        position = play.play(variant, position, orders).position
        if play.is_idle(variant, position):
            break


def test_questions_are_answered_with_no_doubt_and_no_word_to_the_gm(judge):
    game = judge.game()
    england = game["ENGLAND"]
    england.send("F Edi-Nrg")
    to_gm = len(game.gm.inbox)
    deadline = "The deadline for Spring 1901 is Monday 11 January 2027"
    for question, answer in {
        "What can my fleet in London do?": LONDON,
        "Hi,\n\nwhere can F Lon go this turn?\n\nThanks,\nAnn": LONDON,
        "Moves?": LONDON,
        "Can F London move to Wales?": LONDON,
        "Quick question: is my fleet in London allowed to support Liverpool to Yorkshire?": LONDON,
        "Is F Lon-Bel legal?": LONDON,
        "when is the deadline?": deadline,
        "Sorry, when are orders due for demo?": deadline,
        "did you get my orders?": "F Edinburgh-Norwegian Sea",
        "Did you get my orders? when's the deadline": "F Edinburgh-Norwegian Sea",
    }.items():
        text = england.send(question).text
        assert answer in text and text.count(deadline) <= 1, question
        assert not any(word in text for word in ("Not understood", "Unused", "Did you mean", "GM")), text
    assert deadline in england.send("", subject="When is the deadline?").text
    judge.tick(days=2)
    assert len(game.gm.inbox) == to_gm
    assert game.export()["orders"] == {"ENGLAND": ["F EDI - NWG"]}


def test_a_question_is_not_sealed_as_orders_in_a_game_judged_by_hand(judge):
    judge.gm.send("CREATE hand manual\nSEAT Red red@example.net\nSEAT Blue blue@example.net\nSTART")
    text = judge.person("red@example.net").send("When is the deadline?").text
    assert text.startswith("Game hand. The deadline") and "When is" not in text


def test_did_you_get_my_orders_tells_of_a_held_letter(judge):
    france = judge.game()["FRANCE"]
    notice = france.last()
    france.write("A Par-Bur", replying_to=None)
    assert "is still held" in france.write("Did you get my orders?", replying_to=notice).text


@pytest.mark.parametrize(
    ("sentence", "verbs"),
    [
        ("What are my options?", "MOVES"),
        ("Could you tell me what my London fleet can do?", "MOVES"),
        ("What moves does A Paris have?", "MOVES"),
        ("Can you remind me when the deadline is, please?", "DEADLINE"),
        ("How long do I have?", "DEADLINE"),
        ("When do I need to send my orders by?", "DEADLINE"),
        ("Have my orders arrived?", "ORDERS"),
        ("Just checking that you got my orders.", "ORDERS"),
        ("Are my orders in, and when is the next deadline?", "ORDERS DEADLINE"),
        ("Which country am I?", "STATUS"),
        ("Can I play?", "OPENINGS"),
        ("Could A Paris move to Burgundy, please?", ""),
        ("Can A Paris go to Picardy instead?", ""),
        ("Can you move Paris to Burgundy?", ""),
        ("Can you move the deadline?", ""),
        ("Why did my orders fail?", ""),
        ("My moves", ""),
        ("You have my orders below", ""),
    ],
)
def test_which_sentences_are_plain_questions(sentence, verbs):
    assert [question.verb for question in read_questions(sentence)] == verbs.split()


def test_moves_in_a_game_judged_by_hand_says_whom_to_ask(judge):
    judge.gm.send("CREATE hand manual\nSEAT Red red@example.net\nSEAT Blue blue@example.net\nSTART")
    red = judge.person("red@example.net")
    for question in ("MOVES", "MOVES London", "What can my fleet in London do?"):
        text = red.send(question).text
        assert "only its GM knows" in text and "PRESS TO GM" in text and "Not done" not in text
    assert judge.export("hand")["orders"] == {}
    red.send("PRESS TO GM\nMay my fleet sail?\nEND")
    assert "May my fleet sail?" in judge.gm.last("press").text


def test_questions_about_the_table_and_about_how_to_write(judge):
    england = judge.game()["ENGLAND"]
    for question, answer in {
        "What are my units?": "F Edinburgh",
        "who is playing France?": "Players\n",
        "Who's Turkey?": "Players\n",
        "What can France's fleet in Brest do?": "nothing to order in Brest",
        "how do I talk to France?": "PRESS TO <powers>",
        "How can I send a message to another player?": "PRESS TO <powers>",
        "How do I write a convoy?": "F Nth C A Lon-Bel",
        "no maps please": "SET MAPS OFF",
        "Plain text, please": "SET FORMAT TEXT",
        "I want to stop playing": "RESIGN",
    }.items():
        text = england.send(question).text
        assert answer in text and "didn't count" not in text and "Unused" not in text, text
    assert "to the GM" in england.send("Who is winning?").text
