"""`mailgm backup`: copying the database to one file."""

from pathlib import Path

import click

from mailgm.cli._configuration import load_with_existing_database
from mailgm.cli._terminal import echo_escaped, errors_as_messages
from mailgm.host.backups import back_up


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Overwrite FILE, once the new backup is whole.")
@click.pass_obj
def command(config_path: Path, file: Path, replace: bool) -> None:
    """Copy the whole database to one file. The judge may be running."""
    with errors_as_messages():
        config = load_with_existing_database(config_path)
        back_up(config.database.url, file, replace)
    echo_escaped(f"Backed up to {file}, {file.stat().st_size:,} bytes. It holds every secret, so keep it private.")
