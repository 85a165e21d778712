"""One connection to an IMAP server, on which no call can hang. This is the only module that imports aioimaplib."""

import asyncio
import base64
import re
import ssl
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from aioimaplib import aioimaplib

from mailgm.config import ImapSection
from mailgm.post.imap import replies
from mailgm.post.imap.replies import FolderState, Lines, ListedFolder, MessageSummary
from mailgm.post.network import describe, without_secrets
from mailgm.post.oauth import Tokens, TokenUnavailable
from mailgm.post.waiting import first_of

# It logs every byte in both directions: tokens, passwords and letters.
aioimaplib.log.addFilter(lambda record: False)

TIMEOUT = 20.0  # Seconds for a command, renewed for as long as a large reply keeps coming.

_PROGRESS_BYTES = 1024
_SLICE_BYTES = 2048
_BATCH = 200
_HEADER_BYTES = 1 << 18


class MailboxUnreachable(Exception):
    """The mailbox could not be read to its end. The message says why, and holds no secret."""


class MailboxLoginRefused(MailboxUnreachable):
    """The server wouldn't let the judge log in, or no token could be had to log in with."""


class _Refusal(MailboxUnreachable):
    """The server said no, and the connection is still good."""


class _Protocol(aioimaplib.IMAP4ClientProtocol):  # type: ignore[misc]
    """aioimaplib's protocol, extended to report the greeting, new mail and a lost connection, which it drops."""

    state: str
    transport: asyncio.Transport

    def __init__(self) -> None:
        super().__init__(asyncio.get_running_loop())
        self.greeted = asyncio.Event()
        self.lost = asyncio.Event()
        self.new_mail = asyncio.Event()
        self.prompted = asyncio.Event()  # The server has sent "+", and waits for us to go on.
        self.greeting = b""
        self.bytes_received = 0
        self.sasl_answer = ""
        self.cause_of_loss = "the connection was lost"

    def data_received(self, data: bytes) -> None:
        self.bytes_received += len(data)
        try:
            # The parser recurses once for each line that it is given.
            for start in range(0, len(data), _SLICE_BYTES):
                super().data_received(data[start : start + _SLICE_BYTES])
        except Exception:  # Left to asyncio it would be logged, quoting the command, which may be LOGIN.
            self.cause_of_loss = "its answer could not be understood"
            self.transport.abort()

    def connection_lost(self, error: Exception | None) -> None:
        self.lost.set()

    async def welcome(self, line: bytes) -> None:
        self.greeting = self.greeting or line
        self.state = aioimaplib.NONAUTH
        self.greeted.set()

    def _untagged_response(self, line: bytes) -> Any:
        if self._pending_command() != "SELECT" and re.match(rb"\* \d+ EXISTS", line, re.IGNORECASE):
            self.new_mail.set()
        return super()._untagged_response(line)

    def _continuation(self, line: bytes) -> None:
        self.prompted.set()
        if self._pending_command() == "AUTHENTICATE":
            # A refused token draws a challenge, and the server says NO only after an empty answer to it.
            self.send(self.sasl_answer)
            self.sasl_answer = ""

    def _pending_command(self) -> str | None:
        if self.pending_sync_command is None:
            return None
        return str(self.pending_sync_command.name)


