"""`mailgm restore`: filling the database from a backup."""

from pathlib import Path

import click

from mailgm.cli._terminal import echo_escaped, errors_as_messages
from mailgm.config import load_config
from mailgm.host.backups import restore


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Destroy what the database holds now.")
@click.pass_obj
def command(config_path: Path, file: Path, replace: bool) -> None:
    """Fill the database from a backup. Stop the judge first."""
    with errors_as_messages():
        config = load_config(config_path)
        restore(config.database.url, file, replace)
    echo_escaped(f"Restored from {file}. Run `mailgm status` before serving: deadlines may have passed.")
