import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event, select

from mailgm.club import zine
from mailgm.club.zine import addressing, editing, subscriptions
from mailgm.club.zine import copies as zine_copies
from mailgm.store.mail import MailKind, Outgoing
from mailgm.store.zine import SubscriptionKind
from tests.correspondence import GM, JUDGE
from tests.zine.readers import copies, html_of, publish, subscriber


def test_a_subscriber_reads_two_issues_and_leaves(judge):
    game = judge.game()
    ann = judge.person("ann@example.net", "Ann")
    question = ann.write("Subscribe")
    assert question.kind == "confirm"
    assert "You are now subscribed to The Zine" in ann.write("YES", replying_to=question).text

    game.run(FRANCE="A Par-Bur")
    first = publish(judge, "EDITORIAL\nWelcome, all.\nEND")[ann.address]
    assert first.subject == "The Zine, Vol. I, No. 1"
    assert first["List-Id"] == "The Zine <judge.example.org>"
    for words in ("Welcome, all.", "A Paris-Burgundy", "because you are a subscriber", "until you end it"):
        assert words in first.text and words in html_of(first)

    game.run(FRANCE="A Bur-Bel")
    second = publish(judge)[ann.address]
    assert second.subject == "The Zine, Vol. I, No. 2"
    assert "A Burgundy-Belgium" in second.text
    assert "Welcome, all." not in second.text and "A Paris-Burgundy" not in second.text

    receipt = ann.write("UNSUBSCRIBE", replying_to=second)
    assert receipt.kind == "receipt" and "no more issues" in receipt.text
    assert ann.address not in publish(judge)


def test_a_sign_up_that_is_never_confirmed_gets_nothing(judge):
    judge.person("ann@example.net").write("SUBSCRIBE")
    assert list(publish(judge)) == [GM]


def test_each_reader_gets_one_copy_that_says_why(judge):
    game = judge.game()
    game["FRANCE"].send("SUBSCRIBE\nSUBSCRIBE demo")
    judge.gm.send("TRADE rod@example.net\nSAMPLE new@example.net\nSAMPLE new@example.net\nTRADE france@example.net")
    sent = publish(judge)
    assert "you are a player in demo and you trade with this zine." in sent["france@example.net"].text
    assert "you are a player in demo. Issues come for as long as you play." in sent["italy@example.net"].text
    assert "because you trade with this zine" in sent["rod@example.net"].text
    assert "a free sample. It is the only one." in sent["new@example.net"].text
    assert "you are a gamesmaster" in sent[GM].text

    assert "new@example.net" not in publish(judge)
    assert "has ended" in judge.gm.send("TRADE rod@example.net OFF").text
    assert "rod@example.net" not in publish(judge)


def test_a_subscription_to_one_game_brings_only_the_issues_that_report_it(judge):
    one, two = judge.game(name="one"), judge.game(name="two")
    publish(judge)
    ann = subscriber(judge, game="two")
    one.run()
    assert ann.address not in publish(judge)
    two.run()
    assert "a subscriber to the issues that report two" in publish(judge)[ann.address].text

    assert "no subscription to one" in ann.send("UNSUBSCRIBE one").text
    assert "has ended" in ann.send("UNSUBSCRIBE two").text
    two.run()
    assert ann.address not in publish(judge)


def test_a_game_that_isnt_there_is_not_taken_for_the_whole_zine(judge):
    ann = judge.person("ann@example.net")
    assert "There is no game called demmo" in ann.send("SUBSCRIBE demmo").text
    assert ann.address not in publish(judge)
    assert "now subscribed to The Zine" in ann.send("Subscribe me!").text
    assert "already subscribed" in ann.send("SUBSCRIBE").text


def test_whoever_has_left_stays_out_until_they_ask_to_come_back(judge):
    game = judge.game()
    france = game["FRANCE"]
    france.send("UNSUBSCRIBE")
    assert "has unsubscribed" in judge.gm.send(f"SAMPLE {france.address}").text
    game.run()
    assert france.last("results") and france.address not in publish(judge)
    france.send("SUBSCRIBE")
    assert france.address in publish(judge)


def test_unsubscribing_the_wrong_address_says_so(judge):
    assert "has no subscription" in judge.person("work@example.net").send("UNSUBSCRIBE").text


def test_a_back_issue_is_the_issue_as_it_was(judge):
    ann = judge.person("ann@example.net")
    assert "No issue is out yet" in ann.send("ISSUE 1").text
    judge.game()
    first = publish(judge, "EDITORIAL\nThe first.\nEND")[GM]
    publish(judge, "EDITORIAL\nThe second.\nEND")

    assert "Issue 1 is on its way" in ann.send("Issue #1").text
    again = ann.last("issue")
    assert again.text.partition("You get this copy")[0] == first.text.partition("You get this copy")[0]
    assert again.attachments == first.attachments != {}
    ann.send("ISSUE")
    assert "The second." in ann.last("issue").text
    assert "The latest is 2" in ann.send("ISSUE 3").text
    assert ann.address not in publish(judge)


