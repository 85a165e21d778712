"""Real `mailgm serve` processes between real mail servers, players who write to them, and the promises to be kept."""

import itertools
import os
import re
import smtplib
import subprocess
import sys
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import func, select

from mailgm.club.games import deadlines
from mailgm.store.games import Game
from mailgm.store.mail import Letter, LetterState, MailState, Outgoing
from tests.correspondence import Mail, letter
from tests.post import servers

PATIENCE = 120
"""Seconds. Only a failing test waits this long."""
MOVES = {
    "FRANCE": ("A PAR - BUR", "A PAR - PIC", "A PAR - GAS"),
    "RUSSIA": ("A MOS - UKR", "A MOS - LVN", "A WAR - GAL"),
}
_CHANNELS = {"FRANCE": "listener", "RUSSIA": "mailbox"}


def now():
    return datetime.now(UTC)


@dataclass
class Written:
    game: str
    power: str
    order: str
    press: str
    raw: bytes
    accepted: datetime | None = None

    @property
    def message_id(self):
        return Mail.of(self.raw)["Message-ID"]


class Server:
    """One `mailgm serve`. Its log is a file, outside the judge's folder."""

    def __init__(self, command, log, environment):
        self.log = log
        with log.open("wb") as output:
            self.process = subprocess.Popen(command, stderr=output, env={**os.environ, **environment})

    def wait_until_ready(self):
        servers.wait_until(lambda: "Serving as" in self.said or self.process.poll() is not None, PATIENCE)
        assert self.process.poll() is None, self.said
        return self

    @property
    def said(self):
        return self.log.read_text()

    @property
    def port(self):
        return int(re.search(r"listening on port (\d+)", self.said)[1])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        assert self.process.wait(PATIENCE) == 0, self.said
        assert self.said.endswith("Stopped.\n")
        assert "cut short" not in self.said


