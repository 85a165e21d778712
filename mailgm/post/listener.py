"""Receiving mail directly, by SMTP or LMTP. A letter is acknowledged only once it has been stored."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from weakref import WeakSet

from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import SMTP, Envelope, Session, syntax

from mailgm.addresses import with_ascii_domain
from mailgm.config import Config
from mailgm.post.network import describe

log = logging.getLogger(__name__)
# Below this level aiosmtpd logs each recipient, and a recipient holds a reply key.
logging.getLogger("mail.log").setLevel(logging.WARNING)

IsOurs = Callable[[str], Awaitable[bool]]

_MOST_RECIPIENTS = 100  # RFC 5321 4.5.3.1.8
_STOP_SECONDS = 10
_TRY_LATER = "451 4.3.0 Try again later"
_END_OF_DATA = b"\r\n.\r\n"
# RFC 5321 4.5.2. Some clients that end lines with a bare LF double the dot after it too.
_STUFFED_DOT = re.compile(rb"\n\.(?:(?<=\r\n\.)|(?=\.))")


class Listener:
    """The server of the `[listen]` section."""

    def __init__(self, config: Config, accept: Callable[[bytes, tuple[str, ...]], None], is_ours: IsOurs) -> None:
        """Prepare to listen. `is_ours` vets each recipient, and `accept` stores a letter with its recipients."""
        if config.listen is None:
            raise ValueError("The configuration has no [listen] section")
        self.port = config.listen.port
        self._settings = config.listen
        self._domain = config.judge.domain
        self._tls = config.listen.tls_context()
        self._handler = _Handler(accept, is_ours, config.limits.message_bytes)
        self._server: asyncio.Server | None = None
        self._sessions: WeakSet[SMTP] = WeakSet()

    async def start(self) -> None:
        """Start listening, and set `port` to the one in use. Raises OSError with a message fit to show."""
        host = self._settings.host
        try:
            self._server = await asyncio.get_running_loop().create_server(self._new_session, host, self.port)
        except OSError as error:
            raise OSError(f"Can't listen on {host}:{self.port}: {describe(error)}") from None
        self.port = self._server.sockets[0].getsockname()[1]
        self._handler.is_open = True

    async def stop(self) -> None:
        """Answer the letters that are being stored, then hang up on everyone."""
        if self._server is None:
            return
        self._server.close()
        self._server = None
        self._handler.is_open = False
        if self._handler.replies_due:
            await asyncio.wait(self._handler.replies_due, timeout=_STOP_SECONDS)
        for session in list(self._sessions):
            if isinstance(session.transport, asyncio.Transport):
                session.transport.abort()
        await asyncio.sleep(0)  # Aborted transports close on the loop's next turn.

    def _new_session(self) -> SMTP:
        protocol = _Lmtp if self._settings.protocol == "lmtp" else _Smtp
        session = protocol(
            self._handler,
            hostname=self._domain,  # The default asks DNS, which can stall for seconds.
            ident="mailgm",
            data_size_limit=self._handler.message_bytes,
            enable_SMTPUTF8=True,
            tls_context=self._tls,
            timeout=600,
            loop=asyncio.get_running_loop(),
        )
        self._sessions.add(session)
        return session


class _Handler:
    """Decides on each recipient and letter. aiosmtpd finds the `handle_` methods by name."""

    def __init__(self, accept: Callable[[bytes, tuple[str, ...]], None], is_ours: IsOurs, message_bytes: int) -> None:
        self._accept = accept
        self._is_ours = is_ours
        self.message_bytes = message_bytes
        self.is_open = False
        self.replies_due: set[asyncio.Future[None]] = set()

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        """Take or refuse one recipient."""
        if len(envelope.rcpt_tos) >= _MOST_RECIPIENTS:
            return "452 4.5.3 Too many recipients"
        address = with_ascii_domain(address)
        if not (address.isprintable() and await self._is_ours(address)):
            return "550 5.1.1 No such address here"
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_exception(self, error: Exception) -> str:
        """Answer a fault of ours with "try later". aiosmtpd's own answer would make the sender give up."""
        # The error's text stays out of the log as well as the reply: a database error quotes the letter.
        log.warning("A sender was told to try again later, because of %s", type(error).__name__)
        return _TRY_LATER

    async def store(self, envelope: Envelope, content: bytes | None) -> str:
        """Store a letter, and return the reply to give. `content` is None if the letter was too large to keep."""
        if content is None:
            return f"552 5.3.4 The message is larger than the limit of {self.message_bytes} bytes"
        if not self.is_open:
            return _TRY_LATER
        printable = "".join(filter(str.isprintable, envelope.mail_from or ""))
        sender = printable.replace("<", "").replace(">", "")
        raw = f"Return-Path: <{sender}>\r\n".encode() + content
        try:
            await asyncio.to_thread(self._accept, raw, tuple(envelope.rcpt_tos))
        except Exception as error:
            return await self.handle_exception(error)
        return "250 2.0.0 Stored"


class _Smtp(SMTP):
    """An SMTP session with our own DATA command.

    aiosmtpd's refuses long lines, keeps an object for each line and answers LMTP only once.
    """

    line_length_limit = 1 << 16  # The size of the reader's buffer.

    @syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:
        """Read a letter, have it stored, and reply."""
        handler: _Handler = self.event_handler
        envelope = self.envelope
        if envelope is None or not envelope.rcpt_tos:
            await self.push("503 5.5.1 RCPT must come first")
            return
        await self.push("354 End the message with <CR><LF>.<CR><LF>")
        content = await self._read_message(handler.message_bytes)
        self._set_post_data_state()  # type: ignore[no-untyped-call]
        answered = self.loop.create_future()
        handler.replies_due.add(answered)
        try:
            reply = await handler.store(envelope, content)
            replies = len(envelope.rcpt_tos) if isinstance(self, LMTP) else 1  # RFC 2033 4.2
            await self.push("\r\n".join([reply] * replies))
        finally:
            handler.replies_due.discard(answered)
            answered.set_result(None)

    async def _read_message(self, limit: int) -> bytes | None:
        """Read a message to its end. One that is past the limit is not kept, and gives None."""
        data = bytearray(b"\r\n")  # With this in front, the first line is treated like every other.
        too_large = False
        # The sender doubles each dot that starts a line, which can add at most one byte in three.
        most_on_the_wire = limit + limit // 3 + len(_END_OF_DATA)
        while not data.endswith(_END_OF_DATA):
            if len(data) > most_on_the_wire:
                too_large = True
                del data[: -len(_END_OF_DATA)]
            try:
                data += await self._reader.readuntil(b".\r\n")
            except asyncio.LimitOverrunError as overrun:
                data += await self._reader.read(overrun.consumed)
        unstuffed = _STUFFED_DOT.sub(b"\n", data.removesuffix(b".\r\n"))
        content = unstuffed.removeprefix(b"\r\n")
        if too_large or len(content) > limit:
            return None
        return content


class _Lmtp(_Smtp, LMTP):
    """An LMTP session with the same DATA command."""
