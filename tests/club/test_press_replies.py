"""Negotiating by pressing Reply."""

import re

import pytest
from sqlalchemy import update

from mailgm.store.mail import Outgoing
from tests.club.test_rewritten_ids import reply as reply_with_another_id
from tests.correspondence import JUDGE


def opening(judge, line="PRESS TO England, Germany", settings="", author="FRANCE"):
    game = judge.game(settings=settings)
    game[author].write(f"{line}\nShall we three be friends?\nENDPRESS")
    return game


def answer(person, text, **options):
    """Reply to the last press, and return the receipt if any, and the press that went out by its reader's name."""
    before = len(person.judge.sent)
    receipt = person.write(text, **{"replying_to": person.last("press"), **options})
    return receipt, press_since(person.judge, before)


def press_since(judge, before):
    return {mail.to.partition("@")[0]: mail for mail in judge.sent[before:] if mail.kind != "receipt"}


def words(mail):
    return mail.text.partition(":\n\n")[2].partition("\n\n-- \n")[0]


def quoting(mail):
    quoted = "".join(f"> {line}\n" for line in mail.text.splitlines())
    return f"\n\nOn Monday, 4 January 2027, {mail['From']} wrote:\n> Reply-To: {mail['Reply-To']}\n{quoted}"


def test_a_three_way_negotiation_by_reply_alone(judge):
    game = judge.game()
    game.order(FRANCE="A Par-Pic", ENGLAND="F Lon-Nth", GERMANY="A Mun-Ruh")
    game["ENGLAND"].send("SET PASSWORD swordfish")
    orders = game.export()["orders"]
    begun = len(judge.sent)
    game["FRANCE"].write("PRESS TO England, Germany\nShall we three be friends?\nENDPRESS")
    talk = [
        ("ENGLAND", "Gladly. I will play F Lon-Eng if you both agree.\n\nWho takes Belgium?", True),
        ("GERMANY", "Yes", True),
        ("FRANCE", "Belgium is England's.\nI'll move Paris to Burgundy.", True),
        ("ENGLAND", "No", False),
        ("FRANCE", "Take Belgium.", False),
        ("GERMANY", "Help me take Warsaw\nWatch out", False),
    ]
    for power, text, gets_receipt in talk:
        player = game[power]
        proof = "PASSWORD swordfish\n" if power == "ENGLAND" else ""
        receipt, sent = answer(player, f"{proof}{text}\n\n-- \nAnn, 12 Secret Street{quoting(player.last('press'))}")
        assert set(sent) == {"england", "france", "germany"} - {power.lower()}
        assert bool(receipt) == gets_receipt
        assert not receipt or "Your reply has gone to" in receipt.text
        for mail in sent.values():
            assert words(mail) == text
            assert mail["From"] == f'"{power.title()}, in demo" <{JUDGE}>'

    assert game.export()["orders"] == orders
    mails = judge.sent[begun:]
    for mail in mails:
        theirs = [other for other in mails if other.to != mail.to]
        secrets = {"swordfish", "Secret Street"}
        for other in theirs:
            secrets |= {other.to, other["Message-ID"], re.search(r"[a-z2-7]{24}", other["Reply-To"])[0]}
        assert not [secret for secret in secrets if secret in mail.text or secret.encode() in mail.raw]
    first, *later = [mail for mail in game["GERMANY"].inbox if mail.kind == "press"]
    assert {mail.subject for mail in later} == {f"Re: {first.subject}"}
    assert all(mail["References"].startswith(first["Message-ID"]) for mail in later)


def test_each_conversation_has_its_own_subject(judge):
    game = opening(judge, "PRESS TO England")
    game["FRANCE"].write("PRESS TO England\nAnother matter.\nENDPRESS")
    second = game["ENGLAND"].last()
    assert (second.subject, second["References"]) == ("demo: press from France to England (2)", None)