class Trial:
    """Games are set up by post beforehand, with orders on file for every power. France then writes to the listener,
    and Russia to the mailbox."""

    def __init__(self, stack, postbox, games):
        self._stack, self.services, self._serial = stack, postbox.services, itertools.count(1)
        self.logs = postbox.folder.parent
        postbox.now = now().replace(microsecond=0) - timedelta(hours=1)
        self.tables = {f"g{n}": postbox.game(name=f"g{n}") for n in range(1, games + 1)}
        for table in self.tables.values():
            table.hold()
        self._earlier = {mail["Message-ID"] for mail in postbox.sent}
        self.imap = stack.enter_context(servers.dovecot("none"))
        self.smtp = stack.enter_context(servers.smtp_sink("none", None))
        self.imap_wire = stack.enter_context(servers.relay(self.imap.port))
        self.smtp_wire = stack.enter_context(servers.relay(self.smtp.port))
        self._folder = postbox.folder
        self._settings = postbox.config.read_text().replace('[outgoing]\nmaildir = "outbox"\n', "")
        self._settings += self.imap.toml(port=self.imap_wire.port) + self.smtp.toml(port=self.smtp_wire.port)
        self._configs, self.started, self.written, self.deadlines = {}, [], [], {}
        self.run("tick")  # The first look at a mailbox only finds its end.

    def command(self, *words, host=0):
        if host not in self._configs:
            self._configs[host] = path = self._folder / f"host-{host}.toml"
            path.write_text(self._settings + servers.table("listen", port=servers.free_port()))
        return [sys.executable, "-m", "mailgm", "--config", str(self._configs[host]), *words]

    def run(self, *words):
        return subprocess.run(self.command(*words), check=True, capture_output=True, text=True, timeout=PATIENCE)

    def launch(self, host=0, **environment):
        server = Server(self.command("serve", host=host), self.logs / f"log-{len(self.started)}", environment)
        self._stack.callback(server.kill)
        self.started.append(server)
        return server

    def serve(self, **environment):
        return self.launch(**environment).wait_until_ready()

    def set_deadline(self, name, seconds):
        """It falls on a whole second, which is as fine as IMAP tells the time."""
        with self.services.transaction(now()) as transaction:
            self.deadlines[name] = (now() + timedelta(seconds=seconds + 0.5)).replace(microsecond=0)
            deadlines.set_deadline(transaction, transaction.game_named(name), self.deadlines[name])
        return self.deadlines[name]

    def draft(self, game="g1", power="FRANCE"):
        number, player = next(self._serial), self.tables[game][power]
        order, press = MOVES[power][number % 3], f"Dispatch {number} ends."
        raw = letter(player.address, f"{order}\nPRESS\n{press}\nENDPRESS", replying_to=player.last(game=game))
        self.written.append(Written(game, power, order, press, raw))
        return self.written[-1]

    def post(self, written, server=None):
        """Whether it was accepted. If it wasn't, a mail server would try the same letter again."""
        if _CHANNELS[written.power] == "mailbox":
            self.imap.append(written.raw)
        else:
            mail = Mail.of(written.raw)
            try:
                with smtplib.SMTP(servers.HOST, (server or self.started[-1]).port, "player.test", PATIENCE) as smtp:
                    smtp.sendmail(mail["From"], [mail.to], written.raw)
                    written.accepted = written.accepted or now()
            except (smtplib.SMTPRecipientsRefused, smtplib.SMTPResponseException) as refusal:
                codes = [code for code, _ in getattr(refusal, "recipients", {}).values()] or [refusal.smtp_code]
                assert max(codes) < 500, refusal
            except OSError:
                pass
            return written.accepted is not None
        written.accepted = written.accepted or now()
        return True

    def write(self, game="g1", power="FRANCE"):
        written = self.draft(game, power)
        assert self.post(written)
        return written

    def mails(self):
        return [Mail.of(raw) for _, raw in list(self.smtp.received)]

    def has_answer(self, written):
        wanted = f"In-Reply-To: {written.message_id}".encode()
        return any(wanted in raw for _, raw in list(self.smtp.received))

    def wait_for_answer(self, written, seconds=PATIENCE):
        servers.wait_until(lambda: self.has_answer(written), seconds)

    def count(self, *conditions):
        with self.services.database.reading() as session:
            return session.scalar(select(func.count()).where(*conditions))

    def settle(self, refused=0):
        """Waits for the running servers to finish, and checks every promise."""
        for written in self.written:
            assert written.accepted or self.post(written)
        unrun = Game.name.in_(self.deadlines), Game.turn == 1
        work = unrun, [Letter.state == LetterState.WAITING], [Outgoing.state == MailState.QUEUED]
        give_up = time.monotonic() + PATIENCE
        while self._unanswered() or any(self.count(*each) for each in work):
            assert time.monotonic() < give_up, [server.said[-2000:] for server in self.started[-3:]]
            time.sleep(0.2)
        assert self.count(Outgoing.state == MailState.REFUSED) == refused
        assert self.count(Letter.state == LetterState.SET_ASIDE) == 0
        self._check_mail()
        for name in self.deadlines:
            self._check_run(name)
        for server in self.started:
            assert "Traceback" not in server.said, server.said

    def _answers(self):
        with self.services.database.reading() as session:
            return Counter(thread[-1] for thread in session.scalars(select(Outgoing.thread)) if thread)

    def _unanswered(self):
        answers = self._answers()
        return [written for written in self.written if not answers[written.message_id]]

    def _check_mail(self):
        """Each letter has one answer, each mail has gone, and a repeat is the same mail to the byte."""
        answers, copies = self._answers(), defaultdict(set)
        assert [answers[written.message_id] for written in self.written] == [1] * len(self.written)
        for mail in self.mails():
            copies[mail["Message-ID"]].add(mail.raw)
        with self.services.database.reading() as session:
            written = set(session.scalars(select(Outgoing.message_id).where(Outgoing.state != MailState.REFUSED)))
        assert set(copies) == written - self._earlier
        assert all(len(each) == 1 for each in copies.values())

    def _check_run(self, name):
        """The phase ran once, with the press of every letter that was in time, and the last of their orders."""
        table, deadline = self.tables[name], self.deadlines[name]
        steps = [step for step in table.export()["steps"] if step["phase"].endswith("M")]
        assert [step["phase"] for step in steps] == ["S1901M"]
        results = {m["Message-ID"]: m for m in self.mails() if m.kind == "results" and m["X-MailGM-Game"] == name}
        readers = [table.gm.address, *(player.address for player in table.players.values())]
        assert sorted(mail.to for mail in results.values()) == sorted(readers)
        report, played = next(iter(results.values())).text, [result["order"] for result in steps[0]["results"]]
        for power in MOVES:
            theirs = [each for each in self.written if (each.game, each.power) == (name, power)]
            arrivals = sorted((self._arrival(each), number) for number, each in enumerate(theirs))
            in_time = [theirs[number] for (arrived, _), number in arrivals if arrived <= deadline]
            assert all(each in in_time for each in theirs if each.accepted <= deadline)
            assert all(report.count(each.press) == 1 for each in in_time)
            assert all(report.count(each.press) <= 1 for each in theirs)
            assert not in_time or in_time[-1].order in played

    def _arrival(self, written):
        with self.services.database.reading() as session:
            letters = session.execute(select(Letter.arrived, Letter.id, Letter.raw).order_by(Letter.id))
            return next((arrived, number) for arrived, number, raw in letters if written.press.encode() in raw)

    def repeats(self):
        return len(self.smtp.received) - len({mail["Message-ID"] for mail in self.mails()})
