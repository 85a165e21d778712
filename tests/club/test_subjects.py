"""A subject is one more line of its letter: it is offered, shown as unused and passed on, or is only a label."""

import pytest

from mailgm.language.subject_labels import is_label
from tests.language.letters import STANDARD

ORDERS = "A Par-Bur\nA Mar-Spa\nF Bre-MAO"
ILL = "I'm ill, please extend"


@pytest.fixture
def game(judge):
    return judge.game()


@pytest.mark.parametrize(
    "subject",
    [
        "orders",
        "Spring 1901 France",
        "demo S01 FRA",
        "my moves",
        "France's orders for Spring '01",
        "Orders from Bob",
        "Orders (revised), take 2",
        "[EXTERNAL] French orders",
        "Ordres de printemps",
        "(no subject)",
        "Hello",
    ],
)
def test_a_label_says_nothing(subject):
    assert is_label(subject, [STANDARD], ["demo"])


@pytest.mark.parametrize(
    "subject",
    [ILL, "Ill", "Orders late", "Orders - in hospital", "No orders", "Moving to London", "Results?", "$10", "I won"],
)
def test_any_other_subject_says_something(subject):
    assert not is_label(subject, [STANDARD], ["demo"])


def test_words_in_a_subject_are_shown_and_reach_the_gm(judge, game):
    receipt = game["FRANCE"].write(ORDERS, subject=ILL)
    assert f"Unused text:\n  Subject: {ILL}" in receipt.text
    assert "daily digest" in receipt.text
    judge.tick(days=1)
    assert ILL in game.gm.last().text

    assert "passed your letter to the GM" in game["ITALY"].write("Thanks,\nAnn", subject="Sick").text
    assert "Subject: Sick" in game.gm.last().text


def test_only_what_is_added_to_our_own_subject_is_new(game):
    france = game["FRANCE"]
    start = france.last().subject
    plain = france.write(ORDERS).text
    assert france.write(ORDERS, subject=f"Re: {start}").text == plain
    assert france.write(ORDERS, subject="Re: old: a notice of long ago").text == plain
    assert "Subject: I've sent $10\n" in france.write(ORDERS, subject=f"Re: {start} - I've sent $10").text


def test_a_subject_that_the_text_repeats_is_shown_once(game):
    assert game["FRANCE"].write(f"{ORDERS}\n{ILL}", subject=ILL).text.count(ILL) == 1


def test_a_command_in_the_subject_is_offered_unless_the_text_gives_it(game):
    france = game["FRANCE"]
    assert "Did you mean" not in france.write("when is the deadline?", subject="Deadline").text
    assert "Did you mean" not in france.write(ORDERS, subject="Extend the deadline").text
    assert "Did you mean SET ABSENCE" in france.write(ORDERS, subject="I'm away from 3 May to 10 May").text
    assert "Did you mean RESIGN?" in france.write("", subject="RESIGN").text


def test_no_password_or_key_in_a_subject_is_repeated(judge, game):
    france = game["FRANCE"]
    key = france.send("SET PASSWORD swordfish")["Reply-To"].partition("@")[0][-24:]
    before = len(judge.sent)
    for subject in ("demo swordfish", "Ill. My password is swordfish", "SIGNON Fdemo swordfish", f"Is {key} right?"):
        assert "*****" in france.write(ORDERS, subject=subject).text
    judge.tick(days=1)
    assert "Subject: Ill." in game.gm.last().text
    assert not any("swordfish" in mail.text or key in mail.text for mail in judge.sent[before:])


def test_a_new_subject_on_a_reply_to_press_is_accounted_for(game):
    game["ITALY"].write("PRESS TO England\nShall we talk?\nENDPRESS")
    assert "subject were not passed on" in game["ENGLAND"].write("Gladly", subject="Our deal is off").text


def test_a_whole_new_set_needs_no_question_about_ignoring_the_last(game):
    france = game["FRANCE"]
    france.write("A Par-Pic")
    assert france.write(ORDERS, subject="Ignore my last letter").text.startswith("All 3 units are ordered")
    assert france.write(f"Ignore my last letter.\n{ORDERS}").text.startswith("All 3 units are ordered")
