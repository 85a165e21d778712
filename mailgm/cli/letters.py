"""`mailgm letters`: reading, retrying and dropping stored letters."""

import logging
import sys
from datetime import datetime
from pathlib import Path

import click

from mailgm.cli._judge import configured_services, handle_waiting_mail
from mailgm.cli._options import now_option, number_argument
from mailgm.cli._terminal import echo_escaped, echo_listed, start_logging
from mailgm.host import HostError, letters
from mailgm.store.mail import LetterState


@click.group("letters")
def command() -> None:
    """Read, retry or drop the letters that are set aside, held or waiting."""


@command.command("list")
@click.option("--all", "everything", is_flag=True, help="Handled and ignored letters too.")
@click.pass_obj
def list_(config_path: Path, everything: bool) -> None:
    """List the letters that are set aside, held or waiting."""
    states = tuple(LetterState) if everything else letters.UNFINISHED
    with configured_services(config_path, create_database=False) as services, services.database.reading() as session:
        summaries = letters.summaries(session, states)
    for summary in summaries:
        echo_listed(summary.number, summary.arrived, summary.state.ljust(9), summary.sender or "-", summary.why)
    if not summaries:
        echo_escaped("There are no letters." if everything else "No letter is set aside, held or waiting.")


@command.command("show")
@number_argument
@click.option("--raw", is_flag=True, help="Its exact bytes, for a file or a pipe.")
@click.pass_obj
def show(config_path: Path, number: int, raw: bool) -> None:
    """Print a letter. It may hold secret orders."""
    with configured_services(config_path, create_database=False) as services, services.database.reading() as session:
        letter = letters.find(session, number)
        if not raw:
            echo_escaped(letters.as_text(letter, services.config.limits))
        elif sys.stdout.isatty():
            echo_escaped(letter.raw.decode(errors="replace").replace("\r\n", "\n"))
        else:
            click.echo(letter.raw, nl=False)


@command.command("retry")
@number_argument
@now_option
@click.pass_obj
def retry(config_path: Path, number: int, now: datetime | None) -> None:
    """Handle a letter that was set aside. It keeps its time of arrival."""
    start_logging(logging.WARNING)
    with configured_services(config_path, create_database=False) as services:
        with services.database.transaction() as session:
            letters.queue_again(session, number)
        handle_waiting_mail(services, now)
        with services.database.reading() as session:
            letter = letters.find(session, number)
        if letter.state is LetterState.SET_ASIDE:
            raise HostError(f"Letter {number} is set aside again: {letter.why}.")
    echo_escaped(f"Letter {number} is {letter.state}.")


@command.command("drop")
@number_argument
@click.pass_obj
def drop(config_path: Path, number: int) -> None:
    """Give up on a letter, so that no game waits for it. It stays readable, and its sender is not told."""
    with (
        configured_services(config_path, create_database=False) as services,
        services.database.transaction() as session,
    ):
        letters.drop(session, number)
    echo_escaped(f"Letter {number} is dropped.")
