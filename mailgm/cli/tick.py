"""`mailgm tick`."""

import logging
from datetime import datetime
from pathlib import Path

import click

from mailgm.cli._judge import now_option, opened, start_logging, with_judge


@click.command("tick")
@now_option
@click.pass_obj
def command(config: Path, now: datetime | None) -> None:
    """Read the mailbox, do all that is due, send the mail, and exit."""
    start_logging(logging.WARNING)
    with opened(config) as services:
        judge = with_judge(services, now, lambda judge: judge.tick())
    if judge.mailbox_trouble:
        click.echo(f"No deadline can run until the mailbox is read. {judge.mailbox_trouble}", err=True)
