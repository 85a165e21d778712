"""Letters that the judge sends to itself, to see that mail goes out and comes back. The judge never answers them."""

import asyncio
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import func, select

from mailgm.club.context import Services
from mailgm.post.compose import Mail
from mailgm.post.imap import Cursor, Poller
from mailgm.post.reading import Heading, read_heading
from mailgm.store.mail import Kind, Letter

_BETWEEN_LOOKS = 1.0


@dataclass
class Probe:
    mail: Mail
    came_back: Heading | None = None
    addressed_to: tuple[str, ...] = ()
    """The recipients that it had when it came back."""
    refusal: str | None = None

    @classmethod
    def to(cls, address: str) -> "Probe":
        mark = secrets.token_hex(12)
        text = "mailgm doctor sent this to see that mail comes back. You can delete it.\n"
        message_id = f"<{mark}@{address.rpartition('@')[2]}>"
        return cls(Mail(address, f"mailgm-doctor-{mark}", text, Kind.NOTICE, message_id, datetime.now(UTC)))

    @property
    def settled(self) -> bool:
        return bool(self.came_back or self.refusal)

    def look_at(self, raw: bytes, envelope: tuple[str, ...]) -> None:
        if self.mail.subject.encode() in raw:
            heading = read_heading(raw)
            if heading.is_bounce:
                self.refusal = "It bounced."
            else:
                self.came_back, self.addressed_to = heading, (*envelope, *heading.recipients)


class Lookout:
    """Watches for probes. Its place in the mailbox is its own and is never stored, so the judge misses nothing."""

    def __init__(self, services: Services) -> None:
        self.probes: list[Probe] = []
        self._database = services.database
        self._cursors: dict[str, Cursor] = {}
        self.poller = Poller(services.config, self) if services.config.imap else None
        with self._database.reading() as session:
            self._last_letter = session.scalar(select(func.max(Letter.id))) or 0

    def cursor(self, mailbox: str) -> Cursor | None:
        return self._cursors.get(mailbox)

    def move_to(self, mailbox: str, cursor: Cursor) -> None:
        self._cursors[mailbox] = cursor

    def store(self, mailbox: str, cursor: Cursor, raw: bytes, arrived: datetime, oversize: bool) -> None:
        self.move_to(mailbox, cursor)
        self._show(raw, ())

    async def watch(self, seconds: float) -> None:
        """Until every probe is settled, or the time is up. Raises MailboxUnreachable."""
        clock = asyncio.get_running_loop().time
        end = clock() + seconds
        polling = asyncio.create_task(self.poller.run()) if self.poller else None
        try:
            while True:
                if self.poller:
                    await self.poller.read_now()
                await asyncio.to_thread(self._read_stored_letters)
                if all(probe.settled for probe in self.probes) or clock() >= end:
                    return
                await asyncio.sleep(_BETWEEN_LOOKS)
        finally:
            if polling:
                polling.cancel()
                await asyncio.wait([polling])

    def _read_stored_letters(self) -> None:
        """What a listener takes, whichever process it is in, goes to the database."""
        with self._database.reading() as session:
            for letter in session.scalars(select(Letter).where(Letter.id > self._last_letter)):
                self._show(letter.raw, letter.recipients)

    def _show(self, raw: bytes, envelope: tuple[str, ...]) -> None:
        for probe in self.probes:
            probe.look_at(raw, envelope)
