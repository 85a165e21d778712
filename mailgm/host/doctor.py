"""Trying each thing that the judge depends on, and saying how to mend what fails."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, closing
from datetime import UTC, datetime
from pathlib import Path

from mailgm.club.context import Services
from mailgm.club.letters import receive
from mailgm.club.outbox import keys
from mailgm.config import Config, Listen, Server
from mailgm.host.check_result import CheckResult, CheckVerdict
from mailgm.host.loop_checks import check_loop
from mailgm.host.providers import provider_of
from mailgm.host.round_trip import ArrivalWatcher, TrialLetter
from mailgm.host.server_checks import check_kind_of_tls, explain_failure
from mailgm.post.imap import MailboxUnreachable
from mailgm.post.listener import Listener
from mailgm.post.network import describe
from mailgm.post.sending import Carrier, open_carrier
from mailgm.store.log import JudgeRow
from mailgm.store.mail import Via

_GREETING_SECONDS = 5
_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}
"""Where to reach a listener that is on every interface."""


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
        can_receive = bool(ways_in) and all(result.verdict is CheckVerdict.OK for result in ways_in)
        loop_watcher = watcher if can_receive else None
        async for result in _check_way_out(services, carrier, loop_watcher, wait_seconds):
            yield result


async def _check_way_out(
    services: Services, carrier: Carrier, watcher: ArrivalWatcher | None, wait_seconds: float
) -> AsyncIterator[CheckResult]:
    """Send a letter to the judge and one to each GM. With a watcher, see what comes back."""
    config = services.config
    trial = TrialLetter.addressed_to(config.judge.address)
    if config.outgoing.maildir:
        way_out = _check_maildir(config.outgoing.maildir)
    else:
        way_out = await _check_sending(services, carrier, trial)
    yield way_out
    if way_out.verdict is CheckVerdict.FAILED:
        return

    gm_letters = [TrialLetter.for_gm(address, config.judge) for address in config.judge.gamemasters]
    for letter in gm_letters:
        await letter.send(services, carrier)
    if watcher and not config.outgoing.maildir:
        watcher.watch([trial, *gm_letters])
        async for result in check_loop(services, carrier, watcher, trial, wait_seconds):
            yield result
    # This comes last, so that a prompt bounce has had time to arrive.
    for letter in gm_letters:
        yield _check_gm_letter(services, letter)


def _check_database(services: Services) -> CheckResult:
    with services.database.transaction() as session:
        session.get_one(JudgeRow, 1, with_for_update=True)
    return CheckResult(CheckVerdict.OK, "Database", f"{services.database.engine.dialect.name} is open, and up to date.")


def _check_configuration(config: Config) -> Iterator[CheckResult]:
    if not config.judge.gamemasters:
        remedy = 'Under [judge], add gamemasters = ["your own address"].'
        yield CheckResult(CheckVerdict.NOTE, "Gamemasters", "There are none, so no one can create a game.", remedy)
    if not (config.imap or config.listen):
        text = "Letters can come only through `mailgm deliver`."
        yield CheckResult(CheckVerdict.NOTE, "Mail in", text, "Add [imap] or [listen].")
    if config.imap and not config.imap.trusted_server:
        provider = provider_of(config.imap.host)
        if provider and provider.imap:
            text = "The provider's own checks of senders aren't used, so more letters will be asked for a YES."
            remedy = f'Under [imap], set trusted_server = "{provider.imap["trusted_server"]}".'
            yield CheckResult(CheckVerdict.NOTE, "Proof of senders", text, remedy)


async def _check_mailbox(watcher: ArrivalWatcher, server: Server) -> CheckResult:
    wrong_tls = await check_kind_of_tls("Mailbox", "imap", server)
    if wrong_tls:
        return wrong_tls
    try:
        await watcher.read_mailbox()
    except MailboxUnreachable as error:
        return explain_failure("Mailbox", "imap", server, str(error))
    return CheckResult(
        CheckVerdict.OK, "Mailbox", f"{server.host} lets {server.username} read mail.", accepted_login="imap"
    )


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
            return CheckResult(CheckVerdict.OK, "Listener", f"A running judge answers on port {listen.port}.")
        remedy = "Under [listen], choose a free port above 1023, and a host that is this machine."
        return CheckResult(CheckVerdict.FAILED, "Listener", str(error), remedy)
    cleanup.push_async_callback(listener.stop)
    return CheckResult(CheckVerdict.OK, "Listener", f"Port {listener.port} is free for the judge.")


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
        return CheckResult(CheckVerdict.FAILED, "Mail out", text, remedy)
    text = f"Mail is written to {folder} and not sent, so the loop and plus-addressing can't be tried."
    return CheckResult(CheckVerdict.NOTE, "Mail out", text, "To send it, name an SMTP server under [outgoing].")


async def _check_sending(services: Services, carrier: Carrier, trial: TrialLetter) -> CheckResult:
    server = services.config.outgoing
    wrong_tls = await check_kind_of_tls("Mail out", "outgoing", server)
    if wrong_tls:
        return wrong_tls
    await trial.send(services, carrier)
    if trial.failure:
        return explain_failure("Mail out", "outgoing", server, trial.failure)
    return CheckResult(
        CheckVerdict.OK, "Mail out", f"{server.host} took a letter for {trial.mail.to}.", accepted_login="outgoing"
    )


def _check_gm_letter(services: Services, letter: TrialLetter) -> CheckResult:
    """Report on a letter to a GM. A server may take the judge's mail to itself, and yet send none to other people."""
    subject = "Mail to the GM"
    address = letter.mail.to
    if letter.failure:
        remedy = "Check gamemasters under [judge], and that the account may send mail to other people."
        return CheckResult(CheckVerdict.FAILED, subject, f"The letter to {address} failed. {letter.failure}", remedy)
    if services.config.outgoing.maildir:
        return CheckResult(CheckVerdict.OK, subject, f"A letter to {address} is in the Maildir.")
    return CheckResult(CheckVerdict.OK, subject, f"A letter has gone to {address}. See that it comes, and not as spam.")
