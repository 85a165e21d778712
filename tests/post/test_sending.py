import asyncio
import errno
import os
import shutil
import socket

import pytest

from mailgm.post import sending
from mailgm.post.sending import LoginRefused, Refused, SenderRefused, Stage, TryLater, Undeliverable, open_carrier
from tests.post.servers import PASSWORD, configure, free_port, relay, smtp_sink, token_endpoint

ANN = "ann@example.org"
RAW = b"Subject: x\r\n\r\n.\r\n..A Par-Bur\r\n"


def send(config, *steps):
    """Each step is a recipient or something to do. Returns None or the refusal for each recipient."""

    async def play():
        carrier, outcomes = open_carrier(config), []
        for step in steps:
            if callable(step):
                step()
            else:
                outcomes += await asyncio.gather(carrier.send(step, RAW), return_exceptions=True)
        await carrier.close()
        return outcomes

    return asyncio.run(play())


def later(outcome, words):
    assert isinstance(outcome, TryLater)
    assert words in str(outcome)
    assert PASSWORD not in str(outcome)


@pytest.fixture(autouse=True)
def no_name_lookups(monkeypatch):
    monkeypatch.delattr(socket, "getfqdn")


@pytest.fixture
def plain():
    with smtp_sink("none") as sink, relay(sink.port) as wire:
        yield sink, wire


def test_a_maildir_is_completed_and_remade(tmp_path):
    outbox = tmp_path / "outbox"
    outbox.mkdir()
    assert send(configure(tmp_path), ANN, lambda: shutil.rmtree(outbox), ANN, ANN) == [None] * 3
    assert sorted(path.name for path in outbox.iterdir()) == ["cur", "new", "tmp"]
    filed = [(path.parent.name, path.read_bytes()) for path in outbox.glob("*/*")]
    assert filed == [("new", b"Subject: x\n\n.\n..A Par-Bur\n")] * 2


def test_a_full_disk_leaves_no_half_mail(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "full")

    (outcome,) = send(configure(tmp_path), lambda: monkeypatch.setattr(os, "fsync", full), ANN)
    later(outcome, "no space left")
    assert not list(tmp_path.glob("outbox/*/*"))


@pytest.mark.parametrize("security", ["tls", "starttls", "none"])
def test_one_connection_is_reused_and_remade_after_a_close(tmp_path, security):
    with smtp_sink(security) as sink, relay(sink.port) as wire:
        assert send(configure(tmp_path, sink.toml(port=wire.port)), ANN, ANN, wire.cut, ANN) == [None] * 3
    assert sink.received == [(ANN, RAW)] * 3
    assert (wire.connections, sink.logins) == (2, 2)


def test_a_server_that_needs_no_login(tmp_path):
    with smtp_sink(password=None) as sink:
        assert send(configure(tmp_path, sink.toml()), ANN) == [None]
    assert (sink.received, sink.logins) == ([(ANN, RAW)], 0)


def test_no_password_goes_in_clear_when_tls_is_not_offered(tmp_path, plain):
    sink, wire = plain
    later(*send(configure(tmp_path, sink.toml(port=wire.port, security="starttls")), ANN), "STARTTLS")
    assert b"AUTH" not in wire.sent


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"password": "wrong"}, "refused the login of judge@example.org"),
        ({"ca_file": None}, "certificate is not trusted"),
        ({"security": "tls"}, "Check that security suits the port"),
        ({"username": None, "password": None}, "Authentication required"),
    ],
)
def test_mistakes_are_named(tmp_path, change, words):
    with smtp_sink() as sink:
        later(*send(configure(tmp_path, sink.toml(**change)), ANN), words)


def test_a_server_that_is_down_or_silent(tmp_path, plain, monkeypatch):
    sink, wire = plain
    later(*send(configure(tmp_path, sink.toml(port=free_port())), ANN), "connection refused")
    monkeypatch.setattr(sending, "COMMAND_TIMEOUT", 0.1)
    wire.frozen = True
    later(*send(configure(tmp_path, sink.toml(port=wire.port)), ANN), "did not answer in time")