@pytest.mark.parametrize("text", ["F Lon-Nth", "Spring 1901\nF Lon-Nth\nSET WAIT", "F Lon-Nth\nA Lvp-Xyz"])
def test_only_orders_are_obeyed(judge, text):
    game = opening(judge)
    receipt, sent = answer(game["ENGLAND"], text)
    assert game.export()["orders"]["ENGLAND"] == ["F LON - NTH"]
    assert "Nothing was passed on" in receipt.text and not sent


@pytest.mark.parametrize("text", ["STATUS", "Status", "set wait", "Hi\nPRESS TO GM\nHello.\nEND\nThanks"])
def test_only_commands_are_obeyed(judge, text):
    receipt, sent = answer(opening(judge)["ENGLAND"], text)
    assert "Nothing was passed on" in receipt.text and set(sent) <= {"gm"}


MIXED = "Here is what I am playing:\nF Lon-Nth\nTrust me."


@pytest.mark.parametrize(
    "text", [MIXED, "Agreed\nF Lon-Nth", "I'll move London to North Sea.", "Clear", "To Italy: they suspect nothing"]
)
def test_a_mixed_reply_waits_and_send_passes_it_on(judge, text):
    game = opening(judge)
    question, sent = answer(game["ENGLAND"], text)
    assert "SEND passes this to France and Germany" in question.text and not sent
    question, sent = answer(game["ENGLAND"], "YES", replying_to=question)
    assert "SEND or FILE" in question.text and not sent
    _, sent = answer(game["ENGLAND"], f"Send it, please.{quoting(question)}", replying_to=question)
    assert words(sent["france"]) == words(sent["germany"]) == text
    receipt, sent = answer(game["ENGLAND"], "FILE", replying_to=question)
    assert "no longer waiting" in receipt.text and not sent
    assert not game.export()["orders"]


def test_file_counts_from_the_first_letter_and_shows_its_talk_to_no_one(judge):
    game = opening(judge)
    question, _ = answer(game["ENGLAND"], f"{MIXED}\nF Edi-Nwg")
    game["ENGLAND"].write("F Edi-Cly")
    receipt, sent = answer(game["ENGLAND"], "FILE", replying_to=question)
    assert sorted(game.export()["orders"]["ENGLAND"]) == ["F EDI - CLY", "F LON - NTH"]
    assert "Nothing was passed on" in receipt.text and not sent
    assert not any("Trust me" in mail.text for mail in judge.tick(days=1))


def test_send_in_reply_to_the_press_itself_is_not_passed_on(judge):
    game = opening(judge)
    answer(game["ENGLAND"], MIXED)
    question, sent = answer(game["ENGLAND"], "SEND")
    assert "SEND or FILE" in question.text and not sent


@pytest.mark.parametrize("first_line", ["ALL\n", "TO ALL\n", "BROADCAST\n", "To everyone: "])
def test_a_reply_to_a_broadcast_goes_to_its_author_unless_it_says_otherwise(judge, first_line):
    game = opening(judge, "BROADCAST")
    broadcast = game["ITALY"].last()
    _, sent = answer(game["ENGLAND"], "All is well between us.")
    assert list(sent) == ["france"]
    assert list(answer(game["FRANCE"], "Good.")[1]) == ["england"]
    _, sent = answer(game["ITALY"], f"{first_line}Beware of France.")
    assert len(sent) == 8 and words(sent["turkey"]) == "Beware of France."
    assert sent["turkey"].subject == f"Re: {broadcast.subject}"


