"""`mailgm site`."""

import logging
from pathlib import Path

import click

from mailgm.cli._judge import opened, start_logging
from mailgm.club.archive import write_site
from mailgm.reports.words import counted
from mailgm.service import real_time


@click.command("site")
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.pass_obj
def command(config: Path, directory: Path | None) -> None:
    """Write the static site: issues, games, rules, openings and ratings.

    DIR is the configuration's [site] directory, unless you name one.
    """
    start_logging(logging.WARNING)
    with opened(config) as services:
        directory = directory or (services.config.site.directory if services.config.site else None)
        if directory is None:
            raise click.UsageError("Name a folder for the site, or set directory under [site] in the configuration.")
        edition = write_site(services, directory, real_time())
    if edition.faults:
        raise click.ClickException("\n  ".join(["Some of the site couldn't be written.", *edition.faults]))
    click.echo(f"Wrote {counted(edition.folder.written, 'file')}. The site begins at {directory / 'index.html'}")
