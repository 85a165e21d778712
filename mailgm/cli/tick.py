"""`mailgm tick`: doing once all that is due."""

import logging
from datetime import datetime
from pathlib import Path

import click

from mailgm.cli._judge import configured_services, run_judge
from mailgm.cli._options import now_option
from mailgm.cli._terminal import start_logging


@click.command("tick")
@now_option
@click.pass_obj
def command(config_path: Path, now: datetime | None) -> None:
    """Read the mailbox, do all that is due, send the mail, and exit."""
    start_logging(logging.WARNING)
    with configured_services(config_path) as services:
        judge = run_judge(services, now, lambda judge: judge.tick())
    if judge.mailbox_trouble:
        click.echo(f"No deadline can run until the mailbox is read. {judge.mailbox_trouble}", err=True)
