"""Handing one finished mail to a Maildir or an SMTP server, and saying at which stage it was refused."""

import asyncio
import mailbox
import os
import re
import secrets
import time
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import IO, Protocol

import aiosmtplib

from mailgm.config import Config
from mailgm.post.network import describe, tls_context, without_secrets
from mailgm.post.oauth import Tokens, TokenUnavailable
from mailgm.post.writing import ascii_address

COMMAND_TIMEOUT = 30.0
DATA_TIMEOUT = 300.0
_CLOSING = 421  # RFC 5321 3.8

BAD_ADDRESS = re.compile(r"(?<![\d.])5\.1\.(1|2|3|6|10)(?![\d]|\.\d)")
"""The status codes for a recipient's address that doesn't exist (RFC 3463 3.2, RFC 7505 4.1)."""
_FULL_MAILBOX = re.compile(r"\b5\.2\.2\b|quota|mailbox (is )?full", re.IGNORECASE)


class Undeliverable(Exception):
    """The recipient's address is one that can't be given to this server at all."""


class TryLater(Exception):
    """The mail didn't go. Unless this is a `Refused`, any other mail would have failed too."""


class LoginRefused(TryLater):
    """The server wouldn't let the judge log in."""


class SenderRefused(TryLater):
    """The server answered 5xx to the judge's own address."""


class Stage(Enum):
    """Names what the server was being given when it refused."""

    RECIPIENT = auto()
    MESSAGE = auto()
    HANG_UP = auto()
    """It closed the connection at either stage, which may have had nothing to do with this mail."""


class Refused(TryLater):
    """The server refused one mail, or hung up on it, after it had been told the recipient.

    That doesn't show whose fault it is, since servers report a blocked account at these stages too, in any words.
    """

    def __init__(self, message: str, stage: Stage, permanent: bool = False) -> None:
        super().__init__(message)
        self.stage = stage
        self.permanent = permanent


class Carrier(Protocol):
    """A way of sending mail."""

    async def send(self, recipient: str, raw: bytes) -> None:
        """Send one mail, and return once it is safely handed over. Raises Undeliverable or TryLater."""

    async def takes_mail_for(self, recipient: str) -> bool:
        """Say whether the server would accept this recipient now. No mail is sent."""

    async def close(self) -> None:
        """Let go of any connection."""


def open_carrier(config: Config) -> Carrier:
    """Make the carrier that the `[outgoing]` section asks for."""
    if config.outgoing.maildir:
        return MaildirCarrier(config.outgoing.maildir)
    return SmtpCarrier(config)


