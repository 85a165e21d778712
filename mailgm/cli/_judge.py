"""Opening and running the judge, for the subcommands that need its configuration and database."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from mailgm.cli._configuration import load_with_existing_database
from mailgm.cli._terminal import errors_as_messages
from mailgm.club.context import Services
from mailgm.config import load_config
from mailgm.heartbeat import failure_note
from mailgm.service import Judge, open_services, real_time


@contextmanager
def configured_services(config_path: Path, *, create_database: bool = True) -> Iterator[Services]:
    """Open the services that a configuration describes, and close them afterwards.

    An error that the host can mend, here or in the `with` block, ends the command with a message of one line.
    """
    with errors_as_messages():
        config = load_config(config_path) if create_database else load_with_existing_database(config_path)
        with closing(open_services(config)) as services:
            services.failure_note = failure_note(config_path)
            yield services


def run_judge(services: Services, now: datetime | None, work: Callable[[Judge], Awaitable[None]]) -> Judge:
    """Give a judge one piece of work, and return it once it has closed. With `now`, its clock stands at that time."""
    clock = real_time if now is None else lambda: now

    async def run() -> Judge:
        judge = Judge(services, clock)
        try:
            await work(judge)
        finally:
            await judge.close()
        return judge

    return asyncio.run(run())


def handle_waiting_mail(services: Services, now: datetime | None) -> None:
    """Handle the letters that are waiting, and send what is in the outbox."""
    run_judge(services, now, lambda judge: judge.deliver(()))
