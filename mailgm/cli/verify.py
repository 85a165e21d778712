"""`mailgm verify`."""

from pathlib import Path

import click
from sqlalchemy import select

from mailgm.cli._host import existing, say
from mailgm.host import HostError
from mailgm.host.replay import replay
from mailgm.rules.spelling import suggestion
from mailgm.store.games import Game


@click.command("verify")
@click.argument("game", required=False)
@click.pass_obj
def command(config: Path, game: str | None) -> None:
    """Play a game again from its log, or every game, and compare. The exit status is 1 if anything differs."""
    faulty = False
    with existing(config) as services:
        with services.database.reading() as session:
            games = dict(session.execute(select(Game.name, Game.id).order_by(Game.name)).all())
        if game and game.lower() not in games:
            raise HostError(f"There is no game called {game}.{suggestion(game, games)}")
        for name in [game.lower()] if game else games:
            with services.database.reading() as session:
                replayed = replay(session, games[name])
            agrees = f"agrees with its log (phases replayed: {replayed.phases})"
            verdict = "DIFFERS" if replayed.faults else agrees if replayed.phases else "nothing to replay"
            say("\n  ".join([f"{name}: {verdict}", *replayed.faults]))
            faulty |= bool(replayed.faults)
    if not games:
        say("There are no games.")
    if faulty:
        raise SystemExit(1)