class MaildirCarrier:
    """Puts every mail in one Maildir, whoever it is for."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with suppress(OSError):  # The first send reports it.
            self._make_folders()

    async def send(self, recipient: str, raw: bytes) -> None:
        """Put a mail in the Maildir, and return once it is on the disk. Raises TryLater."""
        await asyncio.to_thread(self.file, raw)

    def file(self, raw: bytes) -> None:
        """Do the work of `send`, for a caller that is already in a thread of its own."""
        raw = raw.replace(b"\r\n", b"\n")  # A Maildir has the host's line ends, not the wire's.
        try:
            try:
                self._add(raw)
            except (FileNotFoundError, mailbox.NoSuchMailboxError):
                self._make_folders()
                self._add(raw)
        except OSError as error:
            raise TryLater(f"The Maildir {self._folder} can't be written: {describe(error)}") from error

    async def takes_mail_for(self, recipient: str) -> bool:
        """Say yes, since a Maildir refuses no recipient."""
        return True

    async def close(self) -> None:
        """Do nothing, since nothing is held open between mails."""

    def _make_folders(self) -> None:
        # The library would not complete a folder that exists but is empty, such as a container's volume.
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in ("tmp", "new", "cur"):
            (self._folder / name).mkdir(mode=0o700, exist_ok=True)
        _sync_folder(self._folder)
        _sync_folder(self._folder.parent)

    def _add(self, raw: bytes) -> None:
        maildir = _OrderedMaildir(self._folder)
        try:
            maildir.add(raw)
        except OSError:
            maildir.draft.unlink(missing_ok=True)  # The library leaves it behind when the disk is full.
            raise
        _sync_folder(self._folder / "new")


class _OrderedMaildir(mailbox.Maildir):
    """Takes one mail, under a name that sorts in the order of sending. The library's own names don't."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, create=False)
        seconds, microseconds = divmod(time.time_ns() // 1000, 1_000_000)
        self.draft = folder / "tmp" / f"{seconds}.M{microseconds:06}R{secrets.token_hex(8)}.mailgm"

    def _create_tmp(self) -> IO[bytes]:
        return self.draft.open("xb")


def _sync_folder(folder: Path) -> None:
    """Put the folder's list of names on the disk, so that a new file survives a power cut."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class SmtpCarrier:
    """Sends mail through an SMTP server, over one connection that is kept open between mails."""

    def __init__(self, config: Config) -> None:
        server = config.outgoing
        self._server = server
        self._judge = config.judge
        self._name = f"The SMTP server {server.host}:{server.port}"
        self._tls = None if server.security == "none" else tls_context(server.ca_file)
        self._tokens = Tokens(server.oauth, server.ca_file) if server.oauth else None
        self._client: aiosmtplib.SMTP | None = None
        self._lock = asyncio.Lock()

    async def send(self, recipient: str, raw: bytes) -> None:
        """Send one mail, and return once the server has taken it. Raises Undeliverable or TryLater."""
        async with self._lock:
            try:
                await self._send(recipient, raw)
            except (aiosmtplib.SMTPException, OSError, TokenUnavailable) as error:
                self._hang_up()
                raise self._server_failure(error) from None
            except asyncio.CancelledError:
                self._hang_up()
                raise

    async def takes_mail_for(self, recipient: str) -> bool:
        """Go as far as RCPT TO with this recipient, call the mail off, and say whether the server had accepted."""
        spelling = ascii_address(recipient)
        if spelling is None:
            return False
        async with self._lock:
            try:
                client = await self._begin(size=0, international=False)
                await client.rcpt(spelling)
            except (aiosmtplib.SMTPRecipientRefused, ValueError):
                await self._call_off()
                return False
            except (aiosmtplib.SMTPException, OSError, TokenUnavailable):
                self._hang_up()
                return False
            except asyncio.CancelledError:
                self._hang_up()
                raise
            await self._call_off()
            return True

    async def close(self) -> None:
        """Say goodbye to the server and hang up."""
        async with self._lock:
            try:
                if self._client:
                    with suppress(aiosmtplib.SMTPException, OSError):
                        await self._client.quit(timeout=2)
            finally:
                self._hang_up()

    async def _send(self, recipient: str, raw: bytes) -> None:
        spelling = ascii_address(recipient)
        if spelling is None and not _is_international_address(recipient):
            raise Undeliverable(f"{recipient[:100]!r} is not a mail address")
        client = await self._begin(len(raw), international=spelling is None)
        stage = Stage.RECIPIENT
        try:
            await client.rcpt(spelling or recipient, encoding="utf-8")
            stage = Stage.MESSAGE
            await client.data(raw, timeout=DATA_TIMEOUT)
        except ValueError:
            self._hang_up()
            raise Undeliverable(f"{recipient[:100]!r} is not a mail address") from None
        except (aiosmtplib.SMTPRecipientRefused, aiosmtplib.SMTPDataError) as refusal:
            await self._call_off()
            message = f"{self._name} refused the mail: {self._quote(refusal)}"
            if refusal.code == _CLOSING:
                stage = Stage.HANG_UP
            raise Refused(message, stage, _is_permanent(refusal)) from None
        except (aiosmtplib.SMTPException, OSError) as error:
            self._hang_up()
            raise Refused(self._explain(error), Stage.HANG_UP) from None

    async def _call_off(self) -> None:
        """End the mail that has been begun, and keep the connection if the server allows."""
        try:
            if self._client:
                await self._client.rset()
        except (aiosmtplib.SMTPException, OSError):
            self._hang_up()

    async def _begin(self, size: int, international: bool) -> aiosmtplib.SMTP:
        """Get as far as MAIL FROM. Up to there nothing can be sent twice, so a stale connection is just replaced."""
        if self._client:
            with suppress(aiosmtplib.SMTPException, OSError):
                return await self._send_mail_from(self._client, size, international)
        try:
            client = await self._connect()
        except aiosmtplib.SMTPAuthenticationError:
            if self._tokens is None:
                raise
            self._tokens.forget()
            client = await self._connect()
        return await self._send_mail_from(client, size, international)

    async def _send_mail_from(self, client: aiosmtplib.SMTP, size: int, international: bool) -> aiosmtplib.SMTP:
        limit = client.esmtp_extensions.get("size", "").strip()
        if limit.isdecimal() and 0 < int(limit) < size:
            message = f"{self._name} takes at most {limit} bytes, and the mail has {size}"
            raise Refused(message, Stage.MESSAGE, permanent=True)
        if international and not client.supports_extension("smtputf8"):
            raise Undeliverable(f"{self._name} can't send to an address that is not in ASCII")
        await client.mail(self._judge.address, options=["SMTPUTF8"] if international else [])
        return client

    async def _connect(self) -> aiosmtplib.SMTP:
        self._hang_up()
        server = self._server
        client = aiosmtplib.SMTP(
            hostname=server.host,
            port=server.port,
            local_hostname=self._judge.domain,  # The default asks DNS, which can stall for seconds.
            timeout=COMMAND_TIMEOUT,
            use_tls=server.security == "tls",
            start_tls=server.security == "starttls",  # The default goes on in clear when no TLS is offered.
            tls_context=self._tls,
        )
        self._client = client
        await client.connect()
        try:
            await client.ehlo()
        except aiosmtplib.SMTPHeloError:
            await client.helo()
        if self._tokens:
            await client.auth_xoauth2(server.username, await self._tokens.access_token())
        elif server.password:
            await client.login(server.username, server.password)
        return client

    def _hang_up(self) -> None:
        if self._client:
            self._client.close()
            self._client = None

    def _server_failure(self, error: Exception) -> TryLater:
        """Make the error for a failure that came before the server knew the recipient."""
        message = self._explain(error)
        if isinstance(error, aiosmtplib.SMTPAuthenticationError | TokenUnavailable):
            return LoginRefused(message)
        if isinstance(error, aiosmtplib.SMTPSenderRefused) and error.code >= 500:
            return SenderRefused(message)
        return TryLater(message)

    def _explain(self, error: Exception) -> str:
        if isinstance(error, aiosmtplib.SMTPAuthenticationError):
            return f"{self._name} refused the login of {self._server.username}: {self._quote(error)}"
        if isinstance(error, aiosmtplib.SMTPSenderRefused):
            return f"{self._name} refused mail from {self._judge.address}: {self._quote(error)}"
        if isinstance(error, aiosmtplib.SMTPResponseException):
            return f"{self._name} answered {self._quote(error)}"
        return f"{self._name} can't be used: {without_secrets(describe(error), self._server)}"

    def _quote(self, answer: aiosmtplib.SMTPResponseException) -> str:
        return without_secrets(f"{answer.code} {answer.message}", self._server)


def _is_permanent(refusal: aiosmtplib.SMTPResponseException) -> bool:
    """Say whether the refusal is a 5xx, other than for a full mailbox, which its owner may yet empty."""
    words = re.sub(r"\S*@\S*", "", refusal.message[:1000])  # An address can hold any word.
    return 500 <= refusal.code < 600 and not _FULL_MAILBOX.search(words)


def _is_international_address(address: str) -> bool:
    return not address.isascii() and bool(re.fullmatch(r"[^\s<>@]+@[^\s<>@]+", address))
