"""`mailgm deliver`."""

import logging
from datetime import datetime
from pathlib import Path

import click

from mailgm.cli._judge import now_option, opened, start_logging, with_judge
from mailgm.post.reading import read_heading


@click.command("deliver")
@now_option
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.pass_obj
def command(config: Path, now: datetime | None, files: tuple[str, ...]) -> None:
    """Handle one message from each file, or from standard input, and send the answers.

    The exit status is 0 once the letters are stored, even if an answer has to wait for a later try.
    """
    start_logging(logging.WARNING)
    with opened(config) as services:
        messages = (_read(name, services.config.limits.message_bytes) for name in files or ("-",))
        with_judge(services, now, lambda judge: judge.deliver(messages))


def _read(name: str, limit: int) -> bytes:
    with click.open_file(name, "rb") as stream:
        raw: bytes = stream.read(limit + 1)
    if read_heading(raw).sender is None:
        click.echo(
            f"{'Standard input' if name == '-' else name} has no one From address, so it won't be answered.", err=True
        )
    return raw
