"""When the mailbox is read: on new mail, on a timer and on demand, over a connection that is remade if it fails."""

import asyncio
import logging
import math
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from mailgm.config import Config
from mailgm.post.imap import replies
from mailgm.post.imap.connection import Connection, MailboxLoginRefused, MailboxUnreachable
from mailgm.post.imap.folders import EarlierMail, Inbox, MailboxScan
from mailgm.post.imap.replies import FolderState
from mailgm.post.network import tls_context
from mailgm.post.oauth import Tokens
from mailgm.post.waiting import first_of

log = logging.getLogger(__name__)

FIRST_BACKOFF = 0.5
_LONGEST_BACKOFF = 120
_LONGEST_IDLE = 540  # Servers and routers drop a connection that is silent for much longer.
_STEADY_SECONDS = 30
LOGIN_WAITS = (0, 15, 60, 240, 960, 1800)
"""The seconds to wait after each refused login in a row. Providers lock an account that keeps trying."""


@dataclass(frozen=True)
class _FinishedScan:
    """A scan that reached its end, and the state in which it found the inbox."""

    number: int
    started: datetime
    state: FolderState


class Poller:
    """Stores the letters that come to the mailbox of the `[imap]` section."""

    def __init__(self, config: Config, inbox: Inbox, earlier_mail: EarlierMail | None = None) -> None:
        """Prepare to poll. Without `earlier_mail`, a first run skips all that the mailbox already holds."""
        if config.imap is None:
            raise ValueError("The configuration has no [imap] section")
        settings = config.imap
        self._settings = settings
        self._message_bytes = config.limits.message_bytes
        self._inbox = inbox
        self._earlier_mail = earlier_mail
        self.trouble: str | None = None
        """Why the mailbox couldn't be read at the last try."""
        self._launched = datetime.now(UTC)
        self._tls = None if settings.security == "none" else tls_context(settings.ca_file)
        self._tokens = Tokens(settings.oauth, settings.ca_file) if settings.oauth else None
        self._connection: Connection | None = None
        self._connection_lock = asyncio.Lock()
        self._wanted = asyncio.Event()  # Set while a caller of read_now waits for the lock.
        self._recovered = asyncio.Event()
        self._callers = 0
        self._running = False
        self._scans_begun = 0
        self._last_scan: _FinishedScan | None = None
        self._last_failure: MailboxUnreachable | None = None
        self._refused_logins = 0
        self._next_login = 0.0  # By the event loop's clock.

    async def run(self) -> None:
        """Read the mailbox until cancelled, waiting longer after each failure in a row."""
        clock = asyncio.get_running_loop().time
        backoff = FIRST_BACKOFF
        self._running = True
        try:
            while True:
                began = clock()
                try:
                    await self._read_and_wait()
                    backoff = FIRST_BACKOFF
                except MailboxUnreachable as error:
                    # A connection that read the mailbox and then idled for a while was good, so we start afresh.
                    failed_while_idle = error is not self._last_failure
                    if failed_while_idle and clock() - began > _STEADY_SECONDS:
                        backoff = FIRST_BACKOFF
                    wait = max(backoff, math.ceil(self._next_login - clock()))
                    log.warning("%s. Trying again in %g s", str(error).rstrip("."), wait)
                    self._recovered.clear()
                    await first_of(wait, self._recovered)
                    backoff = min(backoff * 2, _LONGEST_BACKOFF)
        finally:
            self._running = False
            if not self._connection_lock.locked():
                self._hang_up()

    async def read_now(self) -> datetime:
        """Scan the mailbox, and return a time by which every letter that had arrived is now stored.

        That time is never before this call, so a scan already under way doesn't count. Raises MailboxUnreachable.
        """
        scans_before = self._scans_begun
        failure_before = self._last_failure
        self._callers += 1
        self._wanted.set()
        try:
            async with self._connection_lock:
                # Callers that waited together share one scan, or one failure.
                if self._last_scan and self._last_scan.number > scans_before:
                    return self._last_scan.started
                if self._last_failure and self._last_failure is not failure_before:
                    raise MailboxUnreachable(str(self._last_failure))
                _, finished = await self._read()
                self._recovered.set()
                if self._connection and not self._running:
                    connection = self._connection
                    self._connection = None
                    await connection.log_out()
                return finished.started
        finally:
            self._callers -= 1
            if not self._callers:
                self._wanted.clear()
                if not self._running:
                    self._hang_up()

    async def _read_and_wait(self) -> None:
        async with self._connection_lock:
            connection, finished = await self._read()
            try:
                # Mail that came during the scan is not announced again.
                state = await connection.select(replies.folder_name(self._settings.mailbox))
                if state == finished.state:
                    await connection.idle(min(self._settings.poll_seconds, _LONGEST_IDLE), self._wanted)
            except BaseException:
                self._hang_up()
                raise

    async def _read(self) -> tuple[Connection, _FinishedScan]:
        if self._connection:
            with suppress(MailboxUnreachable):  # An old connection's failure says little about the server.
                return await self._scan()
        clock = asyncio.get_running_loop().time
        if self._last_failure and clock() < self._next_login:
            raise self._last_failure.with_traceback(None)
        try:
            scanned = await self._scan()
        except MailboxUnreachable as error:
            self._last_failure = error
            self.trouble = str(error)
            if isinstance(error, MailboxLoginRefused):
                self._next_login = clock() + LOGIN_WAITS[self._refused_logins]
                self._refused_logins = min(self._refused_logins + 1, len(LOGIN_WAITS) - 1)
            raise
        self._refused_logins = 0
        return scanned

    async def _scan(self) -> tuple[Connection, _FinishedScan]:
        try:
            if self._connection is None:
                self._connection = Connection(self._settings)
                await self._connection.open(self._tls, self._tokens)
            self._scans_begun += 1
            scan = MailboxScan(
                self._connection, self._inbox, self._settings, self._message_bytes, self._launched, self._earlier_mail
            )
            state = await scan.store_new_letters()
            self._last_scan = _FinishedScan(self._scans_begun, scan.started, state)
            self.trouble = None
            return self._connection, self._last_scan
        except BaseException as error:
            self._hang_up()
            if isinstance(error, MailboxUnreachable) or not isinstance(error, Exception):
                raise
            # Only the kind is named: a database error quotes the letter.
            raise MailboxUnreachable(f"The mailbox's letters can't be stored ({type(error).__name__})") from error

    def _hang_up(self) -> None:
        if self._connection:
            self._connection.abort()
            self._connection = None
