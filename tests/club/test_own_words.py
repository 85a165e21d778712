"""Commands in people's own words, and sentences that only look like commands or passwords."""

import pytest
from sqlalchemy import select

from mailgm.language.passwords import without_passwords
from mailgm.store.mail import Letter


@pytest.fixture
def game(judge):
    return judge.game()


def on_file(game):
    return game.export()["orders"].get("FRANCE", [])


def test_joining_in_plain_words(judge):
    assert "Third Age" in judge.gm.send("CREATE ring third age").text
    letters = [
        "Join Third Age",
        "join ring as Rohan please",
        "Hi, I'd like to join the Third Age game.",
        "JOIN third-age",
    ]
    people = [judge.person(f"p{number}@example.net") for number in range(len(letters))]
    receipts = [person.send(text).text for person, text in zip(people, letters, strict=True)]
    assert all("You have joined ring" in receipt for receipt in receipts), receipts
    assert "best first: Rohan" in receipts[1]
    assert "best first: Mordor, Gondor" in people[0].send("Preferences: Mordor, Gondor").text


def test_a_variant_with_two_games_joins_neither(judge):
    judge.gm.send("CREATE ring third age\nPlease create a game called shire, Third Age")
    receipt = judge.person("ann@example.net").send("Join Third Age").text
    assert "have joined" not in receipt
    assert "ring" in receipt
    assert "shire" in receipt


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("I vote no on the draw", "You don't vote to end the game"),
        ("A Par-Bur. I vote against the draw.", "Paris-Burgundy"),
        ("I vote no.", "You don't vote to end the game"),
        ("Orders please", "Still to order"),
        ("Status please", "Spring 1901"),
        ("Could you send me the rules of Third Age?", "Mordor"),
        ("My time zone is Asia/Tokyo", "now Asia/Tokyo"),
    ],
)
def test_what_is_harmless_is_obeyed(game, text, answer):
    receipt = game["FRANCE"].write(text).text
    assert answer in receipt
    assert "Not done" not in receipt
    assert "to the GM" not in receipt


@pytest.mark.parametrize(
    ("text", "done"),
    [
        ("Press: VIENNA: A Par-Pic, say the rumours.", "press release of 1 line"),
        ("To Germany: I will play A Par-Pic", "has gone to Germany"),
        ("PRESS TO Germany: what about this:\nA Par-Pic", "has gone to Germany"),
        ("Please tell Germany:\n\nA Par-Pic\n\nF Bre-ENG\nENDPRESS", "has gone to Germany"),
        ("To everyone: peace in our time", "broadcast has gone"),
        ("I vote yes on the draw", "You vote for a draw"),
        ("I concede to Turkey.", "conceding the game to Turkey"),
    ],
)
def test_what_publishes_or_ends_a_game_is_only_offered(game, text, done):
    before = len(game["GERMANY"].inbox), len(game.gm.inbox)
    offer = game["FRANCE"].write(f"A Mar-Spa\n{text}")
    assert "YES" in offer.text
    assert done not in offer.text
    assert (len(game["GERMANY"].inbox), len(game.gm.inbox)) == before
    assert done in game["FRANCE"].write("YES").text
    assert on_file(game) == ["A MAR - SPA"]


def test_a_gms_polite_command_is_offered(game):
    deadline = game.deadline
    game.gm.write("Please extend the deadline by 2 days")
    assert game.deadline == deadline
    game.gm.write("YES")
    assert game.deadline > deadline


@pytest.mark.parametrize(
    "text",
    [
        "To Germany: good luck!\nA Par-Bur",
        "I have no design on Munich. A Par-Bur",
        "I will sign on to that plan. A Par-Bur",
        "Sign on the dotted line, my friend.\nA Par-Bur",
        "I forgot my password. A Par-Bur",
        "Password forgotten, sorry. A Par-Bur",
    ],
)
def test_talk_loses_no_order_and_the_letter_is_kept(judge, game, text):
    game["FRANCE"].write(text)
    assert on_file(game) == ["A PAR - BUR"]
    with judge.services.database.reading() as session:
        raw = session.scalars(select(Letter.raw).order_by(Letter.id.desc())).first()
    assert text.replace("\n", "\r\n").encode() in raw


@pytest.mark.parametrize(
    "text",
    [
        "My password is swordfish. A Par-Bur",
        "Password: swordfish, A Par-Bur",
        "PASWORD swordfish\nA Par-Bur",
        "swordfish is my password\nA Par-Bur",
        "Here is my password:\nswordfish\nA Par-Bur",
        "I forgot my password. It was swordfish.\nA Par-Bur",
        "Please sign on Fdemo swordfish\nA Par-Bur",
    ],
)
def test_a_password_in_a_sentence_is_struck_out_and_the_order_is_not(judge, game, text):
    game["FRANCE"].write(text)
    judge.tick(days=1)
    assert on_file(game) == ["A PAR - BUR"]
    assert not any("swordfish" in mail.text for mail in judge.sent)
    with judge.services.database.reading() as session:
        assert not any(b"swordfish" in raw for raw in session.scalars(select(Letter.raw)))


def test_a_question_about_a_password_is_left_whole():
    lines = ["My password doesn't work. Can you help?", "I will resign on Friday, and assign one unit."]
    assert list(without_passwords(lines)) == lines


@pytest.mark.parametrize("words", ["undo that please", "Please go back to my previous orders."])
def test_undo_in_plain_words_is_offered(game, words):
    france = game["FRANCE"]
    france.send("A Par-Pic")
    france.send("A Par-Gas")
    assert "UNDO" in france.send(words).text
    assert on_file(game) == ["A PAR - GAS"]
    france.send("YES")
    assert on_file(game) == ["A PAR - PIC"]


def test_a_subject_that_cancels_an_order_is_offered(game):
    game["FRANCE"].send("A Par-Pic\nF Bre-MAO")
    game["FRANCE"].send("A Mar-Spa", subject="Cancel the fleet's order")
    game["FRANCE"].send("YES")
    assert sorted(on_file(game)) == ["A MAR - SPA", "A PAR - PIC"]


@pytest.mark.parametrize(
    ("subject", "is_filed"), [("ignore this one", False), ("Draft", False), ("Ignore my last letter", True)]
)
def test_orders_are_only_offered_under_a_subject_that_disowns_them(game, subject, is_filed):
    receipt = game["FRANCE"].send("A Mar-Spa", subject=subject)
    assert bool(on_file(game)) == is_filed
    assert ("Your subject leaves me unsure" in " ".join(receipt.text.split())) != is_filed
