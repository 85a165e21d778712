"""Whose fault a refusal or a bounce is, with a real SMTP server that gives real providers' replies."""

import json
from datetime import timedelta

import pytest
from sqlalchemy import select

from mailgm.club import outbox
from mailgm.config import load_config
from mailgm.store.mail import MailKind, MailState, Outgoing
from tests.correspondence import GM, JUDGE, Mail, letter
from tests.host.terminal import mailgm
from tests.post.servers import smtp_sink

PLAYERS = [f"{name}@example.net" for name in ("austria", "england", "france", "germany", "italy", "russia", "turkey")]
OUTLOOK = "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException; WASCL UserAction verdict is not None"
GMAIL_LIMIT = "You have reached a limit for sending mail. Your message was not sent."


@pytest.fixture
def smtp():
    with smtp_sink("none") as sink:
        yield sink


@pytest.fixture
def wired(open_judge, smtp):
    """A judge whose game has every order in, and which from now on sends by SMTP."""
    judge = open_judge()
    judge.table = judge.game()
    judge.table.hold()
    judge.config.write_text(judge.config.read_text().replace('[outgoing]\nmaildir = "outbox"\n', smtp.toml()))
    judge.services.config = load_config(judge.config)
    return judge


def rows(judge, *conditions):
    with judge.services.database.reading() as session:
        return session.scalars(select(Outgoing).where(*conditions).order_by(Outgoing.id)).all()


def results(judge):
    return {mail.recipient: mail for mail in rows(judge, Outgoing.kind == MailKind.RESULTS, Outgoing.turn == 2)}


def in_state(judge, state):
    return sorted(mail.recipient for mail in rows(judge, Outgoing.state == state))


def mail_problems(judge):
    now = judge.now.isoformat()
    listed = json.loads(mailgm(judge.config, "outbox", "--json"))
    is_ours = listed["paused"] or any(m["why"] and not m["recipient_at_fault"] for m in listed["mails"])
    report = mailgm(judge.config, "status", "--json", "--now", now, status=1 if is_ours else 0)
    return " ".join(json.loads(report)["problems"])


def report(mail, status, number=0, diagnostic="Access denied"):
    return (
        f"From: postmaster@example.org\r\nTo: {JUDGE}\r\nMessage-ID: <{number}.{mail.message_id[1:]}\r\n"
        'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\r\n\r\n'
        "--b\r\nContent-Type: message/delivery-status\r\n\r\nReporting-MTA: dns; example.org\r\n\r\n"
        f"Final-Recipient: rfc822; {mail.recipient}\r\nAction: failed\r\nStatus: {status}\r\n"
        f"Diagnostic-Code: smtp; 550 {status} {diagnostic}\r\n\r\n"
        f"--b\r\nContent-Type: message/rfc822\r\n\r\nMessage-ID: {mail.message_id}\r\n\r\n{GMAIL_LIMIT}\r\n--b--\r\n"
    ).encode()


def gmail_notice(mail, number=0):
    headers = {"In-Reply-To": mail.message_id}
    return letter("mailer-daemon@googlemail.com", GMAIL_LIMIT, subject=f"Re: {number}", headers=headers)


@pytest.mark.parametrize(
    "refusals",
    [
        {"DATA": OUTLOOK},
        {"MAIL": "551 5.7.1 Not authorised to send from this header address"},
        dict.fromkeys(PLAYERS, "554 5.7.1 Relay access denied"),
        dict.fromkeys([*PLAYERS, GM], "550 5.1.1 User unknown"),
    ],
)
@pytest.mark.trial
def test_a_blocked_account_loses_no_mail_and_runs_no_turn(wired, smtp, refusals):
    smtp.refusals = dict(refusals)
    wired.tick(wired.table.deadline)
    for _ in range(3):
        wired.tick(days=6)
    assert wired.table.export()["phase"] == "F1901M"
    assert all(outbox.is_held_up_by_us(results(wired)[player]) for player in PLAYERS)
    assert in_state(wired, MailState.REFUSED) == []
    assert next(iter(refusals.values())) in mail_problems(wired)
    smtp.refusals = {}
    wired.tick(minutes=30)
    assert in_state(wired, MailState.QUEUED) == []
    assert mail_problems(wired) == ""
    (waiting,) = rows(wired, Outgoing.subject == "demo: the game is waiting")
    assert next(iter(refusals.values())) in waiting.text


def test_a_limit_that_lets_a_few_mails_through_at_a_time_blames_no_one(wired, smtp):
    class Limited(dict):
        room = 0

        def get(self, stage, usual):
            if stage == "MAIL" and len(smtp.received) >= self.room:
                self["DATA"] = "554 6.6.0 Error sending message for delivery"
            elif stage == "MAIL":
                self.clear()
            return super().get(stage, usual)

    smtp.refusals = Limited()
    wired.now = wired.table.deadline
    for _ in range(4):
        smtp.refusals.room += 2
        wired.tick(hours=1)
    assert len(smtp.received) == 8
    assert {mail.state for mail in results(wired).values()} == {MailState.SENT}


@pytest.mark.parametrize("reply", ["554 5.7.1 Relay access denied", "550 5.7.1 Recipient has blocked this sender"])
def test_bad_addresses_hold_up_no_one_and_are_shown(wired, smtp, reply):
    bad = [PLAYERS[0], PLAYERS[1], PLAYERS[-1]]
    smtp.refusals = dict.fromkeys(bad, reply)
    wired.tick(wired.table.deadline)
    assert in_state(wired, MailState.REFUSED) == bad
    assert in_state(wired, MailState.QUEUED) == []
    assert sum("has bounced" in Mail(raw).text for to, raw in smtp.received if to == GM) == 3
    assert mail_problems(wired) == ""
    assert f"refused   results to {bad[0]} in demo (The SMTP server" in mailgm(wired.config, "outbox")
    assert mailgm(wired.config, "outbox").count(reply) == 3


