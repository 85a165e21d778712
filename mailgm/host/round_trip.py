"""Trial letters, which the judge sends to itself to see that mail goes out and comes back. It never answers them."""

import asyncio
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import func, select

from mailgm.club.context import Services
from mailgm.post.compose import Mail
from mailgm.post.imap import Cursor, Poller
from mailgm.post.reading import Heading, read_heading
from mailgm.store.mail import Letter, MailKind

_SECONDS_BETWEEN_LOOKS = 1.0


@dataclass
class TrialLetter:
    """Holds one trial letter, and what has become of it."""

    mail: Mail
    returned: Heading | None = None
    """Its heading, once it has come back."""
    returned_to: tuple[str, ...] = ()
    """The recipients that it had when it came back."""
    failure: str | None = None
    """Why it won't come back: it was refused, or it bounced."""

    @classmethod
    def addressed_to(cls, address: str) -> "TrialLetter":
        """Write a trial letter, with a subject that no other letter has."""
        token = secrets.token_hex(12)
        _, _, domain = address.rpartition("@")
        subject = f"mailgm-doctor-{token}"
        text = "mailgm doctor sent this to see that mail comes back. You can delete it.\n"
        return cls(Mail(address, subject, text, MailKind.NOTICE, f"<{token}@{domain}>", datetime.now(UTC)))

    @property
    def is_awaited(self) -> bool:
        """Say whether it may yet come back."""
        return not (self.returned or self.failure)

    def note_arrival(self, raw: bytes, envelope_recipients: tuple[str, ...]) -> None:
        """Take note of a letter that has come in, if it is this one or a bounce of it."""
        if self.mail.subject.encode() not in raw:
            return
        heading = read_heading(raw)
        if heading.is_bounce:
            self.failure = "It bounced."
        else:
            self.returned = heading
            self.returned_to = (*envelope_recipients, *heading.recipients)


class ArrivalWatcher:
    """Watches the mailbox and the stored letters for trial letters to come back.

    It stands in for the judge as the poller's inbox. Its place in the mailbox is its own and is never stored, so a
    judge that is running misses nothing.
    """

    def __init__(self, services: Services) -> None:
        self._database = services.database
        self._trials: list[TrialLetter] = []
        self._cursors: dict[str, Cursor] = {}
        self._poller = Poller(services.config, self) if services.config.imap else None
        with self._database.reading() as session:
            self._last_old_letter = session.scalar(select(func.max(Letter.id))) or 0

    def cursor(self, mailbox: str) -> Cursor | None:
        """Tell the poller how far a mailbox has been read."""
        return self._cursors.get(mailbox)

    def move_to(self, mailbox: str, cursor: Cursor) -> None:
        """Remember how far the poller has read a mailbox."""
        self._cursors[mailbox] = cursor

    def store(self, mailbox: str, cursor: Cursor, raw: bytes, arrived: datetime, oversize: bool) -> None:
        """Take a letter from the poller. It is only looked at, and nothing is stored."""
        self.move_to(mailbox, cursor)
        self._note_arrival(raw, ())

    async def read_mailbox(self) -> None:
        """Read the mailbox once, which also finds where new mail will begin. Raises MailboxUnreachable."""
        await self.wait_for([], seconds=0)

    async def wait_for(self, trials: list[TrialLetter], seconds: float) -> None:
        """Watch until each of these has come back or failed, or the time is up. Raises MailboxUnreachable."""
        self._trials = trials
        give_up_at = time.monotonic() + seconds
        polling = asyncio.create_task(self._poller.run()) if self._poller else None
        try:
            await self._look()
            while any(trial.is_awaited for trial in trials) and time.monotonic() < give_up_at:
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                await self._look()
        finally:
            if polling:
                polling.cancel()
                await asyncio.wait([polling])

    async def _look(self) -> None:
        if self._poller:
            await self._poller.read_now()
        await asyncio.to_thread(self._read_stored_letters)

    def _read_stored_letters(self) -> None:
        """Look in the database, since that is where a listener puts what it takes, whichever process it is in."""
        with self._database.reading() as session:
            for letter in session.scalars(select(Letter).where(Letter.id > self._last_old_letter)):
                self._note_arrival(letter.raw, letter.recipients)

    def _note_arrival(self, raw: bytes, envelope_recipients: tuple[str, ...]) -> None:
        for trial in self._trials:
            trial.note_arrival(raw, envelope_recipients)
