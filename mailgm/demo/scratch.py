"""A real judge in a scratch folder, with a clock that can be moved on and a mail program for everyone."""

import asyncio
import email
import email.policy
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.message import EmailMessage
from email.utils import parseaddr
from pathlib import Path
from typing import TypeVar

from sqlalchemy import select

from mailgm.club.turns import due
from mailgm.config import load_config
from mailgm.demo.loopback import CONFIG_FILE, GM, JUDGE, text_of, write_letter
from mailgm.service import Judge, open_services, real_time
from mailgm.store.games import Game
from mailgm.store.mail import MailKind, Outgoing

T = TypeVar("T")

_CONFIGURATION = f"""\
[judge]
address = "{JUDGE}"
title = "mailgm"
gamemasters = ["{GM}"]

[outgoing]
maildir = "outbox"

[limits]
answers_per_day = 10000
unproved_answers_per_hour = 1000
"""
_KINDS_TO_REPLY_TO = (MailKind.RECEIPT, MailKind.CONFIRM, MailKind.RESULTS, MailKind.REMINDER)


@dataclass(frozen=True)
class SavedMail:
    """A mail from the judge, with the files that were saved from it."""

    message: EmailMessage
    to: str
    kind: str
    text: str
    maps: list[Path]
    html: Path | None


class ScratchJudge:
    """Takes letters and gives back the mail that the judge sends. Nothing leaves the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "mail").mkdir()
        (folder / CONFIG_FILE).write_text(_CONFIGURATION, "utf-8")
        self.services = open_services(load_config(folder / CONFIG_FILE))
        self._time_skipped = timedelta()
        self._mail_count = 0
        self._to_reply_to: dict[str, EmailMessage] = {}

    def close(self) -> None:
        """Close the judge's database."""
        self.services.close()

    def now(self) -> datetime:
        """Return the time by the judge's clock."""
        return real_time() + self._time_skipped

    def send(self, address: str, text: str, name: str = "") -> list[SavedMail]:
        """Send a letter as a reply to the sender's latest mail, and return all the mail that comes of it."""
        sender = f"{name} <{address}>" if name else address
        letter = write_letter(sender, text, self._to_reply_to.get(address))

        async def deliver_and_tick(judge: Judge) -> None:
            await judge.deliver([letter.as_bytes()])
            await judge.tick()

        return self._work(deliver_and_tick)

    def skip_to(self, time: datetime) -> list[SavedMail]:
        """Move the clock on to this time, stopping wherever a game has something due, and return the mail."""
        mails: list[SavedMail] = []
        while self.now() < time:
            wake = due.next_wake(self.services, self.now())
            self._time_skipped += min(wake or time, time) - self.now()
            mails += self._work(Judge.tick)
        return mails

    def game_of(self, address: str) -> str | None:
        """Name the game that this person's next letter will be about."""
        mail = self._to_reply_to.get(address)
        return mail["X-MailGM-Game"] if mail else None

    def look(self, name: str | None, question: Callable[[Game], T]) -> T | None:
        """Answer a question about the game of this name, or return None if there is no such game."""
        with self.services.database.reading() as session:
            game = session.scalar(select(Game).where(Game.name == name))
            return question(game) if game else None

    def _work(self, work: Callable[[Judge], Awaitable[None]]) -> list[SavedMail]:
        async def run() -> None:
            judge = Judge(self.services, self.now)
            try:
                await work(judge)
            finally:
                await judge.close()

        asyncio.run(run())
        return [self._open(message) for message in self._new_messages()]

    def _new_messages(self) -> list[EmailMessage]:
        """Take the new mail from the Maildir, in the order in which it was written."""
        by_id: dict[str, EmailMessage] = {}
        for file in list(self.folder.glob("outbox/new/*")):
            message = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
            by_id[message["Message-ID"]] = message
            file.rename(self.folder / "outbox" / "cur" / file.name)
        in_order = select(Outgoing.message_id).where(Outgoing.message_id.in_(by_id)).order_by(Outgoing.id)
        with self.services.database.reading() as session:
            return [by_id[message_id] for message_id in session.scalars(in_order)]

    def _open(self, message: EmailMessage) -> SavedMail:
        """Save a mail's pictures and its HTML as files that a browser can show."""
        self._mail_count += 1
        _, address = parseaddr(message["To"])
        kind = message["X-MailGM-Kind"]
        # A GM's reply to a notice may be passed on as an answer to a player, so it is kept for want of anything else.
        if kind in _KINDS_TO_REPLY_TO or address != GM or address not in self._to_reply_to:
            self._to_reply_to[address] = message
        stem = f"{self._mail_count:03}-{kind}"
        body = message.get_body(("html",))
        html = str(body.get_content()) if body else ""
        maps: list[Path] = []
        for part in message.walk():
            if part.get_content_type() != "image/png":
                continue
            picture = self.folder / "mail" / f"{stem}-map{len(maps) or ''}.png"
            picture.write_bytes(part.get_content())
            maps.append(picture)
            if part["Content-ID"]:
                html = html.replace(f"cid:{part['Content-ID'].strip('<>')}", picture.name)
        page = None
        if html:
            page = self.folder / "mail" / f"{stem}.html"
            page.write_text(html, "utf-8-sig")  # The mark tells a browser the encoding.
        return SavedMail(message, address, kind, text_of(message), maps, page)
