"""The mail servers hang up, renumber, put off and refuse."""

import time
from datetime import timedelta

import pytest

from mailgm.store.mail import Letter, MailState, Outgoing
from tests.correspondence import GM
from tests.faults.trial import PATIENCE, now
from tests.post.servers import wait_until

pytestmark = pytest.mark.trial


def test_imap_and_smtp_are_cut_in_each_command(open_trial):
    trial = open_trial()
    trial.serve()
    cuts = [(trial.imap_wire, word) for word in (b"SEARCH", b"INTERNALDATE", b"BODY.PEEK", b"ENDPRESS", b"STORE")]
    cuts += [(trial.smtp_wire, word) for word in (b"MAIL FROM", b"RCPT TO", b"DATA", b"X-MailGM-Kind", b"\r\n.\r\n")]
    for wire, word in cuts:
        connections = wire.connections
        wire.cut_at(word)
        trial.wait_for_answer(trial.write(power="RUSSIA"))
        wait_until(lambda wire=wire, connections=connections: wire.connections > connections, PATIENCE)
    trial.set_deadline("g1", 1)
    trial.imap_wire.cut_at(b"SELECT")
    trial.write()
    trial.settle()


def test_the_mailbox_is_renumbered(open_trial):
    trial = open_trial()
    server = trial.serve()
    for _ in range(3):
        trial.wait_for_answer(trial.write(power="RUSSIA"))
    trial.imap_wire.down = True
    trial.imap_wire.cut()
    trial.write(power="RUSSIA")
    with trial.imap.client() as imap:
        imap.select()
        (validity,) = imap.response("UIDVALIDITY")[1]
    trial.imap_wire.replacements = {b"UIDVALIDITY " + validity: b"UIDVALIDITY 7"}
    trial.set_deadline("g1", 1)
    trial.imap_wire.down = False
    trial.write()
    trial.settle()
    assert trial.count(Letter.source.contains(";7;"), Letter.why == "it is a second copy") == 3
    server.stop()


def test_a_deadline_waits_for_a_mailbox_that_cannot_be_reached(open_trial):
    trial = open_trial()
    trial.imap_wire.down = True
    trial.write(power="RUSSIA")
    trial.set_deadline("g1", 1)
    trial.serve()
    wait_until(lambda: any(m.to == GM and "the mailbox can't be read" in m.text for m in trial.mails()), PATIENCE)
    assert trial.tables["g1"].export()["steps"] == []
    trial.imap_wire.down = False
    trial.settle()


def test_a_letter_that_the_mailbox_shows_just_after_the_deadline_counts(open_trial):
    trial = open_trial()
    trial.serve()
    written = trial.draft(power="RUSSIA")
    with trial.imap.client() as imap:
        deadline = trial.set_deadline("g1", 2)
        trial.write()
        wait_until(lambda: now() > deadline + timedelta(seconds=0.4))
        imap.append("INBOX", None, deadline, written.raw)
    written.accepted = deadline
    trial.settle()


def test_a_server_that_takes_nothing_is_tried_again_soon_but_not_for_every_mail(on_either, open_trial):
    trial = open_trial()
    server = trial.serve()
    for stage, reply in (("MAIL", "451 4.3.0 Busy"), ("DATA", "421 4.3.2 Closing"), ("MAIL", "550 5.7.1 No relaying")):
        trial.smtp.refusals = {stage: reply}
        written = trial.write()
        wait_until(lambda reply=reply: reply in server.said, PATIENCE)
        trial.smtp.refusals = {}
        trial.wait_for_answer(written, 12)
        wait_until(lambda: not trial.count(Outgoing.state == MailState.QUEUED))
    trial.smtp_wire.down, connections, began = True, trial.smtp_wire.connections, time.monotonic()
    trial.smtp_wire.cut()
    for _ in range(20):
        trial.write()
    assert trial.smtp_wire.connections - connections <= 6 + time.monotonic() - began
    trial.smtp_wire.down = False
    trial.settle()
    assert trial.repeats() == 0


def test_one_recipient_is_put_off_and_another_refused_while_the_rest_get_their_results(on_either, open_trial):
    trial = open_trial()
    trial.smtp.refusals = {"italy@example.net": "450 4.2.0 Greylisted", "turkey@example.net": "550 5.1.1 Unknown"}
    deadline = trial.set_deadline("g1", 0)
    wait_until(lambda: now() > deadline)
    trial.serve()
    wait_until(lambda: any("turkey@example.net, who plays Turkey, has bounced" in m.text for m in trial.mails()), 60)
    wait_until(lambda: sum(mail.kind == "results" for mail in trial.mails()) == 6, PATIENCE)
    del trial.smtp.refusals["italy@example.net"]
    wait_until(lambda: any(mail.to == "italy@example.net" for mail in trial.mails()), PATIENCE)
    trial.deadlines.clear()
    trial.settle(refused=1)
    assert trial.repeats() == 0


def test_tick_tries_again_straight_after_a_4xx(open_trial):
    trial = open_trial()
    moment = now().isoformat()
    for stage in ("russia@example.net", "DATA", "MAIL"):
        trial.smtp.refusals = {stage: "451 4.3.0 Not now"}
        written = trial.write(power="RUSSIA")
        trial.run("tick", "--now", moment)
        assert not trial.has_answer(written)
        trial.smtp.refusals = {}
        trial.run("tick", "--now", moment)
        assert trial.has_answer(written)
    trial.settle()


def test_a_mail_that_the_server_always_hangs_up_on_holds_up_no_one_else(open_trial):
    trial = open_trial()
    trial.smtp.refusals = {"france@example.net": "421 4.3.0 Closing"}
    trial.serve()
    stuck = trial.write()
    trial.wait_for_answer(trial.write(power="RUSSIA"))
    assert not trial.has_answer(stuck)
    trial.smtp.refusals = {}
    trial.settle()
