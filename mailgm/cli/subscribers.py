"""`mailgm subscribers`: the list of subscribers as CSV, out and in."""

from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import click

from mailgm.cli._input_files import read_at_most
from mailgm.cli._judge import configured_services
from mailgm.cli._options import now_option
from mailgm.cli._terminal import echo_escaped
from mailgm.files import write_atomically
from mailgm.host import subscriber_sheet, subscribers
from mailgm.reports.words import counted
from mailgm.service import real_time

_MOST_MEGABYTES = 20


@click.group("subscribers")
def command() -> None:
    """Export or import the zine's subscribers, as CSV."""


@command.command("export")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write a file, for a spreadsheet."
)
@click.pass_obj
def export(config_path: Path, output: Path | None) -> None:
    """Print every subscription, trade and sample, with its holder's balance."""
    with configured_services(config_path) as services:
        text = subscribers.export(services, real_time())
        if output:
            # Without a byte order mark, Excel doesn't take the file for UTF-8.
            write_atomically(output, text.encode("utf-8-sig"), mode=0o600)
        else:
            click.echo(text.encode(), nl=False)


@command.command("import")
@now_option
@click.option("--encoding", default="utf-8", show_default=True, help="The file's, if it has no byte order mark.")
@click.option("--dry-run", is_flag=True, help="Say what would be done, and change nothing.")
@click.argument("file", type=click.File("rb"))
@click.pass_obj
def import_(config_path: Path, now: datetime | None, encoding: str, dry_run: bool, file: BinaryIO) -> None:
    """Subscribe everyone in a file that has a column headed "address". No mail is sent.

    The other columns are those of an export. If any line is at fault, nothing is imported.
    """
    content = read_at_most(file, _MOST_MEGABYTES)
    with configured_services(config_path) as services:
        text = subscriber_sheet.decoded(content, encoding)
        report = subscribers.import_(services, text, now or real_time(), dry_run)
    for note in report.notes:
        echo_escaped(note)
    verb = "Would add" if dry_run else "Added"
    click.echo(f"{verb} {counted(report.added, 'subscription')}. Here already: {report.already}.")
