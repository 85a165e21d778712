"""`mailgm doctor`, and the log of a real `mailgm serve`."""

import re
import socket
from contextlib import contextmanager

import pytest

from tests import snapshots
from tests.correspondence import GM, JUDGE, Mail, letter
from tests.host.terminal import mailgm, rows, serving
from tests.post.servers import HOST, PASSWORD, configure, dovecot, free_port, pymap, relay, smtp_sink, table, wait_until


class Delivery(list):
    """Stands in for an SMTP sink's `received`, and passes the judge's own mail on to its mailbox."""

    def __init__(self, imap, folder="INBOX", alter=lambda recipient, raw: raw):
        self.imap, self.folder, self.alter = imap, folder, alter

    def __iadd__(self, mails):
        for recipient, raw in mails:
            if recipient.startswith("judge") and (altered := self.alter(recipient, raw)):
                self.imap.append(altered, folder=self.folder)
        self.extend(mails)
        return self


@contextmanager
def provider(server=dovecot, **delivery):
    with server() as imap, smtp_sink() as smtp:
        smtp.received = Delivery(imap, **delivery)
        yield imap, smtp


def doctor(folder, *tables, status, wait=1):
    configure(folder, *tables)
    snapshots.make_empty_database(folder)
    return mailgm(folder / "mailgm.toml", "doctor", "--wait", wait, status=status)


@pytest.mark.parametrize(("server", "folder"), [(dovecot, "INBOX"), (dovecot, "Junk"), (pymap, "INBOX")])
def test_a_letter_goes_round_the_loop(tmp_path, server, folder):
    with provider(server, folder=folder) as (imap, smtp):
        said = doctor(tmp_path, imap.toml(), smtp.toml(), status=0, wait=30)
        assert rows(tmp_path / "mailgm.toml")["mailboxes"] == []
    assert re.findall(r"(?m)^ok +([^:]+)", said) == ["Database", "Mailbox", "Mail out", "The loop", "Plus-addressing"]


def _lose(recipient, raw):
    return raw if recipient == JUDGE else None


def _strip(recipient, raw):
    return raw.replace(recipient.encode(), JUDGE.encode())


def _bounce(recipient, raw):
    report = (
        b"From: MAILER-DAEMON@example.org\r\nReturn-Path: <>\r\nSubject: Undelivered Mail Returned to Sender\r\n\r\n"
    )
    return raw if recipient == JUDGE else report + raw


@pytest.mark.parametrize(("alter", "cause"), [(_lose, "didn't come back"), (_strip, "removed"), (_bounce, "bounced")])
@pytest.mark.trial
def test_without_plus_addressing_the_key_goes_in_the_message_id(tmp_path, alter, cause):
    with provider(alter=alter) as (imap, smtp):
        said = doctor(tmp_path, imap.toml(), smtp.toml(), status=1)
        assert cause in said and 'set key_in = "message-id"' in said
        doctor(tmp_path, table("judge", address=JUDGE, key_in="message-id"), imap.toml(), smtp.toml(), status=0)


def test_a_server_that_rewrites_message_ids_cannot_carry_keys_in_them(tmp_path):
    with provider(alter=lambda _, raw: raw.replace(b"Message-ID: <", b"Message-ID: <x")) as (imap, smtp):
        said = doctor(tmp_path, table("judge", address=JUDGE, key_in="message-id"), imap.toml(), smtp.toml(), status=1)
    assert 'set key_in = "address"' in said


def test_a_rewritten_message_id_is_noted(tmp_path):
    with provider(alter=lambda _, raw: raw.replace(b"Message-ID: <", b"Message-ID: <x")) as (imap, smtp):
        assert "note    Message-IDs: The server rewrites" in doctor(tmp_path, imap.toml(), smtp.toml(), status=0)


@pytest.mark.parametrize(
    ("alter", "status", "words"),
    [
        (lambda _, raw: re.sub(rb"List-Id:.*\n", b"", raw), 0, "strips List-Id"),
        (lambda _, raw: raw.replace(b"<mailto:", b"<https://relay.example/?"), 0, "rewrites List-Unsubscribe"),
        (lambda to, raw: _lose(to, re.sub(rb"List-.*\n", b"", raw)), 1, "strips List-Id and strips List-Unsubscribe"),
        (lambda _, raw: b"List-Post: <mailto:judge@example.org>\r\n" + raw, 1, "with List-Post added"),
    ],
)
def test_list_headers_that_are_stripped_rewritten_or_added(tmp_path, alter, status, words):
    with provider(alter=alter) as (imap, smtp):
        assert words in doctor(tmp_path, imap.toml(), smtp.toml(), status=status)


def test_the_gm_is_mailed(tmp_path):
    judge = table("judge", address=JUDGE, gamemasters=[GM])
    with provider() as (imap, smtp):
        assert f"A letter has gone to {GM}" in doctor(tmp_path, judge, imap.toml(), smtp.toml(), status=0)
        assert ["SPF" in Mail.of(raw).text for recipient, raw in smtp.received if recipient == GM] == [True]
        smtp.refusals[GM] = "554 5.7.1 Relay access denied"
        assert "FAILED  Mail to the GM" in doctor(tmp_path, judge, imap.toml(), smtp.toml(), status=1)


