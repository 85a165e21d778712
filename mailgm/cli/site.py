"""`mailgm site`: writing the static site."""

import logging
from pathlib import Path

import click

from mailgm.cli._judge import configured_services
from mailgm.cli._terminal import start_logging
from mailgm.club.archive import write_site
from mailgm.reports.words import counted
from mailgm.service import real_time


@click.command("site")
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.pass_obj
def command(config_path: Path, directory: Path | None) -> None:
    """Write the static site: issues, games, rules, openings and ratings.

    DIR is the configuration's [site] directory, unless you name one.
    """
    start_logging(logging.WARNING)
    with configured_services(config_path) as services:
        if directory is None and services.config.site:
            directory = services.config.site.directory
        if directory is None:
            raise click.UsageError("Name a folder for the site, or set directory under [site] in the configuration.")
        update = write_site(services, directory, real_time())
    if update.faults:
        raise click.ClickException("\n  ".join(["Some of the site couldn't be written.", *update.faults]))
    click.echo(f"Wrote {counted(update.folder.written, 'file')}. The site begins at {directory / 'index.html'}")
