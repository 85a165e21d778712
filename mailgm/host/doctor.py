"""Trying each thing that the judge depends on, and saying how to mend what fails."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from mailgm.club.context import Services
from mailgm.club.letters import receive
from mailgm.club.outbox import keys
from mailgm.config import Config, Listen, Server
from mailgm.host.loop import Lookout, Probe
from mailgm.host.providers import provider_at
from mailgm.post.imap import MailboxUnreachable
from mailgm.post.listener import Listener
from mailgm.post.network import describe
from mailgm.post.sending import Carrier, TryLater, Undeliverable, open_carrier
from mailgm.store.log import Zine
from mailgm.store.mail import Via

_GREETING_SECONDS = 5
_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Mark(StrEnum):
    OK = "ok"
    NOTE = "note"
    FAILED = "FAILED"


@dataclass(frozen=True)
class Finding:
    mark: Mark
    subject: str
    text: str
    remedy: str = ""


async def examine(services: Services, seconds: float) -> AsyncIterator[Finding]:
    """`seconds` is how long a letter may take to come round."""
    config = services.config
    for finding in (_database(services), *_omissions(config)):
        yield finding
    async with AsyncExitStack() as cleanup:
        lookout, ways_in = Lookout(services), []
        if config.imap:
            ways_in.append(await _mailbox(lookout, config.imap))
            yield ways_in[-1]
        if config.listen:
            ways_in.append(await _listener(services, config.listen, cleanup))
            yield ways_in[-1]
        carrier = open_carrier(config)
        cleanup.push_async_callback(carrier.close)
        if config.outgoing.maildir:
            yield _maildir(config.outgoing.maildir)
            return
        plain = Probe.to(config.judge.address)
        yield (sending := await _sending(services, carrier, plain))
        if ways_in and all(finding.mark is Mark.OK for finding in (*ways_in, sending)):
            for finding in await _loop(services, carrier, lookout, plain, seconds):
                yield finding


def _database(services: Services) -> Finding:
    with services.database.transaction() as session:
        session.get_one(Zine, 1, with_for_update=True)
    return Finding(Mark.OK, "Database", f"{services.database.engine.dialect.name} is open, and up to date.")


def _omissions(config: Config) -> list[Finding]:
    findings = []
    if not config.judge.gamemasters:
        remedy = 'Under [judge], add gamemasters = ["your own address"].'
        findings.append(Finding(Mark.NOTE, "Gamemasters", "There are none, so no one can create a game.", remedy))
    if not (config.imap or config.listen):
        text = "Letters can come only through `mailgm deliver`."
        findings.append(Finding(Mark.NOTE, "Mail in", text, "Add [imap] or [listen]."))
    return findings


def _server_remedy(section: str, server: Server, trouble: str) -> str:
    if "login" in trouble or "token" in trouble:
        provider = provider_at(server.host)
        secret = f"[{section}.oauth]" if server.oauth else "password"
        return f"Under [{section}], check username and {secret}. {provider.advice if provider else ''}".strip()
    if "folder" in trouble:
        return f"Under [{section}], check mailbox and junk."
    if "refused mail" in trouble or "refused the mail" in trouble:
        return "The account must be allowed to send as the judge's address, and that address must exist."
    return f"Under [{section}], check host, port and security, and that no firewall blocks port {server.port}."


async def _mailbox(lookout: Lookout, server: Server) -> Finding:
    try:
        await lookout.watch(0)
    except MailboxUnreachable as error:
        return Finding(Mark.FAILED, "Mailbox", str(error), _server_remedy("imap", server, str(error)))
    return Finding(Mark.OK, "Mailbox", f"{server.host} lets {server.username} read mail.")


async def _listener(services: Services, listen: Listen, cleanup: AsyncExitStack) -> Finding:
    """If no judge has the port, the doctor listens there meanwhile, and stores whatever comes as the judge would."""

    def accept(raw: bytes, recipients: tuple[str, ...]) -> None:
        receive.store(services, raw, datetime.now(UTC), Via.LISTENER, recipients)

    listener = Listener(services.config, accept, lambda address: asyncio.to_thread(keys.is_ours, services, address))
    try:
        await listener.start()
    except OSError as error:
        if await _judge_answers(listen):
            return Finding(Mark.OK, "Listener", f"A running judge answers on port {listen.port}.")
        remedy = "Under [listen], choose a free port above 1023, and a host that is this machine."
        return Finding(Mark.FAILED, "Listener", str(error), remedy)
    cleanup.push_async_callback(listener.stop)
    return Finding(Mark.OK, "Listener", f"Port {listener.port} is free for the judge.")


async def _judge_answers(listen: Listen) -> bool:
    try:
        async with asyncio.timeout(_GREETING_SECONDS):
            reader, writer = await asyncio.open_connection(_EVERY_INTERFACE.get(listen.host, listen.host), listen.port)
            try:
                return (await reader.readline()).rstrip().endswith(b" mailgm")
            finally:
                writer.close()
    except (OSError, ValueError):
        return False


def _maildir(folder: Path) -> Finding:
    try:
        tempfile.TemporaryFile(dir=folder / "tmp").close()
    except OSError as error:
        text = f"The Maildir {folder} can't be written: {describe(error)}."
        return Finding(Mark.FAILED, "Mail out", text, "Under [outgoing], name a folder that this user can write.")
    text = f"Mail is written to {folder} and not sent, so the loop and plus-addressing can't be tried."
    return Finding(Mark.NOTE, "Mail out", text, "To send it, name an SMTP server under [outgoing].")


async def _send(services: Services, carrier: Carrier, probe: Probe) -> None:
    try:
        await carrier.send(probe.mail.to, services.composer.compose(probe.mail))
    except (TryLater, Undeliverable) as error:
        probe.refusal = str(error)


async def _sending(services: Services, carrier: Carrier, probe: Probe) -> Finding:
    server = services.config.outgoing
    await _send(services, carrier, probe)
    if probe.refusal:
        return Finding(Mark.FAILED, "Mail out", probe.refusal, _server_remedy("outgoing", server, probe.refusal))
    return Finding(Mark.OK, "Mail out", f"{server.host} took a letter for {probe.mail.to}.")


async def _loop(services: Services, carrier: Carrier, lookout: Lookout, plain: Probe, seconds: float) -> list[Finding]:
    config = services.config
    plus = Probe.to(keys.labelled(config.judge.address, None, keys.new_token()))
    await _send(services, carrier, plus)
    lookout.probes = [plain, plus]
    try:
        await lookout.watch(seconds)
    except MailboxUnreachable as error:
        return [Finding(Mark.FAILED, "The loop", str(error), "Try again.")]
    if plain.came_back is None:
        where = "this mailbox, and that no filter files it away" if config.imap else "the listener's port"
        remedy = f"See that mail for {config.judge.address} reaches {where}. If it is only slow, use --wait."
        text = plain.refusal or f"The letter didn't come back within {seconds:g} seconds."
        return [Finding(Mark.FAILED, "The loop", text, remedy)]
    keeps_id = plain.came_back.message_id == plain.mail.message_id
    return [Finding(Mark.OK, "The loop", "The letter came back."), _reply_keys(config, plus, keeps_id)]


def _reply_keys(config: Config, plus: Probe, keeps_id: bool) -> Finding:
    """A reply proves its sender by a key, which travels in a plus-address or else in the Message-ID."""
    subject, works = "Plus-addressing", plus.mail.to in map(str.lower, plus.addressed_to)
    lost = "It came back with its label removed." if plus.came_back else "It didn't come back."
    text = "It works." if works else f"A letter to a plus-address failed. {plus.refusal or lost}"
    if config.judge.key_in == "address" and works:
        return Finding(Mark.OK, subject, text)
    if config.judge.key_in == "message-id" and keeps_id:
        return Finding(Mark.OK, subject, f'{text} The judge does without it, since key_in = "message-id".')
    if keeps_id:
        return Finding(Mark.FAILED, subject, text, 'Under [judge], set key_in = "message-id".')
    remedy = 'Under [judge], set key_in = "address".' if works else "Turn plus-addressing on, or change provider."
    return Finding(Mark.FAILED, subject, f"{text} The server rewrites Message-IDs, so they can't hold keys.", remedy)
