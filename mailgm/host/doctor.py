"""Trying each thing that the judge depends on, and saying how to mend what fails."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from mailgm.club.context import Services
from mailgm.club.letters import receive
from mailgm.club.outbox import keys
from mailgm.config import Config, Listen, Server
from mailgm.host.providers import provider_of
from mailgm.host.round_trip import ArrivalWatcher, TrialLetter
from mailgm.post.imap import MailboxUnreachable
from mailgm.post.listener import Listener
from mailgm.post.network import describe
from mailgm.post.sending import Carrier, TryLater, Undeliverable, open_carrier
from mailgm.store.log import JudgeRow
from mailgm.store.mail import Via

_GREETING_SECONDS = 5
_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}
"""Where to reach a listener that is on every interface."""


class Verdict(StrEnum):
    """Says how a check came out, in the word that is printed."""

    OK = "ok"
    NOTE = "note"
    FAILED = "FAILED"


@dataclass(frozen=True)
class CheckResult:
    """Holds what one check found, and what the host can do about it."""

    verdict: Verdict
    subject: str
    text: str
    remedy: str = ""


async def run_checks(services: Services, wait_seconds: float) -> AsyncIterator[CheckResult]:
    """Try the database, each way in, the way out and then a round trip, and yield each result as it is known.

    `wait_seconds` is how long a letter may take to come back.
    """
    config = services.config
    yield _check_database(services)
    for result in _check_configuration(config):
        yield result

    async with AsyncExitStack() as cleanup:
        watcher = ArrivalWatcher(services)
        ways_in = []
        if config.imap:
            mailbox = await _check_mailbox(watcher, config.imap)
            ways_in.append(mailbox)
            yield mailbox
        if config.listen:
            listener = await _check_listener(services, config.listen, cleanup)
            ways_in.append(listener)
            yield listener

        carrier = open_carrier(config)
        cleanup.push_async_callback(carrier.close)
        if config.outgoing.maildir:
            yield _check_maildir(config.outgoing.maildir)
            return
        trial = TrialLetter.addressed_to(config.judge.address)
        way_out = await _check_sending(services, carrier, trial)
        yield way_out

        if ways_in and all(result.verdict is Verdict.OK for result in (*ways_in, way_out)):
            for result in await _check_round_trip(services, carrier, watcher, trial, wait_seconds):
                yield result


def _check_database(services: Services) -> CheckResult:
    with services.database.transaction() as session:
        session.get_one(JudgeRow, 1, with_for_update=True)
    return CheckResult(Verdict.OK, "Database", f"{services.database.engine.dialect.name} is open, and up to date.")


def _check_configuration(config: Config) -> Iterator[CheckResult]:
    if not config.judge.gamemasters:
        remedy = 'Under [judge], add gamemasters = ["your own address"].'
        yield CheckResult(Verdict.NOTE, "Gamemasters", "There are none, so no one can create a game.", remedy)
    if not (config.imap or config.listen):
        text = "Letters can come only through `mailgm deliver`."
        yield CheckResult(Verdict.NOTE, "Mail in", text, "Add [imap] or [listen].")


def _server_remedy(section: str, server: Server, failure: str) -> str:
    """Suggest which keys of the configuration to look at, going by the words of the failure."""
    if "login" in failure or "token" in failure:
        secret = f"[{section}.oauth]" if server.oauth else "password"
        remedy = f"Under [{section}], check username and {secret}."
        provider = provider_of(server.host)
        if provider:
            remedy += f" {provider.advice}"
        return remedy
    if "folder" in failure:
        return f"Under [{section}], check mailbox and junk."
    if "refused mail" in failure or "refused the mail" in failure:
        return "The account must be allowed to send as the judge's address, and that address must exist."
    return f"Under [{section}], check host, port and security, and that no firewall blocks port {server.port}."


async def _check_mailbox(watcher: ArrivalWatcher, server: Server) -> CheckResult:
    try:
        await watcher.read_mailbox()
    except MailboxUnreachable as error:
        return CheckResult(Verdict.FAILED, "Mailbox", str(error), _server_remedy("imap", server, str(error)))
    return CheckResult(Verdict.OK, "Mailbox", f"{server.host} lets {server.username} read mail.")


async def _check_listener(services: Services, listen: Listen, cleanup: AsyncExitStack) -> CheckResult:
    """See that the listener's port is either free or held by a running judge.

    If it is free, the doctor listens there until `cleanup`, and stores whatever comes as the judge would.
    """

    def accept(raw: bytes, recipients: tuple[str, ...]) -> None:
        receive.store(services, raw, datetime.now(UTC), Via.LISTENER, recipients)

    async def is_ours(address: str) -> bool:
        return await asyncio.to_thread(keys.is_ours, services, address)

    listener = Listener(services.config, accept, is_ours)
    try:
        await listener.start()
    except OSError as error:
        if await _judge_answers(listen):
            return CheckResult(Verdict.OK, "Listener", f"A running judge answers on port {listen.port}.")
        remedy = "Under [listen], choose a free port above 1023, and a host that is this machine."
        return CheckResult(Verdict.FAILED, "Listener", str(error), remedy)
    cleanup.push_async_callback(listener.stop)
    return CheckResult(Verdict.OK, "Listener", f"Port {listener.port} is free for the judge.")


async def _judge_answers(listen: Listen) -> bool:
    host = _LOOPBACK_FOR.get(listen.host, listen.host)
    try:
        async with asyncio.timeout(_GREETING_SECONDS):
            reader, writer = await asyncio.open_connection(host, listen.port)
            with closing(writer):
                greeting = await reader.readline()
    except (OSError, ValueError):
        return False
    return greeting.rstrip().endswith(b" mailgm")


def _check_maildir(folder: Path) -> CheckResult:
    try:
        tempfile.TemporaryFile(dir=folder / "tmp").close()
    except OSError as error:
        text = f"The Maildir {folder} can't be written: {describe(error)}."
        remedy = "Under [outgoing], name a folder that this user can write."
        return CheckResult(Verdict.FAILED, "Mail out", text, remedy)
    text = f"Mail is written to {folder} and not sent, so the loop and plus-addressing can't be tried."
    return CheckResult(Verdict.NOTE, "Mail out", text, "To send it, name an SMTP server under [outgoing].")


async def _send(services: Services, carrier: Carrier, trial: TrialLetter) -> None:
    try:
        await carrier.send(trial.mail.to, services.composer.compose(trial.mail))
    except (TryLater, Undeliverable) as error:
        trial.failure = str(error)


async def _check_sending(services: Services, carrier: Carrier, trial: TrialLetter) -> CheckResult:
    server = services.config.outgoing
    await _send(services, carrier, trial)
    if trial.failure:
        return CheckResult(Verdict.FAILED, "Mail out", trial.failure, _server_remedy("outgoing", server, trial.failure))
    return CheckResult(Verdict.OK, "Mail out", f"{server.host} took a letter for {trial.mail.to}.")


async def _check_round_trip(
    services: Services, carrier: Carrier, watcher: ArrivalWatcher, plain_trial: TrialLetter, wait_seconds: float
) -> list[CheckResult]:
    """Wait for the letter that was sent to the judge's plain address, and for a second one sent to a plus-address."""
    config = services.config
    plus_address = keys.labelled(config.judge.address, None, keys.new_token())
    plus_trial = TrialLetter.addressed_to(plus_address)
    await _send(services, carrier, plus_trial)
    try:
        await watcher.wait_for([plain_trial, plus_trial], wait_seconds)
    except MailboxUnreachable as error:
        return [CheckResult(Verdict.FAILED, "The loop", str(error), "Try again.")]

    if plain_trial.returned is None:
        where = "this mailbox, and that no filter files it away" if config.imap else "the listener's port"
        remedy = f"See that mail for {config.judge.address} reaches {where}. If it is only slow, use --wait."
        text = plain_trial.failure or f"The letter didn't come back within {wait_seconds:g} seconds."
        return [CheckResult(Verdict.FAILED, "The loop", text, remedy)]
    keeps_message_id = plain_trial.returned.message_id == plain_trial.mail.message_id
    return [
        CheckResult(Verdict.OK, "The loop", "The letter came back."),
        _check_reply_keys(config, plus_trial, keeps_message_id),
    ]


