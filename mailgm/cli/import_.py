"""`mailgm import`: taking in a game from JSON."""

from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import click

from mailgm.cli._input_files import read_json_object
from mailgm.cli._judge import configured_services, handle_waiting_mail
from mailgm.cli._options import now_option
from mailgm.club.games import setup
from mailgm.club.turns.import_game import import_game
from mailgm.service import real_time


@click.command("import")
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--name", help="The game's name here, if not the one in the file.")
@click.option("--gm", metavar="ADDRESS", help="Its GM, who must be one of the configuration's gamemasters.")
@now_option
@click.pass_obj
def command(config_path: Path, file: BinaryIO, name: str | None, gm: str | None, now: datetime | None) -> None:
    """Take in a game from JSON: what `export` wrote, or a position with `game`, `variant` and `players`."""
    data = read_json_object(file.read())
    with configured_services(config_path) as services:
        try:
            with services.transaction(now or real_time()) as transaction:
                game = import_game(transaction, data, name, gm)
                sentences = [f"Imported {game.name}, in {game.phase_title}.", f"It is {game.state}."]
                if not game.turn:
                    sentences.append(setup.why_not_start(transaction, game) or "Its GM can START it.")
                click.echo(" ".join(sentences))
        except ValueError as error:
            raise click.ClickException(f"The game can't be imported: {error}") from None
        if data.get("steps") and "dossier" not in data:
            click.echo("Its earlier turns were left out, because the file has no dossier.", err=True)
        handle_waiting_mail(services, now)
