"""A game on the real judge and a real SMTP server, an hour at a step, while random faults come and go.

The players know only the mail that reaches the SMTP server. Their letters pass through a model of the host's own mail
server, which stamps each and queues it while the judge is down.
"""

import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta
from email.utils import format_datetime

from sqlalchemy import select

from mailgm.club.games import history
from mailgm.config import load_config
from mailgm.service import Judge, open_services
from mailgm.store.games import Game
from mailgm.store.log import Topic
from mailgm.store.mail import Outgoing
from tests.correspondence import Mail, letter

HOUR = timedelta(hours=1)
GRACE = 4 * HOUR
FAULTS = ("judge down", "server down", "account blocked", "recipient refused", "spam", "press")
HABITS = ("prompt", "prompt", "unproved", "last minute", "unproved at the last minute", "needs chasing", "absent")
ABOUT_THE_ACCOUNT = ("554 5.2.0 OutboundSpamException", "551 5.7.1 Not authorised to send", "554 6.6.0")
ABOUT_A_RECIPIENT = ("450 4.2.1 Receiving too many messages", "550 5.1.1 No such user", "554 5.7.1 Relay access denied")


@dataclass
class Turn:
    """What one player does and sees in one turn."""

    habit: str
    wrote: bool = False
    chased: object = None
    """When the grace mail reached them."""
    own_fault: bool = False
    """Their address refused mail at some time in the turn."""
    letters: set = field(default_factory=set)


@dataclass
class Posted:
    raw: bytes
    written: object
    next_try: object
    has_orders: bool


