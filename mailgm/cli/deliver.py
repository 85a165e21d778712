"""`mailgm deliver`: handling letters from files or from a mail filter."""

import logging
from datetime import datetime
from pathlib import Path

import click

from mailgm.cli._judge import configured_services, run_judge
from mailgm.cli._options import now_option
from mailgm.cli._terminal import start_logging
from mailgm.post.reading import read_heading


@click.command("deliver")
@now_option
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.pass_obj
def command(config_path: Path, now: datetime | None, files: tuple[str, ...]) -> None:
    """Handle one message from each file, or from standard input, and send the answers.

    The exit status is 0 once the letters are stored, even if an answer has to wait for a later try.
    """
    start_logging(logging.WARNING)
    with configured_services(config_path) as services:
        size_limit = services.config.limits.message_bytes
        messages = (_read_message(name, size_limit) for name in files or ("-",))
        run_judge(services, now, lambda judge: judge.deliver(messages))


def _read_message(name: str, size_limit: int) -> bytes:
    """Read a file as far as one byte past the limit, which is enough for the judge to see that it is too large."""
    with click.open_file(name, "rb") as stream:
        raw: bytes = stream.read(size_limit + 1)
    if read_heading(raw).sender is None:
        source = "Standard input" if name == "-" else name
        click.echo(f"{source} has no one From address, so it won't be answered.", err=True)
    return raw