@pytest.mark.parametrize(
    ("stage", "reply", "permanent"),
    [
        (ANN, "550 5.1.1 User unknown in relay recipient table", True),
        (ANN, "550 <sender@quota.example> is not here", True),
        ("DATA", "554 5.7.1 Spam", True),
        ("DATA", "552 5.3.4 Message too big", True),
        (ANN, "450 4.2.0 Greylisted", False),
        (ANN, "552 5.2.2 Over quota", False),
        ("DATA", "451 Not now", False),
        (ANN, "421 Closing", False),
        (ANN, "554 5.7.1 Relay access denied", True),
        (ANN, "553 5.7.1 Sender address rejected", True),
        ("DATA", "550 5.4.5 Daily user sending limit exceeded", True),
        ("MAIL", "451 Busy", False),
        ("MAIL", f"550 Not you, {PASSWORD}", True),
    ],
)
def test_a_refusal_is_placed_and_the_next_mail_goes(tmp_path, plain, stage, reply, permanent):
    sink, _ = plain
    sink.refusals[stage] = reply
    refusal, after = send(configure(tmp_path, sink.toml()), ANN, sink.refusals.clear, "bob@example.org")
    if stage == "MAIL":
        assert type(refusal) is (SenderRefused if permanent else TryLater)
    elif reply.startswith("421"):
        assert (refusal.stage, refusal.permanent) == (Stage.HANG_UP, permanent)
    else:
        assert type(refusal) is Refused
        assert (refusal.stage, refusal.permanent) == (Stage.MESSAGE if stage == "DATA" else Stage.RECIPIENT, permanent)
    assert reply.replace(PASSWORD, "***") in str(refusal)
    assert (after, sink.received) == (None, [("bob@example.org", RAW)])


@pytest.mark.parametrize("marker", [b"AUTH PLAIN", b"RCPT TO", b"Par-Bur"])
def test_a_cut_in_mid_command_is_tried_later(tmp_path, plain, marker):
    sink, wire = plain
    wire.cut_at(marker)
    cut, again = send(configure(tmp_path, sink.toml(port=wire.port)), ANN, ANN)
    later(cut, "can't be used")
    assert (again, sink.received) == (None, [(ANN, RAW)])


def test_odd_recipients(tmp_path, plain):
    sink, _ = plain
    outcomes = send(configure(tmp_path, sink.toml()), "a@b.c>\r\nRCPT TO:<e@f.g", "", "\udc80@b.c", "zoë@example.org")
    assert [type(outcome) for outcome in outcomes] == [Undeliverable] * 3 + [type(None)]
    assert sink.received == [("zoë@example.org", RAW)]


@pytest.mark.parametrize(
    ("options", "to", "outcome"),
    [({"data_size_limit": 9}, ANN, Refused), ({"enable_SMTPUTF8": False}, "ë@b.c", Undeliverable)],
)
def test_what_the_server_says_it_cannot_take_is_not_offered(tmp_path, options, to, outcome):
    with smtp_sink("none", **options) as sink:
        assert isinstance(send(configure(tmp_path, sink.toml()), to)[0], outcome)


def test_a_refused_token_is_refreshed(tmp_path):
    with smtp_sink() as sink, token_endpoint({"access_token": "revoked"}, {"access_token": PASSWORD}) as endpoint:
        assert send(configure(tmp_path, sink.toml(password=None), endpoint.toml("outgoing")), ANN, ANN) == [None] * 2
    assert (len(sink.received), len(endpoint.requests)) == (2, 2)


def test_a_revoked_grant_holds_the_mail(tmp_path):
    with smtp_sink() as sink, token_endpoint((400, {"error": "invalid_grant"})) as endpoint:
        (outcome,) = send(configure(tmp_path, sink.toml(password=None), endpoint.toml("outgoing")), ANN)
    later(outcome, "invalid_grant")
    assert type(outcome) is LoginRefused
