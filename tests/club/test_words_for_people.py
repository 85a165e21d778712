"""What a player writes for a person reaches a GM, and the GM's answer comes back."""

import pytest

from mailgm.host.forgetting import find_personal_data

ILL = "I've been ill, I'm still here"


@pytest.fixture
def game(judge):
    return judge.game()


def mails_with(person, words):
    return [mail for mail in person.inbox if words in mail.text]


@pytest.mark.parametrize("words", [ILL, "I've sent $10", "can you move the deadline?", "Extend the deadline please"])
def test_a_letter_of_which_nothing_is_obeyed_goes_to_the_gm_at_once(game, words):
    deadline = game.deadline
    assert "passed your letter to the GM" in game["FRANCE"].write(words).text
    assert words.removesuffix(" please") in game.gm.last().text
    assert "France" in game.gm.last().subject
    assert game.deadline == deadline


@pytest.mark.parametrize("text", ["Thanks!", "Many thanks,\nAnn", "Hi Sam,\nA Par-Bur\nCheers,\nAnn", "STATUS\nthanks"])
def test_courtesies_bother_no_one(judge, game, text):
    before = len(game.gm.inbox)
    assert "to the GM" not in game["FRANCE"].write(text).text
    judge.tick(days=1)
    assert len(game.gm.inbox) == before


def test_the_gm_and_the_writer_answer_each_other(game):
    france = game["FRANCE"]
    france.write(ILL)
    passed = game.gm.last()
    key = passed["Reply-To"]
    receipt = game.gm.write(f"Get well soon.\nPAUSE\nI have {key}\n\nOn Monday, the judge wrote:\n> {ILL}")
    assert "has gone to France" in receipt.text
    answer = france.last()
    assert "Get well soon.\nPAUSE" in answer.text
    assert ILL not in answer.text
    assert key.partition("@")[0][-24:].encode() not in answer.raw
    assert "paused" not in france.write("STATUS").text

    france.write("A Par-Bur\nI am on the mend at last.", replying_to=answer)
    assert "on the mend" in game.gm.last().text
    assert game.export()["orders"]["FRANCE"] == ["A PAR - BUR"]
    france.write("Yes", replying_to=answer)
    assert "\nYes\n" in game.gm.last().text


def test_a_gms_reply_of_nothing_but_commands_is_confirmed_and_goes_to_no_one(game):
    game["FRANCE"].write(ILL)
    confirm = game.gm.write("BECOME Germany\nA Mun-Bur")
    assert confirm.kind == "confirm"
    game.gm.write("YES")
    assert game.export()["orders"]["GERMANY"] == ["A MUN - BUR"]
    assert not mails_with(game["FRANCE"], "Mun-Bur")


def test_unused_sentences_go_in_one_digest_which_is_answered_by_number(judge, game):
    assert "daily digest" in game["FRANCE"].write("A Par-Bur\nI've sent $10").text
    game["ITALY"].write("A Rom-Apu\nThe last issue made me laugh.")
    assert not mails_with(game.gm, "$10")
    judge.tick(days=1)
    judge.tick(hours=1)
    (digest,) = mails_with(game.gm, "$10")
    assert "made me laugh" in digest.text
    assert "Par-Bur" not in digest.text

    assert "sent to no one" in game.gm.write("It has come.", replying_to=digest).text
    game.gm.write("1: It has come.\n2: Glad to hear so.", replying_to=digest)
    assert "It has come" in game["FRANCE"].last().text
    assert not mails_with(game["FRANCE"], "Glad")
    assert "Glad to hear" in game["ITALY"].last().text


def test_a_gm_who_plays_is_sent_nothing(judge):
    guest = judge.person("guest@example.net")
    judge.gm.send("CREATE demo standard\nPROMOTE guest@example.net")
    powers = ["Austria", "England", "France", "Germany", "Italy", "Russia"]
    seats = "".join(f"SEAT {power} {power.lower()}@example.net\n" for power in powers)
    judge.gm.send(f"GAME demo\n{seats}SEAT Turkey {judge.gm.address}\nSTART")
    france = judge.person("france@example.net")
    france.send(ILL)
    france.send("A Par-Bur\nI've sent $10")
    france.send("GAME nonesuch\nI mean to betray our host.")
    judge.tick(days=1)
    for words in (ILL, "$10", "betray"):
        assert mails_with(guest, words)
        assert not mails_with(judge.gm, words)


def test_a_stranger_is_heard_once_proved(judge):
    ann = judge.person("ann@example.net")
    confirm = ann.write("How much does the zine cost?")
    assert not judge.gm.inbox
    ann.write("YES", replying_to=confirm)
    assert "How much" in judge.gm.last().text
    judge.gm.write("Nothing at all.")
    assert "Nothing at all." in ann.last().text
    assert find_personal_data(judge.services, ann.address).mails_to == 3


def test_an_anonymous_writer_is_given_no_country(judge):
    game = judge.game("anonymity")
    game["FRANCE"].write(ILL)
    passed = game.gm.last()
    assert ILL in passed.text
    assert "France" not in passed.text + passed.subject


def test_no_password_reaches_the_gm(game):
    game["FRANCE"].send("SET PASSWORD swordfish")
    game["FRANCE"].write(f"My password is swordfish. {ILL}\nswordfish")
    assert ILL in game.gm.last().text
    assert not mails_with(game.gm, "swordfish")


def test_a_flood_is_held_back_and_then_stopped(judge, game):
    receipts = [game["FRANCE"].write(f"This is complaint number {number}.").text for number in range(21)]
    assert len(mails_with(game.gm, "complaint")) == 5
    assert "daily digest" in receipts[5]
    assert "not passed" in receipts[20]
    judge.tick(days=1)
    assert len(mails_with(game.gm, "complaint")) == 6


def test_a_letter_that_is_all_subject_goes_to_the_gm(game):
    game["FRANCE"].write("", subject="I've sent $10")
    assert "$10" in game.gm.last().text


def test_a_refused_command_is_answered_by_its_refusal(judge, game):
    before = len(game.gm.inbox)
    assert "to the GM" not in game["FRANCE"].write("Hi,\nVOTE YES\nThanks").text
    assert "daily digest" in game["FRANCE"].write("EXTEND 2 days").text
    assert len(game.gm.inbox) == before
    game["ITALY"].write(f"EXTEND 3 days\n{ILL}")
    assert f"EXTEND 3 days\n{ILL}" in game.gm.last().text
    judge.tick(days=1)
    assert (len(mails_with(game.gm, "EXTEND 2 days")), mails_with(game.gm, "VOTE")) == (1, [])
