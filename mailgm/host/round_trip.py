"""Trial letters, which the judge sends to itself to see that mail goes out and comes back. It never answers them."""

import asyncio
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import func, select

from mailgm.club.context import Services
from mailgm.config import JudgeSection
from mailgm.post.compose import Mail
from mailgm.post.imap import Cursor, Poller
from mailgm.post.reading import Heading, read_heading
from mailgm.post.reading.fields import Fields, as_sent, read_header
from mailgm.post.sending import Carrier, TryLater, Undeliverable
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
    returned_fields: Fields | None = None
    failure: str | None = None
    """Why it won't come back: it was refused, or it bounced."""

    @classmethod
    def addressed_to(cls, address: str, headers: Mapping[str, str] | None = None) -> "TrialLetter":
        """Write a trial letter, with a subject that no other letter has."""
        token = secrets.token_hex(12)
        _, _, domain = address.rpartition("@")
        subject = f"mailgm-doctor-{token}"
        text = "mailgm doctor sent this to see that mail comes back. You can delete it.\n"
        message_id = f"<{token}@{domain}>"
        return cls(Mail(address, subject, text, MailKind.NOTICE, message_id, datetime.now(UTC), headers=headers or {}))

    @classmethod
    def for_gm(cls, address: str, judge: JudgeSection) -> "TrialLetter":
        """Write the letter that shows a GM how the judge's mail arrives. It comes back only if it bounces."""
        text = (
            f"mailgm doctor sent this to see that mail from {judge.title} reaches you.\n\n"
            "If it was filed as spam, your players' mail will be too. See that its headers show a pass for SPF, DKIM "
            "and DMARC. The manual's page on setting up mail says how to mend each.\n\n"
            f"Once the judge is running, write HELP to {judge.address} to see that it hears you.\n"
        )
        mail = cls.addressed_to(judge.address).mail
        return cls(replace(mail, to=address, text=text))

    async def send(self, services: Services, carrier: Carrier) -> None:
        """Send it, and note the failure if it is refused."""
        try:
            await carrier.send(self.mail.to, services.composer.compose(self.mail))
        except (TryLater, Undeliverable) as error:
            self.failure = str(error)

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
            self.returned_fields = read_header(as_sent(raw)).fields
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
        await self.wait_for(None, seconds=0)

    def watch(self, trials: list[TrialLetter]) -> None:
        """Take note of these too, if they come back during any wait."""
        self._trials += trials

    async def wait_for(self, trial: TrialLetter | None, seconds: float) -> None:
        """Look until a watched letter has come back or failed, or the time is up. Raises MailboxUnreachable."""
        if trial and not trial.is_awaited:
            return
        give_up_at = time.monotonic() + seconds
        polling = asyncio.create_task(self._poller.run()) if self._poller else None
        try:
            await self._look()
            while trial and trial.is_awaited and time.monotonic() < give_up_at:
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
