"""`mailgm deliver`: handling letters from files or from a mail filter."""

import logging
import os
from datetime import datetime
from pathlib import Path

import click

from mailgm.cli._judge import configured_services, run_judge
from mailgm.cli._options import now_option
from mailgm.cli._terminal import start_logging
from mailgm.heartbeat import failure_note, note_failure
from mailgm.post.reading import read_heading
from mailgm.service import Judge, real_time


class _NotStoredError(click.ClickException):
    """Ends the command with the one status on which a mail server keeps a piped letter, and tries it again."""

    exit_code = os.EX_TEMPFAIL


@click.command("deliver")
@now_option
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.pass_obj
def command(config_path: Path, now: datetime | None, files: tuple[str, ...]) -> None:
    """Handle one message from each file, or from standard input, and send the answers.

    The exit status is 0 once the letters are stored, even if an answer has to wait for a later try. It is 75 if a
    letter was not stored, so that a mail server tries again.
    """
    start_logging(logging.WARNING)
    began = now or real_time()
    are_stored = False

    async def store_and_answer(judge: Judge) -> None:
        nonlocal are_stored
        size_limit = judge.services.config.limits.message_bytes
        await judge.store(_read_message(name, size_limit) for name in files or ("-",))
        are_stored = True
        await judge.answer()

    try:
        with configured_services(config_path) as services:
            run_judge(services, now, store_and_answer)
    except Exception as error:
        # A mail server may quote this to the sender, and an unforeseen error's text may hold anything.
        why = error.message if isinstance(error, click.ClickException) else f"{type(error).__name__} in the judge."
        if are_stored:
            click.echo(f"The letters are stored, and the rest will be done later. {why}", err=True)
            return
        note_failure(failure_note(config_path), began)
        raise _NotStoredError(why) from None


def _read_message(name: str, size_limit: int) -> bytes:
    """Read a file as far as one byte past the limit, which is enough for the judge to see that it is too large."""
    with click.open_file(name, "rb") as stream:
        raw: bytes = stream.read(size_limit + 1)
    if read_heading(raw).sender is None:
        source = "Standard input" if name == "-" else name
        click.echo(f"{source} has no one From address, so it won't be answered.", err=True)
    return raw