@pytest.mark.parametrize("bad", [PLAYERS[:1], PLAYERS[-3:]])
def test_a_refusal_after_data_is_the_recipients_once_other_mail_goes(wired, smtp, bad):
    class AfterData(dict):
        def get(self, stage, usual):
            if "@" in stage:
                self.clear()
                self.update({"DATA": "554 Message rejected"} if stage in bad else {})
            return super().get(stage, usual)

    smtp.refusals = AfterData()
    wired.tick(wired.table.deadline)
    wired.table["FRANCE"].write("ORDERS")
    assert in_state(wired, MailState.REFUSED) == bad
    assert in_state(wired, MailState.QUEUED) == []


def test_a_recipient_who_puts_mail_off_is_not_our_fault_and_is_given_up_in_the_end(wired, smtp):
    smtp.refusals = {PLAYERS[-1]: "450 4.2.1 Recipient is receiving too many messages"}
    wired.tick(wired.table.deadline)
    put_off = results(wired)[PLAYERS[-1]]
    assert (put_off.state, outbox.is_held_up_by_us(put_off)) == (MailState.QUEUED, False)
    for _ in range(11):
        wired.tick(hours=12)
    assert results(wired)[PLAYERS[-1]].state is MailState.REFUSED


def test_a_refused_login_is_tried_ever_less_often_down_to_half_an_hour(wired, smtp):
    password, smtp.password = smtp.password, "changed"
    wired.tick(wired.table.deadline)
    tried_at = []
    for minute in range(3, 100, 3):
        before = smtp.logins
        wired.tick(minutes=3)
        tried_at += [minute] if smtp.logins > before else []
    assert tried_at == [3, 6, 12, 30, 60, 90]
    assert "refused the login" in mail_problems(wired)
    smtp.password = password
    assert "No mail is queued" in mailgm(wired.config, "outbox", "retry", "--now", wired.now.isoformat())


def test_the_host_can_drop_a_mail(wired, smtp):
    smtp.refusals = {"DATA": OUTLOOK}
    wired.table["FRANCE"].write("ORDERS")
    number = mailgm(wired.config, "outbox").split()[0]
    mailgm(wired.config, "outbox", "drop", number)
    assert "already dropped" in mailgm(wired.config, "outbox", "drop", number, status=1)
    assert mail_problems(wired) == ""


@pytest.fixture
def played(judge):
    game = judge.game()
    game.hold()
    judge.tick(game.deadline)
    return game


@pytest.mark.parametrize("status", [None, "5.7.705", "5.7.708", "5.7.236"])
def test_a_bounce_about_our_account_queues_its_mail_again_and_pauses(judge, played, status):
    mail = results(judge)[PLAYERS[0]]
    assert judge.deliver(report(mail, status) if status else gmail_notice(mail)) == []
    returned = results(judge)[PLAYERS[0]]
    assert (returned.state, returned.sent) == (MailState.QUEUED, None)
    assert played["FRANCE"].write("ORDERS") is None
    assert judge.tick(minutes=5) == []
    assert (status or "reached a limit") in mail_problems(judge)
    assert [each.kind for each in judge.tick(minutes=30)] == ["results", "receipt"]
    assert mail_problems(judge) == ""


def test_a_bounce_about_our_account_holds_the_deadline(judge, played):
    played.hold()
    judge.now = played.deadline - timedelta(minutes=5)
    played.gm.send("LIST")
    judge.deliver(gmail_notice(rows(judge)[-1]))
    judge.tick(minutes=6)
    assert played.export()["phase"] == "F1901M"
    assert any("reached a limit" in mail.text for mail in judge.tick(minutes=30) if mail.to == GM)
    assert played.export()["phase"] != "F1901M"


def test_a_dead_address_is_not_taken_for_our_account_whatever_the_returned_mail_says(judge, played):
    (told,) = judge.deliver(report(results(judge)[PLAYERS[0]], "5.1.1", diagnostic="No such user"))
    assert (told.to, "No such user" in told.text) == (GM, True)
    assert "bounced   results to austria@example.net in demo (550 5.1.1 No such user)" in mailgm(judge.config, "outbox")


def test_bounces_for_most_recipients_are_ours_whatever_they_say_and_however_long_they_last(judge, played):
    for number in range(5):
        judge.deliver(*(report(results(judge)[player], "5.0.0", number) for player in PLAYERS))
        assert all(outbox.is_held_up_by_us(results(judge)[player]) for player in PLAYERS)
        judge.tick(hours=8)


def test_a_player_who_forges_bounces_is_believed_only_while_no_other_mail_gets_through(judge, played):
    for number in range(3):
        assert results(judge)[PLAYERS[0]].state is MailState.SENT
        judge.deliver(gmail_notice(results(judge)[PLAYERS[0]], number))
        judge.tick(minutes=31)
        assert played["FRANCE"].write("ORDERS")
    assert results(judge)[PLAYERS[0]].state is MailState.BOUNCED


def test_a_notice_that_returns_no_mail_of_ours_pauses_nothing(judge, played):
    judge.deliver(gmail_notice(Outgoing(message_id="<guess@example.org>")))
    assert played["FRANCE"].write("ORDERS")


def test_a_closed_connection_is_not_put_down_to_the_recipient(wired, smtp):
    wired.table["ITALY"].write("ORDERS")
    smtp.refusals = {"france@example.net": "421 4.7.0 Too many messages on this connection"}
    wired.table["FRANCE"].write("ORDERS")
    assert outbox.is_held_up_by_us(rows(wired)[-1])
