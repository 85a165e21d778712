"""A real judge on a real database and a Maildir, with a clock that the test moves, and people who write to it.

    def test_something(judge):
        game = judge.game()                       # "demo": standard, seated and started
        receipt = game["FRANCE"].send("A Par-Bur")
        assert "Paris-Burgundy" in receipt.text
        game.run()                                # the GM says PROCESS
        assert "A BUR" in game.export()["units"]["FRANCE"]

MAILGM_TEST_DATABASE names a PostgreSQL server's URL, in which each judge then gets a database of its own.
"""

import asyncio
import email
import email.policy
import itertools
import os
import re
import secrets
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage
from email.parser import BytesHeaderParser
from email.utils import format_datetime, parseaddr
from functools import cached_property, lru_cache

from sqlalchemy import bindparam, select

from mailgm.club.turns.export import export, written_orders
from mailgm.config import load_config
from mailgm.language.positions import write_position
from mailgm.post.added_lines import FOOTER, LINK_LABEL
from mailgm.reports import maps
from mailgm.rules import play
from mailgm.service import Judge, open_services
from mailgm.store.games import Game
from mailgm.store.mail import Letter, LetterState, Outgoing
from tests import postgres, snapshots

JUDGE = "judge@example.org"
GM = "gm@example.org"
START = datetime(2027, 1, 4, 12, 0, tzinfo=UTC)  # A Monday.

_serial = itertools.count(1)
_TEXTS = (
    select(Outgoing.message_id, Outgoing.text)
    .where(Outgoing.message_id.in_(bindparam("mails", expanding=True)))
    .order_by(Outgoing.id)
)
_GAME_NAMED = select(Game).where(Game.name == bindparam("name"))
_FAULTS = select(Letter.why).where(Letter.state == LetterState.SET_ASIDE)


class _RememberedHeaders(HeaderRegistry):
    """The library parses a header again each time that it looks at one, which takes a third as long as the judge."""

    __call__ = lru_cache(maxsize=4096)(HeaderRegistry.__call__)
    __getitem__ = lru_cache(maxsize=256)(HeaderRegistry.__getitem__)


_READING = email.policy.default.clone(header_factory=_RememberedHeaders())
_WRITING = _READING.clone(linesep="\r\n")


class Mail:
    """A mail's bytes, of which only as much is parsed as a test looks at."""

    def __init__(self, raw):
        self.raw = raw

    @classmethod
    def of(cls, raw):
        return cls(raw)

    @cached_property
    def message(self):
        return email.message_from_bytes(self.raw, policy=_READING)

    @cached_property
    def _headers(self):
        block = re.split(rb"\r?\n\r?\n", self.raw, maxsplit=1)[0]
        return BytesHeaderParser().parsebytes(block)

    def __getitem__(self, header):
        value = self._headers[header]
        if value is None:
            return None
        if isinstance(value, str) and "=?" not in value and "\n" not in value:
            return value
        return str(self.message[header])

    @cached_property
    def to(self):
        return parseaddr(self["To"])[1]

    @property
    def kind(self):
        return self["X-MailGM-Kind"]

    @property
    def subject(self):
        return self["Subject"]

    @cached_property
    def whole_text(self):
        return self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")

    @cached_property
    def text(self):
        """The text part, without the footer that every mail has, or the link for orders."""
        text = self.whole_text.removesuffix("\n".join(["", *FOOTER, ""]))
        return re.sub(rf"\n{LINK_LABEL}\n<mailto:\S+>\n$", "", text)

    @cached_property
    def html(self):
        part = self.message.get_body(("html",))
        return part.get_content().replace("\r\n", "\n") if part else ""

    @property
    def attachments(self):
        return {
            part.get_filename(): part.get_payload(decode=True) for part in self.message.walk() if part.get_filename()
        }


def letter(sender, text, *, replying_to=None, to=None, subject=None, date=START, headers=None):
    message = EmailMessage(_WRITING)
    message["From"] = sender
    message["To"] = to or (replying_to["Reply-To"] if replying_to else JUDGE)
    message["Subject"] = subject if subject is not None else f"Re: {replying_to.subject}" if replying_to else "A letter"
    message["Date"] = format_datetime(date)
    message["Message-ID"] = f"<{next(_serial)}.{secrets.token_hex(4)}@example.net>"
    if replying_to:
        message["In-Reply-To"] = replying_to["Message-ID"]
    for name, value in (headers or {}).items():
        message[name] = value
    message.set_content(text)
    return message.as_bytes()


