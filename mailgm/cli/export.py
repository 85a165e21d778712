"""`mailgm export`: printing a whole game as JSON."""

import json
from pathlib import Path

import click

from mailgm.cli._judge import configured_services
from mailgm.club.turns.export import dossier, export
from mailgm.host.games import find_game


@click.command("export")
@click.argument("game_name", metavar="GAME")
@click.pass_obj
def command(config_path: Path, game_name: str) -> None:
    """Print a whole game as JSON, secrets included."""
    with configured_services(config_path) as services, services.database.reading() as session:
        game = find_game(session, game_name)
        indented = json.dumps(export(session, game), indent=1)
        # The dossier is long and is only for `mailgm import` to read, so it is added as a last key on a single line.
        dossier_line = json.dumps(dossier(session, game))
    without_closing_brace = indented.removesuffix("\n}")
    click.echo(f'{without_closing_brace},\n "dossier": {dossier_line}\n}}')