def _check_reply_keys(config: Config, plus_trial: TrialLetter, keeps_message_id: bool) -> CheckResult:
    """See that a reply can bring back the key that proves its sender, in a plus-address or else in a Message-ID."""
    subject = "Plus-addressing"
    plus_works = any(recipient.lower() == plus_trial.mail.to for recipient in plus_trial.returned_to)
    if plus_works:
        text = "It works."
    elif plus_trial.failure:
        text = f"A letter to a plus-address failed. {plus_trial.failure}"
    elif plus_trial.returned:
        text = "A letter to a plus-address failed. It came back with its label removed."
    else:
        text = "A letter to a plus-address failed. It didn't come back."

    if config.judge.key_in == "address" and plus_works:
        return CheckResult(Verdict.OK, subject, text)
    if config.judge.key_in == "message-id" and keeps_message_id:
        return CheckResult(Verdict.OK, subject, f'{text} The judge does without it, since key_in = "message-id".')
    if keeps_message_id:
        return CheckResult(Verdict.FAILED, subject, text, 'Under [judge], set key_in = "message-id".')
    text += " The server rewrites Message-IDs, so they can't hold keys."
    if plus_works:
        return CheckResult(Verdict.FAILED, subject, text, 'Under [judge], set key_in = "address".')
    return CheckResult(Verdict.FAILED, subject, text, "Turn plus-addressing on, or change provider.")