@pytest.mark.parametrize("line", ["PRESS TO England GREY", "PRESS TO England AS Italy", "BROADCAST AS Italy"])
def test_answering_hidden_press_shows_nothing_of_its_author(open_judge, line):
    def what_england_sees(author):
        game = opening(open_judge(), line, "SET PRESS BLACK", author)
        _, sent = answer(game["ENGLAND"], "Who are you?")
        assert list(sent) == [author.lower()]
        _, sent = answer(game[author], "A friend.")
        assert words(sent["england"]) == "A friend."
        game["ITALY"].send("RESIGN", replying_to=game["ITALY"].inbox[0])
        receipt, _ = answer(game["ENGLAND"], "Still there?", replying_to=sent["england"])
        assert receipt is None
        return [(mail["From"], mail.subject, mail.text) for mail in game["ENGLAND"].inbox if mail.kind != "notice"]

    assert what_england_sees("FRANCE") == what_england_sees("ITALY")


def test_the_author_of_a_grey_broadcast_stays_unnamed_all_down_its_thread(judge):
    game = opening(judge, "BROADCAST GREY", "SET PRESS GREY")
    answer(game["ITALY"], "ALL\nWho said that?")
    _, sent = answer(game["FRANCE"], "ALL\nI did.")
    assert sent["italy"]["From"] == f'"Someone unnamed, in demo" <{JUDGE}>'


def test_someone_who_has_left_is_out_of_the_conversation(judge):
    game = opening(judge)
    old = game["GERMANY"].last("press")
    game.gm.send("SEAT Germany new@example.net")
    receipt, sent = answer(game["ENGLAND"], "Are you there?")
    assert list(sent) == ["france"] and "did not go to Germany" in receipt.text
    confirm, _ = answer(game["GERMANY"], "I am.", replying_to=old)
    receipt, sent = answer(game["GERMANY"], "YES", replying_to=confirm)
    assert "passed on to no one" in receipt.text and not sent


def test_keys_passwords_and_bare_signatures_stay_behind(judge):
    game = opening(judge)
    england = judge.person("england@example.net", "Ann Smith")
    answer(england, "Hello.")
    key = england.last()["Reply-To"]
    text = f"Write to {key} soon.\nMy password is swordfish.\n\nAnn Smith\nAcme Ltd\n020 7946 0000"
    receipt, sent = answer(england, text)
    assert words(sent["france"]) == "Write to judge+demo.*****@example.org soon.\nMy password is *****."
    assert "key or a password" in receipt.text and not game.export()["orders"]


def test_an_unproved_reply_waits_for_a_yes(judge):
    game = opening(judge)
    confirm, sent = answer(game["ENGLAND"], "Gladly.", to=JUDGE)
    assert "YES passes its words to France and Germany" in confirm.text and list(sent) == ["england"]
    _, sent = answer(game["ENGLAND"], "YES", replying_to=confirm)
    assert words(sent["france"]) == "Gladly."

    confirm, _ = answer(game["ENGLAND"], MIXED, to=JUDGE)
    question, sent = answer(game["ENGLAND"], "YES", replying_to=confirm)
    assert not sent and not game.export()["orders"]
    answer(game["ENGLAND"], "FILE", replying_to=question)
    assert game.export()["orders"]["ENGLAND"] == ["F LON - NTH"]


@pytest.mark.parametrize("references", [True, False])
def test_with_replaced_message_ids_the_subject_decides_and_a_guess_is_asked_about(judge, references):
    game = opening(judge)
    england = game["ENGLAND"]
    answer(game["GERMANY"], "Count me in, and let us waste no time.")
    three_way = england.last("press")
    game["ITALY"].write("PRESS TO England\nShall we three be friends?\nENDPRESS")
    before = len(judge.sent)
    reply_with_another_id(england, three_way, f"Gladly.\n\n{three_way.text}", references=references)
    assert {name: words(mail) for name, mail in press_since(judge, before).items()} == {
        "france": "Gladly.",
        "germany": "Gladly.",
    }

    before = len(judge.sent)
    text = f"Italy is next.{quoting(three_way)}"
    question = reply_with_another_id(england, three_way, text, references=references, subject="A thought")
    assert "check who would get it" in question.text and not press_since(judge, before)
    reply_with_another_id(england, question, "SEND", references=references)
    assert set(press_since(judge, before)) == {"france", "germany"}


