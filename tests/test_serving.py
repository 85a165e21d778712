"""`mailgm serve` as its own process, between a real IMAP server and a real SMTP server."""

import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from mailgm.demo.letters import ORDERS
from tests.correspondence import GM, JUDGE, Mail, fresh_database, letter
from tests.post import servers


class Hobby:
    def __init__(self, folder, imap, wire, smtp):
        self.folder, self.imap, self.wire, self.smtp = folder, imap, wire, smtp
        judge = servers.table("judge", address=JUDGE, gamemasters=[GM])
        servers.configure(folder, judge, fresh_database(), imap.toml(port=wire.port, poll_seconds=600), smtp.toml())
        self.command = [sys.executable, "-m", "mailgm", "--config", str(folder / "mailgm.toml")]

    @contextmanager
    def serving(self):
        log = self.folder / "log"
        with log.open("wb") as output, subprocess.Popen([*self.command, "serve"], stderr=output) as server:
            try:
                servers.wait_until(lambda: "Serving as" in log.read_text(), 90)
                yield
            finally:
                server.terminate()
        assert server.returncode == 0
        assert "Traceback" not in log.read_text()

    def mails(self, kind, to=None):
        mails = (Mail.of(raw) for _, raw in list(self.smtp.received))
        return [mail for mail in mails if mail.kind == kind and to in (None, mail.to)]

    def wait_for(self, kind, to):
        servers.wait_until(lambda: self.mails(kind, to), 90)
        return self.mails(kind, to)[0]

    def write(self, sender, text, replying_to=None):
        raw = letter(sender, text, replying_to=replying_to)
        self.imap.append(raw)

        def answers():
            return [
                m
                for m in (*self.mails("receipt"), *self.mails("confirm"))
                if m["In-Reply-To"] == Mail.of(raw)["Message-ID"]
            ]

        servers.wait_until(answers, 90)
        (answer,) = answers()
        return self.write(sender, "YES", answer) if answer.kind == "confirm" else answer

    def start_game(self):
        seats = "".join(f"SEAT {power} {address(power)}\n" for power in ORDERS)
        return self.write(GM, f"CREATE thang mordor\n{seats}START")


def address(power):
    return f"{power.lower()}@example.net"


@pytest.fixture(params=["pymap", "dovecot"])
def hobby(request, tmp_path):
    with getattr(servers, request.param)() as imap, servers.relay(imap.port) as wire, servers.smtp_sink() as smtp:
        yield Hobby(tmp_path, imap, wire, smtp)


@pytest.mark.trial
def test_the_turn_of_1969_with_a_connection_cut_during_idle(hobby):
    with hobby.serving():
        receipt = hobby.start_game()
        for power, orders in ORDERS.items():
            notice = hobby.wait_for("notice", address(power))
            if power == "Mordor":
                servers.wait_until(lambda: hobby.imap.unseen() == 0 and is_idle(hobby.wire))
                connections = hobby.wire.connections
                hobby.wire.cut()
            answer = hobby.write(address(power), f"{orders}\nPRESS\n{power} was here.\nENDPRESS", notice)
            assert answer.text.startswith("All ")
        assert hobby.wire.connections > connections
        hobby.write(GM, "SET DEADLINE in 2 seconds", receipt)
        reports = [hobby.wait_for("results", address(power)).text for power in ORDERS]
    for report in reports:
        assert "SA Angmar-Grey Mountains\n    FAILS: stood off by" in report
        assert "Eastfold does not border Isengard" in report
        assert "No retreats." in report
        assert "Gondor was here." in report
    assert len(hobby.mails("results")) == len(ORDERS) + 1


def is_idle(wire):
    """TLS hides the words, so there a quiet line has to do."""
    before = len(wire.sent)
    quiet_until = datetime.now(UTC) + timedelta(seconds=0.5)
    servers.wait_until(lambda: datetime.now(UTC) > quiet_until)
    return len(wire.sent) == before and (b"LOGIN" not in wire.sent or wire.sent.rstrip().endswith(b"IDLE"))


@pytest.mark.trial
def test_a_deadline_that_passed_while_the_judge_was_down_runs_once_after_the_mailbox_is_read(hobby):
    with hobby.serving():
        receipt = hobby.start_game()
        notices = {power: hobby.wait_for("notice", address(power)) for power in ORDERS}
        deadline = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=5)
        hobby.write(GM, f"SET DEADLINE {deadline.isoformat()}", receipt)
    in_time = [letter(address(power), ORDERS[power], replying_to=notices[power]) for power in ORDERS]
    hobby.imap.append(*in_time, arrived=deadline - timedelta(seconds=1))
    hobby.imap.append(
        letter(address("Rohan"), "DA Fangorn holds", replying_to=notices["Rohan"]),
        arrived=deadline + timedelta(seconds=1),
    )
    servers.wait_until(lambda: datetime.now(UTC) > deadline + timedelta(seconds=1))
    with hobby.serving():
        report = hobby.wait_for("results", GM).text
    subprocess.run([*hobby.command, "tick"], check=True)
    assert "  DA Fangorn-Isengard\n" in report
    assert "NMR" not in report
    assert "grace" not in report
    assert len(hobby.mails("results", GM)) == 1
    assert "your orders on file are locked" in hobby.mails("receipt", address("Rohan"))[-1].text
