"""`mailgm export`."""

import json
from pathlib import Path

import click

from mailgm.cli._judge import find_game, opened
from mailgm.club.turns.export import dossier, export


@click.command("export")
@click.argument("game")
@click.pass_obj
def command(config: Path, game: str) -> None:
    """Print a whole game as JSON, secrets included."""
    with opened(config) as services, services.database.reading() as session:
        found = find_game(session, game)
        public = json.dumps(export(session, found), indent=1).removesuffix("\n}")
        on_one_line = json.dumps(dossier(session, found))  # It isn't for reading.
        click.echo(f'{public},\n "dossier": {on_one_line}\n}}')