def fresh_database(migrated=False):
    """The `[database]` table for a new judge."""
    server = os.environ.get("MAILGM_TEST_DATABASE")
    if not server:
        return ""
    template = snapshots.migrated_postgresql(server) if migrated else "template1"
    return f'[database]\nurl = "{postgres.create(server, template)}"\n'


def _new_runner():
    """One event loop, with its threads, serves all of a judge's work. It is made when it is first used."""
    return asyncio.Runner(loop_factory=asyncio.new_event_loop)


class Postbox:
    """The judge. `judge` adds keys to `[judge]`, and `more` adds whole tables to the configuration.

    With `reuse`, steps that are given to `set_up` are taken only once in a process.
    """

    def __init__(self, folder, *, judge="", more="", outgoing='[outgoing]\nmaildir = "outbox"\n', reuse=False):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.config, self.now = folder, folder / "mailgm.toml", START
        if "receipt_maps" not in judge:
            judge += "\nreceipt_maps = false"  # Drawing one for every letter would slow the whole suite.
        own = f'[judge]\naddress = "{JUDGE}"\ntitle = "The Zine"\ngamemasters = ["{GM}"]\n{judge}\n'
        self.config.write_text(f"{own}{fresh_database(migrated=True)}{outgoing}\n{more}\n", encoding="utf-8")
        snapshots.make_empty_database(folder)
        self.services = open_services(load_config(self.config))
        config = self.services.config
        # A copy would lack the pages of a site, and might be of other variants.
        is_all_in_one_file = not (config.site or config.judge.variants or os.environ.get("MAILGM_TEST_DATABASE"))
        self._lineage = snapshots.Lineage(self) if reuse and is_all_in_one_file else None
        self._runner = _new_runner()
        self.sent = []
        """Every mail so far, in the order written."""
        self.faults_expected = False
        self.gm = self.person(GM)

    def close(self):
        if self._lineage:
            self._lineage.end()
        self._runner.close()
        self._runner = _new_runner()
        self.services.close()

    def person(self, address, name=None):
        return Correspondent(self, address, name)

    def deliver(self, *raws):
        """Returns the mail that went out."""
        return self._work(lambda judge: judge.deliver(raws))

    def tick(self, at=None, **later):
        """Move the clock to a time, or on by `days=`, `hours=`..., and do what is due. Returns the mail that went
        out."""
        self.now = (at or self.now) + timedelta(**later)
        return self._work(lambda judge: judge.tick())

    def export(self, name):
        with self.services.database.reading() as session:
            return export(session, session.scalars(_GAME_NAMED, {"name": name}).one())

    def set_up(self, description, take_step):
        """Take a step that only sets a test up. It holds no other such step, and its description tells it from all.

        If the judge has done nothing but such steps, it may become a copy of an earlier one that did the same.
        """
        if self._lineage:
            self._lineage.add((description, maps.draw_png), take_step)
        else:
            take_step()

    def game(self, variant="standard", name="demo", settings="", seed=None):
        """A game that the GM has created, seated and started. France is played by france@example.net, and so on."""
        powers = self.services.library.by_id(variant).seats
        players = {power: self.person(f"{power.lower()}@example.net") for power in powers}
        recipe = variant, name, settings, seed
        self.set_up(("game", recipe), lambda: self._start(*recipe, players))
        return Table(self, name, players)

    def _start(self, variant, name, settings, seed, players):
        self.gm.send(f"CREATE {name} {variant}")
        if seed is not None:
            self.reseed(name, seed)
        seats = "".join(f"SEAT {power} {player.address}\n" for power, player in players.items())
        receipt = self.gm.send(f"{settings}\n{seats}START")
        assert "Not done" not in receipt.text, receipt.text

    def reseed(self, name, seed):
        """Give a forming game a known seed."""
        with self.services.transaction(self.now) as transaction:
            game = transaction.game_named(name)
            game.seed, game.position = seed, play.opening(game.variant, seed)

    def _work(self, work):
        async def run():
            judge = Judge(self.services, lambda: self.now)
            await work(judge)
            await judge.close()

        if threading.current_thread() is threading.main_thread():
            self._runner.run(run())
        else:
            asyncio.run(run())
        files = list((self.folder / "outbox" / "new").glob("*"))
        mails = {(mail := Mail.of(file.read_bytes()))["Message-ID"]: mail for file in files}
        for file in files:
            file.rename(file.parent.with_name("cur") / file.name)
        with self.services.database.reading() as session:
            connection = session.connection()
            texts = dict(connection.execute(_TEXTS, {"mails": list(mails)}).all())
            faults = list(connection.scalars(_FAULTS))
        fresh = [mails[message_id] for message_id in texts]
        faults += [words for words in texts.values() if "the judge has failed on it" in words]
        assert self.faults_expected or not faults, faults
        self.sent += fresh
        return fresh


