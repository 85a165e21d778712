"""`mailgm verify`: playing games again from their logs."""

import sys
from pathlib import Path

import click
from sqlalchemy import select

from mailgm.cli._judge import configured_services
from mailgm.cli._terminal import echo_escaped
from mailgm.host import HostError, machine
from mailgm.host.replay import ReplayResult, replay
from mailgm.rules.spelling import suggestion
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
            ids_by_name = dict(session.execute(select(Game.name, Game.id).order_by(Game.name)).all())
        if game and game.lower() not in ids_by_name:
            raise HostError(f"There is no game called {game}.{suggestion(game, ids_by_name)}")
        names = [game.lower()] if game else list(ids_by_name)
        for name in names:
            with services.database.reading() as session:
                result = replay(session, ids_by_name[name])
            echo_escaped(f"{name}: {_in_words(result)}")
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