def test_back_issues_are_rationed(judge):
    publish(judge)
    ann = judge.person("ann@example.net")
    assert "The limit is 30 issues a day" in ann.send("ISSUE 1\n" * 40).text
    assert sum(mail.kind == "issue" for mail in ann.inbox) == 30


def bounce_of(mail):
    headers = mail.raw.replace(b"\r\n", b"\n").partition(b"\n\n")[0].decode()
    return (
        f"Return-Path: <>\nFrom: Mail Delivery System <MAILER-DAEMON@example.net>\nTo: {JUDGE}\n"
        f"Subject: Undelivered Mail Returned to Sender\nMessage-ID: <bounce.{mail['Message-ID'][1:]}\n"
        'MIME-Version: 1.0\nContent-Type: multipart/report; report-type=delivery-status; boundary="b"\n\n'
        "--b\nContent-Type: text/plain\n\nYour message could not be delivered.\n\n"
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; mx.example.net\n\n"
        f"Final-Recipient: rfc822; {mail.to}\nAction: failed\nStatus: 5.1.1\n\n"
        f"--b\nContent-Type: text/rfc822-headers\n\n{headers}\n\n--b--\n"
    ).encode()


def test_three_bounces_suspend_a_subscriber_until_they_write(judge):
    ann = subscriber(judge)
    for _ in range(3):
        assert judge.deliver(bounce_of(publish(judge)[ann.address])) == []
    assert ann.address not in publish(judge)
    ann.send("Hello, my mailbox works again.")
    assert ann.address in publish(judge)


def test_a_paid_subscription_runs_out_and_a_trade_is_never_charged(open_judge):
    judge = open_judge(more='[accounts]\nper_issue = "0.15"\n')
    ann, rod = subscriber(judge), subscriber(judge, "Rod")
    assert "0.15 an issue" in ann.last().text
    judge.gm.send(f"CREDIT {ann.address} 0.30\nCREDIT {rod.address} 0.30\nTRADE {rod.address}")
    news = "EDITORIAL\nNews.\nEND"
    assert "0.15" in publish(judge, news)[ann.address].text
    assert "ends here" in publish(judge, news)[ann.address].text
    assert set(publish(judge, news)) == {GM, rod.address}
    assert "0.30" in rod.send("ACCOUNT").text


def test_even_the_gms_copy_has_no_key_that_could_publish(judge):
    assert judge.gm.write("PUBLISH", replying_to=publish(judge)[GM]).kind == "confirm"


def test_issues_wait_behind_receipts_within_the_quota(open_judge):
    judge = open_judge(outgoing='[outgoing]\nmaildir = "outbox"\nper_minute = 5\n')
    sign_up(judge, 11)
    sent = publish(judge)
    assert len(sent) == 3
    judge.person("ann@example.net").write("HELP")
    assert sorted(mail.kind for mail in judge.tick(minutes=2)) == [*["issue"] * 4, "receipt"]
    assert len(copies(judge.tick(minutes=2))) == 5


def sign_up(judge, count):
    with judge.services.transaction(judge.now) as transaction:
        for number in range(count):
            subscriptions.begin(
                transaction, transaction.person(f"reader{number}@example.net"), SubscriptionKind.SUBSCRIBER
            )


@pytest.fixture
def unaddressed(judge, monkeypatch):
    """A judge with an issue for 50 readers, none of whose copies is written yet."""
    monkeypatch.setattr(addressing, "BATCH", 10)
    sign_up(judge, 50)
    with judge.services.transaction(judge.now) as transaction:
        editing.publish(transaction)
    return judge


def addressed(judge):
    with judge.services.database.reading() as session:
        return sorted(session.scalars(select(Outgoing.recipient).where(Outgoing.kind == MailKind.ISSUE)))


EVERYONE = sorted(f"reader{number}@example.net" for number in range(50))


def test_addressing_resumes_after_a_crash_in_the_middle_of_a_batch(unaddressed, monkeypatch):
    judge, send = unaddressed, zine_copies.send

    def fail_at_the_fifteenth(transaction, issue, person, why):
        if person.address == "reader14@example.net":
            raise OSError("the disk is full")
        send(transaction, issue, person, why)

    with monkeypatch.context() as patch:
        patch.setattr(zine_copies, "send", fail_at_the_fifteenth)
        assert zine.work(judge.services, judge.now)
        with pytest.raises(OSError, match="full"):
            zine.work(judge.services, judge.now)
    assert len(addressed(judge)) == 10
    assert sorted(copies(judge.tick())) == EVERYONE


def test_several_workers_address_each_reader_once(unaddressed):
    def work(_):
        while zine.work(unaddressed.services, unaddressed.now):
            pass

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert addressed(unaddressed) == EVERYONE


def test_with_nothing_to_do_the_zine_asks_one_question(judge):
    publish(judge, "SET ISSUES weekly")
    statements = []
    event.listen(judge.services.database.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    assert not zine.work(judge.services, judge.now)
    assert len(statements) == 1 and re.match(r"SELECT\b", statements[0])