def test_a_gms_answer_to_a_guessed_mail_waits_for_a_yes(judge):
    game = judge.game()
    game["FRANCE"].write("Could we slow the game down a little?")
    passed_on = game.gm.last()
    text = f"Certainly we can.{quoting(passed_on)}"
    confirm = reply_with_another_id(game.gm, passed_on, text, subject="Pace")
    assert "as your answer to France" in confirm.text and "Certainly" not in game["FRANCE"].last().text
    game.gm.write("YES")
    assert "Certainly" in game["FRANCE"].last().text


def test_a_reply_to_press_from_before_the_upgrade_goes_to_the_judge(judge):
    game = opening(judge)
    with judge.services.transaction(judge.now) as transaction:
        transaction.session.execute(update(Outgoing).values(press_route=None))
    _, sent = answer(game["ENGLAND"], "Hello\nF Lon-Nth")
    assert game.export()["orders"]["ENGLAND"] == ["F LON - NTH"] and not sent


def test_replies_keep_to_the_limits_on_press(open_judge):
    game = opening(open_judge(more="[limits]\npress_length = 100\npress_mails_per_day = 3"))
    receipt, sent = answer(game["ENGLAND"], "Well. " * 30)
    assert "the limit is 100" in receipt.text and not sent
    assert len(answer(game["ENGLAND"], "One.")[1]) == 2
    receipt, sent = answer(game["ENGLAND"], "Two.")
    assert "in 24 hours" in receipt.text and not sent


def test_a_long_letter_to_an_ally_goes_without_a_question(judge):
    text = "\n\n".join(f"In year {n} I would take Belgium, while you move on Munich with support." for n in range(60))
    _, sent = answer(opening(judge)["ENGLAND"], text)
    assert words(sent["france"]) == text


def test_a_gunboat_game_has_press_only_with_the_gm(judge):
    game = judge.game(settings="SET PRESS NONE")
    for line in ("PRESS", "BROADCAST", "PRESS TO England", "PRESS TO ALL", "PRESS TO England and the GM"):
        assert "gunboat" in game["FRANCE"].write(f"{line}\nPsst.\nENDPRESS").text
    game["FRANCE"].write("PRESS TO GM\nA question.\nENDPRESS\nPROTEST That is wrong")
    assert "protests" in game.gm.last().text
    assert list(answer(game.gm, "An answer.")[1]) == ["france"]
    game.gm.write("PRESS TO England, France\nHurry up.\nENDPRESS\nBROADCAST\nAll of you.\nENDPRESS")
    both = [mail for mail in game["FRANCE"].inbox if "Hurry" in mail.text]
    assert list(answer(game["FRANCE"], "Soon.", replying_to=both[0])[1]) == ["gm"]
    assert "gunboat" in answer(game["FRANCE"], "ALL\nPsst.")[0].text
    game.run()
    assert not any("Psst" in mail.text for mail in judge.sent)


def test_those_who_wait_for_a_game_can_talk_by_reply(judge):
    judge.gm.send("CREATE demo standard")
    ann, ben = judge.person("ann@example.net", "Ann"), judge.person("ben@example.net", "Ben")
    ann.send("JOIN demo")
    ben.send("JOIN demo")
    ann.send("BROADCAST\nHello, all.\nEND")
    assert list(answer(ben, "Hello, Ann.")[1]) == ["ann"]
    assert set(answer(ben, "ALL\nHello, everyone.")[1]) == {"ann", "ben", "gm"}


def test_moves_with_no_unit_types_after_a_word_of_talk_wait_for_send_or_file(judge):
    game = judge.game()
    game["FRANCE"].send("PRESS TO England\nThe Channel is yours.\nEND")
    assert "SEND or FILE" in game["ENGLAND"].write("Deal. Lon-Eng, Edi-Nth").text
    assert game["FRANCE"].last("press") is None
    assert game.export()["orders"] == {}