class Correspondent:
    def __init__(self, judge, address, name=None):
        self.judge, self.address = judge, address
        self.sender = f"{name} <{address}>" if name else address

    @property
    def inbox(self):
        return [mail for mail in self.judge.sent if mail.to == self.address]

    def last(self, kind=None, game=None):
        mine = (mail for mail in reversed(self.judge.sent) if mail.to == self.address)
        return next((m for m in mine if kind in (None, m.kind) and game in (None, m["X-MailGM-Game"])), None)

    def compose(self, text, **options):
        """Spend a second on a letter, and return it unsent."""
        self.judge.now += timedelta(seconds=1)
        return letter(self.sender, text, **{"replying_to": self.last(), "date": self.judge.now, **options})

    def write(self, text, **options):
        """Send one letter, a second later, and return its answer or None. It replies to the judge's last mail, if any,
        unless `replying_to` says otherwise."""
        raw = self.compose(text, **options)
        message_id = Mail.of(raw)["Message-ID"]
        answers = [mail for mail in self.judge.deliver(raw) if mail["In-Reply-To"] == message_id]
        assert len(answers) <= 1
        return answers[0] if answers else None

    def send(self, text, **options):
        """Write, say YES if asked, and return the receipt."""
        answer = self.write(text, **options)
        return self.write("YES", replying_to=answer) if answer and answer.kind == "confirm" else answer


class Table:
    """One game. Index it by power for its players."""

    def __init__(self, judge, name, players):
        self.judge, self.name, self.players, self.gm = judge, name, players, judge.gm

    def __getitem__(self, power):
        return self.players[power]

    def export(self):
        return self.judge.export(self.name)

    @property
    def deadline(self):
        with self._stored() as game:
            return game.deadline

    @contextmanager
    def _stored(self):
        with self.judge.services.database.reading() as session:
            yield session.scalars(_GAME_NAMED, {"name": self.name}).one()

    def order(self, **orders):
        """`order(FRANCE="A Par-Bur")` sends each power's letter."""
        return {
            power: self[power].send(text, replying_to=self[power].last(game=self.name))
            for power, text in orders.items()
        }

    def hold(self, *but):
        """Every power with units, except these, orders one of them to hold, so that it doesn't miss the move."""
        self._set_up(("hold", but), lambda: self._hold(but))

    def _set_up(self, description, take_step):
        senders = tuple((power, player.sender) for power, player in self.players.items())
        self.judge.set_up((description, self.name, senders), take_step)

    def _hold(self, but=()):
        with self._stored() as game:
            units = write_position(game.position, game.variant)["units"]
            ordered = written_orders(game)
        letters = []
        for power, player in self.players.items():
            if power in units and power not in but and power not in ordered:
                unit = units[power][0].lstrip("*")
                letters.append(player.compose(f"{unit} H", replying_to=player.last(game=self.name)))
        if not letters:
            return
        by_address = {player.address: player for player in self.players.values()}
        for mail in self.judge.deliver(*letters):
            if mail.kind == "confirm":
                by_address[mail.to].write("YES", replying_to=mail)

    def run(self, **orders):
        """Send these orders, let every other power hold, and have the GM run the phase. Returns the GM's results
        mail."""
        self._set_up(("run", tuple(orders.items())), lambda: self._run(orders))
        return self.gm.last("results", self.name)

    def _run(self, orders):
        self.order(**orders)
        with self._stored() as game:
            is_for_moves = game.position.phase.kind == "moves"
        if is_for_moves:
            self._hold()
        receipt = self.gm.send("PROCESS", replying_to=self.gm.last(game=self.name))
        assert "has run" in receipt.text, receipt.text

    def let_the_deadline_pass(self):
        """Tick at the deadline and, if that doesn't run the phase, after the grace. Returns the mail that went out."""
        deadline = self.deadline
        mails = self.judge.tick(deadline)
        return mails if any(mail.kind == "results" for mail in mails) else mails + self.judge.tick(deadline, days=1)