class Connection:
    """One session with the server. After any MailboxUnreachable, `abort` it and make a new one."""

    def __init__(self, settings: ImapSection) -> None:
        self._settings = settings
        self._protocol = _Protocol()
        self._capabilities: set[str] = set()

    async def open(self, tls: ssl.SSLContext | None, tokens: Tokens | None) -> None:
        """Connect, secure the connection as the settings ask, and log in."""
        settings = self._settings
        protocol = self._protocol
        loop = asyncio.get_running_loop()
        immediate_tls = tls if settings.security == "tls" else None
        await self._watch(loop.create_connection(lambda: protocol, settings.host, settings.port, ssl=immediate_tls))
        await self._watch(protocol.greeted.wait())
        if not protocol.greeting.upper().startswith(b"* OK"):
            raise self.failure(f"it greeted us with {protocol.greeting.decode(errors='replace')}")
        if tls and not immediate_tls:
            await self._command("STARTTLS")
            secured = loop.start_tls(protocol.transport, protocol, tls, server_hostname=settings.host)
            protocol.transport = await self._watch(secured)
            protocol.incomplete_line = b""  # RFC 3501 6.2.1: nothing from before TLS is believed.
        await self._ask_capabilities()
        try:
            if tokens:
                await self._log_in_by_token(tokens)
            else:
                await self._log_in_by_password()
        except _Refusal as refusal:
            raise MailboxLoginRefused(str(refusal)) from None
        protocol.state = aioimaplib.AUTH
        await self._ask_capabilities()

    async def log_out(self) -> None:
        """Say goodbye if the server is still listening, and hang up."""
        try:
            with suppress(MailboxUnreachable, TimeoutError):
                async with asyncio.timeout(2):
                    await self._command("LOGOUT")
        finally:
            self.abort()

    def abort(self) -> None:
        """Hang up at once."""
        if self._protocol.transport:
            self._protocol.transport.abort()

    def failure(self, cause: str, kind: type[MailboxUnreachable] = MailboxUnreachable) -> MailboxUnreachable:
        """Make the error to raise, which names the server and holds no password."""
        settings = self._settings
        cause = without_secrets(cause, settings)
        return kind(f"The mailbox at {settings.host}:{settings.port} can't be read: {cause}")

    async def folders(self) -> list[ListedFolder]:
        """List the account's folders, with the flags that mark a junk folder if the server has them."""
        arguments = ['""', '"*"']
        if {"SPECIAL-USE", "LIST-EXTENDED"} <= self._capabilities:
            arguments.append("RETURN (SPECIAL-USE)")
        lines = await self._command("LIST", *arguments)
        return list(replies.read_folders(lines))

    async def select(self, name: str) -> FolderState:
        """Open a folder for the commands that follow, and return its state."""
        self._protocol.new_mail.clear()
        lines = await self._command("SELECT", replies.quoted(name), what=f"to open the folder {name}")
        self._protocol.state = aioimaplib.SELECTED
        try:
            return replies.read_folder_state(lines)
        except ValueError as error:
            raise self.failure(str(error)) from None

    async def search(self, criteria: str) -> list[int]:
        """List in order the UIDs of the open folder's messages that meet the criteria."""
        lines = await self._command("SEARCH", criteria, prefix="UID")
        return replies.read_uids(lines)

    async def summaries(self, uids: list[int]) -> list[MessageSummary]:
        """Fetch the size and time of arrival of each message, leaving out any that have just been deleted."""
        found: dict[int, MessageSummary] = {}
        for start in range(0, len(uids), _BATCH):
            batch = ",".join(str(uid) for uid in uids[start : start + _BATCH])
            lines = await self._fetch(batch, "RFC822.SIZE INTERNALDATE")
            try:
                found |= {summary.uid: summary for summary in replies.read_summaries(lines)}
            except (ValueError, OverflowError):
                raise self.failure("it gave an arrival time that is not a date") from None
        for uid in uids:
            if uid not in found:
                await self._confirm_deleted(uid)
        return [found[uid] for uid in uids if uid in found]

    async def message(self, uid: int, headers_only: bool) -> bytes | None:
        """Fetch a message without marking it as seen. Returns None if it has just been deleted."""
        item = f"BODY.PEEK[HEADER]<0.{_HEADER_BYTES}>" if headers_only else "BODY.PEEK[]"
        raw = replies.read_content(await self._fetch(str(uid), item))
        if raw is None:
            await self._confirm_deleted(uid)
        return raw

    async def mark_seen(self, uid: int) -> None:
        """Flag a message as read, if the server allows it."""
        with suppress(_Refusal):  # The flag is only a courtesy to whoever looks at the mailbox.
            await self._command("STORE", str(uid), "+FLAGS.SILENT", r"(\Seen)", prefix="UID")

    async def idle(self, seconds: float, wanted: asyncio.Event) -> None:
        """Wait until the open folder has new mail, the time is up or `wanted` is set."""
        protocol = self._protocol
        if "IDLE" not in self._capabilities:
            await first_of(seconds, protocol.new_mail, wanted, protocol.lost)
            return
        protocol.prompted.clear()
        command = aioimaplib.IdleCommand(protocol.new_tag(), asyncio.Queue())
        idling = asyncio.ensure_future(protocol.execute(command))
        # A server that refuses IDLE sends no prompt, so the end of the command must end our wait for one.
        idling.add_done_callback(lambda _: protocol.prompted.set())
        try:
            await self._watch(protocol.prompted.wait())
            await first_of(seconds, protocol.new_mail, wanted, protocol.lost)
            if not idling.done() and not protocol.lost.is_set():
                protocol.idle_done()
            await self._watch(idling)
        finally:
            idling.cancel()

    async def _confirm_deleted(self, uid: int) -> None:
        """Raise unless a message that we couldn't fetch is really gone. Passing over it would lose a letter."""
        if uid in await self.search(f"UID {uid}"):
            raise self.failure(f"it lists the message with UID {uid} but won't hand it over")

    async def _ask_capabilities(self) -> None:
        lines = await self._command("CAPABILITY")
        text = b" ".join(lines[:-1]).decode(errors="replace")
        self._capabilities = set(text.upper().split())

    async def _log_in_by_password(self) -> None:
        username = self._settings.username
        password = self._settings.password or ""
        if "AUTH=PLAIN" in self._capabilities and not (username + password).isascii():
            await self._authenticate("PLAIN", f"\0{username}\0{password}")
        elif "LOGINDISABLED" in self._capabilities:
            raise self.failure("it takes no password on this connection. Check security, or use [imap.oauth]")
        else:
            login = replies.quoted(username), replies.quoted(password)
            await self._command("LOGIN", *login, what=f"the login of {username}")

    async def _log_in_by_token(self, tokens: Tokens) -> None:
        try:
            await self._offer_token(tokens)
        except _Refusal:
            tokens.forget()
            await self._offer_token(tokens)

    async def _offer_token(self, tokens: Tokens) -> None:
        try:
            token = await tokens.access_token()
        except TokenUnavailable as error:
            raise self.failure(str(error), MailboxLoginRefused) from None
        await self._authenticate("XOAUTH2", f"user={self._settings.username}\1auth=Bearer {token}\1\1")

    async def _authenticate(self, mechanism: str, credentials: str) -> None:
        answer = base64.b64encode(credentials.encode()).decode()
        arguments = [mechanism]
        if "SASL-IR" in self._capabilities:  # RFC 4959: the answer may go with the command, without a prompt.
            arguments.append(answer)
            self._protocol.sasl_answer = ""
        else:
            self._protocol.sasl_answer = answer
        await self._command("AUTHENTICATE", *arguments, what=f"the login of {self._settings.username}")

    async def _fetch(self, uids: str, items: str) -> Lines:
        """Run a FETCH. A refusal gives no lines: it may only mean that a message was deleted, which callers check."""
        command = aioimaplib.FetchCommand(self._protocol.new_tag(), uids, f"(UID {items})", prefix="UID")
        response = await self._watch(self._protocol.execute(command))
        if response.result != "OK":
            return []
        return list(response.lines)

    async def _command(self, name: str, *arguments: str, prefix: str | None = None, what: str = "") -> Lines:
        command = aioimaplib.Command(name, self._protocol.new_tag(), *arguments, prefix=prefix)
        response = await self._watch(self._protocol.execute(command))
        if response.result != "OK":
            reason = response.lines[-1].decode(errors="replace")
            raise self.failure(f"it refused {what or name}: {reason}", _Refusal)
        return list(response.lines)

    async def _watch(self, call: Awaitable[Any]) -> Any:
        """Await a call, but fail if the server stalls or the connection is lost. aioimaplib would wait for ever."""
        protocol = self._protocol
        work = asyncio.ensure_future(call)
        lost = asyncio.ensure_future(protocol.lost.wait())
        try:
            while not work.done():
                if lost.done():
                    raise self.failure(protocol.cause_of_loss)
                before = protocol.bytes_received
                done, _ = await asyncio.wait([work, lost], timeout=TIMEOUT, return_when=asyncio.FIRST_COMPLETED)
                if not done and protocol.bytes_received - before < _PROGRESS_BYTES:
                    raise TimeoutError
            return work.result()
        except OSError as error:
            raise self.failure(describe(error)) from None
        finally:
            work.cancel()
            lost.cancel()