class Simulation:
    def __init__(self, postbox, smtp, seed):
        self.dice, self.smtp = random.Random(seed), smtp
        self.table = postbox.game(settings="SET SCHEDULE every 12 hours\nSET GRACE 4 hours")
        self.table.run()
        self.now = postbox.now
        settings = postbox.config.read_text().replace('[outgoing]\nmaildir = "outbox"\n', smtp.toml(per_day=150))
        postbox.config.write_text(f'{settings}\n[listen]\nport = 0\nprotocol = "lmtp"\n')
        self.services = open_services(load_config(postbox.config))
        self.powers = {player.address: power for power, player in self.table.players.items()}
        self.units = {power: units[0] for power, units in self.table.export()["units"].items()}
        self.judge = None
        self.faults = []
        """Each is its end, its kind, and where and how the SMTP server refuses."""
        self.queue = []
        self.tally = Counter()
        self.wrongs = []
        self.latest = {address: self.table[power].last() for address, power in self.powers.items()}
        self._open_turn()
        for address, mail in self.latest.items():
            self._plan(address, mail)

    async def run(self, faults):
        """Go on until there have been this many faults, or a player is wronged."""
        try:
            while self.tally["faults"] < faults and not self.wrongs:
                self.now += HOUR
                self.tally["hours"] += 1
                self._change_faults()
                await self._start_or_stop()
                if self.judge:
                    self._pass_on_letters()
                    await self.judge.tick()
                    self._check_any_run()
                    self._read_mail()
        finally:
            await self._stop()
            self.services.close()

    def _change_faults(self):
        self.faults = [fault for fault in self.faults if fault[0] > self.now]
        if self.dice.random() < 0.25:
            for _ in range(self.dice.randint(1, 8)):
                self._begin_fault(self.dice.choice(FAULTS))
        self.smtp.refusals = {where: reply for _, _, where, reply in self.faults if where}
        for address in self.smtp.refusals.keys() & self.turns.keys():
            self.turns[address].own_fault = True

    def _begin_fault(self, kind):
        self.tally.update(["faults", kind])
        address = self.dice.choice(list(self.powers))
        where = reply = None
        if kind == "server down":
            where, reply = "MAIL", "451 4.3.0 Closed for repairs"
        elif kind == "account blocked":
            where, reply = "DATA", self.dice.choice(ABOUT_THE_ACCOUNT)
        elif kind == "recipient refused":
            where, reply = address, self.dice.choice(ABOUT_A_RECIPIENT)
        elif kind == "spam":
            for _ in range(self.dice.choice([2] * 30 + [60])):
                self._post(letter(f"seller{self.dice.getrandbits(32)}@example.com", "Buy now"), self.now)
        elif kind == "press":
            press = "BROADCAST\nHear me.\nENDPRESS\n" * self.dice.choice([1] * 15 + [15])
            self._post(letter(address, press, replying_to=self.latest[address]), self.now)
        hours = self.dice.choice([1] * 16 + [2] * 6 + [6, 6, 20])
        self.faults.append((self.now + hours * HOUR, kind, where, reply))

    async def _start_or_stop(self):
        if any(kind == "judge down" for _, kind, _, _ in self.faults):
            await self._stop()
        elif self.judge is None:
            self.judge = Judge(self.services, lambda: self.now)
            self.judge.recorder.start_serving()

    async def _stop(self):
        if self.judge:
            self.judge.recorder.stop_serving()
            await self.judge.close()
            self.judge = None
        for posted in self.queue:
            if posted.next_try <= self.now:
                posted.next_try = self.now + self.dice.randint(1, 2) * HOUR

    def _post(self, raw, written, has_orders=False):
        stamp = f"Received: from a.example.net by mx.example.org; {format_datetime(written)}\r\n"
        self.queue.append(Posted(stamp.encode() + raw, written, written, has_orders))

    def _pass_on_letters(self):
        for posted in self.queue:
            if posted.next_try <= self.now:
                self.judge._accept(posted.raw, ())
        self.queue = [posted for posted in self.queue if posted.next_try > self.now]

    def _game(self):
        with self.services.database.reading() as session:
            return session.execute(select(Game.turn, Game.deadline)).one()

    def _open_turn(self):
        self.turn, self.deadline = self._game()
        self.turns = {address: Turn(self.dice.choice(HABITS)) for address in self.powers}
        for address in self.smtp.refusals.keys() & self.turns.keys():
            self.turns[address].own_fault = True

    def _soon(self):
        return self.now + timedelta(minutes=self.dice.randint(1, 180))

    def _write_orders(self, address, mail, when):
        turn = self.turns[address]
        replying_to = None if "unproved" in turn.habit else mail
        raw = letter(address, f"{self.units[self.powers[address]]} H", replying_to=replying_to)
        turn.wrote = True
        turn.letters.add(Mail.of(raw)["Message-ID"])
        self._post(raw, when, has_orders=True)

    def _plan(self, address, results):
        habit = self.turns[address].habit
        if habit in ("absent", "needs chasing") or self.turns[address].wrote:
            return
        last_minute = self.deadline - timedelta(minutes=self.dice.randint(1, 30))
        is_in_no_hurry = "last minute" in habit and last_minute > self.now
        self._write_orders(address, results, last_minute if is_in_no_hurry else self._soon())

    def _read_mail(self):
        arrivals = [(address, Mail.of(raw)) for address, raw in self.smtp.received if address in self.powers]
        self.smtp.received.clear()
        for address, mail in arrivals:
            if mail.kind in ("press", "notice") or self._turn_of(mail) != self.turn:
                continue
            turn = self.turns[address]
            if mail.kind == "results":
                self.latest[address] = mail
                self._plan(address, mail)
            elif mail.kind == "confirm" and mail["In-Reply-To"] in turn.letters:
                self._post(letter(address, "YES", replying_to=mail), self._soon())
            elif "missed the deadline" in mail.subject:
                turn.chased = self.now
                if turn.habit != "absent" and not turn.wrote:
                    self._write_orders(address, mail, self._soon())

    def _turn_of(self, mail):
        with self.services.database.reading() as session:
            return session.scalar(select(Outgoing.turn).where(Outgoing.message_id == mail["Message-ID"]))

    def _check_any_run(self):
        turn, deadline = self._game()
        if turn == self.turn:
            self.deadline = deadline
            return
        self.tally["turns"] += 1
        with self.services.transaction(self.now) as transaction:
            game = transaction.game_named(self.table.name)
            steps = [entry.data for entry in history.entries(transaction.session, game, Topic.STEP)]
            moves = [step for step in steps if step.played.phase.kind == "moves"][-1]
            for seat in game.seats:
                seat.misses = 0  # No one is dropped, so that the same seven play on.
        for address, power in self.powers.items():
            if moves.seats[power].missed:
                self._judge_nmr(power, self.turns[address])
        if any(posted.has_orders and posted.written <= self.deadline for posted in self.queue):
            self.wrongs.append(f"Turn {self.turn} ran at {self.now} with orders still queued that were sent in time")
        self.queue = [posted for posted in self.queue if not posted.has_orders]
        self._open_turn()

    def _judge_nmr(self, power, turn):
        had_the_whole_grace = turn.chased is not None and self.now >= turn.chased + GRACE
        if turn.habit == "absent" and had_the_whole_grace:
            self.tally["NMRs of the absent"] += 1
        elif turn.own_fault and (turn.habit != "prompt" or not turn.wrote):
            self.tally["NMRs of those who refused mail"] += 1
        else:
            self.wrongs.append(f"{power} was marked NMR in turn {self.turn}, at {self.now}: {turn}")
