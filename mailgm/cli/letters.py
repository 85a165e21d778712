"""`mailgm letters`."""

import logging
import sys
from datetime import datetime
from pathlib import Path

import click

from mailgm.cli._host import existing, say
from mailgm.cli._judge import now_option, start_logging, with_judge
from mailgm.host import HostError, letters
from mailgm.store.mail import LetterState

_number = click.argument("number", type=click.IntRange(1, 2**31 - 1))


@click.group("letters")
def command() -> None:
    """Read, retry or drop the letters that are set aside, held or waiting."""


@command.command("list")
@click.option("--all", "everything", is_flag=True, help="Handled and ignored letters too.")
@click.pass_obj
def list_(config: Path, everything: bool) -> None:
    """List the letters that are set aside, held or waiting."""
    with existing(config) as services, services.database.reading() as session:
        lines = letters.lines(session, tuple(LetterState) if everything else letters.UNFINISHED)
    for line in lines:
        why = f"({line.why})" if line.why else ""
        about = " ".join(f"{line.sender or '-'} {why}".split())
        say(f"{line.number:6}  {line.arrived:%Y-%m-%d %H:%M} UTC  {line.state:9}  {about}")
    if not lines:
        say("There are no letters." if everything else "No letter is set aside, held or waiting.")


@command.command("show")
@_number
@click.option("--raw", is_flag=True, help="Its exact bytes, for a file or a pipe.")
@click.pass_obj
def show(config: Path, number: int, raw: bool) -> None:
    """Print a letter. It may hold secret orders."""
    with existing(config) as services, services.database.reading() as session:
        letter = letters.find(session, number)
        if not raw:
            say(letters.in_words(letter, services.config.limits))
        elif sys.stdout.isatty():
            say(letter.raw.decode(errors="replace").replace("\r\n", "\n"))
        else:
            click.echo(letter.raw, nl=False)


@command.command("retry")
@_number
@now_option
@click.pass_obj
def retry(config: Path, number: int, now: datetime | None) -> None:
    """Handle a letter that was set aside. It keeps its time of arrival."""
    start_logging(logging.WARNING)
    with existing(config) as services:
        with services.database.transaction() as session:
            letters.put_back(session, number)
        with_judge(services, now, lambda judge: judge.deliver(()))
        with services.database.reading() as session:
            letter = letters.find(session, number)
        if letter.state is LetterState.SET_ASIDE:
            raise HostError(f"Letter {number} is set aside again: {letter.why}.")
    say(f"Letter {number} is {letter.state}.")


@command.command("drop")
@_number
@click.pass_obj
def drop(config: Path, number: int) -> None:
    """Give up on a letter, so that no game waits for it. It stays readable, and its sender is not told."""
    with existing(config) as services, services.database.transaction() as session:
        letters.drop(session, number)
    say(f"Letter {number} is dropped.")
