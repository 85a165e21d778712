"""`mailgm doctor`: trying everything that the judge depends on."""

import asyncio
import logging
import sys
from contextlib import ExitStack
from pathlib import Path

import click

from mailgm.cli._judge import configured_services
from mailgm.cli._options import wait_option
from mailgm.cli._terminal import UnusableDatabaseError, echo_escaped, errors_as_messages, start_logging
from mailgm.club.context import Services
from mailgm.config import load_config
from mailgm.host.check_result import CheckResult, CheckVerdict
from mailgm.host.doctor import run_checks


@click.command("doctor")
@wait_option
@click.pass_obj
def command(config_path: Path, wait: int) -> None:
    """Try the database and each connection, send a letter round the loop, and mail the GM. The judge may be running.

    The exit status is 1 if anything fails.
    """
    conclude(check_and_print(config_path, wait))


def check_and_print(config_path: Path, wait_seconds: int) -> list[CheckResult]:
    """Run the checks, printing each result as it comes."""
    start_logging(logging.ERROR)
    with errors_as_messages(), ExitStack() as stack:
        load_config(config_path)  # A bad configuration gets the usual message, and is not shown as a failed check.
        try:
            services = stack.enter_context(configured_services(config_path))
        except click.ClickException as error:
            _print_result(_opening_failure(error))
            sys.exit(1)
        return asyncio.run(_run_and_print(services, wait_seconds))


def conclude(results: list[CheckResult]) -> None:
    """Say what to do next, and exit with 1 if a check failed."""
    if any(result.verdict is CheckVerdict.FAILED for result in results):
        click.echo("Mend that, then run `mailgm doctor` again.")
        sys.exit(1)
    click.echo("Nothing failed. `mailgm serve` runs the judge.")


def _opening_failure(error: click.ClickException) -> CheckResult:
    remedy = ""
    if isinstance(error, UnusableDatabaseError):
        remedy = "Check url under [database], and that this user may write there."
    return CheckResult(CheckVerdict.FAILED, "Opening the judge", error.message, remedy)


async def _run_and_print(services: Services, wait_seconds: int) -> list[CheckResult]:
    results = []
    async for result in run_checks(services, wait_seconds):
        _print_result(result)
        results.append(result)
    return results


def _print_result(result: CheckResult) -> None:
    echo_escaped(f"{result.verdict:7} {result.subject}: {result.text}")
    if result.remedy:
        echo_escaped(f"        {result.remedy}")
