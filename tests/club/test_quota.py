"""No sender can use up the mail that the players need."""

from email import message_from_bytes, policy

import pytest
from sqlalchemy import select

from mailgm.store.mail import Letter, LetterState
from tests.correspondence import letter
from tests.host.terminal import mailgm

QUOTA = '[outgoing]\nmaildir = "outbox"\nper_day = 80\n'


def spam(count, text="Cheap watches"):
    return [letter(f"seller{number}@example.com", text) for number in range(count)]


def test_spam_crowds_out_neither_a_player_nor_a_newcomer(open_judge):
    judge = open_judge(outgoing=QUOTA)
    game = judge.game()
    judge.tick(days=2)
    assert len(judge.deliver(*spam(60))) == 10
    newcomer = judge.person("new@example.com")
    assert newcomer.write("HELP").kind == "receipt"
    assert newcomer.write("OPENINGS").kind == "receipt"
    assert len(judge.deliver(*spam(30, "HELP"))) == 10
    assert game["FRANCE"].write("A Par-Bur", replying_to=None).kind == "confirm"
    assert mailgm(judge.config, "status", "--patience", 0, "--now", judge.now.isoformat()).startswith("Healthy")
    judge.tick(days=2)
    assert [mail for mail in judge.tick(days=1, hours=1) if mail.to.startswith("seller")] == []
    assert "seller" not in mailgm(judge.config, "outbox")


def test_a_players_orders_are_confirmed_ahead_of_spam_in_their_name(judge):
    france = judge.game()["FRANCE"]
    assert len(judge.deliver(*(letter(france.address, "Cheap watches") for _ in range(20)))) == 5
    assert france.write("A Par-Bur", replying_to=None) is None
    (confirm,) = [mail for mail in judge.tick(hours=1) if "YES gives them" in mail.text]
    assert "Paris-Burgundy" in france.write("YES", replying_to=confirm).text


def test_one_players_receipts_leave_the_reserve_to_the_others(open_judge):
    game = open_judge(outgoing=QUOTA).game()
    answers = [game["FRANCE"].write("ORDERS") for _ in range(50)]
    assert answers[-1] is None
    assert game["ITALY"].write("A Rom H").kind == "receipt"
    assert game["RUSSIA"].write("A Mos H", replying_to=None).kind == "confirm"


def test_press_is_capped_by_sender_with_a_clear_refusal(open_judge):
    judge = open_judge(more="[limits]\npress_mails_per_day = 20")
    game = judge.game()
    broadcast = "BROADCAST\nPeace!\nENDPRESS\n"
    receipt = game["FRANCE"].send(broadcast * 3 + "A Par-Bur")
    assert "may make 20 mails in 24 hours" in receipt.text and "Paris-Burgundy" in receipt.text
    assert "was not sent" in game["FRANCE"].send(broadcast).text
    assert sum(mail.kind == "press" for mail in game["ITALY"].inbox) == 2
    assert "has gone" in game["ITALY"].send(broadcast).text
    assert "was not sent" not in game.gm.send(broadcast * 4).text
    judge.tick(days=1)
    assert "has gone" in game["FRANCE"].send(broadcast).text


def test_an_unproved_letter_is_emptied_when_its_time_is_up(judge):
    ann = judge.person("ann@example.net")
    confirm = ann.write("HELP\nMy secret")
    judge.deliver(letter("list@example.net", "My secret", headers={"Precedence": "bulk"}))
    judge.tick(days=29)
    assert "My secret" in mailgm(judge.config, "letters", "show", 1)
    judge.tick(days=2)
    with judge.services.database.reading() as session:
        kept = session.execute(select(Letter.state, Letter.raw, Letter.held)).all()
    assert kept == [(LetterState.EXPIRED, b"", None)] * 2
    assert "expired" in mailgm(judge.config, "letters", "show", 1)
    assert "no longer waiting" in ann.write("YES", replying_to=confirm).text


@pytest.mark.parametrize(
    "text",
    [
        "👍",
        "❤️👍🏽!\n\nSent from my iPhone",
        "👍\n\nAnn Smith reacted via Gmail\n<https://www.google.com/gmail/about/?utm_source=gmail-in-product>",
        "[like]  Ann Smith reacted to your message:\n________________________________\n"
        "From: judge@example.org\nSent: Monday, January 4, 2027 12:00\nTo: Ann\nSubject: demo\n\nA Par-Bur",
        "Liked “Your orders are on file”",
    ],
)
def test_a_reaction_gets_no_answer(judge, text):
    assert judge.game()["FRANCE"].write(text) is None


def test_gmails_reaction_is_known_in_any_language(judge):
    france = judge.game()["FRANCE"]
    raw = letter(france.address, "👍\n\nAnn a réagi depuis Gmail", replying_to=france.last())
    message = message_from_bytes(raw, policy=policy.SMTP)
    message.add_alternative('{"version": 1, "emoji": "👍"}', subtype="vnd.google.email-reaction+json")
    assert judge.deliver(message.as_bytes()) == []


def test_an_emoji_hides_no_order_and_is_no_yes(judge):
    france = judge.game()["FRANCE"]
    assert "Paris-Burgundy" in france.write("👍\nA Par-Bur").text
    confirm = france.write("A Par-Pic", replying_to=None)
    assert "still held" in france.write("👍", replying_to=confirm).text
