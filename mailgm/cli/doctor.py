"""`mailgm doctor`."""

import asyncio
import logging
from contextlib import ExitStack
from pathlib import Path

import click

from mailgm.cli._host import say
from mailgm.cli._judge import explained, opened, start_logging
from mailgm.club.context import Services
from mailgm.config import load_config
from mailgm.host.doctor import Finding, Mark, examine

wait_option = click.option(
    "--wait",
    type=click.IntRange(0, 3600),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="How long a letter may take to come back.",
)


@click.command("doctor")
@wait_option
@click.pass_obj
def command(config: Path, wait: int) -> None:
    """Try the database and each connection, and send a letter round the loop. The judge may be running.

    The exit status is 1 if anything fails.
    """
    start_logging(logging.ERROR)
    with explained(), ExitStack() as stack:
        load_config(config)
        try:
            services = stack.enter_context(opened(config))
        except click.ClickException as error:
            is_database = "used:" in error.message
            remedy = "Check url under [database], and that this user may write there." if is_database else ""
            _report(Finding(Mark.FAILED, "Opening the judge", error.message, remedy))
            raise SystemExit(1) from None
        failed = asyncio.run(_examine(services, wait))
    say("Mend that, then run `mailgm doctor` again." if failed else "Nothing failed. `mailgm serve` runs the judge.")
    if failed:
        raise SystemExit(1)


async def _examine(services: Services, wait: int) -> bool:
    failed = False
    async for finding in examine(services, wait):
        _report(finding)
        failed |= finding.mark is Mark.FAILED
    return failed


def _report(finding: Finding) -> None:
    remedy = f"\n        {finding.remedy}" if finding.remedy else ""
    say(f"{finding.mark:7} {finding.subject}: {finding.text}{remedy}")