@pytest.mark.parametrize(("actual", "configured"), [("tls", "starttls"), ("starttls", "tls")])
@pytest.mark.trial
def test_the_wrong_kind_of_tls_is_named(tmp_path, actual, configured):
    with dovecot(actual) as imap, smtp_sink(actual) as smtp:
        said = doctor(tmp_path, imap.toml(security=configured), smtp.toml(security=configured), status=1)
    assert said.count(f'set security = "{actual}"') == 2 and "did not answer in time" not in said


@pytest.mark.parametrize(
    ("reply", "remedy"),
    [
        ("535 5.7.139 Authentication unsuccessful, SmtpClientAuthentication is disabled", "SMTP is switched off"),
        ("530 5.7.0 Must issue a STARTTLS command first", 'set security = "starttls"'),
    ],
)
def test_a_refusal_that_no_password_would_mend(tmp_path, reply, remedy):
    with smtp_sink("none", password=None) as smtp:
        smtp.refusals["MAIL"] = reply
        assert remedy in doctor(tmp_path, smtp.toml(), status=1)


def test_exchanges_riddle_is_explained(tmp_path):
    with pymap() as imap, relay(imap.port) as wire:
        wire.replacements[b"OK LIST completed."] = b"BAD User is authenticated but not connected."
        assert "IMAP is switched off" in doctor(tmp_path, imap.toml(port=wire.port), status=1)


@pytest.mark.trial
def test_each_failure_says_how_to_mend_it(tmp_path):
    with provider(alter=lambda *_: None) as (imap, smtp):
        said = doctor(tmp_path, imap.toml(password="wrong-1"), smtp.toml(password="wrong-1"), status=1)
        assert said.count("check username and password") == 2 and "wrong-1" not in said
        said = doctor(tmp_path, imap.toml(port=free_port()), smtp.toml(ca_file=None), status=1)
        assert "[imap], check host, port" in said and "set ca_file" in said
        assert "didn't come back within" in doctor(tmp_path, imap.toml(), smtp.toml(), status=1)
    assert "[database]" in doctor(tmp_path, table("database", url="sqlite:///absent/mailgm.db"), status=1)
    assert "not sent" in doctor(tmp_path, status=0)
    assert "can't be written" in doctor(tmp_path, table("outgoing", maildir="mailgm.toml/outbox"), status=1)
    with socket.create_server((HOST, 0)) as taken:
        assert "choose a free port" in doctor(tmp_path, table("listen", port=taken.getsockname()[1]), status=1)


def test_the_listener_is_tried_whether_or_not_a_judge_is_running(tmp_path):
    port = free_port()
    tables = table("listen", port=port), table("outgoing", host=HOST, port=port, security="none")
    said = doctor(tmp_path, *tables, status=0, wait=30)
    assert "is free" in said and "Plus-addressing: It works" in said
    with serving(tmp_path / "mailgm.toml") as log:
        said = doctor(tmp_path, *tables, status=0, wait=30)
        assert "A running judge answers" in said and "Plus-addressing: It works" in said
        wait_until(lambda: log.read_text().count("is ignored") == 4)
    assert rows(tmp_path / "mailgm.toml")["outbox"] == []


def test_the_doctor_takes_no_letter_from_the_judge(open_judge):
    with provider() as (imap, smtp):
        judge = open_judge(outgoing=smtp.toml(), more=imap.toml())
        judge.tick()
        imap.append(letter("before@example.net", "HELP"))
        smtp.received.alter = lambda _, raw: imap.append(letter("during@example.net", "HELP")) or raw
        mailgm(judge.config, "doctor")
        judge.tick()
    answered = [recipient for recipient, _ in smtp.received if not recipient.startswith("judge")]
    assert answered == [GM, "before@example.net", "during@example.net", "during@example.net"]


def test_the_log_holds_no_secret_and_no_order(judge):
    reply = judge.game()["FRANCE"].last()
    key = re.search(r"\.(\w{24})@", reply["Reply-To"])[1]
    with provider() as (imap, smtp):
        settings = judge.config.read_text().replace('[outgoing]\nmaildir = "outbox"\n', smtp.toml() + imap.toml())
        judge.config.write_text(settings)
        mailgm(judge.config, "tick")
        with serving(judge.config) as log:
            text = "A Par-Bur\nPRESS TO Italy\nLet us stab Austria\nEND\nSET PASSWORD speak-friend"
            imap.append(letter("france@example.net", text, replying_to=reply, subject="My scheme"))
            wait_until(lambda: any(Mail.of(raw).kind == "confirm" for _, raw in smtp.received), 60)
            smtp.refusals["DATA"] = f"451 4.3.0 No luck with {PASSWORD}"
            imap.append(letter("france@example.net", "A Mar-Spa", replying_to=reply))
            wait_until(lambda: "No luck" in log.read_text(), 60)
            # The mail that was refused may be the first letter's press, so the second may still be unread.
            wait_until(lambda: "A MAR - SPA" in judge.export("demo")["orders"]["FRANCE"], 60)
    logged, game = log.read_text(), judge.export("demo")
    assert len(game["orders"]["FRANCE"]) == 2 and "is handled" in logged
    secrets = (PASSWORD, "speak-friend", key, game["seed"], "Bur", "BUR", "Spa", "SPA", "stab", "scheme")
    assert [secret for secret in secrets if secret in logged] == []
