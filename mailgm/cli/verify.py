"""`mailgm verify`: playing games again from their logs."""

import sys
from pathlib import Path

import click
from sqlalchemy import select

from mailgm.cli._judge import configured_services
from mailgm.cli._terminal import echo_escaped
from mailgm.host import HostError, machine
from mailgm.host.games import find_game_id
from mailgm.host.replay import ReplayResult, replay
from mailgm.store.games import Game


@click.command("verify")
@click.argument("game", required=False)
@click.pass_obj
def command(config_path: Path, game: str | None) -> None:
    """Check the database, and play a game again from its log, or every game.

    The exit status is 1 if the database is damaged or anything differs.
    """
    any_differs = False
    with configured_services(config_path, create_database=False) as services:
        damage = machine.damage(services.database, thorough=True)
        if damage:
            raise HostError(damage[0])
        with services.database.reading() as session:
            names = [game] if game else session.scalars(select(Game.name).order_by(Game.name)).all()
        for name in names:
            with services.database.reading() as session:
                result = replay(session, find_game_id(session, name))
            echo_escaped(f"{name.lower()}: {_in_words(result)}")
            if result.faults:
                any_differs = True
    if not names:
        click.echo("There are no games.")
    if any_differs:
        sys.exit(1)


def _in_words(result: ReplayResult) -> str:
    if result.faults:
        return "\n  ".join(["DIFFERS", *result.faults])
    if result.phases:
        return f"agrees with its log (phases replayed: {result.phases})"
    return "nothing to replay"
